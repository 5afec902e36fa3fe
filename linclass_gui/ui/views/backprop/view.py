"""The view's parts put together, and the chain rule of the chosen weight written out."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.base.expressions import Number
from linclass_gui.core.learner import Learner
from linclass_gui.explain.backprop import Backprop, Chain
from linclass_gui.explain.blocks import Sum
from linclass_gui.explain.gradients import reason_no_gradient
from linclass_gui.session.session import Session
from linclass_gui.session.step_animation import Phase
from linclass_gui.ui.drawing.canvas import draw_fitted
from linclass_gui.ui.drawing.pictures import draw_card
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, is_figure, scheme
from linclass_gui.ui.views.backprop.diagram import LINE, BackpropDiagram
from linclass_gui.ui.widgets.basics import boxed, column, label, plain_button, row
from linclass_gui.ui.widgets.network import NETWORK_CAPTIONS
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Cell, Sheet

PRODUCT_LINES = 5.4  # the title, the fractions, their values and their notes
_LOSSES = {
    "logistic": "cross-entropy loss on a sigmoid",
    "softmax": "cross-entropy loss on a softmax",
    "sigmoid-squared": "squared error on a sigmoid",
    "delta": "squared error",
    "hinge": "hinge loss",
}


class BackpropView(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.step_animation.changed, session.player.changed)
        self.heading, self.diagram = Sheet("The step"), BackpropDiagram(session)
        self.chain = ChainRule()
        add = plain_button(
            "Use 2 hidden units",
            "Start again with a small network",
            lambda: session.actions["hidden 2"].trigger(),
        )
        words = label("Backpropagation needs a network, and this model has no hidden units.")
        self._offer = boxed(column(None, row(None, words, None), row(None, add, None), None))
        layout = column(self.heading, self.diagram, self.chain, self._offer, spacing=3)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._explained: object = None

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.diagram.setFocus()  # for ↑ and ↓

    def refresh(self) -> None:
        update, notation = self.document.snapshot.update, self.document.notation
        learner, diagram = self.document.run.learner, self.diagram
        settings = learner.settings
        for part in (self.heading, diagram, self.chain):
            part.setVisible(bool(settings.hidden))
        self._offer.setVisible(not settings.hidden and not is_figure())
        if self._explained != (explained := (update, notation, diagram.weight)):
            self._explained, diagram.backprop, self.chain.chain = explained, None, None
            if update and update.before.hidden and update.learner.sizes == learner.sizes:
                diagram.backprop = Backprop(update, notation)
                self.chain.chain = diagram.backprop.chain(diagram.weight)
        self._show_heading()
        has_sums = max(learner.sizes[2:], default=0) > 1
        # The settings may have changed since the step.
        used = update.learner if update else learner
        extras = has_sums, used.settings.batch_size != 1, bool(used.settings.l1)
        lines = 1 + sum(extras) + len(used.optimizer.state)
        self.chain.present(self.step_animation.time, lines)
        diagram.update()

    def _show_heading(self) -> None:
        backprop, phase = self.diagram.backprop, self.step_animation.current
        title, words = "No step yet", "Press Step to send a sample through these weights."
        if self.document.run.steps:
            title = f"Step {self.document.run.steps:,}"
        if backprop:
            words = "∂ is the loss's derivative by that weight or sum."
            if reason_no_gradient(backprop.learner):
                words = "∂ is minus the rule's error, passed back."
            if (count := len(backprop.update.rows)) > 1:
                title += f", sample 1 of {count:,}"
        if phase is not None:
            words = NETWORK_CAPTIONS[phase].replace("Errors", "Derivatives")
        network = [[Cell(_described(self.document.run.learner), style="bold")]] * is_figure()
        self.heading.present([*network, [Cell(title, style="bold"), Cell(words, 1, "muted")]])


def _described(learner: Learner) -> str:
    sizes, rule = "-".join(map(str, learner.sizes)), learner.rule
    loss = _LOSSES.get(rule.name, f"the {rule.name} rule")
    return f"A {sizes} network with {learner.activation.title} hidden units and {loss}"


class ChainRule(QWidget):
    """A derivative as a product of fractions with their values, and then the update."""

    def __init__(self) -> None:
        super().__init__(accessibleName="The chain rule")
        self.chain: Chain | None = None
        self._shown: tuple[Chain | None, int] = None, 0

    def present(self, time: float, lines: int) -> None:
        """`lines` is the most that any weight needs below its product, so that nothing jumps."""
        self.setFixedHeight(round((PRODUCT_LINES + lines) * LINE * em()) + 12)
        if self.chain is self._shown[0] and int(time) == self._shown[1]:
            return
        self._shown = chain, _ = self.chain, int(time)
        sums = chain.sums if chain else []
        lines_read = [chain.title if chain else "", *map(_written, sums)]
        self.setAccessibleDescription("\n".join(lines_read))
        self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        (chain, phase), colours, height = self._shown, scheme(), LINE * em()
        bold = QFont(self.font())
        bold.setBold(True)
        if chain is None:
            return
        with QPainter(self) as painter:
            area = draw_card(painter, self.rect())
            line = QRectF(area.left(), area.top(), area.width(), height)
            painter.setPen(QColor(colours.ink))
            draw_fitted(painter, line, f"{chain.title}, by the chain rule", bold)
            line.translate(0, 1.2 * height)
            self._draw_product(painter, line, chain, has_numbers=phase >= Phase.UPDATE)
            line.translate(0, (PRODUCT_LINES - 1.2) * height)
            lines = [(_written(chain.first_factor), colours.update)] if chain.first_factor else []
            if phase >= Phase.MOVE:
                lines += _update_lines(chain)
            for text, colour in lines if phase >= Phase.UPDATE else ():
                painter.setPen(QColor(colour))
                draw_fitted(painter, line, text, bold if colour == colours.accent else self.font())
                line.translate(0, height)

    def _draw_product(
        self, painter: QPainter, line: QRectF, chain: Chain, has_numbers: bool
    ) -> None:
        """A column for each factor, and a last one for the product."""
        sign, result = chain.product.result.split()
        numbers = [Number(each.value).text(chain.product.digits) for each in chain.factors]
        columns = list(zip([*chain.factors, chain.whole], [*numbers, result], strict=True))
        measure, colours = self.fontMetrics().horizontalAdvance, scheme()
        bars = [max(measure(f"∂{each.of}"), measure(f"∂{each.by}")) for each, _ in columns]
        texts = [max(measure(each.note), measure(number) + em() / 2) for each, number in columns]
        widths = np.maximum(np.maximum(bars, texts), 4.6 * em()).tolist()
        gap = min(4 * em(), max(em(), (line.width() - sum(widths)) / len(widths)))
        scale = min(1, line.width() / (sum(widths) + gap * (len(widths) - 1)))
        painter.save()
        painter.translate(line.topLeft())
        painter.scale(scale, scale)
        left, height = 0.0, line.height()

        def write(text: str, left: float, width: float, lines_down: float, colour: str) -> None:
            painter.setPen(QColor(colour))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
            painter.drawText(QRectF(left, lines_down * height, width, height), flags, text)

        for index, ((factor, number), width) in enumerate(zip(columns, widths, strict=True)):
            is_last, font = factor is chain.whole, self.font()
            painter.setFont(font)
            if index:
                write("=" if is_last else "×", left - gap, gap, 0.5, colours.ink)
                if has_numbers:
                    write(sign if is_last else "×", left - gap, gap, 2.1, colours.ink)
            write(factor.note, left, width, 3.1, colours.muted)
            write(f"∂{factor.of}", left, width, 0, colours.ink)
            write(f"∂{factor.by}", left, width, 1, colours.ink)
            half, middle = bars[index] / 2, left + width / 2
            painter.drawLine(QLineF(middle - half, height, middle + half, height))
            font.setBold(is_last)
            painter.setFont(font)
            write(number if has_numbers else "", left, width, 2.1, colours.update)
            left += width + gap
        painter.restore()


def _update_lines(chain: Chain) -> list[tuple[str, str]]:
    """The lines from the derivative to the new weight, each with its colour."""
    if not chain.update:
        return [("Only the weights are learnt here.", scheme().muted)]
    *earlier, last = (";   ".join(map(_written, sums)) for sums in chain.update)
    return [*((text, scheme().ink) for text in earlier), (last, scheme().accent)]


def _written(worked: Sum) -> str:
    if isinstance(worked.formula.right, Number):
        return f"{worked.name} {worked.result}"
    return f"{worked.name} = {worked.working} {worked.result}"

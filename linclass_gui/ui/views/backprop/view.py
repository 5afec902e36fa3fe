"""The view's parts put together, and the chain rule of the chosen weight written out."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.base.expressions import Number
from linclass_gui.core.learner import Learner
from linclass_gui.explain.backprop import Backprop, Chain
from linclass_gui.explain.blocks import Sum
from linclass_gui.explain.gradients import reason_no_gradient
from linclass_gui.session.session import Session
from linclass_gui.session.step_animation import Phase
from linclass_gui.ui.drawing.pictures import draw_card
from linclass_gui.ui.drawing.text import TERMS, ruler
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.speech import Announcement
from linclass_gui.ui.theme import em, is_figure, scheme
from linclass_gui.ui.views.backprop.diagram import LINE, BackpropDiagram, least_width
from linclass_gui.ui.widgets.basics import boxed, column, label, plain_button, row, scrolling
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
        Announcement(self.chain, self.chain.accessibleDescription)
        add = plain_button(
            "Use 2 hidden units",
            "Start again with a small network",
            lambda: session.actions["hidden 2"].trigger(),
        )
        words = label("Backpropagation needs a network, and this model has no hidden units.")
        self._offer = boxed(column(None, row(None, words, None), row(None, add, None), None))
        self._scroller = scrolling(self.diagram)  # for a network that is too deep to fit across
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._scroller.setObjectName("diagram")
        self._scroller.setFocusProxy(self.diagram)  # so that it is outlined while ↑ and ↓ act
        self.diagram.installEventFilter(self)
        parts = self.heading, self._scroller, self.chain, self._offer
        self.setLayout(column(*parts, spacing=em() // 2, shares=(0, 1)))
        self._explained: object = None
        self._weight: object = None  # that was last scrolled to

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.diagram.setFocus()  # for ↑ and ↓

    def eventFilter(self, diagram: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent):
            self._scroller.update()
        return False

    def refresh(self) -> None:
        update, notation = self.document.snapshot.update, self.document.notation
        learner, diagram = self.document.run.learner, self.diagram
        settings = learner.settings
        for part in (self.heading, self._scroller, self.chain):
            part.setVisible(bool(settings.hidden))
        self._offer.setVisible(not settings.hidden and not is_figure())
        if settings.hidden and not is_figure():
            diagram.setMinimumWidth(round(least_width(learner.sizes) * em()))
        if settings.hidden and diagram.weight != self._weight:
            self._weight = diagram.weight
            self._scroller.ensureVisible(*diagram.chosen_place().toPoint().toTuple(), 10 * em(), 0)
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
        title = "No step yet"
        words = "" if is_figure() else "Press Step to send a sample through these weights."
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
        self._least_lines = self._most_lines = 0  # below the product

    def present(self, time: float, lines: int) -> None:
        """It keeps room for so many `lines` below its product, so that nothing jumps."""
        if lines != self._least_lines:
            self._least_lines = self._most_lines = lines
        self._fit_height()
        if self.chain is self._shown[0] and int(time) == self._shown[1]:
            return
        self._shown = chain, _ = self.chain, int(time)
        sums = chain.sums if chain else []
        lines_read = [chain.title if chain else "", *map(_written, sums)]
        self.setAccessibleDescription("\n".join(lines_read))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._most_lines = self._least_lines
            self._fit_height()

    def _fit_height(self) -> None:
        self._most_lines = max(self._most_lines, len(self._lines_below(Phase.MOVE)))
        self.setFixedHeight(round((PRODUCT_LINES + self._most_lines) * LINE * em()) + 12)

    def _lines_below(self, phase: int) -> list[tuple[str, str]]:
        """The sums that follow the product by this phase, broken into lines, with their colours."""
        chain, colours = self.chain, scheme()
        if chain is None or phase < Phase.UPDATE:
            return []
        sums = [(_written(chain.first_factor), colours.update)] if chain.first_factor else []
        sums += _update_lines(chain) if phase >= Phase.MOVE else []
        room = max(self.width() - 14, 20 * em())
        return [
            (line, colour)
            for text, colour in sums
            for line in ruler(self.font(), colour == colours.accent).wrap(text, room, TERMS)
        ]

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        (chain, phase), colours, height = self._shown, scheme(), LINE * em()
        if chain is None:
            return
        with QPainter(self) as painter:
            area = draw_card(painter, self.rect())
            painter.setPen(QColor(colours.ink))
            title = f"{chain.title}, by the chain rule"
            ruler(self.font(), is_bold=True).draw(painter, area.topLeft(), [title])
            line = QRectF(area.left(), area.top() + 1.2 * height, area.width(), height)
            self._draw_product(painter, line, chain, has_numbers=phase >= Phase.UPDATE)
            for index, (text, colour) in enumerate(self._lines_below(phase)):
                painter.setPen(QColor(colour))
                corner = area.topLeft() + QPointF(0, (PRODUCT_LINES + index) * height)
                ruler(self.font(), colour == colours.accent).draw(painter, corner, [text])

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
        widths = np.maximum(np.maximum(bars, texts), 4 * em()).tolist()
        gap = min(4 * em(), max(em(), (line.width() - sum(widths)) / len(widths)))
        painter.save()
        painter.translate(line.topLeft())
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

"""A network with its numbers: values in black on the way out, derivatives on the way back."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from linclass_gui.base.numerals import operand, short
from linclass_gui.core.geometry import Box
from linclass_gui.core.layers import Layers
from linclass_gui.explain.backprop import Backprop, Weight, stage_symbols
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates, elided
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, faded, is_figure, scheme
from linclass_gui.ui.widgets.network import NAME, NetworkWidget, Part, UnitColumn, links_between

# Sizes, in ems
LINE = 1.25
INPUT, UNIT, OUTPUT, SIDE = 4.4, 7.3, 8.8, 6.7  # the widths of the columns
GAP = 0.8  # between the outputs and the loss
NARROW, WIDE = 5.2, 10.2  # the labels of a link: above and below it, or both above
BEND = 0.6  # the least that a link needs beside its labels
LEAST_CARD = 3 * LINE + 0.5

MOST_IN_FULL = 13  # units, inputs included, for which a figure is made smaller so that all show
SMALLEST_SCALE = 0.45
Align = Qt.AlignmentFlag
LEFT, CENTRE, RIGHT = Align.AlignLeft, Align.AlignHCenter, Align.AlignRight


class CardLine(NamedTuple):
    name: str
    number: str
    rank: int  # A card that is short of room keeps its lines of lowest rank.
    colour: str = ""


def _brief(value: float) -> str:
    """With digits that make all numbers about as wide. The chain rule has more of them."""
    if 10 <= abs(value) < 1e5:
        return short(value, 4)
    return operand(value, 3 if abs(value) >= 0.01 else 2)


def _write(painter: QPainter, box: QRectF, text: str, colour: str, across: Align = CENTRE) -> None:
    if text:
        painter.setPen(QColor(colour))
        painter.drawText(box, across | Align.AlignVCenter | Qt.TextFlag.TextDontClip, text)


def _column_widths(sizes: list[int]) -> np.ndarray:
    return np.array([INPUT, *[UNIT] * (len(sizes) - 2), OUTPUT])


def least_width(sizes: list[int], label: float = NARROW) -> float:
    """The ems that the diagram needs for stages of these sizes, with labels this wide on links."""
    return _column_widths(sizes).sum() + GAP + SIDE + (len(sizes) - 1) * (label + BEND)


class BackpropDiagram(NetworkWidget):
    reach = LINE

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("The network, with its values and derivatives")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.backprop: Backprop | None = None  # None until there is a step
        self.scale = 1.0

    @property
    def chosen(self) -> Part:
        """Until the user chooses, it is a weight of the first layer, whose chain is the longest."""
        selection = self.selection
        if (selection.unit, selection.followed, selection.link) != (None, None, None):
            return super().chosen or (len(self.document.run.settings.hidden) + 1, 0, selection.link)
        shape = self.document.run.data.image_shape  # A corner's pixel is often blank.
        return 1, 0, (shape[0] // 2 * shape[1] + shape[1] // 2) * shape[2] if shape else 0

    @property
    def weight(self) -> Weight:
        stage, place, link = self.chosen
        return Weight(stage - 1, place, link)

    # Layout

    def _arrange(self) -> QRectF:
        """Place the units and the links, and give the room that is left for the loss."""
        sizes, unit = self.document.run.learner.sizes, em()
        widths = _column_widths(sizes)
        fixed, bands = widths.sum() + GAP + SIDE, len(sizes) - 1
        self.scale = self._scale_for(sizes) if is_figure() else 1
        width, height = (side / self.scale - 2 for side in self.size().toTuple())
        is_crowded = max(n * m for n, m in pairwise(sizes)) * 2 * LINE * unit > height
        spare = max(0, width / unit - fixed - bands * ((WIDE if is_crowded else NARROW) + 4 * BEND))
        widths += min(spare / (3 * len(widths)), 1.4)
        side, gap = SIDE + min(spare / 6, 4), GAP + min(spare / 16, 2)
        # Links that fan out to several units get more of the room for bends.
        shares = np.array([3.0 if count > 1 else 1.0 for count in sizes[1:]])
        between = width / unit - widths.sum() - gap - side
        bends = min(between - bands * NARROW, bands * 4 * BEND)
        band = (between - bends) / bands + bends * shares / shares.sum()
        lefts = 1 + unit * np.cumsum([0, *(widths[:-1] + band)])
        self.columns = []
        for count, place, left, across in zip(
            sizes, self.places_to_show(), lefts, widths, strict=True
        ):
            lines = 2 if not self.columns else 5 if len(self.columns) == bands else 4
            room = QRectF(left, 1, across * unit, height)
            column = UnitColumn.of(count, place, room, min(LEAST_CARD, lines * LINE + 0.5) * unit)
            lines = min(lines, int((column.pitch / unit - 0.45) / LINE))
            self.columns.append(replace(column, height=(lines * LINE + 0.3) * unit))
        self.links = [self._route(stage, height) for stage in range(1, len(sizes))]
        return QRectF(1 + width - side * unit, 1, side * unit, height)

    def chosen_place(self) -> QPointF:
        """The middle of the left edge of the chosen unit's column."""
        self._arrange()
        return QPointF(self.columns[self.chosen[0]].tile(0).left(), self.height() / 2)

    def _scale_for(self, sizes: list[int]) -> float:
        """A figure cannot scroll or be clicked, so it is drawn small enough to hold the network."""
        width, height = (side / em() for side in self.size().toTuple())
        most_links = max(n * m for n, m in pairwise(sizes))

        def scale(label: float, lines: int) -> float:
            tall = max(most_links * lines * LINE, max(sizes[1:]) * LEAST_CARD) + 0.5
            return min(1, width / least_width(sizes, label), height / tall)

        in_full = max(scale(NARROW, 2), scale(WIDE, 1))
        if sum(sizes) <= MOST_IN_FULL and in_full >= SMALLEST_SCALE:
            return in_full
        return max(0.1, min(1, width / least_width(sizes)))

    def _route(self, stage: int, height: float) -> np.ndarray:
        """Links with a level stretch for their numbers: all, or else those of the chosen unit."""
        source, target = self.columns[stage - 1 : stage + 1]
        ends, unit = links_between(source, target), em()
        (left, right), (rows, sources) = ends[0, 0, :, 0], ends.shape[:2]
        spacing = min(target.pitch / sources, 3.2 * unit)
        has_room_beside = right - left >= (WIDE + BEND / 2) * unit
        chosen_stage, place, _ = self.chosen
        levels = np.full((rows, sources), np.nan)
        if spacing >= (1 if has_room_beside else 2) * LINE * unit - 0.5:
            levels = ends[:, :, 1, 1] + (np.arange(sources) - (sources - 1) / 2) * spacing
        elif stage == chosen_stage:
            levels[target.places == place] = source.middles[:, 1]
        elif stage == chosen_stage + 1:
            levels[:, source.places == place] = target.middles[:, 1, None]
        else:
            return ends
        is_crowded = not np.isnan(levels).any() and spacing < 2 * LINE * unit - 0.5
        levels += is_crowded * LINE * unit / 2  # Its numbers are all above it.
        label = (WIDE if is_crowded else NARROW) * unit
        # The room for bends goes to the side on which the links have further to rise or fall.
        middles = ends[:, :, 1, 1]
        arrivals = middles + (levels - middles) * min(
            1, 0.4 * target.height / max(np.nanmax(np.abs(levels - middles)), 1)
        )
        out, back = (np.nanmax(np.abs(levels - y)) + unit for y in (ends[:, :, 0, 1], arrivals))
        slack = right - left - label
        margin = min(0.4 * unit, slack / 2)
        start = left + margin + (slack - 2 * margin) * out / (out + back)
        xs = np.broadcast_to([left, start, start + label, right], (rows, sources, 4))
        ys = np.stack([ends[:, :, 0, 1] + 0 * levels, levels, levels, arrivals], axis=-1)
        return np.stack([xs, ys], axis=-1)

    # Drawing

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        run = self.document.run
        if not run.settings.hidden:
            return
        side, learner, backprop = self._arrange(), run.learner, self.backprop
        layers = (
            backprop.layers
            if backprop
            else learner.parameters_of(run.model, learner.scaling).layers
        )
        names = backprop.names if backprop else stage_symbols(learner, self.document.notation)
        self._plain, self._bold = self.font(), QFont(self.font())
        self._bold.setBold(True)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.scale, self.scale)
            for stage in range(1, len(self.columns)):
                self._draw_links(painter, stage, layers[stage - 1][0])
            loss = self._draw_loss(painter, side)
            self.draw_flow(painter)
            for stage in range(len(self.columns)):
                self._draw_units(painter, stage, names[stage], layers)
            above, below = QRectF(side), QRectF(side)
            above.setBottom(loss.top() - 1.3 * em())
            below.setTop(loss.bottom() + em() / 2)
            below.setBottom(side.bottom() - em() / 2)
            self._draw_activation(painter, above)
            self._draw_gradient_sizes(painter, below)

    def _is_lit(self, stage: int, place: int) -> bool:
        """Whether a unit is on a path from the chosen weight to the loss."""
        chosen_stage, chosen_place, _ = self.chosen
        return stage > chosen_stage or (stage, place) == (chosen_stage, chosen_place)

    def _pen(self, is_lit: bool) -> QPen:
        if is_lit:
            return QPen(QColor(scheme().update), em() / 6, c=Qt.PenCapStyle.RoundCap)
        return QPen(faded(scheme().muted, 0.55), max(1, em() / 14))

    def _draw_links(self, painter: QPainter, stage: int, weights: np.ndarray) -> None:
        source, target = self.columns[stage - 1 : stage + 1]
        links, chosen = self.links[stage - 1], self.chosen
        has_numbers = links.shape[2] > 2
        lit_sources = [self._is_lit(stage - 1, link) for link in source.places.tolist()]
        lines: dict[bool, list[QLineF]] = {False: [], True: []}
        labels = []
        for row, column in np.argwhere(~np.isnan(links[:, :, 0, 1])).tolist():
            part = stage, int(target.places[row]), int(source.places[column])
            corners = links[row, column].tolist()
            lines[part == chosen or lit_sources[column]] += [
                QLineF(*start, *end) for start, end in pairwise(corners)
            ]
            labels.append((part, corners))
        for is_lit in lines:
            pen = self._pen(is_lit)
            painter.setPen(pen if has_numbers else QPen(faded(pen.color(), 0.3), 1))
            painter.drawLines(lines[is_lit])
        for (_, place, link), (_, (left, y), (right, _), _) in labels if has_numbers else ():
            box = QRectF(left, y - LINE * em(), right - left, LINE * em())
            painter.setFont(self._bold if (stage, place, link) == chosen else self._plain)
            is_wide, text = box.width() > (NARROW + 1) * em(), _brief(weights[place, link])
            text = text if is_wide else f"{self.document.notation.weights} {text}"
            _write(painter, box, text, scheme().ink, LEFT if is_wide else CENTRE)
            if self.backprop and self.has_error(stage - 0.5):
                text = f"∂ {_brief(self.backprop.by_weight(Weight(stage - 1, place, link)))}"
                box.translate(0, 0 if is_wide else LINE * em() + 1)
                _write(painter, box, text, scheme().update, RIGHT if is_wide else CENTRE)

    def _draw_units(self, painter: QPainter, stage: int, names: list[str], layers: Layers) -> None:
        column = self.columns[stage]
        for row, place in enumerate(column.places.tolist()):
            if stage:
                lines = self._lines_of(stage, place, names[place], layers[stage - 1][1][place])
            else:
                value = _brief(self.backprop.values[0][place]) if self.backprop else ""
                lines = [CardLine(names[place], "", 1), CardLine("", value, 0)]
            self._draw_card(painter, column.tile(row), lines, self._is_lit(stage, place))
        if rest := column.count - len(column.places):
            painter.setFont(self._plain)
            _write(painter, self._rest_of(column), f"+{rest:,}", scheme().accent)

    @staticmethod
    def _rest_of(column: UnitColumn) -> QRectF:
        """Where a column says how many of its units are not shown."""
        tile = column.tile(-1)
        return QRectF(tile.left(), tile.center().y() + column.pitch / 2, tile.width(), NAME * em())

    def _lines_of(self, stage: int, place: int, name: str, bias: float) -> list[CardLine]:
        """What a unit's card says, as far as the step has got."""
        backprop, notation = self.backprop, self.document.notation
        learner, is_output = self.document.run.learner, stage == len(self.columns) - 1
        total = value = derivative = target = ""
        if backprop:
            if self.has_value(stage):
                total = _brief(backprop.sums[stage - 1][place])
                value = _brief(backprop.values[stage][place])
            if self.has_error(stage):
                derivative = _brief(backprop.by_sums[stage - 1][place])
            target = short(backprop.update.targets[0, place], 4) if is_output else ""
        lines = [CardLine(notation.bias, _brief(notation.bias_sign * bias), 4)]
        lines = lines if learner.settings.bias else []
        if learner.rule.output or not is_output:
            lines.append(CardLine(notation.score if is_output else "sum", total, 2))
        lines += [CardLine("∂", derivative, 1, scheme().update), CardLine(name, value, 0)]
        return [*lines, CardLine(notation.target, target, 3)] if is_output else lines

    def _draw_card(
        self, painter: QPainter, tile: QRectF, lines: list[CardLine], is_lit: bool
    ) -> None:
        unit, colours = em(), scheme()
        painter.setPen(self._pen(is_lit))
        painter.setBrush(QColor(colours.panel))
        painter.drawRoundedRect(tile, unit / 2, unit / 2)
        kept = sorted(lines, key=lambda line: line.rank)[: int(tile.height() / unit / LINE)]
        box = QRectF(0, 0, tile.width() - 0.6 * unit, LINE * unit)
        box.moveCenter(tile.center() - QPointF(0, (len(kept) - 1) * LINE * unit / 2))
        for line in (line for line in lines if line in kept):
            painter.setFont(self._plain if line.rank else self._bold)
            colour, is_pair = line.colour or colours.ink, len(lines) > 2
            _write(painter, box, line.number, colour, RIGHT if is_pair else CENTRE)
            room = box.width() - painter.fontMetrics().horizontalAdvance(line.number)
            colour = line.colour or (colours.muted if line.rank else colours.ink)
            if is_pair:
                painter.setFont(self._plain)
                _write(painter, box, elided(line.name, room), colour, LEFT)
            else:
                _write(painter, box, line.name, colour)
            box.translate(0, LINE * unit)

    def _draw_loss(self, painter: QPainter, side: QRectF) -> QRectF:
        last, backprop = len(self.columns) - 1, self.backprop
        outputs, tile = self.columns[last], QRectF(0, 0, 5.2 * em(), (2 * LINE + 0.3) * em())
        tile.moveCenter(side.center())
        fork = side.left() - GAP * em() / 2
        for row, place in enumerate(outputs.places.tolist()):
            start = QPointF(outputs.tile(row).right(), outputs.middles[row, 1])
            painter.setPen(self._pen(self._is_lit(last, place)))
            y = tile.center().y()
            painter.drawPolyline([start, QPointF(fork, start.y()), QPointF(fork, y), tile.center()])
        loss = _brief(backprop.loss) if backprop and self.has_value(last) else ""
        lines = [CardLine(self.document.notation.loss, "", 1), CardLine("", loss, 0)]
        self._draw_card(painter, tile, lines, is_lit=True)
        return tile

    def _draw_activation(self, painter: QPainter, room: QRectF) -> None:
        """The curve, with the place of the chosen unit, or of the one that feeds it, on it."""
        stage, place, link = self.chosen
        if stage == len(self.columns) - 1:
            stage, place = stage - 1, link or 0
        backprop, activation = self.backprop, self.document.run.learner.activation
        height = min(room.height() - LINE * em(), 0.75 * room.width())
        if height < 2 * em():
            return
        title = QRectF(room.left(), room.top(), room.width(), LINE * em())
        area = QRectF(room.left(), title.bottom(), room.width(), height)
        is_known = (
            backprop and self.has_value(stage) and np.isfinite(backprop.sums[stage - 1][place])
        )
        total = float(backprop.sums[stage - 1][place]) if backprop and is_known else 0.0
        reach = max(1 / activation.steepest + 2, 1.2 * abs(total))
        sums = np.linspace(-reach, reach, 61)
        with np.errstate(over="ignore"):
            curve = np.column_stack([sums, activation.function(sums)])
        painter.setFont(self._plain)
        name = f"{backprop.names[stage][place]}: " if backprop else ""
        _write(painter, title, name + activation.title, scheme().muted)
        painter.save()
        painter.setClipRect(area)
        low, high = curve[0, 1], curve[-1, 1]
        box = Box(-reach, reach, low - 0.12 * (high - low), high + 0.12 * (high - low))
        canvas = Canvas(painter, Coordinates(box, area))
        axes = [[[-reach, 0], [reach, 0]], [[0, box.bottom], [0, box.top]]]
        canvas.segments(np.array(axes), scheme().rule, 1)
        canvas.path(curve, scheme().ink, 1.3)
        if backprop and is_known:
            point = np.array([total, backprop.values[stage][place]])
            if self.has_error(stage):
                along = 0.45 * reach * np.array([1, backprop.slope(stage - 1, place)])
                canvas.segments(np.array([point - along, point + along]), scheme().update, 1.6)
            canvas.dot(point, scheme().ink, 3)
        painter.restore()

    def _draw_gradient_sizes(self, painter: QPainter, room: QRectF) -> None:
        """A bar for each layer, so that a gradient that fades on its way back can be seen."""
        backprop, line = self.backprop, LINE * em()
        if not backprop or room.height() < len(self.columns) * line:
            return
        box = QRectF(room.left(), room.bottom() - len(self.columns) * line, room.width(), line)
        painter.setFont(self._plain)
        _write(painter, box, "gradient size", scheme().muted, LEFT)
        sizes = backprop.gradient_sizes
        names = [*(each[0][0] for each in backprop.names[1:-1]), "out"]
        for stage, (name, size) in enumerate(zip(names, sizes, strict=True), 1):
            box.translate(0, line)
            if self.has_error(stage - 0.5):
                share = size / max(sizes) if 0 < size < np.inf else 0
                bar = QRectF(box.left(), box.top() + 1, share * box.width(), line - 2)
                painter.fillRect(bar, faded(scheme().update, 0.2))
                _write(painter, box, _brief(size), scheme().ink, RIGHT)
            _write(painter, box, name, scheme().ink, LEFT)

    # The mouse and the keys

    def _part_at(self, event: QMouseEvent) -> Part | None:
        """An input stands for its link, and the number of a column's rest for the next page."""
        at = event.position()
        part = self.part_at(at)
        for stage, column in enumerate(self.columns):
            if len(column.places) < column.count and self._rest_of(column).contains(at):
                part = stage, (int(column.places[-1]) + 1) % column.count, None
        if part and part[0] == 0:
            stage, place, _ = self.chosen
            return 1, place if stage == 1 else 0, part[1]
        return part

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if part := self._part_at(event):
            self.choose(part)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shape = Qt.CursorShape
        self.setCursor(shape.PointingHandCursor if self._part_at(event) else shape.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """↑ and ↓ go through the weights and biases in turn or, with Shift, through the units."""
        way = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if way is None:
            super().keyPressEvent(event)
            return
        sizes, (stage, place, link) = self.document.run.learner.sizes, self.chosen
        turn = (sizes[stage - 1] if link is None else link) + way  # The bias comes last.
        by_units = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if by_units or not 0 <= turn <= sizes[stage - 1]:
            units = [(s, p) for s in range(1, len(sizes)) for p in range(sizes[s])]
            stage, place = units[(units.index((stage, place)) + way) % len(units)]
            turn = 0 if by_units or way > 0 else sizes[stage - 1]
        self.choose((stage, place, turn if turn < sizes[stage - 1] else None))

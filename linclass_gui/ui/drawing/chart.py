"""The parts of a line chart: its traces, their upright scale and their legend."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor

from linclass_gui.base.numerals import round_number, short
from linclass_gui.ui.drawing.axes import round_ticks
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.theme import RUN_DASHES, em, run_colour

MOST_DECADES = 12
DOTS = (1, 2)


class Scale(NamedTuple):
    """From `low` to `high`, which on a logarithmic scale are powers of ten."""

    low: float
    high: float
    is_share: bool = False
    is_log: bool = False

    @classmethod
    def holding(cls, traces: Sequence["Trace"], is_share: bool, is_log: bool) -> "Scale":
        """It ends at round values, so that it seldom changes as the traces grow."""
        values = np.concatenate([trace.values for trace in traces])
        values = values[(values > 1e-200) & (values < 1e300)]
        lowest, highest = (values.min(), values.max()) if len(values) else (0.1, 1.0)
        if is_log:
            high = math.ceil(math.log10(highest))
            low = min(high - 1, max(high - MOST_DECADES, math.floor(math.log10(lowest))))
            return cls(low, high, is_share, is_log)
        gap = round_number(highest / 2)
        return cls(0, 1 if is_share else math.ceil(highest / gap) * gap, is_share)

    def heights(self, values: np.ndarray) -> np.ndarray:
        return np.log10(np.maximum(values, 10.0**self.low)) if self.is_log else values

    def ticks(self, most: float) -> dict[float, str]:
        if self.is_log:
            powers = round_ticks(self.low, self.high, min(most, self.high - self.low))
            return {power: self._text(10.0**power) for power in powers}
        return {
            value: self._text(value) for value in round_ticks(self.low, self.high, max(2, most))
        }

    def _text(self, value: float) -> str:
        return f"{short(100 * value, 4)}%" if self.is_share else short(value, 4)


class Trace(NamedTuple):
    title: str  # in the legend
    places: np.ndarray  # across
    values: np.ndarray
    colour: QColor
    dashes: tuple[float, ...] = ()
    width: float = 1.6

    def draw(self, canvas: Canvas, scale: Scale) -> None:
        points = np.column_stack([self.places, scale.heights(self.values)])
        canvas.trace(points, self.colour, self.width, self.dashes)


def draw_legend(canvas: Canvas, traces: Sequence[Trace], room: QRectF) -> None:
    """In one line at the right of `room`, with as many of the traces as fit."""
    painter, metrics = canvas.painter, canvas.painter.fontMetrics()
    widths = np.cumsum([metrics.horizontalAdvance(trace.title) + 3 * em() for trace in traces])
    widths = widths[widths <= room.width() + em()]
    left = room.right() - widths.max(initial=0) + em()
    for trace, start in zip(traces[: len(widths)], [0, *widths], strict=False):
        canvas.use_dashes(trace.colour, 1.6, trace.dashes)
        x, y = left + start, room.center().y()
        painter.drawLine(QLineF(x, y, x + 1.5 * em(), y))
        painter.setPen(QColor(canvas.colours.muted))
        box = QRectF(x + 2 * em(), room.top(), room.width(), room.height())
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, trace.title)


def draw_run_name(canvas: Canvas, index: int, name: str, area: QRectF) -> None:
    """A compared run's dash and name, in its colour."""
    painter, y = canvas.painter, area.center().y()
    canvas.use_dashes(run_colour(index), 2, RUN_DASHES[index])
    painter.drawLine(QLineF(area.left(), y, area.left() + 2 * em(), y))
    painter.save()
    font = painter.font()
    font.setBold(True)
    painter.setFont(font)
    room = area.adjusted(2.5 * em(), 0, 0, 0)
    name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(room.width()))
    painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, name)
    painter.restore()

"""Where the ticks of every axis go, and the grid lines and numbers that follow from them."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QApplication

from linclass_gui.base.numerals import round_number, short
from linclass_gui.core.geometry import clip
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.theme import em, faded

Ticks = Mapping[float, str]  # for each place on an axis, its text
MOST_DECADES = 12  # of a logarithmic axis


def round_ticks(low: float, high: float, most: float) -> dict[float, str]:
    """Round values from `low` to `high`, evenly spaced, with no more than `most` gaps."""
    if not 0 < high - low < math.inf:
        return {}
    least = (high - low) / max(most, 1)
    gap = round_number(least)
    if gap < 0.999 * least:
        gap = round_number(2.5 * gap)  # the next one up
    first, last = math.ceil(low / gap - 1e-9), math.floor(high / gap + 1e-9)
    digits = min(15, max(6, len(str(abs(last))) + 1))  # more of them after a deep zoom
    return {count * gap: short(count * gap, digits) for count in range(first, last + 1)}


def ticks_across(low: float, high: float, pixels: float, named: Ticks | None = None) -> Ticks:
    """As many round values, or of the `named` ticks, as fit side by side."""
    if named is not None:
        return _thinned(named, pixels / (_widest(named) + em() / 2))
    room = max(3.3 * em(), _widest(round_ticks(low, high, 10)) + em())
    return round_ticks(low, high, pixels / room)


def ticks_up(low: float, high: float, pixels: float, named: Ticks | None = None) -> Ticks:
    """As many round values, or of the `named` ticks, as fit one above another."""
    if named is not None:
        return _thinned(named, pixels / (1.2 * em()))
    return round_ticks(low, high, max(3, pixels / (3.3 * em())))


def _thinned(ticks: Ticks, most: float) -> Ticks:
    return dict(list(ticks.items())[:: max(1, math.ceil(len(ticks) / max(most, 1)))])


def _widest(ticks: Ticks) -> int:
    return max(map(QFontMetrics(QApplication.font()).horizontalAdvance, ticks.values()), default=0)


def width_beside(low: float, high: float, named: Ticks | None = None) -> int:
    """The pixels that the ticks and the title of an upright axis from `low` to `high` need."""
    line = QFontMetrics(QApplication.font()).height()
    return _widest(round_ticks(low, high, 12) if named is None else named) + line + 12


class ChartScale(NamedTuple):
    """A chart's upright axis. On a logarithmic one, `low` and `high` are powers of ten."""

    low: float
    high: float
    is_share: bool = False
    is_log: bool = False

    @classmethod
    def holding(cls, values: np.ndarray, is_share: bool, is_log: bool) -> "ChartScale":
        """A scale for the `values`. It ends at round numbers, so that it seldom changes."""
        values = values[(values > 1e-200) & (values < 1e300)]
        lowest, highest = (values.min(), values.max()) if len(values) else (0.1, 1.0)
        if is_log:
            high = math.ceil(math.log10(highest))
            low = min(high - 1, max(high - MOST_DECADES, math.floor(math.log10(lowest))))
            return cls(low, high, is_share, is_log)
        gap = round_number(highest / 2)
        return cls(0, 1 if is_share else math.ceil(highest / gap) * gap, is_share)

    def heights(self, values: np.ndarray) -> np.ndarray:
        """Where `values` lie. One that is off the scale lies outside it, never on its edge."""
        with np.errstate(divide="ignore"):
            heights = np.log10(values) if self.is_log else values
        far = 20 * (self.high - self.low)
        return heights.clip(self.low - far, self.high + far)

    def holds(self, values: np.ndarray) -> bool:
        heights, slack = self.heights(values), 1e-9 * (self.high - self.low)
        return not ((heights < self.low - slack) | (heights > self.high + slack)).any()

    def ticks(self, pixels: float) -> Ticks:
        most = max(2, pixels / (2 * em()))
        if self.is_log:
            powers = round_ticks(self.low, self.high, min(most, self.high - self.low))
            return {power: self._text(10.0**power) for power in powers}
        return {value: self._text(value) for value in round_ticks(self.low, self.high, most)}

    def _text(self, value: float) -> str:
        return f"{short(100 * value, 4)}%" if self.is_share else short(value, 4)


def draw_grid(canvas: Canvas, across: Ticks, up: Ticks, colour: QColor | str) -> None:
    left, right, bottom, top = canvas.box
    lines = [[x, bottom, x, top] for x in across] + [[left, y, right, y] for y in up]
    canvas.segments(np.reshape(lines, (-1, 2, 2)), colour, 1)


def draw_graph_paper(canvas: Canvas, across: Ticks, up: Ticks) -> None:
    """A faint grid, with darker axes through the origin."""
    draw_grid(canvas, across, up, faded(canvas.colours.muted, 0.2))
    canvas.segments(clip(np.eye(3)[:2], canvas.box), canvas.colours.muted, 1.3)


def draw_numbers(canvas: Canvas, across: Ticks, up: Ticks) -> None:
    """Write ticks below and beside a small plot, where many share one widget."""
    painter, area = canvas.painter, canvas.coordinates.area
    metrics = painter.fontMetrics()
    painter.setPen(QColor(canvas.colours.muted))
    for x, text in across.items():
        middle = canvas.place(np.array([x, canvas.box.bottom])).x()
        left = middle - metrics.horizontalAdvance(text) / 2
        painter.drawText(QPointF(left, area.bottom() + metrics.ascent() + 6), text)
    for y, text in up.items():
        middle = canvas.place(np.array([canvas.box.left, y])).y()
        left = area.left() - metrics.horizontalAdvance(text) - 5
        painter.drawText(QPointF(left, middle + metrics.capHeight() / 2), text)


@contextmanager
def upright(painter: QPainter, strip: QRectF) -> Iterator[QRectF]:
    """Turn the painter so that text reads up a tall `strip`, and give the box to write it in."""
    painter.save()
    painter.translate(strip.bottomLeft())
    painter.rotate(-90)
    yield QRectF(0, 0, strip.height(), strip.width())
    painter.restore()

"""Ticks, their numbers and grid lines, for pictures that are painted without pyqtgraph."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from linclass_gui.base.numerals import round_number, short
from linclass_gui.ui.drawing.canvas import Canvas

Ticks = Mapping[float, str]  # for each place on an axis, its text


def round_ticks(low: float, high: float, most: float) -> dict[float, str]:
    """Round values from `low` to `high`, evenly spaced, with no more than `most` gaps."""
    if not 0 < high - low < math.inf:
        return {}
    least = (high - low) / max(most, 1)
    gap = round_number(least)
    if gap < 0.999 * least:
        gap = round_number(2.5 * gap)  # the next one up
    counts = range(math.ceil(low / gap - 1e-9), math.floor(high / gap + 1e-9) + 1)
    return {count * gap: short(count * gap, 10) for count in counts}


def width_beside(metrics: QFontMetrics, low: float, high: float) -> int:
    """The pixels that the numbers and the title of an upright axis from `low` to `high` need."""
    widest = max(map(metrics.horizontalAdvance, round_ticks(low, high, 8).values()), default=0)
    return widest + metrics.height() + 12


def draw_grid(canvas: Canvas, across: Ticks, up: Ticks, colour: QColor | str) -> None:
    left, right, bottom, top = canvas.box
    lines = [[x, bottom, x, top] for x in across] + [[left, y, right, y] for y in up]
    canvas.segments(np.reshape(lines, (-1, 2, 2)), colour, 1)


def draw_numbers(canvas: Canvas, across: Ticks, up: Ticks) -> None:
    """Write the ticks' texts just outside the canvas's area: below it, and to its left."""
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

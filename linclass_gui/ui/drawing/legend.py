"""The legend: names after their marks, for every plot, chart and figure."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QApplication

from linclass_gui.data.dataset import Dataset
from linclass_gui.data.names import abridged
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.markers import draw_marker
from linclass_gui.ui.drawing.text import draw_wrapped, ruler
from linclass_gui.ui.theme import RUN_DASHES, em, run_colour, scheme

MOST_CLASSES = 20
GAP = 0.7  # between entries, in ems


class LineStyle(NamedTuple):
    """How a curve is drawn."""

    colour: QColor
    dashes: tuple[float, ...] = ()  # the lengths of dash and gap in turn, in widths of the line
    width: float = 1.6

    @classmethod
    def of_run(cls, index: int) -> "LineStyle":
        """That of one of the compared runs."""
        return cls(run_colour(index), RUN_DASHES[index], 1.8)


class Ring(NamedTuple):
    colour: str
    width: float
    radius: float  # ems


class LegendEntry(NamedTuple):
    text: str
    mark: int | LineStyle | Ring | None = None  # A number is the id of a class.
    longest: str = ""  # the text's longest form, so that nothing moves from frame to frame

    @property
    def indent(self) -> float:
        """The pixels that the mark takes."""
        return em() * (0 if self.mark is None else 2.2 if isinstance(self.mark, LineStyle) else 1.4)


def class_entries(data: Dataset) -> list[LegendEntry]:
    pairs = zip(data.class_names[:MOST_CLASSES], data.class_ids, strict=False)
    entries = [LegendEntry(abridged(name), class_id) for name, class_id in pairs]
    more = len(data.class_ids) - len(entries)
    return [*entries, LegendEntry(f"and {more:,} more")] if more else entries


def mark_entries(data: Dataset, mistakes: bool = False, step: bool = False) -> list[LegendEntry]:
    """The meanings of the marks that a plot of points has."""
    colours = scheme()
    held_out = "held-out" if data.is_validation.any() else "test"
    entries: list[tuple[object, str, LineStyle | Ring]] = [
        (step, "line before", LineStyle(QColor(colours.muted), (4, 3), 1.2)),
        (step, "this step", Ring(colours.update, 2, 0.5)),
        (data.is_held_out.any(), f"{held_out} point", Ring(colours.muted, 1.5, 0.3)),
        (mistakes, "wrong side", Ring(colours.wrong, 1, 0.5)),
    ]
    return [LegendEntry(text, mark) for applies, text, mark in entries if applies]


def draw_entry(painter: QPainter, entry: LegendEntry, box: QRectF) -> None:
    """One entry, at the left of `box`."""
    canvas, mark = Canvas.in_pixels(painter), entry.mark
    middle = QPointF(box.left() + em() / 2, box.center().y())
    if isinstance(mark, int):
        draw_marker(painter, middle, mark, em() / 2.6)
    elif isinstance(mark, LineStyle):
        canvas.use_dashes(mark.colour, mark.width, mark.dashes)
        painter.drawLine(QLineF(box.left(), middle.y(), box.left() + 1.8 * em(), middle.y()))
    elif mark:
        canvas.use_pen(mark.colour, mark.width)
        painter.drawEllipse(middle, mark.radius * em(), mark.radius * em())
    painter.setPen(QColor(canvas.colours.muted if isinstance(mark, Ring) else canvas.colours.ink))
    painter.setFont(QApplication.font())
    draw_wrapped(painter, box.adjusted(entry.indent, 0, 0, 0), entry.text)


class Legend:
    """Entries laid out like words, in rows of some `width`, or in equal `columns`."""

    def __init__(self, entries: Sequence[LegendEntry], width: float, columns: int = 0) -> None:
        measure = ruler(QApplication.font())
        self.places: list[tuple[LegendEntry, QRectF]] = []
        self.width = self.height = left = top = 0.0
        for entry in entries:
            text = entry.longest or entry.text
            needed = entry.indent + measure.width(text) + 1
            needed = width // columns - em() if columns else min(needed, width)
            if left + needed > width:
                left, top = 0, self.height
            lines = len(measure.wrap(text, needed - entry.indent))
            self.places.append((entry, box := QRectF(left, top, needed, lines * measure.line + 4)))
            self.width, self.height = max(self.width, box.right()), max(self.height, box.bottom())
            left += needed + GAP * em()

    def paint(self, painter: QPainter, corner: QPointF) -> None:
        for entry, box in self.places:
            draw_entry(painter, entry, box.translated(corner))

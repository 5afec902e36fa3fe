"""What stands under a figure: its classes, the meaning of its marks, its step and its equations."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QApplication

from linclass_gui.base.numerals import percent, short
from linclass_gui.core.geometry import Box
from linclass_gui.explain.blocks import and_more
from linclass_gui.files.catalogue import Picture
from linclass_gui.runs.run import Run
from linclass_gui.session.document import Document
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.drawing.key import BEFORE, SAMPLE, TEST, WRONG, draw_mark
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.sheet import draw_fitted

MOST_CLASSES, MOST_EQUATIONS = 20, 6
LINE, INDENT, LONGEST_NAME, EQUATION_WIDTH = 1.6, 1.4, 16, 19  # in ems


class Entry(NamedTuple):
    text: str
    mark: int | str | None = None  # a class's id, or one of the meanings in a key
    room: str = ""  # its longest form, so that nothing moves from frame to frame


class FigureLegend:
    def __init__(self, document: Document, kind: Picture, width: int, has_equation: bool) -> None:
        self._metrics = QFontMetrics(QApplication.font())
        self._places: list[tuple[Entry, QRectF]] = []
        self._width, self.height = width - 2 * em(), 0.0
        self._flow(_keys(document, kind) + _status(document, kind))
        if has_equation and kind.has_plane:
            run = document.run
            self._share_rows(_equations(run), len(run.learner.seen_names) <= 2)
        self.height += em() / 2

    def _flow(self, entries: list[Entry]) -> None:
        """One after another, like words."""
        left = float(self._width)
        for entry in entries:
            if isinstance(entry.mark, int):
                middle = Qt.TextElideMode.ElideMiddle
                name = self._metrics.elidedText(entry.text, middle, LONGEST_NAME * em())
                entry = entry._replace(text=name)
            indent = 0 if entry.mark is None else INDENT * em()
            needed = indent + self._metrics.horizontalAdvance(entry.room or entry.text) + 2
            if left + needed > self._width:
                left, self.height = 0, self.height + LINE * em()
            self._place(entry, left, min(needed, self._width))
            left += needed + em()

    def _share_rows(self, entries: list[Entry], are_short: bool) -> None:
        """In columns of one width, since their lengths change at every step."""
        least = EQUATION_WIDTH * em() * (1 if are_short else 1.5)
        columns = max(1, min(len(entries), int(self._width / least)))
        for index, entry in enumerate(entries):
            if index % columns == 0:
                self.height += LINE * em()
            self._place(entry, index % columns * self._width / columns, self._width / columns - 4)

    def _place(self, entry: Entry, left: float, width: float) -> None:
        line = LINE * em()
        self._places.append((entry, QRectF(em() + left, self.height - line, width, line)))

    def paint(self, painter: QPainter) -> None:
        canvas = Canvas(painter, Coordinates(Box(0, 1, 0, 1), QRectF()))
        for entry, box in self._places:
            if entry.mark is not None:
                draw_mark(canvas, entry.mark, QPointF(box.left() + em() / 2, box.center().y()))
                box = box.adjusted(INDENT * em(), 0, 0, 0)
            is_key = isinstance(entry.mark, str)
            painter.setPen(QColor(canvas.colours.muted if is_key else canvas.colours.ink))
            draw_fitted(painter, box, entry.text, QApplication.font())


def _keys(document: Document, kind: Picture) -> list[Entry]:
    run, overlays = document.run, document.view.overlays
    data = run.data
    if not kind.has_points or (kind.compares and data.image_shape):
        return []
    classes = [Entry(*pair) for pair in zip(data.class_names, data.class_ids, strict=True)]
    if (more := len(classes) - MOST_CLASSES) > 0:
        classes[MOST_CLASSES:] = [Entry(f"and {more:,} more")]
    has_marks = kind.has_plane and "step" in overlays and run.reached > 0 and not data.image_shape
    applies = {
        TEST: data.is_test.any(),
        WRONG: kind.has_model and run.learner.classifies and "mistakes" in overlays,
        SAMPLE: has_marks,
        BEFORE: has_marks,
    }
    return classes + [Entry(meaning, meaning) for meaning in applies if applies[meaning]]


def _status(document: Document, kind: Picture) -> list[Entry]:
    run, score = document.run, document.snapshot.score
    if not kind.has_model:
        return []
    text, room = f"step {run.steps:,}", f"step {run.reached:,}"
    if run.learner.classifies:
        room += ", 100.0% right in training"
    if score and score.training.accuracy is not None:
        text += f", {percent(score.training.accuracy)} right in training"
    threshold = [Entry(f"threshold {short(run.threshold)}")] if run.model.cut else []
    where = document.view.slice_name(run) if kind.has_plane and not run.data.image_shape else ""
    return [*threshold, Entry(text, room=room), *([Entry(where)] if where else [])]


def _equations(run: Run) -> list[Entry]:
    """Each plane's, after its class's marker, or else the learner's own summary."""
    learner, planes = run.learner, list(run.learner.plane_classes)
    if run.settings.hidden or not learner.classifies:
        lines = learner.summary(run.model)[: MOST_EQUATIONS + 1]
        return [Entry(" ".join(line.split())) for line in lines]
    shown = planes if len(planes) <= MOST_EQUATIONS else planes[: MOST_EQUATIONS - 1]
    return [
        Entry(learner.equation(run.model, plane), run.data.class_ids[own] if planes[1:] else None)
        for plane, own in enumerate(shown)
    ] + [Entry(line) for line in and_more(len(planes) - len(shown), "equation")]

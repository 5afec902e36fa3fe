"""The confusion matrix, as the side panel, the threshold panel and figures all draw it."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QSizePolicy, QToolTip

from linclass_gui.data.dataset import Dataset
from linclass_gui.data.names import abridged, called
from linclass_gui.ui.drawing.axes import upright
from linclass_gui.ui.drawing.canvas import elided
from linclass_gui.ui.drawing.markers import draw_marker
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.speech import Announcement, Description
from linclass_gui.ui.theme import em, faded, is_figure, scheme
from linclass_gui.ui.widgets.basics import offered_key, tooltip

MOST_ROWS_IN_VIEW, MOST_CELLS_SPOKEN = 10, 30
_OUTCOMES = (("true negatives", "false positives"), ("false negatives", "true positives"))
_MARKER_ROOM = "\N{NO-BREAK SPACE}" * 3
_CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_MOVES: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}


class ConfusionMatrix(QAbstractScrollArea):
    """A row for each true class and a column for each predicted one. Many classes scroll.

    A `poster` fills a figure: its cells are square, and its axes have titles. Any `prefixes`
    stand before the class of each row and of each column.
    """

    chosen = Signal(int, int)  # a cell's row and column, by a click or by Enter

    def __init__(
        self, title: str, prefixes: tuple[str, str] = ("", ""), poster: bool = False
    ) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Ignored, policy.Ignored if poster else policy.Fixed)
        self.viewport().setAutoFillBackground(False)
        self._title, self._prefixes, self._is_poster = title, prefixes, poster
        self.counts = np.zeros((0, 0), int)
        self._names, self._class_ids = tuple[str, ...](), tuple[int, ...]()
        self._marked: tuple[int, int] | None = None  # the cell whose points are highlighted
        self._cursor = 0, 0  # of the keyboard
        self._arrange()
        Description(self, self._all_in_words)
        Announcement(self, lambda: self._in_words(*self._cursor) if self._has_cursor else "")

    def present(
        self, counts: np.ndarray, data: Dataset, marked: tuple[int, int] | None = None
    ) -> None:
        names, self._class_ids = data.class_names[: len(counts)], data.class_ids
        has_other_names = names != self._names
        if has_other_names or marked != self._marked or not np.array_equal(counts, self.counts):
            self.counts, self._names, self._marked = counts, names, marked
            if has_other_names:
                self._cursor = 0, 0
                self.updateGeometry()
            self._arrange()

    # Where things go

    def sizeHint(self) -> QSize:
        rows = min(len(self._names), MOST_ROWS_IN_VIEW) + 1
        return QSize(1, rows * self._line + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    @property
    def _line(self) -> int:
        return self.fontMetrics().height() + (em() // 3 if len(self._names) <= 5 else 0)

    def _arrange(self) -> None:
        """Work out the cells' size, the headings and how far the matrix scrolls."""
        count, line, text_width = max(1, len(self._names)), self._line, self._text_width
        room = QRectF(self.viewport().rect()).adjusted(0, 0, -1, -1)
        rows, columns = ([start + name for name in self._names] for start in self._prefixes)
        # The title stands in the corner. Of few classes, the sets' matrices line up.
        least_margin = 5.3 * em() if count <= 5 else text_width([self._title]) + 4
        least_margin = 2.5 * em() if self._is_poster else least_margin
        margin = max(least_margin, min(text_width(rows) + 1.5 * em(), room.width() / 3.2))
        widest = text_width([f"{self.counts.sum(axis=1).max(initial=10):,}"]) + 1
        if self._is_poster:
            side = max(1.0, min(room.width() - margin - 2 * line, room.height() - 4 * line))
            self._corner = room.center() - QPointF(side - margin - line, side - 3 * line) / 2
            self._cell = side / count, side / count
        else:
            least = 1 if is_figure() else widest
            self._corner = QPointF(margin, line)
            self._cell = max(least, (room.width() - margin) / count), line
        # Names that are too long for the columns give way to markers, or to the rows' numbers.
        is_tight = text_width(columns) + 4 > self._cell[0]
        self._has_markers = is_tight and any(self._prefixes)
        if self._has_markers:
            rows, columns = ([start + _MARKER_ROOM] * count for start in self._prefixes)
        elif is_tight:
            rows = [f"{place}. {name}" for place, name in enumerate(rows, 1)]
            columns = [str(place) for place in range(1, len(rows) + 1)]
        self._margin, self._headings = margin, (rows, columns)
        needed = max(widest, text_width(columns) + 4)
        fitting = min(1, self._cell[0] / needed, self._cell[1] / line)
        self._type_share = fitting if is_figure() else 1  # A figure cannot scroll.
        sizes = room.width() - self._corner.x(), room.height() - self._corner.y()
        bars = self.horizontalScrollBar(), self.verticalScrollBar()
        for bar, size, cell in zip(bars, sizes, self._cell, strict=True):
            bar.setPageStep(max(1, math.floor(size / cell + 1e-6)))
            bar.setMaximum(0 if is_figure() else max(0, count - bar.pageStep()))
        self.viewport().update()

    def _text_width(self, texts: Sequence[str]) -> int:
        return max(map(self.fontMetrics().horizontalAdvance, texts), default=0)

    def _in_view(self) -> tuple[range, range]:
        """The rows and the columns that are not scrolled out of sight."""
        count, bars = len(self._names), (self.verticalScrollBar(), self.horizontalScrollBar())
        rows, columns = (range(b.value(), min(count, b.value() + b.pageStep())) for b in bars)
        return rows, columns

    def cell(self, row: int, column: int) -> QRectF:
        width, height = self._cell
        across = (column - self.horizontalScrollBar().value()) * width
        down = (row - self.verticalScrollBar().value()) * height
        return QRectF(self._corner.x() + across, self._corner.y() + down, width, height)

    def _cell_at(self, place: QPointF) -> tuple[int, int] | None:
        rows, columns = self._in_view()
        cells = ((row, column) for row in rows for column in columns)
        return next((each for each in cells if self.cell(*each).contains(place)), None)

    # Drawing

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._names:
            return
        with QPainter(self.viewport()) as painter:
            self._draw_titles(painter)
            font = QFont(self.font())
            font.setPointSizeF(max(1, self._type_share * font.pointSizeF()))
            painter.setFont(font)
            self._draw_headings(painter)
            self._draw_cells(painter)

    def _draw_titles(self, painter: QPainter) -> None:
        (left, top), line = self._corner.toTuple(), self._line
        side, bold = self._cell[0] * len(self._names), QFont(self.font())
        painter.setPen(QColor(scheme().ink))
        if not self._is_poster:
            painter.drawText(QRectF(0, 0, left, line), Qt.AlignmentFlag.AlignVCenter, self._title)
            return
        painter.drawText(QRectF(left, top - 2 * line, side, line), _CENTRE, "predicted class")
        with upright(painter, QRectF(left - self._margin - line, top, line, side)) as box:
            painter.drawText(box, _CENTRE, "true class")
        bold.setBold(True)
        painter.setFont(bold)
        painter.drawText(QRectF(left, top - 3 * line, side, line), _CENTRE, self._title)

    def _draw_headings(self, painter: QPainter) -> None:
        (rows, columns), (row_names, column_names) = self._in_view(), self._headings
        (left, top), room = self._corner.toTuple(), self._margin - 5
        for row in rows:
            box = QRectF(left - self._margin, self.cell(row, 0).top(), room, self._cell[1])
            self._draw_heading(painter, box, _RIGHT, row_names[row], row)
        for column in columns:
            box = QRectF(self.cell(0, column).left(), top - self._line, self._cell[0], self._line)
            self._draw_heading(painter, box, _CENTRE, column_names[column], column)

    def _draw_heading(self, painter: QPainter, box: QRectF, flags: int, text: str, y: int) -> None:
        painter.setPen(QColor(scheme().ink if self._is_poster else scheme().muted))
        text = elided(text, box.width(), painter.font())
        painter.drawText(box, flags, text)
        if self._has_markers:
            end = painter.boundingRect(box, flags, text).right()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_marker(
                painter, QPointF(end - em() / 2, box.center().y()), self._class_ids[y], em() / 3
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def _draw_cells(self, painter: QPainter) -> None:
        """Blue is right and red is wrong, and stronger for a larger share of the row's class."""
        colours, (rows, columns) = scheme(), self._in_view()
        ink, rule = QColor(colours.ink), QColor(colours.rule)
        for row in rows:
            counts = self.counts[row].tolist()
            size = max(1, sum(counts))
            for column in columns:
                box, count = self.cell(row, column), counts[column]
                colour = colours.accent if row == column else colours.wrong
                painter.setPen(rule)
                painter.setBrush(faded(colour, 0.4 * (count / size) ** 0.5))
                painter.drawRect(box)
                painter.setPen(ink)
                painter.drawText(box, _CENTRE, self._cell_text(row, column))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        cursor = self._cursor if self._has_cursor else None
        for cell, pen in ((self._marked, QPen(QColor(colours.accent), 2)), (cursor, QPen(ink, 1))):
            if cell and cell[0] in rows and cell[1] in columns:
                painter.setPen(pen)
                painter.drawRect(self.cell(*cell).adjusted(1, 1, -1, -1))

    def _cell_text(self, row: int, column: int) -> str:
        """Its count and, of two classes, as much of its usual name as there is room for."""
        count = f"{self.counts[row, column]:,}"
        if len(self._names) == 2:
            outcome = _OUTCOMES[row][column]
            initials = "".join(word[0] for word in outcome.upper().split())
            most = max(9999, self.counts.max())  # so that matrices side by side choose alike
            for name, widest in ((outcome, _OUTCOMES[1][0]), (initials, "FN")):
                if self._text_width([f"{widest} {most:,}"]) + 4 < self._cell[0]:
                    return f"{name} {count}"
        return count

    # The mouse, the keys and a screen reader

    def _in_words(self, row: int, column: int) -> str:
        truth, guess = abridged(self._names[row]), abridged(self._names[column])
        outcome = f" ({_OUTCOMES[row][column]})" if len(self._names) == 2 else ""
        return f"{called(truth)} taken for {called(guess)}{outcome}: {self.counts[row, column]:,}"

    def _all_in_words(self) -> str:
        """A line for each cell that is not 0, row by row. Of very many, it gives the fullest."""
        cells = np.argwhere(self.counts if len(self._names) > 2 else self.counts + 1)
        fullest = np.argsort(-self.counts[tuple(cells.T)], kind="stable")[:MOST_CELLS_SPOKEN]
        lines = [f"{self._in_words(*cell)}." for cell in cells[np.sort(fullest)]]
        return "\n".join(["This is a confusion matrix. The arrow keys read each cell.", *lines])

    @property
    def _has_cursor(self) -> bool:
        return self.hasFocus() and bool(self._names)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(event.position()):
            self._cursor = cell
            self.chosen.emit(*cell)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        cell = self._cell_at(QPointF(event.pos()))
        QToolTip.showText(event.globalPos(), tooltip(self._in_words(*cell) if cell else ""), self)
        return True

    def event(self, event: QEvent) -> bool:
        """While it has the focus, it takes the arrow keys from the window's shortcuts."""
        if offered_key(event) in _MOVES:
            event.accept()
            return True
        return super().event(event)

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._names and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.chosen.emit(*self._cursor)
        elif self._names and event.key() in _MOVES:
            moved = np.add(self._cursor, _MOVES[event.key()]).clip(0, len(self._names) - 1)
            self._cursor = row, column = tuple(moved.tolist())
            for bar, at in ((self.verticalScrollBar(), row), (self.horizontalScrollBar(), column)):
                bar.setValue(min(at, max(bar.value(), at + 1 - bar.pageStep())))
            self.viewport().update()
        else:
            event.ignore()

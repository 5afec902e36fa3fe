"""Rows of text, numbers and bars, painted in fixed columns so that nothing shifts."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QHelpEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from linclass_gui.data.names import abridged_within, too_long
from linclass_gui.ui.drawing.canvas import draw_fitted
from linclass_gui.ui.drawing.markers import draw_marker
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import class_colour, em, faded, scheme
from linclass_gui.ui.widgets.basics import tooltip


class Cell(NamedTuple):
    text: str = ""
    width: float = 0  # in ems, and right-aligned; 0 shares the rest of the row, left-aligned
    style: str = ""  # "bold", "muted", "wrong", or "name" for text that may be cut short
    class_id: int | None = None  # a name with this class's marker, or else the bar's colour
    bar: float | None = None  # from 0 to 1
    signed: bool = False  # the bar runs from −1 to 1


class TextRow(NamedTuple):
    text: str
    lines: int = 1
    style: str = ""


Row = list[Cell] | TextRow


class Sheet(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.rows: list[Row] = []
        self._places: list[tuple[Row, QRectF]] = []

    def present(self, rows: list[Row], names: tuple[str, ...] = ()) -> None:
        """Any of the user's `names` that is very long is cut short where the rows mention it."""
        if too_long(names):
            rows = [_abridged(row, names) for row in rows]
        if rows != self.rows:
            old, self.rows = self.rows, rows
            self._fit_height()
            self.setAccessibleDescription(self.text())
            if list(map(type, old)) != list(map(type, rows)):
                self.update()
            for before, (row, area) in zip(old, self._places, strict=False):
                if row != before:
                    self.update(area.toRect())

    @property
    def lines(self) -> list[QRect]:
        """Where each row is."""
        return [place.toRect() for _, place in self._places]

    def text(self) -> str:
        return "\n".join(map(_row_text, self.rows))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):  # Names may have been cut short.
            under = (row for row, area in self._places if area.contains(event.pos()))
            QToolTip.showText(event.globalPos(), tooltip(_row_text(next(under, []))), self)
            return True
        if event.type() == QEvent.Type.FontChange:
            self._fit_height()
        return super().event(event)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        colours, unit = scheme(), em()
        pens = {"muted": QColor(colours.muted), "wrong": QColor(colours.wrong)}
        ink, font, bold = QColor(colours.ink), self.font(), QFont(self.font())
        bold.setBold(True)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for row, place in self._places:
                if not event.region().intersects(place.toRect()):
                    continue
                area = QRectF(place)
                if isinstance(row, TextRow):
                    painter.setPen(pens.get(row.style, ink))
                    draw_fitted(painter, area, row.text, font, row.lines > 1)
                    continue
                spare = area.width() - unit * sum(cell.width for cell in row)
                share = spare / max(1, sum(not cell.width for cell in row))
                for cell in row:
                    area.setWidth(unit * cell.width or share)
                    painter.setPen(pens.get(cell.style, ink))
                    _draw_cell(painter, area, cell, bold if cell.style == "bold" else font, unit)
                    area.moveLeft(area.right())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _fit_height(self) -> None:
        line, top, width, self._places = self.fontMetrics().height(), 0, self.width(), []
        for row in self.rows:
            height = line * (row.lines if isinstance(row, TextRow) else 1) + line // 3
            self._places.append((row, QRectF(0, top, width, height)))
            top += height
        if top != self.maximumHeight():
            self.setFixedHeight(top)


class Note(QWidget):
    """A few lines of plain text, set smaller if there is more."""

    def __init__(self, name: str, bold: bool = False) -> None:
        super().__init__(accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._text, self._muted, self._bold, self._lines = "", False, bold, 2.0

    def set_lines(self, lines: float) -> None:
        if lines != self._lines:
            self._lines = lines
            self.updateGeometry()

    def present(self, text: str, muted: bool = False) -> None:
        if (text, muted) != (self._text, self._muted):
            self._text, self._muted = text, muted
            self.setAccessibleDescription(text)
            self.setToolTip(tooltip(text))
            self.update()

    def text(self) -> str:
        return self._text

    def sizeHint(self) -> QSize:
        return QSize(1, round((self._lines + 0.4) * self.fontMetrics().height()))

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(scheme().muted if self._muted else scheme().ink))
            font = self.font()
            if self._bold:
                font.setBold(True)
                font.setPointSizeF(1.1 * font.pointSizeF())
            draw_fitted(painter, QRectF(self.rect()), self._text, font, wrap=True)


def _abridged(row: Row, names: tuple[str, ...]) -> Row:
    if isinstance(row, TextRow):
        return row._replace(text=abridged_within(row.text, names))
    return [cell._replace(text=abridged_within(cell.text, names)) for cell in row]


def _row_text(row: Row) -> str:
    return row.text if isinstance(row, TextRow) else " ".join(c.text for c in row if c.text)


def _draw_cell(painter: QPainter, area: QRectF, cell: Cell, font: QFont, unit: int) -> None:
    if cell.bar is not None:
        _draw_bar(painter, area.adjusted(unit * 0.7, unit / 3, 0, -unit / 3), cell)
    elif cell.class_id is not None or cell.style == "name":
        painter.setFont(font)
        room = area.adjusted(0 if cell.class_id is None else 1.3 * unit, 0, 0, 0)
        name = painter.fontMetrics().elidedText(
            cell.text, Qt.TextElideMode.ElideMiddle, int(room.width())
        )
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, name)
        if cell.class_id is not None:
            centre = QPointF(area.left() + unit / 2, area.center().y())
            draw_marker(painter, centre, cell.class_id, unit / 3)
    elif cell.text:
        draw_fitted(painter, area, cell.text, font, right=bool(cell.width))


def _draw_bar(painter: QPainter, area: QRectF, cell: Cell) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(scheme().rule, 0.55))
    painter.drawRoundedRect(area, 2, 2)
    full = area.width() / (2 if cell.signed else 1)
    bar = QRectF(area.right() - full, area.top(), full * (cell.bar or 0), area.height())
    painter.setBrush(class_colour(cell.class_id or 0))
    painter.drawRoundedRect(bar.normalized(), 2, 2)

"""Rows of figures, painted in fixed columns so that nothing shifts as the numbers change."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from linclass_gui.ui.plotting.markers import draw_marker
from linclass_gui.ui.theme import class_colour, em, faded, scheme
from linclass_gui.ui.widgets.controls import tooltip

_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class Cell(NamedTuple):
    text: str = ""
    width: float = 0  # in ems, and right-aligned; 0 shares the rest of the row, left-aligned
    style: str = ""  # "bold", "muted", "wrong", or "name" for text that may be cut short
    class_id: int | None = None  # a name with this class's marker, or else the bar's colour
    bar: float | None = None  # from 0 to 1
    signed: bool = False  # the bar runs from −1 to 1


class Paragraph(NamedTuple):
    text: str
    lines: int = 1
    style: str = ""


Row = list[Cell] | Paragraph


class Sheet(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.rows: list[Row] = []

    def present(self, rows: list[Row]) -> None:
        if rows != self.rows:
            self.rows = rows
            self._fit_height()
            self.setAccessibleDescription(self.text())
            self.update()

    def text(self) -> str:
        return "\n".join(map(_row_text, self.rows))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):  # Names may have been cut short.
            under = (row for row, area in self._places() if area.contains(event.pos()))
            QToolTip.showText(event.globalPos(), tooltip(_row_text(next(under, []))), self)
            return True
        if event.type() == QEvent.Type.FontChange:
            self._fit_height()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, unit = scheme(), em()
        pens = {"muted": QColor(colours.muted), "wrong": QColor(colours.wrong)}
        ink, bold = QColor(colours.ink), QFont(self.font())
        bold.setBold(True)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for row, area in self._places():
                if isinstance(row, Paragraph):
                    painter.setPen(pens.get(row.style, ink))
                    _draw_fitted(painter, area, row.text, self.font(), row.lines > 1)
                    continue
                spare = area.width() - unit * sum(cell.width for cell in row)
                share = spare / max(1, sum(not cell.width for cell in row))
                for cell in row:
                    area.setWidth(unit * cell.width or share)
                    painter.setPen(pens.get(cell.style, ink))
                    _draw_cell(
                        painter, area, cell, bold if cell.style == "bold" else self.font(), unit
                    )
                    area.moveLeft(area.right())

    def _fit_height(self) -> None:
        places = self._places()
        self.setFixedHeight(round(places[-1][1].bottom()) if places else 0)

    def _places(self) -> list[tuple[Row, QRectF]]:
        line, top, places = self.fontMetrics().height(), 0, []
        for row in self.rows:
            height = line * (row.lines if isinstance(row, Paragraph) else 1) + line // 3
            places.append((row, QRectF(0, top, self.width(), height)))
            top += height
        return places


class Note(QWidget):
    """Two lines of plain text, set smaller if there is more."""

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._text, self._muted = "", False

    def present(self, text: str, muted: bool = False) -> None:
        if (text, muted) != (self._text, self._muted):
            self._text, self._muted = text, muted
            self.setAccessibleDescription(text)
            self.setToolTip(tooltip(text))
            self.update()

    def text(self) -> str:
        return self._text

    def sizeHint(self) -> QSize:
        return QSize(1, round(2.4 * self.fontMetrics().height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(scheme().muted if self._muted else scheme().ink))
            _draw_fitted(painter, QRectF(self.rect()), self._text, self.font(), wrap=True)


def _row_text(row: Row) -> str:
    return row.text if isinstance(row, Paragraph) else " ".join(c.text for c in row if c.text)


def _draw_cell(painter: QPainter, area: QRectF, cell: Cell, font: QFont, unit: int) -> None:
    if cell.bar is not None:
        _draw_bar(painter, area.adjusted(unit * 0.7, unit / 3, 0, -unit / 3), cell)
    elif cell.class_id is not None or cell.style == "name":
        painter.setFont(font)
        room = area.adjusted(0 if cell.class_id is None else 1.3 * unit, 0, 0, 0)
        name = painter.fontMetrics().elidedText(
            cell.text, Qt.TextElideMode.ElideMiddle, int(room.width())
        )
        painter.drawText(room, _MIDDLE | Qt.TextFlag.TextSingleLine, name)
        if cell.class_id is not None:
            centre = QPointF(area.left() + unit / 2, area.center().y())
            draw_marker(painter, centre, cell.class_id, unit / 3)
    elif cell.text:
        _draw_fitted(painter, area, cell.text, font, right=bool(cell.width))


def _draw_bar(painter: QPainter, area: QRectF, cell: Cell) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(scheme().rule, 0.55))
    painter.drawRoundedRect(area, 2, 2)
    full = area.width() / (2 if cell.signed else 1)
    bar = QRectF(area.right() - full, area.top(), full * (cell.bar or 0), area.height())
    painter.setBrush(class_colour(cell.class_id or 0))
    painter.drawRoundedRect(bar.normalized(), 2, 2)


def _draw_fitted(
    painter: QPainter, area: QRectF, text: str, font: QFont, wrap: bool = False, right: bool = False
) -> None:
    """Figures must never be cut short, so text that does not fit is set smaller."""
    flags = int(Qt.TextFlag.TextWordWrap | _MIDDLE if wrap else _MIDDLE)
    flags |= int(Qt.AlignmentFlag.AlignRight) if right else 0
    for _ in range(8):
        metrics = QFontMetricsF(font)
        if wrap:
            fits = metrics.boundingRect(area, flags, text).height() <= area.height()
        else:
            fits = metrics.horizontalAdvance(text) <= area.width() - 3 * right
        if fits:
            break
        font = QFont(font)
        font.setPointSizeF(font.pointSizeF() * 0.94)
    painter.setFont(font)
    painter.drawText(area, flags, text)

"""Rows of text, numbers and bars, painted in fixed columns so that nothing shifts."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from linclass_gui.data.names import abridged_within, too_long
from linclass_gui.ui.drawing.markers import draw_marker
from linclass_gui.ui.drawing.text import TERMS, ruler
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import class_colour, em, faded, scheme


class Cell(NamedTuple):
    text: str = ""
    width: float = 0  # in ems, and right-aligned; 0 takes the rest of the row, and wraps
    style: str = ""  # "bold", "muted" or "wrong"
    class_id: int | None = None  # a name with this class's marker, or else the bar's colour
    bar: float | None = None  # from 0 to 1
    signed: bool = False  # the bar runs from −1 to 1


class TextRow(NamedTuple):
    text: str
    lines: int = 1  # the least that it keeps room for
    style: str = ""


Row = list[Cell] | TextRow


class PlacedCell(NamedTuple):
    """A cell that has been given its place in a row."""

    cell: Cell
    left: float
    width: float
    lines: list[str]
    first_line: int = 0


class Sheet(QWidget):
    """A row that is too long wraps. It then keeps its height, so that the rows below hold still."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.rows: list[Row] = []
        self.lines: list[QRect] = []  # where each row is
        self._placed: list[list[PlacedCell]] = []

    def present(self, rows: list[Row], names: tuple[str, ...] = ()) -> None:
        """Any of the user's `names` that is very long is cut short where the rows mention it."""
        if too_long(names):
            rows = [_abridged(row, names) for row in rows]
        if rows == self.rows:
            return
        old, self.rows = self.rows, rows
        self.setAccessibleDescription(self.text())
        if list(map(_shape, old)) != list(map(_shape, rows)):
            self._lay_out()
            return
        for index, (before, row) in enumerate(zip(old, rows, strict=True)):
            if row != before:
                self._placed[index] = _placed_cells(row, self.width(), self.font())
                self.update(self.lines[index])
        self._stack([line.height() for line in self.lines])

    def text(self) -> str:
        return "\n".join(map(_row_text, self.rows))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lay_out()

    def _lay_out(self) -> None:
        self._placed = [_placed_cells(row, self.width(), self.font()) for row in self.rows]
        self._stack([0] * len(self.rows))
        self.update()

    def _stack(self, least_heights: list[int]) -> None:
        line, top, lines = ruler(self.font()).line, 0, []
        for cells, least in zip(self._placed, least_heights, strict=True):
            count = max((placed.first_line + len(placed.lines) for placed in cells), default=1)
            lines.append(QRect(0, top, self.width(), max(least, count * line + line // 3)))
            top += lines[-1].height()
        self.lines = lines
        if top != self.maximumHeight():
            self.setFixedHeight(top)
            self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        colours, plain, bold = scheme(), ruler(self.font()), ruler(self.font(), is_bold=True)
        pens = {"muted": colours.muted, "wrong": colours.wrong}
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for cells, place in zip(self._placed, self.lines, strict=True):
                if not event.region().intersects(place):
                    continue
                for cell, left, width, lines, first_line in cells:
                    top = place.top() + plain.line // 6 + first_line * plain.line
                    _draw_mark(painter, QRectF(left, top, width, plain.line), cell)
                    if cell.text:
                        painter.setPen(QColor(pens.get(cell.style, colours.ink)))
                        corner = QPointF(left + _indent(cell), top)
                        (bold if cell.style == "bold" else plain).draw(painter, corner, lines)


class Note(QWidget):
    """A few lines of plain text. It keeps room for two, and grows when there are more."""

    def __init__(self, name: str, bold: bool = False) -> None:
        super().__init__(accessibleName=name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._text, self._muted, self._bold, self._least_lines = "", False, bold, 2.0
        self._fit_height()

    def set_lines(self, lines: float) -> None:
        """Keep room for so many lines, so that shorter texts move nothing round it."""
        self._least_lines = lines
        self._fit_height()

    def present(self, text: str, muted: bool = False) -> None:
        if (text, muted) != (self._text, self._muted):
            self._text, self._muted = text, muted
            self.setAccessibleDescription(text)
            self._fit_height()
            self.update()

    def text(self) -> str:
        return self._text

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _fit_height(self) -> None:
        self._ruler = ruler(self.font(), self._bold)
        self._lines = self._ruler.wrap(self._text, max(self.width(), 8 * em()))
        lines = max(self._least_lines, len(self._lines))
        self.setFixedHeight(round((lines + 0.4) * self._ruler.line))

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(scheme().muted if self._muted else scheme().ink))
            top = (self.height() - len(self._lines) * self._ruler.line) // 2
            self._ruler.draw(painter, QPointF(0, top), self._lines)


def _placed_cells(row: Row, width: float, font: QFont) -> list[PlacedCell]:
    """Lay out a row. The cells after the one that wraps end its last line, or else a new one."""
    if isinstance(row, TextRow):
        lines = ruler(font).wrap(row.text, width)
        lines += [""] * (row.lines - len(lines))
        return [PlacedCell(Cell(row.text, 0, row.style), 0, width, lines)]
    cells, left, line = [], 0.0, 0
    lengths = [ruler(font, cell.style == "bold").width(cell.text) for cell in row]
    widths = [
        max(cell.width * em(), text + em() / 2) for cell, text in zip(row, lengths, strict=True)
    ]
    for index, cell in enumerate(row):
        measure, room = ruler(font, cell.style == "bold"), min(widths[index], width)
        if cell.width:
            lines = measure.wrap(cell.text, room)
            blank = room - min(lengths[index], room) if cell.text else 0
            cells.append(PlacedCell(cell, left + blank, room, lines, line))
            left += room
            continue
        lines = measure.wrap(cell.text, width - left - _indent(cell), TERMS)
        cells.append(PlacedCell(cell, left, width - left, lines, line))
        end = left + _indent(cell) + measure.width(lines[-1])
        left = max(0, width - sum(widths[index + 1 :]))
        line += len(lines) - (end <= left)
    return cells


def _shape(row: Row) -> tuple[type, int]:
    """What stays the same while only a row's words and numbers change."""
    return type(row), row.lines if isinstance(row, TextRow) else len(row)


def _indent(cell: Cell) -> float:
    """The pixels that a class's marker takes before a cell's text."""
    return 0 if cell.class_id is None else 1.3 * em()


def _abridged(row: Row, names: tuple[str, ...]) -> Row:
    if isinstance(row, TextRow):
        return row._replace(text=abridged_within(row.text, names))
    return [cell._replace(text=abridged_within(cell.text, names)) for cell in row]


def _row_text(row: Row) -> str:
    return row.text if isinstance(row, TextRow) else " ".join(c.text for c in row if c.text)


def _draw_mark(painter: QPainter, area: QRectF, cell: Cell) -> None:
    """A cell's bar, or its class's marker."""
    if cell.bar is not None:
        _draw_bar(painter, area.adjusted(0.7 * em(), em() / 7, 0, -em() / 7), cell)
    elif cell.class_id is not None:
        centre = QPointF(area.left() + em() / 2, area.center().y())
        draw_marker(painter, centre, cell.class_id, em() / 3)


def _draw_bar(painter: QPainter, area: QRectF, cell: Cell) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(scheme().rule, 0.55))
    painter.drawRoundedRect(area, 2, 2)
    full = area.width() / (2 if cell.signed else 1)
    bar = QRectF(area.right() - full, area.top(), full * (cell.bar or 0), area.height())
    painter.setBrush(class_colour(cell.class_id or 0))
    painter.drawRoundedRect(bar.normalized(), 2, 2)

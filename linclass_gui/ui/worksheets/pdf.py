"""Draw pages as a PDF, in which text stays text and plots are vectors, or as pictures."""

import io
from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np
from PIL import Image, ImageColor
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPageSize,
    QPainter,
    QPdfWriter,
    QPen,
)

from linclass_gui.teaching.worksheets.parts import (
    MARGIN,
    WIDTH,
    Diagram,
    Grid,
    Heading,
    Label,
    Paragraph,
    Place,
    PrintedPage,
    Shape,
    Stroke,
)
from linclass_gui.ui.figures.pdf import pdf_of

MM = 20  # dots
A4, GAP = (210, 297), 2.2  # millimetres
FOOT = A4[1] - MARGIN
SCREEN_PIXELS = 4.5  # to a millimetre
TINTS = 7  # of each colour in a picture
_BLACK = QColor("black")
_WRAPPED = int(Qt.TextFlag.TextWordWrap)


def as_pdf(pages: Iterable[PrintedPage]) -> bytes:
    """Qt's application must have been started."""

    def print_all(painter: QPainter, writer: QPdfWriter) -> None:
        printer = _Printer(painter, writer.newPage)
        for number, page in enumerate(pages):
            if number:
                printer.turn_page()
            printer.print(page)

    return pdf_of(QPageSize(QPageSize.PageSizeId.A4), round(25.4 * MM), print_all)


def as_png(diagram: Diagram) -> bytes:
    """A picture with a palette, which keeps a quiz of many versions small."""
    image = _paper(diagram.width, diagram.height, SCREEN_PIXELS)
    with QPainter(image) as painter:
        _fit(painter, SCREEN_PIXELS)
        _Printer(painter).draw(diagram, 0, diagram.height)
    pixels = Image.frombuffer("RGBX", (image.width(), image.height()), bytes(image.constBits()))
    content = io.BytesIO()
    palette = _palette(frozenset(m.colour for m in diagram.marks if not isinstance(m, Label)))
    indexed = pixels.convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE)
    indexed.save(content, "PNG", compress_level=3)
    return content.getvalue()


@lru_cache(maxsize=8)
def _palette(colours: frozenset[str]) -> Image.Image:
    """Black and each of the `colours`, with the tints towards white that smooth an edge."""
    full = [np.array(ImageColor.getrgb(each)) for each in sorted({"#000000", *colours})]
    # A tint that is nearly white would be taken for the paper.
    tints = [tint for each in full for tint in np.linspace(each, 255, TINTS) if tint.min() < 240]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.array([[255] * 3, *tints], np.uint8).tobytes())
    return palette


def as_picture(page: PrintedPage, width: int) -> QImage:
    """The first sheet of paper that a page takes, `width` pixels wide."""
    image = _paper(*A4, width / A4[0])
    with QPainter(image) as painter:
        _fit(painter, width / A4[0])
        _Printer(painter, lambda: painter.translate(0, A4[1] * MM)).print(page)
    return image


def _paper(width: float, height: float, pixels_a_millimetre: float) -> QImage:
    across, down = (round(side * pixels_a_millimetre) for side in (width, height))
    image = QImage(across, down, QImage.Format.Format_RGBX8888)
    image.fill(QColor("white"))
    return image


def _fit(painter: QPainter, pixels_a_millimetre: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.scale(pixels_a_millimetre / MM, pixels_a_millimetre / MM)


@lru_cache(maxsize=32)
def _font(points: float, is_bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(max(1, round(points / 72 * 25.4 * MM)))
    font.setBold(is_bold)
    font.setFeature(QFont.Tag("liga"), 0)  # so that "fi" can be searched for and copied
    return font


@lru_cache(maxsize=1024)
def _fitted(text: str, room: float) -> tuple[QFont, float, float]:
    """A font in which a label fits its `room`, with its width and its capitals' height in dots."""
    width = QFontMetricsF(_font(8.5)).horizontalAdvance(text)
    font = _font(8.5 * min(1, room * MM / (width or 1)))
    metrics = QFontMetricsF(font)
    return font, metrics.horizontalAdvance(text), metrics.capHeight()


class _Printer:
    """It sets one part below another, and turns the page when the next would not fit."""

    def __init__(self, painter: QPainter, new_page: Callable[[], object] = lambda: None) -> None:
        self._painter, self._new_page, self._device = painter, new_page, painter.device()
        self._top: float = MARGIN

    def turn_page(self) -> None:
        self._new_page()
        self._top = MARGIN

    def print(self, page: PrintedPage) -> None:
        for part in page:
            if isinstance(part, Heading):
                self._texts([(part.text, _font(14, True))])
            elif isinstance(part, Paragraph):
                title = [(part.title, _font(9.5, True))] if part.title else []
                lines = [("\n".join(map(str, part.lines)), _font(9.5))] if part.lines else []
                self._texts([*title, *lines])
            elif isinstance(part, Grid):
                self._grid(part)
            else:
                self.draw(part, MARGIN, self._take(part.height) + part.height)
            self._top += GAP

    def _take(self, height: float) -> float:
        """Take room on this page or the next, and give its top."""
        if self._top + height > FOOT:
            self.turn_page()
        self._top += height
        return self._top - height

    def _texts(self, texts: list[tuple[str, QFont]]) -> None:
        room = QRectF(0, 0, WIDTH * MM, FOOT * MM)
        heights = [
            QFontMetricsF(font, self._device).boundingRect(room, _WRAPPED, text).height() / MM
            for text, font in texts
        ]
        top = self._take(sum(heights))
        self._painter.setPen(_BLACK)
        for (text, font), height in zip(texts, heights, strict=True):
            self._painter.setFont(font)
            self._painter.drawText(room.translated(MARGIN * MM, top * MM), _WRAPPED, text)
            top += height

    def _grid(self, grid: Grid) -> None:
        header, *rows = grid.rows
        for index, row in enumerate(rows):
            if self._top + grid.row_height * (1 if index else 2) > FOOT:
                self.turn_page()
            if index == 0 or self._top == MARGIN:
                self._row(grid, header)
            self._row(grid, row)

    def _row(self, grid: Grid, texts: list[str]) -> None:
        left, top = float(MARGIN), self._take(grid.row_height)
        self._painter.setPen(QPen(_BLACK, 0.15 * MM))
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        for width, text in zip(grid.widths, texts, strict=True):
            cell = QRectF(left * MM, top * MM, width * MM, grid.row_height * MM)
            self._painter.drawRect(cell)
            self._label(Label(text, (0, 0), room=width - 2), cell.center())
            left += width

    def draw(self, diagram: Diagram, left: float, bottom: float) -> None:
        painter = self._painter

        def dot(at: Place) -> QPointF:
            return QPointF((left + at[0]) * MM, (bottom - at[1]) * MM)

        for mark in diagram.marks:
            if isinstance(mark, Stroke):
                style = Qt.PenStyle.DashLine if mark.is_dashed else Qt.PenStyle.SolidLine
                painter.setPen(QPen(QColor(mark.colour), mark.width * MM, style))
                painter.drawLine(dot(mark.start), dot(mark.end))
            elif isinstance(mark, Shape):
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(mark.colour))
                painter.drawPolygon([dot(corner) for corner in mark.corners])
            else:
                painter.setPen(_BLACK)
                self._label(mark, dot(mark.at))

    def _label(self, label: Label, at: QPointF) -> None:
        if not label.text:
            return
        painter, (font, width, height) = self._painter, _fitted(label.text, label.room)
        start = QPointF(-label.anchor * width, height / 2)
        painter.setFont(font)
        if label.is_upright:
            painter.save()
            painter.translate(at)
            painter.rotate(-90)
            painter.drawText(start, label.text)
            painter.restore()
        else:
            painter.drawText(at + start, label.text)

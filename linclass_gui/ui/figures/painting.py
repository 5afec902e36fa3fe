"""Anything that is painted, as pixels or as vectors: a PNG, an SVG or a PDF."""

import re
from collections.abc import Callable
from html import escape
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFontInfo, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from linclass_gui.data.names import fit_for_xml
from linclass_gui.files.atomic import writing
from linclass_gui.files.figure_style import PIXELS_A_POINT, STILLS, check_ending
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.figures.pdf import pdf_of
from linclass_gui.ui.theme import scheme

Paint = Callable[[QPainter], None]


def save_painted(path: Path, size: QSize, paint: Paint, zoom: float = 1, scale: int = 1) -> None:
    """Write what `paint` draws on the paper, enlarged by `zoom`, in a file of `size` pixels.

    The ending of the name gives the format. A PNG has `scale` times the pixels each way.
    """
    check_ending(path, STILLS)
    if path.suffix.lower() == ".svg":
        content = as_svg(size, paint, zoom).encode()
    elif path.suffix.lower() == ".pdf":
        content = _as_pdf(size, paint, zoom)
    else:
        content = png_of(as_image(size * scale, paint, zoom * scale))
    with writing(path) as file:
        file.write(content)


def as_image(size: QSize, paint: Paint, zoom: float) -> QImage:
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill(QColor(scheme().paper))
    image.setDevicePixelRatio(max(1, zoom))  # from which markers take their resolution
    with QPainter(image) as painter:
        painter.scale(min(1, zoom), min(1, zoom))
        paint(painter)
    return image


def png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def as_svg(size: QSize, paint: Paint, zoom: float) -> str:
    buffer, drawing = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    drawing.setOutputDevice(buffer)
    drawing.setSize(size)
    drawing.setViewBox(QRect(QPoint(), size))
    drawing.setResolution(screen_resolution())
    drawing.setTitle("linclass")
    with QPainter(drawing) as painter:
        _paint_on_paper(painter, size, paint, zoom)
    text = fit_for_xml(buffer.data().toStdString())  # Qt writes any character as it is.
    # Qt names a font by an alias, such as "Sans Serif", that other programs do not know.
    family = escape(QFontInfo(QApplication.font()).family())
    alias = f'font-family="{QApplication.font().family()}"'
    text = text.replace(alias, f"font-family=\"'{family}', sans-serif\"")
    in_pixels = f'<svg width="{size.width()}" height="{size.height()}"'  # Qt gives millimetres.
    return re.sub(r'<svg width="[^"]*" height="[^"]*"', in_pixels, text, count=1)


def _as_pdf(size: QSize, paint: Paint, zoom: float) -> bytes:
    def paint_page(painter: QPainter, writer: QPdfWriter) -> None:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        dots_a_pixel = writer.resolution() / 72 / PIXELS_A_POINT
        painter.scale(dots_a_pixel, dots_a_pixel)
        _paint_on_paper(painter, size, paint, zoom)

    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    page = QPageSize(QSizeF(size) / PIXELS_A_POINT, QPageSize.Unit.Point, "", exactly)
    return pdf_of(page, screen_resolution(), paint_page)


def _paint_on_paper(painter: QPainter, size: QSize, paint: Paint, zoom: float) -> None:
    # A PDF's page is rounded to whole points, so it can be a little larger than `size`.
    painter.fillRect(QRect(QPoint(), size + QSize(1, 1)), QColor(scheme().paper))
    painter.scale(zoom, zoom)
    paint(painter)


def screen_resolution() -> int:
    """The dots an inch at which widgets measure their text, and so at which it must be drawn."""
    return round(QApplication.primaryScreen().logicalDotsPerInchY())


def paint_widget(painter: QPainter, widget: QWidget) -> None:
    """Paint a widget and its children. A plot's scene is used, so that it stays vectors."""
    painter.save()
    if isinstance(widget, Plot):
        widget.scene().render(painter, QRectF(widget.rect()), QRectF(widget.rect()))
    elif widget.findChild(Plot):
        only_children = Qt.FindChildOption.FindDirectChildrenOnly
        for child in widget.findChildren(QWidget, options=only_children):
            if child.isVisibleTo(widget):
                painter.translate(child.pos())
                paint_widget(painter, child)
                painter.translate(-child.pos())
    else:
        widget.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
    painter.restore()

"""Paint into a PDF. This needs no pyqtgraph, which takes a while to load."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter


def pdf_of(
    page: QPageSize, dots_an_inch: int, paint: Callable[[QPainter, QPdfWriter], None]
) -> bytes:
    """A PDF with no margins. `paint` is given the writer too, with which it can turn the page."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("linclass")
    writer.setResolution(dots_an_inch)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        paint(painter, writer)
    return bytes(buffer.data().data())

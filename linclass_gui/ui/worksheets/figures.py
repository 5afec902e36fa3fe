"""The picture of a lesson's page, for a quiz."""

from PySide6.QtCore import QBuffer, QEvent
from PySide6.QtWidgets import QApplication

from linclass_gui.base.notation import Notation
from linclass_gui.files.figure_style import FigureStyle
from linclass_gui.files.opening import Opened
from linclass_gui.session.frames import Frame
from linclass_gui.ui.figures.figure import FigureWidget

WIDTH, HEIGHT = 720, 500  # pixels


def figure_as_png(opened: Opened, notation: Notation) -> bytes:
    """It builds widgets, so only the main thread may call it."""
    style = FigureStyle(WIDTH, HEIGHT, font_size=10, notation=notation)
    figure, buffer = FigureWidget(opened, opened.view.name, style=style), QBuffer()
    try:
        figure.present(Frame.of(opened.experiment))
        figure.image().save(buffer, "PNG")  # type: ignore[call-overload]
    finally:
        figure.finish()
        QApplication.sendPostedEvents(figure, QEvent.Type.DeferredDelete)
    return bytes(buffer.data().data())

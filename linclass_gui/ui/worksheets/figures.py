"""The picture of a lesson's page, for a quiz."""

from PySide6.QtCore import QBuffer, QEvent
from PySide6.QtWidgets import QApplication, QWidget

from linclass_gui.base.notation import Notation
from linclass_gui.files.figure_style import FigureStyle
from linclass_gui.files.opening import Opened
from linclass_gui.session.frames import Frame
from linclass_gui.teaching.worksheets.lesson_quiz import PageFigure
from linclass_gui.ui.figures.figure import FigureWidget
from linclass_gui.ui.speech import describe_pictures

WIDTH, HEIGHT = 720, 500  # pixels


def figure_of(opened: Opened, notation: Notation) -> PageFigure:
    """It builds widgets, so only the main thread may call it."""
    style = FigureStyle(WIDTH, HEIGHT, font_size=10, notation=notation)
    figure, buffer = FigureWidget(opened, opened.view.name, style=style), QBuffer()
    try:
        figure.present(Frame.of(opened.experiment))
        figure.image().save(buffer, "PNG")  # type: ignore[call-overload]
        describe_pictures(figure)
        parts = figure.picture, *figure.picture.findChildren(QWidget)
        words = dict.fromkeys(part.accessibleDescription() for part in parts if part.isVisible())
    finally:
        figure.finish()
        QApplication.sendPostedEvents(figure, QEvent.Type.DeferredDelete)
    return PageFigure(bytes(buffer.data().data()), " ".join(words))

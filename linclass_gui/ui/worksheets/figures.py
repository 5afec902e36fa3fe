"""The picture of a lesson's page, for a quiz."""

from PySide6.QtWidgets import QWidget

from linclass_gui.base.notation import Notation
from linclass_gui.files.figure_style import FigureStyle
from linclass_gui.files.opening import Opened
from linclass_gui.session.frames import Frame
from linclass_gui.teaching.worksheets.lesson_quiz import PageFigure
from linclass_gui.ui.figures.figure import FigureWidget
from linclass_gui.ui.figures.painting import png_of
from linclass_gui.ui.speech import describe_pictures

WIDTH, HEIGHT = 720, 500  # pixels


def figure_of(opened: Opened, notation: Notation) -> PageFigure:
    """It builds widgets, so only the main thread may call it."""
    style = FigureStyle(WIDTH, HEIGHT, font_size=10, notation=notation)
    with FigureWidget(opened, opened.view.name, style=style) as figure:
        figure.present(Frame.of(opened.experiment))
        describe_pictures(figure)
        parts = figure.picture, *figure.picture.findChildren(QWidget)
        words = dict.fromkeys(part.accessibleDescription() for part in parts if part.isVisible())
        return PageFigure(png_of(figure.image()), " ".join(words))

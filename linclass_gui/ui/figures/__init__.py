"""The window's pictures as files: for slides, as animations and on web pages."""

from linclass_gui.ui.figures.figure import Figure
from linclass_gui.ui.figures.painting import save_painted, save_widget

__all__ = ["Figure", "save_painted", "save_widget"]

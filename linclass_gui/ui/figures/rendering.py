"""Draw a figure into a file, with no window."""

from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from linclass_gui.analysis.sweep import Sweep
from linclass_gui.base.progress import unwatched
from linclass_gui.files.figure_style import STILLS, FigureStyle
from linclass_gui.files.opening import Opened
from linclass_gui.session.frames import Frame
from linclass_gui.ui.figures.figure import Figure
from linclass_gui.ui.figures.film import Film


def render(opened: Opened, name: str, path: Path, style: FigureStyle, sweep: Sweep | None) -> None:
    """A figure of the runs at their step or, as a GIF or a web page, of the way there."""
    frame = Frame.of(opened.experiment)  # in which a run that diverges stands where it stopped
    experiment = frame.experiment
    figure = Figure(Opened(frame.run, opened.view, None, experiment), name, style=style)
    try:
        figure.show_sweep(sweep)
        if path.suffix.lower() in STILLS:
            figure.present(frame)
            figure.save(path, style.scale)
            return
        film = Film(figure, experiment, experiment.run.steps, style.dark)
        while not film.is_whole:
            film.draw(film.replay(unwatched))
        film.write(path, unwatched)
    finally:
        figure.finish()
        QApplication.sendPostedEvents(figure, QEvent.Type.DeferredDelete)

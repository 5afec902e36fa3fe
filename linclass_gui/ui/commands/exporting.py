"""The commands that take work away to other programs."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from linclass_gui.catalogue import VIEWS, picture
from linclass_gui.errors import LinclassError
from linclass_gui.files.exports import export_points, export_predictions, export_weights
from linclass_gui.files.latex import as_latex
from linclass_gui.files.opening import Opened
from linclass_gui.files.script import export_script
from linclass_gui.learning.analysis.findings import Finding
from linclass_gui.learning.replay.run import Run
from linclass_gui.progress import Progress
from linclass_gui.teaching.lesson_page import page_text
from linclass_gui.ui.commands import Command, Key
from linclass_gui.ui.dialogs import choose_file
from linclass_gui.ui.figures import Figure, film_steps, write_gif
from linclass_gui.ui.state.moment import Moment
from linclass_gui.ui.state.selection import Pointer
from linclass_gui.ui.state.session import Session

EXPORTS = (
    "picture",
    "map",
    "roc",
    "film",
    "",
    "points",
    "weights",
    "predictions",
    "script",
)  # the menu
_TABLES = ["CSV (*.csv)", "JSON (*.json)"]
_SCALES = {f"PNG at {scale}× (*.png)": scale for scale in (2, 1, 3, 4)}


class Exporter(QObject):
    def __init__(
        self, window: QWidget, session: Session, size_of_view: Callable[[], QSize]
    ) -> None:
        super().__init__(window)
        self._window, self._size_of_view = window, size_of_view
        self._session, self._document, self._jobs = session, session.document, session.jobs
        self._notices = session.notices
        self._film: Figure | None = None
        self._jobs.changed.connect(self._end_film)

    def commands(self) -> Iterator[Command]:
        document = self._document

        def no_step() -> str | None:
            return None if document.snapshot.explanation else "Take a step first."

        def no_map() -> str | None:
            return None if document.view.pane == "landscape" else "Show weight space first."

        def no_picture() -> str | None:
            is_empty = VIEWS[document.view.name].compares and not document.shows_all_runs
            return "Choose what to compare first." if is_empty else None

        def no_curves() -> str | None:
            return picture("threshold").obstacle(document.run.data)

        def untrained() -> str | None:
            return None if document.run.reached else "Train first."

        for what, tip, filters, export in (
            ("points", "Every point, with its class and its set", _TABLES, export_points),
            ("weights", "Each plane, in the data's units", _TABLES, export_weights),
            (
                "predictions",
                "Every point, with the model's class for it",
                _TABLES,
                export_predictions,
            ),
            (
                "script",
                "A NumPy program that gives these weights",
                ["Python (*.py)"],
                export_script,
            ),
        ):
            ask = partial(self._choose, what, filters, partial(self.write, export))
            yield Command(f"export {what}", f"{what.title()}…", tip, ask)
        pictures = [*_SCALES, "SVG (*.svg)"]
        yield Command(
            "export picture",
            "Picture…",
            "This view as PNG or SVG, with a legend",
            partial(self._choose, "picture", pictures, partial(self._draw, None)),
            "Ctrl+E",
            obstacle=no_picture,
        )
        yield Command(
            "export map",
            "Picture of weight space…",
            "As PNG or SVG",
            partial(self._choose, "weight space", pictures, partial(self._draw, "landscape")),
            obstacle=no_map,
        )
        yield Command(
            "export roc",
            "Picture of the ROC curve…",
            "With the sigmoid, precision and recall, as PNG or SVG",
            partial(self._choose, "ROC curve", pictures, partial(self._draw, "threshold")),
            obstacle=no_curves,
        )
        yield Command(
            "export film",
            "Animation…",
            "The run so far, as a GIF",
            partial(self._choose, "animation", ["GIF (*.gif)"], self.film),
            obstacle=lambda: no_picture() or untrained(),
        )
        yield Command(
            "copy picture",
            "Copy the picture",
            "This view, with a legend",
            partial(self._draw, None, None, ""),
            Key.Copy,
            obstacle=no_picture,
        )
        yield Command(
            "copy step",
            "Copy the worked step",
            "As text, for every class",
            partial(self._copy, "the worked step", lambda: str(document.snapshot.explanation)),
            "Ctrl+Shift+C",
            obstacle=no_step,
        )
        yield Command(
            "copy latex",
            "Copy the worked step as LaTeX",
            "It needs the amsmath package",
            partial(self._copy, "the LaTeX", self._latex),
            obstacle=no_step,
        )
        yield Command(
            "copy page",
            "Copy this set-up as a page",
            "To paste into a lesson of your own",
            partial(self._copy, "a lesson page", lambda: page_text(document.run, document.view)),
        )

    def _choose(self, what: str, filters: list[str], then: Callable[[Path, str], None]) -> None:
        suffix = filters[0].split("*")[-1][:-1]
        name = f"{Path(self._document.table.name).stem}-{what.replace(' ', '-')}{suffix}"
        choose_file(self._window, f"Export the {what}", filters, then, name)

    def _report(self, path: Path, _: object = None) -> None:
        self._notices.tell(Finding(f"Exported {path.name}.", "good"))

    def write(self, export: Callable[[Path, Run, Progress], None], path: Path, _: str = "") -> None:
        work = partial(export, path, self._document.run)
        self._jobs.start(f"write {path}", work, partial(self._report, path), "Exporting…")

    def _latex(self) -> str:
        assert self._document.snapshot.explanation
        return as_latex(self._document.snapshot.explanation)

    def _copy(self, what: str, text: Callable[[], str]) -> None:
        try:
            QApplication.clipboard().setText(text())
            self._notices.tell(Finding(f"Copied {what}.", "good"))
        except LinclassError as error:
            self._notices.tell(str(error))

    def _figure(self, name: str | None) -> Figure:
        document, size = self._document, self._size_of_view()
        size = QSize(640, 480) if name else size
        figure = Figure(
            Opened(document.run, document.view, None, document.experiment),
            name or document.view.name,
            size,
            self._window,
        )
        figure.session.comparer.show_sweep(self._session.comparer.sweep)
        figure.session.selection.follow(self._session.selection.followed)
        figure.session.selection.point_at(
            self._session.selection.pointer and Pointer(self._session.selection.pointer.point)
        )
        return figure

    def _draw(self, name: str | None, path: Path | None, kind: str) -> None:
        """Into a file, or onto the clipboard."""
        figure = self._figure(name)
        try:
            figure.present(self._document.moment)
            if path:
                figure.save(path, _SCALES.get(kind, 2))
                self._report(path)
            else:
                QApplication.clipboard().setImage(figure.image(2))
                self._notices.tell(Finding("Copied the picture.", "good"))
        except LinclassError as error:
            self._notices.tell(str(error))
        finally:
            figure.finish()

    def film(self, path: Path, _: str = "") -> None:
        """A job replays to each frame's step, and then the frame is drawn here."""
        self._jobs.cancel("write film")
        figure, experiment, frames = self._figure(None), self._document.experiment, list[QImage]()
        steps, title = film_steps(experiment.run.reached), "Making the animation…"

        def replay(progress: Progress) -> Moment:
            progress(len(frames) / len(steps))
            return Moment.of(experiment.at(steps[len(frames)]), quick=True)

        def draw(moment: Moment) -> None:
            figure.present(moment)
            frames.append(figure.image())
            if len(frames) < len(steps):
                self._jobs.start("write film", replay, draw, title)
            else:
                self._jobs.start(
                    "write film",
                    partial(write_gif, path, frames),
                    partial(self._report, path),
                    title,
                )

        self._jobs.start("write film", replay, draw, title)
        self._film = figure

    def _end_film(self) -> None:
        if self._film and not self._jobs.is_busy("write film"):
            self._film.finish()
            self._film = None

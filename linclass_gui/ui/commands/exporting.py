"""The commands that take work away to other programs."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from linclass_gui.catalogue import VIEWS, figures, picture
from linclass_gui.errors import LinclassError
from linclass_gui.files.exports import export_points, export_predictions, export_weights
from linclass_gui.files.figure_style import FigureStyle, why_not_drawn
from linclass_gui.files.latex import as_latex
from linclass_gui.files.opening import Opened
from linclass_gui.files.script import export_script
from linclass_gui.files.view import View
from linclass_gui.learning.analysis.findings import Finding
from linclass_gui.learning.replay.run import Run
from linclass_gui.progress import Progress
from linclass_gui.teaching.lesson_page import page_text
from linclass_gui.ui.commands import Command, Key
from linclass_gui.ui.dialogs import choose_file
from linclass_gui.ui.figures import Figure
from linclass_gui.ui.figures.dialog import ExportDialog, Order
from linclass_gui.ui.figures.film import Film
from linclass_gui.ui.state.moment import Moment
from linclass_gui.ui.state.selection import Pointer
from linclass_gui.ui.state.session import Session

EXPORTS = (
    "picture",
    "map",
    "roc",
    "film",
    "page",
    "",
    "points",
    "weights",
    "predictions",
    "script",
)  # the menu
_TABLES = ["CSV (*.csv)", "JSON (*.json)"]
_PICTURES = {".png": "PNG (*.png)", ".svg": "SVG (*.svg)", ".pdf": "PDF (*.pdf)"}
_PAGE = FigureStyle(1280, 720, equation=True)


class Exporter(QObject):
    def __init__(
        self, window: QWidget, session: Session, size_of_view: Callable[[], QSize]
    ) -> None:
        super().__init__(window)
        self._window, self._size_of_view = window, size_of_view
        self._session, self._document, self._jobs = session, session.document, session.jobs
        self._notices = session.notices
        self._film: Film | None = None
        self._order = Order("plane")  # the last one, so that a set of slides comes out alike
        self._jobs.changed.connect(self._end_film)

    def commands(self) -> Iterator[Command]:
        document = self._document

        def no_step() -> str | None:
            return None if document.snapshot.explanation else "Take a step first."

        def no_map() -> str | None:
            is_shown = document.view.pane == "landscape"
            return why_not("landscape") if is_shown else "Show weight space first."

        def no_picture() -> str | None:
            is_empty = VIEWS[document.view.name].compares and not document.shows_all_runs
            return "Choose what to compare first." if is_empty else None

        def why_not(name: str) -> str | None:
            return why_not_drawn(name, document.experiment)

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
        yield Command(
            "export picture",
            "Picture…",
            "Any view or chart as PNG, SVG or PDF, with a preview",
            partial(self._ask_for_picture, None),
            "Ctrl+E",
        )
        yield Command(
            "export map",
            "Picture of weight space…",
            "As PNG, SVG or PDF",
            partial(self._ask_for_picture, "landscape"),
            obstacle=no_map,
        )
        yield Command(
            "export roc",
            "Picture of the ROC curve…",
            "With the sigmoid, precision and recall, as PNG, SVG or PDF",
            partial(self._ask_for_picture, "threshold"),
            obstacle=partial(why_not, "threshold"),
        )
        yield Command(
            "export film",
            "Animation…",
            "The run so far, as a GIF",
            partial(self._choose, "animation", ["GIF (*.gif)"], self.film),
            obstacle=lambda: no_picture() or untrained(),
        )
        yield Command(
            "export page",
            "Web page…",
            "The run so far, with a slider and each worked step, as one file that needs no network",
            partial(self._choose, "web page", ["Web page (*.html)"], self.film),
            obstacle=lambda: no_picture() or untrained(),
        )
        yield Command(
            "copy picture",
            "Copy the picture",
            "This view, with a legend",
            self._copy_picture,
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

    def _figure(self, name: str, style: FigureStyle | None = None) -> Figure:
        document, selection = self._document, self._session.selection
        opened = Opened(document.run, document.view, None, document.experiment)
        figure = Figure(opened, name, self._size_of_view(), self._window, style)
        figure.show_sweep(self._session.comparer.sweep)
        figure.session.selection.follow(selection.followed)
        figure.session.selection.point_at(selection.pointer and Pointer(selection.pointer.point))
        return figure

    def _image(self, name: str, style: FigureStyle | None, scale: float) -> QImage:
        figure = self._figure(name, style)
        try:
            figure.present(self._document.moment)
            return figure.image(scale)
        finally:
            figure.finish()

    def _copy_picture(self) -> None:
        QApplication.clipboard().setImage(self._image(self._document.view.name, None, 2))
        self._notices.tell(Finding("Copied the picture.", "good"))

    def _ask_for_picture(self, name: str | None) -> None:
        """Open the dialog on a figure, or else on the view that is shown."""
        if self._session.player.running:
            self._session.player.pause()  # so that the file is of the step in the preview
        document, view = self._document, self._document.view
        names = dict.fromkeys([*figures().values(), view.name])
        offered = [each for each in names if not why_not_drawn(each, document.experiment)]
        name = name or (view.name if view.name in offered else offered[0])
        grid, marks = "grid" in view.overlays, "step" in view.overlays
        style = replace(self._order.style, track=view.track, grid=grid, marks=marks)
        dialog = ExportDialog(
            self._window,
            offered,
            Order(name, style, self._order.ending),
            lambda order, scale: self._image(order.name, order.style, scale),
        )
        dialog.accepted.connect(lambda: self._name_picture(dialog.order))
        dialog.open()

    def _name_picture(self, order: Order) -> None:
        self._order = order
        filters = list(dict.fromkeys([_PICTURES[order.ending], *_PICTURES.values()]))
        self._choose(picture(order.name).figure or order.name, filters, self._save_picture)

    def _save_picture(self, path: Path, _: str) -> None:
        figure = self._figure(self._order.name, self._order.style)
        try:
            figure.present(self._document.moment)
            figure.save(path, self._order.style.scale)
            self._report(path)
        except LinclassError as error:
            self._notices.tell(str(error))
        finally:
            figure.finish()

    def film(self, path: Path, _: str = "") -> None:
        """Write a GIF or a web page. A job replays to each frame, which is then drawn here."""
        self._jobs.cancel("write film")
        document, name = self._document, self._document.view.name
        is_page, title = path.suffix.lower() == ".html", "Making the animation…"
        if is_page and not (VIEWS[name].has_model or VIEWS[name].compares):
            name = View.suited_to(document.run).name  # This view would be the same in every frame.
        figure = self._figure(name, _PAGE if is_page else None)
        film = Film(figure, document.experiment, document.run.reached, is_dark=False)

        def draw(moment: Moment) -> None:
            film.draw(moment)
            if film.is_whole:
                write, report = partial(film.write, path), partial(self._report, path)
                self._jobs.start("write film", write, report, title)
            else:
                self._jobs.start("write film", film.replay, draw, title)

        self._jobs.start("write film", film.replay, draw, title)
        self._film = film

    def _end_film(self) -> None:
        if self._film and not self._jobs.is_busy("write film"):
            self._film.figure.finish()
            self._film = None

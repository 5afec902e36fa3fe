"""The commands that export or copy work for other programs."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QWidget

from linclass_gui.analysis.findings import Finding
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import Progress
from linclass_gui.files.exports import export_points, export_predictions, export_weights
from linclass_gui.files.figure_style import why_not_drawn
from linclass_gui.files.latex import as_latex
from linclass_gui.files.script import export_script
from linclass_gui.runs.run import Run
from linclass_gui.session.session import Session
from linclass_gui.teaching.lessons import page_text
from linclass_gui.ui.commands import Command, Key
from linclass_gui.ui.dialogs import choose_export

if TYPE_CHECKING:
    from linclass_gui.ui.figures.export import PictureExporter

# The Export menu, in order
EXPORTS = ("picture", "roc", "animation", "page", "", "points", "weights", "predictions", "script")
_TABLES = ["CSV (*.csv)", "JSON (*.json)"]


class Exporter:
    def __init__(
        self, window: QWidget, session: Session, size_of_view: Callable[[], QSize]
    ) -> None:
        self._window, self._size_of_view = window, size_of_view
        self._session, self._document, self._notices = session, session.document, session.notices

    @cached_property
    def _pictures(self) -> "PictureExporter":
        """The exporter of pictures, loaded on first use so that the window opens sooner."""
        from linclass_gui.ui.figures.export import PictureExporter

        return PictureExporter(self._window, self._session, self._size_of_view)

    def commands(self) -> Iterator[Command]:
        document = self._document

        def no_step() -> str | None:
            return None if document.explanation else "Take a step first."

        def no_picture() -> str | None:
            return "Choose what to compare first." if document.awaits_comparison else None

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
            lambda: self._pictures.ask_for(None),
            "Ctrl+E",
        )
        yield Command(
            "export roc",
            "Picture of the ROC curve…",
            "With the sigmoid, precision and recall, as PNG, SVG or PDF",
            lambda: self._pictures.ask_for("threshold"),
            reason_disabled=lambda: why_not_drawn("threshold", document.experiment),
        )
        yield Command(
            "export animation",
            "Animation…",
            "The run so far, as a GIF",
            partial(self._choose, "animation", ["GIF (*.gif)"], self.animate),
            reason_disabled=lambda: no_picture() or untrained(),
        )
        yield Command(
            "export page",
            "Web page…",
            "The run so far, with a slider and each worked step, as one file that needs no network",
            partial(self._choose, "web page", ["Web page (*.html)"], self.animate),
            reason_disabled=lambda: no_picture() or untrained(),
        )
        yield Command(
            "copy picture",
            "Copy the picture",
            "This view, with a legend",
            lambda: self._pictures.copy(),
            Key.Copy,
            reason_disabled=no_picture,
        )
        yield Command(
            "copy step",
            "Copy the worked step",
            "As text, for every class",
            partial(self._copy, "the worked step", lambda: str(document.explanation)),
            "Ctrl+Shift+C",
            reason_disabled=no_step,
        )
        yield Command(
            "copy latex",
            "Copy the worked step as LaTeX",
            "It needs the amsmath package",
            partial(self._copy, "the LaTeX", self._latex),
            reason_disabled=no_step,
        )
        yield Command(
            "copy page",
            "Copy this set-up as a page",
            "To paste into a lesson of your own",
            partial(self._copy, "a lesson page", lambda: page_text(document.run, document.view)),
        )

    def _choose(self, what: str, filters: list[str], then: Callable[[Path, str], None]) -> None:
        choose_export(self._window, self._document.table.name, what, filters, then)

    def animate(self, path: Path, _: str = "") -> None:
        self._pictures.animate(path)

    def write(self, export: Callable[[Path, Run, Progress], None], path: Path, _: str = "") -> None:
        self._session.saver.export(path, partial(export, path, self._document.run))

    def _latex(self) -> str:
        assert self._document.explanation
        return as_latex(self._document.explanation)

    def _copy(self, what: str, text: Callable[[], str]) -> None:
        try:
            QApplication.clipboard().setText(text())
            self._notices.tell(Finding(f"Copied {what}.", "good"))
        except LinclassError as error:
            self._notices.tell(str(error))

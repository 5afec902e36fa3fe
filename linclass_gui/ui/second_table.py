"""Ask what a second table is for: testing, validation, or scoring and predicting its rows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from linclass_gui.analysis.findings import Finding
from linclass_gui.base.errors import NoLabelsError
from linclass_gui.base.progress import Progress
from linclass_gui.data.dataset import Dataset
from linclass_gui.files.exports import export_rows
from linclass_gui.session.jobs import catching
from linclass_gui.session.notices import offer_to_hide_test
from linclass_gui.session.session import Session
from linclass_gui.ui.dialogs import ask, choose_export

if TYPE_CHECKING:  # It loads pandas, which is left to a job's thread.
    from linclass_gui.files.predictions import PredictedTable


MOST_LINES = 12  # of scores; the rest are among the details


class SecondTable:
    """The questions about one table's file, beside the data that is open."""

    def __init__(self, window: QWidget, session: Session, path: Path) -> None:
        self._window, self._session, self._path = window, session, path

    def ask(self, open_alone: Callable[[], object]) -> None:
        answers: dict[str, Callable[[], object] | None] = {
            "Test set": partial(self._hold_out, "test"),
            "Validation set": partial(self._hold_out, "validation"),
            "Score or predict it": self._predict,
            "Open it alone": open_alone,
            "Cancel": None,
        }
        text = (
            f"Is {self._path.name} the test set of {self._session.document.table.name}?\n\n"
            "A test or validation set starts training again. Scoring changes nothing."
        )
        ask(self._window, text, answers)

    def _hold_out(self, name: str) -> None:
        session, old = self._session, self._session.document.run.newest.table

        def read(progress: Progress) -> Dataset:
            from linclass_gui.data.tables.conversion import with_split_notes
            from linclass_gui.data.tables.held_out import with_held_out

            return with_split_notes(with_held_out(old, self._path, name, progress=progress))

        def done(new: Dataset | NoLabelsError) -> None:
            if isinstance(new, NoLabelsError):
                text = f"{self._path.name} has no labels, so it cannot be scored. Predict its rows?"
                ask(self._window, text, {"Predict": self._predict, "Cancel": None})
            elif session.document.run.newest.table is not old:
                session.notices.tell(f"The points changed while {self._path.name} was being read.")
            else:
                session.editor.start_again_on(new)
                offer = offer_to_hide_test(session.document.run)
                news = [note for note in new.notes if note not in old.notes]
                session.notices.tell(Finding(" ".join(news), "info", offer))

        session.jobs.start("open", catching(NoLabelsError, read), done, "Reading the table…")

    def _predict(self) -> None:
        run = self._session.document.run
        if run.model.is_blank:
            self._session.notices.tell("The model has learnt nothing yet. Press Run first.")
            return

        def predict(progress: Progress) -> "PredictedTable":
            from linclass_gui.data.tables.formats import read_table
            from linclass_gui.data.tables.table import ReadOptions
            from linclass_gui.files.predictions import predict_table

            options = ReadOptions(verbatim=True, like=run.data.reading)
            return predict_table(run, read_table(self._path, options, progress))

        self._session.jobs.start("open", predict, partial(self._show, run.steps), "Predicting…")

    def _show(self, step: int, result: "PredictedTable") -> None:
        name = self._path.name

        def write(path: Path, _: str) -> None:
            self._session.saver.export(path, lambda _: export_rows(path, result.rows))

        export = partial(choose_export, self._window, name, "predictions", ["CSV (*.csv)"], write)
        scores = result.scores or ["It has no labels to score the predictions by."]
        more = ["…"] if len(scores) > MOST_LINES else []
        lines = [f"{name}, at step {step:,}:", *scores[:MOST_LINES], *more, "", *result.notes]
        answers = {"Export the predictions…": export, "Close": None}
        ask(self._window, "\n".join(lines).strip(), answers, "\n".join(scores) if more else "")

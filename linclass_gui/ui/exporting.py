"""The commands that take work away to other programs."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from linclass_gui.files.exports import export_points, export_predictions, export_weights
from linclass_gui.learning.findings import Finding
from linclass_gui.learning.run import Run
from linclass_gui.progress import Progress
from linclass_gui.ui.commands import Command
from linclass_gui.ui.dialogs import choose_file
from linclass_gui.ui.session import Session

Export = Callable[[Path, Run, Progress], None]
_TABLES = ["CSV (*.csv)", "JSON (*.json)"]


def export_commands(window: QWidget, session: Session) -> Iterator[Command]:
    state = session.state

    def choose(what: str, filters: list[str], then: Callable[[Path], None]) -> None:
        suffix = filters[0].split("*")[-1][:-1]
        name = f"{Path(state.table.name).stem}-{what}{suffix}"
        choose_file(window, f"Export the {what}", filters, then, name)

    def report(path: Path, _: object = None) -> None:
        state.tell(Finding(f"Exported {path.name}.", "good"))

    def write(export: Export, path: Path) -> None:
        work = partial(export, path, state.run)
        session.jobs.start(f"export {path}", work, partial(report, path), "Exporting…")

    for what, tip, export in (
        ("points", "Every point, with its class and its set", export_points),
        ("weights", "Each plane, in the data's units", export_weights),
        (
            "predictions",
            "Every point, with the model's class and probabilities",
            export_predictions,
        ),
    ):
        ask = partial(choose, what, _TABLES, partial(write, export))
        yield Command(f"export {what}", f"{what.title()}…", tip, ask)

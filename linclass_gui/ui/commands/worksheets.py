"""The command that makes a worksheet."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from linclass_gui.analysis.findings import Finding
from linclass_gui.session.session import Session
from linclass_gui.teaching.worksheets.problem import Problem
from linclass_gui.teaching.worksheets.saving import save
from linclass_gui.ui.commands import Command
from linclass_gui.ui.dialogs import ask, choose_file

_WORKSHEET_FILES = ["PDF (*.pdf)", "LaTeX (*.tex)"]

Maker = Callable[[], list[Problem]]


def worksheet_command(window: QWidget, session: Session) -> Command:
    """The command that makes a worksheet and its key. Its dialog is loaded on first use."""

    def begin() -> None:
        from linclass_gui.ui.worksheets.dialog import WorksheetDialog

        dialog = WorksheetDialog(window, session.document.run)
        dialog.accepted.connect(lambda: choose_name(dialog.maker(), dialog.key.isChecked()))
        dialog.open()

    def choose_name(make: Maker, with_key: bool) -> None:
        then = partial(confirm, make, with_key)
        choose_file(window, "Save the worksheet", _WORKSHEET_FILES, then, "worksheet")

    def confirm(make: Maker, with_key: bool, sheet: Path, _: str) -> None:
        key = sheet.with_stem(f"{sheet.stem}-key") if with_key else None
        go_on = partial(write, make, sheet, key)
        if key and key.exists():
            ask(window, f"{key.name} exists. Replace it?", {"Replace": go_on, "Cancel": None})
        else:
            go_on()

    def write(make: Maker, sheet: Path, key: Path | None) -> None:
        from linclass_gui.ui.worksheets.pdf import as_pdf

        def report(notes: list[str]) -> None:
            names = " and ".join(path.name for path in (sheet, key) if path)
            session.notices.tell(Finding(" ".join([f"Wrote {names}.", *notes]), "good"))

        session.jobs.start(
            f"write {sheet}",
            lambda _: save(make(), sheet, key, as_pdf, session.document.notation),
            report,
            "Making the worksheet…",
        )

    tip = "An exercise to print, and its key, as PDF or LaTeX"
    return Command("worksheet", "Make a worksheet…", tip, begin)

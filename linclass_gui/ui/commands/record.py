"""The command that exports the student's record."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from linclass_gui.base.progress import Progress
from linclass_gui.files.atomic import writing
from linclass_gui.session.report import report
from linclass_gui.session.session import Session
from linclass_gui.ui.commands import Command
from linclass_gui.ui.dialogs import Dialog, choose_file
from linclass_gui.ui.widgets.basics import column, described, label

LONGEST_NAME = 80


class NameDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Export my record")
        self.name = described(QLineEdit(maxLength=LONGEST_NAME), "Your name", "")
        buttons = self.cancel_or("Save as…")
        self.ok.setEnabled(False)
        self.name.textChanged.connect(lambda text: self.ok.setEnabled(bool(text.strip())))
        about = label("One page to hand in, with your answers, your tries and your practice.")
        self.setLayout(column(about, label("Your name"), self.name, buttons, margin=14))


def record_command(window: QWidget, session: Session) -> Command:
    def begin() -> None:
        dialog = NameDialog(window)
        dialog.accepted.connect(lambda: choose_path(dialog.name.text()))
        dialog.open()

    def choose_path(name: str) -> None:
        choose_file(window, "Save the record", ["PDF (*.pdf)"], partial(export, name), "record")

    def export(name: str, path: Path, _: str) -> None:
        from linclass_gui.ui.worksheets.pdf import as_pdf

        page = report(session.record, session.lesson_flow.course(), name, date.today())

        def write(_: Progress) -> None:
            with writing(path) as file:
                file.write(as_pdf([page]))

        session.saver.export(path, write)

    tip = "One page to hand in, with your answers and tries"
    return Command("record", "Export my record…", tip, begin)

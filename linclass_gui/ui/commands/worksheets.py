"""The command that makes a worksheet. All that it needs is loaded on first use."""

from PySide6.QtWidgets import QWidget

from linclass_gui.session.session import Session
from linclass_gui.ui.commands import Command


def worksheet_command(window: QWidget, session: Session) -> Command:
    def begin() -> None:
        from linclass_gui.ui.worksheets.writing import HomeworkWriter

        HomeworkWriter(window, session).begin()

    tip = "Homework to print, to open in a browser, or to import into Moodle or Canvas"
    return Command("worksheet", "Make a worksheet…", tip, begin)

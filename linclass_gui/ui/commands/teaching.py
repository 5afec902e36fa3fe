"""The commands for lessons, practice and presenting."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMainWindow

from linclass_gui.teaching import practice
from linclass_gui.teaching.lessons import bundled_lessons, read_lesson
from linclass_gui.ui import theme
from linclass_gui.ui.commands import Command
from linclass_gui.ui.dialogs import choose_file
from linclass_gui.ui.opener import Opener
from linclass_gui.ui.state.session import Session


class Teaching(QObject):
    def __init__(self, window: QMainWindow, session: Session, opener: Opener) -> None:
        super().__init__(window)
        self._window, self._session, self._opener = window, session, opener
        self._before = Qt.WindowState.WindowNoState

    def commands(self) -> Iterator[Command]:
        document, teacher = self._session.document, self._session.teacher

        def no_lesson() -> str | None:
            return None if teacher.lesson else "No lesson is open."

        def no_page(pages: int) -> str | None:
            return (
                None if teacher.can_turn(pages) or not teacher.lesson else "There is no such page."
            )

        def not_presenting() -> str | None:
            return None if self._session.selection.presenting else "This is for presenter mode."

        for number, path in enumerate(bundled_lessons(), 1):
            title = read_lesson(path).title
            yield Command(
                f"lesson {number}",
                f"&{number}  {title}",
                "Open this lesson",
                partial(self._opener.open, path),
                short="New here? Start the course" if number == 1 else "",
            )
        choose = partial(
            choose_file,
            self._window,
            "Open a lesson",
            ["Lessons (*.toml)"],
            lambda path, _: self._opener.open(path),
        )
        yield Command("open lesson", "Open a lesson…", "One of your own, from a TOML file", choose)
        yield Command(
            "next page",
            "Next page",
            "With no lesson open, it takes a step",
            partial(self._turn, 1),
            "PgDown",
            "Next ›",
            partial(no_page, 1),
        )
        yield Command(
            "previous page",
            "Previous page",
            "With no lesson open, it goes back a step",
            partial(self._turn, -1),
            "PgUp",
            "‹ Previous",
            partial(no_page, -1),
        )
        yield Command(
            "restore page",
            "Restore the page",
            "Undo all that you did on it",
            teacher.restore,
            "",
            "Restore",
            no_lesson,
        )
        yield Command(
            "close lesson",
            "Close the lesson",
            "Keep its set-up, with all the controls",
            teacher.close,
            "",
            "Close",
            no_lesson,
        )
        yield Command(
            "practice",
            "Practice: predict, then reveal",
            "Work out each step before you see it",
            lambda: document.change_view(practice=not document.view.practice),
            "P",
            obstacle=lambda: None if document.view.practice else practice.obstacle(document.run),
            checked=lambda: document.view.practice,
        )
        yield Command(
            "present",
            "Presenter mode",
            "Full screen, with large type",
            self._toggle_presenting,
            ("F5", "Shift+F5"),
            checked=lambda: self._session.selection.presenting,
        )
        yield Command(
            "stop presenting",
            "Leave presenter mode",
            "Back to the window",
            self._toggle_presenting,
            "Esc",
            obstacle=not_presenting,
        )
        yield Command(
            "clicker run",
            "Run or pause from a clicker",
            "A clicker's blank-screen button",
            self._session.player.toggle,
            (".", "B"),
            obstacle=not_presenting,
        )

    def _turn(self, pages: int) -> None:
        if self._session.teacher.lesson:
            self._session.teacher.turn(pages)
        else:
            self._session.actions["step" if pages > 0 else "back"].trigger()

    def _toggle_presenting(self) -> None:
        window, on = self._window, not self._session.selection.presenting
        if on:
            self._before = window.windowState()
        screen = window.screen().size()
        # As large as leaves room for the worked step, and for the lesson beside it.
        room = min(screen.height() / 46, screen.width() / 92)
        theme.set_zoom(max(1.15, room / theme.em()) if on else 1)
        window.menuBar().setVisible(not on)
        self._session.selection.set_presenting(on)
        window.setWindowState(Qt.WindowState.WindowFullScreen if on else self._before)

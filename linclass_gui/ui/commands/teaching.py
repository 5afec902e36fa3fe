"""The commands for lessons, practice, homework and presenting."""

import math
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QLabel, QMainWindow

from linclass_gui.session.session import Session
from linclass_gui.teaching import practice
from linclass_gui.teaching.lessons import bundled_lessons, bundled_title
from linclass_gui.ui import theme
from linclass_gui.ui.commands import Command
from linclass_gui.ui.commands.record import record_command
from linclass_gui.ui.controls.course_map import CourseMap
from linclass_gui.ui.dialogs import choose_file
from linclass_gui.ui.layout import PANELS, Workspace, panels_on_offer
from linclass_gui.ui.opener import Opener

LINES_ON_A_SCREEN = 30  # Type of this share of its height can be read from the back of a hall.


class Teaching(QObject):
    def __init__(self, window: QMainWindow, session: Session, opener: Opener) -> None:
        super().__init__(window)
        self._window, self._session, self._opener = window, session, opener
        self._before = Qt.WindowState.WindowNoState
        self._was_presenting = False  # before one panel filled the screen
        self._hint = QLabel("Esc goes back. Z shows the next panel.", window, margin=8)
        self._hint.setStyleSheet("background: palette(text); color: palette(base)")
        self._hint.hide()
        self._hint_timer = QTimer(self, singleShot=True, interval=2500)
        self._hint_timer.timeout.connect(self._hint.hide)
        session.lesson_flow.finished.connect(partial(self._show_map, has_ended=True))

    def commands(self) -> Iterator[Command]:
        document, lesson_flow = self._session.document, self._session.lesson_flow

        def no_lesson() -> str | None:
            return None if lesson_flow.lesson else "No lesson is open."

        def no_page(pages: int) -> str | None:
            return (
                None
                if lesson_flow.can_turn(pages) or not lesson_flow.lesson
                else "There is no such page."
            )

        def no_question() -> str | None:
            is_asked = self._session.quiz.question or document.view.practice
            return None if is_asked else "No question is being asked."

        def not_presenting() -> str | None:
            return None if self._session.selection.presenting else "This is for presenter mode."

        for number, path in enumerate(bundled_lessons(), 1):
            yield Command(
                f"lesson {number}",
                f"{'&' if number < 10 else ''}{number}  {bundled_title(path)}",
                "Open this lesson",
                partial(self._opener.open, path),
            )
        yield Command(
            "course",
            "Go on with the course",
            "From where you left it, or from its beginning",
            self._go_on,
        )
        yield Command(
            "course map",
            "Map of the course…",
            "Every page, and how far you have got",
            self._show_map,
            short="Map",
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
            lesson_flow.restore,
            "",
            "Restore",
            no_lesson,
        )
        yield Command(
            "close lesson",
            "Close the lesson",
            "Keep its set-up, with all the controls",
            lesson_flow.close,
            "",
            "Close",
            no_lesson,
        )
        yield Command(
            "practice",
            "Practice: predict, then reveal",
            "Work out each step before you see it",
            self._session.practice.toggle,
            "P",
            reason_disabled=lambda: (
                None if document.view.practice else practice.reason_disabled(document.run)
            ),
            checked=lambda: document.view.practice,
        )
        yield Command(
            "answer",
            "Go to the question",
            "Put the keyboard where the answer is given, or the task is done",
            self._go_to_question,
            "Q",
            reason_disabled=no_question,
        )
        yield record_command(self._window, self._session)
        tip = "Homework to print, to open in a browser, or to import into Moodle or Canvas"
        yield Command("worksheet", "Make a worksheet or quiz…", tip, self._make_worksheet)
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
            "Back to where you were",
            lambda: self._present(bool(self._session.selection.enlarged) and self._was_presenting),
            "Esc",
            reason_disabled=not_presenting,
        )
        for name, title in PANELS.items():
            yield Command(
                f"enlarge {name}",
                title,
                "Present it alone, in type for a lecture hall",
                partial(self._present, True, name),
                reason_disabled=partial(self._reason_not_enlarged, name),
            )
        yield Command(
            "enlarge next",
            "Each in turn",
            "Fill the screen with one panel after another",
            self._enlarge_next,
            "Z",
        )
        yield Command(
            "clicker run",
            "Run or pause from a clicker",
            "A clicker's blank-screen button",
            self._session.player.toggle,
            (".", "B"),
            reason_disabled=not_presenting,
        )

    def _go_on(self) -> None:
        self._session.lesson_flow.begin(*self._session.record.last_place())

    def _make_worksheet(self) -> None:
        from linclass_gui.ui.worksheets.writing import HomeworkWriter  # It takes a while to load.

        HomeworkWriter(self._window, self._session).begin()

    def _go_to_question(self) -> None:
        if workspace := self._window.findChild(Workspace):
            workspace.go_to_task()

    def _show_map(self, has_ended: bool = False) -> None:
        CourseMap(self._window, self._session, has_ended).open()

    def _turn(self, pages: int) -> None:
        """Turn a lesson's page or, with none open, step: a presenter's clicker sends both."""
        if self._session.lesson_flow.lesson:
            self._session.lesson_flow.turn(pages)
        else:
            self._session.actions["step" if pages > 0 else "back"].trigger()

    def _reason_not_enlarged(self, name: str) -> str | None:
        return None if name in panels_on_offer(self._session) else "It is not on show."

    def _enlarge_next(self) -> None:
        names, now = ["", *panels_on_offer(self._session), ""], self._session.selection.enlarged
        self._present(True, names[names.index(now) + 1] if now in names else "")

    def _toggle_presenting(self) -> None:
        self._present(on=not self._session.selection.presenting)

    def _present(self, on: bool, enlarged: str = "") -> None:
        window = self._window
        if not self._session.selection.presenting:
            self._before = window.windowState()
            self._session.notices.dismiss()
        is_first_panel = bool(enlarged) and not self._session.selection.enlarged
        if is_first_panel:
            self._was_presenting = self._session.selection.presenting
        screen = window.screen().size()
        # As large as leaves room for the worked step, and for the lesson beside it.
        pixels = min(screen.height() / 46, screen.width() / 92)
        if enlarged:
            pixels = math.ceil(screen.height() / LINES_ON_A_SCREEN)
        theme.enlarge_type(pixels if on else None)
        self._hint.setVisible(is_first_panel or (bool(enlarged) and self._hint.isVisible()))
        self._hint.adjustSize()
        self._hint.move((screen.width() - self._hint.width()) // 2, 0)
        self._hint.raise_()
        self._hint_timer.start()
        window.menuBar().setVisible(not on)
        self._session.selection.set_presenting(on, enlarged)
        window.setWindowState(Qt.WindowState.WindowFullScreen if on else self._before)

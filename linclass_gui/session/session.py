"""The parts of a window's state, wired together. Every view and control is handed one."""

import json
from pathlib import Path
from typing import Any

from linclass_gui.base.notation import Notation
from linclass_gui.base.progress import CancelledError, Progress
from linclass_gui.engine.loading import loader
from linclass_gui.files.opening import Opened
from linclass_gui.session.comparer import Comparer
from linclass_gui.session.document import Document
from linclass_gui.session.editor import Editor
from linclass_gui.session.events import EventLoop
from linclass_gui.session.jobs import Jobs
from linclass_gui.session.lesson_flow import LessonFlow
from linclass_gui.session.notices import Advisor, Notices
from linclass_gui.session.optima import Optima
from linclass_gui.session.player import Player
from linclass_gui.session.practice import Practice
from linclass_gui.session.preferences import Preferences, Store
from linclass_gui.session.quiz import Quiz
from linclass_gui.session.record import CourseRecord
from linclass_gui.session.saving import Saver
from linclass_gui.session.selection import Selection
from linclass_gui.session.step_animation import StepAnimation


class Session:
    """`loop` runs its timers and brings results back from threads. `store` keeps preferences."""

    def __init__(self, opened: Opened, loop: EventLoop, store: Store) -> None:
        self.loop = loop
        self.document = document = Document(opened)
        self.preferences, self.record = Preferences(store), CourseRecord(store)
        # These connect before any widget does, so a widget never sees them out of date.
        self.selection, self.notices = Selection(document), Notices(document)
        self.player = Player(document, self.notices, loop)
        self.step_animation = StepAnimation(document, self.player, self.preferences, loop)
        self.editor = Editor(document, self.selection, self.notices, self.player)
        self.jobs = Jobs(loop)
        self.optima = Optima(document, self.jobs)
        self.comparer = Comparer(document, self.notices, self.player, self.jobs)
        self.advisor = Advisor(document, self.notices, self.jobs, loop)
        self.lesson_flow = LessonFlow(document, self.notices, self.jobs, self.record)
        self.quiz = Quiz(document, self.player, self.record)
        self.practice = Practice(document, self.selection, self.player, self.record)
        self.saver = Saver(document, self.notices, self.jobs, self.preferences)
        self.actions: dict[str, Any] = {}  # by command name; a window puts its QActions here
        self.lesson_flow.leaving.connect(self.quiz.mark_goal)  # It may be met in mid-run.
        self.jobs.refused.connect(self.notices.tell)
        self.player.compiling.connect(self._show_compiling)
        self._notation = self.preferences.notation
        self._overruled: Path | None = None  # the lesson in which the user last chose a notation
        self.lesson_flow.changed.connect(self._follow_lesson)
        document.write_in(self._notation)

    @property
    def shows_maths(self) -> bool:
        """A lesson's page decides this for itself. Elsewhere it is a preference."""
        return self.lesson_flow.shows_maths if self.lesson_flow.page else self.preferences["maths"]

    def toggle_maths(self) -> None:
        if self.lesson_flow.page:
            self.lesson_flow.shows_maths = not self.shows_maths
            self.preferences.changed.emit()
        else:
            self.preferences.choose("maths", not self.shows_maths)

    def choose_notation(self, notation: Notation, remember: bool = True) -> None:
        page = self.lesson_flow.page
        self._notation, self._overruled = notation, page.path if page else None
        self.document.write_in(notation)
        if remember:
            self.preferences.choose("notation", json.dumps(notation.values()))

    def _follow_lesson(self) -> None:
        """A lesson's notation holds while it is open, unless the user chooses another there."""
        page, notation = self.lesson_flow.page, self._notation
        if page and page.notation and page.path != self._overruled:
            notation = page.notation
        if notation != self.document.notation:
            self.document.write_in(notation)

    def _show_compiling(self) -> None:
        """Show the wait as a job. Cancelling that pauses the run, while compiling goes on."""

        def wait(progress: Progress) -> None:
            try:
                loader.wait(progress)
            except CancelledError:
                self.loop.call_soon_threadsafe(self.player.pause)
                raise

        if not self.jobs.is_busy("compile"):
            self.jobs.start("compile", wait, title="Compiling the training loop, just this once")

    def start(self) -> None:
        """Start the threads. A session that only draws a figure needs none."""
        self.step_animation.is_on = True
        self.advisor.start()
        self.player.start()
        self.document.opened.connect(self._remember_source)
        self._remember_source()

    def _remember_source(self) -> None:
        """The next launch returns to it. A lesson's page or an empty plane is no dataset."""
        table, origin = self.document.table, self.document.origin
        if len(table.y) and not origin.page:
            self.preferences.remember_source(table.name, origin.path)

    def shut_down(self) -> None:
        self.advisor.stop()
        self.player.shut_down()
        self.jobs.shut_down()

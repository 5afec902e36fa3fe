"""The parts of a window's state, wired together. Every view and control is handed one."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from linclass_gui import engine
from linclass_gui.files.opening import Opened
from linclass_gui.session.comparer import Comparer
from linclass_gui.session.document import Document
from linclass_gui.session.editor import Editor
from linclass_gui.session.jobs import Jobs
from linclass_gui.session.lesson_flow import Quiz, Teacher
from linclass_gui.session.notices import Advisor, Notices
from linclass_gui.session.player import Player
from linclass_gui.session.preferences import Preferences
from linclass_gui.session.selection import Selection
from linclass_gui.session.step_animation import StepAnimation


class Session:
    def __init__(self, parent: QObject, opened: Opened) -> None:
        self.document, self.preferences = Document(parent, opened), Preferences(parent)
        # These connect before any widget does, so a widget never sees them out of date.
        self.selection, self.notices = Selection(self.document), Notices(self.document)
        self.player = Player(self.document, self.notices)
        self.step_animation = StepAnimation(self.document, self.player, self.preferences)
        self.editor = Editor(self.document, self.selection, self.notices, self.player)
        self.jobs = Jobs(self.document)
        self.comparer = Comparer(self.document, self.notices, self.player, self.jobs)
        self.advisor = Advisor(self.document, self.notices, self.jobs)
        self.teacher = Teacher(self.document, self.notices, self.jobs)
        self.quiz = Quiz(self.document, self.player)
        self.actions: dict[str, QAction] = {}
        self._started = False
        self.jobs.refused.connect(self.notices.tell)

    @property
    def shows_maths(self) -> bool:
        on_this_page = self.teacher.shows_maths
        return self.preferences[self._maths_preference] if on_this_page is None else on_this_page

    def toggle_maths(self) -> None:
        if self.teacher.shows_maths is None:
            self.preferences.choose(self._maths_preference, not self.shows_maths)
        else:
            self.teacher.shows_maths = not self.teacher.shows_maths
            self.preferences.changed.emit()

    @property
    def _maths_preference(self) -> str:
        return "maths in lessons" if self.teacher.page else "maths"

    def start(self) -> None:
        """Start the threads. A session that only draws a figure needs none."""
        self._started = self.step_animation.is_on = True
        engine.background.allow()
        self.advisor.start()
        self.player.start()

    def shut_down(self) -> None:
        self.advisor.timer.stop()
        self.player.shut_down()
        if self._started:
            self._started = False
            engine.background.release()
        self.jobs.shut_down()

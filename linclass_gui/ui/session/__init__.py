"""The changing state behind a window, and the threads that serve it. There are no widgets here."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from linclass_gui.files.opening import Opened
from linclass_gui.learning import compiled
from linclass_gui.ui.session.advisor import Advisor
from linclass_gui.ui.session.editor import Editor
from linclass_gui.ui.session.jobs import Jobs
from linclass_gui.ui.session.player import Player
from linclass_gui.ui.session.state import State
from linclass_gui.ui.session.teacher import Teacher


class Session:
    """What every view and panel is handed."""

    def __init__(self, parent: QObject, opened: Opened) -> None:
        self.state = State(parent, opened)
        self.player = Player(self.state)
        self.editor = Editor(self.state, self.player)
        self.jobs = Jobs(self.state)
        self.advisor = Advisor(self.state, self.jobs)
        self.teacher = Teacher(self.state, self.jobs)
        self.actions: dict[str, QAction] = {}
        self._started = False
        self.jobs.refused.connect(self.state.tell)

    def start(self) -> None:
        """Without this it is only a state to draw from, as for a figure."""
        self._started = True
        compiled.background.allow()
        self.advisor.start()
        self.player.start()

    def shut_down(self) -> None:
        self.advisor.timer.stop()
        self.player.shut_down()
        if self._started:
            self._started = False
            compiled.background.release()
        self.jobs.shut_down()

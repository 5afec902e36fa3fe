"""The changing state behind a window, and the threads that serve it. There are no widgets here."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from linclass_gui.files.opening import Opened
from linclass_gui.learning.findings import Finding
from linclass_gui.learning.training import warm_up
from linclass_gui.ui.session.advisor import Advisor
from linclass_gui.ui.session.editor import Editor
from linclass_gui.ui.session.jobs import Jobs
from linclass_gui.ui.session.player import Player
from linclass_gui.ui.session.state import State
from linclass_gui.ui.session.teacher import Teacher

_COMPILING = Finding(
    "Getting the training loop ready. At a first launch that takes a while.", "info"
)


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
        self.jobs.refused.connect(self.state.tell)

    def start(self) -> None:
        """Without this it is only a state to draw from, as for a figure."""
        self.advisor.start()
        self.player.start()

    def warm_up(self) -> None:
        """Load or compile the training loop in the background, and say so if a step must wait."""

        def explain_the_wait() -> None:
            if self.player.wants_training and self.jobs.is_busy("warm up"):
                self.state.tell(_COMPILING)

        def done(_: None) -> None:
            self.player.changed.disconnect(explain_the_wait)
            if self.state.message is _COMPILING:
                self.state.tell(None)

        self.player.changed.connect(explain_the_wait)
        self.jobs.start("warm up", lambda _: warm_up(), done)

    def shut_down(self) -> None:
        self.advisor.timer.stop()
        self.player.shut_down()
        self.jobs.shut_down()

"""The base classes of widgets that show the state of a session."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.session.events import Signal
from linclass_gui.session.session import Session
from linclass_gui.ui.guard import guarded


class SessionWidget(QWidget):
    """It has the parts of its session at hand, and connects to the signals that it needs."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.document, self.editor = session, session.document, session.editor
        self.selection, self.notices = session.selection, session.notices
        self.step_animation, self.comparer = session.step_animation, session.comparer


class Observer(SessionWidget):
    """While it can be seen, `refresh` is called at each step, change of set-up or `also` signal."""

    def __init__(self, session: Session, *also: Signal) -> None:
        super().__init__(session)
        usual = self.document.stepped, self.document.setup_changed, self.selection.mode_changed
        for signal in (*usual, *also):
            signal.connect(self._follow)

    def refresh(self) -> None:
        raise NotImplementedError

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _follow(self) -> None:
        if self.isVisible():
            self.refresh()

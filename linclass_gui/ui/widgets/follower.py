"""A widget that follows the state only while it can be seen."""

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.ui.session import Session


class Follower(QWidget):
    """`refresh` is called at every step and change of set-up, and for any `also` signal."""

    def __init__(self, session: Session, *also: SignalInstance) -> None:
        super().__init__()
        self.session, self.state, self.editor = session, session.state, session.editor
        for signal in (self.state.stepped, self.state.setup_changed, *also):
            signal.connect(self._follow)

    def refresh(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _follow(self) -> None:
        if self.isVisible():
            self.refresh()

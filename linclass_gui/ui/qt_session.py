"""The two things that a session borrows from Qt: an event loop, and a store for preferences."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QSettings, Qt, QTimer, Signal

from linclass_gui.files.opening import Opened
from linclass_gui.session.session import Session


def qt_session(owner: QObject, opened: Opened) -> Session:
    """A session whose timers and results stop coming when its `owner` is deleted."""
    return Session(opened, QtLoop(owner), QtStore())


class QtLoop(QObject):
    """Runs callbacks on the GUI thread."""

    _requested = Signal(object)

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        self._requested.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def call_soon_threadsafe(self, callback: Callable[[], object]) -> None:
        self._requested.emit(callback)

    def call_later(self, seconds: float, callback: Callable[[], object]) -> None:
        QTimer.singleShot(round(1000 * seconds), self, callback)

    def _call(self, callback: Callable[[], object]) -> None:
        callback()


class QtStore:
    """Values kept in the platform's usual place for settings."""

    def get(self, name: str, default: Any) -> Any:
        return QSettings().value(name, default, type(default))

    def __setitem__(self, name: str, value: Any) -> None:
        QSettings().setValue(name, value)

    def keys(self) -> list[str]:
        return QSettings().allKeys()

    def __delitem__(self, name: str) -> None:
        QSettings().remove(name)

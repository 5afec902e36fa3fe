"""Keep an answer that is typed while its page is still being set up."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.session.session import Session


class TypeAhead(QObject):
    """Holds typing back from the old page, and gives it to `deliver` on the new one."""

    def __init__(self, parent: QWidget, session: Session, deliver: Callable[[str], None]) -> None:
        super().__init__(parent)
        self._widget, self._flow, self._deliver = parent, session.lesson_flow, deliver
        self._typed = ""
        session.jobs.changed.connect(self._follow)

    def _follow(self) -> None:
        keyboard = self._widget.window().windowHandle()  # It sees each key before the shortcuts do.
        if keyboard and self._flow.coming:
            keyboard.installEventFilter(self)
        elif keyboard:
            keyboard.removeEventFilter(self)
            typed, self._typed = self._typed.lstrip("qQ"), ""
            if typed:
                self._deliver(typed)

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or not self._is_typing(event):
            return False
        if event.type() == QEvent.Type.KeyPress:
            is_erased = event.key() == Qt.Key.Key_Backspace
            self._typed = self._typed[:-1] if is_erased else self._typed + event.text()
        event.accept()
        return True

    def _is_typing(self, event: QKeyEvent) -> bool:
        """Until typing has begun, Space and Enter are left to press Cancel."""
        if event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
        ):
            return False
        if event.text() in (" ", "\r", "\b"):
            return bool(self._typed)
        return bool(event.text()) and event.text().isprintable()

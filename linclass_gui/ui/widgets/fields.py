"""Fields to type in. What is typed counts on Enter or on leaving, and Escape takes it back."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import parse, parse_count, short
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import described


class TextField(QLineEdit):
    """It shows what is true, and not what was typed, until its owner presents the new value."""

    entered = Signal(object)

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        described(self, name, tip)
        self._shown = ""
        self.editingFinished.connect(self._commit)
        self.returnPressed.connect(self._give_up_the_keys)

    def present_words(self, shown: str) -> None:
        if shown != self._shown or not self.isModified():
            self._shown = shown
            self.setText(shown)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        if _is_key(event, Qt.Key.Key_Escape):
            self.setText(self._shown)
            self._give_up_the_keys()
        return super().event(event)

    def _give_up_the_keys(self) -> None:
        self._commit()
        self.clearFocus()

    def _commit(self) -> None:
        if self.isModified():
            text = self.text()
            self.setText(self._shown)
            self._enter(text)

    def _enter(self, text: str) -> None:
        self.entered.emit(text)


class NumberField(TextField):
    """A field that takes 0.05 and 0,05 or, for a `whole` number, 1000 and 1,000."""

    refused = Signal(str)

    def __init__(self, name: str, tip: str, whole: bool = False) -> None:
        super().__init__(name, tip)
        self._parse: Callable[[str], float] = parse_count if whole else parse
        self.setFixedWidth(6 * em())

    def present(self, value: float) -> None:
        self.present_words(short(value, 10))

    def event(self, event: QEvent) -> bool:
        if _is_key(event, Qt.Key.Key_Space):  # No number has one, so it means "run".
            self._give_up_the_keys()
            return False
        return super().event(event)

    def _enter(self, text: str) -> None:
        try:
            value = self._parse(text)
        except LinclassError as error:
            self.refused.emit(str(error))
        else:
            self.entered.emit(value)


def _is_key(event: QEvent, key: Qt.Key) -> bool:
    """Whether `key` is pressed, and about to be offered to the window's shortcuts."""
    is_offer = event.type() == QEvent.Type.ShortcutOverride
    return is_offer and isinstance(event, QKeyEvent) and event.key() == key

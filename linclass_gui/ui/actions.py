"""Turn commands into Qt's actions and menus, and keep them true to the state."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QMainWindow,
    QMenu,
    QTableView,
    QToolButton,
    QWidget,
)

from linclass_gui.session.session import Session
from linclass_gui.ui.commands import Command
from linclass_gui.ui.widgets.basics import tooltip

# A menu lists the names of its commands; "" is a line, and a dictionary holds submenus.
Menus = dict[str, list[Any]]

_MOVES = {Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End}
_ENTER = {Qt.Key.Key_Return, Qt.Key.Key_Enter}


class Actions(QObject):
    """Makes a QAction of each command, and keeps it enabled and checked as the state changes."""

    def __init__(self, window: QMainWindow, session: Session, commands: Iterable[Command]) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._commands = list(commands)
        self._reasons_disabled: dict[str, str | None] = {}
        self._seen: object = None
        self.menus: dict[str, QMenu] = {}
        for command in self._commands:
            action = session.actions[command.name] = QAction(command.text, window)
            action.setIconText(command.short or command.text)
            action.setStatusTip(command.tip)
            action.setCheckable(command.checked is not None)
            if isinstance(command.key, QKeySequence.StandardKey):
                action.setShortcuts(command.key)
            else:
                keys = [command.key] if isinstance(command.key, str) else command.key
                action.setShortcuts([QKeySequence(key) for key in keys if key])
            action.triggered.connect(lambda _=False, command=command: self._do(command))
            window.addAction(action)  # so that its key works with the menu bar hidden
        document = session.document
        for signal in (
            document.setup_changed,
            document.undone_or_redone,
            session.selection.mode_changed,
            session.selection.tool_changed,
        ):
            signal.connect(self.refresh)
        for signal in (
            document.stepped,
            session.selection.pointed,
            session.player.changed,
        ):
            signal.connect(self._refresh_if_needed)
        session.lesson_flow.changed.connect(self.refresh)
        session.preferences.changed.connect(self.refresh)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)
        self.refresh()

    def fill(self, menus: Menus, parent: QMenu | None = None) -> None:
        for title, entries in menus.items():
            menu = self.menus[title] = (parent or self._window.menuBar()).addMenu(title)
            menu.setToolTipsVisible(True)
            for entry in entries:
                if isinstance(entry, dict):
                    self.fill(entry, menu)
                elif entry:
                    menu.addAction(self._session.actions[entry])
                else:
                    menu.addSeparator()

    def _refresh_if_needed(self) -> None:
        """Refresh only if what the commands depend on has changed, as this runs at every frame."""
        document, running = self._session.document, self._session.player.running
        first_steps = (
            document.run.steps > 0,
            document.run.reached > 0,
            document.snapshot.update is None,
        )
        if self._seen != (
            seen := (
                first_steps,
                self._session.selection.rows[:2].tolist(),
                self._session.selection.tool,
                running,
            )
        ):
            self._seen = seen
            self.refresh()

    def refresh(self) -> None:
        actions = self._session.actions
        for command in self._commands:
            action = actions[command.name]
            reason_disabled = command.reason_disabled and command.reason_disabled()
            if command.checked:
                action.setChecked(command.checked())
            if self._reasons_disabled.get(command.name, "") != reason_disabled:
                self._reasons_disabled[command.name] = reason_disabled
                key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                action.setEnabled(not reason_disabled)
                action.setToolTip(
                    tooltip(reason_disabled or (f"{command.tip} ({key})" if key else command.tip))
                )
        actions["run"].setIconText("Pause" if self._session.player.running else "▶ Run")

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if isinstance(new, QAbstractButton | QComboBox | QAbstractSlider | QAbstractItemView):
            new.installEventFilter(self)

    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        """Let a focused control keep the keys that work it, such as a slider's arrows."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if event.key() == Qt.Key.Key_Space:
                is_control = isinstance(control, QAbstractButton) or control.property("tip")
                keeps = is_control and not isinstance(control, QAbstractSlider)
            elif event.key() in _MOVES:
                keeps = isinstance(control, QAbstractSlider | QAbstractItemView)
            else:
                keeps = isinstance(control, QTableView) and event.text().isdigit()
            event.setAccepted(bool(keeps))
        elif isinstance(control, QAbstractButton) and self._is_enter(control, event):
            control.click()
            return True
        return False

    def _is_enter(self, control: QWidget, event: QEvent) -> bool:
        """Whether Enter presses this button. In a dialog, a default button may have it."""
        is_enter = isinstance(event, QKeyEvent) and event.key() in _ENTER
        is_its_own = control.window() is self._window or isinstance(control, QToolButton)
        return is_enter and event.type() == QEvent.Type.KeyPress and is_its_own

    def _do(self, command: Command) -> None:
        if command.do:
            command.do()
        self.refresh()

"""Scroll the worked step. When it fills the screen, show its title, its end and whole lines."""

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QRegion
from PySide6.QtWidgets import QComboBox, QScrollArea, QWidget

from linclass_gui.session.session import Session
from linclass_gui.ui.controls.step.formula import UpdateFormula
from linclass_gui.ui.widgets.basics import offered_key
from linclass_gui.ui.widgets.sheet import Sheet


class StepScroller(QScrollArea):
    def __init__(self, session: Session, content: QWidget, words: Sheet) -> None:
        super().__init__(widgetResizable=True)
        self._selection, self._content = session.selection, content
        self._is_checking = False
        # The first row of the step's `words` stays at the top while the rest scrolls.
        self._words, self.title = words, Sheet("The step's title")
        self.title.setParent(self)
        self.title.hide()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(content)
        bar, queued = self.verticalScrollBar(), Qt.ConnectionType.QueuedConnection
        bar.rangeChanged.connect(self._show_the_end, queued)  # once it is laid out
        bar.valueChanged.connect(self._hide_cut_lines)
        session.document.stepped.connect(self._show_the_end)

    @property
    def _fills_screen(self) -> bool:
        return self._selection.enlarged == "worked"

    def _show_the_end(self) -> None:
        """The update comes last, or else the check of it, which must show when it is asked for."""
        was_checking, self._is_checking = self._is_checking, self._selection.checks_gradient
        if self._fills_screen or (self._is_checking and not was_checking):
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
        self._hide_cut_lines()

    def _hide_cut_lines(self) -> None:
        whole = QRegion()  # An empty mask hides nothing.
        self.title.setVisible(self._fills_screen and self.verticalScrollBar().value() > 0)
        if self._fills_screen:
            self.title.setFixedWidth(self.viewport().width())
            self.title.present(self._words.rows[:1])
            room = self.viewport().rect()
            room.setTop(0 if self.title.isHidden() else self.title.height())
            whole += room
            for part in filter(QWidget.isVisible, self._content.findChildren(QWidget)):
                lines = [part.rect()] * isinstance(part, UpdateFormula | QComboBox)
                for line in part.lines if isinstance(part, Sheet) else lines:
                    top = part.mapTo(self.viewport(), QPoint(0, line.top())).y()
                    if top < room.top() or top + line.height() > room.bottom() + 1:
                        whole -= QRegion(0, top, room.width(), line.height())
        self.viewport().setMask(whole)

    def event(self, event: QEvent) -> bool:
        """Page Up and Page Down scroll as far as they can, before they take a step."""
        if key := offered_key(event):
            bar = self.verticalScrollBar()
            ends = {Qt.Key.Key_PageUp.value: 0, Qt.Key.Key_PageDown.value: bar.maximum()}
            if self._fills_screen and ends.get(key, bar.value()) != bar.value():
                event.accept()
                return True
        return super().event(event)

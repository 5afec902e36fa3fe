"""What a screen reader is told: each picture in words, and the news since it last spoke."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.session.player import Player

DELAY = 150  # milliseconds after a repaint, so that quick changes are spoken of once


class Description(QObject):
    """Gives a `widget` the description that `words` returns, called only when it is needed."""

    def __init__(self, widget: QWidget, words: Callable[[], str]) -> None:
        super().__init__(widget)
        self.widget, self.words = widget, words


class Announcement(QObject):
    """Has `words` spoken whenever they change while the `widget` is in view.

    With a `subject`, they are spoken whenever that changes instead. Unless they are `urgent`, they
    wait until training stops.
    """

    def __init__(
        self,
        widget: QWidget,
        words: Callable[[], str],
        subject: Callable[[], object] | None = None,
        urgent: bool = False,
    ) -> None:
        super().__init__(widget)
        self._widget, self._words, self._subject = widget, words, subject or words
        self._spoken_of: object = None
        self.urgent = urgent

    def news(self) -> str:
        old, self._spoken_of = self._spoken_of, self._widget.isVisible() and self._subject()
        return self._words() if self._spoken_of and self._spoken_of != old else ""


def describe_pictures(window: QWidget) -> None:
    """Bring the descriptions of the pictures in view up to date."""
    for each in window.findChildren(Description):
        if each.widget.isVisible():
            each.widget.setAccessibleDescription(each.words())


class Narrator(QObject):
    """After the window repaints, it tells a screen reader what has changed, if one is listening."""

    def __init__(self, window: QWidget, player: Player) -> None:
        super().__init__(window)
        self._window, self._player = window, player
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self._speak)
        window.installEventFilter(self)

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        is_repaint = event.type() == QEvent.Type.UpdateRequest
        if is_repaint and QAccessible.isActive() and not self._timer.isActive():
            self._timer.start()
        return False

    def _speak(self) -> None:
        running = self._player.running
        if not (running or self._player.settled):  # A step is on its way.
            self._timer.start()
            return
        if not running:
            describe_pictures(self._window)
        announcements = sorted(  # The window's own news, of a page or a step, comes first.
            self._window.findChildren(Announcement), key=lambda each: each.parent() != self._window
        )
        news = [each.news() for each in announcements if each.urgent or not running]
        if message := "\n".join(filter(None, news)):
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self._window, message))

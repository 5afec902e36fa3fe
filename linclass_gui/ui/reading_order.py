"""The order in which Tab visits the window's controls, and in which its text is read."""

from collections.abc import Iterable, Iterator
from functools import cmp_to_key

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QWidget

from linclass_gui.ui.widgets.handles import Handles


def in_reading_order(parent: QWidget) -> Iterator[QWidget]:
    """The widgets in view, panel by panel: from top to bottom, and each row from left to right."""
    children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    shown = [each for each in children if each.isVisible() and not each.isWindow()]
    for child in sorted(shown, key=cmp_to_key(_compare)):
        yield child
        yield from in_reading_order(child)


def _compare(one: QWidget, other: QWidget) -> int:
    # A picture's handles come before its other controls, wherever the one that is held may be.
    a, b = (QRect() if isinstance(each, Handles) else each.geometry() for each in (one, other))
    is_same_row = a.top() <= b.bottom() and b.top() <= a.bottom()
    return a.left() - b.left() if is_same_row else a.top() - b.top()


def tab_stops(widgets: Iterable[QWidget]) -> Iterator[QWidget]:
    """Those of the widgets that Tab can go to."""
    for widget in widgets:
        takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        is_empty = isinstance(widget, Handles) and not widget.listed()
        if takes_tab and widget.isEnabled() and not widget.focusProxy() and not is_empty:
            yield widget


def focus_next(window: QWidget, forwards: bool) -> None:
    """Do as Tab does. Qt's own order is that of building, and panels are built when first shown."""
    focused = window.focusWidget()
    if focused and not (focused.isVisible() and focused.isEnabled()):
        # Qt also asks when the focused control goes. Its panel takes over, so that Space runs.
        while not (focused.isVisible() and focused.isEnabled()) and focused is not window:
            focused = focused.parentWidget() or window
        focused.setFocus()
        return
    widgets = list(in_reading_order(window))[:: 1 if forwards else -1]
    start = widgets.index(focused) + 1 if focused in widgets else 0
    if widget := next(tab_stops(widgets[start:] + widgets[:start]), None):
        reason = Qt.FocusReason
        widget.setFocus(reason.TabFocusReason if forwards else reason.BacktabFocusReason)

"""The keyboard's way to take hold of whatever the mouse can drag or click in a picture."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.base.numerals import point, round_number, short
from linclass_gui.core.geometry import Box
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.speech import Announcement
from linclass_gui.ui.theme import em, faded

MOVES_ACROSS = 25  # the least number of usual moves from one side of a picture to the other
FINE = 0.2  # of a usual move, with Shift
_WAYS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_ZOOMS: dict[int, float] = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}
_ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter
_MOVING = "Arrows move it. {key} takes the next. Esc lets go."
_CHOOSING = "Arrows choose another, and Enter opens it. Esc lets go."


class Handle(NamedTuple):
    """One thing to hold. Without a `move`, the arrow keys go from it to its neighbours."""

    name: str
    place: np.ndarray  # in a plot's units or, in any other picture, in pixels
    move: Callable[[np.ndarray], object] | None = None  # to a new place
    press: Callable[[], object] | None = None  # what Enter does
    note: str = ""  # a sentence on what is there
    step: float | None = None  # of one key, if not a round share of the picture
    axis: int | None = None  # the only one along which it moves
    key: str = "K"  # that takes the next of its kind

    def in_words(self) -> str:
        if self.move is None:
            return f"{self.name}. {self.note}".strip()
        place = point(self.place) if self.axis is None else short(self.place[self.axis], 4)
        return f"{self.name} is at {place}. {self.note}".strip()


def stepped(handle: Handle, way: np.ndarray, share: float, box: Box) -> np.ndarray:
    """Where an arrow key takes a handle: to the next round place, unless that leaves the `box`."""
    axis = int(way[1] != 0) if handle.axis is None else handle.axis  # → and ↑ both raise it.
    start, end = box[2 * axis : 2 * axis + 2]
    step = share * (handle.step or round_number(abs(end - start) / MOVES_ACROSS))
    place, low, high = handle.place.astype(float), min(start, end), max(start, end)
    value = step * (round(place[axis] / step) + way.sum() * np.sign(end - start))
    if low <= value <= high or not low <= place[axis] <= high:
        place[axis] = float(f"{value:.12g}") + 0.0  # without the noise of rounding
    return place


class Handles(QWidget):
    """Lies over a `picture` while it has the focus, and rings the one handle that the keys move.

    The mouse never gives it the focus, so after a click the arrow keys still step.
    """

    changed = Signal()  # Something else is held, or nothing.

    def __init__(self, picture: QWidget, listed: Callable[[], list[Handle]]) -> None:
        super().__init__(picture, accessibleName=f"Handles: {picture.accessibleName()}")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setGeometry(0, 0, 0, 0)
        self.picture, self.listed = picture, listed
        self._name = ""  # of the handle that was last held
        self._is_explained = False  # by the caption, until a key has been used
        Announcement(self, self._in_words)

    @property
    def held(self) -> Handle | None:
        handles = self.listed() if self.hasFocus() else []
        return next((each for each in handles if each.name == self._name), None)

    def hold(self, handle: Handle) -> None:
        self._name = handle.name
        self.setFocus()
        self.setAccessibleDescription(_MOVING.format(key=handle.key) if handle.move else _CHOOSING)
        self.changed.emit()
        self.update()

    def all_in_words(self) -> str:
        """A line for each handle, which will do as the description of a simple picture."""
        return "\n".join(handle.in_words() for handle in self.listed())

    def _in_words(self) -> str:
        return held.in_words() if (held := self.held) else ""

    @property
    def _coordinates(self) -> Coordinates:
        if isinstance(plot := self.picture, Plot):
            return Coordinates(plot.coordinates.box, plot.view_box.sceneBoundingRect())
        return Coordinates(Box(0, self.width(), self.height(), 0), QRectF(self.rect()))

    # Covering the picture

    @guarded
    def focusInEvent(self, event: QFocusEvent) -> None:
        self._is_explained = True
        self.setGeometry(self.picture.rect())
        self.picture.installEventFilter(self)
        if handles := self.listed():
            self.hold(self.held or handles[0])

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.picture.removeEventFilter(self)
        self.resize(0, 0)
        self.changed.emit()

    def eventFilter(self, picture: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self.picture.rect())
        return False

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        if (held := self.held) is None:
            return
        with QPainter(self) as painter:
            canvas = Canvas(painter, self._coordinates)
            self._draw_caption(canvas, held)
            canvas.rings(held.place[None], canvas.colours.paper, 13, 5)
            canvas.rings(held.place[None], canvas.colours.accent, 13, 2.5)

    def _draw_caption(self, canvas: Canvas, held: Handle) -> None:
        """It stands at the top or the bottom, whichever is further from the handle."""
        painter, area, gap = canvas.painter, canvas.coordinates.area, em() / 3
        room = area.adjusted(gap, gap, -gap, -gap)
        is_low = canvas.place(held.place).y() > area.center().y()
        side = Qt.AlignmentFlag.AlignTop if is_low else Qt.AlignmentFlag.AlignBottom
        flags = side | Qt.TextFlag.TextWordWrap
        text = (held if held.press else held._replace(note="")).in_words()
        if self._is_explained:
            text += f"\n{self.accessibleDescription()}"
        card = painter.boundingRect(room, flags, text).adjusted(-gap, -gap, gap, gap)
        painter.fillRect(card, faded(canvas.colours.chosen, 0.9))
        painter.setPen(QColor(canvas.colours.ink))
        painter.drawText(room, flags, text)

    # The keys

    def event(self, event: QEvent) -> bool:
        """While it holds something, it takes its own keys from the window's shortcuts."""
        is_offer = event.type() == QEvent.Type.ShortcutOverride
        if is_offer and isinstance(event, QKeyEvent) and self._takes(event):
            event.accept()
            return True
        return super().event(event)

    @guarded
    def _takes(self, event: QKeyEvent) -> bool:
        is_own = event.key() in (*_WAYS, *_ZOOMS, *_ENTER, Qt.Key.Key_Escape)
        has_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        return is_own and not has_control and self.held is not None

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, held = event.key(), self.held
        if not (held and self._takes(event)):
            event.ignore()
            return
        self._is_explained = False
        if key in _WAYS:
            is_fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._move(held, np.array(_WAYS[key]), FINE if is_fine else 1)
        elif key in _ZOOMS:
            self._zoom(held.place, _ZOOMS[key])
        elif key == Qt.Key.Key_Escape:
            self.window().setFocus()
        elif held.press:
            held.press()
        self.update()

    def _move(self, held: Handle, way: np.ndarray, share: float) -> None:
        if held.move is None:
            handles = self.listed()
            index = [each.name for each in handles].index(held.name)
            self.hold(handles[(index + way[0] - way[1]) % len(handles)])
            return
        held.move(stepped(held, way, share, self._coordinates.box))

    def _zoom(self, centre: np.ndarray, factor: float) -> None:
        """As the wheel does, in a plot that has a use for it."""
        if isinstance(plot := self.picture, Plot) and all(axes := plot.view_box.mouseEnabled()):
            plot.view_box.scaleBy((factor, factor), QPointF(*centre))
            plot.view_box.sigRangeChangedManually.emit(axes)


def hold_named(window: QWidget, name: str) -> None:
    """Take the handle of this name, if a picture in view has one."""
    for layer in window.findChildren(Handles):
        for handle in layer.listed() if layer.isVisible() else ():
            if handle.name == name:
                layer.hold(handle)


def hold_next(window: QWidget, way: int) -> bool:
    """Take the handle after or before the held one, in any picture in view, if there is any."""
    layers = [each for each in window.findChildren(Handles) if each.isVisible()]
    pairs = [(layer, handle) for layer in layers for handle in layer.listed()]
    if not pairs:
        return False
    held = [(layer, handle.name) for layer in layers if (handle := layer.held)]
    if held:
        index = [(layer, handle.name) for layer, handle in pairs].index(held[0]) + way
    else:
        index = min(0, way)
    layer, handle = pairs[index % len(pairs)]
    layer.hold(handle)
    return True

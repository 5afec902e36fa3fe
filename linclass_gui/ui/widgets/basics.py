"""Labels, buttons, drop-downs, fields and boxes. Users' text is always shown as plain text."""

import html
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QAction, QColor, QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import parse, parse_count, short
from linclass_gui.ui.drawing.canvas import elided
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, scheme

W = TypeVar("W", bound=QWidget)
Part = QWidget | QLayout | None  # None is stretchy space
Shares = tuple[int, ...]  # of the spare room, for each of a layout's first parts


def tooltip(text: str) -> str:
    return f"<p>{html.escape(text)}</p>" if text else ""


def described(widget: W, name: str, tip: str) -> W:
    """Name a control. A click leaves the keyboard with the window's keys; Tab reaches it."""
    widget.setAccessibleName(name)
    widget.setProperty("tip", tip)
    widget.setToolTip(tooltip(tip))
    if not isinstance(widget, QLineEdit):
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def allow(widget: QWidget, reason_disabled: str | None) -> None:
    """Disable a control while there is a reason to, and give that reason as its tooltip."""
    widget.setEnabled(not reason_disabled)
    widget.setToolTip(tooltip(reason_disabled or widget.property("tip")))


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:  # A long word must not widen the panel.
        widget.setMinimumWidth(1)
    return widget


def button(action: QAction, role: str = "") -> QToolButton:
    widget = QToolButton()
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setProperty("role", role)
    widget.setDefaultAction(action)
    widget.setAccessibleName(action.iconText())
    return widget


def plain_button(text: str, tip: str, clicked: Callable[[], object], role: str = "") -> QToolButton:
    widget = described(QToolButton(), text, tip)
    widget.setText(text)
    widget.setProperty("role", role)
    widget.clicked.connect(lambda: clicked())
    return widget


def menu_button(text: str, tip: str, actions: Iterable[QAction | None]) -> QToolButton:
    """A button that opens a menu of `actions`, in which None is a line."""
    widget = described(QToolButton(), text, tip)
    widget.setText(f"{text} ▾")
    menu = QMenu(widget, toolTipsVisible=True)
    for action in actions:
        if action:
            menu.addAction(action)
        else:
            menu.addSeparator()
    widget.setMenu(menu)
    widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return widget


def check_box(text: str, tip: str, clicked: Callable[[bool], object]) -> QCheckBox:
    widget = described(QCheckBox(text), text, tip)
    widget.clicked.connect(lambda: clicked(widget.isChecked()))
    return widget


def switch(action: QAction) -> QCheckBox:
    """A tick box that stands for a checkable action."""

    def clicked(_: bool) -> None:
        action.trigger()
        widget.setChecked(action.isChecked())  # The action may have been refused.

    widget = check_box(action.iconText(), action.statusTip(), clicked)
    widget.setChecked(action.isChecked())
    action.toggled.connect(widget.setChecked)
    return widget


def divider() -> QFrame:
    line = QFrame()
    line.setObjectName("divider")
    line.setFixedHeight(1)
    return line


def row(*parts: Part, margin: int = 0, spacing: int = 6, shares: Shares = ()) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing, shares)


def column(*parts: Part, margin: int = 0, spacing: int = 6, shares: Shares = ()) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing, shares)


def titled(control: QWidget, make_title: Callable[[str], QLabel] = label) -> QBoxLayout:
    """A control after its name or, for a drop-down, which needs the whole width, under it."""
    title = make_title(control.accessibleName())
    if isinstance(control, QComboBox):
        return column(title, control, spacing=2)
    return row(title, None, control)


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(widget)
    return area


B = TypeVar("B", bound=QBoxLayout)


def _filled(layout: B, parts: tuple[Part, ...], margin: int, spacing: int, shares: Shares) -> B:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    for index, share in enumerate(shares):
        layout.setStretch(index, share)
    return layout


class DropDown(QComboBox):
    """A drop-down of values with titles. `chosen` is called only for the user's own choice."""

    def __init__(self, name: str, tip: str, chosen: Callable[[Any], object]) -> None:
        super().__init__(maxVisibleItems=24, minimumContentsLength=1)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        described(self, name, tip)
        self._titles: dict[Any, str] = {}
        self.activated.connect(lambda: chosen(self.value))

    @property
    def value(self) -> Any:
        return list(self._titles)[self.currentIndex()]

    def present(self, titles: Mapping[Any, str], value: Any) -> None:
        if list(titles.items()) != list(self._titles.items()):
            self._titles = dict(titles)
            self.clear()
            self.addItems(list(titles.values()))
        self.setCurrentIndex(list(titles).index(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past it must not restart a run.


class Slider(QSlider):
    def __init__(self, name: str, tip: str, low: int, high: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(low, high)
        described(self, name, tip)

    def present(self, value: int) -> None:
        """Move it without a signal, unless the user is holding it."""
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class TextField(QLineEdit):
    """Typed text is sent on Enter or on leaving. The old value shows until a new one is given."""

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
        if offered_key(event) == Qt.Key.Key_Escape:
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
        if offered_key(event) == Qt.Key.Key_Space:  # No number has one, so it means "run".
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


def offered_key(event: QEvent) -> int | None:
    """The key that an `event` offers a widget before the window's shortcuts get it, if any."""
    is_offer = event.type() == QEvent.Type.ShortcutOverride
    return event.key() if is_offer and isinstance(event, QKeyEvent) else None


class LazyWidget(QWidget, Generic[W]):
    """A widget that is built only when it is first shown, so that the window opens sooner."""

    def __init__(self, build: Callable[[], W]) -> None:
        super().__init__()
        self._build = build
        self.hide()

    @cached_property
    def part(self) -> W:
        part = self._build()
        self.setSizePolicy(part.sizePolicy())
        self.setLayout(column(part))
        return part

    def setVisible(self, visible: bool) -> None:
        if visible:
            self.part.show()
        super().setVisible(visible)


class AxisTitle(DropDown):
    """A chooser that lies over the title of a plot's axis. A figure shows the plain title."""

    def __init__(
        self, plot: Plot, side: str, name: str, tip: str, chosen: Callable[[Any], object]
    ) -> None:
        super().__init__(name, tip, chosen)
        self._plot, self._side = plot, side
        self.setParent(plot)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setMinimumSize(1, 1)
        plot.titles_placed.connect(self._cover_title)
        self._cover_title()

    def _cover_title(self) -> None:
        title, line = self._plot.place_of_title(self._side), self.fontMetrics().height()
        place = QRect(0, 0, title.width() + 2 * em(), line + 2)
        if self._side == "left":
            place = QRect(0, 0, line + 2, title.height() + 2 * em())
        place.moveCenter(title.center())
        self.setGeometry(place.intersected(self._plot.rect()))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(16 * em())
        super().showPopup()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area = scheme(), self.rect()
        with QPainter(self) as painter:
            is_lit = self.underMouse() or self.hasFocus()
            painter.fillRect(area, QColor(colours.chosen if is_lit else colours.paper))
            if self._side == "left":
                painter.translate(0, area.height())
                painter.rotate(-90)
                area = area.transposed()
            text = elided(self.currentText(), area.width() - 1.5 * em())
            painter.setPen(QColor(colours.ink))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, f"{text} ▾")

"""The rows of buttons above and below the picture."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QToolButton

from linclass_gui.files.catalogue import PANES, VIEWS
from linclass_gui.files.view import FULL_SPEED, OVERLAYS, SPEEDS
from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import DropDown, button, menu_button, row
from linclass_gui.ui.widgets.observer import SessionWidget

ROOM_FOR_ALL = 40  # ems
_TOOLS = ("tool add", "tool brush", "tool erase", "", "snap", "new point")
_GAP = 3  # pixels
_SPEED_TITLES = {speed: f"{speed:,} steps/s" for speed in SPEEDS} | {
    SPEEDS[0]: "Slow motion",
    1: "1 step/s",
    20_000: "20,000/s",
    FULL_SPEED: "Full speed",
}


class ToolbarPanel(SessionWidget):
    """Above the picture: which view, which tool, and what to show."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        actions = session.actions
        self._tabs = {name: button(actions[f"view {name}"], "flat") for name in VIEWS}
        self._pad = button(actions["pane pad"])
        self._tools = menu_button("Tool", "What a click on the plot does", map(actions.get, _TOOLS))
        panes, overlays = (
            (f"pane {name}" for name in PANES),
            (f"overlay {name}" for name in OVERLAYS),
        )
        shown = map(actions.get, [*overlays, "", "view descent", *panes, "", "fit"])
        show = menu_button("Show", "What to draw on the plot, or next to it", shown)
        self.setLayout(row(*self._tabs.values(), None, self._pad, self._tools, show, spacing=3))
        self.document.setup_changed.connect(self._refresh)
        self.selection.tool_changed.connect(self._refresh)
        session.preferences.changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        document = self.document
        is_a_line = len(document.examples.features) <= 2 and document.run.settings.is_linear
        offered = {"always"} if is_a_line else {"always", "if nonlinear"}
        if document.run.settings.hidden:
            offered.add("if a network")
        if is_a_line or self.width() > ROOM_FOR_ALL * em():
            offered.add("if there is room")
        if document.run.settings.is_given_problem:  # Its table takes the place of a lesser view.
            offered = offered - {"if there is room"} | {"if given"}
        if self.session.shows_maths or document.experiment.is_comparison:
            offered.add("with maths or runs")
        for name, tab in self._tabs.items():
            helps = VIEWS[name].tab in offered or name == document.view.name
            tab.setVisible(helps and not VIEWS[name].reason_unsuitable(document.table))
        self._pad.setVisible(
            not PANES["pad"].reason_unsuitable(document.table) and not document.view.pane
        )
        self._tools.setVisible(
            VIEWS[document.view.name].has_plane and not document.table.image_shape
        )
        self._tools.setText(f"{self.selection.tool.title()} ▾")
        for name in ("softmax", "pairs", "compare"):  # The View menu has them all.
            parts = filter(lambda part: part.isVisibleTo(self), self.findChildren(QToolButton))
            needed = sum(part.sizeHint().width() + _GAP for part in parts)
            if needed > self.width() and name != document.view.name:
                self._tabs[name].hide()


class TransportPanel(SessionWidget):
    """Below the picture: run, step and rewind, and how fast."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        actions = session.actions
        self._run = button(actions["run"], "primary")
        back, step, self._reset = (button(actions[name]) for name in ("back", "step", "reset"))
        places = (actions[name] for name in ("mistake", "epoch", "first", "last"))
        self._skip = menu_button("Skip to", "Jump to another step", places)
        self.speed = DropDown("Speed", "How many steps Run takes each second", self._choose_speed)
        self._parts = self._run, back, step, self._skip, self._reset, self.speed
        self.setLayout(row(*self._parts, None, spacing=_GAP))
        self.document.setup_changed.connect(self._refresh)
        self._refresh()

    def minimumSizeHint(self) -> QSize:
        return QSize(1, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Hide the rarer buttons where it is narrow. The Train menu has them all."""
        self._run.setFixedWidth(round(5.6 * em()))
        self.speed.setFixedWidth(round(9.8 * em()))
        needed = sum(part.sizeHint().width() + _GAP for part in self._parts[1:-1])
        needed += self._run.width() + self.speed.width() + _GAP
        for part in (self._skip, self.speed, self._reset):
            part.setVisible(needed <= self.width())
            needed -= 0 if needed <= self.width() else part.sizeHint().width() + _GAP

    def _choose_speed(self, speed: float) -> None:
        self.document.change_view(speed=speed)

    def _refresh(self) -> None:
        self.speed.present(_SPEED_TITLES, self.document.view.speed)

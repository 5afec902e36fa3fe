"""The rows of buttons above and below the picture."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.files.catalogue import PANES, VIEWS
from linclass_gui.files.view import FULL_SPEED, OVERLAYS, SPEEDS
from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import DropDown, button, menu_button, row
from linclass_gui.ui.widgets.observer import SessionWidget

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
        panes = (f"pane {name}" for name in PANES)
        overlays = (f"overlay {name}" for name in OVERLAYS)
        shown = map(actions.get, [*overlays, "", "view descent", *panes, "", "fit"])
        self._show = menu_button("Show", "What to draw on the plot, or next to it", shown)
        self._tab_row, self._room = row(*self._tabs.values(), spacing=_GAP), 0
        views = (actions[f"view {name}"] for name in VIEWS)
        self._more = menu_button(
            "More", "Every view, with those that have no room for a tab", views
        )
        self._more.setProperty("role", "flat")
        buttons = self._pad, self._tools, self._show
        self.setLayout(row(self._tab_row, self._more, None, *buttons, spacing=_GAP))
        self.document.setup_changed.connect(self._refresh)
        self.selection.tool_changed.connect(self._refresh)
        session.preferences.changed.connect(self._refresh)
        self._refresh()

    def fit_in(self, room: int) -> None:
        """`room` is the least width that any view leaves it, so that all have the same tabs."""
        self._room = room
        self._refresh()

    def _refresh(self) -> None:
        document, shown = self.document, self.document.view.name
        has_pad = not PANES["pad"].reason_unsuitable(document.table)
        self._pad.setVisible(has_pad and not document.view.pane)
        self._tools.setVisible(VIEWS[shown].has_plane and not document.table.image_shape)
        self._tools.setText(f"{self.selection.tool.title()} ▾")
        offered = self._offered()
        names = self._that_fit(offered, [self._pad if has_pad else self._tools, self._show])
        self._more.setVisible(names != offered)
        if "descent" in names and not (
            self.session.shows_maths or document.experiment.is_comparison
        ):
            names.remove("descent")
        names += [shown] * (shown not in names)  # A tab that comes and goes is last.
        for name, tab in self._tabs.items():
            tab.setVisible(name in names)
        for index, name in enumerate(names):
            if self._tab_row.indexOf(self._tabs[name]) != index:
                self._tab_row.insertWidget(index, self._tabs[name])

    def _offered(self) -> list[str]:
        """The views that suit this run."""
        settings, table = self.document.run.settings, self.document.table
        offered = {"always", "with maths or runs"}
        offered.add("if given" if settings.is_given_problem else "if there is room")
        if len(self.document.examples.features) > 2 or not settings.is_linear:
            offered.add("if nonlinear")
        if settings.hidden:
            offered.add("if a network")
        names = [n for n, v in VIEWS.items() if v.tab in offered and not v.reason_unsuitable(table)]
        return sorted(names, key=lambda name: name == "descent")

    def _that_fit(self, names: list[str], buttons: list[QWidget]) -> list[str]:
        """Those of the views that have room for a tab beside the `buttons`. More has them all."""
        parts = [*buttons, *(self._tabs[name] for name in names)]
        for lesser in ("softmax", "pairs", "compare", "descent"):
            if sum(part.sizeHint().width() + _GAP for part in parts) > self._room:
                names = [name for name in names if name != lesser]
                parts = [self._more, *buttons, *(self._tabs[name] for name in names)]
        return list(names)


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
        self._parts = self._run, back, step, self._reset, self.speed, self._skip
        self.setLayout(row(*self._parts, None, spacing=_GAP))
        self.document.setup_changed.connect(self._refresh)
        self._refresh()

    def minimumSizeHint(self) -> QSize:
        return QSize(1, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Hide the rarer buttons where it is narrow. The Train menu has them all."""
        self._run.setFixedWidth(round(5.6 * em()))
        self.speed.setFixedWidth(round(9.8 * em()))
        needed = sum(part.sizeHint().width() + _GAP for part in (*self._parts[1:4], self._skip))
        needed += self._run.width() + self.speed.width() + _GAP
        for part in (self._skip, self.speed, self._reset):
            part.setVisible(needed <= self.width())
            needed -= 0 if needed <= self.width() else part.sizeHint().width() + _GAP

    def _choose_speed(self, speed: float) -> None:
        self.document.change_view(speed=speed)

    def _refresh(self) -> None:
        self.speed.present(_SPEED_TITLES, self.document.view.speed)

"""The row above the picture: which view, which tool, and what to show."""

from PySide6.QtGui import QResizeEvent

from linclass_gui.files.catalogue import PANES, VIEWS
from linclass_gui.files.view import OVERLAYS
from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import button, menu_button, row
from linclass_gui.ui.widgets.observer import SessionWidget

ROOM_FOR_ALL = 40  # ems
_TOOLS = ("tool add", "tool brush", "tool erase", "", "snap", "new point")


class ToolbarPanel(SessionWidget):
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
        shown = map(actions.get, [*overlays, "", *panes, "", "fit"])
        show = menu_button("Show", "What to draw on the plot, or next to it", shown)
        self.setLayout(row(*self._tabs.values(), None, self._pad, self._tools, show, spacing=3))
        self.document.setup_changed.connect(self._refresh)
        self.selection.tool_changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        document = self.document
        is_a_line = len(document.examples.features) <= 2 and document.run.settings.is_linear
        offered = {"always"} if is_a_line else {"always", "past a line"}
        if is_a_line or self.width() > ROOM_FOR_ALL * em():
            offered.add("if there is room")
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

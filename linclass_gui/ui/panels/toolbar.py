"""The row above the picture: which view, which tool, and what to show."""

from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from linclass_gui.files.view import OVERLAYS, PANES, VIEWS
from linclass_gui.ui.session import Session
from linclass_gui.ui.widgets.controls import button, described, row


class ToolbarPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._actions = actions = session.actions
        views = (button(actions[f"view {name}"], "flat") for name in VIEWS)
        tools = (button(actions[f"tool {name}"], "flat") for name in ("add", "brush", "erase"))
        shown = [*(f"overlay {name}" for name in OVERLAYS), "", "distance", "snap"]
        show = self._menu_button("Show", "What to draw on the plot", shown)
        beside = self._menu_button(
            "Beside", "What to put beside the plot", [f"pane {n}" for n in PANES]
        )
        self.setLayout(row(*views, None, *tools, show, beside, button(actions["fit"]), spacing=3))

    def _menu_button(self, text: str, tip: str, names: list[str]) -> QToolButton:
        widget = described(QToolButton(), text, tip)
        widget.setText(f"{text} ▾")
        menu = QMenu(widget, toolTipsVisible=True)
        for name in names:
            if name:
                menu.addAction(self._actions[name])
            else:
                menu.addSeparator()
        widget.setMenu(menu)
        widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return widget

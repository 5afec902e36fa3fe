"""The row above the picture: which view, which tool, and what to show."""

from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from linclass_gui.catalogue import PANES, VIEWS, picture
from linclass_gui.files.view import OVERLAYS
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.widgets.basics import button, described, row


class ToolbarPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._actions = actions = session.actions
        self.document = session.document
        self._views = {name: button(actions[f"view {name}"], "flat") for name in VIEWS}
        self._pad = button(actions["pane pad"])
        tools = [button(actions[f"tool {name}"], "flat") for name in ("add", "brush", "erase")]
        shown = [*(f"overlay {name}" for name in OVERLAYS), "", "distance", "snap"]
        show = self._menu_button("Show", "What to draw on the plot", shown)
        beside = self._menu_button(
            "Beside", "What to put beside the plot", [f"pane {n}" for n in PANES]
        )
        parts = *self._views.values(), None, *tools, self._pad, show, beside, button(actions["fit"])
        self.setLayout(row(*parts, spacing=3))
        self._for_tables = [*tools, show]
        self.document.setup_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        for name, widget in (self._views | {"pad": self._pad}).items():
            # The Softmax view is not about the data, so only the menu offers it.
            offered = name != "softmax" or self.document.view.name == name
            widget.setVisible(offered and not picture(name).misfit(self.document.table))
        for widget in self._for_tables:
            widget.setVisible(not self.document.table.image_shape)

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

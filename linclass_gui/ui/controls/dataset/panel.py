"""The button that shows the open dataset, and opens the gallery."""

import textwrap
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from linclass_gui.data.sources import TITLES
from linclass_gui.session.session import Session
from linclass_gui.ui.controls.dataset.gallery import Gallery
from linclass_gui.ui.controls.dataset.thumbnails import thumbnail
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import column, label, plain_button, tooltip
from linclass_gui.ui.widgets.observer import SessionWidget


class DatasetPanel(SessionWidget):
    def __init__(self, session: Session, open_file: Callable[[Path], object]) -> None:
        super().__init__(session)
        self._open_file = open_file
        self.button = plain_button(
            "Dataset", "The points to learn from", self._show_gallery, "dataset"
        )
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(column(label("Data", "heading"), self.button))
        self._pictured: object = None
        self.document.setup_changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        table, axes = self.document.table, self.document.view.axes
        room = self.width() - round(6.5 * em())
        title = TITLES.get(table.name, table.name)
        lines = (
            self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideMiddle, room)
            for line in textwrap.wrap(title, 14, max_lines=2, placeholder="…")
        )
        self.button.setText("\n".join(f" {line}" for line in lines).replace("&", "&&"))
        if self._pictured != (pictured := (self.document.origin, axes, table.recipe, em())):
            self._pictured = pictured
            self.button.setToolTip(tooltip(" ".join([table.description, *table.notes])))
            self.button.setIconSize(QSize(4 * em(), 3 * em()))
            self.button.setIcon(thumbnail(table, axes))

    def _show_gallery(self) -> None:
        gallery = Gallery(self, self.session, self._open_file)
        gallery.move(self.button.mapToGlobal(QPoint(0, self.button.height() + 2)))
        gallery.show()

"""The pop-up of datasets: those built in, recent files, and a way to open one's own."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QGridLayout, QToolButton, QWidget

from linclass_gui.data.builtin import BUNDLED, GENERATORS
from linclass_gui.data.downloads import DOWNLOADS
from linclass_gui.data.sources import TITLES, load
from linclass_gui.session.session import Session
from linclass_gui.ui.controls.dataset.thumbnails import thumbnail, word_thumbnail
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import column, divider, label, plain_button, row
from linclass_gui.ui.widgets.sheet import Note

COLUMNS = 6
MOST_RECENT = 4


class Gallery(QFrame):
    def __init__(
        self, parent: QWidget, session: Session, open_file: Callable[[Path], object]
    ) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("gallery")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.description, grid = Note("About the dataset"), QGridLayout()
        for index, (name, icon, about) in enumerate(_entries()):
            tile = self._button(
                TITLES[name], about, session.actions[f"dataset {name}"].trigger, "flat"
            )
            tile.setText(_wrapped(TITLES[name]))
            tile.setIcon(icon)
            tile.setIconSize(QSize(6 * em(), round(4.5 * em())))
            tile.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            tile.setFixedSize(round(9.5 * em()), round(8.2 * em()))
            tile.setCheckable(True)
            tile.setChecked(name == session.document.table.name)
            grid.addWidget(tile, *divmod(index, COLUMNS))
        own = [
            self._button(text, session.actions[name].statusTip(), session.actions[name].trigger)
            for name, text in (("open", "Open your own…"), ("open folder", "A folder of images…"))
        ]
        paths = session.preferences.recent_files[:MOST_RECENT]
        recent = [self._recent(Path(path), open_file) for path in paths]
        lines = [row(label("Recent:", "muted"), *recent, None)] if recent else []
        self.setLayout(
            column(grid, self.description, divider(), row(*own, None), *lines, margin=10)
        )
        self.description.present(session.document.table.description, muted=True)

    def _recent(self, path: Path, open_file: Callable[[Path], object]) -> QToolButton:
        widget = self._button(path.name, str(path), partial(open_file, path), "link")
        text = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 12 * em())
        widget.setText(text.replace("&", "&&"))
        return widget

    def _button(
        self, name: str, about: str, then: Callable[[], object], role: str = ""
    ) -> QToolButton:
        def choose() -> None:
            self.close()
            then()

        widget = plain_button(name, "", choose, role)
        widget.setAccessibleDescription(about)
        widget.installEventFilter(self)
        return widget

    def eventFilter(self, widget: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.FocusIn) and isinstance(widget, QWidget):
            self.description.present(widget.accessibleDescription(), muted=True)
        return False


def _entries() -> Iterator[tuple[str, QIcon, str]]:
    """Each built-in dataset's name, picture and description."""
    for name in (*BUNDLED, *GENERATORS):
        data = load(name)
        yield name, thumbnail(data, data.axes), data.description
    for name, download in DOWNLOADS.items():
        size = f"{download.size / 1e6:.0f} MB"
        about = f"Small images, by {download.credit}. linclass asks before it downloads them."
        yield name, word_thumbnail(f"download\n{size}"), about


def _wrapped(title: str) -> str:
    """On two lines, so that every tile is alike."""
    words = title.split()
    half = (len(words) + 1) // 2 if len(title) > 14 else len(words)
    return f"{' '.join(words[:half])}\n{' '.join(words[half:])}"

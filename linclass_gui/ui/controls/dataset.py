"""The button that shows the open dataset, and the gallery of datasets that it opens."""

import textwrap
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QToolButton, QWidget

from linclass_gui.analysis.projections import some_rows
from linclass_gui.core.geometry import Box
from linclass_gui.data.builtin import BUNDLED, GENERATORS, Part
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.downloads import DOWNLOADS
from linclass_gui.data.sources import TITLES, load
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates, elided
from linclass_gui.ui.drawing.pictures import draw_picture, image_of
from linclass_gui.ui.theme import class_colour, em, scheme
from linclass_gui.ui.widgets.basics import column, divider, label, plain_button, row, tooltip
from linclass_gui.ui.widgets.observer import FeatureCount, SessionWidget
from linclass_gui.ui.widgets.sheet import Note

SIZE = QSize(192, 144)  # pixels, which leaves enough for a dense screen


def thumbnail(data: Dataset, axes: tuple[int, int]) -> QIcon:
    if not len(data.y):
        return word_thumbnail("+")
    picture = _blank()
    with QPainter(picture) as painter:
        if data.image_shape:
            _draw_images(painter, data, data.image_shape)
        else:
            rows = some_rows(data, 200)
            places = data.X[rows[:, None], list(axes)].astype(float)
            canvas = Canvas(painter, Coordinates(Box.around(places), QRectF(picture.rect())))
            radius = (9 if len(rows) < 20 else 4) / canvas.zoom
            for place, y in zip(places, data.y[rows], strict=True):
                canvas.dot(place, class_colour(data.class_ids[y]), radius)
    return QIcon(picture)


def word_thumbnail(text: str) -> QIcon:
    """A thumbnail of words, for a dataset that has no points to show yet."""
    picture = _blank()
    with QPainter(picture) as painter:
        font = painter.font()
        font.setPixelSize(80 if len(text) == 1 else 32)
        painter.setFont(font)
        painter.setPen(QColor(scheme().muted))
        painter.drawText(picture.rect(), Qt.AlignmentFlag.AlignCenter, text)
    return QIcon(picture)


def _blank() -> QPixmap:
    picture = QPixmap(SIZE)
    picture.fill(Qt.GlobalColor.transparent)
    return picture


def _draw_images(painter: QPainter, data: Dataset, shape: tuple[int, int, int]) -> None:
    side, pixels = SIZE.width() / 3, data.X[:6]
    for index, image in enumerate(pixels):
        cell = QRectF(index % 3 * side, 8 + index // 3 * side, side, side)
        draw_picture(painter, cell, image_of(image, shape, max(1, int(np.max(pixels)))))


COLUMNS = 6
MOST_RECENT = 4


class DatasetGallery(QFrame):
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
        text = elided(path.name, 12 * em())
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
    """A title on two lines, so that every tile is alike."""
    words = title.split()
    half = (len(words) + 1) // 2 if len(title) > 14 else len(words)
    return f"{' '.join(words[:half])}\n{' '.join(words[half:])}"


class DatasetPanel(SessionWidget):
    def __init__(self, session: Session, open_file: Callable[[Path], object]) -> None:
        super().__init__(session)
        self._open_file = open_file
        self.button = plain_button(
            "Dataset", "The points to learn from", self._show_gallery, "dataset"
        )
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.features = FeatureCount(session)
        self.whole = plain_button("", "Open the whole dataset", self._open_whole, "invitation")
        heading = row(label("Data", "heading"), None, self.features)
        self.setLayout(column(heading, self.button, row(self.whole, None)))
        self._pictured: object = None
        self.document.setup_changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:  # which may bring other colours
            self._refresh()

    def _refresh(self) -> None:
        table, axes = self.document.table, self.document.view.axes
        room = self.width() - round(6.5 * em())
        title = TITLES.get(table.name, table.name)
        lines = (
            elided(line, room) for line in textwrap.wrap(title, 14, max_lines=2, placeholder="…")
        )
        self.button.setText("\n".join(f" {line}" for line in lines).replace("&", "&&"))
        self.whole.setVisible(self._part is not None)
        if self._part:
            self.whole.setText(self._part.link)
            self.whole.setAccessibleName(self._part.link)
        pictured = self.document.origin, axes, table.recipe, em(), scheme()
        if self._pictured != pictured:
            self._pictured = pictured
            self.button.setToolTip(tooltip(" ".join([table.description, *table.notes])))
            self.button.setIconSize(QSize(4 * em(), 3 * em()))
            self.button.setIcon(thumbnail(table, axes))

    @property
    def _part(self) -> Part | None:
        entry = BUNDLED.get(self.document.table.name)
        return entry.part_of if entry else None

    def _open_whole(self) -> None:
        if self._part:
            self.session.actions[f"dataset {self._part.whole}"].trigger()

    def _show_gallery(self) -> None:
        gallery = DatasetGallery(self, self.session, self._open_file)
        gallery.move(self.button.mapToGlobal(QPoint(0, self.button.height() + 2)))
        gallery.show()

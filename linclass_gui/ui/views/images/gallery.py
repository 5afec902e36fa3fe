"""The test images, with the model's mistakes marked."""

import numpy as np
from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from linclass_gui.core.metrics import Score
from linclass_gui.session.selection import Pointer
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.pictures import draw_picture, image_of
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, scheme
from linclass_gui.ui.widgets.grid import Index
from linclass_gui.ui.widgets.point_menu import show_point_menu

ORDERS = {"listed": "As listed", "mistakes": "Surest mistakes first", "doubt": "Least sure first"}
MOST_IMAGES = 2000
_ROOT = QModelIndex()


class GalleryModel(QAbstractListModel):
    rows = np.empty(0, int)  # of the data
    wrong = np.empty(0, bool)

    def present(self, rows: np.ndarray, wrong: np.ndarray) -> None:
        if len(rows) != len(self.rows):
            self.beginResetModel()
            self.rows, self.wrong = rows, wrong
            self.endResetModel()
        self.rows, self.wrong = rows, wrong

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    @guarded
    def data(self, index: Index, role: int = 0) -> str | None:
        wanted = role == Qt.ItemDataRole.AccessibleTextRole
        return f"row {self.rows[index.row()] + 1}" if wanted else None


class Gallery(QListView):
    def __init__(self, session: Session) -> None:
        super().__init__(flow=QListView.Flow.LeftToRight, isWrapping=True, uniformItemSizes=True)
        self.session, self.top = session, 255
        self.images = GalleryModel(self)
        self.score: Score | None = None  # that the marks and the order are from
        self.setAccessibleName("Gallery")
        self.setModel(self.images)
        self.setItemDelegate(_Thumbnail(self))
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setFrameShape(QListView.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)
        self.entered.connect(self._point_at)
        self.clicked.connect(self._select)
        self.activated.connect(self._select)

    def present(self, score: Score | None, order: str) -> str:
        """Show the images that `score` judged, in one of the ORDERS, and return a caption."""
        self.score, cell = score, self.session.selection.cell
        if score is None:
            self.images.present(np.empty(0, int), np.empty(0, bool))
            return "Images"
        is_test = cell[0] if cell else bool(len(score.test.rows))
        predictions, names = (
            score.test if is_test else score.training,
            score.examples.data.class_names,
        )
        wrong = predictions.truth != predictions.predicted
        keys = {
            "listed": predictions.rows,
            "mistakes": np.where(wrong, 0, 1) - predictions.certainty,
            "doubt": predictions.certainty,
        }
        places, which = np.argsort(keys[order], kind="stable"), ""
        if cell:
            places = places[
                (predictions.truth[places] == cell[1]) & (predictions.predicted[places] == cell[2])
            ]
            which = f": {names[cell[1]]} taken for {names[cell[2]]}"
        self.images.present(predictions.rows[places[:MOST_IMAGES]], wrong[places[:MOST_IMAGES]])
        self.viewport().update()
        count = f"{len(places):,}"
        if len(places) > MOST_IMAGES:
            count = f"{MOST_IMAGES:,} of {count}"
        return f"{count} {'test' if is_test else 'training'} images at step {score.step:,}{which}"

    def leaveEvent(self, event: QEvent) -> None:
        self.session.selection.point_at(None)

    def _rows_at(self, index: QModelIndex) -> np.ndarray:
        """The data's row for a thumbnail, or no row while the gallery is behind an edit."""
        current = (
            self.score and self.score.examples is self.session.document.examples and index.isValid()
        )
        return self.images.rows[[index.row()] if current else []]

    def _point_at(self, index: QModelIndex) -> None:
        for row in self._rows_at(index).tolist():
            self.session.selection.point_at(
                Pointer(self.session.document.examples.shown.X[row], row)
            )

    def _select(self, index: QModelIndex) -> None:
        self.session.selection.select(self._rows_at(index), self.session.selection.cell)

    def _show_menu(self, place: QPoint) -> None:
        if len(rows := self._rows_at(self.indexAt(place))):
            show_point_menu(self, self.session, rows, self.viewport().mapToGlobal(place))


class _Thumbnail(QStyledItemDelegate):
    def __init__(self, gallery: Gallery) -> None:
        super().__init__(gallery)
        self._gallery = gallery

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(round(3.8 * em()), round(3.8 * em()))

    @guarded
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        gallery, area = self._gallery, QRectF(option.rect).adjusted(1, 1, -1, -1)
        if gallery.score and (shape := (data := gallery.score.examples.data).image_shape):
            row = gallery.images.rows[index.row()]
            place = draw_picture(painter, area, image_of(data.X[row], shape, gallery.top))
            chosen = row in gallery.session.selection.rows or (
                gallery.hasFocus() and index == gallery.currentIndex()
            )
            if chosen or gallery.images.wrong[index.row()]:
                painter.setPen(QPen(QColor(scheme().accent if chosen else scheme().wrong), 3))
                painter.drawRect(place)

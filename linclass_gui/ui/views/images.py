"""The Images view: each class's weights as a picture, the step in pictures, and a gallery."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QModelIndex,
    QPoint,
    QRectF,
    QSize,
    Qt,
    QTimer,
)
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QListView,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QWidget,
)

from linclass_gui.base.numerals import operand
from linclass_gui.data.names import abridged, abridged_within, called
from linclass_gui.runs.metrics import Score
from linclass_gui.session.descriptions import (
    step_in_words,
    strongest_regions,
    weight_images_in_words,
)
from linclass_gui.session.selection import Pointer, Unit
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.canvas import elided
from linclass_gui.ui.drawing.pictures import draw_picture, image_of, signed_image
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.speech import Description
from linclass_gui.ui.theme import em, scheme
from linclass_gui.ui.widgets.basics import DropDown, boxed, column, divider, label, row, tooltip
from linclass_gui.ui.widgets.observer import Observer, show_point_menu
from linclass_gui.ui.widgets.sheet import Note
from linclass_gui.ui.widgets.tables import Index


class WeightImages(QWidget):
    """The first weights of each class or hidden unit, as a picture. A click on one follows it."""

    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="Weights as pictures")
        self.document, self.selection = session.document, session.selection
        self.setMinimumHeight(5 * em())
        Description(self, lambda: weight_images_in_words(self.document.run))

    def cells(self) -> list[QRectF]:
        count = len(self._names)
        caption = self.fontMetrics().height() if self._has_captions else 0

        def side(columns: int) -> float:
            return min(self.width() / columns, self.height() / math.ceil(count / columns) - caption)

        columns = max(range(count, 0, -1), key=side)
        width = min(self.width() / columns, 2 * self.height())
        height = self.height() / math.ceil(count / columns)
        return [
            QRectF(i % columns * width, i // columns * height, width, height) for i in range(count)
        ]

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        run = self.document.run
        if not run.data.image_shape or not run.learner.classifies:
            return
        with QPainter(self) as painter:
            planes = zip(run.model.all_layers[0].weights, self._names, self.cells(), strict=True)
            for plane, (weights, name, cell) in enumerate(planes):
                place = draw_picture(
                    painter,
                    cell,
                    signed_image(weights, run.data.image_shape),
                    elided(name, cell.width() - 4) if self._has_captions else "",
                )
                if plane == self._followed:
                    painter.setPen(QColor(scheme().accent))
                    painter.drawRects([place, place.adjusted(-1, -1, 1, 1)])

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        plane = self._plane_at(event)
        if plane is None or plane == self._followed:
            self.selection.follow(None)
        else:
            self.selection.follow(Unit(0, plane) if self.document.run.settings.hidden else plane)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (plane := self._plane_at(event)) is not None:
            QToolTip.showText(
                event.globalPos(), tooltip(f"{self._names[plane]}: click to follow it")
            )
            return True
        return super().event(event)

    @property
    def _names(self) -> Sequence[str]:
        return self.document.run.learner.stage_names[1]

    @property
    def _followed(self) -> int | None:
        if not self.document.run.settings.hidden:
            return self.selection.followed
        unit = self.selection.unit
        return unit.place if unit and unit.layer == 0 else None

    @property
    def _has_captions(self) -> bool:
        return len(self._names) <= 20

    def _plane_at(self, event: QMouseEvent | QHelpEvent) -> int | None:
        at = event.position() if isinstance(event, QMouseEvent) else event.pos()
        cells = self.cells() if self.document.run.learner.classifies else []
        return next((plane for plane, cell in enumerate(cells) if cell.contains(at)), None)


class StepInPictures(QWidget):
    """One step as pictures: old weights + rate × error × image = new weights."""

    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="The step in pictures")
        self.document, self.selection = session.document, session.selection
        self.setMinimumHeight(5 * em())
        Description(self, lambda: step_in_words(self.document, self.selection))

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        explanation, area = self.document.explanation, QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setPen(QColor(scheme().muted))
            if explanation is None or not explanation.data.image_shape:
                painter.drawText(
                    area, Qt.AlignmentFlag.AlignCenter, "Press Step (→) to learn from one image."
                )
                return
            shape, first = explanation.data.image_shape, explanation.layers[0]
            explanation, plane = self.selection.explained(explanation)
            if explanation.update is not first.update:  # Only the first layer sees the pixels.
                explanation, plane = first, first.focus
            update, data, settings = explanation.update, explanation.data, explanation.settings
            old, moved, new = explanation.move(plane)
            limit = float(max(abs(old).max(), abs(new).max()))
            name, notation = explanation.owners[plane], explanation.notation
            error = operand(update.errors[0, plane])
            if update.errors[0, plane] < 0:
                error = f"({error})"
            gain = f"+ {operand(update.rate)}\n× {error} ×"
            change = update.learner.scaling.apply(data.X[update.rows[0]])
            what = "image − mean" if settings.standardize and settings.bias else "image"
            if explanation.is_batch:
                gain = f"+ {operand(update.rate)} ×"
                change = update.negative_gradient[plane]
                what = f"{settings.reduction}(error × {notation.input})"
            kept = f"{operand(1 - update.rate * settings.l2)}\n×" if settings.l2 else ""
            if update.learner.optimizer.state:
                kept, gain, change = "", "+", moved
                what = f"{update.learner.optimizer.title}'s update"
            parts = [
                (
                    image_of(data.X[update.rows[0]], shape, data.brightest),
                    f"sample: {data.class_names[explanation.labels[0]]}",
                    1.0,
                ),
                (None, kept, 0.55 if kept else 0.05),
                (signed_image(old, shape, limit), f"{notation.weights} of {name}", 1.0),
                (None, gain, 1.05),
                (signed_image(change, shape), what, 1.35),
                (None, "then\nL1 →", 0.6) if explanation.shrink else (None, "=", 0.25),
                (signed_image(new, shape, limit), f"new {notation.weights}", 1.0),
            ]
            unit = area.width() / sum(share for _, _, share in parts)
            for image, text, share in parts:
                area.setWidth(unit * share)
                if image is None:
                    painter.drawText(
                        area.adjusted(-em(), 0, em(), -em()), Qt.AlignmentFlag.AlignCenter, text
                    )
                else:
                    draw_picture(painter, area, image, abridged_within(text, data.names))
                area.moveLeft(area.right())


class PixelContributions(QWidget):
    """The image that the bars are about, and what each of its pixels adds to a class's score."""

    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="Pixels' contributions")
        self.document, self.selection = session.document, session.selection
        self.setFixedWidth(9 * em())
        Description(self, self._in_words)

    def _votes(self) -> tuple[np.ndarray, str]:
        """What each pixel adds to a class's score, and the name of that class."""
        run, x = self.document.run, self.selection.subject[1].point
        plane = self.selection.plane_for(x)
        weights = run.model.feature_map.weights_near(x, run.model.weights[plane])
        name = run.data.class_names[run.learner.plane_classes[plane]]
        return weights * (x - run.learner.scaling.centre), name

    def _in_words(self) -> str:
        run = self.document.run
        if not (run.data.image_shape and run.learner.classifies) or run.model.is_blank:
            return "No pixel counts yet."
        votes, name = self._votes()
        most, least = strongest_regions(votes, run.data.image_shape)
        return f"The {most} of this image adds most to the score of {name}, and the {least} least."

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        run, x = self.document.run, self.selection.subject[1].point
        if not (shape := run.data.image_shape) or not run.learner.classifies:
            return
        votes, name = self._votes()
        half = QRectF(0, 0, self.width(), self.height() / 2)
        with QPainter(self) as painter:
            draw_picture(painter, half, image_of(x, shape, run.data.brightest), "this image")
            lower = half.translated(0, half.height())
            draw_picture(
                painter,
                lower,
                signed_image(votes.reshape(shape).sum(axis=2), (*shape[:2], 1)),
                f"votes for {abridged(name, 14)}",
            )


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


class ImageGallery(QListView):
    def __init__(self, session: Session) -> None:
        super().__init__(flow=QListView.Flow.LeftToRight, isWrapping=True, uniformItemSizes=True)
        self.session = session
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
        """Show the images that `score` is of, in one of the ORDERS, and return a caption."""
        self.score, cell = score, self.session.selection.cell
        if score is None:
            self.images.present(np.empty(0, int), np.empty(0, bool))
            return "Images"
        name = cell[0] if cell else next(iter(score.held_out), "training")
        predictions, names = getattr(score, name), score.examples.data.class_names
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
            which = f": {called(names[cell[1]])} taken for {called(names[cell[2]])}"
        self.images.present(predictions.rows[places[:MOST_IMAGES]], wrong[places[:MOST_IMAGES]])
        self.viewport().update()
        count = f"{len(places):,}"
        if len(places) > MOST_IMAGES:
            count = f"{MOST_IMAGES:,} of {count}"
        return f"{count} {name} images at step {score.step:,}{which}"

    def leaveEvent(self, event: QEvent) -> None:
        self.session.selection.point_at(None)

    def _rows_at(self, index: QModelIndex) -> np.ndarray:
        """The data's row for a thumbnail, or no row while the gallery is behind an edit."""
        current = (
            self.score and self.score.examples is self.session.document.examples and index.isValid()
        )
        return self.images.rows[[index.row()] if current else []]

    def _point_at(self, index: QModelIndex) -> None:
        for at in self._rows_at(index).tolist():
            self.session.selection.point_at(Pointer(self.session.document.examples.shown.X[at], at))

    def _select(self, index: QModelIndex) -> None:
        self.session.selection.select(self._rows_at(index), self.session.selection.cell)

    def _show_menu(self, place: QPoint) -> None:
        if len(rows := self._rows_at(self.indexAt(place))):
            show_point_menu(self, self.session, rows, self.viewport().mapToGlobal(place))


class _Thumbnail(QStyledItemDelegate):
    def __init__(self, gallery: ImageGallery) -> None:
        super().__init__(gallery)
        self._gallery = gallery

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(round(3.8 * em()), round(3.8 * em()))

    @guarded
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        gallery, area = self._gallery, QRectF(option.rect).adjusted(1, 1, -1, -1)
        if gallery.score and (shape := (data := gallery.score.examples.data).image_shape):
            row = gallery.images.rows[index.row()]
            place = draw_picture(painter, area, image_of(data.X[row], shape, data.brightest))
            chosen = row in gallery.session.selection.rows or (
                gallery.hasFocus() and index == gallery.currentIndex()
            )
            if chosen or gallery.images.wrong[index.row()]:
                painter.setPen(QPen(QColor(scheme().accent if chosen else scheme().wrong), 3))
                painter.drawRect(place)


class ImagesView(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.templates = WeightImages(session)
        self.step = StepInPictures(session)
        self.votes = PixelContributions(session)
        self.gallery = ImageGallery(session)
        self.order = DropDown("Order of the gallery", "How to sort the images", self._fill_gallery)
        self.order.present(ORDERS, "listed")
        self.order.setMinimumWidth(7 * em())
        self.order.setMaximumWidth(14 * em())
        self.legend, self.caption = label(role="muted"), Note("What the gallery holds")
        self.legend.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        heading = row(self.caption, self.order, shares=(3, 2))
        lower = row(column(heading, self.gallery, spacing=3), self.votes)
        self.picture = boxed(
            column(self.legend, self.templates, divider(), self.step, spacing=3, shares=(0, 1))
        )
        self._layout = column(self.picture, divider(), lower, spacing=3)
        self.setLayout(self._layout)
        self._shown: object = None
        # Images that changed places at every step could not be looked at.
        self._later = QTimer(self, singleShot=True, interval=600)
        self._later.timeout.connect(self._fill_gallery)
        self.selection.pointed.connect(self._follow_pointer)

    def refresh(self) -> None:
        data, score = self.document.run.data, self.document.snapshot.score
        if not data.image_shape:
            return
        grey = data.image_shape[2] == 1
        whose, total = (
            ("hidden unit", "sum") if self.document.run.settings.hidden else ("class", "score")
        )
        scale = (
            f"red raises its {total}, blue lowers it" if grey else f"colours that raise its {total}"
        )
        self.legend.setText(f"Each {whose}'s weights: {scale}.")
        many = len(self.document.run.learner.stage_names[1]) > 20
        self._layout.setStretch(0, 2 if many else 1)
        self._layout.setStretch(2, 1)
        self.step.setFixedHeight(max(6 * em(), self.height() // (7 if many else 5)))
        for picture in (self.templates, self.step, self.votes):
            picture.update()
        stale = (
            self.gallery.score is None or self.gallery.score.examples is not self.document.examples
        )
        if stale or not self.session.player.running:
            self._fill_gallery()
        elif score and not score.sampled and not self._later.isActive():
            self._later.start()

    def _follow_pointer(self) -> None:
        self.votes.update()
        self.gallery.viewport().update()
        if self.isVisible():
            self._fill_gallery(keep_score=True)

    def _fill_gallery(self, _: object = None, keep_score: bool = False) -> None:
        """Show the newest score of all the rows. A score of a sample would hold other images."""
        score, old = self.document.snapshot.score, self.gallery.score
        if (
            old
            and old.examples is self.document.examples
            and (keep_score or not score or score.sampled)
        ):
            score = old
        if not self.document.run.data.image_shape or (
            score and score.examples is not self.document.examples
        ):
            score = None
        if self._shown != (shown := (score, self.order.value, self.selection.cell)):
            self._shown = shown
            self.caption.present(self.gallery.present(score, self.order.value), muted=True)

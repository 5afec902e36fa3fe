"""Each class's weights as a picture, and one step worked out in pictures."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from linclass_gui.base.numerals import operand
from linclass_gui.session.selection import Unit
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.pictures import draw_picture, image_of, signed_image
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, scheme
from linclass_gui.ui.widgets.basics import tooltip


def _fitted(painter: QPainter, area: QRectF, name: str, lead: str = "") -> str:
    """A caption for `area`. A long name loses its middle, as similar names differ at an end."""
    metrics = painter.fontMetrics()
    room = int(area.width()) - metrics.horizontalAdvance(lead) - 4
    return lead + metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)


class Templates(QWidget):
    """The first weights of each class or hidden unit, as a picture. A click on one follows it."""

    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="Weights as pictures")
        self.document, self.selection = session.document, session.selection
        self.setMinimumHeight(5 * em())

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
                    _fitted(painter, cell, name if self._has_captions else ""),
                )
                if plane == self._followed:
                    painter.setPen(QColor(scheme().accent))
                    painter.drawRects([place, place.adjusted(-1, -1, 1, 1)])

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        plane = self._plane_at(event)
        if plane is None or plane == self._followed:
            self.selection.follow(None)
        elif self.document.run.settings.hidden:
            self.selection.follow_unit(Unit(0, plane))
        else:
            self.selection.follow(plane)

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
        self.document, self.selection, self.top = session.document, session.selection, 255
        self.setMinimumHeight(5 * em())

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        explanation, area = self.document.snapshot.explanation, QRectF(self.rect())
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
            old, _, new = explanation.move(plane)
            limit = float(max(abs(old).max(), abs(new).max()))
            name = explanation.owners[plane]
            error = operand(update.errors[0, plane])
            if update.errors[0, plane] < 0:
                error = f"({error})"
            gain = f"+ {operand(update.rate)}\n× {error} ×"
            pull, what = (
                update.scaling.apply(data.X[update.rows[0]]),
                "image − mean" if settings.standardize and settings.bias else "image",
            )
            if explanation.is_batch:
                gain, pull, what = (
                    f"+ {operand(update.rate)} ×",
                    update.pull[plane],
                    "mean(error × x)",
                )
            kept = f"{operand(1 - update.rate * settings.l2)}\n×" if settings.l2 else ""
            parts = [
                (
                    image_of(data.X[update.rows[0]], shape, self.top),
                    f"sample: {data.class_names[explanation.labels[0]]}",
                    1.0,
                ),
                (None, kept, 0.55 if kept else 0.05),
                (signed_image(old, shape, limit), f"w of {name}", 1.0),
                (None, gain, 1.05),
                (signed_image(pull, shape), what, 1.35),
                (None, "then\nL1 →", 0.6) if explanation.shrink else (None, "=", 0.25),
                (signed_image(new, shape, limit), "new w", 1.0),
            ]
            unit = area.width() / sum(share for _, _, share in parts)
            for image, text, share in parts:
                area.setWidth(unit * share)
                if image is None:
                    painter.drawText(
                        area.adjusted(-em(), 0, em(), -em()), Qt.AlignmentFlag.AlignCenter, text
                    )
                else:
                    draw_picture(painter, area, image, _fitted(painter, area, text))
                area.moveLeft(area.right())


class Votes(QWidget):
    """The image that the bars are about, and what each of its pixels adds to a class's score."""

    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="Pixels' votes")
        self.document, self.selection, self.top = session.document, session.selection, 255
        self.setFixedWidth(9 * em())

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        run, x = self.document.run, self.selection.subject[1].point
        if not (shape := run.data.image_shape) or not run.learner.classifies:
            return
        plane = self.selection.plane_for(x)
        weights = run.model.feature_map.weights_near(x, run.model.weights[plane])
        votes = (weights * (x - run.learner.scaling.centre)).reshape(shape).sum(axis=2)
        name = run.data.class_names[run.learner.plane_classes[plane]]
        half = QRectF(0, 0, self.width(), self.height() / 2)
        with QPainter(self) as painter:
            draw_picture(painter, half, image_of(x, shape, self.top), "this image")
            lower = half.translated(0, half.height())
            draw_picture(
                painter,
                lower,
                signed_image(votes, (*shape[:2], 1)),
                _fitted(painter, lower, name, "votes for "),
            )

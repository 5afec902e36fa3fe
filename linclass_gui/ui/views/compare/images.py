"""Compared runs on images: each run's weights as pictures, and some images to point at."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent

from linclass_gui.core.geometry import Box
from linclass_gui.runs.run import Run
from linclass_gui.session.selection import Pointer
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.drawing.pictures import draw_picture, image_of, signed_image
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em
from linclass_gui.ui.views.compare.cells import cells_in, draw_titles
from linclass_gui.ui.widgets.observer import Observer

MOST_PLANES = 20


class Templates(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("The runs' weights")
        self.setMouseTracking(True)
        self._strip_height = 5.5  # ems

    def refresh(self) -> None:
        self.update()

    def prepare_for_export(self) -> None:
        self._strip_height = 0

    @property
    def cells(self) -> list[QRectF]:
        room = QRectF(self.rect()).adjusted(4, 0, -4, -self._strip_height * em())
        return cells_in(room, len(self.document.experiment.runs), self.fontMetrics().height() + 8)

    @property
    def strip(self) -> dict[int, QRectF]:
        """Some test images, or else training ones: each one's row, and its place."""
        examples, side = self.document.examples, 3.6 * em()
        rows = examples.test_rows if len(examples.test_rows) else examples.training_rows
        count = min(len(rows), int(self.width() / side)) if self._strip_height else 0
        chosen = rows[np.linspace(0, len(rows) - 1, count).astype(int)].tolist()
        return {
            row: QRectF(n * side, self.height() - side, side, side) for n, row in enumerate(chosen)
        }

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        data = self.document.run.data
        if not data.image_shape:
            return
        with QPainter(self) as painter:
            canvases = [Canvas(painter, Coordinates(Box(0, 1, 0, 1), cell)) for cell in self.cells]
            for canvas, run in zip(canvases, self.document.experiment.runs, strict=True):
                if run.learner.classifies:
                    _draw_weights(canvas, run, data.image_shape)
            draw_titles(canvases, self.document.frame)
            for row, place in self.strip.items():
                draw_picture(
                    painter,
                    place,
                    image_of(data.X[row], data.image_shape, self.document.table.brightest),
                )
            if self._strip_height:
                painter.setPen(canvases[0].colours.muted)
                painter.drawText(
                    2,
                    round(self.height() - 3.9 * em()),
                    "Point at an image to see what each run says.",
                )

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        X, rows = self.document.examples.shown.X, self.strip.items()
        under = (Pointer(X[row], row) for row, place in rows if place.contains(event.position()))
        self.selection.point_at(next(under, None))

    @guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        for index, cell in enumerate(self.cells):
            if cell.contains(event.position()):
                self.comparer.look_at(index)
                return

    def leaveEvent(self, event: QEvent) -> None:
        self.selection.point_at(None)


def _draw_weights(canvas: Canvas, run: Run, shape: tuple[int, int, int]) -> None:
    area, line = canvas.coordinates.area, canvas.painter.fontMetrics().height()
    pictures, names = run.model.all_layers[0].weights[:MOST_PLANES], run.learner.stage_names[1]

    def side(columns: int) -> float:
        return min(
            area.width() / columns, area.height() / math.ceil(len(pictures) / columns) - line
        )

    columns = max(range(1, len(pictures) + 1), key=side)
    width, height = side(columns), side(columns) + line
    for index, (weights, name) in enumerate(zip(pictures, names, strict=False)):
        down, across = divmod(index, columns)
        place = QRectF(area.left() + across * width, area.top() + down * height, width, height)
        draw_picture(canvas.painter, place, signed_image(weights, shape), name)

"""A small picture of a dataset."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from linclass_gui.analysis.projections import some_rows
from linclass_gui.core.geometry import Box
from linclass_gui.data.dataset import Dataset
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.drawing.pictures import draw_picture, image_of
from linclass_gui.ui.theme import class_colour, scheme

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
            for place, label in zip(places, data.y[rows], strict=True):
                canvas.dot(place, class_colour(data.class_ids[label]), radius)
    return QIcon(picture)


def word_thumbnail(text: str) -> QIcon:
    """For what has no points to show yet."""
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

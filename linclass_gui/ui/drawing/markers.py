"""A class's marker: a colour and a shape, the same in every view."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from linclass_gui.ui.theme import class_colour, is_figure, scheme

MOST_OUTLINES = 400  # more points than this are stamped from small pictures
MOST_STAMPS = 5_000  # and more than this become dots

# Corners, how far the shape is turned, its radius, and the radius between the corners.
_SHAPES = [
    (4, 45, 1.25, None),
    (3, 0, 1.35, None),
    (4, 0, 1.3, None),
    (3, 180, 1.35, None),
    (5, 0, 1.45, 0.7),
    (4, 45, 1.5, 0.6),
    (5, 0, 1.15, None),
]


@lru_cache(maxsize=64)
def _outline(shape: int, radius: float) -> QPainterPath:
    path = QPainterPath()
    if shape == 0:
        path.addEllipse(QPointF(), radius, radius)
        return path
    corners, turn, outer, inner = _SHAPES[shape - 1]
    radii = [outer, inner] * corners if inner else [outer] * corners
    points = []
    for index, length in enumerate(radii):
        angle = math.radians(turn + 360 * index / len(radii))
        points.append(QPointF(math.sin(angle), -math.cos(angle)) * radius * length)
    path.addPolygon(QPolygonF(points))
    path.closeSubpath()
    return path


def draw_marker(
    painter: QPainter, centre: QPointF, class_id: int, radius: float, hollow: bool = False
) -> None:
    colour, paper = class_colour(class_id), QColor(scheme().paper)
    painter.setPen(QPen(colour, radius / 3) if hollow else QPen(paper, radius / 7))
    painter.setBrush(paper if hollow else colour)
    shape = class_id % (len(_SHAPES) + 1)
    painter.drawPath(_outline(shape, radius * (0.9 if hollow else 1)).translated(centre))


def marker_icon(class_id: int) -> QIcon:
    icon = QIcon()
    for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # Qt would tint a selected one.
        icon.addPixmap(_stamp(class_id, 12, False, 1, scheme().paper), mode)
    return icon


@lru_cache(maxsize=2048)
def _stamp(class_id: int, radius: float, hollow: bool, ratio: float, paper: str) -> QPixmap:
    side = math.ceil(3.4 * radius * ratio)
    picture = QPixmap(side, side)
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_marker(painter, QPointF(side, side) / 2 / ratio, class_id, radius, hollow)
    return picture


def draw_points(
    painter: QPainter,
    area: QRectF,
    pixels: np.ndarray,
    labels: np.ndarray,
    class_ids: tuple[int, ...],
    hollow: np.ndarray,
    radius: float,
) -> None:
    """Every one of the points `pixels` (n, 2) that is in `area`, however many they are."""
    inside = within(pixels, area.adjusted(-radius, -radius, radius, radius))
    count = np.count_nonzero(inside)
    if count > MOST_STAMPS:
        palette = np.array([class_colour(each).rgba() for each in class_ids], np.uint32)
        draw_dots(painter, area, pixels, palette.take(labels), 2 if count < 150_000 else 1)
        return
    points = zip(
        pixels[inside].tolist(), labels[inside].tolist(), hollow[inside].tolist(), strict=True
    )
    if count > MOST_OUTLINES:
        radius *= 0.7
    if count <= MOST_OUTLINES or is_figure():  # A figure may have no pixels to stamp.
        for (x, y), label, is_hollow in points:
            draw_marker(painter, QPointF(x, y), class_ids[label], radius, is_hollow)
        return
    ratio, paper = painter.device().devicePixelRatio(), scheme().paper
    for (x, y), label, is_hollow in points:
        stamp = _stamp(class_ids[label], radius, is_hollow, ratio, paper)
        painter.drawPixmap(QPointF(x - 1.7 * radius, y - 1.7 * radius), stamp)


def within(pixels: np.ndarray, area: QRectF) -> np.ndarray:
    x, y = pixels.T
    return (x >= area.left()) & (x < area.right()) & (y >= area.top()) & (y < area.bottom())


def draw_dots(
    painter: QPainter, area: QRectF, pixels: np.ndarray, colours: np.ndarray | int, size: int
) -> None:
    """Many points at once, as squares of `size` pixels in one picture. Colours are ARGB."""
    # The picture has a border one dot wide, on which all the points outside the area land.
    width, height = int(area.width() / size) + 3, int(area.height() / size) + 3
    corner = area.left() - size, area.top() - size
    with np.errstate(over="ignore"):  # What is infinitely far off lands on the border too.
        cells = np.subtract(pixels, corner, np.empty(pixels.shape, np.float32, "F"))
    cells /= size
    x, y = (
        column.clip(0, end - 1, column).astype(np.int32)
        for column, end in zip(cells.T, (width, height), strict=True)
    )
    y *= width
    y += x
    dots = np.zeros(height * width, np.uint32)
    dots[y] = colours
    picture = QImage(dots.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
    inner = QRectF(1, 1, width - 2, height - 2)
    painter.drawImage(QRectF(area.topLeft(), QSizeF(inner.size() * size)), picture, inner)

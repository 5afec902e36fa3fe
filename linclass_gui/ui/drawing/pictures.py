"""Pixels and weights as Qt images."""

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from linclass_gui.ui.theme import scheme

Shape = tuple[int, int, int]

# From blue through white to red, which colour-blind readers can tell apart.
_STOPS = np.array([[33, 102, 172], [247, 247, 247], [178, 24, 43]])
MINUS, PLUS = "#3b7fc4", "#d0384a"  # for lines, on a light or a dark ground
_DIVERGING = np.column_stack(
    [np.interp(np.linspace(-1, 1, 255), [-1, 0, 1], channel) for channel in _STOPS.T]
).astype(np.uint8)


def image_of(pixels: np.ndarray, shape: Shape, top: int = 255) -> QImage:
    """`top` is the value of white."""
    height, width, channels = shape
    values = np.ascontiguousarray(
        pixels if top == 255 else (pixels * (255 / top)).clip(0, 255), np.uint8
    )
    kind = QImage.Format.Format_Grayscale8 if channels == 1 else QImage.Format.Format_RGB888
    return QImage(values.data, width, height, width * channels, kind).copy()


def signed_image(values: np.ndarray, shape: Shape, limit: float | None = None) -> QImage:
    """Grey images get red for plus and blue for minus; colour ones lie round a middle grey."""
    limit = limit or float(np.abs(values).max()) or 1.0
    levels = (values / limit * 127 + 127.5).clip(0, 254).astype(np.uint8)
    return image_of(_DIVERGING.take(levels, axis=0) if shape[2] == 1 else levels, (*shape[:2], 3))


def draw_picture(painter: QPainter, area: QRectF, image: QImage, caption: str = "") -> QRectF:
    """As large as fits above its caption, with its pixels left square. Gives where it went."""
    line = painter.fontMetrics().height() * bool(caption)
    room = area.adjusted(2, 2, -2, -2 - line)
    place = QRectF(
        room.topLeft(), QSizeF(image.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
    )
    place.moveCenter(room.center())
    place = QRectF(place.toRect())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, place.width() < image.width())
    painter.drawImage(place, image)
    painter.setPen(QColor(scheme().rule))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(place)
    if caption:
        painter.setPen(QColor(scheme().ink))
        text = painter.fontMetrics().elidedText(
            caption, Qt.TextElideMode.ElideRight, int(area.width())
        )
        below = QRectF(area.left(), place.bottom() + 1, area.width(), line)
        painter.drawText(below, Qt.AlignmentFlag.AlignCenter, text)
    return place

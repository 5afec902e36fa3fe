"""A part of a picture that seldom changes, kept as pixels so that each frame need not redraw it."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPixmap

from linclass_gui.ui.drawing.canvas import Canvas


class Backdrop:
    def __init__(self) -> None:
        self._key: object = None
        self._pixels = QPixmap()

    def draw(
        self, canvas: Canvas, size: QSize, key: object, draw: Callable[[Canvas], None]
    ) -> None:
        """Call `draw` only when `key` changes. With None, as for a figure, nothing is kept."""
        if key is None:
            draw(canvas)
            return
        ratio = canvas.painter.device().devicePixelRatioF()
        if self._key != (
            key := (key, size, ratio, canvas.coordinates, canvas.colours, canvas.zoom)
        ):
            self._key, self._pixels = key, QPixmap(size * ratio)
            self._pixels.setDevicePixelRatio(ratio)
            self._pixels.fill(Qt.GlobalColor.transparent)
            with QPainter(self._pixels) as painter:
                draw(Canvas(painter, canvas.coordinates))
        canvas.painter.drawPixmap(0, 0, self._pixels)

"""What is drawn as an image: pixels, weights, the classes' shaded regions and typeset formulas."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from linclass_gui.analysis.slices import Grid, Slice
from linclass_gui.teaching.markup import formula_as_svg
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.drawing.text import ruler
from linclass_gui.ui.theme import class_colour, scheme

Shape = tuple[int, int, int]


def _diverging(minus: Sequence[int], plus: Sequence[int]) -> np.ndarray:
    """255 colours as RGB, with white in the middle."""
    channels = zip(minus, [247] * 3, plus, strict=True)
    levels = [np.interp(np.linspace(-1, 1, 255), [-1, 0, 1], stops) for stops in channels]
    return np.column_stack(levels).astype(np.uint8)


# From blue through white to red, which colour-blind readers can tell apart.
BLUE_RED = _diverging((33, 102, 172), (178, 24, 43))
# For pictures beside a plot, where blue and red would be taken for classes
GREY_PURPLE = _diverging((70, 70, 70), (84, 39, 160))


def image_of(pixels: np.ndarray, shape: Shape, top: int = 255) -> QImage:
    """An image of `pixels`, in which `top` is the value of white."""
    height, width, channels = shape
    values = np.ascontiguousarray(
        pixels if top == 255 else (pixels * (255 / top)).clip(0, 255), np.uint8
    )
    kind = QImage.Format.Format_Grayscale8 if channels == 1 else QImage.Format.Format_RGB888
    image = QImage(values.data, width, height, width * channels, kind)
    return image.convertToFormat(QImage.Format.Format_RGB32)  # which Qt draws fastest


def signed_image(
    values: np.ndarray, shape: Shape, limit: float | None = None, colours: np.ndarray = BLUE_RED
) -> QImage:
    """Grey images get `colours`, from minus to plus. Colour ones lie round a middle grey."""
    limit = limit or float(np.abs(values).max()) or 1.0
    levels = (values / limit * 127 + 127.5).clip(0, 254).astype(np.uint8)
    return image_of(colours.take(levels, axis=0) if shape[2] == 1 else levels, (*shape[:2], 3))


def draw_card(painter: QPainter, whole: QRect) -> QRectF:
    """Draw the rounded card behind a picture of the step, and give the room on it."""
    card = QRectF(whole).adjusted(0.5, 0.5, -0.5, -0.5)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(scheme().rule))
    painter.setBrush(QColor(scheme().paper))
    painter.drawRoundedRect(card, 4, 4)
    return card.adjusted(6, 4, -6, -4)


def draw_picture(painter: QPainter, area: QRectF, image: QImage, caption: str = "") -> QRectF:
    """As large as fits above its caption, with its pixels left square. Gives where it went."""
    lines = ruler(painter.font()).wrap(caption, area.width()) if caption else []
    line = len(lines) * painter.fontMetrics().lineSpacing()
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
        below = QRectF(area.left(), place.bottom() + 1, area.width(), line)
        painter.drawText(below, Qt.AlignmentFlag.AlignCenter, "\n".join(lines))
    return place


_LEVELS = 64


def grid_over(coordinates: Coordinates, classes: int) -> Grid:
    """A grid that is fine enough for a smooth picture, and no finer."""
    area = coordinates.area
    cell = max(6.0, (area.width() * area.height() * classes / 100_000) ** 0.5)
    return coordinates.box, int(area.width() / cell) + 2, int(area.height() / cell) + 2


def boundaries_in(coordinates: Coordinates, deciding: Slice) -> Sequence[np.ndarray]:
    return deciding.boundaries(grid_over(coordinates, max(2, len(deciding.model.bias))))


def draw_regions(canvas: Canvas, deciding: Slice, class_ids: tuple[int, ...]) -> None:
    """Shade each place by the class that wins there, and by how clearly it wins."""
    scores = deciding.scores(grid_over(canvas.coordinates, len(class_ids)))
    if not scores.any():
        return
    best, second = scores[0], np.full_like(scores[0], -np.inf)
    winner = np.zeros(best.shape, np.intp)
    for index in range(1, len(scores)):
        winner[scores[index] > best] = index
        second = np.maximum(second, np.minimum(best, scores[index]))
        best = np.maximum(best, scores[index])
    # Between the two likeliest classes, this is the difference of their probabilities.
    margin = np.tanh((best - second).clip(max=50).astype(np.float32) / 2)
    shades = _shades(class_ids, canvas.colours.paper)
    canvas.picture(shades.take(winner * _LEVELS + (margin * (_LEVELS - 1)).astype(np.intp)))


@lru_cache(maxsize=4)
def _shades(class_ids: tuple[int, ...], paper: str) -> np.ndarray:
    """(classes, levels) of 0xffRRGGBB, from nearly the paper to a light wash of the class."""
    colours = np.array([class_colour(each).getRgb() for each in class_ids])[:, None, :3]
    ground = np.array(QColor(paper).getRgb())[:3]
    mixed = ground + (colours - ground) * np.linspace(0.06, 0.3, _LEVELS)[:, None]
    return (mixed.round() @ [0x10000, 0x100, 1] + 0xFF000000).astype(np.uint32)


class Typeset:
    def __init__(self, latex: str, colour: str) -> None:
        self._drawing = QSvgRenderer(formula_as_svg(latex, colour))
        self.width = self._drawing.viewBoxF().width() / 100  # for a type size of 1

    def draw(self, painter: QPainter, start: QPointF, size: float) -> None:
        """`start` is the left end of the baseline, and `size` the type size in pixels."""
        box, scale = self._drawing.viewBoxF(), size / 100
        place = QRectF(start + QPointF(0, box.top() * scale), box.size() * scale)
        self._drawing.render(painter, place)


@lru_cache(maxsize=256)
def typeset(latex: str, colour: str) -> Typeset:
    return Typeset(latex, colour)

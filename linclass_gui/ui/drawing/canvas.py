"""Draw in the data's coordinates, with pens, labels and text that are measured in pixels."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QImage,
    QPaintEngine,
    QPainter,
    QPen,
    QPixmap,
    QPolygonF,
)
from PySide6.QtWidgets import QApplication

from linclass_gui.core.geometry import Box
from linclass_gui.ui.drawing.markers import MOST_STAMPS, within
from linclass_gui.ui.drawing.text import ruler
from linclass_gui.ui.theme import em, faded, is_figure, scheme

MOST_RINGS, SAMPLED_RINGS = 400, 100
_FAR = 1e6  # pixels: Qt draws nothing sensible beyond this


@dataclass(frozen=True)
class Coordinates:
    """The part `box` of the data's plane, shown in the pixels `area`."""

    box: Box
    area: QRectF

    @cached_property
    def scale(self) -> np.ndarray:
        """Pixels for one unit along each axis."""
        left, right, bottom, top = self.box
        return np.array([self.area.width() / (right - left), self.area.height() / (bottom - top)])

    def to_pixels(self, points: np.ndarray) -> np.ndarray:
        pixels = points - self._corner
        pixels *= self.scale  # in place, as there may be a million
        pixels += self._corner_pixel
        return pixels

    def to_data(self, pixels: np.ndarray) -> np.ndarray:
        return (pixels - self._corner_pixel) / self.scale + self._corner

    @cached_property
    def _corner(self) -> np.ndarray:
        return np.array([self.box.left, self.box.top], float)

    @cached_property
    def _corner_pixel(self) -> np.ndarray:
        return np.array([self.area.left(), self.area.top()])

    def near(self, places: np.ndarray, pixel: np.ndarray, reach: float) -> np.ndarray:
        """Which `places` are within `reach` pixels: nearest first and, among equals, topmost."""
        (x, y), (across, up) = self.to_data(pixel), np.abs(reach / self.scale)
        square = np.flatnonzero(Box(x - across, x + across, y - up, y + up).contains(places))[::-1]
        distances = np.hypot(*(self.to_pixels(places[square]) - pixel).T)
        close = distances <= reach
        return square[close][np.argsort(distances[close], kind="stable")]

    def rounded(self, points: np.ndarray) -> np.ndarray:
        """Round places to the decimals that a pixel can tell apart, so that sums stay short."""
        places = np.round(np.log10(np.abs(self.scale))).astype(int)
        return np.stack([points[..., axis].round(places[axis]) + 0.0 for axis in (0, 1)], axis=-1)


class Canvas:
    """A painter that takes places in the data's units, and widths in pixels."""

    def __init__(self, painter: QPainter, coordinates: Coordinates) -> None:
        self.painter, self.coordinates, self.box = painter, coordinates, coordinates.box
        self.colours = scheme()
        self.zoom = em() / 12  # Lines and markers grow with the type.
        self._is_figure = is_figure()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    @cached_property
    def _labels(self) -> "LabelPlaces":
        return LabelPlaces(self.coordinates.area.adjusted(2, 2, -2, -2), self.zoom, self._is_figure)

    @classmethod
    def in_pixels(cls, painter: QPainter, area: QRectF | None = None) -> "Canvas":
        """For a picture that has no data's units."""
        return cls(painter, Coordinates(Box(0, 1, 0, 1), area or QRectF()))

    def place(self, point: np.ndarray) -> QPointF:
        x, y = self.coordinates.to_pixels(np.asarray(point, float)).tolist()
        return QPointF(min(max(x, -_FAR), _FAR), min(max(y, -_FAR), _FAR))

    def use_pen(self, colour: QColor | str, width: float, dashed: bool = False) -> None:
        pen = QPen(QColor(colour), width * self.zoom, c=Qt.PenCapStyle.FlatCap)
        if dashed:
            pen.setDashPattern([5 / width, 4 / width])
        self.painter.setPen(pen)
        self.painter.setBrush(Qt.BrushStyle.NoBrush)

    def segments(
        self, ends: np.ndarray, colour: QColor | str, width: float, dashed: bool = False
    ) -> None:
        """Straight lines (n, 2, 2). Those with NaN for ends are left out."""
        self.use_pen(colour, width, dashed)
        pixels = self.coordinates.to_pixels(np.asarray(ends, float)).reshape(-1, 4)
        for line in pixels.tolist():
            if all(abs(each) < _FAR for each in line):
                self.painter.drawLine(QLineF(*line))

    def path(self, points: np.ndarray, colour: QColor | str, width: float) -> None:
        """Join `points` (n, 2), leaving out those with NaN."""
        self.use_pen(colour, width)
        self.painter.drawPolyline(self._polygon(points))

    def paths(
        self, paths: Sequence[np.ndarray], colour: QColor | str, width: float, dashed: bool = False
    ) -> None:
        """Lines or curves, each given by its points (n, 2)."""
        self.use_pen(colour, width, dashed)
        self.stroke(paths)

    def stroke(self, paths: Sequence[np.ndarray]) -> None:
        """Draw `paths` with the painter's present pen."""
        for polygon in map(self._polygon, paths):
            if polygon.size() == 2:  # Qt draws a line several times as fast as a polyline.
                self.painter.drawLine(polygon.first(), polygon.last())
            else:
                self.painter.drawPolyline(polygon)

    def use_dashes(self, colour: QColor | str, width: float, dashes: Sequence[float]) -> None:
        """`dashes` are the lengths of dash and gap in turn, in widths of the line."""
        self.use_pen(colour, width)
        pen = self.painter.pen()
        pen.setDashPattern(list(dashes))
        self.painter.setPen(pen)

    def trace(
        self, points: np.ndarray, colour: QColor | str, dashes: Sequence[float], width: float
    ) -> None:
        """A long, jagged curve. It is built of one-pixel lines, which Qt draws much faster."""
        if self._is_figure:  # which can take its time, and may have no pixels
            self.use_dashes(colour, width, dashes)
            self.stroke([points])
            return
        polygon, pixel = self._polygon(points), 1 / self.painter.device().devicePixelRatioF()
        pen = QPen(QColor(colour), 0)
        pen.setDashPattern([width * length / pixel for length in dashes])
        self.painter.setPen(pen)
        for shift in range(round(width * self.zoom / pixel)):
            self.painter.drawPolyline(polygon.translated(0, 0.8 * shift * pixel))

    def shade(self, outline: np.ndarray, colour: QColor | str) -> None:
        """Fill the shape whose corners are `outline` (n, 2)."""
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        self.painter.drawPolygon(self._polygon(outline))

    def _polygon(self, points: np.ndarray) -> QPolygonF:
        pixels = self.coordinates.to_pixels(points[np.isfinite(points).all(axis=1)])
        if not len(pixels):
            return QPolygonF()
        polygon = pg.functions.create_qpolygonf(len(pixels))
        pg.functions.ndarray_from_qpolygonf(polygon)[:] = pixels.clip(-_FAR, _FAR)
        return polygon

    def dot(self, point: np.ndarray, colour: QColor | str, radius: float) -> None:
        if np.isnan(point).any():
            return
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        self.painter.drawEllipse(self.place(point), radius * self.zoom, radius * self.zoom)

    def arrow(self, start: QPointF, end: QPointF, colour: QColor | str, width: float) -> None:
        shaft = QLineF(start, end)
        if not 1 < shaft.length() < _FAR:  # which is true of NaN too
            return
        back = (start - end) * min(1, min(4.5 * width, 6 + 2 * width) * self.zoom / shaft.length())
        side = QPointF(-back.y(), back.x()) * 0.45
        self.use_pen(colour, width)
        self.painter.drawLine(start, end + back * 0.8)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        self.painter.drawPolygon(QPolygonF([end, end + back + side, end + back - side]))

    def rings(self, points: np.ndarray, colour: QColor | str, radius: float, width: float) -> None:
        """Draw a ring round each of the `points` (n, 2) or, if they are a crowd, round a sample."""
        if not len(points):
            return
        pixels = self.coordinates.to_pixels(points)
        pixels = pixels[within(pixels, self.coordinates.area)]
        if len(pixels) > MOST_RINGS:  # Marking them all would hide the classes beneath.
            pixels, radius = pixels[:: len(pixels) // SAMPLED_RINGS], radius / 2
        self.use_pen(colour, width)
        for x, y in pixels.tolist():
            self.painter.drawEllipse(QPointF(x, y), radius * self.zoom, radius * self.zoom)

    def picture(self, rgb: np.ndarray, box: Box | None = None) -> None:
        """Stretch an image (rows, columns) of 0xffRRGGBB over `box`, or over the whole area."""
        image = QImage(rgb.data, rgb.shape[1], rgb.shape[0], QImage.Format.Format_RGB32)
        left, right, bottom, top = box or self.box
        place = QRectF(self.place(np.array([left, top])), self.place(np.array([right, bottom])))
        # A PDF's readers would show blocks. On screen, smoothing half the way is much faster.
        is_pdf = self.painter.paintEngine().type() == QPaintEngine.Type.Pdf
        factor = 6 if is_pdf else 1 if self._is_figure else 3
        image = image.scaled(image.size() * factor, mode=Qt.TransformationMode.SmoothTransformation)
        is_coarse = self._is_figure or place.width() > 3 * image.width()
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_coarse)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.drawImage(place, image)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def keep_clear(self, points: np.ndarray) -> None:
        """Have labels stay off these `points` (n, 2). On screen, a crowd would take too long."""
        if len(points) and (self._is_figure or len(points) <= MOST_STAMPS):
            self._labels.keep_clear(self.coordinates.to_pixels(points))

    def label(self, near: QPointF, text: str, colour: QColor | str | None = None) -> None:
        """Text beside a place, kept inside the area, off the points and off the other labels."""
        box, text, is_free = self._label_box(near, text)
        self.painter.setPen(QPen(QColor(colour), 1) if colour else Qt.PenStyle.NoPen)
        self.painter.setBrush(faded(self.colours.paper, 0.85))
        if is_free or not self._is_figure:
            self.painter.drawRoundedRect(box, 3, 3)
        self.painter.setPen(QColor(self.colours.ink))
        self.painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def name(self, near: QPointF, text: str, colour: QColor | str) -> None:
        """As `label`, but only the words, in the colour of the thing that they name."""
        box, text, _ = self._label_box(near, text)
        self.painter.setPen(QColor(colour))
        self.painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _label_box(self, near: QPointF, text: str) -> tuple[QRectF, str, bool]:
        area, measure = self.coordinates.area.adjusted(2, 2, -2, -2), ruler(self.painter.font())
        lines = measure.wrap(text, area.width() - 8)
        size = QSizeF(max(map(measure.width, lines)) + 8, len(lines) * measure.line + 2)
        box, is_free = self._labels.take(near, size)
        if self._is_figure and area.contains(near):
            self._lead_to(box, near)
        return box, "\n".join(lines), is_free

    def _lead_to(self, box: QRectF, near: QPointF) -> None:
        """A thin line from a label that had to go far, back to what it is about."""
        x = min(max(near.x(), box.left()), box.right())
        y = min(max(near.y(), box.top()), box.bottom())
        if (line := QLineF(QPointF(x, y), near)).length() > 2.5 * em():
            self.use_pen(faded(self.colours.muted, 0.7), 0.7)
            self.painter.drawLine(line)

    def label_along(self, ends: np.ndarray, side: np.ndarray, text: str, colour: QColor) -> None:
        """Text along a line (2, 2), on the side that the pixel vector `side` points to."""
        start, end = sorted(map(self.place, ends), key=QPointF.x)
        line, metrics = QLineF(start, end), self.painter.fontMetrics()
        above = line.dy() * side[0] - line.dx() * side[1] > 0
        length, height = metrics.horizontalAdvance(text), metrics.height()
        spare = line.length() - length - 2 * height  # At either end a slanted text would be cut.
        if spare < 0:
            return
        self.painter.save()
        self.painter.translate(start)
        self.painter.rotate(-line.angle())
        self.painter.setPen(colour)
        left = height + 0.85 * spare
        self.painter.drawText(QPointF(left, -4 if above else metrics.ascent() + 2), text)
        self.painter.restore()
        along = np.array([line.dx(), line.dy()]) / line.length()
        beside = np.array([along[1], -along[0]]) * (height / 2 + 1) * (1 if above else -1)
        distances = np.linspace(left + height / 2, left + length - height / 2, 8)[:, None]
        for x, y in (start.toTuple() + beside + distances * along - height / 2).tolist():
            self._labels.taken.append(QRectF(x, y, height, height))


# Where a label may go: to the right, left or middle of its place, and so many lines down
_BESIDE = [(side, down) for down in (0, -1, 1, -2, 2, -3, 3) for side in (1, -1, 0)]
_SPOTS = 40  # that are tried along each side of the area, when none beside its place is free


class LabelPlaces:
    """Finds a place for each label that covers no point and no other label, all in pixels.

    A `thorough` search, which is for figures, goes as far afield as it must.
    """

    def __init__(self, area: QRectF, zoom: float, thorough: bool) -> None:
        self._area, self._zoom, self._thorough = area, zoom, thorough
        self.taken: list[QRectF] = []
        self._xs = self._ys = np.empty(0)

    def keep_clear(self, pixels: np.ndarray) -> None:
        self._xs, self._ys = np.append(self._xs, pixels[:, 0]), np.append(self._ys, pixels[:, 1])

    def take(self, near: QPointF, size: QSizeF) -> tuple[QRectF, bool]:
        """The nearest free box of `size`, or else the least crowded, and whether it is free."""
        best, least = QRectF(), math.inf
        for x, y in self._middles(near, size):
            box = self._box_at(x, y, size)
            cost = 100 * sum(map(box.intersects, self.taken))
            if cost < least and (cost := cost + self._points_under(box)) < least:
                best, least = box, cost
            if not least:
                break
        self.taken.append(best)
        return best, not least

    def _middles(self, near: QPointF, size: QSizeF) -> Iterator[Sequence[float]]:
        x, y = near.x(), near.y()
        across, line = size.width() / 2 + 7 * self._zoom, size.height() + 1
        yield from ((x + side * across, y + down * line) for side, down in _BESIDE)
        if self._thorough:
            shares = np.mgrid[0 : 1 : _SPOTS * 1j, 0 : 1 : _SPOTS * 1j].reshape(2, -1).T
            spots = self._area.topLeft().toTuple() + shares * self._area.size().toTuple()
            yield from sorted(spots.tolist(), key=lambda spot: math.dist(spot, (x, y)))

    def _box_at(self, x: float, y: float, size: QSizeF) -> QRectF:
        """The box with this middle, moved into the area."""
        area, width, height = self._area, size.width(), size.height()
        left = max(area.left(), min(x - width / 2, area.right() - width))
        top = max(area.top(), min(y - height / 2, area.bottom() - height))
        return QRectF(left, top, width, height)

    def _points_under(self, box: QRectF) -> int:
        gap = (11 if self._thorough else 6) * self._zoom
        ys = self._ys[(self._xs > box.left() - gap) & (self._xs < box.right() + gap)]
        return int(np.count_nonzero((ys > box.top() - gap) & (ys < box.bottom() + gap)))


class Backdrop:
    """A part of a picture that seldom changes, kept as pixels between frames."""

    def __init__(self) -> None:
        self._key: object = None
        self._pixels = QPixmap()

    def draw(
        self, canvas: Canvas, size: QSize, key: object, draw: Callable[[Canvas], None]
    ) -> None:
        """Call `draw` only when `key` changes. A figure keeps nothing, as it may be vectors."""
        if is_figure():
            draw(canvas)
            return
        ratio = canvas.painter.device().devicePixelRatioF()
        key = key, size, ratio, canvas.coordinates, canvas.colours, canvas.zoom
        if key != self._key:
            self._key, self._pixels = key, QPixmap(size * ratio)
            self._pixels.setDevicePixelRatio(ratio)
            self._pixels.fill(Qt.GlobalColor.transparent)
            with QPainter(self._pixels) as painter:
                draw(Canvas(painter, canvas.coordinates))
        canvas.painter.drawPixmap(0, 0, self._pixels)


def elided(text: str, width: float, font: QFont | None = None) -> str:
    """A user's name within `width` pixels. It loses its middle, as names differ at an end."""
    metrics = QFontMetrics(font or QApplication.font())
    return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(width))

"""Where to put a label so that it covers no point and no other label. All is in pixels."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

# Where a label may go: to the right, left or middle of its place, and so many lines down
_BESIDE = np.array([(side, down) for down in (0, -1, 1, -2, 2, -3, 3) for side in (1, -1, 0)])
_SPOTS = 40  # that are tried along each side of the area, when none beside its place is free
_CELL = 3  # A crowd's points count as one in each square of this side.


class LabelPlaces:
    """A `thorough` search, which is for figures, goes as far afield as it must."""

    def __init__(self, area: QRectF, zoom: float, thorough: bool) -> None:
        self._area, self._zoom, self._thorough = area, zoom, thorough
        self._labels = np.empty((0, 4))  # the middle and the size of each
        self._points: list[np.ndarray] = []

    def keep_clear(self, pixels: np.ndarray) -> None:
        self._points.append(pixels)

    def take(self, near: QPointF, size: np.ndarray) -> tuple[QRectF, bool]:
        """The best box of `size` that is left, and whether it is free of points."""
        points, place = self._points_in_view(), np.array(near.toTuple())
        middles = self._inside(place + _BESIDE * [size[0] / 2 + 7 * self._zoom, size[1] + 1], size)
        costs = self._costs(middles, size, points)
        if self._thorough and costs.min() > 0:
            shares = np.mgrid[0 : 1 : _SPOTS * 1j, 0 : 1 : _SPOTS * 1j].reshape(2, -1).T
            spots = self._area.topLeft().toTuple() + shares * self._area.size().toTuple()
            middles = self._inside(spots, size)
            middles = middles[np.argsort(np.hypot(*(middles - place).T))]
            costs = np.concatenate([self._costs(m, size, points) for m in np.split(middles, 20)])
        middle = middles[costs.argmin()]
        self._labels = np.vstack([self._labels, [*middle, *size]])
        return QRectF(*(middle - size / 2).tolist(), *size.tolist()), bool(costs.min() == 0)

    def _points_in_view(self) -> np.ndarray:
        points = np.vstack([np.empty((0, 2)), *self._points])
        if not self._thorough:
            return points
        reach = np.array(self._area.size().toTuple()) / 2 + 20
        points = points[(np.abs(points - self._area.center().toTuple()) < reach).all(axis=1)]
        cells = np.unique((points / _CELL).round() @ [1, 1j])
        return np.column_stack([cells.real, cells.imag]) * _CELL

    def _inside(self, middles: np.ndarray, size: np.ndarray) -> np.ndarray:
        middles = np.minimum(middles, self._area.bottomRight().toTuple() - size / 2)
        return np.maximum(middles, self._area.topLeft().toTuple() + size / 2)

    def _costs(self, middles: np.ndarray, size: np.ndarray, points: np.ndarray) -> np.ndarray:
        gap = (11 if self._thorough else 6) * self._zoom
        hidden = np.abs(points - middles[:, None]) < size / 2 + gap
        others, their_sizes = self._labels[:, :2], self._labels[:, 2:]
        crossed = np.abs(others - middles[:, None]) < (size + their_sizes) / 2
        return hidden.all(2).sum(1) + 100 * crossed.all(2).sum(1)

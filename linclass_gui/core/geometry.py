"""Planes as they appear in two dimensions: slices, lines and boundaries."""

import math
from collections.abc import Sequence
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from linclass_gui.core.layers import Layer
from linclass_gui.core.model import Model


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, points: np.ndarray, padding: float = 0.12) -> "Box":
        """A box with room round `points` (n, 2), however few or alike they are."""
        if not len(points):
            return cls(-5.5, 5.5, -5.5, 5.5)
        edges = []
        for values in points.T:
            low, high = float(values.min()), float(values.max())
            size = max(abs(low), abs(high))
            room = padding * (high - low) if high - low > 1e-13 * size else size / 2 or 1.0
            edges += [low - room, high + room]
        return cls(*edges)

    def contains(self, points: np.ndarray) -> np.ndarray:
        x, y = points.T
        return (self.left <= x) & (x <= self.right) & (self.bottom <= y) & (y <= self.top)

    @property
    def from_square(self) -> np.ndarray:
        """The matrix that takes (u, v, 1), with u and v from −1 to 1, to (x, y, 1) in the box."""
        left, right, bottom, top = self
        twice = [[right - left, 0, right + left], [0, top - bottom, top + bottom], [0, 0, 2]]
        return np.array(twice) / 2


def slice_through(
    model: Model, features: Sequence[int], axes: tuple[int, int], at: np.ndarray
) -> Model:
    """A model of the two features on the `axes`, which scores their plane as a linear `model` does.

    `model` sees the table's `features`. Those that are not on the axes are held at their values
    in `at`, which has one for each feature of the table.
    """
    weights = np.zeros((len(model.bias), len(at)))
    weights[:, list(features)] = model.weights
    plotted = np.zeros((len(weights), 2))
    for column, feature in enumerate(axes):
        plotted[:, column] = weights[:, feature]
        weights[:, feature] = 0  # A feature that is on both axes counts once.
    return Model(plotted, model.bias + weights @ at)


def lines_of(flat: Model) -> np.ndarray:
    """A model of two features as lines (planes, 3) of (a, b, c), with the score a·x + b·y + c."""
    return np.column_stack([flat.weights, flat.bias])


def slope_of(model: Model) -> float:
    """The slope of the first plane's line, or 0 if it has none."""
    w = model.weights[0]
    return float(-w[0] / w[1]) + 0.0 if len(w) == 2 and w[1] else 0.0


def between(old: Model, new: Model, share: float) -> Model:
    """The model that is `share` of the way from `old` to `new`."""
    layers = [
        Layer(w + share * (new_w - w), b + share * (new_b - b))
        for (w, b), (new_w, new_b) in zip(old.all_layers, new.all_layers, strict=True)
    ]
    return new.with_layers(layers)


def with_lines_moved(model: Model, columns: list[int], change: np.ndarray) -> Model:
    """Add `change` (planes, 3) to the weights of two features, and to the bias."""
    weights = model.weights.copy()
    weights[:, columns] += change[:, :2]
    return Model(weights, model.bias + change[:, 2])


def turned_normal(
    line: np.ndarray, pivot: np.ndarray, start: np.ndarray, end: np.ndarray, has_no_bias: bool
) -> np.ndarray:
    """The w of a `line` (a, b, c) that is turned round `pivot` from `start` until it meets `end`.

    It keeps its length, and stays on the same side of the line.
    """
    length, along = np.hypot(*line[:2]), 0.0
    side = np.cross([*(start - pivot), 0], [*line[:2], 0])[2]
    x, y = (end - pivot) / np.hypot(*(end - pivot))
    if has_no_bias:  # In a slice the other features add c to the score, so w must make up for it.
        along = np.clip(-line[2] / np.hypot(*end), -length, length)
    across = np.copysign(np.sqrt(length**2 - along**2), side)
    return across * np.array([-y, x]) + along * np.array([x, y])


def class_lines(lines: np.ndarray) -> np.ndarray:
    """A line for each class. With a lone line, the first class always scores 0."""
    return lines if len(lines) > 1 else np.vstack([np.zeros(3), lines])


def clip(lines: np.ndarray, box: Box, sides: np.ndarray | None = None) -> np.ndarray:
    """The ends (n, 2, 2) of the lines' parts in `box`; NaN for a line that has no such part.

    With `sides` (n, k, 3), only the part on the positive side of its k further lines is kept.
    """
    # In the box's own square, steep and shallow lines are as well behaved as any other.
    matrix = box.from_square
    further = [[]] * len(lines) if sides is None else (sides @ matrix).tolist()
    ends = list(map(_part_in_square, (lines @ matrix).tolist(), further))
    return np.array(ends).reshape(-1, 2, 2) * matrix.diagonal()[:2] + matrix[:2, 2]


_EDGES = [[1.0, 0, 1], [-1.0, 0, 1], [0, 1.0, 1], [0, -1.0, 1]]  # of the square, facing in
_NOWHERE = (math.nan,) * 4


def _part_in_square(line: list[float], sides: list[list[float]]) -> tuple[float, ...]:
    """The ends (x, y, x, y) of a line's part from −1 to 1, and on the positive `sides`."""
    length = math.hypot(*line[:2])
    if not 0 < length < math.inf or not math.isfinite(line[2] / length):
        return _NOWHERE
    a, b, c = (each / length for each in line)
    x, y, first, last = -c * a, -c * b, -math.inf, math.inf
    for p, q, r in chain(_EDGES, sides):
        # The line's point (x − t·b, y + t·a) is on the positive side where height + t·climb ≥ 0.
        height, climb = p * x + q * y + r, q * a - p * b
        if climb > 0:
            first = max(first, -height / climb)
        elif climb < 0:
            last = min(last, -height / climb)
        if first >= last or (climb == 0 and height < 0):
            return _NOWHERE
    return x - first * b, y + first * a, x - last * b, y + last * a


def grid_axes(box: Box, columns: int, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The x of each column's middle, and the y of each row's from the top, of a grid over `box`."""
    across, down = ((np.arange(count) + 0.5) / count for count in (columns, rows))
    return box.left + across * (box.right - box.left), box.top + down * (box.bottom - box.top)


def grid_points(box: Box, columns: int, rows: int) -> np.ndarray:
    """The middles of a grid's cells, (rows, columns, 2), from the top left."""
    return np.dstack(np.meshgrid(*grid_axes(box, columns, rows)))


def grid_scores(flat: Model, box: Box, columns: int, rows: int) -> np.ndarray:
    """Each class's score at the `grid_points`, (classes, rows, columns)."""
    x, y = grid_axes(box, columns, rows)
    a, b, c = class_lines(lines_of(flat)).T[:, :, None, None]
    return a * x + (b * y[:, None] + c)


def boundaries(flat: Model, box: Box) -> np.ndarray:
    """The segments (n, 2, 2) in `box` along which the two highest scores are level."""
    classes = class_lines(lines_of(flat))
    if len(classes) > 12:  # Comparing every pair would be slow, and few classes win anywhere.
        classes = classes[np.unique(grid_scores(flat, box, 48, 32).argmax(axis=0))[:60]]
    first, second = np.array([*combinations(range(len(classes)), 2)], int).reshape(-1, 2).T
    margins = classes[first, None] - classes
    margins[np.arange(len(first)), second] = 0
    segments = clip(classes[first] - classes[second], box, margins)
    return segments[~np.isnan(segments[:, 0, 0])]


def foot_on(line: np.ndarray, point: np.ndarray) -> np.ndarray:
    """Where the perpendicular from `point` meets the line (a, b, c), which must exist."""
    unit = line / np.hypot(*line[:2])
    return point - (unit[:2] @ point + unit[2]) * unit[:2]

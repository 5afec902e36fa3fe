"""Planes as they appear in two dimensions: slices, lines, boundaries and equations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linclass_gui.learning.model import Model
from linclass_gui.learning.segment import Segment
from linclass_gui.learning.starts import slope_of
from linclass_gui.numerals import operand, short, signed_sum, subscript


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
) -> np.ndarray:
    """The planes as lines (planes, 3) of (a, b, c), with the score a·x + b·y + c.

    The model sees the table's `features`. Two of them, the `axes`, vary; the others are held
    at their values in `at`, which has one for each feature of the table.
    """
    weights = np.zeros((len(model.bias), len(at)))
    weights[:, list(features)] = model.weights
    lines = np.zeros((len(weights), 3))
    for column, feature in enumerate(axes):
        lines[:, column] = weights[:, feature]
        weights[:, feature] = 0  # A feature that is on both axes counts once.
    lines[:, 2] = model.bias + weights @ at
    return lines


def class_lines(lines: np.ndarray) -> np.ndarray:
    """One row a class: a lone plane's score s stands for the two scores (0, s)."""
    return lines if len(lines) > 1 else np.vstack([np.zeros(3), lines])


def clip(lines: np.ndarray, box: Box, sides: np.ndarray | None = None) -> np.ndarray:
    """The ends (n, 2, 2) of the lines' parts in `box`; NaN for a line that has no such part.

    With `sides` (n, k, 3), only the part on the positive side of its k further lines is kept.
    """
    # In the box's own square, steep and shallow lines are as well behaved as any other.
    matrix = box.from_square
    lines = lines @ matrix
    edges = np.array([[1.0, 0, 1], [-1, 0, 1], [0, 1, 1], [0, -1, 1]])
    limits: np.ndarray = np.broadcast_to(edges, (len(lines), 4, 3))
    if sides is not None:
        limits = np.concatenate([limits, sides @ matrix], axis=1)
    with np.errstate(all="ignore"):
        a, b, c = (lines / np.hypot(lines[:, 0], lines[:, 1])[:, None]).T
        foot = np.column_stack([-c * a, -c * b, np.ones(len(lines))])
        along = np.column_stack([-b, a, np.zeros(len(lines))])
        # The point foot + t·along obeys a limit where height + t·climb ≥ 0.
        height, climb = (np.einsum("nkj,nj->nk", limits, vector) for vector in (foot, along))
        first = np.where(climb > 0, -height / climb, -np.inf).max(axis=1)
        last = np.where(climb < 0, -height / climb, np.inf).min(axis=1)
        visible = (first < last) & np.isfinite(c) & ~((climb == 0) & (height < 0)).any(axis=1)
        ends = foot[:, None] + np.column_stack([first, last])[:, :, None] * along[:, None]
        return np.where(visible[:, None, None], (ends @ matrix.T)[:, :, :2], np.nan)


def grid_scores(lines: np.ndarray, box: Box, columns: int, rows: int) -> np.ndarray:
    """Each class's score (classes, rows, columns) at the middles of a grid's cells, top first."""
    a, b, c = (class_lines(lines) @ box.from_square).T[:, :, None, None]
    u, v = ((2 * np.arange(count) + 1) / count - 1 for count in (columns, rows))
    return a * u + (c - b * v[:, None])


def boundaries(lines: np.ndarray, box: Box) -> np.ndarray:
    """The segments (n, 2, 2) in `box` along which the two highest scores are level."""
    classes = class_lines(lines)
    if len(classes) > 12:  # Comparing every pair would be slow, and few classes win anywhere.
        classes = classes[np.unique(grid_scores(lines, box, 48, 32).argmax(axis=0))[:60]]
    first, second = np.triu_indices(len(classes), 1)
    leads = classes[first, None] - classes
    leads[np.arange(len(first)), second] = 0
    segments = clip(classes[first] - classes[second], box, leads)
    return segments[~np.isnan(segments[:, 0, 0])]


def foot_on(line: np.ndarray, point: np.ndarray) -> np.ndarray:
    """Where the perpendicular from `point` meets the line (a, b, c), which must exist."""
    unit = line / np.hypot(*line[:2])
    return point - (unit[:2] @ point + unit[2]) * unit[:2]


def equation(segment: Segment, model: Model, plane: int) -> str:
    """The plane's equation in the data's units."""
    if segment.is_slope:
        return f"y = {short(slope_of(model))} x"
    weights, bias = model.weights[plane], model.bias[plane]
    if not weights.any():
        return "no line: w = 0"
    shown = weights if len(weights) <= 4 else weights[:2]
    terms = [f"{operand(w)} {subscript('x', j + 1)}" for j, w in enumerate(shown)]
    more = ["…"] if len(shown) < len(weights) else []
    return signed_sum([*terms, *more, operand(bias)]) + " = 0"

"""A model in the plane of two features, and the values at which the other features are held."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from linclass_gui.base.numerals import short
from linclass_gui.core import geometry
from linclass_gui.core.examples import Examples
from linclass_gui.core.features import FeatureMap
from linclass_gui.core.geometry import Box, grid_points, slice_through
from linclass_gui.core.model import Model, chunks, class_scores
from linclass_gui.data.names import abridged

MOST_WORK = 2_000_000  # grid points times the work for each; a larger model gets a coarser grid
_TRANSCENDENTAL = 10  # what a unit's activation or an extra term costs, counted in weights

Grid = tuple[Box, int, int]  # with its columns and rows


@dataclass(frozen=True, eq=False)
class Slice:
    """A `model` of some `features` of a table, with those that are not on the `axes` `held`."""

    model: Model
    features: Sequence[int] = (0, 1)
    axes: tuple[int, int] = (0, 1)
    held: np.ndarray = field(default_factory=lambda: np.zeros(2))  # each feature of the table

    def points(self, places: np.ndarray) -> np.ndarray:
        """The `places` (n, 2) of this plane, as the model takes them."""
        points = np.empty((len(places), len(self.features)))
        for column, feature in enumerate(self.features):
            on_axis = feature in self.axes
            points[:, column] = (
                places[:, self.axes.index(feature)] if on_axis else self.held[feature]
            )
        return points

    @cached_property
    def flat(self) -> Model:
        """For a linear model, one of the two plotted features that scores this plane alike."""
        return slice_through(self.model, self.features, self.axes, self.held)

    def scores(self, grid: Grid) -> np.ndarray:
        """Each class's score across the grid, (classes, rows, columns), from the top left."""
        if self.model.is_linear:
            return geometry.grid_scores(self.flat, *grid)
        if grid not in self._scored:  # The regions and the boundary both ask.
            self._scored.clear()
            self._scored[grid] = self._curved_scores(*grid)
        return self._scored[grid]

    def boundaries(self, grid: Grid) -> Sequence[np.ndarray]:
        """The paths, each (n, 2), along which the two highest scores are level."""
        if self.model.is_linear:
            return list(geometry.boundaries(self.flat, grid[0]))
        scores, paths = self.scores(grid), []
        winners = scores.argmax(axis=0) if len(scores) > 2 else np.zeros(1, int)
        best_from = np.maximum.accumulate(scores[::-1])[::-1]  # of each class and all later ones
        # Each class is traced against the later ones only, and not where an earlier one wins, so
        # that no border is drawn twice. It wins a tie, so it loses just where its lag is above 0.
        for own in np.unique(winners[winners < len(scores) - 1]).tolist():
            lag = best_from[own + 1] - scores[own]
            paths += contours(np.ma.masked_where(winners < own, lag) if own else lag, grid[0])
        return paths

    def level_lines(self, grid: Grid, plane: int, level: float) -> list[np.ndarray]:
        """The paths along which one plane's score is at a `level`."""
        if self.model.is_linear:
            line = geometry.lines_of(self.flat)[plane] - [0, 0, level]
            return list(geometry.clip(line[None], grid[0]))
        planes = self.scores(grid)[-len(self.model.bias) :]  # A lone plane is the second class's.
        return contours(planes[plane] - level, grid[0])

    def unit_lines(self, box: Box) -> list[list[np.ndarray]]:
        """For each unit of the first hidden layer, the paths along which its sum is 0."""
        expansion = self.model.feature_map.expansion
        units = Model(*self.model.layers[0], feature_map=FeatureMap(expansion))
        sums = replace(self, model=units)
        if units.is_linear:
            return [[ends] for ends in geometry.clip(geometry.lines_of(sums.flat), box)]
        return [sums.level_lines((box, 48, 36), unit, 0) for unit in range(len(units.bias))]

    def _curved_scores(self, box: Box, columns: int, rows: int) -> np.ndarray:
        model = self.model
        work = model.size + _TRANSCENDENTAL * sum(model.feature_map.widths)
        shrink = min(1.0, (MOST_WORK / (work * columns * rows)) ** 0.5)
        columns, rows = max(16, int(columns * shrink)), max(12, int(rows * shrink))
        points = self.points(grid_points(box, columns, rows).reshape(-1, 2))
        parts = [model.plane_scores(points[part]) for part in chunks(len(points), 4 * model.width)]
        scores = class_scores(np.concatenate(parts))
        return np.ascontiguousarray(scores.T).reshape(-1, rows, columns)

    @cached_property
    def _scored(self) -> dict[Grid, np.ndarray]:
        return {}


def contours(values: np.ndarray, box: Box) -> list[np.ndarray]:
    """The paths along which `values` (rows, columns), taken at the `grid_points`, cross 0."""
    from contourpy import contour_generator  # A linear model never needs it.

    rows, columns = values.shape
    x, y = geometry.grid_axes(box, columns, rows)
    x[[0, -1]], y[[0, -1]] = box[:2], (box.top, box.bottom)
    values = values.copy()  # It is carried on for half a cell, so that a path meets the edge.
    values[[0, -1]] += (values[[0, -1]] - values[[1, -2]]) / 2
    values[:, [0, -1]] += (values[:, [0, -1]] - values[:, [1, -2]]) / 2
    paths = contour_generator(x, y, values, line_type="Separate").lines(0.0)
    return [np.asarray(path) for path in paths]


# Where a slice lies. Each choice is made from the training rows alone.


class Category(NamedTuple):
    """A feature of 0s and 1s, or the one-hot features ("Sex=male") of one column of text."""

    name: str
    features: tuple[int, ...]
    # What the features hold for each value of the column, commonest first, with its name
    values: dict[tuple[float, ...], str]


@lru_cache(maxsize=2)
def categories(examples: Examples) -> list[Category]:
    data, rows = examples.shown, examples.training_rows
    if data.image_shape or not len(rows):
        return []
    groups: dict[str, list[int]] = {}
    # A glance at a few rows rules out nearly every feature that is a measurement.
    for feature in np.flatnonzero(_is_binary(data.X[rows[:50]]).all(axis=0)).tolist():
        if _is_binary(data.X[rows, feature]).all():
            groups.setdefault(data.feature_names[feature].partition("=")[0], []).append(feature)
    found = []
    for name, features in groups.items():
        texts = [data.feature_names[feature].partition("=")[2] for feature in features]
        patterns = _commonest_first(data.X[rows[:, None], features])
        values = {tuple(each.tolist()): _value_name(each, texts) for each in patterns}
        found.append(Category(name, tuple(features), values))
    return found


def _is_binary(values: np.ndarray) -> np.ndarray:
    return (values == 0) | (values == 1)


def _commonest_first(bits: np.ndarray) -> np.ndarray:
    """The distinct rows of a table of 0s and 1s."""
    packed = np.ascontiguousarray(np.packbits(bits == 1, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    return bits[first[np.argsort(-counts, kind="stable")]]


def _value_name(pattern: np.ndarray, texts: list[str]) -> str:
    """The value that a row of one-hot features stands for. Each feature has one of the `texts`."""
    if not any(texts):
        return short(pattern[0])
    chosen = [text for text, is_on in zip(texts, pattern, strict=True) if is_on]
    return " and ".join(chosen) or (f"not {texts[0]}" if len(texts) == 1 else "another value")


@lru_cache(maxsize=2)
def typical_values(examples: Examples) -> np.ndarray:
    """For each feature of the table, its mean or, for a category, its commonest value."""
    data = examples.shown
    totals = np.einsum("i,ij->j", 1.0 - data.is_held_out, data.X)
    values = totals / max(1, len(examples.training_rows))
    for category in categories(examples):
        values[list(category.features)] = next(iter(category.values))
    values.flags.writeable = False
    return values


def describe_values(examples: Examples, features: Sequence[int], values: np.ndarray) -> list[str]:
    """Texts such as "Age = 29.7" and "Sex = male" for some `features` of a row of `values`."""
    names, texts = examples.table.feature_names, dict[int, str | None]()
    for name, columns, value_names in categories(examples):
        if value := value_names.get(tuple(values[list(columns)].tolist())):
            first, *others = [each for each in columns if each in features] or [-1]
            texts |= dict.fromkeys(others) | {first: f"{abridged(name)} = {abridged(value)}"}
    described = (
        texts[each] if each in texts else f"{abridged(names[each])} = {short(values[each], 3)}"
        for each in features
    )
    return [text for text in described if text]


def opening_axes(examples: Examples) -> tuple[int, int]:
    """The two features to plot first: the table's own choice, unless one is constant or 0/1."""
    data, rows = examples.shown, examples.training_rows
    if data.image_shape or len(examples.features) <= 2 or not len(rows):
        return data.axes
    in_order = [each for each in (*data.axes, *examples.features) if each in examples.features]
    candidates, sample = list(dict.fromkeys(in_order)), data.X[rows[:: len(rows) // 1000 + 1]]
    faults = 2 * (np.ptp(sample, axis=0) == 0) + _is_binary(sample).all(axis=0)
    x, y = sorted(sorted(candidates, key=faults.item)[:2], key=candidates.index)
    return x, y

"""Where each point lies for the model's last planes, and the marks that are drawn on it there."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF

from linclass_gui.analysis.projections import ScoreAxes
from linclass_gui.analysis.slices import Slice
from linclass_gui.core.examples import Examples
from linclass_gui.core.geometry import Box
from linclass_gui.core.model import Model
from linclass_gui.runs.metrics import measured_rows
from linclass_gui.session.descriptions import classes_in_words, mistakes_in_words
from linclass_gui.session.selection import Pointer, Selection
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.drawing.markers import MOST_OUTLINES, draw_points
from linclass_gui.ui.views.plane.scene import PlaneScene, places_of

SHEET_LINES, SHEET_POINTS = 9, 40  # of the grid that shows how the plane is warped, each way


class InsideScene(PlaneScene):
    """The state in the space that the last planes see. The plane's layers can draw it too."""

    @property
    def dimensions(self) -> int:
        """How many features of the planes are shown as they are; 0 if scores stand in for them."""
        count, is_linear = self.model.weights.shape[1], self.model.is_linear
        is_plain = count == 3 or (count == 2 and not is_linear)
        return count if is_plain else 0

    @cached_property
    def score_axes(self) -> ScoreAxes:
        return ScoreAxes(self.model, self.examples.data.class_names)

    @cached_property
    def rows(self) -> np.ndarray:
        """The rows that are drawn, which are a sample of a large set."""
        rows = np.concatenate(measured_rows(self.examples, quick=True))
        return rows if self.snapshot.run.learner.classifies else rows[:0]

    @cached_property
    def places(self) -> np.ndarray:
        """Where the `rows` lie."""
        return self.located(self.examples, self.rows)

    def located(self, examples: Examples, rows: np.ndarray) -> np.ndarray:
        if self.dimensions:
            return self.lifted(examples.shown.X[rows])
        if not len(rows):
            return np.empty((0, 2))
        return self.score_axes.places(examples.data, rows)

    def in_words(self) -> str:
        data = self.examples.shown
        classes = classes_in_words(data, data.y[self.rows], self.places)
        return f"{classes} {mistakes_in_words(self.snapshot)}"

    def slice_of(self, model: Model) -> Slice:
        return Slice(model.planes if self.dimensions else self.score_axes.flat)

    def pointed_at(self, point: np.ndarray) -> np.ndarray | None:
        """Where a point of the table lies, if that can be said without knowing its class."""
        if self.dimensions:
            return self.lifted(point[None])[0]
        return self.score_axes.place_of(point[list(self.examples.features)])

    # Lifting the points from the flat

    def lifted(self, points: np.ndarray) -> np.ndarray:
        """Points of the table, moved as far as the `lift` towards where the planes see them."""
        seen = self.model.transform(points[:, list(self.examples.features)])
        if self.view["lift"] == 1:
            return seen
        (low, high), (left, right, bottom, top) = self.extent, self._flat_box
        shares = np.zeros_like(seen)  # A third dimension starts on the floor.
        shares[:, :2] = (points[:, list(self._floor)] - [left, bottom]) / [
            right - left,
            top - bottom,
        ]
        flat = low + shares * (high - low)
        return flat + self.view["lift"] * (seen - flat)

    @cached_property
    def extent(self) -> np.ndarray:
        """The lowest and the highest value of each feature that the planes see, (2, dimensions)."""
        feature_map = self.model.feature_map
        if feature_map.layers and len(ends := feature_map.activation.ends) == 2:
            return np.outer(ends, np.ones(self.dimensions))
        seen = self.model.transform(self.examples.data.X[self.rows])
        boxes = [Box.around(np.column_stack([values, values]), 0) for values in seen.T]
        return np.array([box[:2] for box in boxes]).T

    @property
    def _floor(self) -> tuple[int, ...]:
        """The table's two features that lie flat. Those that the planes see stay where they are."""
        features = self.examples.features
        return features[:2] if not self.model.layers and len(features) > 1 else self.view.axes

    @cached_property
    def _flat_box(self) -> Box:
        across, up = self._floor
        return Box.around(places_of(self.examples, (across, up))[self.rows], 0)

    @cached_property
    def sheet(self) -> list[np.ndarray]:
        """A grid drawn on the data's plane, as the planes see it: a path for each of its lines."""
        if self.model.is_linear or len(self.examples.features) != 2:
            return []
        left, right, bottom, top = self._flat_box
        lines, along = np.meshgrid(*(np.linspace(0, 1, n) for n in (SHEET_POINTS, SHEET_LINES)))
        shares = np.concatenate([np.dstack([lines, along]), np.dstack([along, lines])])
        points = np.tile(self.view.held_values(self.snapshot.run), (shares.size // 2, 1))
        points[:, list(self._floor)] = [left, bottom] + shares.reshape(-1, 2) * [
            right - left,
            top - bottom,
        ]
        return list(self.lifted(points).reshape(2 * SHEET_LINES, SHEET_POINTS, -1))

    # Marks

    @property
    def mistakes(self) -> np.ndarray:
        """Which of the `rows` are wrong, as a mask."""
        score = self.score
        if not score or score.examples is not self.examples or "mistakes" not in self.view.overlays:
            return np.zeros(len(self.rows), bool)
        return np.isin(self.rows, score.mistakes)


MOST_RINGED = 400  # of a batch or a selection
REACH = 10  # pixels within which the pointer is on a point

Flatten = Callable[[np.ndarray], np.ndarray]  # from the scene's places to the canvas's


def draw_rows(canvas: Canvas, scene: InsideScene, places: np.ndarray, order: np.ndarray) -> None:
    """Some of the scene's rows in this `order`, given all their `places` on the canvas."""
    data, rows = scene.examples.data, scene.rows[order]
    marks = data.y[rows], data.class_ids, data.is_held_out[rows]
    pixels = canvas.coordinates.to_pixels(places[order])
    draw_points(canvas.painter, canvas.coordinates.area, pixels, *marks, 4.5 * canvas.zoom)


def draw_marks(canvas: Canvas, scene: InsideScene, flatten: Flatten) -> None:
    """Ring the mistakes and the step's samples."""
    radius = 8 if len(scene.rows) <= MOST_OUTLINES else 5  # Many points are drawn smaller.
    canvas.rings(flatten(scene.places[scene.mistakes]), canvas.colours.wrong, radius, 1.1)
    if update := scene.update:
        samples = scene.located(update.learner.examples, update.rows[:MOST_RINGED])
        canvas.rings(flatten(samples), canvas.colours.update, 12, 2.2)


def draw_pointer(
    canvas: Canvas, scene: InsideScene, selection: Selection, flatten: Flatten
) -> None:
    """Ring what is selected, and mark the place that is pointed at in either picture."""
    if not len(scene.rows):
        return
    chosen = scene.located(scene.examples, selection.highlighted[:MOST_RINGED])
    canvas.rings(flatten(chosen), canvas.colours.accent, 10, 2.2)
    if (pointer := selection.pointer) is None:
        return
    if pointer.row is not None:
        place = scene.located(scene.examples, np.array([pointer.row]))
        canvas.rings(flatten(place), canvas.colours.ink, 9, 1.5)
    elif (spot := scene.pointed_at(pointer.point)) is not None:
        middle = canvas.place(flatten(spot[None])[0])
        canvas.use_pen(canvas.colours.ink, 1.6)
        for arm in (QPointF(8, 0) * canvas.zoom, QPointF(0, 8) * canvas.zoom):
            canvas.painter.drawLine(middle - arm, middle + arm)


def pointer_at(
    scene: InsideScene, coordinates: Coordinates, places: np.ndarray, pixel: np.ndarray
) -> Pointer | None:
    near = scene.rows[coordinates.near(places, pixel, REACH)]
    return Pointer(scene.examples.shown.X[near[0]], int(near[0])) if len(near) else None


def select(selection: Selection, pointer: Pointer | None) -> None:
    selection.select(np.array([] if pointer is None else [pointer.row], int))

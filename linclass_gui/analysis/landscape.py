"""The loss over one or two of the parameters, and training's paths across it.

The parameters are those that training sees: if the features are scaled, so are they. They are
numbered plane by plane: each plane's weights, then its bias.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linclass_gui.analysis.optimum import penalties
from linclass_gui.analysis.slices import contours
from linclass_gui.base.errors import DivergedError
from linclass_gui.base.notation import WORDS, Column, Notation
from linclass_gui.base.progress import Progress
from linclass_gui.core.geometry import Box, grid_axes
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.parameters import Parameters
from linclass_gui.core.update import Update, one_step
from linclass_gui.data.names import called
from linclass_gui.runs.metrics import evenly_sampled
from linclass_gui.runs.run import Run

MOST_PARAMETERS = 2000
MOST_SCORES = 4000  # rows times planes, in each cell of the map
# The contours' heights. They are closer near the bottom, where a path spends most of its steps.
LEVELS = np.linspace(0, 1, 17)[1:-1] ** 1.25


def reason_not_mapped(run: Run) -> str | None:
    learner = run.learner
    if run.data.image_shape or learner.plane_count * len(learner.symbols) > MOST_PARAMETERS:
        return "There are too many weights to map."
    return learner.reason_disabled if learner.rule.loss else "The rule has no loss to map."


class Surface(NamedTuple):
    """The loss across a box."""

    box: Box
    heights: np.ndarray  # a map from 0 to 1, (rows, columns); or for one parameter, the losses
    contours: list[np.ndarray]


class Trail(NamedTuple):
    """Where a run is at some of its steps."""

    steps: np.ndarray
    places: np.ndarray  # (steps, 2)


@dataclass(frozen=True, eq=False)
class Landscape:
    """A run's loss plus penalties, as the two `chosen` parameters vary.

    The others are held at the `optimum`, so that the map's lowest point is the true one. Where
    there is none, they are held as the run has them now.
    """

    run: Run
    chosen: tuple[int, int]
    optimum: Model | None = None
    notation: Notation = WORDS

    @property
    def learner(self) -> Learner:
        return self.run.learner

    @cached_property
    def held(self) -> np.ndarray:
        """The parameters that the map passes through, (planes, symbols)."""
        return self.numbers(self.optimum or self.run.model)

    @property
    def is_curve(self) -> bool:
        """Whether there is just one parameter, so that the height of the picture is the loss."""
        return self.held.size == 1

    @property
    def others(self) -> list[int]:
        return [index for index in range(self.held.size) if index not in self.chosen]

    @cached_property
    def rows(self) -> np.ndarray:
        """The training rows, or an even sample of them."""
        return evenly_sampled(self.run.examples.training_rows, MOST_SCORES // len(self.held))

    def name(self, index: int, class_names: Sequence[str]) -> str:
        """A parameter's symbol and, where there are several planes, the class that owns it."""
        plane, symbol = divmod(index, len(self.learner.symbols))
        planes = self.learner.plane_classes
        whose = f" of {called(class_names[planes[plane]])}" if len(planes) > 1 else ""
        return self._columns[symbol].name + whose

    @cached_property
    def _columns(self) -> list[Column]:
        return sorted(self.notation.columns(self.learner.symbols))

    @cached_property
    def _signs(self) -> np.ndarray:
        """The sign that each parameter is shown with: −1 for a threshold, and else 1."""
        return np.array([column.sign for column in self._columns])

    # Between models and places

    def numbers(self, model: Model) -> np.ndarray:
        """The parameters as they are shown, (planes, symbols)."""
        return self._signs * self.learner.numbers(model, scaled=True)

    def place(self, model: Model) -> np.ndarray:
        """Where a model lies in the picture."""
        if model.weights.shape != self.run.model.weights.shape:  # Classes have come or gone since.
            return np.full(2, np.nan)
        numbers = self.numbers(model)
        if self.is_curve:
            return np.array([numbers.item(), self.losses(numbers[None]).item()])
        return numbers.take(self.chosen)

    def moved(self, model: Model, place: np.ndarray) -> Model:
        """The `model` with its chosen parameters at a `place`."""
        numbers = self.numbers(model)
        numbers.put([0] if self.is_curve else self.chosen, place)
        return self.learner.with_numbers(model, self._signs * numbers, scaled=True)

    def distance(self, model: Model) -> float:
        """How far a model is from the optimum, over all the parameters."""
        return float(np.linalg.norm(self.numbers(model) - self.held))

    def is_another_optimum(self, model: Model) -> bool:
        """Whether a model away from the optimum has just as low a loss."""
        here, least = self.losses(np.array([self.numbers(model), self.held]))
        return bool(self.distance(model) > 0.05 and here - least < 1e-9)

    # The loss and its gradient

    def losses(self, tables: np.ndarray) -> np.ndarray:
        """The loss plus penalties for each of some `tables` of parameters, (n, planes, symbols)."""
        learner, (l2, l1) = self.learner, penalties(self.learner)
        weights = tables[..., : self._inputs.shape[1]]
        with np.errstate(all="ignore"):
            scores = self._inputs @ weights.transpose(0, 2, 1)
            if not learner.through_origin:
                scores += self._signs[-1] * tables[:, None, :, -1]
            rows = np.tile(self.rows, len(tables))
            losses = learner.losses(scores.reshape(len(rows), -1), rows).reshape(len(tables), -1)
            penalty = (l2 / 2 * weights**2 + l1 * np.abs(weights)).sum(axis=(1, 2))
            return losses.sum(axis=1) / max(1, losses.shape[1]) + penalty

    def gradient(self, parameters: Parameters) -> np.ndarray:
        """The gradient over all the training rows, along the two axes."""
        with np.errstate(all="ignore"):
            return self.gradient_of(one_step(self.learner, parameters, self.rows, 1))

    def gradient_of(self, update: Update) -> np.ndarray:
        """What a step descended, along the two axes."""
        table = self._signs * np.column_stack(update.gradients[-1])[:, : self.held.shape[1]]
        return np.array([table.item(), 0]) if self.is_curve else table.take(self.chosen)

    def surface(self, box: Box, progress: Progress) -> Surface:
        if self.is_curve:
            return Surface(box, self.losses(np.linspace(*box[:2], 120).reshape(-1, 1, 1)), [])
        # With no optimum the map changes at every step, so it must be quick.
        work = 3_000_000 if self.optimum else 200_000
        cells = int(np.clip(math.sqrt(work / len(self.rows) / len(self.held)), 40, 160))
        across, up = grid_axes(box, cells, cells)
        line, lines = np.tile(self.held.ravel(), (cells, 1)), []
        line[:, self.chosen[0]] = across
        for height in up:
            progress(None)
            line[:, self.chosen[1]] = height
            lines.append(self.losses(line.reshape(cells, *self.held.shape)))
        losses = np.nan_to_num(lines, posinf=1e300)
        heights = np.sqrt((losses - losses.min()) / (np.ptp(losses) or 1))
        paths = [path for level in LEVELS for path in contours(heights**2 - level**2, box)]
        return Surface(box, heights, paths)

    @cached_property
    def _inputs(self) -> np.ndarray:
        return self.learner.seen(self.run.model, self.run.data.X[self.rows])

    # Paths

    def trail(self, run: Run, progress: Progress) -> Trail:
        """A run's places as far as its `horizon`, or until it diverges. Late steps are thinned."""
        last, steps, places = horizon(run), [0], []
        while steps[-1] < last:
            steps.append(min(last, steps[-1] + 1 + steps[-1] // 100))
        with suppress(DivergedError):
            for step in steps:
                progress(None)
                segment = run.segment_at(step)
                places.append(self.place(segment.model_at(run.history.reach(segment, step))))
        return Trail(np.array(steps[: len(places)]), np.reshape(places, (-1, 2)))

    def worth_showing(self, trails: Sequence[Trail]) -> np.ndarray:
        """The optimum and the places of the `trails`, except where training has run away."""
        starts = np.nan_to_num([trail.places[0] for trail in trails])
        centre, reach = starts[0], 1e4 * max(1, np.abs(starts).max())
        if self.optimum:
            centre = self.place(self.optimum)
            reach = 2 * max(np.abs(starts - centre).max(), np.abs(self.held).max()) or reach
        shown = [centre]
        for _, places in trails:
            far = np.abs(places - centre).max(axis=1)
            comes_back = far[-1] < 0.9 * far.max()  # It has only overshot.
            shown.append(places[far <= (5 * reach if comes_back else reach)])
        return np.vstack(shown)

    def box_around(self, places: np.ndarray) -> Box:
        """A box round the `places`, with room for a path to go further."""
        if self.is_curve:
            box = Box.around(places, 0.6)
            top = float(self.losses(np.reshape(box[:2], (2, 1, 1))).max()) or 1.0
            return box._replace(bottom=-0.05 * top, top=min(1.05 * top, 1e100))
        room = 0.25 * max(np.ptp(places, axis=0).max(), 0.2 * np.abs(places).max()) or 1.0
        (left, bottom), (right, top) = places.min(axis=0) - room, places.max(axis=0) + room
        return Box(left, right, bottom, top)


def horizon(run: Run) -> int:
    """The step up to which a path is worked out: all that is planned, if that is quick."""
    quick = min(4096, 1_000_000 // math.ceil(run.samples_per_step))
    return run.within_reach(min(run.planned_steps, max(quick, 1 << run.steps.bit_length())))


def along(places: np.ndarray) -> np.ndarray:
    """For each step of a path after the start, some places on the way to it: (steps, 8, 2)."""
    shares = np.array([0.03, 0.06, 0.12, 0.25, 0.4, 0.6, 0.8, 1])[:, None]
    return places[:-1, None] + shares * np.diff(places, axis=0)[:, None]


def clearest_places(
    trails: Sequence[Trail], box: Box, taken: np.ndarray
) -> list[tuple[int, np.ndarray]]:
    """Where to name each trail: a step and a place in the `box`, far from all that is `taken`."""
    steps = [trail.steps[1:].repeat(8) for trail in trails]
    ways, names = [along(trail.places).reshape(-1, 2) for trail in trails], []
    for own, (trail, way) in enumerate(zip(trails, ways, strict=True)):
        inside = np.flatnonzero(box.contains(way))
        if not len(inside := evenly_sampled(inside, 200)):
            names.append((0, trail.places[0]))
            continue
        others = [evenly_sampled(each[box.contains(each)], 300) for each in ways]
        others[own] = np.vstack([taken, np.nan_to_num(trail.places[0])])
        gaps = np.linalg.norm(way[inside, None] - np.vstack(others), axis=2).min(axis=1)
        names.append((int(steps[own][best := inside[gaps.argmax()]]), way[best]))
    return names

"""The loss over one or two of the parameters, and training's path across it.

The parameters are those that training sees: if the features are scaled, so are they.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from linclass_gui.base.errors import DivergedError
from linclass_gui.base.progress import Progress
from linclass_gui.core.geometry import Box
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.runs.run import Run
from linclass_gui.runs.segment import Segment

CELLS = 40  # along each side of the map
_WORK = 1_500  # rows times planes, for each cell


@dataclass(frozen=True, eq=False)
class Landscape:
    """A run's loss as the two `chosen` parameters vary, with the others held as they are.

    The parameters are numbered plane by plane: each plane's weights, then its bias.
    """

    run: Run
    chosen: tuple[int, int]
    # Models along the path, which its viewer can keep from one step to the next.
    known: dict[tuple[Segment, int], Model] = field(default_factory=dict)

    @property
    def learner(self) -> Learner:
        return self.run.learner

    @cached_property
    def now(self) -> np.ndarray:
        """The present parameters, (planes, symbols)."""
        return self.learner.numbers(self.run.model, scaled=True)

    @property
    def is_curve(self) -> bool:
        """With one parameter there is no map: the height of the picture is the loss."""
        return self.now.size == 1

    def name(self, index: int, class_names: Sequence[str]) -> str:
        """A parameter's symbol and, where there are several planes, the class that owns it."""
        plane, symbol = divmod(index, len(self.learner.symbols))
        planes = self.learner.plane_classes
        whose = f" of {class_names[planes[plane]]}" if len(planes) > 1 else ""
        return self.learner.symbols[symbol].text() + whose

    def place(self, model: Model) -> np.ndarray:
        """Where a model lies in the picture."""
        if model.weights.shape != self.run.model.weights.shape:  # Classes have come or gone since.
            return np.full(2, np.nan)
        numbers = self.learner.numbers(model, scaled=True)
        if self.is_curve:
            return np.array([numbers.item(), self._loss(self._scores(numbers))])
        return numbers.take(self.chosen)

    def model_at(self, place: np.ndarray) -> Model:
        numbers = self.now.copy()
        numbers.put([0] if self.is_curve else self.chosen, place)
        return self.learner.with_numbers(self.run.model, numbers, scaled=True)

    @cached_property
    def rows(self) -> np.ndarray:
        """The training rows, or an even sample of them."""
        rows = self.run.examples.training_rows
        return rows[:: len(rows) * len(self.now) // _WORK + 1]

    def losses(self, box: Box) -> np.ndarray:
        """The loss across `box`: a row for a curve, or (CELLS, CELLS) from the top left corner."""
        if self.is_curve:
            values = np.linspace(box.left, box.right, 3 * CELLS).reshape(-1, 1, 1)
            return np.array([self._loss(self._scores(value)) for value in values])
        # A score is linear in each parameter: what the others give, plus this times its input.
        others, units = self.now.copy(), np.zeros((2, *self.now.shape))
        others.put(self.chosen, 0)
        for unit, index in zip(units, self.chosen, strict=True):
            unit.put(index, 1)
        across, up = map(self._scores, units)
        values = np.linspace(box.left, box.right, CELLS)[:, None, None]
        line = values * across + self._scores(others)
        rows = np.tile(self.rows, CELLS)
        with np.errstate(all="ignore"):
            lines = [
                self.learner.losses((line + height * up).reshape(len(rows), -1), rows)
                for height in np.linspace(box.top, box.bottom, CELLS)
            ]
        return np.reshape(lines, (CELLS, CELLS, -1)).mean(axis=2)

    def path(self, last: int, progress: Progress) -> np.ndarray:
        """The places (n, 2) that training passes from step 0 to `last`, or until it diverges."""
        gap, places = 1 << (last // 200).bit_length(), []
        with suppress(DivergedError):
            for step in sorted({*range(min(last, 30)), *range(0, last, gap), last}):
                progress(None)
                key = self.run.segment_at(step), step
                if key not in self.known:
                    self.known[key] = key[0].model_at(self.run.history.reach(*key))
                places.append(self.place(self.known[key]))
        return np.reshape(places, (-1, 2))

    def stays_in(self, box: Box, path: np.ndarray) -> bool:
        """Whether `box` shows the present model, and the `path` that led to it."""
        return bool(box.contains(self._worth_showing(path)).all())

    def fitting_box(self, path: np.ndarray, progress: Progress) -> Box:
        """A box round the `path` so far, and round as much of what is to come as is quick to find.

        It has room to spare, so that a path which goes further seldom needs a new one.
        """
        run = self.run
        steps = min(run.planned_steps, run.steps + 200_000 // run.settings.batch_size)
        planned = self.path(run.within_reach(steps), progress)
        places = self._worth_showing(np.vstack([path, planned]))
        here = np.abs(self.place(run.model)).max()
        if self.is_curve:
            box = Box.around(places, 0.6)
            top = float(self.losses(box).max()) or 1.0
            return box._replace(bottom=-0.05 * top, top=min(1.05 * top, 1e100))
        reach = max(np.ptp(places, axis=0).max(), 0.5 * here, 0.1) * 0.75
        x, y = (places.min(axis=0) + places.max(axis=0)) / 2
        return Box(x - reach, x + reach, y - reach, y + reach)

    def _worth_showing(self, path: np.ndarray) -> np.ndarray:
        """The present place and those of `path`, except where training has run away."""
        here = self.place(self.run.model)
        places = np.vstack([path, here])
        return places[np.abs(places).max(axis=1) < 1e4 * max(1, np.abs(here).max())]

    @cached_property
    def _inputs(self) -> np.ndarray:
        return self.learner.seen(self.run.model, self.run.data.X[self.rows])

    def _scores(self, numbers: np.ndarray) -> np.ndarray:
        weights, bias, *_ = self.learner.as_parameters(numbers)
        return self._inputs @ weights.T + bias

    def _loss(self, scores: np.ndarray) -> float:
        with np.errstate(all="ignore"):
            losses = self.learner.losses(scores, self.rows)
            return float(losses.sum() / max(1, len(losses)))


@dataclass(frozen=True, eq=False)
class Survey:
    """The losses and the path within a box. They take too long to work out while drawing."""

    landscape: Landscape
    box: Box
    losses: np.ndarray  # a map, or the slope rule's curve
    path: np.ndarray
    was_fitted: bool


def survey(landscape: Landscape, box: Box | None, may_refit: bool, progress: Progress) -> Survey:
    """Map `box`. A new one is fitted if there is none, or if `may_refit` and the path leaves it."""
    path = landscape.path(landscape.run.steps, progress)
    if box is not None and (not may_refit or landscape.stays_in(box, path)):
        return Survey(landscape, box, landscape.losses(box), path, was_fitted=False)
    box = landscape.fitting_box(path, progress)
    return Survey(landscape, box, landscape.losses(box), path, was_fitted=True)

"""The loss over one or two of the weights, and training's path across it. In training units."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from linclass_gui.errors import DivergedError
from linclass_gui.learning.geometry import Box
from linclass_gui.learning.history import History
from linclass_gui.learning.model import Model
from linclass_gui.learning.run import Run
from linclass_gui.learning.segment import Segment
from linclass_gui.learning.starts import slope_model, slope_of
from linclass_gui.learning.trainer import rule_number
from linclass_gui.numerals import subscript
from linclass_gui.progress import Progress

CELLS = 40  # along each side of the map
_WORK = 1_500  # rows times planes, for each cell


@dataclass(frozen=True, eq=False)
class Landscape:
    """The parameters are numbered plane by plane: each plane's weights, then its bias."""

    run: Run
    chosen: tuple[int, int]

    @property
    def segment(self) -> Segment:
        return self.run.segment

    def name(self, index: int) -> str:
        data, planes = self.run.data, self.segment.plane_classes
        plane, feature = divmod(index, len(data.feature_names) + 1)
        symbol = "b" if feature == len(data.feature_names) else subscript("w", feature + 1)
        return symbol + f" of {data.class_names[planes[plane]]}" * (len(planes) > 1)

    def parameters(self, model: Model) -> np.ndarray:
        return np.column_stack(self.segment.scaling.to_training_units(model))

    def place(self, model: Model) -> np.ndarray:
        """On the map; for the slope rule, m and the loss there."""
        if self.segment.is_slope:
            m = slope_of(model)
            return np.array([m, self.slope_losses(np.array([m]))[0]])
        if model.weights.shape != self.run.model.weights.shape:  # Classes have come or gone since.
            return np.full(2, np.nan)
        return self.parameters(model).take(self.chosen)

    def model_at(self, place: np.ndarray) -> Model:
        if self.segment.is_slope:
            return slope_model(place[0], self.segment.examples)
        parameters = self.parameters(self.run.model)
        parameters.put(self.chosen, place)
        return self.segment.scaling.to_data_units(parameters[:, :-1], parameters[:, -1])

    @property
    def rows(self) -> np.ndarray:
        """The training rows, or an even sample of them."""
        rows = self.segment.examples.training_rows
        return rows[:: len(rows) * len(self.segment.start.bias) // _WORK + 1]

    def slope_losses(self, slopes: np.ndarray) -> np.ndarray:
        from linclass_gui.learning import rules  # numba takes a while to load

        rows = self.rows[self.run.data.X[self.rows, 0] != 0]
        X = self.run.data.X[rows]
        x, targets = X[:, 0].copy(), X[:, 1] + self.segment.offsets[self.run.data.y[rows]]
        return np.array([rules.total_slope_loss(m, x, targets) for m in slopes]) / max(1, len(rows))

    def losses(self, box: Box) -> np.ndarray:
        """(CELLS, CELLS) from the box's top left corner to its bottom right one."""
        from linclass_gui.learning import rules

        data, parameters = self.run.data, self.parameters(self.run.model)
        x = np.column_stack(
            [self.segment.scaling.apply(data.X[self.rows]), np.ones(len(self.rows))]
        )
        parameters.put(self.chosen, 0)
        # A score is linear in each parameter: what the others give, plus this times its input.
        others, levers = x @ parameters.T, np.zeros((2, len(x), len(parameters)))
        for lever, index in zip(levers, self.chosen, strict=True):
            lever[:, index // x.shape[1]] = x[:, index % x.shape[1]]
        across = np.linspace(box.left, box.right, CELLS)[:, None, None] * levers[0] + others
        rule, y = rule_number(self.segment), data.y[self.rows]
        downs = np.linspace(box.top, box.bottom, CELLS)
        return np.array(
            [[rules.total_loss(rule, s, y) for s in across + v * levers[1]] for v in downs]
        ) / len(y)

    def path(self, last: int, progress: Progress) -> np.ndarray:
        """Places (n, 2) from step 0 to `last`, or as far as training gets."""
        gap, places = 1 << (last // 200).bit_length(), []
        with suppress(DivergedError):
            for step in sorted({*range(min(last, 30)), *range(0, last, gap), last}):
                progress(None)
                places.append(self.place(_model(self.run.history, self.run.segment_at(step), step)))
        return np.array(places)

    def fitting_box(self, progress: Progress) -> Box:
        """Round the whole way that training will go, if that is quick to find out."""
        steps = min(
            self.run.planned_steps, self.run.steps + 200_000 // self.run.settings.batch_size
        )
        places = np.vstack(
            [self.path(self.run.within_reach(steps), progress), self.place(self.run.model)]
        )
        here = np.abs(places[-1]).max()
        places = places[np.abs(places).max(axis=1) < 1e4 * max(1, here)]  # not where it diverges
        if not self.segment.is_slope:
            reach = max(np.ptp(places, axis=0).max(), 0.5 * here, 0.1) * 0.75
            x, y = (places.min(axis=0) + places.max(axis=0)) / 2
            return Box(x - reach, x + reach, y - reach, y + reach)
        left, right, _, _ = Box.around(places, 0.6)
        top = float(self.slope_losses(np.array([left, right])).max()) or 1.0
        return Box(left, right, -0.05 * top, min(1.05 * top, 1e100))


@lru_cache(maxsize=512)
def _model(history: History, segment: Segment, step: int) -> Model:
    return history.reach(segment, step).model(segment)

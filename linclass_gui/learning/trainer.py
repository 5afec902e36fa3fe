"""Drive the compiled loop through a segment's steps."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from linclass_gui.errors import DivergedError, LinclassError
from linclass_gui.learning.examples import Examples
from linclass_gui.learning.model import Model
from linclass_gui.learning.segment import Segment
from linclass_gui.learning.starts import slope_model, slope_of
from linclass_gui.settings import RULES

SCORE_LIMIT = 1e12  # times the largest input
WEIGHT_LIMIT = 1e150  # beyond it, a weight's square is not finite


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """All that training needs to go on from `step`. It is in training units, so replay is exact."""

    step: int
    weights: np.ndarray  # (planes, features); [[m]] for the slope rule
    bias: np.ndarray
    last_change: int  # the last step to change a weight

    @classmethod
    def first(cls, segment: Segment) -> "Checkpoint":
        if segment.is_slope:
            weights, bias = np.array([[slope_of(segment.start)]]), np.zeros(1)
        else:
            weights, bias = segment.scaling.to_training_units(segment.start)
        if segment.data.image_shape:  # Twice as fast, and precise enough for pixels.
            weights, bias = weights.astype(np.float32), bias.astype(np.float32)
        return cls(segment.first_step, weights, bias, segment.first_step)

    def model(self, segment: Segment) -> Model:
        if self.step == segment.first_step:
            return segment.start
        if segment.is_slope:
            return slope_model(self.weights[0, 0], segment.examples)
        return segment.scaling.to_data_units(self.weights, self.bias)


@dataclass(frozen=True, eq=False)
class Update:
    """One step, with the very numbers that the loop used."""

    segment: Segment
    before: Checkpoint
    after: Checkpoint
    rows: np.ndarray  # (batch,)
    scores: np.ndarray  # (batch, planes); the prediction m·x for the slope rule
    errors: np.ndarray  # (batch, planes); divided by x for the slope rule
    pull: np.ndarray  # (planes, features): the sum of error · x, for a batch of more than one

    @cached_property
    def old_model(self) -> Model:
        return self.before.model(self.segment)

    @property
    def changed(self) -> bool:
        return self.after.last_change == self.after.step

    def predicted(self, confidence: str) -> np.ndarray:
        """The classes that the rows were taken for, just before the step."""
        return self.old_model.judged_by(confidence).predict(self.segment.data.X[self.rows])

    def mistakes(self, confidence: str) -> int:
        """How many of the rows the model got wrong. A tie is no right answer."""
        if not self.segment.classifies:
            return 0
        data = self.segment.data
        scores = self.old_model.judged_by(confidence).deciding.scores(data.X[self.rows])
        own = np.take_along_axis(scores, data.y[self.rows, None], axis=1)
        wrong = np.count_nonzero(scores >= own, axis=1) > 1
        if self.segment.settings.rule == "perceptron":  # It moves for mistakes alone.
            wrong |= self.errors.any(axis=1)
        return int(wrong.sum())


def advance(segment: Segment, start: Checkpoint, step: int) -> Checkpoint:
    """Train from `start` to `step`. However the way is cut into calls, the bits are the same."""
    while start.step < step:
        start = _slice(segment, start, segment.rows_after(start.step, step - start.step))[0]
    return start


def one_step(segment: Segment, before: Checkpoint) -> Update:
    rows = segment.rows_after(before.step, 1)
    after, scores, errors, pull = _slice(segment, before, rows)
    return Update(segment, before, after, rows, scores, errors, pull)


def rule_number(segment: Segment) -> int:
    return list(RULES).index(segment.settings.rule)


def aligned(array: np.ndarray) -> np.ndarray:
    """A copy that begins on a cache line, where the processor's wide reads are quickest."""
    room = np.empty(array.nbytes + 64, np.uint8)
    start = -room.ctypes.data % 64
    copy = room[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


@lru_cache(maxsize=2)
def _constants(
    examples: Examples, scaled: bool, kind: np.dtype
) -> tuple[np.ndarray, np.ndarray, float]:
    """The scaling's centre and factor, and the score that means divergence."""
    scaling = examples.scaling(scaled)
    largest_input = float(np.abs(scaling.apply(examples.extremes)).max())
    centre, factor = (aligned(part.astype(kind)) for part in (scaling.centre, 1 / scaling.spread))
    return centre, factor, SCORE_LIMIT * max(1.0, largest_input)


def _slice(
    segment: Segment, start: Checkpoint, rows: np.ndarray
) -> tuple[Checkpoint, np.ndarray, np.ndarray, np.ndarray]:
    from linclass_gui.learning.rules import take_steps  # numba takes a while to load

    if segment.obstacle:
        raise LinclassError(segment.obstacle)
    settings = segment.settings
    weights, bias = aligned(start.weights), start.bias.copy()
    batch = min(settings.batch_size, len(rows))
    scores, errors = np.empty((2, batch, len(bias)))
    pull = np.zeros(weights.shape, weights.dtype)
    centre, factor, limit = _constants(segment.examples, segment.is_scaled, weights.dtype)
    steps, last_change = take_steps(
        rule_number(segment),
        segment.data.X,
        segment.data.y,
        rows,
        centre,
        factor,
        segment.offsets,
        settings.lr,
        0.0 if segment.is_slope else settings.l2,
        limit,
        weights,
        bias,
        scores,
        errors,
        pull,
        aligned(np.ones(weights.shape[1], weights.dtype)),
    )
    if not all(float(np.abs(part).max()) < WEIGHT_LIMIT for part in (weights, bias)):
        if (
            steps > 1
        ):  # The last update is the likely culprit. This raises if it was an earlier one.
            advance(segment, start, start.step + steps - 1)
        raise DivergedError(start.step + max(steps, 1))
    if steps * batch < len(rows):
        raise DivergedError(start.step + steps + 1)
    changed_at = start.step + last_change if last_change else start.last_change
    return Checkpoint(start.step + steps, weights, bias, changed_at), scores, errors, pull

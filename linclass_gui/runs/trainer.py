"""Take a segment's steps, in NumPy or by the compiled loop, and watch for divergence."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from linclass_gui import engine
from linclass_gui.base.errors import DivergedError, LinclassError
from linclass_gui.base.numerals import short
from linclass_gui.core.learners.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.rules import Rule
from linclass_gui.core.update import Parameters, Stretch, Update
from linclass_gui.runs.segment import Segment

WEIGHT_LIMIT = 1e150  # beyond it, a weight's square is not finite
OVERFLOWING_SCORE = 88  # beyond it, exp(score) is not finite in float32
PLAIN_STEPS = 6_000  # NumPy takes this many steps in about the time that numba needs to load


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """All that training needs to go on from `step`. It is in training units, so replay is exact."""

    step: int
    parameters: Parameters
    last_change: int  # the last step to change a parameter
    # Where steps are taken in groups, training goes on from the start of the unfinished one.
    group_start: "Checkpoint | None" = None

    @classmethod
    def first(cls, segment: Segment) -> "Checkpoint":
        start = segment.learner.start_from(segment.start)
        return cls(segment.first_step, start, segment.first_step)

    def model(self, segment: Segment) -> Model:
        if self.step == segment.first_step:
            return segment.start
        return segment.learner.model_of(self.parameters, segment.learner.scaling)


def numpy_steps(learner: Learner, parameters: Parameters, rows: np.ndarray, done: int) -> Stretch:
    """After `done` steps, take one for each batch of `rows`, stopping early at divergence."""
    size, steps, last_change = learner.settings.batch_size, 0, 0
    kind = parameters.weights.dtype
    x, targets = learner.inputs(rows).astype(kind), learner.targets(rows).astype(kind)
    for first in range(0, len(rows), size):
        batch = slice(first, first + size)
        rate = learner.settings.rate_at(done + steps + 1)
        new, scores, errors = learner.step(parameters, x[batch], targets[batch], rate)
        if not np.abs(scores).max() <= learner.score_limit:
            break
        if not np.isfinite(errors).all():
            _blame_the_rule(learner.rule, scores, targets[batch], errors)
            break
        steps += 1
        if new.differs_from(parameters):
            last_change = steps
        parameters = new
    return Stretch(parameters, steps, last_change, scores)


def _blame_the_rule(
    rule: Rule, scores: np.ndarray, targets: np.ndarray, errors: np.ndarray
) -> None:
    """Raise for an error that is not finite, unless a huge score shows that training ran away."""
    faulty = ~np.isfinite(errors) & (np.abs(scores) < OVERFLOWING_SCORE)
    if faulty.any():
        raise LinclassError(
            f"The error of the rule “{rule}” is not a number: it gives {errors[faulty][0]} for "
            f"the score {short(scores[faulty][0])} and the target {short(targets[faulty][0])}."
        )


def is_small(segment: Segment) -> bool:
    """Whether a whole run is likely to be over before numba could even be loaded."""
    rows = len(segment.examples.training_rows)
    return rows <= 1000 and rows * segment.start.size <= 100_000


def handover_due(segment: Segment) -> int:
    """The step after which the compiled loop should take over from NumPy."""
    is_plain = is_small(segment) and not _may_tip_ties(segment.learner)
    return max(segment.first_step, PLAIN_STEPS if is_plain else 0)


def _may_tip_ties(learner: Learner) -> bool:
    """Whether scores may land right on the rule's threshold, where the last digit decides.

    NumPy and the loop round differently, so such a run keeps to the loop and to its results.
    """
    rule, settings = learner.rule, learner.settings
    has_round_numbers = settings.start == "zero" and not learner.is_scaled
    has_threshold = rule.mistakes_only or rule.margin > 0
    return has_threshold and (has_round_numbers or settings.batch_size > 1)


def advance(segment: Segment, start: Checkpoint, step: int, fast: bool) -> Checkpoint:
    """Train from `start` to `step`. However the way is cut into calls, the bits are the same."""
    # NumPy scales all the rows of a stretch at once, so it gets no more than fit in the cache.
    most = step if fast else 1 + 100_000 // (segment.settings.batch_size * segment.start.width)
    while start.step < step:
        start = _stretch(segment, start, min(most, step - start.step), fast)[0]
    return start


def steps_into_group(segment: Segment, step: int) -> int:
    """How far `step` is past the start of a group. Groups begin at fixed places in the epoch."""
    return segment.position(step)[1] % engine.group_size(segment.learner)


def one_step(segment: Segment, before: Checkpoint, fast: bool) -> tuple[Checkpoint, Update]:
    """Take the step after `before`, and record the numbers that it used."""
    learner, rows = segment.learner, segment.rows_after(before.step, 1)
    after, stretch = _stretch(segment, before, 1, fast)
    old_model = before.model(segment)
    return after, recorded(learner, rows, stretch, before.parameters, old_model, after)


def recorded(
    learner: Learner,
    rows: np.ndarray,
    stretch: Stretch,
    old: Parameters,
    old_model: Model,
    after: Checkpoint,
) -> Update:
    """The record of the one step in `stretch`, which learnt from the `rows`."""
    scores, targets, pull = stretch.scores.astype(float), learner.targets(rows), stretch.pull
    with np.errstate(all="ignore"):
        errors = learner.rule.errors(scores, targets)
        pull = learner.pull(old, learner.inputs(rows), errors) if pull is None else pull
    return Update(
        step=after.step,
        examples=learner.examples,
        settings=learner.settings,
        rule=learner.rule,
        scaling=learner.scaling,
        plane_classes=learner.plane_classes,
        rows=rows,
        targets=targets,
        scores=scores,
        errors=errors,
        pull=pull,
        before=old,
        after=after.parameters,
        old_model=old_model,
        last_change=after.last_change,
    )


def _stretch(
    segment: Segment, start: Checkpoint, most: int, fast: bool
) -> tuple[Checkpoint, Stretch]:
    """Take at least one step and at most `most`, within one epoch."""
    if not (fast and engine.group_size(segment.learner) > 1):
        take = engine.take_steps if fast else numpy_steps
        return _taken(segment, start, segment.rows_after(start.step, most), take)
    base = start.group_start or start
    if steps_into_group(segment, base.step):  # An edit or NumPy left off here, in mid-group.
        return _taken(segment, start, segment.rows_after(start.step, 1), engine.take_steps)
    rows = segment.rows_after(base.step, start.step - base.step + most)
    spare = steps_into_group(segment, base.step + len(rows))
    if not spare or spare < len(rows):
        return _taken(segment, base, rows[: len(rows) - spare], engine.take_groups)
    end, stretch = _taken(segment, base, rows, engine.take_groups)
    return replace(end, group_start=base), stretch


def _taken(
    segment: Segment, start: Checkpoint, rows: np.ndarray, take: Callable[..., Stretch]
) -> tuple[Checkpoint, Stretch]:
    """Have `take` learn from the `rows`. Raises DivergedError if the numbers run away."""
    if segment.learner.reason_disabled:
        raise LinclassError(segment.learner.reason_disabled)
    with np.errstate(all="ignore"):
        stretch = take(segment.learner, start.parameters, rows, start.step)
    steps = stretch.steps
    if not all(float(np.abs(part).max()) < WEIGHT_LIMIT for part in stretch.parameters.arrays):
        # The last update is the likely culprit. This raises if it was an earlier one.
        advance(segment, start, start.step + steps - 1, fast=take is not numpy_steps)
        raise DivergedError(start.step + max(steps, 1))
    if steps * segment.settings.batch_size < len(rows):
        raise DivergedError(start.step + steps + 1)
    last_change = start.step + stretch.last_change if stretch.last_change else start.last_change
    return Checkpoint(start.step + steps, stretch.parameters, last_change), stretch

"""Train every run of a plan, and score them all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from linclass_gui.analysis.folds import Fold, deal_folds
from linclass_gui.analysis.plan import Plan
from linclass_gui.base.checks import one_of
from linclass_gui.base.errors import DivergedError
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.base.settings import Settings
from linclass_gui.base.threads import core_count, do_all
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.parameters import Checkpoint
from linclass_gui.engine.loading import loader
from linclass_gui.engine.steps import can_compile
from linclass_gui.runs.experiment import MOST_RUNS
from linclass_gui.runs.history import SegmentHistory, advance
from linclass_gui.runs.metrics import measure, score
from linclass_gui.runs.run import Run
from linclass_gui.runs.segment import Segment

SCORES = ("loss", "accuracy", "test_accuracy", "validation_accuracy")
# An epoch of less work than this is mostly Python, where threads only get in each other's way.
THREADED_WORK = 500_000

Row = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Sweep:
    """The trained runs of a plan. One that diverged stands at its last good step."""

    plan: Plan
    runs: tuple[Run, ...]  # none, in one that was read from a file
    rows: list[Row]  # for each run, its varied settings and its scores; None where none applies
    # If the plan `traces_weights`: (runs, weights), in training units; NaN after divergence
    weights: np.ndarray | None = None

    @classmethod
    def of(
        cls, plan: Plan, runs: Sequence[Run], scores: Sequence[Row], weights: np.ndarray | None
    ) -> "Sweep":
        """From each run's `scores`, to which its varied settings are added."""
        rows = [_names(plan, *run) | own for run, own in zip(plan.runs, scores, strict=True)]
        return cls(plan, tuple(runs), rows, weights)

    def scores(self, name: str) -> np.ndarray:
        """One of the `SCORES` of every run, in the plan's shape. NaN stands for none."""
        one_of("score", name, SCORES)
        return np.array([row.get(name) for row in self.rows], float).reshape(self.plan.shape)

    @cached_property
    def without_test(self) -> "Sweep":
        return replace(self, rows=[row | {"test_accuracy": None} for row in self.rows])

    @property
    def is_validated(self) -> bool:
        """Whether it has folds or validation rows, by which to choose the best."""
        return all("validation_accuracy" in row for row in self.rows)

    @cached_property
    def best(self) -> tuple[int, ...] | None:
        """The place of the values with the highest mean validation accuracy; the first, in a tie.

        The test rows have no say, or they would no longer be a fair test of the choice.
        """
        means = self.scores("validation_accuracy").mean(axis=-1)  # NaN if any fold diverged
        if np.isnan(means).all():
            return None
        highest = np.nanargmax(means.round(12))  # Equal means can differ in their last digit.
        return tuple(map(int, np.unravel_index(highest, means.shape)))


def sweep(plan: Plan, progress: Progress = unwatched) -> Sweep:
    """Train and score the runs. `progress` is called on this thread, and may raise to cancel."""
    begun = _begin(plan, progress)
    runs, is_many = [run for run, _ in begun], plan.count > MOST_RUNS
    if any(run.segment.is_compiled or (is_many and _has_short_cut(run)) for run in runs):
        loader.wait(progress)
    tasks = [partial(_finish, run, fold, is_many) for run, fold in begun]
    threads = core_count() if all(_frees_the_gil(run, is_many) for run in runs) else 1
    trained, scores, models = zip(*do_all(tasks, threads, progress), strict=True)
    weights = np.array([*map(_weights, trained, models)]) if plan.traces_weights else None
    return Sweep.of(plan, trained, scores, weights)


def _weights(run: Run, model: Model) -> np.ndarray:
    weights = run.learner.scaling.to_training_units(model.weights, model.bias).weights.ravel()
    return weights if run.steps == run.planned_steps else np.full(weights.shape, np.nan)


def _begin(plan: Plan, progress: Progress) -> list[tuple[Run, Fold | None]]:
    """Each run at step 0, with its fold. Runs with the same split or fold share their points."""
    splits, folds, begun = {}, {}, []
    for settings, number in plan.runs:
        progress(0.0)
        split = settings.split
        if split not in splits:
            splits[split] = plan.examples.split(*split)
            folds[split] = deal_folds(splits[split], plan.folds, split[1]) if plan.folds else []
        fold = None if number is None else folds[split][number]
        begun.append((Run.begin(fold.rest if fold else splits[split], settings), fold))
    return begun


def _frees_the_gil(run: Run, is_many: bool) -> bool:
    if is_many and _has_short_cut(run):
        return True
    work = len(run.examples.training_rows) * (run.segment.start.size + 100)
    return run.segment.is_compiled and work >= THREADED_WORK


def _finish(
    run: Run, fold: Fold | None, is_many: bool, progress: Progress
) -> tuple[Run, Row, Model]:
    """The trained run, its scores and its model. One of many is replayed only if looked at."""
    last = run.planned_steps
    model = _by_short_cut(run, progress) if is_many and _has_short_cut(run) else None
    if model is None:
        kept = _last_two_states(run, progress)
        last = kept[-1].step
        run.history.restore(run.segment, SegmentHistory([each for each in kept if each.step]))
        model = run.segment.model_at(kept[-1])
    run.history.put_off_curve(run.segment, last)
    model = replace(model, confidence=run.confidence, threshold=run.threshold)
    return run.at(last), _scores(run, model, fold, diverged=last < run.planned_steps), model


def _has_short_cut(run: Run) -> bool:
    """Whether the compiled loop may stand in for NumPy. On images its float32 is too coarse."""
    return not (run.segment.is_compiled or run.data.image_shape) and can_compile(run.learner)


def _by_short_cut(run: Run, progress: Progress) -> Model | None:
    """The last model of a small run, by the compiled loop, where that is the one NumPy would give.

    The two round differently, and a run at too high a rate magnifies that. So it is trained twice,
    with rates that differ by rounding, and the short cut is taken only if the two agree.
    """
    ends = []
    for rate in (run.settings.lr, run.settings.lr * (1 + 1e-13)):
        learner = Learner(run.examples, run.settings.changed(lr=rate))
        segment = Segment(learner, run.segment.start, must_compile=True)
        try:
            ends.append(advance(segment, segment.first_checkpoint(), run.planned_steps, progress))
        except DivergedError:
            return None
    first, second = (end.parameters.flat() for end in ends)
    if np.abs(first - second).max() > 1e-10 * np.abs(first).max():
        return None
    return run.segment.model_at(ends[0])


def _last_two_states(run: Run, progress: Progress) -> list[Checkpoint]:
    """Train the run, keeping only the checkpoints of its last good step and the one before."""
    segment = Segment(run.learner, run.segment.start)  # a copy, whose cached orders die with it
    last = run.planned_steps
    while True:
        try:
            before = advance(segment, segment.first_checkpoint(), last - 1, progress)
            return [before, advance(segment, before, last, progress)]
        except DivergedError as error:
            last = error.step - 1


def _names(plan: Plan, settings: Settings, fold: int | None) -> Row:
    """The columns of a row that say which run it is."""
    row = {name: getattr(settings, name) for name in (*plan.vary, "seed")}
    if "rule" in row:
        row["rule"] = str(row["rule"])
    return row if fold is None else row | {"fold": fold}


def _scores(run: Run, model: Model, fold: Fold | None, diverged: bool) -> Row:
    """The columns of a row that say how well its run did."""
    learner, is_validated = run.learner, fold or len(run.examples.validation_rows)
    row: Row = dict.fromkeys(name for name in SCORES if is_validated or "validation" not in name)
    if not diverged:
        loss = measure(learner, model, learner.examples.training_rows)[0]
        row["loss"] = None if math.isnan(loss) else loss
        if result := score(learner, model, 0):
            row["accuracy"] = result.training.accuracy
            row["test_accuracy"] = None if run.hide_test else result.test.accuracy
            if fold:
                row["validation_accuracy"] = fold.accuracy(model)
            elif is_validated:
                row["validation_accuracy"] = result.validation.accuracy
    return row | {"diverged": diverged}

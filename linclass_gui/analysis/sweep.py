"""Train every run of a plan, and score them all."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from linclass_gui import engine
from linclass_gui.analysis.folds import Fold, deal_folds, split_examples
from linclass_gui.analysis.parallel import await_result, core_count, do_all
from linclass_gui.analysis.plan import Plan
from linclass_gui.base.errors import DivergedError
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.base.settings import one_of
from linclass_gui.core.metrics import measure, score
from linclass_gui.runs import experiment
from linclass_gui.runs.history import Trail, brief_stretch
from linclass_gui.runs.run import Run
from linclass_gui.runs.segment import Segment
from linclass_gui.runs.trainer import Checkpoint, advance, handover_due

__all__ = ["SCORES", "Plan", "Sweep", "sweep"]

SCORES = ("loss", "accuracy", "test_accuracy", "validation_accuracy")
# An epoch of less work than this is mostly Python, where threads only get in each other's way.
THREADED_WORK = 500_000

Row = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Sweep:
    """The trained runs of a plan. One that diverged stands at its last good step."""

    plan: Plan
    runs: tuple[Run, ...]
    rows: list[Row]  # for each run, its varied settings and its scores; None where none applies

    def scores(self, name: str) -> np.ndarray:
        """One of the `SCORES` of every run, in the plan's shape. NaN stands for none."""
        one_of("score", name, SCORES)
        return np.array([row.get(name) for row in self.rows], float).reshape(self.plan.shape)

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
    runs = [run for run, _ in begun]
    handovers = [_handover(run, plan, progress) for run in runs]
    tasks = [
        partial(_finish, run, fold, handover)
        for (run, fold), handover in zip(begun, handovers, strict=True)
    ]
    threads = core_count() if None not in handovers and any(map(_is_heavy, runs)) else 1
    results = do_all(tasks, threads, progress)
    rows = [
        _names(plan, run, fold) | scores
        for (run, scores), (_, fold) in zip(results, plan.runs, strict=True)
    ]
    return Sweep(plan, tuple(run for run, _ in results), rows)


def _begin(plan: Plan, progress: Progress) -> list[tuple[Run, Fold | None]]:
    """Each run at step 0, with its fold. Runs with the same split or fold share their points."""
    splits, folds, begun = {}, {}, []
    for settings, number in plan.runs:
        progress(0.0)
        split = settings.split
        if split not in splits:
            splits[split] = split_examples(plan.examples, split)
            folds[split] = deal_folds(splits[split], plan.folds, split[1]) if plan.folds else []
        fold = None if number is None else folds[split][number]
        begun.append((Run.begin(fold.rest if fold else splits[split], settings), fold))
    return begun


def _handover(run: Run, plan: Plan, progress: Progress) -> int | None:
    """The step after which the compiled loop trains `run`, or None if it never does.

    A few runs start in NumPy as each would alone. More than that are worth waiting for numba.
    """
    step = handover_due(run.segment) if plan.count <= experiment.MOST_RUNS else 0
    if run.learner.rule not in engine.LOOPS or run.planned_steps <= step:
        return None
    if engine.is_ready(run.learner) or await_result(partial(_load_loop, run), progress):
        return step
    return None


def _load_loop(run: Run) -> bool:
    """Wait for the window's compiler or, with no window, compile the loop by taking a step."""
    if not engine.wait_for(run.learner):
        return False
    with suppress(DivergedError):
        advance(run.segment, Checkpoint.first(run.segment), 1, fast=True)
    return True


def _is_heavy(run: Run) -> bool:
    work = len(run.examples.training_rows) * (run.segment.start.size + 100)
    return work >= THREADED_WORK


def _finish(
    run: Run, fold: Fold | None, handover: int | None, progress: Progress
) -> tuple[Run, Row]:
    trained = _trained(run, handover, progress)
    return trained, _scores(trained, fold, diverged=trained.steps < run.planned_steps)


def _trained(run: Run, handover: int | None, progress: Progress) -> Run:
    """`run` at its last step, or its last good one. To save memory, only its end is kept."""
    segment = Segment(run.learner, run.segment.start)  # A copy, whose cached orders die with it.
    state, last = Checkpoint.first(segment), run.planned_steps
    before = state  # The last step's working starts from it, so opening the run need not replay.
    while state.step < last:
        progress(state.step / run.planned_steps)
        fast = handover is not None and state.step >= handover
        stop = min(max(last - 1, state.step + 1), state.step + brief_stretch(segment, fast))
        if handover is not None and not fast:
            stop = min(stop, handover)
        try:
            before, state = state, advance(segment, state, stop, fast)
        except DivergedError as error:
            last = error.step - 1
    numpy_until = last if handover is None else min(last, handover)
    kept = [checkpoint for checkpoint in (before, state) if checkpoint.step]
    trail = Trail(kept, numpy_until=numpy_until, compiled_from=handover, unmeasured_until=last)
    run.history.restore(run.segment, trail)
    return run.at(last)


def _names(plan: Plan, run: Run, fold: int | None) -> Row:
    """The columns of a row that say which run it is."""
    row = {name: getattr(run.settings, name) for name in (*plan.vary, "seed")}
    if "rule" in row:
        row["rule"] = str(row["rule"])
    return row if fold is None else row | {"fold": fold}


def _scores(run: Run, fold: Fold | None, diverged: bool) -> Row:
    """The columns of a row that say how well its run did."""
    row: Row = dict.fromkeys(name for name in SCORES if fold or name != "validation_accuracy")
    if not diverged:
        loss = measure(run.learner, run.model, run.examples.training_rows)[0]
        row["loss"] = None if math.isnan(loss) else loss
        if result := score(run.learner, run.model, run.steps):
            row["accuracy"], row["test_accuracy"] = result.training.accuracy, result.test.accuracy
            if fold:
                row["validation_accuracy"] = fold.accuracy(run.model)
    return row | {"diverged": diverged}

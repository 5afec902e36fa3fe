"""Make problems from a few of a run's training points."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import RandomState

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.settings import MAX_SEED, Settings
from linclass_gui.base.start import GivenStart
from linclass_gui.core.parameters import Parameters
from linclass_gui.data.dataset import Dataset
from linclass_gui.runs.preparing import check_trainable
from linclass_gui.runs.run import Run
from linclass_gui.runs.segment import sample_order
from linclass_gui.teaching.worksheets.plot import ends_with_a_line
from linclass_gui.teaching.worksheets.problem import (
    Problem,
    check_request,
    paper_learner,
    usual_steps,
)
from linclass_gui.teaching.worksheets.versions import ProblemSource, shifted

MOST_CLASSES = 4
MOST_POINTS = 12  # A larger table gives each version a sample of its rows.
SAMPLE = 8
TRIAL = 20  # draws, from which the usual number of updates is found


def reason_disabled(run: Run) -> str | None:
    """Why this run cannot go on paper, if it cannot."""
    data = run.data
    if data.image_shape:
        return "Images cannot be worked by hand. Choose a table with two features."
    if (features := len(data.feature_names)) != 2:
        return f"A worksheet has a plot, so it takes two features, not {features:,}. Choose two."
    if (classes := len(data.class_names)) > MOST_CLASSES:
        return f"A worksheet takes up to {MOST_CLASSES} classes, not {classes:,}. Keep fewer."
    if min(run.settings.batch_size, len(run.examples.training_rows)) > MOST_POINTS:
        return f"A worksheet takes batches of up to {MOST_POINTS} points. Choose smaller ones."
    try:
        check_request(run.settings, 1)
        check_trainable(run.learner)
    except LinclassError as error:
        return str(error)
    return None


def sampled(
    run: Run, steps: int | None = None, seed: int | None = None, keeps_start: bool = False
) -> "Sampled":
    """A source whose problems differ in their points or order and, if need be, in their start."""
    if reason := reason_disabled(run):
        raise LinclassError(reason)
    learner = run.learner
    settings = run.settings if seed is None else run.settings.changed(seed=seed)
    steps = usual_steps(settings) if steps is None else steps
    check_request(settings, steps)
    data, remark = _printable_points(run)
    start = learner.parameters_of(run.segment.start, learner.scaling)
    is_given = isinstance(settings.start, GivenStart) and "start" not in learner.unused_settings
    if learner.is_scaled or not is_given or run.segment.first_step:
        tables = (_shortened(np.column_stack(layer)) for layer in start.layers)
        start = Parameters.of([(table[:, :-1], table[:, -1]) for table in tables])
    is_small = len(data.y) <= MOST_POINTS
    may_move = is_small and not (keeps_start or is_given)
    source = Sampled(settings, steps, data, start, remark, may_move)
    if is_small:  # The first version is the run itself, and the others are as much work.
        first = source.problem_on(np.arange(len(data.y)), settings.seed, start)
        return replace(source, first=first, work=first.work)
    random = RandomState(settings.seed)
    kinds = Counter(_kind_of(source.any_problem(random)) for _ in range(TRIAL))
    # The commonest kind that has two updates and a line to draw, if any has
    work, has_line = max(kinds, key=lambda kind: (min(kind[0][0], 2), kind[1], kinds[kind]))
    return replace(source, work=work, needs_line=has_line)


def _kind_of(problem: Problem) -> tuple[tuple[int, int], bool]:
    return problem.work, ends_with_a_line(problem)


@dataclass
class Sampled(ProblemSource):
    settings: Settings
    steps: int
    data: Dataset
    start: Parameters
    remark: str
    may_move_start: bool
    moves_start: bool = False
    first: Problem | None = None
    work: tuple[int, int] = (0, 0)  # that every problem needs
    needs_line: bool = False

    def draw(self, random: RandomState) -> Problem | None:
        problem = self.any_problem(random)
        if problem.work != self.work:
            return None
        return problem if not self.needs_line or ends_with_a_line(problem) else None

    def wider(self) -> "Sampled | None":
        return (
            replace(self, may_move_start=False, moves_start=True) if self.may_move_start else None
        )

    def any_problem(self, random: RandomState) -> Problem:
        start = self.start
        if self.moves_start:
            unit = random.choice([0.25, 0.5, 1])
            start = shifted(paper_learner(self.data, self.settings), start, unit, random)
        rows = random.permutation(_some_rows(self.data, self.settings.batch_size, random))
        return self.problem_on(rows, random.randint(MAX_SEED), start)

    def problem_on(self, rows: np.ndarray, order_seed: int, start: Parameters) -> Problem:
        """The steps through these `rows`, epoch after epoch, as a run would take them."""
        settings, batches = self.settings, list[np.ndarray]()
        ends = range(settings.batch_size, len(rows), settings.batch_size)
        for epoch in range(math.ceil(self.steps / (len(ends) + 1))):
            batches += np.split(sample_order(settings.order, order_seed, epoch, len(rows)), ends)
        learner = paper_learner(self.data.with_rows(rows), settings)
        return Problem.of(learner, start, batches[: self.steps], self.remark)


def _printable_points(run: Run) -> tuple[Dataset, str]:
    """The training points as the rule sees them, and a sentence on what was done to them."""
    data, is_scaled = run.data.with_rows(run.examples.training_rows), run.learner.is_scaled
    exact = run.learner.scaling.apply(data.X)
    X = np.column_stack([_shortened(column) for column in exact.T])
    if is_scaled:
        return replace(data, X=X, units=("scaled", "scaled")), "The features have been scaled."
    return replace(data, X=X), "" if (exact == X).all() else "The features have been rounded."


def _shortened(values: np.ndarray) -> np.ndarray:
    """The values as they are if they are short, or else to about three digits of their range."""
    size = float(np.ptp(values) or np.abs(values).max() or 1)
    places = 2 - math.floor(math.log10(size))
    for digits in (places + 2, 0):
        if (np.round(values, digits) == values).all():
            return values + 0.0
    rounded = [round(value, places) + 0.0 for value in values.ravel().tolist()]
    return np.reshape(rounded, values.shape)


def _some_rows(data: Dataset, batch_size: int, random: RandomState) -> np.ndarray:
    """Every row of a small table, or else about as many of each class, in the table's order."""
    if len(data.y) <= MOST_POINTS:
        return np.arange(len(data.y))
    classes = [np.flatnonzero(data.y == label) for label in np.flatnonzero(data.class_counts)]
    share = math.ceil(max(SAMPLE, batch_size) / len(classes))
    picks = [random.choice(rows, min(share, len(rows)), replace=False) for rows in classes]
    return np.sort(np.concatenate(picks))

"""Make problems from a run: a few of its training points, with numbers short enough to print."""

import math
from dataclasses import replace
from itertools import count

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.base.settings import MAX_SEED
from linclass_gui.core.update import Parameters
from linclass_gui.data.dataset import Dataset
from linclass_gui.runs.run import Run
from linclass_gui.runs.segment import sample_order
from linclass_gui.runs.training import check_trainable
from linclass_gui.teaching.worksheets.plot import boundary_of
from linclass_gui.teaching.worksheets.problem import Problem, check_request, paper_learner

MOST_CLASSES = 4
MOST_POINTS = 12  # A larger table gives each version a sample of its rows.
SAMPLE = 8
PATIENCE = 150  # tries in a row that bring nothing new, before less is asked of a version
FUSSY_TRIES = 30  # of those, after which a version need not be lively


def reason_disabled(run: Run) -> str | None:
    """Why this run cannot go on paper, if it cannot."""
    data = run.data
    if data.image_shape:
        return "Images cannot be worked by hand. Choose a table with two features."
    if (features := len(data.feature_names)) != 2:
        return f"A worksheet has a plot, so it takes two features, not {features:,}. Choose two."
    if (classes := len(data.class_names)) > MOST_CLASSES:
        return f"A worksheet takes up to {MOST_CLASSES} classes, not {classes:,}. Keep fewer."
    try:
        check_request(run.settings, 1, 1)
        check_trainable(run)
    except LinclassError as error:
        return str(error)
    return None


def sampled(
    run: Run, steps: int, versions: int = 1, seed: int | None = None, keeps_start: bool = False
) -> list[Problem]:
    """Problems that differ in their points or their order and, once those run out, their start."""
    if reason := reason_disabled(run):
        raise LinclassError(reason)
    settings = run.settings if seed is None else run.settings.changed(seed=seed)
    check_request(settings, steps, versions)
    data, remark = _printable_points(run)
    learner, random = run.learner, np.random.RandomState(settings.seed)
    numbers = _shortened(learner.numbers(run.segment.start, scaled=True))
    found: dict[bytes, Problem] = {}
    failures, moves_start = 0, False
    for attempt in count():
        rows = _some_rows(data, random)
        rows = random.permutation(rows) if attempt else rows
        order_seed = (settings.seed + attempt) % MAX_SEED
        epochs = [sample_order(settings.order, order_seed, n, len(rows)) for n in range(steps)]
        shift = random.randint(-12, 13, numbers.shape) / 4 if moves_start else 0
        start: Parameters = learner.as_parameters(np.round(numbers + shift, 12))
        visits = np.concatenate(epochs)[:steps].tolist()
        problem = Problem(paper_learner(data.with_rows(rows), settings), start, visits, remark)
        # A small table's first version is the run itself, however few its updates.
        is_the_run = attempt == 0 and len(data.y) <= MOST_POINTS
        is_lively = is_the_run or failures >= FUSSY_TRIES or _is_lively(problem)
        if problem.fingerprint not in found and is_lively:
            found[problem.fingerprint], failures = problem, 0
            if len(found) == versions:
                break
        elif (failures := failures + 1) == PATIENCE:
            if moves_start or keeps_start:
                raise LinclassError(
                    f"These points give only {counted(len(found), 'different version')} of "
                    f"{counted(steps, 'step')}. Ask for fewer versions or more steps."
                )
            failures, moves_start = 0, True
    return list(found.values())


def _is_lively(problem: Problem) -> bool:
    """Whether it has two real updates, and ends with a boundary that can be drawn."""
    has_updates = problem.real_updates >= min(2, len(problem.rows))
    return has_updates and len(boundary_of(problem, problem.last_model)) > 0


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


def _some_rows(data: Dataset, random: np.random.RandomState) -> np.ndarray:
    """Every row of a small table, or else about as many of each class, in the table's order."""
    if len(data.y) <= MOST_POINTS:
        return np.arange(len(data.y))
    classes = [np.flatnonzero(data.y == label) for label in np.flatnonzero(data.class_counts)]
    share = math.ceil(SAMPLE / len(classes))
    picks = [random.choice(rows, min(share, len(rows)), replace=False) for rows in classes]
    return np.sort(np.concatenate(picks))

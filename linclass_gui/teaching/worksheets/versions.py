"""Make the versions of a worksheet: invent their points, or take them from a run."""

import math
from dataclasses import replace
from itertools import count, product
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.base.settings import MAX_SEED, Settings
from linclass_gui.base.start import GivenStart
from linclass_gui.core.first_model import first_model
from linclass_gui.core.learner import Learner
from linclass_gui.core.parameters import Parameters
from linclass_gui.core.rules import SLOPE, Rule, find_rule, sigmoid, softmax
from linclass_gui.data.dataset import Dataset
from linclass_gui.runs.preparing import check_obeyed, check_trainable, settings_asked_for
from linclass_gui.runs.run import Run
from linclass_gui.runs.segment import sample_order
from linclass_gui.teaching.worksheets.plot import boundary_of
from linclass_gui.teaching.worksheets.problem import (
    Problem,
    check_request,
    is_multiple,
    paper_learner,
)

# Of invented problems
FEWEST_POINTS, FEWEST_UPDATES = 4, 2
TRIES = 300  # for one version
TRIES_WITHOUT_CALCULATOR = 25  # of those, after which a problem may need a calculator
LARGEST_ERROR = 6

# Of problems from a run
MOST_CLASSES = 4
MOST_POINTS = 12  # A larger table gives each version a sample of its rows.
SAMPLE = 8
PATIENCE = 150  # tries in a row that bring nothing new, before less is asked of a version
TRIES_FOR_UPDATES = 30  # of those, after which a version need not have two real updates


# Invented problems


def invented(options: dict[str, Any], steps: int, versions: int = 1) -> list[Problem]:
    """Different problems on small whole numbers, each with two or more real updates."""
    rule = find_rule(options.get("rule", "perceptron"))
    is_stepwise = rule.mistakes_only or rule.margin  # Its error is always a whole number.
    usual = Settings(rule.name, 1 if is_stepwise else 0.5, order="listed", start="random")
    settings = usual.changed(**settings_asked_for(options, usual))
    check_request(settings, steps, versions)
    if steps < FEWEST_UPDATES:
        raise LinclassError("An invented problem has two real updates, so ask for 2 steps or more.")
    if options.get("standardize"):
        raise LinclassError("Invented points are whole numbers, and are never standardised.")
    learner = paper_learner(_pool(settings, np.random.RandomState(0)), settings)
    check_obeyed(options, learner)
    first_model(learner)  # which refuses a given start of the wrong shape
    random = np.random.RandomState(settings.seed)
    found: dict[bytes, Problem] = {}
    avoids_calculator = not uses_exp(rule)
    while len(found) < versions:
        for attempt in range(TRIES):
            if attempt == TRIES_WITHOUT_CALCULATOR and (not found or _all_need_calculator(found)):
                avoids_calculator = False  # It is these settings that need one, and not bad luck.
            if "slope" not in options:
                settings = settings.changed(slope=random.randint(1, 4))
            problem = _attempt(settings, steps, random, avoids_calculator and attempt < TRIES // 2)
            if problem and problem.fingerprint not in found:
                found[problem.fingerprint] = problem
                break
        else:
            raise LinclassError(
                "With these settings no small problem has two real updates and a line to draw. "
                "Try another rate, or a weaker penalty."
            )
    return list(found.values())


def uses_exp(rule: Rule) -> bool:
    """Whether the rule needs a calculator, whatever the points."""
    return rule.output in (sigmoid, softmax)


def _all_need_calculator(found: dict[bytes, Problem]) -> bool:
    return all(problem.needs_calculator for problem in found.values())


def _attempt(
    settings: Settings, steps: int, random: np.random.RandomState, avoids_calculator: bool
) -> Problem | None:
    """One random problem, or None if it turns out to be unsuitable."""
    pool = paper_learner(_pool(settings, random), settings)
    check_trainable(pool)
    start = _start(pool, random)
    rows = _chosen_rows(pool, start, max(steps, FEWEST_POINTS), random, avoids_calculator)
    if rows is None or len(set(pool.data.y[rows[:steps]])) < 2:
        return None
    if len(set(pool.data.y[rows])) < len(pool.data.class_names):
        return None
    places = np.arange(len(rows)) if settings.order == "listed" else random.permutation(len(rows))
    data = pool.data.with_rows(rows[np.argsort(places)])
    problem = Problem(paper_learner(data, settings), start, places[:steps].tolist())
    if problem.real_updates < FEWEST_UPDATES:
        return None
    if avoids_calculator and problem.needs_calculator:
        return None
    return problem if len(boundary_of(problem, problem.last_model)) else None


def _pool(settings: Settings, random: np.random.RandomState) -> Dataset:
    """The points of a small grid, in classes that lines separate."""
    rule = find_rule(settings.rule)
    has_three = rule.joint and not rule.probabilities  # Two would hide what sets these rules apart.
    if isinstance(settings.start, GivenStart):
        has_three = len(settings.start.bias) == 3
    if settings.rule == SLOPE.name:
        grid, names = np.array(list(product(range(1, 7), range(1, 13)))), ("x", "y")
        sides = grid @ [-random.choice([1.25, 1.75, 2.25]), 1]
    else:
        grid, names = np.array(list(product(range(-3, 4), repeat=2))), ("x₁", "x₂")
        grid, angle = grid[grid.any(axis=1)], random.uniform(0, 2 * np.pi)
        offset = random.uniform(-1, 1) if settings.bias else 0
        sides = grid @ [np.cos(angle), np.sin(angle)] + offset
        if has_three:
            thirds = (np.arctan2(grid[:, 1], grid[:, 0]) - angle) % (2 * np.pi) // (2 * np.pi / 3)
            data = Dataset.from_arrays(grid, thirds.astype(int), names)
            return replace(data, class_names=("circle", "square", "triangle"))
    clear = np.abs(sides) > 0.2
    data = Dataset.from_arrays(grid[clear], (sides[clear] > 0).astype(int), names)
    return replace(data, class_names=("circle", "square"))


def _start(learner: Learner, random: np.random.RandomState) -> Parameters:
    if "start" in learner.unused_settings or not learner.settings.starts_at_random:
        return learner.start_from(first_model(learner))
    numbers = random.randint(-2, 3, (learner.plane_count, len(learner.symbols)))
    return learner.as_parameters(numbers.astype(float))


def _chosen_rows(
    pool: Learner,
    old: Parameters,
    count: int,
    random: np.random.RandomState,
    avoids_calculator: bool,
) -> np.ndarray | None:
    """A point for each step in turn: the first that keeps the numbers simple, if one does."""
    chosen: list[int] = []
    for step in range(1, count + 1):
        unused = np.setdiff1d(np.arange(len(pool.data.y)), chosen)
        for row in random.permutation(unused):
            rows, rate = np.array([row]), pool.settings.rate_at(step)
            with np.errstate(all="ignore"):
                new, scores = pool.step(old, pool.inputs(rows), pool.targets(rows), rate)
                errors = pool.errors(scores, pool.targets(rows))
            if _is_workable(new, errors) and (
                not avoids_calculator or _is_simple(new, errors, rate)
            ):
                chosen.append(row)
                old = new
                break
        else:
            return None
    return np.array(chosen)


def _is_workable(new: Parameters, errors: np.ndarray) -> bool:
    return bool(np.abs(errors).max() <= LARGEST_ERROR and np.abs(new.flat()).max() < 1e6)


def _is_simple(new: Parameters, errors: np.ndarray, rate: float) -> bool:
    """Whether the errors are in tenths, and the new weights in tenths or in steps of the rate."""
    weights = new.flat()
    return is_multiple(errors, 0.1) and (is_multiple(weights, 0.1) or is_multiple(weights, rate))


# Problems from a run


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
        check_trainable(run.learner)
    except LinclassError as error:
        return str(error)
    return None


def sampled(
    run: Run, steps: int, versions: int = 1, seed: int | None = None, keeps_start: bool = False
) -> list[Problem]:
    """Problems on a few of a run's training points.

    They differ in their points or their order and, once those run out, in their start.
    """
    if reason := reason_disabled(run):
        raise LinclassError(reason)
    settings = run.settings if seed is None else run.settings.changed(seed=seed)
    check_request(settings, steps, versions)
    data, remark = _printable_points(run)
    learner, random = run.learner, np.random.RandomState(settings.seed)
    numbers = learner.numbers(run.segment.start, scaled=True)
    is_given = isinstance(settings.start, GivenStart) and "start" not in learner.unused_settings
    if learner.is_scaled or not is_given or run.segment.first_step:
        numbers = _shortened(numbers)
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
        is_worth_doing = is_the_run or failures >= TRIES_FOR_UPDATES or _is_worth_doing(problem)
        if problem.fingerprint not in found and is_worth_doing:
            found[problem.fingerprint], failures = problem, 0
            if len(found) == versions:
                break
        elif (failures := failures + 1) == PATIENCE:
            if moves_start or keeps_start or is_given:
                raise LinclassError(
                    f"These points give only {counted(len(found), 'different version')} of "
                    f"{counted(steps, 'step')}. Ask for fewer versions or more steps."
                )
            failures, moves_start = 0, True
    return list(found.values())


def _is_worth_doing(problem: Problem) -> bool:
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

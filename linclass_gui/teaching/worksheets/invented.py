"""Invent problems on small whole-number points, choosing each so that its step stays simple."""

from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.settings import Settings
from linclass_gui.core.learners.learner import Learner
from linclass_gui.core.rules import SLOPE, find_rule
from linclass_gui.core.update import Parameters
from linclass_gui.data.dataset import Dataset
from linclass_gui.teaching.worksheets.plot import boundary_of
from linclass_gui.teaching.worksheets.problem import (
    Problem,
    check_request,
    is_multiple,
    paper_learner,
)

FEWEST_POINTS, FEWEST_UPDATES = 4, 2
TRIES = 300  # for one version
FUSSY_TRIES = 25  # of those, after which a problem may need a calculator
LARGEST_ERROR = 6


def invented(options: dict[str, Any], steps: int, versions: int = 1) -> list[Problem]:
    """Different problems, each with at least two real updates. The seed decides them all."""
    rule = find_rule(options.get("rule", "perceptron"))
    is_stepwise = rule.mistakes_only or rule.margin  # Its error is always −1, 0 or 1.
    usual = Settings(rule.name, 1 if is_stepwise else 0.5, order="listed", start="random")
    settings = usual.changed(**options)
    check_request(settings, steps, versions)
    if steps < FEWEST_UPDATES:
        raise LinclassError("An invented problem has two real updates, so ask for 2 steps or more.")
    if options.get("standardize"):
        raise LinclassError("Invented points are whole numbers, and are never standardised.")
    learner = paper_learner(_pool(settings, np.random.RandomState(0)), settings)
    if unused := sorted(options.keys() & learner.ignores - {"standardize"}):
        raise LinclassError(f"The {rule.name} rule has no use for “{unused[0]}”. Leave it out.")
    random = np.random.RandomState(settings.seed)
    found: dict[bytes, Problem] = {}
    is_fussy = not rule.probabilities  # No choice of points avoids exp.
    while len(found) < versions:
        for attempt in range(TRIES):
            if attempt == FUSSY_TRIES and (not found or _all_need_calculator(found)):
                is_fussy = False  # It is these settings that need one, and not bad luck.
            if "slope" not in options:
                settings = settings.changed(slope=random.randint(1, 4))
            problem = _attempt(settings, steps, random, is_fussy and attempt < TRIES // 2)
            if problem and problem.fingerprint not in found:
                found[problem.fingerprint] = problem
                break
        else:
            raise LinclassError(
                "With these settings no small problem has two real updates and a line to draw. "
                "Try another rate, or a weaker penalty."
            )
    return list(found.values())


def _all_need_calculator(found: dict[bytes, Problem]) -> bool:
    return all(problem.needs_calculator for problem in found.values())


def _attempt(
    settings: Settings, steps: int, random: np.random.RandomState, is_fussy: bool
) -> Problem | None:
    pool = paper_learner(_pool(settings, random), settings)
    pool.check_settings()
    start = _start(pool, random)
    rows = _chosen_rows(pool, start, max(steps, FEWEST_POINTS), random, is_fussy)
    if rows is None or len(set(pool.data.y[rows[:steps]])) < 2:
        return None
    places = np.arange(len(rows)) if settings.order == "listed" else random.permutation(len(rows))
    data = pool.data.with_rows(rows[np.argsort(places)])
    problem = Problem(paper_learner(data, settings), start, places[:steps].tolist())
    if problem.real_updates < FEWEST_UPDATES:
        return None
    if is_fussy and problem.needs_calculator:
        return None
    return problem if len(boundary_of(problem, problem.last_model)) else None


def _pool(settings: Settings, random: np.random.RandomState) -> Dataset:
    """The points of a small grid, in two classes that some line parts."""
    if settings.rule == SLOPE.name:
        grid, names = np.array(list(product(range(1, 7), range(1, 13)))), ("x", "y")
        sides = grid @ [-random.choice([1.25, 1.75, 2.25]), 1]
    else:
        grid, names = np.array(list(product(range(-3, 4), repeat=2))), ("x₁", "x₂")
        grid, angle = grid[grid.any(axis=1)], random.uniform(0, 2 * np.pi)
        offset = random.uniform(-1, 1) if settings.bias else 0
        sides = grid @ [np.cos(angle), np.sin(angle)] + offset
    clear = np.abs(sides) > 0.2
    data = Dataset.from_arrays(grid[clear], (sides[clear] > 0).astype(int), names)
    return replace(data, class_names=("circle", "square"))


def _start(learner: Learner, random: np.random.RandomState) -> Parameters:
    if "start" in learner.ignores or learner.settings.start == "zero":
        return learner.start_from(learner.first_model())
    numbers = random.randint(-2, 3, (learner.plane_count, learner.symbol_count))
    return learner.as_parameters(numbers.astype(float))


def _chosen_rows(
    pool: Learner, old: Parameters, count: int, random: np.random.RandomState, is_fussy: bool
) -> np.ndarray | None:
    """A point for each step in turn: the first that keeps the numbers simple, if one does."""
    chosen: list[int] = []
    for step in range(1, count + 1):
        unused = np.setdiff1d(np.arange(len(pool.data.y)), chosen)
        for row in random.permutation(unused):
            rows, rate = np.array([row]), pool.settings.rate_at(step)
            with np.errstate(all="ignore"):
                new, _, errors = pool.step(old, pool.inputs(rows), pool.targets(rows), rate)
            if _is_workable(new, errors) and (not is_fussy or _is_simple(new, errors, rate)):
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

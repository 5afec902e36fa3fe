"""Invent problems on small whole numbers."""

from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.random import RandomState

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.settings import Settings
from linclass_gui.base.start import GivenStart
from linclass_gui.core.first_model import first_model
from linclass_gui.core.learner import Learner
from linclass_gui.core.parameters import Parameters
from linclass_gui.core.rules import SLOPE, find_rule
from linclass_gui.data.dataset import Dataset
from linclass_gui.runs.preparing import check_obeyed, check_trainable, settings_asked_for
from linclass_gui.teaching.worksheets.plot import ends_with_a_line
from linclass_gui.teaching.worksheets.problem import (
    Problem,
    check_request,
    is_plain,
    is_short,
    paper_learner,
    usual_steps,
)
from linclass_gui.teaching.worksheets.versions import ProblemSource, is_worth_doing

FEWEST_POINTS, MOST_POINTS = 4, 20
FEWEST_UPDATES = 2  # when each step is on one point
LARGEST_WEIGHT = 1e6
TRIES = 12  # for the points of one step
TRIAL, ENOUGH = 60, 3  # Problems of a kind can be had if so many draws give so many of them.


def invented(options: dict[str, Any], steps: int | None = None) -> "Invented":
    """The source of the friendliest problems that these options allow."""
    settings = settings_for(options)
    steps = usual_steps(settings) if steps is None else steps
    check_request(settings, steps)
    points = steps * settings.batch_size
    if is_plain(settings) and steps < FEWEST_UPDATES:
        raise LinclassError("An invented problem has two real updates, so ask for 2 steps or more.")
    if points > MOST_POINTS:
        raise LinclassError(
            f"An invented problem has up to {MOST_POINTS} points, and these steps take {points:,}. "
            "Ask for fewer steps or smaller batches."
        )
    if options.get("standardize"):
        raise LinclassError("Invented points are whole numbers, and are never standardised.")
    learner = paper_learner(_pool(settings, RandomState(0)), settings)
    check_obeyed(options, learner)
    check_trainable(learner)
    first_model(learner)  # which refuses a given start of the wrong shape
    # A rule that moves only for a mistake should meet some points that are right.
    counts = [points // 2 + 1, points] if _is_stepwise(settings) else [points]
    for updates, is_mental in product(counts, (True, False)):
        source = Invented(settings, steps, updates, is_mental, keeps_slope="slope" in options)
        if source.is_fruitful():
            return source
    raise LinclassError(
        "With these settings no small problem has steps that are worth working by hand. "
        "Try another rate or start, or a weaker penalty."
    )


def settings_for(options: dict[str, Any]) -> Settings:
    """The `options`, laid over settings that keep the numbers small."""
    asked = settings_asked_for(options, Settings(start="random"))
    settings = Settings(activation="relu", order="listed", start="random").changed(**asked)
    usual_rule = "perceptron" if is_plain(settings) else "delta"
    settings = settings.changed(rule=asked.get("rule", usual_rule))
    overshoots = find_rule(settings.rule).unbounded and not is_plain(settings)
    usual_rate = 1 if _is_stepwise(settings) else 0.1 if overshoots else 0.5
    return settings.changed(lr=asked.get("lr", usual_rate))


def _is_stepwise(settings: Settings) -> bool:
    """Whether the rule's error is a whole number, and is 0 for a point that is right."""
    rule = find_rule(settings.rule)
    return bool(rule.mistakes_only or rule.margin)


@dataclass
class Invented(ProblemSource):
    settings: Settings
    steps: int
    updates: int  # how many of the steps' points have an error
    is_mental: bool  # No step needs a calculator.
    keeps_slope: bool

    def is_fruitful(self) -> bool:
        random, found = RandomState(0), 0
        for _ in range(TRIAL):
            found += self.draw(random) is not None
            if found == ENOUGH:
                return True
        return False

    def draw(self, random: RandomState) -> Problem | None:
        settings = self.settings
        if not self.keeps_slope:
            settings = settings.changed(slope=random.randint(1, 4))
        pool = paper_learner(_pool(settings, random), settings)
        start = _start(pool, random)
        if (used := self._chosen_rows(pool, start, random)) is None:
            return None
        others = random.permutation(np.setdiff1d(np.arange(len(pool.data.y)), used))
        rows = np.append(used, others[: max(0, FEWEST_POINTS - len(used))])
        if len(set(pool.data.y[used])) < min(2, len(used)):
            return None
        if len(set(pool.data.y[rows])) < len(pool.data.class_names):
            return None
        places = (
            np.arange(len(rows)) if settings.order == "listed" else random.permutation(len(rows))
        )
        learner = paper_learner(pool.data.with_rows(rows[np.argsort(places)]), settings)
        problem = Problem.of(learner, start, np.split(places[: len(used)], self.steps))
        is_suitable = problem.real_updates == self.updates and ends_with_a_line(problem)
        return problem if is_suitable else None

    def _chosen_rows(
        self, pool: Learner, old: Parameters, random: RandomState
    ) -> np.ndarray | None:
        """The points of each step in turn, of which just the right number have an error."""
        size, everything = self.settings.batch_size, np.arange(len(pool.data.y))
        x, targets = pool.inputs(everything), pool.targets(everything)
        have_errors = random.permutation(self.steps * size) < self.updates
        chosen: list[int] = []
        for step, wanted in enumerate(np.split(have_errors, self.steps), 1):
            rate = self.settings.rate_at(step)
            scores = pool.step(old, x, targets, rate)[1]
            errors = pool.errors(scores, targets)
            is_right = np.abs(errors).sum(axis=1) == 0
            is_wrong = is_worth_doing(pool, old, x, errors)
            unused = np.setdiff1d(everything, chosen)
            right, wrong = unused[is_right[unused]], unused[is_wrong[unused]]
            if len(wrong) < wanted.sum() or len(right) < (~wanted).sum():
                return None
            for _ in range(TRIES):
                rows = np.zeros(size, int)
                rows[wanted] = random.permutation(wrong)[: wanted.sum()]
                rows[~wanted] = random.permutation(right)[: (~wanted).sum()]
                new, _ = pool.step(old, x[rows], targets[rows], rate)
                if not self.is_mental or is_short(scores[rows], errors[rows], new.flat()):
                    break
            else:
                return None
            if np.abs(new.flat()).max() > LARGEST_WEIGHT:
                return None
            old, chosen = new, [*chosen, *rows]
        return np.array(chosen)


def _pool(settings: Settings, random: RandomState) -> Dataset:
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


def _start(learner: Learner, random: RandomState) -> Parameters:
    """Small whole numbers, or halves in front of an activation that would flatten them."""
    settings = learner.settings
    if "start" in learner.unused_settings or not settings.starts_at_random:
        return learner.start_from(first_model(learner))
    unit = 0.5 if settings.hidden and len(learner.activation.ends) == 2 else 1.0
    weights = [-2, -1, 1, 2] if settings.hidden else range(-2, 3)  # A link of 0 passes no error.
    biases = range(-2, 3) if settings.bias else [0]
    return Parameters.of(
        [
            (unit * random.choice(weights, (units, inputs)), unit * random.choice(biases, units))
            for inputs, units in pairwise(learner.sizes)
        ]
    )

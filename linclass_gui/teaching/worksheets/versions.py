"""Gather the versions of a worksheet: so many different ones, or one for each student."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import sha256
from itertools import count, islice

import numpy as np
from numpy.random import RandomState

from linclass_gui.base.checks import whole_number
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted, round_number
from linclass_gui.base.settings import Settings
from linclass_gui.core.layers import forward
from linclass_gui.core.learner import Learner
from linclass_gui.core.parameters import Parameters
from linclass_gui.core.update import Update, one_step
from linclass_gui.data.names import folded
from linclass_gui.teaching.worksheets.problem import (
    PLACES,
    Problem,
    decimal_places,
    idle_units,
    is_plain,
    needs_calculator,
    points_with_errors,
    velocity_of,
)

MOST_VERSIONS = 2_000
PATIENCE = 600  # tries in a row that bring nothing new
MOST_FAILURES = 20  # problems in a row that make no fair quiz
SMALLEST_ERROR, LARGEST_ERROR = 0.02, 6  # of a step that is worth doing by hand
SMALLEST_DERIVATIVE = 0.1  # of a hidden unit that lets its error through


class ProblemSource(ABC):
    """It draws problems at random, all of which need the same number of updates."""

    settings: Settings
    steps: int
    first: Problem | None = None  # one that must be version 1

    @abstractmethod
    def draw(self, random: RandomState) -> Problem | None:
        """One problem, or None if it turns out to be unsuitable."""

    def wider(self) -> "ProblemSource | None":
        """A source with more variety, for when this one may run out."""
        return None


def numbered(source: ProblemSource, versions: int, is_quiz: bool) -> Iterator[Problem]:
    """So many different problems. Asking for more leaves the earlier ones as they were."""
    whole_number("number of versions", versions, 1, MOST_VERSIONS)
    problems = _different(source)
    if is_quiz:
        problems = _as_quizzes(problems)
    for made in range(versions):
        if not (problem := next(problems, None)):
            raise LinclassError(
                f"These points give only {counted(made, 'different version')} of "
                f"{counted(source.steps, 'step')} with the same amount of work. "
                "Ask for fewer versions or more steps."
            )
        yield problem


def _different(source: ProblemSource) -> Iterator[Problem]:
    """Problems that differ from each other, until the source runs out."""
    random, seen = RandomState(source.settings.seed), set[bytes]()
    if source.first:
        seen.add(source.first.fingerprint)
        yield source.first
    for each in filter(None, (source, source.wider())):
        while problem := _new_problem(each, random, seen):
            seen.add(problem.fingerprint)
            yield problem


def named(source: ProblemSource, names: Iterable[str]) -> Iterator[Problem]:
    """A problem for each name, which depends on that name and the seed alone."""
    source = source.wider() or source
    for name in names:
        random = _seeded_by(source.settings.seed, folded(name).encode())
        if not (problem := _new_problem(source, random, set())):
            raise LinclassError(
                f"No version for “{name}” needs as many updates as the others. Try another seed."
            )
        yield problem


def _new_problem(source: ProblemSource, random: RandomState, seen: set[bytes]) -> Problem | None:
    drawn = (source.draw(random) for _ in range(PATIENCE))
    return next((each for each in drawn if each and each.fingerprint not in seen), None)


def _seeded_by(seed: int, content: bytes) -> RandomState:
    return RandomState([seed, *sha256(content).digest()])


def is_worth_doing(
    learner: Learner, old: Parameters, x: np.ndarray, errors: np.ndarray
) -> np.ndarray:
    """For each point: its error is neither huge nor vanishing, and moves all of a network."""
    largest, activation = np.abs(errors).max(axis=1), learner.activation
    is_fine = (largest >= SMALLEST_ERROR) & (largest <= LARGEST_ERROR)
    for h in forward(old.hidden, x, activation.function)[1:]:
        is_fine &= activation.derivative(h).min(axis=1) >= SMALLEST_DERIVATIVE
        is_fine &= x.all(axis=1) & h.all(axis=1)  # A 0 would save some work.
    return is_fine


def shifted(
    learner: Learner, old: Parameters, unit: float, random: RandomState, most: int = 3
) -> Parameters:
    """The parameters, with each that learns moved by at `most` so many `unit`s."""

    def moved(values: np.ndarray) -> np.ndarray:
        return np.round(values + unit * random.randint(-most, most + 1, values.shape), PLACES)

    learns_bias = learner.settings.learns_bias and not learner.through_origin
    return Parameters.of([(moved(w), moved(b) if learns_bias else b) for w, b in old.layers])


# Quizzes


def _as_quizzes(problems: Iterator[Problem]) -> Iterator[Problem]:
    """Those of the problems that make a fair quiz."""
    failures = 0
    for quiz in map(_as_quiz, problems):
        failures = 0 if quiz else failures + 1
        if quiz:
            yield quiz
        elif failures == MOST_FAILURES:
            raise LinclassError(
                "In a quiz each part has weights of its own, and none give equally hard parts. "
                "Ask for fewer steps, or try another rate."
            )


def _as_quiz(problem: Problem) -> Problem | None:
    """The problem with a start of its own for each stage after the first, if such are found.

    A course's system cannot carry a slip forward, so every stage must be given its weights. If
    those were the last stage's answers, they would give them away.
    """
    settings = problem.learner.settings
    random = _seeded_by(settings.seed, problem.fingerprint)
    stages = [each for each in problem.updates for _ in range(1 if is_plain(settings) else 2)]
    updates = stages[:1]
    for update in stages[1:]:
        if not (found := _restarted(update, problem, updates, random)):
            return None
        updates.append(found)
    return replace(problem, updates=updates, is_quiz=True)


def _restarted(
    update: Update, problem: Problem, earlier: list[Update], random: RandomState
) -> Update | None:
    """A step on the same points that is as much work, from weights that no earlier one has."""
    learner, x = problem.learner, problem.learner.inputs(update.rows)
    taken = [each.flat() for other in earlier for each in (other.before, other.after)]
    worth = is_worth_doing(learner, update.before, x, update.errors).sum()
    targets, wrong = learner.targets(update.rows), update.errors.any(axis=1).sum()
    for start in islice(_other_starts(update, problem, random), PATIENCE):
        # Most starts fail on their errors alone, which are quicker to find than a whole step.
        errors = learner.errors(learner.step(start, x, targets, 0)[1], targets)
        if errors.any(axis=1).sum() != wrong:
            continue
        if is_worth_doing(learner, start, x, errors).sum() < worth:
            continue
        found = one_step(learner, start, update.rows, update.step)
        if (
            points_with_errors(found) == points_with_errors(update)
            and idle_units(found) == idle_units(update)
            and (problem.needs_calculator or _is_as_round(found, problem))
            and not (_is_among(found.before, taken) or _is_among(found.after, taken))
        ):
            return found
    return None


def _is_as_round(update: Update, problem: Problem) -> bool:
    """Whether a step needs no calculator, and no more decimals than the problem's own steps."""
    most = max(decimal_places(each.after.flat()) for each in problem.updates)
    return not needs_calculator(update) and decimal_places(update.after.flat()) <= most


def _other_starts(update: Update, problem: Problem, random: RandomState) -> Iterator[Parameters]:
    """Round weights near the problem's start. Later ones lie nearer the step's own, or further."""
    learner, first = problem.learner, problem.updates[0]
    size = np.abs(first.before.flat()).max() or np.abs(first.after.flat()).max() or 2
    unit, velocity = round_number(size / 2), velocity_of(update.before)
    if not problem.needs_calculator and first.before.flat().any():
        unit = max(unit, 10.0 ** -decimal_places(first.before.flat()))
    reaches = [0.2, 1] if problem.needs_calculator else [1]
    pairs = zip(update.before.layers, problem.start.layers, strict=True)
    nearby = Parameters.of([(own.weights.round(2), old.bias) for own, old in pairs])
    for attempt in count():
        centre, reach = problem.start, 1.0
        if attempt > 30 and attempt % 2:
            centre = nearby
            reach = random.choice(reaches if attempt < PATIENCE / 2 else [4, 16, 64])
        start = shifted(
            learner, centre, reach * unit, random, most=1 if attempt < 30 and attempt % 3 < 2 else 3
        )
        if velocity:
            rest = Parameters(0 * velocity.weights, 0 * velocity.bias)
            speed = round_number(np.abs(velocity.weights).max() / 2 or 1)
            ((of_weights, of_bias),) = shifted(learner, rest, speed, random).layers
            start = start._replace(state=[([of_weights], [of_bias])])
        if not start.hidden or start.weights.all():  # A link of 0 passes no error back.
            yield start


def _is_among(parameters: Parameters, others: list[np.ndarray]) -> bool:
    return bool((np.abs(others - parameters.flat()).max(axis=1) < 10.0**-PLACES).any())

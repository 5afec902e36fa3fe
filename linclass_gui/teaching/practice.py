"""Turn a step into an exercise, and mark a student's answers to it."""

import math
from bisect import bisect_right
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np

from linclass_gui.base.numerals import short
from linclass_gui.core.update import Update
from linclass_gui.data.dataset import Dataset
from linclass_gui.explain.blocks import Explanation, Sum
from linclass_gui.explain.network import UnitsExplanation
from linclass_gui.explain.slope import PREDICTION
from linclass_gui.runs.run import Run
from linclass_gui.teaching.givens import Givens

MOST_FEATURES = 4
TOLERANCE = 0.01  # of a change, on top of the rounding that is asked for
FEWEST_PLACES, MOST_PLACES = 3, 6  # A step that needs more asks for the changes themselves.
GIVEN_DIGITS = range(4, 13)
FINEST_ERROR = 1e-7  # that a calculator's 1 − probability still gives to three digits
SMALL = 20  # Whole numbers up to this can be worked with in the head.

UNCHANGED = "That leaves it as it was, but this step does change it."
_NO_BIAS = "You forgot the {0.bias_noun}: {0.bias} moves too, by {0.rate} × error."
_NO_BIAS_IN_SCORE = "You seem to have left the {0.bias_noun} {0.bias} out of the score."
SIGN = "It has moved the wrong way. Check the signs of the error and of the input."
NO_RATE = "You seem to have forgotten to multiply by the rate."
_NO_CHANGE = "Look at the error again: does this step change it at all?"
ONLY_CHANGE = "That is the change alone. Add it to the old value."
_OTHER_ERROR = (
    "You seem to have taken the error as {target} − {score}. That is the delta rule's error, "
    "and this rule has its own: see its formula."
)
_REVERSED = "That goes the wrong way: the error is {target} − {score}, not {score} − {target}."
_COARSE = "That is rounded too far to show the change. Give more digits."


@dataclass(frozen=True)
class PracticeQuestion:
    """One number to work out. A weight is marked by how far it has moved from `old`."""

    label: str
    working: str  # to be shown with the answer
    right: tuple[float, ...]  # the exact value, and the one that the digits shown lead to
    tolerance: float
    is_weight: bool = False  # The others lead up to the weights, and may be left blank.
    old: float = 0.0
    slips: tuple[tuple[float, str], ...] = ()  # what each usual slip gives, and its name
    if_blank: str = ""  # why it cannot be left out

    def accepts(self, value: float) -> bool:
        if any(abs(value - right) <= self.tolerance for right in self.right):
            return True
        # Fewer digits than were asked for will do, if they still tell it from every slip.
        wrong = (self.old, *(slip for slip, _ in self.slips))
        return any(
            _is_rounding(value, right) and abs(value - right) <= abs(right - self.old) / 4
            for right in self.right
        ) and not any(_is_rounding(value, slip) for slip in wrong)

    def slip(self, value: float) -> str:
        """The usual slip that would give a wrong `value`, or "" if none would."""
        if value != self.old and _is_rounding(value, self.right[0]):
            return _COARSE
        for slip, name in self.slips:
            if abs(value - slip) <= self.tolerance + TOLERANCE * abs(slip - self.old):
                return name
        if not self.is_weight:
            return ""
        change = self.right[0] - self.old
        if abs(change) <= self.tolerance:
            return _NO_CHANGE
        return SIGN if (value - self.old) * change < 0 else ""


@dataclass(frozen=True)
class Exercise:
    """All that a student is given and asked for one step."""

    shown: Givens
    wanted: str  # what to type, and to how many digits
    questions: list[PracticeQuestion]

    @property
    def givens(self) -> list[str]:
        return self.shown.lines()


def warm_up() -> tuple[Dataset, dict[str, Any]]:
    """Points and options for a perceptron whose every number is small and whole."""
    points = [(2, 3), (1, -1), (-2, -1), (1, -3), (3, 1), (3, -1)]
    data = Dataset.from_arrays(points, list("BABABA"), ["x₁", "x₂"])
    by_hand = {"standardize": False, "order": "listed", "test_share": 0}
    start = {"weights": [[1, -1]], "bias": [0]}
    return replace(data, name="practice"), {"rule": "perceptron", "lr": 1, "start": start} | by_hand


def has_small_whole_numbers(run: Run) -> bool:
    """Whether its points are small whole numbers, and are used as they are."""
    X = run.data.X
    if run.learner.is_scaled or len(X) > SMALL:
        return False
    return bool(((X.round() == X) & (np.abs(X) <= SMALL)).all())


def next_change(run: Run) -> Update | None:
    """The next step that changes a weight, or None if a whole epoch would change none."""
    step, so_far = run.steps + 1, run.updates_by(run.steps)
    # After a rewind, an edit further on may alter the weights, so nothing is skipped.
    if run.segment is run.segments[-1] and run.updates_by(step) == so_far:
        ahead = range(run.segment.whole_epoch_after(run.steps) + 1)
        step = bisect_right(ahead, so_far, lo=step, key=run.updates_by)
        if step not in ahead:
            return None
    return run.at(step).update_at(step)


def reason_disabled(run: Run) -> str | None:
    """Why this run's steps cannot be practised, if they cannot."""
    if len(run.learner.seen_names) > MOST_FEATURES:
        return f"Practice takes up to {MOST_FEATURES} features."
    if run.learner.optimizer.state:
        return f"Practice takes plain gradient descent, not {run.learner.optimizer.title}."
    if run.settings.batch_size > 1:
        return "Practice takes a batch size of 1."
    return run.learner.reason_disabled


def reason_not_asked(explanation: Explanation) -> str | None:
    """Why this layer of a step is too much to ask for, if it is."""
    if len(explanation.input_names) > MOST_FEATURES:
        return f"Practice takes a unit with up to {MOST_FEATURES} inputs. Choose another."
    return None


def exercise(explanation: Explanation, plane: int) -> Exercise:
    """The exercise on one plane's part in a step."""
    exact = Givens(explanation, plane)
    wanted, tolerances, asks_changes = _precision(exact)
    shown = _fewest_digits(exact, tolerances / 10, asks_changes)
    weights = _weight_questions(exact, shown, tolerances, asks_changes)
    return Exercise(shown, wanted, [*intermediate_questions(exact, shown), *weights])


def weight_questions(exact: Givens) -> list[PracticeQuestion]:
    """The questions on the new weights, for a student who has the givens with all their digits."""
    _, tolerances, asks_changes = _precision(exact)
    return _weight_questions(exact, exact, tolerances, asks_changes)


def _precision(exact: Givens) -> tuple[str, np.ndarray, bool]:
    """A sentence on what to type, each weight's tolerance, and whether changes are asked for."""
    changes = exact.changes(exact.error, exact.rate)
    # With no error, the places are those of a mistake, so that they do not give that away.
    sizes = np.where(changes == 0, exact.changes(exact.error or 1, exact.rate), changes)
    own_places = [_places_for(size) for size in sizes if size]
    places = max([FEWEST_PLACES, *own_places])
    asks_changes = places > MOST_PLACES
    if asks_changes:
        wanted = "A change is tiny, so give each change, new − old, to 3 significant digits."
        rounding = np.array([0.5 * 10.0 ** -_places_for(size) if size else 0 for size in sizes])
    else:
        wanted = f"Give the new values to {places} decimal places, and round only at the end."
        rounding = np.full(len(sizes), 0.5 * 10.0**-places)
    tolerances = rounding * (1 + 1e-6) + TOLERANCE * np.abs(changes)
    if not (np.array([*exact.old, *exact.x, exact.rate, exact.error, *changes]) % 1).any():
        wanted = "Every answer is a whole number."
    return wanted, tolerances, asks_changes


def hint(asked: list[PracticeQuestion], answers: list[float | None]) -> str | None:
    """Where the `answers` first go wrong and why, without the right value; else None."""
    if (found := first_slip(asked, answers)) is None:
        return None
    question, value = found
    if value is None:
        return f"Fill in {question.label} too. {question.if_blank}".strip()
    return f"Not yet: look at {question.label}. {question.slip(value) or 'Work it out again.'}"


def verdict(asked: list[PracticeQuestion], answers: list[float | None]) -> str:
    """“Right.”, or else the first line that is wrong with its working."""
    if (found := first_slip(asked, answers)) is None:
        return "Right."
    question, value = found
    working = question.working
    if question.is_weight:
        working += f", a change of {short(question.right[0] - question.old, 3)}"
    if value is None:
        return f"The working is {working}."
    yours = f"which you have as {short(value, 10)}"
    return f"The first slip is at {question.label}, {yours}: {working}."


def first_slip(
    asked: list[PracticeQuestion], answers: list[float | None]
) -> tuple[PracticeQuestion, float | None] | None:
    """The first question whose answer is wrong or missing, with that answer."""
    for question, value in zip(asked, answers, strict=True):
        if question.is_weight if value is None else not question.accepts(value):
            return question, value
    return None


def _places_for(change: float) -> int:
    """The decimal places that show two significant digits of a `change`."""
    return 1 - math.floor(math.log10(abs(change)) + 1e-9)


def _is_rounding(typed: float, value: float) -> bool:
    """Whether `typed` is `value` rounded to as many places as were typed, and at least two."""
    if abs(typed - value) > 0.01:
        return False
    places = max(2, -int(Decimal(str(float(typed))).as_tuple().exponent))
    return abs(typed - value) <= 0.5 * 10.0**-places * (1 + 1e-6)


def _answers(givens: Givens, error: float, rate: float, asks_changes: bool) -> list[float]:
    changes = givens.changes(error, rate)
    return (changes if asks_changes else givens.old + changes).tolist()


def _fewest_digits(exact: Givens, allowed: np.ndarray, asks_changes: bool) -> Givens:
    """The givens with the fewest digits that still lead to answers within what is `allowed`."""
    right = _answers(exact, exact.error, exact.rate, asks_changes)
    has_probabilities = exact.explanation.update.learner.rule.probabilities
    is_too_fine = abs(exact.error) < FINEST_ERROR and (has_probabilities or exact.error != 0)
    # At a tie between long numbers, no rounding of them gives the same error. It is then given.
    for tells_error in (is_too_fine, True):
        for digits in GIVEN_DIGITS:
            shown = replace(exact, digits=digits, tells_error=tells_error)
            worked = _answers(shown, shown.error, shown.rate, asks_changes)
            if (np.abs(np.subtract(worked, right)) <= allowed).all():
                return shown
    return shown


def intermediate_questions(exact: Givens, shown: Givens) -> list[PracticeQuestion]:
    """The optional questions that lead up to the weights: the score and the error."""
    explanation, plane = exact.explanation, exact.plane
    score, error = explanation.score_working(plane), exact.error
    no_bias = _NO_BIAS_IN_SCORE.format(explanation.notation)
    return [
        PracticeQuestion(
            score.name,
            str(score),
            (score.value, shown.score),
            tolerance_for(score.value),
            slips=((shown.score_without_bias, no_bias),) if shown.has_bias else (),
        ),
        PracticeQuestion(
            "error",
            "; ".join(map(str, explanation.error_working(plane))),
            (error, shown.error),
            tolerance_for(error),
            slips=tuple(_mistaken_errors(shown, "Check its sign.")),
        ),
    ]


def _mistaken_errors(shown: Givens, wrong_sign: str) -> list[tuple[float, str]]:
    """The errors that students work out in place of the rule's, each with its name."""
    explanation = shown.explanation
    if isinstance(explanation, UnitsExplanation):  # A hidden unit has no target.
        return [(-shown.error, wrong_sign)]
    names = {
        "target": explanation.notation.target,
        "score": PREDICTION.text() if explanation.rule.learns_slope else explanation.notation.score,
    }
    gap = explanation.update.targets[0, shown.plane] - shown.score
    if explanation.rule.name in ("delta", "slope"):
        return [(-shown.error, _REVERSED.format(**names))]
    errors = [(-shown.error, wrong_sign)]
    if abs(gap - shown.error) > 2 * tolerance_for(shown.error):
        errors.append((gap, _OTHER_ERROR.format(**names)))
    return errors


def tolerance_for(value: float) -> float:
    """How far off an answer may be, given its own size or, for a weight, that of its change."""
    return 0.5 * 10.0**-FEWEST_PLACES + TOLERANCE * abs(value)


def _weight_questions(
    exact: Givens, shown: Givens, tolerances: np.ndarray, asks_changes: bool
) -> list[PracticeQuestion]:
    notation = exact.explanation.notation
    sums: dict[str, list[Sum]] = {}  # With L1, each weight takes two lines.
    for block in exact.explanation.changes(exact.plane, MOST_FEATURES):
        if isinstance(block, Sum):
            sums.setdefault(block.name, []).append(block)
    right = _answers(exact, exact.error, exact.rate, asks_changes)
    worked = _answers(shown, shown.error, shown.rate, asks_changes)
    old = [0.0] * len(right) if asks_changes else exact.old.tolist()
    slips = [
        (_answers(shown, error, shown.rate, asks_changes), slip)
        for error, slip in _mistaken_errors(shown, SIGN)
    ]
    slips.append((_answers(shown, shown.error, 1, asks_changes), NO_RATE))
    if shown.has_bias and (error := shown.error_at(shown.score_without_bias)) != shown.error:
        slip = _NO_BIAS_IN_SCORE.format(notation)
        slips.append((_answers(shown, error, shown.rate, asks_changes), slip))
    asked = []
    for j, name, _ in exact.explanation.columns:
        if_blank = _NO_BIAS.format(notation) if shown.has_bias and j == len(old) - 1 else ""
        working = ", then ".join(f"{each.working} {each.result}" for each in sums[name])
        tolerance, own = float(tolerances[j]), [(old[j], if_blank or UNCHANGED)]
        own += [(values[j], slip) for values, slip in slips]
        if right[j] != old[j]:
            own.append((right[j] - old[j], ONLY_CHANGE))
        asked.append(
            PracticeQuestion(
                f"change in {name}" if asks_changes else f"new {name}",
                f"{name} = {working}",
                (right[j], worked[j]),
                tolerance,
                is_weight=True,
                old=old[j],
                slips=tuple(each for each in own if abs(each[0] - right[j]) > tolerance),
                if_blank=if_blank,
            )
        )
    return asked

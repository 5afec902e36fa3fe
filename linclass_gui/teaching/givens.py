"""What a student is given for a step by hand: its numbers, and the rule's formulas."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from linclass_gui.base.numerals import point, short
from linclass_gui.explain.blocks import Explanation, Formula
from linclass_gui.explain.formulas import ERROR, RATE, B, error_formula
from linclass_gui.explain.linear import LinearExplanation
from linclass_gui.explain.slope import DEFINITIONS

ALL_DIGITS = 17
_FUNCTIONS = {
    "sigmoid": "sigmoid(score) = 1 ÷ (1 + exp(−score))",
    "softmax": "softmax(score) = exp(score) ÷ Σ exp(each class's score)",
}


@dataclass(frozen=True, eq=False)
class Givens:
    """One plane's part in a step, with each number rounded to `digits` significant digits."""

    explanation: Explanation
    plane: int
    digits: int = ALL_DIGITS
    tells_error: bool = False  # where no calculator would find the same error

    def shown(self, value: float) -> float:
        """A value rounded as the question prints it."""
        return float(f"{value:.{self.digits}g}")

    @property
    def x(self) -> list[float]:
        """What each weight multiplies. For the bias that is 1."""
        explanation = self.explanation
        if not isinstance(explanation, LinearExplanation):
            return [self.shown(explanation.data.X[explanation.update.rows[0], 0])]
        return [*map(self.shown, explanation.inputs), *([1.0] if self.has_bias else [])]

    @property
    def has_bias(self) -> bool:
        return isinstance(self.explanation, LinearExplanation) and bool(
            self.explanation.settings.bias
        )

    @property
    def old(self) -> np.ndarray:
        """The weights before the step, and last the bias if there is one."""
        before = self.explanation.update.before
        bias = [before.bias[self.plane]] if self.has_bias else []
        return np.array([self.shown(value) for value in (*before.weights[self.plane], *bias)])

    @property
    def rate(self) -> float:
        return self.shown(self.explanation.update.rate)

    @property
    def score(self) -> float:
        """The score that a student gets from the printed numbers, in exact decimal arithmetic."""
        pairs = zip(self.old.tolist(), self.x, strict=True)
        return float(sum(Fraction(str(w)) * Fraction(str(x)) for w, x in pairs))

    @property
    def error(self) -> float:
        if self.tells_error or self.digits == ALL_DIGITS:
            return self.shown(self.explanation.update.errors[0, self.plane])
        return self.error_at(self.score)

    def error_at(self, score: float) -> float:
        """The rule's error if this plane had another `score`."""
        update = self.explanation.update
        scores, targets = (
            np.array([[self.shown(value) for value in row[0]]])
            for row in (update.scores, update.targets)
        )
        scores[0, self.plane] = score
        return float(update.learner.errors(scores, targets)[0, self.plane])

    def changes(self, error: float, rate: float) -> np.ndarray:
        """How much each of the `old` numbers changes, worked out apart from its old value."""
        x, settings = np.array(self.x), self.explanation.settings
        if not isinstance(self.explanation, LinearExplanation):
            return rate * error / x if x.any() else np.zeros(1)
        old, changes, weights = self.old, rate * error * x, slice(len(self.explanation.inputs))
        changes[weights] -= rate * self.shown(settings.l2) * old[weights]
        if shrink := rate * self.shown(settings.l1):
            updated = (old + changes)[weights]
            moved = changes[weights] - np.sign(updated) * shrink
            changes[weights] = np.where(np.abs(updated) <= shrink, -old[weights], moved)
        return changes

    def lines(self) -> list[str]:
        """All that a student needs to work the step out."""
        explanation = self.explanation
        if isinstance(explanation, LinearExplanation):
            numbers = self._of_planes(explanation)
        else:
            numbers = self._of_slope()
        if self.tells_error:
            numbers.append(f"Too fine for a calculator, so take error = {self._text(self.error)}.")
        return [*numbers, *map(str, rule_lines(explanation))]

    def _of_slope(self) -> list[str]:
        (x,), target = self.x, self.explanation.update.targets[0, 0]
        return [
            f"x = {self._text(x)},  target = {self._text(target)}",
            f"m = {self._text(self.old[0])},  rate = {self._text(self.rate)}",
            *([] if x else ["A point at x = 0 is skipped."]),
        ]

    def _of_planes(self, explanation: LinearExplanation) -> list[str]:
        update, settings, plane = explanation.update, explanation.settings, self.plane
        truth = explanation.data.class_names[explanation.labels[0]]
        own, other = ("1", "0") if update.learner.rule.probabilities else ("+1", "−1")
        target = own if update.targets[0, plane] > 0 else other
        origin = ", scaled" if settings.standardize else ""
        if settings.hidden:
            origin = ", from the hidden units"
        known = {"rate": self.rate, "L2": settings.l2, "L1": settings.l1}
        values = [f"{name} = {self._text(value)}" for name, value in known.items() if value]
        bias = f"b = {self._text(self.old[-1])}" if self.has_bias else "no bias"
        lines = [
            f"It is {truth} and w looks for {explanation.owners[plane]}, so target = {target}.",
            f"{explanation.x.text()} = {self._vector(explanation.inputs)}{origin}",
            f"w = {self._vector(update.before.weights[plane])}",
            ",  ".join([bias, *values]),
        ]
        if update.learner.rule.joint:
            others = self._vector(np.delete(update.scores[0], plane))
            lines.append(f"The other classes' scores are {others}.")
        return lines

    def _text(self, value: float) -> str:
        return short(self.shown(value), 15)

    def _vector(self, values: np.ndarray) -> str:
        return point(map(self.shown, values), 15)


def rule_lines(explanation: Explanation) -> list[Formula | str]:
    """The formulas from the sample to the new weights, in the order in which they are used."""
    if not isinstance(explanation, LinearExplanation):
        return [*DEFINITIONS, explanation.formula]
    error, has_bias = error_formula(explanation.learner), explanation.settings.bias
    lines: list[Formula | str] = [
        f"score = w·{explanation.x.text()}{' + b' if has_bias else ''}",
        Formula(ERROR, "=", error),
        *(meaning for name, meaning in _FUNCTIONS.items() if name in error.text()),
        explanation.formula,
    ]
    if explanation.shrink:
        lines.append(f"then {explanation.shrink}")
    if has_bias:
        lines.append(Formula(B, "←", B + RATE * ERROR))
    return lines

"""What a student is given for a step by hand: its numbers, and the rule's formulas."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from linclass_gui.base.numerals import point, short, significant
from linclass_gui.data.names import called
from linclass_gui.explain.blocks import Explanation, Formula
from linclass_gui.explain.formulas import MEANINGS
from linclass_gui.explain.linear import LinearExplanation
from linclass_gui.explain.network import UnitsExplanation
from linclass_gui.explain.outputs import OutputWorking
from linclass_gui.explain.sentences import target_text
from linclass_gui.explain.slope import DEFINITIONS

ALL_DIGITS = 17


@dataclass(frozen=True, eq=False)
class Givens:
    """One plane's part in a step, with each number rounded to `digits` significant digits."""

    explanation: Explanation
    plane: int
    digits: int = ALL_DIGITS
    tells_error: bool = False  # where no calculator would find the same error

    def shown(self, value: float) -> float:
        """A value rounded as the question prints it."""
        return significant(value, self.digits)

    @cached_property
    def x(self) -> list[float]:
        """What each weight multiplies. For a bias that is 1, and for a threshold −1."""
        explanation = self.explanation
        if not isinstance(explanation, LinearExplanation):
            return [self.shown(explanation.data.X[explanation.update.rows[0], 0])]
        return [
            *map(self.shown, explanation.inputs),
            *([explanation.notation.bias_sign] if self.has_bias else []),
        ]

    @cached_property
    def has_bias(self) -> bool:
        return isinstance(self.explanation, LinearExplanation) and bool(
            self.explanation.settings.bias
        )

    @cached_property
    def old(self) -> np.ndarray:
        """The weights before the step, and last any bias, as the notation shows it."""
        before = self.explanation.update.before
        bias = [self.x[-1] * before.bias[self.plane]] if self.has_bias else []
        return np.array([self.shown(value) for value in (*before.weights[self.plane], *bias)])

    @cached_property
    def rate(self) -> float:
        return self.shown(self.explanation.update.rate)

    @cached_property
    def score(self) -> float:
        """The score that a student gets from the printed numbers, in exact decimal arithmetic."""
        pairs = zip(self.old.tolist(), self.x, strict=True)
        return float(sum(Fraction(str(w)) * Fraction(str(x)) for w, x in pairs))

    @property
    def score_without_bias(self) -> float:
        return float(self.score - self.old[-1] * self.x[-1])

    @cached_property
    def error(self) -> float:
        if self.tells_error or self.digits == ALL_DIGITS:
            return self.shown(self.explanation.update.errors[0, self.plane])
        return self.error_at(self.score)

    def error_at(self, score: float) -> float:
        """The rule's error if this plane had another `score`."""
        update = self.explanation.update
        if isinstance(self.explanation, UnitsExplanation):
            weights, errors = (map(self.shown, each) for each in self._links_onward)
            activation = update.learner.activation
            with np.errstate(over="ignore"):
                derivative = activation.derivative(activation.function(np.array(score)))
            return float(derivative * sum(w * e for w, e in zip(weights, errors, strict=True)))
        scores, targets = (
            np.array([[self.shown(value) for value in row[0]]])
            for row in (update.scores, update.targets)
        )
        scores[0, self.plane] = score
        return float(update.learner.errors(scores, targets)[0, self.plane])

    @property
    def _links_onward(self) -> tuple[np.ndarray, np.ndarray]:
        assert isinstance(self.explanation, UnitsExplanation)
        return self.explanation.links_onward(self.plane)

    def changes(self, error: float, rate: float) -> np.ndarray:
        """How much each of the `old` numbers changes, worked out apart from its old value."""
        x, settings = np.array(self.x), self.explanation.settings
        if not isinstance(self.explanation, LinearExplanation):
            return rate * error / x if x.any() else np.zeros(1)
        old, changes, weights = self.old, rate * error * x, slice(len(self.explanation.inputs))
        if not settings.learns_bias:
            changes[weights.stop :] = 0
        if settings.l2:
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
        notation = self.explanation.notation
        return [
            f"{notation.input} = {self._text(x)},  {notation.target} = {self._text(target)}",
            f"m = {self._text(self.old[0])},  {notation.rate} = {self._text(self.rate)}",
            *([] if x else ["A point at x = 0 is skipped."]),
        ]

    def _of_planes(self, explanation: LinearExplanation) -> list[str]:
        update, settings, notation = explanation.update, explanation.settings, explanation.notation
        origin = ", scaled" if settings.standardize else ""
        if getattr(explanation, "layer", 0):
            origin = ", from the hidden units"
        known = {notation.rate: self.rate, "L2": settings.l2, "L1": settings.l1}
        if update.learner.is_weighted and not isinstance(explanation, UnitsExplanation):
            known["class weight"] = update.learner.class_weights[explanation.labels[0]]
        values = [f"{name} = {self._text(value)}" for name, value in known.items() if value]
        bias = f"{notation.bias} = {self._text(self.old[-1])}" if self.has_bias else "no bias"
        if self.has_bias and not settings.learns_bias:
            bias += " (fixed)"
        return [
            self._aim(),
            f"{explanation.x.text()} = {self._vector(explanation.inputs)}{origin}",
            f"{notation.weights} = {self._vector(update.before.weights[self.plane])}",
            ",  ".join([bias, *values]),
            *self._rivals(),
        ]

    def _aim(self) -> str:
        """Where the error comes from: a target, or the units that a hidden one feeds."""
        explanation, notation = self.explanation, self.explanation.notation
        owner = called(explanation.owners[self.plane])
        if isinstance(explanation, UnitsExplanation):
            weights, errors = map(self._vector, self._links_onward)
            return f"{owner} feeds units with the errors {errors}, through the weights {weights}."
        truth = called(explanation.data.class_names[explanation.labels[0]])
        target = f"{notation.target} = {target_text(explanation, 0, self.plane)}"
        return f"It is {truth} and {notation.weights} looks for {owner}, so {target}."

    def _rivals(self) -> list[str]:
        """The other classes' scores, for a rule that weighs them together."""
        explanation, scores = self.explanation, self.explanation.update.scores[0]
        if not explanation.rule.joint or isinstance(explanation, UnitsExplanation):
            return []
        if explanation.rule.probabilities:
            return [f"The other classes' scores are {self._vector(np.delete(scores, self.plane))}."]
        each = (
            f"{called(name)}: {'yours' if plane == self.plane else self._text(scores[plane])}"
            for plane, name in enumerate(explanation.owners)
        )
        return [f"The scores, in order, are {'; '.join(each)}."]

    def _text(self, value: float) -> str:
        return short(self.shown(value), 15)

    def _vector(self, values: np.ndarray) -> str:
        return point(map(self.shown, values), 15)


def rule_lines(explanation: Explanation) -> list[Formula | str]:
    """The formulas from the sample to the new weights, in the order in which they are used."""
    if not isinstance(explanation, LinearExplanation):
        return [*(explanation.written(*line) for line in DEFINITIONS), explanation.formula]
    lines: list[Formula | str] = [explanation.score_formula]
    if isinstance(explanation, UnitsExplanation):
        lines += [*explanation.activation_formulas, *map(str, explanation.error_formulas())]
    else:
        outputs = OutputWorking(explanation)
        lines += [*outputs.formulas(), *outputs.meanings(*MEANINGS)]
    lines.append(explanation.formula)
    if explanation.shrink:
        lines.append(f"then {explanation.shrink}")
    if explanation.settings.learns_bias:
        lines.append(explanation.bias_formula)
    return lines

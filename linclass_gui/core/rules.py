"""The learning rules. Each looks at a score and answers with an error, which steers the update

    w ← w + rate · error · x          b ← b + rate · error

`score` is w·x + b. `target` is the rule's high target for an output's own class, and its low one
for any other: +1 and −1, or 1 and 0. Both are arrays of (samples, outputs), and so are the error
and the loss. The error is minus the loss's derivative by the score.

Books differ in small ways. A function that names a convention as a further argument is given it:
`tie`, `low` and `high`, `half`, or the `tolerance` of `ties.py`.

These functions are the definition. The formulas on screen and the compiled loop's errors are traced
from them, and an exported script copies them, so an edit here takes effect everywhere. `step.py`
applies them.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from linclass_gui.base.checks import number, one_of
from linclass_gui.base.errors import LinclassError
from linclass_gui.core.ties import cancelled

Array = np.ndarray


def perceptron_error(score: Array, target: Array, tie: str) -> Array:
    """Move only after a mistake. The `tie` says what a score of exactly 0 counts as."""
    if tie == "mistake":
        return np.where(target * score <= 0, target, 0)
    return np.where(step_output(score, -1, 1, tie) != target, target, 0)


def perceptron_loss(score: Array, target: Array) -> Array:
    return np.maximum(0, -target * score)


def step_perceptron_error(score: Array, target: Array, low: float, high: float, tie: str) -> Array:
    """Move by target − output, where the output is one of the two targets."""
    if tie == "mistake":  # A score of 0 gives the other class's target.
        return target - np.where(
            score == 0, low + high - target, step_output(score, low, high, tie)
        )
    return target - step_output(score, low, high, tie)


def step_perceptron_loss(score: Array, target: Array, high: float) -> Array:
    return perceptron_loss(score, np.where(target == high, 1, -1))


def hinge_error(score: Array, target: Array) -> Array:
    """Move until the sample is right by a margin of 1."""
    return np.where(target * score <= 1, target, 0)


def hinge_loss(score: Array, target: Array) -> Array:
    return np.maximum(0, 1 - target * score)


def delta_error(score: Array, target: Array, half: bool) -> Array:
    """Move by how far the score is from the target."""
    return (1 if half else 2) * (target - score)


def delta_loss(score: Array, target: Array, half: bool) -> Array:
    return (target - score) ** 2 / (2 if half else 1)


def sigmoid_squared_error(score: Array, target: Array, half: bool) -> Array:
    """The delta rule on a sigmoid's output, times the sigmoid's derivative."""
    output = sigmoid(score)
    return delta_error(output, target, half) * output * (1 - output)


def sigmoid_squared_loss(score: Array, target: Array, half: bool) -> Array:
    return delta_loss(sigmoid(score), target, half)


def logistic_error(score: Array, target: Array) -> Array:
    """Move by how far each output's probability is from 1 or 0."""
    return target - sigmoid(score)


def logistic_loss(score: Array, target: Array) -> Array:
    """−log of the probability given to the target, arranged so that it cannot overflow."""
    return np.maximum(0, score) - target * score + np.log1p(np.exp(-np.abs(score)))


def softmax_error(score: Array, target: Array) -> Array:
    """Move as the logistic rule does, with probabilities that add up to 1 over the classes."""
    return target - softmax(score)


def softmax_loss(score: Array, target: Array) -> Array:
    """−log of the true class's probability, and 0 for the other classes."""
    shifted = score - score.max(axis=1, keepdims=True)
    return target * (np.log(np.exp(shifted).sum(axis=1, keepdims=True)) - shifted)


def multiclass_perceptron_error(score: Array, target: Array, tolerance: float) -> Array:
    """After a mistake, raise the true class's score and lower the winner's."""
    return target - winner(score, tolerance)


def multiclass_perceptron_loss(score: Array, target: Array) -> Array:
    return target * (score.max(axis=1, keepdims=True) - score)


def multiclass_hinge_error(score: Array, target: Array, tolerance: float) -> Array:
    """Lower each class that comes within 1 of the true one, and raise the true one as often."""
    too_close = within_margin(score, target, tolerance)
    return target * too_close.sum(axis=1, keepdims=True) - too_close


def multiclass_hinge_loss(score: Array, target: Array) -> Array:
    true_score = (target * score).sum(axis=1, keepdims=True)
    return (1 - target) * np.maximum(0, score - true_score + 1)


# Outputs: what a rule makes of the scores


def step_output(score: Array, low: float, high: float, tie: str) -> Array:
    return np.where(score >= 0 if tie == "positive" else score > 0, high, low)


def sigmoid(score: Array) -> Array:
    """1 / (1 + exp(−score)), arranged so that it cannot overflow."""
    return np.exp(-np.logaddexp(0, -score))


def softmax(score: Array) -> Array:
    """exp(score) / Σ exp(score). Taking away the largest score first prevents overflow."""
    powers = np.exp(score - score.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def winner(score: Array, tolerance: float) -> Array:
    """1 for the highest score, or the first of several, and 0 for the others."""
    gap = cancelled(score.max(axis=1, keepdims=True) - score, score, tolerance)
    return np.where((gap == 0) & ((gap == 0).cumsum(axis=1) == 1), 1, 0)


def within_margin(score: Array, target: Array, tolerance: float) -> Array:
    """1 for each wrong class whose score is more than the true class's less 1, and else 0."""
    true_score = (target * score).sum(axis=1, keepdims=True)
    excess = cancelled(score - true_score + 1, np.abs(score) + 1, tolerance)
    return np.where((excess > 0) & (target == 0), 1, 0)


RuleFunction = Callable[..., Array]


def with_conventions(function: RuleFunction, conventions: Mapping[str, Any]) -> partial[Array]:
    """The function, given those of the `conventions` that it names."""
    return partial(function, **{name: conventions[name] for name in _named(function, conventions)})


def _named(function: RuleFunction, names: Any) -> list[str]:
    arguments = _arguments_of(function) if inspect.isfunction(function) else []
    return [name for name in arguments[1:] if name in names]


@lru_cache
def _arguments_of(function: RuleFunction) -> list[str]:
    return list(inspect.signature(function).parameters)


@dataclass(frozen=True, eq=False)
class Rule:
    """A way to learn. Make one of your own from a name and an error function:

    Rule("mine", error=lambda score, target: target - np.tanh(score))
    """

    name: str
    error: RuleFunction
    loss: RuleFunction | None = None  # for the chart, which otherwise shows the share of mistakes
    lr: float = 0.1  # a learning rate that suits a few standardised features
    _: KW_ONLY
    title: str = ""  # in menus; the name, unless given
    output: RuleFunction | None = None  # of the scores, where the output is not the score itself
    targets: tuple[float, float] = (-1.0, 1.0)  # low and high
    # For a rule whose targets may be chosen: the score at which its output has a given value
    score_for: Callable[[float], float] | None = None
    tie: str = "negative"  # what a score of 0 counts as, unless that is chosen
    learns_slope: bool = False  # it learns the m of y = m·x, as `slope.py` shows
    probabilities: bool = False  # it trains its outputs as probabilities
    joint: bool = False  # it weighs all the scores together, so even two classes get two outputs
    mistakes_only: bool = False  # it moves for mistakes alone, and the rate only rescales w
    margin: float = 0.0  # it moves for any sample whose score is not right by this much
    unbounded: bool = False  # its error grows with the score, so an overshoot feeds on itself

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise LinclassError("A rule needs a name, such as “mine”.")
        if not callable(self.error) or not (self.loss is None or callable(self.loss)):
            raise LinclassError(f"The error and loss of the rule “{self}” must be functions.")
        rate = number(f"rate of the rule “{self}”", self.lr, 0)
        if rate == 0:
            raise LinclassError(f"The rate of the rule “{self}” must be above 0.")
        vars(self).update(lr=rate, title=self.title or self.name)

    def __str__(self) -> str:
        return self.name

    def takes(self, convention: str) -> bool:
        return bool(_named(self.error, [convention]))

    def checked(self, what: str, function: RuleFunction, score: Array, target: Array) -> Array:
        """What its "error" or "loss" `function` gives. Any fault in that is a LinclassError."""
        try:  # It gets copies, as a user's function might change them.
            result = np.asarray(function(score.copy(), target.copy()))
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise LinclassError(f"The {what} of the rule “{self}” raised {cause}") from error
        if result.dtype.kind not in "biuf":
            raise LinclassError(f"The {what} of the rule “{self}” must return real numbers.")
        if result.shape != score.shape:
            raise LinclassError(
                f"The {what} of the rule “{self}” has the shape {result.shape}. "
                f"It must have that of the scores, (samples, outputs) = {score.shape}."
            )
        return result.astype(score.dtype)


def _logit(output: float) -> float:
    if not 0 < output < 1:
        raise LinclassError(
            "A sigmoid's output lies between 0 and 1, and so must the middle of the two targets."
        )
    return float(np.log(output / (1 - output)))


_ZERO_ONE = (0.0, 1.0)
SLOPE = Rule("slope", delta_error, delta_loss, 0.05, title="Slope (y = m·x)", learns_slope=True)
PERCEPTRON = Rule(
    "perceptron",
    perceptron_error,
    perceptron_loss,
    title="Perceptron",
    output=step_output,
    tie="mistake",
    mistakes_only=True,
)
HINGE = Rule("hinge", hinge_error, hinge_loss, 0.05, title="Hinge (linear SVM)", margin=1)
DELTA = Rule(
    "delta",
    delta_error,
    delta_loss,
    0.01,
    title="Delta (least squares)",
    score_for=float,
    unbounded=True,
)
LOGISTIC = Rule(
    "logistic",
    logistic_error,
    logistic_loss,
    title="Logistic regression",
    output=sigmoid,
    targets=_ZERO_ONE,
    probabilities=True,
)
SOFTMAX = Rule(
    "softmax",
    softmax_error,
    softmax_loss,
    title="Softmax regression",
    output=softmax,
    targets=_ZERO_ONE,
    probabilities=True,
    joint=True,
)
STEP_PERCEPTRON = Rule(
    "step-perceptron",
    step_perceptron_error,
    step_perceptron_loss,
    title="Perceptron (t − o)",
    output=step_output,
    targets=_ZERO_ONE,
    score_for=lambda _: 0.0,
    tie="positive",
    mistakes_only=True,
)
SIGMOID_SQUARED = Rule(
    "sigmoid-squared",
    sigmoid_squared_error,
    sigmoid_squared_loss,
    0.5,
    title="Sigmoid, squared error",
    output=sigmoid,
    targets=_ZERO_ONE,
    score_for=_logit,
)
MULTICLASS_PERCEPTRON = Rule(
    "multiclass-perceptron",
    multiclass_perceptron_error,
    multiclass_perceptron_loss,
    title="Multiclass perceptron",
    output=winner,
    targets=_ZERO_ONE,
    joint=True,
    mistakes_only=True,
)
MULTICLASS_HINGE = Rule(
    "multiclass-hinge",
    multiclass_hinge_error,
    multiclass_hinge_loss,
    0.05,
    title="Multiclass hinge (SVM)",
    output=winner,
    targets=_ZERO_ONE,
    joint=True,
    margin=1,
)

# A rule that is listed here is offered by the window, the command line and lessons. The window
# keeps the variants, which particular books use, one click further away.
VARIANTS = STEP_PERCEPTRON, SIGMOID_SQUARED, MULTICLASS_PERCEPTRON, MULTICLASS_HINGE
RULES = {
    rule.name: rule for rule in (SLOPE, PERCEPTRON, HINGE, DELTA, LOGISTIC, SOFTMAX, *VARIANTS)
}


def find_rule(rule: object) -> Rule:
    """The listed rule of this name, or a rule of one's own as it is."""
    if callable(rule):
        raise LinclassError('A function is not yet a rule. Wrap it: Rule("mine", error=function).')
    return rule if isinstance(rule, Rule) else RULES[one_of("rule", rule, RULES)]


def is_listed(rule: Rule) -> bool:
    """Whether its name alone finds the rule, so that a file can hold it."""
    return RULES.get(rule.name) is rule

"""The learning rules. Each looks at a score and answers with an error, which steers the update

    w ← w + rate · error · x          b ← b + rate · error

`score` is w·x + b. `target` is +1 for an output's own class and −1 for any other. Both are arrays
of (samples, outputs), and so are the error and the loss. The error is minus the loss's derivative.

These functions are the definition. The formulas on screen and the compiled loop's errors are traced
from them, and an exported script copies them, so an edit here takes effect everywhere. `step.py`
applies them.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

import numpy as np

from linclass_gui.base.checks import number, one_of
from linclass_gui.base.errors import LinclassError


def perceptron_error(score: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Move only after a mistake. A score of exactly 0 counts as one."""
    return np.where(target * score <= 0, target, 0)


def perceptron_loss(score: np.ndarray, target: np.ndarray) -> np.ndarray:
    return np.maximum(0, -target * score)


def hinge_error(score: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Move until the sample is right by a margin of 1."""
    return np.where(target * score <= 1, target, 0)


def hinge_loss(score: np.ndarray, target: np.ndarray) -> np.ndarray:
    return np.maximum(0, 1 - target * score)


def delta_error(score: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Move by how far the score is from the target."""
    return target - score


def delta_loss(score: np.ndarray, target: np.ndarray) -> np.ndarray:
    return (target - score) ** 2 / 2


def logistic_error(score: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Move by how far each output's probability is from 1 or 0."""
    return as_probability(target) - sigmoid(score)


def logistic_loss(score: np.ndarray, target: np.ndarray) -> np.ndarray:
    """log(1 + exp(−target · score)), arranged so that it cannot overflow."""
    return np.maximum(0, -target * score) + np.log1p(np.exp(-np.abs(score)))


def softmax_error(score: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Move as the logistic rule does, with probabilities that add up to 1 over the classes."""
    return as_probability(target) - softmax(score)


def softmax_loss(score: np.ndarray, target: np.ndarray) -> np.ndarray:
    """−log of the true class's probability, and 0 for the other classes."""
    shifted = score - score.max(axis=1, keepdims=True)
    return as_probability(target) * (np.log(np.exp(shifted).sum(axis=1, keepdims=True)) - shifted)


def as_probability(target: np.ndarray) -> np.ndarray:
    """The targets +1 and −1, as 1 and 0."""
    return (target + 1) / 2


def sigmoid(score: np.ndarray) -> np.ndarray:
    """1 / (1 + exp(−score)), arranged so that it cannot overflow."""
    return np.exp(-np.logaddexp(0, -score))


def softmax(score: np.ndarray) -> np.ndarray:
    """exp(score) / Σ exp(score). Taking away the largest score first prevents overflow."""
    powers = np.exp(score - score.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


RuleFunction = Callable[[np.ndarray, np.ndarray], np.ndarray]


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
    learns_slope: bool = False  # it learns the m of y = m·x, as `slope.py` shows
    probabilities: bool = False  # it trains probabilities, so its targets are shown as 1 and 0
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

    def errors(self, score: np.ndarray, target: np.ndarray) -> np.ndarray:
        """The errors, (samples, outputs). Any fault in the function is a LinclassError."""
        return self._checked("error", self.error, score, target)

    def losses(self, score: np.ndarray, target: np.ndarray) -> np.ndarray:
        """The losses, (samples, outputs). They are NaN for a rule that has no loss."""
        if self.loss is None:
            return np.full(score.shape, np.nan)
        return self._checked("loss", self.loss, score, target)

    def _checked(
        self, what: str, function: RuleFunction, score: np.ndarray, target: np.ndarray
    ) -> np.ndarray:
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


SLOPE = Rule("slope", delta_error, delta_loss, 0.05, title="Slope (y = m·x)", learns_slope=True)
PERCEPTRON = Rule(
    "perceptron", perceptron_error, perceptron_loss, title="Perceptron", mistakes_only=True
)
HINGE = Rule("hinge", hinge_error, hinge_loss, 0.05, title="Hinge (linear SVM)", margin=1)
DELTA = Rule("delta", delta_error, delta_loss, 0.01, title="Delta (least squares)", unbounded=True)
LOGISTIC = Rule(
    "logistic", logistic_error, logistic_loss, title="Logistic regression", probabilities=True
)
SOFTMAX = Rule(
    "softmax",
    softmax_error,
    softmax_loss,
    title="Softmax regression",
    probabilities=True,
    joint=True,
)

# A rule that is listed here is offered by the window, the command line and lessons.
RULES = {rule.name: rule for rule in (SLOPE, PERCEPTRON, HINGE, DELTA, LOGISTIC, SOFTMAX)}


def find_rule(rule: object) -> Rule:
    """The listed rule of this name, or a rule of one's own as it is."""
    if callable(rule):
        raise LinclassError('A function is not yet a rule. Wrap it: Rule("mine", error=function).')
    return rule if isinstance(rule, Rule) else RULES[one_of("rule", rule, RULES)]


def is_listed(rule: Rule) -> bool:
    """Whether its name alone finds the rule, so that a file can hold it."""
    return RULES.get(rule.name) is rule

"""The model of least training loss plus penalties: where gradient descent is heading."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.core import rules
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.parameters import Parameters
from linclass_gui.core.slope import SlopeLearner

MOST_WORK = 1_000_000  # training rows times parameters
CONVEX = (rules.DELTA, rules.LOGISTIC, rules.SOFTMAX, rules.HINGE, rules.MULTICLASS_HINGE)
SMOOTHINGS = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6)  # of a hinge's corner, ever less
# The settings that leave the loss as it is
_ONLY_THE_PATH = {
    *("lr", "decay", "epochs", "batch_size", "reduction", "optimizer", "momentum", "tie"),
    *("start", "slope", "order", "seed", "split_seed", "confidence", "threshold"),
}


def optimum(learner: Learner, start: Model, progress: Progress = unwatched) -> Model:
    """The model of least loss plus penalties, or a LinclassError if no model is the best.

    A fixed bias is taken from `start`.
    """
    if reason := reason_not_sought(learner):
        raise LinclassError(reason)
    if isinstance(learner, SlopeLearner):
        return learner.line(learner.exact_slopes.mean() if len(learner.exact_slopes) else 0.0)
    from scipy.optimize import minimize  # It takes a while to load.

    problem = _Problem(learner, learner.start_from(start).bias)
    if learner.rule.probabilities and problem.can_improve_for_ever():
        raise LinclassError(
            "There is no optimum: a line can set some training points apart with no mistake, so "
            "the loss keeps falling as the weights grow for ever. "
            + ("Every class needs points." if problem.has_penalty else "An L2 penalty gives one.")
        )
    numbers = np.zeros(len(problem.bounds))
    for smoothing in SMOOTHINGS if learner.rule.margin else [0.0]:
        numbers = minimize(
            problem.loss_and_gradient,
            numbers,
            (smoothing,),
            method="L-BFGS-B",
            jac=True,
            bounds=problem.bounds,
            callback=lambda _: progress(None),
            options={"maxiter": 5000, "maxfun": 20_000, "ftol": 1e-15, "gtol": 1e-10},
        ).x
    (weights, bias, *_), first = problem.parameters(numbers), learner.start_from(start)
    if learner.rule.joint:
        # Adding the same to every plane changes no loss. Descent keeps the mean that it began with.
        bias = bias + (first.bias - bias).mean()
        weights = weights + (first.weights - weights).mean(axis=0) * (not problem.has_penalty)
    return learner.model_of(Parameters(weights, bias), learner.scaling)


def penalties(learner: Learner) -> tuple[float, float]:
    """L2 and L1, beside the mean loss. A summed batch makes the loss count that much more."""
    settings, rows = learner.settings, len(learner.examples.training_rows)
    times = max(1, min(settings.batch_size, rows)) if settings.reduction == "sum" else 1
    return (0, 0) if learner.rule.learns_slope else (settings.l2 / times, settings.l1 / times)


def loss_key(learner: Learner, start: Model) -> Hashable:
    """A key that is equal for learners on the same points with the same loss and optimum."""
    settings = learner.settings
    alike = [value for name, value in vars(settings).items() if name not in _ONLY_THE_PATH]
    first, from_start = learner.start_from(start), []
    if settings.bias == "fixed":
        from_start += first.bias.tolist()
    if learner.rule.joint and not settings.hidden:
        from_start += [first.bias.mean(), *first.weights.mean(axis=0)]
    return *alike, learner.plane_count, penalties(learner), *np.round(from_start, 9).tolist()


def reason_not_sought(learner: Learner) -> str | None:
    rule, work = learner.rule, len(learner.examples.training_rows) * len(learner.symbols)
    if rule.learns_slope or learner.reason_disabled:
        return learner.reason_disabled
    if learner.settings.hidden:
        return "A network's loss has many valleys, so no optimum can be sure to be the lowest."
    if rule.mistakes_only:
        return "A perceptron has no one optimum: its loss is 0 when all the weights are 0."
    if rule not in CONVEX:
        return (
            f"The loss of the {rule} rule is not known to be convex, so it may have many valleys."
        )
    if work * learner.plane_count > MOST_WORK:
        return f"The optimum is found only where rows × parameters is at most {MOST_WORK:,}."
    return None


class _Problem:
    """The loss as a function of one flat list of numbers, in a form that suits SciPy.

    The features are standardised, whatever training does, which makes the valley round. Each weight
    is the difference of two numbers that are at least 0, which makes its L1 penalty smooth.
    """

    def __init__(self, learner: Learner, fixed_bias: np.ndarray) -> None:
        rows, settings = learner.examples.training_rows, learner.settings
        x, self._targets, self._learner = learner.inputs(rows), learner.targets(rows), learner
        self._mean = x.mean(axis=0) * settings.learns_bias
        self._size = np.sqrt(np.mean((x - self._mean) ** 2, axis=0))
        self._size[self._size < 1e-12 * np.abs(x).max(axis=0) + 1e-300] = 1
        self._x = (x - self._mean) / self._size
        self._shape = learner.plane_count, x.shape[1]
        self._l2, self._l1 = penalties(learner)
        self.has_penalty = bool(settings.l2 or settings.l1)
        self.bounds: list[tuple[Any, Any]] = [(0, None)] * (2 * learner.plane_count * x.shape[1])
        self.bounds += [(None, None) if settings.learns_bias else (b, b) for b in fixed_bias]

    def parameters(self, numbers: np.ndarray) -> Parameters:
        """In training units."""
        (above, below), bias = self._parts(numbers)
        weights = (above - below) / self._size
        return Parameters(weights, bias - weights @ self._mean)

    def _parts(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        planes = self._shape[0]
        return numbers[:-planes].reshape(2, *self._shape), numbers[-planes:]

    def loss_and_gradient(self, numbers: np.ndarray, smoothing: float) -> tuple[float, np.ndarray]:
        (above, below), bias = self._parts(numbers)
        losses, errors = self._losses_and_errors(self._x @ (above - below).T + bias, smoothing)
        weights, l1 = (above - below) / self._size, self._l1 / self._size
        penalty = self._l2 / 2 * np.sum(weights**2) + np.sum(l1 * (above + below))
        by_weight = self._l2 * weights / self._size - errors.T @ self._x / len(errors)
        gradient = (l1 + by_weight).ravel(), (l1 - by_weight).ravel(), -errors.mean(axis=0)
        return losses.sum() / len(errors) + penalty, np.concatenate(gradient)

    def _losses_and_errors(self, scores: np.ndarray, smoothing: float) -> tuple[np.ndarray, ...]:
        learner, targets = self._learner, self._targets
        if not smoothing:
            return learner.output_losses(scores, targets), learner.errors(scores, targets)
        if learner.rule.joint:
            excess = scores - (targets * scores).sum(axis=1, keepdims=True) + 1
            excess[targets == 1] = -np.inf
        else:
            excess = 1 - targets * scores
        slopes = rules.sigmoid(excess / smoothing)
        errors = targets * slopes
        if learner.rule.joint:
            errors = targets * slopes.sum(axis=1, keepdims=True) - slopes
        weights = learner.weights_of(targets)
        return weights * smoothing * np.logaddexp(0, excess / smoothing), weights * errors

    def can_improve_for_ever(self) -> bool:
        """Whether a change that no penalty restrains can help some points and harm none."""
        from scipy import sparse
        from scipy.optimize import linprog

        ones = np.ones((len(self._x), int(self._learner.settings.learns_bias)))
        x = ones if self.has_penalty else np.hstack([self._x, ones])
        if not x.size:
            return False
        # For each row and each plane: how that plane's score must move for the row not to lose.
        each_plane = np.eye(self._shape[0])
        ways = each_plane * (2 * self._targets - 1)[:, :, None]
        if self._learner.rule.joint:
            ways = self._targets[:, None, :] - each_plane
        repeated = sparse.csr_array(np.repeat(x, self._shape[0], axis=0))
        gains = sparse.hstack(
            [repeated.multiply(way[:, None]) for way in ways.reshape(-1, self._shape[0]).T]
        ).tocsr()
        gains.eliminate_zeros()
        zeros, options = np.zeros(gains.shape[0]), {"time_limit": 10}
        answer = linprog(-gains.sum(axis=0), -gains, zeros, bounds=(-1, 1), options=options)
        if not answer.success:
            raise LinclassError("It would take too long to tell whether there is an optimum.")
        return bool(answer.fun < -1e-6)

"""The learners' steps once more, written for numba. Tests hold them equal to the NumPy ones.

Rules and loops share a file because numba renews its disk cache only when a function's own file
changes. A rule is chosen by number because passing it as an argument would miss that cache.
"""

import math

import numpy as np

from linclass_gui.engine.compiling import compiled
from linclass_gui.engine.processor_hints import prefetch, use_widest_vectors

PERCEPTRON, HINGE, DELTA, LOGISTIC, SOFTMAX = range(5)


@compiled
def softmax(scores: np.ndarray, label: int, errors: np.ndarray) -> None:
    top, total = scores[0], 0.0
    for c in range(len(scores)):
        top = max(top, scores[c])
    for c in range(len(scores)):
        errors[c] = math.exp(scores[c] - top)
    # In one loop with the above, the order of adding would depend on where the arrays lie.
    for c in range(len(scores)):
        total += errors[c]
    for c in range(len(scores)):
        errors[c] = (1.0 if c == label else 0.0) - errors[c] / total


@compiled
def judge(rule: int, scores: np.ndarray, label: int, errors: np.ndarray) -> None:
    """Fill `errors` (planes,) for one sample's `scores` (planes,)."""
    if rule == SOFTMAX:
        softmax(scores, label, errors)
        return
    for plane in range(len(scores)):
        own_class = plane if len(scores) > 1 else 1  # A lone plane speaks for the second class.
        score, target = scores[plane], 1.0 if label == own_class else -1.0
        if rule == PERCEPTRON:
            errors[plane] = target if target * score <= 0 else 0.0
        elif rule == HINGE:
            errors[plane] = target if target * score <= 1 else 0.0
        elif rule == DELTA:
            errors[plane] = target - score
        elif rule == LOGISTIC:
            errors[plane] = (target + 1) / 2 - 1 / (1 + math.exp(-score))


@compiled
def dot(w: np.ndarray, x: np.ndarray) -> float:
    use_widest_vectors()
    total = w.dtype.type(0)
    for j in range(len(x)):
        total += w[j] * x[j]
    return total


@compiled
def nudge(w: np.ndarray, keep: float, gain: float, direction: np.ndarray, watch: bool) -> bool:
    """w ← keep·w + gain·direction. If asked to `watch`, it says whether any weight changed."""
    use_widest_vectors()
    if keep == 1 and gain == 0:
        return False
    kept, gained, changed = w.dtype.type(keep), w.dtype.type(gain), False
    for j in range(len(w)):
        new = kept * w[j] + gained * direction[j]
        if watch:
            changed |= new != w[j]
        w[j] = new
    return changed


@compiled
def nudge_and_shrink(
    w: np.ndarray, keep: float, gain: float, direction: np.ndarray, shrink: float
) -> bool:
    """As `nudge`, and then each weight moves towards 0 by `shrink`. Says whether any changed."""
    use_widest_vectors()
    kept, gained, most = w.dtype.type(keep), w.dtype.type(gain), w.dtype.type(shrink)
    zero, changed = w.dtype.type(0), False
    for j in range(len(w)):
        new = kept * w[j] + gained * direction[j]
        new = zero if abs(new) <= most else new - np.copysign(most, new)
        changed |= new != w[j]
        w[j] = new
    return changed


@compiled
def rate_at(first_rate: float, decay: float, step: int) -> float:
    return first_rate / float(step) ** decay if decay else first_rate


@compiled
def fetch_early(X: np.ndarray, row: int) -> None:
    """Start loading a row before it is needed, as shuffled rows lie all over memory."""
    first = np.intp(X.ctypes.data) + row * X.strides[0]
    for line in range(first - first % 64, first + X.strides[0], 64):
        prefetch(line)


@compiled
def plane_steps(
    rule: int,
    X: np.ndarray,  # (all rows, features), in the data's units
    y: np.ndarray,
    rows: np.ndarray,  # the rows to learn from, in order
    centre: np.ndarray,  # (features,): training sees (X − centre) · factor
    factor: np.ndarray,
    first_rate: float,
    decay: float,
    done: int,  # the steps that came before these
    l2: float,
    l1: float,
    has_bias: bool,
    limit: float,  # a score beyond it means divergence
    weights: np.ndarray,  # (planes, features), updated in place
    bias: np.ndarray,  # (planes,), updated in place
    scores: np.ndarray,  # (batch size, planes), left holding those of the last step
    errors: np.ndarray,  # likewise
    pull: np.ndarray,  # (planes, features), left holding the last batch's sum of error · x
    x: np.ndarray,  # (features,): room for one sample in training units
) -> tuple[int, int]:
    """Take a step for each batch of `rows`, stopping early at divergence.

    Gives the number of steps taken, and the last of them to change a weight (0 for none).
    """
    use_widest_vectors()
    batch_size, planes = scores.shape
    steps = last_change = 0
    for first in range(0, len(rows), batch_size):
        size = min(batch_size, len(rows) - first)
        for i in range(size):
            row = rows[first + i]
            coming = rows[min(first + i + 4, len(rows) - 1)]
            fetch_early(X, coming)
            prefetch(y.ctypes.data + coming * y.itemsize)
            for j in range(len(x)):
                x[j] = (x.dtype.type(X[row, j]) - centre[j]) * factor[j]
            for plane in range(planes):
                scores[i, plane] = dot(weights[plane], x) + bias[plane]
            judge(rule, scores[i], y[row], errors[i])
            for plane in range(planes):
                if not abs(scores[i, plane]) <= limit:
                    return steps, last_change
                if size > 1:
                    nudge(pull[plane], 1.0 if i else 0.0, errors[i, plane], x, False)

        steps += 1
        rate = rate_at(first_rate, decay, done + steps)
        keep = 1 - rate * l2
        for plane in range(planes):
            error = 0.0
            for i in range(size):
                error += errors[i, plane] / size
            if size == 1:
                gain, direction = rate * error, x
            else:
                gain, direction = rate / size, pull[plane]
            if l1:
                changed = nudge_and_shrink(weights[plane], keep, gain, direction, rate * l1)
            else:
                changed = nudge(weights[plane], keep, gain, direction, last_change < steps)
            old_bias = bias[plane]
            if has_bias:
                bias[plane] += rate * error
            if changed or bias[plane] != old_bias:
                last_change = steps
    return steps, last_change


@compiled
def slope_steps(
    x: np.ndarray,  # of the samples to learn from, in order
    targets: np.ndarray,
    batch_size: int,
    first_rate: float,
    decay: float,
    done: int,
    limit: float,
    m: float,
) -> tuple[int, int, float]:
    """Take the slope's steps. Gives the two counts that `plane_steps` gives, and the new m."""
    steps = last_change = 0
    for first in range(0, len(x), batch_size):
        size, wishes = min(batch_size, len(x) - first), 0.0
        for i in range(first, first + size):
            if not abs(m * x[i]) <= limit:
                return steps, last_change, m
            if x[i] != 0:
                wishes += (targets[i] - m * x[i]) / x[i]
        steps += 1
        old, m = m, m + rate_at(first_rate, decay, done + steps) * wishes / size
        if m != old:
            last_change = steps
    return steps, last_change, m


@compiled
def scores_of(X: np.ndarray, rows: np.ndarray, weights: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """The scores (rows, planes), in the precision of `weights`, without copying the rows."""
    use_widest_vectors()
    scores, x = np.empty((len(rows), len(bias))), np.empty(X.shape[1], weights.dtype)
    for i in range(len(rows)):
        fetch_early(X, rows[min(i + 4, len(rows) - 1)])
        for j in range(len(x)):
            x[j] = X[rows[i], j]
        for plane in range(len(bias)):
            scores[i, plane] = dot(weights[plane], x) + bias[plane]
    return scores

"""The six learning rules, and the compiled loop that applies them one sample at a time.

A rule looks at a plane's score s = w·x + b and answers with an error and a loss. The update is
the same for all:

    w ← (1 − rate·l2)·w + rate · error · x          b ← b + rate · error

Rules and loop share a file because numba renews its disk cache only when a function's own file
changes. A rule is chosen by number because passing it as an argument would miss that cache.
"""

import math

import numpy as np

from linclass_gui.learning.compiling import compiled
from linclass_gui.learning.processor_hints import prefetch, use_widest_vectors

SLOPE, PERCEPTRON, HINGE, DELTA, LOGISTIC, SOFTMAX = range(6)  # as in settings.RULES


# Each rule gives (error, loss). t is +1 for the plane's own class and −1 for any other.


@compiled
def perceptron(s: float, t: float) -> tuple[float, float]:
    return (t if t * s <= 0 else 0.0), max(0.0, -t * s)


@compiled
def hinge(s: float, t: float) -> tuple[float, float]:
    return (t if t * s <= 1 else 0.0), max(0.0, 1 - t * s)


@compiled
def delta(s: float, t: float) -> tuple[float, float]:
    return t - s, 0.5 * (t - s) ** 2


@compiled
def logistic(s: float, t: float) -> tuple[float, float]:
    sigmoid = 1 / (1 + math.exp(-s))
    # The loss is log(1 + exp(−t·s)), arranged so that it cannot overflow.
    return (t + 1) / 2 - sigmoid, max(0.0, -t * s) + math.log1p(math.exp(-abs(s)))


@compiled
def softmax(scores: np.ndarray, label: int, errors: np.ndarray) -> float:
    """Fill `errors` with [own class] − p for every class, and give the loss −log p."""
    top, total = -math.inf, 0.0
    for c in range(len(scores)):
        top = max(top, scores[c])
    for c in range(len(scores)):
        errors[c] = math.exp(scores[c] - top)
    # In one loop with the above, the order of adding would depend on where the arrays lie.
    for c in range(len(scores)):
        total += errors[c]
    for c in range(len(scores)):
        errors[c] = (1.0 if c == label else 0.0) - errors[c] / total
    return math.log(total) + (top - scores[label])


@compiled
def slope(m: float, x: float, target: float) -> tuple[float, float]:
    """For the line y = m·x. The error comes divided by x, so that Δm is rate times it."""
    if x == 0:
        return 0.0, 0.0
    error = target - m * x
    return error / x, 0.5 * (error / x) ** 2


@compiled
def judge(rule: int, scores: np.ndarray, label: int, errors: np.ndarray) -> float:
    """Fill `errors` (planes,) for one sample's `scores` (planes,), and give its loss."""
    if rule == SOFTMAX:
        return softmax(scores, label, errors)
    total = 0.0
    for plane in range(len(scores)):
        own_class = plane if len(scores) > 1 else 1  # A lone plane speaks for the second class.
        s, t = scores[plane], 1.0 if label == own_class else -1.0
        if rule == PERCEPTRON:
            error, loss = perceptron(s, t)
        elif rule == HINGE:
            error, loss = hinge(s, t)
        elif rule == DELTA:
            error, loss = delta(s, t)
        else:
            error, loss = logistic(s, t)
        errors[plane] = error
        total += loss
    return total


@compiled
def total_loss(rule: int, scores: np.ndarray, y: np.ndarray) -> float:
    """Over samples with `scores` (samples, planes)."""
    errors, total = np.empty(scores.shape[1]), 0.0
    for i in range(len(y)):
        total += judge(rule, scores[i], y[i], errors)
    return total


@compiled
def total_slope_loss(m: float, x: np.ndarray, targets: np.ndarray) -> float:
    total = 0.0
    for i in range(len(x)):
        total += slope(m, x[i], targets[i])[1]
    return total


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
def fetch_early(X: np.ndarray, row: int) -> None:
    """Shuffled rows lie all over memory. Asking ahead for one saves waiting for it."""
    for j in range(0, X.shape[1], 64 // X.itemsize):
        prefetch(X.ctypes.data + row * X.strides[0] + j * X.itemsize)


@compiled
def take_steps(
    rule: int,
    X: np.ndarray,  # (all rows, features), in the data's units
    y: np.ndarray,
    rows: np.ndarray,  # the rows to learn from, in order
    centre: np.ndarray,  # (features,): training sees (X − centre) · factor
    factor: np.ndarray,
    offsets: np.ndarray,  # (classes,), for the slope rule
    rate: float,
    l2: float,
    limit: float,  # a score beyond it means divergence
    weights: np.ndarray,  # (planes, features), updated in place; [[m]] for the slope rule
    bias: np.ndarray,  # (planes,), updated in place
    scores: np.ndarray,  # (batch size, planes), left holding those of the last step
    errors: np.ndarray,  # likewise
    pull: np.ndarray,  # (planes, features), left holding the last batch's sum of error · x
    x: np.ndarray,  # (features,) of ones: room for one sample in training units
) -> tuple[int, int]:
    """Take a step for each batch of `rows`, stopping early at divergence.

    Gives the number of steps taken, and the last of them to change a weight (0 for none).
    """
    use_widest_vectors()
    batch_size, planes = scores.shape
    keep = 1 - rate * l2
    steps = last_change = 0
    for first in range(0, len(rows), batch_size):
        size = min(batch_size, len(rows) - first)
        for i in range(size):
            row = rows[first + i]
            fetch_early(X, rows[min(first + i + 4, len(rows) - 1)])
            if rule == SLOPE:  # Here x stays 1, because the error comes divided by X already.
                m, target = weights[0, 0], X[row, 1] + offsets[y[row]]
                scores[i, 0] = m * X[row, 0]
                errors[i, 0], loss = slope(m, X[row, 0], target)
            else:
                for j in range(len(x)):
                    x[j] = (x.dtype.type(X[row, j]) - centre[j]) * factor[j]
                for plane in range(planes):
                    scores[i, plane] = dot(weights[plane], x) + bias[plane]
                loss = judge(rule, scores[i], y[row], errors[i])
            for plane in range(planes):
                if not (abs(scores[i, plane]) <= limit and loss < math.inf):
                    return steps, last_change
                if size > 1:
                    nudge(pull[plane], 1.0 if i else 0.0, errors[i, plane], x, False)

        steps += 1
        for plane in range(planes):
            error = 0.0
            for i in range(size):
                error += errors[i, plane] / size
            if size == 1:
                gain, direction = rate * error, x
            else:
                gain, direction = rate / size, pull[plane]
            changed = nudge(weights[plane], keep, gain, direction, last_change < steps)
            old_bias = bias[plane]
            if rule != SLOPE:
                bias[plane] += rate * error
            if changed or bias[plane] != old_bias:
                last_change = steps
    return steps, last_change


@compiled
def scores_of(X: np.ndarray, rows: np.ndarray, weights: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """(rows, planes), in the precision of `weights`, and without copying the rows."""
    use_widest_vectors()
    scores, x = np.empty((len(rows), len(bias))), np.empty(X.shape[1], weights.dtype)
    for i in range(len(rows)):
        fetch_early(X, rows[min(i + 4, len(rows) - 1)])
        for j in range(len(x)):
            x[j] = X[rows[i], j]
        for plane in range(len(bias)):
            scores[i, plane] = dot(weights[plane], x) + bias[plane]
    return scores

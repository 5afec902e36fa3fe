"""The network's step once more, written for numba. Tests hold it equal to the NumPy one.

All the layers lie end to end in flat arrays. `units[n]` is where stage n begins among the values
of one sample: first its inputs, then each hidden layer's outputs, and last the scores.
"""

import math

import numpy as np

from linclass_gui.engine.compiling import compiled
from linclass_gui.engine.loops import (
    dot,
    fetch_early,
    judge,
    nudge,
    nudge_and_shrink,
    rate_at,
)
from linclass_gui.engine.processor_hints import use_widest_vectors

TANH, RELU, SIGMOID = range(3)


@compiled
def bent(activation: int, z: float) -> float:
    if activation == TANH:
        return math.tanh(z)
    if activation == RELU:
        return 0.0 if z < 0 else z
    return 1 / (1 + math.exp(-z))


@compiled
def slope_at(activation: int, h: float) -> float:
    if activation == TANH:
        return 1 - h * h
    if activation == RELU:
        return 1.0 if h > 0 else 0.0
    return h * (1 - h)


@compiled
def forward(
    activation: int,
    units: np.ndarray,
    weights: np.ndarray,
    bias: np.ndarray,
    values: np.ndarray,  # holding the inputs, and filled with the hidden units' outputs
    scores: np.ndarray,  # filled too
) -> None:
    use_widest_vectors()
    place, last = 0, len(units) - 2
    for stage in range(1, last + 1):
        x = values[units[stage - 1] : units[stage]]
        for unit in range(units[stage], units[stage + 1]):
            total = dot(weights[place : place + len(x)], x) + bias[unit - units[1]]
            place += len(x)
            if stage == last:
                scores[unit - units[last]] = total
            else:
                values[unit] = bent(activation, total)


@compiled
def backward(
    activation: int, units: np.ndarray, weights: np.ndarray, values: np.ndarray, errors: np.ndarray
) -> None:
    """Fill in the hidden units' `errors`, given those of the planes."""
    place = len(weights)
    for stage in range(len(units) - 2, 1, -1):
        first, count = units[stage - 1], units[stage] - units[stage - 1]
        for j in range(count):
            errors[first + j] = 0.0
        for unit in range(units[stage + 1] - 1, units[stage] - 1, -1):
            place -= count
            for j in range(count):
                errors[first + j] += errors[unit] * weights[place + j]
        for j in range(count):
            errors[first + j] *= slope_at(activation, values[first + j])


@compiled
def gather(
    units: np.ndarray, values: np.ndarray, errors: np.ndarray, pull: np.ndarray, keep: float
) -> None:
    """Add one sample's error · x to the `pull` of a batch, of which `keep` is 0 or 1."""
    place = 0
    for stage in range(1, len(units) - 1):
        x = values[units[stage - 1] : units[stage]]
        for unit in range(units[stage], units[stage + 1]):
            nudge(pull[place : place + len(x)], keep, errors[unit], x, False)
            place += len(x)


@compiled
def network_steps(
    rule: int,
    activation: int,
    X: np.ndarray,  # The arguments down to `limit` are those of `plane_steps`.
    y: np.ndarray,
    rows: np.ndarray,
    centre: np.ndarray,
    factor: np.ndarray,
    first_rate: float,
    decay: float,
    done: int,
    l2: float,
    l1: float,
    has_bias: bool,
    limit: float,
    units: np.ndarray,
    weights: np.ndarray,  # updated in place
    bias: np.ndarray,  # likewise
    scores: np.ndarray,  # (batch size, planes), left holding those of the last step
    pull: np.ndarray,  # room for a batch's sum of error · x, for every weight
    values: np.ndarray,  # room for one sample's values
) -> tuple[int, int]:
    """Take a step for each batch of `rows`. Gives the two counts that `plane_steps` gives."""
    use_widest_vectors()
    batch_size, planes = scores.shape
    errors, mean_errors = np.zeros(units[-1]), np.zeros(units[-1])
    steps = last_change = 0
    for first in range(0, len(rows), batch_size):
        size = min(batch_size, len(rows) - first)
        for i in range(size):
            row = rows[first + i]
            fetch_early(X, rows[min(first + i + 2, len(rows) - 1)])
            for j in range(len(centre)):
                values[j] = (values.dtype.type(X[row, j]) - centre[j]) * factor[j]
            forward(activation, units, weights, bias, values, scores[i])
            for plane in range(planes):
                if not abs(scores[i, plane]) <= limit:
                    return steps, last_change
            judge(rule, scores[i], y[row], errors[units[-2] :])
            backward(activation, units, weights, values, errors)
            for unit in range(units[1], units[-1]):
                mean_errors[unit] = (mean_errors[unit] if i else 0.0) + errors[unit] / size
            if size > 1:
                gather(units, values, errors, pull, 1.0 if i else 0.0)

        steps += 1
        rate = rate_at(first_rate, decay, done + steps)
        keep, place = 1 - rate * l2, 0
        for stage in range(1, len(units) - 1):
            x = values[units[stage - 1] : units[stage]]
            for unit in range(units[stage], units[stage + 1]):
                w = weights[place : place + len(x)]
                if size == 1:
                    gain, direction = rate * errors[unit], x
                else:
                    gain, direction = rate / size, pull[place : place + len(x)]
                place += len(x)
                if l1:
                    changed = nudge_and_shrink(w, keep, gain, direction, rate * l1)
                else:
                    changed = nudge(w, keep, gain, direction, last_change < steps)
                old_bias = bias[unit - units[1]]
                if has_bias:
                    bias[unit - units[1]] += rate * mean_errors[unit]
                if changed or bias[unit - units[1]] != old_bias:
                    last_change = steps
    return steps, last_change

"""The planes' steps on large images, taken four at a time so that each weight is loaded less often.

The updates are those of one sample a step. All four samples are scored with the weights as they
were. An earlier sample p has since added gain · xₚ to the weights, which adds gain · (xₚ·x) to the
score of a later x. So the scores can be put right without the weights, which then move just once.
"""

import numpy as np

from linclass_gui.engine.compiling import compiled
from linclass_gui.engine.loops import fetch_early, judge, rate_at
from linclass_gui.engine.processor_hints import prefetch, use_widest_vectors


@compiled
def score_four(
    w: np.ndarray, v: np.ndarray, x: np.ndarray, by_w: np.ndarray, by_v: np.ndarray
) -> None:
    """Fill in the products of two planes' weights with each of the four samples `x`."""
    use_widest_vectors()
    a, b, c, d = x[0], x[1], x[2], x[3]
    wa = wb = wc = wd = va = vb = vc = vd = np.float32(0)
    for j in range(len(w)):
        wa, wb, wc, wd = wa + w[j] * a[j], wb + w[j] * b[j], wc + w[j] * c[j], wd + w[j] * d[j]
        va, vb, vc, vd = va + v[j] * a[j], vb + v[j] * b[j], vc + v[j] * c[j], vd + v[j] * d[j]
    by_w[0], by_w[1], by_w[2], by_w[3] = wa, wb, wc, wd
    by_v[0], by_v[1], by_v[2], by_v[3] = va, vb, vc, vd


@compiled
def multiply_pairs(x: np.ndarray, products: np.ndarray) -> None:
    """Fill in products[later, earlier] for each pair of the four samples."""
    use_widest_vectors()
    a, b, c, d = x[0], x[1], x[2], x[3]
    ba = ca = cb = da = db = dc = np.float32(0)
    for j in range(len(a)):
        ba, ca, cb = ba + b[j] * a[j], ca + c[j] * a[j], cb + c[j] * b[j]
        da, db, dc = da + d[j] * a[j], db + d[j] * b[j], dc + d[j] * c[j]
    products[1, 0], products[2, 0], products[2, 1] = ba, ca, cb
    products[3, 0], products[3, 1], products[3, 2] = da, db, dc


@compiled
def add_four(
    w: np.ndarray, v: np.ndarray, keep: np.float32, x: np.ndarray, g: np.ndarray, h: np.ndarray
) -> None:
    """Two planes keep a share of their weights, and gain the four samples times `g` and `h`."""
    use_widest_vectors()
    first, second, third, fourth = x[0], x[1], x[2], x[3]
    g0, g1, g2, g3, h0, h1, h2, h3 = g[0], g[1], g[2], g[3], h[0], h[1], h[2], h[3]
    for j in range(len(w)):
        a, b, c, d = first[j], second[j], third[j], fourth[j]
        w[j] = keep * w[j] + g0 * a + g1 * b + g2 * c + g3 * d
        v[j] = keep * v[j] + h0 * a + h1 * b + h2 * c + h3 * d


@compiled
def steps_in_fours(
    rule: int,
    X: np.ndarray,  # The arguments down to `bias` are those of `plane_steps`.
    y: np.ndarray,
    rows: np.ndarray,
    centre: np.ndarray,
    factor: np.ndarray,
    first_rate: float,
    decay: float,
    done: int,
    l2: float,
    l1: float,  # which must be 0
    has_bias: bool,
    limit: float,
    weights: np.ndarray,  # with a spare row, if that makes their number even
    bias: np.ndarray,
    scores: np.ndarray,  # (planes,), left holding those of the last step
    x: np.ndarray,  # (4, features): room for the samples in training units
) -> tuple[int, int]:
    """Take a step for each of the `rows`. Gives the two counts that `plane_steps` gives."""
    use_widest_vectors()
    errors, products = np.zeros(len(bias), np.float32), np.zeros((4, 4), np.float32)
    old_scores, gains = (
        np.zeros((len(weights), 4), np.float32),
        np.zeros((len(weights), 4), np.float32),
    )
    steps = last_change = 0
    for first in range(0, len(rows), 4):
        count = min(4, len(rows) - first)
        for i in range(count):
            row, sample = rows[first + i], x[i]
            for j in range(len(sample)):
                sample[j] = (np.float32(X[row, j]) - centre[j]) * factor[j]
        for p in range(0, len(weights), 2):
            score_four(weights[p], weights[p + 1], x, old_scores[p], old_scores[p + 1])
        multiply_pairs(x, products)

        kept = np.float32(1)  # the share of the old weights that L2 has left
        gains[:] = 0
        for i in range(count):
            coming = rows[min(first + i + 4, len(rows) - 1)]
            fetch_early(X, coming)
            prefetch(y.ctypes.data + coming * y.itemsize)
            for plane in range(len(bias)):
                scores[plane] = kept * old_scores[plane, i] + bias[plane]
                for earlier in range(i):
                    scores[plane] += gains[plane, earlier] * products[i, earlier]
                if not abs(scores[plane]) <= limit:
                    return steps, last_change
            judge(rule, scores, y[rows[first + i]], errors)
            steps += 1
            rate = rate_at(first_rate, decay, done + steps)
            if l2:
                kept *= np.float32(1 - rate * l2)
                gains *= np.float32(1 - rate * l2)
            for plane in range(len(bias)):
                gains[plane, i] = rate * errors[plane]
                if has_bias:
                    bias[plane] += rate * errors[plane]
                if l2 or gains[plane, i]:
                    last_change = steps

        for p in range(0, len(weights), 2):
            add_four(weights[p], weights[p + 1], kept, x, gains[p], gains[p + 1])
    return steps, last_change

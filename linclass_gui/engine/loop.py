"""The step of `core/step.py` once more, written for numba. Tests hold the two equal.

All that numba compiles is in this one file, because it renews its cache on disk only when a
function's own file changes. The rule and the activation arrive as addresses of functions, which
`tracing.py` writes from their definitions.

All the layers lie end to end in flat arrays. `units[n]` is where stage n begins among the values
of one sample: first its inputs, then each hidden layer's outputs, and last the scores.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.caching import FunctionCache
from numba.core.ccallback import CFunc
from numba.extending import intrinsic

from linclass_gui.engine.tracing import ARGUMENTS, ROOM

# Compiling


class _ForgivingCache(FunctionCache):
    """A cache on disk for which a damaged file or a full disk only means compiling again."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)


def _with_cache(compiler: Any, function: Callable[..., Any]) -> Any:
    with suppress(RuntimeError):  # No folder can be written to, so compile at every launch.
        compiler._cache = _ForgivingCache(function)
    return compiler


def inlined(function: Callable[..., Any]) -> Any:
    # Reordering sums lets the processor add many numbers at once. The other fastmath flags
    # would assume that NaN never occurs, and so remove the check for divergence.
    fastmath = {"reassoc", "contract"}
    options = {"nogil": True, "forceinline": True, "fastmath": fastmath, "error_model": "numpy"}
    return numba.njit(**options)(function)


def cached(function: Callable[..., Any]) -> Any:
    """For a function that Python calls."""
    return _with_cache(inlined(function), function)


@cache
def compiled_from(source: str) -> CFunc:
    """Compile what `tracing.loop_source` wrote. The cache knows it by a hash of that source."""
    name, scope = "traced_" + hashlib.sha256(source.encode()).hexdigest()[:16], dict(globals())
    text = f"def {name}({', '.join(ARGUMENTS)}, out, count):\n{source}"
    exec(compile(text, __file__, "exec"), scope)
    signature = ((*[types.CPointer(types.float64)] * 3, types.intp), types.void)
    function = _with_cache(CFunc(scope[name], signature, {}, {"error_model": "numpy"}), scope[name])
    function.compile()
    return function


@intrinsic
def call_traced(_: Any, address: Any, first: Any, second: Any, out: Any, count: Any) -> Any:
    """Call a function that `compiled_from` gave, with the addresses of three float64 arrays."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [arguments[0].type] * 4)
        builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), arguments[1:])
        return context.get_dummy_value()

    return types.void(*[types.uintp] * 5), generate


@intrinsic
def prefetch(_: Any, address: Any) -> Any:
    """Start loading the memory at `address`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        hints = number(0), number(2), number(1)  # to read, into the second-level cache, as data
        builder.call(function, [builder.inttoptr(arguments[0], pointer), *hints])
        return context.get_dummy_value()

    return types.void(types.intp), generate


@intrinsic
def use_widest_vectors(_: Any) -> Any:
    """Let the calling function use 512-bit vectors. On Intel, LLVM would stop at 256 bits."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # `add` would refuse it, as llvmlite knows only the attributes that have no value.
        builder.function.attributes.update(['"prefer-vector-width"="512"'])
        return context.get_dummy_value()

    return types.void(), generate


# Arithmetic on one unit's weights


@inlined
def dot(w: np.ndarray, x: np.ndarray) -> float:
    use_widest_vectors()
    total = w.dtype.type(0)
    for j in range(len(x)):
        total += w[j] * x[j]
    return total


@inlined
def score_of(w: np.ndarray, x: np.ndarray, b: float, tolerance: float) -> float:
    """As `ties.scores_of`."""
    use_widest_vectors()
    if not tolerance:
        return dot(w, x) + b
    total = size = w.dtype.type(0)
    for j in range(len(x)):
        total += w[j] * x[j]
        size += abs(w[j]) * abs(x[j])
    score = total + b
    return np.rint(score) if abs(score - np.rint(score)) <= tolerance * (size + abs(b)) else score


@inlined
def add_scaled(w: np.ndarray, keep: float, gain: float, x: np.ndarray, watch: bool) -> bool:
    """w ← keep·w + gain·x. If asked to `watch`, it says whether any weight changed."""
    use_widest_vectors()
    kept, gained, changed = w.dtype.type(keep), w.dtype.type(gain), False
    for j in range(len(w)):
        new = kept * w[j] + gained * x[j]
        if watch:
            changed |= new != w[j]
        w[j] = new
    return changed


@inlined
def update(
    w: np.ndarray,
    keep: float,
    gain: float,
    x: np.ndarray,
    shrink: float,
    tolerance: float,
    watch: bool,
) -> bool:
    """As `add_scaled`. Then each weight moves towards 0 by `shrink`, and is 0 if it cancelled."""
    use_widest_vectors()
    if not shrink and keep == 1 and gain == 0:
        return False
    if not shrink and not tolerance:
        return add_scaled(w, keep, gain, x, watch)
    kept, gained, most = w.dtype.type(keep), w.dtype.type(gain), w.dtype.type(shrink)
    share, zero, changed = w.dtype.type(tolerance), w.dtype.type(0), False
    for j in range(len(w)):
        new = kept * w[j] + gained * x[j]
        new = zero if abs(new) <= most + share * abs(w[j]) else new - np.copysign(most, new)
        changed |= new != w[j]
        w[j] = new
    return changed


@inlined
def update_with_state(
    w: np.ndarray,
    total: np.ndarray,  # of error · x, over a batch
    state: np.ndarray,
    rate: float,
    l2: float,
    shrink: float,
    mu: float,
    count: int,
    divisor: int,
    tolerance: float,
) -> bool:
    """As `update`, for `step.momentum` if the `state` has one row, or else for `step.adam`."""
    use_widest_vectors()
    real, m, u, is_adam = w.dtype.type, state[0], state[-1], len(state) == 2
    share, penalty, kept, most = real(1 / divisor), real(l2), real(mu), real(shrink)
    gained = real(1 - mu if is_adam else 1)
    length = real(rate / (1 - mu**count) if is_adam else rate)
    unbias, cancels = real(1 / (1 - 0.999**count)), real(tolerance)
    # A state that fades towards 0 is cut off, since processors are slow with the tiniest numbers.
    tiny, zero, changed = real(1e-30 if w.itemsize == 4 else 1e-300), real(0), False
    for j in range(len(w)):
        gradient = penalty * w[j] - share * total[j]
        mean = kept * m[j] + gained * gradient
        m[j] = zero if abs(mean) < tiny else mean
        if is_adam:
            square = real(0.999) * u[j] + real(0.001) * gradient * gradient
            u[j] = zero if square < tiny else square
            mean /= np.sqrt(square * unbias) + real(1e-8)
        new = w[j] - length * mean
        new = zero if abs(new) <= most + cancels * abs(w[j]) else new - np.copysign(most, new)
        changed |= new != w[j]
        w[j] = new
    return changed


@inlined
def cancelled_sum(old: float, change: float, tolerance: float) -> float:
    return 0.0 if abs(old + change) <= tolerance * abs(old) else old + change


@inlined
def rate_at(first_rate: float, decay: float, step: int) -> float:
    return first_rate / float(step) ** decay if decay else first_rate


@inlined
def fetch_early(X: np.ndarray, y: np.ndarray, row: int) -> None:
    """Start loading a row before it is needed, as shuffled rows lie all over memory."""
    first = np.intp(X.ctypes.data) + row * X.strides[0]
    for line in range(first - first % 64, first + X.strides[0], 64):
        prefetch(line)
    prefetch(np.intp(y.ctypes.data) + row * y.itemsize)


# The loop


@cached
def take_steps(
    functions: tuple[int, int, int],  # the rule's error, the activation and its derivative
    X: np.ndarray,  # (all rows, features), in the data's units
    y: np.ndarray,
    targets: np.ndarray,  # (classes, outputs)
    class_weights: np.ndarray,
    centre: np.ndarray,  # (features,): training sees (X − centre) · factor
    factor: np.ndarray,
    settings: tuple[float, float, float, float, bool],  # lr, decay, l2, l1 and bias
    limit: float,  # a score beyond it means divergence
    done: int,  # the steps that came before these
    rows: np.ndarray,  # to learn from, in order
    ends: np.ndarray,  # where each step's batch ends among the `rows`
    takes_mean: bool,  # of a batch's updates, and not their sum
    tolerance: float,
    units: np.ndarray,
    weights: np.ndarray,  # updated in place
    bias: np.ndarray,  # likewise
    scores: np.ndarray,  # (largest batch, outputs), left holding those of the last step
    totals: np.ndarray,  # left holding the last batch's sum of error · x, for every weight
    values: np.ndarray,  # room for one sample's values
    weights_state: np.ndarray,  # the optimiser's: no rows, or momentum's one, or Adam's two
    bias_state: np.ndarray,
    mu: float,
    state_steps: int,  # the steps since that state was 0
) -> tuple[int, int, int]:
    """Take a step for each batch, stopping early at divergence.

    Gives the number of steps taken, the last of them to change a parameter (0 for none), and how
    many of them did.
    """
    use_widest_vectors()
    error_of, activation, derivative = functions
    first_rate, decay, l2, l1, learns_bias = settings
    last, inputs = len(units) - 2, units[1]  # The last stage is that of the scores.
    # These have a place for each unit, as `bias` has.
    sums, outputs, errors, error_totals = np.zeros((4, len(bias)))
    out = np.zeros(ROOM * len(bias))
    bias_gradient = np.zeros(len(bias), bias.dtype)
    last_change = updates = 0
    for step in range(len(ends)):
        first = ends[step - 1] if step else 0
        size = ends[step] - first
        for i in range(size):
            row = rows[first + i]
            fetch_early(X, y, rows[min(first + i + 4, len(rows) - 1)])
            for j in range(inputs):
                values[j] = (values.dtype.type(X[row, j]) - centre[j]) * factor[j]

            # Forward, and at the end the rule's errors
            place = 0
            for stage in range(1, last + 1):
                x = values[units[stage - 1] : units[stage]]
                low, count = units[stage] - inputs, units[stage + 1] - units[stage]
                for unit in range(low, low + count):
                    sums[unit] = score_of(weights[place : place + len(x)], x, bias[unit], tolerance)
                    place += len(x)
                own_sums, own_targets = sums[low:].ctypes.data, targets[y[row]].ctypes.data
                function = error_of if stage == last else activation
                call_traced(function, own_sums, own_targets, out.ctypes.data, count)
                for k in range(count):
                    if stage < last:
                        values[inputs + low + k] = outputs[low + k] = out[k]
                    elif abs(sums[low + k]) <= limit:
                        scores[i, k] = sums[low + k]
                        errors[low + k] = class_weights[y[row]] * out[k]
                    else:
                        return step, last_change, updates

            # Backward
            for stage in range(last, 1, -1):
                low, count = units[stage - 1] - inputs, units[stage] - units[stage - 1]
                below = errors[low : low + count]
                below[:] = 0
                for unit in range(units[stage + 1] - inputs - 1, low + count - 1, -1):
                    place -= count
                    w, error = weights[place : place + count], errors[unit]
                    for k in range(count):
                        below[k] += error * w[k]
                call_traced(derivative, outputs[low:].ctypes.data, 0, out.ctypes.data, count)
                for k in range(count):
                    below[k] *= out[k]

            # A batch adds up its samples' error · x. Plain descent on one sample needs no total.
            for unit in range(len(bias)):
                so_far = error_totals[unit] if i else 0.0
                error_totals[unit] = cancelled_sum(so_far, errors[unit], tolerance)
            place = 0
            for stage in range(1, last + 1 if size > 1 or len(weights_state) else 0):
                x = values[units[stage - 1] : units[stage]]
                for unit in range(units[stage] - inputs, units[stage + 1] - inputs):
                    total = totals[place : place + len(x)]
                    update(total, 1.0 if i else 0.0, errors[unit], x, 0.0, tolerance, False)
                    place += len(x)

        # The update
        rate = rate_at(first_rate, decay, done + step + 1)
        changed, place, divisor = False, 0, size if takes_mean else 1
        if len(weights_state):
            count, shrink = state_steps + step + 1, rate * l1
            changed = update_with_state(
                weights, totals, weights_state, rate, l2, shrink, mu, count, divisor, tolerance
            )
            if learns_bias:
                for unit in range(len(bias)):
                    bias_gradient[unit] = error_totals[unit]
                changed |= update_with_state(
                    bias, bias_gradient, bias_state, rate, 0.0, 0.0, mu, count, divisor, tolerance
                )
        for stage in range(1, 0 if len(weights_state) else last + 1):
            x = values[units[stage - 1] : units[stage]]
            for unit in range(units[stage] - inputs, units[stage + 1] - inputs):
                w = weights[place : place + len(x)]
                if size == 1:
                    gain, downhill = rate * errors[unit], x
                else:
                    gain, downhill = rate / divisor, totals[place : place + len(x)]
                place += len(x)
                changed |= update(
                    w, 1 - rate * l2, gain, downhill, rate * l1, tolerance, not changed
                )
                if learns_bias:
                    old = bias[unit]
                    bias[unit] = cancelled_sum(
                        old, rate * (error_totals[unit] / divisor), tolerance
                    )
                    changed |= bias[unit] != old
        if changed:
            last_change, updates = step + 1, updates + 1
    return len(ends), last_change, updates


# A linear model on large images takes four steps at a time, so that each weight is loaded less
# often. The updates are those of one sample a step. All four samples are scored with the weights as
# they were. An earlier sample p has since added gain · xₚ to the weights, which adds gain · (xₚ·x)
# to the score of a later x. So the scores are put right without the weights, which move just once.


@inlined
def score_four(
    w: np.ndarray, v: np.ndarray, x: np.ndarray, by_w: np.ndarray, by_v: np.ndarray
) -> None:
    """Fill in the products of two outputs' weights with each of the four samples `x`."""
    use_widest_vectors()
    a, b, c, d = x[0], x[1], x[2], x[3]
    wa = wb = wc = wd = va = vb = vc = vd = np.float32(0)
    for j in range(len(w)):
        wa, wb, wc, wd = wa + w[j] * a[j], wb + w[j] * b[j], wc + w[j] * c[j], wd + w[j] * d[j]
        va, vb, vc, vd = va + v[j] * a[j], vb + v[j] * b[j], vc + v[j] * c[j], vd + v[j] * d[j]
    by_w[0], by_w[1], by_w[2], by_w[3] = wa, wb, wc, wd
    by_v[0], by_v[1], by_v[2], by_v[3] = va, vb, vc, vd


@inlined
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


@inlined
def add_four(
    w: np.ndarray, v: np.ndarray, keep: np.float32, x: np.ndarray, g: np.ndarray, h: np.ndarray
) -> None:
    """Two outputs keep a share of their weights, and gain the four samples times `g` and `h`."""
    use_widest_vectors()
    first, second, third, fourth = x[0], x[1], x[2], x[3]
    g0, g1, g2, g3, h0, h1, h2, h3 = g[0], g[1], g[2], g[3], h[0], h[1], h[2], h[3]
    for j in range(len(w)):
        a, b, c, d = first[j], second[j], third[j], fourth[j]
        w[j] = keep * w[j] + g0 * a + g1 * b + g2 * c + g3 * d
        v[j] = keep * v[j] + h0 * a + h1 * b + h2 * c + h3 * d


@cached
def take_steps_in_fours(
    functions: tuple[int, int, int],  # The arguments down to `rows` are those of `take_steps`.
    X: np.ndarray,
    y: np.ndarray,
    targets: np.ndarray,
    class_weights: np.ndarray,
    centre: np.ndarray,
    factor: np.ndarray,
    settings: tuple[float, float, float, float, bool],  # with no L1
    limit: float,
    done: int,
    rows: np.ndarray,
    weights: np.ndarray,  # (outputs, features), with a spare row if that makes their number even
    bias: np.ndarray,
    scores: np.ndarray,  # (outputs,), left holding those of the last step
    x: np.ndarray,  # (4, features): room for the samples in training units
) -> tuple[int, int, int]:
    """Take a step for each of the `rows`. Gives the counts that `take_steps` gives."""
    use_widest_vectors()
    first_rate, decay, l2, _, learns_bias = settings
    errors, products = np.zeros(ROOM * len(bias)), np.zeros((4, 4), np.float32)
    old_scores = np.zeros((len(weights), 4), np.float32)
    gains = np.zeros((len(weights), 4), np.float32)
    steps = last_change = updates = 0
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
            fetch_early(X, y, rows[min(first + i + 4, len(rows) - 1)])
            for output in range(len(bias)):
                score = kept * old_scores[output, i] + bias[output]
                for earlier in range(i):
                    score += gains[output, earlier] * products[i, earlier]
                if not abs(score) <= limit:
                    return steps, last_change, updates
                scores[output] = score
            own_targets = targets[y[rows[first + i]]].ctypes.data
            call_traced(
                functions[0], scores.ctypes.data, own_targets, errors.ctypes.data, len(bias)
            )
            steps += 1
            rate = rate_at(first_rate, decay, done + steps)
            if l2:
                kept *= np.float32(1 - rate * l2)
                gains *= np.float32(1 - rate * l2)
            for output in range(len(bias)):
                change = rate * (class_weights[y[rows[first + i]]] * errors[output])
                gains[output, i] = change
                if learns_bias:
                    bias[output] += change
                if l2 or gains[output, i]:
                    last_change = steps
            updates += last_change == steps

        for p in range(0, len(weights), 2):
            add_four(weights[p], weights[p + 1], kept, x, gains[p], gains[p + 1])
    return steps, last_change, updates


@cached
def image_scores(X: np.ndarray, rows: np.ndarray, w: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The scores (rows, outputs) of some images in float32, without copying the images."""
    use_widest_vectors()
    scores, x = np.empty((len(rows), len(b))), np.empty(X.shape[1], np.float32)
    for i in range(len(rows)):
        fetch_early(X, rows, rows[min(i + 4, len(rows) - 1)])
        for j in range(len(x)):
            x[j] = X[rows[i], j]
        for output in range(len(b)):
            scores[i, output] = dot(w[output], x) + b[output]
    return scores

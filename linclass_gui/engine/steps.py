"""Which runs the compiled loop trains, and how a learner's arrays are laid out for it."""

import hashlib
import inspect
import math
import re
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from linclass_gui.core import layers, step, ties
from linclass_gui.core.examples import Scaling
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.parameters import Checkpoint, Parameters
from linclass_gui.core.rules import is_listed
from linclass_gui.engine.tracing import loop_source

# NumPy trains a linear model this small in about the time that numba needs to load.
MOST_SMALL_ROWS, MOST_SMALL_WORK = 1000, 100_000  # work is rows times weights
GROUP = 4  # steps that a linear model takes at once on images
FEWEST_PIXELS_IN_GROUPS = 256

# `loop.py` repeats these functions. After an edit to one, every run trains in NumPy, so that the
# edit takes effect. Once the loop has the same edit, a test says what the new fingerprint is.
_MIRRORED: tuple[Any, ...] = (
    *(step.step, step.negative_gradient, step.gradient_descent, step.momentum, step.adam),
    *(layers.forward, layers.backward, ties.scores_of, ties.cancelled),
)
FINGERPRINT = "f514bebffc39"


def can_compile(learner: Learner) -> bool:
    """Whether the loop can take this learner's steps. Any others are taken in NumPy."""
    if learner.rule.learns_slope or not is_listed(learner.rule):
        return False
    is_current = learner.optimizer.update in _MIRRORED and fingerprint() == FINGERPRINT
    return is_current and None not in _sources(learner)


@cache
def fingerprint() -> str:
    """A hash of the code that the loop repeats, leaving out comments, docstrings and spaces."""
    code = re.sub(r'(?s)""".*?"""|#[^\n]*|\s', "", "".join(map(inspect.getsource, _MIRRORED)))
    return hashlib.sha256(code.encode()).hexdigest()[:12]


def is_worth_compiling(learner: Learner) -> bool:
    """Whether the loop trains this learner. That depends on data and model, never on timing."""
    rows, weights = len(learner.examples.training_rows), math.prod(learner.sizes)
    is_small = rows <= MOST_SMALL_ROWS and rows * weights <= MOST_SMALL_WORK
    return (bool(learner.settings.hidden) or not is_small) and can_compile(learner)


def take_steps(
    learner: Learner, start: Checkpoint, rows: np.ndarray, ends: np.ndarray
) -> Checkpoint:
    """As `Learner.take_steps`. However a run is cut into calls, the bits are the same."""
    if not _takes_groups(learner):
        return _single_steps(learner, start, rows, ends)
    if start.group:  # The unfinished group is taken again, from its start.
        start, earlier = start.group
        rows = np.concatenate([earlier, rows])
    whole, spare = np.split(rows, [len(rows) - len(rows) % GROUP])
    end = _steps_in_groups(learner, start, whole) if len(whole) else start
    if not len(spare) or end.step < start.step + len(whole):
        return end
    return replace(_steps_in_groups(learner, end, spare), group=(end, spare))


def image_scores(X: np.ndarray, rows: np.ndarray, model: Model) -> np.ndarray:
    """A linear model's scores for some images, (rows, planes), in the precision of training."""
    from linclass_gui.engine import loop

    return loop.image_scores(X, rows, _aligned(model.weights, np.float32), model.bias)


def _takes_groups(learner: Learner) -> bool:
    """Whether steps go four at a time. That pays only for a rule that moves at most steps."""
    settings, rule, data = learner.settings, learner.rule, learner.data
    is_plain = settings.batch_size == 1 and settings.is_linear and not settings.l1
    is_wide = data.image_shape is not None and data.X.shape[1] >= FEWEST_PIXELS_IN_GROUPS
    is_plain = is_plain and not learner.optimizer.state
    return is_plain and is_wide and not (rule.mistakes_only or rule.margin)


def _single_steps(
    learner: Learner, start: Checkpoint, rows: np.ndarray, ends: np.ndarray
) -> Checkpoint:
    from linclass_gui.engine import loop

    old, precision, slots = start.parameters, learner.precision, len(learner.optimizer.state)
    units = np.cumsum([0, *learner.sizes])
    # Row 0 holds the weights, or the biases, of all the layers. The optimiser's state lies below.
    pairs = list(zip(old.layers, learner.state_of(old), strict=True))
    weights = _aligned(np.hstack([_rows(w, state) for (w, _), (state, _) in pairs]), precision)
    bias = _aligned(np.hstack([_rows(b, state) for (_, b), (_, state) in pairs]), precision)
    scores = np.empty((min(learner.settings.batch_size, len(rows)), learner.plane_count))
    totals = _aligned_zeros((weights.shape[1] if len(scores) > 1 or slots else 1,), precision)
    counts = loop.take_steps(
        *_shared_arguments(learner, start, rows),
        *(ends, learner.settings.reduction == "mean", learner.tolerance, units),
        *(weights[0], bias[0], scores, totals, _aligned_zeros((units[-1],), precision)),
        *(weights[1:], bias[1:], learner.settings.momentum, old.state_steps),
    )
    new, state = [], []
    for w, b in old.layers:
        own_w, own_b = weights[:, : w.size].reshape(-1, *w.shape), bias[:, : b.size]
        weights, bias = weights[:, w.size :], bias[:, b.size :]
        new.append((own_w[0], own_b[0]))
        state.append((own_w[1:], own_b[1:]))
    batch = len(rows) - (ends[-2] if len(ends) > 1 else 0)
    divisor = batch if learner.settings.reduction == "mean" else 1
    downhill = totals[-w.size :].reshape(w.shape) / divisor if batch > 1 else None
    return _after(start, counts, Parameters.of(new, state), scores[:batch], downhill)


def _rows(array: np.ndarray, state: Any) -> np.ndarray:
    return np.reshape([array, *state], (-1, array.size))


def _steps_in_groups(learner: Learner, start: Checkpoint, rows: np.ndarray) -> Checkpoint:
    from linclass_gui.engine import loop

    outputs, features = start.parameters.weights.shape
    room = _aligned_zeros((outputs + outputs % 2 + GROUP, features), np.float32)
    weights, bias, scores = room[:-GROUP], start.parameters.bias.copy(), np.empty((1, outputs))
    weights[:outputs] = start.parameters.weights
    counts = loop.take_steps_in_fours(
        *_shared_arguments(learner, start, rows), weights, bias, scores[0], room[-GROUP:]
    )
    return _after(start, counts, Parameters(weights[:outputs].copy(), bias), scores)


def _after(
    start: Checkpoint, counts: tuple[int, int, int], parameters: Parameters, *working: Any
) -> Checkpoint:
    steps, last_change, updates = counts
    last_change = start.step + last_change if last_change else start.last_change
    parameters = parameters._replace(state_steps=start.parameters.state_steps + steps)
    return Checkpoint(
        start.step + steps, parameters, last_change, start.updates + updates, *working
    )


def _sources(learner: Learner) -> list[str | None]:
    """The traced code of the rule's error, and of any activation and its derivative."""
    activation = learner.activation
    hidden = (activation.function, activation.derivative) if learner.settings.hidden else ()
    error = learner.error_function
    return [loop_source(error.func, **error.keywords), *map(loop_source, hidden)]


def _shared_arguments(learner: Learner, start: Checkpoint, rows: np.ndarray) -> tuple[Any, ...]:
    from linclass_gui.engine import loop

    settings, data = learner.settings, learner.expanded.data
    addresses = [loop.compiled_from(source).address for source in _sources(learner)]
    return (
        tuple([*addresses, 0, 0][:3]),
        *(data.X, data.y, learner.class_targets, learner.class_weights),
        *_centre_and_factor(learner.scaling, learner.precision),
        (settings.lr, settings.decay, settings.l2, settings.l1, settings.learns_bias),
        *(learner.score_limit, start.step, rows),
    )


@lru_cache(maxsize=8)
def _centre_and_factor(scaling: Scaling, precision: type) -> tuple[np.ndarray, np.ndarray]:
    return _aligned(scaling.centre, precision), _aligned(1 / scaling.std, precision)


def _aligned_zeros(shape: tuple[int, ...], precision: DTypeLike) -> np.ndarray:
    """Zeros that begin on a cache line, where the processor's wide reads are quickest."""
    size = math.prod(shape) * np.dtype(precision).itemsize
    room = np.zeros(size + 64, np.uint8)
    start = -room.ctypes.data % 64
    return room[start : start + size].view(precision).reshape(shape)


def _aligned(array: np.ndarray, precision: DTypeLike) -> np.ndarray:
    copy = _aligned_zeros(array.shape, precision)
    copy[...] = array
    return copy

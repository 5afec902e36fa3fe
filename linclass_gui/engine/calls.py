"""Lay out a learner's points, settings and weights as each compiled loop takes them."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from linclass_gui.core.examples import Scaling
from linclass_gui.core.learners.learner import Learner
from linclass_gui.core.update import Parameters, Stretch


def plane_steps(
    rule: str, learner: Learner, start: Parameters, rows: np.ndarray, done: int
) -> Stretch:
    from linclass_gui.engine import loops

    if start.hidden:
        return _network_steps(getattr(loops, rule), learner, start, rows, done)
    settings, kind = learner.settings, start.weights.dtype
    weights, bias = aligned(start.weights), start.bias.copy()
    batch = min(settings.batch_size, len(rows))
    scores, errors = np.empty((2, batch, len(bias)))
    pull = np.zeros(weights.shape, kind)
    steps, last_change = loops.plane_steps(
        getattr(loops, rule),
        *_task(learner, rows, done, kind),
        *(weights, bias, scores, errors, pull, aligned_zeros(weights.shape[1:], kind)),
    )
    mean_pull = pull / batch if batch > 1 else None
    return Stretch(Parameters(weights, bias), steps, last_change, scores, mean_pull)


def steps_in_fours(
    rule: str, learner: Learner, start: Parameters, rows: np.ndarray, done: int
) -> Stretch:
    from linclass_gui.engine import fours, loops

    planes, features = start.weights.shape
    room = aligned_zeros((planes + planes % 2 + 4, features), np.float32)
    weights, bias, scores = room[:-4], start.bias.copy(), np.empty((1, planes), np.float32)
    weights[:planes] = start.weights
    steps, last_change = fours.steps_in_fours(
        getattr(loops, rule),
        *_task(learner, rows, done, room.dtype),
        weights,
        bias,
        scores[0],
        room[-4:],
    )
    return Stretch(Parameters(weights[:planes].copy(), bias), steps, last_change, scores)


def _network_steps(
    rule: int, learner: Learner, start: Parameters, rows: np.ndarray, done: int
) -> Stretch:
    from linclass_gui.engine import network_loop

    settings, layers, kind = learner.settings, start.layers, start.weights.dtype
    units = np.cumsum([0, learner.expansion.width, *(len(b) for _, b in layers)])
    weights = aligned(np.concatenate([w.ravel() for w, _ in layers]))
    bias = np.concatenate([b for _, b in layers])
    scores = np.empty((min(settings.batch_size, len(rows)), len(start.bias)))
    pull = aligned_zeros((len(weights) if len(scores) > 1 else 1,), kind)
    steps, last_change = network_loop.network_steps(
        *(rule, getattr(network_loop, settings.activation.upper())),
        *_task(learner, rows, done, kind),
        *(units, weights, bias, scores, pull, aligned_zeros((units[-1],), kind)),
    )
    flat = np.split(weights, np.cumsum([w.size for w, _ in layers])[:-1])
    biases = np.split(bias, units[2:-1] - units[1])
    new = [(w.reshape(len(b), -1), b) for w, b in zip(flat, biases, strict=True)]
    return Stretch(Parameters.of(new), steps, last_change, scores)


def _task(learner: Learner, rows: np.ndarray, done: int, kind: np.dtype) -> tuple[Any, ...]:
    """The points and the settings, as the loops of planes and of networks both take them."""
    settings, data = learner.settings, learner.expanded.data
    centre, factor = _centre_and_factor(learner.scaling, kind)
    return (
        *(data.X, data.y, rows, centre, factor),
        *(settings.lr, settings.decay, done),
        *(settings.l2, settings.l1, settings.bias, learner.score_limit),
    )


@lru_cache(maxsize=8)
def _centre_and_factor(scaling: Scaling, kind: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    return aligned(scaling.centre.astype(kind)), aligned((1 / scaling.spread).astype(kind))


def slope_steps(learner: Learner, start: Parameters, rows: np.ndarray, done: int) -> Stretch:
    from linclass_gui.engine import loops

    x, targets, settings = learner.inputs(rows), learner.targets(rows), learner.settings
    old = float(start.weights[0, 0])
    steps, last_change, m = loops.slope_steps(
        *(x.ravel(), targets.ravel(), settings.batch_size),
        *(settings.lr, settings.decay, done, learner.score_limit, old),
    )
    return Stretch(Parameters(np.array([[m]]), start.bias), steps, last_change, old * x)


def aligned_zeros(shape: tuple[int, ...], kind: DTypeLike) -> np.ndarray:
    """They begin on a cache line, where the processor's wide reads are quickest."""
    size = math.prod(shape) * np.dtype(kind).itemsize
    room = np.zeros(size + 64, np.uint8)
    start = -room.ctypes.data % 64
    return room[start : start + size].view(kind).reshape(shape)


def aligned(array: np.ndarray) -> np.ndarray:
    copy = aligned_zeros(array.shape, array.dtype)
    copy[...] = array
    return copy

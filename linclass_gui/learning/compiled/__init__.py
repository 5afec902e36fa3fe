"""An accelerator: the same steps as the learners take in NumPy, only faster.

It is no part of the learning, and nothing here loads numba until it is needed.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from linclass_gui.data.dataset import Dataset
from linclass_gui.learning import rules
from linclass_gui.learning.compiled.background import Background
from linclass_gui.learning.examples import Examples
from linclass_gui.learning.learners import learner_for
from linclass_gui.learning.learners.learner import Learner
from linclass_gui.learning.model import Model
from linclass_gui.learning.update import Parameters, Stretch
from linclass_gui.settings import Settings

_ready: set[tuple[type, np.dtype]] = set()  # the kinds of learner and data whose loop is loaded


def _plane_steps(
    rule: str, learner: Learner, start: Parameters, rows: np.ndarray, done: int
) -> Stretch:
    from linclass_gui.learning.compiled import loops

    if start.hidden:
        return _network_steps(getattr(loops, rule), learner, start, rows, done)
    settings, kind = learner.settings, start.weights.dtype
    weights, bias = _aligned(start.weights), start.bias.copy()
    batch = min(settings.batch_size, len(rows))
    scores, errors = np.empty((2, batch, len(bias)))
    pull = np.zeros(weights.shape, kind)
    steps, last_change = loops.plane_steps(
        getattr(loops, rule),
        *_task(learner, rows, done, kind),
        *(weights, bias, scores, errors, pull, _aligned(weights[0])),
    )
    mean_pull = pull / batch if batch > 1 else None
    return Stretch(Parameters(weights, bias), steps, last_change, scores, mean_pull)


def _network_steps(
    rule: int, learner: Learner, start: Parameters, rows: np.ndarray, done: int
) -> Stretch:
    from linclass_gui.learning.compiled import network_loop

    settings, layers, kind = learner.settings, start.layers, start.weights.dtype
    units = np.cumsum([0, learner.expansion.width, *(len(b) for _, b in layers)])
    weights = _aligned(np.concatenate([w.ravel() for w, _ in layers]))
    bias = np.concatenate([b for _, b in layers])
    scores = np.empty((min(settings.batch_size, len(rows)), len(start.bias)))
    pull = _aligned(np.zeros(len(weights) if len(scores) > 1 else 1, kind))
    steps, last_change = network_loop.network_steps(
        *(rule, getattr(network_loop, settings.activation.upper())),
        *_task(learner, rows, done, kind),
        *(units, weights, bias, scores, pull, _aligned(np.zeros(units[-1], kind))),
    )
    flat = np.split(weights, np.cumsum([w.size for w, _ in layers])[:-1])
    biases = np.split(bias, units[2:-1] - units[1])
    new = [(w.reshape(len(b), -1), b) for w, b in zip(flat, biases, strict=True)]
    return Stretch(Parameters.of(new), steps, last_change, scores)


def _task(learner: Learner, rows: np.ndarray, done: int, kind: np.dtype) -> tuple[Any, ...]:
    """The points and the settings, as the loops of planes and of networks both take them."""
    settings, scaling, data = learner.settings, learner.scaling, learner.expanded.data
    centre, factor = (_aligned(part.astype(kind)) for part in (scaling.centre, 1 / scaling.spread))
    return (
        *(data.X, data.y, rows, centre, factor),
        *(settings.lr, settings.decay, done),
        *(settings.l2, settings.l1, settings.bias, learner.score_limit),
    )


def _slope_steps(learner: Learner, start: Parameters, rows: np.ndarray, done: int) -> Stretch:
    from linclass_gui.learning.compiled import loops

    x, targets, settings = learner.inputs(rows), learner.targets(rows), learner.settings
    old = float(start.weights[0, 0])
    steps, last_change, m = loops.slope_steps(
        *(x.ravel(), targets.ravel(), settings.batch_size),
        *(settings.lr, settings.decay, done, learner.score_limit, old),
    )
    return Stretch(Parameters(np.array([[m]]), start.bias), steps, last_change, old * x)


# By the rule itself and not by its name, so that no other rule can ever train as one of these.
LOOPS: dict[rules.Rule, Callable[[Learner, Parameters, np.ndarray, int], Stretch]] = {
    rules.SLOPE: _slope_steps,
    rules.PERCEPTRON: partial(_plane_steps, "PERCEPTRON"),
    rules.HINGE: partial(_plane_steps, "HINGE"),
    rules.DELTA: partial(_plane_steps, "DELTA"),
    rules.LOGISTIC: partial(_plane_steps, "LOGISTIC"),
    rules.SOFTMAX: partial(_plane_steps, "SOFTMAX"),
}


def take_steps(learner: Learner, start: Parameters, rows: np.ndarray, done: int) -> Stretch:
    """After `done` steps, one for each batch of `rows`. A first call may wait for the compiler."""
    stretch = LOOPS[learner.rule](learner, start, rows, done)
    _ready.add((type(learner), learner.data.X.dtype))
    return stretch


def rough_scores(X: np.ndarray, rows: np.ndarray, model: Model) -> np.ndarray:
    """Each plane's scores, in the precision of training, and without copying the rows."""
    from linclass_gui.learning.compiled.loops import scores_of

    weights = _aligned(model.weights.astype(np.float32 if X.dtype == np.uint8 else float))
    return scores_of(X, rows, weights, model.bias)


def is_ready(learner: Learner) -> bool:
    return (type(learner), learner.data.X.dtype) in _ready


def should_take_over(learner: Learner) -> bool:
    """Whether to use the loop now. A script waits for the compiler, but a window never does."""
    if learner.rule not in LOOPS:
        return False
    return is_ready(learner) or not background.start(_group_of(learner))


def wait_for(learner: Learner) -> bool:
    """Wait for the learner's loop. Gives False if it has none, or if the window has closed."""
    if learner.rule not in LOOPS:
        return False
    if is_ready(learner) or not background.start(_group_of(learner)):
        return True
    background.wait(_group_of(learner))
    return is_ready(learner)


def _group_of(learner: Learner) -> str:
    """Loops are compiled in two groups, so that a linear run never waits for a network's."""
    return "network" if learner.settings.hidden else "linear"


def warm_up(group: str = "linear") -> None:
    """Compile a group of loops, or load it from the disk."""
    table = Dataset.from_arrays([[1, 2], [2, 1]], [0, 1])
    images, rows = replace(table, image_shape=(1, 2, 1)), np.arange(2)
    settings = Settings(hidden=(2,) if group == "network" else ())
    cases = [(table, settings), (images, settings)]
    if group == "linear":
        cases.append((table, Settings(rules.SLOPE)))
    for data, settings in cases:
        learner = learner_for(Examples.of(data), settings)
        model = learner.first_model()
        if model.is_linear:
            rough_scores(data.X, rows, model)
        take_steps(learner, learner.start_from(model), rows, 0)


background = Background(warm_up)


def _aligned(array: np.ndarray) -> np.ndarray:
    """A copy that begins on a cache line, where the processor's wide reads are quickest."""
    room = np.empty(array.nbytes + 64, np.uint8)
    start = -room.ctypes.data % 64
    copy = room[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy

"""An accelerator: the same steps as the learners take in NumPy, only faster.

It is no part of the learning, and nothing here loads numba until it is needed.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from linclass_gui.base.settings import Settings
from linclass_gui.core import rules
from linclass_gui.core.examples import Examples
from linclass_gui.core.learners import learner_for
from linclass_gui.core.learners.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.update import Parameters, Stretch
from linclass_gui.data.dataset import Dataset
from linclass_gui.engine import calls
from linclass_gui.engine.background import Background

_ready: set[tuple[type, np.dtype]] = set()  # the kinds of learner and data whose loop is loaded


# By the rule itself and not by its name, so that no other rule can ever train as one of these.
LOOPS: dict[rules.Rule, Callable[[Learner, Parameters, np.ndarray, int], Stretch]] = {
    rules.SLOPE: calls.slope_steps,
    rules.PERCEPTRON: partial(calls.plane_steps, "PERCEPTRON"),
    rules.HINGE: partial(calls.plane_steps, "HINGE"),
    rules.DELTA: partial(calls.plane_steps, "DELTA"),
    rules.LOGISTIC: partial(calls.plane_steps, "LOGISTIC"),
    rules.SOFTMAX: partial(calls.plane_steps, "SOFTMAX"),
}


_IN_GROUPS = {rules.DELTA: "DELTA", rules.LOGISTIC: "LOGISTIC", rules.SOFTMAX: "SOFTMAX"}
FEWEST_PIXELS_IN_GROUPS = 256


def take_steps(learner: Learner, start: Parameters, rows: np.ndarray, done: int) -> Stretch:
    """After `done` steps, one for each batch of `rows`. A first call may wait for the compiler."""
    stretch = LOOPS[learner.rule](learner, start, rows, done)
    _ready.add((type(learner), learner.data.X.dtype))
    return stretch


def group_size(learner: Learner) -> int:
    """How many steps `take_groups` takes at once, or 1 where it does not serve."""
    settings, data = learner.settings, learner.data
    is_plain = settings.batch_size == 1 and settings.is_linear and not settings.l1
    is_wide = data.image_shape is not None and data.X.shape[1] >= FEWEST_PIXELS_IN_GROUPS
    return 4 if is_plain and is_wide and learner.rule in _IN_GROUPS else 1


def take_groups(learner: Learner, start: Parameters, rows: np.ndarray, done: int) -> Stretch:
    """As `take_steps`, in groups from the first of the `rows`, and so rounded differently."""
    stretch = calls.steps_in_fours(_IN_GROUPS[learner.rule], learner, start, rows, done)
    _ready.add((type(learner), learner.data.X.dtype))
    return stretch


def rough_scores(X: np.ndarray, rows: np.ndarray, model: Model) -> np.ndarray:
    """Each plane's scores, in the precision of training, and without copying the rows."""
    from linclass_gui.engine.loops import scores_of

    weights = calls.aligned(model.weights.astype(np.float32 if X.dtype == np.uint8 else float))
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
        if model.is_linear and data is images:
            take_groups(learner, learner.start_from(model), rows, 0)
        take_steps(learner, learner.start_from(model), rows, 0)


background = Background(warm_up)

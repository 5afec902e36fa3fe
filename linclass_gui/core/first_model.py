"""The model at step 0: zero, random or given."""

from itertools import pairwise

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.base.start import GivenStart
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.parameters import Parameters
from linclass_gui.core.slope import SlopeLearner

RANDOM_DEVIATION = 0.1  # of a linear model's random start


def first_model(learner: Learner) -> Model:
    """The model at step 0."""
    if isinstance(learner, SlopeLearner):
        return learner.line(learner.settings.slope)
    if isinstance(start := learner.settings.start, GivenStart):
        return _given_model(learner, start)
    random = np.random.RandomState([learner.settings.seed, 0])
    layers = []
    for inputs, units in pairwise(learner.sizes):
        w, b = np.zeros((units, inputs)), np.zeros(units)
        if learner.settings.starts_at_random and learner.settings.hidden:
            w = random.normal(0, 1 / np.sqrt(inputs), w.shape)
        elif learner.settings.starts_at_random:
            drawn = random.normal(0, RANDOM_DEVIATION, (units, inputs + 1))
            w, b = drawn[:, :-1], drawn[:, -1] if learner.settings.bias else b
        layers.append((w, b))
    if learner.is_scaled:  # Scaling turns a constant column into 0, so its weights cannot learn.
        layers[0][0][:, np.equal(*learner.expanded.extremes)] = 0
    return learner.model_of(Parameters.of(layers), learner.scaling)


def blank_model(learner: Learner) -> Model:
    """A model of the right shape, with every weight 0."""
    layers = [(np.zeros((units, n)), np.zeros(units)) for n, units in pairwise(learner.sizes)]
    return learner.model_of(Parameters.of(layers), learner.expanded.unscaled)


def _given_model(learner: Learner, start: GivenStart) -> Model:
    if reason := reason_start_does_not_fit(learner):
        raise LinclassError(reason)
    *hidden, (w, b) = start.all_layers
    if len(b) < learner.plane_count:  # Of two classes, the first always scores 0 with one row.
        w, b = np.vstack([0 * w, w]), np.append(0, b)
    return learner.model_of(Parameters.of([*hidden, (w, b)]), learner.expanded.unscaled)


def reason_start_does_not_fit(learner: Learner) -> str | None:
    """Why the weights that the settings give cannot be this learner's, if they cannot."""
    if not isinstance(start := learner.chosen("start"), GivenStart):
        return None
    layers, classes = start.all_layers, len(learner.examples.table_classes)
    inputs, rows = layers[0][0].shape[1], len(start.bias)
    if start.hidden != learner.settings.hidden:
        given, asked = (list(each.hidden) or "none" for each in (start, learner.settings))
        return f"The start's hidden units are {given}, but those asked for are {asked}."
    if inputs != learner.expansion.width:
        return (
            f"The start has {counted(inputs, 'weight')} in a row, not counting the bias, but "
            f"the model has {counted(learner.expansion.width, 'input')}."
        )
    names = learner.data.feature_names
    if any(name in names and names[j : j + 1] != (name,) for j, name in enumerate(start.features)):
        return f"The start's weights are for {', '.join(start.features)}, in that order."
    if rows != classes and not (rows == 1 and classes <= 2):
        return (
            f"The start has {counted(rows, 'row')} of weights, for {classes} classes. "
            "Give a row for each class, or one row for two."
        )
    if learner.through_origin and any(b.any() for _, b in layers):
        return "The start gives a bias, but the bias is switched off. Make it 0, or fix it."
    return None

"""The record of one step, from which it is drawn and explained."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linclass_gui.core.layers import Layer, backward, forward
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.parameters import Checkpoint, Parameters
from linclass_gui.core.step import negative_gradient


class Flow(NamedTuple):
    """For each layer in a step: what went into it, and the errors that came back to it."""

    inputs: list[np.ndarray]  # each (batch, inputs)
    errors: list[np.ndarray]  # each (batch, units)


@dataclass(frozen=True, eq=False)
class Update:
    """The record of one step, with the very numbers that it used."""

    learner: Learner
    step: int  # counted from 1
    rows: np.ndarray  # (batch,)
    targets: np.ndarray  # (batch, outputs)
    scores: np.ndarray  # (batch, outputs)
    errors: np.ndarray  # (batch, outputs)
    negative_gradient: np.ndarray  # (outputs, inputs): the mean of error · x
    before: Parameters
    after: Parameters
    old_model: Model
    last_change: int  # the last step, up to this one, that changed a parameter

    @property
    def rate(self) -> float:
        """This step's own rate, which is less than the setting if the rate decays."""
        return self.learner.settings.rate_at(self.step)

    @property
    def changed(self) -> bool:
        return self.last_change == self.step

    @cached_property
    def flow(self) -> Flow:
        learner, old = self.learner, self.before
        x, activation = learner.inputs(self.rows), learner.activation
        with np.errstate(all="ignore"):
            inputs = forward(old.hidden, x, activation.function, learner.tolerance)
            return Flow(inputs, backward(old.layers, inputs, self.errors, activation.derivative))

    @cached_property
    def gradients(self) -> list[Layer]:
        """What the step descended, for each layer: the loss's gradient, with the L2 term."""
        learner, settings, old = self.learner, self.learner.settings, self.before
        if learner.rule.learns_slope:
            return [Layer(-self.negative_gradient, np.zeros(1))]
        ones = np.full(len(self.rows), settings.learns_bias, float)
        how = settings.reduction, learner.tolerance
        return [
            Layer(
                settings.l2 * w - negative_gradient(error, x, *how),
                0 - negative_gradient(error, ones, *how),
            )
            for (w, _), x, error in zip(old.layers, *self.flow, strict=True)
        ]

    def predicted(self, confidence: str) -> np.ndarray:
        """The classes that the rows were taken for, just before the step."""
        return self.old_model.with_confidence(confidence).predict(self.learner.data.X[self.rows])

    def mistakes(self, confidence: str) -> int:
        """How many of the rows the model got wrong. A tie counts, unless the rule settles it."""
        data, rule = self.learner.data, self.learner.rule
        if rule.mistakes_only and (rule.joint or self.learner.conventions["tie"] != "mistake"):
            wrong = self.predicted(confidence) != data.y[self.rows]
            return int(np.sum(wrong | self.errors.any(axis=1)))
        scores = self.old_model.with_confidence(confidence).deciding.scores(data.X[self.rows])
        own = np.take_along_axis(scores, data.y[self.rows, None], axis=1)
        wrong = np.count_nonzero(scores >= own, axis=1) > 1
        if rule.mistakes_only:
            wrong |= self.errors.any(axis=1)
        return int(wrong.sum())


def one_step(learner: Learner, old: Parameters, rows: np.ndarray, number: int) -> Update:
    """The step with this `number`, counted from 1, if it learnt from these `rows`."""
    before = Checkpoint(number - 1, old, number - 1)
    after = learner.take_steps(before, rows, np.array([len(rows)]))
    return record(learner, rows, before, after, learner.model_of(old, learner.scaling))


def record(
    learner: Learner, rows: np.ndarray, before: Checkpoint, after: Checkpoint, old_model: Model
) -> Update:
    """The record of the step that has just led from `before` to `after`."""
    assert after.scores is not None
    scores, targets = after.scores.astype(float), learner.targets(rows)
    old, new, downhill = before.parameters, after.parameters, after.negative_gradient
    with np.errstate(all="ignore"):
        errors = learner.errors(scores, targets)
        if downhill is None:
            downhill = learner.negative_gradient(old, learner.inputs(rows), errors)
    numbers = targets, scores, errors, downhill
    return Update(learner, before.step + 1, rows, *numbers, old, new, old_model, after.last_change)

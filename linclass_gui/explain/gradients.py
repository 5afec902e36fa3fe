"""Check a derivative as one would by hand: nudge a weight both ways, and see what the loss does."""

from typing import NamedTuple

import numpy as np

from linclass_gui.core.layers import Layer, forward
from linclass_gui.core.learner import Learner
from linclass_gui.core.update import Update

NUDGE = 1e-4  # for an input of up to 20. It is a tenth as much for one ten times as large
AGREEMENT = 1e-4  # the share by which two slopes may differ, for the loss's curve within a nudge


def reason_no_gradient(learner: Learner) -> str | None:
    """Why the rule's error is not minus the derivative of a loss that it has, if it is not."""
    rule, (low, high) = learner.rule, learner.low_and_high
    if rule.learns_slope:
        return "The slope rule has a derivation of its own."
    if rule.loss is None:
        return "This rule has no loss."
    if rule.mistakes_only and rule.score_for and high - low != 1:
        return "With these targets the step is a multiple of the perceptron's gradient."
    return None


class Nudge(NamedTuple):
    """The loss of a step's samples with one parameter lowered and raised by `size`."""

    size: float
    below: float
    above: float
    has_kink: bool  # between the two, so that the loss has no one slope

    @property
    def slope(self) -> float:
        return (self.above - self.below) / (2 * self.size)

    def agrees_with(self, slope: float) -> bool:
        rounding = 1e-14 * max(1.0, abs(self.above)) / self.size
        return abs(self.slope - slope) <= AGREEMENT * abs(slope) + 1e-7 + rounding


def nudged(update: Update, layer: int, unit: int, place: int) -> Nudge:
    """Nudge one number of a `unit`, as it was before the step. Its bias has the last `place`."""
    learner = update.learner
    x, activation = learner.inputs(update.rows), learner.activation

    def measured(change: float) -> tuple[float, list[np.ndarray]]:
        """The loss, and the numbers that jump where it has a kink."""
        layers = [Layer(w.astype(float), b.astype(float)) for w, b in update.before.layers]
        if place < layers[layer].weights.shape[1]:
            layers[layer].weights[unit, place] += change
        else:
            layers[layer].bias[unit] += change
        *hidden, (w, b) = layers
        inputs = forward(hidden, x, activation.function)
        scores = inputs[-1] @ w.T + b
        losses = learner.losses(scores, update.rows)
        jumps = [*map(activation.derivative, inputs[1:]), learner.errors(scores, update.targets)]
        return float(losses.mean() if learner.settings.reduction == "mean" else losses.sum()), jumps

    with np.errstate(all="ignore"):
        seen = forward(update.before.hidden, x, activation.function)[layer]
        largest = np.abs(seen[:, place : place + 1]).max(initial=20)
        size = float(NUDGE / 10 ** np.ceil(np.log10(largest / 20)))
        (below, before), (here, _), (above, after) = map(measured, (-size, 0, size))
    has_jump = any(np.abs(a - b).max() > 0.5 for a, b in zip(after, before, strict=True))
    bends = abs(above - 2 * here + below) > 1e-3 * max(abs(above - here), abs(here - below))
    return Nudge(size, below, above, has_jump and bends)

"""One step of learning, for a linear model or a network: w ← w + rate · error · x.

A linear model is a network with no hidden layers. For one, `forward` and `backward` have nothing
to do, and a step is three things: score the samples, ask the rule for their errors, and update.

This is the definition. The formula on screen is traced from it, and an exported script copies it.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from linclass_gui.base.settings import Settings
from linclass_gui.core.layers import Layers, UnitFunction, backward, forward
from linclass_gui.core.rules import RuleFunction
from linclass_gui.core.ties import cancelled, scores_of

State = Sequence[np.ndarray]  # what an optimiser keeps from step to step, each array shaped like w


# An optimiser turns `downhill`, the loss's negative gradient, into new weights. `mu` is the setting
# `momentum`, and `count` is the number of this step since the state was 0, as in PyTorch.


def gradient_descent(
    w: np.ndarray, downhill: np.ndarray, state: State, rate: float, l2: float, mu: float, count: int
) -> tuple[np.ndarray, State]:
    """Shrink w by the L2 penalty, and move it downhill."""
    return (1 - rate * l2) * w + rate * downhill, state


def momentum(
    w: np.ndarray, downhill: np.ndarray, state: State, rate: float, l2: float, mu: float, count: int
) -> tuple[np.ndarray, State]:
    """Move against a velocity v, which keeps a share of itself and gains the gradient."""
    gradient = l2 * w - downhill
    v = mu * state[0] + gradient
    return w - rate * v, [v]


def adam(
    w: np.ndarray, downhill: np.ndarray, state: State, rate: float, l2: float, mu: float, count: int
) -> tuple[np.ndarray, State]:
    """Move against the gradient's running mean m, over the root of its square's running mean u."""
    gradient = l2 * w - downhill
    m = mu * state[0] + (1 - mu) * gradient
    u = 0.999 * state[1] + 0.001 * gradient**2
    # Both began at 0, and these divisions make up for that.
    return w - rate * (m / (1 - mu**count)) / (np.sqrt(u / (1 - 0.999**count)) + 1e-8), [m, u]


class Optimizer(NamedTuple):
    """A way to turn a gradient into new weights."""

    title: str
    update: Callable[..., tuple[np.ndarray, State]]  # with the arguments of `gradient_descent`
    state: tuple[str, ...] = ()  # a letter for each array that it keeps. They start at 0
    settings: tuple[str, ...] = ()  # those that it uses. Any but `momentum` is passed by its name
    share_of_rate: float = 1.0  # that suits it, of the rate that suits plain descent
    own_rates: tuple[float, ...] = ()  # if no share does: for a line, a network, and images


# One that is listed here is offered by the window, the command line and lessons.
OPTIMIZERS = {
    "sgd": Optimizer("Gradient descent", gradient_descent),
    "momentum": Optimizer("Momentum", momentum, ("v",), ("momentum",), share_of_rate=0.2),
    "adam": Optimizer("Adam", adam, ("m", "u"), ("momentum",), own_rates=(0.05, 0.01, 0.001)),
}


class Method(NamedTuple):
    """The functions that a step calls."""

    error: RuleFunction  # the rule's
    activation: UnitFunction  # of any hidden units
    derivative: UnitFunction
    update: Callable[..., tuple[np.ndarray, State]]  # the optimiser's
    tolerance: float  # for ties


def step(
    layers: Layers,  # the weights and biases of each hidden layer, and last of the output layer
    states: Sequence[Any],  # the optimiser's, for the weights and for the biases of each layer
    x: np.ndarray,  # (samples, features); there is one sample unless they come in batches
    target: np.ndarray,  # (samples, outputs): the high target for an output's own class
    weight: Any,  # (samples, 1): how much each sample's class counts; usually just 1
    rate: float,
    count: int,  # for the optimiser
    method: Method,
    settings: Settings,
) -> tuple[Layers, Sequence[Any], np.ndarray]:
    """The samples flow forward, the rule's error flows back, and every layer moves by its own."""
    *hidden, (w, b) = layers
    inputs = forward(hidden, x, method.activation, method.tolerance)
    score = scores_of(inputs[-1], w, b, method.tolerance)
    error = (weight * method.error(score, target)).astype(score.dtype)
    errors = backward(layers, inputs, error, method.derivative)

    new_layers, new_states, mu = [], [], settings.momentum
    for (w, b), (w_state, b_state), x, error in zip(layers, states, inputs, errors, strict=True):
        downhill = negative_gradient(error, x, settings.reduction, method.tolerance)
        new_w, w_state = method.update(w, downhill, w_state, rate, settings.l2, mu, count)
        if settings.l1:  # Each weight moves towards 0 by rate · l1, and stops there.
            new_w = new_w - np.clip(new_w, -rate * settings.l1, rate * settings.l1)
        new_b = b
        if settings.learns_bias:  # It is the weight of an input that is always 1, with no penalty.
            ones = np.ones(len(x), x.dtype)
            downhill = negative_gradient(error, ones, settings.reduction, method.tolerance)
            new_b, b_state = method.update(b, downhill, b_state, rate, 0, mu, count)
        new_w = cancelled(new_w, w, method.tolerance)
        new_b = cancelled(new_b, b, method.tolerance)
        new_layers.append((new_w, new_b))
        new_states.append((w_state, b_state))
    return new_layers, new_states, score


def negative_gradient(
    error: np.ndarray, x: np.ndarray, reduction: str, tolerance: float
) -> np.ndarray:
    """error · x for each weight, (outputs, inputs). A batch gives the mean, or the sum."""
    if len(x) == 1:
        return error.T @ x
    total = cancelled(error.T @ x, np.abs(error).T @ np.abs(x), tolerance)
    return total / len(x) if reduction == "mean" else total

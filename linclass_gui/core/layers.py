"""Hidden layers: features that are learnt. A unit passes its score through an activation f.

    h = f(w·x + b)

Each activation stands above its derivative f′, which is written in terms of the output h.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from linclass_gui.base.numerals import subscript
from linclass_gui.core.ties import scores_of

UnitFunction = Callable[[np.ndarray], np.ndarray]


def tanh(z: np.ndarray) -> np.ndarray:
    return np.tanh(z)


def tanh_derivative(h: np.ndarray) -> np.ndarray:
    return 1 - h * h


def relu(z: np.ndarray) -> np.ndarray:
    return np.maximum(0, z)


def relu_derivative(h: np.ndarray) -> np.ndarray:
    return np.where(h > 0, 1, 0)


def sigmoid_unit(z: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-z))


def sigmoid_derivative(h: np.ndarray) -> np.ndarray:
    return h * (1 - h)


def identity(z: np.ndarray) -> np.ndarray:
    """No bend at all, which shows why one is needed: the whole network is then linear."""
    return z


def identity_derivative(h: np.ndarray) -> np.ndarray:
    return np.ones_like(h)


class Activation(NamedTuple):
    title: str
    function: UnitFunction
    derivative: UnitFunction
    ends: tuple[float, ...] = ()  # the outputs that it cannot pass
    steepest: float = 1.0  # its largest derivative


# One that is listed here is offered by the window, the command line and lessons.
ACTIVATIONS = {
    "tanh": Activation("tanh", tanh, tanh_derivative, (-1.0, 1.0)),
    "relu": Activation("ReLU", relu, relu_derivative, (0.0,)),
    "sigmoid": Activation("sigmoid", sigmoid_unit, sigmoid_derivative, (0.0, 1.0), steepest=0.25),
    "identity": Activation("identity", identity, identity_derivative),
}


class Layer(NamedTuple):
    weights: np.ndarray  # (units, inputs)
    bias: np.ndarray  # (units,)


Layers = Sequence[tuple[np.ndarray, np.ndarray]]


def forward(
    hidden: Layers, x: np.ndarray, activation: UnitFunction, tolerance: float = 0.0
) -> list[np.ndarray]:
    """What goes into each layer: the samples, and then the outputs of each hidden layer."""
    inputs = [x]
    for w, b in hidden:
        inputs.append(activation(scores_of(inputs[-1], w, b, tolerance)))
    return inputs


def backward(
    layers: Layers, inputs: list[np.ndarray], error: np.ndarray, derivative: UnitFunction
) -> list[np.ndarray]:
    """Each layer's errors, given those of the last. A unit gets those of all that it feeds."""
    errors = [error]
    for above in range(len(layers) - 1, 0, -1):
        w, _ = layers[above]
        errors.insert(0, derivative(inputs[above]).astype(w.dtype) * (errors[0] @ w))
    return errors


def letter_of(layer: int, layers: int) -> str:
    """The letter for a hidden layer's outputs. That of the last is always h."""
    return "uvh"[layer - layers]


def unit_names(layer: int, sizes: Sequence[int]) -> list[str]:
    return [subscript(letter_of(layer, len(sizes)), unit + 1) for unit in range(sizes[layer])]

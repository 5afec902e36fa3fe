"""Hidden layers: features that are learnt. Each unit is a plane whose score is then bent.

    h = f(A·x + a)

Each activation f stands above its slope f′, which is written in terms of the output h.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from linclass_gui.base.numerals import subscript

Curve = Callable[[np.ndarray], np.ndarray]


def tanh(z: np.ndarray) -> np.ndarray:
    return np.tanh(z)


def tanh_slope(h: np.ndarray) -> np.ndarray:
    return 1 - h * h


def relu(z: np.ndarray) -> np.ndarray:
    return np.maximum(0, z)


def relu_slope(h: np.ndarray) -> np.ndarray:
    return np.where(h > 0, 1, 0)


def sigmoid_unit(z: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-z))


def sigmoid_slope(h: np.ndarray) -> np.ndarray:
    return h * (1 - h)


class Activation(NamedTuple):
    title: str
    function: Curve
    slope: Curve
    ends: tuple[float, ...]  # the outputs that it cannot pass
    steepest: float = 1.0  # its largest slope


ACTIVATIONS = {
    "tanh": Activation("tanh", tanh, tanh_slope, (-1.0, 1.0)),
    "relu": Activation("ReLU", relu, relu_slope, (0.0,)),
    "sigmoid": Activation("sigmoid", sigmoid_unit, sigmoid_slope, (0.0, 1.0), steepest=0.25),
}


class Layer(NamedTuple):
    weights: np.ndarray  # (units, inputs)
    bias: np.ndarray  # (units,)


Layers = Sequence[tuple[np.ndarray, np.ndarray]]


def forward(hidden: Layers, x: np.ndarray, f: Curve) -> list[np.ndarray]:
    """What goes into each layer: the samples, and then the outputs of each hidden layer."""
    inputs = [x]
    for w, b in hidden:
        inputs.append(f(inputs[-1] @ w.T + b))
    return inputs


def backward(
    layers: Layers, inputs: list[np.ndarray], error: np.ndarray, slope: Curve
) -> list[np.ndarray]:
    """Each layer's errors, given those of the last. A unit gets those of all that it feeds."""
    errors = [error]
    for above in range(len(layers) - 1, 0, -1):
        w, _ = layers[above]
        errors.insert(0, slope(inputs[above]) * (errors[0] @ w))
    return errors


def letter_of(layer: int, layers: int) -> str:
    """The letter for a hidden layer's outputs. That of the last is always h."""
    return "uvh"[layer - layers]


def unit_names(layer: int, sizes: Sequence[int]) -> list[str]:
    return [subscript(letter_of(layer, len(sizes)), unit + 1) for unit in range(sizes[layer])]

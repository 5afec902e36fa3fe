"""All that comes between a point and the planes: extra features, and then hidden layers."""

from dataclasses import dataclass

import numpy as np

from linclass_gui.core.features import Expansion
from linclass_gui.core.layers import ACTIVATIONS, Activation, Layer, backward, forward


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """The first layer's weights are in the units of its inputs, with any scaling folded in."""

    expansion: Expansion
    layers: tuple[Layer, ...] = ()
    activation: Activation = ACTIVATIONS["tanh"]

    @property
    def does_nothing(self) -> bool:
        return not (self.layers or self.expansion.terms)

    @property
    def widths(self) -> list[int]:
        """The number of values in each of the `stages`."""
        return [self.expansion.width, *(len(layer.bias) for layer in self.layers)]

    def stages(self, X: np.ndarray) -> list[np.ndarray]:
        """The columns with their extra terms, and then the outputs of each hidden layer."""
        with np.errstate(over="ignore"):  # The sigmoid of a very low sum is still 0.
            return forward(self.layers, self.expansion.apply(X), self.activation.function)

    def apply(self, X: np.ndarray) -> np.ndarray:
        return X if self.does_nothing else self.stages(X)[-1]

    def weights_near(self, x: np.ndarray, w: np.ndarray) -> np.ndarray:
        """The weights that a plane `w` in effect gives the first stage, close to the point `x`."""
        if not self.layers:
            return w
        layers = [*self.layers, Layer(w[None], np.zeros(1))]
        errors = backward(layers, self.stages(x[None]), np.ones((1, 1)), self.activation.slope)
        return errors[0][0] @ self.layers[0].weights

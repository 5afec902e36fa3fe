"""The numbers that training changes, and a checkpoint of them from which it can go on."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from linclass_gui.core.layers import Layer, Layers


class Parameters(NamedTuple):
    """The numbers that a step changes, in training units."""

    weights: np.ndarray  # of the output layer, (outputs, inputs)
    bias: np.ndarray  # (outputs,)
    hidden: tuple[Layer, ...] = ()
    state: Sequence[Any] = ()  # the optimiser's, as `step` takes it; nothing before its first step
    state_steps: int = 0  # the steps since that state was 0

    @classmethod
    def of(cls, layers: Layers, state: Sequence[Any] = (), state_steps: int = 0) -> "Parameters":
        """From every layer's weights and biases, with those of the output layer last."""
        *hidden, (weights, bias) = layers
        return cls(weights, bias, tuple(starmap(Layer, hidden)), state, state_steps)

    @property
    def layers(self) -> list[Layer]:
        return [*self.hidden, Layer(self.weights, self.bias)]

    @property
    def arrays(self) -> list[np.ndarray]:
        return [self.weights, self.bias, *chain.from_iterable(self.hidden)]

    def flat(self) -> np.ndarray:
        return np.concatenate([array.ravel() for array in self.arrays])

    def differs_from(self, other: "Parameters") -> bool:
        if np.count_nonzero(self.bias != other.bias):  # which is quick, and usually settles it
            return True
        return any(map(np.count_nonzero, map(np.not_equal, self.arrays, other.arrays)))

    def astype(self, precision: DTypeLike) -> "Parameters":
        layers = [(w.astype(precision), b.astype(precision)) for w, b in self.layers]
        return self.of(layers, self.state, self.state_steps)


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """All that training needs to go on from `step`. It is in training units, so replay is exact."""

    step: int
    parameters: Parameters
    last_change: int  # the last step, up to this one, that changed a parameter
    updates: float = 0  # how many of its segment's steps changed one; NaN if a file did not say
    # What the last step worked out on its way, where that is still known:
    scores: np.ndarray | None = None  # (batch, outputs)
    negative_gradient: np.ndarray | None = None  # of the output layer, if it was kept for a batch
    # The compiled loop may take steps in groups. In mid-group: the group's start, and its rows.
    group: "tuple[Checkpoint, np.ndarray] | None" = None

    def to_keep(self) -> "Checkpoint":
        """This checkpoint without the last step's working or, in mid-group, the group's start."""
        kept = self.group[0] if self.group else self
        return Checkpoint(kept.step, kept.parameters, kept.last_change, kept.updates)

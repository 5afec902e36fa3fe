"""What a learner has learnt so far, and the record of one step."""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from linclass_gui.base.settings import Settings
from linclass_gui.core.examples import Examples, Scaling
from linclass_gui.core.layers import Layer, Layers
from linclass_gui.core.model import Model
from linclass_gui.core.rules import Rule
from linclass_gui.data.dataset import Dataset


class Parameters(NamedTuple):
    """The numbers that a step changes, in training units."""

    weights: np.ndarray  # (planes, inputs)
    bias: np.ndarray  # (planes,)
    hidden: tuple[Layer, ...] = ()

    @classmethod
    def of(cls, layers: Layers) -> "Parameters":
        """From every layer's weights and biases, with those of the planes last."""
        *hidden, (weights, bias) = layers
        return cls(weights, bias, tuple(Layer(*layer) for layer in hidden))

    @property
    def layers(self) -> list[Layer]:
        return [*self.hidden, Layer(self.weights, self.bias)]

    @property
    def arrays(self) -> list[np.ndarray]:
        return [self.weights, self.bias, *chain.from_iterable(self.hidden)]

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.arrays)

    def flat(self) -> np.ndarray:
        return np.concatenate([array.ravel() for array in self.arrays])

    def astype(self, kind: DTypeLike) -> "Parameters":
        return self.of([(w.astype(kind), b.astype(kind)) for w, b in self.layers])

    def differs_from(self, other: "Parameters") -> bool:
        if (self.bias != other.bias).any():  # which is quick, and usually settles it
            return True
        return not all(map(np.array_equal, self.arrays, other.arrays))


class Stretch(NamedTuple):
    """The outcome of some steps in a row. They stop early if a score passes the limit."""

    parameters: Parameters
    steps: int
    last_change: int  # the last of them to change a parameter, from 1; or 0 for none
    scores: np.ndarray  # (batch, planes), of the last step
    pull: np.ndarray | None = None  # the last step's `Update.pull`, if the loop worked it out


@dataclass(frozen=True, eq=False)
class Update:
    """One step, with the very numbers that it used."""

    step: int  # counted from 1
    examples: Examples
    settings: Settings
    rule: Rule
    scaling: Scaling
    plane_classes: list[int]  # for each plane, the class on its positive side
    rows: np.ndarray  # (batch,)
    targets: np.ndarray  # (batch, planes)
    scores: np.ndarray  # (batch, planes)
    errors: np.ndarray  # (batch, planes)
    pull: np.ndarray  # (planes, inputs): the mean change that the samples ask for, at rate 1
    before: Parameters
    after: Parameters
    old_model: Model
    last_change: int  # the last step, up to this one, that changed a parameter

    @property
    def data(self) -> Dataset:
        return self.examples.data

    @property
    def rate(self) -> float:
        """This step's own rate, which is less than the setting if the rate decays."""
        return self.settings.rate_at(self.step)

    @property
    def changed(self) -> bool:
        return self.last_change == self.step

    def predicted(self, confidence: str) -> np.ndarray:
        """The classes that the rows were taken for, just before the step."""
        return self.old_model.judged_by(confidence).predict(self.data.X[self.rows])

    def mistakes(self, confidence: str) -> int:
        """How many of the rows the model got wrong. A tie is no right answer."""
        scores = self.old_model.judged_by(confidence).deciding.scores(self.data.X[self.rows])
        own = np.take_along_axis(scores, self.data.y[self.rows, None], axis=1)
        wrong = np.count_nonzero(scores >= own, axis=1) > 1
        if self.rule.mistakes_only:
            wrong |= self.errors.any(axis=1)
        return int(wrong.sum())

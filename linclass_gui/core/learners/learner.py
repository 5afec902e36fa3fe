"""What the rest of linclass may ask of any learner."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.settings import Settings
from linclass_gui.core.examples import Examples, Scaling
from linclass_gui.core.features import Expansion
from linclass_gui.core.layers import unit_names
from linclass_gui.core.model import Model
from linclass_gui.core.rules import Rule
from linclass_gui.core.update import Parameters, Update
from linclass_gui.data.dataset import Dataset
from linclass_gui.explain.blocks import Explanation

SCORE_LIMIT = 1e12  # a score of this many times the largest input means divergence

Resting = dict[int, np.ndarray]  # for each class id, its weights and then its bias


class Listing(NamedTuple):
    """A learner's part of an exported script, in which X, y, w and b are arrays."""

    functions: list[Callable[..., Any]]  # whose source the script copies
    set_up: list[str]
    one_step: list[str]  # the loop's body, which learns from the samples `rows` at the `rate`
    ending: list[str]  # leaves w and b as planes in the data's units
    seen: str = "X"  # what those planes see
    further: str = ""  # any entries of its own for the dictionary of results


@dataclass(frozen=True, eq=False)
class Learner(ABC):
    """A rule, its settings and its points. It is frozen: the parameters are passed in and out."""

    examples: Examples
    settings: Settings
    rule: Rule

    ignores: ClassVar[frozenset[str]]  # the settings that it has no use for

    # Learning

    @abstractmethod
    def first_model(self) -> Model:
        """The model at step 0."""

    @abstractmethod
    def inputs(self, rows: np.ndarray) -> np.ndarray:
        """What the weights are multiplied by, (rows, inputs)."""

    @abstractmethod
    def targets(self, rows: np.ndarray) -> np.ndarray:
        """What the scores should be, (rows, planes)."""

    @abstractmethod
    def step(
        self, old: Parameters, x: np.ndarray, target: np.ndarray, rate: float
    ) -> tuple[Parameters, np.ndarray, np.ndarray]:
        """Learn from one batch. Gives the new parameters, and the scores and errors on the way."""

    @abstractmethod
    def pull(self, old: Parameters, x: np.ndarray, errors: np.ndarray) -> np.ndarray:
        """The mean change of the planes' weights that a batch asks for, at rate 1."""

    def seen(self, model: Model, X: np.ndarray) -> np.ndarray:
        """What the last weights of a `model` multiply at the points `X`, in training units."""
        return self.scaling.apply(self.expansion.apply(X))

    def scores(self, parameters: Parameters, x: np.ndarray) -> np.ndarray:
        """The scores (samples, planes) that the last weights give what is `seen`."""
        return x @ parameters.weights.T + parameters.bias

    @abstractmethod
    def losses(self, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The loss of each of the `rows` that counts, given their scores (rows, planes)."""

    def losses_of(self, model: Model, plane_scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The losses of the `rows` under a `model`, whose planes give them `plane_scores`."""
        return self.losses(plane_scores, rows)

    @abstractmethod
    def suitable_rate(self, usual: float) -> float:
        """The `usual` rate, lowered if these points need that."""

    @cached_property
    def score_limit(self) -> float:
        """The size of score beyond which training has diverged."""
        largest_input = float(np.abs(self.scaling.apply(self.expanded.extremes)).max())
        return SCORE_LIMIT * max(1.0, largest_input)

    # Between parameters and models

    @abstractmethod
    def parameters_of(self, model: Model, scaling: Scaling) -> Parameters: ...

    @abstractmethod
    def model_of(self, parameters: Parameters, scaling: Scaling) -> Model: ...

    def start_from(self, model: Model) -> Parameters:
        # For images float32 is twice as fast, and precise enough.
        kind = np.float32 if self.data.image_shape else np.float64
        return self.parameters_of(model, self.scaling).astype(kind)

    @abstractmethod
    def carried(self, model: Model, old: Examples, resting: Resting) -> tuple[Model, Resting]:
        """Adapt a model of the `old` points to these. Also gives switched-off classes' planes."""

    @property
    @abstractmethod
    def symbols(self) -> list[str]:
        """The names of one plane's parameters."""

    def numbers(self, model: Model, scaled: bool) -> np.ndarray:
        """The planes' parameters as a table (planes, symbols), in training units if `scaled`."""
        planes = self.parameters_of(model, self.scaling if scaled else self.expanded.unscaled)
        return np.column_stack([planes.weights, planes.bias])[:, : self.symbol_count]

    def with_numbers(self, model: Model, numbers: np.ndarray, scaled: bool) -> Model:
        """The `model` with other `numbers` for its planes."""
        scaling = self.scaling if scaled else self.expanded.unscaled
        hidden = self.parameters_of(model, scaling).hidden
        return self.model_of(self.as_parameters(numbers)._replace(hidden=hidden), scaling)

    def score_parts(
        self, model: Model, plane: int, x: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """In training units: a plane's weights, what each adds to the score at `x`, its bias."""
        weights, bias = self.scaling.to_training_units(model.weights, model.bias)
        return (
            weights[plane],
            weights[plane] * self.scaling.apply(model.transform(x)[0]),
            bias[plane],
        )

    @abstractmethod
    def as_parameters(self, numbers: np.ndarray) -> Parameters: ...

    @cached_property
    def symbol_count(self) -> int:
        return len(self.symbols)

    # What it can do with these points

    @cached_property
    def expansion(self) -> Expansion:
        return Expansion(len(self.examples.features), self.settings.expand)

    @cached_property
    def expanded(self) -> Examples:
        """The points with their extra features, if they have any, as further columns."""
        return self.examples.expanded(self.expansion)

    @cached_property
    def stage_names(self) -> list[Sequence[str]]:
        """The names of the inputs, then of each hidden layer's units, and last of the planes."""
        sizes, classes = self.settings.hidden, self.data.class_names
        hidden = [unit_names(layer, sizes) for layer in range(len(sizes))]
        planes = [classes[own] for own in self.plane_classes]
        return [self.expanded.data.feature_names, *hidden, planes]

    @property
    def seen_names(self) -> Sequence[str]:
        """The names of the features that the planes see."""
        return self.stage_names[-2]

    def as_seen(self, model: Model) -> Examples:
        """The points as the planes of a `model` see them."""
        return self.expanded

    @property
    def data(self) -> Dataset:
        return self.examples.data

    @property
    def through_origin(self) -> bool:
        """Whether it has no bias, so that its boundary cannot leave the origin."""
        return not self.settings.bias

    @property
    def is_scaled(self) -> bool:
        return self.settings.standardize and "standardize" not in self.ignores

    @property
    def scaling(self) -> Scaling:
        return self.expanded.scaling(self.is_scaled, centre=not self.through_origin)

    @property
    @abstractmethod
    def plane_count(self) -> int: ...

    @property
    def plane_classes(self) -> list[int]:
        """For each plane, the class on its positive side."""
        planes = min(self.plane_count, len(self.examples.table_classes))
        return [1] if planes == 1 and self.classifies else list(range(planes))

    @property
    @abstractmethod
    def classifies(self) -> bool:
        """Whether its model chooses between classes."""

    @property
    def has_line(self) -> bool:
        """Whether its model means anything for these points, if only as a prediction."""
        return self.classifies

    @cached_property
    def reason_disabled(self) -> str | None:
        """Why no step can be taken, if none can."""
        counts = self.examples.training_counts
        if self.examples.table.switched_off and not len(counts):
            return "Every class is switched off. Switch one on."
        if not (reason := self.own_reason_disabled()) and not counts.any():
            return "There are no training points. Add some points of two classes."
        return reason

    @abstractmethod
    def own_reason_disabled(self) -> str | None: ...

    def check_settings(self) -> None:  # noqa: B027
        """Raise a LinclassError for settings that were meant for other data."""

    def check_shape(self) -> None:
        """Raise a LinclassError for extra features or hidden units that it cannot take."""
        if not self.settings.is_linear:
            raise LinclassError(
                f"The {self.rule} rule takes no extra features or hidden units. "
                "Choose another rule, or leave them out."
            )

    # In words

    @abstractmethod
    def explain(self, update: Update, confidence: str) -> Explanation: ...

    @abstractmethod
    def equation(self, model: Model, plane: int) -> str:
        """The plane's equation, in the data's units."""

    @abstractmethod
    def summary(self, model: Model) -> list[str]:
        """A few lines on what has been learnt."""

    @abstractmethod
    def remark(self, model: Model) -> str | None:
        """A sentence on anything odd about the model or points that does not stop training."""

    @abstractmethod
    def listing(self) -> Listing: ...

    def figures(self, model: Model) -> dict[str, float]:
        """This learner's own figures to report after each epoch, beside the loss and accuracy."""
        return {}

    def prediction(self, model: Model, x: np.ndarray) -> str | None:
        """What the model says at `x` when it has no classes to choose between."""
        return None

    def forgets(self) -> bool:
        """Whether each step is sure to wipe out all that the earlier ones taught."""
        return False

    def wrong_aim(self) -> str | None:
        """Why it will misclassify these points however long it trains, if that is known."""
        return None

"""A learner: a rule with its settings and its points, which takes steps from any parameters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from linclass_gui.base.checks import MAX_VALUE, OneOf, one_of
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.expressions import Symbol
from linclass_gui.base.notation import parameter_symbols
from linclass_gui.base.numerals import short
from linclass_gui.base.settings import SETTINGS, Settings
from linclass_gui.base.start import GivenStart
from linclass_gui.core.examples import Examples, Scaling
from linclass_gui.core.features import EXTRAS, Expansion, FeatureMap
from linclass_gui.core.layers import ACTIVATIONS, Activation, Layer, forward, unit_names
from linclass_gui.core.model import Model
from linclass_gui.core.parameters import Checkpoint, Parameters
from linclass_gui.core.rules import RULES, Rule, find_rule, is_listed, with_conventions
from linclass_gui.core.step import OPTIMIZERS, Method, Optimizer, negative_gradient, step
from linclass_gui.core.ties import TOLERANCE
from linclass_gui.data.dataset import Dataset, frozen

SCORE_LIMIT = 1e12  # a score of this many times the largest input means divergence
OVERFLOWING_SCORE = 88  # beyond it, exp(score) is not finite in float32
MOST_WEIGHTS = 1_000_000  # in a network
MOST_EXPANDED_VALUES = 50_000_000  # rows times terms

_REGISTERS: dict[str, dict[str, Any]] = {
    "rule": RULES,
    "expand": EXTRAS,
    "activation": ACTIVATIONS,
    "optimizer": OPTIMIZERS,
}


def choices_of(setting: str) -> dict[str, str]:
    """The titles of the values that a setting offers, by name. A number offers none."""
    if isinstance(kind := SETTINGS[setting].kind, OneOf):
        return dict(kind.titles)
    return {name: each.title for name, each in _REGISTERS.get(setting, {}).items()}


@dataclass(frozen=True, eq=False)
class Learner:
    """A rule, its settings and its points. It never changes: parameters are passed in and out.

    Two classes usually get one output, or plane, and more classes get one each.
    """

    examples: Examples
    settings: Settings
    exact_ties: bool = True  # Only the steps of an old saved run were taken without.

    def __post_init__(self) -> None:
        for name in ("activation", "optimizer"):
            one_of(SETTINGS[name].title, getattr(self.settings, name), _REGISTERS[name])
        self._check_size()

    # Learning

    def take_steps(self, start: Checkpoint, rows: np.ndarray, ends: np.ndarray) -> Checkpoint:
        """A step for each batch: `rows[:ends[0]]`, and so on. It stops early at divergence."""
        x: np.ndarray = self.inputs(rows).astype(self.precision)
        targets: np.ndarray = self.targets(rows).astype(self.precision)
        now, done = start.parameters, start.step
        last_change, updates = start.last_change, start.updates
        for first, end in pairwise([0, *ends.tolist()]):
            rate = self.settings.rate_at(done + 1)
            new, scores = self.step(now, x[first:end], targets[first:end], rate)
            if np.count_nonzero(abs(scores) <= self.score_limit) < scores.size:  # or any is NaN
                break
            if new.differs_from(now):
                last_change, updates = done + 1, updates + 1
            now, done = new, done + 1
        return Checkpoint(done, now, last_change, updates, scores)

    def step(
        self, old: Parameters, x: np.ndarray, target: np.ndarray, rate: float
    ) -> tuple[Parameters, np.ndarray]:
        """Learn from one batch. Gives the new parameters, and the scores under the old ones."""
        count = old.state_steps + 1
        layers, state, scores = step(
            old.layers,
            self.state_of(old),
            x,
            target,
            self.weights_of(target),
            rate,
            count,
            self.method,
            self.settings,
        )
        return Parameters.of(layers, state, count), scores

    def inputs(self, rows: np.ndarray) -> np.ndarray:
        """The `rows` in training units, with any extra features: (rows, inputs)."""
        return self.scaling.apply(self.expanded.data.X[rows])

    def targets(self, rows: np.ndarray) -> np.ndarray:
        """What the scores of the `rows` should be, (rows, outputs)."""
        return self.class_targets.take(self.data.y[rows], axis=0)

    @cached_property
    def class_targets(self) -> np.ndarray:
        """(classes, outputs): the high target for an output's own class, and else the low."""
        classes, (low, high) = np.arange(len(self.data.class_names)), self.low_and_high
        return np.where(classes[:, None] == self.plane_classes, float(high), float(low))

    def losses(self, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The loss of each of the `rows`, given their scores (rows, outputs)."""
        return np.einsum("ij->i", self.output_losses(scores, self.targets(rows)))

    def losses_of(self, model: Model, plane_scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The losses of the `rows` under a `model`, whose planes give them `plane_scores`."""
        return self.losses(plane_scores, rows)

    # The rule, under the conventions that the settings choose

    @cached_property
    def rule(self) -> Rule:
        return find_rule(self.settings.rule)

    @property
    def low_and_high(self) -> tuple[float, ...]:
        return self.chosen("targets") or self.rule.targets

    @cached_property
    def conventions(self) -> dict[str, Any]:
        low, high = self.low_and_high
        chosen = {"tie": self._tie, "half": self.chosen("half")}
        return chosen | {"low": low, "high": high, "tolerance": self.tolerance}

    @property
    def _tie(self) -> str:
        return self.rule.tie if (tie := self.chosen("tie")) == "auto" else tie

    def chosen(self, name: str) -> Any:
        """A setting's value. One that is left over from another rule counts for nothing."""
        return SETTINGS[name].off if name in self.unused_settings else getattr(self.settings, name)

    @cached_property
    def error_function(self) -> partial[np.ndarray]:
        return with_conventions(self.rule.error, self.conventions)

    def errors(self, scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The rule's errors, each times the weight of its sample's class."""
        errors = self.rule.checked("error", self.error_function, scores, targets)
        return self.weights_of(targets) * errors

    @cached_property
    def class_weights(self) -> np.ndarray:
        """How much a sample of each class counts. Balanced, every class counts alike in all."""
        counts = self.examples.training_counts
        if self.chosen("class_weight") == "none":
            return np.ones(len(counts))
        return np.where(counts, counts.sum() / np.maximum(1, np.count_nonzero(counts) * counts), 1)

    @cached_property
    def is_weighted(self) -> bool:
        """Whether some classes count for more than others."""
        return bool((self.class_weights != 1).any())

    def weights_of(self, targets: np.ndarray) -> Any:
        """The class weight of each sample with these `targets`, (samples, 1); or 1 for them all."""
        if not self.is_weighted:
            return 1
        is_own = targets > np.mean(self.low_and_high)
        classes = is_own.argmax(axis=1) if self.plane_count > 1 else is_own[:, 0].astype(int)
        return self.class_weights[classes, None]

    def outputs(self, scores: np.ndarray) -> np.ndarray:
        """What the rule makes of the scores, such as a step's 0 or 1, or a probability."""
        output = self.rule.output
        return with_conventions(output, self.conventions)(scores) if output else scores

    def output_losses(self, scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The loss at each output, (samples, outputs). It is NaN for a rule that has none."""
        if self.rule.loss is None:
            return np.full(scores.shape, np.nan)
        loss = with_conventions(self.rule.loss, self.conventions)
        return self.weights_of(targets) * self.rule.checked("loss", loss, scores, targets)

    @property
    def activation(self) -> Activation:
        return ACTIVATIONS[self.settings.activation]

    @cached_property
    def optimizer(self) -> Optimizer:
        """The chosen optimiser, with any settings of its own passed to its update."""
        optimizer = OPTIMIZERS["sgd" if self.rule.learns_slope else self.settings.optimizer]
        own = {
            name: getattr(self.settings, name) for name in optimizer.settings if name != "momentum"
        }
        return optimizer._replace(update=partial(optimizer.update, **own)) if own else optimizer

    @cached_property
    def method(self) -> Method:
        functions = self.activation.function, self.activation.derivative, self.optimizer.update
        error = self.error_function if is_listed(self.rule) else self._checked_errors
        return Method(error, *functions, self.tolerance)

    def _checked_errors(self, scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The errors of a user's rule. One that is not finite is refused, short of divergence."""
        errors = self.rule.checked("error", self.error_function, scores, targets)
        if np.isfinite(errors).all():
            return errors
        if (faulty := ~np.isfinite(errors) & (np.abs(scores) < OVERFLOWING_SCORE)).any():
            raise LinclassError(
                f"The error of the rule “{self.rule}” is not a number: it gives "
                f"{errors[faulty][0]} for the score {short(scores[faulty][0])} and the target "
                f"{short(targets[faulty][0])}."
            )
        return errors

    def state_of(self, parameters: Parameters) -> Sequence[Any]:
        """The optimiser's state for the weights and the biases of each layer. It starts at 0."""
        return parameters.state or [
            tuple([np.zeros_like(array) for _ in self.optimizer.state] for array in layer)
            for layer in parameters.layers
        ]

    @cached_property
    def tolerance(self) -> float:
        """The share of a sum's size that counts as rounding error, for ties; 0 for none.

        It is less for points far from the origin, which differ only in their last digits.
        """
        if self.data.image_shape or not self.exact_ties:  # float32 is too coarse for a tie.
            return 0.0
        if self.is_scaled and self.rule.probabilities:  # Its numbers are no decimals on paper.
            return 0.0
        scaling = self.expanded.standardised
        return TOLERANCE / max(1.0, float(np.abs(scaling.centre / scaling.std).max()) / 1000)

    @property
    def precision(self) -> type:
        """The type of number to train in. For images float32 is twice as fast, and enough."""
        return np.float32 if self.data.image_shape else np.float64

    @cached_property
    def score_limit(self) -> float:
        """The size of score beyond which training has diverged."""
        largest_input = float(np.abs(self.scaling.apply(self.expanded.extremes)).max())
        return SCORE_LIMIT * max(1.0, largest_input)

    def negative_gradient(self, old: Parameters, x: np.ndarray, errors: np.ndarray) -> np.ndarray:
        """The loss's negative gradient by the output layer's weights, for a batch `x`."""
        inputs = forward(old.hidden, x, self.activation.function, self.tolerance)[-1]
        return negative_gradient(errors, inputs, self.settings.reduction, self.tolerance)

    # Between parameters, in training units, and models, in the data's. Only the first layer sees
    # the data, and so its scaling.

    @property
    def is_scaled(self) -> bool:
        return self.settings.standardize

    @property
    def scaling(self) -> Scaling:
        return self.expanded.scaling(self.is_scaled, centre=self.settings.learns_bias)

    def parameters_of(self, model: Model, scaling: Scaling) -> Parameters:
        first, *later = model.all_layers
        return Parameters.of([scaling.to_training_units(*first), *later])

    def model_of(self, parameters: Parameters, scaling: Scaling) -> Model:
        first, *later = parameters.layers
        *hidden, (weights, bias) = scaling.to_data_units(*first), *later
        layers = tuple(Layer(frozen(w, float), frozen(b, float)) for w, b in hidden)
        feature_map = FeatureMap(self.expansion, layers, self.activation)
        return Model(
            weights,
            bias,
            feature_map=feature_map,
            tolerance=self.tolerance,
            **self._model_conventions,
        )

    @cached_property
    def _model_conventions(self) -> dict[str, Any]:
        """A model's `midpoint` and `second_wins_ties`, as the rule and its targets set them."""
        is_lone, score_for = self.plane_count == 1, self.rule.score_for
        midpoint = score_for(sum(self.low_and_high) / 2) if score_for else 0.0
        return {
            "midpoint": midpoint if is_lone else 0.0,
            "second_wins_ties": is_lone and self._tie == "positive",
        }

    def start_from(self, model: Model) -> Parameters:
        return self.parameters_of(model, self.scaling).astype(self.precision)

    def seen(self, model: Model, X: np.ndarray) -> np.ndarray:
        """What the output layer of a `model` multiplies at the points `X`, in training units."""
        return model.transform(X) if model.layers else self.scaling.apply(model.transform(X))

    def as_seen(self, model: Model) -> Examples:
        """The points as the output layer of a `model` sees them."""
        if not model.layers:
            return self.expanded
        return self.examples.with_columns(model.transform(self.data.X), self.seen_names)

    # The output layer as a table, with a row for each plane

    @cached_property
    def symbols(self) -> list[Symbol]:
        """The table's columns: each weight, and then any bias."""
        return parameter_symbols(len(self.seen_names), not self.through_origin)

    def numbers(self, model: Model, scaled: bool) -> np.ndarray:
        """The output layer's weights and biases, a row a plane; in training units if `scaled`."""
        planes = self.parameters_of(model, self.scaling if scaled else self.expanded.unscaled)
        return np.column_stack([planes.weights, planes.bias])[:, : len(self.symbols)]

    def with_numbers(self, model: Model, numbers: np.ndarray, scaled: bool) -> Model:
        """The `model` with these `numbers` as the weights and biases of its output layer."""
        scaling = self.scaling if scaled else self.expanded.unscaled
        hidden = self.parameters_of(model, scaling).hidden
        return self.model_of(self.as_parameters(numbers)._replace(hidden=hidden), scaling)

    def as_parameters(self, numbers: np.ndarray) -> Parameters:
        if self.through_origin:
            return Parameters(numbers, np.zeros(len(numbers)))
        return Parameters(numbers[:, :-1], numbers[:, -1])

    def allowed(self, model: Model) -> Model:
        """The nearest model to this one that the learner can have: with no bias, if it has none."""
        bias = np.zeros(len(model.bias)) if self.through_origin else model.bias
        return replace(model, bias=bias, **self._model_conventions)

    # The model's shape

    @property
    def data(self) -> Dataset:
        return self.examples.data

    @cached_property
    def expansion(self) -> Expansion:
        return Expansion(len(self.examples.features), self.settings.expand)

    @cached_property
    def expanded(self) -> Examples:
        """The points with their extra features, if they have any, as further columns."""
        return self.examples.expanded(self.expansion)

    @property
    def sizes(self) -> list[int]:
        """The number of inputs, of units in each hidden layer, and of outputs."""
        return [self.expansion.width, *self.settings.hidden, self.plane_count]

    @property
    def plane_count(self) -> int:
        classes, start = len(self.examples.table_classes), self.settings.start
        is_one_each = self.rule.joint or (isinstance(start, GivenStart) and len(start.bias) > 1)
        return classes if classes > 2 or (classes == 2 and is_one_each) else 1

    @property
    def plane_classes(self) -> list[int]:
        """For each plane, the class on its positive side."""
        planes = min(self.plane_count, len(self.examples.table_classes))
        return [1] if planes == 1 and self.classifies else list(range(planes))

    @cached_property
    def stage_names(self) -> list[Sequence[str]]:
        """The names of the inputs, then of each hidden layer's units, and last of the planes."""
        sizes, classes = self.settings.hidden, self.data.class_names
        hidden = [unit_names(layer, sizes) for layer in range(len(sizes))]
        planes = [classes[own] for own in self.plane_classes]
        # Even with every class switched off, there is one plane.
        return [self.expanded.data.feature_names, *hidden, planes or ["output"]]

    @property
    def seen_names(self) -> Sequence[str]:
        """The names of the features that the output layer sees."""
        return self.stage_names[-2]

    @property
    def through_origin(self) -> bool:
        """Whether it has no bias, so that its boundary cannot leave the origin."""
        return not self.settings.bias

    # What it can do with these points

    @property
    def classifies(self) -> bool:
        """Whether its model chooses between classes."""
        return len(self.examples.table_classes) >= 2

    @property
    def has_line(self) -> bool:
        """Whether there is a line to draw. The slope rule has one even for a single class."""
        return self.classifies

    @cached_property
    def reason_disabled(self) -> str | None:
        """Why no step can be taken, if none can."""
        counts = self.examples.training_counts
        if self.examples.table.switched_off and not len(counts):
            return "Every class is switched off. Switch one on."
        if not (reason := self._reason_unsuitable()) and not counts.any():
            return "There are no training points. Add some points of two classes."
        return reason

    def _reason_unsuitable(self) -> str | None:
        counts = self.examples.training_counts
        if len(counts) == 1 and counts.any():
            return "The training points are all of one class. Add points of another class."
        return None

    @cached_property
    def unused_settings(self) -> dict[str, str]:
        """The settings that make no difference to this learner, each with the reason."""
        classes = len(self.examples.table_classes)
        has_and_lacks = {
            "weights": (not self.rule.learns_slope, "The slope rule learns m and nothing else."),
            "slope": (self.rule.learns_slope, "It is only for the slope rule."),
            "a tie": (
                self.rule.takes("tie") and self.plane_count == 1,
                "It is only for a perceptron with one output for two classes.",
            ),
            "a choice of targets": (self.rule.score_for, f"The {self.rule} rule's are fixed."),
            "squared error": (
                self.rule.takes("half") and not self.rule.learns_slope,
                "It is only for the delta and sigmoid-squared rules.",
            ),
            "an optimiser": (False, f"{self.optimizer.title} has no use for it."),
            "hidden units": (self.settings.hidden, "It is only for hidden units."),
            "two classes": (classes == 2, f"It is only for two classes, not {classes:,}."),
            "a drawn split": (not self.data.own_test, "This data has its own test set."),
            "drawn validation rows": (
                not self.data.own_validation,
                "This data has its own validation set.",
            ),
            "any drawn rows": (
                not self.data.own_test or self.settings.validation_share,
                "This data has its own test set.",
            ),
        }
        reasons = {need: reason for need, (has, reason) in has_and_lacks.items() if not has}
        return {
            name: reasons[each.needs]
            for name, each in SETTINGS.items()
            if each.needs in reasons and name not in self.optimizer.settings
        }

    def _check_size(self) -> None:
        """Refuse extra features or hidden units that are too many, or that cannot be had."""
        if self.rule.learns_slope and not self.settings.is_linear:
            raise LinclassError(
                f"The {self.rule} rule takes no extra features or hidden units. "
                "Choose another rule, or leave them out."
            )
        if self.settings.expand:
            if self.data.image_shape:
                raise LinclassError("Extra features are for tables. For images, use hidden units.")
            if len(self.data.y) * self.expansion.width > MOST_EXPANDED_VALUES:
                raise LinclassError(
                    f"{len(self.data.y):,} rows of {self.expansion.width} terms are more than the "
                    f"limit of {MOST_EXPANDED_VALUES:,} values. Use fewer terms."
                )
            if np.abs(self.expanded.data.X).max(initial=0) >= MAX_VALUE:
                raise LinclassError(
                    f"An extra feature would pass {MAX_VALUE:g}. Use a lower degree."
                )
        count = sum(inputs * units for inputs, units in pairwise(self.sizes))
        if self.settings.hidden and count > MOST_WEIGHTS:
            raise LinclassError(
                f"This network would have {count:,} weights, and the limit is {MOST_WEIGHTS:,}. "
                "Use fewer units."
            )

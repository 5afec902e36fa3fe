"""Planes w·x + b = 0, trained by any rule: one for two classes, or else one for each class."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import operand, round_number, short, signed_sum, subscript
from linclass_gui.base.settings import MAX_VALUE
from linclass_gui.core.examples import Examples, Scaling
from linclass_gui.core.feature_map import FeatureMap
from linclass_gui.core.learners.learner import Learner, Listing, Resting
from linclass_gui.core.model import Model
from linclass_gui.core.rules import Function
from linclass_gui.core.update import Parameters, Update
from linclass_gui.data.names import listed
from linclass_gui.explain.linear import PlanesExplanation

RANDOM_DEVIATION = 0.1
MOST_EXPANDED_VALUES = 50_000_000  # rows times terms


def step(
    w: np.ndarray,  # (planes, features)
    b: np.ndarray,  # (planes,)
    x: np.ndarray,  # (samples, features); there is one sample unless they come in batches
    target: np.ndarray,  # (samples, planes): +1 for a plane's own class, and −1 for any other
    error_of: Function,
    rate: float,
    l2: float,
    l1: float,
    has_bias: bool,
) -> tuple[np.ndarray, ...]:
    """Score the samples, ask the rule for their errors, and move each plane by its own."""
    score = x @ w.T + b
    error = error_of(score, target)
    w, b = moved(w, b, x, error, rate, l2, l1, has_bias)
    return w, b, score, error


def moved(
    w: np.ndarray,
    b: np.ndarray,
    x: np.ndarray,
    error: np.ndarray,  # (samples, planes)
    rate: float,
    l2: float,
    l1: float,
    has_bias: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """The update: each plane's weights gain rate · error · x, and its bias rate · error."""
    w = (1 - rate * l2) * w + rate / len(x) * (error.T @ x)
    if l1:  # Each weight moves towards 0 by rate · l1, and stops there.
        w = np.sign(w) * np.maximum(np.abs(w) - rate * l1, 0) + 0.0  # The sum turns −0 into 0.
    if has_bias:
        b = b + rate / len(x) * error.sum(axis=0)
    return w, b


class Planes(Learner):
    ignores = frozenset({"slope", "target_offsets", "activation"})

    # Learning

    def first_model(self) -> Model:
        shape = (self.plane_count, self.expansion.width + 1)
        drawn = np.zeros(shape)
        if self.settings.start == "random":
            drawn = np.random.RandomState([self.settings.seed, 0]).normal(
                0, RANDOM_DEVIATION, shape
            )
        weights, bias = self._trainable(drawn[:, :-1]), drawn[:, -1]
        return self._allowed(self.model_of(Parameters(weights, bias), self.scaling))

    def _trainable(self, weights: np.ndarray) -> np.ndarray:
        """Scaling turns a constant column into 0, so that its weights could never be trained."""
        return weights * np.not_equal(*self.expanded.extremes) if self.is_scaled else weights

    def inputs(self, rows: np.ndarray) -> np.ndarray:
        return self.scaling.apply(self.expanded.data.X[rows])

    def targets(self, rows: np.ndarray) -> np.ndarray:
        return np.where(self.data.y[rows, None] == self.plane_classes, 1.0, -1.0)

    def step(
        self, old: Parameters, x: np.ndarray, target: np.ndarray, rate: float
    ) -> tuple[Parameters, np.ndarray, np.ndarray]:
        settings = self.settings
        w, b, score, error = step(
            old.weights,
            old.bias,
            x,
            target,
            self.rule.errors,
            rate,
            settings.l2,
            settings.l1,
            settings.bias,
        )
        return Parameters(w, b), score, error

    def pull(self, old: Parameters, x: np.ndarray, errors: np.ndarray) -> np.ndarray:
        return errors.T @ x / len(x)

    def losses(self, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return np.einsum("ij->i", self.rule.losses(scores, self.targets(rows)))

    def suitable_rate(self, usual: float) -> float:
        leverage = self._leverage()
        if self.rule.unbounded:
            return round_number(min(usual, 0.2 / leverage.mean(), 1 / leverage.max()))
        return round_number(usual if self.rule.mistakes_only else min(usual, 5 / leverage.mean()))

    def _leverage(self) -> np.ndarray:
        """‖x‖² + 1 for some samples. A step moves its sample's score by rate · error times this."""
        rows = self.examples.training_rows
        x = self.inputs(rows[:: len(rows) // 1000 + 1])
        return np.einsum("ij,ij->i", x, x) + 1

    # Between parameters and models

    def parameters_of(self, model: Model, scaling: Scaling) -> Parameters:
        return Parameters(*scaling.to_training_units(model.weights, model.bias))

    def model_of(self, parameters: Parameters, scaling: Scaling) -> Model:
        weights, bias = scaling.to_data_units(parameters.weights, parameters.bias)
        return Model(weights, bias, feature_map=FeatureMap(self.expansion))

    def carried(self, model: Model, old: Examples, resting: Resting) -> tuple[Model, Resting]:
        """A class keeps its plane, even while it is switched off. A new class gets zeros."""
        old_ids, new_ids, table = old.shown.class_ids, self.data.class_ids, self.examples.table
        planes = np.column_stack([model.weights, model.bias])
        nothing = np.zeros(planes.shape[1])
        if len(old_ids) == 2 and len(planes) == 1:
            # If this one plane was made of two, they come back, with what it has learnt since.
            first, second = (resting.get(class_id, nothing) for class_id in old_ids)
            learnt = planes[0] - (second - first) / 2
            planes = np.array([first - learnt, second + learnt])
        by_id = resting | dict(zip(old_ids, planes, strict=False))
        known = {class_id: by_id[class_id] for class_id in table.class_ids if class_id in by_id}
        resting = known if table.switched_off & known.keys() else {}
        if old_ids == new_ids:
            return self._allowed(model), resting
        planes = np.array([by_id.get(class_id, nothing) for class_id in new_ids] or [nothing])
        if len(planes) > self.plane_count:
            planes = (planes[1:] - planes[:1]) / 2
        new = Model(planes[:, :-1], planes[:, -1], feature_map=model.feature_map)
        return self._allowed(new), resting

    def _allowed(self, model: Model) -> Model:
        """The `model`, less its bias if these planes may have none."""
        return replace(model, bias=np.zeros(len(model.bias))) if self.through_origin else model

    @cached_property
    def symbols(self) -> list[str]:
        weights = [subscript("w", j + 1) for j in range(len(self.seen_names))]
        return weights if self.through_origin else [*weights, "b"]

    def as_parameters(self, numbers: np.ndarray) -> Parameters:
        if self.through_origin:
            return Parameters(numbers, np.zeros(len(numbers)))
        return Parameters(numbers[:, :-1], numbers[:, -1])

    # What it can do with these points

    @property
    def plane_count(self) -> int:
        classes = len(self.examples.table_classes)
        return 1 if classes < 2 or (classes == 2 and not self.rule.joint) else classes

    @property
    def classifies(self) -> bool:
        return len(self.examples.table_classes) >= 2

    def own_reason_disabled(self) -> str | None:
        counts = self.examples.training_counts
        if counts.sum() == 1:
            return "One point gives nothing to separate. Add a point of another class."
        if np.count_nonzero(counts) == 1:
            return "The training points are all of one class. Add points of another class."
        return None

    def check_shape(self) -> None:
        if not self.settings.expand:
            return
        if self.data.image_shape:
            raise LinclassError("Extra features are for tables. For images, use hidden units.")
        if len(self.data.y) * self.expansion.width > MOST_EXPANDED_VALUES:
            raise LinclassError(
                f"{len(self.data.y):,} rows of {self.expansion.width} terms are more than the "
                f"limit of {MOST_EXPANDED_VALUES:,} values. Use fewer terms."
            )
        if np.abs(self.expanded.data.X).max(initial=0) >= MAX_VALUE:
            raise LinclassError(f"An extra feature would pass {MAX_VALUE:g}. Use a lower degree.")

    # In words

    @property
    def seen_symbols(self) -> list[str]:
        """The features that the planes see, as an equation writes them."""
        return self.expansion.symbols

    def explain(self, update: Update, confidence: str) -> PlanesExplanation:
        return PlanesExplanation(update, confidence)

    def equation(self, model: Model, plane: int) -> str:
        weights, bias = model.weights[plane], model.bias[plane]
        if not weights.any():
            return "no line: w = 0"
        shown = weights if len(weights) <= self._most_written else weights[:2]
        terms = [f"{operand(w)} {x}" for w, x in zip(shown, self.seen_symbols, strict=False)]
        more = ["…"] if len(shown) < len(weights) else []
        constant = [] if self.through_origin else [operand(bias)]
        return signed_sum([*terms, *more, *constant]) + " = 0"

    @property
    def _most_written(self) -> int:
        """How many terms an equation spells out. Five is enough for any conic."""
        return 5 if self.settings.expand else 4

    def summary(self, model: Model) -> list[str]:
        if len(self.seen_names) > self._most_written:
            return []
        names = self.data.class_names
        width = max([3, *map(len, names)])
        planes = enumerate(self.plane_classes)
        return [f"{names[own]:<{width}}  {self.equation(model, plane)}" for plane, own in planes]

    def remark(self, model: Model) -> str | None:
        if len(empty := np.flatnonzero(self.examples.training_counts == 0)):
            names = listed([self.data.class_names[index] for index in empty], 3)
            return f"There are no training points of {names} yet, so it cannot be learnt."
        if model.is_blank and self.settings.l1:
            return "All the weights are zero. Each stays so until its pull is stronger than L1."
        if model.is_blank and not self.data.image_shape:
            return "All the weights are zero, so there is no line until the first step."
        if model.is_linear and model.weights.shape == (1, 2) and model.weights[0, 1] == 0:
            place = short(-model.bias[0] / model.weights[0, 0], 4)
            return f"The line is vertical, at x₁ = {place}: w₂ is 0, so it has no slope."
        return None

    def listing(self) -> Listing:
        settings, scaling = self.settings, "np.zeros(X.shape[1]), 1.0  # not standardised"
        mean = "np.zeros(X.shape[1])" if self.through_origin else "X.mean(axis=0)"
        if self.is_scaled and self.data.image_shape:
            scaling = f"{mean}, {float(self.scaling.spread[0])!r}"
        elif self.is_scaled:
            scaling = f"{mean}, np.where(np.ptp(X, axis=0), X.std(axis=0), 1)"
        own = "1" if self.plane_count == 1 else "np.arange(len(b))"
        return Listing(
            [step],
            [
                *self._expanding(),
                f"l2, l1, has_bias = {settings.l2!r}, {settings.l1!r}, {settings.bias}",
                f"error_of = {self.rule.error.__name__}",
                f"mean, spread = {scaling}",
            ],
            [
                "x = (X[rows] - mean) * (1 / spread)",
                f"target = np.where(y[rows, None] == {own}, 1.0, -1.0)",
                "w, b, score, error = step(w, b, x, target, error_of, rate, l2, l1, has_bias)",
            ],
            ["w = w / spread  # back in the data's units", "b = b - w @ mean"],
        )

    def _expanding(self) -> list[str]:
        """The lines of a script that add the extra features to X."""
        terms = [f"    {term.code}," for term in self.expansion.terms]
        return (
            ["X = np.column_stack([  # with the extra features", "    X,", *terms, "])"]
            if terms
            else []
        )

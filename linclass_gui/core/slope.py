"""The simplest learner: the line y = m·x, whose slope m is all that it learns."""

from functools import cached_property

import numpy as np

from linclass_gui.base.expressions import Symbol
from linclass_gui.base.settings import Settings
from linclass_gui.core.examples import Examples, Scaling
from linclass_gui.core.geometry import slope_of
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.parameters import Parameters
from linclass_gui.core.rules import RuleFunction, find_rule
from linclass_gui.core.ties import cancelled


def slope_step(
    m: np.ndarray,  # (1, 1)
    x: np.ndarray,  # (samples, 1)
    target: np.ndarray,  # (samples, 1): the height that the line should have at x
    error_of: RuleFunction,
    rate: float,
    tolerance: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The new slope m, and the line's predictions under the old one.

    (m + Δm)·x would meet the target if Δm were error / x. The rate takes a part of that.
    """
    prediction = m * x
    is_met = np.abs(target - prediction) <= tolerance * np.abs(target)  # on paper, at least
    prediction = np.where(is_met, target, prediction)
    error = error_of(prediction, target)
    change = rate * np.sum(error[x != 0] / x[x != 0]) / len(x)  # At x = 0 no slope can help.
    return cancelled(m + change, np.abs(m), tolerance), prediction


def learner_for(examples: Examples, settings: Settings) -> Learner:
    """The learner that takes the steps of the rule in `settings`."""
    kind = SlopeLearner if find_rule(settings.rule).learns_slope else Learner
    return kind(examples, settings)


class SlopeLearner(Learner):
    """A learner whose one parameter is m. As a model, its line is a plane through the origin."""

    # Learning

    def step(
        self, old: Parameters, x: np.ndarray, target: np.ndarray, rate: float
    ) -> tuple[Parameters, np.ndarray]:
        m, prediction = slope_step(old.weights, x, target, self.method.error, rate, self.tolerance)
        return Parameters(m, old.bias), prediction

    def inputs(self, rows: np.ndarray) -> np.ndarray:
        return self.data.X[rows, :1].astype(float)

    def targets(self, rows: np.ndarray) -> np.ndarray:
        return (self.data.X[rows, 1] + self.settings.offsets[self.data.y[rows]])[:, None]

    def negative_gradient(self, old: Parameters, x: np.ndarray, errors: np.ndarray) -> np.ndarray:
        return np.array([[np.sum(errors[x != 0] / x[x != 0]) / len(x)]])

    def losses(self, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The loss of each row with x ≠ 0. It compares slopes, and not heights."""
        x, targets = self.inputs(rows), self.targets(rows)
        return self.output_losses(scores[x != 0] / x[x != 0], targets[x != 0] / x[x != 0])

    def losses_of(self, model: Model, plane_scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return self.losses(slope_of(model) * self.inputs(rows), rows)

    @cached_property
    def exact_slopes(self) -> np.ndarray:
        """For each training point with x ≠ 0, the slope that would meet its target."""
        rows = self.examples.training_rows
        x = self.inputs(rows)
        return self.targets(rows)[x != 0] / x[x != 0]

    # Between m and models

    def parameters_of(self, model: Model, scaling: Scaling) -> Parameters:
        return self.as_parameters(np.array([[slope_of(model)]]))

    def model_of(self, parameters: Parameters, scaling: Scaling) -> Model:
        return self.line(parameters.weights[0, 0])

    def allowed(self, model: Model) -> Model:
        return self.line(slope_of(model))

    def seen(self, model: Model, X: np.ndarray) -> np.ndarray:
        return X[:, :1].astype(float)

    @cached_property
    def symbols(self) -> list[Symbol]:
        return [Symbol("m")]

    def line(self, m: float) -> Model:
        """The line y = m·x as a plane, with its positive side towards the second class."""
        weights = np.zeros(len(self.examples.features))
        if len(weights) == 2:
            weights[:] = -m * self.upper_side, self.upper_side
        return Model(weights, 0.0)

    @cached_property
    def upper_side(self) -> float:
        """+1 when the second class lies above the line, and −1 when below."""
        rows = self.examples.training_rows
        (x, y), labels = self.data.X[rows].T, self.data.y[rows]
        if np.count_nonzero(self.examples.training_counts) != 2 or labels.max() > 1:
            return 1.0
        with np.errstate(all="ignore"):  # A tiny x can overflow y/x; either side will then do.
            heights = y - x * (np.mean(y[x != 0] / x[x != 0]) if x.any() else 0.0)
            return -1.0 if heights[labels == 1].mean() < heights[labels == 0].mean() else 1.0

    # What it can do with these points

    @property
    def is_scaled(self) -> bool:
        return False

    @property
    def through_origin(self) -> bool:
        return True

    @property
    def plane_count(self) -> int:
        return 1

    @property
    def classifies(self) -> bool:
        return self.has_line and len(self.examples.table_classes) == 2

    @property
    def has_line(self) -> bool:
        return self._reason_unsuitable() is None

    def _reason_unsuitable(self) -> str | None:
        features, classes = len(self.examples.features), len(self.examples.table_classes)
        if features != 2:
            return (
                f"The slope rule needs two different features, not {features}. "
                "Choose two, or another rule."
            )
        if classes > 2:
            return (
                f"The slope rule draws one line, so it takes two classes, not {classes}. "
                "Keep two of them, or choose another rule."
            )
        return None

"""The simplest learner: the line y = m·x, whose slope m is all that it learns."""

from functools import cached_property

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import short
from linclass_gui.core.examples import Examples, Scaling
from linclass_gui.core.geometry import slope_of
from linclass_gui.core.learners.learner import Learner, Listing, Resting
from linclass_gui.core.model import Model
from linclass_gui.core.rules import Function
from linclass_gui.core.update import Parameters, Update
from linclass_gui.explain.slope import SlopeExplanation


def step(
    m: np.ndarray,  # (1, 1)
    x: np.ndarray,  # (samples, 1)
    target: np.ndarray,  # (samples, 1): the height that the line should have at x
    error_of: Function,
    rate: float,
) -> tuple[np.ndarray, ...]:
    """(m + Δm)·x would meet the target if Δm were error / x. The rate takes a part of that."""
    prediction = m * x
    error = error_of(prediction, target)
    m = m + rate * np.sum(error[x != 0] / x[x != 0]) / len(x)  # At x = 0 no slope can help.
    return m, prediction, error


class Slope(Learner):
    ignores = frozenset(
        {"standardize", "l2", "l1", "bias", "start", "expand", "hidden", "activation"}
    )

    # Learning

    def first_model(self) -> Model:
        return self._line(self.settings.slope)

    def inputs(self, rows: np.ndarray) -> np.ndarray:
        return self.data.X[rows, :1].astype(float)

    def targets(self, rows: np.ndarray) -> np.ndarray:
        return (self.data.X[rows, 1] + self.settings.offsets[self.data.y[rows]])[:, None]

    def step(
        self, old: Parameters, x: np.ndarray, target: np.ndarray, rate: float
    ) -> tuple[Parameters, np.ndarray, np.ndarray]:
        m, prediction, error = step(old.weights, x, target, self.rule.errors, rate)
        return Parameters(m, old.bias), prediction, error

    def seen(self, model: Model, X: np.ndarray) -> np.ndarray:
        return X[:, :1].astype(float)

    def pull(self, old: Parameters, x: np.ndarray, errors: np.ndarray) -> np.ndarray:
        return np.array([[np.sum(errors[x != 0] / x[x != 0]) / len(x)]])

    def losses(self, scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The losses compare slopes, not heights, and so leave out the points at x = 0."""
        x, targets = self.inputs(rows), self.targets(rows)
        return self.rule.losses(scores[x != 0] / x[x != 0], targets[x != 0] / x[x != 0])

    def losses_of(self, model: Model, plane_scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return self.losses(slope_of(model) * self.inputs(rows), rows)

    def suitable_rate(self, usual: float) -> float:
        return self.rule.lr

    # Between parameters and models

    def parameters_of(self, model: Model, scaling: Scaling) -> Parameters:
        return self.as_parameters(np.array([[slope_of(model)]]))

    def model_of(self, parameters: Parameters, scaling: Scaling) -> Model:
        return self._line(parameters.weights[0, 0])

    def carried(self, model: Model, old: Examples, resting: Resting) -> tuple[Model, Resting]:
        return self._line(slope_of(model)), {}

    @property
    def symbols(self) -> list[str]:
        return ["m"]

    def as_parameters(self, numbers: np.ndarray) -> Parameters:
        return Parameters(numbers, np.zeros(1))

    def _line(self, m: float) -> Model:
        """The line y = m·x as a plane, with its positive side towards the second class."""
        weights = np.zeros(len(self.examples.features))
        if len(weights) == 2:
            weights[:] = -m * self._upper_side, self._upper_side
        return Model(weights, 0.0)

    @cached_property
    def _upper_side(self) -> float:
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
        return self.own_reason_disabled() is None

    def own_reason_disabled(self) -> str | None:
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

    def check_settings(self) -> None:
        offsets, classes = len(self.settings.target_offsets), len(self.data.class_names)
        if offsets not in (0, classes):
            raise LinclassError(f"Give one target offset for each class: {classes}, not {offsets}.")

    # In words

    def explain(self, update: Update, confidence: str) -> SlopeExplanation:
        return SlopeExplanation(update, confidence)

    def equation(self, model: Model, plane: int) -> str:
        return f"y = {short(slope_of(model))} x"

    def summary(self, model: Model) -> list[str]:
        return [f"m = {short(slope_of(model))}"]

    def figures(self, model: Model) -> dict[str, float]:
        return {"slope": slope_of(model)}

    def prediction(self, model: Model, x: np.ndarray) -> str | None:
        m = slope_of(model)
        return f"y = {short(m)} × {short(x[0])} ≈ {short(m * x[0])}" if self.has_line else None

    def remark(self, model: Model) -> str | None:
        return (
            "Points with x = 0 are skipped: the slope rule divides by x." if self._skips else None
        )

    def forgets(self) -> bool:
        settings = self.settings
        whole_way = settings.lr >= 0.95 and not settings.decay and settings.batch_size == 1
        return whole_way and len(self._wishes) > 0 and np.ptp(self._wishes) > 1e-9

    def wrong_aim(self) -> str | None:
        if not len(self._wishes):
            return None
        aim, rows = self._wishes.mean(), self.examples.training_rows
        if (self._line(aim).predict(self.data.X[rows]) == self.data.y[rows]).all():
            return None
        limit = f"the mean of target ÷ x, {short(aim, 4)}"
        return f"the slope rule does not aim for it: m tends to {limit}"

    @cached_property
    def _wishes(self) -> np.ndarray:
        """The slope that each training point would like."""
        rows = self.examples.training_rows
        x = self.inputs(rows)
        return self.targets(rows)[x != 0] / x[x != 0]

    @cached_property
    def _skips(self) -> bool:
        return not self.inputs(self.examples.training_rows).all()

    def listing(self) -> Listing:
        plane = "-w.item(), 1.0" if self._upper_side > 0 else "w.item(), -1.0"
        return Listing(
            [step],
            [f"offsets = np.array({self.settings.offsets.tolist()})"],
            [
                "x, target = X[rows, :1], X[rows, 1:] + offsets[y[rows], None]",
                f"w, prediction, error = step(w, x, target, {self.rule.error.__name__}, rate)",
            ],
            [f"w = np.array([[{plane}]])  # So far w was m. This is the line y = m·x as a plane."],
        )

"""Planes on features, and what they say about points: scores = transform(x) · w + b."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from linclass_gui.base.checks import one_of
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import ROUNDING
from linclass_gui.base.settings import CONFIDENCES, EVEN, checked_threshold
from linclass_gui.core import rules
from linclass_gui.core.features import Expansion, FeatureMap
from linclass_gui.core.layers import ACTIVATIONS, Layer, Layers
from linclass_gui.core.ties import cancelled, scores_of, with_level_winners
from linclass_gui.data.dataframes import in_feature_order
from linclass_gui.data.dataset import frozen


def softmax(scores: ArrayLike) -> np.ndarray:
    """exp(score) / Σ exp(score) along the last axis, without overflow."""
    scores = _numbers("The scores", scores)
    if scores.ndim == 0 or scores.shape[-1] == 0:
        raise LinclassError("Softmax needs a list of scores.")
    return rules.softmax(scores.astype(float, copy=False))


def class_scores(plane_scores: np.ndarray) -> np.ndarray:
    """Each class's score, (n, classes). With a lone plane, the first class always scores 0."""
    if plane_scores.shape[1] > 1:
        return plane_scores
    return np.column_stack([np.zeros(len(plane_scores)), plane_scores])


def chunks(rows: int, width: int) -> Iterator[slice]:
    """Slices of the rows, each small enough to stay in the processor's cache as float64."""
    size = max(64, 100_000 // width)
    return (slice(first, first + size) for first in range(0, max(rows, 1), size))


@dataclass(frozen=True, eq=False, init=False)
class Model:
    """One plane for two classes, or one plane a class, in the data's own units.

    The planes see a point through the `feature_map`, which for a linear model does nothing.
    `confidence` says what the classes compete on: the raw "score" or the signed "distance".
    Of two classes, the second wins where its probability is above the `threshold`.
    """

    weights: np.ndarray  # (planes, terms)
    bias: np.ndarray  # (planes,)
    confidence: str
    feature_names: tuple[str, ...]  # by which a DataFrame's columns are matched; may be empty
    percentages: tuple[str, ...]  # the features that were written as 10%
    fills: tuple[float, ...]  # for the gaps in each feature, if training filled them
    threshold: float
    feature_map: FeatureMap
    tolerance: float  # for ties
    # These two are conventions of the rule, for a lone plane.
    midpoint: float  # the score at which its two classes are level
    second_wins_ties: bool

    def __init__(
        self,
        weights: ArrayLike,
        bias: ArrayLike,
        confidence: str = "score",
        threshold: float = EVEN,
        *,
        feature_names: tuple[str, ...] = (),
        percentages: tuple[str, ...] = (),
        fills: tuple[float, ...] = (),
        feature_map: FeatureMap | None = None,
        tolerance: float = ROUNDING,
        midpoint: float = 0.0,
        second_wins_ties: bool = False,
    ) -> None:
        w = np.array(_numbers("The weights", weights), float, ndmin=2)
        b = np.array(_numbers("The bias", bias), float, ndmin=1)
        if w.ndim != 2 or w.size == 0 or b.shape != w.shape[:1]:
            raise LinclassError(
                "A model needs weights of shape (planes, features) and one bias a plane, "
                f"not {w.shape} and {b.shape}."
            )
        one_of("confidence", confidence, CONFIDENCES)
        vars(self).update(
            weights=frozen(w, float),
            bias=frozen(b, float),
            confidence=confidence,
            feature_names=feature_names,
            percentages=percentages,
            fills=fills,
            threshold=checked_threshold(threshold, classes=max(2, len(b))),
            feature_map=feature_map or FeatureMap(Expansion(w.shape[1])),
            tolerance=tolerance,
            midpoint=midpoint,
            second_wins_ties=second_wins_ties,
        )

    @property
    def is_linear(self) -> bool:
        return self.feature_map.does_nothing

    @property
    def activation(self) -> str:
        """The name of the hidden units' activation."""
        return next(
            name for name, each in ACTIVATIONS.items() if each is self.feature_map.activation
        )

    @property
    def layers(self) -> list[Layer]:
        """The hidden layers, each a pair of weights (units, inputs) and biases (units,)."""
        return list(self.feature_map.layers)

    @property
    def all_layers(self) -> list[Layer]:
        """The hidden layers, and after them the planes."""
        return [*self.feature_map.layers, Layer(self.weights, self.bias)]

    def with_layers(self, layers: Layers) -> "Model":
        """The same model with other weights and biases for `all_layers`."""
        *hidden, (weights, bias) = layers
        feature_map = replace(self.feature_map, layers=tuple(Layer(*each) for each in hidden))
        return replace(self, weights=weights, bias=bias, feature_map=feature_map)

    @property
    def planes(self) -> "Model":
        """The planes alone: a linear model of what `transform` gives."""
        return replace(
            self, feature_names=(), feature_map=FeatureMap(Expansion(self.weights.shape[1]))
        )

    @property
    def size(self) -> int:
        """The number of weights, in all the layers."""
        return sum(layer.weights.size for layer in self.all_layers)

    @cached_property
    def width(self) -> int:
        """The most values that one point has at any stage on its way to the planes."""
        return max(self.feature_map.widths)

    @cached_property
    def lengths(self) -> np.ndarray:
        """‖w‖ of each plane. Where it is 0 there is no plane."""
        return np.linalg.norm(self.weights, axis=1)

    @property
    def is_blank(self) -> bool:
        """Whether every weight is 0, so that there is no plane at all."""
        return not self.lengths.any()

    @cached_property
    def normalised(self) -> "Model":
        """The same planes with each w scaled to length 1, so that scores are distances."""
        weights, bias = self.as_distances(self.weights.T).T, self.as_distances(self.centred.bias)
        return replace(self.centred, weights=weights, bias=bias, confidence="score")

    @cached_property
    def centred(self) -> "Model":
        """The same model with the `midpoint` taken off its bias, so that classes are level at 0."""
        if not self.midpoint:
            return self
        return replace(self, bias=self.from_midpoint(self.bias), midpoint=0.0)

    def from_midpoint(self, scores: np.ndarray) -> np.ndarray:
        if not self.midpoint:
            return scores
        return cancelled(scores - self.midpoint, scores, self.tolerance)

    def as_distances(self, plane_scores: np.ndarray) -> np.ndarray:
        """Scores (…, planes), each divided by its plane's ‖w‖. They become 0 where w = 0."""
        return plane_scores / np.where(self.lengths > 0, self.lengths, np.inf)

    @property
    def confident(self) -> "Model":
        """The planes whose raw scores are this model's confidences."""
        return self.normalised if self.confidence == "distance" else self.centred

    @property
    def logit_threshold(self) -> float:
        """By how much the second of two classes must outscore the first: 0 at a threshold of ½."""
        return math.log(self.threshold / (1 - self.threshold))

    @cached_property
    def offsets(self) -> np.ndarray:
        """What the threshold takes off each plane's confidence before the classes compete."""
        return np.append(np.zeros(len(self.bias) - 1), self.logit_threshold)

    @property
    def score_offsets(self) -> np.ndarray:
        """Each plane's raw score on the boundary, even where the classes compete on distance."""
        return self.midpoint + self.offsets * (self.lengths if self.confidence == "distance" else 1)

    @property
    def deciding(self) -> "Model":
        """The planes whose highest raw score wins, so that they tie on the boundary."""
        planes = self.confident
        if not self.logit_threshold:
            return planes
        return replace(planes, bias=planes.bias - self.offsets, threshold=EVEN)

    def winners(self, confidences: np.ndarray) -> np.ndarray:
        """The class that wins each row of the planes' `confidences` (n, planes)."""
        if self.second_wins_ties:
            return (confidences[:, 0] >= self.logit_threshold).astype(int)
        if len(self.bias) == 1:
            return (confidences[:, 0] > self.logit_threshold).astype(int)
        return (confidences - self.offsets if self.logit_threshold else confidences).argmax(1)

    def with_threshold(self, threshold: float) -> "Model":
        return self if threshold == self.threshold else replace(self, threshold=threshold)

    def scores_like(self, other: "Model") -> bool:
        """Whether the two give every point the same confidences, whatever their thresholds."""
        return (
            self.confidence == other.confidence
            and np.array_equal(self.weights, other.weights)
            and np.array_equal(self.bias, other.bias)
            and self.feature_map.expansion == other.feature_map.expansion
            and self.feature_map.layers is other.feature_map.layers
        )

    def with_confidence(self, confidence: str) -> "Model":
        return self if confidence == self.confidence else replace(self, confidence=confidence)

    def transform(self, X: ArrayLike) -> np.ndarray:
        """What the planes see, (n, terms). For a linear model that is X itself."""
        return np.concatenate(list(self._transformed(X)))

    def plane_scores(self, X: ArrayLike) -> np.ndarray:
        """Each plane's score w·x + b, (n, planes). Scores that tie on paper are exactly equal."""
        return np.concatenate([self._scores_of(part) for part in self._transformed(X)])

    def _scores_of(self, features: np.ndarray) -> np.ndarray:
        scores = scores_of(features, self.weights, self.bias, self.tolerance)
        if not self.tolerance or len(self.bias) == 1:
            return scores
        size = np.abs(features) @ np.abs(self.weights).max(axis=0) + np.abs(self.bias).max()
        return with_level_winners(scores, size[:, None], self.tolerance)

    def scores(self, X: ArrayLike) -> np.ndarray:
        """The raw score of each class, (n, classes)."""
        return class_scores(self.plane_scores(X))

    def distances(self, X: ArrayLike) -> np.ndarray:
        """The distance to each plane, (n, planes): + on the side w points to, and 0 if w = 0."""
        return self.normalised.plane_scores(X)

    def probabilities(self, X: ArrayLike) -> np.ndarray:
        """The softmax of the confidences, (n, classes)."""
        return softmax(self.confident.scores(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The index of the winning class, (n,). The first wins a tie, unless the rule differs."""
        points = self._points(X)
        parts = chunks(len(points), max(self.width, len(self.bias)))
        confidences = (self.confident.plane_scores(points[rows]) for rows in parts)
        return np.concatenate([self.winners(each) for each in confidences])

    def _transformed(self, X: ArrayLike) -> Iterator[np.ndarray]:
        points = self._points(X)
        return (self.feature_map.apply(points[rows]) for rows in chunks(len(points), self.width))

    def _points(self, X: ArrayLike) -> np.ndarray:
        values = in_feature_order(X, self.feature_names, self.percentages, self.fills)
        points = np.atleast_2d(_numbers("X", values))
        count = self.feature_map.expansion.count
        if points.ndim != 2 or points.shape[1] != count:
            raise LinclassError(
                f"The model has {count} features, so X must have the shape "
                f"(rows, {count}), not {points.shape}."
            )
        return points


def _numbers(what: str, values: ArrayLike) -> np.ndarray:
    """`values` as an array of finite numbers. Pixels stay as they are, to save memory."""
    if isinstance(values, np.ndarray) and values.dtype == np.uint8:
        return values
    try:
        array = np.asarray(values, float)
    except (TypeError, ValueError) as error:
        raise LinclassError(f"{what} must hold only numbers: {error}.") from None
    if not np.isfinite(array).all():
        raise LinclassError(f"{what} must hold only finite numbers, with no NaN or infinity.")
    return array

"""Score two classes at every threshold at once: the ROC and precision–recall curves."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from linclass_gui.core.rules import sigmoid
from linclass_gui.runs.metrics import Predictions

MOST_CUTOFFS = 300  # along a curve, for each class
MOST_DECIMALS = 9  # of a threshold that is chosen by pointing


class Rates(NamedTuple):
    """Shares at each of some cutoffs. NaN stands where there is nothing to divide by."""

    recall: np.ndarray  # of the second class, the share that is found
    precision: np.ndarray  # of the rows taken for the second class, the share that belong to it
    false_positive_rate: np.ndarray  # of the first class, the share taken for the second


@dataclass(frozen=True, eq=False)
class Ranking:
    """The logits of each class's rows, sorted.

    A row's logit is the second class's score less the first's. A cutoff is a threshold on the
    logit: a row above it is taken for the second class.
    """

    first: np.ndarray
    second: np.ndarray

    @classmethod
    def of(cls, predictions: Predictions) -> "Ranking":
        assert predictions.margins is not None
        return cls(*(np.sort(predictions.margins[predictions.truth == label]) for label in (0, 1)))

    @property
    def size(self) -> int:
        return len(self.first) + len(self.second)

    def confusion(self, cutoff: ArrayLike) -> np.ndarray:
        """Counts (true class, predicted class, …) at one cutoff or at many."""
        rows = []
        for logits in (self.first, self.second):
            below = np.searchsorted(logits, np.asarray(cutoff), side="right")
            rows.append([below, len(logits) - below])
        return np.array(rows)

    def rates(self, cutoff: ArrayLike) -> Rates:
        (_, fp), (_, tp) = self.confusion(cutoff)  # the false and the true positives
        with np.errstate(invalid="ignore"):
            return Rates(tp / len(self.second), tp / (tp + fp), fp / len(self.first))

    @cached_property
    def area(self) -> float:
        """The area under the ROC curve, or NaN without rows of both classes.

        It is the share of all pairs, one of each class, that are in order. A tie counts as half.
        """
        if not (pairs := len(self.first) * len(self.second)):
            return math.nan
        below = self.first.searchsorted(self.second, "left").sum()
        below_or_level = self.first.searchsorted(self.second, "right").sum()
        return float((below + below_or_level) / 2 / pairs)

    def evenly_ranked(self, most: int) -> list[np.ndarray]:
        """Each class's logits or, if it has more than `most`, that many at even ranks."""
        return [
            logits[np.linspace(0, len(logits) - 1, min(most, len(logits))).round().astype(int)]
            for logits in (self.first, self.second)
        ]

    @cached_property
    def cutoffs(self) -> np.ndarray:
        """The cutoffs at the curves' corners, rising. The first is below every row."""
        logits = np.concatenate([self.first, self.second])
        if len(logits) > 2 * MOST_CUTOFFS:
            logits = np.concatenate(self.evenly_ranked(MOST_CUTOFFS))
        return np.unique(np.append(logits, -np.inf))

    @cached_property
    def curve(self) -> Rates:
        return self.rates(self.cutoffs)

    def threshold_for(self, cutoff: float) -> float:
        """A threshold with few decimals that lies between one of the `cutoffs` and the next."""
        return threshold_between(
            cutoff, self.cutoffs.min(initial=np.inf, where=self.cutoffs > cutoff)
        )


def threshold_between(low: float, high: float) -> float:
    """A threshold with few decimals whose cutoff lies between two logits, or as near as one can."""
    least, most = sigmoid(np.array([low, high])).tolist()
    for decimals in range(1, MOST_DECIMALS + 1):
        threshold = round((least + most) / 2, decimals)
        if least < threshold < most:
            return threshold
    smallest = 10.0**-MOST_DECIMALS
    return min(max(threshold, smallest), 1 - smallest)

"""Whether a hyperplane can part two sets of points, decided by linear programming."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from linclass_gui.data.dataset import Dataset
from linclass_gui.data.names import called

MOST_VALUES = 8_000_000  # rows times features
MOST_FEATURES = 1_000
SECONDS = 5.0  # for all the questions about one dataset
_TOUCHING = 1e-9  # a gap below this share of the points' range counts as none


@dataclass(frozen=True, eq=False)
class Verdict:
    """Whether a plane can part the class `first` from `second` (from the rest, if None)."""

    first: int
    second: int | None
    separable: bool | None  # None when it is too large or too slow to tell
    conflict: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # rows that prove a "no"

    def title(self, data: Dataset) -> str:
        other = "the rest" if self.second is None else called(data.class_names[self.second])
        return f"{called(data.class_names[self.first])} against {other}"


def questions(data: Dataset, rows: np.ndarray, against_rest: bool) -> list[tuple[int, int | None]]:
    present = np.flatnonzero(np.bincount(data.y[rows])).tolist()
    if against_rest and len(present) > 2:
        return [(first, None) for first in present]
    return list(combinations(present, 2))


def verdicts(
    data: Dataset,
    rows: np.ndarray,
    asked: list[tuple[int, int | None]],
    seconds: float = SECONDS,
    through_origin: bool = False,
) -> Iterator[Verdict]:
    """An answer to each question `asked`, from the `rows` alone."""
    import scipy.optimize  # noqa: F401  (slow to load, which must not count against the time)

    deadline, labels = time.monotonic() + seconds, data.y[rows]
    for first, second in asked:
        chosen = rows if second is None else rows[(labels == first) | (labels == second)]
        features = data.X.shape[1]
        too_large = features > MOST_FEATURES or len(chosen) * features > MOST_VALUES
        if too_large or time.monotonic() > deadline:
            yield Verdict(first, second, None)
            continue
        sides = np.where(data.y[chosen] == first, 1.0, -1.0)
        separable, conflict = _decide(data.X[chosen], sides, through_origin, deadline)
        yield Verdict(first, second, separable, chosen[conflict])


def _decide(
    X: np.ndarray, sides: np.ndarray, through_origin: bool, deadline: float
) -> tuple[bool | None, np.ndarray]:
    """Find the widest gap g with side·(w·x + b) ≥ g for every point, and each weight within ±1.

    A few points are tried first, and those that the answer gets wrong are added until none is.
    When there is no gap, the constraints that bind are at most features + 2 points whose two
    convex hulls meet, which proves it.
    """
    from scipy.optimize import linprog

    X = X.astype(float) if through_origin else X - X.mean(axis=0)
    extent = np.abs(X).max(axis=0)
    X /= np.where(extent > 0, extent, 1)
    signed = sides[:, None] * (X if through_origin else np.column_stack([X, np.ones(len(X))]))
    unknowns, nothing = signed.shape[1], np.empty(0, int)
    tried = np.arange(0, len(X), len(X) // 200 + 1)
    while (left := deadline - time.monotonic()) > 0:
        answer = linprog(
            np.append(np.zeros(unknowns), -1),
            A_ub=np.column_stack([-signed[tried], np.ones(len(tried))]),
            b_ub=np.zeros(len(tried)),
            bounds=[(-1, 1)] * unknowns + [(None, None)],
            method="highs-ds",
            options={"time_limit": left, "primal_feasibility_tolerance": 1e-10},
        )
        if not answer.success:
            break
        if answer.x[-1] < _TOUCHING:
            return False, tried[answer.ineqlin.marginals < -1e-12]
        gaps = signed @ answer.x[:-1]
        wrong = np.flatnonzero(gaps < _TOUCHING / 10)
        if not len(wrong):
            return True, nothing
        tried = np.union1d(tried, wrong[np.argsort(gaps[wrong])[: 100 + unknowns]])
    return None, nothing

"""A tie on paper is a tie: take away the rounding error that would decide it.

A computer holds 0.1 only roughly, so it finds that 0.1 + 0.2 − 0.3 is 5.6e−17. A perceptron would
take that score for a right answer, where a student with a pencil has a score of 0 and a mistake.
Rounding error is a tiny share, the `tolerance`, of the size of the numbers that were added up.
"""

import numpy as np

TOLERANCE = 1e-10  # One sum is out by 1e-16, so this has room for the errors of a million steps.


def cancelled(total: np.ndarray, size: np.ndarray, tolerance: float) -> np.ndarray:
    """A sum of numbers of this `size`, with exactly 0 wherever they cancel out."""
    return np.where(abs(total) <= tolerance * abs(size), 0, total) if tolerance else total


def scores_of(x: np.ndarray, w: np.ndarray, b: np.ndarray, tolerance: float) -> np.ndarray:
    """w·x + b, (samples, outputs). A score that is 0 or ±1 on paper is exactly that here."""
    score = x @ w.T + b
    if not tolerance:
        return score
    whole = np.rint(score)
    return whole + cancelled(score - whole, np.abs(x) @ np.abs(w).T + np.abs(b), tolerance)


def with_level_winners(scores: np.ndarray, size: np.ndarray, tolerance: float) -> np.ndarray:
    """The `scores` (samples, classes). One that equals the highest on paper does so here."""
    highest = np.maximum.reduce(list(scores.T))[:, None]
    return np.where(highest - scores <= tolerance * size, highest, scores)

"""The perceptron's mistake bound: from zero weights, it makes at most (R ÷ γ)² updates."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from linclass_gui.core.learner import Learner
from linclass_gui.runs.run import Run

MOST_ROWS, MOST_INPUTS = 5_000, 20


class Bound(NamedTuple):
    """The theorem's R and γ, in training units, with a 1 added to each x if there is a bias."""

    radius: float  # R, the largest ‖x‖
    margin: float  # γ, the widest margin of any plane through the origin
    plane: np.ndarray  # that plane's normal, of length 1
    farthest: np.ndarray  # the x that sets R, without its 1

    @property
    def most_updates(self) -> float:
        return (self.radius / self.margin) ** 2


@lru_cache(maxsize=2)
def mistake_bound(learner: Learner) -> Bound | None:
    """The bound for a two-class perceptron on a few separable points; otherwise None."""
    rows, settings = learner.examples.training_rows, learner.settings
    is_small = 0 < len(rows) <= MOST_ROWS and learner.sizes[0] <= MOST_INPUTS
    if not (_is_perceptron(learner) and is_small and learner.classifies):
        return None
    inputs = learner.inputs(rows)
    x = np.column_stack([inputs, np.ones(len(rows))]) if settings.bias else inputs
    lengths = np.linalg.norm(x, axis=1)
    signed = np.where(learner.data.y[rows, None] == 1, x, -x)
    nearest = _nearest_in_hull(signed / (lengths.max() or 1))
    if not (signed @ nearest > 0).all() or np.linalg.norm(nearest) < 1e-7:
        return None
    plane = nearest / np.linalg.norm(nearest)
    return Bound(lengths.max(), (signed @ plane).min(), plane, inputs[lengths.argmax()])


def _nearest_in_hull(points: np.ndarray) -> np.ndarray:
    """The point of their convex hull that is nearest the origin. The best plane faces it."""
    from scipy.optimize import nnls  # It takes a while to load.

    matrix = np.vstack([points.T, np.ones(len(points))])
    shares, _ = nnls(matrix, np.eye(len(matrix))[-1])
    return shares @ points / shares.sum()


def _is_perceptron(learner: Learner) -> bool:
    is_lone = learner.plane_count == 1 and not learner.settings.hidden
    return learner.rule.mistakes_only and is_lone and learner.settings.bias != "fixed"


def bound_holds(run: Run) -> bool:
    """Whether the run is the plain, unedited perceptron from zero that the theorem is about."""
    settings, start = run.settings, run.segment.start
    is_plain = settings.batch_size == 1 and settings.optimizer == "sgd"
    is_plain &= not (settings.l1 or settings.l2 or settings.decay)
    return is_plain and len(run.segments) == 1 and start.is_blank and not start.bias.any()


def reason_bound_not_drawn(learner: Learner, axes: tuple[int, int]) -> str | None:
    """Why R and γ cannot be drawn on these axes. It is quick, as it does not look for γ."""
    if not _is_perceptron(learner):
        return "They are for a two-class perceptron whose bias is not fixed."
    if learner.is_scaled or learner.settings.expand or learner.examples.features != axes:
        return "They are drawn for the two plotted features as they are. Switch on By hand."
    if len(learner.examples.training_rows) > MOST_ROWS:
        return f"They take up to {MOST_ROWS:,} points."
    return None

"""A sweep's scores, gathered over its repeats or folds, and what they say in words."""

from typing import NamedTuple

import numpy as np

from linclass_gui.analysis.sweep import Sweep
from linclass_gui.base.numerals import operand, percent
from linclass_gui.session.run_names import setting_name

MEASURES = {
    "validation_accuracy": "validation",
    "test_accuracy": "test",
    "accuracy": "training",
    "loss": "loss",
}


def held_out_measure(sweep: Sweep) -> str:
    """The fairest measure that the sweep has."""
    return next((name for name in MEASURES if np.isfinite(sweep.scores(name)).any()), "loss")


class Summary(NamedTuple):
    """Arrays with an axis for each varied setting. NaN stands where any run diverged."""

    measure: str
    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray
    diverged: np.ndarray

    @classmethod
    def of(cls, sweep: Sweep, measure: str) -> "Summary":
        scores = sweep.scores(measure)
        diverged = np.reshape([row["diverged"] for row in sweep.rows], scores.shape).max(axis=-1)
        return cls(
            measure, scores.mean(axis=-1), scores.min(axis=-1), scores.max(axis=-1), diverged
        )

    @property
    def merit(self) -> np.ndarray:
        """From 0 for the worst mean to 1 for the best, by rank, so that close scores differ."""
        means = np.nan_to_num(-self.mean if self.measure == "loss" else self.mean, nan=-np.inf)
        levels, ranks = np.unique(means, return_inverse=True)
        return ranks.reshape(means.shape) / max(1, len(levels) - 1)

    def text(self, value: float) -> str:
        return (
            "–" if np.isnan(value) else operand(value) if self.measure == "loss" else percent(value)
        )


def conclusion(sweep: Sweep) -> str:
    plan = sweep.plan
    spread = " The band runs from the worst to the best." if len(plan.vary) == 1 else ""
    if not plan.folds:
        repeats = f"Each value was trained in {plan.repeats} different orders.{spread} "
        return (
            f"{repeats if plan.repeats > 1 else ''}No best is chosen: choosing by the test points "
            "would make their score look better than it is. Use folds to choose."
        )
    method = (
        f"The training points were dealt into {plan.folds} folds, and each in turn was left out "
        f"to validate a run.{spread} The test points take no part in the choice, or their score "
        "would look better than it is."
    )
    if sweep.best is None:
        return f"No value has a validation score. {method}"
    pairs = zip(plan.vary.items(), sweep.best, strict=True)
    best = " with ".join(setting_name(name, values[index]) for (name, values), index in pairs)
    validation, test = (sweep.scores(name)[sweep.best].mean() for name in list(MEASURES)[:2])
    tested = "" if np.isnan(test) else f", and {percent(test)} on the test points"
    means = sweep.scores("validation_accuracy").mean(axis=-1)
    ties = np.count_nonzero(np.isclose(means, validation, rtol=0, atol=1e-12))
    tie = f" It is the first of {ties} that tie." if ties > 1 else ""
    average = f"whose runs average {percent(validation)}{tested}"
    return f"Best by validation: {best}, {average}.{tie} {method}"

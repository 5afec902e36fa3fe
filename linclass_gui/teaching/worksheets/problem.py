"""One version of a worksheet: a few points, a start, and the steps that the rule takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from linclass_gui.base.checks import whole_number
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.notation import WORDS, Notation
from linclass_gui.base.settings import EVEN, Settings
from linclass_gui.core.examples import Examples
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.parameters import Parameters
from linclass_gui.core.slope import learner_for
from linclass_gui.core.step import OPTIMIZERS
from linclass_gui.core.update import Update, one_step
from linclass_gui.data.dataset import Dataset
from linclass_gui.explain.blocks import Explanation
from linclass_gui.explain.models import explain

MOST_STEPS, MOST_VERSIONS = 20, 200
PLACES = 12  # Decimals beyond these are the rounding errors of binary arithmetic.
LARGEST_NUMBER = 1e9  # beyond it, a step is no longer one to work by hand


def check_request(settings: Settings, steps: int, versions: int) -> None:
    """Raise a LinclassError for what cannot go on paper, whatever the points."""
    whole_number("number of steps on a worksheet", steps, 1, MOST_STEPS)
    whole_number("number of versions", versions, 1, MOST_VERSIONS)
    if not settings.is_linear:
        raise LinclassError("A worksheet takes no extra features or hidden units. Leave them out.")
    if settings.batch_size > 1:
        raise LinclassError("A worksheet takes one point a step. Use a batch size of 1.")
    if OPTIMIZERS[settings.optimizer].state:
        raise LinclassError("A worksheet takes plain gradient descent. Leave the optimiser out.")
    if settings.class_weight != "none":
        raise LinclassError("A worksheet counts every point alike. Leave the class weights out.")
    if settings.threshold != EVEN:
        raise LinclassError("A worksheet's line is where the score is 0. Leave the threshold out.")


def paper_learner(data: Dataset, settings: Settings) -> Learner:
    """A learner that takes the points just as they are printed."""
    return learner_for(Examples.of(data), settings.changed(standardize=False))


def is_multiple(values: np.ndarray, unit: float) -> bool:
    return bool((np.abs(values / unit - np.round(values / unit)) < 1e-9).all())


@dataclass(frozen=True, eq=False)
class Problem:
    """One version of a worksheet, with its answers. It knows nothing of how it is written out."""

    learner: Learner  # a `paper_learner`
    start: Parameters
    rows: Sequence[int]  # the point of each step
    remark: str = ""  # on how the points differ from their source's
    notation: Notation = WORDS

    @cached_property
    def updates(self) -> list[Update]:
        old, updates = self.start, []
        for step, row in enumerate(self.rows, 1):
            with np.errstate(all="ignore"):
                update = one_step(self.learner, old, np.array([row]), step)
            is_taken = np.abs(update.scores).max() <= self.learner.score_limit
            if not (is_taken and np.abs(update.after.flat()).max() < LARGEST_NUMBER):
                raise LinclassError(
                    f"By step {step} the weights are too large to work by hand. "
                    "Lower the learning rate, or standardise the features."
                )
            updates.append(update)
            old = update.after
        return updates

    @property
    def explanations(self) -> list[Explanation]:
        return [explain(update, "score", self.notation) for update in self.updates]

    @property
    def last_model(self) -> Model:
        return self.learner.model_of(self.updates[-1].after, self.learner.scaling)

    @property
    def real_updates(self) -> int:
        """How many steps move the weights because of an error."""
        return sum(bool(update.changed and update.errors.any()) for update in self.updates)

    @property
    def needs_calculator(self) -> bool:
        """Whether any answer has more than two decimals, or more than three digits."""
        parts = [(u.scores[0], u.errors[0], u.after.flat()) for u in self.updates]
        sizes = np.abs(np.concatenate([part for step in parts for part in step]))
        return not (
            is_multiple(sizes, 0.01)
            and is_multiple(sizes[sizes >= 10], 0.1)
            and is_multiple(sizes[sizes >= 100], 1)
            and sizes.max() < 1000
        )

    @property
    def fingerprint(self) -> bytes:
        """A value that is equal for two problems that ask for the same sums."""
        rows = np.array(self.rows)
        parts = self.learner.data.X[rows], self.learner.targets(rows), self.start.flat()
        return b"".join((part + 0.0).tobytes() for part in parts)

    def values(self) -> dict[str, Any]:
        """Its numbers, for JSON. A further setting is included only if it alters the steps."""
        learner, plain = self.learner, vars(Settings())
        names = {"l2", "l1", "decay", "target_offsets", "tie", "targets", "half"}
        further = {
            name: value
            for name, value in vars(learner.settings).items()
            if name in names - learner.unused_settings.keys() and value != plain[name]
        }
        if not learner.settings.learns_bias and "bias" not in learner.unused_settings:
            further |= {"fixed_bias": True} if learner.settings.bias else {"has_bias": False}
        return {
            "rule": learner.rule.name,
            "lr": learner.settings.lr,
            **further,
            "points": learner.data.X.tolist(),
            "labels": learner.data.y.tolist(),
            **_planes(self.start),
            "steps": [
                {
                    "row": int(update.rows[0]),
                    "scores": _listed(update.scores[0]),
                    "errors": _listed(update.errors[0]),
                    **_planes(update.after),
                }
                for update in self.updates
            ],
        }


def _planes(parameters: Parameters) -> dict[str, Any]:
    return {"weights": _listed(parameters.weights), "bias": _listed(parameters.bias)}


def _listed(values: np.ndarray) -> list[Any]:
    """As a student would write them: 0.3, and not 0.30000000000000004."""
    return (np.round(values, PLACES) + 0.0).tolist()

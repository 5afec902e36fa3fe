"""One version of a worksheet: a few points, a start, and the steps that the rule takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from linclass_gui.base.checks import whole_number
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.settings import EVEN, Settings
from linclass_gui.core.examples import Examples
from linclass_gui.core.layers import Layer, forward
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.parameters import Parameters
from linclass_gui.core.rules import find_rule
from linclass_gui.core.slope import learner_for
from linclass_gui.core.update import Update, one_step
from linclass_gui.data.dataset import Dataset

MOST_STEPS, MOST_UNITS = 20, 3
PLACES = 12  # Decimals beyond these are the rounding errors of binary arithmetic.
LARGEST_NUMBER = 1e9  # beyond it, a step is no longer one to work by hand


def is_plain(settings: Settings) -> bool:
    """Whether each step is plain descent of a linear model, on one point."""
    return not settings.hidden and settings.batch_size == 1 and settings.optimizer == "sgd"


def usual_steps(settings: Settings) -> int:
    """About a page of work. Momentum shows only from the second step on."""
    return 4 if is_plain(settings) else 2 if settings.optimizer == "momentum" else 1


def check_request(settings: Settings, steps: int) -> None:
    """Raise a LinclassError for what cannot go on paper, whatever the points."""
    whole_number("number of steps on a worksheet", steps, 1, MOST_STEPS)
    if settings.expand:
        raise LinclassError("A worksheet takes no extra features. Leave them out.")
    if len(settings.hidden) > 1 or sum(settings.hidden) > MOST_UNITS:
        raise LinclassError(f"A worksheet takes one layer of up to {MOST_UNITS} hidden units.")
    if settings.optimizer not in ("sgd", "momentum"):
        raise LinclassError("A worksheet takes plain gradient descent or momentum. Choose one.")
    if settings.hidden and not is_plain(settings.changed(hidden=())):
        raise LinclassError("A network's worksheet takes no batches or momentum. Leave them out.")
    if find_rule(settings.rule).learns_slope and settings.batch_size > 1:
        raise LinclassError("The slope rule's worksheet takes a batch size of 1.")
    if settings.class_weight != "none":
        raise LinclassError("A worksheet counts every point alike. Leave the class weights out.")
    if settings.threshold != EVEN:
        raise LinclassError("A worksheet's line is where the score is 0. Leave the threshold out.")


def paper_learner(data: Dataset, settings: Settings) -> Learner:
    """A learner that takes the points just as they are printed."""
    return learner_for(Examples.of(data), settings.changed(standardize=False))


def _checked_step(learner: Learner, old: Parameters, rows: np.ndarray, number: int) -> Update:
    """The step with this `number`, unless it leads to numbers that are too large."""
    with np.errstate(all="ignore"):
        update = one_step(learner, old, rows, number)
    is_taken = np.abs(update.scores).max() <= learner.score_limit
    if not (is_taken and np.abs(update.after.flat()).max() < LARGEST_NUMBER):
        raise LinclassError(
            f"By step {number} the weights are too large to work by hand. "
            "Lower the learning rate, or standardise the features."
        )
    return update


def is_short(*arrays: np.ndarray) -> bool:
    """Whether every number has at most two decimals, and at most three digits."""
    sizes = np.abs(np.concatenate([array.ravel() for array in arrays]))
    in_last_places = sizes / np.where(sizes >= 100, 1, np.where(sizes >= 10, 0.1, 0.01))
    return bool(sizes.max() < 1000 and np.abs(in_last_places - in_last_places.round()).max() < 1e-9)


def decimal_places(values: np.ndarray) -> int:
    """The most that any of some short numbers has."""
    hundredths = np.rint(100 * values)
    return 2 if (hundredths % 10).any() else 1 if (hundredths % 100).any() else 0


def needs_calculator(update: Update) -> bool:
    return not is_short(update.scores, update.errors, update.after.flat())


def points_with_errors(update: Update) -> int:
    """How many of a step's points move the weights."""
    return int(update.errors.any(axis=1).sum()) if update.changed else 0


def idle_units(update: Update) -> int:
    """How many hidden units have a derivative of 0, which leaves their weights as they were."""
    learner, activation = update.learner, update.learner.activation
    layers = forward(update.before.hidden, learner.inputs(update.rows), activation.function)
    return sum(int((activation.derivative(h) == 0).sum()) for h in layers[1:])


@dataclass(frozen=True, eq=False)
class Problem:
    """One version of a worksheet, with its answers. It knows nothing of how it is written out."""

    updates: list[Update]  # of a `paper_learner`
    remark: str = ""  # on how the points differ from their source's
    is_quiz: bool = False  # There is an update for each stage, and each has a start of its own.

    @classmethod
    def of(
        cls, learner: Learner, start: Parameters, batches: Sequence[np.ndarray], remark: str = ""
    ) -> "Problem":
        """The steps from a `start`, each on one batch of rows."""
        updates: list[Update] = []
        for number, rows in enumerate(batches, 1):
            old = updates[-1].after if updates else start
            updates.append(_checked_step(learner, old, rows, number))
        return cls(updates, remark)

    @property
    def learner(self) -> Learner:
        return self.updates[0].learner

    @property
    def start(self) -> Parameters:
        return self.updates[0].before

    @property
    def last_model(self) -> Model:
        return self.learner.model_of(self.updates[-1].after, self.learner.scaling)

    @property
    def real_updates(self) -> int:
        """How many times a point's error moves the weights."""
        return sum(map(points_with_errors, self.updates))

    @property
    def work(self) -> tuple[int, int]:
        """What equally hard problems share: their real updates, and their idle hidden units."""
        return self.real_updates, sum(map(idle_units, self.updates))

    @cached_property
    def needs_calculator(self) -> bool:
        return any(map(needs_calculator, self.updates))

    @property
    def fingerprint(self) -> bytes:
        """A value that is equal for two problems that ask for the same sums."""
        rows = np.concatenate([update.rows for update in self.updates])
        parts = self.learner.data.X[rows], self.learner.targets(rows), self.start.flat()
        return b"".join((part + 0.0).tobytes() for part in parts)

    def values(self) -> dict[str, Any]:
        """Its numbers, for JSON. A further setting is included only if it alters the steps."""
        learner, settings, plain = self.learner, self.learner.settings, vars(Settings())
        used = vars(settings).keys() - learner.unused_settings.keys()
        names = {"l2", "l1", "decay", "target_offsets", "tie", "targets", "half"}
        names |= {"batch_size", "reduction", "optimizer"}
        further = {
            name: value
            for name, value in vars(settings).items()
            if name in used & {"momentum", "activation"}
            or (name in used & names and value != plain[name])
        }
        if not settings.learns_bias and "bias" in used:
            further |= {"fixed_bias": True} if settings.bias else {"has_bias": False}
        return {
            "rule": learner.rule.name,
            "lr": settings.lr,
            **further,
            "points": learner.data.X.tolist(),
            "labels": learner.data.y.tolist(),
            **_parameter_values(self.start),
            "steps": [self._step_values(update) for update in self.updates],
        }

    def _step_values(self, update: Update) -> dict[str, Any]:
        has_batches = self.learner.settings.batch_size > 1
        samples = slice(None) if has_batches else 0
        own_start = {"step": update.step, "start": _parameter_values(update.before)}
        return {
            **(own_start if self.is_quiz else {}),
            "rows" if has_batches else "row": update.rows[samples].tolist(),
            "scores": _listed(update.scores[samples]),
            "errors": _listed(update.errors[samples]),
            **_parameter_values(update.after),
        }


def velocity_of(parameters: Parameters) -> Layer | None:
    """What momentum keeps for a linear model's weights and biases, once it has taken a step."""
    if not (parameters.state and parameters.state[-1][0]):
        return None
    (of_weights,), (of_bias,) = parameters.state[-1]
    return Layer(of_weights, of_bias)


def _parameter_values(parameters: Parameters) -> dict[str, Any]:
    *hidden, values = map(_layer_values, parameters.layers)
    if hidden:
        values["layers"] = hidden
    if velocity := velocity_of(parameters):
        values["velocity"] = _layer_values(velocity)
    return values


def _layer_values(layer: Layer) -> dict[str, Any]:
    return {"weights": _listed(layer.weights), "bias": _listed(layer.bias)}


def _listed(values: np.ndarray) -> list[Any]:
    """As a student would write them: 0.3, and not 0.30000000000000004."""
    return (np.round(values, PLACES) + 0.0).tolist()

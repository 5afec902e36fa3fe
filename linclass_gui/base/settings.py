"""The frozen settings of a training run, and checks of the values that users give."""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError

ORDERS = {"listed": "As listed", "shuffle-once": "Shuffled once", "shuffle": "Shuffled each epoch"}
STARTS = {"zero": "Zero weights", "random": "Random weights"}
CONFIDENCES = {"score": "Score", "distance": "Distance"}

MAX_EPOCHS = 1_000_000
MAX_BATCH = 2_000_000
MAX_SEED = 2**31 - 1
MAX_LAYERS = 3
MAX_UNITS = 256  # in a layer
MAX_VALUE = 1e100  # beyond it, the square of a score would overflow
EVEN = 0.5  # the threshold that favours neither class
SHAPE = ("expand", "hidden", "activation")  # the settings of what comes before the planes
_NONE = ("", "none")


@dataclass(frozen=True)
class Settings:
    """Everything but the data that decides a run. Its values are checked as it is made."""

    rule: Any = "softmax"  # a name or a Rule, which `find_rule` checks
    lr: float = 0.1
    epochs: int = 30
    batch_size: int = 1
    l2: float = 0.0
    order: str = "shuffle"
    seed: int = 0
    start: str = "zero"
    standardize: bool = True
    confidence: str = "score"
    test_share: float = 0.2
    slope: float = 0.5
    target_offsets: tuple[float, ...] = ()
    l1: float = 0.0
    decay: float = 0.0  # the rate at step t is lr / t^decay
    bias: bool = True
    threshold: float = 0.5  # with two classes, the probability above which the second wins
    split_seed: int | None = None  # draws the test rows in place of `seed`, where runs share them
    expand: tuple[str, ...] = ()  # the names of extra features, which `learner_for` checks
    hidden: tuple[int, ...] = ()  # the units in each hidden layer
    activation: str = "tanh"  # of the hidden units, which `learner_for` checks

    def __post_init__(self) -> None:
        offsets = () if self.target_offsets is None else self.target_offsets
        if not isinstance(offsets, Collection) or len(offsets) > 2:
            raise LinclassError("The target offsets must be one number for each class.")
        if self.standardize not in (True, False):
            raise LinclassError("Standardize must be true or false.")
        if self.bias not in (True, False):
            raise LinclassError("Bias must be true or false.")
        if self.split_seed is not None:
            whole_number("seed of the split", self.split_seed, 0, MAX_SEED)
        checked = {
            "order": one_of("order", self.order, ORDERS),
            "start": one_of("start", self.start, STARTS),
            "confidence": one_of("confidence", self.confidence, CONFIDENCES),
            "lr": number("learning rate", self.lr, 0, math.inf),
            "l2": number("L2 penalty", self.l2, 0, MAX_VALUE),
            "test_share": number("test share", self.test_share, 0, 0.99),
            "slope": number("first slope", self.slope),
            "target_offsets": tuple(number("target offset", offset) for offset in offsets),
            "epochs": whole_number("number of epochs", self.epochs, 1, MAX_EPOCHS),
            "batch_size": whole_number("batch size", self.batch_size, 1, MAX_BATCH),
            "seed": whole_number("seed", self.seed, 0, MAX_SEED),
            "standardize": bool(self.standardize),
            "l1": number("L1 penalty", self.l1, 0, MAX_VALUE),
            "decay": number("decay", self.decay, 0, 10),
            "bias": bool(self.bias),
            "threshold": checked_threshold(self.threshold),
            "expand": tuple(dict.fromkeys(str(name).lower() for name in _items(self.expand))),
            "hidden": _layer_sizes(self.hidden),
            "activation": str(self.activation).lower(),
        }
        if self.lr == 0:
            raise LinclassError("The learning rate must be above 0, or nothing is learnt.")
        vars(self).update(checked)

    @property
    def offsets(self) -> np.ndarray:
        """The target offsets of two classes, with 0 for any that is not given."""
        return np.array([*self.target_offsets, 0.0, 0.0][:2])

    @property
    def split(self) -> tuple[float, int]:
        """The share of test rows, and the seed that draws them."""
        return self.test_share, self.seed if self.split_seed is None else self.split_seed

    @property
    def shape(self) -> tuple[tuple[str, ...], tuple[int, ...], str]:
        """The settings that decide what comes between a point and the planes."""
        return self.expand, self.hidden, self.activation if self.hidden else ""

    @property
    def is_linear(self) -> bool:
        return not (self.expand or self.hidden)

    def rate_at(self, step: int) -> float:
        """The rate that a step uses, counting steps from 1. With no decay it is always `lr`."""
        return self.lr / step**self.decay

    def changed(self, /, **changes: Any) -> "Settings":
        for name in changes:
            one_of("setting", name, SETTING_NAMES)
        return replace(self, **changes)


SETTING_NAMES = tuple(field.name for field in fields(Settings))


def one_of(what: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise LinclassError(f"There is no {what} “{value}”. Choose from {', '.join(choices)}.")
    return value


def number(what: str, value: object, low: float = -MAX_VALUE, high: float = MAX_VALUE) -> float:
    if not isinstance(value, Real) or not -1e308 <= float(value) <= 1e308:
        raise LinclassError(f"The {what} must be a finite number, not “{value}”.")
    if not low <= float(value) <= high:
        bound = f"at least {low:g}" if float(value) < low else f"at most {high:g}"
        raise LinclassError(f"The {what} must be {bound}, not {value}.")
    return float(value)


def checked_threshold(value: object, classes: int = 2) -> float:
    threshold = number("threshold", value)
    if not 0 < threshold < 1:
        raise LinclassError(
            f"The threshold is a probability: it must be above 0 and below 1, not {value}."
        )
    if classes != 2 and threshold != EVEN:
        raise LinclassError(
            f"A threshold chooses between two classes, not {classes:,}. "
            "Train on two, or leave the threshold out."
        )
    return threshold


def _items(value: Any) -> list[Any]:
    """The items of a list, or of text such as "8,8" or "squares+sines". One alone will do."""
    if isinstance(value, str):
        return [
            word for word in re.split(r"[\s,;+×]+|(?<=\d)x", value.lower()) if word not in _NONE
        ]
    if isinstance(value, np.ndarray):
        value = value.tolist()
    return list(value) if isinstance(value, Iterable) else [] if value is None else [value]


def _layer_sizes(value: object) -> tuple[int, ...]:
    sizes = [
        int(n) if isinstance(n, str) and re.fullmatch(r"\d{1,9}", n) else n for n in _items(value)
    ]
    if sizes == [0]:
        return ()
    if len(sizes) > MAX_LAYERS:
        raise LinclassError(
            f"A network may have up to {MAX_LAYERS} hidden layers, not {len(sizes)}."
        )
    return tuple(whole_number("number of units in a layer", size, 1, MAX_UNITS) for size in sizes)


def whole_number(what: str, value: object, low: int, high: int) -> int:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise LinclassError(
            f"The {what} must be a whole number from {low:,} to {high:,}, not {value}."
        )
    return int(value)

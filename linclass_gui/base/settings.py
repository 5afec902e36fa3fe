"""The table of settings: everything but the data that decides a run.

A setting is described once, here. Its flag, its control in the window, its key in a lesson, its
form in `--vary` and its place in a saved run all come from that description.
"""

import math
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from linclass_gui.base.checks import (
    Kind,
    LayerSizes,
    LowAndHigh,
    NumberPerClass,
    OneOf,
    OnOff,
    RealNumber,
    Registered,
    RegisteredList,
    WholeNumber,
    one_of,
)
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.start import STARTS, GivenStart, StartKind

ORDERS = {"listed": "As listed", "shuffle-once": "Shuffled once", "shuffle": "Shuffled each epoch"}
TIES = {
    "auto": "As the rule has it",
    "mistake": "A mistake",
    "positive": "The second class",
    "negative": "The first class",
}
CLASS_WEIGHTS = {"none": "None", "balanced": "Balanced"}
REDUCTIONS = {"mean": "The mean", "sum": "The sum"}
CONFIDENCES = {"score": "Score", "distance": "Distance"}

MAX_EPOCHS = 1_000_000
MAX_SEED = 2**31 - 1
MAX_LAYERS = 3
MAX_UNITS = 256  # in a layer
EVEN = 0.5  # the threshold that favours neither class


class Split(NamedTuple):
    """The shares of the rows to hold out, and the seed that draws them."""

    test_share: float
    seed: int
    validation_share: float = 0.0  # of the rows that the test leaves


@dataclass(frozen=True)
class Setting:
    """The description of one setting."""

    kind: Kind
    title: str  # as it reads in a sentence
    help: str
    # Where its control stands: beside the rule, with the model's shape, under More settings,
    # among the conventions, or in a place of its own.
    group: Literal["main", "shape", "more", "conventions", "own"] = "more"
    # What a change in mid-run does: it starts the run again, applies to the steps that follow,
    # or alters no step at all.
    effect: Literal["restart", "later steps", "no step"] = "later steps"
    # What a run must have for the setting to make any difference.
    needs: str = ""  # one of those that `Learner.unused_settings` knows
    off: Any = None  # the value that asks for nothing, and so suits a run that lacks those needs
    label: str = ""  # of its control, where the title will not do
    plural: str = ""  # as in "three learning rates", where adding an s will not do
    run_name: str = ""  # of a compared run, with {} for the value; for a switch, "if on|if off"
    to_compare: tuple[Any, ...] = ()  # values that Compare offers


def setting(default: Any, kind: Kind, title: str, help: str, **details: Any) -> Any:
    description = Setting(kind, title, help, **({"off": default} | details))
    return field(default=default, metadata={"setting": description})


@dataclass(frozen=True)
class Settings:
    """A value for every setting. They are checked as it is made, and never change."""

    rule: Any = setting(  # a name, or a Rule of one's own
        "softmax",
        Registered(),
        "rule",
        "How the weights learn. A new rule brings a rate that suits it",
        group="main",
        effect="restart",
        run_name="{}",
        to_compare=("perceptron", "hinge", "logistic"),
    )
    lr: float = setting(
        0.1,
        RealNumber(0, math.inf, exclusive=True, logarithmic=True),
        "learning rate",
        "How far each step moves the weights",
        group="main",
        run_name="rate {}",
    )
    epochs: int = setting(
        30,
        WholeNumber(1, MAX_EPOCHS, logarithmic=True),
        "number of epochs",
        "How many times training goes through the points",
        group="main",
        effect="no step",
        label="Epochs",
        plural="numbers of epochs",
        run_name="{} epochs",
        to_compare=(1, 5, 25),
    )

    expand: tuple[str, ...] = setting(
        (),
        RegisteredList(),
        "extra features",
        "Fixed formulas of the data's columns, with which a boundary can curve",
        group="shape",
        effect="restart",
        needs="weights",
        plural="sets of features",
        run_name="extra: {}",
        to_compare=((), ("product",), ("radius",)),
    )
    hidden: tuple[int, ...] = setting(
        (),
        LayerSizes(MAX_LAYERS, MAX_UNITS),
        "hidden units",
        "The units in each hidden layer, such as 4 or 8,8",
        group="shape",
        effect="restart",
        needs="weights",
        plural="numbers of hidden units",
        run_name="hidden units: {}",
        to_compare=((), (2,), (8,)),
    )
    activation: str = setting(
        "tanh",
        Registered(),
        "activation",
        "The function that each hidden unit applies to its sum",
        group="shape",
        effect="restart",
        needs="hidden units",
        run_name="{}",
    )

    standardize: bool = setting(
        True,
        OnOff(),
        "standardising",
        "Train on (x − mean) ÷ standard deviation, so that one rate suits every feature",
        needs="weights",
        off=False,
        label="Standardise features",
        plural="scalings",
        run_name="standardised|not scaled",
        to_compare=(False, True),
    )
    bias: bool | str = setting(
        True,
        OnOff(third="fixed"),
        "bias",
        "The bias lets a line leave the origin. Without it, standardising takes away no mean. "
        "A fixed one keeps its starting value",
        effect="restart",
        needs="weights",
        off=False,
        label="Learn a bias",
        plural="kinds of line",
        run_name="with a bias|no bias",
        to_compare=(True, False),
    )
    slope: float = setting(
        0.5,
        RealNumber(),
        "first slope",
        "The slope m that the slope rule starts with",
        effect="restart",
        needs="slope",
        label="First m",
        run_name="first m {}",
        to_compare=(0.0, 1.0, 5.0),
    )
    target_offsets: tuple[float, ...] = setting(
        (),
        NumberPerClass(),
        "target offsets",
        "What the slope rule adds to each class's y, so that the line aims just past its points",
        group="own",
        needs="slope",
        plural="sets of offsets",
        run_name="offsets {}",
    )
    batch_size: int = setting(
        1,
        WholeNumber(1, 2_000_000, logarithmic=True),
        "batch size",
        "How many samples are averaged into one step",
        run_name="batches of {}",
        to_compare=(1, 8, 64),
    )
    l2: float = setting(
        0.0,
        RealNumber(0, logarithmic=True),
        "L2 penalty",
        "Each step first shrinks the weights by rate × L2",
        needs="weights",
        plural="L2 penalties",
        run_name="L2 {}",
        to_compare=(0.0, 0.01, 0.3),
    )
    l1: float = setting(
        0.0,
        RealNumber(0, logarithmic=True),
        "L1 penalty",
        "Each step ends by moving every weight towards 0 by rate × L1. With large batches, weights "
        "that help little rest at exactly 0",
        needs="weights",
        plural="L1 penalties",
        run_name="L1 {}",
        to_compare=(0.0, 0.01, 0.1),
    )
    decay: float = setting(
        0.0,
        RealNumber(0, 10),
        "decay",
        "Step t uses rate ÷ t^decay, so that the rate falls as training goes on. Try 0.5",
        label="Rate decay",
        to_compare=(0.0, 0.25, 0.5),
    )
    optimizer: str = setting(
        "sgd",
        Registered(),
        "optimiser",
        "How a step turns the gradient into a change of the weights. A new one brings a rate",
        effect="restart",
        needs="weights",
        run_name="{}",
    )
    momentum: float = setting(
        0.9,
        RealNumber(0, 0.9999),
        "momentum",
        "The share of its velocity that momentum keeps at each step. It is Adam's β₁ too",
        needs="an optimiser",
        to_compare=(0.0, 0.5, 0.9),
    )
    class_weight: str = setting(
        "none",
        OneOf(CLASS_WEIGHTS),
        "class weights",
        "Balanced weights multiply a sample's error by rows ÷ (classes × rows of its class), so "
        "that a rare class counts as much as a common one",
        needs="weights",
        plural="kinds of class weights",
        run_name="class weights: {}",
    )
    test_share: float = setting(
        0.2,
        RealNumber(0, 0.99),
        "test share",
        "The share of each class to hold out, such as 0.2",
        effect="restart",
        needs="a drawn split",
        off=None,
        to_compare=(0.2, 0.5, 0.9),
    )
    validation_share: float = setting(
        0.0,
        RealNumber(0, 0.99),
        "validation share",
        "The share of the training rows to hold out for choosing settings, such as 0.2",
        effect="restart",
        needs="drawn validation rows",
        to_compare=(0.1, 0.2, 0.5),
    )
    hide_test: bool = setting(
        False,
        OnOff(),
        "hiding of test scores",
        "Show no score on the test rows, until your choices are made and you turn this off",
        effect="no step",
        label="Hide test scores",
        run_name="test hidden|test shown",
    )
    seed: int = setting(
        0,
        WholeNumber(0, MAX_SEED),
        "seed",
        "Decides the order, the random start and the test split",
        effect="restart",
        label="Training seed",
        to_compare=(0, 1, 2),
    )
    split_seed: int | None = setting(
        None,
        WholeNumber(0, MAX_SEED),
        "seed of the split",
        "Draws the test rows in place of the seed, so that runs with other seeds can share them",
        group="own",
        effect="restart",
        needs="any drawn rows",
        plural="splits",
        run_name="split {}",
    )
    order: str = setting(
        "shuffle",
        OneOf(ORDERS),
        "order",
        "The order in which the samples come",
        run_name="{}",
    )
    start: str | GivenStart = setting(
        "auto",
        StartKind(STARTS),
        "start",
        "The weights at step 0. Unless you choose, they are zero, or random for a network. To give "
        "them, list the weights and then the bias, as in 0.2,-0.5,0.1, or name a JSON file",
        effect="restart",
        needs="weights",
        run_name="{}",
        to_compare=("zero", "random"),
    )
    confidence: str = setting(
        "score",
        OneOf(CONFIDENCES),
        "confidence",
        "What the classes compete on: the score, or that ÷ the length of the weight vector",
        effect="no step",
        plural="kinds of confidence",
        run_name="by {}",
    )
    threshold: float = setting(
        EVEN,
        RealNumber(0, 1, exclusive=True),
        "threshold",
        "With two classes, the probability above which the second wins",
        group="own",
        effect="no step",
        needs="two classes",
        to_compare=(0.1, 0.5, 0.9),
    )

    tie: str = setting(
        "auto",
        OneOf(TIES),
        "tie",
        "What a perceptron makes of a score of exactly 0",
        group="conventions",
        effect="restart",
        needs="a tie",
        label="A score of 0 is",
        plural="meanings of a tie",
        to_compare=("mistake", "positive", "negative"),
    )
    targets: tuple[float, ...] = setting(
        (),
        LowAndHigh(),
        "targets",
        "The outputs that are wanted for the other classes and for a point's own, such as 0,1",
        group="conventions",
        effect="restart",
        needs="a choice of targets",
        label="Targets",
        plural="pairs of targets",
        to_compare=((0.0, 1.0), (0.1, 0.9)),
    )
    half: bool = setting(
        True,
        OnOff(),
        "half",
        "Whether the squared error has a ½ before it. Without that, each step is twice as long",
        group="conventions",
        needs="squared error",
        label="Halve the squared error",
        plural="squared errors",
        run_name="with the ½|no ½",
        to_compare=(True, False),
    )
    reduction: str = setting(
        "mean",
        OneOf(REDUCTIONS),
        "reduction",
        "Whether a batch moves the weights by the mean of its samples' updates, or by their sum",
        group="conventions",
        needs="weights",
        label="A batch adds",
        run_name="{} of a batch",
    )

    def __post_init__(self) -> None:
        values = vars(self)
        for name, description in SETTINGS.items():
            if values[name] is not getattr(Settings, name):  # A default needs no check.
                values[name] = description.kind.check(description.title, values[name])

    def changed(self, /, **changes: Any) -> "Settings":
        for name in changes:
            one_of("setting", name, SETTINGS)
        return replace(self, **changes)

    def differences(self, other: "Settings") -> set[str]:
        """The names of the settings whose values are not those of `other`."""
        return {name for name, value in vars(self).items() if vars(other)[name] != value}

    def rate_at(self, step: int) -> float:
        """The rate that a step uses, counting steps from 1. With no decay it is always `lr`."""
        return self.lr / step**self.decay

    @property
    def offsets(self) -> np.ndarray:
        """The target offsets of two classes, with 0 for any that is not given."""
        return np.array([*self.target_offsets, 0.0, 0.0][:2])

    @property
    def split(self) -> Split:
        seed = self.seed if self.split_seed is None else self.split_seed
        return Split(self.test_share, seed, self.validation_share)

    @property
    def shape(self) -> tuple[tuple[str, ...], tuple[int, ...], str]:
        """The settings that decide what comes between a point and the output layer."""
        return self.expand, self.hidden, self.activation if self.hidden else ""

    @property
    def is_linear(self) -> bool:
        return not (self.expand or self.hidden)

    @property
    def learns_bias(self) -> bool:
        """Whether steps change the bias. There may also be none, or a fixed one."""
        return self.bias is True

    @property
    def is_given_problem(self) -> bool:
        """Whether it is set as a book or an exam sets it: given weights, and the rows as listed."""
        is_given = isinstance(self.start, GivenStart)
        return is_given and self.order == "listed" and not self.standardize

    @property
    def starts_at_random(self) -> bool:
        """Whether the first weights are random. A network's are, unless another start is chosen."""
        return self.start == "random" or (self.start == "auto" and bool(self.hidden))


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Settings)}
SHAPE = tuple(name for name, each in SETTINGS.items() if each.group == "shape")


def checked_threshold(value: object, classes: int) -> float:
    threshold = SETTINGS["threshold"].kind.check("threshold", value)
    if classes != 2 and threshold != EVEN:
        raise LinclassError(
            f"A threshold chooses between two classes, not {classes:,}. "
            "Train on two, or leave the threshold out."
        )
    return threshold

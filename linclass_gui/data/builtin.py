"""The datasets that ship with linclass: small tables, and seeded sets of points in the plane."""

import csv
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from linclass_gui.base.bundled import RESOURCES
from linclass_gui.base.checks import number, whole_number
from linclass_gui.base.settings import MAX_SEED, Settings
from linclass_gui.base.start import GivenStart
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.limits import MAX_ROWS

OPENING = "iris-pair"  # what the first launch shows


@dataclass(frozen=True)
class Part:
    """Some features and classes of another bundled set."""

    whole: str
    features: tuple[int, ...]
    classes: tuple[int, ...]
    link: str  # the words that lead to the whole set


@dataclass(frozen=True)
class BundledSet:
    """A file in `resources/datasets`: features, then the label, then perhaps a `set` column."""

    title: str
    description: str
    suggested: Settings
    axes: tuple[int, int] = (0, 1)
    image_shape: tuple[int, int, int] | None = None
    part_of: Part | None = None  # It then has no file of its own.


def _slope(lr: float, epochs: int) -> Settings:
    return Settings("slope", lr, epochs, order="listed", standardize=False, test_share=0.0)


BUNDLED = {
    "fruit": BundledSet(
        "Six fruit",
        "Three apples and three bananas to learn from, and six more to test on.",
        _slope(0.05, 5),
    ),
    "fruit-pair": BundledSet(
        "An apple and a banana",
        "One apple and one banana. Try rate 1, and each wipes out what the other taught.",
        _slope(0.5, 1),
    ),
    "miles": BundledSet(
        "Kilometres to miles",
        "One class, so the line predicts instead of parting: m tends to 0.62137.",
        _slope(0.5, 5),
    ),
    "iris-pair": BundledSet(
        "Two irises",
        "100 flowers of two species, and the size of their petals. One line can part them.",
        # With this start and seed, each of the first five steps leaves fewer points wrong.
        Settings(
            "perceptron",
            epochs=5,
            standardize=False,
            test_share=0.0,
            seed=3424,
            start=GivenStart(weights=((5.0, 6.0),), bias=(-35.0,)),
        ),
        part_of=Part("iris", features=(2, 3), classes=(0, 1), link="All three species"),
    ),
    "iris": BundledSet(
        "Iris",
        "Fisher's 150 flowers of three species. Setosa stands apart; the other two overlap.",
        Settings(start="random"),
        axes=(2, 3),
    ),
    "penguins": BundledSet(
        "Penguins",
        "342 penguins of three species from the Palmer Archipelago, measured four ways.",
        Settings(start="random", epochs=20),
    ),
    "wine": BundledSet(
        "Wine",
        "178 Italian wines of three cultivars, with 13 features on very different scales.",
        Settings(start="random", lr=0.05),
        axes=(0, 6),
    ),
    "digits": BundledSet(
        "Digits (8×8)",
        "1,797 handwritten digits of 8×8 pixels. An image is a point with 64 features.",
        Settings(lr=0.05, epochs=10),
        image_shape=(8, 8, 1),
    ),
}


def read_bundled(name: str) -> Dataset:
    """The table `name`. A title such as "mass (g)" gives a feature's name and unit."""
    entry = BUNDLED[name]
    if part := entry.part_of:
        data = read_bundled(part.whole).with_features(part.features).with_classes(part.classes)
        return replace(data, name=name, description=entry.description, suggested=entry.suggested)
    with (RESOURCES / "datasets" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    cells = np.array(rows, object)
    own_test = header[-1] == "set"
    label = len(header) - 1 - own_test
    titles = [title.removesuffix(")").partition(" (") for title in header[:label]]
    return replace(
        Dataset.from_arrays(cells[:, :label], cells[:, label], [title[0] for title in titles]),
        units=tuple(title[2] for title in titles),
        is_test=cells[:, -1] == "test",
        own_test=own_test,
        name=name,
        label_name=header[label],
        description=entry.description,
        suggested=entry.suggested,
        axes=entry.axes,
        image_shape=entry.image_shape,
    )


# Generated sets, each made to show one thing

# Where each row would lie without noise, (rows, 2), and its class.
Centres = Callable[[np.ndarray, np.random.RandomState], tuple[np.ndarray, np.ndarray]]

MAX_NOISE = 10.0
_CORNERS = [(-3, 3), (3, 3), (3, -3), (-3, -3)]


def _clusters(centres: list[tuple[int, int]], classes: int) -> Centres:
    return lambda rows, _: (np.array(centres, float)[rows % len(centres)], rows % classes)


def _rings(rows: np.ndarray, random: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    labels = rows % 2
    angle = random.uniform(0, 2 * np.pi, len(rows))
    radius = np.where(labels == 0, 1.5, 4.0)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]), labels


def _rare(rows: np.ndarray, _: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    labels = (rows % 20 == 1).astype(int)
    return np.array([(0.0, 0.0), (1.0, 1.0)])[labels], labels


def _long(rows: np.ndarray, _: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    side = 2 * (rows % 2) - 1
    return np.column_stack([side / 2, side + np.linspace(-4, 4, len(rows))]), rows % 2


def _truth_table(outputs: list[int]) -> Centres:
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)], float)
    return lambda rows, _: (corners[rows % 4], np.array(outputs)[rows % 4])


def _moons(rows: np.ndarray, random: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    labels, angle = rows % 2, random.uniform(0, np.pi, len(rows))
    upper = np.column_stack([3 * np.cos(angle) - 1.5, 3 * np.sin(angle) - 0.75])
    return np.where(labels[:, None] == 0, upper, -upper), labels


def _spirals(rows: np.ndarray, _: np.random.RandomState) -> tuple[np.ndarray, np.ndarray]:
    """Two arms of one and a half turns, opposite each other."""
    labels, along = rows % 2, (rows // 2) / max(1, len(rows) // 2 - 1)
    angle, radius = 3 * np.pi * along + np.pi * labels, 0.5 + 4.5 * along
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]), labels


_ON_PAPER = Settings("perceptron", 1.0, 20, order="listed", standardize=False, test_share=0.0)


def _settings(rule: str, lr: float = 0.1, confidence: str = "score") -> Settings:
    """Unscaled, so that a step can be checked straight from the plot's coordinates."""
    return Settings(rule, lr, 20, start="random", standardize=False, confidence=confidence)


@dataclass(frozen=True)
class GeneratedSet:
    """A set of points scattered round a `layout`, with its usual size and noise."""

    title: str
    description: str
    layout: Centres
    size: int
    noise: float
    suggested: Settings
    classes: tuple[str, ...] = ("A", "B")


GENERATORS = {
    "blobs": GeneratedSet(
        "Two blobs",
        "Two groups with a gap between them, so the perceptron is sure to find a line.",
        _clusters([(1, 4), (4, 1)], 2),
        size=60,
        noise=0.8,
        suggested=_settings("perceptron"),
    ),
    "overlap": GeneratedSet(
        "Overlapping blobs",
        "Two groups that mix, so the best line still makes mistakes.",
        _clusters([(-1, -1), (1, 1)], 2),
        size=120,
        noise=1.2,
        suggested=_settings("logistic", 0.02),
    ),
    "long": GeneratedSet(
        "Long blobs",
        "One feature spreads far more than the other, so the loss is a long valley: see Descent.",
        _long,
        size=120,
        noise=0.5,
        suggested=_settings("delta", 0.27).changed(batch_size=1000, epochs=30, momentum=0.5),
    ),
    "rare": GeneratedSet(
        "A rare class",
        "One point in 20 is B, so never saying B is 95% right. A lower threshold finds them.",
        _rare,
        size=500,
        noise=1.2,
        suggested=_settings("logistic", 0.02),
    ),
    "clouds": GeneratedSet(
        "Four clouds",
        "Four classes, each parted from the rest by its own line. The largest distance wins.",
        _clusters(_CORNERS, 4),
        size=120,
        noise=0.7,
        suggested=_settings("logistic", confidence="distance"),
        classes=("A", "B", "C", "D"),
    ),
    "and": GeneratedSet(
        "AND",
        "A truth table of four rows: true only where both inputs are 1. Work it out on paper.",
        _truth_table([0, 0, 0, 1]),
        size=4,
        noise=0.0,
        suggested=_ON_PAPER,
        classes=("false", "true"),
    ),
    "or": GeneratedSet(
        "OR",
        "A truth table of four rows: true where either input is 1. Work it out on paper.",
        _truth_table([0, 1, 1, 1]),
        size=4,
        noise=0.0,
        suggested=_ON_PAPER,
        classes=("false", "true"),
    ),
    "xor": GeneratedSet(
        "XOR",
        "Opposite corners share a class, and no line can part them.",
        _clusters(_CORNERS, 2),
        size=80,
        noise=0.7,
        suggested=_settings("perceptron"),
    ),
    "rings": GeneratedSet(
        "Rings",
        "One class surrounds the other: easy for the eye, impossible for a line.",
        _rings,
        size=120,
        noise=0.3,
        suggested=_settings("logistic", 0.02),
    ),
    "moons": GeneratedSet(
        "Moons",
        "Two arcs that hook into each other. A line comes close, and a curve gets there.",
        _moons,
        size=120,
        noise=0.3,
        suggested=_settings("logistic", 0.02),
    ),
    "spirals": GeneratedSet(
        "Spirals",
        "Two arms wound round each other. It takes a network with many hidden units.",
        _spirals,
        size=200,
        noise=0.08,
        suggested=_settings("logistic", 0.02),
    ),
    "empty": GeneratedSet(
        "Empty plane",
        "Choose a class, and click to draw points of your own.",
        _clusters([(0, 0)], 2),
        size=0,
        noise=2.0,
        suggested=_settings("perceptron").changed(test_share=0.0),
    ),
}


def generate(
    name: str, size: int | None = None, noise: float | None = None, seed: int | None = None
) -> Dataset:
    """The set `name`. Saved lessons count on its points, so they must never change."""
    kind = GENERATORS[name]
    size = whole_number("size", kind.size if size is None else size, 0, MAX_ROWS)
    noise = number("noise", kind.noise if noise is None else noise, 0, MAX_NOISE)
    seed = whole_number("data's seed", seed or 0, 0, MAX_SEED)
    random = np.random.RandomState(seed)
    places, labels = kind.layout(np.arange(size), random)
    # A normal scatter cut off at 2.5 deviations, so that a set meant to be separable always is.
    radius = np.sqrt(-2 * np.log1p(random.uniform(0, 1, size) * np.expm1(-(2.5**2) / 2)))
    scatter = noise * radius * np.exp(1j * random.uniform(0, 2 * np.pi, size))
    points = places + np.column_stack([scatter.real, scatter.imag])
    return Dataset(
        points.round(2 if size <= 1000 else 5),
        labels,
        ("x1", "x2"),
        kind.classes,
        np.zeros(size, bool),
        name=name,
        description=kind.description,
        suggested=kind.suggested,
        recipe=(size, noise, seed),
    )

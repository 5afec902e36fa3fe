"""The worked examples and real tables that ship with linclass."""

import csv
from dataclasses import dataclass, replace

import numpy as np

from linclass_gui.base.bundled import RESOURCES
from linclass_gui.base.settings import Settings
from linclass_gui.data.dataset import Dataset


@dataclass(frozen=True)
class Bundled:
    """A file in `resources/datasets`: features, then the label, then perhaps a `set` column."""

    title: str
    description: str
    suggested: Settings
    axes: tuple[int, int] = (0, 1)
    image_shape: tuple[int, int, int] | None = None


def _slope(lr: float, epochs: int) -> Settings:
    return Settings("slope", lr, epochs, order="listed", standardize=False, test_share=0.0)


BUNDLED = {
    "fruit": Bundled(
        "Six fruit",
        "Three apples and three bananas to learn from, and six more to test on.",
        _slope(0.05, 5),
    ),
    "fruit-pair": Bundled(
        "An apple and a banana",
        "One apple and one banana. Try rate 1, and each wipes out what the other taught.",
        _slope(0.5, 1),
    ),
    "miles": Bundled(
        "Kilometres to miles",
        "One class, so the line predicts instead of parting: m tends to 0.62137.",
        _slope(0.5, 5),
    ),
    "iris": Bundled(
        "Iris",
        "Fisher's 150 flowers of three species. Setosa stands apart; the other two overlap.",
        Settings(start="random"),
        axes=(2, 3),
    ),
    "penguins": Bundled(
        "Penguins",
        "342 penguins of three species from the Palmer Archipelago, measured four ways.",
        Settings(start="random", epochs=20),
    ),
    "wine": Bundled(
        "Wine",
        "178 Italian wines of three cultivars, with 13 features on very different scales.",
        Settings(start="random", lr=0.05),
        axes=(0, 6),
    ),
    "digits": Bundled(
        "Digits (8×8)",
        "1,797 handwritten digits of 8×8 pixels. An image is a point with 64 features.",
        Settings(lr=0.05, epochs=10),
        image_shape=(8, 8, 1),
    ),
}


def read_bundled(name: str) -> Dataset:
    entry = BUNDLED[name]
    with (RESOURCES / "datasets" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    cells = np.array(rows)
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

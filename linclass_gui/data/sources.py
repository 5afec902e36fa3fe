"""Turn a source's name into a dataset."""

from linclass_gui.data.builtin import BUNDLED, read_bundled
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.generated import GENERATORS, generate
from linclass_gui.data.names import Choices, find_all, folded
from linclass_gui.errors import LinclassError
from linclass_gui.settings import one_of

TITLES = {name: entry.title for group in (BUNDLED, GENERATORS) for name, entry in group.items()}


def load(
    source: str,
    *,
    features: Choices | None = None,
    classes: Choices | None = None,
    size: int | None = None,
    noise: float | None = None,
    seed: int | None = None,
) -> Dataset:
    """Load a built-in dataset by name.

    `features` and `classes` choose by name, or by number from 1.
    `size`, `noise` and `seed` shape a generated set.
    """
    name = one_of("dataset", folded(source), TITLES)
    if name in GENERATORS:
        data = generate(name, size, noise, seed)
    elif (size, noise, seed) != (None, None, None):
        raise LinclassError(f"Size, noise and seed shape only these sets: {', '.join(GENERATORS)}.")
    else:
        data = read_bundled(name)
    return narrowed(data, features, classes)


def narrowed(data: Dataset, features: Choices | None, classes: Choices | None) -> Dataset:
    if features is not None:
        data = data.with_features(find_all("feature", features, data.feature_names))
    if classes is not None:
        data = data.with_classes(find_all("class", classes, data.class_names))
    return data

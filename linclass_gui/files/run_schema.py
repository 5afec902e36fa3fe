"""The newest format of a saved run, which docs/formats.md describes, and migrations to it.

msgspec checks a file against these classes. A key with a default may be missing from the file, so a
new setting or an optional key needs no new version. Any other change needs a migration.
"""

from collections.abc import Callable, Iterator
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct, field

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.settings import Split
from linclass_gui.data.dataset import Reading
from linclass_gui.runs.experiment import MOST_RUNS

VERSION = 3

Values = dict[str, Any]
Index = Annotated[int, Meta(ge=0, le=2**31)]
Step = Annotated[int, Meta(ge=0, le=10**15)]


class SavedLayer(Struct):
    weights: np.ndarray
    bias: np.ndarray


class SavedModel(SavedLayer, kw_only=True):
    """The output layer's weights and biases, and any hidden `layers`."""

    layers: list[SavedLayer] = field(default_factory=list)


class SavedCheckpoints(SavedModel, kw_only=True):
    """Each array is a stack, with an entry for each of the `steps`."""

    steps: list[Step]
    last_changes: list[Step]
    updates: list[Step | None] = field(default_factory=list)
    optimizer_state: list[SavedLayer] = field(default_factory=list)


class SavedSegment(SavedModel, kw_only=True):
    table: Index
    features: tuple[Index, ...]
    settings: Values
    first_step: Step
    epoch: Index
    place: Index
    forced_row: Index | None
    by_hand: bool
    kept_planes: list[tuple[Index, np.ndarray]]
    optimizer_state: list[SavedLayer] = field(default_factory=list)
    state_steps: Step = 0
    compiled: bool | None  # None leaves the choice to the data and the model
    inexact_until: Step = 0
    curve: np.ndarray
    checkpoints: SavedCheckpoints


class SavedRun(SavedModel, kw_only=True):
    step: Step
    reached: Step
    epochs: int
    confidence: str
    threshold: float
    hide_test: bool = False
    earlier_curve: np.ndarray
    segments: Annotated[list[SavedSegment], Meta(min_length=1)]


class SavedTable(Struct, kw_only=True):
    """The fields of a `Dataset`."""

    X: Any  # an array's name, or None where `download` stands for the pixels
    y: np.ndarray
    is_test: np.ndarray
    feature_names: tuple[str, ...]
    class_names: Annotated[tuple[str, ...], Meta(min_length=1)]
    name: str
    description: str
    label_name: str
    units: tuple[str, ...]
    notes: tuple[str, ...]
    dropped_rows: Index
    suggested: Values
    axes: tuple[Index, Index]
    own_test: bool
    is_validation: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    own_validation: bool = False
    drawn_with: Split | None
    class_ids: tuple[Annotated[int, Meta(ge=0, le=10**6)], ...]
    switched_off: frozenset[Index]
    recipe: tuple[Index, float, Index] | None
    image_shape: tuple[Index, Index, Index] | None
    download: tuple[str, str] | None
    reading: Reading | None = None
    gaps: Any = None  # an array's name


class SavedSweep(Struct):
    """The fields of a `Plan`, and what its runs came to."""

    table: Index
    features: tuple[Index, ...]
    settings: Values
    vary: list[tuple[str, list[Any]]]
    repeats: int
    folds: int
    scores: list[dict[str, bool | float | None]]
    weights: Any  # an array's name, or None


class SavedFile(SavedRun, kw_only=True):
    """The run in focus, with those that it is compared with."""

    format: str = "linclass"
    version: int = VERSION
    others: Annotated[list[SavedRun], Meta(max_length=MOST_RUNS - 1)]
    focus: Index
    varied: str
    view: Values
    tables: list[SavedTable]
    sweep: SavedSweep | None = None


def migrated(document: Values) -> Values:
    """A document of any released format, changed in place to the newest."""
    if document["format"] != "linclass":
        raise ValueError("it is of another format")
    if document["version"] > VERSION:
        raise LinclassError(
            f"It was saved by a newer linclass, in format {document['version']}; "
            f"this one reads up to format {VERSION}. Update linclass."
        )
    while document["version"] != VERSION:
        _MIGRATIONS[document["version"]](document)
        document["version"] += 1
    return document


def _from_format_1(document: Values) -> None:
    """It held one run, with no threshold."""
    document |= {"threshold": 0.5, "others": [], "focus": 0, "varied": ""}


def _from_format_2(document: Values) -> None:
    """It had no tolerance for ties, and a network started at random whatever `start` said."""
    for run in (document, *document["others"]):
        ends = [*(segment["first_step"] for segment in run["segments"][1:]), run["reached"]]
        for segment, end in zip(run["segments"], ends, strict=True):
            segment["forced_row"], segment["kept_planes"] = segment["lead"], segment["resting"]
            segment["compiled"] = None
            if end > segment["first_step"]:  # Rounding tipped its ties, so it keeps its engine too.
                segment["inexact_until"] = end
                if segment["settings"]["rule"] in ("perceptron", "hinge"):
                    segment["compiled"] = segment.get("compiled_from", 0) is not None
    for settings in _all_settings(document):
        is_compared = document["varied"] == "start" and not settings.get("hidden")
        if settings["start"] == "zero" and not is_compared:
            settings["start"] = "auto"


def _all_settings(document: Values) -> Iterator[Values]:
    yield from (table["suggested"] for table in document["tables"])
    for run in (document, *document["others"]):
        yield from (segment["settings"] for segment in run["segments"])


_MIGRATIONS: dict[int, Callable[[Values], None]] = {1: _from_format_1, 2: _from_format_2}

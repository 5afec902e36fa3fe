"""A frozen set of labelled points or images, with the settings that suit it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from linclass_gui.base.checks import MAX_VALUE
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted, round_number
from linclass_gui.base.settings import Settings, Split
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import (
    Choice,
    Choices,
    category_indices,
    class_name,
    classes_of,
    declared_order,
    find_all,
    frame_titles,
    spelling_notes,
)

FEWEST_TO_SPLIT = 10  # rows
SETS = ("training", "validation", "test")  # to learn from, to choose by, and to report on
TRAINING, VALIDATION, TEST = range(len(SETS))
MISSING_CHOICES = {"drop": "Leave those rows out", "fill": "Fill with the training rows' mean"}


def frozen(values: ArrayLike, dtype: DTypeLike) -> np.ndarray:
    """A contiguous array that refuses writes. It takes over `values` where it can."""
    array = np.ascontiguousarray(values, dtype)
    array.flags.writeable = False
    return array


@dataclass(frozen=True)
class Reading:
    """The layout of the table that a dataset came from, and the choices made in reading it."""

    columns: tuple[str, ...]  # the name of each, used or not, in the file's order
    decimals: tuple[str, ...]  # each column's decimal mark, or "" where nothing showed one
    label_columns: tuple[str, ...]  # several, where the label was one-hot
    has_header: bool
    delimiter: str = ""  # of a text table
    encoding: str = ""  # if the user named one, or if it was not Unicode
    sheet: str = ""  # only if the user chose one
    percentages: tuple[str, ...] | None = None  # the columns written as 10%; None if unknown
    classes: tuple[str, ...] = ()  # as they were read, in the order of their ids
    fills_gaps: bool = False  # a row that lacks a number is kept

    def __post_init__(self) -> None:
        if (
            len(self.decimals) != len(self.columns)
            or not set(self.decimals) <= {"", ".", ","}
            or self.delimiter not in ("", ",", ";", "\t", "|", " ")
        ):
            raise ValueError("its record of how the table was read does not add up")


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Points with a class each. Build one with `from_arrays` or `linclass_gui.load`."""

    X: np.ndarray  # (rows, features)
    y: np.ndarray  # (rows,), indices into class_names
    feature_names: tuple[str, ...]
    class_names: tuple[str, ...]
    is_test: np.ndarray  # (rows,), true where a row is held out for testing
    name: str = "data"
    description: str = ""
    label_name: str = "class"
    units: tuple[str, ...] = ()  # of each feature
    notes: tuple[str, ...] = ()  # what was guessed or left out in reading it
    dropped_rows: int = 0
    suggested: Settings = field(default_factory=Settings)
    axes: tuple[int, int] = (0, 1)  # the features to plot first
    own_test: bool = False  # the source brought its test rows, so none are drawn
    is_validation: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))  # like is_test
    own_validation: bool = False
    drawn_with: Split | None = None  # what drew the rows that the source did not bring
    # A class keeps its id, and with it its colour, shape and weights, when others come and go.
    class_ids: tuple[int, ...] = ()
    switched_off: frozenset[int] = frozenset()  # class ids
    recipe: tuple[int, float, int] | None = None  # a generated set's size, noise and seed
    image_shape: tuple[int, int, int] | None = None  # height, width, channels; X is then uint8
    download: tuple[str, str] | None = None  # name and checksum of the set that X is, unchanged
    reading: Reading | None = None  # of the table that it came from
    gaps: np.ndarray | None = None  # shaped as X, true where the table had no number

    def __post_init__(self) -> None:
        features, rows = len(self.feature_names), len(self.y)
        is_validation = self.is_validation if self.is_validation.any() else np.zeros(rows, bool)
        vars(self).update(
            X=frozen(self.X, np.uint8 if self.image_shape else np.float64),
            y=frozen(self.y, np.int64),
            is_test=frozen(self.is_test, np.bool_),
            is_validation=frozen(is_validation, np.bool_),
            units=self.units or ("",) * features,
            class_ids=self.class_ids or tuple(range(len(self.class_names))),
            axes=self.axes if max(self.axes) < features else (0, min(1, features - 1)),
            gaps=self.gaps if self.gaps is not None and self.gaps.any() else None,
        )
        if self.gaps is not None:  # Filled anew with each split, so held-out rows never have a say.
            vars(self).update(X=frozen(filled(self.X, self.gaps, ~self.is_held_out), np.float64))

    def __repr__(self) -> str:
        rows, features = self.X.shape
        classes = len(self.class_names)
        return f"<Dataset {self.name}: {rows:,} rows, {features:,} features, {classes:,} classes>"

    @classmethod
    def from_arrays(
        cls,
        X: ArrayLike,
        y: ArrayLike,
        feature_names: Iterable[str] | None = None,
        classes: Choices | None = None,
    ) -> "Dataset":
        """Copy X (rows, features) and the labels y (rows,), which may be numbers or text.

        A DataFrame's columns name the features, and an ordered Categorical orders the classes.
        `classes` keeps only those named, in that order. Of two, the second is the positive one.
        A class may have no rows.
        """
        points = checked_points(X)
        labels = np.asarray(y)
        if labels.shape != (len(points),):
            raise LinclassError(
                f"X has {len(points):,} rows, so y must hold as many labels, "
                f"but its shape is {labels.shape}."
            )
        class_names, indices = classes_of(labels, order=declared_order(y))
        check_size(len(points), points.shape[1], len(class_names))
        if feature_names is None:
            feature_names = frame_titles(X) or [f"x{n + 1}" for n in range(points.shape[1])]
        names = tuple(map(str, feature_names))
        if len(names) != points.shape[1]:
            raise LinclassError(f"X has {points.shape[1]} features but {len(names)} names.")
        notes = () if labels.dtype.kind in "biuf" else tuple(spelling_notes(labels))
        suggested = suggested_settings(points, len(class_names))
        is_test = np.zeros(len(points), bool)
        data = cls(points, indices, names, class_names, is_test, notes=notes, suggested=suggested)
        return data if classes is None else data.with_named_classes(classes)

    @staticmethod
    def from_frame(
        df: Any,
        label: Choice | None = None,
        features: Choices | None = None,
        classes: Choices | None = None,
        missing: str = "drop",
    ) -> "Dataset":
        """From a pandas DataFrame, whose columns are read as those of a file would be."""
        # pandas takes a while to load.
        from linclass_gui.data.tables.conversion import dataset_from_frame

        return dataset_from_frame(df, label, features, missing).narrowed(classes=classes)

    @cached_property
    def class_counts(self) -> np.ndarray:
        return np.bincount(self.y, minlength=len(self.class_names))

    @property
    def fills_gaps(self) -> bool:
        return self.reading is not None and self.reading.fills_gaps

    @cached_property
    def is_held_out(self) -> np.ndarray:
        """Which rows are never trained on: those for validation and those for testing."""
        return self.is_test | self.is_validation

    @cached_property
    def sets(self) -> np.ndarray:
        """Each row's index into `SETS`."""
        return np.int8(VALIDATION) * self.is_validation + np.int8(TEST) * self.is_test

    @cached_property
    def means(self) -> np.ndarray:
        """The mean of each feature in the training rows, or zeros when there are none."""
        held_out = self.is_held_out
        count = max(len(self.X) - np.count_nonzero(held_out), 1)
        if self.image_shape:  # Whole numbers add up several times faster, and exactly.
            total, rest = (X.sum(axis=0, dtype=np.uint32) for X in (self.X, self.X[held_out]))
            return (total - rest) / count
        return np.einsum("i,ij->j", (~held_out).astype(float), self.X) / count

    @cached_property
    def brightest(self) -> int:
        """The value of white in its images, such as 255."""
        return int(_sample_of(self.X, ~self.is_held_out, 200).max(initial=1))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of its classes, and then those of its features."""
        return self.class_names + self.feature_names

    def axis_title(self, feature: int) -> str:
        """The feature's name, with its unit in brackets if it has one."""
        name, unit = self.feature_names[feature], self.units[feature]
        return f"{name} ({unit})" if unit else name

    def with_rows(self, rows: np.ndarray, **changes: Any) -> "Dataset":
        """Only these rows, given as indices or as a mask."""
        taken = {
            "X": self.X[rows],
            "y": self.y[rows],
            "is_test": self.is_test[rows],
            "is_validation": self.is_validation[rows],
            "gaps": None if self.gaps is None else self.gaps[rows],
            "download": None,
        }
        return replace(self, **(taken | changes))

    def with_features(self, features: Sequence[int]) -> "Dataset":
        """Only these features, in the order given."""
        features = list(features)
        if features == list(range(len(self.feature_names))):
            return self
        x, y = self.axes
        plotted = x in features and y in features and len(features) > 2
        return replace(
            self,
            X=self.X.take(features, axis=1),
            gaps=None if self.gaps is None else self.gaps.take(features, axis=1),
            image_shape=None,
            download=None,
            feature_names=tuple(self.feature_names[feature] for feature in features),
            units=tuple(self.units[feature] for feature in features),
            axes=(features.index(x), features.index(y)) if plotted else (0, 1),
        )

    def with_classes(self, classes: Iterable[int]) -> "Dataset":
        """Only these classes and their rows, numbered in the order given."""
        kept = list(classes)
        if kept == list(range(len(self.class_names))):
            return self
        renumbered = np.zeros(len(self.class_names), np.int64)
        renumbered[kept] = range(len(kept))
        rows = np.isin(self.y, kept)
        data = self if rows.all() else self.with_rows(rows)
        ids = tuple(self.class_ids[index] for index in kept)
        return replace(
            data,
            y=renumbered[data.y],
            class_names=tuple(self.class_names[index] for index in kept),
            class_ids=ids,
            switched_off=self.switched_off.intersection(ids),
            download=None,
        )

    def narrowed(
        self, features: Choices | None = None, classes: Choices | None = None
    ) -> "Dataset":
        """Only the features and classes that a user chose, in the order chosen."""
        data = self
        if features is not None:
            data = data.with_features(find_all("feature", features, data.feature_names))
        if classes is not None:
            data = data.with_classes(find_all("class", classes, data.class_names))
        if len(data.class_names) == 2 < len(self.class_names) and self.suggested.rule == "softmax":
            data = replace(data, suggested=self.suggested.changed(rule="logistic"))
        return data

    def with_named_classes(self, classes: Choices) -> "Dataset":
        """As `narrowed`, but a list that names every class may add others, which have no rows."""
        given = classes.split(",") if isinstance(classes, str) else classes
        names = [class_name(each) for each in (given if isinstance(given, Iterable) else [given])]
        known = category_indices(names, self.class_names)
        if set(known.tolist()) != {-1, *range(len(self.class_names))}:
            return self.narrowed(classes=classes)
        added = tuple(dict.fromkeys(name for name, at in zip(names, known, strict=True) if at < 0))
        every = (*self.class_names, *added)
        order = [every[at] if at >= 0 else name for name, at in zip(names, known, strict=True)]
        suggested = suggested_settings(self.X, len(every))
        data = replace(self, class_names=every, class_ids=(), suggested=suggested)
        return replace(data.narrowed(classes=order), class_ids=())

    def with_own_sets(self, sets: np.ndarray, **changes: Any) -> "Dataset":
        """With each row in the one of the `SETS` that its source gave it."""
        own_test, own_validation = (bool((sets == each).any()) for each in (TEST, VALIDATION))
        if own_validation and not own_test:  # Its maker meant all the other rows for training.
            changes["suggested"] = self.suggested.changed(test_share=0.0)
        return replace(
            self,
            is_test=sets == TEST,
            is_validation=sets == VALIDATION,
            own_test=own_test,
            own_validation=own_validation,
            drawn_with=None,
            **changes,
        )

    def split(self, share: float, seed: int, validation_share: float = 0.0) -> "Dataset":
        """Draw the test rows, and then the validation rows, unless the source brought them."""
        wanted, before = Split(share, seed, validation_share), self.drawn_with
        draws_validation = validation_share and not self.own_validation
        if before == wanted or (self.own_test and not (before or draws_validation)):
            return self
        is_test, is_validation = self.is_test, self.is_validation & self.own_validation
        if not self.own_test and (before is None or before[:2] != (share, seed)):
            is_test = self._drawn(~is_validation, share, seed)
        if draws_validation:
            is_validation = self._drawn(~is_test, validation_share, seed)
        return replace(self, is_test=is_test, is_validation=is_validation, drawn_with=wanted)

    def _drawn(self, among: np.ndarray, share: float, seed: int) -> np.ndarray:
        """A mask of `share` of each class's rows in the mask `among`, but never all of them."""
        shuffled = np.random.RandomState(seed).permutation(np.flatnonzero(among))
        y, drawn = self.y[shuffled], np.zeros(len(self.y), bool)
        by_class = shuffled[np.argsort(y.astype(np.int16), kind="stable")]
        for rows in np.split(by_class, np.cumsum(np.bincount(y))[:-1]):
            drawn[rows[: min(int(share * len(rows) + 0.5), len(rows) - 1)]] = True
        return drawn


def filled(X: np.ndarray, gaps: np.ndarray, is_training: np.ndarray) -> np.ndarray:
    """X with each gap holding the mean of its feature's other training values, or else 0."""
    result = X
    for feature in np.flatnonzero(gaps.any(axis=0)):
        empty = gaps[:, feature]
        known = X[is_training & ~empty, feature]
        mean = known.mean() if len(known) else 0.0
        if (X[empty, feature] != mean).any():
            result = X.copy() if result is X else result
            result[empty, feature] = mean
    return result


def checked_points(X: ArrayLike) -> np.ndarray:
    """A float64 copy of X, which must be a table of finite numbers."""
    try:
        points = np.array(X, np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise LinclassError(f"X must be a table of numbers: {error}.") from None
    if points.ndim != 2 or points.shape[1] == 0:
        raise LinclassError(f"X must have the shape (rows, features), not {points.shape}.")
    if not (usable := np.abs(points) <= MAX_VALUE).all():
        row, feature = np.argwhere(~usable)[0]
        raise LinclassError(
            f"X[{row}, {feature}] is {points[row, feature]}. "
            f"Every value must be a number between −{MAX_VALUE:g} and {MAX_VALUE:g}."
        )
    return points


def image_dataset(
    name: str,
    images: np.ndarray,
    labels: np.ndarray,
    sets: np.ndarray,
    notes: Sequence[str] = (),
) -> Dataset:
    """A dataset with a feature for each pixel of `images` (n, height, width, channels)."""
    count, height, width, channels = images.shape
    if not images.size:
        raise LinclassError("It holds no images.")
    class_names, y = classes_of(labels)
    check_size(count, images[0].size, len(class_names), value_bytes=1)
    sets = sets * (sets == TRAINING).any()  # A test set alone is split like any other data.
    X = images.reshape(count, -1)
    pixels = f"{width}×{height} {'grey' if channels == 1 else 'colour'} pixels"
    classes = counted(len(class_names), "class", "classes")
    data = Dataset(
        X,
        y,
        tuple(f"pixel {number}" for number in range(1, X.shape[1] + 1)),
        class_names,
        sets == TEST,
        name=name,
        description=f"{counted(count, 'image')} of {pixels}, in {classes}.",
        notes=tuple(notes),
        suggested=suggested_image_settings(X, sets != TRAINING, channels, len(class_names)),
        image_shape=(height, width, channels),
    )
    return data.with_own_sets(sets)


def _sample_of(X: np.ndarray, among: np.ndarray, size: int) -> np.ndarray:
    """At most `size` of the rows that the mask `among` marks, evenly spaced."""
    rows = np.flatnonzero(among)
    return X[rows[:: len(rows) // size + 1]]


def suggested_settings(training: np.ndarray, classes: int) -> Settings:
    """The settings for these training points. More rows or features need smaller steps."""
    rows, features = training.shape
    rate = min(0.1, 1 / features, 200 / max(rows, 1))
    settings = Settings(
        rule=_suggested_rule(classes),
        lr=round_number(max(rate, min(0.002, 1 / features))),
        epochs=min(30, max(3, 1_000_000 // max(rows, 1))),
    )
    if rows < FEWEST_TO_SPLIT or is_truth_table(training):
        return settings.changed(test_share=0.0)
    return settings


def suggested_image_settings(
    X: np.ndarray, held_out: np.ndarray, channels: int, classes: int
) -> Settings:
    """The settings for these images. The larger ‖x‖² is, the smaller the rate must be."""
    rows, sample = np.count_nonzero(~held_out), _sample_of(X, ~held_out, 200).astype(np.float32)
    squared_norm = float(sample.var(axis=0).sum() / max(1.0, float(np.ptp(sample))) ** 2) + 1
    # Colour photographs are far from separable, and settle only with small steps. With a few
    # images of each class there is little time to learn, so the steps must be large.
    move = 1.0 if rows < 20 * classes else 0.2 if channels == 1 else 0.08
    return Settings(
        rule=_suggested_rule(classes),
        lr=round_number(move / squared_norm),
        epochs=10 if rows > 1000 else 30,
    )


def _suggested_rule(classes: int) -> str:
    """Two classes need only one line. Softmax would give them two that mirror each other."""
    return "logistic" if classes == 2 else "softmax"


def is_truth_table(X: np.ndarray) -> bool:
    """Whether X lists each combination of some two-valued inputs exactly once."""
    inputs = len(X).bit_length() - 1
    if not 0 < inputs <= 12 or len(X) != 2**inputs:
        return False
    X = X[:, np.ptp(X, axis=0) > 0]  # A column of ones for the bias is no input.
    if not 0 < X.shape[1] <= 2 * inputs or any(len(np.unique(feature)) != 2 for feature in X.T):
        return False
    # An input that is one-hot encoded has two features, and both differ from row 0 alike.
    bits = np.unique(X[0] != X, axis=1)
    return bits.shape[1] == inputs and len(np.unique(bits, axis=0)) == len(X)

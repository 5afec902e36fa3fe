"""Changes to a dataset's points and classes. Each gives a new dataset and keeps the test split."""

from dataclasses import replace
from itertools import count
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.settings import Settings
from linclass_gui.data.dataset import TEST, VALIDATION, Dataset, checked_points
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import folded

Rows = int | np.ndarray

_longest: WeakValueDictionary[int, np.ndarray] = WeakValueDictionary()  # by the id of its room


def add_points(data: Dataset, points: ArrayLike, label: int) -> Dataset:
    """Append training points (n, features) of one class."""
    points = checked_points(points)
    check_size(len(data.X) + len(points), points.shape[1])
    return replace(
        data,
        X=_appended(data.X, points),
        y=_appended(data.y, np.full(len(points), label)),
        is_test=_appended(data.is_test, np.zeros(len(points), bool)),
        is_validation=_appended(data.is_validation, np.zeros(len(points), bool)),
        gaps=None if data.gaps is None else _appended(data.gaps, np.zeros(points.shape, bool)),
    )


def move_point(data: Dataset, row: int, point: np.ndarray) -> Dataset:
    """A gap that is given a value is a gap no more."""
    point, gaps = checked_points([point])[0], data.gaps
    if gaps is not None:
        gaps = _assigned(gaps, row, gaps[row] & (point == data.X[row]))
    return replace(data, X=_assigned(data.X, row, point), gaps=gaps)


def delete_points(data: Dataset, rows: Rows) -> Dataset:
    return data.with_rows(_assigned(np.ones(len(data.X), bool), rows, False))


def relabel(data: Dataset, rows: Rows, label: int) -> Dataset:
    return replace(data, y=_assigned(data.y, rows, label))


def move_to_set(data: Dataset, rows: Rows, index: int) -> Dataset:
    """Put some rows in one of the `SETS`."""
    sets = _assigned(data.sets, rows, index)
    return replace(data, is_test=sets == TEST, is_validation=sets == VALIDATION)


def add_class(data: Dataset) -> Dataset:
    check_size(classes=len(data.class_names) + 1)
    taken = {folded(name) for name in data.class_names}
    first = len(data.reading.classes) if data.reading else 0  # The file's classes keep their ids.
    names = (f"class {number}" for number in count(len(data.class_names) + 1))
    return replace(
        data,
        class_names=(*data.class_names, next(name for name in names if name not in taken)),
        class_ids=(*data.class_ids, next(i for i in count(first) if i not in data.class_ids)),
    )


def rename_class(data: Dataset, label: int, name: str) -> Dataset:
    before, after = data.class_names[:label], data.class_names[label + 1 :]
    if not name.strip():
        raise LinclassError("A class needs a name.")
    if folded(name) in map(folded, before + after):
        raise LinclassError(f"There is already a class called “{name.strip()}”.")
    return replace(data, class_names=(*before, name.strip(), *after))


def switch_class(data: Dataset, label: int, on: bool) -> Dataset:
    """Leave a class out of training, or take it back in. Its points stay."""
    chosen = {data.class_ids[label]}
    off = data.switched_off - chosen if on else data.switched_off | chosen
    return replace(data, switched_off=off)


def remove_class(data: Dataset, label: int) -> Dataset:
    if len(data.class_names) == 1:
        raise LinclassError("The last class cannot be removed. Add another one first.")
    return data.with_classes(index for index in range(len(data.class_names)) if index != label)


def make_positive(data: Dataset, label: int) -> Dataset:
    """Move a class to the end of the order. Of two classes, the last is the positive one."""
    others = [index for index in range(len(data.class_names)) if index != label]
    reordered = data.with_classes([*others, label])
    return replace(reordered, suggested=with_offsets_swapped(data.suggested))


def with_offsets_swapped(settings: Settings) -> Settings:
    """The slope rule's target offsets go by the order of the two classes, so they follow it."""
    if not settings.target_offsets:
        return settings
    return settings.changed(target_offsets=tuple(settings.offsets[::-1]))


def has_edited_split(data: Dataset) -> bool:
    """Whether the held-out rows are no longer just those that the seed drew."""
    if data.drawn_with is None:
        return False
    drawn = replace(data, drawn_with=None).split(*data.drawn_with)
    return not np.array_equal(drawn.sets, data.sets)


def same_rows(old: Dataset, rows: Rows, new: Dataset) -> np.ndarray:
    """Where some rows of `old` are in a later version. Any moved or deleted since are left out."""
    rows = np.atleast_1d(rows)
    if new is old or (len(old.y) <= len(new.y) and np.array_equal(old.X, new.X[: len(old.y)])):
        return rows
    found = np.flatnonzero(np.isin(_fingerprints(new), _fingerprints(old)[rows]))
    return found[: len(rows)]


def regenerated(data: Dataset, before: Dataset, after: Dataset) -> Dataset:
    """`data` with the generated points `after` in place of `before`. The user's own all stay."""
    own = ~np.isin(_fingerprints(data), _fingerprints(before))
    labels = {class_id: label for label, class_id in enumerate(data.class_ids)}
    after = after.with_rows(np.isin(after.y, list(labels)))  # A removed class stays removed.
    return replace(
        data,
        X=np.concatenate([after.X, data.X[own]]),
        y=np.concatenate(
            [np.array([labels.get(c, 0) for c in after.class_ids])[after.y], data.y[own]]
        ),
        is_test=np.concatenate([after.is_test, data.is_test[own]]),
        is_validation=np.concatenate([after.is_validation, data.is_validation[own]]),
        recipe=after.recipe,
    )


def typical_point(data: Dataset, label: int) -> np.ndarray:
    """The mean of the class's training points, for the features that a click cannot give."""
    own = data.X[(data.y == label) & ~data.is_held_out]
    return own.mean(axis=0) if len(own) else data.means.copy()


def _fingerprints(data: Dataset) -> np.ndarray:
    """One value for each row, which is equal for points of the same place and class."""
    ids = np.array(data.class_ids, np.int64)[data.y, None]
    content = np.hstack([data.X.view(np.uint8), ids.view(np.uint8)])
    return content.view(f"V{content.shape[1]}").ravel()


def _assigned(array: np.ndarray, rows: Rows, value: ArrayLike) -> np.ndarray:
    copy = array.copy()
    copy[rows] = value
    return copy


def _appended(array: np.ndarray, more: np.ndarray) -> np.ndarray:
    """`array` with `more` rows. Undo keeps every version, so they share one growing buffer."""
    room, size = array.base, len(array) + len(more)
    if room is None or _longest.get(id(room)) is not array or len(room) < size:
        room = np.empty((size + size // 8, *array.shape[1:]), array.dtype)
        room[: len(array)] = array
    room[len(array) : size] = more
    _longest[id(room)] = longer = room[:size]
    return longer

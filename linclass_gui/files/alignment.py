"""Name the columns of a new table that has no header, or refuse if they could have shifted."""

import re
from dataclasses import replace

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.names import quoted
from linclass_gui.data.tables.cells import to_number
from linclass_gui.data.tables.table import RawColumn, RawTable

_FEWEST_FOR_A_RANGE = 10  # training rows, below which a feature's usual values are unknown


def with_training_names(table: RawTable, data: Dataset) -> RawTable:
    """The table with its columns named after those of the file that `data` was read from."""
    trained, labels = _training_columns(data, len(table.columns))
    features = set(data.feature_names)
    encoded = {name.partition("=")[0] for name in features}
    used = [name for name in trained if name in features or name in encoded]
    layouts = [trained, [name for name in trained if name not in labels]]
    # Given the features alone, the user may have kept the file's order or the chosen one.
    chosen_order = [name for name in data.feature_names if name in used]
    if chosen_order == [name for name in used if name in features]:
        layouts += [used, _numbers_in_order(table, used)]
    for layout in layouts:
        if len(layout) == len(table.columns) and _fits(table, layout, trained, labels, data):
            columns = tuple(
                replace(column, name=name)
                for column, name in zip(table.columns, layout, strict=True)
            )
            note = f"Its columns are taken, in order, as {quoted(name or '–' for name in layout)}."
            return replace(table, columns=columns, notes=(*table.notes, note))
    raise LinclassError(
        f"{table.name} has no header, and its {counted(len(table.columns), 'column')} could have "
        f"shifted from where they were in training. Add a header that names {quoted(used)}."
    )


def _training_columns(data: Dataset, width: int) -> tuple[list[str], list[str]]:
    """The names of the training file's columns, and of those that held its label."""
    if data.reading:
        return list(data.reading.columns), list(data.reading.label_columns)
    names = [*data.feature_names, data.label_name]
    numbers = [re.fullmatch(r"column (\d{1,5})", name) for name in names]
    if all(numbers):  # Without a record, numbered names still say where the columns stood.
        last = max(width, *(int(number[1]) for number in numbers if number))
        return [f"column {number}" for number in range(1, last + 1)], [data.label_name]
    return names, [data.label_name]


def _numbers_in_order(table: RawTable, used: list[str]) -> list[str]:
    """The layout in which the columns of numbers are the features, and text is ignored."""
    numeric = [column for column in table.columns if column.numbers is not None]
    if len(numeric) != len(used):
        return []
    names = dict(zip(numeric, used, strict=True))
    return [names.get(column, "") for column in table.columns]


def _fits(
    table: RawTable, layout: list[str], trained: list[str], labels: list[str], data: Dataset
) -> bool:
    """Whether numbers, and classes if there are any, stand where the layout expects them."""
    columns = dict(zip(layout, table.columns, strict=True))
    features = [columns[name] for name in data.feature_names if name in columns]
    if any(column.numbers is None and not column.unusable.all() for column in features):
        return False
    if _has_feature_astray(columns, data):
        return False
    if labels[0] in columns:
        return len(labels) > 1 or _could_be_labels(columns[labels[0]], data)
    # The label should be gone. If it is still there, some other column went instead.
    place = trained.index(labels[0]) if labels[0] in trained else len(trained)
    nearby = {max(place - 1, 0), min(place, len(layout) - 1)} & set(range(len(layout)))
    return not any(_is_label_astray(table.columns[i], layout[i], data) for i in nearby)


def _has_feature_astray(columns: dict[str, RawColumn], data: Dataset) -> bool:
    """Whether a column's median is far from its feature's values, and among another feature's."""
    if len(data.X) < _FEWEST_FOR_A_RANGE or data.image_shape:
        return False
    lowest, highest = data.X.min(axis=0), data.X.max(axis=0)
    for index, name in enumerate(data.feature_names):
        column, margin = columns.get(name), (highest[index] - lowest[index]) / 2
        if column is None or column.numbers is None or not column.distinct_count or not margin:
            continue
        middle = np.median(column.sample)
        is_far = not lowest[index] - margin <= middle <= highest[index] + margin
        if is_far and ((lowest <= middle) & (middle <= highest)).any():
            return True
    return False


def _class_numbers(data: Dataset) -> list[float]:
    return [to_number(name) for name in data.class_names]


def _could_be_labels(column: RawColumn, data: Dataset) -> bool:
    """Whether a column holds known classes, or nothing, or one stand-in for an unknown class."""
    if column.numbers is None or np.isin(column.sample, _class_numbers(data)).all():
        return True
    return column.is_whole and column.distinct_count == 1 and len(column.sample) > 1


def _is_label_astray(column: RawColumn, name: str, data: Dataset) -> bool:
    """Whether a column holds only classes, as the training column of this name did not."""
    if column.numbers is None:
        is_encoded = any(feature.startswith(f"{name}=") for feature in data.feature_names)
        is_classes = column.distinct_count > 0 and set(column.sample) <= set(data.class_names)
        return bool(name) and is_classes and not is_encoded
    classes = _class_numbers(data)
    if not column.distinct_count or not np.isin(column.sample, classes).all():
        return False
    if name not in data.feature_names:
        return True
    share = np.isin(data.X[:, data.feature_names.index(name)], classes).mean()
    return bool(share ** len(column.sample) < 0.01)  # the chance that the feature looks like this

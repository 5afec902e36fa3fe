"""Find columns that repeat the label, whole or one class at a time."""

import numpy as np
import pandas as pd

from linclass_gui.data.tables.one_hot import indicator
from linclass_gui.data.tables.table import Column, Table
from linclass_gui.data.tables.words import words_of

_MANY_COLUMNS = 200  # Among so many, some would match the label by chance.
_MOST_CLASSES = 100  # beyond which a sample has too few rows of each to judge by


def mirrors(one: Column, other: Column) -> bool:
    """Whether each value of one goes with just one value of the other, and the other way round."""
    if one.distinct_count != other.distinct_count or len(one.sample) <= 2 * one.distinct_count:
        return False
    if one is other:
        return True
    for part in (slice(1000), slice(None)):  # The first rows rule most columns out.
        rows = ~(one.unusable[part] | other.unusable[part])
        a, b = (pd.factorize(column.values[part][rows])[0] for column in (one, other))
        pairs = a * (b.max(initial=0) + 1) + b
        if not len(pd.unique(pairs)) == len(pd.unique(a)) == len(pd.unique(b)):
            return False
    return True


def copies_of(table: Table, label: int) -> tuple[set[int], set[int]]:
    """The columns that copy the label, and those that merely happen to single out one class."""
    target, copies = table.columns[label], set[int]()
    for column in table.columns:
        if column is target or label in column.joined_from or _is_joined_twin(column, target):
            copies.update(column.joined_from)
    if len(table.columns) >= _MANY_COLUMNS:
        return copies - {label}, set()
    own = list(enumerate(table.own_columns))
    copies.update(index for index, column in own if mirrors(column, target))
    marked = {index: _class_marked(column, target) for index, column in own if index not in copies}
    markers = {index: name for index, name in marked.items() if name is not None}
    # One-hot encoding often drops a class. A lone marker, like "feathers", may be a feature.
    is_encoding = len(set(markers.values())) >= max(2, target.distinct_count - 1)
    for index, name in markers.items():
        words = set(words_of(table.columns[index].name))
        if is_encoding or words >= set(words_of(name)) or words >= set(words_of(target.name)):
            copies.add(index)
    return copies - {label}, set(markers) - copies - {label}


def nearly_tells(column: Column, target: Column) -> bool:
    """Whether a column of a few values gives the class on almost every row."""
    if not 2 <= column.distinct_count <= min(4 * target.distinct_count, len(column.sample) / 5):
        return False
    rows = np.flatnonzero(~(column.unusable | target.unusable))
    rows = rows[:: len(rows) // 5000 + 1]
    if not len(rows) or target.distinct_count > _MOST_CLASSES:
        return False
    values, classes = (pd.factorize(each.values[rows])[0] for each in (column, target))
    counts = np.zeros((values.max() + 1, classes.max() + 1), int)
    np.add.at(counts, (values, classes), 1)
    wrong_with = len(rows) - counts.max(axis=1).sum()
    wrong_without = len(rows) - counts.sum(axis=0).max()
    return bool(10 * wrong_with < wrong_without)


def _is_joined_twin(column: Column, target: Column) -> bool:
    return bool(column.joined_from) and mirrors(column, target)


def _class_marked(column: Column, target: Column) -> str | None:
    """The class on whose rows, and no others, a column of 0 and 1 holds its 1."""
    ones = indicator(column)
    if ones is None or not 2 < target.distinct_count < len(target.sample) / 2:
        return None
    rows = ~(column.unusable | target.unusable)
    marked = np.flatnonzero(ones & rows)
    if not len(marked) or ((target.values == target.values[marked[0]]) != ones)[rows].any():
        return None
    return str(target.cells.iloc[marked[0]])

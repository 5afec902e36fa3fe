"""Tell ids and row numbers from measurements, by a column's name and by its values."""

import re

import numpy as np

from linclass_gui.data.tables.table import Column, Table
from linclass_gui.data.tables.words import (
    IDS,
    MEASURES,
    NUMBERING_ENDINGS,
    NUMBERINGS,
    THINGS_NUMBERED,
    words_of,
)

_FEWEST = 12  # rows, below which values that never repeat prove nothing
_FEWEST_GROUPS = 7  # values, below which a column is more likely a category than a numbering
_MANY_COLUMNS = 200  # Among so many, some measurement would look like an id by chance.


def is_id(table: Table, index: int) -> bool:
    """Whether a column names or numbers the rows."""
    column = table.columns[index]
    if has_id_name(column, is_first=index == 0):
        return True
    if column.numbers is None:
        return len(column.sample) >= _FEWEST and column.distinct_count > 0.6 * len(column.sample)
    if is_measure(column) or (index and len(table.columns) > _MANY_COLUMNS):
        return False
    if _numbers_groups(column):
        return True
    values = _distinct_wholes(column)
    if values is None:
        return False
    never_repeats = _never_repeats(values)
    is_untitled = not column.is_named or words_of(column.name)[:1] == ["unnamed"]
    if index == 0 and is_untitled and table.columns[1:] and table.columns[1].is_named:
        return never_repeats  # as R and pandas write their row names
    if len(values) < _FEWEST:
        return False
    is_long_count = len(values) > 20 and np.ptp(values) < len(values)
    if _is_variable(column) and not is_long_count:
        return False  # An exercise's x may well be 1, 2, 3, …
    if (never_repeats and _would_repeat(values)) or _counts_up(values):
        return True
    is_sorted = never_repeats and bool((np.diff(values) > 0).all())
    return index == 0 and (is_sorted or _are_codes(values, is_untitled))


def may_be_id(table: Table, index: int) -> bool:
    """Whether a column that passes for a measurement is enough like an id to be pointed out."""
    column = table.columns[index]
    if index and len(table.columns) > _MANY_COLUMNS:
        return False
    values = _distinct_wholes(column)
    if values is None or len(values) < 6 or not _never_repeats(values):
        return False
    steps = np.diff(values)
    if (steps > 0).all() or (steps < 0).all():
        return True
    is_odd = index == 0 or np.median(values) >= 10_000 or column.name.casefold().endswith("id")
    return len(values) >= _FEWEST and bool(is_odd) and not is_measure(column)


def may_number_rows(column: Column) -> bool:
    """Whether a column counts its way down the table, though it repeats or starts again."""
    if column.numbers is None or not column.is_whole or column.distinct_count < _FEWEST_GROUPS:
        return False
    if is_measure(column) or _is_variable(column):
        return False
    values = column.numbers[~column.unusable][:5000]
    changes = values[np.diff(values, prepend=np.nan) != 0]
    return len(values) >= _FEWEST and _counts_up(changes)


def has_id_name(column: Column, is_first: bool = False) -> bool:
    """Whether a column's name says that it is an id, and its values allow that."""
    words = words_of(column.name)
    if not column.is_named or not words:
        return False
    is_thing = words[0].removesuffix("id") in THINGS_NUMBERED
    is_numbered = words[-1] in NUMBERINGS and (is_thing or (is_first and words[-1] != "index"))
    # The vaguer the name, the larger the share of values that must differ.
    if words[-1] in IDS or words[0] in IDS:
        share = 0.0
    elif column.name.endswith(NUMBERING_ENDINGS) or set(words) <= NUMBERINGS:
        share = 0.6
    elif (is_numbered or (is_thing and len(words) == 1)) and not is_measure(column):
        share = 0.9
    else:
        return False
    is_fractional = column.numbers is not None and not column.is_whole
    return not is_fractional and column.distinct_count > share * len(column.sample)


def is_measure(column: Column) -> bool:
    """Whether a column's name has a quantity or a unit in it."""
    has_unit = column.name.endswith((")", "]")) or any(sign in column.name for sign in "$€£¥%")
    return has_unit or not MEASURES.isdisjoint(words_of(column.name))


def _is_variable(column: Column) -> bool:
    """Whether a column is named as in an exercise: x, or x2."""
    return bool(re.fullmatch(r"[A-Za-z]\d*", column.name))


def _numbers_groups(column: Column) -> bool:
    """Whether a column such as "patient" numbers things that each have several rows."""
    words = words_of(column.name)
    if not words or not column.is_whole or column.distinct_count < _FEWEST_GROUPS:
        return False
    return words[0].removesuffix("id") in THINGS_NUMBERED and set(words[1:]) <= NUMBERINGS


def _counts_up(values: np.ndarray) -> bool:
    """Whether nearly every value is one more than the one before."""
    return bool(np.mean(np.diff(values) == 1) >= 0.8)


def _distinct_wholes(column: Column) -> np.ndarray | None:
    """A column's values, if they are whole, not negative, and mostly different."""
    if column.numbers is None or len(column.sample) < 3 or not column.is_whole:
        return None
    if column.distinct_count <= 0.6 * len(column.sample) or column.sample.min() < 0:
        return None
    return column.numbers[~column.unusable]


def _never_repeats(values: np.ndarray) -> bool:
    first = values[:5000]  # These rule most long columns out.
    if len(np.unique(first)) < len(first):
        return False
    return bool((values[1:] > values[:-1]).all()) or len(np.unique(values)) == len(values)


def _would_repeat(values: np.ndarray) -> bool:
    """Whether so many measurements in so narrow a range would almost surely have had a tie."""
    pairs = len(values) * (len(values) - 1) / 2
    ties_expected = pairs / (np.ptp(values) + 1)
    return bool(ties_expected >= 5)


def _are_codes(values: np.ndarray, is_untitled: bool) -> bool:
    """Whether values are long and unrounded, as customers' and specimens' numbers are."""
    if np.mean(values % 10 == 0) > 0.5 or len(np.unique(values)) < 0.9 * len(values):
        return False
    if is_untitled:
        return bool(np.median(values) >= 100_000)
    shortest, longest = (len(str(int(value))) for value in (values.min(), values.max()))
    return shortest == longest >= 6

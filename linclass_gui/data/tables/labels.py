"""Guess which column is the label, or say which ones the user must choose from."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from linclass_gui.data.limits import MAX_CLASSES
from linclass_gui.data.names import folded, quoted
from linclass_gui.data.tables.hints import (
    LABEL_NAMES,
    LIKELY_LABEL_NAMES,
    NO,
    SURE_LABEL_NAMES,
    YES,
    has_id_name,
    is_about_split,
    is_date,
)
from linclass_gui.data.tables.table import MANY_COLUMNS, RawColumn, RawTable

_FEW = 5  # values, up to which a column of whole numbers is more likely classes than counts


def could_be_label(column: RawColumn) -> bool:
    """Whether a column holds a few values, each on many rows."""
    rows, is_text = len(column.sample), column.numbers is None
    if not is_text and not column.is_whole:
        return False
    most = min(MAX_CLASSES, rows // 2) if is_text else min(100, int(2 * rows**0.5), rows // 2)
    return 2 <= column.distinct_count <= max(most, 3 if rows <= 6 else 2)


def is_recoding(one: RawColumn, other: RawColumn) -> bool:
    """Whether each value of one goes with just one value of the other, and the other way round."""
    if one.distinct_count != other.distinct_count or len(one.sample) <= 2 * one.distinct_count:
        return False
    if one is other:
        return True
    for part in (slice(1000), slice(None)):  # The first rows rule most columns out.
        rows = ~(one.missing[part] | other.missing[part])
        a, b = (pd.factorize(column.values[part][rows])[0] for column in (one, other))
        pairs = a * (b.max(initial=0) + 1) + b
        if not len(pd.unique(pairs)) == len(pd.unique(a)) == len(pd.unique(b)):
            return False
    return True


def label_question(table: RawTable, candidates: tuple[int, ...]) -> str:
    """What to ask the user when the label cannot be told."""
    if not candidates:
        return "No column looks like a label: it would hold a few values, each on many rows."
    names = quoted((table.columns[index].name for index in candidates), 8)
    return f"Which column is the label? It could be {names}."


class LabelSearch:
    """The search for a label among the `free` columns, which have no other role yet."""

    def __init__(self, table: RawTable, free: list[int]) -> None:
        self._columns = columns = table.columns
        self._declared = [index for index in free if columns[index].declared == "label"]
        if table.class_names:
            self._declared = [index for index in free if not columns[index].joined_from][-1:]
        self._has_empty_label = any(
            self._name(index) in SURE_LABEL_NAMES and columns[index].missing.all() for index in free
        )
        # One-hot columns stand for the column that was joined from them, in their place.
        joined = [columns[index] for index in free if columns[index].joined_from]
        parts = {index for column in joined for index in column.joined_from}
        free = [index for index in free if index not in parts or self._has_label_name(index)]
        free.sort(key=lambda index: max(columns[index].joined_from, default=index))
        if len(free) > MANY_COLUMNS:  # Nobody puts the label in the middle of so many.
            free = free[:10] + free[-10:]
        self._free = [index for index in free if self._is_eligible(index)]
        self._possible = self._without_repeats(
            [index for index in self._free if could_be_label(columns[index])]
        )

    def candidates(self) -> tuple[int, ...]:
        """The columns that could be the label, the likeliest first."""

        def likelihood(index: int) -> tuple[int, bool, int]:
            column = self._columns[index]
            name = self._name(index)
            points = 4 * (name in SURE_LABEL_NAMES) + 2 * (name in LABEL_NAMES | LIKELY_LABEL_NAMES)
            points += 3 * (index == self._free[-1]) + (index == self._free[0])
            points += column.distinct_count == 2
            points -= 2 * (column.is_whole and column.distinct_count > _FEW)
            points -= 2 * bool(column.missing.any())
            return points, column.numbers is None, -column.distinct_count

        if len(self._declared) > 1:
            return tuple(self._declared)
        among = dict.fromkeys([*self._possible, *self._named(LABEL_NAMES)])
        return tuple(sorted(among or self._fractional_ends(), key=likelihood, reverse=True))

    def guess(self) -> int | None:
        """The label's column, or None if it has a serious rival or there is none."""
        if self._declared:
            return self._declared[0] if len(self._declared) == 1 else None
        if self._has_empty_label:  # It is a table to predict from, more likely than not.
            return None
        if named := self._named(LABEL_NAMES) or self._named(LIKELY_LABEL_NAMES, strictly=True):
            return self._by_name(named)
        possible = self._possible or self._fractional_ends() or self._last_of_few_rows()
        if len(possible) < 2:
            return possible[0] if possible else None
        if self._is_truth_table():
            return self._free[-1]
        texts = [index for index in possible if self._columns[index].numbers is None]
        return self._beside_text(texts) if texts else self._among_numbers()

    def _name(self, index: int) -> str:
        """A column's name as a hint of its role. A "y" after an "x" is only a coordinate."""
        name = folded(self._columns[index].name) if self._columns[index].is_named else ""
        follows_x = index > 0 and folded(self._columns[index - 1].name) == "x"
        return "" if name == "y" and follows_x and index < len(self._columns) - 1 else name

    def _has_label_name(self, index: int) -> bool:
        return self._name(index) in LABEL_NAMES | LIKELY_LABEL_NAMES

    def _is_eligible(self, index: int) -> bool:
        """Whether a column has values, and is not known to be an id, a date or a split."""
        column = self._columns[index]
        if not column.distinct_count or column.declared == "ignored":
            return False
        return not (has_id_name(column) or is_about_split(column) or is_date(column))

    def _without_repeats(self, indices: list[int]) -> list[int]:
        """The columns, less any joined one that only repeats a column of the file."""
        own = [self._columns[i] for i in indices if not self._columns[i].joined_from]
        return [
            index
            for index in indices
            if not self._columns[index].joined_from
            or not any(is_recoding(self._columns[index], column) for column in own)
        ]

    def _fractional_ends(self) -> list[int]:
        """The last and the first column, if they hold a few fractions."""
        ends = dict.fromkeys(self._free[-1:] + self._free[:1])
        return [index for index in ends if _has_few_fractions(self._columns[index])]

    def _last_of_few_rows(self) -> list[int]:
        """In a row or two no value need repeat, so only the custom of a last label is left."""
        last = self._columns[-1]
        could_be = len(last.cells) <= 3 and (last.numbers is None or last.is_whole)
        return [len(self._columns) - 1] if could_be and len(self._columns) - 1 in self._free else []

    def _named(self, names: frozenset[str], strictly: bool = False) -> list[int]:
        """The columns with one of these names. A "target" of many numbers is no label."""

        def fits(index: int) -> bool:
            column = self._columns[index]
            if index in self._possible or strictly or column.joined_from:
                return index in self._possible
            return (
                column.distinct_count <= 3 or column.numbers is None or _has_few_fractions(column)
            )

        return [index for index in self._free if self._name(index) in names and fits(index)]

    def _by_name(self, named: list[int]) -> int | None:
        """The last of the `named` columns, unless another could just as well be the label."""
        chosen, last = named[-1], self._free[-1]
        column, name = self._columns[chosen], self._name(chosen)
        rivals = named[:-1] if name in LABEL_NAMES or chosen != last else []
        if chosen != last and self._looks_like_label(last):
            rivals = [*rivals, last]
        if name not in SURE_LABEL_NAMES and not all(
            is_recoding(self._columns[rival], column) for rival in rivals
        ):
            return None
        for index in self._possible:  # Names make better classes than the codes for them.
            if self._columns[index].numbers is None and is_recoding(self._columns[index], column):
                return index
        return chosen

    def _is_truth_table(self) -> bool:
        """Whether there is a row for each combination of the two-valued columns before the last."""
        inputs = [self._columns[index] for index in self._free[:-1]]
        rows = 2 ** len(inputs)
        return len(inputs) > 1 and all(
            c.distinct_count == 2 and len(c.cells) == rows for c in inputs
        )

    def _looks_like_label(self, index: int) -> bool:
        """Whether a column has a few texts or just two numbers, as most labels have."""
        column = self._columns[index]
        return index in self._possible and (column.numbers is None or column.distinct_count == 2)

    def _beside_text(self, texts: list[int]) -> int | None:
        """The label where some columns of few values are text: the only one, or a last 0/1."""
        first, last, text = self._free[0], self._free[-1], self._columns[texts[0]]

        def is_rival(index: int, most: int) -> bool:
            column = self._columns[index]
            is_few = index in self._possible and column.is_whole and column.distinct_count <= most
            return is_few and not is_recoding(text, column)

        if is_rival(last, 2):
            return None if first in texts and not text.joined_from else last
        if len(texts) > 1 or is_rival(last, _FEW):
            return None
        if text.joined_from and any(is_rival(index, _FEW) for index in self._possible):
            return None  # One-hot columns are as often a feature as the label.
        return None if texts[0] != last and is_rival(first, 2) else texts[0]

    def _among_numbers(self) -> int | None:
        """The label where all columns of few values are numbers: the last or the first."""
        first, last = self._free[0], self._free[-1]
        counts = {index: self._columns[index].distinct_count for index in self._possible}
        at_first, at_last = counts.get(first, 0), counts.get(last, 0)
        if not at_last or (at_first and at_last > max(20, at_first)):
            return first if at_first else None
        # Where nearly every column has few values, only the custom of a last label is left.
        if 4 * len(counts) > 3 * len(self._free) and at_first >= min(3, at_last):
            return last
        column = self._columns[last]
        rivals = [i for i in counts if i != last and not is_recoding(self._columns[i], column)]
        if first in rivals and at_first <= min(_FEW, at_last):
            return None
        may_be_a_count = at_last > _FEW and column.is_named
        return None if may_be_a_count and any(counts[index] == 2 for index in rivals) else last


def _has_few_fractions(column: RawColumn) -> bool:
    """Whether a column holds a few numbers that are not whole, such as versions."""
    is_few = 2 <= column.distinct_count <= min(12, len(column.sample) // 4)
    return column.numbers is not None and not column.is_whole and is_few


# Columns of 0 and 1 that together spell out one column, which may be the label


def with_one_hot_joined(table: RawTable) -> RawTable:
    """The table with one more column at its end for each run of one-hot columns."""
    count, taken, joined = len(table.columns), set(table.names), []
    near_an_end = filter(table.is_near_an_end, range(count))
    flags = {i: ones for i in near_an_end if (ones := ones_of(table.columns[i])) is not None}
    start = count - 1
    while start > 0:  # Backwards, because a label mostly comes last.
        run = _run_ending_at(table, flags, start)
        if run:
            joined.append(joined_column(table, run, flags, taken))
            taken.add(joined[-1].name)
        start -= len(run) or 1
    return replace(table, columns=(*table.columns, *reversed(joined)))


def ones_of(column: RawColumn) -> np.ndarray | None:
    """The rows that hold 1 or a yes, if the column's only other value is 0, −1 or a no."""
    if column.declared:
        return None
    if column.numbers is None:
        codes, texts = column.texts
        if len(texts) > 8 or not {text.casefold() for text in texts} <= YES | NO | {""}:
            return None
        ones = np.array([text.casefold() in YES for text in texts])[codes]
        return ones if ones.any() else None
    first = column.numbers[:50]  # These rule most columns out.
    if not (np.isin(first, (-1, 0, 1)) | np.isnan(first)).all():
        return None
    ones = column.numbers == 1
    others = column.numbers[~(ones | column.missing)]
    return ones if ones.any() and ((others == 0).all() or (others == -1).all()) else None


def _run_ending_at(table: RawTable, flags: dict[int, np.ndarray], last: int) -> range:
    """The neighbouring columns up to `last` that have exactly one 1 in each complete row."""
    if last not in flags:
        return range(0)
    covered = np.zeros(len(table.lines), bool)
    incomplete = covered.copy()
    first = last
    while first in flags and not (covered & flags[first]).any():
        covered |= flags[first]
        incomplete |= table.columns[first].missing
        run = range(first, last + 1)
        if (covered | incomplete).all():
            return run if len(run) > 1 and covered.sum() > 2 * len(run) else range(0)
        first -= 1
    return range(0)


def joined_column(
    table: RawTable, run: range, flags: dict[int, np.ndarray], taken: set[str]
) -> RawColumn:
    """One column of text for a run: kind_oak and kind_pine make "kind", of oak and pine."""
    names = [table.columns[index].name for index in run]
    prefix = _shared_prefix(names) if table.columns[run[0]].is_named else ""
    values = [name.removeprefix(prefix) for name in names]
    stem = prefix.strip(" _-.=:")
    is_named = stem not in ("", "is")
    name = stem if is_named else "class"
    while name in taken:
        name += " (joined)"
    codes = np.full(len(table.lines), -1)
    for code, index in enumerate(run):
        codes[flags[index]] = code
    cells = pd.Series(pd.Categorical.from_codes(codes, values))
    return RawColumn(name, cells, is_named=is_named, joined_from=tuple(run), is_text=True)


def _shared_prefix(names: list[str]) -> str:
    """The longest start that all names share, up to a separator or to their numbers."""
    ends = [found.end() for found in re.finditer(r"[ _.=:-]|[^\W\d](?=\d)", names[0])]
    for end in reversed(ends):
        if all(name.startswith(names[0][:end]) and len(name) > end for name in names):
            return names[0][:end]
    return ""

"""A table as it was read: columns of numbers or of text, before any has been given a role."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from linclass_gui.base.checks import MAX_VALUE, whole_number
from linclass_gui.base.errors import LinclassError
from linclass_gui.data.dataset import Reading
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import Choice, class_name, classes_of, listed
from linclass_gui.data.tables.cells import (
    decimal_marks,
    from_inert,
    is_missing,
    is_number,
    is_percentage,
    to_bound,
    to_number,
)

LAST_HEADER_ROW = 10_000
MANY_COLUMNS = 200  # Among so many, some would look like an id or the label by chance.
_SAMPLE = 5000  # rows
_END = 150  # columns


@dataclass(frozen=True)
class ReadOptions:
    """The choices for reading a table. Whatever is None is guessed."""

    encoding: str | None = None
    sheet: Choice | None = None
    header_row: int | None = None  # the header's line, from 1, or 0 if there is no header
    verbatim: bool = False  # keep every column, and every cell as it is spelt
    has_phrases: bool = False  # such as people's names, so spaces never part its cells
    like: Reading | None = None  # of the training file, which settles what this one leaves open

    def __post_init__(self) -> None:
        if self.header_row is not None:
            row = whole_number("header row", self.header_row, 0, LAST_HEADER_ROW)
            vars(self).update(header_row=row)

    @property
    def is_second_table(self) -> bool:
        """Whether its columns are to be matched with those of training, and so must all stay."""
        return self.verbatim or self.like is not None

    def refuse(self, kind: str, *names: str) -> None:
        """Raise an error if any of the options `names` was chosen: this `kind` of file has none."""
        for name in names:
            if getattr(self, name) is not None:
                what = name.replace("_", " ")
                raise LinclassError(f"It is {kind}, which has no {what} to choose.")


@dataclass(frozen=True, eq=False)
class RawColumn:
    """One column's cells, with what they say as numbers and as text."""

    name: str
    cells: pd.Series
    decimal: str = ""  # the decimal mark, where the file shows one
    is_named: bool = True  # by the file, and not by its number
    is_inert: bool = False  # text that looks like a formula may have a ' before it
    is_text: bool = False  # it is text even if it reads as numbers
    declared: str = ""  # "label", "feature" or "ignored", where the file's format says so
    joined_from: tuple[int, ...] = ()  # the one-hot columns that it was made of

    @cached_property
    def distinct(self) -> tuple[np.ndarray, list[object]]:
        """Each row's index among the distinct cells, or −1 for an empty one, and those cells."""
        codes, values = pd.factorize(self.cells)
        return codes, values.tolist()

    @cached_property
    def texts(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's index into the distinct texts, and those texts. An empty cell is ""."""
        codes, values = self.distinct
        names = map(class_name, values)
        texts = np.array([*(map(from_inert, names) if self.is_inert else names), ""], object)
        return np.where(codes < 0, len(values), codes) if self.cells.hasnans else codes, texts

    @cached_property
    def distinct_numbers(self) -> np.ndarray:
        """The number in each of the distinct `texts`, or NaN."""
        numbers = np.append(self._plain_numbers, math.nan)
        numbers[list(self._bounds)] = list(self._bounds.values())
        return numbers

    @cached_property
    def readable_numbers(self) -> np.ndarray:
        """The number in each cell, however few have one. The others are NaN."""
        if self._is_parsed:
            numbers = self.cells.to_numpy(float, na_value=np.nan)
        else:
            numbers = self.distinct_numbers[self.distinct[0]]
        if numbers.min(initial=0) >= -MAX_VALUE and numbers.max(initial=0) <= MAX_VALUE:
            return numbers
        return np.where(abs(numbers) > MAX_VALUE, np.nan, numbers)

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """The cells as numbers, with NaN for a missing or unreadable one. None if it is text."""
        if self.is_text or not (self._is_parsed or self._is_mostly_numbers()):
            return None
        return self.readable_numbers

    @cached_property
    def bounds(self) -> list[str]:
        """The distinct cells, such as "3+" and "<0.01", that are read as the number in them."""
        if self._is_parsed or self.numbers is None:
            return []
        return [str(self.distinct[1][index]).strip() for index in self._bounds]

    @cached_property
    def in_percent(self) -> np.ndarray:
        """Which rows have a number with a per cent sign."""
        if self._is_parsed or self.numbers is None:
            return np.zeros(len(self.cells), bool)
        codes, values = self.distinct
        has_sign = [isinstance(value, str) and is_percentage(value) for value in values]
        return np.array([*has_sign, False])[codes] & ~self.missing

    @cached_property
    def blank(self) -> np.ndarray:
        """Which rows have no text: an empty cell, or "?". "NA" and "None" are words like others."""
        codes, texts = self.texts
        return np.isin(texts, ["", "?"])[codes]

    @cached_property
    def missing(self) -> np.ndarray:
        """Which rows have no number or, in a column of text, no text."""
        return self.blank if self.numbers is None else np.isnan(self.numbers)

    @cached_property
    def sample_rows(self) -> np.ndarray:
        """Up to a few thousand rows that have a value, from all along the column."""
        count = len(self.cells) - int(np.count_nonzero(self.missing))
        places = np.arange(min(count, _SAMPLE))
        if count > _SAMPLE:
            places = np.random.RandomState(0).choice(count, _SAMPLE)
        return places if count == len(self.cells) else np.flatnonzero(~self.missing)[places]

    @cached_property
    def sample(self) -> np.ndarray:
        """The values in the `sample_rows`: numbers, or texts."""
        if self.numbers is not None:
            return self.numbers[self.sample_rows]
        names, indices = self.categories(self.sample_rows)
        return np.array(names, object)[indices]

    @cached_property
    def distinct_count(self) -> int:
        """The number of different values in the sample."""
        return len(pd.unique(self.sample))

    @cached_property
    def is_whole(self) -> bool:
        """Whether it holds numbers, and those in the sample are all whole."""
        return self.numbers is not None and not (self.sample % 1).any()

    @cached_property
    def values(self) -> np.ndarray:
        """Each row's number or, in a column of text, the index of its category."""
        return self.categories(slice(None))[1] if self.numbers is None else self.numbers

    def categories(
        self, rows: np.ndarray | slice, order: Sequence[object] = ()
    ) -> tuple[tuple[str, ...], np.ndarray]:
        """The names of the different texts in `rows`, and each row's index among them."""
        codes, texts = self.texts[0][rows], self.texts[1]
        counts = np.bincount(codes, minlength=len(texts))
        names, indices = classes_of(texts[counts > 0], counts[counts > 0], order)
        index_of_code = np.zeros(len(texts), np.int64)
        index_of_code[counts > 0] = indices
        return names, index_of_code[codes]

    @property
    def _is_parsed(self) -> bool:
        """Whether the cells are numbers already."""
        return self.cells.dtype.kind in "iuf"

    @cached_property
    def _plain_numbers(self) -> np.ndarray:
        """The number in each distinct cell, with NaN for a word or a bound."""

        def number(value: object) -> float:
            if isinstance(value, float) or (type(value) is int and abs(value) < MAX_VALUE):
                return float(value)
            return to_number(str(value), self.decimal or ".")

        return np.array([number(value) for value in self.distinct[1]], float)

    @cached_property
    def _bounds(self) -> dict[int, float]:
        """The number in each distinct cell that is a bound, by the cell's index."""
        words = np.flatnonzero(np.isnan(self._plain_numbers)).tolist()
        bounds = ((i, to_bound(str(self.distinct[1][i]), self.decimal or ".")) for i in words)
        return {index: bound for index, bound in bounds if not math.isnan(bound)}

    def _is_mostly_numbers(self) -> bool:
        """Whether numbers outnumber all else, and at most a tenth of the cells are words."""
        codes, values = self.distinct
        has_number = ~np.isnan(self._plain_numbers)
        if not has_number.any():
            return False
        counts = np.bincount(codes + 1, minlength=len(values) + 1)[1:]
        found = int(counts[has_number].sum())
        others = [i for i in np.flatnonzero(~has_number) if not is_missing(str(values[i]))]
        words = [index for index in others if index not in self._bounds]
        return found > counts[others].sum() and counts[words].sum() <= max(1, found // 9)


@dataclass(frozen=True, eq=False)
class RawTable:
    """The columns of a file, and what its reader found out on the way."""

    name: str
    columns: tuple[RawColumn, ...]
    lines: np.ndarray  # (rows,): where each row stands in its file, counted from 1
    overlong: np.ndarray  # (rows,): it has more cells than the table has columns
    notes: tuple[str, ...] = ()
    class_names: tuple[str, ...] = ()  # given above the rows, for the labels 0, 1, 2, …
    line_word: str = "line"  # what the user calls a row of this file
    delimiter: str = ""
    first_rows: tuple[tuple[int, list[str]], ...] = ()  # line and cells of each possible header
    sheets: tuple[str, ...] = ()  # of its workbook
    sheet: str = ""
    chosen_sheet: str = ""
    encoding: str | None = None  # None if the file is not text; "" if it was found to be Unicode
    # Signs that a new table's columns are not where the training file had them:
    has_short_rows: bool = False  # every row has fewer cells than the header
    has_long_rows: bool = False  # the header has fewer cells than the rows
    short_lines: tuple[int, ...] = ()  # where a row has too few cells, in a second table
    is_sparse: bool = False  # a feature that the file never mentions is zero

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def own_columns(self) -> tuple[RawColumn, ...]:
        """The columns that are in the file, without those joined from one-hot columns."""
        return tuple(column for column in self.columns if not column.joined_from)

    def is_near_an_end(self, index: int) -> bool:
        """Whether a column is near the first or last, where a wide table has its ids and labels."""
        return min(index, len(self.columns) - 1 - index) < _END

    def with_rows(self, rows: np.ndarray) -> "RawTable":
        """Only the rows that a mask marks."""
        columns = tuple(replace(column, cells=column.cells[rows]) for column in self.columns)
        return replace(self, columns=columns, lines=self.lines[rows], overlong=self.overlong[rows])

    def where(self, rows: np.ndarray) -> str:
        """Some rows as the user finds them in the file, such as "lines 4, 9"."""
        lines = self.lines[rows].tolist()
        return f"{self.line_word}{'s' * (len(lines) > 1)} {listed(lines, 5)}"


def table_from_frame(frame: pd.DataFrame, name: str = "data") -> RawTable:
    if not isinstance(frame, pd.DataFrame):
        raise LinclassError("This needs a pandas DataFrame. For arrays, use Dataset.from_arrays.")
    columns, notes = with_decimal_marks(columns_of(frame, list(map(str, frame.columns))), {})
    return _numbered_table(name, columns, notes)


def table_from_arrays(
    name: str, X: np.ndarray, y: np.ndarray | None, notes: Sequence[str], first_number: int = 1
) -> RawTable:
    """A table whose format declares the features X, named x1, x2, …, and the label y."""
    columns = [
        RawColumn(f"x{number}", pd.Series(values, copy=False), declared="feature")
        for number, values in enumerate(X.T, first_number)
    ]
    if y is not None:
        columns.append(RawColumn("y", pd.Series(y), declared="label"))
    return _numbered_table(name, columns, notes)


def columns_of(frame: pd.DataFrame, titles: list[str], is_inert: bool = False) -> list[RawColumn]:
    """The columns of a frame. Blank and repeated titles are made into names that differ."""
    check_size(len(frame), len(titles) - 1)
    columns, taken = [], set[str]()
    for number, (title, (_, cells)) in enumerate(zip(titles, frame.items(), strict=True), 1):
        title = from_inert(title.strip()) if is_inert else title
        name = " ".join(title.split()) or f"column {number}"
        while name in taken:
            name += f" ({number})"
        taken.add(name)
        columns.append(RawColumn(name, cells, is_named=bool(title.strip()), is_inert=is_inert))
    return columns


def with_decimal_marks(
    columns: list[RawColumn], trained: Mapping[str, str], delimiter: str = ",", first_mark: str = ""
) -> tuple[list[RawColumn], list[str]]:
    """The columns with their decimal marks set, and notes. See `decimal_marks`."""
    texts = {column.name: _numbers_as_text(column.cells) for column in columns}
    marks, notes = decimal_marks(texts, delimiter, first_mark, trained)
    return [replace(each, decimal=mark) for each, mark in zip(columns, marks, strict=True)], notes


def _numbers_as_text(cells: pd.Series) -> list[str]:
    """The distinct cells that are still text, if most of the column's cells are numbers."""
    if cells.dtype.kind != "O":
        return []
    values = cells.dropna().unique().tolist()
    some = values[:: len(values) // 100 + 1]
    if 2 * sum(is_number(str(value)) for value in some) < len(some):
        return []
    return [value for value in values if isinstance(value, str)]


def _numbered_table(name: str, columns: list[RawColumn], notes: Sequence[str]) -> RawTable:
    """A table that was never lines of text, so that its rows are simply counted."""
    rows = len(columns[0].cells) if columns else 0
    lines, overlong = np.arange(1, rows + 1), np.zeros(rows, bool)
    return RawTable(name, tuple(columns), lines, overlong, tuple(notes), line_word="row")

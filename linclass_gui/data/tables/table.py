"""A table as columns of numbers or of text, before any has been given a role."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from linclass_gui.base.settings import MAX_VALUE
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import class_name, classes_of
from linclass_gui.data.tables.cells import is_missing, to_bound, to_number

_SAMPLE = 5000  # rows
_END = 150  # columns


@dataclass(frozen=True, eq=False)
class Column:
    """One column's cells, with what they say as numbers and as text."""

    name: str
    cells: pd.Series
    decimal: str = ""  # the decimal mark, where the file shows one
    is_named: bool = True
    unescape: Callable[[str], str] = str
    declared: str = ""  # "label", "feature" or "ignored", where the file's format says so
    read_spelling: Callable[[], pd.Series] | None = None  # gives the cells as the file has them
    joined_from: tuple[int, ...] = ()  # the one-hot columns that it was made of
    is_text: bool = False  # it is text even if it reads as numbers

    @cached_property
    def distinct(self) -> tuple[np.ndarray, list[object]]:
        """Each row's index among the distinct cells, or −1 for an empty one, and those cells."""
        codes, values = pd.factorize(self.cells)
        return codes, values.tolist()

    @cached_property
    def texts(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's index into the distinct texts, and those texts. An empty cell is ""."""
        codes, values = self.distinct
        texts = np.array([*(self.unescape(class_name(value)) for value in values), ""], object)
        return codes % len(texts), texts

    @cached_property
    def readable_numbers(self) -> np.ndarray:
        """The number in each cell, however few have one. The others are NaN."""
        if self.cells.dtype.kind in "iuf":
            numbers = self.cells.to_numpy(float, na_value=np.nan)
        else:
            read = [*self._plain_numbers, math.nan]
            for index, bound in self._bounds.items():
                read[index] = bound
            numbers = np.array(read)[self.distinct[0]]
        too_large = (numbers > MAX_VALUE) | (numbers < -MAX_VALUE)
        return np.where(too_large, np.nan, numbers) if too_large.any() else numbers

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """The cells as numbers, with NaN for a missing or unreadable one. None if it is text."""
        if self.is_text or not (self.cells.dtype.kind in "iuf" or self._is_mostly_numbers()):
            return None
        return self.readable_numbers

    @cached_property
    def bounds(self) -> list[str]:
        """The distinct cells, such as "3+" and "<0.01", that are read as the number in them."""
        if self.cells.dtype.kind in "iuf" or self.numbers is None:
            return []
        return [str(self.distinct[1][index]).strip() for index in self._bounds]

    @cached_property
    def unusable(self) -> np.ndarray:
        """Which rows have no value. In a column of text "NA" and "None" are words like others."""
        if self.numbers is not None:
            return np.isnan(self.numbers)
        codes, texts = self.texts
        return np.isin(texts, ["", "?"])[codes]

    @cached_property
    def sample(self) -> np.ndarray:
        """Up to a few thousand usable values from all along the column: numbers, or texts."""
        rows = np.flatnonzero(~self.unusable)
        if len(rows) > _SAMPLE:
            rows = np.random.RandomState(0).choice(rows, _SAMPLE)
        if self.numbers is not None:
            return self.numbers[rows]
        codes, texts = self.texts
        used, indices, counts = np.unique(codes[rows], return_inverse=True, return_counts=True)
        names, classes = classes_of(texts[used], counts)
        return np.array(names, object)[classes[indices]]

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
        """Each row's number or, in a column of text, the index of its class."""
        if self.numbers is not None:
            return self.numbers
        codes, texts = self.texts
        return classes_of(texts, np.bincount(codes, minlength=len(texts)))[1][codes]

    def as_spelt(self) -> "Column":
        """The column with its cells as the file spells them, so that 3.10 is not 3.1."""
        if self.read_spelling is None:
            return self
        return replace(self, cells=self.read_spelling(), read_spelling=None)

    @cached_property
    def _plain_numbers(self) -> list[float]:
        return [_number(value, self.decimal or ".") for value in self.distinct[1]]

    @cached_property
    def _bounds(self) -> dict[int, float]:
        """The number in each distinct cell that is a bound, by the cell's index."""
        pairs = enumerate(zip(self.distinct[1], self._plain_numbers, strict=True))
        words = ((index, str(value)) for index, (value, number) in pairs if math.isnan(number))
        bounds = ((index, to_bound(word, self.decimal or ".")) for index, word in words)
        return {index: bound for index, bound in bounds if not math.isnan(bound)}

    def _is_mostly_numbers(self) -> bool:
        """Whether numbers outnumber all else, and at most a tenth of the cells are words."""
        codes, values = self.distinct
        counts = np.bincount(codes + 1, minlength=len(values) + 1)[1:]
        is_number = ~np.isnan(np.array(self._plain_numbers, float))
        found = int(counts[is_number].sum())
        if not found:
            return False
        others = [i for i in np.flatnonzero(~is_number) if not is_missing(str(values[i]))]
        words = [index for index in others if index not in self._bounds]
        return found > counts[others].sum() and counts[words].sum() <= max(1, found // 9)


def _number(value: object, decimal: str) -> float:
    if isinstance(value, float) or (type(value) is int and abs(value) < MAX_VALUE):
        return float(value)
    return to_number(str(value), decimal)


@dataclass(frozen=True, eq=False)
class Table:
    """The columns of a file, and what its reader found out on the way."""

    name: str
    columns: tuple[Column, ...]
    lines: np.ndarray  # (rows,): where each row stands in its file, counted from 1
    overlong: np.ndarray  # (rows,): it has more cells than the table has columns
    notes: tuple[str, ...] = ()
    class_names: tuple[str, ...] = ()  # given above the rows, for the labels 0, 1, 2, …
    sheets: tuple[str, ...] = ()  # of its workbook
    sheet: str = ""
    line_word: str = "line"
    first_rows: tuple[tuple[int, list[str]], ...] = ()  # line and cells of each possible header
    delimiter: str = ""
    has_short_rows: bool = False  # every row has fewer cells than the header
    has_long_rows: bool = False  # the header has fewer cells than the rows
    short_lines: tuple[int, ...] = ()  # where a row has too few cells, if it was read verbatim
    is_sparse: bool = False  # a feature that the file never mentions is zero
    chosen_encoding: str = ""
    chosen_sheet: str = ""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def own_columns(self) -> tuple[Column, ...]:
        """The columns that are in the file, without those joined from one-hot columns."""
        return tuple(column for column in self.columns if not column.joined_from)

    def is_near_an_end(self, index: int) -> bool:
        """Whether a column is where a wide table keeps what is not a measurement."""
        return min(index, len(self.columns) - 1 - index) < _END


def columns_of(
    frame: pd.DataFrame, titles: list[str], unescape: Callable[[str], str] = str
) -> list[Column]:
    """The columns of a frame. Blank and repeated titles are made into names that differ."""
    check_size(len(frame), len(titles) - 1)
    columns, taken = [], set[str]()
    for number, (title, (_, cells)) in enumerate(zip(titles, frame.items(), strict=True), 1):
        name = " ".join(unescape(title.strip()).split()) or f"column {number}"
        while name in taken:
            name += f" ({number})"
        taken.add(name)
        columns.append(Column(name, cells, is_named=bool(title.strip()), unescape=unescape))
    return columns

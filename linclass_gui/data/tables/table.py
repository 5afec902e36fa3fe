"""A table as columns of numbers or of text, before any has been given a role."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from linclass_gui.data.limits import check_size
from linclass_gui.data.names import class_name, folded
from linclass_gui.data.tables.cells import decimal_mark, is_missing, to_number
from linclass_gui.errors import LinclassError
from linclass_gui.settings import MAX_VALUE


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: pd.Series
    decimal: str = "."
    is_named: bool = True
    unescape: Callable[[str], str] = str

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, list[object]]:
        """Each row's index among the distinct cells, or −1 for an empty one, and those cells."""
        codes, values = pd.factorize(self.cells)
        return codes, values.tolist()

    @cached_property
    def texts(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's index into the distinct texts, and those texts. An empty cell is ""."""
        codes, values = self._distinct
        texts = np.array([*(self.unescape(class_name(value)) for value in values), ""], object)
        return codes % len(texts), texts

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """With NaN for a missing or unreadable cell, or None if this is a column of text."""
        if self.cells.dtype.kind in "iuf":
            numbers = self.cells.to_numpy(float, na_value=np.nan)
        else:
            codes, values = self._distinct
            read = np.array([*(_number(value, self._own_decimal) for value in values), math.nan])
            words = [isinstance(v, bool) or not is_missing(str(v)) for v in values]
            numbers, is_word = read[codes], (np.isnan(read) & [*words, False])[codes]
            found, strays = np.count_nonzero(~np.isnan(numbers)), np.count_nonzero(is_word)
            if found <= strays or strays > max(1, int(found) // 9):
                return None
        too_large = (numbers > MAX_VALUE) | (numbers < -MAX_VALUE)
        return np.where(too_large, np.nan, numbers) if too_large.any() else numbers

    @cached_property
    def unusable(self) -> np.ndarray:
        """In a column of text "NA" and "None" are words like any other."""
        if self.numbers is not None:
            return np.isnan(self.numbers)
        codes, texts = self.texts
        return np.isin(texts, ["", "?"])[codes]

    @cached_property
    def sample(self) -> np.ndarray:
        """Up to a few thousand usable values from all along it: numbers, or folded texts."""
        rows = np.flatnonzero(~self.unusable)
        if len(rows) > 5000:
            rows = np.random.RandomState(0).choice(rows, 5000)
        if self.numbers is not None:
            return self.numbers[rows]
        codes, texts = self.texts
        return np.array([folded(text) for text in texts[codes[rows]]], object)

    @cached_property
    def variety(self) -> int:
        """How many different values the sample has."""
        return len(pd.unique(self.sample))

    @cached_property
    def _own_decimal(self) -> str:
        """The table's mark is from its first rows, which may have had no fractions."""
        texts = (value for value in self._distinct[1] if isinstance(value, str) and "," in value)
        mark, doubtful = decimal_mark(islice(texts, 500), ",")
        return "," if mark == "," and not doubtful else self.decimal


def _number(value: object, decimal: str) -> float:
    if isinstance(value, float) or (type(value) is int and abs(value) < MAX_VALUE):
        return float(value)
    return to_number(str(value), decimal)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    lines: np.ndarray  # (rows,): where each row stands in its file, counted from 1
    overlong: np.ndarray  # (rows,): it has more cells than the table has columns
    notes: tuple[str, ...] = ()
    class_names: tuple[str, ...] = ()  # given above the rows, for the labels 0, 1, 2, …
    sheets: tuple[str, ...] = ()  # of its workbook
    sheet: str = ""
    line_word: str = "line"

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def columns_of(
    frame: pd.DataFrame, titles: list[str], decimal: str = ".", unescape: Callable[[str], str] = str
) -> tuple[Column, ...]:
    """Blank and repeated titles are made into names that differ."""
    check_size(len(frame), len(titles) - 1)
    columns, taken = [], set[str]()
    for number, (title, (_, cells)) in enumerate(zip(titles, frame.items(), strict=True), 1):
        name = " ".join(unescape(title.strip()).split()) or f"column {number}"
        while name in taken:
            name += f" ({number})"
        taken.add(name)
        columns.append(Column(name, cells, decimal, bool(title.strip()), unescape))
    return tuple(columns)


def table_from_frame(frame: pd.DataFrame, name: str = "data") -> Table:
    if not isinstance(frame, pd.DataFrame):
        raise LinclassError("This needs a pandas DataFrame. For arrays, use Dataset.from_arrays.")
    columns, rows = columns_of(frame, list(map(str, frame.columns))), len(frame)
    return Table(name, columns, np.arange(1, rows + 1), np.zeros(rows, bool), line_word="row")

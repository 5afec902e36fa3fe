"""A table as columns of numbers or of text, before any has been given a role."""

import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import short
from linclass_gui.base.settings import MAX_VALUE, whole_number
from linclass_gui.data.dataset import Reading
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import Choice, class_name, classes_of, folded, quoted
from linclass_gui.data.tables.cells import (
    is_missing,
    is_number,
    mark_shown,
    other_mark,
    reads_two_ways,
    to_bound,
    to_number,
)

_SAMPLE = 5000  # rows
_END = 150  # columns


@dataclass(frozen=True, eq=False)
class RawColumn:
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

    def as_spelt(self) -> "RawColumn":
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
class RawTable:
    """The columns of a file, and what its reader found out on the way."""

    name: str
    columns: tuple[RawColumn, ...]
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
    def own_columns(self) -> tuple[RawColumn, ...]:
        """The columns that are in the file, without those joined from one-hot columns."""
        return tuple(column for column in self.columns if not column.joined_from)

    def is_near_an_end(self, index: int) -> bool:
        """Whether a column is where a wide table keeps what is not a measurement."""
        return min(index, len(self.columns) - 1 - index) < _END


def columns_of(
    frame: pd.DataFrame, titles: list[str], unescape: Callable[[str], str] = str
) -> list[RawColumn]:
    """The columns of a frame. Blank and repeated titles are made into names that differ."""
    check_size(len(frame), len(titles) - 1)
    columns, taken = [], set[str]()
    for number, (title, (_, cells)) in enumerate(zip(titles, frame.items(), strict=True), 1):
        name = " ".join(unescape(title.strip()).split()) or f"column {number}"
        while name in taken:
            name += f" ({number})"
        taken.add(name)
        columns.append(RawColumn(name, cells, is_named=bool(title.strip()), unescape=unescape))
    return columns


_ENOUGH = 200  # cells that show a mark, after which more would not change the vote


def commonest_mark(cells: Iterable[str]) -> str:
    """The decimal mark that most of the cells prove, or "" if none proves one."""
    shown = (mark_shown(cell) for cell in cells if "." in cell or "," in cell)
    return _commonest(islice(filter(None, shown), _ENOUGH))


def needing_spelling(frame: pd.DataFrame, first_mark: str, delimiter: str) -> list[int]:
    """The columns that pandas may have turned into numbers with the wrong decimal mark.

    It used `first_mark`, which the first rows showed, or a point if they showed none.
    """
    columns = [RawColumn("", cells) for _, cells in frame.items()]
    wrong_mark = other_mark(first_mark or ".")
    against = {i for i, each in enumerate(columns) if commonest_mark(_texts(each)) == wrong_mark}
    is_open = not first_mark and (delimiter != "," or bool(against))
    suspects = range(len(columns)) if is_open else sorted(against)
    return [index for index in suspects if _has_floats(columns[index])]


def with_decimal_marks(
    columns: list[RawColumn],
    delimiter: str = ",",
    first_mark: str = "",
    trained: Mapping[str, str] | None = None,
) -> tuple[list[RawColumn], list[str]]:
    """The columns with their decimal marks set, and notes on what had to be guessed.

    `trained` holds the training file's mark for each column, by its folded name.
    """
    trained = trained or {}
    texts = {column: _texts(column) for column in columns}
    own = {column: commonest_mark(texts[column]) for column in columns}
    doubtful = {column: _doubtful_cell(texts[column]) for column in columns}
    open_columns = [column for column in columns if doubtful[column] and not own[column]]
    shown = first_mark or _commonest(own.values())
    taught = _commonest(trained.values())
    guessed = _guess([texts[column] for column in open_columns], delimiter)

    def mark_of(column: RawColumn) -> str:
        if shown and shown not in trained.values():
            return own[column] or shown
        return own[column] or trained.get(folded(column.name)) or shown or taught or guessed

    notes = []
    for column in open_columns:
        cell, mark = doubtful[column], mark_of(column)
        if shown or taught:
            is_odd = mark in cell and _looks_grouped(texts[column])
        else:
            is_odd = "," in cell or mark == "," or delimiter == ";"
        if is_odd:
            notes.append(
                f"Numbers such as “{cell}” could be read two ways; that one is taken as "
                f"{short(to_number(cell, mark), 15)}. If that is wrong, save the table with "
                "decimal points and no thousands separators."
            )
            break
    with_commas = [column.name for column in columns if mark_of(column) == ","]
    if with_commas and not notes:
        where = "" if len(with_commas) == len(columns) else f" in {quoted(with_commas)}"
        notes.append(
            f"Numbers{where} have decimal commas, so 1,234 is about one and 1.234 is 1234."
        )
    return [replace(column, decimal=mark_of(column)) for column in columns], notes


def _commonest(marks: Iterable[str]) -> str:
    votes = Counter(filter(None, marks))
    return max(".,", key=lambda mark: votes[mark]) if votes else ""


def _texts(column: RawColumn) -> list[str]:
    """The distinct cells that are still text, if the column looks like one of numbers."""
    if column.cells.dtype.kind != "O":
        return []
    values = column.distinct[1]
    some = values[:: len(values) // 100 + 1]
    if 2 * sum(is_number(str(value)) for value in some) < len(some):
        return []
    return [value for value in values if isinstance(value, str)]


def _has_floats(column: RawColumn) -> bool:
    if column.cells.dtype.kind == "O":
        return any(isinstance(value, float) for value in column.distinct[1])
    return column.cells.dtype.kind == "f" and bool(column.cells.notna().any())


def _doubtful_cell(texts: list[str]) -> str:
    marked = (text for text in texts if "." in text or "," in text)
    return next((text.strip() for text in islice(marked, _ENOUGH) if reads_two_ways(text)), "")


def _guess(columns: list[list[str]], delimiter: str) -> str:
    """The likelier decimal mark for columns in which every marked cell reads two ways."""
    if not columns:
        return ""
    if delimiter == ",":
        return "."
    written = ["," if "," in _doubtful_cell(texts) else "." for texts in columns]
    for texts, mark in zip(columns, written, strict=True):
        if _looks_grouped(texts):
            return other_mark(mark)
    return "," if "," in written else "."


def _looks_grouped(texts: list[str]) -> bool:
    """Whether the marks part thousands, as in a column of 1.250, 2.342 and 950.

    Three fixed decimals would have made 950.000, and dropping zeros would have made 1.25.
    """
    bare = [to_number(text) for text in texts if "." not in text and "," not in text]
    largest = max((number for number in bare if number > 0), default=0)
    keeps_zeros = any(re.search(r"[.,]\d\d0", text) for text in texts)
    return 0 < largest < 1000 and (largest >= 100 or keeps_zeros)


LAST_HEADER_ROW = 10_000


@dataclass(frozen=True)
class ReadOptions:
    """The choices for reading a table. Whatever is None is guessed."""

    encoding: str | None = None
    sheet: Choice | None = None
    header_row: int | None = None  # the header's line, from 1, or 0 if there is no header
    verbatim: bool = False  # keep every column, and every cell as it is spelt
    like: Reading | None = None  # of the training file, which settles what this one leaves open

    def __post_init__(self) -> None:
        if self.header_row is not None:
            row = whole_number("header row", self.header_row, 0, LAST_HEADER_ROW)
            vars(self).update(header_row=row)

    def refuse_header_row(self, kind: str) -> None:
        """Raise an error if a header row was chosen for a `kind` of file that has none."""
        if self.header_row is not None:
            raise LinclassError(f"It is {kind}, which has no header row to choose.")


def table_from_frame(frame: pd.DataFrame, name: str = "data") -> RawTable:
    if not isinstance(frame, pd.DataFrame):
        raise LinclassError("This needs a pandas DataFrame. For arrays, use Dataset.from_arrays.")
    columns, notes = with_decimal_marks(columns_of(frame, list(map(str, frame.columns))))
    return _table(name, columns, notes)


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
    return _table(name, columns, notes)


def read_records(text: str, name: str) -> RawTable:
    """The table in a JSON list that has an object for each row."""
    try:
        records = json.loads(text)
        if not isinstance(records, list):
            raise TypeError("it is one object")
        frame = pd.DataFrame.from_records(records)
        frame = frame.map(lambda cell: str(cell) if isinstance(cell, list | dict) else cell)
    except (ValueError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise LinclassError(
            f"It is not a JSON list with an object for each row: {error}."
        ) from None
    return table_from_frame(frame, name)


def _table(name: str, columns: list[RawColumn], notes: Sequence[str]) -> RawTable:
    rows = len(columns[0].cells) if columns else 0
    lines, overlong = np.arange(1, rows + 1), np.zeros(rows, bool)
    return RawTable(name, tuple(columns), lines, overlong, tuple(notes), line_word="row")

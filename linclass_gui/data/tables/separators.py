"""Decide whether each column's numbers have decimal points or decimal commas.

A cell such as 1.234 reads two ways. Any cell of its column that reads only one way settles it;
failing that, the other columns do; failing that, the training file. The rest is a guess.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice

import pandas as pd

from linclass_gui.base.numerals import short
from linclass_gui.data.names import folded, quoted
from linclass_gui.data.tables.cells import (
    is_number,
    mark_shown,
    other_mark,
    reads_two_ways,
    to_number,
)
from linclass_gui.data.tables.table import Column

_ENOUGH = 200  # cells that show a mark, after which more would not change the vote


def commonest_mark(cells: Iterable[str]) -> str:
    """The decimal mark that most of the cells prove, or "" if none proves one."""
    shown = (mark_shown(cell) for cell in cells if "." in cell or "," in cell)
    return _commonest(islice(filter(None, shown), _ENOUGH))


def needing_spelling(frame: pd.DataFrame, first_mark: str, delimiter: str) -> list[int]:
    """The columns that pandas may have turned into numbers with the wrong decimal mark.

    It used `first_mark`, which the first rows showed, or a point if they showed none.
    """
    columns = [Column("", cells) for _, cells in frame.items()]
    wrong_mark = other_mark(first_mark or ".")
    against = {i for i, each in enumerate(columns) if commonest_mark(_texts(each)) == wrong_mark}
    is_open = not first_mark and (delimiter != "," or bool(against))
    suspects = range(len(columns)) if is_open else sorted(against)
    return [index for index in suspects if _has_floats(columns[index])]


def with_decimal_marks(
    columns: list[Column],
    delimiter: str = ",",
    first_mark: str = "",
    trained: Mapping[str, str] | None = None,
) -> tuple[list[Column], list[str]]:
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

    def mark_of(column: Column) -> str:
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


def _texts(column: Column) -> list[str]:
    """The distinct cells that are still text, if the column looks like one of numbers."""
    if column.cells.dtype.kind != "O":
        return []
    values = column.distinct[1]
    some = values[:: len(values) // 100 + 1]
    if 2 * sum(is_number(str(value)) for value in some) < len(some):
        return []
    return [value for value in values if isinstance(value, str)]


def _has_floats(column: Column) -> bool:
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

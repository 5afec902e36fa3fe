"""What stands above a table's data: titles, a header, or a line of counts and class names."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from linclass_gui.data.names import folded
from linclass_gui.data.tables.cells import is_missing, is_number, to_number

Row = list[str]

LABEL_NAMES = {"label", "labels", "class", "classes", "target", "species", "outcome", "diagnosis"}


@dataclass(frozen=True)
class Heading:
    first_row: int  # of the data
    titles: list[str]  # one for each column, blank where it has none
    header_row: int | None = None
    class_names: tuple[str, ...] = ()


def length(row: Row) -> int:
    """Not counting empty cells at its end."""
    return next((index + 1 for index in reversed(range(len(row))) if row[index].strip()), 0)


def find_heading(rows: list[Row]) -> Heading:
    """From the first rows of a table, of which at least one is not blank."""
    filled = [index for index, row in enumerate(rows) if length(row)]
    body = [rows[index] for index in filled[len(filled) // 2 :]]
    lengths = Counter(map(length, body))
    width = max(lengths, key=lambda size: (lengths[size], size))
    # The first few dozen columns tell as much as twenty thousand.
    numeric = [index for index in range(min(width, 60)) if _is_numeric(_column(body, index))]
    used = sum(any(_column(body, index)) for index in range(width))
    full = [index for index in filled if 2 * _count(rows[index]) > used or used == 1]
    for index in filled[:10]:
        if names := _class_names(rows[index], body, width):
            return Heading(index + 1, [""] * width, index, names)

    first = next((index for index in full if _is_data(rows[index], numeric)), len(rows))
    above = [index for index in full if index < first and _has_words(rows[index], numeric)]
    # A row of data with a word for a number still has a class that comes again.
    above = [index for index in above if not _recurs(rows[index], body)] or above[:1]

    def likeness_to_header(index: int) -> tuple[int, bool, bool]:
        """Titles are short or stand apart; units repeat themselves. Among equals, the first."""
        cells = {folded(cell) for cell in rows[index]} - {""}
        return min(used, len(cells)), bool(cells & LABEL_NAMES), index + 1 in filled

    if above:
        header = max(above, key=likeness_to_header)
    elif first < len(rows) and _is_odd_one_out(rows[first], [rows[i] for i in full[1:]], numeric):
        header = first
    else:
        return Heading(min([first, *full]), [""] * width)
    titles = rows[header]
    row_names = _column(body, 0)  # R writes no title over these.
    if (
        len(titles) == width - 1
        and len(set(row_names)) == len(body)
        and "." not in "".join(row_names)
    ):
        titles = ["", *titles]
    return Heading(header + 1, (titles + [""] * width)[: max(width, length(titles))], header)


def _count(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _column(rows: list[Row], index: int) -> list[str]:
    return [row[index].strip() for row in rows if index < len(row)]


def _is_numeric(cells: list[str]) -> bool:
    present = [cell for cell in cells[-60:] if not is_missing(cell)]
    return 2 * sum(map(is_number, present)) > len(present)


def _cells(row: Row, columns: list[int]) -> list[str]:
    return [row[index] for index in columns if index < len(row) and not is_missing(row[index])]


def _is_data(row: Row, numeric: list[int]) -> bool:
    cells = _cells(row, numeric)
    return not numeric or 0 < len(cells) <= 2 * sum(map(is_number, cells))


def _has_words(row: Row, numeric: list[int]) -> bool:
    return not all(map(is_number, _cells(row, numeric)))


def _recurs(row: Row, body: list[Row]) -> bool:
    cells = ((index, cell.strip()) for index, cell in enumerate(row[:60]) if cell.strip())
    return any(
        _column(body, index).count(cell) > (row in body)
        for index, cell in cells
        if not is_number(cell)
    )


def _is_odd_one_out(row: Row, others: list[Row], numeric: list[int]) -> bool:
    """For a header that no type gives away: it is all text, or names its columns 0, 1, 2, …"""
    numbers = np.array([to_number(cell) for cell in row if is_number(cell)])
    if len(numbers) == _count(row) > 2 and (numbers == np.arange(len(numbers))).all():
        return True
    words = [
        (i, cell.strip()) for i, cell in enumerate(row) if cell.strip() and not is_number(cell)
    ]
    strangers = bool(words) and all(cell not in _column(others, index) for index, cell in words)
    counts_up = len(numbers) > 1 and (np.diff(numbers) > 0).all() and not (numbers % 1).any()
    is_title = any(folded(cell) in LABEL_NAMES for _, cell in words)
    return strangers and (not numeric or is_title or (bool(counts_up) and len(others) >= 8))


def _class_names(row: Row, body: list[Row], width: int) -> tuple[str, ...]:
    """From a line of "rows, features, class names", above rows that end in 0, 1, 2, …"""
    cells = [cell.strip() for cell in row[: length(row)]]
    if len(cells) < 4 or not cells[0].isdecimal() or cells[1] != str(width - 1):
        return ()
    numbered = _is_numeric(_column(body, width - 1)) and not is_number(cells[-1])
    return tuple(cells[2:]) if numbered and not is_number(cells[2]) else ()

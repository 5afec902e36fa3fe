"""Find where a table's data begins, and what the lines above it say about its columns."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice, zip_longest

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.data.names import folded
from linclass_gui.data.tables.cells import is_missing, is_number, to_number
from linclass_gui.data.tables.hints import LABEL_NAMES
from linclass_gui.data.tables.table import ReadOptions

Row = list[str]

JOINED_HEADER_NOTE = "The header has more than one row, and their titles are joined."


@dataclass(frozen=True)
class Header:
    """What stands above the data. Rows are counted from 0."""

    first_row: int  # of the data
    titles: list[str]  # one for each column, blank where it has none
    header_row: int | None = None  # None if there is no header
    class_names: tuple[str, ...] = ()  # from a line of "rows, features, class names"
    declared: tuple[str, ...] = ()  # each column's role, where the file's format gives it
    notes: tuple[str, ...] = ()

    def notes_on(self, rows: list[Row]) -> list[str]:
        """What to tell the user about how the top of these rows was read."""
        notes = []
        above = self.first_row if self.header_row is None else self.header_row
        if titles := sum(bool(length(row)) for row in rows[:above]):
            notes.append(f"Skipped {counted(titles, 'title line')} above the table.")
        if self.class_names:
            notes.append("The line above the data gives its size and the names of its classes.")
        elif not any(self.titles):
            notes.append("There is no header, so the columns are numbered.")
        return [*notes, *self.notes]


def length(row: Row) -> int:
    """The number of cells in a row, not counting empty ones at its end."""
    return next((index + 1 for index in reversed(range(len(row))) if row[index].strip()), 0)


def find_header(rows: list[Row], starts: list[int], options: ReadOptions) -> Header:
    """The header that the user chose, or that the file declares, or else a guess.

    `rows` are the table's first, and `starts` the lines on which they begin.
    """
    if options.header_row == 0:
        return _no_header(rows)
    if options.header_row is not None:
        index = starts.index(options.header_row) if options.header_row in starts[:-1] else None
        if index is None or not length(rows[index]):
            raise LinclassError(
                f"There is nothing on line {options.header_row:,} to be the header. "
                "Choose another header row."
            )
        return _orange_header(rows, index) or _without_orange_prefixes(_header_at(rows, index))
    for index in islice((index for index, row in enumerate(rows) if length(row)), 8):
        if declared := _orange_header(rows, index):
            return declared
    like = options.like
    header = _guess_header(rows, expects_header=like is None or like.has_header)
    if like and like.has_header:  # A row with most of the training file's titles is the header.
        known = {folded(name) for name in like.columns}
        shared = [len(known & set(map(folded, row))) for row in (*rows, header.titles)]
        best = int(np.argmax(shared[:-1]))
        if shared[best] > shared[-1] and 2 * shared[best] > len(rows[best]):
            header = _header_at(rows, best)
    return _without_orange_prefixes(header)


def _header_at(rows: list[Row], header: int) -> Header:
    """The header that is known to be `rows[header]`."""
    return Header(header + 1, _padded(rows[header], _body(rows[header:])), header)


def _no_header(rows: list[Row]) -> Header:
    """Blank titles, for a table that is known to have no header. Lines above it are skipped."""
    width = _width(_body(rows))
    first = next(index for index, row in enumerate(rows) if 2 * length(row) > width)
    return Header(first, [""] * width)


def _guess_header(rows: list[Row], expects_header: bool) -> Header:
    """Guess the header from a table's first rows, of which at least one is not blank.

    Unless it `expects_header`, only words above a column of numbers are taken for one.
    """
    filled = [index for index, row in enumerate(rows) if length(row)]
    body = _body(rows)
    width = _width(body)
    # The first few dozen columns tell as much as twenty thousand.
    numeric = [index for index in range(min(width, 60)) if _is_numeric(_column(body, index))]
    used = sum(any(_column(body, index)) for index in range(width))
    full = [index for index in filled if 2 * _filled_count(rows[index]) > used or used == 1]
    for index in filled[:10]:
        if names := _class_names(rows[index], body, width):
            return Header(index + 1, [""] * width, index, names)

    first = next((index for index in full if _is_data(rows[index], numeric)), len(rows))
    above = [
        index for index in full if index < first and _may_be_header(rows[index], numeric, body)
    ]
    # A row of data with a word for a number still has a class that comes again.
    above = [index for index in above if not _recurs(rows[index], body)] or above[:1]

    def likeness_to_header(index: int) -> tuple[int, bool, bool]:
        """The header has more different cells than a caption above it or a row of units below."""
        cells = {folded(cell) for cell in rows[index]} - {""}
        return min(used, len(cells)), bool(cells & LABEL_NAMES), index + 1 in filled

    if numeric and first >= 2 and _are_one_header(rows[first - 2], rows[first - 1], numeric, width):
        titles = _padded(_joined_titles(rows[first - 2], rows[first - 1]), body)
        return Header(first, titles, first - 2, notes=(JOINED_HEADER_NOTE,))
    others = [rows[index] for index in full[1:]]
    if above:
        header = max(above, key=likeness_to_header)
    elif expects_header and first < len(rows) and _stands_out(rows[first], others, numeric):
        header = first
    else:
        return Header(min([first, *full]), [""] * width)
    return Header(header + 1, _padded(rows[header], body), header)


def _body(rows: list[Row]) -> list[Row]:
    """The later half of the rows that are not blank, which is sure to be data."""
    filled = [row for row in rows if length(row)]
    return filled[len(filled) // 2 :]


def _width(body: list[Row]) -> int:
    """The commonest length of a row."""
    lengths = Counter(map(length, body))
    return max(lengths, key=lambda size: (lengths[size], size))


def _padded(titles: Row, body: list[Row]) -> Row:
    """A header's titles, with a blank one for each column that has none."""
    width = _width(body)
    row_names = _column(body, 0)  # R writes no title over these.
    if (
        len(titles) == width - 1
        and len(set(row_names)) == len(body)
        and "." not in "".join(row_names)
    ):
        titles = ["", *titles]
    return (titles + [""] * width)[: max(width, length(titles))]


def _are_one_header(upper: Row, lower: Row, numeric: list[int], width: int) -> bool:
    """Whether two rows are one header: neither tells all the columns apart, but both do."""
    if min(_filled_count(upper), _filled_count(lower)) < 2 or any(
        map(is_number, upper[:60] + lower[:60])
    ):
        return False
    joined = _joined_titles(upper, lower)
    names_numbers = 2 * len(_cells(lower, numeric)) > len(numeric)
    alone = _tells_apart(upper, width) or _tells_apart(lower, width)
    return names_numbers and _tells_apart(joined, width) and not alone


def _tells_apart(row: Row, width: int) -> bool:
    """Whether each column has a title of its own. A first column of row names needs none."""
    titles = [cell.strip() for cell in row[:width]]
    return len(set(titles)) == width and all(titles[1:])


def _joined_titles(upper: Row, lower: Row) -> Row:
    """Titles such as "crown height". An upper title holds until the next one."""
    titles, group = [], ""
    for top, bottom in zip_longest(upper, lower, fillvalue=""):
        group = top.strip() or (group if bottom.strip() else "")
        titles.append(f"{group} {bottom.strip()}".strip())
    return titles


def _filled_count(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _column(rows: list[Row], index: int) -> list[str]:
    return [row[index].strip() for row in rows if index < len(row)]


def _is_numeric(cells: list[str]) -> bool:
    present = [cell for cell in cells[-60:] if not is_missing(cell)]
    return 2 * sum(map(is_number, present)) > len(present)


def _cells(row: Row, columns: list[int]) -> list[str]:
    """The row's cells in these columns, without the missing ones."""
    return [row[index] for index in columns if index < len(row) and not is_missing(row[index])]


def _is_data(row: Row, numeric: list[int]) -> bool:
    """Whether at least half of what a row has in the `numeric` columns is numbers."""
    cells = _cells(row, numeric)
    return not numeric or 0 < len(cells) <= 2 * sum(map(is_number, cells))


def _may_be_header(row: Row, numeric: list[int], body: list[Row]) -> bool:
    """Whether a row has words over numbers, or has nothing there and new words over the text."""
    cells = _cells(row, numeric)
    return not all(map(is_number, cells)) if cells else not _recurs(row, body)


def _recurs(row: Row, body: list[Row]) -> bool:
    """Whether any word of a row comes again in its column, as a class does and a title does not."""
    cells = ((index, cell.strip()) for index, cell in enumerate(row[:60]) if cell.strip())
    return any(
        _column(body, index).count(cell) > (row in body)
        for index, cell in cells
        if not is_number(cell)
    )


def _stands_out(row: Row, others: list[Row], numeric: list[int]) -> bool:
    """Whether a row is a header though its types match the data's, as above a table of text."""
    numbers = np.array([to_number(cell) for cell in row if is_number(cell)])
    if len(numbers) == _filled_count(row) > 2 and (numbers == np.arange(len(numbers))).all():
        return True
    words = [
        (i, cell.strip()) for i, cell in enumerate(row) if cell.strip() and not is_number(cell)
    ]
    strangers = bool(words) and all(cell not in _column(others, index) for index, cell in words)
    counts_up = len(numbers) > 1 and (np.diff(numbers) > 0).all() and not (numbers % 1).any()
    is_title = any(folded(cell) in LABEL_NAMES for _, cell in words)
    if not numeric and not strangers:
        return _is_header_of_text(row, others)
    return strangers and (not numeric or is_title or (bool(counts_up) and len(others) >= 8))


def _is_header_of_text(row: Row, others: list[Row]) -> bool:
    """Whether most of a row's cells are new to columns that otherwise repeat themselves."""
    columns = [(cell.strip(), _column(others, index)) for index, cell in enumerate(row[:60])]
    is_new = [cell not in cells for cell, cells in columns if 2 * len(set(cells)) <= len(cells)]
    return sum(is_new) >= 2 and 2 * sum(is_new) > len(is_new)


def _class_names(row: Row, body: list[Row], width: int) -> tuple[str, ...]:
    """The names in a line of "rows, features, class names" above rows that end in 0, 1, 2, …"""
    cells = [cell.strip() for cell in row[: length(row)]]
    if len(cells) < 4 or not cells[0].isdecimal() or cells[1] != str(width - 1):
        return ()
    numbered = _is_numeric(_column(body, width - 1)) and not is_number(cells[-1])
    return tuple(cells[2:]) if numbered and not is_number(cells[2]) else ()


# The two ways in which Orange declares what each column is for

_MEASURED = {"c", "continuous", "numeric", "d", "discrete", "categorical"}
_NOT_MEASURED = {"s", "string", "text", "t", "time"}
_ROLES = {"class": "label", "c": "label"} | dict.fromkeys(
    ("meta", "m", "ignore", "i", "weight", "w"), "ignored"
)
_PREFIX = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(.+)")


def _orange_header(rows: list[Row], first: int) -> Header | None:
    """The header, if `rows[first]` and the next two rows are Orange's names, types and flags."""
    later = [index for index in range(first + 1, min(first + 6, len(rows))) if length(rows[index])]
    # The line of types or of flags may be blank, and stray blank lines may stand between them.
    for places in (later[:2], [first + 1, first + 2]):
        if len(places) == 2 and places[1] < len(rows):
            titles = rows[first][: length(rows[first])]
            if declared := _declared(titles, rows[places[0]], rows[places[1]]):
                note = "The two lines under the header give each column's role, as in Orange."
                return Header(places[1] + 1, titles, first, declared=declared, notes=(note,))
    return None


def _declared(titles: Row, types: Row, flags: Row) -> tuple[str, ...]:
    """Each column's role, or nothing if the rows are not Orange's types and flags."""
    types, flags = ([cell.strip() for cell in row[: length(row)]] for row in (types, flags))
    words = {word for cell in flags for word in re.split(r"(?<!\\) +", cell) if "=" not in word}
    keywords = [kind for kind in types if kind in _MEASURED | _NOT_MEASURED]
    # A type may also be left blank, or be a list of the column's values.
    lists = [kind for kind in types if not kind or " " in kind]
    if len(keywords) + len(lists) < len(types) or not words <= {"", *_ROLES}:
        return ()
    if not (keywords or "class" in words) or max(len(types), len(flags)) > len(titles):
        return ()
    if all(len(cell) == 1 for cell in (*types, *flags)) and len(flags) == len(titles):
        return ()  # These are rows of one-letter codes.
    return tuple(
        _role(kind, flag.split()) for kind, flag in zip_longest(types, flags, fillvalue="")
    )


def _without_orange_prefixes(header: Header) -> Header:
    """The header with prefixes such as the "cD#" of "cD#kind" turned into roles."""
    matches = [_PREFIX.fullmatch(title.strip()) for title in header.titles]
    if header.declared or not any(matches):
        return header
    titles, declared = [], []
    for title, match in zip(header.titles, matches, strict=True):
        letters = match[1] if match else ""
        kind = "".join(filter(str.isupper, letters)).lower()
        titles.append(match[2] if match else title)
        declared.append(_role(kind, list(filter(str.islower, letters))))
    note = "The letters before “#” in the header give each column's type and role, as in Orange."
    return replace(header, titles=titles, declared=tuple(declared), notes=(*header.notes, note))


def _role(kind: str, flags: list[str]) -> str:
    for flag in flags:
        if flag in _ROLES:
            return _ROLES[flag]
    if kind in _NOT_MEASURED:
        return "ignored"
    return "feature" if kind else ""

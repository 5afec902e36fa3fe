"""Delimited or space-aligned text as a table."""

import csv
import re
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import folded, listed
from linclass_gui.data.reading import Reading
from linclass_gui.data.tables.body import parse_body
from linclass_gui.data.tables.cells import from_inert
from linclass_gui.data.tables.dialect import SPACES, Dialect, sniff
from linclass_gui.data.tables.heading import (
    Heading,
    Row,
    find_heading,
    heading_at,
    length,
    no_heading,
)
from linclass_gui.data.tables.options import ReadOptions
from linclass_gui.data.tables.orange import three_line_heading, without_prefixes
from linclass_gui.data.tables.separators import (
    commonest_mark,
    needing_spelling,
    with_decimal_marks,
)
from linclass_gui.data.tables.table import Table, columns_of

_SPARE = 2  # columns read beyond the last, to notice rows that are too long
_OFFERED = 40  # rows that the user may choose the header from


def read_delimited(
    text: str,
    name: str,
    options: ReadOptions,
    progress: Progress,
    dialect: Dialect | None = None,
    heading: Heading | None = None,
) -> Table:
    """The table in `text`, whose lines end in \\n. A dialect or heading not given is guessed."""
    try:
        return _read(text, name, options, progress, dialect, heading)
    except (csv.Error, pd.errors.ParserError) as error:
        cause = "a quotation mark is never closed" if re.search("EOF|limit", str(error)) else error
        raise LinclassError(f"Its rows cannot be told apart: {cause}.") from None


def _read(
    text: str,
    name: str,
    options: ReadOptions,
    progress: Progress,
    dialect: Dialect | None,
    given: Heading | None,
) -> Table:
    line_count = text.count("\n") + (not text.endswith("\n"))
    check_size(rows=line_count - 100)
    above_header = max(0, (options.header_row or 0) - 1)
    lines = _first_lines(text, above_header)
    dialect = dialect or sniff(lines[above_header:], options.like.delimiter if options.like else "")
    rows, ends = map(list, zip(*dialect.rows(lines), strict=True))
    starts = [1, *(end + 1 for end in ends)]  # the line on which each row begins
    if not any(map(length, rows)):
        raise LinclassError("It is empty.")
    heading = given or without_prefixes(_heading(rows, starts, options))
    skipped = starts[heading.first_row] - 1
    titles = _titles(heading, lines[skipped - 1], dialect)
    check_size(line_count - 100, len(titles) - 1)

    body = rows[heading.first_row :]
    first_mark = commonest_mark(cell for row in body for cell in row[:200])
    start = sum(map(len, lines[:skipped]))
    parse = partial(parse_body, text, start, len(titles) + _SPARE, dialect, first_mark or ".")
    frame = parse(object if options.verbatim else _kinds(rows[-1][: len(titles)]), progress)
    if unsure := needing_spelling(frame, first_mark, dialect.delimiter):
        frame.isetitem(unsure, parse(object, progress, unsure))

    numbers, line_notes = _line_numbers(frame, skipped, line_count)
    present = frame.notna().to_numpy()
    kept = present.any(axis=1)
    used = [i for i, title in enumerate(titles) if title.strip() or present[:, i].any()]
    if options.verbatim and used:  # An empty column must keep its neighbours in their places.
        used = list(range(used[0], used[-1] + 1))
    frame = frame.iloc[:, used] if kept.all() else frame.iloc[kept, used]

    def spelling(index: int) -> pd.Series:
        return parse(object, unwatched, [index]).iloc[kept, 0]

    declared = dict(enumerate(heading.declared))
    columns = [
        replace(column, declared=declared.get(index, ""), read_spelling=partial(spelling, index))
        for index, column in zip(
            used, columns_of(frame, [titles[index] for index in used], from_inert), strict=True
        )
    ]
    trained = _trained_marks(options.like, dialect)
    columns, number_notes = with_decimal_marks(columns, dialect.delimiter, first_mark, trained)
    filled = ((line, row[:20]) for line, row in zip(starts, rows, strict=False) if length(row))
    short_lines: tuple[int, ...] = ()
    if options.verbatim and not present[kept, len(titles) - 1].all():
        short_lines = _short_lines(text[start:], skipped, len(titles), dialect)
    return Table(
        name,
        tuple(columns),
        numbers[kept],
        present[:, len(titles) :].any(axis=1)[kept],
        (*_heading_notes(heading, rows), *number_notes, *line_notes),
        heading.class_names,
        first_rows=() if given else tuple(islice(filled, _OFFERED)),
        delimiter=dialect.delimiter,
        has_short_rows=any(body) and all(len(row) < len(titles) for row in body),
        has_long_rows=given is None and _is_header_short(heading, rows, len(titles)),
        short_lines=short_lines,
    )


def _is_header_short(heading: Heading, rows: list[Row], width: int) -> bool:
    if heading.header_row is None or heading.class_names:
        return False
    return max(map(len, rows[heading.header_row : heading.first_row])) < width


def _short_lines(body: str, skipped: int, width: int, dialect: Dialect) -> tuple[int, ...]:
    """The lines of the rows with under `width` cells. To pandas, their last cells are empty."""
    lines, line = [], skipped + 1
    for row, end in dialect.rows(body.split("\n")):
        if length(row) and len(row) < width:
            lines.append(line)
        line = skipped + end + 1
    return tuple(lines)


def _first_lines(text: str, extra: int) -> list[str]:
    """A few hundred lines, or fewer if they are very long, after `extra` and any blank ones."""
    start = len(text) - len(text.lstrip()) if text[:1].isspace() else 0
    extra += text.count("\n", 0, start)
    lines = [line[0] for line in islice(re.finditer(r".*\n|.+", text), extra + 300)] or [""]
    short_enough = np.searchsorted(np.cumsum([len(line) for line in lines[extra:]]), 200_000)
    return lines[: extra + max(12, int(short_enough))]


def _heading(rows: list[Row], starts: list[int], options: ReadOptions) -> Heading:
    """The heading that the user chose, or that the file declares, or else a guess."""
    if options.header_row == 0:
        return no_heading(rows)
    if options.header_row is not None:
        index = starts.index(options.header_row) if options.header_row in starts[:-1] else None
        if index is None or not length(rows[index]):
            raise LinclassError(
                f"There is nothing on line {options.header_row:,} to be the header. "
                "Choose another header row."
            )
        return three_line_heading(rows, index) or heading_at(rows, index)
    for index in islice((index for index, row in enumerate(rows) if length(row)), 8):
        if declared := three_line_heading(rows, index):
            return declared
    like = options.like
    guessed = find_heading(rows, expects_header=like is None or like.has_header)
    if like and like.has_header:
        known = {folded(name) for name in like.columns}

        def shared(row: Row) -> int:
            return len(known & {folded(cell) for cell in row})

        best = max(range(len(rows)), key=lambda index: shared(rows[index]))
        if shared(rows[best]) > shared(guessed.titles) and 2 * shared(rows[best]) > len(rows[best]):
            return heading_at(rows, best)
    return guessed


def _titles(heading: Heading, line: str, dialect: Dialect) -> list[str]:
    """The heading's titles, without a comment mark, and with aligned ones kept whole."""
    titles = heading.titles
    if heading.header_row != heading.first_row - 1 or heading.class_names or heading.declared:
        return titles
    if dialect.delimiter == SPACES and not re.search("[\"']", line):
        # Aligned columns stand at least two spaces apart, so a title may hold one.
        aligned = re.split(r"\s{2,}|\t", line.strip().removeprefix("#").strip())
        if 1 < len(aligned) < len(titles):
            titles = aligned
        elif titles[0] == "#" and len(titles) > 1:
            titles = titles[1:]
    return [re.sub(r"^# +", "", titles[0]), *titles[1:]]


def _kinds(row: Row) -> dict[str, str]:
    """The types to tell pandas. Text mostly repeats, and is far quicker to read as categories."""
    return {str(index): "category" for index, cell in enumerate(row) if cell.strip()[:1].isalpha()}


def _trained_marks(like: Reading | None, dialect: Dialect) -> dict[str, str]:
    """The training file's decimal marks, by the folded name of each column."""
    if like is None or dialect.delimiter == "," != like.delimiter:
        return {}  # A change to commas between the cells is a change to decimal points.
    marks = zip(like.columns, like.decimals, strict=True)
    return {folded(name): mark for name, mark in marks if mark}


def _line_numbers(
    frame: pd.DataFrame, skipped: int, line_count: int
) -> tuple[np.ndarray, list[str]]:
    """The line on which each row begins, and a note if some quoted cells span lines."""
    numbers = np.arange(skipped + 1, skipped + 1 + len(frame))
    if len(frame) == line_count - skipped:
        return numbers, []
    breaks = frame.map(lambda cell: str(cell).count("\n")).sum(axis=1).to_numpy(int)
    numbers += np.cumsum(breaks) - breaks
    note = (
        f"A quoted cell goes on over {counted(breaks.sum(), 'more line')} from line "
        f"{listed(numbers[breaks > 0].tolist(), 5)}. If those are rows, remove the stray "
        "quotation marks."
    )
    return numbers, [note] if breaks.any() else []


def _heading_notes(heading: Heading, rows: list[Row]) -> list[str]:
    notes = []
    above = heading.first_row if heading.header_row is None else heading.header_row
    if titles := sum(bool(length(row)) for row in rows[:above]):
        notes.append(f"Skipped {counted(titles, 'title line')} above the table.")
    if heading.class_names:
        notes.append("The line above the data gives its size and the names of its classes.")
    elif not any(heading.titles):
        notes.append("There is no header, so the columns are numbered.")
    return [*notes, *heading.notes]

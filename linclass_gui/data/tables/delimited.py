"""Delimited or space-aligned text as a table."""

import csv
import re
from itertools import islice

import numpy as np
import pandas as pd

from linclass_gui.data.limits import check_size
from linclass_gui.data.names import listed
from linclass_gui.data.tables.body import parse_body
from linclass_gui.data.tables.cells import decimal_mark, from_inert, to_number
from linclass_gui.data.tables.dialect import SPACES, Dialect, sniff
from linclass_gui.data.tables.heading import Heading, Row, find_heading, length
from linclass_gui.data.tables.table import Table, columns_of
from linclass_gui.errors import LinclassError
from linclass_gui.numerals import counted, short
from linclass_gui.progress import Progress

_SPARE = 2  # columns read beyond the last, to notice rows that are too long


def read_delimited(
    text: str,
    name: str,
    progress: Progress,
    dialect: Dialect | None = None,
    titles: list[str] | None = None,
    verbatim: bool = False,
) -> Table:
    """`text` ends its lines with \\n. `verbatim` keeps every cell as it is spelt."""
    line_count = text.count("\n") + (not text.endswith("\n"))
    check_size(rows=line_count - 100)
    lines = _first_lines(text)
    try:
        dialect = dialect or sniff(lines)
        rows, ends = zip(*dialect.rows(lines), strict=True)
        if not any(map(length, rows)):
            raise LinclassError("It is empty.")
        heading = Heading(0, titles) if titles else find_heading(list(rows))
        skipped = ends[heading.first_row - 1] if heading.first_row else 0
        titles = _titles(heading, lines[skipped - 1], dialect)
        cells = (cell for row in rows[heading.first_row :] for cell in row[:200])
        decimal, doubtful = decimal_mark(islice(cells, 600), dialect.delimiter)
        check_size(line_count - 100, len(titles) - 1)
        # Text mostly repeats itself, and is then far quicker to read as categories.
        texts = [i for i, cell in enumerate(rows[-1][: len(titles)]) if cell.strip()[:1].isalpha()]
        kinds = object if verbatim else dict.fromkeys(map(str, texts), "category")
        start = sum(map(len, lines[:skipped]))
        frame = parse_body(text, start, len(titles) + _SPARE, dialect, decimal, kinds, progress)
    except (csv.Error, pd.errors.ParserError) as error:
        cause = "a quotation mark is never closed" if re.search("EOF|limit", str(error)) else error
        raise LinclassError(f"Its rows cannot be told apart: {cause}.") from None

    numbers = np.arange(skipped + 1, skipped + 1 + len(frame))
    notes = _notes(heading, rows, decimal, doubtful)
    if len(frame) != line_count - skipped:  # Some quoted cells span lines.
        breaks = frame.map(lambda cell: str(cell).count("\n")).sum(axis=1).to_numpy(int)
        numbers += np.cumsum(breaks) - breaks
        if breaks.any():
            notes += (
                f"A quoted cell goes on over {counted(breaks.sum(), 'more line')} from line "
                f"{listed(numbers[breaks > 0].tolist(), 5)}. If those are rows, remove the stray "
                "quotation marks.",
            )
    present = frame.notna().to_numpy()
    kept = present.any(axis=1)
    columns = [
        index for index, title in enumerate(titles) if title.strip() or present[:, index].any()
    ]
    frame = frame.iloc[:, columns] if kept.all() else frame.iloc[kept, columns]
    return Table(
        name,
        columns_of(frame, [titles[index] for index in columns], decimal, from_inert),
        numbers[kept],
        present[:, len(titles) :].any(axis=1)[kept],
        notes,
        heading.class_names,
    )


def _first_lines(text: str) -> list[str]:
    """A few hundred, or fewer if they are very long, after any blank ones."""
    start = len(text) - len(text.lstrip()) if text[:1].isspace() else 0
    found = islice(re.finditer(r".*\n|.+", text), text.count("\n", 0, start) + 300)
    lines = [line[0] for line in found] or [""]
    short_enough = np.searchsorted(np.cumsum([len(line) for line in lines]), 200_000)
    return lines[: max(12, int(short_enough))]


def _titles(heading: Heading, line: str, dialect: Dialect) -> list[str]:
    titles = heading.titles
    if heading.header_row is None or heading.class_names:
        return titles
    if dialect.delimiter == SPACES and not re.search("[\"']", line):
        # Aligned columns stand at least two spaces apart, so a title may hold one.
        aligned = re.split(r"\s{2,}|\t", line.strip().removeprefix("#").strip())
        titles = aligned if 1 < len(aligned) < len(titles) else titles[titles[0] == "#" :]
    return [re.sub(r"^# +", "", titles[0]), *titles[1:]]


def _notes(
    heading: Heading, rows: tuple[Row, ...], decimal: str, doubtful: str | None
) -> tuple[str, ...]:
    notes = []
    above = heading.first_row if heading.header_row is None else heading.header_row
    if titles := sum(bool(length(row)) for row in rows[:above]):
        notes.append(f"Skipped {counted(titles, 'title line')} above the table.")
    if heading.class_names:
        notes.append("The line above the data gives its size and the names of its classes.")
    elif not any(heading.titles):
        notes.append("There is no header, so the columns are numbered.")
    if doubtful:
        notes.append(
            f"Numbers such as “{doubtful}” could be read two ways; that one is taken as "
            f"{short(to_number(doubtful, decimal), 15)}. If that is wrong, save the table with "
            "decimal points and no thousands separators."
        )
    elif decimal == ",":
        notes.append("Numbers have decimal commas, so 1,234 is about one and 1.234 is 1234.")
    return tuple(notes)

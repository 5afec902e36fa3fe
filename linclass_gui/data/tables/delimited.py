"""Delimited or space-aligned text as a table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, pairwise

import numpy as np
import pandas as pd

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.data.dataset import Reading
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import folded, listed
from linclass_gui.data.tables.cells import from_inert, is_number
from linclass_gui.data.tables.header import (
    Header,
    Row,
    find_heading,
    heading_at,
    length,
    no_heading,
    three_line_heading,
    without_prefixes,
)
from linclass_gui.data.tables.table import (
    RawTable,
    ReadOptions,
    columns_of,
    commonest_mark,
    needing_spelling,
    with_decimal_marks,
)

_SPARE = 2  # columns read beyond the last, to notice rows that are too long
_OFFERED = 40  # rows that the user may choose the header from


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quote: str = '"'

    def rows(self, lines: list[str]) -> list[tuple[Row, int]]:
        """Each row, with the number of lines used up by its end."""
        if self.delimiter == SPACES:
            lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
        # Under the wrong delimiter a whole line is one cell, which may pass the csv module's limit.
        csv.field_size_limit(max(csv.field_size_limit(), 2 * max(map(len, lines), default=0)))
        options = {"delimiter": self.delimiter, "quotechar": self.quote, "skipinitialspace": True}
        reader = csv.reader(lines, **options)  # type: ignore[arg-type]
        return [(row, reader.line_num) for row in reader]


def read_delimited(
    text: str,
    name: str,
    options: ReadOptions,
    progress: Progress,
    dialect: Dialect | None = None,
    heading: Header | None = None,
) -> RawTable:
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
    given: Header | None,
) -> RawTable:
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
    return RawTable(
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


def _is_header_short(heading: Header, rows: list[Row], width: int) -> bool:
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


def _heading(rows: list[Row], starts: list[int], options: ReadOptions) -> Header:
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


def _titles(heading: Header, line: str, dialect: Dialect) -> list[str]:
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


def _heading_notes(heading: Header, rows: list[Row]) -> list[str]:
    notes = []
    above = heading.first_row if heading.header_row is None else heading.header_row
    if titles := sum(bool(length(row)) for row in rows[:above]):
        notes.append(f"Skipped {counted(titles, 'title line')} above the table.")
    if heading.class_names:
        notes.append("The line above the data gives its size and the names of its classes.")
    elif not any(heading.titles):
        notes.append("There is no header, so the columns are numbered.")
    return [*notes, *heading.notes]


SPACES = " "  # as a delimiter: any run of spaces and tabs
_MOSTLY = 0.6  # of the rows must have one width for a delimiter to be believed
_SINGLE_QUOTED = re.compile(r"(?:^|(?<=[,;\t| ]))'[^'\n]*'(?=[,;\t|]| *$| +['\d+-])", re.M)
_SPACED = re.compile(r"\d +\d")


def sniff(lines: list[str], likely: str = "") -> Dialect:
    """The dialect of a table's first lines. Titles would mislead, so the later ones decide.

    A single column shows no delimiter, and is given the `likely` one.
    """
    filled = [line for line in lines if re.search(r"[^\s,;|]", line)]
    later = filled[len(filled) // 2 :] if len(filled) > 4 else filled[-2:]
    if likely and filled and _is_one_column(filled):
        return Dialect(likely)
    sample = "".join(later)[:6000]
    quote = "'" if len(_SINGLE_QUOTED.findall(sample)) > sample.count('"') // 2 else '"'

    def regularity(delimiter: str, among: list[str]) -> float:
        return _regularity(Dialect(delimiter, quote), among)

    tabs, spaces = regularity("\t", filled), regularity(SPACES, filled)
    if regularity(SPACES, later) == 1 and spaces > tabs > 0.5:
        return Dialect(SPACES, quote)  # Tabs were doubled to line the columns up.
    # Numbers with decimal commas look like a comma-separated list, and names like "sepal length"
    # like a space-separated one. So a rarer separator that is on most lines takes precedence,
    # unless commas part the header too and the rarer one does not.
    rivals = [";", "\t", "|", ",", SPACES]
    if " " in sample and _commas_are_decimal(sample[:300].split()[:-1]):
        rivals.insert(2, SPACES)
    if regularity(",", filled) == 1:
        rivals = [each for each in rivals if each in filled[0] or each == ","]
    for rival in rivals:
        if regularity(rival, later) >= _MOSTLY:
            return Dialect(rival, quote)
    return Dialect(max(",;\t|", key=sample.count), quote)  # Its rows are ragged.


def _is_one_column(lines: list[str]) -> bool:
    """Whether each line is one number, such as 7,5, under at most one title."""
    has_one_title = is_number(lines[0]) or not re.search(r"[,;\t|]", lines[0])
    return (
        has_one_title and all(map(is_number, lines[1:] or lines)) and not _SPACED.search(lines[-1])
    )


def _commas_are_decimal(words: list[str]) -> bool:
    return any("," in word for word in words) and all(
        "," not in word or re.fullmatch(r"[-+]?\d+,\d+", word) for word in words
    )


def _regularity(dialect: Dialect, lines: list[str]) -> float:
    """The share of rows that have the usual number of cells, if that is more than one."""
    widths = Counter(len(row) for row, _ in dialect.rows(lines) if row)
    width, count = widths.most_common(1)[0] if widths else (0, 0)
    return count / widths.total() if width > 1 else 0.0


_LONG = 4_000_000  # characters, from which a second thread pays

# Before 3.1, pandas misreads a float's last digit unless it is told to take its slower way.
_IS_OLD = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_EXACT_FLOATS = {"float_precision": "round_trip"} if _IS_OLD else {}


def parse_body(
    text: str,
    start: int,
    width: int,
    dialect: Dialect,
    decimal: str,
    kinds: object,
    progress: Progress,
    only: list[int] | None = None,
) -> pd.DataFrame:
    """Parse `text` from `start` on as `width` columns named "0", "1", …, or `only` some of them.

    A blank line is a row too.
    """
    header = dialect.delimiter.join(map(str, range(width))) + "\n"
    has_spaces = text.find(" ", start) >= 0

    def report() -> None:
        progress(1 - sum(feed.unread for feed in feeds) / len(text))

    def parse(feed: _Feed) -> list[pd.DataFrame]:
        with pd.read_csv(
            feed,
            sep=r"\s+" if dialect.delimiter == SPACES else dialect.delimiter,
            quotechar=dialect.quote,
            decimal=decimal,
            dtype=kinds,
            usecols=only or range(width),
            index_col=False,
            keep_default_na=False,
            na_values=[""],
            skipinitialspace=has_spaces,  # Skipping is slow even with nothing to skip.
            skip_blank_lines=False,  # so that a row's place is its line
            low_memory=False,
            **_EXACT_FLOATS,
            chunksize=max(2000, 400_000 // width),
        ) as chunks:
            return list(chunks)

    feeds = [_Feed(header, text, *part, report) for part in pairwise(_cuts(text, start, dialect))]
    with ThreadPoolExecutor() as threads:
        return pd.concat(chain(*threads.map(parse, feeds)), ignore_index=True)


def _cuts(text: str, start: int, dialect: Dialect) -> list[int]:
    """A long body is cut in two at a line's end, unless a quoted cell might span that."""
    middle = text.find("\n", (start + len(text)) // 2, -1) + 1
    if len(text) - start < _LONG or not middle or text.find(dialect.quote, start) >= 0:
        return [start, len(text)]
    return [start, middle, len(text)]


class _Feed(io.TextIOBase):
    """A header and then a part of `text`, handed over piece by piece instead of copied."""

    def __init__(
        self, header: str, text: str, start: int, end: int, report: Callable[[], None]
    ) -> None:
        self._header, self._text, self._end, self._report = header, text, end, report
        self.unread = end - start

    def read(self, size: int | None = -1) -> str:
        self._report()
        place = self._end - self.unread
        taken = min(size, self.unread) if size and size > 0 else self.unread
        piece = self._header + self._text[place : place + taken]
        self._header, self.unread = "", self.unread - taken
        return piece

"""Read a text table whose cells are separated by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
import warnings
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.base.progress import Progress
from linclass_gui.data.dataset import Reading
from linclass_gui.data.limits import MAX_CLASSES, check_size, most_rows
from linclass_gui.data.names import folded, listed
from linclass_gui.data.tables.cells import commonest_mark, is_number
from linclass_gui.data.tables.header import Header, Row, find_header, length
from linclass_gui.data.tables.table import (
    MANY_COLUMNS,
    RawTable,
    ReadOptions,
    columns_of,
    with_decimal_marks,
)

SPACES = " "  # as a delimiter: any run of spaces and tabs
_SPARE = 2  # columns read beyond the last, to notice rows that are too long
_OFFERED = 40  # rows that the user may choose the header from
_MOSTLY = 0.6  # of the rows must have one width for a delimiter to be believed
_SINGLE_QUOTED = re.compile(r"(?:^|(?<=[,;\t| ]))'[^'\n]*'(?=[,;\t|]| *$| +['\d+-])", re.M)
_WHOLE = re.compile(r"0|-?[1-9]\d*|")
_SMALL = 2_000_000  # characters
_NO_MARK = "\x01"  # With this as the decimal mark, pandas leaves 1.234 and 1,234 as text.
# Before 3.1, pandas misreads a float's last digit unless it is told to take its slower way.
_IS_OLD = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_EXACT_FLOATS = {"float_precision": "round_trip"} if _IS_OLD else {}


@dataclass(frozen=True)
class Dialect:
    """How a table separates and quotes its cells."""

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
    header: Header | None = None,
) -> RawTable:
    """The table in `text`, whose lines end in \\n. A dialect or header not given is guessed."""
    try:
        return _read(text, name, options, progress, dialect, header)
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
    # The first few hundred lines show the layout.
    above_header = max(0, (options.header_row or 0) - 1)
    lines = _first_lines(text, above_header)
    likely_delimiter = options.like.delimiter if options.like else ""
    dialect = dialect or _guess_dialect(lines[above_header:], likely_delimiter, options.has_phrases)
    rows, ends = map(list, zip(*dialect.rows(lines), strict=True))
    starts = [1, *(end + 1 for end in ends)]  # the line on which each row begins
    if not any(map(length, rows)):
        raise LinclassError("It is empty.")
    header = given or find_header(rows, starts, options)
    skipped = starts[header.first_row] - 1
    titles = _titles(header, lines[skipped - 1], dialect)
    width, body = len(titles), rows[header.first_row :]
    check_size(features=width - 1)

    # pandas parses the rest.
    mark = commonest_mark(cell for row in body for cell in row[:MANY_COLUMNS])
    start = sum(map(len, lines[:skipped]))
    types = object if options.verbatim else _text_columns(body, width, len(text) <= _SMALL)
    has_quotes = text.find(dialect.quote, start) >= 0
    decimal = "." if dialect.delimiter == "," and not has_quotes else mark or _NO_MARK
    frame = _parse(text, start, width, dialect, decimal, types, progress)
    if not options.verbatim and (late := _late_fractions(frame, body, width)):
        as_text = dict.fromkeys(late, object)
        frame[late] = _parse(text, start, width, dialect, decimal, as_text, progress)[late]
    numbers, line_notes = _line_numbers(frame, skipped, has_quotes)

    # Empty rows and untitled empty columns are dropped.
    present = frame.notna().to_numpy()
    kept = present.any(axis=1)
    used = [i for i, title in enumerate(titles) if title.strip() or present[:, i].any()]
    if options.is_second_table and used:  # An empty column keeps its neighbours in their places.
        used = list(range(used[0], used[-1] + 1))
    frame = frame.iloc[:, used] if kept.all() else frame.iloc[kept, used]
    columns = columns_of(frame, [titles[index] for index in used], is_inert=True)
    if declared := dict(enumerate(header.declared)):
        pairs = zip(used, columns, strict=True)
        columns = [replace(column, declared=declared.get(index, "")) for index, column in pairs]
    trained = _trained_marks(options.like, dialect)
    columns, number_notes = with_decimal_marks(columns, trained, dialect.delimiter, mark)

    filled = ((line, row[:20]) for line, row in zip(starts, rows, strict=False) if length(row))
    may_be_short = kept & ~present[:, width - 1] & options.is_second_table
    return RawTable(
        name,
        tuple(columns),
        lines=numbers[kept],
        overlong=present[:, width:].any(axis=1)[kept],
        notes=(*header.notes_on(rows), *number_notes, *line_notes),
        class_names=header.class_names,
        delimiter=dialect.delimiter,
        first_rows=() if given else tuple(islice(filled, _OFFERED)),
        has_short_rows=any(body) and all(len(row) < width for row in body),
        has_long_rows=given is None and _is_header_short(header, rows, width),
        short_lines=_short_lines(text, numbers, may_be_short, width, dialect),
    )


def _first_lines(text: str, extra: int) -> list[str]:
    """A few hundred lines, or fewer if they are very long, after `extra` and any blank ones."""
    start = len(text) - len(text.lstrip()) if text[:1].isspace() else 0
    extra += text.count("\n", 0, start)
    lines = [line[0] for line in islice(re.finditer(r".*\n|.+", text), extra + 300)] or [""]
    short_enough = np.searchsorted(np.cumsum([len(line) for line in lines[extra:]]), 200_000)
    return lines[: extra + max(12, int(short_enough))]


def _titles(header: Header, line: str, dialect: Dialect) -> list[str]:
    """The header's titles, without a comment mark, and with aligned ones kept whole."""
    titles = header.titles
    if header.header_row != header.first_row - 1 or header.class_names or header.declared:
        return titles
    if dialect.delimiter == SPACES and not re.search("[\"']", line):
        # Aligned columns stand at least two spaces apart, so a title may hold one.
        aligned = re.split(r"\s{2,}|\t", line.strip().removeprefix("#").strip())
        if 1 < len(aligned) < len(titles):
            titles = aligned
        elif titles[0] == "#" and len(titles) > 1:
            titles = titles[1:]
    return [re.sub(r"^# +", "", titles[0]), *titles[1:]]


def _text_columns(body: list[Row], width: int, is_small: bool) -> dict[str, object]:
    """The columns that pandas is to keep as text, judged by the first rows.

    Those are the words, and any numbers that could be a label, where 3.1 and 3.10 are two classes.
    """
    types: dict[str, object] = {}
    for index in range(width):
        cells = [row[index].strip() for row in body if index < len(row)]
        distinct = set(cells)
        has_few = len(distinct) <= max(20, len(cells) // 2)
        is_at_an_end = index in (0, width - 1)
        # Text is slower to read, so a large table's plain whole numbers are left to pandas.
        is_quick = is_small and width <= MANY_COLUMNS
        is_odd = width <= MANY_COLUMNS and not all(map(_WHOLE.fullmatch, distinct))
        if cells and cells[-1][:1].isalpha():
            types[str(index)] = "category"
        elif has_few and (is_at_an_end or is_quick or is_odd):
            types[str(index)] = object
    return types


def _late_fractions(frame: pd.DataFrame, body: list[Row], width: int) -> list[str]:
    """The columns that began with whole numbers, but go on with a few fractions such as 3.10.

    They could be a label, so they must be read again as text.
    """
    late = []
    for index in range(width) if width <= MANY_COLUMNS else (0, width - 1):
        cells = frame[str(index)]
        first = (row[index].strip() for row in body if index < len(row))
        if cells.dtype.kind in "fO" and all(map(_WHOLE.fullmatch, first)):
            values = cells.dropna().unique().tolist()
            if len(values) <= MAX_CLASSES and any(isinstance(v, float) and v % 1 for v in values):
                late.append(str(index))
    return late


def _parse(
    text: str,
    start: int,
    width: int,
    dialect: Dialect,
    decimal: str,
    types: object,
    progress: Progress,
) -> pd.DataFrame:
    """Parse `text` from `start` on as columns named "0", "1", … A blank line is a row too."""
    columns, too_many = range(width + _SPARE), most_rows(width - 1) + 100
    titles = dialect.delimiter.join(map(str, columns)) + "\n"
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        frame = pd.read_csv(
            _ProgressReader(titles, text, start, progress),
            sep=r"\s+" if dialect.delimiter == SPACES else dialect.delimiter,
            quotechar=dialect.quote,
            decimal=decimal,
            dtype=types,
            usecols=columns,
            nrows=too_many,
            index_col=False,
            keep_default_na=False,
            na_values=[""],
            skipinitialspace=text.find(" ", start) >= 0,  # It is slow even with nothing to skip.
            skip_blank_lines=False,  # so that a row's place is its line
            **_EXACT_FLOATS,
        )
    if len(frame) == too_many:
        check_size(text.count("\n", start), width - 1)
    return frame


class _ProgressReader(io.TextIOBase):
    """A file that gives `first_line` and then `text` from `start` on, and reports how far it is."""

    def __init__(self, first_line: str, text: str, start: int, progress: Progress) -> None:
        self._first_line, self._text = first_line, text
        self._place, self._progress = start, progress

    def read(self, size: int | None = -1) -> str:
        self._progress(self._place / len(self._text))
        piece = self._text[self._place : self._place + size if size and size > 0 else None]
        self._place += len(piece)
        piece, self._first_line = self._first_line + piece, ""
        return piece


def _line_numbers(
    frame: pd.DataFrame, skipped: int, has_quotes: bool
) -> tuple[np.ndarray, list[str]]:
    """The line on which each row begins, and a note if some quoted cells span lines."""
    numbers = np.arange(skipped + 1, skipped + 1 + len(frame))
    if not has_quotes:
        return numbers, []
    breaks = np.zeros(len(frame), int)
    for _, cells in frame.select_dtypes(exclude="number").items():
        codes, values = pd.factorize(cells)
        breaks += np.array([*(str(value).count("\n") for value in values.tolist()), 0])[codes]
    numbers += np.cumsum(breaks) - breaks
    note = (
        f"A quoted cell goes on over {counted(breaks.sum(), 'more line')} from line "
        f"{listed(numbers[breaks > 0].tolist(), 5)}. If those are rows, remove the stray "
        "quotation marks."
    )
    return numbers, [note] if breaks.any() else []


def _trained_marks(like: Reading | None, dialect: Dialect) -> dict[str, str]:
    """The training file's decimal marks, by the folded name of each column."""
    if like is None or dialect.delimiter == "," != like.delimiter:
        return {}  # A change to commas between the cells is a change to decimal points.
    marks = zip(like.columns, like.decimals, strict=True)
    return {folded(name): mark for name, mark in marks if mark}


def _is_header_short(header: Header, rows: list[Row], width: int) -> bool:
    if header.header_row is None or header.class_names:
        return False
    return max(map(len, rows[header.header_row : header.first_row])) < width


def _short_lines(
    text: str, starts: np.ndarray, among: np.ndarray, width: int, dialect: Dialect
) -> tuple[int, ...]:
    """Those `starts` whose rows have under `width` cells. To pandas, their last cells are empty."""
    if not among.any():
        return ()
    lines = text.split("\n")
    firsts, ends = starts[among].tolist(), np.append(starts[1:], len(lines) + 1)[among].tolist()
    rows = dialect.rows(
        ["\n".join(lines[a - 1 : b - 1]) for a, b in zip(firsts, ends, strict=True)]
    )
    return tuple(line for line, (row, _) in zip(firsts, rows, strict=False) if len(row) < width)


def _guess_dialect(lines: list[str], likely: str, has_phrases: bool) -> Dialect:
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
        """The share of rows that have the usual number of cells, if that is more than one."""
        widths = Counter(len(row) for row, _ in Dialect(delimiter, quote).rows(among) if row)
        width, count = widths.most_common(1)[0] if widths else (0, 0)
        return count / widths.total() if width > 1 else 0.0

    tabs, spaces = regularity("\t", filled), regularity(SPACES, filled)
    if regularity(SPACES, later) == 1 and spaces > tabs > 0.5:
        return Dialect(SPACES, quote)  # Tabs were doubled to line the columns up.
    # Numbers with decimal commas look like a comma-separated list, and names like "sepal length"
    # like a space-separated one. So a rarer separator that is on most lines takes precedence,
    # unless commas separate the header's cells too and the rarer one does not.
    rivals = [";", "\t", "|", ",", SPACES]
    with_commas = [word for word in sample[:300].split()[:-1] if "," in word]
    if " " in sample and with_commas and all(re.fullmatch(r"[-+]?\d+,\d+", w) for w in with_commas):
        rivals.insert(2, SPACES)
    if regularity(",", filled) == 1:
        rivals = [each for each in rivals if each in filled[0] or each == ","]
    for rival in rivals:
        if regularity(rival, later) >= _MOSTLY and not (has_phrases and rival == SPACES):
            return Dialect(rival, quote)
    return Dialect(max(",;\t|", key=sample.count), quote)  # Its rows are ragged.


def _is_one_column(lines: list[str]) -> bool:
    """Whether each line is one number, such as 7,5, under at most one title."""
    has_one_title = is_number(lines[0]) or not re.search(r"[,;\t|]", lines[0])
    are_numbers = all(map(is_number, lines[1:] or lines))
    return has_one_title and are_numbers and not re.search(r"\d +\d", lines[-1])

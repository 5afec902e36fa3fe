"""How a text table parts and quotes its cells."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from linclass_gui.data.tables.cells import is_number
from linclass_gui.data.tables.heading import Row

SPACES = " "  # as a delimiter: any run of spaces and tabs
_MOSTLY = 0.6  # of the rows must have one width for a delimiter to be believed
_SINGLE_QUOTED = re.compile(r"(?:^|(?<=[,;\t| ]))'[^'\n]*'(?=[,;\t|]| *$| +['\d+-])", re.M)
_SPACED = re.compile(r"\d +\d")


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

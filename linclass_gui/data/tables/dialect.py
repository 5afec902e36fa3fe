"""How a text table parts and quotes its cells."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

import clevercsv

from linclass_gui.data.tables.heading import Row

SPACES = " "  # as a delimiter: any run of spaces and tabs
_MOSTLY = 0.6  # of the rows must have one width for a delimiter to be believed


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quote: str = '"'

    def rows(self, lines: list[str]) -> list[tuple[Row, int]]:
        """Each row, with the number of lines used up by its end."""
        if self.delimiter == SPACES:
            lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
        options = {"delimiter": self.delimiter, "quotechar": self.quote, "skipinitialspace": True}
        reader = csv.reader(lines, **options)  # type: ignore[arg-type]
        return [(row, reader.line_num) for row in reader]


def sniff(lines: list[str]) -> Dialect:
    """Titles would mislead, so the later lines decide."""
    filled = [line for line in lines if re.search(r"[^\s,;|]", line)]
    later = filled[len(filled) // 2 :] if len(filled) > 4 else filled[-2:]
    sample = "".join(later[: max(2, 6000 // len(later[0]))]) if later else ""
    found = clevercsv.Detector().detect(sample, delimiters=[",", ";", "\t", "|", " "])
    quote = "'" if found and found.quotechar == "'" else '"'
    delimiter = found.delimiter if found and found.delimiter else ","
    # Numbers with decimal commas look like a comma-separated list, and names like "sepal length"
    # like a space-separated one. So a rarer separator that is on every line takes precedence.
    rivals = (
        [";", "\t", delimiter, ",", SPACES] if delimiter != SPACES else [";", "\t", ",", SPACES]
    )
    if " " in sample and _commas_are_decimal(sample[:300].split()[:-1]):
        rivals.insert(2, SPACES)
    shares = {rival: _regularity(Dialect(rival, quote), later) for rival in rivals}
    tabs, spaces = (_regularity(Dialect(each, quote), filled) for each in ("\t", SPACES))
    if shares[SPACES] == 1 and spaces > tabs > 0.5:  # Tabs were doubled to line the columns up.
        return Dialect(SPACES, quote)
    return Dialect(next((rival for rival in rivals if shares[rival] >= _MOSTLY), delimiter), quote)


def _commas_are_decimal(words: list[str]) -> bool:
    return bool(words) and all(
        "," not in word or re.fullmatch(r"[-+]?\d+,\d+", word) for word in words
    )


def _regularity(dialect: Dialect, lines: list[str]) -> float:
    """The share of rows that have the usual number of cells, if that is more than one."""
    widths = Counter(len(row) for row, _ in dialect.rows(lines) if row)
    width, count = widths.most_common(1)[0] if widths else (0, 0)
    return count / widths.total() if width > 1 else 0.0

"""Read numbers as people write them, with decimal points or commas, and keep text from formulas.

A cell such as 1.234 reads two ways. Any cell of its column that reads only one way settles it;
failing that, the other columns do; failing that, the training file. The rest is a guess.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import short
from linclass_gui.data.names import folded, quoted

MISSING = frozenset(
    {"", "?", "-", "--", ".", "na", "n/a", "n.a.", "nan", "null", "none", "#n/a", "<na>", "–", "—"}
)

_SIGNS_AND_GAPS = re.compile(r"[$€£¥%]|(?<=\d)[ '’](?=\d{3}(?!\d))")
_ACCOUNTING = re.compile(r"^\(([\d.,]+)\)$|^([\d.,]+)-$")  # ways to write a negative number
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_GROUPED = {  # numbers with thousands separators, by their decimal mark
    ".": re.compile(r"[+-]?[1-9](\d{0,2}(,\d{3})+|\d?(,\d\d)+,\d{3})(\.\d*)?"),  # or 1,23,456
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_BOUND = re.compile(r"(?:[<>]=?|[≤≥])(.+)|(.+?)(?:\+| ?(?:or )?(?:more|less|fewer))", re.I)
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_OTHER_MARK = {".": ",", ",": "."}
_ENOUGH = 200  # cells that show a mark, after which more would not change the vote


def is_missing(text: str) -> bool:
    return text.strip().casefold() in MISSING


def is_number(text: str) -> bool:
    return not math.isnan(to_number(text))


def is_percentage(text: str) -> bool:
    return "%" in text or "％" in text


def check_fractions(name: str, plain: Iterable[float]) -> None:
    """Refuse 10 among the numbers with no sign, in a column that had 10% in training."""
    if any(abs(number) > 1 for number in plain):
        raise LinclassError(
            f"“{name}” had per cent signs in training, and here it has numbers with none. "
            "Write 10% or 0.1, not 10."
        )


def to_number(text: str, decimal: str = ".") -> float:
    """The number in a cell, or NaN. `decimal` settles what 1,234 and 1.234 mean."""
    if decimal == "." and _PLAIN.fullmatch(text):
        return float(text)
    parts = 100 if is_percentage(text) else 1
    text, other = _stripped(text), _OTHER_MARK[decimal]
    if _GROUPED[decimal].fullmatch(text):
        text = text.replace(other, "")
    elif (other in text or text.count(decimal) > 1) and _GROUPED[other].fullmatch(text):
        text = text.replace(decimal, "")
    text = text.replace(",", ".")
    return float(text) / parts if _PLAIN.fullmatch(text) else math.nan


def to_bound(text: str, decimal: str = ".") -> float:
    """The number in a cell such as "3+" or "<0.01", or NaN."""
    found = _BOUND.fullmatch(text.strip())
    return to_number(found[1] or found[2], decimal) if found else math.nan


def as_inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula. `from_inert` undoes it."""
    return f"'{text}" if _FORMULA.match(text) and not is_number(text) else text


def from_inert(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def reads_two_ways(text: str) -> bool:
    """Whether a cell is like 1,234 or 1.234, whose mark may separate thousands or decimals."""
    return bool(_EITHER_WAY.fullmatch(_stripped(text)))


def commonest_mark(cells: Iterable[str]) -> str:
    """The decimal mark that most of the cells prove, or "" if none proves one."""
    proven = (_proven_mark(cell) for cell in cells if "." in cell or "," in cell)
    return _majority(islice(filter(None, proven), _ENOUGH))


def decimal_marks(
    columns: Mapping[str, list[str]], delimiter: str, first_mark: str, trained: Mapping[str, str]
) -> tuple[list[str], list[str]]:
    """The decimal mark of each column, and a note if it is a comma or had to be guessed.

    `columns` holds each column's cells by its name. `first_mark` is what the file's first rows
    prove, and `trained` has the training file's mark for each column, by its folded name.
    """
    own = {name: commonest_mark(cells) for name, cells in columns.items()}
    unclear = {name: _unclear_cell(cells) for name, cells in columns.items() if not own[name]}
    unclear = {name: cell for name, cell in unclear.items() if cell}
    in_file, in_training = first_mark or _majority(own.values()), _majority(trained.values())
    if in_file and in_file not in trained.values():  # The file is not written as that one was.
        trained = {}
    usual = in_file or in_training or _guessed_mark([columns[name] for name in unclear], delimiter)
    marks = {name: own[name] or trained.get(folded(name)) or usual for name in columns}

    for name, cell in unclear.items():
        if in_file or in_training:
            is_doubtful = marks[name] in cell and _has_thousands(columns[name])
        else:
            is_doubtful = "," in cell or marks[name] == "," or delimiter == ";"
        if is_doubtful:
            return list(marks.values()), [
                f"Numbers such as “{cell}” could be read two ways; that one is taken as "
                f"{short(to_number(cell, marks[name]), 15)}. If that is wrong, save the table with "
                "decimal points and no thousands separators."
            ]
    with_commas = [name for name, mark in marks.items() if mark == ","]
    where = "" if len(with_commas) == len(columns) else f" in {quoted(with_commas)}"
    note = f"Numbers{where} have decimal commas, so 1,234 is about one and 1.234 is 1234."
    return list(marks.values()), [note] if with_commas else []


def _stripped(text: str) -> str:
    """A cell without currency signs, per cent signs or spaces between its thousands."""
    text = _SIGNS_AND_GAPS.sub("", unicodedata.normalize("NFKC", text)).replace("−", "-").strip()
    return _ACCOUNTING.sub(r"-\1\2", text)


def _proven_mark(text: str) -> str:
    """The decimal mark that a cell with a point or a comma in it proves, or "" if none."""
    if reads_two_ways(text) or not is_number(text):
        return ""
    mark = text[max(text.rfind("."), text.rfind(","))]
    return _OTHER_MARK[mark] if text.count(mark) > 1 else mark


def _majority(marks: Iterable[str]) -> str:
    votes = Counter(filter(None, marks))
    return max(".,", key=lambda mark: votes[mark]) if votes else ""


def _unclear_cell(cells: list[str]) -> str:
    """The first cell that reads two ways, or "" if there is none."""
    marked = (cell for cell in cells if "." in cell or "," in cell)
    return next((cell.strip() for cell in islice(marked, _ENOUGH) if reads_two_ways(cell)), "")


def _guessed_mark(columns: list[list[str]], delimiter: str) -> str:
    """The likelier decimal mark for columns in which every marked cell reads two ways."""
    if not columns:
        return ""
    if delimiter == ",":
        return "."
    written = ["," if "," in _unclear_cell(cells) else "." for cells in columns]
    for cells, mark in zip(columns, written, strict=True):
        if _has_thousands(cells):
            return _OTHER_MARK[mark]
    return "," if "," in written else "."


def _has_thousands(cells: list[str]) -> bool:
    """Whether the marks separate thousands, as in a column of 1.250, 2.342 and 950.

    Three fixed decimals would have made 950.000, and dropping zeros would have made 1.25.
    """
    bare = [to_number(cell) for cell in cells if "." not in cell and "," not in cell]
    largest = max((number for number in bare if number > 0), default=0)
    keeps_zeros = any(re.search(r"[.,]\d\d0", cell) for cell in cells)
    return 0 < largest < 1000 and (largest >= 100 or keeps_zeros)

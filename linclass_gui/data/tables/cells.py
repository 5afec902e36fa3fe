"""What one cell says: a number as people write them, a word, or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable

MISSING = frozenset(
    {"", "?", "-", "--", ".", "na", "n/a", "n.a.", "nan", "null", "none", "#n/a", "<na>", "–", "—"}
)

_DRESSING = re.compile(r"[$€£¥%]|(?<=\d)[ '’](?=\d{3}(?!\d))")
_ACCOUNTING = re.compile(r"^\(([\d.,]+)\)$|^([\d.,]+)-$")  # ways to write a negative number
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def is_missing(text: str) -> bool:
    return text.strip().casefold() in MISSING


def to_number(text: str, decimal: str = ".") -> float:
    """NaN if it is none. `decimal` settles what 1,234 and 1.234 mean."""
    parts = 100 if "%" in text else 1
    text = _DRESSING.sub("", unicodedata.normalize("NFKC", text)).replace("−", "-").strip()
    text = _ACCOUNTING.sub(r"-\1\2", text)
    other = "," if decimal == "." else "."
    if _GROUPED[decimal].fullmatch(text):
        text = text.replace(other, "")
    elif decimal in text and other in text and _GROUPED[other].fullmatch(text):
        text = text.replace(decimal, "")
    text = text.replace(",", ".")
    return float(text) / parts if _PLAIN.fullmatch(text) else math.nan


def is_number(text: str) -> bool:
    return not math.isnan(to_number(text))


def decimal_mark(cells: Iterable[str], delimiter: str) -> tuple[str, str | None]:
    """The table's decimal mark, and a cell that could be read either way if nothing settles it."""
    votes, doubtful = {".": 0, ",": 0}, None
    for cell in cells:
        if ("," in cell or "." in cell) and is_number(cell):
            if to_number(cell, ".") == to_number(cell, ","):
                mark = cell[max(cell.rfind("."), cell.rfind(","))]
                votes[mark] += 1
            elif not doubtful and ("," in cell or delimiter == ";"):
                doubtful = cell.strip()
    if any(votes.values()) or not doubtful:
        return max(votes, key=lambda mark: votes[mark]), None
    return ("," if "," in doubtful and delimiter != "," else "."), doubtful


def as_inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula. `from_inert` undoes it."""
    return f"'{text}" if _FORMULA.match(text) and not is_number(text) else text


def from_inert(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text

"""What one cell says: a number as people write them, a word, or nothing."""

import math
import re
import unicodedata

MISSING = frozenset(
    {"", "?", "-", "--", ".", "na", "n/a", "n.a.", "nan", "null", "none", "#n/a", "<na>", "–", "—"}
)

_DRESSING = re.compile(r"[$€£¥%]|(?<=\d)[ '’](?=\d{3}(?!\d))")
_ACCOUNTING = re.compile(r"^\(([\d.,]+)\)$|^([\d.,]+)-$")  # ways to write a negative number
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9](\d{0,2}(,\d{3})+|\d?(,\d\d)+,\d{3})(\.\d*)?"),  # or 1,23,456
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_BOUND = re.compile(r"(?:[<>]=?|[≤≥])(.+)|(.+?)(?:\+| ?(?:or )?(?:more|less|fewer))", re.I)
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def is_missing(text: str) -> bool:
    return text.strip().casefold() in MISSING


def to_number(text: str, decimal: str = ".") -> float:
    """The number in a cell, or NaN. `decimal` settles what 1,234 and 1.234 mean."""
    parts = 100 if "%" in text else 1
    text, other = _stripped(text), other_mark(decimal)
    if _GROUPED[decimal].fullmatch(text):
        text = text.replace(other, "")
    elif (other in text or text.count(decimal) > 1) and _GROUPED[other].fullmatch(text):
        text = text.replace(decimal, "")
    text = text.replace(",", ".")
    return float(text) / parts if _PLAIN.fullmatch(text) else math.nan


def is_number(text: str) -> bool:
    return not math.isnan(to_number(text))


def to_bound(text: str, decimal: str = ".") -> float:
    """The number in a cell such as "3+" or "<0.01", or NaN."""
    found = _BOUND.fullmatch(text.strip())
    return to_number(found[1] or found[2], decimal) if found else math.nan


def other_mark(mark: str) -> str:
    return "," if mark == "." else "."


def reads_two_ways(text: str) -> bool:
    """Whether a cell is like 1,234 or 1.234, whose mark may part thousands or decimals."""
    return bool(_EITHER_WAY.fullmatch(_stripped(text)))


def mark_shown(text: str) -> str:
    """The decimal mark that a cell proves, or "" if it proves none."""
    last = max(text.rfind("."), text.rfind(","))
    if last < 0 or reads_two_ways(text) or not is_number(text):
        return ""
    mark = text[last]
    return other_mark(mark) if text.count(mark) > 1 else mark


def _stripped(text: str) -> str:
    """A cell without currency signs, per cent signs or spaces between its thousands."""
    if _PLAIN.fullmatch(text) and text.isascii():
        return text
    text = _DRESSING.sub("", unicodedata.normalize("NFKC", text)).replace("−", "-").strip()
    return _ACCOUNTING.sub(r"-\1\2", text)


def as_inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula. `from_inert` undoes it."""
    return f"'{text}" if _FORMULA.match(text) and not is_number(text) else text


def from_inert(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text

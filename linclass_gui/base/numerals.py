"""Numbers as people read and type them: a true minus sign, and never "−0.000"."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from linclass_gui.base.errors import LinclassError

# A few sums and products are out by less than this share of the size of their numbers.
ROUNDING = 1e-14

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Digits in threes, as in 1,234,567.8 or 1 234,5. The decimal mark must differ from the `mark`.
_GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}(?P<mark>[,.'’\s])\d{3}((?P=mark)\d{3})*((?!(?P=mark))[.,]\d+)?"
)


def _typeset(value: float, form: str) -> str:
    if not math.isfinite(value):
        return "–"
    text = format(value, "z" + form)
    if "e" in text:
        text = re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text)
    return text.replace("-", "−")


def fixed(value: float, places: int = 3) -> str:
    """A number with set decimals, so that a column keeps its width. Only 0 reads as 0.000."""
    if abs(value) > ROUNDING and not round(value, places):
        return _typeset(value, ".0e")
    return _typeset(value, f".{places}f" if abs(value) < 1e5 else ".2e")


def short(value: float, digits: int = 6) -> str:
    """A number with no trailing zeros. Below a million, its whole part is written in full."""
    is_whole = 10 ** (digits - 1) <= abs(value) < 1e6
    return _typeset(value, ".0f" if is_whole else f".{digits}g")


def operand(value: float, places: int = 3) -> str:
    """A number with enough digits to redo a sum on a calculator, and no more than it has."""
    if is_exact(value, brief := short(value, places + 1)):
        return brief
    if 0.1 <= abs(value) < 1e5:
        return fixed(value, places)
    return _typeset(value, f"#.{places}g" if 1e-3 <= abs(value) < 1 else f".{places - 1}e")


def significant(value: float, digits: int) -> float:
    """The value rounded to so many significant digits. A float has no more than 17."""
    return float(value if digits >= 17 or not value else f"{value:.{digits}g}")


def is_exact(value: float, text: str) -> bool:
    """Whether `text` shows `value` with no visible rounding."""
    if not math.isfinite(value):
        return False
    return math.isclose(value, float(text.replace("−", "-")), rel_tol=1e-12)


def agree(value: float, other: float, places: int = 3) -> bool:
    """Whether two numbers round to the same digits, at the precision that `operand` shows."""
    form = f".{places}f" if 0.1 <= abs(other) < 1e5 else f".{places - 1}e"
    if abs(other) < 0.1 and is_exact(other, short(other, places + 1)):
        form = f".{places}e"  # A short number is shown whole, which can take one more digit.
    return _typeset(value, form) == _typeset(other, form)


def places_apart(old: float, new: float) -> int:
    """The fewest places, from 3 to 6, at which `operand` shows a change; 3 if it never does."""
    return next((places for places in range(3, 7) if not agree(old, new, places)), 3)


def percent(share: float, places: int = 1) -> str:
    """A share as a percentage. One that is short of the whole never rounds up to 100%."""
    largest = 1 - 0.1**places / 100
    return f"{min(share, largest) if share < 1 else share:.{places}%}"


def point(values: Iterable[float], digits: int = 4) -> str:
    return "(" + ", ".join(short(value, digits) for value in values) + ")"


def subscript(symbol: str, number: int) -> str:
    return symbol + str(number).translate(_SUBSCRIPTS)


def superscript(symbol: str, power: int) -> str:
    """A symbol to a power, which is left out if it is 1."""
    return symbol if power == 1 else symbol + str(power).translate(_SUPERSCRIPTS)


def signed_sum(terms: Sequence[str]) -> str:
    """Join terms with plus signs, turning "a + −b" into "a − b"."""
    return " + ".join(terms).replace("+ −", "− ")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def parse(text: str, comma_is_decimal: bool = False) -> float:
    """Read a typed number: a decimal with a point or a comma, a fraction, or a percentage.

    "4,500" could have a thousands mark. It is refused, unless `comma_is_decimal` settles it.
    """
    top, slash, bottom = text.strip().partition("/")
    if slash:
        divisor = _decimal(bottom, comma_is_decimal)
        value = _decimal(top, comma_is_decimal) / divisor if divisor else math.nan
    elif top.endswith("%"):  # In floats, 62.1 / 100 is not quite 0.621.
        value = float(Decimal(str(_decimal(top[:-1], comma_is_decimal))) / 100)
    else:
        value = _decimal(top, comma_is_decimal)
    if not math.isfinite(value):
        raise LinclassError(f"“{text}” is not a number. Type one such as 0.4, 2/5 or 40%.")
    return value


def _decimal(text: str, comma_is_decimal: bool) -> float:
    """A decimal, perhaps with thousands marks, or NaN if `text` is not one."""
    plain = text.strip().replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", plain) and not comma_is_decimal:
        whole, fraction = plain.replace(",", ""), plain.replace(",", ".")
        raise LinclassError(f"“{text}” could mean {whole} or {fraction}. Type one of those.")
    grouped = _GROUPED.fullmatch(plain)
    if grouped and not re.fullmatch(r"[+-]?\d+[.,]\d+", plain):
        plain = plain.replace(grouped["mark"], "")
    try:
        return float(plain.replace(",", "."))
    except ValueError:
        return math.nan


def parse_count(text: str) -> int:
    """Read a typed whole number. It has no decimals, so "1,000" and "1.000" are a thousand."""
    grouped = _GROUPED.fullmatch(text.strip())
    value = parse(text.replace(grouped["mark"], "") if grouped else text)
    if not value.is_integer():
        raise LinclassError(f"“{text}” is not a whole number.")
    return int(value)


def round_number(value: float) -> float:
    """The largest of …, 0.1, 0.2, 0.5, 1, 2, 5, … that is no more than a positive `value`."""
    exponent = math.floor(math.log10(value) + 1e-9)
    choices = (float(f"{digit}e{exponent}") for digit in (5, 2, 1))
    return next(choice for choice in choices if choice <= value * (1 + 1e-8))

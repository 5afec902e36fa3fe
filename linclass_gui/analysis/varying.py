"""The values of a setting as people type them: a list, or a range."""

import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from linclass_gui.analysis.plan import MOST_SWEEP_RUNS
from linclass_gui.base.checks import (
    Kind,
    NumberPerClass,
    RealNumber,
    WholeNumber,
    one_of,
    whole_number,
)
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import parse_count, round_number
from linclass_gui.base.settings import SETTINGS
from linclass_gui.core.learner import choices_of

_DOTS = re.compile(r"\.{2,}|…")


def parse_values(name: str, text: str) -> tuple:
    """The values in a list such as "0.01, 0.1, 1", or in a range such as "0.001..1:7".

    Commas or spaces part the values. Where there is a semicolon, commas are decimal commas.
    """
    kind = _kind_of(name)
    if _DOTS.search(text) and name == "hidden":
        values = tuple(_value(name, str(units)) for units in _range("epochs", text))
    elif _DOTS.search(text):
        values = _range(name, text)
    else:
        values = tuple(_value(name, word) for word in _words(kind, text))
    if not values:
        raise LinclassError("Type some values, with commas between them.")
    for index, value in enumerate(values):
        if value in values[:index]:
            raise LinclassError(f"{typed([value])} is there twice. Give each value once.")
    return values


def parse_varied(assignments: Iterable[str]) -> dict[str, tuple]:
    """The settings and values in the likes of "lr=0.01,0.1" and "batch-size=1..100"."""
    vary = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        name = name.strip().replace("-", "_")
        if not equals:
            raise LinclassError(f"“{assignment}” has no values. Write it like lr=0.01,0.1,1.")
        if name in vary:
            raise LinclassError(f"“{name}” is varied twice. Give all its values together.")
        vary[name] = parse_values(name, text)
    return vary


def typed(values: Iterable[Any]) -> str:
    """The text from which `parse_values` reads these values."""
    return ", ".join(map(_word, values))


def _word(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return "+".join(map(_word, value)) or "none"
    if isinstance(value, float):
        return re.sub(r"e\+?(-?)0*", r"e\1", str(value).removesuffix(".0"))
    return str(value)


def _kind_of(name: str) -> Kind:
    kind = SETTINGS[one_of("setting", name, SETTINGS)].kind
    if type(kind) is NumberPerClass:
        raise LinclassError(f"Each value of “{name}” is a list, so only lc.compare can vary it.")
    return kind


def _words(kind: Kind, text: str) -> list[str]:
    if ";" in text:
        return [word.strip() for word in text.split(";") if word.strip()]
    words = text.replace(",", " ").split()
    # "0,05" and "0,1 0,5" were hardly meant as lists of whole numbers.
    has_inner_comma = re.search(r"\d,\d", text) and "." not in text
    looks_decimal = re.search(r",0\d", text) or (
        isinstance(kind, RealNumber) and re.search(r"\d,?\s+\d", text)
    )
    if has_inner_comma and looks_decimal:
        raise LinclassError(
            f"The commas in “{text.strip()}” could be read in two ways. If some are inside "
            "numbers, put semicolons between the values, as in 0,05; 0,5."
        )
    return words


def _value(name: str, word: str) -> Any:
    """One value, checked as the setting itself would check it."""
    setting = SETTINGS[name]
    value = setting.kind.check(setting.title, setting.kind.parse(word))
    is_name = isinstance(value, str) and choices_of(name)
    return one_of(setting.title, value, choices_of(name)) if is_name else value


def _range(name: str, text: str) -> tuple:
    if not isinstance(kind := SETTINGS[name].kind, RealNumber | WholeNumber):
        raise LinclassError("Only numbers make a range. Type the values with commas between them.")
    span, colon, wanted = text.partition(":")
    ends = [end.strip() for end in _DOTS.split(span)]
    if len(ends) != 2 or not all(ends) or re.search(r";|,\s|,$", ends[0] + " " + ends[1]):
        raise LinclassError(f"“{text}” is not a range. Type one such as 1..100, or 1..100:5.")
    low, high = (_value(name, end) for end in ends)
    if low >= high:
        raise LinclassError(f"A range goes from a lower value to a higher, unlike “{text}”.")
    by_factors = kind.logarithmic and low > 0 and high >= 9.99 * low
    count = parse_count(wanted) if colon else _usual_count(name, low, high, by_factors)
    whole_number("number of values in a range", count, 2, MOST_SWEEP_RUNS)
    between = _spaced(low, high, count, by_factors)
    if isinstance(kind, WholeNumber):
        between = list(map(round, between))
    return tuple(dict.fromkeys([low, *between, high]))


def _usual_count(name: str, low: float, high: float, by_factors: bool) -> int:
    """Enough values to go 1, 2, 5, 10, or else in round steps. A range of seeds has every one."""
    if name.endswith("seed"):
        return int(high - low) + 1
    if not by_factors:
        return round((high - low) / round_number(max((high - low) / 5, 1e-300))) + 1
    tens = math.log10(high) - math.log10(low)
    for each_ten in (3, 2, 1):
        if tens * each_ten < 12.5:
            return round(tens * each_ten) + 1
    return 13


def _spaced(low: float, high: float, count: int, by_factors: bool) -> list[float]:
    """The values between the two ends, with as few digits as leave them about evenly spaced."""
    if by_factors:
        exact = np.geomspace(low, high, count)[1:-1]
        slack = exact * min(0.2, 0.12 * (math.log(high) - math.log(low)) / (count - 1))
    else:
        exact = np.linspace(low, high, count)[1:-1]
        slack = np.full(len(exact), 0.03 * (high - low) / (count - 1))
    return [_tidy(value, room) for value, room in zip(exact.tolist(), slack, strict=True)]


def _tidy(value: float, slack: float) -> float:
    """The number with the fewest digits that is within `slack` of `value`."""
    choices = (0.0, *(float(f"{value:.{digits}g}") for digits in range(1, 18)))
    return next(choice for choice in choices if abs(choice - value) <= slack)

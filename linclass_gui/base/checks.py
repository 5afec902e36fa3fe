"""Checks of the values that users give, and the kinds of value that a setting can take."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import parse, parse_count

MAX_VALUE = 1e100  # beyond it, the square of a score would overflow
_SWITCH_WORDS = {"on": True, "off": False, "true": True, "false": False, "yes": True, "no": False}


def one_of(what: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise LinclassError(f"There is no {what} “{value}”. Choose from {', '.join(choices)}.")
    return value


def number(what: str, value: object, low: float = -MAX_VALUE, high: float = MAX_VALUE) -> float:
    if not isinstance(value, Real) or not -1e308 <= float(value) <= 1e308:
        raise LinclassError(f"The {what} must be a finite number, not “{value}”.")
    if not low <= float(value) <= high:
        bound = f"at least {low:g}" if float(value) < low else f"at most {high:g}"
        raise LinclassError(f"The {what} must be {bound}, not {value}.")
    return float(value)


def whole_number(what: str, value: object, low: int, high: int) -> int:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise LinclassError(
            f"The {what} must be a whole number from {low:,} to {high:,}, not {value}."
        )
    return int(value)


class Kind:
    """A kind of value. Each knows how to read one from text, and how to check one."""

    placeholder = "NAME"  # stands for the value in `--help`
    lists_every_value = True  # if it offers choices, it takes nothing else

    def parse(self, text: str) -> Any:
        return text.lower()

    def check(self, what: str, value: Any) -> Any:
        """The value as a plain Python one, such as an int for a NumPy integer."""
        raise NotImplementedError


@dataclass(frozen=True)
class RealNumber(Kind):
    low: float = -MAX_VALUE
    high: float = MAX_VALUE
    exclusive: bool = False  # `low` and `high` themselves are not allowed
    logarithmic: bool = False  # its effect goes by factors of ten
    placeholder = "X"

    def parse(self, text: str) -> float:
        return parse(text, comma_is_decimal=True)

    def check(self, what: str, value: Any) -> float:
        checked = number(what, value, -math.inf, math.inf)
        if self.exclusive and not self.low < checked < self.high:
            below = f" and below {self.high:g}" if self.high < MAX_VALUE else ""
            raise LinclassError(f"The {what} must be above {self.low:g}{below}, not {value}.")
        return number(what, value, self.low, self.high)


@dataclass(frozen=True)
class WholeNumber(Kind):
    low: int
    high: int
    logarithmic: bool = False
    placeholder = "N"

    def parse(self, text: str) -> int:
        return parse_count(text)

    def check(self, what: str, value: Any) -> int:
        return whole_number(what, value, self.low, self.high)


@dataclass(frozen=True)
class OnOff(Kind):
    third: str = ""  # the name of one more value, if there is one

    def parse(self, text: str) -> bool | str:
        if self.third and text.lower() == self.third:
            return self.third
        if text.lower() not in _SWITCH_WORDS:
            raise LinclassError(f"“{text}” is neither on nor off.")
        return _SWITCH_WORDS[text.lower()]

    def check(self, what: str, value: Any) -> bool | str:
        if self.third and isinstance(value, str) and value == self.third:
            return self.third
        if not isinstance(value, Real | np.bool_) or value not in (True, False):
            allowed = f"true, false or “{self.third}”" if self.third else "true or false"
            raise LinclassError(f"The {what} must be {allowed}, not “{value}”.")
        return bool(value)


@dataclass(frozen=True)
class OneOf(Kind):
    titles: Mapping[str, str]  # of each choice, by its name

    def check(self, what: str, value: Any) -> Any:
        return str(one_of(what, value, self.titles))


class Registered(Kind):
    """The name of something that `core` lists, such as a rule. `core` checks that it is there."""

    def check(self, what: str, value: Any) -> Any:
        return value.lower() if isinstance(value, str) else value


class RegisteredList(Kind):
    """Several such names, as a list or as text such as "squares+sines"."""

    placeholder = "LIST"
    lists_every_value = False

    def check(self, what: str, value: Any) -> tuple[str, ...]:
        return tuple(dict.fromkeys(str(name).lower() for name in _items(value)))


@dataclass(frozen=True)
class LayerSizes(Kind):
    """The units in each hidden layer, as a list or as text such as "8,8"."""

    most_layers: int
    most_units: int
    placeholder = "UNITS"

    def check(self, what: str, value: Any) -> tuple[int, ...]:
        sizes = [
            int(size) if isinstance(size, str) and re.fullmatch(r"\d{1,9}", size) else size
            for size in _items(value)
        ]
        if sizes == [0]:
            return ()
        if len(sizes) > self.most_layers:
            raise LinclassError(
                f"A network may have up to {self.most_layers} hidden layers, not {len(sizes)}."
            )
        return tuple(
            whole_number("number of units in a layer", size, 1, self.most_units) for size in sizes
        )


class NumberPerClass(Kind):
    """A number for each of one or two classes."""

    placeholder = "A,B"

    def parse(self, text: str) -> tuple[float, ...]:
        words = text.split(";" if ";" in text else ",")
        return tuple(parse(word, comma_is_decimal=True) for word in words)

    def check(self, what: str, value: Any) -> tuple[float, ...]:
        if not isinstance(value, Collection) or len(value) > 2:
            raise LinclassError(f"The {what} must be one number for each class.")
        return tuple(number(what, each) for each in value)


class LowAndHigh(NumberPerClass):
    """Two numbers, of which the second is the larger; or none, to leave them to the rule."""

    placeholder = "LOW,HIGH"

    def parse(self, text: str) -> tuple[float, ...]:
        """From "0,1", "0 1" or, as in a list of several pairs, "0+1"."""
        words = re.split(";" if ";" in text else r"[,\s]+|(?<=\d)\+", text.strip())
        return tuple(
            parse(word, comma_is_decimal=True) for word in words if word not in ("", "none")
        )

    def check(self, what: str, value: Any) -> tuple[float, ...]:
        value = self.parse(value) if isinstance(value, str) else value
        if isinstance(value, Collection) and len(value) in (0, 2):
            pair = tuple(number(what, each) for each in value)
            if not pair or pair[0] < pair[1]:
                return pair
        raise LinclassError(f"The {what} must be a low and a higher number, such as 0,1.")


def _items(value: Any) -> list[Any]:
    """The items of a list, or of text that lists them. One item alone will do."""
    if isinstance(value, str):
        words = re.split(r"[\s,;+×]+|(?<=\d)x", value.lower())
        return [word for word in words if word not in ("", "none")]
    if isinstance(value, np.ndarray):
        value = value.tolist()
    return list(value) if isinstance(value, Iterable) else [] if value is None else [value]

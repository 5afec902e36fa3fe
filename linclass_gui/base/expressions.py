"""A small tree of arithmetic, which can be worked out, or printed as text or as LaTeX.

Python's operators build it: `Symbol(Role.WEIGHTS) + Number(0.1) * Symbol(Role.INPUT)`. So does any
NumPy code that is given symbols in place of arrays, which is how formulas are traced from the code.
"""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from linclass_gui.base.numerals import ROUNDING, short, significant, subscript

ATOM = 9  # how tightly a number, a symbol or a call holds together
COMPARISON = 3  # how tightly < and = hold together


class Role(Enum):
    """What a symbol stands for, and how it is written unless a notation has another letter."""

    WEIGHTS = "w"
    BIAS = "b"
    RATE = "rate"
    INPUT = "x"
    TARGET = "target"
    SCORE = "score"
    OUTPUT = "output"
    ERROR = "error"
    LOSS = "loss"


class Operator(NamedTuple):
    text: str
    latex: str
    binding: int  # × binds more tightly than +


# Each key names the NumPy function that works the operator out, where there is one.
OPERATORS = {
    "where": Operator("{1} if {0}, else {2}", r"{1} \text{{ if }} {0}, \text{{ else }} {2}", 0),
    "bitwise_or": Operator("{} or {}", r"{} \text{{ or }} {}", 1),
    "bitwise_and": Operator("{} and {}", r"{} \text{{ and }} {}", 2),
    "less": Operator("{} < {}", "{} < {}", COMPARISON),
    "less_equal": Operator("{} ≤ {}", r"{} \le {}", COMPARISON),
    "greater": Operator("{} > {}", "{} > {}", COMPARISON),
    "greater_equal": Operator("{} ≥ {}", r"{} \ge {}", COMPARISON),
    "equal": Operator("{} = {}", "{} = {}", COMPARISON),
    "not_equal": Operator("{} ≠ {}", r"{} \ne {}", COMPARISON),
    "add": Operator("{} + {}", "{} + {}", 4),
    "subtract": Operator("{} − {}", "{} - {}", 4),
    "negative": Operator("−{}", "-{}", 4),
    "multiply": Operator("{} × {}", r"{} \times {}", 5),
    "divide": Operator("{} ÷ {}", r"{} \div {}", 5),
    "dot": Operator("{}·{}", r"{} \cdot {}", 5),
    "power": Operator("{}^{}", "{}^{{{}}}", 6),
    "absolute": Operator("|{}|", "|{}|", ATOM),
    "sqrt": Operator("√({})", r"\sqrt{{{}}}", ATOM),
    "log": Operator("ln({})", r"\ln({})", ATOM),
    "partial": Operator("∂{}/∂{}", r"\frac{{\partial {}}}{{\partial {}}}", ATOM),
    "gradient": Operator("∇{}", r"\nabla {}", ATOM),
    "maximum": Operator("max({}, {})", r"\max({}, {})", ATOM),
    "minimum": Operator("min({}, {})", r"\min({}, {})", ATOM),
    "highest": Operator("max({})", r"\max({})", ATOM),
    "total": Operator("Σ({})", r"\sum({})", ATOM),
}


class Expression(np.lib.mixins.NDArrayOperatorsMixin):
    """A formula. NumPy hands any arithmetic on it to the two methods below, which record it."""

    binding = ATOM

    def __array_ufunc__(self, function: Any, method: str, *operands: Any, **options: Any) -> Any:
        if method != "__call__" or options:
            return NotImplemented
        return _simplified(function.__name__, *operands)

    def __array_function__(self, function: Any, _: Any, operands: Any, options: Any) -> Any:
        if function is np.ones_like:
            return Number(1.0)
        return NotImplemented if options else call(function.__name__, *operands)

    def max(self, *, axis: int, keepdims: bool) -> "Expression":
        return self._across_outputs("highest", axis, keepdims)

    def sum(self, *, axis: int, keepdims: bool) -> "Expression":
        return self._across_outputs("total", axis, keepdims)

    def cumsum(self, *, axis: int) -> "Expression":
        return self._across_outputs("running_total", axis, keepdims=True)

    def _across_outputs(self, name: str, axis: int, keepdims: bool) -> "Expression":
        if axis not in (1, -1) or not keepdims:
            raise TypeError("A formula is about one sample, so it cannot combine several.")
        return call(name, self)

    def __bool__(self) -> bool:
        raise TypeError("A formula is neither true nor false.")

    def rewritten(self, change: Callable[["Expression"], "Expression"]) -> "Expression":
        """With each part replaced by what `change` gives for it, from the outside inwards."""
        if (new := change(self)) is not self or not isinstance(self, Call):
            return new
        return Call(self.name, tuple(each.rewritten(change) for each in self.operands))

    def given(self, values: Mapping[Any, "Expression | float"]) -> "Expression":
        """With these `values` in place of the symbols whose roles or names they have."""
        return self.rewritten(
            lambda part: _wrapped(values.get(part.name, part)) if isinstance(part, Symbol) else part
        )

    def text(self, digits: int = 6) -> str:
        raise NotImplementedError

    def latex(self, digits: int = 6) -> str:
        raise NotImplementedError

    def value(self, digits: int = 17, known: Mapping[str, Any] | None = None) -> Any:
        """What a calculator gives for `text(digits)`, if symbols and functions are as `known`."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Number(Expression):
    number: float

    def text(self, digits: int = 6) -> str:
        if np.isinf(self.number):
            return "∞" if self.number > 0 else "−∞"
        return short(self.value(digits), max(digits, 6))

    def latex(self, digits: int = 6) -> str:
        return number_as_latex(self.text(digits))

    def value(self, digits: int = 17, known: Mapping[str, Any] | None = None) -> float:
        return significant(self.number, digits)


class Count(Number):
    """A whole number, which is never rounded."""

    def text(self, digits: int = 6) -> str:
        return str(int(self.number))

    def value(self, digits: int = 17, known: Mapping[str, Any] | None = None) -> float:
        return float(self.number)


@dataclass(frozen=True, eq=False)
class Symbol(Expression):
    name: Role | str  # text is written as it is, in every notation
    index: int | None = None
    mark: str = ""  # such as the ′ of a scaled input

    def text(self, digits: int = 6) -> str:
        name = self._letters + self.mark
        return name if self.index is None else subscript(name, self.index)

    def latex(self, digits: int = 6) -> str:
        name = symbol_as_latex(self._letters) + self.mark.replace("′", "'")
        if self.index is None:
            return name
        return f"{{{name}}}_{{{self.index}}}" if "_" in name else f"{name}_{{{self.index}}}"

    @property
    def _letters(self) -> str:
        return self.name.value if isinstance(self.name, Role) else self.name

    def value(self, digits: int = 17, known: Mapping[str, Any] | None = None) -> Any:
        return (known or {})[self.text()]


@dataclass(frozen=True, eq=False)
class Call(Expression):
    """An operator such as "add", or any other function, applied to its operands."""

    name: str
    operands: tuple[Expression, ...]

    @property
    def binding(self) -> int:  # type: ignore[override]
        return OPERATORS[self.name].binding if self.name in OPERATORS else ATOM

    def text(self, digits: int = 6) -> str:
        parts = self._parts(lambda operand: operand.text(digits))
        if self.name in OPERATORS:
            return OPERATORS[self.name].text.format(*parts)
        return f"{self.name}({', '.join(parts)})"

    def latex(self, digits: int = 6) -> str:
        parts = self._parts(lambda operand: operand.latex(digits))
        if self.name in OPERATORS:
            return OPERATORS[self.name].latex.format(*parts)
        name = self.name.replace("_", r"\_")
        return rf"\operatorname{{{name}}}({', '.join(parts)})"

    def value(self, digits: int = 17, known: Mapping[str, Any] | None = None) -> Any:
        function = (known or {}).get(self.name) or getattr(np, self.name)
        values = [operand.value(digits, known) for operand in self.operands]
        result = function(*values)
        if self.name in ("add", "subtract"):  # On a calculator, 0.1 + 0.2 − 0.3 is 0.
            return result * (abs(result) > ROUNDING * abs(values[0])) + 0.0
        return result

    def _parts(self, write: Callable[[Expression], str]) -> list[str]:
        """The operands, in brackets where they would otherwise be misread."""
        parts = []
        for place, operand in enumerate(self.operands):
            part = write(operand)
            follows = place > 0 or self.name in ("negative", "power")
            loose = operand.binding < self.binding or (follows and operand.binding == self.binding)
            negative = follows and part.startswith(("−", "-")) and self.binding > COMPARISON
            parts.append(f"({part})" if self.binding < ATOM and (loose or negative) else part)
        return parts


def _simplified(name: str, *operands: Any) -> Any:
    """Leave out what a bare 0 or 1 makes idle, and write a + b × (−c) as a − b × c.

    So one line of code gives (1 − rate × L2) × w where there is a penalty, and w where it is 0.
    """
    if len(operands) != 2:
        return call(name, *operands)
    left, right = operands
    if name == "multiply" and (_is_bare(left, 0) or _is_bare(right, 0)):
        return 0
    if name in ("multiply", "divide") and _is_bare(right, 1):
        return left
    if name == "multiply" and _is_bare(left, 1):
        return right
    if isinstance(right, Call) and right.name == "negative":
        (positive,) = right.operands
        if name == "multiply":
            return -(left * positive)
        if name == "add":
            return left - positive
        if name == "subtract":
            return positive if _is_bare(left, 0) else left + positive
    if name == "subtract" and _is_bare(left, 0):
        return -right
    if name == "multiply" and isinstance(right, Call) and right.name == "multiply":
        return left * right.operands[0] * right.operands[1]
    return call(name, left, right)


def _is_bare(operand: Any, number: int) -> bool:
    return not isinstance(operand, Expression) and operand == number


def call(name: str, *operands: Expression | float) -> Call:
    return Call(name, tuple(map(_wrapped, operands)))


def _wrapped(value: Expression | float) -> Expression:
    return value if isinstance(value, Expression) else Number(float(value))


GREEK = dict(
    zip(
        "αβγδεϵζηθϑικλμνξπρςστυφϕχψωΓΔΘΛΞΠΣΥΦΨΩ",
        """alpha beta gamma delta varepsilon epsilon zeta eta theta vartheta iota kappa lambda mu nu
        xi pi rho varsigma sigma tau upsilon varphi phi chi psi omega
        Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega""".split(),  # noqa: SIM905
        strict=True,
    )
)


def symbol_as_latex(symbol: str) -> str:
    """The LaTeX for a letter or a word, such as w, θ₀, ŷ or rate."""
    name = symbol.rstrip("₀₁₂₃₄₅₆₇₈₉")
    if index := unicodedata.normalize("NFKC", symbol[len(name) :]):
        return f"{symbol_as_latex(name)}_{{{index}}}"
    letter, *accents = list(unicodedata.normalize("NFD", name))
    if accents == ["\N{COMBINING CIRCUMFLEX ACCENT}"]:
        return rf"\hat{{{symbol_as_latex(letter)}}}"
    if name in GREEK:
        return rf"{{\{GREEK[name]}}}"
    if len(name) > 1 and any(each in GREEK for each in name):
        return "".join(map(symbol_as_latex, name))
    return name if len(name) == 1 and name.isascii() else rf"\text{{{name}}}"


def number_as_latex(text: str) -> str:
    """The LaTeX for a number as `numerals` writes it, such as "−1.5e−7"."""
    digits, _, exponent = text.replace("−", "-").replace("∞", r"\infty").partition("e")
    return rf"{digits} \cdot 10^{{{exponent}}}" if exponent else digits

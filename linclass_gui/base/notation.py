"""Notations: the letters that a course uses for the weights, the rate and the rest.

A notation changes how a step is written, and never the step. Books also differ on the bias, but it
is always the weight of a constant input: 1 for a bias b or θ₀, and −1 for a threshold θ = −b.
"""

import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from linclass_gui.base.checks import one_of
from linclass_gui.base.errors import LinclassError, about
from linclass_gui.base.expressions import Expression, Role, Symbol, call
from linclass_gui.base.inputs import read_input
from linclass_gui.base.numerals import signed_sum, subscript

LETTERS = ("weights", "bias", "rate", "input", "target", "output", "score", "loss")
LONGEST_SYMBOL = 8  # characters
MOST_FILE_BYTES = 16 * 2**10
_INPUT = Symbol(Role.INPUT)


class Column(NamedTuple):
    """A parameter as it is shown: `sign` times the number at `place` among weights and bias."""

    place: int
    name: str
    sign: int


@dataclass(frozen=True)
class Notation:
    based_on: str = "words"  # one of the `NOTATIONS`
    weights: str = "w"
    bias: str = "b"
    rate: str = "rate"
    input: str = "x"
    target: str = "target"
    output: str = "output"
    score: str = "score"
    loss: str = "loss"
    bias_is: Literal["added", "weight 0", "threshold"] = "added"

    @property
    def title(self) -> str:
        letters = self.weights, self.bias, self.rate, self.target, self.output
        return f"{self.based_on}: {', '.join(letters)}"

    @property
    def bias_sign(self) -> int:
        """What the bias is multiplied by to give the number that is shown."""
        return -1 if self.bias_is == "threshold" else 1

    @property
    def bias_noun(self) -> str:
        return "threshold" if self.bias_is == "threshold" else "bias"

    def write(self, formula: Expression) -> Expression:
        """The `formula` with this notation's letter for each symbol that has a role."""

        def lettered(part: Expression) -> Expression:
            if isinstance(part, Symbol) and isinstance(part.name, Role):
                return replace(part, name=getattr(self, part.name.name.lower(), part.name.value))
            return part

        return formula if self is WORDS else formula.rewritten(lettered)

    def with_bias(self, terms: Sequence[Expression], bias: Expression | None) -> Expression:
        """The sum of a score's `terms` and any `bias`, which is given as it is shown."""
        if bias is not None and self.bias_is == "weight 0":
            return sum(terms, bias)
        total = sum(terms[1:], terms[0])
        return total if bias is None else total + bias if self.bias_sign > 0 else total - bias

    def score_formula(self, has_bias: bool = True, x: Symbol = _INPUT) -> Expression:
        """The score in this notation, such as w·x + b, θ₀ + θ·x or w·x − θ."""
        product = call("dot", Symbol(Role.WEIGHTS), x)
        return self.write(self.with_bias([product], Symbol(Role.BIAS) if has_bias else None))

    def sum_of(self, terms: Sequence[str], constant: str = "") -> str:
        """The written `terms` of an equation, with any `constant` in its usual place."""
        parts = [constant, *terms] if self.bias_is == "weight 0" else [*terms, constant]
        return signed_sum([part for part in parts if part])

    def inputs(self, names: Sequence[str]) -> list[str]:
        """The model's own names for its inputs, such as x₁·x₂, with this notation's letter."""
        return [name.replace("x", self.input) for name in names]

    def columns(self, symbols: Sequence[Symbol]) -> list[Column]:
        """Some weights and any bias, in the order and with the signs that they are shown in."""
        columns = [
            Column(place, self.write(each).text(), self.bias_sign if each.name is Role.BIAS else 1)
            for place, each in enumerate(symbols)
        ]
        is_bias_first = self.bias_is == "weight 0" and symbols[-1].name is Role.BIAS
        return [columns[-1], *columns[:-1]] if is_bias_first else columns

    def values(self) -> dict[str, str]:
        """What a file would say to give this notation."""
        return {name: getattr(self, name) for name in ("based_on", *LETTERS)}


WORDS = Notation()
NOTATIONS = {
    each.based_on: each
    for each in (
        WORDS,
        Notation("w-b", "w", "b", "η", "x", "y", "ŷ", loss="L"),
        Notation("theta", "θ", "θ₀", "α", "x", "y", "h", loss="J", bias_is="weight 0"),
        Notation("beta", "β", "β₀", "η", "x", "y", "ŷ", loss="L", bias_is="weight 0"),
        Notation("threshold", "w", "θ", "α", "x", "t", "o", loss="E", bias_is="threshold"),
    )
}


def parameter_symbols(weights: int, has_bias: bool) -> list[Symbol]:
    """Each weight of one plane or unit, and then any bias."""
    symbols = [Symbol(Role.WEIGHTS, j + 1) for j in range(weights)]
    return [*symbols, Symbol(Role.BIAS)] if has_bias else symbols


def find_notation(value: Any, folder: Path = Path()) -> Notation:
    """The notation that a name, a TOML file in `folder`, or a table of its keys gives."""
    if isinstance(value, Notation):
        return value
    if isinstance(value, Mapping):
        return _own_notation(value)
    if isinstance(value, Path) or str(value).lower().endswith(".toml"):
        path = folder / Path(value).expanduser()
        with about(path):
            return _own_notation(_read_toml(path))
    return NOTATIONS[one_of("notation", value, NOTATIONS)]


def _read_toml(path: Path) -> dict[str, Any]:
    content = read_input(path, MOST_FILE_BYTES)
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise LinclassError(f"It is not TOML in UTF-8: {error}.") from None


def _own_notation(values: Mapping[str, Any]) -> Notation:
    for key in values:
        one_of("key of a notation", key, ("based_on", *LETTERS))
    base = NOTATIONS[one_of("notation", values.get("based_on", "words"), NOTATIONS)]
    letters: Any = {key: _checked_symbol(key, values[key]) for key in LETTERS if key in values}
    if base.bias_is == "weight 0":
        letters.setdefault("bias", subscript(letters.get("weights", base.weights), 0))
    notation, seen = replace(base, **letters), {Role.ERROR.value: "error"}
    for key in LETTERS:
        if (other := seen.setdefault(letter := getattr(notation, key), key)) != key:
            raise LinclassError(f"The {other} and the {key} would both be “{letter}”. Change one.")
    return notation


def _checked_symbol(key: str, value: object) -> str:
    """A symbol of letters and subscripts, with nothing that LaTeX or HTML would obey."""
    symbol = unicodedata.normalize("NFC", value) if isinstance(value, str) else ""
    if len(symbol) > LONGEST_SYMBOL or not re.fullmatch(r"[^\W\d_₀-₉]+[0-9₀-₉]*", symbol):
        raise LinclassError(
            f"The symbol for the {key} must be up to {LONGEST_SYMBOL} letters in quotes, perhaps "
            'with digits after them. Type the letter itself, as in "η", "w₀" or "net".'
        )
    return re.sub("[0-9]", lambda digit: subscript("", int(digit[0])), symbol)

"""What comes between a point and the output layer: extra features, and then hidden layers.

Extra features are fixed formulas of the data's own columns, with which a boundary can curve.
A term's `of` takes the columns as arrays to train, or as written numbers to show its working.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from itertools import chain, combinations, combinations_with_replacement
from operator import add, mul
from typing import Any, NamedTuple

import numpy as np

from linclass_gui.base.checks import MAX_VALUE, one_of
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import subscript, superscript
from linclass_gui.core.layers import ACTIVATIONS, Activation, Layer, backward, forward

MOST_TERMS = 500  # counting the data's own columns
HIGHEST_DEGREE = 9


@dataclass(frozen=True)
class Product:
    """Some columns multiplied together. One that is listed twice is squared."""

    columns: tuple[int, ...]

    def of(self, x: Any) -> Any:
        return reduce(mul, (x[j] for j in self.columns))

    @property
    def name(self) -> str:
        powers = {j: self.columns.count(j) for j in self.columns}
        return "·".join(superscript(subscript("x", j + 1), power) for j, power in powers.items())

    @property
    def code(self) -> str:
        return " * ".join(f"X[:, {j}]" for j in self.columns)


@dataclass(frozen=True)
class Sine:
    column: int

    def of(self, x: Any) -> Any:
        return np.sin(x[self.column])

    @property
    def name(self) -> str:
        return f"sin {subscript('x', self.column + 1)}"

    @property
    def code(self) -> str:
        return f"np.sin(X[:, {self.column}])"


@dataclass(frozen=True)
class Radius:
    """The squared distance from the origin."""

    count: int  # of columns

    def of(self, x: Any) -> Any:
        return reduce(add, (x[j] * x[j] for j in range(self.count)))

    @property
    def name(self) -> str:
        return "(x₁² + x₂²)" if self.count == 2 else "Σx²"

    @property
    def code(self) -> str:
        return "(X**2).sum(axis=1)"


Term = Product | Sine | Radius


def squares(count: int) -> Iterable[Term]:
    return (Product((j, j)) for j in range(count))


def products(count: int) -> Iterable[Term]:
    return map(Product, combinations(range(count), 2))


def radius(count: int) -> Iterable[Term]:
    return [Radius(count)] if count > 1 else squares(count)


def sines(count: int) -> Iterable[Term]:
    return map(Sine, range(count))


def polynomial(degree: int, count: int) -> Iterator[Term]:
    for power in range(2, degree + 1):
        yield from map(Product, combinations_with_replacement(range(count), power))


class Extra(NamedTuple):
    title: str
    example: str  # its terms for two columns
    terms: Callable[[int], Iterable[Term]]  # for so many columns
    degree: int = 0  # of a polynomial, which holds all those of a lower degree


# One that is listed here is offered by the window, the command line and lessons.
EXTRAS = {
    "squares": Extra("Squares", "x₁², x₂²", squares),
    "product": Extra("Product", "x₁·x₂", products),
    "radius": Extra("Radius", "x₁² + x₂²", radius),
    "sines": Extra("Sines", "sin x₁, sin x₂", sines),
} | {
    f"poly{n}": Extra(
        f"Degree {n}", f"x₁², x₁·x₂ … {superscript('x₂', n)}", partial(polynomial, n), n
    )
    for n in range(2, HIGHEST_DEGREE + 1)
}


@dataclass(frozen=True)
class Expansion:
    """The data's own `count` columns, and after them the terms of some named extras."""

    count: int
    extras: tuple[str, ...] = ()

    @cached_property
    def terms(self) -> list[Term]:
        """The added terms, each only once. Too many are refused before they are all listed."""
        extras = [EXTRAS[one_of("extra feature", name, EXTRAS)] for name in self.extras]
        terms: dict[Term, None] = {}
        for term in chain.from_iterable(extra.terms(self.count) for extra in extras):
            terms[term] = None
            if self.count + len(terms) > MOST_TERMS:
                raise LinclassError(
                    f"With {self.count:,} features, “{', '.join(self.extras)}” makes more than the "
                    f"limit of {MOST_TERMS} terms. Use fewer features, or a lower degree."
                )
        return list(terms)

    @property
    def width(self) -> int:
        return self.count + len(self.terms)

    @cached_property
    def symbols(self) -> list[str]:
        """Every column as it is written in an equation, such as x₁, x₂ and x₁·x₂."""
        return [subscript("x", j + 1) for j in range(self.count)] + [t.name for t in self.terms]

    def apply(self, X: np.ndarray) -> np.ndarray:
        """From (rows, count) to (rows, width). A term too large to hold stops at the limit."""
        if not self.terms:
            return X
        columns = np.empty((self.width, len(X)))
        columns[: self.count] = X.T
        with np.errstate(all="ignore"):
            for j, term in enumerate(self._quick_terms, self.count):
                columns[j] = term.of(columns)
        return np.fmax(np.fmin(columns, MAX_VALUE, out=columns), -MAX_VALUE, out=columns).T

    @cached_property
    def _quick_terms(self) -> list[Term]:
        """The same terms, where x₁³ takes one multiplication: the column of x₁², times x₁."""
        column_of: dict[Term, int] = {}
        quick: list[Term] = []
        for j, term in enumerate(self.terms, self.count):
            if isinstance(term, Product) and (shorter := Product(term.columns[:-1])) in column_of:
                quick.append(Product((column_of[shorter], term.columns[-1])))
            else:
                quick.append(term)
            column_of[term] = j
        return quick


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """Extra features and then hidden layers. For a linear model it does nothing.

    The first layer's weights are in the units of its inputs, with any scaling folded in.
    """

    expansion: Expansion
    layers: tuple[Layer, ...] = ()
    activation: Activation = ACTIVATIONS["tanh"]

    @property
    def does_nothing(self) -> bool:
        return not (self.layers or self.expansion.terms)

    @property
    def widths(self) -> list[int]:
        """The number of values in each of the `stages`."""
        return [self.expansion.width, *(len(layer.bias) for layer in self.layers)]

    def stages(self, X: np.ndarray) -> list[np.ndarray]:
        """The columns with their extra terms, and then the outputs of each hidden layer."""
        with np.errstate(over="ignore"):  # The sigmoid of a very low sum is still 0.
            return forward(self.layers, self.expansion.apply(X), self.activation.function)

    def apply(self, X: np.ndarray) -> np.ndarray:
        return X if self.does_nothing else self.stages(X)[-1]

    def weights_near(self, x: np.ndarray, w: np.ndarray) -> np.ndarray:
        """The weights that a plane `w` in effect gives the first stage, close to the point `x`."""
        if not self.layers:
            return w
        layers = [*self.layers, Layer(w[None], np.zeros(1))]
        errors = backward(layers, self.stages(x[None]), np.ones((1, 1)), self.activation.derivative)
        return errors[0][0] @ self.layers[0].weights

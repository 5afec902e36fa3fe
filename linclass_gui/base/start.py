"""The weights at step 0: zero, random, or those that a book or an exam gives."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from linclass_gui.base.checks import MAX_VALUE, OneOf, one_of
from linclass_gui.base.errors import LinclassError, about
from linclass_gui.base.inputs import read_input
from linclass_gui.base.numerals import parse

STARTS = {"auto": "Automatic", "zero": "Zero weights", "random": "Random weights"}
BETWEEN_LAYERS = re.compile(r"[/\n]\s*[/\n]")  # in typed weights
MOST_GIVEN = 100_000  # weights
MOST_FILE_BYTES = 16 * 2**20


@dataclass(frozen=True)
class GivenStart:
    """An output layer's weights and biases in the data's units, with any hidden `layers`."""

    weights: tuple[tuple[float, ...], ...]  # a row for each output
    bias: tuple[float, ...]
    layers: tuple["GivenStart", ...] = ()
    activation: str = ""  # that these weights were meant for, if they came with one
    features: tuple[str, ...] = ()  # likewise

    @classmethod
    def of(cls, layers: Sequence[tuple[Any, Any]], **meant_for: Any) -> "GivenStart":
        """From each layer's weights and biases, with those of the output layer last."""
        *hidden, (weights, bias) = checked = [_checked_layer(*layer) for layer in layers]
        if sum(w.size for w, _ in checked) > MOST_GIVEN:
            raise LinclassError(f"A start may give up to {MOST_GIVEN:,} weights.")
        for number, ((below, _), (above, _)) in enumerate(pairwise(checked)):
            if above.shape[1] != len(below):
                raise LinclassError(
                    f"Layer {number + 1} of the start has {len(below)} units, so each row of the "
                    f"next needs {len(below)} weights, not {above.shape[1]}."
                )
        rows, layers_before = map(tuple, weights.tolist()), (cls.of([each]) for each in hidden)
        return cls(tuple(rows), tuple(bias.tolist()), tuple(layers_before), **meant_for)

    @property
    def all_layers(self) -> list[tuple[np.ndarray, np.ndarray]]:
        return [(np.array(each.weights), np.array(each.bias)) for each in (*self.layers, self)]

    @property
    def hidden(self) -> tuple[int, ...]:
        return tuple(len(layer.bias) for layer in self.layers)

    def __str__(self) -> str:
        return "given weights"


class StartKind(OneOf):
    """One of the `STARTS`, or weights: typed, in a JSON file, in a dictionary or as a Model."""

    placeholder = "START"
    lists_every_value = False

    def parse(self, text: str) -> Any:
        if text.lower().endswith(".json"):
            with about(text):
                return self.check("start", _read_json(Path(text)))
        return self.check("start", text)

    def check(self, what: str, value: Any) -> str | GivenStart:
        if isinstance(value, GivenStart):
            return value
        if isinstance(value, str):
            is_typed = re.search(r"\d", value)
            return typed_start(value) if is_typed else one_of(what, value.lower(), self.titles)
        if hasattr(value, "all_layers"):  # a Model
            activation = value.activation if value.layers else ""
            return GivenStart.of(
                value.all_layers, activation=activation, features=value.feature_names
            )
        layers = value.get("layers") or () if isinstance(value, Mapping) else None
        if not isinstance(layers, Sequence) or not all(map(_has_weights, [*layers, value])):
            raise LinclassError(
                'A start is zero, random, a Model, or like {"weights": [[0.2, -0.5]], "bias": [0]}.'
            )
        pairs = [(each["weights"], each.get("bias")) for each in (*layers, value)]
        features = tuple(map(str, np.ravel(value.get("features") or ())))
        return GivenStart.of(
            pairs, activation=str(value.get("activation") or ""), features=features
        )


def _has_weights(value: object) -> bool:
    return isinstance(value, Mapping) and "weights" in value


def cells_of(line: str) -> list[str]:
    """The cells of a typed line. Tabs or semicolons part them, or else commas or spaces."""
    between = r"[;\t]" if re.search(r"[;\t]", line.strip()) else r"[,\s]+"
    return [cell.strip() for cell in re.split(between, line) if cell.strip()]


def numbers_in(line: str) -> list[float]:
    return [parse(cell, comma_is_decimal=True) for cell in cells_of(line)]


def typed_start(text: str) -> GivenStart:
    """From "0.2,-0.5,0.1": a unit's weights and then its bias.

    A slash or a new line parts the units, and two of them part the layers.
    """
    layers = []
    for layer in BETWEEN_LAYERS.split(text.strip()):
        rows = [numbers_in(row) for row in re.split(r"[/\n]", layer)]
        if min(map(len, rows)) < 2:
            raise LinclassError(
                f"The start “{layer}” needs the weights and then the bias for each output, as in "
                "0.2,-0.5,0.1. Write a fraction as a decimal."
            )
        layers.append(([row[:-1] for row in rows], [row[-1] for row in rows]))
    return GivenStart.of(layers)


def _read_json(path: Path) -> Any:
    content = read_input(path, MOST_FILE_BYTES)
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise LinclassError(f"It is not JSON: {error}.") from None


def _checked_layer(weights: Any, bias: Any) -> tuple[np.ndarray, np.ndarray]:
    """A layer's weights and biases as arrays that fit each other. A bias of None is zeros."""
    try:
        w = np.array(weights, float, ndmin=2)
        b = np.zeros(len(w)) if bias is None else np.array(bias, float, ndmin=1)
    except (TypeError, ValueError, OverflowError):
        raise LinclassError("The start's weights must be numbers, in rows of one length.") from None
    if w.ndim != 2 or not w.size or b.shape != w.shape[:1]:
        raise LinclassError(
            "The start needs a row of weights and one bias for each output or unit, but its "
            f"weights have the shape {w.shape} and its biases {b.shape}."
        )
    if not (np.abs(np.append(w, b)) <= MAX_VALUE).all():
        raise LinclassError(f"The start's weights must be numbers no larger than {MAX_VALUE:g}.")
    return w, b

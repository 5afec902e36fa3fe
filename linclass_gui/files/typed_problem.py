"""A book's problem, from its rows, classes and weights as a student types them.

The table reader guesses at headers and leaves out faulty rows. Here every row matters, so a fault
is refused with its line.
"""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted, parse
from linclass_gui.base.settings import SETTINGS
from linclass_gui.base.start import GivenStart, cells_of, typed_start
from linclass_gui.core.rules import find_rule
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.names import category_indices, quoted
from linclass_gui.files.opening import Opened, open_data

EPOCHS = 10


def open_problem(
    rows: str, classes: str, weights: str, options: dict[str, Any], has_thresholds: bool = False
) -> Opened:
    """A run at step 0, by hand. With no `weights` it starts from zeros."""
    if not weights.strip():
        data = typed_data(rows, classes)
        outputs = len(data.class_names) if len(data.class_names) > 2 else 1
        start: Any = {"weights": np.zeros((outputs, data.X.shape[1]))}
    elif re.search(r"\d", weights):
        sign = -1 if has_thresholds else 1
        start = GivenStart.of([(w, sign * b + 0) for w, b in typed_start(weights).all_layers])
        data, options = _with_targets(rows, classes, start, options)
    else:
        raise LinclassError(f"The starting weights must be numbers, not “{weights.strip()}”.")
    options = {"by_hand": True, "epochs": EPOCHS, "start": start} | options
    opened = open_data(data, options, all_features=True)
    return opened._replace(view=replace(opened.view, overlays=opened.view.overlays | {"grid"}))


def _with_targets(
    rows: str, classes: str, start: GivenStart, options: dict[str, Any]
) -> tuple[Dataset, dict[str, Any]]:
    """The data and the options, where the rows may end in a target for each output of the `start`.

    Each output then stands for a class, and a row's class is the one with the high target.
    """
    inputs, outputs = start.all_layers[0][0].shape[1], len(start.bias)
    numbers = np.empty((0, 0))
    with suppress(LinclassError, ValueError):  # Then they are not a table of numbers.
        numbers = np.array([_numbers(*line) for line in _lines(rows).items()], ndmin=2)
    if outputs == 1 or numbers.shape[1] != inputs + outputs:
        return typed_data(rows, classes), options
    targets = numbers[:, inputs:]
    pair = tuple(np.unique(targets).tolist())
    if len(pair) != 2 or ((targets == pair[1]).sum(axis=1) != 1).any():
        raise LinclassError(
            f"The weights are for {counted(inputs, 'input')}, so each row ends in {outputs} "
            "targets. One must be high and the rest low, with the same two values in every row."
        )
    if SETTINGS["targets"].kind.check("targets", options.get("targets", ())) not in ((), pair):
        raise LinclassError("The targets in the rows are not those under Conventions.")
    names = _class_names(classes) or [f"o{n + 1}" for n in range(outputs)]
    if len(names) != outputs:
        raise LinclassError(f"Under Classes, name each of the {outputs} outputs, or none.")
    if pair != find_rule(options["rule"]).targets:
        options = options | {"targets": pair}
    labels = np.array(names)[targets.argmax(axis=1)]
    return _problem(numbers[:, :inputs], labels, None, names), options


def typed_data(rows: str, classes: str) -> Dataset:
    """Each line has a row's numbers and then its class. A first line of words names the columns."""
    lines = _lines(rows)
    first = next(iter(lines.values()), [])
    if len(first) < 2:
        raise LinclassError("Type at least one row: its numbers and then its class, as in 3 3 yes.")
    for number, cells in lines.items():
        if len(cells) != len(first):
            count = counted(len(cells), "value")
            raise LinclassError(f"Line {number} has {count}, but the first has {len(first)}.")
    has_header = len(lines) > 1 and all(cell[0].isalpha() for cell in first[:-1])
    body = list(lines.items())[has_header:]
    X = [_numbers(number, cells[:-1]) for number, cells in body]
    labels = np.array([cells[-1].replace("−", "-") for _, cells in body])
    names = _class_names(classes)
    if names and len(unknown := labels[category_indices(labels, names) < 0]):
        raise LinclassError(
            f"A row has the class “{unknown[0]}”, which is not among {quoted(names)}."
        )
    return _problem(X, labels, first[:-1] if has_header else None, names)


def _problem(X: Any, labels: np.ndarray, features: list[str] | None, names: list[str]) -> Dataset:
    data = Dataset.from_arrays(X, labels, features, names or None)
    if len(data.class_names) < 2:
        raise LinclassError(
            f"The only class is “{labels[0]}”. Under Classes, name the others too. If a row ends "
            "in several targets, give the starting weights, with a line for each output."
        )
    return replace(data, name="problem", description="A problem that was typed in.")


def _lines(rows: str) -> dict[int, list[str]]:
    """The cells of each line that has any, by its number."""
    lines = enumerate(re.sub(r"[()\[\]]", " ", rows).splitlines(), 1)
    return {number: cells for number, line in lines if (cells := cells_of(line))}


def _class_names(text: str) -> list[str]:
    """Commas or semicolons part them or, where there are none, spaces do."""
    names = re.split("[,;]" if re.search("[,;]", text) else r"\s", text.replace("−", "-"))
    return [name.strip() for name in names if name.strip()]


def _numbers(line: int, cells: list[str]) -> list[float]:
    try:
        return [parse(cell, comma_is_decimal=True) for cell in cells]
    except LinclassError as error:
        raise LinclassError(f"Line {line} of the rows: {error}") from None

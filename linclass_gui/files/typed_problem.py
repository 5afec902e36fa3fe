"""A book's problem, from its rows, classes and weights as a student types them.

The table reader guesses at headers and leaves out faulty rows. Here every row matters, so a fault
is refused with its line.
"""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted, parse
from linclass_gui.base.start import cells_of
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.names import category_indices, quoted
from linclass_gui.files.opening import Opened, open_data

EPOCHS = 10


def open_problem(rows: str, classes: str, weights: str, options: dict[str, Any]) -> Opened:
    """A run at step 0, by hand. With no `weights` it starts from zeros."""
    data = typed_data(rows, classes)
    if not weights.strip():
        outputs = len(data.class_names) if len(data.class_names) > 2 else 1
        start: Any = {"weights": np.zeros((outputs, data.X.shape[1]))}
    elif re.search(r"\d", weights):
        start = weights
    else:
        raise LinclassError(f"The starting weights must be numbers, not “{weights.strip()}”.")
    options = {"by_hand": True, "epochs": EPOCHS, "start": start} | options
    opened = open_data(data, options, all_features=True)
    return opened._replace(view=replace(opened.view, overlays=opened.view.overlays | {"grid"}))


def typed_data(rows: str, classes: str) -> Dataset:
    """Each line has a row's numbers and then its class. A first line of words names the columns."""
    lines = {
        number: cells
        for number, line in enumerate(rows.splitlines(), 1)
        if (cells := cells_of(re.sub(r"[()\[\]]", " ", line)))
    }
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
    names = [name.strip().replace("−", "-") for name in re.split("[,;]", classes) if name.strip()]
    if names and len(unknown := labels[category_indices(labels, names) < 0]):
        raise LinclassError(
            f"A row has the class “{unknown[0]}”, which is not among {quoted(names)}."
        )
    data = Dataset.from_arrays(X, labels, first[:-1] if has_header else None, names or None)
    if len(data.class_names) < 2:
        raise LinclassError(f"The only class is “{labels[0]}”. Under Classes, name the others too.")
    return replace(data, name="problem", description="A problem that was typed in.")


def _numbers(line: int, cells: list[str]) -> list[float]:
    try:
        return [parse(cell, comma_is_decimal=True) for cell in cells]
    except LinclassError as error:
        raise LinclassError(f"Line {line} of the rows: {error}") from None

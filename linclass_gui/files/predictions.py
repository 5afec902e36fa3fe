"""Apply a run to a new table, whose columns are matched by name."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from linclass_gui.data.names import folded, listed
from linclass_gui.data.tables.convert import usable_rows
from linclass_gui.data.tables.table import Column, Table
from linclass_gui.errors import LinclassError
from linclass_gui.files.exports import prediction_rows
from linclass_gui.learning.replay.run import Run


def predict_table(run: Run, table: Table) -> tuple[Iterator[list[Any]], list[str]]:
    """The table's rows with class and probabilities added, and notes. Gaps get no prediction."""
    names, notes = run.data.feature_names, list(table.notes)
    matches = [_match(table, name, run.data.axis_title(index)) for index, name in enumerate(names)]
    if not any(column.is_named for column in table.columns):
        numeric = [column for column in table.columns if column.numbers is not None]
        if len(numeric) == len(names):
            matches = [(column, None) for column in numeric]
            notes.append(f"Its columns of numbers are taken, in order, as {listed(names)}.")
    if missing := [f"“{name}”" for name, match in zip(names, matches, strict=True) if not match]:
        raise LinclassError(
            f"{table.name} has no column of numbers for {listed(missing, 6)}. "
            f"Its columns are {listed(table.names)}."
        )
    found = [match for match in matches if match]
    rows, losses = usable_rows(table, list(dict.fromkeys(column for column, _ in found)))
    notes += [note.replace("Left out", "No prediction for") for note in losses]
    X = np.column_stack([_values(column, value)[rows] for column, value in found])
    for column in dict.fromkeys(column for column, value in found if value is not None):
        if unseen := np.sum(~X[:, [each is column for each, _ in found]].any(axis=1)):
            notes.append(f"“{column.name}” has a value that training never saw, {unseen:,} times.")
    predictions = prediction_rows(run, X)
    return _joined(table, rows, next(predictions), predictions), notes


def _match(table: Table, name: str, title: str) -> tuple[Column, str | None] | None:
    """The feature's column and, for a one-hot feature such as "sex=male", its value."""
    for spelt in (str, _loosely):
        wanted = {spelt(name), spelt(title)}
        for column in table.columns:
            if spelt(column.name) in wanted and column.numbers is not None:
                return column, None
    for column in table.columns:
        if folded(name).startswith(prefix := f"{folded(column.name)}="):
            return column, folded(name).removeprefix(prefix)
    return None


def _loosely(name: str) -> str:
    return re.sub(r"[\s._]", "", folded(name))


def _values(column: Column, value: str | None) -> np.ndarray:
    if value is None and column.numbers is not None:
        return column.numbers
    codes, texts = column.texts
    return np.array([folded(text) == value for text in texts], float)[codes]


def _joined(
    table: Table, rows: np.ndarray, header: list[str], predictions: Iterator[list[Any]]
) -> Iterator[list[Any]]:
    yield [*table.names, *header]
    cells = (texts[codes] for codes, texts in (column.texts for column in table.columns))
    predicted = np.isin(np.arange(len(table.lines)), rows)
    for is_predicted, *row in zip(predicted, *cells, strict=True):
        yield [*row, *(next(predictions) if is_predicted else [""] * len(header))]

"""Apply a run to a new table, whose columns are matched with those it was trained on."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.names import folded, listed, quoted
from linclass_gui.data.tables.conversion import bound_notes, usable_rows
from linclass_gui.data.tables.table import RawColumn, RawTable
from linclass_gui.files.alignment import with_training_names
from linclass_gui.files.exports import prediction_rows
from linclass_gui.runs.run import Run


class Match(NamedTuple):
    """Where a feature is found in the new table."""

    column: RawColumn
    value: str | None = None  # for a one-hot feature: the "male" of "sex=male"


def predict_table(run: Run, table: RawTable) -> tuple[Iterator[list[Any]], list[str]]:
    """The table's rows with class and probabilities added, and notes. Gaps get no prediction."""
    named = _lined_up(table, run.data)
    notes = list(named.notes)
    if run.steps < run.reached:
        notes.append(
            f"The run was saved rewound to step {run.steps:,} of {run.reached:,}, and predicts "
            "with the weights of that step. To use the last ones, go to its end and save it again."
        )
    matches = _matches(named, run.data)
    columns = list(dict.fromkeys(match.column for match in matches))
    _refuse_repeated_titles(named, columns, run.data)
    rows, losses = usable_rows(named, columns)
    short = _rows_cut_short(named, run.data)[rows]
    if short.any():
        lines = named.lines[rows[short]].tolist()
        word = "lines" if len(lines) > 1 else "line"
        notes.append(
            f"No prediction for {counted(len(lines), 'row')} with too few cells, which could have "
            f"shifted: {word} {listed(lines, 5)}."
        )
        rows = rows[~short]
    notes += [note.replace("Left out", "No prediction for") for note in losses]
    notes += bound_notes(columns)
    X = np.zeros((len(rows), len(matches)))
    places: dict[RawColumn, list[int]] = {column: [] for column in columns}
    for place, match in enumerate(matches):
        places[match.column].append(place)
    for column, own in places.items():
        values = [value for place in own if (value := matches[place].value) is not None]
        if not values:
            X[:, own] = column.readable_numbers[rows, None]
            continue
        X[:, own] = _one_hot(column, values)[rows]
        if unseen := int(np.sum(~X[:, own].any(axis=1))):
            times = counted(unseen, "time")
            notes.append(f"“{column.name}” has a value that training never saw, {times}.")
    predictions = prediction_rows(run, X)
    return _joined(table, rows, next(predictions), predictions), notes


def _lined_up(table: RawTable, data: Dataset) -> RawTable:
    """The table with the training file's names for its columns, where it has none of its own."""
    if table.is_sparse:
        return _with_omitted_zeros(table, data)
    if not any(column.is_named for column in table.columns):
        return with_training_names(table, data)
    if table.has_short_rows and not _lacks_only_the_label(table, data):
        raise LinclassError(
            f"The rows of {table.name} have fewer cells than its header, so its columns could "
            "have shifted. Remove the titles of the columns that it lacks."
        )
    trained = data.reading.columns if data.reading else table.names
    untitled = {column.name for column in table.columns if not column.is_named}
    if table.has_long_rows and not (data.reading and untitled <= set(trained)):
        raise LinclassError(
            f"The rows of {table.name} have more cells than its header, so its columns could "
            "have shifted. Give each column a title, and check for decimal commas."
        )
    for place, column in enumerate(table.columns):
        is_known_by_place = not column.is_named and column.name in data.feature_names
        if is_known_by_place and table.names[:place] != list(trained[:place]):
            raise LinclassError(
                f"“{column.name}” has no title, and the columns before it are not those of "
                "training, so it could have shifted. Lay the table out as the training file was."
            )
    return table


def _refuse_repeated_titles(table: RawTable, used: list[RawColumn], data: Dataset) -> None:
    """Raise an error if a feature's title stands over a second column, as it did not before."""
    trained = set(data.reading.columns if data.reading else data.feature_names)
    names = {column.name for column in used}
    for number, column in enumerate(table.columns, 1):
        title = column.name.removesuffix(f" ({number})")  # as the reader renames a repeat
        if title != column.name and title in names and column.name not in trained:
            raise LinclassError(
                f"{table.name} has two columns named “{title}”. Rename or remove one."
            )


def _rows_cut_short(table: RawTable, data: Dataset) -> np.ndarray:
    """Which rows lack a cell that may be any of theirs. A label at the end may be left off."""
    if folded(table.names[-1]) == folded(data.label_name):
        return np.zeros(len(table.lines), bool)
    return np.isin(table.lines, table.short_lines)


def _lacks_only_the_label(table: RawTable, data: Dataset) -> bool:
    empty = [column.name for column in table.columns if column.cells.isna().all()]
    return [folded(name) for name in empty] == [folded(data.label_name)]


def _with_omitted_zeros(table: RawTable, data: Dataset) -> RawTable:
    """A LIBSVM table with a column of zeros for each trained feature that it never mentions."""
    trained = set(data.reading.columns if data.reading else data.feature_names)
    if "x0" in table.names and "x0" not in trained:
        raise LinclassError(
            f"The indices in {table.name} start at 0, but those in training started at 1, so its "
            "columns could have shifted."
        )
    present, zeros = set(table.names), pd.Series(np.zeros(len(table.lines)))
    omitted = [n for n in data.feature_names if n not in present and re.fullmatch(r"x\d+", n)]
    notes = list(table.notes)
    if unseen := [name for name in table.names[:-1] if name not in trained]:
        notes.append(f"Left out {quoted(unseen)}, which training never saw.")
    if "x0" in omitted:
        notes.append("Its indices are taken to count from 0, as those in training did.")
    columns = (*table.columns, *(RawColumn(name, zeros) for name in omitted))
    return replace(table, columns=columns, notes=tuple(notes))


def _matches(table: RawTable, data: Dataset) -> list[Match]:
    """The column of each feature. Case, spaces and dots in a name count only if they must."""
    numeric = [column for column in reversed(table.columns) if column.numbers is not None]
    exact = {column.name: column for column in numeric}
    loose = {_loosely(column.name): column for column in numeric}
    matches, missing = [], []
    for index, name in enumerate(data.feature_names):
        title = data.axis_title(index)
        column = exact.get(name) or exact.get(title)
        column = column or loose.get(_loosely(name)) or loose.get(_loosely(title))
        match = Match(column) if column else _one_hot_match(table, name)
        if match:
            matches.append(match)
        else:
            missing.append(name)
    if missing:
        raise LinclassError(
            f"{table.name} has no column of numbers for {quoted(missing)}. "
            f"Its columns are {listed(table.names)}."
        )
    plain = [match.column for match in matches if match.value is None]
    if len(set(plain)) < len(plain):
        twice = next(column for column in plain if plain.count(column) > 1)
        raise LinclassError(
            f"“{twice.name}” in {table.name} could be either of two features. "
            f"Name its columns exactly as in training: {listed(data.feature_names)}."
        )
    # A one-hot column is text, even if this file happens to have only numbers in it.
    encoded = {match.column for match in matches if match.value is not None}
    as_text = {column: replace(column, is_text=True) for column in encoded}
    return [Match(column if value is None else as_text[column], value) for column, value in matches]


def _one_hot_match(table: RawTable, name: str) -> Match | None:
    for sign in re.finditer("=", name):
        for column in table.columns:
            if folded(column.name) == folded(name[: sign.start()]):
                return Match(column, name[sign.end() :])
    return None


def _loosely(name: str) -> str:
    return re.sub(r"[\s._]", "", folded(name))


def _one_hot(column: RawColumn, values: list[str]) -> np.ndarray:
    """An array (rows, values) that marks each row's value. Case counts if it did in training."""
    codes, texts = column.texts
    spelt = folded if len(set(map(folded, values))) == len(values) else str
    places = {spelt(value): place for place, value in enumerate(values)}
    found = np.array([places.get(spelt(text), -1) for text in texts])
    return found[codes, None] == np.arange(len(values))


def _joined(
    table: RawTable, rows: np.ndarray, header: list[str], predictions: Iterator[list[Any]]
) -> Iterator[list[Any]]:
    yield [*table.names, *header]
    cells = (texts[codes] for codes, texts in (column.texts for column in table.columns))
    predicted = np.isin(np.arange(len(table.lines)), rows)
    for is_predicted, *row in zip(predicted, *cells, strict=True):
        yield [*row, *(next(predictions) if is_predicted else [""] * len(header))]

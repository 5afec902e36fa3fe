"""From a table and its columns' roles to a dataset, with a note of every row left out."""

import math
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from linclass_gui.data.classes import spelling_notes
from linclass_gui.data.dataset import Dataset, is_truth_table, settings_for_table
from linclass_gui.data.images.pixels import as_images
from linclass_gui.data.limits import MAX_CLASSES, check_size
from linclass_gui.data.names import class_name, classes_of, listed, quoted, spellings_of
from linclass_gui.data.reading import Reading
from linclass_gui.data.tables.cells import is_missing, to_number
from linclass_gui.data.tables.labels import label_question
from linclass_gui.data.tables.roles import Roles
from linclass_gui.data.tables.splits import held_out_rows
from linclass_gui.data.tables.table import Column, Table
from linclass_gui.data.tables.words import TOTALS, words_of
from linclass_gui.errors import LinclassError, UnknownLabelError
from linclass_gui.numerals import counted


def to_dataset(table: Table, roles: Roles) -> Dataset:
    if not len(table.lines):
        raise LinclassError("It has no rows of data.")
    if len(table.columns) < 2:
        raise LinclassError(
            "It has only one column. A table needs a label and at least one feature, parted by "
            "commas, semicolons, tabs or spaces."
        )
    if roles.label is None:
        raise UnknownLabelError(
            f"{label_question(table, roles.candidates)} Name it with --label, or label= in Python."
        )
    if not roles.features:
        raise LinclassError(
            " ".join(["No column is left to learn from.", *roles.notes, "Choose the features."])
        )
    label = _as_label(table.columns[roles.label])
    features = [table.columns[index] for index in roles.features]
    rows, losses = usable_rows(table, [*features, label])
    if not len(rows):
        raise LinclassError(f"No row is complete. {' '.join(losses)}")
    if _is_total(label, rows):
        line = f"{table.line_word} {table.lines[rows[-1]]}"
        rows, losses = rows[:-1], [*losses, f"Left out {line}: it is a total of the rows above."]
    is_last = roles.label == len(table.own_columns) - 1
    class_names, y = _classes(label, rows, table.class_names if is_last else ())
    names, X = _features(features, rows)
    notes = [*losses, *table.notes, *roles.notes]
    notes += _feature_notes(features, rows)
    advice = "is taken as a class. Empty those cells if it means a missing label."
    notes += [f"“{name}” {advice}" for name in class_names if is_missing(name)]
    notes += _spelling_notes(label, rows)
    held_out = None if roles.split is None else held_out_rows(table.columns[roles.split])
    is_test = np.zeros(len(y), bool) if held_out is None else held_out[rows]
    suggested = settings_for_table(X)
    if not suggested.test_share and not is_test.any():
        why = "is a truth table" if is_truth_table(X) else "has too few rows to spare any"
        notes.append(f"It {why}, so none is held out for testing.")
    data = Dataset(
        X,
        y,
        names,
        class_names,
        is_test,
        name=table.name,
        label_name=label.name,
        notes=tuple(notes),
        dropped_rows=len(table.lines) - len(rows),
        axes=_varying_axes(X),
        suggested=suggested,
        own_test=bool(is_test.any()),
        reading=_reading(table, label),
    )
    return as_images(replace(data, description=summary(data)))


def bound_notes(columns: list[Column]) -> list[str]:
    """A note for each column in which a cell such as "3+" is read as a plain number."""
    return [
        f"In “{column.name}”, {quoted(column.bounds, 3)} is read as the number in it."
        for column in columns
        if column.bounds
    ]


def _as_label(column: Column) -> Column:
    """The label's column, as text if reading numbers would make one class of 3.1 and 3.10."""
    if column.numbers is None:
        return column.as_spelt() if column.cells.dtype == object else column
    if not column.bounds and (column.is_whole or column.variety > MAX_CLASSES):
        return column

    def name_of(text: str) -> str:
        number = to_number(text, column.decimal or ".")
        if math.isnan(number):
            return text if text in column.bounds else ""
        is_version = number % 1 and re.fullmatch(r"-?\d+[.,]\d{1,4}", text)
        return text.replace(",", ".") if is_version else class_name(number)

    codes, texts = column.as_spelt().texts
    names, indices = np.unique([name_of(text) for text in texts], return_inverse=True)
    cells = pd.Series(pd.Categorical.from_codes(indices[codes], names))
    return replace(column, cells=cells, is_text=True, read_spelling=None)


def _is_total(label: Column, rows: np.ndarray) -> bool:
    """Whether the last row, and no other, has a word such as "Total" in place of a class."""
    if label.numbers is not None or len(rows) <= 2 * label.variety:
        return False
    codes, texts = label.texts
    last = codes[rows[-1]]
    words = set(words_of(texts[last])) - {"grand"}
    return bool(words) and words <= TOTALS and np.count_nonzero(codes == last) == 1


def _feature_notes(features: list[Column], rows: np.ndarray) -> list[str]:
    notes = bound_notes(features)
    texts = [column for column in features if column.numbers is None]
    if texts:
        verb = "is" if len(texts) == 1 else "are"
        notes.append(f"{quoted(column.name for column in texts)} {verb} one-hot encoded.")
    for column in texts:
        notes += [f"In “{column.name}”: {note}" for note in _spelling_notes(column, rows)]
    return notes


def _spelling_notes(column: Column, rows: np.ndarray) -> list[str]:
    if column.numbers is not None:
        return []
    codes, texts = column.texts
    counts = np.bincount(codes[rows], minlength=len(texts))
    return spelling_notes(spellings_of(texts[counts > 0], counts[counts > 0])[2])


def _reading(table: Table, label: Column) -> Reading:
    own = table.own_columns
    return Reading(
        columns=tuple(column.name for column in own),
        decimals=tuple(column.decimal for column in own),
        label_columns=tuple(own[index].name for index in label.joined_from) or (label.name,),
        has_header=any(column.is_named for column in own),
        delimiter=table.delimiter,
        encoding=table.chosen_encoding,
        sheet=table.chosen_sheet,
    )


def _varying_axes(X: np.ndarray) -> tuple[int, int]:
    varying = np.flatnonzero(np.ptp(X[:: len(X) // 1000 + 1], axis=0)).tolist()
    return (varying[0], varying[1]) if len(varying) > 1 else (0, 1)


def summary(data: Dataset) -> str:
    left_out = f" {counted(data.dropped_rows, 'row')} left out." if data.dropped_rows else ""
    return (
        f"{counted(len(data.y), 'row')}, {counted(data.X.shape[1], 'feature')} and "
        f"{counted(len(data.class_names), 'class', 'classes')} of {data.label_name}.{left_out}"
    )


def usable_rows(table: Table, used: list[Column]) -> tuple[np.ndarray, list[str]]:
    """The rows that are whole in the `used` columns, and notes about the others."""

    def where(rows: np.ndarray) -> str:
        lines = table.lines[rows]
        word = f"{table.line_word}s" if len(lines) > 1 else table.line_word
        return f"{word} {listed(lines.tolist(), 5)}"

    lost, notes = table.overlong.copy(), []
    if lost.any():
        notes.append(f"Left out {counted(lost.sum(), 'row')} with too many cells: {where(lost)}.")
    gaps = [column for column in used if (column.unusable & ~table.overlong).any()]
    for column in gaps:
        lost |= column.unusable
    if gaps:
        rows = lost & ~table.overlong
        counts = listed([f"“{c.name}” ({np.count_nonzero(c.unusable & rows):,})" for c in gaps], 5)
        notes.append(
            f"Left out {counted(rows.sum(), 'row')} with a missing or unreadable cell in "
            f"{counts}: {where(rows)}."
        )
    return np.flatnonzero(~lost), notes


def categories(column: Column, rows: np.ndarray) -> tuple[tuple[str, ...], np.ndarray]:
    """The sorted names of a column's values in `rows`, and each row's index among them."""
    if column.numbers is not None:
        return classes_of(column.numbers[rows])
    codes, texts = column.texts
    counts = np.bincount(codes[rows], minlength=len(texts))
    used = np.flatnonzero(counts)
    names, indices = classes_of(texts[used], counts[used])
    return names, indices[np.cumsum(counts > 0)[codes[rows]] - 1]


def _classes(
    label: Column, rows: np.ndarray, listed_names: tuple[str, ...]
) -> tuple[tuple[str, ...], np.ndarray]:
    """The class names and each row's class. The file may list names for the labels 0, 1, 2, …"""
    if label.variety <= MAX_CLASSES:
        names, y = categories(label, rows)
    if label.variety > MAX_CLASSES or len(names) > MAX_CLASSES:
        raise LinclassError(
            f"“{label.name}” has more than the limit of {MAX_CLASSES:,} classes. "
            "Choose another column as the label."
        )
    given = {str(number): name for number, name in enumerate(listed_names)}
    if set(names) <= set(given):
        names, renumbered = classes_of(np.array([given[name] for name in names]))
        return names, renumbered[y]
    return names, y


def _features(columns: list[Column], rows: np.ndarray) -> tuple[tuple[str, ...], np.ndarray]:
    encoded = {column: categories(column, rows) for column in columns if column.numbers is None}
    names = [
        name
        for column in columns
        for name in (
            [f"{column.name}={v}" for v in encoded[column][0]]
            if column in encoded
            else [column.name]
        )
    ]
    check_size(len(rows), len(names))
    X, place = np.zeros((len(rows), len(names))), 0
    for column in columns:
        if column.numbers is None:
            values, indices = encoded[column]
            X[np.arange(len(rows)), place + indices] = 1
            place += len(values)
        else:
            X[:, place] = column.numbers[rows if len(rows) < len(column.numbers) else ...]
            place += 1
    return tuple(names), X

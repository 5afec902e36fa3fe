"""From a table and its columns' roles to a dataset, with a note of every row left out."""

from dataclasses import replace

import numpy as np

from linclass_gui.data.dataset import Dataset, settings_for_table
from linclass_gui.data.images.pixels import as_images
from linclass_gui.data.limits import MAX_CLASSES, check_size
from linclass_gui.data.names import classes_of, folded, listed
from linclass_gui.data.tables.cells import is_missing
from linclass_gui.data.tables.roles import Roles, label_question
from linclass_gui.data.tables.table import Column, Table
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
            f"{label_question(table)} Name it with --label, or label= in Python."
        )
    if not roles.features:
        raise LinclassError(
            "No column of numbers is left to learn from. Choose columns of text as features "
            "to have them one-hot encoded."
        )
    label, features = table.columns[roles.label], [table.columns[index] for index in roles.features]
    rows, losses = usable_rows(table, [*features, label])
    if not len(rows):
        raise LinclassError(f"No row is complete. {' '.join(losses)}")
    class_names, y = _classes(table, label, rows)
    names, X = _features(features, rows)
    notes = [*losses, *table.notes, *roles.notes]
    notes += [f"“{c.name}” is one-hot encoded." for c in features if c.numbers is None]
    advice = "is taken as a class. Empty those cells if it means a missing label."
    notes += [f"“{name}” {advice}" for name in class_names if is_missing(name)]
    if label.numbers is not None and (label.sample % 1).any():
        notes.append(f"“{label.name}” is read as numbers, so 3.1 and 3.10 would be one class.")
    data = Dataset(
        X,
        y,
        names,
        class_names,
        np.zeros(len(y), bool),
        name=table.name,
        label_name=label.name,
        notes=tuple(notes),
        dropped_rows=len(table.lines) - len(rows),
        axes=_varying_axes(X),
        suggested=settings_for_table(len(X), len(names)),
    )
    if roles.split is not None:
        codes, texts = table.columns[roles.split].texts
        is_test = np.array([folded(text) == "test" for text in texts])[codes[rows]]
        data = replace(data, is_test=is_test, own_test=bool(is_test.any()))
    return as_images(replace(data, description=summary(data)))


def _varying_axes(X: np.ndarray) -> tuple[int, int]:
    varying = np.flatnonzero(np.ptp(X[:: len(X) // 1000 + 1], axis=0)).tolist()
    return (varying[0], varying[1]) if len(varying) > 1 else (0, 1)


def summary(data: Dataset) -> str:
    return (
        f"{counted(len(data.y), 'row')}, {counted(data.X.shape[1], 'feature')} and "
        f"{counted(len(data.class_names), 'class', 'classes')} of {data.label_name}."
    ) + f" {counted(data.dropped_rows, 'row')} left out." * bool(data.dropped_rows)


def usable_rows(table: Table, used: list[Column]) -> tuple[np.ndarray, list[str]]:
    """The rows that are whole in the `used` columns, and notes about the others."""

    def where(rows: np.ndarray) -> str:
        lines = table.lines[rows]
        return f"{table.line_word}{'s' * (len(lines) > 1)} {listed(lines.tolist(), 5)}"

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


def _classes(table: Table, label: Column, rows: np.ndarray) -> tuple[tuple[str, ...], np.ndarray]:
    if label.variety <= MAX_CLASSES:
        names, y = categories(label, rows)
    if label.variety > MAX_CLASSES or len(names) > MAX_CLASSES:
        raise LinclassError(
            f"“{label.name}” has more than the limit of {MAX_CLASSES:,} classes. "
            "Choose another column as the label."
        )
    given = {str(number): name for number, name in enumerate(table.class_names)}
    if label is table.columns[-1] and set(names) <= set(given):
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

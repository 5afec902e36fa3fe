"""Work out the fields of the dataset that a table holds, with a note of every row left out."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from linclass_gui.base.errors import LinclassError, UnknownLabelError
from linclass_gui.base.numerals import counted
from linclass_gui.data.dataset import (
    Dataset,
    Reading,
    is_truth_table,
    suggested_image_settings,
    suggested_settings,
)
from linclass_gui.data.limits import MAX_CLASSES, check_size
from linclass_gui.data.names import (
    Choice,
    Choices,
    class_name,
    classes_of,
    declared_order,
    listed,
    quoted,
    spelling_notes,
)
from linclass_gui.data.tables.cells import is_missing, to_number
from linclass_gui.data.tables.hints import TOTALS, held_out_rows, words_of
from linclass_gui.data.tables.labels import label_question, with_one_hot_joined
from linclass_gui.data.tables.roles import Roles, guess_roles
from linclass_gui.data.tables.table import RawColumn, RawTable, table_from_frame

_QUICK_TO_REREAD = 500_000  # values; a larger file is not parsed again only for a note


def dataset_from_frame(
    frame: pd.DataFrame, label: Choice | None, features: Choices | None
) -> Dataset:
    """The fields of a DataFrame's dataset, by name. A role that is not given is guessed."""
    table = table_from_frame(frame)
    # A frame's columns may be named 0, 1, 2, and such a name wins over a number from 1.
    names = dict(zip(frame.columns, table.names, strict=True))
    if isinstance(features, Iterable) and not isinstance(features, str):
        features = [names.get(feature, feature) for feature in features]
    table = with_one_hot_joined(table)
    return to_dataset(table, guess_roles(table, names.get(label, label), features))


def fields_of_table(table: RawTable, roles: Roles) -> dict[str, Any]:
    """The fields of a table's dataset, by name."""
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
    if X.size <= _QUICK_TO_REREAD:
        notes += _respelt_number_notes(table.columns[roles.label], label, rows)
    held_out = None if roles.split is None else held_out_rows(table.columns[roles.split])
    is_test = np.zeros(len(y), bool) if held_out is None else held_out[rows]
    if image_shape := image_shape_of(X, names):
        height, width, channels = image_shape
        X = X.astype(np.uint8)
        suggested = suggested_image_settings(X, is_test, channels, len(class_names))
        notes.append(
            f"Its {len(names):,} numbers are taken as the pixels of {width}×{height} images, "
            "row by row."
        )
    else:
        suggested = suggested_settings(X[~is_test], len(class_names))
    if not suggested.test_share and not is_test.any():
        why = "is a truth table" if is_truth_table(X) else "has too few rows to spare any"
        notes.append(f"It {why}, so none is held out for testing.")
    dropped_rows = len(table.lines) - len(rows)
    return {
        "X": X,
        "y": y,
        "feature_names": names,
        "class_names": class_names,
        "is_test": is_test,
        "name": table.name,
        "description": _summary(X, len(class_names), label.name, dropped_rows),
        "label_name": label.name,
        "notes": tuple(notes),
        "dropped_rows": dropped_rows,
        "suggested": suggested,
        "own_test": bool(is_test.any()),
        "image_shape": image_shape,
        "reading": _reading(table, label),
    }


def bound_notes(columns: list[RawColumn]) -> list[str]:
    """A note for each column in which a cell such as "3+" is read as a plain number."""
    return [
        f"In “{column.name}”, {quoted(column.bounds, 3)} is read as the number in it."
        for column in columns
        if column.bounds
    ]


def _as_label(column: RawColumn) -> RawColumn:
    """The label's column, as text if reading numbers would make one class of 3.1 and 3.10."""
    if column.numbers is None:
        return column.as_spelt() if column.cells.dtype == object else column
    if not column.bounds and (column.is_whole or column.distinct_count > MAX_CLASSES):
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


def _is_total(label: RawColumn, rows: np.ndarray) -> bool:
    """Whether the last row, and no other, has a word such as "Total" in place of a class."""
    if label.numbers is not None or len(rows) <= 2 * label.distinct_count:
        return False
    codes, texts = label.texts
    last = codes[rows[-1]]
    words = set(words_of(texts[last])) - {"grand"}
    return bool(words) and words <= TOTALS and np.count_nonzero(codes == last) == 1


def _feature_notes(features: list[RawColumn], rows: np.ndarray) -> list[str]:
    notes = bound_notes(features)
    texts = [column for column in features if column.numbers is None]
    if texts:
        verb = "is" if len(texts) == 1 else "are"
        notes.append(f"{quoted(column.name for column in texts)} {verb} one-hot encoded.")
    for column in texts:
        notes += [f"In “{column.name}”: {note}" for note in _spelling_notes(column, rows)]
    return notes


def _spelling_notes(column: RawColumn, rows: np.ndarray) -> list[str]:
    if column.numbers is not None:
        return []
    codes, texts = column.texts
    counts = np.bincount(codes[rows], minlength=len(texts))
    return spelling_notes(texts[counts > 0], counts[counts > 0])


def _respelt_number_notes(column: RawColumn, label: RawColumn, rows: np.ndarray) -> list[str]:
    """Notes on the ways to write one number, such as 7, 07 and 7.0, that make one class."""
    if column.numbers is None:
        return []
    codes, texts = column.as_spelt().texts
    used, first = np.unique(codes[rows], return_index=True)
    names, classes = categories(label, rows)
    spellings = defaultdict(list)
    for text, index in zip(texts[used], classes[first], strict=True):
        spellings[names[index]].append(text)
    return [
        f"{quoted(alike)} are taken as one class, “{name}”."
        for name, alike in spellings.items()
        if len(alike) > 1
    ][:5]


def _reading(table: RawTable, label: RawColumn) -> Reading:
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


def _summary(X: np.ndarray, classes: int, label_name: str, dropped_rows: int) -> str:
    left_out = f" {counted(dropped_rows, 'row')} left out." if dropped_rows else ""
    return (
        f"{counted(len(X), 'row')}, {counted(X.shape[1], 'feature')} and "
        f"{counted(classes, 'class', 'classes')} of {label_name}.{left_out}"
    )


def usable_rows(table: RawTable, used: list[RawColumn]) -> tuple[np.ndarray, list[str]]:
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


def categories(column: RawColumn, rows: np.ndarray) -> tuple[tuple[str, ...], np.ndarray]:
    """The sorted names of a column's values in `rows`, and each row's index among them."""
    if column.numbers is not None:
        return classes_of(column.numbers[rows], order=declared_order(column.cells))
    codes, texts = column.texts
    counts = np.bincount(codes[rows], minlength=len(texts))
    used = np.flatnonzero(counts)
    names, indices = classes_of(texts[used], counts[used], declared_order(column.cells))
    return names, indices[np.cumsum(counts > 0)[codes[rows]] - 1]


def _classes(
    label: RawColumn, rows: np.ndarray, listed_names: tuple[str, ...]
) -> tuple[tuple[str, ...], np.ndarray]:
    """The class names and each row's class. The file may list names for the labels 0, 1, 2, …"""
    if label.distinct_count <= MAX_CLASSES:
        names, y = categories(label, rows)
    if label.distinct_count > MAX_CLASSES or len(names) > MAX_CLASSES:
        raise LinclassError(
            f"“{label.name}” has more than the limit of {MAX_CLASSES:,} classes. "
            "Choose another column as the label."
        )
    given = {str(number): name for number, name in enumerate(listed_names)}
    if set(names) <= set(given):
        names, renumbered = classes_of(np.array([given[name] for name in names]))
        return names, renumbered[y]
    return names, y


def _features(columns: list[RawColumn], rows: np.ndarray) -> tuple[tuple[str, ...], np.ndarray]:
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


def to_dataset(table: RawTable, roles: Roles) -> Dataset:
    return Dataset(**fields_of_table(table, roles))


_NUMBERED = re.compile(r"(column|pixel|pix|px|p)?[ _]?\d+([x_]\d+)?", re.IGNORECASE)


def image_shape_of(X: np.ndarray, names: Sequence[str]) -> tuple[int, int, int] | None:
    """The height, width and channels of the image in each row, or None if rows are no images."""
    features = X.shape[1]
    channels = 1 if math.isqrt(features) ** 2 == features else 3
    side = math.isqrt(features // channels)
    if side < 8 or channels * side**2 != features or not all(map(_NUMBERED.fullmatch, names)):
        return None
    if X.min() < 0 or not 1 < X.max() <= 255 or (X.astype(np.uint8) != X).any():
        return None
    return side, side, channels

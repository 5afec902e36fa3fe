"""Turn a table and its columns' roles into a dataset, with a note of every row left out."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from linclass_gui.base.checks import one_of
from linclass_gui.base.errors import LinclassError, UnknownLabelError
from linclass_gui.base.numerals import counted
from linclass_gui.data.dataset import (
    MISSING_CHOICES,
    TEST,
    TRAINING,
    Dataset,
    Reading,
    filled,
    is_truth_table,
    suggested_image_settings,
    suggested_settings,
)
from linclass_gui.data.limits import MAX_CLASSES, check_size
from linclass_gui.data.names import (
    Choice,
    Choices,
    FeatureSource,
    category_indices,
    class_name,
    classes_of,
    declared_order,
    listed,
    quoted,
    spelling_notes,
)
from linclass_gui.data.tables.cells import is_missing
from linclass_gui.data.tables.hints import TOTALS, words_of
from linclass_gui.data.tables.labels import label_question, with_one_hot_joined
from linclass_gui.data.tables.roles import Roles, guess_roles, sets_of, training_part
from linclass_gui.data.tables.table import RawColumn, RawTable, table_from_frame

_PIXEL_NAME = re.compile(r"(column|pixel|pix|px|p)?[ _]?\d+([x_]\d+)?", re.IGNORECASE)
_MANY_COPIES = 0.1  # of the test rows
_TOO_HIGH, _NONE_HELD_OUT = "too high.", "so none is held out for testing."  # how notes end


def dataset_from_frame(
    frame: pd.DataFrame, label: Choice | None, features: Choices | None, missing: str
) -> Dataset:
    """The dataset in a DataFrame. A role that is not given is guessed."""
    table = table_from_frame(frame)
    # A frame's columns may be named 0, 1, 2, and such a name wins over a number from 1.
    names = dict(zip(frame.columns, table.names, strict=True))
    if isinstance(features, Iterable) and not isinstance(features, str):
        features = [names.get(feature, feature) for feature in features]
    table = with_one_hot_joined(table)
    roles = guess_roles(table, names.get(label, label), features)
    return with_split_notes(to_dataset(table, roles, missing))


def to_dataset(table: RawTable, roles: Roles, missing: str = "drop") -> Dataset:
    """The table's usable rows as a dataset. Only training rows decide how it is encoded."""
    fills = one_of("choice for missing numbers", missing, MISSING_CHOICES) == "fill"
    label_index = _checked_label(table, roles)
    label, merges = label_as_text(table.columns[label_index])
    training = training_part(table, roles.split)
    numeric = [index for index in roles.features if training.columns[index].numbers is not None]
    rows, losses = _labelled_rows(table, [] if fills else numeric, label)
    sets = _at(sets_of(table, roles.split), rows)
    held_out = sets != TRAINING
    is_training = ~held_out | held_out.all()  # A file of test rows alone has no others to go by.

    class_names, y = _classes(table, label_index, label, rows)
    names, sources = _features(table, roles.features, numeric, rows[is_training])
    X, feature_notes = feature_matrix(table, sources, rows)
    notes = [*losses, *table.notes, *roles.notes, *_encoding_notes(table, sources, rows)]
    notes += [*feature_notes, *_spelling_notes(label, rows), *merges]
    notes += _class_notes(class_names, y[is_training])
    gaps = np.isnan(X) if fills else None
    X = X if gaps is None else filled(X, gaps, is_training)

    if image_shape := None if gaps is not None and gaps.any() else _image_shape(X, names):
        height, width, channels = image_shape
        X = X.astype(np.uint8)
        suggested = suggested_image_settings(X, ~is_training, channels, len(class_names))
        notes.append(
            f"Its {len(names):,} numbers are taken as the pixels of {width}×{height} images, "
            "row by row."
        )
    else:
        suggested = suggested_settings(X[is_training] if held_out.any() else X, len(class_names))
    dropped_rows = len(table.lines) - len(rows)
    data = Dataset(
        X,
        y,
        names,
        class_names,
        sets == TEST,
        name=table.name,
        description=summary_of(X, len(class_names), label.name, dropped_rows),
        label_name=label.name,
        notes=tuple(notes),
        dropped_rows=dropped_rows,
        suggested=suggested,
        image_shape=image_shape,
        reading=replace(_reading(table, training, label), classes=class_names, fills_gaps=fills),
        gaps=gaps,
    )
    return data.with_own_sets(sets)


def with_split_notes(data: Dataset) -> Dataset:
    """The data with fresh notes on its test rows: that many are copies, or that it has none."""
    notes = [note for note in data.notes if not note.endswith((_TOO_HIGH, _NONE_HELD_OUT))]
    notes += _duplicate_notes(data)
    if not data.suggested.test_share and not data.is_held_out.any():
        why = "is a truth table" if is_truth_table(data.X) else "has too few rows to spare any"
        notes.append(f"It {why}, {_NONE_HELD_OUT}")
    return replace(data, notes=tuple(notes))


def complete_rows(
    table: RawTable, numeric: Iterable[int], label: RawColumn | None = None
) -> tuple[np.ndarray, list[str]]:
    """The rows with a number in each `numeric` column and a `label`, and notes on the others."""
    columns = [table.columns[index] for index in numeric]
    gaps = {column.name: np.isnan(column.readable_numbers) for column in columns}
    gaps |= {label.name: label.missing} if label else {}
    gaps = {name: gap & ~table.overlong for name, gap in gaps.items() if gap.any()}
    incomplete = np.any([np.zeros(len(table.lines), bool), *gaps.values()], axis=0)
    notes = []
    if too_long := table.overlong.sum():
        where = table.where(table.overlong)
        notes.append(f"Left out {counted(too_long, 'row')} with too many cells: {where}.")
    if incomplete.any():
        counts = listed([f"“{name}” ({gap.sum():,})" for name, gap in gaps.items() if gap.any()], 5)
        can_fill = any(column.name in gaps for column in columns)
        notes.append(
            f"Left out {counted(incomplete.sum(), 'row')} with a missing or unreadable cell in "
            f"{counts}: {table.where(incomplete)}."
            + (" To keep them, fill the gaps, as with --missing fill." if can_fill else "")
        )
    return np.flatnonzero(~(incomplete | table.overlong)), notes


def feature_matrix(
    table: RawTable, sources: Sequence[FeatureSource], rows: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    """X (rows, features), and notes on the cells that are not plain numbers or known categories.

    A row whose category is missing or unknown has 0 in all of that column's one-hot features.
    A missing number is NaN.
    """
    check_size(len(rows), len(sources))
    X, notes = np.zeros((len(rows), len(sources))), []
    features_of = defaultdict(list)
    for feature, source in enumerate(sources):
        features_of[table.columns[source.column]].append(feature)
    for column, features in features_of.items():
        if sources[features[0]].category is None:
            X[:, features[0]] = numbers = _at(column.readable_numbers, rows)
            if gaps := np.isnan(numbers).sum():
                count = counted(gaps, "missing or unreadable cell")
                notes.append(f"Filled {count} in “{column.name}” with the training rows' mean.")
            if column.bounds:
                bounds = quoted(column.bounds, 3)
                notes.append(f"In “{column.name}”, {bounds} is read as the number in it.")
            continue
        codes, texts = column.texts
        categories = [str(sources[feature].category) for feature in features]
        indices = category_indices(texts, categories)[codes[rows]]
        X[:, features] = indices[:, None] == np.arange(len(features))
        if blanks := column.blank[rows].sum():
            notes.append(
                f"“{column.name}” is empty in {counted(blanks, 'row')}, where it counts as none "
                "of its categories."
            )
        if (unseen := (indices < 0) & ~column.blank[rows]).any():
            values = quoted(pd.unique(texts[codes[rows[unseen]]]), 3)
            times = counted(unseen.sum(), "time")
            notes.append(f"“{column.name}” has a value that training never saw, {times}: {values}.")
    return X, notes


def _at(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The values in these rows, which are in order. If that is all of them, nothing is copied."""
    return values[rows] if len(rows) < len(values) else values


def _checked_label(table: RawTable, roles: Roles) -> int:
    """The label's column, or an error that says what the table lacks."""
    if not len(table.lines):
        raise LinclassError("It has no rows of data.")
    if len(table.columns) < 2:
        raise LinclassError(
            "It has only one column. A table needs a label and at least one feature, separated by "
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
    _check_class_count(table.columns[roles.label], table.columns[roles.label].distinct_count)
    return roles.label


def _check_class_count(label: RawColumn, count: int) -> None:
    if count > MAX_CLASSES:
        raise LinclassError(
            f"“{label.name}” has more than the limit of {MAX_CLASSES:,} classes. "
            "Choose another column as the label."
        )


def label_as_text(column: RawColumn) -> tuple[RawColumn, list[str]]:
    """The label's column as class names, and notes on merged numbers such as 7, 07 and 7.0.

    Fractions keep their spelling, because versions 3.1 and 3.10 are two classes. A plus sign stays.
    """
    if column.numbers is None:
        return column, []

    def name_of(text: str, number: float) -> str:
        if math.isnan(number) or math.isinf(number):
            return ""
        if number % 1 and re.fullmatch(r"-?\d+[.,]\d{1,4}", text):
            return text.replace(",", ".")
        if text in column.bounds:
            return text
        return f"+{class_name(number)}" if number in signed else class_name(number)

    codes, texts = column.texts
    pairs = zip(texts, column.distinct_numbers.tolist(), strict=True)
    signed = {number for text, number in pairs if text.startswith("+") and number > 0}
    names = list(map(name_of, texts, column.distinct_numbers.tolist()))
    spellings = defaultdict(set)
    for text, name in zip(texts, names, strict=True):
        spellings[name].add(text)
    notes = [
        f"{quoted(sorted(alike))} are taken as one class, “{name}”."
        for name, alike in spellings.items()
        if name and len(alike) > 1
    ]
    distinct, indices = np.unique(names, return_inverse=True)
    cells = pd.Series(pd.Categorical.from_codes(indices[codes], distinct))
    return replace(column, cells=cells, is_text=True), notes[:5]


def _labelled_rows(
    table: RawTable, numeric: list[int], label: RawColumn
) -> tuple[np.ndarray, list[str]]:
    """The complete rows, less a last one with a word such as "Total" for its class, and notes."""
    rows, notes = complete_rows(table, numeric, label)
    if not len(rows):
        raise LinclassError(f"No row is complete. {' '.join(notes)}")
    codes, texts = label.texts
    last = codes[rows[-1]]
    words = set(words_of(texts[last])) - {"grand"}
    is_total = words and words <= TOTALS and np.count_nonzero(codes == last) == 1
    if is_total and len(rows) > 2 * label.distinct_count:
        notes.append(f"Left out {table.where(rows[-1:])}: it is a total of the rows above.")
        rows = rows[:-1]
    return rows, notes


def _classes(
    table: RawTable, index: int, label: RawColumn, rows: np.ndarray
) -> tuple[tuple[str, ...], np.ndarray]:
    """The class names and each row's class. The file may list names for the labels 0, 1, 2, …"""
    names, y = label.categories(rows, declared_order(table.columns[index].cells))
    _check_class_count(label, len(names))
    given = {str(number): name for number, name in enumerate(table.class_names)}
    if index == len(table.own_columns) - 1 and set(names) <= set(given):
        names, renumbered = classes_of(np.array([given[name] for name in names]))
        return names, renumbered[y]
    return names, y


def _features(
    table: RawTable, columns: Sequence[int], numeric: list[int], training_rows: np.ndarray
) -> tuple[tuple[str, ...], list[FeatureSource]]:
    """The features' names and sources: one for each numeric column, and for each category."""
    names, sources, is_numeric = [], [], set(numeric)
    for index in columns:
        column = table.columns[index]
        if index in is_numeric:
            names.append(column.name)
            sources.append(FeatureSource(index))
            continue
        known = training_rows[~column.blank[training_rows]]
        if not len(known):
            raise LinclassError(f"“{column.name}” is empty in every training row. Leave it out.")
        for category in column.categories(known, declared_order(column.cells))[0]:
            names.append(f"{column.name}={category}")
            sources.append(FeatureSource(index, category))
    return tuple(names), sources


def _encoding_notes(table: RawTable, sources: list[FeatureSource], rows: np.ndarray) -> list[str]:
    """Notes on the columns that are one-hot encoded, and on those that mix 10% with 10."""
    texts = dict.fromkeys(table.columns[s.column] for s in sources if s.category is not None)
    notes = [f"One-hot encoded {quoted(column.name for column in texts)}."] if texts else []
    for column in texts:
        notes += [f"In “{column.name}”: {note}" for note in _spelling_notes(column, rows)]
    for column in (table.columns[source.column] for source in sources if source.category is None):
        if column.in_percent.any() and np.nansum(abs(column.readable_numbers[~column.in_percent])):
            notes.append(
                f"Only some numbers in “{column.name}” have a per cent sign. "
                "10% is read as 0.1, and 10 as 10."
            )
    return notes


def _spelling_notes(column: RawColumn, rows: np.ndarray) -> list[str]:
    codes, texts = column.texts
    counts = np.bincount(_at(codes, rows), minlength=len(texts))
    return spelling_notes(texts[counts > 0], counts[counts > 0])


def _class_notes(class_names: tuple[str, ...], training_labels: np.ndarray) -> list[str]:
    notes = [
        f"“{name}” is taken as a class. Empty those cells if it means a missing label."
        for name in class_names
        if is_missing(name)
    ]
    counts = np.bincount(training_labels, minlength=len(class_names))
    if unseen := [name for name, count in zip(class_names, counts, strict=True) if not count]:
        notes.append(f"No training row has the class {quoted(unseen)}, so it cannot be learnt.")
    return notes


def _duplicate_notes(data: Dataset) -> list[str]:
    """A note if many test rows are, or will be, copies of training rows."""
    if data.gaps is not None:  # Filling makes different rows alike.
        data = data.with_rows(np.flatnonzero(~data.gaps.any(axis=1)), gaps=None)
    X, y, is_test = data.X, data.y, data.is_test
    # Equal rows get equal keys, and other rows almost never do.
    keys = np.einsum("ij,j->i", X, np.random.RandomState(0).uniform(1, 2, X.shape[1])) + np.e * y
    in_order, rows = np.sort(keys), int(is_test.sum()) or len(keys)
    copies = int(np.count_nonzero(in_order[1:] == in_order[:-1]))
    if is_test.any():
        if copies >= _MANY_COPIES * rows:  # Only then is the slower count needed.
            copies = int(np.isin(keys[is_test], keys[~data.is_held_out]).sum())
        note = (
            f"{copies:,} of the {rows:,} test rows are copies of training rows, so the test "
            f"score is {_TOO_HIGH}"
        )
    else:
        note = (
            f"{copies:,} of the {rows:,} rows repeat another row. Test rows that are drawn from "
            f"them will be copies of training rows, so the test score will be {_TOO_HIGH}"
        )
    if copies < max(2, _MANY_COPIES * rows):
        return []
    # Where the features allow few different rows, any new data would repeat them too.
    possible = math.prod(len(np.unique(feature)) for feature in X[:5000].T)
    return [note] if possible > 10 * len(X) else []


def _image_shape(X: np.ndarray, names: Sequence[str]) -> tuple[int, int, int] | None:
    """The height, width and channels of the square image in each row, if the rows are images."""
    features = X.shape[1]
    channels = 1 if math.isqrt(features) ** 2 == features else 3
    side = math.isqrt(features // channels)
    if side < 8 or channels * side**2 != features or not all(map(_PIXEL_NAME.fullmatch, names)):
        return None
    if X.min() < 0 or not 1 < X.max() <= 255 or (X.astype(np.uint8) != X).any():
        return None
    return side, side, channels


def _reading(table: RawTable, training: RawTable, label: RawColumn) -> Reading:
    own = table.own_columns
    return Reading(
        columns=tuple(column.name for column in own),
        decimals=tuple(column.decimal for column in own),
        label_columns=tuple(own[index].name for index in label.joined_from) or (label.name,),
        has_header=any(column.is_named for column in own),
        delimiter=table.delimiter,
        encoding=table.encoding or "",
        sheet=table.chosen_sheet,
        percentages=tuple(each.name for each in training.own_columns if each.in_percent.any()),
    )


def summary_of(X: np.ndarray, classes: int, label_name: str, dropped_rows: int) -> str:
    left_out = f" {counted(dropped_rows, 'row')} left out." if dropped_rows else ""
    return (
        f"{counted(len(X), 'row')}, {counted(X.shape[1], 'feature')} and "
        f"{counted(classes, 'class', 'classes')} of {label_name}.{left_out}"
    )

"""Find a dataset's features in a new table, or refuse it if its columns could have shifted."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.names import (
    FeatureSource,
    category_indices,
    find_features,
    folded,
    listed,
    quoted,
)
from linclass_gui.data.tables.cells import check_fractions, to_number
from linclass_gui.data.tables.conversion import complete_rows, feature_matrix, label_as_text
from linclass_gui.data.tables.labels import joined_column, ones_of
from linclass_gui.data.tables.table import RawColumn, RawTable

_FEWEST_FOR_A_RANGE = 10  # training rows, below which a feature's usual values are unknown


def features_in(
    table: RawTable, data: Dataset, keeps_gaps: bool
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The features of `data` in a `lined_up` table: X, the table's row for each, and notes.

    A row that lacks a number is left out or, if it `keeps_gaps`, has NaN there.
    """
    sources = _sources(table, data, keeps_gaps)
    _refuse_repeated_titles(table, sources, data)
    numeric = {s.column: feature for feature, s in enumerate(sources) if s.category is None}
    notes = list(table.notes)
    for index, feature in numeric.items():
        notes += _checked_percentages(table.columns[index], data, feature)
    rows, losses = complete_rows(table, () if keeps_gaps else numeric)
    # A missing cell could be any of the row's, unless the last column is the label.
    is_short = np.isin(table.lines[rows], table.short_lines)
    if is_short.any() and folded(table.names[-1]) != folded(data.label_name):
        losses.append(
            f"Left out {counted(is_short.sum(), 'row')} with too few cells, which could have "
            f"shifted: {table.where(rows[is_short])}."
        )
        rows = rows[~is_short]
    X, cell_notes = feature_matrix(table, sources, rows)
    return X, rows, [*notes, *losses, *cell_notes]


def labels_in(table: RawTable, data: Dataset) -> tuple[np.ndarray, list[str]] | None:
    """Each row's class in a `lined_up` table, or −1, and the classes that training never saw.

    None if the table has no labels.
    """
    titles = data.reading.label_columns if data.reading else (data.label_name,)
    sources = find_features(titles, table.names)
    if not all(sources):
        return None
    columns = tuple(table.columns[source.column] for source in sources if source)
    column = label_as_text(columns[0])[0]
    if len(columns) > 1:
        none = np.zeros(len(table.lines), bool)
        flags = {n: none if (ones := ones_of(c)) is None else ones for n, c in enumerate(columns)}
        column = joined_column(replace(table, columns=columns), range(len(columns)), flags, set())
    if column.blank.all():
        return None
    codes, texts = column.texts
    given = {str(number): name for number, name in enumerate(table.class_names)}
    names = [str(given.get(text, text)) for text in texts]
    # The file's own names still count after a class has been renamed, or left out on purpose.
    ids = category_indices(names, data.reading.classes if data.reading else ())
    by_id = [data.class_ids.index(each) if each in data.class_ids else -1 for each in ids]
    by_name = category_indices(names, data.class_names)
    classes = np.where(by_name < 0, by_id, by_name)
    present = np.flatnonzero(np.bincount(codes[~(column.blank | table.overlong)]))
    return classes[codes], [names[code] for code in present if max(ids[code], classes[code]) < 0]


def _sources(table: RawTable, data: Dataset, keeps_gaps: bool) -> list[FeatureSource]:
    """Where each feature is, under its name with or without its unit."""
    with_units = [data.axis_title(feature) for feature in range(len(data.feature_names))]
    by_name, by_unit = (
        find_features(each, table.names) for each in (data.feature_names, with_units)
    )
    sources, missing = [], []
    for name, first, second in zip(data.feature_names, by_name, by_unit, strict=True):
        source = first or second
        column = table.columns[source.column if source else 0]
        if source and (
            source.category or column.numbers is not None or (keeps_gaps and column.blank.all())
        ):
            sources.append(source)
        else:
            missing.append(name.partition("=")[0] or name)
    if missing:
        raise LinclassError(
            f"{table.name} has no usable column for {quoted(dict.fromkeys(missing))}. "
            f"Its columns are {listed(table.names)}."
        )
    return sources


def _checked_percentages(column: RawColumn, data: Dataset, feature: int) -> list[str]:
    """Refuse 10 where the other file has 10%. If it has 0.1, give a note."""
    if data.reading is None or data.reading.percentages is None:
        return []
    if data.feature_names[feature] in data.reading.percentages:
        plain = column.readable_numbers[~(column.in_percent | column.missing)]
        check_fractions(column.name, plain)
    else:
        plain = data.X[:, feature] if column.in_percent.any() else np.zeros(0)
        if (abs(plain) > 1).any():
            raise LinclassError(
                f"“{column.name}” had no per cent signs in training, and here it has. "
                "Write its numbers as the training file did."
            )
    return [f"In “{column.name}”, 0.1 and 10% are taken as the same."] if plain.any() else []


def _training_titles(data: Dataset) -> tuple[str, ...]:
    return data.reading.columns if data.reading else data.feature_names


def _refuse_repeated_titles(table: RawTable, sources: list[FeatureSource], data: Dataset) -> None:
    """Raise an error if a feature's title stands over a second column, as it did not before."""
    trained, used = set(_training_titles(data)), {table.columns[s.column].name for s in sources}
    for number, column in enumerate(table.columns, 1):
        title = column.name.removesuffix(f" ({number})")  # as the reader renames a repeat
        if title != column.name and title in used and column.name not in trained:
            raise LinclassError(
                f"{table.name} has two columns named “{title}”. Rename or remove one."
            )


def lined_up(table: RawTable, data: Dataset) -> RawTable:
    """The table with the training file's names for its columns, where it has none of its own."""
    if table.is_sparse:
        return _with_omitted_zeros(table, data)
    if not any(column.is_named for column in table.columns):
        return _with_training_names(table, data)
    if table.has_short_rows:
        empty = [folded(column.name) for column in table.columns if column.cells.isna().all()]
        if empty != [folded(data.label_name)]:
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
    used = {name.partition("=")[0] for name in data.feature_names}
    for place, column in enumerate(table.columns):
        is_known_by_place = not column.is_named and column.name in used
        if is_known_by_place and table.names[:place] != list(trained[:place]):
            raise LinclassError(
                f"“{column.name}” has no title, and the columns before it are not those of "
                "training, so it could have shifted. Lay the table out as the training file was."
            )
    return table


def _with_omitted_zeros(table: RawTable, data: Dataset) -> RawTable:
    """A LIBSVM table with a column of zeros for each trained feature that it never mentions."""
    trained = set(_training_titles(data))
    if "x0" in table.names and "x0" not in trained:
        raise LinclassError(
            f"The indices in {table.name} start at 0, but those in training started at 1, so its "
            "columns could have shifted."
        )
    present, zeros = set(table.names), pd.Series(np.zeros(len(table.lines)))
    omitted = [n for n in data.feature_names if n not in present and re.fullmatch(r"x\d+", n)]
    notes = list(table.notes)
    if unseen := [name for name in table.names[:-1] if name not in trained]:
        notes.append(f"Ignored {quoted(unseen)}, which training never saw.")
    if "x0" in omitted:
        notes.append("Its indices are taken to count from 0, as those in training did.")
    columns = (*table.columns, *(RawColumn(name, zeros) for name in omitted))
    return replace(table, columns=columns, notes=tuple(notes))


# A table with no header


def _with_training_names(table: RawTable, data: Dataset) -> RawTable:
    """The table with its columns named after those of the file that `data` was read from."""
    trained, labels = _training_columns(data, len(table.columns))
    features = set(data.feature_names)
    encoded = {name.partition("=")[0] for name in features}
    used = [name for name in trained if name in features or name in encoded]
    layouts = [trained, [name for name in trained if name not in labels]]
    # Given the features alone, the user may have kept the file's order or the chosen one.
    chosen_order = [name for name in data.feature_names if name in used]
    if chosen_order == [name for name in used if name in features]:
        layouts += [used, _numbers_in_order(table, used)]
    for layout in layouts:
        if len(layout) == len(table.columns) and _fits(table, layout, trained, labels, data):
            columns = tuple(
                replace(column, name=name)
                for column, name in zip(table.columns, layout, strict=True)
            )
            note = f"Its columns are taken, in order, as {quoted(name or '–' for name in layout)}."
            return replace(table, columns=columns, notes=(*table.notes, note))
    raise LinclassError(
        f"{table.name} has no header, and its {counted(len(table.columns), 'column')} could have "
        f"shifted from where they were in training. Add a header that names {quoted(used)}."
    )


def _training_columns(data: Dataset, width: int) -> tuple[list[str], list[str]]:
    """The names of the training file's columns, and of those that held its label."""
    if data.reading:
        return list(data.reading.columns), list(data.reading.label_columns)
    names = [*data.feature_names, data.label_name]
    numbers = [re.fullmatch(r"column (\d{1,5})", name) for name in names]
    if all(numbers):  # Without a record, numbered names still say where the columns stood.
        last = max(width, *(int(number[1]) for number in numbers if number))
        return [f"column {number}" for number in range(1, last + 1)], [data.label_name]
    return names, [data.label_name]


def _numbers_in_order(table: RawTable, used: list[str]) -> list[str]:
    """The layout in which the columns of numbers are the features, and text is ignored."""
    numeric = [column for column in table.columns if column.numbers is not None]
    if len(numeric) != len(used):
        return []
    names = dict(zip(numeric, used, strict=True))
    return [names.get(column, "") for column in table.columns]


def _fits(
    table: RawTable, layout: list[str], trained: list[str], labels: list[str], data: Dataset
) -> bool:
    """Whether numbers, and classes if there are any, stand where the layout expects them."""
    columns = dict(zip(layout, table.columns, strict=True))
    features = [columns[name] for name in data.feature_names if name in columns]
    if any(column.numbers is None and not column.missing.all() for column in features):
        return False
    if _has_misplaced_feature(columns, data) or _has_misplaced_category(columns, data):
        return False
    if labels[0] in columns:
        return (
            len(labels) > 1 or bool(table.class_names) or _could_be_labels(columns[labels[0]], data)
        )
    # The label should be gone. If it is still there, some other column went instead.
    place = trained.index(labels[0]) if labels[0] in trained else len(trained)
    nearby = {max(place - 1, 0), min(place, len(layout) - 1)} & set(range(len(layout)))
    return not any(_is_misplaced_label(table.columns[i], layout[i], data) for i in nearby)


def _has_misplaced_feature(columns: dict[str, RawColumn], data: Dataset) -> bool:
    """Whether a column's median is far from its feature's values, and among another feature's."""
    if len(data.X) < _FEWEST_FOR_A_RANGE or data.image_shape:
        return False
    lowest, highest = data.X.min(axis=0), data.X.max(axis=0)
    for index, name in enumerate(data.feature_names):
        column, margin = columns.get(name), (highest[index] - lowest[index]) / 2
        if column is None or column.numbers is None or not column.distinct_count or not margin:
            continue
        middle = np.median(column.sample)
        is_far = not lowest[index] - margin <= middle <= highest[index] + margin
        if is_far and ((lowest <= middle) & (middle <= highest)).any():
            return True
    return False


def _has_misplaced_category(columns: dict[str, RawColumn], data: Dataset) -> bool:
    """Whether a column that should hold categories has values, and none that training saw."""
    encoded = [each for each in data.feature_names if "=" in each]
    for name, column in columns.items():
        own = (each for each in encoded if each.startswith(f"{name}="))
        known = [each.removeprefix(f"{name}=") for each in own]
        if known and not column.blank.all() and category_indices(column.texts[1], known).max() < 0:
            return True
    return False


def _class_numbers(data: Dataset) -> list[float]:
    """Each class as a number, or NaN if it is a word."""
    as_read = data.reading.classes if data.reading else ()
    return [to_number(name) for name in (*data.class_names, *as_read)]


def _could_be_labels(column: RawColumn, data: Dataset) -> bool:
    """Whether a column holds known classes, or nothing, or one stand-in for an unknown class."""
    if column.numbers is None or np.isin(column.sample, _class_numbers(data)).all():
        return True
    return column.is_whole and column.distinct_count == 1 and len(column.sample) > 1


def _is_misplaced_label(column: RawColumn, name: str, data: Dataset) -> bool:
    """Whether a column holds only classes, as the training column of this name did not."""
    if column.numbers is None:
        is_encoded = any(feature.startswith(f"{name}=") for feature in data.feature_names)
        is_classes = column.distinct_count > 0 and set(column.sample) <= set(data.class_names)
        return bool(name) and is_classes and not is_encoded
    classes = _class_numbers(data)
    if not column.distinct_count or not np.isin(column.sample, classes).all():
        return False
    if name not in data.feature_names:
        return True
    share = np.isin(data.X[:, data.feature_names.index(name)], classes).mean()
    return bool(share ** len(column.sample) < 0.01)  # the chance that the feature looks like this

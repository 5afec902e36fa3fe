"""Give each column a role, and say why."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linclass_gui.base.errors import LinclassError
from linclass_gui.data.names import Choice, Choices, find, find_all, folded, means_all, quoted
from linclass_gui.data.tables.hints import (
    LABEL_NAMES,
    has_id_name,
    held_out_rows,
    is_about_split,
    is_date,
    is_flag_in_doubt,
    is_id,
    may_be_date,
    may_be_id,
    may_be_split,
    may_number_rows,
    stray_serial,
    words_of,
)
from linclass_gui.data.tables.labels import LabelSearch, could_be_label, indicator, mirrors
from linclass_gui.data.tables.table import RawColumn, RawTable


@dataclass(frozen=True)
class Roles:
    """The role of each column, by its index. Those not named here are ignored."""

    label: int | None  # None when it cannot be told
    features: tuple[int, ...]
    split: int | None = None  # says which rows are held out
    notes: tuple[str, ...] = ()
    is_guessed: bool = True  # the features are still as they were guessed
    candidates: tuple[int, ...] = ()  # for the label, the likeliest first

    def role_of(self, column: int) -> str:
        named = {self.label: "label", self.split: "split"}
        return named.get(column, "feature" if column in self.features else "ignored")


def reassigned(table: RawTable, roles: Roles, column: int, role: str) -> Roles:
    """The roles after the user has changed one column's."""
    if role == roles.role_of(column):
        return roles
    if role == "label" and roles.is_guessed:  # What would leak the answer depends on the label.
        return guess_roles(table, table.names[column])
    features = {*roles.features, column} if role == "feature" else set(roles.features) - {column}
    label = column if role == "label" else None if roles.label == column else roles.label
    split = None if roles.split == column else roles.split
    chosen = sorted(features)
    notes = tuple(warnings_about(table, chosen, label))
    candidates = LabelSearch(table, list(range(len(table.columns)))).candidates()
    return Roles(label, tuple(chosen), split, notes, False, candidates)


def guess_roles(
    table: RawTable, label: Choice | None = None, features: Choices | None = None
) -> Roles:
    """The roles, with whichever of `label` and `features` is not given guessed."""
    columns, notes = table.columns, []
    wants_all = means_all(features, table.names)
    chosen = None if features is None or wants_all else find_all("column", features, table.names)
    index = None if label is None else find("column", label, table.names)
    if index in (chosen or []):
        raise LinclassError(f"“{label}” cannot be both the label and a feature.")
    taken = {index, *(chosen or [])}
    free = [
        each
        for each, column in enumerate(columns)
        if each not in taken and taken.isdisjoint(column.joined_from)
    ]
    split = _guess_split(table, free, has_label=index is not None)
    if split is not None:
        free = [each for each in free if each != split and split not in columns[each].joined_from]
        notes.append(f"“{columns[split].name}” says which rows are for training and for test.")

    candidates: tuple[int, ...] = ()
    if index is None and free:
        search = LabelSearch(table, free)
        index, candidates = search.guess(), search.candidates()
        if _is_laid_out_as_exported(table, split):
            index = _exported_label(table, free, index)
        if index is not None:
            notes.append(_label_note(table, index, candidates))
    if chosen is None:
        is_exported = _is_laid_out_as_exported(table, split) and _is_spelt_as_exported(table)
        parts = () if index is None else (index, *columns[index].joined_from)
        own = [each for each in free if each not in parts and not columns[each].joined_from]
        chosen, left_out = choose_features(table, own, index, wants_all, is_exported)
        notes += left_out
    notes += warnings_about(table, chosen, index)
    return Roles(index, tuple(chosen), split, tuple(notes), candidates=candidates)


def _guess_split(table: RawTable, free: list[int], has_label: bool) -> int | None:
    """The last column that parts training from test rows, unless it is needed as the label."""
    for index in filter(table.is_near_an_end, reversed(free)):
        if held_out_rows(table.columns[index]) is None:
            continue
        if has_label or not is_flag_in_doubt(table.columns[index]):
            return index
        others = LabelSearch(table, [each for each in free if each != index]).candidates()
        for column in (table.columns[each] for each in others):
            if (
                column.numbers is None
                or column.distinct_count <= 3
                or folded(column.name) in LABEL_NAMES
            ):
                return index
    return None


def _is_laid_out_as_exported(table: RawTable, split: int | None) -> bool:
    """Whether the columns are features, then a label, then "set", as exported points have."""
    own = table.own_columns
    return (
        split == len(own) - 1
        and own[-1].name == "set"
        and not has_id_name(own[0])
        and not any(folded(column.name) in LABEL_NAMES for column in own[:-2])
    )


def _is_spelt_as_exported(table: RawTable) -> bool:
    own = table.own_columns
    return set(own[-1].sample) <= {"training", "test"} and all(each.is_named for each in own)


def _exported_label(table: RawTable, free: list[int], guessed: int | None) -> int | None:
    """The column before "set", unless it is no label and another one is."""
    last = max((each for each in free if not table.columns[each].joined_from), default=None)
    if last is None:
        return guessed
    column = table.columns[last]
    is_label_like = column.numbers is None or could_be_label(column)
    return last if is_label_like or guessed is None else guessed


def _label_note(table: RawTable, label: int, candidates: tuple[int, ...]) -> str:
    column = table.columns[label]
    if column.joined_from:
        parts = quoted(table.columns[index].name for index in column.joined_from)
        return f"Took the one-hot columns {parts} together as the label."
    others = [table.columns[index] for index in candidates if index != label]
    if column.declared == "label":
        named = [each.name for each in others if folded(each.name) in LABEL_NAMES]
        instead = f", and not {quoted(named)}" if named else ""
        return f"Took “{column.name}” as the label, as the file's format declares{instead}."
    rivals = [each.name for each in others if each.numbers is None or each.distinct_count <= 3]
    if rivals and folded(column.name) not in LABEL_NAMES:
        return f"Took “{column.name}” as the label. It could also be {quoted(rivals, 3)}."
    return f"Took “{column.name}” as the label."


_DECLARED = "not a feature, as the file's format declares"
_EMPTY = "mostly empty"
_TEXT = "text, which is one-hot encoded if chosen as a feature"
_NAMES = "text that differs on most rows, such as a name or an id"
_ID = "an id or row number, which could give the answer away"
_DATE = "a date written as a number, which is not a measurement"
_SPLIT = "a record of how the rows were split, which could give the answer away"
_COPY = "a copy of the label, which would give the answer away"


def choose_features(
    table: RawTable, free: list[int], label: int | None, wants_text: bool, is_exported: bool
) -> tuple[list[int], list[str]]:
    """The features among the `free` columns, and notes on why the others are left out.

    Text is used if the user `wants_text`, or if there is nothing else. Exported points were all
    features before, so none of them is suspected.
    """
    copies = set() if label is None else copies_of(table, label)[0]
    reasons = {}
    for index in free:
        column = table.columns[index]
        is_trusted = is_exported or column.declared == "feature"
        if column.declared in ("ignored", "label"):
            reasons[index] = _DECLARED
        elif len(table.lines) and column.unusable.mean() > 0.5:
            reasons[index] = _EMPTY
        elif not (is_trusted and column.numbers is not None) and (
            fault := _fault(table, index, copies)
        ):
            reasons[index] = fault
        elif column.numbers is None and not wants_text:
            reasons[index] = _TEXT

    # Numbers such as 2, 3 and "4+" are categories too, so they leave a table one of text alone.
    if all(table.columns[index].bounds for index in free if index not in reasons):
        reasons = {index: why for index, why in reasons.items() if why != _TEXT}
    if len(reasons) == len(free):  # A suspected number is better than nothing.
        reasons = {index: why for index, why in reasons.items() if why not in (_COPY, _ID, _DATE)}
    notes = []
    for reason in dict.fromkeys(reasons.values()):
        names = [table.columns[index].name for index, why in reasons.items() if why == reason]
        notes.append(f"Left out {quoted(names)}: {reason}.")
    return [index for index in free if index not in reasons], notes


def warnings_about(table: RawTable, features: list[int], label: int | None) -> list[str]:
    """Notes on the features that are used though they may not be measurements."""
    copies, markers = (set(), set()) if label is None else copies_of(table, label)
    suspects: dict[str, list[str]] = {}
    for index in features:
        column = table.columns[index]
        if fault := _fault(table, index, copies):
            warning = f"it looks like {fault}"
        elif not table.is_near_an_end(index):
            continue
        elif index in markers:
            warning = "it marks exactly one class, which gives that class away"
        elif may_be_date(column):
            warning = "its values would fit dates written as numbers"
        elif may_be_id(table, index):
            warning = "its whole numbers never repeat, so it may be an id"
        elif may_number_rows(column):
            warning = "it counts up from row to row, so it may be an id"
        elif may_be_split(column):
            warning = "its name suggests that it parts training from test rows"
        elif label is not None and nearly_tells(column, table.columns[label]):
            warning = "it tells the class on almost every row, so it may be a copy of the label"
        elif serial := stray_serial(column):
            warning = f"its value {serial:.0f} may be one that a spreadsheet turned into a date"
        else:
            continue
        suspects.setdefault(warning, []).append(column.name)
    return [f"Kept {quoted(names)}, but {warning}." for warning, names in suspects.items()][:8]


def _fault(table: RawTable, index: int, copies: set[int]) -> str | None:
    """The reason not to learn from a column, if there is one."""
    column = table.columns[index]
    if index in copies:
        return _COPY
    if not table.is_near_an_end(index):
        return _ID if has_id_name(column) else None
    if is_about_split(column):
        return _SPLIT
    if is_date(column):
        return _DATE
    if is_id(table, index):
        return _NAMES if column.numbers is None else _ID
    return None


_MANY_COLUMNS = 200  # Among so many, some would match the label by chance.
_MOST_CLASSES = 100  # beyond which a sample has too few rows of each to judge by


def copies_of(table: RawTable, label: int) -> tuple[set[int], set[int]]:
    """The columns that copy the label, and those that merely happen to single out one class."""
    target, copies = table.columns[label], set[int]()
    for column in table.columns:
        if column is target or label in column.joined_from or _is_joined_twin(column, target):
            copies.update(column.joined_from)
    if len(table.columns) >= _MANY_COLUMNS:
        return copies - {label}, set()
    own = list(enumerate(table.own_columns))
    copies.update(index for index, column in own if mirrors(column, target))
    marked = {index: _class_marked(column, target) for index, column in own if index not in copies}
    markers = {index: name for index, name in marked.items() if name is not None}
    # One-hot encoding often drops a class. A lone marker, like "feathers", may be a feature.
    is_encoding = len(set(markers.values())) >= max(2, target.distinct_count - 1)
    for index, name in markers.items():
        words = set(words_of(table.columns[index].name))
        if is_encoding or words >= set(words_of(name)) or words >= set(words_of(target.name)):
            copies.add(index)
    return copies - {label}, set(markers) - copies - {label}


def nearly_tells(column: RawColumn, target: RawColumn) -> bool:
    """Whether a column of a few values gives the class on almost every row."""
    if not 2 <= column.distinct_count <= min(4 * target.distinct_count, len(column.sample) / 5):
        return False
    rows = np.flatnonzero(~(column.unusable | target.unusable))
    rows = rows[:: len(rows) // 5000 + 1]
    if not len(rows) or target.distinct_count > _MOST_CLASSES:
        return False
    values, classes = (pd.factorize(each.values[rows])[0] for each in (column, target))
    counts = np.zeros((values.max() + 1, classes.max() + 1), int)
    np.add.at(counts, (values, classes), 1)
    wrong_with = len(rows) - counts.max(axis=1).sum()
    wrong_without = len(rows) - counts.sum(axis=0).max()
    return bool(10 * wrong_with < wrong_without)


def _is_joined_twin(column: RawColumn, target: RawColumn) -> bool:
    return bool(column.joined_from) and mirrors(column, target)


def _class_marked(column: RawColumn, target: RawColumn) -> str | None:
    """The class on whose rows, and no others, a column of 0 and 1 holds its 1."""
    ones = indicator(column)
    if ones is None or not 2 < target.distinct_count < len(target.sample) / 2:
        return None
    rows = ~(column.unusable | target.unusable)
    marked = np.flatnonzero(ones & rows)
    if not len(marked) or ((target.values == target.values[marked[0]]) != ones)[rows].any():
        return None
    return str(target.cells.iloc[marked[0]])

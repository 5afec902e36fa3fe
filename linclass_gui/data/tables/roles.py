"""Give each column a role, say why, and warn of any that could give the answer away.

Where a column says which rows are for testing, the other roles follow from the training rows alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linclass_gui.base.errors import LinclassError
from linclass_gui.data.dataset import SETS, TRAINING
from linclass_gui.data.names import Choice, Choices, find, find_all, folded, means_all, quoted
from linclass_gui.data.tables import hints
from linclass_gui.data.tables.labels import LabelSearch, is_recoding, ones_of
from linclass_gui.data.tables.table import MANY_COLUMNS, RawColumn, RawTable

FEW_CATEGORIES = 30  # A text column with more is a feature only if the user chooses it.
_MOST_CLASSES = 100  # beyond which a sample has too few rows of each to judge by

# Why a column is left out
_DECLARED = "not a feature, as the file's format declares"
_EMPTY = "mostly empty"
_CONSTANT = "the same text on every row"
_MANY = (
    f"text with more than {FEW_CATEGORIES} categories, which is one-hot encoded if you choose it"
)
_NAMES = "text that differs on most rows, such as a name or an id"
_ID = "an id or row number, which could give the answer away"
_DATE = "a date written as a number, which is not a measurement"
_SPLIT = "a record of how the rows were split, which could give the answer away"
_COPY = "a copy of the label, which would give the answer away"


@dataclass(frozen=True)
class Roles:
    """The role of each column, by its index. Those not named here are ignored."""

    label: int | None  # None when it cannot be told
    features: tuple[int, ...]
    split: int | None = None  # says which rows are held out
    notes: tuple[str, ...] = ()
    is_guessed: bool = True  # the user has not chosen the features
    candidates: tuple[int, ...] = ()  # for the label, the likeliest first

    def role_of(self, column: int) -> str:
        named = {self.label: "label", self.split: "split"}
        return named.get(column, "feature" if column in self.features else "ignored")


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
    ends = filter(table.is_near_an_end, reversed(free))
    split = next((each for each in ends if hints.sets_in(columns[each]) is not None), None)
    if split is not None:
        free = [each for each in free if each != split and split not in columns[each].joined_from]
        notes.append(
            f"“{columns[split].name}” says which rows are for training and which are held out."
        )

    training = training_part(table, split)
    is_exported = _is_exported(table, split)  # Such a table must load back unchanged.
    candidates: tuple[int, ...] = ()
    if index is None and free:
        search = LabelSearch(training, free)
        index, candidates = search.guess(), search.candidates()
        if is_exported and len(table.own_columns) - 2 in free:
            index = len(table.own_columns) - 2
        if index is not None:
            notes.append(_label_note(training, index, candidates))
    if chosen is None:
        parts = () if index is None else (index, *columns[index].joined_from)
        own = [each for each in free if each not in parts and not columns[each].joined_from]
        chosen, left_out = _choose_features(training, own, index, wants_all, is_exported)
        notes += left_out
    notes += _warnings(training, chosen, index)
    return Roles(
        index, tuple(chosen), split, tuple(notes), features is None or wants_all, candidates
    )


def reassigned(
    table: RawTable, roles: Roles, column: int, role: str, features: Choices | None = None
) -> Roles:
    """The roles after the user has changed one column's. `features` is as for `guess_roles`."""
    if role == roles.role_of(column):
        return roles
    if role == "label" and roles.is_guessed:  # What would leak the answer depends on the label.
        return guess_roles(table, table.names[column], features)
    chosen = [each for each in roles.features if each != column]
    if role == "feature":
        chosen = sorted([*chosen, column])
    label = column if role == "label" else None if roles.label == column else roles.label
    split = None if roles.split == column else roles.split
    training = training_part(table, split)
    notes = tuple(_warnings(training, chosen, label))
    candidates = LabelSearch(training, list(range(len(table.columns)))).candidates()
    return Roles(label, tuple(chosen), split, notes, False, candidates)


def sets_of(table: RawTable, split: int | None) -> np.ndarray:
    """The set that the column `split` gives each row. With no such column, all are for training."""
    sets = None if split is None else hints.sets_in(table.columns[split])
    return np.full(len(table.lines), TRAINING, np.int8) if sets is None else sets


def training_part(table: RawTable, split: int | None) -> RawTable:
    """The table without the rows that the column `split` holds out, unless that is all of them."""
    held_out = sets_of(table, split) != TRAINING
    return table.with_rows(~held_out) if held_out.any() and not held_out.all() else table


def _is_exported(table: RawTable, split: int | None) -> bool:
    """Whether linclass could have written the table: features, then the label, then "set"."""
    own = table.own_columns
    return (
        split == len(own) - 1 >= 2
        and own[-1].name == "set"
        and set(own[-1].sample) <= set(SETS)
        and all(column.is_named for column in own)
        and (own[-2].is_whole or own[-2].numbers is None or own[-2].distinct_count <= 12)
        and not hints.has_id_name(own[0])
        and not any(folded(column.name) in hints.LABEL_NAMES for column in own[:-2])
    )


def _label_note(table: RawTable, label: int, candidates: tuple[int, ...]) -> str:
    column = table.columns[label]
    if column.joined_from:
        parts = quoted(table.columns[index].name for index in column.joined_from)
        return f"Took the one-hot columns {parts} together as the label."
    others = [table.columns[index] for index in candidates if index != label]
    if column.declared == "label":
        named = [each.name for each in others if folded(each.name) in hints.LABEL_NAMES]
        instead = f", and not {quoted(named)}" if named else ""
        return f"Took “{column.name}” as the label, as the file's format declares{instead}."
    rivals = [each.name for each in others if each.numbers is None or each.distinct_count <= 3]
    if rivals and folded(column.name) not in hints.SURE_LABEL_NAMES:
        return f"Took “{column.name}” as the label. It could also be {quoted(rivals, 3)}."
    return f"Took “{column.name}” as the label."


# Features


def _choose_features(
    table: RawTable, free: list[int], label: int | None, wants_all: bool, trusts_numbers: bool
) -> tuple[list[int], list[str]]:
    """The features among the `free` columns, and notes on why the others are left out."""
    copies = _copies_of(table, label)[0]
    reasons = {}
    for index in free:
        column = table.columns[index]
        is_text = column.numbers is None
        is_trusted = not is_text and (trusts_numbers or column.declared == "feature")
        if column.declared in ("ignored", "label"):
            reasons[index] = _DECLARED
        elif 2 * np.count_nonzero(column.missing) > len(table.lines):
            reasons[index] = _EMPTY
        elif not is_trusted and (fault := _fault(table, index, copies)):
            reasons[index] = fault
        elif is_text and not wants_all and not 1 < column.distinct_count <= FEW_CATEGORIES:
            reasons[index] = _MANY if column.distinct_count > 1 else _CONSTANT
    for doubtful in ((_MANY,), (_COPY, _ID, _DATE)):  # A doubtful column is better than none.
        if len(reasons) == len(free):
            reasons = {index: why for index, why in reasons.items() if why not in doubtful}
    notes = []
    for reason in dict.fromkeys(reasons.values()):
        names = [table.columns[index].name for index, why in reasons.items() if why == reason]
        notes.append(f"Left out {quoted(names)}: {reason}.")
    return [index for index in free if index not in reasons], notes


def _fault(table: RawTable, index: int, copies: set[int]) -> str | None:
    """The reason not to learn from a column, if there is one."""
    column = table.columns[index]
    if index in copies:
        return _COPY
    if not table.is_near_an_end(index):
        return _ID if hints.has_id_name(column) else None
    if hints.is_about_split(column):
        return _SPLIT
    if hints.is_date(column):
        return _DATE
    if hints.is_id(table, index):
        return _NAMES if column.numbers is None else _ID
    return None


def _warnings(table: RawTable, features: Sequence[int], label: int | None) -> list[str]:
    """Notes on the features that are used though they may not be measurements."""
    copies, markers = _copies_of(table, label)
    suspects: dict[str, list[str]] = {}
    for index in features:
        column = table.columns[index]
        if fault := _fault(table, index, copies):
            warning = f"it looks like {fault}"
        elif not table.is_near_an_end(index):
            continue
        elif index in markers:
            warning = "it marks exactly one class, which gives that class away"
        elif hints.may_be_date(column):
            warning = "its values would fit dates written as numbers"
        elif hints.may_be_id(table, index):
            warning = "its whole numbers never repeat, so it may be an id"
        elif hints.may_number_rows(column):
            warning = "it counts up from row to row, so it may be an id"
        elif hints.may_be_split(column):
            warning = "if it marks the test rows, name it “is_test”, and they will be held out"
        elif label is not None and _tells_the_class(column, table.columns[label]):
            warning = "it tells the class on almost every row, so it may be a copy of the label"
        elif serial := hints.stray_date(column):
            warning = f"its value {serial:.0f} may be one that a spreadsheet turned into a date"
        else:
            continue
        suspects.setdefault(warning, []).append(column.name)
    return [f"Kept {quoted(names)}, but {warning}." for warning, names in suspects.items()][:8]


# Columns that give the label away


def _copies_of(table: RawTable, label: int | None) -> tuple[set[int], set[int]]:
    """The columns that copy the label, and those that merely happen to single out one class."""
    if label is None:
        return set(), set()
    target, copies = table.columns[label], set[int]()
    for column in table.columns:
        if column.joined_from and (
            column is target or label in column.joined_from or is_recoding(column, target)
        ):
            copies.update(column.joined_from)
    if len(table.columns) >= MANY_COLUMNS:
        return copies - {label}, set()
    own = list(enumerate(table.own_columns))
    copies.update(index for index, column in own if is_recoding(column, target))
    marked = {index: _class_marked(column, target) for index, column in own if index not in copies}
    markers = {index: name for index, name in marked.items() if name is not None}
    # One-hot encoding often drops a class. A lone marker, like "feathers", may be a feature.
    is_encoding = len(set(markers.values())) >= max(2, target.distinct_count - 1)
    for index, name in markers.items():
        words = set(hints.words_of(table.columns[index].name))
        if is_encoding or any(words >= set(hints.words_of(each)) for each in (name, target.name)):
            copies.add(index)
    return copies - {label}, set(markers) - copies - {label}


def _class_marked(column: RawColumn, target: RawColumn) -> str | None:
    """The class on whose rows, and no others, a column of 0 and 1 holds its 1."""
    ones = ones_of(column)
    if ones is None or not 2 < target.distinct_count < len(target.sample) / 2:
        return None
    rows = ~(column.missing | target.missing)
    marked = np.flatnonzero(ones & rows)
    if not len(marked) or ((target.values == target.values[marked[0]]) != ones)[rows].any():
        return None
    return str(target.cells.iloc[marked[0]])


def _tells_the_class(column: RawColumn, target: RawColumn) -> bool:
    """Whether the class follows from this one column on almost every row."""
    rows = target.sample_rows[~column.missing[target.sample_rows]]
    if not 2 <= target.distinct_count <= min(_MOST_CLASSES, len(rows) / 5):
        return False
    values, classes = column.values[rows], pd.factorize(target.values[rows])[0]
    if column.numbers is not None and len(rows) >= 20 and _have_own_ranges(values, classes):
        return True
    few = FEW_CATEGORIES if column.numbers is None else 4 * target.distinct_count
    if column.distinct_count > min(few, len(rows) / 5):
        return False
    groups = pd.factorize(values)[0]
    counts = np.zeros((groups.max() + 1, classes.max() + 1), int)
    np.add.at(counts, (groups, classes), 1)
    wrong_with = len(rows) - counts.max(axis=1).sum()
    wrong_without = len(rows) - counts.sum(axis=0).max()
    return bool(10 * wrong_with < wrong_without)


def _have_own_ranges(values: np.ndarray, classes: np.ndarray) -> bool:
    """Whether the classes' values do not overlap, but for a fiftieth at each end."""
    own = (values[classes == each] for each in range(classes.max() + 1))
    lows, highs = np.array(sorted(np.quantile(each, (0.02, 0.98)).tolist() for each in own)).T
    return len(lows) > 1 and bool((highs[:-1] < lows[1:]).all())

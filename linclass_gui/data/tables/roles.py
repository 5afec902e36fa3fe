"""Guess what each column is for, and say why."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linclass_gui.data.limits import MAX_CLASSES
from linclass_gui.data.names import Choice, Choices, find, find_all, folded, listed
from linclass_gui.data.tables.heading import LABEL_NAMES
from linclass_gui.data.tables.table import Column, Table
from linclass_gui.errors import LinclassError

SET_NAMES = {"train", "training", "test"}
# The earlier group wins.
_LABEL_NAMES = (
    LABEL_NAMES,
    {"y", "category", "variety", "type", "kind", "result", "group"},
)
_ID_NAME = re.compile(
    r"(?i:id|idx|index|row|rownames?|row ?number|no\.?|nr\.?|#|unnamed: \d+|.*[ _.-]id)"
    r"|.*[a-z]I[Dd]"
)


@dataclass(frozen=True)
class Roles:
    """Columns by index. Those not named here are ignored."""

    label: int | None  # None when it cannot be told
    features: tuple[int, ...]
    split: int | None = None  # says "training" or "test"
    notes: tuple[str, ...] = ()
    is_guessed: bool = True  # the features are still as they were guessed

    def role_of(self, column: int) -> str:
        named = {self.label: "label", self.split: "split"}
        return named.get(column, "feature" if column in self.features else "ignored")


def reassigned(table: Table, roles: Roles, column: int, role: str) -> Roles:
    """With one column's role changed by the user."""
    if role == roles.role_of(column):
        return roles
    if role == "label" and roles.is_guessed:  # What would leak the answer depends on the label.
        return guess_roles(table, table.names[column])
    features = {*roles.features, column} if role == "feature" else set(roles.features) - {column}
    label = column if role == "label" else None if roles.label == column else roles.label
    split = None if roles.split == column else roles.split
    return Roles(label, tuple(sorted(features)), split, is_guessed=False)


def guess_roles(
    table: Table, label: Choice | None = None, features: Choices | None = None
) -> Roles:
    """Whatever of `label` and `features` is not given."""
    columns, notes = table.columns, []
    chosen = None if features is None else find_all("column", features, table.names)
    index = None if label is None else find("column", label, table.names)
    if index in (chosen or []):
        raise LinclassError(f"“{label}” cannot be both the label and a feature.")
    free = [each for each in range(len(columns)) if each != index and each not in (chosen or [])]
    split = next((each for each in reversed(free) if _is_split(columns[each])), None)
    if split is not None:
        free.remove(split)
        notes.append(f"“{columns[split].name}” says which rows are for training and for test.")
    # Exported points are features, then the label, then "set". They need no guessing.
    exported = split == len(columns) - 1 and columns[split].name == "set"
    exported &= not _is_id(table, 0, True)
    exported &= not any(folded(name) in LABEL_NAMES for name in table.names[:-2])
    if index is None and free:
        index = free[-1] if exported and _is_label_like(table, free) else _guess_label(table, free)
        if index is not None:
            free.remove(index)
            notes.append(f"Took “{columns[index].name}” as the label.")
    if chosen is not None:
        return Roles(index, tuple(chosen), split, tuple(notes))
    reasons = {each: _reason_to_ignore(table, each, index, exported) for each in free}
    if all(reasons.values()):  # A copy of the label is better than nothing.
        reasons = {each: _reason_to_ignore(table, each, None, True) for each in free}
    for reason in dict.fromkeys(filter(None, reasons.values())):
        names = [f"“{columns[each].name}”" for each in free if reasons[each] == reason]
        notes.append(f"Left out {listed(names, 6)}: {reason}.")
    if exported and index is not None and len(columns) < 200:
        copies = [columns[each].name for each in free if _mirror(columns[each], columns[index])]
        notes += [f"“{name}” mirrors the label, and may give the answer away." for name in copies]
    return Roles(index, tuple(each for each in free if not reasons[each]), split, tuple(notes))


def label_question(table: Table) -> str:
    names = [f"“{column.name}”" for column in table.columns if _could_be_label(column)]
    if not names:
        return "No column looks like a label: it would hold a few values, each on many rows."
    return f"Which column is the label? It could be {listed(names, 8)}."


def _is_split(column: Column) -> bool:
    return column.numbers is None and column.variety > 0 and set(column.sample) <= SET_NAMES


def _is_label_like(table: Table, free: list[int]) -> bool:
    column = table.columns[free[-1]]
    return column.numbers is None or _could_be_label(column) or _guess_label(table, free) is None


def _is_id(table: Table, index: int, by_name_only: bool = False) -> bool:
    column = table.columns[index]
    if column.is_named and _ID_NAME.fullmatch(column.name):
        return "id" in folded(column.name) or column.variety > 0.6 * len(column.sample)
    if index or by_name_only or column.numbers is None:
        return False
    if (column.sample % 1).any() or len(column.sample) < 3:
        return False
    numbers = column.numbers[~column.unusable]
    if not column.is_named and any(other.is_named for other in table.columns):
        return len(np.unique(numbers)) == len(numbers)  # as R and pandas write their row names
    return len(numbers) > 20 and bool((np.diff(numbers) == 1).all())


def _could_be_label(column: Column) -> bool:
    rows, is_text = len(column.sample), column.numbers is None
    if not is_text and (column.sample % 1).any():
        return False
    most = min(MAX_CLASSES, rows // 2) if is_text else min(100, int(2 * rows**0.5), rows // 2)
    return 2 <= column.variety <= max(most, 3 if rows <= 6 else 2)


def _guess_label(table: Table, free: list[int]) -> int | None:
    columns = table.columns
    if table.class_names:
        return free[-1]
    if len(free) > 200:  # Nobody puts the label in the middle of so many.
        free = free[:10] + free[-10:]
    free = [index for index in free if not _is_id(table, index) and columns[index].variety]
    possible = [index for index in free if _could_be_label(columns[index])]
    for names, among in zip(_LABEL_NAMES, (free, possible), strict=True):
        named = [index for index in among if folded(columns[index].name) in names]
        # A number named "target" may be a quantity to predict, which is no label.
        named = [
            i
            for i in named
            if i in possible or columns[i].variety <= 3 or columns[i].numbers is None
        ]
        if named:
            twins = (
                i
                for i in possible
                if columns[i].numbers is None and _mirror(columns[i], columns[named[-1]])
            )
            return next(twins, named[-1])
    if len(possible) < 2:
        return possible[0] if possible else None
    first, last = free[0], free[-1]
    texts = [index for index in possible if columns[index].numbers is None]
    if not texts:
        ends = [index for index in (last, first) if index in possible]
        return min(ends, key=lambda index: max(20, columns[index].variety), default=None)
    last_is_binary = last in possible and last not in texts and columns[last].variety == 2
    if last_is_binary and not _mirror(columns[texts[0]], columns[last]):
        return None if first in texts else last
    return texts[0] if len(texts) == 1 else None


def _mirror(one: Column, other: Column) -> bool:
    """Whether each value of one goes with just one value of the other, and the other way round."""
    if one.variety != other.variety or len(one.sample) <= 2 * one.variety:
        return False
    rows = ~(one.unusable | other.unusable)
    a, b = (_codes(column)[rows] for column in (one, other))
    return len(pd.unique(a * (b.max(initial=0) + 1) + b)) == len(pd.unique(a)) == len(pd.unique(b))


def _codes(column: Column) -> np.ndarray:
    if column.numbers is not None:
        return pd.factorize(column.numbers)[0]
    codes, texts = column.texts
    return pd.factorize(np.array([folded(text) for text in texts], object))[0][codes]


def _reason_to_ignore(table: Table, index: int, label: int | None, trusted: bool) -> str | None:
    column = table.columns[index]
    if column.unusable.mean() > 0.5 if len(table.lines) else False:
        return "mostly empty"
    if column.numbers is None:
        return "text, which is one-hot encoded if chosen as a feature"
    if trusted:
        return None
    if _is_id(table, index):
        return "an id or row number, which could give the answer away"
    if label is not None and len(table.columns) < 200 and _mirror(column, table.columns[label]):
        return "a copy of the label, which would give the answer away"
    return None

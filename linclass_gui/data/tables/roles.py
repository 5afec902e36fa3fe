"""Give each column a role, and say why."""

from dataclasses import dataclass

from linclass_gui.base.errors import LinclassError
from linclass_gui.data.names import Choice, Choices, find, find_all, folded, means_all, quoted
from linclass_gui.data.tables.features import choose_features, warnings_about
from linclass_gui.data.tables.ids import has_id_name
from linclass_gui.data.tables.labels import LabelSearch, could_be_label
from linclass_gui.data.tables.splits import held_out_rows, is_flag_in_doubt
from linclass_gui.data.tables.table import Table
from linclass_gui.data.tables.words import LABEL_NAMES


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


def reassigned(table: Table, roles: Roles, column: int, role: str) -> Roles:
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
    table: Table, label: Choice | None = None, features: Choices | None = None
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


def _guess_split(table: Table, free: list[int], has_label: bool) -> int | None:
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


def _is_laid_out_as_exported(table: Table, split: int | None) -> bool:
    """Whether the columns are features, then a label, then "set", as exported points have."""
    own = table.own_columns
    return (
        split == len(own) - 1
        and own[-1].name == "set"
        and not has_id_name(own[0])
        and not any(folded(column.name) in LABEL_NAMES for column in own[:-2])
    )


def _is_spelt_as_exported(table: Table) -> bool:
    own = table.own_columns
    return set(own[-1].sample) <= {"training", "test"} and all(each.is_named for each in own)


def _exported_label(table: Table, free: list[int], guessed: int | None) -> int | None:
    """The column before "set", unless it is no label and another one is."""
    last = max((each for each in free if not table.columns[each].joined_from), default=None)
    if last is None:
        return guessed
    column = table.columns[last]
    is_label_like = column.numbers is None or could_be_label(column)
    return last if is_label_like or guessed is None else guessed


def _label_note(table: Table, label: int, candidates: tuple[int, ...]) -> str:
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

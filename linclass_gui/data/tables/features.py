"""Choose the columns to learn from, and warn of any that could give the answer away."""

from linclass_gui.data.names import quoted
from linclass_gui.data.tables.copies import copies_of, nearly_tells
from linclass_gui.data.tables.dates import is_date, may_be_date, stray_serial
from linclass_gui.data.tables.ids import has_id_name, is_id, may_be_id, may_number_rows
from linclass_gui.data.tables.splits import is_about_split, may_be_split
from linclass_gui.data.tables.table import Table

_DECLARED = "not a feature, as the file's format declares"
_EMPTY = "mostly empty"
_TEXT = "text, which is one-hot encoded if chosen as a feature"
_NAMES = "text that differs on most rows, such as a name or an id"
_ID = "an id or row number, which could give the answer away"
_DATE = "a date written as a number, which is not a measurement"
_SPLIT = "a record of how the rows were split, which could give the answer away"
_COPY = "a copy of the label, which would give the answer away"


def choose_features(
    table: Table, free: list[int], label: int | None, wants_text: bool, is_exported: bool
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


def warnings_about(table: Table, features: list[int], label: int | None) -> list[str]:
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


def _fault(table: Table, index: int, copies: set[int]) -> str | None:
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

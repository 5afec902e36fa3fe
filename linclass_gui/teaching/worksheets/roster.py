"""The names of a class's students, from a table, and a file's name for each."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.data.names import find_all, folded, quoted
from linclass_gui.teaching.worksheets.parts import printable
from linclass_gui.teaching.worksheets.versions import MOST_VERSIONS

if TYPE_CHECKING:
    from linclass_gui.data.tables.table import RawColumn

LONGEST_STUDENT, LONGEST_STEM = 120, 50  # characters
# Canvas's row of grades, a spreadsheet's last row, and the fence round a pasted table
_NOT_A_STUDENT = re.compile(r"points possible|((grand |sub)?totals?|average)[\W\d]*|(```|~~~).*")
_ROW_NUMBER = re.compile(r"\d{0,2}|[1-9]\d\d")  # no ID, since it changes when rows are added
# The titles of columns, without their spaces
_WHOLE = ("name", "names", "fullname", "student", "students", "studentname")
_FIRST = ("firstname", "givenname", "forename", "first")
_LAST = ("lastname", "surname", "familyname", "last")
_ID = re.compile(r"(student|user|sis|sisuser)?(id|idnumber|number|no)|username|e?mail(address)?")


class Roster(NamedTuple):
    students: dict[str, str]  # for each name as it is printed, the text that decides its version
    notes: list[str]


def read_roster(path: Path, label: str | None = None, **reading: Any) -> Roster:
    """The names are in the columns that `label` lists, or else those that are titled as names."""
    # pandas takes a while to load.
    from linclass_gui.data.tables.formats import read_table
    from linclass_gui.data.tables.table import ReadOptions

    options = ReadOptions(**reading, verbatim=True, has_phrases=True)
    table = read_table(path, options)
    headers = [line for line, cells in table.first_rows if _name_places(cells)]
    if headers and options.header_row is None and not label:  # In all-text rows, none stands out.
        table = read_table(path, replace(options, header_row=headers[0]))
    places = find_all("column", label, table.names) if label else _name_places(table.names)
    if not places and table.first_rows and options.header_row is None:
        table = read_table(path, replace(options, header_row=0))  # Its first line is a student too.
    columns = [table.columns[place] for place in places] or table.columns
    if table.overlong.any() or table.has_long_rows:
        raise LinclassError(
            f"{path} has rows with more cells than its header. "
            "Put quotation marks round any name that has a comma."
        )
    id_places = [p for p, title in enumerate(table.names) if _ID.fullmatch(_bare(title))]
    ids = [table.columns[place] for place in id_places if places and place not in places]
    rows = [
        (printable(" ".join(row[: len(columns)]), LONGEST_STUDENT), row[len(columns) :])
        for row in zip(*map(_texts, [*columns, *ids]), strict=True)
    ]
    others = [name for name, _ in rows if _NOT_A_STUDENT.fullmatch(folded(name))]
    nameless = sum(not name for name, _ in rows)
    rows = [(name, own) for name, own in rows if name and name not in others]
    names = [name for name, _ in rows]
    if not 1 <= len(names) <= MOST_VERSIONS:
        raise LinclassError(
            f"{path} has {counted(len(names), 'name')}. A roster takes from 1 to {MOST_VERSIONS:,}."
        )
    notes = [f"The roster has {counted(len(names), 'name')}, from “{names[0]}” to “{names[-1]}”."]
    if nameless:
        notes.append(f"Left out {counted(nameless, 'row')} with no name.")
    if others:
        notes.append(f"Left out what is no student's name: {quoted(others)}.")
    return _identified(rows, notes)


def _identified(rows: list[tuple[str, tuple[str, ...]]], notes: list[str]) -> Roster:
    """Tell students apart by their IDs or emails, which are printed only after equal names."""
    counts, shown, keys = Counter(folded(name) for name, _ in rows), [], []
    for name, ids in rows:
        whole = {each.removesuffix(".0") for each in ids}  # as a spreadsheet may write a number
        usable = (each for each in whole if not _ROW_NUMBER.fullmatch(each))
        own = min(usable, key=lambda each: ("@" in each, each), default="")
        # The ID counts even for a name that is alone, since a namesake may be added later.
        keys.append(f"{name} ({own})" if own else name)
        shown.append(keys[-1] if counts[folded(name)] > 1 else name)
    counts = Counter(map(folded, keys))
    if repeated := {key: None for key in keys if counts[folded(key)] > 1}:
        notes.append(
            f"Equal names are numbered in the order of their rows: {quoted(repeated)}. "
            "Add a column of emails, or of IDs over 999, to keep their versions when rows move."
        )
    shown, keys = (_told_apart(each, "{} ({})".format) for each in (shown, keys))
    return Roster(dict(zip(shown, keys, strict=True)), notes)


def _texts(column: "RawColumn") -> list[str]:
    cells = column.cells.astype(object).fillna("")
    return [printable(str(cell), LONGEST_STUDENT) for cell in cells]


def _bare(title: str) -> str:
    return re.sub(r"[\W_]", "", folded(title))


def _name_places(titles: Sequence[str]) -> list[int]:
    """Which of the columns with these `titles` make up a name, in the order that it is read."""
    places = {_bare(title): place for place, title in enumerate(titles)}
    first, last, whole = (
        [places[title] for title in known if title in places][:1]
        for known in (_FIRST, _LAST, _WHOLE)
    )
    return first + last if first and last else first + whole + last


def file_stems(names: Iterable[str]) -> list[str]:
    """A different name for each student's file, of letters, digits and hyphens alone."""
    stems = []
    for name in names:
        kept = (each if unicodedata.category(each)[0] in "LMN" else " " for each in name)
        stems.append("-".join(["worksheet", *"".join(kept)[:LONGEST_STEM].split()]))
    return _told_apart(stems, "{}-{}".format)


def _told_apart(names: Iterable[str], numbered: Callable[[str, int], str]) -> list[str]:
    """The names, with a number after any that came before. Capitals make no difference."""
    found: dict[str, str] = {}
    for name in names:
        own, number = name, 1
        while folded(own) in found:
            own = numbered(name, number := number + 1)
        found[folded(own)] = own
    return list(found.values())

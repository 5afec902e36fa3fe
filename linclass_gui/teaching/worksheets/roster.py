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
    from linclass_gui.data.tables.table import RawColumn, RawTable

LONGEST_STUDENT, LONGEST_STEM = 120, 50  # characters
_NOT_A_STUDENT = "Points Possible"  # a row of the grades that Canvas exports
# The titles of columns, without their spaces
_WHOLE = ("name", "names", "fullname", "student", "students", "studentname")
_FIRST = ("firstname", "givenname", "forename", "first")
_LAST = ("lastname", "surname", "familyname", "last")


class Roster(NamedTuple):
    names: list[str]  # all different
    notes: list[str]


def read_roster(path: Path, label: str | None = None, **reading: Any) -> Roster:
    """The names are in the columns that `label` lists, or else those that are titled as names."""
    # pandas takes a while to load.
    from linclass_gui.data.tables.formats import read_table
    from linclass_gui.data.tables.table import ReadOptions

    options = ReadOptions(**reading, verbatim=True, has_phrases=True)
    table = read_table(path, options)
    columns = [table.columns[n] for n in find_all("column", label, table.names)] if label else []
    if not (columns := columns or _name_columns(table)):
        if table.first_rows and options.header_row is None:  # Its first line is a student too.
            table = read_table(path, replace(options, header_row=0))
        columns = list(table.columns)
    if table.overlong.any() or table.has_long_rows:
        raise LinclassError(
            f"{path} has rows with more cells than its header. "
            "Put quotation marks round any name that has a comma."
        )
    cells = (column.cells.astype(object).fillna("").map(str) for column in columns)
    names = [printable(" ".join(row), LONGEST_STUDENT) for row in zip(*cells, strict=True)]
    nameless, names = names.count(""), [name for name in names if name and name != _NOT_A_STUDENT]
    if not 1 <= len(names) <= MOST_VERSIONS:
        raise LinclassError(
            f"{path} has {counted(len(names), 'name')}. A roster takes from 1 to {MOST_VERSIONS:,}."
        )
    notes = [f"The roster has {counted(len(names), 'name')}, from “{names[0]}” to “{names[-1]}”."]
    if nameless:
        notes.append(f"Left out {counted(nameless, 'row')} with no name.")
    counts = Counter(map(folded, names))
    if repeated := {name: None for name in names if counts[folded(name)] > 1}:
        notes.append(f"Equal names are numbered in the order of their rows: {quoted(repeated)}.")
    return Roster(_told_apart(names, "{} ({})".format), notes)


def _name_columns(table: "RawTable") -> list["RawColumn"]:
    titled = {re.sub(r"[\W_]", "", folded(column.name)): column for column in table.columns}
    first, last, whole = (
        [titled[title] for title in titles if title in titled][:1]
        for titles in (_FIRST, _LAST, _WHOLE)
    )
    return first + last if first and last else first + whole + last


def file_stems(names: Sequence[str]) -> list[str]:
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

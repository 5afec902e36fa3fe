"""The names of a class's students, from a table, and a file's name for each."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.data.names import find_all, folded, quoted
from linclass_gui.teaching.worksheets.parts import printable
from linclass_gui.teaching.worksheets.versions import MOST_VERSIONS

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


def _name_places(titles: Sequence[str]) -> list[int]:
    """Which of the columns with these `titles` make up a name, in the order that it is read."""
    places = {re.sub(r"[\W_]", "", folded(title)): place for place, title in enumerate(titles)}
    first, last, whole = (
        [places[title] for title in known if title in places][:1]
        for known in (_FIRST, _LAST, _WHOLE)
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

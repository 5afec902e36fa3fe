"""The two ways in which Orange declares what each column is for."""

import re
from dataclasses import replace
from itertools import zip_longest

from linclass_gui.data.tables.heading import Heading, Row, length

_MEASURED = {"c", "continuous", "numeric", "d", "discrete", "categorical"}
_NOT_MEASURED = {"s", "string", "text", "t", "time"}
_ROLES = {"class": "label", "c": "label"} | dict.fromkeys(
    ("meta", "m", "ignore", "i", "weight", "w"), "ignored"
)
_PREFIX = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(.+)")


def three_line_heading(rows: list[Row], first: int) -> Heading | None:
    """The heading, if `rows[first]` and the next two rows are Orange's names, types and flags."""
    later = [index for index in range(first + 1, min(first + 6, len(rows))) if length(rows[index])]
    # The line of types or of flags may be blank, and stray blank lines may stand between them.
    for places in (later[:2], [first + 1, first + 2]):
        if len(places) == 2 and places[1] < len(rows):
            titles = rows[first][: length(rows[first])]
            if declared := _declared(titles, rows[places[0]], rows[places[1]]):
                note = "The two lines under the header give each column's role, as in Orange."
                return Heading(places[1] + 1, titles, first, declared=declared, notes=(note,))
    return None


def _declared(titles: Row, types: Row, flags: Row) -> tuple[str, ...]:
    """Each column's role, or nothing if the rows are not Orange's types and flags."""
    types, flags = ([cell.strip() for cell in row[: length(row)]] for row in (types, flags))
    words = {word for cell in flags for word in re.split(r"(?<!\\) +", cell) if "=" not in word}
    keywords = [kind for kind in types if kind in _MEASURED | _NOT_MEASURED]
    # A type may also be left blank, or be a list of the column's values.
    lists = [kind for kind in types if not kind or " " in kind]
    if len(keywords) + len(lists) < len(types) or not words <= {"", *_ROLES}:
        return ()
    if not (keywords or "class" in words) or max(len(types), len(flags)) > len(titles):
        return ()
    if all(len(cell) == 1 for cell in (*types, *flags)) and len(flags) == len(titles):
        return ()  # These are rows of one-letter codes.
    return tuple(
        _role(kind, flag.split()) for kind, flag in zip_longest(types, flags, fillvalue="")
    )


def without_prefixes(heading: Heading) -> Heading:
    """The heading with prefixes such as the "cD#" of "cD#kind" turned into roles."""
    matches = [_PREFIX.fullmatch(title.strip()) for title in heading.titles]
    if heading.declared or not any(matches):
        return heading
    titles, declared = [], []
    for title, match in zip(heading.titles, matches, strict=True):
        letters = match[1] if match else ""
        kind = "".join(filter(str.isupper, letters)).lower()
        titles.append(match[2] if match else title)
        declared.append(_role(kind, list(filter(str.islower, letters))))
    note = "The letters before “#” in the header give each column's type and role, as in Orange."
    return replace(heading, titles=titles, declared=tuple(declared), notes=(*heading.notes, note))


def _role(kind: str, flags: list[str]) -> str:
    for flag in flags:
        if flag in _ROLES:
            return _ROLES[flag]
    if kind in _NOT_MEASURED:
        return "ignored"
    return "feature" if kind else ""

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
    if len(rows) < first + 3:
        return None
    titles, types, flags = ([cell.strip() for cell in row] for row in rows[first : first + 3])
    words = {word for cell in flags for word in re.split(r"(?<!\\) +", cell) if "=" not in word}
    keywords = [kind for kind in types if kind in _MEASURED | _NOT_MEASURED]
    # A type may also be left blank, or be a list of the column's values.
    lists = [kind for kind in types if not kind or " " in kind]
    if len(keywords) + len(lists) < len(types) or not words <= {"", *_ROLES}:
        return None
    if not (keywords or "class" in words) or max(length(types), length(flags)) > len(titles):
        return None
    titles = titles[: length(titles)]
    pairs = zip_longest(types, flags, fillvalue="")
    declared = tuple(_role(kind, flag.split()) for kind, flag in pairs)
    note = "The two lines under the header give each column's type and role, as in Orange."
    return Heading(first + 3, titles, first, declared=declared, notes=(note,))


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

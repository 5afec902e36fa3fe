"""Weka's ARFF format: a list of attributes, and then rows as in CSV."""

import re
from dataclasses import replace

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import Progress
from linclass_gui.data.names import folded
from linclass_gui.data.tables.delimited import read_delimited
from linclass_gui.data.tables.dialect import Dialect
from linclass_gui.data.tables.heading import Heading
from linclass_gui.data.tables.labels import could_be_label
from linclass_gui.data.tables.options import ReadOptions
from linclass_gui.data.tables.table import Table
from linclass_gui.data.tables.words import LABEL_NAMES, LIKELY_LABEL_NAMES

_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(\{|\w*)""", re.I | re.M
)
# A value in quotes, in which a backslash escapes; or a comment; or a row's weight, such as {2}.
_MARKUP = re.compile(
    r"""(?<![^\s,])(?P<quote>['"])(?P<value>(?:\\.|[^\\\n])*?)(?P=quote)(?![^\s,])"""
    r"|(?<!\S)%.*"
    r"|(?P<weight>, *\{[\d.]+\})"
)
_MOST_CLASSES = 20  # in a last attribute that does not list its values


def is_arff(text: str) -> bool:
    return bool(re.match(r"(?:\s*+%.*\n)*+\s*@relation", text, re.I))


def read_arff(text: str, name: str, options: ReadOptions, progress: Progress) -> Table:
    options.refuse_header_row("ARFF")
    start = re.search(r"^[ \t]*@data\b.*", text, re.I | re.M)
    attributes = _ATTRIBUTE.findall(text, 0, start.start()) if start else []
    if not start or not attributes:
        raise LinclassError("It begins as ARFF, but lacks its @attribute or @data lines.")
    body = _MARKUP.sub(_as_csv, text[start.end() :])
    if body.lstrip().startswith("{"):
        raise LinclassError("It is sparse ARFF. Save it as ordinary ARFF or as CSV.")
    titles = ["".join(spellings) for *spellings, _ in attributes]
    declared = ["ignored" if kind.lower() in ("string", "date") else "" for *_, kind in attributes]
    if attributes[-1][-1] == "{":  # Weka's class is the last attribute, if that lists its values.
        declared[-1] = "label"
    delimiter = next((each for each in ",\t" if each in body), " ")
    dialect = Dialect(delimiter)
    blanked = "\n" * text.count("\n", 0, start.end())  # so that rows keep their line numbers
    heading = Heading(0, titles, declared=tuple(declared))
    options = replace(options, like=None)  # The format leaves nothing open.
    table = read_delimited(blanked + body, name, options, progress, dialect, heading)
    if "{" in text[start.end() :] and any(m["weight"] for m in _MARKUP.finditer(text, start.end())):
        note = "The weights of its rows are left out: every row counts alike."
        table = replace(table, notes=(*table.notes, note))
    return _with_last_as_label(table)


def _as_csv(markup: re.Match[str]) -> str:
    """A quoted value as CSV quotes it, or nothing for a comment or a weight."""
    if not markup["quote"]:
        return ""
    value = re.sub(r"\\([\\'\"%])", r"\1", markup["value"])
    return '"' + value.replace('"', '""') + '"'


def _with_last_as_label(table: Table) -> Table:
    """The table with a last attribute of few numbers or strings as its label.

    Another attribute that is named as a label leaves the choice open.
    """
    if not table.columns:
        return table
    *others, last = table.columns
    has_rival = any(folded(each.name) in LABEL_NAMES | LIKELY_LABEL_NAMES for each in others)
    if has_rival or not could_be_label(last) or last.distinct_count > _MOST_CLASSES:
        return table
    return replace(table, columns=(*others, replace(last, declared="label")))

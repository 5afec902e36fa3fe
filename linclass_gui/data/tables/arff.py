"""Weka's ARFF format: a list of attributes, and then rows as in CSV."""

import re
from dataclasses import replace

from linclass_gui.data.tables.delimited import read_delimited
from linclass_gui.data.tables.dialect import Dialect
from linclass_gui.data.tables.heading import Heading
from linclass_gui.data.tables.options import ReadOptions
from linclass_gui.data.tables.table import Table
from linclass_gui.errors import LinclassError
from linclass_gui.progress import Progress

_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(\{|\w*)""", re.I | re.M
)


def is_arff(text: str) -> bool:
    return bool(re.match(r"(?:\s*+%.*\n)*+\s*@relation", text, re.I))


def read_arff(text: str, name: str, options: ReadOptions, progress: Progress) -> Table:
    options.refuse_header_row("ARFF")
    start = re.search(r"^[ \t]*@data\b.*", text, re.I | re.M)
    attributes = _ATTRIBUTE.findall(text, 0, start.start()) if start else []
    if not start or not attributes:
        raise LinclassError("It begins as ARFF, but lacks its @attribute or @data lines.")
    body = re.sub(r"(?m)^[ \t]*%.*", "", text[start.end() :])
    if body.lstrip().startswith("{"):
        raise LinclassError("It is sparse ARFF. Save it as ordinary ARFF or as CSV.")
    titles = ["".join(spellings) for *spellings, _ in attributes]
    declared = ["ignored" if kind.lower() in ("string", "date") else "" for *_, kind in attributes]
    if attributes[-1][-1] == "{":  # Weka's class is the last attribute, if that lists its values.
        declared[-1] = "label"
    delimiter = next((each for each in ",\t" if each in body), " ")
    dialect = Dialect(delimiter, '"' if body.count('"') > body.count("'") else "'")
    blanked = "\n" * text.count("\n", 0, start.end())  # so that rows keep their line numbers
    heading = Heading(0, titles, declared=tuple(declared))
    options = replace(options, like=None)  # The format leaves nothing open.
    return read_delimited(blanked + body, name, options, progress, dialect, heading)

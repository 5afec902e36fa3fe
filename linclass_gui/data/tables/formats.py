"""Tell which kind of table a file holds, and read the text formats JSON, ARFF and LIBSVM."""

import json
import re
from array import array
from dataclasses import replace
from itertools import islice
from pathlib import Path

import chardet
import numpy as np
import pandas as pd

from linclass_gui.base.errors import EncodingError, LinclassError, about
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.data.limits import MAX_FEATURES, check_size, read_bytes
from linclass_gui.data.names import folded
from linclass_gui.data.tables.delimited import Dialect, read_delimited
from linclass_gui.data.tables.folders import tables_in
from linclass_gui.data.tables.header import Header
from linclass_gui.data.tables.hints import LABEL_NAMES, LIKELY_LABEL_NAMES
from linclass_gui.data.tables.labels import could_be_label, with_one_hot_joined
from linclass_gui.data.tables.matlab import is_matlab, read_matlab
from linclass_gui.data.tables.table import (
    RawTable,
    ReadOptions,
    table_from_arrays,
    table_from_frame,
)
from linclass_gui.data.tables.workbooks import is_workbook, read_workbook

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_CODE_PAGES = ("cp1250", "cp1251", "cp1252", "cp1253", "cp1254")
_EAST_ASIAN = ("cp932", "cp949", "gb18030", "big5")
# It may come with a code fence or a comment, for the JSON reader to point out.
_JSON = re.compile(r'\s*+(?:(?:```|//).*\n\s*+)*+(?:\[\s*[{\]]|\{\s*")')
_ARFF = re.compile(r"(?:\s*+%.*\n)*+\s*@relation", re.I)
_TAGS = "html|head|body|meta|title|link|script|style|div|span|main|section|table|pre|h1"
_WEB_PAGE = re.compile(
    rf"\s*+(?:(?:<\?xml.*?>|<!--.*?-->)\s*+)*+<(?:!doctype\s+html|{_TAGS})[\s>]", re.I | re.S
)


def read_table(
    source: Path | str, options: ReadOptions, progress: Progress = unwatched
) -> RawTable:
    """The table in a file or in text that was pasted, or the training table of a folder."""
    if path := tables_in(source).get("training"):
        return replace(read_table(path, options, progress), name=Path(source).resolve().name)
    if isinstance(source, Path):
        with about(source):
            table = _read_file(source, options, progress)
    else:
        options.refuse("pasted text", "encoding", "sheet")
        table = _read_text(source, "Pasted cells", options, progress)
    return table if options.is_second_table else with_one_hot_joined(table)


def _read_file(path: Path, options: ReadOptions, progress: Progress) -> RawTable:
    content = read_bytes(path)
    if is_workbook(content):
        options.refuse("a workbook", "encoding")
        return read_workbook(content, path.name, options, progress)
    if is_matlab(content, path.name):
        options.refuse("a .mat file", "encoding", "sheet", "header_row")
        return read_matlab(content, path.name, options.is_second_table)
    options.refuse("a text file", "sheet")
    text, encoding = _decode(content, options)
    del content  # so that a large file is not held twice while it is parsed
    table = _read_text(text, path.name, options, progress)
    if encoding and options.encoding is None:
        note = (
            f"It is not Unicode, and is read as {encoding}. If letters look wrong, choose another "
            "encoding, as with --encoding cp1252."
        )
        table = replace(table, notes=(note, *table.notes))
    return replace(table, encoding=encoding)


def _decode(content: bytes, options: ReadOptions) -> tuple[str, str]:
    """The text and its encoding, which is "" if it was found to be Unicode."""
    encoding = named = options.encoding
    if encoding is None:
        content = content.removesuffix(b"\x1a")  # Old programs end a file with this.
        enough = 10_000 if content.isascii() else len(content)  # One accent may come at the end.
        known = _UNICODE + _CODE_PAGES + _EAST_ASIAN
        encoding = chardet.detect(content, include_encodings=known, max_bytes=enough)["encoding"]
        if encoding and encoding.lower() not in _UNICODE:
            encoding = named = (options.like and options.like.encoding) or encoding
    try:
        text = "\0" if encoding is None else content.decode(encoding)
    except UnicodeError:
        raise EncodingError(
            f"It is not {encoding} text. Name its encoding, as with --encoding cp1251."
        ) from None
    except (LookupError, ValueError):
        raise EncodingError(f"There is no text encoding “{encoding}”.") from None
    if "\0" in text:
        raise EncodingError(
            "It is binary, not a table. If it is text, name its encoding with --encoding."
        )
    return text, named or ""


def _read_text(text: str, name: str, options: ReadOptions, progress: Progress) -> RawTable:
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    if "\r" in text:
        text = re.sub("\r+\n", "\n", text).replace("\r", "\n")
    _refuse_if_no_table(text)
    if _JSON.match(text):
        options.refuse("JSON", "header_row")
        return _read_json(text, name)
    if _ARFF.match(text):
        options.refuse("ARFF", "header_row")
        return _read_arff(text, name, options, progress)
    if _is_libsvm(text):
        options.refuse("LIBSVM", "header_row")
        return _read_libsvm(text, name, progress)
    return read_delimited(text, name, options, progress)


def _refuse_if_no_table(text: str) -> None:
    """Name the texts that people save by mistake in place of a table."""
    if _WEB_PAGE.match(text) or "\nContent-Type: multipart/related" in text[:1000]:
        raise LinclassError(
            "It is a saved web page, not a table. Go back to the page and use its link to "
            "download the raw file, or copy the table's cells and paste them."
        )
    if text.startswith("<?xml"):
        raise LinclassError("It is XML, which cannot be read. Save the table as CSV or xlsx.")
    if text.startswith("version https://git-lfs"):
        raise LinclassError(
            "It is a Git LFS pointer, which only stands for the table. Download the file itself."
        )


def _read_json(text: str, name: str) -> RawTable:
    """The table in a JSON list that has an object for each row."""
    try:
        records = json.loads(text)
        if not isinstance(records, list):
            raise TypeError("it is one object")
        frame = pd.DataFrame.from_records(records)
        frame = frame.map(lambda cell: str(cell) if isinstance(cell, list | dict) else cell)
    except (ValueError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise LinclassError(
            f"It is not a JSON list with an object for each row: {error}."
        ) from None
    return table_from_frame(frame, name)


# Weka's ARFF: a list of attributes, and then rows as in CSV

_QUOTED = r"""(?P<quote>['"])(?P<value>(?:\\.|[^\\\n])*?)(?P=quote)"""  # A backslash escapes.
_ATTRIBUTE = re.compile(
    rf"^[ \t]*@attribute\s+(?:{_QUOTED}|(?P<name>[^\s{{]+))\s*(?P<type>\{{|\w*)", re.I | re.M
)
# A quoted value, or a comment, or a row's weight such as {2}
_MARKUP = re.compile(rf"(?<![^\s,]){_QUOTED}(?![^\s,%])|%.*|(?P<weight>, *\{{[\d.]+\}})")
_MOST_CLASSES = 20  # in a last attribute that does not list its values


def _read_arff(text: str, name: str, options: ReadOptions, progress: Progress) -> RawTable:
    start = re.search(r"^[ \t]*@data\b.*", text, re.I | re.M)
    attributes = list(_ATTRIBUTE.finditer(text, 0, start.start())) if start else []
    if not start or not attributes:
        raise LinclassError("It begins as ARFF, but lacks its @attribute or @data lines.")
    body = _MARKUP.sub(_as_csv, text[start.end() :])
    if body.lstrip().startswith("{"):
        raise LinclassError("It is sparse ARFF. Save it as ordinary ARFF or as CSV.")
    titles = [each["name"] or _unescaped(each["value"]) for each in attributes]
    types = [each["type"].lower() for each in attributes]
    declared = ["ignored" if kind in ("string", "date") else "" for kind in types]
    if types[-1] == "{":  # Weka's class is the last attribute, if that lists its values.
        declared[-1] = "label"
    has_weights = "{" in text[start.end() :] and any(
        found["weight"] for found in _MARKUP.finditer(text, start.end())
    )
    notes = ("The weights of its rows are ignored: every row counts alike.",) if has_weights else ()
    header = Header(0, titles, declared=tuple(declared), notes=notes)
    dialect = Dialect(next((each for each in ",\t" if each in body), " "))
    blanked = "\n" * text.count("\n", 0, start.end())  # so that rows keep their line numbers
    options = replace(options, like=None)  # The format leaves nothing open.
    return _with_last_as_label(
        read_delimited(blanked + body, name, options, progress, dialect, header)
    )


def _unescaped(value: str) -> str:
    return re.sub(r"\\([\\'\"%])", r"\1", value)


def _as_csv(markup: re.Match[str]) -> str:
    """A quoted value as CSV quotes it, or nothing for a comment or a weight."""
    return '"' + _unescaped(markup["value"]).replace('"', '""') + '"' if markup["quote"] else ""


def _with_last_as_label(table: RawTable) -> RawTable:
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


# LIBSVM or SVMlight: on each line a label, then index:value for each feature that is not 0

_FILLED_LINE = re.compile(r"^[ \t]*+([^#\n]+)", re.M)
_LINE_START = re.compile(r"[-+\d.,eE]+(?:\s+(?:qid|\d+):[-+\w.]+(?:\s|$)|\s*$)")


def _is_libsvm(text: str) -> bool:
    """Whether the first lines are each a label, and some go on with index:value."""
    lines = [found[1] for found in islice(_FILLED_LINE.finditer(text), 50)]
    paired = [line.split()[1:9] for line in lines if ":" in line]
    return (
        bool(paired)
        and all(map(_LINE_START.match, lines[:3]))
        and all(pair.count(":") == 1 for pair in paired[0])
    )


def _read_libsvm(text: str, name: str, progress: Progress) -> RawTable:
    check_size(rows=text.count("\n") - 100)
    labels, indices, values = array("d"), array("q"), array("d")
    line_numbers, lengths = array("q"), array("q")
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if number % 1000 == 0:
            progress(number / len(lines))
        if words := line.partition("#")[0].split():
            label, line_indices, line_values = _parse_line(words, number)
            labels.append(label)
            indices.extend(line_indices)
            values.extend(line_values)
            line_numbers.append(number)
            lengths.append(len(line_indices))
    if not indices:
        raise LinclassError("It begins as LIBSVM, but no line has an index:value pair.")

    columns = np.array(indices)
    first = min(1, int(columns.min()))  # Indices count from 1, unless the file uses 0.
    width = int(columns.max()) + 1 - first
    check_size(len(labels), width)
    X = np.zeros((len(labels), width), order="F")
    X[np.repeat(np.arange(len(labels)), lengths), columns - first] = values
    notes = [f"It is LIBSVM, with indices from {first}. A value that a line omits is 0."]
    if "qid:" in text:
        notes.append("Ignored “qid”: it numbers the queries.")
    table = table_from_arrays(name, X, np.array(labels), notes, first)
    return replace(table, lines=np.array(line_numbers), line_word="line", is_sparse=True)


def _parse_line(words: list[str], number: int) -> tuple[float, list[int], list[float]]:
    """The label, indices and values on one line."""
    if "," in words[0]:
        raise LinclassError(f"Line {number:,} has several labels, {words[0]}. A row can have one.")
    indices: list[int] = []
    values: list[float] = []
    word = words[0]
    try:
        label = float(word)
        for word in words[1:]:
            index, _, value = word.partition(":")
            if index != "qid":
                indices.append(int(index))
                values.append(float(value))
    except ValueError:
        raise LinclassError(
            f"Line {number:,} has “{word[:40]}”. In LIBSVM a line is a number for the label, "
            "and then pairs such as 3:0.5."
        ) from None
    if indices and (min(indices) < 0 or len(set(indices)) < len(indices)):
        raise LinclassError(f"Line {number:,} has a negative index, or the same index twice.")
    if indices and max(indices) > MAX_FEATURES:
        raise LinclassError(
            f"Line {number:,} has the index {max(indices):,}; the limit is {MAX_FEATURES:,} "
            "features."
        )
    return label, indices, values

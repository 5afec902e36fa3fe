"""Tell which kind of table a file holds, and hand it to the reader of that kind."""

import re
from array import array
from dataclasses import replace
from itertools import islice
from pathlib import Path

import chardet
import numpy as np

from linclass_gui.base.errors import EncodingError, LinclassError, about
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.data.limits import MAX_FEATURES, check_size, read_bytes
from linclass_gui.data.names import folded
from linclass_gui.data.tables.delimited import Dialect, read_delimited
from linclass_gui.data.tables.header import Header
from linclass_gui.data.tables.hints import LABEL_NAMES, LIKELY_LABEL_NAMES
from linclass_gui.data.tables.labels import could_be_label
from linclass_gui.data.tables.matlab import is_matlab, read_matlab
from linclass_gui.data.tables.table import RawTable, ReadOptions, read_records, table_from_arrays
from linclass_gui.data.tables.workbooks import is_workbook, read_workbook

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# It may come with a code fence or a comment, for the JSON reader to point out.
_JSON = re.compile(r'\s*+(?:(?:```|//).*\n\s*+)*+(?:\[\s*[{\]]|\{\s*")')


def read_table(path: Path, options: ReadOptions, progress: Progress = unwatched) -> RawTable:
    with about(path):
        content = read_bytes(path)
        if is_workbook(content):
            return read_workbook(content, path.name, options, progress)
        if options.sheet is not None:
            raise LinclassError("It is not a workbook, so it has no sheets to choose from.")
        if is_matlab(content, path.name):
            options.refuse_header_row("a .mat file")
            return read_matlab(content, path.name, needs_labels=not options.verbatim)
        encoding = options.encoding or (options.like.encoding if options.like else "")
        text = _decode(content, encoding)
        del content  # so that a large file is not held twice while it is parsed
        table = read_text(text, path.name, options, progress)
    if encoding and not options.encoding:
        note = f"It is read as {encoding}, as the training file was. --encoding names another."
        table = replace(table, notes=(note, *table.notes))
    return replace(table, chosen_encoding=encoding)


def read_text(
    text: str, name: str, options: ReadOptions, progress: Progress = unwatched
) -> RawTable:
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    if "\r" in text:
        text = re.sub("\r+\n", "\n", text).replace("\r", "\n")
    refuse_if_mistaken(text)
    if _JSON.match(text):
        options.refuse_header_row("JSON")
        return read_records(text, name)
    if is_arff(text):
        return read_arff(text, name, options, progress)
    if is_libsvm(text):
        options.refuse_header_row("LIBSVM")
        return read_libsvm(text, name, progress)
    return read_delimited(text, name, options, progress)


def _decode(content: bytes, chosen: str) -> str:
    encoding: str | None = chosen
    if not chosen:
        content = content.removesuffix(b"\x1a")  # Old programs end a file with this.
        found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) or 1)
        encoding = found["encoding"]
    advice = "If it is text, name its encoding, as with --encoding cp1251."
    try:
        text = content.decode(encoding) if encoding else None
    except UnicodeError:
        if chosen:
            raise EncodingError(f"It is not {chosen} text. Try another encoding.") from None
        raise EncodingError(f"It is not in UTF-8, UTF-16 or Windows-1252. {advice}") from None
    except (LookupError, ValueError):
        raise EncodingError(f"There is no text encoding “{encoding}”.") from None
    if text is None or "\0" in text:
        raise EncodingError(f"It is binary, not a table in UTF-8, UTF-16 or Windows-1252. {advice}")
    return text


_TAGS = "html|head|body|meta|title|link|script|style|div|span|main|section|table|pre|h1"
_WEB_PAGE = re.compile(
    rf"\s*+(?:(?:<\?xml.*?>|<!--.*?-->)\s*+)*+<(?:!doctype\s+html|{_TAGS})[\s>]", re.I | re.S
)


def refuse_if_mistaken(text: str) -> None:
    """Raise an error that says what the text is, if it is known to be no table."""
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


def read_arff(text: str, name: str, options: ReadOptions, progress: Progress) -> RawTable:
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
    heading = Header(0, titles, declared=tuple(declared))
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


_FILLED_LINE = re.compile(r"^[ \t]*+([^#\n]+)", re.M)
_LINE_START = re.compile(r"[-+\d.,eE]+(?:\s+(?:qid|\d+):[-+\w.]+(?:\s|$)|\s*$)")


def is_libsvm(text: str) -> bool:
    """Whether the first lines are each a label, and some go on with index:value."""
    lines = [found[1] for found in islice(_FILLED_LINE.finditer(text), 50)]
    paired = [line.split()[1:9] for line in lines if ":" in line]
    return (
        bool(paired)
        and all(map(_LINE_START.match, lines[:3]))
        and all(pair.count(":") == 1 for pair in paired[0])
    )


def read_libsvm(text: str, name: str, progress: Progress) -> RawTable:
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
        notes.append("Left out “qid”: it numbers the queries.")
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

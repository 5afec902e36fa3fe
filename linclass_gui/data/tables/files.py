"""Read a table from any kind of file that holds one."""

import csv
import io
import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import charset_normalizer
import pandas as pd
from python_calamine import CalamineWorkbook

from linclass_gui.data.limits import check_bytes, read_bytes
from linclass_gui.data.names import Choice, find, listed
from linclass_gui.data.tables.delimited import read_delimited
from linclass_gui.data.tables.dialect import Dialect
from linclass_gui.data.tables.table import Table, table_from_frame
from linclass_gui.errors import EncodingError, LinclassError, about
from linclass_gui.progress import Progress, unwatched

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls
_ATTRIBUTE = re.compile(r"""^\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))""", re.I | re.M)


def read_table(
    path: Path,
    encoding: str | None = None,
    sheet: Choice | None = None,
    progress: Progress = unwatched,
    verbatim: bool = False,
) -> Table:
    with about(path):
        content = read_bytes(path)
        if content.startswith(_WORKBOOK_STARTS):
            return _read_workbook(content, path.name, sheet, progress, verbatim)
        if sheet is not None:
            raise LinclassError("It is not a workbook, so it has no sheets to choose from.")
        text = _decode(content, encoding)
        del content  # so that a large file is not held twice while it is parsed
        return read_text(text, path.name, progress, verbatim)


def read_text(
    text: str, name: str, progress: Progress = unwatched, verbatim: bool = False
) -> Table:
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    if "\r" in text:
        text = re.sub("\r+\n", "\n", text).replace("\r", "\n")
    if re.match(r"\s*\[\s*[{\]]", text):
        return _read_records(text, name)
    if re.match(r"(\s*%.*\n)*\s*@relation", text, re.I):
        return _read_arff(text, name, progress, verbatim)
    return read_delimited(text, name, progress, verbatim=verbatim)


def _decode(content: bytes, encoding: str | None) -> str:
    advice = "If it is text, name its encoding, as with --encoding cp1251."
    try:
        if encoding:
            text = content.decode(encoding)
        else:
            found = charset_normalizer.from_bytes(
                content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0
            )
            text = str(found.best() or "\0")
    except LookupError:
        raise EncodingError(f"There is no text encoding “{encoding}”.") from None
    except UnicodeError:
        raise EncodingError(f"It is not {encoding} text. Try another encoding.") from None
    if "\0" in text:
        raise EncodingError(f"It is binary, not a table in UTF-8, UTF-16 or Windows-1252. {advice}")
    return text


def _read_arff(text: str, name: str, progress: Progress, verbatim: bool) -> Table:
    """Weka's format is a list of attributes, then CSV."""
    start = re.search(r"^\s*@data\b.*", text, re.I | re.M)
    titles = ["".join(spelling) for spelling in _ATTRIBUTE.findall(text)]
    if not start or not titles:
        raise LinclassError("It begins as ARFF, but lacks its @attribute or @data lines.")
    body = re.sub(r"(?m)^\s*?%.*", lambda found: "\n" * found[0].count("\n"), text[start.end() :])
    if body.lstrip().startswith("{"):
        raise LinclassError("It is sparse ARFF. Save it as ordinary ARFF or as CSV.")
    dialect = Dialect(
        "," if "," in body else "\t", '"' if body.count('"') > body.count("'") else "'"
    )
    blanked = "\n" * text.count("\n", 0, start.end())  # so that rows keep their line numbers
    return read_delimited(blanked + body, name, progress, dialect, titles, verbatim)


def _read_records(text: str, name: str) -> Table:
    try:
        frame = pd.DataFrame.from_records(json.loads(text))
        frame = frame.map(lambda cell: str(cell) if isinstance(cell, list | dict) else cell)
    except (ValueError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise LinclassError(
            f"It is not a JSON list with an object for each row: {error}."
        ) from None
    return table_from_frame(frame, name)


def _read_workbook(
    content: bytes, name: str, sheet: Choice | None, progress: Progress, verbatim: bool
) -> Table:
    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            check_bytes(
                sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
            )
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        if sheet is None:  # The first with room for a table, which a cover sheet seldom has.
            pages = (book.get_sheet_by_name(each) for each in names)
            sheet = next((page.name for page in pages if min(page.width, page.height) > 1), 1)
        chosen = names[find("sheet", sheet, names)]
        rows = book.get_sheet_by_name(chosen).to_python(skip_empty_area=False)
    except (LinclassError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in the library's Rust code is no Exception.
        raise LinclassError(f"It is not a workbook that can be read ({error}).") from None
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
        for row in rows
    )
    table = read_delimited(text.getvalue(), name, progress, Dialect(","), verbatim=verbatim)
    notes = (f"Read the sheet “{chosen}”, of: {listed(names)}.",) * (len(names) > 1) + table.notes
    return replace(table, notes=notes, sheets=tuple(names), sheet=chosen, line_word="row")

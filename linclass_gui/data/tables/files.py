"""Tell which kind of table a file holds, and hand it to the reader of that kind."""

import re
from dataclasses import replace
from pathlib import Path

import chardet

from linclass_gui.base.errors import EncodingError, LinclassError, about
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.data.limits import read_bytes
from linclass_gui.data.tables.arff import is_arff, read_arff
from linclass_gui.data.tables.delimited import read_delimited
from linclass_gui.data.tables.frames import read_records
from linclass_gui.data.tables.libsvm import is_libsvm, read_libsvm
from linclass_gui.data.tables.matlab import is_matlab, read_matlab
from linclass_gui.data.tables.mistaken import refuse_if_mistaken
from linclass_gui.data.tables.options import ReadOptions
from linclass_gui.data.tables.table import Table
from linclass_gui.data.tables.workbooks import is_workbook, read_workbook

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# It may come with a code fence or a comment, for the JSON reader to point out.
_JSON = re.compile(r'\s*+(?:(?:```|//).*\n\s*+)*+(?:\[\s*[{\]]|\{\s*")')


def read_table(path: Path, options: ReadOptions, progress: Progress = unwatched) -> Table:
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


def read_text(text: str, name: str, options: ReadOptions, progress: Progress = unwatched) -> Table:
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

"""One sheet of an xlsx, xls or ods workbook as a table."""

import csv
import io
import re
import zipfile
from dataclasses import replace
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import Progress
from linclass_gui.data.limits import check_bytes
from linclass_gui.data.names import find, listed
from linclass_gui.data.tables.cells import reads_two_ways
from linclass_gui.data.tables.delimited import read_delimited
from linclass_gui.data.tables.dialect import Dialect
from linclass_gui.data.tables.merges import ods_merges, unmerge
from linclass_gui.data.tables.options import ReadOptions
from linclass_gui.data.tables.table import Table

_LONG_ENOUGH = 50  # rows, from which a sheet is no mere summary


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))  # xlsx and ods; xls


def read_workbook(content: bytes, name: str, options: ReadOptions, progress: Progress) -> Table:
    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            check_bytes(
                sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
            )
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        hidden = [s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible]
        if options.sheet is not None:
            sheet = book.get_sheet_by_index(find("sheet", options.sheet, names))
        elif options.like and options.like.sheet in names:
            sheet = book.get_sheet_by_name(options.like.sheet)
        else:
            sheet = _likeliest_sheet(book, hidden)
        rows = sheet.to_python(skip_empty_area=False)
        merges = sheet.merged_cell_ranges
        notes = unmerge(rows, ods_merges(content, sheet.name) if merges is None else merges)
    except (LinclassError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in the library's Rust code is no Exception.
        raise LinclassError(f"It is not a workbook that can be read ({error}).") from None
    if len(names) > 1:
        titles = [f"{each} (hidden)" if each in hidden else each for each in names]
        notes.insert(0, f"Read the sheet “{sheet.name}”, of: {listed(titles)}.")
    table = read_delimited(_as_csv(rows, options), name, options, progress, Dialect(","))
    return replace(
        table,
        notes=(*notes, *table.notes),
        sheets=tuple(names),
        sheet=sheet.name,
        chosen_sheet="" if options.sheet is None else sheet.name,
        line_word="row",
    )


def _likeliest_sheet(book: CalamineWorkbook, hidden: list[str]) -> Any:
    """The first visible sheet that is no cover or summary, which are far shorter than the data."""
    names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [name for name in names if name not in hidden] or names
    tables = []
    for name in visible:
        sheet = book.get_sheet_by_name(name)
        if min(sheet.width, sheet.height) > 1:
            tables.append(sheet)
            if sheet.height >= _LONG_ENOUGH:
                return sheet
    longest = max((sheet.height for sheet in tables), default=0)
    long_ones = [sheet for sheet in tables if 2 * sheet.height >= longest]
    return long_ones[0] if long_ones else book.get_sheet_by_name(visible[0])


def _as_csv(rows: list[list[Any]], options: ReadOptions) -> str:
    """A sheet's cells as text, in which a true number cannot be misread."""
    texts = (cell for row in rows for cell in row if isinstance(cell, str))
    expects_commas = options.like is not None and "," in options.like.decimals
    has_commas = expects_commas or any(re.search(r"\d,\d", text) for text in texts)

    def spelt(cell: Any) -> Any:
        if not isinstance(cell, float):
            return cell
        if cell.is_integer():
            return int(cell)
        # Beside text with decimal commas, 1.234 would be read as 1234.
        return f"{cell}0" if has_commas and reads_two_ways(str(cell)) else cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(spelt, row) for row in rows)
    return text.getvalue()

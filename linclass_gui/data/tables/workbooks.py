"""Read one sheet of an xlsx, xls or ods workbook as a table."""

import csv
import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import Progress
from linclass_gui.data.limits import check_bytes
from linclass_gui.data.names import find, listed
from linclass_gui.data.tables.cells import reads_two_ways
from linclass_gui.data.tables.delimited import Dialect, read_delimited
from linclass_gui.data.tables.header import JOINED_HEADER_NOTE
from linclass_gui.data.tables.table import RawTable, ReadOptions

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how they begin; xlsx and ods are zip files
_ODS_CELLS = "content.xml"  # the part of an ods file that holds its sheets
_LONG_ENOUGH = 50  # rows, from which a sheet is no mere summary


def is_workbook(content: bytes) -> bool:
    """Whether a file begins as a workbook does."""
    return content.startswith((_ZIP, _XLS))


def read_workbook(content: bytes, name: str, options: ReadOptions, progress: Progress) -> RawTable:
    try:
        is_ods = content.startswith(_ZIP) and _ODS_CELLS in _checked_parts(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        read_sheet = partial(book.get_sheet_by_name, load_merged_cells=not is_ods)
        names = book.sheet_names
        hidden = [s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible]
        if options.sheet is not None:
            sheet = read_sheet(names[find("sheet", options.sheet, names)])
        elif options.like and options.like.sheet in names:
            sheet = read_sheet(options.like.sheet)
        else:
            sheet = _likeliest_sheet(book, hidden, read_sheet)
        rows = sheet.to_python(skip_empty_area=False)
        merges = _ods_merges(content, sheet.name) if is_ods else sheet.merged_cell_ranges
        notes = _unmerge(rows, merges)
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


def _checked_parts(content: bytes) -> list[str]:
    """The names in a zip file. It is refused if it is no workbook, or too large unpacked."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = archive.namelist()
        if not any(name == _ODS_CELLS or name.lower().startswith("xl/") for name in names):
            raise LinclassError(
                f"It is a zip archive of {listed(names, 3)}. Unpack it, and open the table or the "
                "folder of images that it holds."
            )
        check_bytes(sum(part.file_size for part in archive.filelist))
    return names


def _likeliest_sheet(
    book: CalamineWorkbook, hidden: list[str], read_sheet: Callable[[str], CalamineSheet]
) -> CalamineSheet:
    """The first visible sheet that is no cover or summary, which are far shorter than the data."""
    names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [name for name in names if name not in hidden] or names
    tables = []
    for name in visible:
        sheet = read_sheet(name)
        if min(sheet.width, sheet.height) > 1:
            tables.append(sheet)
            if sheet.height >= _LONG_ENOUGH:
                return sheet
    longest = max((sheet.height for sheet in tables), default=0)
    long_ones = [sheet for sheet in tables if 2 * sheet.height >= longest]
    return long_ones[0] if long_ones else read_sheet(visible[0])


def _as_csv(rows: list[list[Any]], options: ReadOptions) -> str:
    """A sheet's cells as text, in which a true number cannot be misread."""
    texts = (cell for row in rows for cell in row if isinstance(cell, str))
    expects_commas = options.like is not None and "," in options.like.decimals
    has_commas = expects_commas or any(re.search(r"\d,\d", text) for text in texts)

    def spelt(cell: Any) -> Any:
        if isinstance(cell, str):  # A row of the sheet must stay one line of the text.
            return " ".join(cell.splitlines())
        if not isinstance(cell, float):
            return cell
        if cell.is_integer():
            return int(cell)
        # Beside text with decimal commas, 1.234 would be read as 1234.
        return f"{cell}0" if has_commas and reads_two_ways(str(cell)) else cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(spelt, row) for row in rows)
    return text.getvalue()


# Merged cells

Rows = list[list[Any]]
Merge = tuple[tuple[int, int], tuple[int, int]]  # row and column of its first and last cell

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def _unmerge(rows: Rows, merges: list[Merge]) -> list[str]:
    """Fill in the merged cells of `rows`, join a header of several rows, and return notes."""
    width = len(rows[0]) if rows else 0
    merges = [
        ((top, left), (min(bottom, len(rows) - 1), min(right, width - 1)))
        for (top, left), (bottom, right) in sorted(merges)
        if top < len(rows) and left < width and rows[top][left] != ""
    ]
    merges = [merge for merge in merges if not _is_title(rows, merge)]
    upper_rows = _upper_header_rows(rows, merges)
    for (top, left), (bottom, right) in merges:
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = [rows[top][left]] * (right + 1 - left)
    for index in upper_rows:
        pairs = zip(rows[index], rows[index + 1], strict=True)
        rows[index + 1] = [_joined(upper, lower) for upper, lower in pairs]
        rows[index] = [""] * width
    notes = [JOINED_HEADER_NOTE] if upper_rows else []
    if any(top > max(upper_rows, default=-1) for (top, _), _ in merges):
        notes.append("A merged cell's value is taken for every row and column that it covers.")
    return notes


def _ods_merges(content: bytes, sheet: str) -> list[Merge]:
    """The merged ranges of a sheet in an ods file, which the workbook library does not give."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        document = archive.read(_ODS_CELLS)
    if b"-spanned" not in document:
        return []
    tables = ElementTree.fromstring(document).iter(f"{_ODS}table")
    table = next(each for each in tables if each.get(f"{_ODS}name") == sheet)

    def number(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{_ODS}number-{what}", 1))

    merges, top = [], 0
    for row in table.iter(f"{_ODS}table-row"):
        left = 0
        for cell in row:
            height, width = number(cell, "rows-spanned"), number(cell, "columns-spanned")
            if height * width > 1:
                merges.append(((top, left), (top + height - 1, left + width - 1)))
            left += number(cell, "columns-repeated")
        top += number(row, "rows-repeated")
    return merges


def _is_title(rows: Rows, merge: Merge) -> bool:
    """Whether a range is a line of text across the table: it is alone, and starts at the edge."""
    (top, left), (bottom, right) = merge
    is_alone = sum(cell != "" for cell in rows[top]) == 1
    below = rows[bottom + 1][:left] if bottom + 1 < len(rows) else []
    return right > left and is_alone and not any(cell != "" for cell in below)


def _upper_header_rows(rows: Rows, merges: list[Merge]) -> list[int]:
    """The header rows whose merged titles each stand over several titles of the next row."""

    def is_text(row: list[Any]) -> bool:
        return all(isinstance(cell, str) for cell in row)

    first_data = next((index for index, row in enumerate(rows) if not is_text(row)), 5)
    wide = {top for (top, left), (_, right) in merges if right > left and top < first_data}
    tall = {top for (top, _), (bottom, _) in merges if bottom > top}
    return [
        index
        for index in sorted(wide)
        if index + 2 < len(rows)
        and any(rows[index + 1])
        and (index in tall or is_text(rows[index + 1]))
    ]


def _joined(upper: Any, lower: Any) -> str:
    if isinstance(lower, float) and lower.is_integer():
        lower = int(lower)
    return str(upper) if upper == lower else f"{upper} {lower}".strip()

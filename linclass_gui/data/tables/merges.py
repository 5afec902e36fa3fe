"""Give each cell of a sheet's merged ranges the value that the sheet shows there."""

import io
import zipfile
from typing import Any
from xml.etree import ElementTree

from linclass_gui.data.tables.heading import TIERS_NOTE

Rows = list[list[Any]]
Merge = tuple[tuple[int, int], tuple[int, int]]  # row and column of its first and last cell

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def unmerge(rows: Rows, merges: list[Merge]) -> list[str]:
    """Fill in the merged cells of `rows`, join a header of several rows, and return notes."""
    width = len(rows[0]) if rows else 0
    merges = [
        ((top, left), (min(bottom, len(rows) - 1), min(right, width - 1)))
        for (top, left), (bottom, right) in sorted(merges)
        if top < len(rows) and left < width and rows[top][left] != ""
    ]
    merges = [merge for merge in merges if not _is_title(rows, merge)]
    tiers = _upper_tiers(rows, merges)
    for (top, left), (bottom, right) in merges:
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = [rows[top][left]] * (right + 1 - left)
    for index in tiers:
        pairs = zip(rows[index], rows[index + 1], strict=True)
        rows[index + 1] = [_joined(upper, lower) for upper, lower in pairs]
        rows[index] = [""] * width
    notes = [TIERS_NOTE] if tiers else []
    if any(top > max(tiers, default=-1) for (top, _), _ in merges):
        notes.append("A merged cell's value is taken for every row and column that it covers.")
    return notes


def ods_merges(content: bytes, sheet: str) -> list[Merge]:
    """The merged ranges of a sheet in an ods file, which the workbook library does not give."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        document = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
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


def _upper_tiers(rows: Rows, merges: list[Merge]) -> list[int]:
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

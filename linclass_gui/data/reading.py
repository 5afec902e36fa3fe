"""How a table's file was read, so that a new file can be read in the same way."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Reading:
    """The layout of the table that a dataset came from, and the choices made in reading it."""

    columns: tuple[str, ...]  # the name of each, used or not, in the file's order
    decimals: tuple[str, ...]  # each column's decimal mark, or "" where nothing showed one
    label_columns: tuple[str, ...]  # several, where the label was one-hot
    has_header: bool
    delimiter: str = ""  # of a text table
    encoding: str = ""  # only if the user named one
    sheet: str = ""  # only if the user chose one

    @classmethod
    def from_values(cls, values: dict[str, Any]) -> "Reading":
        """The reading that a saved run holds as JSON. Raises ValueError if it is damaged."""
        reading = cls(
            tuple(map(str, values["columns"])),
            tuple(map(str, values["decimals"])),
            tuple(map(str, values["label_columns"])),
            bool(values["has_header"]),
            str(values["delimiter"]),
            str(values["encoding"]),
            str(values["sheet"]),
        )
        if (
            len(reading.decimals) != len(reading.columns)
            or not set(reading.decimals) <= {"", ".", ","}
            or reading.delimiter not in ("", ",", ";", "\t", "|", " ")
        ):
            raise ValueError("its record of how the table was read does not add up")
        return reading

"""What the user, or an earlier reading, says about how to read a table."""

from dataclasses import dataclass

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.settings import whole_number
from linclass_gui.data.names import Choice
from linclass_gui.data.reading import Reading

LAST_HEADER_ROW = 10_000


@dataclass(frozen=True)
class ReadOptions:
    """The choices for reading a table. Whatever is None is guessed."""

    encoding: str | None = None
    sheet: Choice | None = None
    header_row: int | None = None  # the header's line, from 1, or 0 if there is no header
    verbatim: bool = False  # keep every column, and every cell as it is spelt
    like: Reading | None = None  # of the training file, which settles what this one leaves open

    def __post_init__(self) -> None:
        if self.header_row is not None:
            row = whole_number("header row", self.header_row, 0, LAST_HEADER_ROW)
            vars(self).update(header_row=row)

    def refuse_header_row(self, kind: str) -> None:
        """Raise an error if a header row was chosen for a `kind` of file that has none."""
        if self.header_row is not None:
            raise LinclassError(f"It is {kind}, which has no header row to choose.")

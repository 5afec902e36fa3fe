"""Tables from what is already in memory: a DataFrame, JSON records, or arrays X and y."""

import json
from collections.abc import Sequence

import numpy as np
import pandas as pd

from linclass_gui.base.errors import LinclassError
from linclass_gui.data.tables.separators import with_decimal_marks
from linclass_gui.data.tables.table import Column, Table, columns_of


def table_from_frame(frame: pd.DataFrame, name: str = "data") -> Table:
    if not isinstance(frame, pd.DataFrame):
        raise LinclassError("This needs a pandas DataFrame. For arrays, use Dataset.from_arrays.")
    columns, notes = with_decimal_marks(columns_of(frame, list(map(str, frame.columns))))
    return _table(name, columns, notes)


def table_from_arrays(
    name: str, X: np.ndarray, y: np.ndarray | None, notes: Sequence[str], first_number: int = 1
) -> Table:
    """A table whose format declares the features X, named x1, x2, …, and the label y."""
    columns = [
        Column(f"x{number}", pd.Series(values, copy=False), declared="feature")
        for number, values in enumerate(X.T, first_number)
    ]
    if y is not None:
        columns.append(Column("y", pd.Series(y), declared="label"))
    return _table(name, columns, notes)


def read_records(text: str, name: str) -> Table:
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


def _table(name: str, columns: list[Column], notes: Sequence[str]) -> Table:
    rows = len(columns[0].cells) if columns else 0
    lines, overlong = np.arange(1, rows + 1), np.zeros(rows, bool)
    return Table(name, tuple(columns), lines, overlong, tuple(notes), line_word="row")

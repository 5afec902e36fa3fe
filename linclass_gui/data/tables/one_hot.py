"""Find columns of 0 and 1 that together spell out one column, which may be the label."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from linclass_gui.data.tables.table import Column, Table
from linclass_gui.data.tables.words import NO, YES


def with_one_hot_joined(table: Table) -> Table:
    """The table with one more column at its end for each run of one-hot columns."""
    count, taken, joined = len(table.columns), set(table.names), []
    near_an_end = filter(table.is_near_an_end, range(count))
    flags = {i: ones for i in near_an_end if (ones := indicator(table.columns[i])) is not None}
    start = count - 1
    while start > 0:  # Backwards, because a label mostly comes last.
        run = _run_ending_at(table, flags, start)
        if run:
            joined.append(_joined(table, run, flags, taken))
            taken.add(joined[-1].name)
        start -= len(run) or 1
    return replace(table, columns=(*table.columns, *reversed(joined)))


def indicator(column: Column) -> np.ndarray | None:
    """The rows that hold 1 or a yes, if the column's only other value is 0, −1 or a no."""
    if column.declared:
        return None
    if column.numbers is not None:
        first = column.numbers[:50]
        if not (np.isin(first, (-1, 0, 1)) | np.isnan(first)).all():
            return None
        ones = column.numbers == 1
        others = column.numbers[~(ones | column.unusable)]
        is_binary = bool((others == 0).all() or (others == -1).all())
    else:
        codes, texts = column.texts
        words = [text.casefold() for text in texts[:8]]
        is_binary = len(texts) <= 8 and set(words) <= YES | NO | {""}
        ones = np.isin(codes, [index for index, word in enumerate(words) if word in YES])
    return ones if is_binary and ones.any() else None


def _run_ending_at(table: Table, flags: dict[int, np.ndarray], last: int) -> range:
    """The neighbouring columns up to `last` that have exactly one 1 in each complete row."""
    if last not in flags:
        return range(0)
    covered = np.zeros(len(table.lines), bool)
    incomplete = covered.copy()
    first = last
    while first in flags and not (covered & flags[first]).any():
        covered |= flags[first]
        incomplete |= table.columns[first].unusable
        run = range(first, last + 1)
        if (covered | incomplete).all():
            return run if len(run) > 1 and covered.sum() > 2 * len(run) else range(0)
        first -= 1
    return range(0)


def _joined(table: Table, run: range, flags: dict[int, np.ndarray], taken: set[str]) -> Column:
    """One column of text for a run: kind_oak and kind_pine make "kind", of oak and pine."""
    names = [table.columns[index].name for index in run]
    prefix = _shared_prefix(names) if table.columns[run[0]].is_named else ""
    values = [name.removeprefix(prefix) for name in names]
    stem = prefix.strip(" _-.=:")
    is_named = stem not in ("", "is")
    name = stem if is_named else "class"
    while name in taken:
        name += " (joined)"
    codes = np.full(len(table.lines), -1)
    for code, index in enumerate(run):
        codes[flags[index]] = code
    cells = pd.Series(pd.Categorical.from_codes(codes, values))
    return Column(name, cells, is_named=is_named, joined_from=tuple(run), is_text=True)


def _shared_prefix(names: list[str]) -> str:
    """The longest start that all names share, up to a separator or to their numbers."""
    ends = [found.end() for found in re.finditer(r"[ _.=:-]|[^\W\d](?=\d)", names[0])]
    for end in reversed(ends):
        if all(name.startswith(names[0][:end]) and len(name) > end for name in names):
            return names[0][:end]
    return ""

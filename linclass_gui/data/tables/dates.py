"""Recognise dates that are written as numbers: 45292, 20240101 or 1704067200."""

import numpy as np

from linclass_gui.data.tables.ids import is_measure
from linclass_gui.data.tables.table import Column
from linclass_gui.data.tables.words import DATE_ENDINGS, DATES, TIMES, words_of

_SERIALS = (36_526, 51_136)  # the years 2000 to 2039, in a spreadsheet's days
_SECONDS = (946_684_800, 2_208_988_800)  # the same years, in seconds from 1970


def is_date(column: Column) -> bool:
    """Whether a column of numbers holds dates. The vaguer its name, the more they must fit."""
    if column.numbers is None or not len(column.sample) or column.sample.min() < 3000:
        return False
    values, words = column.sample, words_of(column.name) or [""]
    if words[-1] in DATES or column.name.casefold().endswith(DATE_ENDINGS):
        return True
    if is_measure(column):
        return False
    if words[0] in DATES:
        return True
    if column.is_whole and column.distinct_count >= 5 and _are_calendar_days(values):
        return True
    if not TIMES.isdisjoint(words) or words[-1] in ("at", "on"):
        is_day = column.is_whole and _within(values, _SERIALS) and "time" not in words
        return is_day or _within(values, _SECONDS) or _within(values / 1000, _SECONDS)
    # A measurement near 45,000 seldom stays within a few hundred of it.
    return may_be_date(column) and column.distinct_count >= 10 and np.ptp(values) <= 2 * 366


def may_be_date(column: Column) -> bool:
    """Whether a column's values all fit recent dates, though its name does not say so."""
    if not column.is_whole or column.distinct_count < 3:
        return False
    fits = _within(column.sample, _SERIALS) or _within(column.sample, _SECONDS)
    return fits and not is_measure(column)


def stray_serial(column: Column) -> float | None:
    """A value such as 45415 among small ones, which a spreadsheet made of 3.5 as "3 May"."""
    if column.numbers is None or column.is_whole or np.median(column.sample) > 32:
        return None
    large = column.numbers[column.numbers > 1000]
    if len(large) and _within(large, _SERIALS) and not (large % 1).any():
        return float(large[0])
    return None


def _within(values: np.ndarray, ends: tuple[int, int]) -> bool:
    return bool(ends[0] <= values.min() and values.max() < ends[1])


def _are_calendar_days(values: np.ndarray) -> bool:
    """Whether every value reads as a year, a month and a day, as 20240131 does."""
    months, days = values // 100 % 100, values % 100
    return (
        _within(values, (19_000_000, 21_000_000))
        and _within(months, (1, 13))
        and _within(days, (1, 32))
    )

"""Have pandas parse the rows below a table's heading, with progress."""

import io
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise

import pandas as pd

from linclass_gui.base.progress import Progress
from linclass_gui.data.tables.dialect import SPACES, Dialect

_LONG = 4_000_000  # characters, from which a second thread pays

# Before 3.1, pandas misreads a float's last digit unless it is told to take its slower way.
_IS_OLD = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_EXACT_FLOATS = {"float_precision": "round_trip"} if _IS_OLD else {}


def parse_body(
    text: str,
    start: int,
    width: int,
    dialect: Dialect,
    decimal: str,
    kinds: object,
    progress: Progress,
    only: list[int] | None = None,
) -> pd.DataFrame:
    """Parse `text` from `start` on as `width` columns named "0", "1", …, or `only` some of them.

    A blank line is a row too.
    """
    header = dialect.delimiter.join(map(str, range(width))) + "\n"
    has_spaces = text.find(" ", start) >= 0

    def report() -> None:
        progress(1 - sum(feed.unread for feed in feeds) / len(text))

    def parse(feed: _Feed) -> list[pd.DataFrame]:
        with pd.read_csv(
            feed,
            sep=r"\s+" if dialect.delimiter == SPACES else dialect.delimiter,
            quotechar=dialect.quote,
            decimal=decimal,
            dtype=kinds,
            usecols=only or range(width),
            index_col=False,
            keep_default_na=False,
            na_values=[""],
            skipinitialspace=has_spaces,  # Skipping is slow even with nothing to skip.
            skip_blank_lines=False,  # so that a row's place is its line
            low_memory=False,
            **_EXACT_FLOATS,
            chunksize=max(2000, 400_000 // width),
        ) as chunks:
            return list(chunks)

    feeds = [_Feed(header, text, *part, report) for part in pairwise(_cuts(text, start, dialect))]
    with ThreadPoolExecutor() as threads:
        return pd.concat(chain(*threads.map(parse, feeds)), ignore_index=True)


def _cuts(text: str, start: int, dialect: Dialect) -> list[int]:
    """A long body is cut in two at a line's end, unless a quoted cell might span that."""
    middle = text.find("\n", (start + len(text)) // 2, -1) + 1
    if len(text) - start < _LONG or not middle or text.find(dialect.quote, start) >= 0:
        return [start, len(text)]
    return [start, middle, len(text)]


class _Feed(io.TextIOBase):
    """A header and then a part of `text`, handed over piece by piece instead of copied."""

    def __init__(
        self, header: str, text: str, start: int, end: int, report: Callable[[], None]
    ) -> None:
        self._header, self._text, self._end, self._report = header, text, end, report
        self.unread = end - start

    def read(self, size: int | None = -1) -> str:
        self._report()
        place = self._end - self.unread
        taken = min(size, self.unread) if size and size > 0 else self.unread
        piece = self._header + self._text[place : place + taken]
        self._header, self.unread = "", self.unread - taken
        return piece

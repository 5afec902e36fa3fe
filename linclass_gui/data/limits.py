"""How much data linclass takes, and reading a file no further than that."""

import gzip
import zlib
from pathlib import Path

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.inputs import note_input

MAX_ROWS = 5_000_000
MAX_FEATURES = 50_000
MAX_CLASSES = 1_000
MAX_BYTES = 2**30  # of a dataset's values in memory, and of a file once it is unpacked


def check_size(rows: int = 0, features: int = 0, classes: int = 0, value_bytes: int = 8) -> None:
    """Refuse data past the limits. Call it before allocating."""
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (features, MAX_FEATURES, "features"),
        (classes, MAX_CLASSES, "classes"),
    ):
        if count > limit:
            raise LinclassError(f"The data has {count:,} {what}; the limit is {limit:,}.")
    check_bytes(rows * features * value_bytes)


def most_rows(features: int) -> int:
    """The most rows that a table with this many features may have."""
    return min(MAX_ROWS, MAX_BYTES // (8 * max(1, features)))


def check_bytes(size: int) -> None:
    """Refuse data of more than MAX_BYTES."""
    if size > MAX_BYTES:
        raise LinclassError(
            f"The data takes more than the limit of {MAX_BYTES // 2**20:,} MB. Use a part of it."
        )


def read_bytes(path: Path) -> bytes:
    """The file's content, unpacked if it is gzipped."""
    note_input(path)
    path = path.expanduser()
    check_bytes(path.stat().st_size)
    with path.open("rb") as file:
        is_packed = file.peek(2)[:2] == b"\x1f\x8b"
        if path.is_file() and not is_packed:
            return file.read(path.stat().st_size)
        stream, parts = gzip.GzipFile(fileobj=file) if is_packed else file, []
        try:
            while part := stream.read(2**24):
                parts.append(part)
                check_bytes(sum(map(len, parts)))
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise LinclassError(f"It is cut short or damaged ({error}). Fetch it again.") from None
    return b"".join(parts)

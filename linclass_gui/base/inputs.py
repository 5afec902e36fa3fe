"""The files that this process has read data from, which nothing that it writes may replace."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from linclass_gui.base.errors import LinclassError

_inputs: set[Path] = set()


def note_input(path: str | os.PathLike[str]) -> None:
    """Protect a file, or all that a folder holds."""
    _inputs.add(Path(path).expanduser().absolute())


def read_input(path: Path, most_bytes: int) -> bytes:
    """The content of a small file, which is protected from then on."""
    note_input(path)
    with path.open("rb") as file:
        content = file.read(most_bytes + 1)
    if len(content) > most_bytes:
        limit = f"{most_bytes >> 20} MB" if most_bytes >> 20 else f"{most_bytes >> 10} kB"
        raise LinclassError(f"It is larger than the limit of {limit}.")
    return content


def check_not_input(path: str | os.PathLike[str]) -> None:
    target = Path(os.path.realpath(Path(path).expanduser()))
    if not os.path.exists(target):  # noqa: PTH110  (Path.exists raises on an overlong name)
        return
    places = [each.stat() for each in filter(os.path.exists, (target, *target.parents))]
    for source in list(_inputs):
        with suppress(OSError):  # The source may have been deleted since.
            if any(map(partial(os.path.samestat, source.stat()), places)):
                raise LinclassError(
                    f"Writing {path} would replace a file that linclass read. Choose another name."
                )

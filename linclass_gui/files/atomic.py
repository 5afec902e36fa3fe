"""Write a file so that a crash or a full disk leaves either the old one or the new one."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.inputs import check_not_input

FilePath = str | os.PathLike[str]


@contextmanager
def writing(path: FilePath) -> Iterator[BinaryIO]:
    check_not_input(path)
    target = Path(os.path.realpath(Path(path).expanduser()))
    draft = target.parent / f".linclass-{uuid.uuid4().hex}.tmp"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(None, "It is read-only, or not an ordinary file")
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        try:
            draft.replace(target)
        except PermissionError:  # as on Windows, while Excel shows the file
            advice = "If it is open in another program, close it there and try again."
            raise LinclassError(f"Cannot replace {path}. {advice}") from None
    except OSError as error:
        reason = error.strerror or error
        raise LinclassError(f"Cannot write {path}: {reason}. Choose another place.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: FilePath, text: str, encoding: str = "utf-8") -> None:
    with writing(path) as file:
        file.write(text.encode(encoding))

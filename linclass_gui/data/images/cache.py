"""The folders that keep downloaded files, which a whole lab may share."""

import hashlib
import os
from pathlib import Path
from uuid import uuid4

from platformdirs import user_cache_path


def cache_folders(name: str) -> list[Path]:
    """The folders that may hold the set `name`. A download goes into the last of them.

    The user's own cache stands behind a shared one that the user cannot write to.
    """
    own = user_cache_path("linclass") / name
    if not os.environ.get("LINCLASS_CACHE"):
        return [own]
    shared = Path(os.environ["LINCLASS_CACHE"]) / name
    return [shared] if _is_writable(shared) else [shared, own]


def is_intact(file: Path, sha256: str) -> bool:
    """Whether the file can be read and has this checksum."""
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest() == sha256
    except OSError:
        return False


def store(file: Path, content: bytes) -> None:
    """Write the file whole or not at all, with the permissions of any other new file."""
    unfinished = _spare_name(file.parent)  # `tempfile` would let only its owner read it.
    try:
        unfinished.write_bytes(content)
        unfinished.replace(file)
    finally:
        unfinished.unlink(missing_ok=True)


def _is_writable(folder: Path) -> bool:
    """Whether the folder takes a new file, or could be made. On Windows only a trial tells."""
    try:
        while not folder.exists() and folder != folder.parent:
            folder = folder.parent
        trial = _spare_name(folder)
        trial.touch()
        trial.unlink()
    except OSError:
        return False
    return True


def _spare_name(folder: Path) -> Path:
    return folder / f".{uuid4().hex}.part"

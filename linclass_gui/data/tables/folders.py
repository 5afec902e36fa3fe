"""Tell by their names which of some tables are for training, for validation and for testing."""

import re
from collections.abc import Iterable
from pathlib import Path

from linclass_gui.base.errors import LinclassError, about
from linclass_gui.data.dataset import SETS
from linclass_gui.data.images.formats import is_archive, is_cifar, is_idx, is_picture
from linclass_gui.data.names import quoted

_WORDS = ("train(ing)?", "val|valid|validation|dev", "test(ing)?")  # for each of the SETS


def holds_images(path: Path) -> bool:
    return any(is_kind(path) for is_kind in (Path.is_dir, is_idx, is_cifar, is_archive, is_picture))


def tables_by_set(paths: Iterable[Path]) -> dict[str, Path]:
    """The table for each of the `SETS` that has one. Without one for training, there are none."""
    visible = sorted(path for path in paths if not path.name.startswith((".", "~$")))
    found: dict[str, Path] = {}
    for name, words in zip(SETS, _WORDS, strict=True):
        pattern = re.compile(rf"(?<![a-z])({words})(set|data)?(?![a-z])", re.IGNORECASE)
        files = [path for path in visible if pattern.search(path.name) and not _is_other(path)]
        if name == "training" and (not files or any(map(holds_images, files))):
            return {}
        if len(files) > 1:
            names = quoted(path.name for path in files)
            raise LinclassError(f"{names} could each be the {name} table. Open one of them.")
        if files:
            found[name] = files[0]
            visible.remove(files[0])
    return found


def tables_in(source: Path | str) -> dict[str, Path]:
    """A folder's table for each set that has one. A file, or pasted text, holds no such tables."""
    if not (isinstance(source, Path) and source.expanduser().is_dir()):
        return {}
    with about(source):
        folder = source.expanduser()
        tables = tables_by_set(folder.iterdir())
        has_pictures = tables and any(map(is_picture, folder.glob("*/*")))  # as class folders have
        return {} if has_pictures else tables


def _is_other(path: Path) -> bool:
    """Whether it is code, a document or a saved run, such as train.py."""
    return path.suffix.lower() in (".py", ".ipynb", ".m", ".r", ".md", ".pdf", ".log", ".linclass")

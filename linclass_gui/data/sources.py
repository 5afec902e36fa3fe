"""Turn a source, which is a built-in name or a path, into a dataset."""

import os
from pathlib import Path

from linclass_gui.base.errors import LinclassError, about
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.data.builtin import BUNDLED, GENERATORS, generate, read_bundled
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.downloads import DOWNLOADS, load_download
from linclass_gui.data.images.formats import (
    is_cifar,
    is_idx,
    is_picture,
    read_cifar,
    read_idx,
    subfolders,
)
from linclass_gui.data.names import Choice, Choices, folded
from linclass_gui.data.tables.folders import holds_images, tables_in

TITLES = {
    name: entry.title for group in (BUNDLED, GENERATORS, DOWNLOADS) for name, entry in group.items()
}

Source = str | os.PathLike[str]


def load(
    source: Source,
    *,
    label: Choice | None = None,
    features: Choices | None = None,
    classes: Choices | None = None,
    encoding: str | None = None,
    sheet: Choice | None = None,
    size: int | None = None,
    noise: float | None = None,
    seed: int | None = None,
    progress: Progress = unwatched,
    header_row: int | None = None,
    test: Source | None = None,
    validation: Source | None = None,
    missing: str = "drop",
) -> Dataset:
    """Load a built-in dataset by name, or a table or images from a path. Read its `notes` too.

    Naming a set that must be downloaded, such as "mnist", agrees to the download.
    `label`, `features`, `classes` and `sheet` choose by name, or by number from 1.
    Features and classes keep the order given; of two classes, the second is the positive one.
    `features` may also be "all", or hold ranges such as "2-9".
    `header_row` is the line of a table's header, from 1, or 0 if it has none.
    `test` and `validation` are tables that are read as the source is. A folder may hold all three.
    A row that lacks a number is left out, unless `missing` is "fill": with the training rows' mean.
    `size`, `noise` and `seed` shape a generated set.
    """
    name = built_in_name(source)
    if name not in GENERATORS and (size, noise, seed) != (None, None, None):
        raise LinclassError(f"Size, noise and seed shape only these sets: {', '.join(GENERATORS)}.")
    if is_table(source):
        # pandas takes a while to load.
        from linclass_gui.data.tables.conversion import to_dataset
        from linclass_gui.data.tables.formats import read_table
        from linclass_gui.data.tables.held_out import with_files
        from linclass_gui.data.tables.roles import guess_roles
        from linclass_gui.data.tables.table import ReadOptions

        table = read_table(Path(source), ReadOptions(encoding, sheet, header_row), progress)
        with about(source):
            data = to_dataset(table, guess_roles(table, label, features), missing)
        named = held_out_files(validation, test)
        return with_files(data.narrowed(classes=classes), Path(source), named, header_row, progress)
    if (test, validation, missing) != (None, None, "drop"):
        raise LinclassError(
            "Only a table's file can have a test file, a validation file, or gaps to fill."
        )
    if (encoding, sheet, header_row) != (None, None, None):
        raise LinclassError(
            "An encoding, a sheet or a header row can be chosen only for a table's file."
        )
    if name is None:
        data = _read_images(Path(source).expanduser(), progress)
    elif name in DOWNLOADS:
        data = load_download(name, progress)
    else:
        data = generate(name, size, noise, seed) if name in GENERATORS else read_bundled(name)
    if label is not None and folded(label) != data.label_name:
        raise LinclassError(f"The label of {source} is its {data.label_name}, not “{label}”.")
    return data.narrowed(features, classes)


def held_out_files(validation: Source | None, test: Source | None) -> dict[str, Path]:
    """The validation and test files that the user named, by the name of their set."""
    files = {"validation": validation, "test": test}
    given = {name: file for name, file in files.items() if file is not None}
    for name, file in given.items():
        if not is_table(file) or Path(file).is_dir():
            raise LinclassError(f"The {name} set must be a table's file, which {file} is not.")
    return {name: Path(file) for name, file in given.items()}


def built_in_name(source: Source) -> str | None:
    """The name of the built-in set that the source is, or None if it is a path."""
    if not isinstance(source, str | os.PathLike):
        raise LinclassError("A source is a name or a path. For arrays, use Dataset.from_arrays.")
    return folded(source) if isinstance(source, str) and folded(source) in TITLES else None


def is_table(source: Source) -> bool:
    """Whether it is a table's file, or a folder of them. What `load` cannot take is refused."""
    if built_in_name(source):
        return False
    path = Path(source).expanduser()
    if not os.path.exists(path):  # noqa: PTH110  (Path.exists raises on an overlong name)
        raise LinclassError(
            f"There is no file or built-in dataset “{source}”. "
            f"Those built in are {', '.join(TITLES)}."
        )
    if path.suffix.lower() == ".linclass":
        raise LinclassError(f"{source} is a saved run. Open it with open_run.")
    return bool(tables_in(path)) or not holds_images(path)


def _read_images(path: Path, progress: Progress) -> Dataset:
    """The images in a file or a folder, of whichever kind they are."""
    if is_picture(path):
        raise LinclassError(
            f"{path.name} is one picture. Open a folder that has a folder of them for each class."
        )
    with about(path):
        files = list(path.iterdir()) if path.is_dir() else [path]
    if any(map(is_idx, files)):
        return read_idx(path, progress)
    if not path.is_dir() or any(map(is_cifar, files)):
        return read_cifar(path, progress)
    from linclass_gui.data.images.pictures import read_folders  # Pillow takes a while to load.

    with about(path):
        inner = subfolders(path)
        if len(inner) != 1 or inner[0].is_symlink() or any(map(is_picture, inner[0].iterdir())):
            return read_folders(path, progress)
    return _read_images(inner[0], progress)  # Unpacking often leaves one folder inside another.

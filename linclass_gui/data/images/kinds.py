"""Tell which kind of images a path holds, and read them."""

from pathlib import Path

from linclass_gui.base.errors import LinclassError, about
from linclass_gui.base.inputs import note_input
from linclass_gui.base.progress import Progress
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.images.cifar import is_archive, is_cifar, read_cifar
from linclass_gui.data.images.idx import is_idx, read_idx
from linclass_gui.data.images.suffixes import is_picture


def holds_images(path: Path) -> bool:
    return path.is_dir() or any(test(path) for test in (is_idx, is_cifar, is_archive, is_picture))


def read_images(path: Path, progress: Progress) -> Dataset:
    from linclass_gui.data.images.folders import read_folders, subfolders  # These load Pillow.

    if is_picture(path):
        raise LinclassError(
            f"{path.name} is one picture. Open a folder that has a folder of them for each class."
        )
    with about(path):
        # Unpacking often leaves one folder inside another.
        while path.is_dir() and len(inner := subfolders(path)) == 1 and not _has_data(path):
            if any(map(is_picture, inner[0].iterdir())) or inner[0].is_symlink():
                break
            path = inner[0]
        files = list(path.iterdir()) if path.is_dir() else [path]
    for file in filter(holds_images, files):
        if not is_picture(file):  # One that lies loose in the folder is not read.
            note_input(file)
    if any(map(is_idx, files)):
        return read_idx(path, progress)
    if not path.is_dir() or any(map(is_cifar, files)):
        return read_cifar(path, progress)
    with about(path):
        return read_folders(path, progress)


def _has_data(folder: Path) -> bool:
    return any(is_idx(file) or is_cifar(file) for file in folder.iterdir())

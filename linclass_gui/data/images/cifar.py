"""CIFAR's binary version: records of one or two labels, then 32×32 red, green and blue planes."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import numpy as np

from linclass_gui.base.errors import LinclassError, about
from linclass_gui.base.progress import Progress
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.images.pixels import image_dataset
from linclass_gui.data.limits import check_bytes, read_bytes

PIXELS = 3 * 32 * 32
_RECORDS = re.compile(r"(data_batch_\d+|test_batch|train|test)\.bin")
_NAMES = ("batches.meta.txt", "fine_label_names.txt")
_PICKLED = re.compile(r"data_batch_\d+|test_batch|batches\.meta|meta")


def is_cifar(path: Path) -> bool:
    named = _RECORDS.fullmatch(path.name) or _PICKLED.fullmatch(path.name) or path.name in _NAMES
    return bool(named) and path.is_file()


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith((".tar.gz", ".tgz", ".tar"))


def read_cifar(path: Path, progress: Progress) -> Dataset:
    """From the archive, the unpacked folder, or any file in that folder."""
    path = path.parent if is_cifar(path) else path
    with about(path):
        batches, names = {}, []
        for name, content in (_in_folder if path.is_dir() else _in_archive)(path, progress):
            if name in _NAMES:
                names = content.decode(errors="replace").split()
                continue
            size = PIXELS + (1 if "batch" in name else 2)  # CIFAR-100 has a coarse label first.
            if len(content) % size:
                raise LinclassError(
                    f"{name} is cut short: it is not whole records of {size:,} bytes."
                )
            batches[name] = np.frombuffer(content, np.uint8).reshape(-1, size)
        if not batches:
            raise LinclassError(
                "It holds none of CIFAR's .bin files. Unpack any other archive first."
            )
        order = sorted(batches, key=lambda name: (name.startswith("test"), name))
        labels = np.concatenate([batches[name][:, -PIXELS - 1] for name in order])
        is_test = np.concatenate([np.full(len(batches[name]), "test" in name) for name in order])
        if names and labels.max(initial=0) >= len(names):
            raise LinclassError(
                f"It has the label {labels.max()}, but only {len(names)} class names."
            )
        images, filled = np.empty((len(labels), 32, 32, 3), np.uint8), 0
        for name in order:
            planes = batches.pop(name)[:, -PIXELS:].reshape(-1, 3, 32, 32)
            for channel in range(3):
                progress(None)
                images[filled : filled + len(planes), :, :, channel] = planes[:, channel]
            filled += len(planes)
        return image_dataset(
            path.resolve().name, images, np.array(names)[labels] if names else labels, is_test
        )


def _is_wanted(name: str) -> bool:
    if _PICKLED.fullmatch(name):
        raise LinclassError(
            "This is CIFAR's Python version, whose pickles could run code when opened. Use the "
            "binary version, cifar-10-binary.tar.gz or cifar-100-binary.tar.gz, from "
            "https://www.cs.toronto.edu/~kriz/cifar.html."
        )
    return name in _NAMES or bool(_RECORDS.fullmatch(name))


def _in_folder(folder: Path, progress: Progress) -> Iterator[tuple[str, bytes]]:
    files = sorted(file for file in folder.iterdir() if file.is_file())
    files = [
        f for f in files if f.suffix in (".bin", ".txt")
    ] or files  # Both versions may be there.
    files = [file for file in files if _is_wanted(file.name)]
    check_bytes(sum(file.stat().st_size for file in files))
    for done, file in enumerate(files):
        progress(done / len(files))
        yield file.name, file.read_bytes() if file.suffix == ".bin" else read_bytes(file)


def _in_archive(path: Path, progress: Progress) -> Iterator[tuple[str, bytes]]:
    """Members are read into memory and never unpacked, so their paths cannot do harm."""
    import tarfile  # It takes a while to load.

    try:
        with path.open("rb") as file, tarfile.open(fileobj=file) as archive:
            total = 0
            for member in archive:
                check_bytes(total := total + member.size)
                name = PurePosixPath(member.name).name
                if member.isfile() and _is_wanted(name) and (stream := archive.extractfile(member)):
                    progress(file.tell() / path.stat().st_size)
                    yield name, stream.read()
    except (tarfile.TarError, EOFError, zlib.error):
        raise LinclassError("The archive is cut short or damaged. Fetch it again.") from None

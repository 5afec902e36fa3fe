"""Tell files of images by their names, and read MNIST's and CIFAR's, which need no Pillow."""

import math
import re
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import numpy as np

from linclass_gui.base.errors import LinclassError, about
from linclass_gui.base.inputs import note_input
from linclass_gui.base.progress import Progress
from linclass_gui.data.dataset import TEST, Dataset, image_dataset
from linclass_gui.data.limits import check_bytes, check_size, read_bytes


def entries(folder: Path) -> list[Path]:
    """What a folder holds, in the same order on every system. Windows sorts paths without case."""
    return sorted(folder.iterdir(), key=lambda path: path.name)


def subfolders(folder: Path) -> list[Path]:
    """The folders in `folder` that are not hidden."""
    return [p for p in entries(folder) if p.is_dir() and not p.name.startswith((".", "__"))]


_READ = """
    .apng .avif .avifs .blp .bmp .cur .dcx .dds .dib .fits .gif .icns .ico .j2c .j2k .jfif .jp2 .jpc
    .jpe .jpeg .jpf .jpg .jpx .mpo .msp .pbm .pcd .pcx .pfm .pgm .png .pnm .ppm .psd .pxr .qoi .ras
    .rgb .rgba .sgi .tga .tif .tiff .webp .xbm .xpm
"""
_NOT_READ = """
    .ai .arw .cr2 .cr3 .dcm .dicom .dng .emf .eps .exr .hdr .heic .heif .hif .jxl .jxr .nef .orf
    .pam .pef .raf .rw2 .srw .svg .svgz .wmf .xcf
"""
READABLE_SUFFIXES = tuple(_READ.split())
UNREADABLE_SUFFIXES = frozenset(_NOT_READ.split())  # of formats that Pillow does not decode
PICTURE_SUFFIXES = UNREADABLE_SUFFIXES.union(READABLE_SUFFIXES)


def is_picture(path: Path) -> bool:
    """Whether the file is named as a picture, be it one that can be read or not."""
    return (
        path.suffix.lower() in PICTURE_SUFFIXES and not path.name.startswith(".") and path.is_file()
    )


# MNIST's IDX files: a big-endian header of counts, then one byte for each pixel or label

_FASHION = "T-shirt,trouser,pullover,dress,coat,sandal,shirt,sneaker,bag,ankle boot"


def is_idx(path: Path) -> bool:
    return bool(re.search(r"idx[13]([-.]ubyte|(\.gz)?$)", path.name, re.I)) and path.is_file()


def read_idx(path: Path, progress: Progress) -> Dataset:
    """Every pair of images and labels in a folder, or the pair that one file belongs to."""
    folder = path if path.is_dir() else path.parent
    pairs: dict[str, dict[bool, Path]] = {}
    for file in filter(is_idx, entries(folder)):
        if not file.name.startswith(".") and (path == folder or _stem(file) == _stem(path)):
            pairs.setdefault(_stem(file), {}).setdefault("idx3" in file.name.lower(), file)
    images, labels, is_test = list[np.ndarray](), [], []
    for stem in sorted(pairs, key=_is_test):
        progress(len(images) / len(pairs))
        if len(pair := pairs[stem]) < 2:
            ((is_images, file),) = pair.items()
            other = "labels (…-labels-idx1-ubyte)" if is_images else "images (…-images-idx3-ubyte)"
            raise LinclassError(f"{file} needs its file of {other} in the same folder.")
        images.append(_read_array(pair[True], 3))
        labels.append(_read_array(pair[False], 1))
        is_test.append(np.full(len(labels[-1]), _is_test(stem)))
        if len(images[-1]) != len(labels[-1]) or images[-1].shape[1:] != images[0].shape[1:]:
            raise LinclassError(
                f"{pair[True]} has {len(images[-1]):,} images, which do not match its "
                f"{len(labels[-1]):,} labels, or are of another size than the rest."
            )
        check_size(sum(map(len, images)), math.prod(images[0].shape[1:]), value_bytes=1)
    if not images:
        raise LinclassError(f"{path} has no IDX files that can be read.")
    y, notes, name = np.concatenate(labels), [], folder.resolve().name
    # The files are named as MNIST's are, so only the folder can tell.
    if "fashion" in f"{name} {path.name}".lower() and y.max(initial=0) < 10:
        y = np.array(_FASHION.split(","))[y]
        notes.append("By its folder's name, the classes are Fashion-MNIST's.")
    with about(path):
        pixels = np.concatenate(images)[..., None]
        return image_dataset(f"{name} (local)", pixels, y, TEST * np.concatenate(is_test), notes)


def _stem(file: Path) -> str:
    """What the names of a file of images and of its labels share, such as "train"."""
    return re.sub(r"images?|labels?|idx[13]|ubyte|\.gz$|[-._]", "", file.name.lower())


def _is_test(stem: str) -> bool:
    return "t10k" in stem or "test" in stem


def _read_array(file: Path, dimensions: int) -> np.ndarray:
    with about(file):
        content, start = read_bytes(file), 4 + 4 * dimensions
        if content[:4] != bytes([0, 0, 8, dimensions]) or len(content) < start:
            raise LinclassError("It does not begin as an IDX file of bytes does.")
        shape = np.frombuffer(content, ">u4", dimensions, 4).tolist()
        check_size(shape[0], math.prod(shape[1:]), value_bytes=1)
        if len(content) - start != math.prod(shape) or not all(shape):
            raise LinclassError(
                f"Its header promises {math.prod(shape):,} bytes, but {len(content) - start:,} "
                "follow. It is cut short or damaged; fetch it again."
            )
        return np.frombuffer(content, np.uint8, offset=start).reshape(shape)


# CIFAR's binary version: records of one or two labels, then 32×32 red, green and blue planes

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
        classes = np.array(names)[labels] if names else labels
        return image_dataset(path.resolve().name, images, classes, TEST * is_test)


def _is_wanted(name: str) -> bool:
    """Whether a file holds records or class names. A pickled one is refused."""
    if _PICKLED.fullmatch(name):
        raise LinclassError(
            "This is CIFAR's Python version, whose pickles could run code when opened. Use the "
            "binary version, cifar-10-binary.tar.gz or cifar-100-binary.tar.gz, from "
            "https://www.cs.toronto.edu/~kriz/cifar.html."
        )
    return name in _NAMES or bool(_RECORDS.fullmatch(name))


def _in_folder(folder: Path, progress: Progress) -> Iterator[tuple[str, bytes]]:
    """The name and content of each of CIFAR's files in a folder."""
    files = [file for file in entries(folder) if file.is_file()]
    binary = [file for file in files if file.suffix in (".bin", ".txt")]
    files = [file for file in binary or files if _is_wanted(file.name)]  # Both may be there.
    check_bytes(sum(file.stat().st_size for file in files))
    for done, file in enumerate(files):
        progress(done / len(files))
        note_input(file)
        yield file.name, file.read_bytes() if file.suffix == ".bin" else read_bytes(file)


def _in_archive(path: Path, progress: Progress) -> Iterator[tuple[str, bytes]]:
    """The name and content of each of CIFAR's files in an archive. None is written to disk."""
    import tarfile  # It takes a while to load.

    note_input(path)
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

"""MNIST's IDX files: a big-endian header of counts, then one byte a pixel or a label."""

import math
import re
from pathlib import Path

import numpy as np

from linclass_gui.base.errors import LinclassError, about
from linclass_gui.base.progress import Progress
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.images.pixels import image_dataset
from linclass_gui.data.limits import check_size, read_bytes

FASHION = np.array(
    [
        "T-shirt",
        "trouser",
        "pullover",
        "dress",
        "coat",
        "sandal",
        "shirt",
        "sneaker",
        "bag",
        "ankle boot",
    ]
)


def is_idx(path: Path) -> bool:
    return bool(re.search(r"idx[13]([-.]ubyte|(\.gz)?$)", path.name, re.I)) and path.is_file()


def read_idx(path: Path, progress: Progress) -> Dataset:
    """Every pair of images and labels in a folder, or the pair that one file belongs to."""
    folder = path if path.is_dir() else path.parent
    pairs: dict[str, dict[bool, Path]] = {}
    for file in filter(is_idx, sorted(folder.iterdir())):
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
    if "fashion" in f"{name} {path.name}".lower() and y.max(initial=0) < len(FASHION):
        y, notes = FASHION[y], ["By its folder's name, the classes are Fashion-MNIST's."]
    with about(path):
        pixels = np.concatenate(images)[..., None]
        return image_dataset(f"{name} (local)", pixels, y, np.concatenate(is_test), notes)


def _stem(file: Path) -> str:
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

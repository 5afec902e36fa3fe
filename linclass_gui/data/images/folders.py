"""A folder of images for each class, with or without train/ and test/ above them."""

import math
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from linclass_gui.data.dataset import Dataset
from linclass_gui.data.images.kinds import is_picture
from linclass_gui.data.images.pixels import image_dataset
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import folded, listed
from linclass_gui.errors import LinclassError
from linclass_gui.numerals import counted
from linclass_gui.progress import Progress

MOST_VALUES = 3 * 64 * 64  # in one image; larger ones are scaled down
MOST_PIXELS = 80_000_000  # in a file
_FORMATS = ("PNG", "JPEG", "PPM", "BMP", "GIF", "WEBP")
_TRAINING, _TEST = ("train", "training"), ("test", "testing", "val", "valid", "validation")
# What Pillow raises for a damaged file.
_UNREADABLE = (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError)


def subfolders(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.is_dir() and not p.name.startswith((".", "__")))


def read_folders(root: Path, progress: Progress) -> Dataset:
    files, notes = _find_files(root)
    check_size(rows=len(files))
    kinds = {}
    for done, file in enumerate(files):
        progress(0.2 * done / len(files))
        try:
            with _open(file) as image:
                kinds[file] = image.size, Image.getmodebase(image.mode) == "L"
        except _UNREADABLE:
            continue
    if not kinds:
        raise LinclassError(
            "It has no images that can be read. Put the PNG, JPEG or PGM files of each class in "
            "a folder named after the class."
        )
    sizes, greys = zip(*kinds.values(), strict=True)
    (width, height), channels = Counter(sizes).most_common(1)[0][0], 1 if all(greys) else 3
    shrink = min(1, math.sqrt(MOST_VALUES / (width * height * channels)))
    shape = max(1, int(height * shrink)), max(1, int(width * shrink)), channels
    check_size(len(kinds), math.prod(shape), value_bytes=1)
    images, read = np.empty((len(kinds), *shape), np.uint8), list[Path]()
    for done, file in enumerate(kinds):
        progress(0.2 + 0.8 * done / len(kinds))
        try:
            images[len(read)] = fitted(open_picture(file, shape), shape)
            read.append(file)
        except LinclassError:
            continue
    if resized := sum(size != (shape[1], shape[0]) for size in sizes):
        notes.append(f"Cropped and scaled {counted(resized, 'image')} to {shape[1]}×{shape[0]}.")
    if any(greys) and not all(greys):
        notes.append(f"Read {counted(sum(greys), 'grey image')} as colour, like the others.")
    if lost := [file.relative_to(root).as_posix() for file in sorted(set(files) - set(read))]:
        notes.insert(0, f"Left out {counted(len(lost), 'unreadable file')}: {listed(lost, 5)}.")
    labels, is_test = (
        np.array([file.parent.name for file in read]),
        np.array([files[f] for f in read], bool),
    )
    data = image_dataset(root.resolve().name, images[: len(read)], labels, is_test, notes)
    return replace(data, dropped_rows=len(lost))


def open_picture(file: Path, shape: tuple[int, int, int]) -> Image.Image:
    """Upright, opaque and in the colours of `shape`, and at least as large as that if it can be."""
    try:
        with _open(file) as opened:
            opened.draft(None, (4 * shape[1], 4 * shape[0]))  # A JPEG can be decoded small.
            image = ImageOps.exif_transpose(opened)
        if image.mode.startswith("I"):  # 16 bits, which `convert` would clip and not scale
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        if image.has_transparency_data:
            image = Image.alpha_composite(
                Image.new("RGBA", image.size, "white"), image.convert("RGBA")
            )
        return image.convert("L" if shape[2] == 1 else "RGB")
    except _UNREADABLE as error:
        raise LinclassError(f"{file.name} is not a picture that can be read: {error}.") from None


def fitted(image: Image.Image, shape: tuple[int, int, int]) -> np.ndarray:
    size = shape[1], shape[0]
    return np.asarray(image if image.size == size else ImageOps.fit(image, size)).reshape(shape)


def _open(file: Path) -> Image.Image:
    image = Image.open(file, formats=_FORMATS)
    if image.width * image.height > MOST_PIXELS:
        image.close()
        raise ValueError(f"it has more than {MOST_PIXELS:,} pixels")
    return image


def _find_files(root: Path) -> tuple[dict[Path, bool], list[str]]:
    """Whether each image is a test one, and notes."""
    named = {folded(folder.name): folder for folder in subfolders(root)}
    training, test = ([named[n] for n in names if n in named][:1] for names in (_TRAINING, _TEST))
    if not (training and subfolders(training[0])):  # Then "train" is a class, as of vehicles.
        training, test = [root], []
    files = {
        file: part in test
        for part in (*training, *test)
        for folder in subfolders(part)
        for file in sorted(folder.iterdir())
        if is_picture(file)
    }
    unused = [f.name for f in named.values() if f not in (*training, *test) and training != [root]]
    return files, [f"Did not read the folders {listed(unused)}."] * bool(unused)

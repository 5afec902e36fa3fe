"""Read pictures as a viewer would show them, and a folder of them for each class as a dataset."""

import math
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageFile, ImageOps, UnidentifiedImageError

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.inputs import note_input
from linclass_gui.base.numerals import counted
from linclass_gui.base.progress import Progress
from linclass_gui.data.dataset import TRAINING, Dataset, image_dataset
from linclass_gui.data.images.formats import (
    PICTURE_SUFFIXES,
    READABLE_SUFFIXES,
    UNREADABLE_SUFFIXES,
    entries,
    is_picture,
    subfolders,
)
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import folded, listed

ImageShape = tuple[int, int, int]  # height, width and channels

MOST_PIXELS = 80_000_000  # in a file
# Pillow would run an EPS file as a program, and it recognises the others but cannot decode them.
_AVOIDED = ("EPS", "BUFR", "GRIB", "HDF5", "MPEG", "WMF")
_SIDEWAYS = (5, 6, 7, 8)  # the EXIF orientations that swap width and height

# Pillow keeps only the high byte of 16-bit colour. Told the opposite byte order, it keeps the low.
_OPPOSITE = {"B": "L", "L": "B", "N": "B" if sys.byteorder == "little" else "L"}
_LOW_BYTE_LAYOUTS = {
    f"{bands};16{order}": f"{bands};16{opposite}"
    for bands in ("RGB", "RGBA", "RGBX")
    for order, opposite in _OPPOSITE.items()
}
_GREY_AND_ALPHA = "LA;16B"  # It has no opposite, but read as RGBA its low byte of grey is green.
_LOW_BYTE_LAYOUTS[_GREY_AND_ALPHA] = "RGBA"


@dataclass(frozen=True)
class ValueRange:
    """The darkest and brightest of some pixels' values, or those that become black and white."""

    low: float
    high: float
    floats: bool


@dataclass(frozen=True)
class PictureInfo:
    """What must be known of every picture in a set before any of them is scaled."""

    size: tuple[int, int]  # width and height, when upright
    grey: bool
    span: ValueRange | None  # of its values, if they have more than 8 bits
    has_frames: bool


def _inspect(file: Path) -> PictureInfo:
    with _opened(file) as image:
        deep = _is_deep(image)
        grey = Image.getmodebase(image.mode) == "L" or _layout(image) == _GREY_AND_ALPHA
        # A photo's preview and a drawing's layers count as frames, but are not other pictures.
        has_frames = getattr(image, "is_animated", False) and image.format not in ("MPO", "PSD")
        size = (image.height, image.width) if _is_sideways(image) else image.size
        span = _value_range(_deep_values(file, image)) if deep else None
        return PictureInfo(size, grey, span, has_frames)


def open_picture(file: Path, shape: ImageShape, scale: ValueRange | None = None) -> Image.Image:
    """The picture in the colours of `shape`, and at least as large as that if it can be.

    `scale` gives black and white for a picture of more than 8 bits, which else has its own.
    """
    height, width, channels = shape
    with _opened(file) as opened:
        deep = _is_deep(opened)
        wanted = (4 * height, 4 * width) if _is_sideways(opened) else (4 * width, 4 * height)
        opened.draft(None, wanted)  # A JPEG can be decoded small.
        image = ImageOps.exif_transpose(opened)
        if deep:
            values = _deep_values(file, opened)
            shallow = Image.fromarray(
                _as_bytes(values, scale or _common_scale([_value_range(values)]))
            )
            if image.mode == "RGBA":
                shallow.putalpha(image.getchannel("A"))
            image = shallow
        if image.has_transparency_data:
            paper = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(paper, image.convert("RGBA"))
        return image.convert("L" if channels == 1 else "RGB")


def fitted(image: Image.Image, shape: ImageShape) -> np.ndarray:
    """The middle of the picture, cropped and scaled to `shape`."""
    size = shape[1], shape[0]
    return np.asarray(image if image.size == size else ImageOps.fit(image, size)).reshape(shape)


@contextmanager
def _opened(file: Path) -> Iterator[ImageFile.ImageFile]:
    """Open a picture by its content, and name the file in any error that decoding it causes."""
    try:
        with file.open("rb") as stream, Image.open(stream, formats=_formats()) as image:
            if image.width * image.height > MOST_PIXELS:
                raise ValueError(f"it has more than {MOST_PIXELS:,} pixels")
            if image.format == "TIFF" and file.suffix.lower() in UNREADABLE_SUFFIXES:
                raise UnidentifiedImageError  # Of a camera's raw file, Pillow sees a thumbnail.
            yield image
    except LinclassError:
        raise
    except UnidentifiedImageError:
        suffix = file.suffix.lower()
        kind = (
            f"in the {suffix[1:].upper()}" if suffix in UNREADABLE_SUFFIXES else "damaged, or in a"
        )
        raise LinclassError(
            f"{file.name} is {kind} format that linclass cannot read. Save it as PNG or JPEG."
        ) from None
    except Exception as error:  # Each of Pillow's decoders has its own errors for a damaged file.
        raise LinclassError(f"{file.name} is not a picture that can be read: {error}.") from None


@cache
def _formats() -> list[str]:
    Image.preinit()  # This puts the common formats first.
    Image.init()
    return [name for name in Image.ID if name not in _AVOIDED]


def _is_sideways(image: Image.Image) -> bool:
    """Whether the picture's width and height swap when it is turned upright."""
    if image.format == "TIFF":  # Pillow has swapped them already.
        return False
    return image.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS


def _is_deep(image: ImageFile.ImageFile) -> bool:
    """Whether a picture that is not yet decoded has more than 8 bits a value."""
    return image.mode.startswith(("I", "F")) or _layout(image) in _LOW_BYTE_LAYOUTS


def _layout(image: ImageFile.ImageFile) -> str:
    """Pillow's name for how a PNG or TIFF stores a pixel. It is forgotten after decoding."""
    if image.format not in ("PNG", "TIFF") or not image.tile:
        return ""
    arguments = image.tile[0].args
    return str(arguments[0] if isinstance(arguments, tuple) else arguments)


def _deep_values(file: Path, image: Image.Image) -> np.ndarray:
    """The upright picture's values in full: (height, width), or (height, width, 3) in colour."""
    values = np.asarray(ImageOps.exif_transpose(image))
    if values.ndim == 2:
        return values
    with _opened(file) as again:
        layout = _layout(again)
        wanted = _LOW_BYTE_LAYOUTS[layout]
        again.tile = [
            tile._replace(args=(wanted, *tile.args[1:]) if isinstance(tile.args, tuple) else wanted)
            for tile in again.tile
        ]
        low = np.asarray(ImageOps.exif_transpose(again))
    high = values.astype(np.uint16) * 256
    if layout == _GREY_AND_ALPHA:
        return high[:, :, 0] + low[:, :, 1]
    return high[:, :, :3] + low[:, :, :3]


# Pixels of more than 8 bits, or of floats

# Cameras and scanners often put 10, 12 or 14 bits in a file that has room for 16.
_WHITES = tuple(2**bits - 1 for bits in (8, 10, 12, 14, 16))
_FEWEST_SHADES = 32  # Values that would be left with fewer are stretched.


def _value_range(values: np.ndarray) -> ValueRange:
    """The range of the finite values."""
    floats = values.dtype.kind == "f"
    finite = values[np.isfinite(values)] if floats else values
    if not finite.size:
        return ValueRange(0, 0, floats)
    return ValueRange(float(finite.min()), float(finite.max()), floats)


def _common_scale(spans: Sequence[ValueRange]) -> ValueRange:
    """One black and one white for all these pictures, so that a dim one stays dimmer."""
    low, high = min(span.low for span in spans), max(span.high for span in spans)
    floats = spans[0].floats
    whites = (1, *_WHITES) if floats else _WHITES
    if low < 0 or high > whites[-1]:
        if low == high:
            low, high = min(low, 0), max(high, 0)
        return ValueRange(low, high, floats)
    white = next(white for white in whites if high <= white)
    loses_detail = floats or white > 255
    if loses_detail and 0 < 255 * (high - low) / white < _FEWEST_SHADES:
        return ValueRange(low, high, floats)
    return ValueRange(0, white, floats)


def _as_bytes(values: np.ndarray, scale: ValueRange) -> np.ndarray:
    """The values from 0 to 255. One that is not a number becomes black."""
    shades = values.astype(float)
    shades -= scale.low
    shades *= 255 / (scale.high - scale.low)
    np.nan_to_num(shades, copy=False)
    return shades.clip(0, 255, out=shades).round(out=shades).astype(np.uint8)


# A folder for each class, with or without train/ and test/ above them

MOST_VALUES = 3 * 64 * 64  # in one image; larger ones are scaled down
_FOLDERS = ("train", "training"), ("val", "valid", "validation"), ("test", "testing")  # of the SETS
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "icon")  # what file managers leave in a folder
_NOTABLE_CROP = 0.1  # the share of a picture


def read_folders(root: Path, progress: Progress) -> Dataset:
    """The pictures under `root`, with a note of whatever was changed or left out."""
    for folder in subfolders(root):
        note_input(folder)
    files, layout_notes = _find_files(root)
    check_size(rows=len(files))
    infos = {}
    for done, file in enumerate(files):
        progress(0.2 * done / len(files))
        with suppress(LinclassError):
            infos[file] = _inspect(file)
    if not infos:
        raise _refusal([*_omission_notes(root, list(files)), *layout_notes])

    # Test pictures are made to fit the training pictures, and never the other way round.
    training = [infos[file] for file in infos if not files[file]] or list(infos.values())
    shape, scales = _common_shape(training), _scales(infos, training)
    check_size(len(infos), math.prod(shape), value_bytes=1)
    images, read = np.empty((len(infos), *shape), np.uint8), dict[Path, PictureInfo]()
    for done, (file, info) in enumerate(infos.items()):
        progress(0.2 + 0.8 * done / len(infos))
        with suppress(LinclassError):
            images[len(read)] = fitted(open_picture(file, shape, scales.get(file)), shape)
            read[file] = info
    unread = [file for file in files if file not in read]
    if not read:
        raise _refusal([*_omission_notes(root, unread), *layout_notes])

    labels = [file.parent.name for file in read]
    notes = [
        *_omission_notes(root, unread),
        *layout_notes,
        *_change_notes(root, read, shape, scales),
    ]
    if emptied := sorted({file.parent.name for file in unread} - set(labels)):
        notes.append(f"With no picture that can be read, these are not classes: {listed(emptied)}.")
    sets = np.array([files[file] for file in read])
    data = image_dataset(root.resolve().name, images[: len(read)], np.array(labels), sets, notes)
    return replace(
        data, dropped_rows=sum(file.suffix.lower() in PICTURE_SUFFIXES for file in unread)
    )


def _find_files(root: Path) -> tuple[dict[Path, int], list[str]]:
    """The set that each file of a class is in, and notes on what lies elsewhere."""
    named = {folded(folder.name): folder for folder in subfolders(root)}
    found = [[named[name] for name in names if name in named][:1] for names in _FOLDERS]
    if found[TRAINING] and subfolders(found[TRAINING][0]):
        parts = {folders[0]: index for index, folders in enumerate(found) if folders}
        unused = [folder for folder in subfolders(root) if folder not in parts]
    else:  # Then "train" is a class, as of vehicles.
        parts, unused = {root: TRAINING}, []
    files: dict[Path, int] = {}
    for part in parts:
        for folder in subfolders(part):
            unused += subfolders(folder)
            files |= {file: parts[part] for file in entries(folder) if _is_users_file(file)}
    notes = []
    if unused:
        notes.append(f"Did not read the folders {_named(root, unused)}.")
    above = dict.fromkeys([root, *parts])
    if loose := [file for folder in above for file in entries(folder) if is_picture(file)]:
        pictures = counted(len(loose), "picture")
        notes.append(f"Left out {pictures} in no class's folder: {_named(root, loose)}.")
    return files, notes


def _is_users_file(file: Path) -> bool:
    """Whether this is a file that the user put there, and not the operating system."""
    return (
        not file.name.startswith(".") and folded(file.name) not in _SYSTEM_FILES and file.is_file()
    )


def _common_shape(infos: list[PictureInfo]) -> ImageShape:
    """The commonest upright size, shrunk to fit MOST_VALUES, and in colour if any picture is."""
    width, height = Counter(info.size for info in infos).most_common(1)[0][0]
    channels = 1 if all(info.grey for info in infos) else 3
    shrink = min(1, math.sqrt(MOST_VALUES / (width * height * channels)))
    return max(1, int(height * shrink)), max(1, int(width * shrink)), channels


def _scales(infos: dict[Path, PictureInfo], training: list[PictureInfo]) -> dict[Path, ValueRange]:
    """The black and white of each deep picture. Floats share one scale, and integers another."""
    spans = {file: info.span for file, info in infos.items() if info.span}
    scales: dict[Path, ValueRange] = {}
    for floats in (False, True):
        if alike := {file: span for file, span in spans.items() if span.floats == floats}:
            known = [each.span for each in training if each.span and each.span.floats == floats]
            scales |= dict.fromkeys(alike, _common_scale(known or list(alike.values())))
    return scales


def _omission_notes(root: Path, unread: list[Path]) -> Iterator[str]:
    """The notes that name the files which were not read."""
    suffixes = {file: file.suffix.lower() for file in unread}
    if damaged := [file for file in unread if suffixes[file] in READABLE_SUFFIXES]:
        yield f"Left out {counted(len(damaged), 'unreadable file')}: {_named(root, damaged)}."
    for suffix in sorted(UNREADABLE_SUFFIXES.intersection(suffixes.values())):
        foreign = [file for file in unread if suffixes[file] == suffix]
        pictures = counted(len(foreign), f"{suffix[1:].upper()} picture")
        yield (
            f"Left out {pictures}: {_named(root, foreign)}. "
            "That format cannot be read; convert it to PNG or JPEG."
        )
    if others := [file for file in unread if suffixes[file] not in PICTURE_SUFFIXES]:
        yield f"Ignored {counted(len(others), 'file')} of another kind: {_named(root, others)}."


def _change_notes(
    root: Path, read: dict[Path, PictureInfo], shape: ImageShape, scales: dict[Path, ValueRange]
) -> Iterator[str]:
    """The notes that say how the pictures were made alike."""
    height, width, channels = shape
    if resized := [file for file in read if read[file].size != (width, height)]:
        yield f"Cropped and scaled {counted(len(resized), 'image')} to {width}×{height}."
    losses = {file: _share_cropped(read[file].size, shape) for file in resized}
    if cropped := [file for file in resized if losses[file] > _NOTABLE_CROP]:
        yield (
            f"Cropping took up to {max(losses.values()):.0%} of {counted(len(cropped), 'image')} "
            f"of another shape: {_named(root, cropped)}."
        )
    if odd := sum(info.grey == (channels == 3) for info in read.values()):
        was, now = ("grey", "colour") if channels == 3 else ("colour", "grey")
        yield f"Read {counted(odd, f'{was} image')} as {now}, like the others."
    for scale, count in Counter(scales[file] for file in read if file in scales).items():
        yield (
            f"Reduced {counted(count, 'image')} to 8 bits, with {scale.low:,g} as black "
            f"and {scale.high:,g} as white."
        )
    if stacks := [file for file in read if read[file].has_frames]:
        yield f"Read only the first page or frame of {_named(root, stacks)}."


def _share_cropped(size: tuple[int, int], shape: ImageShape) -> float:
    """The share of a picture of this width and height that is cut off to fit `shape`."""
    stretch = (size[0] / size[1]) / (shape[1] / shape[0])
    return 1 - min(stretch, 1 / stretch)


def _refusal(notes: list[str]) -> LinclassError:
    advice = "Put the pictures of each class in a folder named after the class."
    return LinclassError(" ".join(["It has no images that can be read.", *notes, advice]))


def _named(root: Path, paths: Iterable[Path]) -> str:
    return listed([path.relative_to(root).as_posix() for path in paths], 5)

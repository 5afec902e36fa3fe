"""Read one picture file as a viewer would show it: upright, opaque and at one byte a value."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageFile, ImageOps, UnidentifiedImageError

from linclass_gui.base.errors import LinclassError
from linclass_gui.data.images.formats import FOREIGN

Shape = tuple[int, int, int]  # height, width and channels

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
class Span:
    """The darkest and brightest of some pixels' values, or those that become black and white."""

    low: float
    high: float
    floats: bool


@dataclass(frozen=True)
class Outline:
    """What must be known of every picture in a set before any of them is scaled."""

    size: tuple[int, int]  # width and height, when upright
    grey: bool
    span: Span | None  # of its values, if they have more than 8 bits
    has_frames: bool


def outline_of(file: Path) -> Outline:
    with _opened(file) as image:
        deep = _is_deep(image)
        grey = Image.getmodebase(image.mode) == "L" or _layout(image) == _GREY_AND_ALPHA
        # A photo's preview and a drawing's layers count as frames, but are not other pictures.
        has_frames = getattr(image, "is_animated", False) and image.format not in ("MPO", "PSD")
        size = (image.height, image.width) if _is_sideways(image) else image.size
        span = span_of(_deep_values(file, image)) if deep else None
        return Outline(size, grey, span, has_frames)


def open_picture(file: Path, shape: Shape, scale: Span | None = None) -> Image.Image:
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
            shallow = Image.fromarray(as_bytes(values, scale or common_scale([span_of(values)])))
            if image.mode == "RGBA":
                shallow.putalpha(image.getchannel("A"))
            image = shallow
        if image.has_transparency_data:
            paper = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(paper, image.convert("RGBA"))
        return image.convert("L" if channels == 1 else "RGB")


def fitted(image: Image.Image, shape: Shape) -> np.ndarray:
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
            if image.format == "TIFF" and file.suffix.lower() in FOREIGN:
                raise UnidentifiedImageError  # Of a camera's raw file, Pillow sees a thumbnail.
            yield image
    except LinclassError:
        raise
    except UnidentifiedImageError:
        suffix = file.suffix.lower()
        kind = f"in the {suffix[1:].upper()}" if suffix in FOREIGN else "damaged, or in a"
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


# Cameras and scanners often put 10, 12 or 14 bits in a file that has room for 16.
_WHITES = tuple(2**bits - 1 for bits in (8, 10, 12, 14, 16))
_FEWEST_SHADES = 32  # Values that would be left with fewer are stretched.


def span_of(values: np.ndarray) -> Span:
    """The span of the finite values."""
    floats = values.dtype.kind == "f"
    finite = values[np.isfinite(values)] if floats else values
    if not finite.size:
        return Span(0, 0, floats)
    return Span(float(finite.min()), float(finite.max()), floats)


def common_scale(spans: Sequence[Span]) -> Span:
    """One black and one white for all these pictures, so that a dim one stays dimmer."""
    low, high = min(span.low for span in spans), max(span.high for span in spans)
    floats = spans[0].floats
    whites = (1, *_WHITES) if floats else _WHITES
    if low < 0 or high > whites[-1]:
        return Span(low, high, floats) if low < high else Span(min(low, 0), max(high, 0), floats)
    white = next(white for white in whites if high <= white)
    loses_detail = floats or white > 255
    if loses_detail and 0 < 255 * (high - low) / white < _FEWEST_SHADES:
        return Span(low, high, floats)
    return Span(0, white, floats)


def as_bytes(values: np.ndarray, scale: Span) -> np.ndarray:
    """The values from 0 to 255. One that is not a number becomes black."""
    shades = values.astype(float)
    shades -= scale.low
    shades *= 255 / (scale.high - scale.low)
    np.nan_to_num(shades, copy=False)
    return shades.clip(0, 255, out=shades).round(out=shades).astype(np.uint8)

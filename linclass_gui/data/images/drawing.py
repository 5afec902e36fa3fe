"""Make a drawing or a picture look like a dataset's own images, and disturb it."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from linclass_gui.data.dataset import Dataset
from linclass_gui.data.images.pictures import ImageShape, fitted, open_picture

_FINE = 8  # Ink is laid this many times finer than the pixels, then averaged.


def from_strokes(strokes: list[np.ndarray], shape: ImageShape, top: int) -> np.ndarray:
    """An image of strokes (n, 2) of any size and place, with a pen as wide as the dataset's."""
    side = _FINE * _ink_size(shape)
    pen = round(side * (0.135 if shape[0] > 16 else 0.19))
    points = np.concatenate(strokes)
    scale = (side - pen) / max(np.ptp(points, axis=0).max(), 1e-9)
    ink = Image.new("L", (side + 2, side + 2))
    draw = ImageDraw.Draw(ink)
    for stroke in strokes:
        line = (stroke - points.min(axis=0)) * scale + pen / 2 + 1
        if len(line) > 1:
            draw.line(line.ravel().tolist(), 255, pen)
        for x, y in line.tolist():
            draw.circle((x, y), pen / 2, 255)
    return _centred(ink, shape, top)


def from_picture(path: Path, data: Dataset) -> np.ndarray:
    """The picture as one of the dataset's images. Ink on paper turns light if theirs is."""
    assert data.image_shape
    shape, top = data.image_shape, data.brightest
    picture = open_picture(path, shape)
    if shape[2] == 3 or data.means.reshape(shape)[[0, -1], 0].mean() > top / 20:
        return (fitted(picture, shape) * (top / 255)).round().astype(np.uint8)
    if np.median(np.asarray(picture)[[0, -1]]) > 100:
        picture = ImageOps.invert(picture)
    return _centred(
        ImageOps.autocontrast(picture).point(lambda v: max(0, v - 80) * 255 // 175), shape, top
    )


def disturbed(
    image: np.ndarray, across: int, down: int, degrees: float, light: float
) -> np.ndarray:
    """The image shifted by pixels, turned clockwise, and made `light` times as bright."""
    picture = Image.fromarray(image[:, :, 0] if image.shape[2] == 1 else image)
    moved = picture.rotate(-degrees, Image.Resampling.BILINEAR, translate=(across, down))
    return (np.asarray(moved).reshape(image.shape) * light).round().astype(np.uint8)


def _ink_size(shape: ImageShape) -> int:
    """MNIST fits a digit in 20 of its 28 pixels. The 8×8 digits fill their height."""
    side = min(shape[:2])
    return round(side * 20 / 28) if side > 16 else side


def _centred(ink: Image.Image, shape: ImageShape, top: int) -> np.ndarray:
    """The ink scaled to the usual size, with its centre of mass in the middle."""
    height, width, channels = shape
    page = Image.new("L", (_FINE * width, _FINE * height))
    if box := ink.getbbox():
        side = _FINE * _ink_size(shape)
        scale = side / max(box[2] - box[0], box[3] - box[1])
        size = [max(1, round(scale * length)) for length in (box[2] - box[0], box[3] - box[1])]
        if height <= 16:  # Those small digits are also narrow.
            size[0] = min(size[0], round(0.7 * side))
        ink = ink.crop(box).resize((size[0], size[1]))
        mass = np.asarray(ink, float) + 1e-9
        x, y = (np.average(np.arange(n), weights=mass.sum(axis)) for axis, n in enumerate(size))
        # MNIST's middle is that of the pixel numbered 14, counting from 0.
        half = _FINE / 2 if height > 16 else 0
        left = np.clip(page.width / 2 + half - x, 0, page.width - size[0])
        upper = np.clip(page.height / 2 + half - y, 0, page.height - size[1])
        page.paste(ink, (round(left), round(upper)))
    pixels = (np.asarray(page.reduce(_FINE)) * (top / 255)).round().astype(np.uint8)
    return np.repeat(pixels[:, :, None], channels, axis=2)

"""From arrays of pixels to a dataset."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linclass_gui.data.dataset import Dataset
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import classes_of
from linclass_gui.errors import LinclassError
from linclass_gui.numerals import counted, round_number
from linclass_gui.settings import Settings


def image_dataset(
    name: str,
    images: np.ndarray,
    labels: np.ndarray,
    is_test: np.ndarray,
    notes: Sequence[str] = (),
) -> Dataset:
    """`images` is (n, height, width, channels), of uint8. `labels` are names or numbers."""
    count, height, width, channels = images.shape
    if not images.size:
        raise LinclassError("It holds no images.")
    class_names, y = classes_of(labels)
    check_size(count, images[0].size, len(class_names), value_bytes=1)
    is_test = is_test & ~is_test.all()  # A test set alone is split like any other data.
    X = images.reshape(count, -1)
    pixels = f"{width}×{height} {'grey' if channels == 1 else 'colour'} pixels"
    classes = counted(len(class_names), "class", "classes")
    return Dataset(
        X,
        y,
        tuple(f"pixel {number}" for number in range(1, X.shape[1] + 1)),
        class_names,
        is_test,
        name=name,
        description=f"{counted(count, 'image')} of {pixels}, in {classes}.",
        notes=tuple(notes),
        suggested=_settings(X, channels, len(class_names)),
        own_test=bool(is_test.any()),
        image_shape=(height, width, channels),
    )


def as_images(data: Dataset) -> Dataset:
    """A table of a label and a square of pixels becomes images. Any other stays as it is."""
    features = data.X.shape[1]
    channels = 1 if math.isqrt(features) ** 2 == features else 3
    side = math.isqrt(features // channels)
    numbered = re.compile(r"(column|pixel|pix|px|p)?[ _]?\d+([x_]\d+)?", re.IGNORECASE)
    if (
        side < 8
        or channels * side**2 != features
        or not all(map(numbered.fullmatch, data.feature_names))
    ):
        return data
    if (
        data.X.min() < 0
        or not 1 < data.X.max() <= 255
        or ((X := data.X.astype(np.uint8)) != data.X).any()
    ):
        return data
    note = f"Its {features:,} numbers are taken as the pixels of {side}×{side} images, row by row."
    images = image_dataset(data.name, X.reshape(-1, side, side, channels), data.y, data.is_test)
    return replace(
        data,
        X=X,
        image_shape=images.image_shape,
        suggested=images.suggested,
        notes=(*data.notes, note),
    )


def _settings(X: np.ndarray, channels: int, classes: int) -> Settings:
    """A step moves a score by rate · error · ‖x‖², so the rate goes down as images grow."""
    sample = X[:: len(X) // 200 + 1].astype(np.float32)
    size = float(sample.var(axis=0).sum() / max(1.0, float(np.ptp(sample))) ** 2) + 1
    # Colour photographs are far from separable, and settle only with small steps. With a few
    # images of each class there is little time to learn, so the steps must be large.
    reach = 1.0 if len(X) < 20 * classes else 0.2 if channels == 1 else 0.08
    return Settings(lr=round_number(reach / size), epochs=10 if len(X) > 1000 else 30)

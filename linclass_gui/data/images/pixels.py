"""From arrays of pixels to a dataset."""

from collections.abc import Sequence

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import classes_of
from linclass_gui.data.suggestions import settings_for_images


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
        suggested=settings_for_images(X, channels, len(class_names)),
        own_test=bool(is_test.any()),
        image_shape=(height, width, channels),
    )

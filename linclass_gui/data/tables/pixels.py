"""Recognise a table whose features are the pixels of square images."""

import math
import re
from collections.abc import Sequence

import numpy as np

_NUMBERED = re.compile(r"(column|pixel|pix|px|p)?[ _]?\d+([x_]\d+)?", re.IGNORECASE)


def image_shape_of(X: np.ndarray, names: Sequence[str]) -> tuple[int, int, int] | None:
    """The height, width and channels of the image in each row, or None if rows are no images."""
    features = X.shape[1]
    channels = 1 if math.isqrt(features) ** 2 == features else 3
    side = math.isqrt(features // channels)
    if side < 8 or channels * side**2 != features or not all(map(_NUMBERED.fullmatch, names)):
        return None
    if X.min() < 0 or not 1 < X.max() <= 255 or (X.astype(np.uint8) != X).any():
        return None
    return side, side, channels

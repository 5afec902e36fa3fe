"""Bring pixels of more than 8 bits, or of floats, down to one byte without flattening them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# Cameras and scanners often put 10, 12 or 14 bits in a file that has room for 16.
_WHITES = tuple(2**bits - 1 for bits in (8, 10, 12, 14, 16))
_FEWEST_SHADES = 32  # Values that would be left with fewer are stretched.


@dataclass(frozen=True)
class Span:
    """The darkest and brightest of some pixels' values, or those that become black and white."""

    low: float
    high: float
    floats: bool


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

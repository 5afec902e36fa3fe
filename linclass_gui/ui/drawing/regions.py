"""Shade a plane by the class that wins there, and by how clearly it wins."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor

from linclass_gui.analysis.slices import Grid, Slice
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.theme import class_colour

_LEVELS = 64


def grid_over(coordinates: Coordinates, classes: int) -> Grid:
    """A grid that is fine enough for a smooth picture, and no finer."""
    area = coordinates.area
    cell = max(6.0, (area.width() * area.height() * classes / 100_000) ** 0.5)
    return coordinates.box, int(area.width() / cell) + 2, int(area.height() / cell) + 2


def boundaries_in(coordinates: Coordinates, deciding: Slice) -> Sequence[np.ndarray]:
    return deciding.boundaries(grid_over(coordinates, max(2, len(deciding.model.bias))))


def draw_regions(canvas: Canvas, deciding: Slice, class_ids: tuple[int, ...]) -> None:
    """The model is asked only for scores."""
    scores = deciding.scores(grid_over(canvas.coordinates, len(class_ids)))
    if not scores.any():
        return
    best, second = scores[0], np.full_like(scores[0], -np.inf)
    winner = np.zeros(best.shape, np.intp)
    for index in range(1, len(scores)):
        winner[scores[index] > best] = index
        second = np.maximum(second, np.minimum(best, scores[index]))
        best = np.maximum(best, scores[index])
    # Between the two likeliest classes, this is the difference of their probabilities.
    lead = np.tanh((best - second).clip(max=50).astype(np.float32) / 2)
    shades = _shades(class_ids, canvas.colours.paper)
    canvas.picture(shades.take(winner * _LEVELS + (lead * (_LEVELS - 1)).astype(np.intp)))


@lru_cache(maxsize=4)
def _shades(class_ids: tuple[int, ...], paper: str) -> np.ndarray:
    """(classes, levels) of 0xffRRGGBB, from nearly the paper to a light wash of the class."""
    colours = np.array([class_colour(each).getRgb() for each in class_ids])[:, None, :3]
    ground = np.array(QColor(paper).getRgb())[:3]
    mixed = ground + (colours - ground) * np.linspace(0.06, 0.3, _LEVELS)[:, None]
    return (mixed.round() @ [0x10000, 0x100, 1] + 0xFF000000).astype(np.uint32)

"""A small picture for each input, unit and score of a network, of what it responds to."""

import numpy as np
from PySide6.QtGui import QImage

from linclass_gui.core.geometry import Box, grid_points
from linclass_gui.core.model import Model
from linclass_gui.files.view import View
from linclass_gui.runs.run import Run
from linclass_gui.ui.drawing.pictures import image_of, signed_image

SIDE = 24  # of a tile of the plane, in samples
STRENGTH = 0.7  # of its strongest colour, so that the tiles do not shout over the plot

Shown = list[np.ndarray]  # for each stage, the places of the units that there is room for


def plane_tiles(run: Run, model: Model, view: View, shown: Shown) -> list[list[QImage]]:
    """Each one's value across the plotted plane."""
    box = view.box or Box.around(run.examples.shown.X[:, list(view.axes)])
    points = view.slice_of(run, model).points(grid_points(box, SIDE, SIDE).reshape(-1, 2))
    inputs, *hidden = model.feature_map.stages(points)
    ends = model.feature_map.activation.ends
    scores = hidden[-1] @ model.weights.T + model.bias
    if run.learner.rule.joint:  # Only the differences of its scores mean anything.
        scores -= scores.mean(axis=1, keepdims=True)
    stages = [run.learner.scaling.apply(inputs), *hidden, np.tanh(scores / 2)]
    tiles = []
    for stage, (values, places) in enumerate(zip(stages, shown, strict=True)):
        is_bounded = stage > 0 and (len(ends) == 2 or stage == len(stages) - 1)
        shown_values = values.T[places]
        limits = np.ones(len(places)) if is_bounded else np.abs(shown_values).max(axis=1)
        pairs = zip(shown_values, (limits / STRENGTH).tolist(), strict=True)
        tiles.append([signed_image(each, (SIDE, SIDE, 1), limit) for each, limit in pairs])
    return tiles


def image_tiles(run: Run, model: Model, sample: np.ndarray, shown: Shown) -> list[list[QImage]]:
    """The `sample`, the first layer's weights, and for later ones their mix of those."""
    shape = run.data.image_shape
    assert shape
    tiles, pictures = [[image_of(sample, shape, run.data.brightest)]], None
    for (weights, _), places in zip(model.all_layers, shown[1:], strict=True):
        pictures = weights if pictures is None else weights @ pictures
        tiles.append([signed_image(pictures[each], shape) for each in places])
    return tiles

"""The model in the plane: regions, the boundary, and each class's own hyperplane."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import QPointF

from linclass_gui.analysis.slices import Grid
from linclass_gui.core.geometry import clip
from linclass_gui.core.model import Model
from linclass_gui.ui.drawing.axes import draw_grid, round_ticks
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.regions import boundaries_in, draw_regions
from linclass_gui.ui.theme import class_colour, em, faded
from linclass_gui.ui.views.plane.scene import Scene
from linclass_gui.ui.views.plane.units_layer import draw_units

MOST_HYPERPLANES = 20


def draw_model(canvas: Canvas, scene: Scene) -> None:
    overlays, colours = scene.view.overlays, canvas.colours
    if scene.has_model and "regions" in overlays and scene.snapshot.run.learner.classifies:
        draw_regions(canvas, scene.deciding, scene.examples.data.class_ids)
    if "grid" in overlays:
        _draw_grid(canvas)
    if not scene.has_model:
        return
    own_lines = scene.has_own_lines and scene.snapshot.run.learner.classifies
    if "units" in overlays and scene.sliced.model.layers:
        draw_units(canvas, scene)
    if scene.update:
        old = scene.update.old_model.judged_by(scene.model.confidence)
        old = old.with_threshold(scene.model.threshold)
        if own_lines:
            for paths, class_id in _own_lines(canvas, scene, old):
                canvas.paths(paths, class_colour(class_id), 1.2, dashed=True)
        else:
            paths = scene.slice_of(old.deciding).boundaries(_coarse_grid(canvas))
            canvas.paths(paths, colours.muted, 3 if scene.lit == "old" else 1.2, dashed=True)
    paths = boundaries_in(canvas.coordinates, scene.deciding)
    if scene.lit == "new":
        canvas.paths(paths, colours.accent, 4)
    else:
        canvas.paths(paths, colours.ink, 1 if own_lines else 2)
    if own_lines and scene.is_straight:
        for line, class_id in zip(scene.lines[:MOST_HYPERPLANES], scene.plane_ids, strict=False):
            _draw_hyperplane(canvas, line, class_id)
    elif own_lines:
        for paths, class_id in _own_lines(canvas, scene, scene.model):
            canvas.paths(paths, class_colour(class_id), 2.2)


def _coarse_grid(canvas: Canvas) -> Grid:
    """Fine enough for a thin curve."""
    return canvas.box, 56, 40


def _own_lines(
    canvas: Canvas, scene: Scene, model: Model
) -> Iterator[tuple[Sequence[np.ndarray], int]]:
    """The paths on which each plane of a `model` scores 0, with the id of its class."""
    sliced = scene.slice_of(model)
    for plane, class_id in enumerate(scene.plane_ids[:MOST_HYPERPLANES]):
        yield sliced.level_lines(_coarse_grid(canvas), plane, 0), class_id


def _draw_grid(canvas: Canvas) -> None:
    (left, right, bottom, top), area = canvas.box, canvas.coordinates.area
    across = round_ticks(left, right, area.width() / (3 * em()))
    up = round_ticks(bottom, top, area.height() / (3 * em()))
    draw_grid(canvas, across, up, faded(canvas.colours.muted, 0.22))
    canvas.segments(clip(np.eye(3)[:2], canvas.box), canvas.colours.muted, 1.3)


def _draw_hyperplane(canvas: Canvas, line: np.ndarray, class_id: int) -> None:
    """A line with small arrows and plus signs on its positive side."""
    (ends,) = clip(line[None], canvas.box)
    if np.isnan(ends).any():
        return
    colour = class_colour(class_id)
    canvas.segments(ends, colour, 2.2)
    uphill = line[:2] / canvas.coordinates.scale  # in pixels
    step = QPointF(*(uphill / np.hypot(*uphill))) * canvas.zoom
    for share in (0.1, 0.5, 0.9):
        foot = canvas.place(ends[0] + share * (ends[1] - ends[0]))
        canvas.arrow(foot, foot + step * 14, colour, 1.6)
        canvas.use_pen(colour, 1.6)
        for arm in (QPointF(3.5, 0) * canvas.zoom, QPointF(0, 3.5) * canvas.zoom):
            canvas.painter.drawLine(foot + step * 21 - arm, foot + step * 21 + arm)

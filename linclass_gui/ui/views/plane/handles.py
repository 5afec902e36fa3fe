"""The lines that can be dragged, and the handles that show where: to slide one, or to turn it."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor

from linclass_gui.core.geometry import clip
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.views.plane.scene import Scene

REACH = 8  # pixels within which the pointer is on a point or a line
MOST_WITH_HANDLES = 6
_SLIDE, _TURNS = 0.5, (0.12, 0.88)  # how far along its line each handle sits


class Grip(NamedTuple):
    line: int
    along: float  # from 0 at one end to 1 at the other

    @property
    def slides(self) -> bool:
        return 0.3 < self.along < 0.7


def shows_own_lines(scene: Scene) -> bool:
    """Whether a drag moves one plane's own line, and not the boundary between two."""
    return len(scene.lines) == 1 or scene.has_own_lines


def draggable_lines(scene: Scene, coordinates: Coordinates) -> np.ndarray:
    """Their ends (n, 2, 2), in the data's units."""
    if not scene.has_model or not scene.is_straight or len(set(scene.view.axes)) < 2:
        return np.empty((0, 2, 2))
    if shows_own_lines(scene):
        return clip(scene.held_lines, coordinates.box)
    # By distance, a boundary is not simply the difference of two planes.
    return (
        np.empty((0, 2, 2))
        if scene.model.confidence == "distance"
        else scene.boundaries(coordinates.box)
    )


def grip_at(scene: Scene, coordinates: Coordinates, pixel: np.ndarray) -> Grip | None:
    start, end = coordinates.to_pixels(draggable_lines(scene, coordinates)).transpose(1, 0, 2)
    along = np.sum((pixel - start) * (end - start), 1) / (np.sum((end - start) ** 2, 1) + 1e-9)
    gaps = np.hypot(*(start + along.clip(0, 1)[:, None] * (end - start) - pixel).T)
    if not (gaps < REACH).any():
        return None
    index = int(np.nanargmin(gaps))
    return Grip(index, float(along[index]))


def draw_handles(canvas: Canvas, scene: Scene, pixel: np.ndarray | None) -> None:
    """Among several lines, only the one under the pointer shows its handles for turning."""
    lines = draggable_lines(scene, canvas.coordinates)
    grip = None if pixel is None else grip_at(scene, canvas.coordinates, pixel)
    can_slide = not scene.snapshot.run.learner.through_origin
    for index, ends in enumerate(lines[:MOST_WITH_HANDLES]):
        if np.isnan(ends).any():
            continue
        line = QLineF(*map(canvas.place, ends))
        if line.length() < 70 * canvas.zoom:
            continue
        if can_slide:
            _draw_handle(canvas, line, _SLIDE)
        if len(lines) == 1 or (grip and grip.line == index):
            for share in _TURNS if can_slide else [_far_from_origin(ends)]:
                _draw_handle(canvas, line, share)


def _far_from_origin(ends: np.ndarray) -> float:
    return _TURNS[int(np.hypot(*ends[1]) > np.hypot(*ends[0]))]


def _draw_handle(canvas: Canvas, line: QLineF, share: float) -> None:
    """A dark disc, unlike any point, with a straight or a bent arrow on it."""
    painter, colours, size = canvas.painter, canvas.colours, 7.5 * canvas.zoom
    painter.save()
    painter.translate(line.pointAt(share))
    painter.rotate(-line.angle())
    canvas.use_pen(colours.paper, 1)
    painter.setBrush(QColor(colours.ink))
    painter.drawEllipse(QPointF(), size, size)
    if share == _SLIDE:
        for way in (1, -1):
            canvas.arrow(QPointF(), QPointF(0, 0.78 * way * size), colours.paper, 0.9)
    else:
        canvas.use_pen(colours.paper, 1.1)
        painter.drawArc(QRectF(-0.5 * size, -0.5 * size, size, size), 60 * 16, 260 * 16)
        tip = QPointF(0.62 * size, -0.15 * size)
        canvas.arrow(QPointF(0.15 * size, -0.55 * size), tip, colours.paper, 1)
    painter.restore()

"""The hinge rule's margins: their lines, their width, and rings on the support vectors."""

import numpy as np
from PySide6.QtGui import QColor

from linclass_gui.analysis.margin import support, width
from linclass_gui.base.numerals import operand
from linclass_gui.core.geometry import clip, foot_on
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.regions import grid_over
from linclass_gui.ui.views.plane.scene import Scene


def draw_margins(canvas: Canvas, line: np.ndarray, colour: QColor, lone: bool) -> None:
    """Each label is written along its own line, on the side away from the boundary."""
    half = f"margin {operand(width(line[:2]) / 2)}"
    texts = {1: f"score +1, {half}", -1: "score −1"} if lone else {1: half, -1: ""}
    for level, text in texts.items():
        (ends,) = clip((line - [0, 0, level])[None], canvas.box)
        if not np.isnan(ends).any():
            canvas.segments(ends, colour, 0.9)
            canvas.label_along(ends, level * line[:2] / canvas.coordinates.scale, text, colour)


def draw_curved_margins(canvas: Canvas, scene: Scene) -> None:
    for level in (1, -1):
        paths = scene.sliced.level_lines(grid_over(canvas.coordinates, 2), 0, level)
        canvas.paths(paths, canvas.colours.ink, 0.9)


def draw_width(canvas: Canvas, line: np.ndarray) -> None:
    """An arrow from one margin to the other, towards the end that has no labels."""
    (ends,) = clip(line[None], canvas.box)
    if np.isnan(ends).any():
        return
    colour = canvas.colours.ink
    left, right = ends[np.argsort(ends[:, 0])]
    middle = left + 0.22 * (right - left)
    tips = np.array([foot_on(line - [0, 0, level], middle) for level in (1, -1)])
    canvas.keep_clear(np.linspace(left, right, 60))
    if not canvas.box.contains(tips).any():
        return
    for tip in tips:
        canvas.arrow(canvas.place(middle), canvas.place(tip), colour, 1.2)
    canvas.label(canvas.place(tips[0]), f"width {operand(width(line[:2]))}", colour)


def draw_support_vectors(canvas: Canvas, scene: Scene) -> None:
    vectors = support(scene.snapshot.run.learner, scene.model)
    canvas.rings(scene.located(scene.examples, vectors), canvas.colours.ink, 10, 2)

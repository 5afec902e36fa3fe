"""The points and the marks on them, which are the same in two dimensions and in three."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF

from linclass_gui.session.selection import Pointer, Selection
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.drawing.markers import MOST_OUTLINES, draw_points
from linclass_gui.ui.views.inside.scene import InnerScene

MOST_RINGED = 400  # of a batch or a selection
REACH = 10  # pixels within which the pointer is on a point

Flatten = Callable[[np.ndarray], np.ndarray]  # from the scene's places to the canvas's


def draw_rows(canvas: Canvas, scene: InnerScene, places: np.ndarray, order: np.ndarray) -> None:
    """Some of the scene's rows in this `order`, given all their `places` on the canvas."""
    data, rows = scene.examples.data, scene.rows[order]
    marks = data.y[rows], data.class_ids, data.is_test[rows]
    pixels = canvas.coordinates.to_pixels(places[order])
    draw_points(canvas.painter, canvas.coordinates.area, pixels, *marks, 4.5 * canvas.zoom)


def draw_marks(canvas: Canvas, scene: InnerScene, flatten: Flatten) -> None:
    """Ring the mistakes and the step's samples."""
    radius = 8 if len(scene.rows) <= MOST_OUTLINES else 5  # Many points are drawn smaller.
    canvas.rings(flatten(scene.places[scene.mistakes]), canvas.colours.wrong, radius, 1.1)
    if update := scene.update:
        samples = scene.located(update.examples, update.rows[:MOST_RINGED])
        canvas.rings(flatten(samples), canvas.colours.pull, 12, 2.2)


def draw_pointer(canvas: Canvas, scene: InnerScene, selection: Selection, flatten: Flatten) -> None:
    """Ring what is selected, and mark the place that is pointed at in either picture."""
    if not len(scene.rows):
        return
    chosen = scene.located(scene.examples, selection.highlighted[:MOST_RINGED])
    canvas.rings(flatten(chosen), canvas.colours.accent, 10, 2.2)
    if (pointer := selection.pointer) is None:
        return
    if pointer.row is not None:
        place = scene.located(scene.examples, np.array([pointer.row]))
        canvas.rings(flatten(place), canvas.colours.ink, 9, 1.5)
    elif (spot := scene.pointed_at(pointer.point)) is not None:
        middle = canvas.place(flatten(spot[None])[0])
        canvas.use_pen(canvas.colours.ink, 1.6)
        for arm in (QPointF(8, 0) * canvas.zoom, QPointF(0, 8) * canvas.zoom):
            canvas.painter.drawLine(middle - arm, middle + arm)


def pointer_at(
    scene: InnerScene, coordinates: Coordinates, places: np.ndarray, pixel: np.ndarray
) -> Pointer | None:
    near = scene.rows[coordinates.near(places, pixel, REACH)]
    return Pointer(scene.examples.shown.X[near[0]], int(near[0])) if len(near) else None


def select(selection: Selection, pointer: Pointer | None) -> None:
    selection.select(np.array([] if pointer is None else [pointer.row], int))

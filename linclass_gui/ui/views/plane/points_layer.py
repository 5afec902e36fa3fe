"""The data points. A few added to a crowd are drawn over it: that is quick, and shows them."""

import numpy as np

from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.markers import MOST_STAMPS, draw_points
from linclass_gui.ui.views.plane.scene import Scene

MOST_ADDED = 200


class PointsLayer:
    def __init__(self) -> None:
        self._drawn: Scene | None = None

    def draw(self, canvas: Canvas, scene: Scene) -> None:
        self._drawn = scene
        _draw_rows(canvas, scene, 0)

    def draw_added(self, canvas: Canvas, scene: Scene) -> None:
        if self._drawn and len(scene.places) > (drawn := len(self._drawn.examples.shown.y)):
            _draw_rows(canvas, scene, drawn)

    def still_holds(self, scene: Scene) -> bool:
        """Whether `scene` has the crowd that was drawn, and at most a few points more."""
        if self._drawn is None or self._drawn.view.axes != scene.view.axes:
            return False
        old, new = self._drawn.examples.shown, scene.examples.shown
        count = len(old.y)
        if count <= MOST_STAMPS or not count <= len(new.y) <= count + MOST_ADDED:
            return False
        pairs = (old.X, new.X), (old.y, new.y), (old.is_test, new.is_test)
        return old.class_ids == new.class_ids and all(
            np.array_equal(a, b[:count]) for a, b in pairs
        )


def _draw_rows(canvas: Canvas, scene: Scene, first: int) -> None:
    data, coordinates = scene.examples.shown, canvas.coordinates
    radius = (6 if len(data.y) <= 30 else 4.5) * canvas.zoom
    marks = data.y[first:], data.class_ids, data.is_test[first:]
    draw_points(
        canvas.painter,
        coordinates.area,
        coordinates.to_pixels(scene.places[first:]),
        *marks,
        radius,
    )

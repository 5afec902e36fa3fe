"""A plane from its normal w and a point x₀ on it, and both its distances as projections on w."""

import numpy as np

from linclass_gui.base.numerals import operand, point
from linclass_gui.core.geometry import Box, clip
from linclass_gui.session.session import Session
from linclass_gui.teaching.derivations import PlaneThrough
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.theme import faded
from linclass_gui.ui.views.derivations.handled import Derivation
from linclass_gui.ui.widgets.sheet import Cell, Row

ORIGIN = np.zeros(2)


class ProjectionView(Derivation):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "A plane", Box(-2, 8, -1.5, 7), ("x₁", "x₂"))
        self.plot.view_box.setAspectLocked(True)  # so that right angles look right

    @property
    def _plane(self) -> PlaneThrough:
        return PlaneThrough.of(self.document.view["projection"])

    def handles(self) -> np.ndarray:
        w, x0, x = self._plane
        return np.array([x0 + w, x0, x])

    def move_handle(self, handle: int, place: np.ndarray) -> None:
        vectors = list(self._plane)
        vectors[handle] = place - self._plane.x0 if handle == 0 else place
        if vectors[0].any():  # With w = 0 there is no plane.
            self.document.change_view(projection=PlaneThrough(*vectors).numbers)

    def draw(self, canvas: Canvas) -> None:
        plane, colours = self._plane, canvas.colours
        if not plane.length:
            return
        (w, x0, x), unit = plane, plane.w / plane.length
        (ends,) = clip(np.array([[*w, plane.b]]), canvas.box)
        shadows = [
            (ORIGIN, x0, colours.unit, f"{operand(plane.from_origin)} from the origin"),
            (x0, x, colours.pull, f"distance of x: {operand(plane.distance)}"),
        ]
        feet = [start + plane.along_w(tip - start) * unit for start, tip, _, _ in shadows]
        strokes = [
            ends,
            (x0, x0 + w),
            (ORIGIN, x0),
            (x0, x),
            (ORIGIN, feet[0]),
            (x0, feet[1]),
            (x, feet[1]),
        ]
        canvas.keep_clear(np.vstack([np.linspace(start, end, 25) for start, end in strokes]))
        canvas.segments(ends, colours.ink, 2)
        for (start, tip, colour, _), foot in zip(shadows, feet, strict=True):
            canvas.segments(np.array([start, foot]), faded(colour, 0.45), 7)
            canvas.segments(np.array([tip, foot]), colour, 1, dashed=True)
            canvas.arrow(canvas.place(start), canvas.place(tip), colour, 1.4)
        canvas.arrow(canvas.place(x0), canvas.place(x0 + w), colours.accent, 2.4)
        for place, colour, name in ((x0, colours.unit, "x₀"), (x, colours.pull, "x")):
            canvas.dot(place, colour, 4.5)
            canvas.name(canvas.place(place), name, colour)
        canvas.name(canvas.place(x0 + w), "w", colours.accent)
        canvas.name(canvas.place((x0 + x) / 2), "x − x₀", colours.pull)
        for (start, _, colour, text), foot in zip(shadows, feet, strict=True):
            canvas.name(canvas.place(0.4 * start + 0.6 * foot), text, colour)

    def rows(self) -> list[Row]:
        plane = self._plane
        (w, x0, x), length = map(point, plane), operand(plane.length)
        score, size = operand(plane.w @ plane.x + plane.b), operand(abs(plane.b))
        lines = [
            ("Given", f"w = {w},  ‖w‖ = {length},  x₀ = {x0},  x = {x}"),
            ("The plane", f"w·(x − x₀) = 0, or w·x + b = 0 with b = −w·x₀ = {operand(plane.b)}"),
            ("Project x₀", f"|b| ÷ ‖w‖ = {size} ÷ {length} = {operand(plane.from_origin)}"),
            ("Project x − x₀", f"(w·x + b) ÷ ‖w‖ = {score} ÷ {length} = {operand(plane.distance)}"),
        ]
        return [[Cell(why, 9, "muted"), Cell(width=1), Cell(sum_)] for why, sum_ in lines]

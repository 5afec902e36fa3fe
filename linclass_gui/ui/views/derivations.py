"""Two derivations, each as a picture with handles to drag and its arithmetic below."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from linclass_gui.base.expressions import Symbol
from linclass_gui.base.numerals import operand, point, short
from linclass_gui.core.geometry import Box, clip
from linclass_gui.session.session import Session
from linclass_gui.teaching.derivations import PlaneThrough, SlopeStep
from linclass_gui.ui.drawing.axes import draw_graph_paper, round_ticks
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.plot import FixedPlot
from linclass_gui.ui.speech import Announcement, Description
from linclass_gui.ui.theme import faded, is_figure
from linclass_gui.ui.widgets.basics import column
from linclass_gui.ui.widgets.handles import Handle, Handles
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Cell, Row, Sheet

REACH = 14  # pixels
SNAP = 0.5  # Handles land on halves, so that the sums stay short.
LIMIT = 50


class Derivation(Observer):
    """A plot with handles to drag, above the sums that follow from them.

    A subclass says where its handles are, what a drag does, what to draw and what to write.
    """

    handle_names: tuple[str, ...]

    def __init__(self, session: Session, name: str, box: Box, titles: tuple[str, str]) -> None:
        super().__init__(session)
        self.plot, self.sheet = FixedPlot(name), Sheet(f"{name}, in numbers")
        self.plot.set_titles(*titles)
        self.plot.show_box(box)
        self.plot.add_layer(self._draw_all)
        self.plot.hovered.connect(self._hover)
        self.plot.pressed.connect(self._press)
        self.plot.dragged.connect(self._drag)
        self._held: int | None = None  # the handle that was pressed
        Description(self.plot, Handles(self.plot, self._keyed_handles).all_in_words)
        Announcement(self, lambda: self.sheet.text().splitlines()[-1])  # the result
        self.setLayout(column(self.plot, self.sheet, shares=(1,)))

    def handles(self) -> np.ndarray:
        raise NotImplementedError

    def move_handle(self, handle: int, place: np.ndarray) -> None:
        raise NotImplementedError

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def rows(self) -> list[Row]:
        raise NotImplementedError

    def refresh(self) -> None:
        self.sheet.present(self.rows())
        self.plot.redraw()

    def _draw_all(self, canvas: Canvas) -> None:
        left, right, bottom, top = canvas.box
        across = round_ticks(left, right, right - left + 1)  # a line at each whole number
        draw_graph_paper(canvas, across, round_ticks(bottom, top, top - bottom + 1))
        canvas.keep_clear(self.handles())
        self.draw(canvas)
        if not is_figure():
            canvas.rings(self.handles(), faded(canvas.colours.ink, 0.45), 10, 1.6)

    def _keyed_handles(self) -> list[Handle]:
        return [
            Handle(name, place, partial(self.move_handle, index), step=SNAP)
            for index, (name, place) in enumerate(
                zip(self.handle_names, self.handles(), strict=True)
            )
        ]

    def _handle_at(self, pixel: np.ndarray) -> int | None:
        near = self.plot.coordinates.near(self.handles(), pixel, REACH)
        return int(near[0]) if len(near) else None

    def _hover(self, pixel: np.ndarray | None) -> None:
        is_free, shapes = pixel is None or self._handle_at(pixel) is None, Qt.CursorShape
        self.plot.viewport().setCursor(shapes.ArrowCursor if is_free else shapes.OpenHandCursor)

    def _press(self, pixel: np.ndarray) -> None:
        self._held = self._handle_at(pixel)

    def _drag(self, pixel: np.ndarray) -> None:
        if self._held is None:
            return
        left, right, bottom, top = np.clip(self.plot.coordinates.box, -LIMIT, LIMIT)
        place = self.plot.coordinates.to_data(pixel)
        place = place.clip([left + SNAP, bottom + SNAP], [right - SNAP, top - SNAP])
        self.move_handle(self._held, np.round(place / SNAP) * SNAP + 0.0)


HANDLE_X = 10.0  # where the line is held


class SlopeStepView(Derivation):
    """Where Δm comes from: the error is Δm·x, so Δm is the error divided by x."""

    handle_names = "The target", "The line's handle"

    def __init__(self, session: Session) -> None:
        super().__init__(session, "The slope rule", Box(-0.6, 11, -1.4, 10.4), ("x", "y"))

    @property
    def _step(self) -> SlopeStep:
        return SlopeStep(*self.document.view["slope_step"])

    def handles(self) -> np.ndarray:
        x, target, m = self._step
        return np.array([[x, target], [HANDLE_X, m * HANDLE_X]])

    def move_handle(self, handle: int, place: np.ndarray) -> None:
        x, y = place.tolist()
        step = (
            self._step._replace(m=y / HANDLE_X)
            if handle
            else self._step._replace(x=max(x, SNAP), target=y)
        )
        self.document.change_view(slope_step=tuple(step))

    def draw(self, canvas: Canvas) -> None:
        step, colours = self._step, canvas.colours
        predicted, target = np.array([step.x, step.prediction]), np.array([step.x, step.target])
        lines = [
            (step.m, colours.muted, "y = m·x"),
            (step.m + step.change, colours.accent, "y = (m + Δm)·x"),
        ]
        ends = clip(np.array([[m, -1, 0] for m, _, _ in lines]), canvas.box)
        canvas.keep_clear(
            np.vstack(
                [
                    *(np.linspace(start, end, 60) for start, end in ends),
                    np.linspace(predicted, target, 20),
                ]
            )
        )
        for pair, (_, colour, name) in zip(ends, lines, strict=True):
            canvas.segments(pair, colour, 2.2)
            if not np.isnan(pair).any():
                canvas.name(canvas.place(0.85 * pair[pair[:, 0].argmax()]), name, colour)
        canvas.segments(np.array([[step.x, 0], predicted]), colours.muted, 1, dashed=True)
        canvas.arrow(canvas.place(predicted), canvas.place(target), colours.update, 2.4)
        for place, colour, name in (
            (target, colours.ink, "target"),
            (predicted, colours.muted, "prediction"),
        ):
            canvas.dot(place, colour, 4.5)
            canvas.name(canvas.place(place), name, colour)
        canvas.dot(self.handles()[1], colours.muted, 4.5)
        canvas.name(canvas.place((predicted + target) / 2), "error = Δm·x", colours.update)

    def rows(self) -> list[Row]:
        step = self._step
        x, target, m, prediction, error = map(short, (*step, step.prediction, step.error))
        lines = [
            ("The line gives", f"prediction = m·x = {m} × {x} = {prediction}"),
            ("We want", f"target = (m + Δm)·x = {target}"),
            ("Subtract", f"error = Δm·x = {error}"),
            ("Divide by x", f"Δm = error ÷ x = {error} ÷ {x} = {operand(step.change)}"),
        ]
        return [[Cell(why, 9, "muted"), Cell(width=1), Cell(sum_)] for why, sum_ in lines]


ORIGIN = np.zeros(2)


class ProjectionView(Derivation):
    """A plane from its normal w and a point x₀, with both its distances as projections on w."""

    handle_names = "The tip of w", "x₀", "x"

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
            (x0, x, colours.update, f"distance of x: {operand(plane.distance)}"),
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
        for place, colour, name in ((x0, colours.unit, "x₀"), (x, colours.update, "x")):
            canvas.dot(place, colour, 4.5)
            canvas.name(canvas.place(place), name, colour)
        canvas.name(canvas.place(x0 + w), self.document.notation.weights, colours.accent)
        canvas.name(canvas.place((x0 + x) / 2), "x − x₀", colours.update)
        for (_, _, colour, text), place in zip(shadows, (0.6 * feet[0], x), strict=True):
            canvas.name(canvas.place(place), text, colour)

    def rows(self) -> list[Row]:
        plane = self._plane
        (w, x0, x), length = map(point, plane), operand(plane.length)
        score, size = operand(plane.w @ plane.x + plane.b), operand(abs(plane.b))
        notation = self.document.notation
        normal, bias = notation.weights, notation.bias
        whole = notation.score_formula(x=Symbol("x")).text()
        constant = f"{'−' if notation.bias_sign > 0 else ''}{normal}·x₀"
        constant += f" = {operand(notation.bias_sign * plane.b)}"
        lines = [
            ("Given", f"{normal} = {w},  ‖{normal}‖ = {length},  x₀ = {x0},  x = {x}"),
            ("The plane", f"{normal}·(x − x₀) = 0, or {whole} = 0 with {bias} = {constant}"),
            (
                "Project x₀",
                f"|{bias}| ÷ ‖{normal}‖ = {size} ÷ {length} = {operand(plane.from_origin)}",
            ),
            (
                "Project x − x₀",
                f"({whole}) ÷ ‖{normal}‖ = {score} ÷ {length} = {operand(plane.distance)}",
            ),
        ]
        return [[Cell(why, 9, "muted"), Cell(width=1), Cell(sum_)] for why, sum_ in lines]

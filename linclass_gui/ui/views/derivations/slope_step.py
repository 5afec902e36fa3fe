"""Where Δm comes from: the error is Δm·x, so Δm is the error divided by x."""

import numpy as np

from linclass_gui.base.numerals import operand, short
from linclass_gui.core.geometry import Box, clip
from linclass_gui.session.session import Session
from linclass_gui.teaching.derivations import SlopeStep
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.views.derivations.handled import SNAP, Derivation
from linclass_gui.ui.widgets.sheet import Cell, Row

HANDLE_X = 10.0  # where the line is held


class SlopeStepView(Derivation):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "The slope rule", Box(-0.6, 11, -1, 10.5), ("x", "y"))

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
        canvas.arrow(canvas.place(predicted), canvas.place(target), colours.pull, 2.4)
        for place, colour, name in (
            (target, colours.ink, "target"),
            (predicted, colours.muted, "prediction"),
        ):
            canvas.dot(place, colour, 4.5)
            canvas.name(canvas.place(place), name, colour)
        canvas.dot(self.handles()[1], colours.muted, 4.5)
        canvas.name(canvas.place((predicted + target) / 2), "error = Δm·x", colours.pull)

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

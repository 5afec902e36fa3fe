"""The line or the point that a student has drawn to answer a lesson's question."""

import numpy as np

from linclass_gui.core.geometry import clip
from linclass_gui.session.lesson_flow import Quiz
from linclass_gui.teaching.questions import Line, Point
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.theme import faded


def draw_sketch(canvas: Canvas, quiz: Quiz) -> None:
    question, colour = quiz.question, canvas.colours.accent
    if isinstance(question, Point) and not quiz.is_open:
        canvas.dot(question.place, canvas.colours.ink, 4)
        canvas.label(canvas.place(question.place), "the answer")
    if quiz.sketch is None or question is None:
        return
    start, end = quiz.sketch
    if isinstance(question, Line):
        canvas.segments(
            clip(np.cross([*start, 1], [*end, 1])[None], canvas.box), faded(colour, 0.6), 3.5
        )
    else:
        canvas.rings(end[None], colour, 7, 2.5)
    canvas.label(canvas.place(end), "your guess", colour)

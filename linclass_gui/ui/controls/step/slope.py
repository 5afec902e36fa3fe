"""The update of a slope: the line's prediction, its target, the error between them, and Δm."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from linclass_gui.base.numerals import short
from linclass_gui.core.geometry import Box, clip
from linclass_gui.session.selection import Term
from linclass_gui.session.step_animation import Phase
from linclass_gui.ui.controls.step.scene import StepScene, colour_of
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates


def draw_slope(painter: QPainter, area: QRectF, scene: StepScene) -> dict[Term, QLineF]:
    assert scene.explanation.gap
    x, prediction, target = scene.explanation.gap
    old, change, new = (float(each[0]) for each in scene.move)
    # The labels need room beyond x.
    corners = np.array([[0, 0], [1.6 * x, prediction], [x, target], [x, new * x]])
    canvas = Canvas(painter, Coordinates(Box.around(corners, 0.12), area))
    canvas.segments(clip(np.eye(3)[:2], canvas.box), canvas.colours.rule, 1)

    swung = old + scene.share(Phase.SWING) * change
    error_end = prediction + scene.share(Phase.SCORE) * (target - prediction)
    ends: dict[Term, np.ndarray] = {
        "old": np.array([[0, 0], [x, prediction]]),
        "new": np.array([[0, 0], [x, swung * x]]),
        "pull": np.array([[x, prediction], [x, error_end]]),
    }
    shafts = {term: QLineF(*map(canvas.place, pair)) for term, pair in ends.items()}
    for start, end in (
        ((0, 0), (x, prediction)),
        ((0, 0), (x, new * x)),
        ((x, prediction), (x, target)),
    ):
        canvas.keep_clear(np.linspace(start, end, 14))
    canvas.segments(ends["old"], colour_of("old"), scene.width("old"))
    if scene.share(Phase.SWING):
        canvas.segments(ends["new"], colour_of("new"), scene.width("new"))
    canvas.arrow(shafts["pull"].p1(), shafts["pull"].p2(), colour_of("pull"), scene.width("pull"))

    aim = canvas.place(np.array([x, target]))
    canvas.rings(np.array([[x, target]]), canvas.colours.ink, 4.5, 1.6)
    canvas.name(aim, "target", canvas.colours.ink)
    if scene.share(Phase.SCORE):
        canvas.dot(ends["old"][1], colour_of("old"), 3.5)
        canvas.name(shafts["old"].p2(), "prediction", colour_of("old"))
        canvas.name(QLineF(shafts["old"].p2(), aim).center(), "error", colour_of("pull"))
    if scene.share(Phase.PULL):
        between = canvas.place(0.55 * np.array([x, new * x]))
        canvas.name(between, f"Δm = {short(change, 3)}", colour_of("pull"))
    return shafts

"""Marks on the points: mistakes, the step's sample, and the slope rule's error."""

import numpy as np

from linclass_gui.numerals import short
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.views.plane.scene import Scene, places_of


def draw_marks(canvas: Canvas, scene: Scene) -> None:
    score, update, axes = scene.snapshot.score, scene.update, scene.view.axes
    if score and "mistakes" in scene.view.overlays:
        rows = np.concatenate([score.training.mistakes, score.test.mistakes])
        canvas.rings(
            places_of(score.examples, axes).T.take(rows, axis=1).T, canvas.colours.wrong, 8, 1.1
        )
    if scene.is_asking and scene.snapshot.upcoming:
        canvas.rings(scene.places[scene.snapshot.upcoming.rows], canvas.colours.ink, 12, 2.2)
    if update is None:
        return
    samples = update.examples.shown.X[update.rows][:, list(axes)]
    canvas.rings(samples, canvas.colours.ink, *((12, 2.2) if len(samples) == 1 else (10, 1.3)))
    explanation = scene.snapshot.explanation
    if explanation and explanation.gap:
        _draw_error(canvas, *explanation.gap)


def _draw_error(canvas: Canvas, x: float, prediction: float, target: float) -> None:
    start, end = canvas.place(np.array([x, prediction])), canvas.place(np.array([x, target]))
    if not canvas.box.left <= x <= canvas.box.right:
        return
    canvas.arrow(start, end, canvas.colours.accent, 2)
    canvas.dot(np.array([x, prediction]), canvas.colours.accent, 3.5)
    aside = canvas.place(np.array([x, target]))
    aside.setX(aside.x() + 9 * canvas.zoom)
    for height, text in (
        (end.y(), f"target {short(target, 4)}"),
        (start.y(), f"prediction {short(prediction, 4)}"),
        ((start.y() + end.y()) / 2, f"error {short(target - prediction, 4)}"),
    ):
        aside.setY(height)
        canvas.label(aside, text)

"""Marks on the points: mistakes, the step's sample and its error, and proofs that no line fits."""

from itertools import combinations

import numpy as np

from linclass_gui.analysis.findings import Finding
from linclass_gui.base.numerals import short
from linclass_gui.explain.blocks import Gap
from linclass_gui.session.step_animation import Phase
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.views.plane.scene import Scene

PURPLE = "#8f4fe0"
MOST_JOINED = 5  # points of one class


def draw_marks(canvas: Canvas, scene: Scene) -> None:
    score, update, colours = scene.score, scene.update, canvas.colours
    if score and "mistakes" in scene.view.overlays:
        rows = np.concatenate([score.training.mistakes, score.test.mistakes])
        canvas.rings(scene.located(score.examples, rows), colours.wrong, 8, 1.1)
    if scene.is_asking and scene.snapshot.upcoming:
        canvas.rings(
            scene.located(scene.examples, scene.snapshot.upcoming.rows), colours.pull, 12, 2.4
        )
    if update is None:
        return
    samples = scene.located(update.examples, update.rows)
    radius, width = (12, 2.4) if len(samples) == 1 else (10, 1.3)
    closing_in = 1 + 4 * (1 - scene.share(Phase.PICK))
    canvas.rings(
        samples, colours.pull, radius * closing_in, width * (2 if scene.lit == "pull" else 1)
    )
    explanation = scene.snapshot.explanation
    if explanation and explanation.gap and scene.share(Phase.SCORE):
        _draw_error(canvas, scene, explanation.gap)


def _draw_error(canvas: Canvas, scene: Scene, gap: Gap) -> None:
    x, prediction, target = gap
    if not canvas.box.left <= x <= canvas.box.right:
        return
    height = prediction + scene.share(Phase.SCORE) * (target - prediction)
    start, end, aim = (canvas.place(np.array([x, y])) for y in (prediction, height, target))
    canvas.arrow(start, end, canvas.colours.pull, 2)
    canvas.dot(np.array([x, prediction]), canvas.colours.muted, 3.5)
    canvas.keep_clear(scene.places)
    for ends in scene.boundaries(canvas.box):  # and off the line, with its handles
        canvas.keep_clear(np.linspace(ends[0], ends[1], 60))
    canvas.label((start + aim) / 2, f"error {short(target - prediction, 4)}")


def draw_evidence(canvas: Canvas, scene: Scene, finding: Finding) -> None:
    """Ring the points that a notice speaks of, and join those that it joins."""
    canvas.rings(scene.places[finding.rows], PURPLE, 14, 3)
    for group in finding.joins:
        if len(group) <= MOST_JOINED:
            ends = np.array(list(combinations(scene.places[group], 2)))
            canvas.segments(ends.reshape(-1, 2, 2), PURPLE, 2.4)

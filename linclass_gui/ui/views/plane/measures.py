"""Measurements drawn on the plane: normals, distances and margins, each with its number."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPolygonF

from linclass_gui.analysis.margin import support, width
from linclass_gui.analysis.mistake_bound import mistake_bound, reason_bound_not_drawn
from linclass_gui.base.numerals import operand, point
from linclass_gui.core.geometry import clip, foot_on
from linclass_gui.files.view import GEOMETRY
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.pictures import grid_over
from linclass_gui.ui.theme import class_colour
from linclass_gui.ui.views.plane.scene import PlaneScene

MOST_PLANES = 6


def draw_geometry(canvas: Canvas, scene: PlaneScene, pointer: np.ndarray | None) -> None:
    overlays = scene.view.overlays
    if not scene.has_model or not overlays & GEOMETRY:
        return
    canvas.keep_clear(scene.places)
    if "distances" in overlays and pointer is not None:
        canvas.keep_clear(pointer[None])
    lone = len(scene.model.bias) == 1
    has_margins = "margins" in overlays and scene.snapshot.run.learner.rule.margin
    if not scene.is_straight:  # Normals and distances belong to the space that the planes see.
        if has_margins and lone:
            draw_curved_margins(canvas, scene)
            draw_support_vectors(canvas, scene)
        return
    if has_margins and scene.snapshot.run.learner.rule.joint:
        _draw_joint_margins(canvas, scene)
        has_margins = False
    if "bound" in overlays:
        _draw_bound(canvas, scene)
    if not has_margins and not overlays & {"normal", "origin", "distances"}:
        return
    lines, w = scene.lines[:MOST_PLANES] - [0, 0, scene.model.midpoint], scene.notation.weights
    for line, class_id in zip(lines, scene.plane_ids, strict=False):
        if not line[:2].any():
            continue
        colour = QColor(canvas.colours.ink) if lone else class_colour(class_id)
        length = np.hypot(*line[:2])
        if (
            scene.model.logit_threshold or not lone
        ) and not scene.has_own_lines:  # Measures need their line.
            canvas.segments(clip(line[None], canvas.box), colour, 1.2)
        if has_margins:
            draw_margins(canvas, line, colour, lone)
        if "normal" in overlays:
            _draw_normal(canvas, line, colour, w)
        if "origin" in overlays:
            text = f"{operand(abs(line[2]) / length)} from the origin"
            if lone and not scene.model.midpoint:
                text = f"|{scene.notation.bias}| ÷ ‖{w}‖ = {text}"
            _draw_perpendicular(canvas, line, np.zeros(2), colour, text)
        if "distances" in overlays and pointer is not None and not scene.is_asking:
            distance = (line[:2] @ pointer + line[2]) / length
            text = f"distance {'+' if distance > 0 else ''}{operand(distance)}"
            if scene.model.weights.shape[1] > 2:
                text += " in this slice"
            _draw_perpendicular(canvas, line, pointer, colour, text)
    # With a line for each class, nearly every point is a support vector of one of them.
    if has_margins and lone and scene.lines[0, :2].any():
        if scene.model.weights.shape[1] == 2:  # A slice cuts the margin at a slant.
            draw_width(canvas, scene.lines[0])
        draw_support_vectors(canvas, scene)


def _draw_normal(canvas: Canvas, line: np.ndarray, colour: QColor, w: str) -> None:
    """Draw w as an arrow: to scale, unless it would be too short or too long to see."""
    (ends,) = clip(line[None], canvas.box)
    if np.isnan(ends).any():
        return
    foot, arrow = ends[0] + 0.4 * (ends[1] - ends[0]), line[:2] * canvas.coordinates.scale
    length = np.hypot(*arrow)
    shown = np.clip(
        length, 35 * canvas.zoom, max(36 * canvas.zoom, canvas.coordinates.area.height() / 3)
    )
    start = canvas.place(foot)
    tip = start + QPointF(*(arrow * shown / length))
    canvas.arrow(start, tip, colour, 2.2)
    _draw_right_angle(canvas, start, tip, colour)
    note = "" if shown == length else ", not to scale"
    canvas.label(tip, f"{w} = {point(line[:2], 3)}{note}", colour)


def _draw_perpendicular(
    canvas: Canvas, line: np.ndarray, source: np.ndarray, colour: QColor, text: str
) -> None:
    foot = foot_on(line, source)
    canvas.segments(np.array([foot, source]), colour, 1.4, dashed=True)
    canvas.dot(source, colour, 3)
    _draw_right_angle(canvas, canvas.place(foot), canvas.place(source), colour)
    canvas.label(
        canvas.place((foot + source) / 2)
        if source.any()
        else canvas.place(source) + QPointF(0, 18 * canvas.zoom),
        text,
        colour,
    )


def _draw_right_angle(canvas: Canvas, corner: QPointF, towards: QPointF, colour: QColor) -> None:
    up = towards - corner
    if (length := np.hypot(up.x(), up.y())) > 12 * canvas.zoom:
        up *= 8 * canvas.zoom / length
        along = QPointF(-up.y(), up.x())
        canvas.use_pen(colour, 1)
        canvas.painter.drawPolyline(QPolygonF([corner + up, corner + up + along, corner + along]))


def draw_margins(canvas: Canvas, line: np.ndarray, colour: QColor, lone: bool) -> None:
    """Each label is written along its own line, on the side away from the boundary."""
    half = f"margin {operand(width(line[:2]) / 2)}"
    texts = {1: f"score +1, {half}", -1: "score −1"} if lone else {1: half, -1: ""}
    for level, text in texts.items():
        (ends,) = clip((line - [0, 0, level])[None], canvas.box)
        if not np.isnan(ends).any():
            canvas.segments(ends, colour, 0.9)
            canvas.label_along(ends, level * line[:2] / canvas.coordinates.scale, text, colour)


def _draw_joint_margins(canvas: Canvas, scene: PlaneScene) -> None:
    """Round each class, the lines on which its score is 1 more than the best of the others."""
    for own, class_id in enumerate(scene.plane_ids[:MOST_PLANES]):
        leads = scene.lines[own] - np.delete(scene.lines, own, axis=0) - [0, 0, 1]
        others = leads * (1 - np.eye(len(leads)))[:, :, None]
        ends = clip(leads, canvas.box, others)
        canvas.segments(ends[~np.isnan(ends[:, 0, 0])], class_colour(class_id), 0.9)


def _draw_bound(canvas: Canvas, scene: PlaneScene) -> None:
    """Where the ball of radius R, and the margins γ of the best plane, cut the plot."""
    learner, colour = scene.snapshot.run.learner, canvas.colours.accent
    if reason_bound_not_drawn(learner, scene.view.axes):
        return
    if not (bound := mistake_bound(learner)):
        canvas.label(QPointF(), "There is no γ: no line separates these points.", colour)
        return
    angles = np.linspace(0, 2 * np.pi, 181)
    circle = np.hypot(*bound.farthest) * np.column_stack([np.cos(angles), np.sin(angles)])
    canvas.path(circle, colour, 1)
    canvas.arrow(canvas.place(np.zeros(2)), canvas.place(bound.farthest), colour, 1.2)
    note = ", with the bias's 1" if learner.settings.bias else ""
    canvas.label(canvas.place(bound.farthest / 2), f"R = {operand(bound.radius)}{note}", colour)
    line = np.append(bound.plane, 0)[:3]
    for level in (1, -1):
        (ends,) = clip((line - [0, 0, level * bound.margin])[None], canvas.box)
        if not np.isnan(ends).any():
            canvas.segments(ends, colour, 1, dashed=True)
            text = f"γ = {operand(bound.margin)}" if level > 0 else ""
            canvas.label_along(ends, line[:2] / canvas.coordinates.scale, text, QColor(colour))


def draw_curved_margins(canvas: Canvas, scene: PlaneScene) -> None:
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


def draw_support_vectors(canvas: Canvas, scene: PlaneScene) -> None:
    vectors = support(scene.snapshot.run.learner, scene.model)
    canvas.rings(scene.located(scene.examples, vectors), canvas.colours.ink, 10, 2)

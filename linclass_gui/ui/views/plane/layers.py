"""The layers of the plane: the model's regions and lines, the points, and the marks on them."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from linclass_gui.analysis.findings import Finding
from linclass_gui.analysis.slices import Grid
from linclass_gui.base.numerals import short
from linclass_gui.core.geometry import clip
from linclass_gui.core.model import Model
from linclass_gui.explain.blocks import Gap
from linclass_gui.session.quiz import Quiz
from linclass_gui.session.step_animation import Phase
from linclass_gui.teaching.questions import LineQuestion, PointQuestion
from linclass_gui.ui.drawing.axes import draw_graph_paper, ticks_across, ticks_up
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.markers import MOST_STAMPS, draw_points
from linclass_gui.ui.drawing.pictures import boundaries_in, draw_regions
from linclass_gui.ui.theme import class_colour, faded
from linclass_gui.ui.views.plane.scene import PlaneScene

MOST_HYPERPLANES = 20


def draw_model(canvas: Canvas, scene: PlaneScene) -> None:
    overlays, colours = scene.view.overlays, canvas.colours
    if scene.has_model and "regions" in overlays and scene.snapshot.run.learner.classifies:
        draw_regions(canvas, scene.deciding, scene.examples.data.class_ids)
    if "grid" in overlays:
        (left, right, bottom, top), area = canvas.box, canvas.coordinates.area
        across, up = ticks_across(left, right, area.width()), ticks_up(bottom, top, area.height())
        draw_graph_paper(canvas, across, up)
    if not scene.has_model:
        return
    own_lines = scene.has_own_lines and scene.snapshot.run.learner.classifies
    if "units" in overlays and scene.sliced.model.layers:
        draw_units(canvas, scene)
    if scene.update:
        old = scene.update.old_model.with_confidence(scene.model.confidence)
        old = old.with_threshold(scene.model.threshold)
        if own_lines:
            for paths, class_id in _own_lines(canvas, scene, old):
                canvas.paths(paths, class_colour(class_id), 1.2, dashed=True)
        else:
            paths = scene.slice_of(old.deciding).boundaries(_coarse_grid(canvas))
            canvas.paths(paths, colours.muted, 3 if scene.lit == "old" else 1.2, dashed=True)
    paths = boundaries_in(canvas.coordinates, scene.deciding)
    if scene.lit == "new":
        canvas.paths(paths, colours.accent, 4)
    else:
        canvas.paths(paths, colours.ink, 1 if own_lines else 2)
    if own_lines and scene.is_straight:
        for line, class_id in zip(scene.lines[:MOST_HYPERPLANES], scene.plane_ids, strict=False):
            _draw_hyperplane(canvas, line, class_id)
    elif own_lines:
        for paths, class_id in _own_lines(canvas, scene, scene.model):
            canvas.paths(paths, class_colour(class_id), 2.2)


def _coarse_grid(canvas: Canvas) -> Grid:
    """A grid that is just fine enough to trace a thin curve."""
    return canvas.box, 56, 40


def _own_lines(
    canvas: Canvas, scene: PlaneScene, model: Model
) -> Iterator[tuple[Sequence[np.ndarray], int]]:
    """The paths on which each plane of a `model` scores 0, with the id of its class."""
    sliced = scene.slice_of(model)
    for plane, class_id in enumerate(scene.plane_ids[:MOST_HYPERPLANES]):
        yield sliced.level_lines(_coarse_grid(canvas), plane, 0), class_id


def _draw_hyperplane(canvas: Canvas, line: np.ndarray, class_id: int) -> None:
    """A line with small arrows and plus signs on its positive side."""
    (ends,) = clip(line[None], canvas.box)
    if np.isnan(ends).any():
        return
    colour = class_colour(class_id)
    canvas.segments(ends, colour, 2.2)
    uphill = line[:2] / canvas.coordinates.scale  # in pixels
    step = QPointF(*(uphill / np.hypot(*uphill))) * canvas.zoom
    for share in (0.1, 0.5, 0.9):
        foot = canvas.place(ends[0] + share * (ends[1] - ends[0]))
        canvas.arrow(foot, foot + step * 14, colour, 1.6)
        canvas.use_pen(colour, 1.6)
        for arm in (QPointF(3.5, 0) * canvas.zoom, QPointF(0, 3.5) * canvas.zoom):
            canvas.painter.drawLine(foot + step * 21 - arm, foot + step * 21 + arm)


MOST_NAMED, MOST_DRAWN = 4, 32


def draw_units(canvas: Canvas, scene: PlaneScene) -> None:
    """Each first-layer unit's line. A few are named; many are faint, but for the chosen one."""
    names, colour = scene.snapshot.run.learner.stage_names[1], QColor(canvas.colours.unit)
    chosen = scene.unit.place if scene.unit and scene.unit.layer == 0 else None
    if len(names) > MOST_DRAWN and chosen is None:
        return
    lines = scene.sliced.unit_lines(canvas.box)
    if MOST_NAMED < len(names) <= MOST_DRAWN:
        canvas.paths([path for paths in lines for path in paths], faded(colour, 0.35), 0.8)
    if chosen is not None or len(names) <= MOST_NAMED:
        canvas.keep_clear(scene.places)
    for unit, paths in enumerate(lines):
        if unit == chosen or len(names) <= MOST_NAMED:
            canvas.paths(paths, colour, 2.4 if unit == chosen else 1.2, dashed=True)
            if len(paths) and not np.isnan(path := paths[0]).any():
                # Each name stands at another place along its line, as lines may run together.
                place = path[0] + (0.08 + 0.06 * (unit % 4)) * (path[1] - path[0])
                canvas.name(canvas.place(place), names[unit], colour)


MOST_ADDED = 200


class PointsLayer:
    """The points. A few that are added to a crowd are drawn over it, so it need not be redrawn."""

    def __init__(self) -> None:
        self._drawn: PlaneScene | None = None

    def draw(self, canvas: Canvas, scene: PlaneScene) -> None:
        self._drawn = scene
        _draw_rows(canvas, scene, 0)

    def draw_added(self, canvas: Canvas, scene: PlaneScene) -> None:
        if self._drawn and len(scene.places) > (drawn := len(self._drawn.examples.shown.y)):
            _draw_rows(canvas, scene, drawn)

    def still_holds(self, scene: PlaneScene) -> bool:
        """Whether `scene` has the crowd that was drawn, and at most a few points more."""
        if self._drawn is None or self._drawn.view.axes != scene.view.axes:
            return False
        old, new = self._drawn.examples.shown, scene.examples.shown
        count = len(old.y)
        if count <= MOST_STAMPS or not count <= len(new.y) <= count + MOST_ADDED:
            return False
        pairs = (old.X, new.X), (old.y, new.y), (old.is_held_out, new.is_held_out)
        return old.class_ids == new.class_ids and all(
            np.array_equal(a, b[:count]) for a, b in pairs
        )


def _draw_rows(canvas: Canvas, scene: PlaneScene, first: int) -> None:
    data, coordinates = scene.examples.shown, canvas.coordinates
    radius = (6 if len(data.y) <= 30 else 4.5) * canvas.zoom
    marks = data.y[first:], data.class_ids, data.is_held_out[first:]
    draw_points(
        canvas.painter,
        coordinates.area,
        coordinates.to_pixels(scene.places[first:]),
        *marks,
        radius,
    )


PURPLE = "#8f4fe0"
MOST_JOINED = 5  # points of one class


def draw_marks(canvas: Canvas, scene: PlaneScene) -> None:
    score, update, colours = scene.score, scene.update, canvas.colours
    if score and "mistakes" in scene.view.overlays:
        rows = score.mistakes
        canvas.rings(scene.located(score.examples, rows), colours.wrong, 8, 1)
    if scene.is_asking and scene.snapshot.upcoming:
        canvas.rings(
            scene.located(scene.examples, scene.snapshot.upcoming.rows), colours.update, 12, 2.4
        )
    if update is None:
        return
    samples = scene.located(update.learner.examples, update.rows)
    radius, width = (12, 2.4) if len(samples) == 1 else (10, 1.3)
    closing_in = 1 + 4 * (1 - scene.share(Phase.PICK))
    canvas.rings(
        samples, colours.update, radius * closing_in, width * (2 if scene.lit == "update" else 1)
    )
    if scene.gap and scene.share(Phase.SCORE):
        _draw_error(canvas, scene, scene.gap)


def _draw_error(canvas: Canvas, scene: PlaneScene, gap: Gap) -> None:
    x, prediction, target = gap
    if not canvas.box.left <= x <= canvas.box.right:
        return
    height = prediction + scene.share(Phase.SCORE) * (target - prediction)
    start, end, aim = (canvas.place(np.array([x, y])) for y in (prediction, height, target))
    canvas.arrow(start, end, canvas.colours.update, 2)
    canvas.dot(np.array([x, prediction]), canvas.colours.muted, 3.5)
    canvas.keep_clear(scene.places)
    for ends in scene.boundaries(canvas.box):  # and off the line, with its handles
        canvas.keep_clear(np.linspace(ends[0], ends[1], 60))
    canvas.label((start + aim) / 2, f"error {short(target - prediction, 4)}")


def draw_evidence(canvas: Canvas, scene: PlaneScene, finding: Finding) -> None:
    """Ring the points that a notice speaks of, and join those that it joins."""
    canvas.rings(scene.places[finding.rows], PURPLE, 14, 3)
    for group in finding.joins:
        if len(group) <= MOST_JOINED:
            ends = np.array(list(combinations(scene.places[group], 2)))
            canvas.segments(ends.reshape(-1, 2, 2), PURPLE, 2.4)


def draw_sketch(canvas: Canvas, quiz: Quiz) -> None:
    question, colour = quiz.question, canvas.colours.accent
    if isinstance(question, PointQuestion) and not quiz.is_open:
        canvas.dot(question.place, canvas.colours.ink, 4)
        canvas.label(canvas.place(question.place), "the answer")
    if quiz.sketch is None or question is None:
        return
    start, end = quiz.sketch
    if isinstance(question, LineQuestion):
        canvas.segments(
            clip(np.cross([*start, 1], [*end, 1])[None], canvas.box), faded(colour, 0.6), 3.5
        )
    else:
        canvas.rings(end[None], colour, 7, 2.5)
    canvas.label(canvas.place(end), "your guess", colour)

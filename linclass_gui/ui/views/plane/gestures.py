"""What a drag does in the plane, and the handles that show where a line can be dragged."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor

from linclass_gui.core.geometry import class_lines, clip, turned_normal, with_lines_moved
from linclass_gui.session.editor import Editor
from linclass_gui.session.quiz import Quiz
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.views.plane.scene import PlaneScene, places_of

REACH = 8  # pixels within which the pointer is on a point or a line
MOST_WITH_HANDLES = 6
_SLIDE, _TURNS = 0.5, (0.12, 0.88)  # how far along its line each handle sits


class Grip(NamedTuple):
    """The line that the pointer is on, and where."""

    line: int
    along: float  # from 0 at one end to 1 at the other

    @property
    def slides(self) -> bool:
        return 0.3 < self.along < 0.7


def shows_own_lines(scene: PlaneScene) -> bool:
    """Whether a drag moves one plane's own line, and not the boundary between two."""
    return len(scene.lines) == 1 or scene.has_own_lines


def draggable_lines(scene: PlaneScene, coordinates: Coordinates) -> np.ndarray:
    """The ends (n, 2, 2) of the lines that can be dragged, in the data's units."""
    if not scene.has_model or not scene.is_straight or len(set(scene.view.axes)) < 2:
        return np.empty((0, 2, 2))
    if shows_own_lines(scene):
        return clip(scene.held_lines, coordinates.box)
    # By distance, a boundary is not simply the difference of two planes.
    return (
        np.empty((0, 2, 2))
        if scene.model.confidence == "distance"
        else scene.boundaries(coordinates.box)
    )


def grip_at(scene: PlaneScene, coordinates: Coordinates, pixel: np.ndarray) -> Grip | None:
    start, end = coordinates.to_pixels(draggable_lines(scene, coordinates)).transpose(1, 0, 2)
    along = np.sum((pixel - start) * (end - start), 1) / (np.sum((end - start) ** 2, 1) + 1e-9)
    gaps = np.hypot(*(start + along.clip(0, 1)[:, None] * (end - start) - pixel).T)
    if not (gaps < REACH).any():
        return None
    index = int(np.nanargmin(gaps))
    return Grip(index, float(along[index]))


def draw_handles(canvas: Canvas, scene: PlaneScene, pixel: np.ndarray | None) -> None:
    """Among several lines, only the one under the pointer shows its handles for turning."""
    lines = draggable_lines(scene, canvas.coordinates)
    grip = None if pixel is None else grip_at(scene, canvas.coordinates, pixel)
    for index, ends in enumerate(lines[:MOST_WITH_HANDLES]):
        if np.isnan(ends).any():
            continue
        line = QLineF(*map(canvas.place, ends))
        if line.length() < 70 * canvas.zoom:
            continue
        for share in handle_shares(scene, ends):
            if share == _SLIDE or len(lines) == 1 or (grip and grip.line == index):
                _draw_handle(canvas, line, share)


def handle_shares(scene: PlaneScene, ends: np.ndarray) -> list[float]:
    """How far along a line its handles sit. One that is tied to the origin has only the far one."""
    if scene.snapshot.run.learner.through_origin:
        return [_TURNS[int(np.hypot(*ends[1]) > np.hypot(*ends[0]))]]
    return [_SLIDE, *_TURNS]


def _draw_handle(canvas: Canvas, line: QLineF, share: float) -> None:
    """A dark disc with a straight arrow, to slide the line, or a curved one, to turn it."""
    painter, colours, size = canvas.painter, canvas.colours, 7.5 * canvas.zoom
    painter.save()
    painter.translate(line.pointAt(share))
    painter.rotate(-line.angle())
    canvas.use_pen(colours.paper, 1)
    painter.setBrush(QColor(colours.ink))
    painter.drawEllipse(QPointF(), size, size)
    if share == _SLIDE:
        for way in (1, -1):
            canvas.arrow(QPointF(), QPointF(0, 0.78 * way * size), colours.paper, 0.9)
    else:
        canvas.use_pen(colours.paper, 1.1)
        painter.drawArc(QRectF(-0.5 * size, -0.5 * size, size, size), 60 * 16, 260 * 16)
        tip = QPointF(0.62 * size, -0.15 * size)
        canvas.arrow(QPointF(0.15 * size, -0.55 * size), tip, colours.paper, 1)
    painter.restore()


Gesture = Callable[[np.ndarray], None]  # takes a position in pixels

BRUSH_RADIUS = 18


def drag_point(editor: Editor, coordinates: Coordinates, row: int) -> Gesture:
    editor.selection.select(np.array([row]))

    def move(pixel: np.ndarray) -> None:
        for held in editor.selection.rows[:1].tolist():
            editor.drag_point(held, coordinates.rounded(coordinates.to_data(pixel)))

    return move


def brush(editor: Editor, coordinates: Coordinates) -> Gesture:
    random, dabs = np.random.default_rng(len(editor.document.table.y)), [np.full(2, np.inf)]

    def dab(pixel: np.ndarray) -> None:
        if np.hypot(*(pixel - dabs[-1])) >= BRUSH_RADIUS / 2:
            dabs.append(pixel)
            spray = pixel + random.uniform(-0.7, 0.7, (2, 2)) * BRUSH_RADIUS
            editor.add_points(coordinates.rounded(coordinates.to_data(spray)))

    return dab


def eraser(editor: Editor, coordinates: Coordinates) -> Gesture:
    trail: list[np.ndarray] = []

    def rub(pixel: np.ndarray) -> None:
        trail.append(pixel)
        places = places_of(editor.document.examples, editor.document.view.axes)
        # A quick hand skips pixels, so rub all the way from the last position.
        way = np.linspace(trail[-2:][0], pixel, int(np.hypot(*(pixel - trail[-2:][0])) / 8) + 1)
        rows = np.concatenate([coordinates.near(places, at, BRUSH_RADIUS) for at in (*way, pixel)])
        if len(rows):
            editor.delete_points(rows)

    return rub


def sketch(quiz: Quiz, coordinates: Coordinates, start: np.ndarray) -> Gesture:
    """Draw the answer to a lesson's question."""
    return lambda pixel: quiz.draw(coordinates.to_data(np.array([start, pixel])))


def drag_line(
    editor: Editor, scene: PlaneScene, coordinates: Coordinates, pixel: np.ndarray
) -> Gesture | None:
    """Begin to drag any line at `pixel`."""
    if (grip := grip_at(scene, coordinates, pixel)) is None:
        return None
    ends = draggable_lines(scene, coordinates)[grip.line]
    move = move_line(editor, scene, ends, grip, coordinates.to_data(pixel))
    return lambda now: move(coordinates.rounded(coordinates.to_data(now)))


def move_line(
    editor: Editor, scene: PlaneScene, ends: np.ndarray, grip: Grip, grabbed: np.ndarray
) -> Callable[[np.ndarray], None]:
    """What takes a `grabbed` place of a line to another. Its middle slides it; its ends turn it."""
    # How much of the line's change each plane takes. A boundary is the difference of two.
    shares = np.zeros(len(scene.lines))
    if shows_own_lines(scene):
        shares[grip.line] = 1
    else:
        scores = class_lines(scene.held_lines) @ [*ends.mean(axis=0), 1]
        shares[np.argsort(scores)[-2:]] = -0.5, 0.5
    pivot = None if grip.slides else ends[int(grip.along < 0.5)]
    if scene.snapshot.run.learner.through_origin:
        pivot = np.zeros(2)
    return partial(_move_line, editor, scene, shares, pivot, grabbed)


def _move_line(
    editor: Editor,
    scene: PlaneScene,
    shares: np.ndarray,
    pivot: np.ndarray | None,
    grabbed: np.ndarray,
    place: np.ndarray,
) -> None:
    """Make the line pass through `place`, keeping the length of its w."""
    old = np.sign(shares) @ scene.held_lines
    w = old[:2]
    if pivot is not None:
        if (place == pivot).all():
            return
        w = turned_normal(old, pivot, grabbed, place, scene.snapshot.run.learner.through_origin)
    change = np.outer(shares, np.append(w, -w @ place) - old)
    columns = [scene.examples.features.index(axis) for axis in scene.view.axes]
    editor.set_model(with_lines_moved(scene.model, columns, change))

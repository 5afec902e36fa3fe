"""What a drag does in the plane. Each gesture is a function of where the pointer is now."""

from collections.abc import Callable

import numpy as np

from linclass_gui.core.geometry import class_lines, with_lines_moved
from linclass_gui.session.editor import Editor
from linclass_gui.session.lesson_flow import Quiz
from linclass_gui.ui.drawing.canvas import Coordinates
from linclass_gui.ui.views.plane.handles import draggable_lines, grip_at, shows_own_lines
from linclass_gui.ui.views.plane.scene import Scene, places_of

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
    editor: Editor, scene: Scene, coordinates: Coordinates, pixel: np.ndarray
) -> Gesture | None:
    """For the line at `pixel`, if there is one: its middle slides it, and its ends turn it."""
    if (grip := grip_at(scene, coordinates, pixel)) is None:
        return None
    ends = draggable_lines(scene, coordinates)[grip.line]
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
    grabbed = coordinates.to_data(pixel)
    return lambda now: _move_line(
        editor, scene, shares, pivot, grabbed, coordinates.rounded(coordinates.to_data(now))
    )


def _move_line(
    editor: Editor,
    scene: Scene,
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
        turn = np.cross([*(grabbed - pivot), 0], [*w, 0])[2]  # which side w was on
        x, y = (place - pivot) / np.hypot(*(place - pivot))
        length, along = np.hypot(*w), 0.0
        if scene.snapshot.run.learner.through_origin:
            # In a slice the other features add to the score, and no bias can make up for that.
            along = np.clip(-old[2] / np.hypot(*place), -length, length)
        across = np.copysign(np.sqrt(length**2 - along**2), turn)
        w = across * np.array([-y, x]) + along * np.array([x, y])
    change = np.outer(shares, np.append(w, -w @ place) - old)
    columns = [scene.examples.features.index(axis) for axis in scene.view.axes]
    editor.set_model(with_lines_moved(scene.model, columns, change))

"""What the last planes see in three dimensions: a scene that turns, with the separating plane."""

from dataclasses import asdict

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent

from linclass_gui.analysis.solid import Camera, behind, faces, within_cube
from linclass_gui.core.geometry import Box
from linclass_gui.session.selection import Pointer
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.axes import round_ticks
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates, elided
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.speech import Description
from linclass_gui.ui.theme import em, faded
from linclass_gui.ui.views.inside.scene import (
    InsideScene,
    draw_marks,
    draw_pointer,
    draw_rows,
    pointer_at,
    select,
)
from linclass_gui.ui.widgets.observer import SessionWidget

DEGREES_A_PIXEL = 0.5
ROOM = 1.08  # the cube's size, for points that reach to 1


class SolidPlot(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("What the planes see, in three dimensions")
        Description(self, lambda: self.scene_shown.in_words())
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.scene_shown = InsideScene.of(session)
        self._extent: np.ndarray | None = None
        self._held = self._pressed = QPointF()
        self.selection.pointed.connect(self.update)
        self.document.run_replaced.connect(lambda _: self.fit())
        self.document.opened.connect(self.fit)

    def present(self, scene: InsideScene, follow: bool) -> None:
        """Show a scene. With `follow`, resize the cube once the points leave it or shrink in it."""
        self.scene_shown, (low, high) = scene, scene.extent
        if self._extent is not None and follow:
            shares = self._in_cube(scene.extent)
            if np.abs(shares).max() > 1 or np.ptp(shares, axis=0).min() < 0.5:
                self._extent = np.array([low, high + 0.3 * (high - low)])
        self.update()

    def fit(self) -> None:
        self._extent = None
        self.update()

    # From the planes' features to the canvas

    @property
    def _middle_and_reach(self) -> tuple[np.ndarray, np.ndarray]:
        if self._extent is None:
            self._extent = self.scene_shown.extent
        low, high = self._extent
        return (low + high) / 2, ROOM * (high - low) / 2

    def _in_cube(self, places: np.ndarray) -> np.ndarray:
        middle, reach = self._middle_and_reach
        return (places - middle) / reach

    @property
    def camera(self) -> Camera:
        return Camera(self.document.view["turn"], self.document.view["tilt"])

    def flatten(self, places: np.ndarray) -> np.ndarray:
        return self.camera.flatten(self._in_cube(places))

    @property
    def coordinates(self) -> Coordinates:
        """With one scale for both directions, at which the cube fits however it is turned."""
        room = min((self.width() - 6 * em()) / 2.85, (self.height() - 2.5 * em()) / 3.2)
        x, y = np.array(self.size().toTuple()) / max(room, 1) / 2
        return Coordinates(Box(-x, x, -y, y), QRectF(self.rect()))

    # Drawing

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        scene, camera = self.scene_shown, self.camera
        if scene.dimensions != 3:
            return
        with QPainter(self) as painter:
            canvas = Canvas(painter, self.coordinates)
            self._draw_walls(canvas, camera)
            sheet = [part for path in scene.sheet for part in within_cube(self._in_cube(path))]
            canvas.paths(list(map(camera.flatten, sheet)), faded(canvas.colours.muted, 0.35), 0.8)
            places = self.flatten(scene.places)
            order = camera.nearness(self._in_cube(scene.places)).argsort()
            is_behind = self._behind_the_plane()[order]
            draw_rows(canvas, scene, places, order[is_behind])
            self._draw_faces(canvas, camera)
            draw_rows(canvas, scene, places, order[~is_behind])
            draw_marks(canvas, scene, self.flatten)
            draw_pointer(canvas, scene, self.selection, self.flatten)

    def _behind_the_plane(self) -> np.ndarray:
        """Which rows the one plane between two classes hides. Of several planes, none hides any."""
        scene = self.scene_shown
        if len(scene.examples.data.class_ids) != 2 or not len(scene.rows):
            return np.zeros(len(scene.rows), bool)
        planes, (_, reach) = scene.model.deciding.planes, self._middle_and_reach
        return behind(planes, scene.places, reach, self.camera)

    def _draw_faces(self, canvas: Canvas, camera: Camera) -> None:
        """Draw the boundary. It fades in as the lift ends, since only then is it true."""
        scene = self.scene_shown
        if not len(scene.rows) or (opacity := 5 * scene.view["lift"] - 4) <= 0:
            return
        for face in faces(scene.model.deciding.planes, *self._middle_and_reach):
            outline = camera.flatten(np.vstack([face, face[:1]]))
            canvas.shade(outline, faded(canvas.colours.muted, 0.28 * opacity))
            canvas.path(outline, faded(canvas.colours.ink, opacity), 1.4)

    def _draw_walls(self, canvas: Canvas, camera: Camera) -> None:
        """The three walls behind the scene, with each axis's numbers along an outer edge."""
        far, colours = camera.far_corner, canvas.colours
        for axis in range(3):
            wall = (
                np.roll([[1, 1, 1], [1, 1, -1], [1, -1, -1], [1, -1, 1], [1, 1, 1]], axis, axis=1)
                * far
            )
            canvas.shade(camera.flatten(wall), faded(colours.rule, 0.4 if axis == 2 else 0.15))
            canvas.path(camera.flatten(wall), colours.rule, 1)
        uprights = np.array([[1, -1, 0], [-1, 1, 0]]) * far
        edges = [
            far * [0, -1, 1],
            far * [-1, 0, 1],
            uprights[camera.flatten(uprights)[:, 0].argmin()],
        ]
        for axis, middle_of_edge in enumerate(edges):
            self._draw_axis(canvas, camera, axis, middle_of_edge)

    def _draw_axis(self, canvas: Canvas, camera: Camera, axis: int, edge: np.ndarray) -> None:
        """`edge` is the middle of the cube's edge along which it runs."""
        middle, reach = (each[axis] for each in self._middle_and_reach)
        along, painter = np.eye(3)[axis], canvas.painter
        run = camera.flatten(along) * canvas.coordinates.scale
        if (length := 2 * np.hypot(*run)) < 3 * em():  # It is seen end on.
            return
        outward = np.array([-run[1], run[0]]) * 2 / length
        outward *= np.sign(outward @ (camera.flatten(edge) * canvas.coordinates.scale)) or 1

        def write(text: str, share: float, gap: float) -> float:
            """Gives how far out from the edge the text reaches."""
            text = elided(text, 11 * em())
            box = QRectF(self.fontMetrics().boundingRect(text)).adjusted(-2, 0, 2, 0)
            depth = np.abs(outward) @ box.size().toTuple()
            foot = canvas.place(camera.flatten(edge + share * along))
            box.moveCenter(foot + QPointF(*(outward * (gap + depth / 2))))
            box.moveLeft(min(max(0, box.left()), self.width() - box.width()))
            box.moveTop(min(max(0, box.top()), self.height() - box.height()))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
            return float(gap + depth)

        painter.setPen(QColor(canvas.colours.muted))
        ticks = round_ticks(middle - 0.9 * reach, middle + 0.9 * reach, length / (3.5 * em()))
        depths = [write(text, (value - middle) / reach, 3) for value, text in ticks.items()]
        painter.setPen(QColor(canvas.colours.ink))
        name = self.scene_shown.snapshot.run.learner.seen_names[axis]
        if axis == 2:  # It stands above its axis, where there is room for a long name.
            outward = np.array([0.0, -1.0])
            write(name, 1.0, 4)
        else:
            write(name, 0.0, max(depths, default=0) + 2)

    # The mouse

    def _pointer_at(self, event: QMouseEvent) -> Pointer | None:
        scene, pixel = self.scene_shown, np.array(event.position().toTuple())
        return pointer_at(scene, self.coordinates, self.flatten(scene.places), pixel)

    def _turn(self, across: float, down: float) -> None:
        self.document.change_view(**asdict(self.camera.turned(across, down)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self._pressed = event.position()

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            moved, self._held = (event.position() - self._held) * DEGREES_A_PIXEL, event.position()
            self._turn(-moved.x(), moved.y())
        else:
            self.selection.point_at(self._pointer_at(event))

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (event.position() - self._pressed).manhattanLength() <= 4:
            select(self.selection, self._pointer_at(event))

    def leaveEvent(self, event: QEvent) -> None:
        self.selection.point_at(None)

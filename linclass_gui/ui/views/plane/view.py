"""The plane: it keeps its layers up to date and hands the mouse to the right gesture."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, QPointF, Qt, QVariantAnimation
from PySide6.QtGui import QMouseEvent

from linclass_gui.files.view import GEOMETRY
from linclass_gui.learning.geometry import Box
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.state.selection import Pointer
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.views.plane import gestures
from linclass_gui.ui.views.plane.geometry_layer import draw_geometry
from linclass_gui.ui.views.plane.model_layer import draw_model
from linclass_gui.ui.views.plane.points_layer import PointsLayer
from linclass_gui.ui.views.plane.scene import Scene
from linclass_gui.ui.views.plane.step_layer import draw_marks
from linclass_gui.ui.widgets.point_menu import show_point_menu

GLIDE_SECONDS = 0.35
FASTEST_GLIDE = 10  # steps a second


def _outline(session: Session) -> object:
    """What a drag relies on. A key pressed in mid-drag can delete its point or add a plane."""
    document = session.document
    rows = len(document.run.data.y) if session.selection.tool == "add" else None
    return rows, document.run.data.class_ids, document.examples.features, document.run.settings.rule


class PlaneView(Plot):
    def __init__(self, session: Session) -> None:
        super().__init__("Plane")
        self.session, self.document = session, session.document
        self.selection, self.notices = session.selection, session.notices
        self.scene_shown = Scene(self.document.snapshot, self.document.view)
        self._pixel: np.ndarray | None = None  # of the pointer
        self._pressed: np.ndarray | None = None  # where, until it turns into a drag
        self._gesture: gestures.Gesture | None = None
        self._outline: object = None
        self._box: Box | None = None
        self._last_step = self.document.run.steps
        self._points_shown: object = None
        self._model = self.add_layer(lambda canvas: draw_model(canvas, self.scene_shown))
        self._dots = PointsLayer()
        self._points = self.add_layer(
            lambda canvas: self._dots.draw(canvas, self.scene_shown), True
        )
        self.add_layer(lambda canvas: self._dots.draw_added(canvas, self.scene_shown))
        self.add_layer(lambda canvas: draw_marks(canvas, self.scene_shown))
        self._pointer = self.add_layer(self._draw_pointer)
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutQuad)
        self._glide.valueChanged.connect(self._glide_to)
        self.view_box.sigRangeChangedManually.connect(self._remember_box)
        self.document.opened.connect(self._drop_gesture)
        self.document.travelled.connect(self._drop_gesture)
        self.document.setup_changed.connect(self._set_up)
        self.document.stepped.connect(self._step)
        self.selection.pointed.connect(self._pointer_moved)
        self.notices.changed.connect(self._pointer_moved)
        self.selection.tool_changed.connect(self._pointer_moved)
        self.selection.mode_changed.connect(self._set_up)
        self._set_up()

    # Following the state

    def _set_up(self) -> None:
        document, view = self.document, self.document.view
        if document.table.image_shape:
            return
        self._show(Scene(document.snapshot, view, is_asking=self.selection.is_asking))
        self.set_titles(*map(document.table.axis_title, view.axes))
        equal = bool(view.overlays & GEOMETRY)
        if view.box is None:
            self._box = self._fitted_box()
            document.view = replace(view, box=self._box)
        elif view.box == self._box and equal == bool(self.view_box.state["aspectLocked"]):
            return
        self._box = document.view.box
        self.view_box.setAspectLocked(equal)
        self.show_box(self._box or self._fitted_box())

    def _fitted_box(self) -> Box:
        places = self.scene_shown.places
        if len(places) and (
            self.document.run.learner.through_origin or "origin" in self.document.view.overlays
        ):
            places = np.vstack([places, [0, 0]])
        return Box.around(places)

    def _remember_box(self) -> None:
        self._box = self.frame.box
        self.document.view = replace(self.document.view, box=self._box)

    def _step(self) -> None:
        document, before, self._last_step = self.document, self._last_step, self.document.run.steps
        speed = 1 if self.session.player.is_single_stepping else document.view.speed
        self._glide.stop()
        if document.table.image_shape:
            return
        self._show(Scene(document.snapshot, document.view, is_asking=self.selection.is_asking))
        if document.run.steps == before + 1 and 0 < speed <= FASTEST_GLIDE and self._is_on_screen:
            self._glide.setDuration(round(1000 * min(GLIDE_SECONDS, 0.6 / speed)))
            self._glide.start()
            self._glide_to(0.0)

    @property
    def _is_on_screen(self) -> bool:
        return self.isVisible() and not self.window().testAttribute(
            Qt.WidgetAttribute.WA_DontShowOnScreen
        )

    def _glide_to(self, share: float) -> None:
        if self._glide.state() == QVariantAnimation.State.Running:
            self._show(replace(self.scene_shown, glide=share))

    def _show(self, scene: Scene) -> None:
        self.scene_shown = scene
        self._model.update()
        if self._points_shown != (points := (scene.examples, scene.view.axes)):
            self._points_shown = points
            if not self._dots.still_holds(scene):
                self._points.update()
            if self._pixel is not None and self.selection.pointer:
                self._hover(self._pixel)

    def _pointer_moved(self) -> None:
        self._pointer.update()

    # Drawing

    def _draw_pointer(self, canvas: Canvas) -> None:
        scene, colours = self.scene_shown, canvas.colours
        if finding := self.notices.current:
            canvas.rings(scene.places[finding.rows], "#b44ae0", 14, 3)
        canvas.rings(scene.places[self.selection.highlighted], colours.accent, 10, 2.2)
        place = (
            self.selection.pointer.point[list(scene.view.axes)] if self.selection.pointer else None
        )
        if name := scene.view.slice_name(scene.snapshot.run):
            canvas.label(QPointF(), name)
        draw_geometry(canvas, scene, place)
        if place is not None and self.selection.pointer and self.selection.pointer.row is not None:
            canvas.rings(place[None], colours.muted, 9, 1.5)
        if self._pixel is not None and self.selection.tool != "add":
            canvas.use_pen(colours.muted, 1, dashed=self.selection.tool == "erase")
            canvas.painter.drawEllipse(QPointF(*self._pixel), *[gestures.BRUSH_RADIUS] * 2)

    # The mouse

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel, frame, editor = self.pixel_of(event), self.frame, self.session.editor
        self.setFocus()
        if self._gesture or not frame.area.contains(QPointF(*pixel)):
            return
        row, self._outline = self._row_at(pixel), _outline(self.session)
        if event.button() == Qt.MouseButton.RightButton:
            if row is not None:
                rows = self.selection.rows if row in self.selection.rows else np.array([row])
                show_point_menu(self, self.session, rows, event.globalPosition().toPoint())
            return
        if event.button() == Qt.MouseButton.LeftButton:
            if self.selection.tool != "add":
                tool = gestures.brush if self.selection.tool == "brush" else gestures.eraser
                self._gesture = tool(editor, frame)
                self.document.begin_gesture()
                self._gesture(pixel)
                return
            self._pressed = pixel
            if row is None:
                self._gesture = gestures.drag_line(editor, self.scene_shown, frame, pixel)
            else:
                self._gesture = gestures.drag_point(editor, frame, row)
        if self._gesture is None:
            super().mousePressEvent(event)  # pyqtgraph pans

    @guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel, area = self.pixel_of(event), self.frame.area
        if self._pressed is not None and np.hypot(*(pixel - self._pressed)) > 4:
            self._pressed = None
            if self._gesture:
                self.document.begin_gesture()
        if self._gesture is None:
            super().mouseMoveEvent(event)
        elif self._pressed is None and self._outline == _outline(self.session):
            self._gesture(pixel.clip(0, [area.width(), area.height()]))
            self._outline = _outline(self.session)
        self._hover(pixel if area.contains(QPointF(*pixel)) else None)

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._pressed = self._pressed, None
        if self._gesture is None:
            super().mouseReleaseEvent(event)
        self._drop_gesture()
        if clicked is None:
            return
        # Shift puts a point even on top of another, as a crowd of points leaves no gaps.
        row = (
            None if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else self._row_at(clicked)
        )
        if row is None:
            self.session.editor.add_points(self.frame.rounded(self.frame.to_data(clicked))[None])
        else:
            self.selection.select(np.array([row]))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)
        super().leaveEvent(event)

    def _drop_gesture(self) -> None:
        if self._gesture:
            self._gesture = None
            self.document.end_gesture()

    def _row_at(self, pixel: np.ndarray) -> int | None:
        rows = self.frame.near(self.scene_shown.places, pixel, gestures.REACH)
        return int(rows[0]) if len(rows) else None

    def _hover(self, pixel: np.ndarray | None) -> None:
        self._pixel, document, frame = pixel, self.document, self.frame
        if pixel is None:
            self.selection.point_at(None)
            return
        cursor = Qt.CursorShape.CrossCursor
        if (row := self._row_at(pixel)) is not None:
            point, cursor = document.examples.shown.X[row], Qt.CursorShape.OpenHandCursor
        else:
            point = document.view.held_values(document.run).copy()
            point[list(document.view.axes[::-1])] = frame.rounded(frame.to_data(pixel))[::-1]
            if gestures.drag_line(self.session.editor, self.scene_shown, frame, pixel):
                cursor = Qt.CursorShape.SizeAllCursor
        self.viewport().setCursor(
            cursor if self.selection.tool == "add" else Qt.CursorShape.CrossCursor
        )
        self.selection.point_at(Pointer(point, row))

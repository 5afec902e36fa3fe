"""The plane: it keeps its layers up to date and hands the mouse to the right gesture."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent

from linclass_gui.core.geometry import Box, clip
from linclass_gui.files.view import GEOMETRY
from linclass_gui.session.descriptions import (
    answer_at,
    axes_in_words,
    classes_in_words,
    lines_in_words,
    mistakes_in_words,
    sentences,
)
from linclass_gui.session.selection import Pointer
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.speech import Description
from linclass_gui.ui.theme import is_figure
from linclass_gui.ui.views.plane import gestures
from linclass_gui.ui.views.plane.gestures import REACH, draw_handles, grip_at
from linclass_gui.ui.views.plane.keys import POINTER, line_handles, point_handles
from linclass_gui.ui.views.plane.layers import (
    PointsLayer,
    draw_evidence,
    draw_marks,
    draw_model,
    draw_sketch,
)
from linclass_gui.ui.views.plane.measures import draw_geometry
from linclass_gui.ui.views.plane.scene import PlaneScene
from linclass_gui.ui.widgets.basics import AxisTitle
from linclass_gui.ui.widgets.handles import Handle, Handles
from linclass_gui.ui.widgets.observer import show_point_menu


def _drag_context(session: Session) -> object:
    """What must stay the same during a drag. A key can delete its point, or add a class."""
    document = session.document
    rows = len(document.run.data.y) if session.selection.tool == "add" else None
    return (
        rows,
        document.run.data.class_ids,
        document.examples.features,
        document.run.settings.rule,
        document.run.settings.shape,
    )


class PlaneView(Plot):
    """A plot that is one of two side by side is `narrow`: it has a slimmer axis and no legend."""

    def __init__(self, session: Session, narrow: bool = False) -> None:
        super().__init__("Plane", 4.2 if narrow else 5.2)
        self._has_legend = not narrow and not is_figure()  # A figure has its own.
        self.session, self.document = session, session.document
        self.selection, self.notices = session.selection, session.notices
        self.scene_shown = PlaneScene.of(self.session)
        self._pixel: np.ndarray | None = None  # of the pointer
        self._pressed: np.ndarray | None = None  # where, until it turns into a drag
        self._gesture: gestures.Gesture | None = None
        self._drag_context: object = None
        self._box: Box | None = None
        self._points_shown: object = None
        self._model = self.add_layer(lambda canvas: draw_model(canvas, self.scene_shown))
        self.add_layer(self._draw_handles)
        self._dots = PointsLayer()
        self._points = self.add_layer(
            lambda canvas: self._dots.draw(canvas, self.scene_shown), True
        )
        self.add_layer(lambda canvas: self._dots.draw_added(canvas, self.scene_shown))
        self.add_layer(lambda canvas: draw_marks(canvas, self.scene_shown))
        self._pointer = self.add_layer(self._draw_pointer)
        tip = "Choose what this axis shows"
        self.choosers = [
            AxisTitle(self, side, f"{name} axis", tip, self._choose_axes)
            for name, side in (("x", "bottom"), ("y", "left"))
        ]
        self._keyed: np.ndarray | None = None  # where the keys last left the pointer
        self._keys = Handles(self, self._handles)
        self._keys.changed.connect(self._follow_keys)
        Description(self, self._in_words)
        self.view_box.sigRangeChangedManually.connect(self._remember_box)
        self.document.opened.connect(self._drop_gesture)
        self.document.undone_or_redone.connect(self._drop_gesture)
        self.document.setup_changed.connect(self._set_up)
        for signal in (
            self.document.stepped,
            session.step_animation.changed,
            self.selection.term_changed,
            session.preferences.changed,  # which may bring other colours
        ):
            signal.connect(self._step)
        session.player.changed.connect(self._pointer_moved)
        session.lesson_flow.changed.connect(self._set_up)
        self.selection.pointed.connect(self._pointer_moved)
        session.quiz.changed.connect(self._pointer_moved)
        self.notices.changed.connect(self._pointer_moved)
        self.selection.tool_changed.connect(self._pointer_moved)
        self.selection.mode_changed.connect(self._set_up)
        self._set_up()

    # Following the state

    def _set_up(self) -> None:
        document, view = self.document, self.document.view
        if document.table.image_shape:
            return
        self._show(PlaneScene.of(self.session))
        self._name_axes()
        equal = bool(view.overlays & GEOMETRY) or self._shows_a_circle()
        if view.box is None:
            self._box = self._fitted_box()
            document.view = replace(view, box=self._box)
        elif view.box == self._box and equal == bool(self.view_box.state["aspectLocked"]):
            return
        self._box = document.view.box
        self.view_box.setAspectLocked(equal)
        self.show_box(self._box or self._fitted_box())

    def _shows_a_circle(self) -> bool:
        """Whether the boundary is a circle, from the radius feature, with room to look round."""
        if "radius" not in self.document.run.settings.expand:
            return False
        left, right, bottom, top = self._fitted_box()
        return 0.5 < (right - left) / (top - bottom) < 2

    def _fitted_box(self) -> Box:
        places = self.scene_shown.places
        if len(places) and (
            self.document.run.learner.through_origin
            or {"origin", "bound"} & self.document.view.overlays
        ):
            places = np.vstack([places, [0, 0]])
        return Box.around(places)

    def _remember_box(self) -> None:
        self._box = self.coordinates.box
        self.document.view = replace(self.document.view, box=self._box)

    def _name_axes(self) -> None:
        table, axes = self.document.table, self.document.view.axes
        self.set_titles(*map(table.axis_title, axes))
        titles = {feature: table.axis_title(feature) for feature in range(table.X.shape[1])}
        for chooser, feature in zip(self.choosers, axes, strict=True):
            chooser.present(titles, feature)
            chooser.setVisible("data" in self.session.lesson_flow.controls)

    def _choose_axes(self, _: int) -> None:
        x, y = (chooser.value for chooser in self.choosers)
        self.session.editor.choose_axes((x, y))

    def _step(self) -> None:
        if not self.document.table.image_shape:
            self._show(PlaneScene.of(self.session))

    def _show(self, scene: PlaneScene) -> None:
        self.scene_shown = scene
        self._model.update()
        if self._has_legend:
            self.set_heading("", scene.legend)
        if self._points_shown != (points := (scene.examples, scene.view.axes)):
            self._points_shown = points
            if not self._dots.still_holds(scene):
                self._points.update()
            if self._pixel is not None and self.selection.pointer:
                self._hover(self._pixel)

    def _pointer_moved(self) -> None:
        self._pointer.update()

    @property
    def _is_editing(self) -> bool:
        """Whether points and lines can be taken hold of."""
        return self.selection.tool == "add" and not self.session.quiz.wants_drawing

    # Drawing

    def _draw_handles(self, canvas: Canvas) -> None:
        is_still = not self.session.player.running and self.session.step_animation.current is None
        if is_still and self._is_editing and not is_figure():
            draw_handles(canvas, self.scene_shown, self._pixel)

    def _draw_pointer(self, canvas: Canvas) -> None:
        scene, colours = self.scene_shown, canvas.colours
        if finding := self.notices.current:
            draw_evidence(canvas, scene, finding)
        canvas.rings(scene.places[self.selection.highlighted], colours.accent, 10, 2.2)
        place = (
            self.selection.pointer.point[list(scene.view.axes)] if self.selection.pointer else None
        )
        if not is_figure() and (name := scene.view.slice_name(scene.snapshot.run)):
            canvas.label(QPointF(), name)  # A figure has it in its legend.
        draw_geometry(canvas, scene, place)
        draw_sketch(canvas, self.session.quiz)
        if place is not None and self.selection.pointer and self.selection.pointer.row is not None:
            canvas.rings(place[None], colours.muted, 9, 1.5)
        if self._pixel is not None and self.selection.tool != "add":
            canvas.use_pen(colours.muted, 1, dashed=self.selection.tool == "erase")
            canvas.painter.drawEllipse(QPointF(*self._pixel), *[gestures.BRUSH_RADIUS] * 2)

    # The keys, and a screen reader

    def _handles(self) -> list[Handle]:
        scene, editor, box = self.scene_shown, self.session.editor, self.coordinates.box
        place = self._keyed
        if place is None or not box.contains(place):
            place = self.coordinates.rounded(box.from_square[:2, 2])
        note = answer_at(self.document.run, self.document.point_at(place))
        click = partial(self._press_enter, place)
        pointer = Handle(POINTER, place, self._point_by_keys, click, f"{note} Enter clicks.")
        if not self._is_editing:
            return [pointer]
        lines = line_handles(editor, scene, self.coordinates)
        return [*lines, *point_handles(editor, scene), pointer]

    def _follow_keys(self) -> None:
        if (held := self._keys.held) and held.name == POINTER:
            self._point_by_keys(held.place)
        else:
            self._hover(None)

    def _point_by_keys(self, place: np.ndarray) -> None:
        self._keyed = place
        self._hover(self.coordinates.to_pixels(place))

    def _press_enter(self, place: np.ndarray) -> None:
        pixel = self.coordinates.to_pixels(place)
        if gesture := self._drawing_gesture(pixel):
            gesture(pixel)
        else:
            self._click(place, self._row_at(pixel))

    @guarded
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        rows = self.selection.rows
        if event.reason() == QContextMenuEvent.Reason.Keyboard and len(rows):
            show_point_menu(self, self.session, rows, event.globalPos())

    def _in_words(self) -> str:
        scene, box = self.scene_shown, self.coordinates.box
        data, boundary = scene.examples.shown, ""
        if scene.has_model and scene.is_straight:
            boundary = lines_in_words(
                clip(scene.held_lines, box) if len(scene.lines) == 1 else scene.boundaries(box)
            )
        elif scene.has_model:
            boundary = "The boundary is curved."
        return sentences(
            axes_in_words(*self.titles),
            classes_in_words(data, data.y, scene.places),
            boundary,
            mistakes_in_words(scene.snapshot),
        )

    # The mouse

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel, coordinates, editor = self.pixel_of(event), self.coordinates, self.session.editor
        self.setFocus()
        if self._gesture or not coordinates.area.contains(QPointF(*pixel)):
            return
        row, self._drag_context = self._row_at(pixel), _drag_context(self.session)
        if event.button() == Qt.MouseButton.RightButton:
            if row is not None:
                rows = self.selection.rows if row in self.selection.rows else np.array([row])
                show_point_menu(self, self.session, rows, event.globalPosition().toPoint())
            return
        if event.button() == Qt.MouseButton.LeftButton:
            if gesture := self._drawing_gesture(pixel):
                self._gesture = gesture
                self.document.begin_gesture()
                gesture(pixel)
                return
            self._pressed = pixel
            if row is None:
                self._gesture = gestures.drag_line(editor, self.scene_shown, coordinates, pixel)
            else:
                self._gesture = gestures.drag_point(editor, coordinates, row)
        if self._gesture is None:
            super().mousePressEvent(event)  # pyqtgraph pans

    @guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel, area = self.pixel_of(event), self.coordinates.area
        if self._pressed is not None and np.hypot(*(pixel - self._pressed)) > 4:
            self._pressed = None
            if self._gesture:
                self.document.begin_gesture()
        if self._gesture is None:
            super().mouseMoveEvent(event)
        elif self._pressed is None and self._drag_context == _drag_context(self.session):
            self._gesture(pixel.clip(0, [area.width(), area.height()]))
            self._drag_context = _drag_context(self.session)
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
        self._click(self.coordinates.rounded(self.coordinates.to_data(clicked)), row)

    def _drawing_gesture(self, pixel: np.ndarray) -> gestures.Gesture | None:
        """What a press begins while an answer is drawn, or the brush or the eraser is in hand."""
        if self._is_editing:
            return None
        if self.session.quiz.wants_drawing:
            return gestures.sketch(self.session.quiz, self.coordinates, pixel)
        tool = gestures.brush if self.selection.tool == "brush" else gestures.eraser
        return tool(self.session.editor, self.coordinates)

    def _click(self, place: np.ndarray, row: int | None) -> None:
        page = self.session.lesson_flow.page
        if row is not None:
            self.selection.select(np.array([row]))
        elif page is None or page.takes_points:
            self.session.editor.add_points(place[None])

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)
        super().leaveEvent(event)

    def _drop_gesture(self) -> None:
        if self._gesture:
            self._gesture = None
            self.document.end_gesture()

    def _row_at(self, pixel: np.ndarray) -> int | None:
        rows = self.coordinates.near(self.scene_shown.places, pixel, REACH)
        return int(rows[0]) if len(rows) else None

    def _hover(self, pixel: np.ndarray | None) -> None:
        self._pixel, document, coordinates = pixel, self.document, self.coordinates
        if pixel is None:
            self.selection.point_at(None)
            self.selection.light(None)
            return
        cursor = Qt.CursorShape.CrossCursor
        if (row := self._row_at(pixel)) is not None:
            point, cursor = document.examples.shown.X[row], Qt.CursorShape.OpenHandCursor
        else:
            point = self.document.point_at(coordinates.rounded(coordinates.to_data(pixel)))
            if grip_at(self.scene_shown, coordinates, pixel):
                cursor = Qt.CursorShape.SizeAllCursor
        self.viewport().setCursor(cursor if self._is_editing else Qt.CursorShape.CrossCursor)
        self.selection.point_at(Pointer(point, row))
        update = self.scene_shown.update
        self.selection.light(
            "update" if update and row is not None and row in update.rows else None
        )

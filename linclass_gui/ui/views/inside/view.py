"""The Inside view: the data on the left, and on the right the space that the last planes see."""

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSizePolicy

from linclass_gui.analysis.projections import ScoreAxes
from linclass_gui.base.numerals import short
from linclass_gui.core.geometry import Box
from linclass_gui.data.names import called
from linclass_gui.files.view import GEOMETRY
from linclass_gui.session.descriptions import axes_in_words
from linclass_gui.session.selection import Pointer
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.axes import Ticks
from linclass_gui.ui.drawing.canvas import Canvas, elided
from linclass_gui.ui.drawing.pictures import boundaries_in, draw_regions
from linclass_gui.ui.drawing.plot import Plot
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
from linclass_gui.ui.views.inside.solid import SolidPlot
from linclass_gui.ui.views.plane.layers import draw_model
from linclass_gui.ui.views.plane.measures import draw_geometry
from linclass_gui.ui.views.plane.view import PlaneView
from linclass_gui.ui.widgets.basics import Slider, boxed, check_box, column, label, row
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.shape import ThirdFeature
from linclass_gui.ui.widgets.sheet import Note


def axis_titles(score_axes: ScoreAxes, names: list[str]) -> tuple[str, str]:
    """The titles of the two axes of scores. Where each class has a row, the second is empty."""
    measure = score_axes.model.confidence
    if len(score_axes.model.bias) == 1:
        return (
            f"{measure} (above {short(score_axes.model.logit_threshold, 3)} means {names[1]})",
            "",
        )
    if len(names) > 3:
        return f"{measure} of the true class − best other {measure}", ""
    margins = [f"{measure}: {name} − {names[0]}" for name in names[1:]]
    return margins[0], margins[1] if len(margins) == 2 else ""


class FlatPlot(Plot):
    def __init__(self, session: Session) -> None:
        super().__init__("What the planes see", axis_width=4.2)
        self.selection, self.scene_shown = session.selection, InsideScene.of(session)
        self._pressed = np.zeros(2)
        self.add_layer(self._draw, cached=True)
        self.selection.pointed.connect(self._pointer_moved)
        self._pointer = self.add_layer(self._draw_pointer)
        Description(self, lambda: f"{axes_in_words(*self.titles)} {self.scene_shown.in_words()}")

    def present(self, scene: InsideScene, follow: bool) -> None:
        """Show a scene. With `follow`, zoom once the points leave the picture or shrink in it."""
        self.scene_shown, run = scene, scene.snapshot.run
        names = [called(elided(name, 7 * em())) for name in run.data.class_names]
        titles = ("", "")
        if scene.dimensions:
            titles = run.learner.seen_names[0], run.learner.seen_names[1]
        elif run.learner.classifies:
            titles = axis_titles(scene.score_axes, names)
        rows: Ticks = {-index: name for index, name in enumerate(names)}
        self.set_ticks(None, rows if self._has_rows else None)
        self.view_box.setAspectLocked(bool(scene.dimensions and scene.view.overlays & GEOMETRY))
        box, snug = self.coordinates.box, self._snug_box(0.0)
        lost = not box.contains(scene.places).all() or np.ptp(snug[:2]) < np.ptp(box[:2]) / 4
        if titles != self.titles or (follow and lost):
            self.fit()
        self.set_titles(*titles)
        self.redraw()

    def fit(self) -> None:
        scene = self.scene_shown
        box = self._snug_box(0.1 if scene.dimensions else 0.3)
        if self._has_rows:
            box = box._replace(bottom=0.5 - len(scene.score_axes.class_names), top=0.5)
        self.show_box(box)

    @property
    def _has_rows(self) -> bool:
        scene = self.scene_shown
        return not scene.dimensions and len(scene.rows) > 0 and scene.score_axes.has_rows

    def _snug_box(self, padding: float) -> Box:
        scene = self.scene_shown
        more = scene.extent if scene.dimensions == 2 else [scene.model.logit_threshold, 0]
        return Box.around(np.vstack([scene.places[:, :2], more]), padding)

    def _draw(self, canvas: Canvas) -> None:
        scene, class_ids = self.scene_shown, self.scene_shown.examples.data.class_ids
        if not len(scene.rows) or scene.dimensions == 3:
            return
        if not scene.dimensions:
            if len(class_ids) <= 3:
                draw_regions(canvas, scene.deciding, class_ids)
            canvas.paths(boundaries_in(canvas.coordinates, scene.deciding), canvas.colours.ink, 2)
        else:
            if scene.view["lift"] == 1:  # On the way there, the line says nothing about the points.
                draw_model(canvas, scene)
            canvas.paths(scene.sheet, faded(canvas.colours.muted, 0.4), 0.8)
        draw_rows(canvas, scene, scene.places, np.arange(len(scene.rows)))
        draw_marks(canvas, scene, np.asarray)

    def _draw_pointer(self, canvas: Canvas) -> None:
        scene, pointer = self.scene_shown, self.selection.pointer
        if scene.dimensions == 3:
            return
        if scene.dimensions and scene.view["lift"] == 1:
            draw_geometry(canvas, scene, scene.pointed_at(pointer.point) if pointer else None)
        draw_pointer(canvas, scene, self.selection, np.asarray)

    def _pointer_moved(self) -> None:
        self._pointer.update()

    def _pointer_at(self, event: QMouseEvent) -> Pointer | None:
        scene = self.scene_shown
        return pointer_at(scene, self.coordinates, scene.places, self.pixel_of(event))

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self.pixel_of(event)
        super().mousePressEvent(event)

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if np.hypot(*(self.pixel_of(event) - self._pressed)) <= 4:
            select(self.selection, self._pointer_at(event))

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.selection.point_at(self._pointer_at(event))

    def leaveEvent(self, event: QEvent) -> None:
        self.selection.point_at(None)
        super().leaveEvent(event)


NOTCHES = 100  # of the slider


class InsideView(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.step_animation.changed)
        self.plane = PlaneView(session, narrow=True)
        self.flat, self.solid = FlatPlot(session), SolidPlot(session)
        seen, self.title = label("What you see", "heading"), label(role="heading")
        self._left = boxed(column(seen, self.plane, spacing=2))
        right = boxed(column(self.title, self.flat, self.solid, spacing=2))
        for part in (self._left, right, self.plane, self.flat, self.solid):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        for title in (seen, self.title):
            title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.picture = boxed(row(self._left, right))

        tip = "Move the points from where you see them to where the planes see them"
        self.lift = Slider("Lift", tip, 0, NOTCHES)
        self.lift.setFixedWidth(9 * em())
        self.lift.valueChanged.connect(self._lift)
        self._lifter = boxed(row(label("Flat"), self.lift, label("Lifted")))
        self._lifter.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        tip = "Here the points move as the weights grow. Zoom out when they leave the picture."
        self.follow = check_box("Keep in view", tip, lambda _: self.refresh())
        self.follow.setChecked(True)
        self.third = ThirdFeature(session)
        self.third.setMinimumContentsLength(17)
        self.third.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.caption = Note("About this view")
        below = row(self.caption, self.third, self._lifter, self.follow)
        self.setLayout(column(self.picture, below, spacing=2, shares=(1,)))
        self.flat.view_box.sigRangeChangedManually.connect(self._stop_following)
        self.document.fitted.connect(self._fit)

    def refresh(self) -> None:
        scene = InsideScene.of(self.session)
        is_solid = scene.dimensions == 3
        self._left.setVisible(not self.document.table.image_shape)
        self.solid.setVisible(is_solid)
        self.flat.setVisible(not is_solid)
        self._lifter.setVisible(scene.dimensions > 0)
        self.follow.setVisible(not scene.dimensions)
        offers_third = self.third.applies and self.width() > 50 * em()
        self.third.setVisible(offers_third)
        if offers_third:
            self.third.refresh()
        self.lift.present(round(NOTCHES * scene.view["lift"]))
        (self.solid if is_solid else self.flat).present(scene, self.follow.isChecked() or is_solid)
        for plot in (self.plane, self.flat):  # in one repaint, so that both show the same step
            plot.viewport().update()
        self.title.setText(_title(scene))
        self.caption.present(_caption(scene), muted=True)

    def _lift(self, notch: int) -> None:
        self.document.change_view(lift=notch / NOTCHES)

    def _fit(self) -> None:
        self.follow.setChecked(True)
        self.solid.fit()
        self.refresh()
        if self.flat.isVisible():
            self.flat.fit()

    def _stop_following(self) -> None:
        self.follow.setChecked(False)


def _title(scene: InsideScene) -> str:
    if not scene.dimensions:
        return f"Placed by their {scene.model.confidence}s"
    last = "last " if scene.model.layers else ""
    return f"What the {last}{'line' if scene.dimensions == 2 else 'plane'} sees"


def _caption(scene: InsideScene) -> str:
    run = scene.snapshot.run
    if not run.learner.classifies:
        return "This view needs a rule that chooses between classes."
    if scene.dimensions and scene.view["lift"] < 1:
        text = "The points start as you see them. Slide on, to where the boundary is flat."
    elif scene.dimensions == 3:
        text = "Here the boundary is flat. Drag to turn the scene, or use View ▸ Turn the scene."
    elif scene.dimensions:
        text = "The hidden units move the points to where a straight line can part them."
        text = text if scene.model.layers else "With its extra feature, a line can part them."
    elif len(run.data.class_names) > 3:
        text = "Each row is a class. Points left of the line are mistakes."
    else:
        text = "Each point is placed by its scores, so one on another class's colour is a mistake."
    if len(scene.rows) < len(run.data.y):
        text += f" {len(scene.rows):,} points are drawn."
    return text

"""What the last planes see, as a plot: of their two features, or else of the model's scores."""

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent

from linclass_gui.analysis.projections import Along
from linclass_gui.base.numerals import short
from linclass_gui.core.geometry import Box
from linclass_gui.files.view import GEOMETRY
from linclass_gui.session.selection import Pointer
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.drawing.regions import boundaries_in, draw_regions
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, faded
from linclass_gui.ui.views.inside import marks
from linclass_gui.ui.views.inside.scene import InnerScene
from linclass_gui.ui.views.plane.geometry_layer import draw_geometry
from linclass_gui.ui.views.plane.model_layer import draw_model


def axis_titles(along: Along, names: list[str]) -> tuple[str, str]:
    """The sums that place a point across and up. Where the classes have rows, up needs none."""
    measure = along.model.confidence
    if len(along.model.bias) == 1:
        return f"{measure} (above {short(along.model.cut, 3)} means {names[1]})", ""
    if len(names) > 3:
        return f"{measure} of the true class − best other {measure}", ""
    leads = [f"{measure} of {name} − {measure} of {names[0]}" for name in names[1:]]
    return leads[0], leads[1] if len(leads) == 2 else ""


class FlatPlot(Plot):
    def __init__(self, session: Session) -> None:
        super().__init__("What the planes see")
        self.selection, self.scene_shown = session.selection, InnerScene.of(session)
        self._pressed = np.zeros(2)
        self.add_layer(self._draw, cached=True)
        self.selection.pointed.connect(self._pointer_moved)
        self._pointer = self.add_layer(self._draw_pointer)

    def present(self, scene: InnerScene, follow: bool) -> None:
        """If it is to `follow`, it zooms once the points leave the picture or shrink within it."""
        self.scene_shown, run = scene, scene.snapshot.run
        names = [
            self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 7 * em())
            for name in run.data.class_names
        ]
        titles = ("", "")
        if scene.dimensions:
            titles = run.learner.seen_names[0], run.learner.seen_names[1]
        elif run.learner.classifies:
            titles = axis_titles(scene.along, names)
        rows = [(-index, name) for index, name in enumerate(names)]
        self.set_row_names(rows if self._has_rows else None)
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
            box = box._replace(bottom=0.5 - len(scene.along.class_names), top=0.5)
        self.show_box(box)

    @property
    def _has_rows(self) -> bool:
        scene = self.scene_shown
        return not scene.dimensions and len(scene.rows) > 0 and scene.along.has_rows

    def _snug_box(self, padding: float) -> Box:
        scene = self.scene_shown
        more = scene.extent if scene.dimensions == 2 else [scene.model.cut, 0]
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
        marks.draw_rows(canvas, scene, scene.places, np.arange(len(scene.rows)))
        marks.draw_marks(canvas, scene, np.asarray)

    def _draw_pointer(self, canvas: Canvas) -> None:
        scene, pointer = self.scene_shown, self.selection.pointer
        if scene.dimensions == 3:
            return
        if scene.dimensions and scene.view["lift"] == 1:
            draw_geometry(canvas, scene, scene.pointed_at(pointer.point) if pointer else None)
        marks.draw_pointer(canvas, scene, self.selection, np.asarray)

    def _pointer_moved(self) -> None:
        self._pointer.update()

    def _pointer_at(self, event: QMouseEvent) -> Pointer | None:
        scene = self.scene_shown
        return marks.pointer_at(scene, self.coordinates, scene.places, self.pixel_of(event))

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self.pixel_of(event)
        super().mousePressEvent(event)

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if np.hypot(*(self.pixel_of(event) - self._pressed)) <= 4:
            marks.select(self.selection, self._pointer_at(event))

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.selection.point_at(self._pointer_at(event))

    def leaveEvent(self, event: QEvent) -> None:
        self.selection.point_at(None)
        super().leaveEvent(event)

"""The Inside view: the data on the left, and on the right the space that the last planes see."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.views.inside.flat import FlatPlot
from linclass_gui.ui.views.inside.scene import InnerScene
from linclass_gui.ui.views.inside.solid import Solid
from linclass_gui.ui.views.plane.view import PlaneView
from linclass_gui.ui.widgets.basics import Slider, boxed, check_box, column, label, row
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Note
from linclass_gui.ui.widgets.third_feature import ThirdFeature

NOTCHES = 100  # of the slider


class InsideView(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.step_animation.changed)
        self.plane, self.flat, self.solid = PlaneView(session), FlatPlot(session), Solid(session)
        self.plane.go_without_key()
        for plot in (self.plane, self.flat):
            plot.set_axis_width(4.2)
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
        self.third.setFixedWidth(13 * em())
        self.caption = Note("About this view")
        layout = column(
            self.picture, row(self.caption, self.third, self._lifter, self.follow), spacing=2
        )
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.flat.view_box.sigRangeChangedManually.connect(self._stop_following)
        self.document.fitted.connect(self._fit)

    def prepare_for_export(self) -> None:
        self.plane.prepare_for_export()
        self.flat.prepare_for_export()

    def refresh(self) -> None:
        scene = InnerScene.of(self.session)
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


def _title(scene: InnerScene) -> str:
    if not scene.dimensions:
        return f"Placed by the model's {scene.model.confidence}s"
    last = "last " if scene.model.layers else ""
    return f"What the {last}{'line' if scene.dimensions == 2 else 'plane'} sees"


def _caption(scene: InnerScene) -> str:
    run = scene.snapshot.run
    if not run.learner.classifies:
        return "This view needs a rule that chooses between classes."
    if scene.dimensions and scene.view["lift"] < 1:
        text = "The points start as you see them. Slide on, to where the boundary is flat."
    elif scene.dimensions == 3:
        text = "Here the boundary is flat. Drag to turn the scene, or press Ctrl and an arrow."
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

"""One step as two plots: the model that met the sample, and the model that it became."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from linclass_gui.base.numerals import percent
from linclass_gui.core.metrics import Score, score
from linclass_gui.session.frames import Snapshot
from linclass_gui.session.session import Session
from linclass_gui.session.step_animation import Phase
from linclass_gui.ui.views.plane.scene import Scene
from linclass_gui.ui.views.plane.view import PlaneView
from linclass_gui.ui.widgets.basics import column, label, row
from linclass_gui.ui.widgets.observer import Observer


def score_before(snapshot: Snapshot) -> Score | None:
    """The score of the model that the present step began with."""
    if snapshot.update is None:
        return snapshot.score
    run = snapshot.run
    return score(run.learner, run.model_at(run.steps - 1), run.steps - 1)


class PlaneBefore(PlaneView):
    """The plane held at the beat when the sample has been scored and the line has yet to swing."""

    def _show(self, scene: Scene) -> None:
        super()._show(replace(scene, score=score_before(scene.snapshot), time=float(Phase.SWING)))


class BeforeAndAfter(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.planes = PlaneBefore(session), PlaneView(session)
        self.titles = label(role="heading"), label(role="heading")
        self.equations = label(), label()
        for plane in self.planes:
            plane.prepare_for_export()
            plane.set_axis_width(4.2)
            plane.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        for title in (*self.titles, *self.equations):
            title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        parts = zip(self.titles, self.equations, self.planes, strict=True)
        halves = (column(*half, spacing=2) for half in parts)
        self.setLayout(row(*halves, margin=4))

    def refresh(self) -> None:
        snapshot = self.document.snapshot
        scores = {"Before": score_before(snapshot), "After": snapshot.score}
        for title, (when, result) in zip(self.titles, scores.items(), strict=True):
            text = f"{when} step {snapshot.run.steps:,}"
            if result and result.training.accuracy is not None:
                text += f": {percent(result.training.accuracy)} right"
            title.setText(text if snapshot.update else "No step")
        learner, update = snapshot.run.learner, snapshot.update
        models = update.old_model if update else snapshot.model, snapshot.model
        for equation, model in zip(self.equations, models, strict=True):
            equation.setText(learner.equation(model, 0))
            equation.setVisible(learner.plane_count == 1 and not learner.settings.hidden)

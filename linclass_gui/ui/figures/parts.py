"""Figures made of the window's parts: the chart, the network, the step, and before and after."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from linclass_gui.base.numerals import percent
from linclass_gui.explain.models import equation
from linclass_gui.runs.metrics import Score, score
from linclass_gui.session.frames import Snapshot
from linclass_gui.session.session import Session
from linclass_gui.session.step_animation import END, Phase
from linclass_gui.ui.controls.step.formula import StepScene, UpdateFormula
from linclass_gui.ui.controls.step.network import NetworkDiagram
from linclass_gui.ui.controls.step.picture import StepPicture
from linclass_gui.ui.theme import em
from linclass_gui.ui.views.plane.scene import PlaneScene
from linclass_gui.ui.views.plane.view import PlaneView
from linclass_gui.ui.widgets.basics import column, label, row
from linclass_gui.ui.widgets.chart import Chart
from linclass_gui.ui.widgets.observer import Observer, SessionWidget
from linclass_gui.ui.widgets.sheet import Note


class CurvesFigure(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setLayout(column(Chart(session, has_run_table=False), margin=em() // 2))


class NetworkFigure(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setLayout(column(NetworkDiagram(session), margin=em() // 2))


class StepFigure(Observer):
    """The step's sentence above its picture, and its formula beside that."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._words, self._glossary = Note("What happened"), Note("What the letters mean")
        self._glossary.set_lines(8)
        self._drawing, self._formula = StepPicture(self.selection), UpdateFormula(self.selection)
        beside = column(None, self._formula, self._glossary, None)
        parts = row(self._drawing, beside, spacing=em(), shares=(5, 4))
        self.setLayout(column(self._words, parts, margin=em() // 2, shares=(0, 1)))

    def refresh(self) -> None:
        explanation = self.document.explanation
        for part in (self._drawing, self._formula, self._glossary):
            part.setVisible(explanation is not None)
        if explanation is None:
            self._words.present("No step has led to these weights.", muted=True)
            return
        explanation, plane = self.selection.explained(explanation)
        scene = StepScene(explanation, plane, END, None)
        sentences = explanation.sentence, explanation.scoring(plane)
        self._words.present(self.abridged(f"{explanation.title}. {' '.join(sentences)}"))
        self._drawing.present(scene)
        self._formula.present(scene, True, has_room_for_numbers=True)
        if not explanation.settings.hidden:  # A network's glossary speaks of clicking.
            self._glossary.present(self.abridged(explanation.glossary(plane)), muted=True)


def score_before(snapshot: Snapshot) -> Score | None:
    """The score of the model that the present step began with."""
    if snapshot.update is None:
        return snapshot.score
    run = snapshot.run
    return score(run.learner, run.model_at(run.steps - 1), run.steps - 1)


class PlaneBefore(PlaneView):
    """The plane when the step's sample has been scored, and the line has yet to move."""

    def _show(self, scene: PlaneScene) -> None:
        super()._show(replace(scene, score=score_before(scene.snapshot), time=float(Phase.MOVE)))


class BeforeAndAfter(Observer):
    """One step as two plots: the model that met the sample, and the model that it became."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.planes = PlaneBefore(session, narrow=True), PlaneView(session, narrow=True)
        self.titles = label(role="heading"), label(role="heading")
        self.equations = label(), label()
        for plane in self.planes:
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
        for line, model in zip(self.equations, models, strict=True):
            line.setText(self.abridged(equation(learner, model, 0, self.document.notation)))
            line.setVisible(learner.plane_count == 1 and not learner.settings.hidden)

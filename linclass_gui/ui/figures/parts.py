"""Figures made of the window's smaller parts: the chart, the step, the network and the bars."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from linclass_gui.base.numerals import percent
from linclass_gui.core.metrics import Score, score
from linclass_gui.explain.blocks import and_more
from linclass_gui.session.frames import Snapshot
from linclass_gui.session.session import Session
from linclass_gui.session.step_animation import END, Phase
from linclass_gui.ui.controls.step.formula import StepScene, UpdateFormula
from linclass_gui.ui.controls.step.network import Diagram
from linclass_gui.ui.controls.step.picture import StepPicture
from linclass_gui.ui.theme import em
from linclass_gui.ui.views.bars import BarsPane
from linclass_gui.ui.views.plane.scene import PlaneScene
from linclass_gui.ui.views.plane.view import PlaneView
from linclass_gui.ui.widgets.basics import boxed, column, label, row
from linclass_gui.ui.widgets.chart import Chart
from linclass_gui.ui.widgets.observer import Observer, SessionWidget
from linclass_gui.ui.widgets.sheet import Note, Row, TextRow


class CurvesFigure(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        chart = Chart(session)
        chart.prepare_for_export(stands_alone=True)
        self.setLayout(column(chart, margin=em() // 2))


class NetworkFigure(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setLayout(column(Diagram(session), margin=em() // 2))


class StepFigure(Observer):
    """The step's sentence above its picture, and its formula beside that."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._words, self._glossary = Note("What happened"), Note("What the letters mean")
        self._glossary.set_lines(8)
        self._drawing, self._formula = StepPicture(self.selection), UpdateFormula(self.selection)
        parts = row(self._drawing, column(None, self._formula, self._glossary, None), spacing=em())
        parts.setStretch(0, 5)
        parts.setStretch(1, 4)
        layout = column(self._words, parts, margin=em() // 2)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        explanation = self.document.snapshot.explanation
        for part in (self._drawing, self._formula, self._glossary):
            part.setVisible(explanation is not None)
        if explanation is None:
            self._words.present("No step has led to these weights.", muted=True)
            return
        explanation, plane = self.selection.explained(explanation)
        scene = StepScene(explanation, plane, END, None)
        sentences = explanation.sentence, explanation.scoring(plane)
        self._words.present(f"{explanation.title}. {' '.join(sentences)}")
        self._drawing.present(scene)
        self._formula.present(scene, True, has_room_for_numbers=True)
        if not explanation.settings.hidden:  # A network's glossary speaks of clicking.
            self._glossary.present(explanation.glossary(plane), muted=True)


class BarsFigure(BarsPane):
    """The pane's bars alone, as long and as many as there is room for."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picture = boxed(column(None, self.sheet, None, margin=em()))
        self.picture.setParent(self)

    def refresh(self) -> None:
        super().refresh()
        length = 0.28 * self.picture.width() / em()
        (heading, *rows), line = self.sheet.rows, 4 / 3 * self.fontMetrics().height()
        if isinstance(heading, TextRow):
            return
        most = max(5, int((self.picture.height() - 2 * em()) / line) - 2)
        if len(rows) > most:
            rows[most - 3 : -2] = map(TextRow, and_more(len(rows) - most + 1, "row"))
        titles = (cell._replace(width=length + 3.9) for cell in heading[1:])
        subject = TextRow(self.selection.subject[0], style="muted")
        self.sheet.present([subject, [heading[0], *titles], *(_longer(r, length) for r in rows)])


def _longer(cells: Row, length: float) -> Row:
    if isinstance(cells, TextRow):
        return cells
    return [cell if cell.bar is None else cell._replace(width=length) for cell in cells]


def score_before(snapshot: Snapshot) -> Score | None:
    """The score of the model that the present step began with."""
    if snapshot.update is None:
        return snapshot.score
    run = snapshot.run
    return score(run.learner, run.model_at(run.steps - 1), run.steps - 1)


class PlaneBefore(PlaneView):
    """The plane held at the beat when the sample has been scored and the line has yet to swing."""

    def _show(self, scene: PlaneScene) -> None:
        super()._show(replace(scene, score=score_before(scene.snapshot), time=float(Phase.MOVE)))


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

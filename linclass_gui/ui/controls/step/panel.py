"""The present step: a sentence, a picture and one formula, with the full working on request."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent

from linclass_gui.session.session import Session
from linclass_gui.session.step_animation import Phase
from linclass_gui.teaching.markup import formula_as_svg
from linclass_gui.ui.controls.step.formula import UpdateFormula
from linclass_gui.ui.controls.step.network.chooser import UnitChooser
from linclass_gui.ui.controls.step.network.diagram import Diagram
from linclass_gui.ui.controls.step.picture import StepPicture
from linclass_gui.ui.controls.step.scene import StepScene
from linclass_gui.ui.controls.step.working import Working
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import column
from linclass_gui.ui.widgets.lazy import LazyWidget
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Cell, Paragraph, Row, Sheet


class StepPanel(Observer):
    def __init__(self, session: Session) -> None:
        also = (
            session.step_animation.changed,
            session.selection.term_changed,
            session.player.changed,
        )
        super().__init__(session, *also, session.preferences.changed)
        self.words, self.glossary = Sheet("What happened"), Sheet("What the letters mean")
        self.picture, self.formula = StepPicture(self.selection), UpdateFormula(self.selection)
        self.diagram, self.chooser = Diagram(session), LazyWidget(lambda: UnitChooser(session))
        self.working = LazyWidget(lambda: Working(session))
        pictures = self.picture, self.diagram, self.chooser
        layout = column(
            self.words, *pictures, self.formula, self.glossary, self.working, None, spacing=3
        )
        for picture in (self.picture, self.diagram):
            layout.setStretchFactor(picture, 1000)
        self.setLayout(layout)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(200, self, self._load_typesetter)

    def _load_typesetter(self) -> None:
        """After the first paint and before the first step, so that neither waits for it."""
        self.session.jobs.start("typeset", lambda _: formula_as_svg("w"))

    def refresh(self) -> None:
        explanation, maths = self.document.snapshot.explanation, self.session.shows_maths
        is_network = bool(self.document.run.settings.hidden)
        self.picture.setVisible(explanation is not None and not is_network)
        self.diagram.setVisible(is_network)
        self.diagram.setMaximumHeight((16 if maths else 26) * em())
        self.diagram.update()
        self.chooser.setVisible(explanation is not None and is_network)
        self.formula.setVisible(explanation is not None)
        self.glossary.setVisible(explanation is not None and not maths)
        self.working.setVisible(explanation is not None and maths)
        if explanation is None:
            self.words.present(self._waiting())
            return
        explanation, plane = self.selection.explained(explanation)
        scene = StepScene(explanation, plane, self.step_animation.time, self.selection.term)
        is_readable = maths or not self.step_animation.is_too_fast_to_read
        self.words.present(self._words(scene, is_readable))
        self.picture.setMaximumHeight(24 * em())
        self.picture.present(scene)
        self.formula.present(scene, is_readable and not maths, has_room_for_numbers=not maths)
        self.glossary.present(
            [Paragraph(explanation.glossary(plane) if is_readable else "", 5, "muted")]
        )

    def _words(self, scene: StepScene, is_readable: bool) -> list[Row]:
        explanation, title = scene.explanation, Cell(scene.explanation.title, style="bold")
        if self.session.shows_maths:
            return [
                [title, Cell(explanation.sample, 17, "muted")],
                Paragraph(explanation.sentence, 2),
            ]
        if not is_readable:
            return [
                [title],
                Paragraph("Pause, or press Step, to read why the weights move.", 5, "muted"),
            ]
        is_scored = scene.time >= Phase.SCORE
        text = f"{explanation.sentence} {explanation.scoring(scene.plane)}" if is_scored else ""
        return [[title], Paragraph(text, 5)]

    def _waiting(self) -> list[Row]:
        run = self.document.run
        text = "Press Step to learn from one sample. This panel then shows why the line moved."
        if run.settings.hidden:
            text = "Each picture is a hidden unit, and each link a weight. Press Step to see a "
            text += "sample flow forward, and its error flow back."
        if run.segment.by_hand:
            text = "These weights were set by hand. Press Step to train on from them."
        title = f"Step {run.steps:,}" if run.steps else "No step yet"
        return [[Cell(title, style="bold")], Paragraph(text, 3, "muted")]

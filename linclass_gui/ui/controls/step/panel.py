"""The present step: a sentence, a picture and one formula, with the full working on request."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent

from linclass_gui.data.names import called
from linclass_gui.explain.blocks import Block, ClassTable, Explanation, Sum
from linclass_gui.explain.gradients import reason_no_gradient
from linclass_gui.explain.linear import LinearExplanation
from linclass_gui.explain.models import how_it_decides
from linclass_gui.explain.sentences import what_came_of_it
from linclass_gui.session.session import Session
from linclass_gui.session.step_animation import Phase
from linclass_gui.ui.controls.step.formula import StepScene, UpdateFormula, typeset_next_step
from linclass_gui.ui.controls.step.network import NetworkDiagram
from linclass_gui.ui.controls.step.picture import StepPicture
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import (
    DropDown,
    LazyWidget,
    boxed,
    button,
    column,
    label,
    row,
    switch,
    tooltip,
)
from linclass_gui.ui.widgets.network import UnitChooser
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Cell, Row, Sheet, TextRow


class StepPanel(Observer):
    def __init__(self, session: Session) -> None:
        also = (
            session.step_animation.changed,
            session.selection.term_changed,
            session.player.changed,
        )
        super().__init__(session, *also, session.preferences.changed)
        self.words, self.glossary = Sheet("What happened"), Sheet("What the letters mean")
        self.outcome = Sheet("After the step")
        self._first_shown = 0  # the step under which the letters are explained
        self.picture, self.formula = StepPicture(self.selection), UpdateFormula(self.selection)
        self.diagram = NetworkDiagram(session)
        self.chooser = LazyWidget(lambda: UnitChooser(session))
        self.working = LazyWidget(lambda: Working(session))
        pictures = self.picture, self.diagram, self.chooser
        below = self.formula, self.glossary, self.working, self.outcome
        layout = column(self.words, *pictures, *below, None, spacing=3)
        for picture in (self.picture, self.diagram):
            layout.setStretchFactor(picture, 1000)
        self.setLayout(layout)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(200, self, self._typeset_ahead)

    def _typeset_ahead(self) -> None:
        """After the first paint and before the first step, so that neither waits for it."""
        document = self.document
        work = partial(typeset_next_step, document.run, document.notation, document.shows_gradient)
        self.session.jobs.start("typeset", lambda _: work())

    def refresh(self) -> None:
        explanation, maths = self.document.explanation, self.session.shows_maths
        is_network = bool(self.document.run.settings.hidden)
        # On a projector the sums take the picture's place, rather than go off the screen.
        is_short = self.selection.enlarged or (is_network and self.selection.presenting)
        has_picture = not (is_short and maths and explanation)
        self.picture.setVisible(has_picture and explanation is not None and not is_network)
        self.diagram.setVisible(has_picture and is_network)
        self.diagram.setMaximumHeight((16 if maths else 26) * em())
        self.diagram.update()
        self.chooser.setVisible(bool(explanation and is_network and not self.selection.enlarged))
        self.formula.setVisible(explanation is not None)
        self.working.setVisible(explanation is not None and maths)
        self.outcome.setVisible(explanation is not None and not self.selection.enlarged)
        if explanation is None:
            self.glossary.hide()
            self.words.present(self._waiting())
            return
        explanation, plane = self.selection.explained(explanation)
        scene = StepScene(explanation, plane, self.step_animation.time, self.selection.term)
        is_readable = maths or not self.step_animation.is_too_fast_to_read
        names = self.document.table.names
        self.words.present(self._words(scene, is_readable), names)
        self.picture.setMaximumHeight(24 * em())
        self.picture.present(scene)
        self.formula.present(scene, is_readable and not maths, has_room_for_numbers=not maths)
        self.outcome.present(self._outcome(scene))
        self._explain_letters(scene, is_readable and not (maths or self.selection.enlarged))

    def _explain_letters(self, scene: StepScene, has_room: bool) -> None:
        """Under the first step that is read. After that, the formula's tooltip has the words."""
        step, text = scene.explanation.update.step, scene.explanation.glossary(scene.plane)
        if has_room and not (self._first_shown or self.session.player.running):
            self._first_shown = step
        self.glossary.setVisible(has_room and step == self._first_shown)
        if not self.glossary.isHidden():
            self.glossary.present([TextRow(text, style="muted")], self.document.table.names)
        self.formula.setToolTip(tooltip(text))

    def _outcome(self, scene: StepScene) -> list[Row]:
        is_due = scene.time >= Phase.MOVE and not self.step_animation.is_too_fast_to_read
        counts = is_due and self.document.snapshot.wrong_before_and_after
        return [TextRow(what_came_of_it(scene.explanation, *counts) if counts else "", 3)]

    def _words(self, scene: StepScene, is_readable: bool) -> list[Row]:
        explanation, title = scene.explanation, Cell(scene.explanation.title, style="bold")
        if self.session.shows_maths:
            sentence = [] if self.selection.enlarged else [TextRow(explanation.sentence, 2)]
            return [[title, Cell(explanation.sample, 1, "muted")], *sentence]
        if not is_readable:
            return [
                [title],
                TextRow("Pause, or press Step, to read why the weights move.", 5, "muted"),
            ]
        is_scored = scene.time >= Phase.SCORE
        text = f"{explanation.sentence} {explanation.scoring(scene.plane)}" if is_scored else ""
        if not (score := explanation.score_in_brief()):
            return [[title], TextRow(text, 3 if self.selection.enlarged else 5)]
        working = f"Before the step, {explanation.sample} scored\n{score.working} {score.result}."
        return [[title], TextRow(working if is_scored else "", 2), TextRow(text, 4)]

    def _waiting(self) -> list[Row]:
        run = self.document.run
        text = "Press Step to learn from one sample. This panel then shows why the line moved."
        if run.settings.hidden:
            text = "Each picture is a hidden unit, and each link a weight. Press Step to see a "
            text += "sample flow forward, and its error flow back."
        if run.segment.by_hand:
            text = "These weights were set by hand. Press Step to train on from them."
        title = f"Step {run.steps:,}" if run.steps else "No step yet"
        is_short = self.session.shows_maths or self.session.lesson_flow.page
        basics = [] if is_short else how_it_decides(run.learner, run.model, self.document.notation)
        return [[Cell(title, style="bold")], *map(TextRow, basics), TextRow(text, 3, "muted")]


class Working(Observer):
    """The present step worked out in full, for one plane at a time."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.working_to_error, self.changes = Sheet("The step's error"), Sheet("The step's update")
        self.plane = DropDown("Class", "Whose weights to work out", self.selection.follow)
        self._chooser = boxed(row(label("Worked out for", "muted"), self.plane))
        self.check = GradientCheck(session)
        switches = (
            switch(session.actions["gradient"]),
            None,
            button(session.actions["check gradient"]),
        )
        self._switches = boxed(row(*switches))
        sheets = self.working_to_error, self.changes
        self.setLayout(column(self._switches, *sheets, self._chooser, self.check, spacing=2))

    def refresh(self) -> None:
        explanation = self.document.explanation
        if explanation is None:
            return
        explanation, plane = self.selection.explained(explanation)
        names, is_network = explanation.owners, bool(explanation.settings.hidden)
        has_gradient = not reason_no_gradient(explanation.learner)
        self._switches.setVisible(has_gradient and not self.selection.presenting)
        self.check.setVisible(has_gradient and self.selection.checks_gradient)
        self._chooser.setVisible(len(names) > 1 and not is_network)  # which has its own
        self.plane.present(
            {None: "the sample's class", **dict(enumerate(names))},
            plane if self.selection.followed == plane else None,
        )
        # There is room to spell out four features, or fewer with a note about the rest.
        most = 4 if len(explanation.input_names) == 4 else 3
        if explanation.data.image_shape:
            most = 1
        whose = f" of {called(names[plane])}" if len(names) > 1 else ""
        changes = [*explanation.leading_formulas, *explanation.changes(plane, most)]
        for sheet, title, blocks in (
            (self.working_to_error, "Before the step", explanation.working_to_error(plane, most)),
            (self.changes, f"The new weights{whose}", changes),
        ):
            sheet.present(
                [[Cell(title, style="bold")], *rows_of(explanation, blocks)],
                self.document.table.names,
            )


class GradientCheck(Observer):
    """The loss's derivative by one chosen weight, beside the slope that nudging it measures."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.weight = DropDown("Weight to nudge", "Whose derivative to check", self._choose)
        self.sheet, self._place = Sheet("The gradient, checked"), 0
        self.setLayout(column(row(label("Nudge", "muted"), self.weight), self.sheet, spacing=2))

    def refresh(self) -> None:
        if self.document.explanation is None:
            return
        explanation, plane = self.selection.explained(self.document.explanation)
        if not isinstance(explanation, LinearExplanation):
            return
        columns = {column.place: column for column in explanation.columns}
        wanted = self._place if explanation.link is None else explanation.link
        chosen = columns.get(wanted, explanation.columns[0])
        self.weight.present({place: each.name for place, each in columns.items()}, chosen.place)
        self.sheet.present(rows_of(explanation, explanation.check(plane, chosen)))

    def _choose(self, place: int) -> None:
        self._place = place
        self.selection.follow_all_links()


def rows_of(explanation: Explanation, blocks: list[Block]) -> list[Row]:
    rows: list[Row] = []
    for block in blocks:
        if isinstance(block, ClassTable):
            widths = [max(4.3, 0.53 * len(title) + 0.5) for title in block.header]
            rows.append([Cell(), *map(partial(Cell, style="muted"), block.header, widths)])
            for index, cells in zip(block.classes, block.rows, strict=True):
                data = explanation.data
                name = Cell(data.class_names[index], class_id=data.class_ids[index])
                rows.append([name, *map(Cell, cells, widths)])
        elif isinstance(block, Sum):
            rows.append([Cell(f"{block.name} = {block.working}"), Cell(block.result, 5, "bold")])
        else:
            rows.append(TextRow(str(block), style="muted"))
    return rows

"""Predict, then reveal: work out the next step yourself, and have it checked."""

from PySide6.QtWidgets import QGridLayout, QLineEdit

from linclass_gui.errors import LinclassError
from linclass_gui.numerals import parse
from linclass_gui.teaching import practice
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.widgets.basics import boxed, column, described, label, plain_button, row
from linclass_gui.ui.widgets.follower import Follower
from linclass_gui.ui.widgets.sheet import Cell, Paragraph, Row, Sheet

_FIELDS = practice.MOST_FEATURES + 3


class PracticePanel(Follower):
    """It stands above the worked step, which stays hidden while there is a question."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.givens, self.verdict = Sheet("What is given"), label(role="heading", wrap=True)
        self.fields = [
            described(QLineEdit(), "Answer", "Right to about three digits") for _ in range(_FIELDS)
        ]
        self._names, grid = [label() for _ in self.fields], QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        for index, (name, field) in enumerate(zip(self._names, self.fields, strict=True)):
            field.returnPressed.connect(self._check)
            grid.addWidget(name, index // 2, index % 2 * 2)
            grid.addWidget(field, index // 2, index % 2 * 2 + 1)
        check = plain_button("Check", "Take the step, and compare", self._check, "primary")
        self._form = boxed(column(grid, row(check, None)))
        self._next = plain_button("Next question", "Work out the step after this", self._ask_again)
        self.setLayout(
            column(self.givens, self._form, self.verdict, row(self._next, None), spacing=4)
        )
        self._asked: list[practice.Question] = []

    def refresh(self) -> None:
        document = self.document
        upcoming, reason = document.snapshot.upcoming, practice.obstacle(document.run)
        for widget in (self.verdict, self._next):
            widget.setVisible(not self.selection.is_asking)
        self._form.setVisible(self.selection.is_asking and not reason)
        if not self.selection.is_asking or reason or upcoming is None:
            waiting = reason or ("Pause to be asked." if self.session.player.running else "")
            self.givens.present(
                [Paragraph(waiting, 2, "muted")] if self.selection.is_asking else []
            )
            self._asked = []
            return
        explanation = document.run.learner.explain(upcoming, document.run.confidence)
        plane = self.selection.plane_to_explain(explanation)
        rows: list[Row] = [
            [
                Cell(f"Your turn: step {upcoming.step:,}", style="bold"),
                Cell(explanation.sample, 15, "muted"),
            ]
        ]
        self.givens.present([*rows, *map(Paragraph, explanation.givens(plane))])
        if (asked := practice.questions(explanation, plane)) != self._asked:
            self._asked = asked
            self._lay_out_fields()

    def _lay_out_fields(self) -> None:
        for index, (name, field) in enumerate(zip(self._names, self.fields, strict=True)):
            field.clear()
            for widget in (name, field):
                widget.setVisible(index < len(self._asked))
            if index < len(self._asked):
                question = self._asked[index]
                name.setText(("new " if question.is_weight else "") + question.answer.name)
                field.setAccessibleName(name.text())
                field.setPlaceholderText("" if question.is_weight else "optional")

    def _check(self) -> None:
        if not self._asked:
            return
        try:
            texts = [field.text().strip() for field in self.fields[: len(self._asked)]]
            answers = [parse(text, comma_is_decimal=True) if text else None for text in texts]
        except LinclassError as error:
            self.notices.tell(str(error))
            return
        self.verdict.setText(practice.verdict(self._asked, answers))
        self.window().setFocus()
        self.selection.reveal((self.document.run.segment, self.document.run.steps + 1))
        self.session.player.step()

    def _ask_again(self) -> None:
        self.selection.reveal(None)

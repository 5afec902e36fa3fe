"""Predict, then reveal: work out the next step yourself, and have it checked."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QLineEdit, QScrollArea

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import parse
from linclass_gui.explain.models import explain
from linclass_gui.session.session import Session
from linclass_gui.teaching import practice
from linclass_gui.ui.widgets.basics import boxed, column, described, label, plain_button, row
from linclass_gui.ui.widgets.network import UnitChooser
from linclass_gui.ui.widgets.observer import Observer

_FIELDS = practice.MOST_FEATURES + 3


class PracticePanel(Observer):
    """The practice question. The worked step below it stays hidden until it is answered."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.title, self.givens = label(role="heading", wrap=True), label(wrap=True)
        self.wanted, self.verdict = label(role="muted", wrap=True), label(role="heading", wrap=True)
        self.fields = [
            described(QLineEdit(), "Answer", "Type a number, such as −0.045 or 2.5e-7")
            for _ in range(_FIELDS)
        ]
        self._names, grid = [label() for _ in self.fields], QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        for index, (name, field) in enumerate(zip(self._names, self.fields, strict=True)):
            field.returnPressed.connect(self._check)
            grid.addWidget(name, index // 2, index % 2 * 2)
            grid.addWidget(field, index // 2, index % 2 * 2 + 1)
        check = plain_button("Check", "If it is wrong, you may try again", self._check, "primary")
        give_up = plain_button("Show the answer", "Take the step, and compare", self._give_up)
        self._chooser = UnitChooser(session, offers_links=False)
        self._form = boxed(column(self.givens, self.wanted, grid, row(check, give_up, None)))
        self._next = plain_button("Next question", "Work out the step after this", self._ask_again)
        self.setLayout(
            column(
                self.title,
                self._chooser,
                self._form,
                self.verdict,
                row(self._next, None),
                spacing=4,
            )
        )
        self._exercise: practice.Exercise | None = None
        self._verdict = ""  # on the last question, shown with its step
        session.player.is_question_open = self._is_open

    def refresh(self) -> None:
        document, is_asking = self.document, self.selection.is_asking
        upcoming, reason = document.snapshot.upcoming, practice.reason_disabled(document.run)
        self._chooser.setVisible(is_asking and not reason and bool(document.run.settings.hidden))
        if upcoming and is_asking:
            whole = explain(upcoming, document.run.confidence, document.notation)
            explanation, plane = self.selection.explained(whole)
            reason = reason or practice.reason_not_asked(explanation)
        self._next.setVisible(not is_asking)
        self.title.setVisible(is_asking)
        self._form.setVisible(is_asking and not reason and upcoming is not None)
        if not is_asking:
            self._exercise = None
            self._say(self._verdict)
        elif reason or upcoming is None:
            self._exercise = None
            self.title.setText(
                reason or ("Pause to be asked." if self.session.player.running else "")
            )
            self._say("")
        else:
            exercise = practice.exercise(explanation.about(None), plane)
            self.title.setText(f"Your turn: step {upcoming.step:,}")
            if exercise != self._exercise:
                self._present(exercise)

    def _is_open(self) -> bool:
        """Whether a question is in view, or is about to be."""
        player = self.session.player
        if not (self.isVisible() and self.selection.is_asking) or player.running:
            return False
        is_coming = not player.settled and not practice.reason_disabled(self.document.run)
        return self._exercise is not None or is_coming

    def _present(self, exercise: practice.Exercise) -> None:
        self._exercise, asked = exercise, exercise.questions
        self.givens.setText("\n".join(exercise.givens))
        self.wanted.setText(exercise.wanted)
        self._say("")
        for index, (name, field) in enumerate(zip(self._names, self.fields, strict=True)):
            field.clear()
            for widget in (name, field):
                widget.setVisible(index < len(asked))
            if index < len(asked):
                name.setText(asked[index].label)
                field.setAccessibleName(asked[index].label)
                field.setPlaceholderText("" if asked[index].is_weight else "optional")

    def _say(self, text: str) -> None:
        self.verdict.setText(text)
        self.verdict.setVisible(bool(text))
        if text and self.selection.is_asking:
            QTimer.singleShot(0, self, self._scroll_to_verdict)  # once it has been laid out

    def _scroll_to_verdict(self) -> None:
        area = self.parentWidget()
        while area and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if isinstance(area, QScrollArea):
            area.ensureWidgetVisible(self.verdict)

    def _answers(self, count: int) -> list[float | None]:
        texts = [field.text().strip() for field in self.fields[:count]]
        return [parse(text, comma_is_decimal=True) if text else None for text in texts]

    def _check(self) -> None:
        if self._exercise is None:
            return
        asked = self._exercise.questions
        try:
            answers = self._answers(len(asked))
        except LinclassError as error:
            self._say(str(error))
            return
        if hint := practice.hint(asked, answers):
            self._say(hint)
        else:
            self._reveal(practice.verdict(asked, answers))

    def _give_up(self) -> None:
        if self._exercise is None:
            return
        asked = self._exercise.questions
        try:
            answers = self._answers(len(asked))
        except LinclassError:
            answers = [None for _ in asked]
        self._reveal(practice.verdict(asked, answers))

    def _reveal(self, verdict: str) -> None:
        self._verdict = verdict
        self.window().setFocus()
        self.selection.reveal((self.document.run.segment, self.document.run.steps + 1))
        self.session.player.step_to_answer()

    def _ask_again(self) -> None:
        self.selection.reveal(None)

"""Predict, then reveal: work out the next step yourself, and have it checked."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QLineEdit, QScrollArea, QWidget

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import parse
from linclass_gui.session.practice import Answers
from linclass_gui.session.session import Session
from linclass_gui.teaching.practice import MOST_FEATURES, Exercise, first_slip, reason_disabled
from linclass_gui.ui.speech import Announcement
from linclass_gui.ui.widgets.basics import boxed, column, described, label, plain_button, row
from linclass_gui.ui.widgets.network import UnitChooser
from linclass_gui.ui.widgets.observer import Observer

_FIELDS = MOST_FEATURES + 3


class PracticePanel(Observer):
    """The practice question. The worked step below it stays hidden until it is answered."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.practice = practice = session.practice
        self.title, self.givens = label(role="heading", wrap=True), label(wrap=True)
        self.wanted, self.verdict = label(role="muted", wrap=True), label(role="heading", wrap=True)
        self.refusal = label(role="wrong", wrap=True)
        tip = "Type a number, such as −0.045, 2/5 or 2.5e-7"
        self.fields = [described(QLineEdit(), "Answer", tip) for _ in range(_FIELDS)]
        self._names, self._grid = [label() for _ in self.fields], QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        for index, (name, field) in enumerate(zip(self._names, self.fields, strict=True)):
            field.returnPressed.connect(partial(self._enter, index))
            down, across = divmod(index, 2)  # The odd rows are for a refusal.
            self._grid.addWidget(name, 2 * down, 2 * across)
            self._grid.addWidget(field, 2 * down, 2 * across + 1)
        self._grid.addWidget(self.refusal, 1, 0, 1, 4)
        check = plain_button("Check", "If it is wrong, you may try again", self._check, "primary")
        give_up = plain_button("Show the answer", "Take the step, and compare", self._give_up)
        self._chooser = UnitChooser(session, offers_links=False)
        self._form = boxed(column(self.givens, self.wanted, self._grid, row(check, give_up, None)))
        self._next = plain_button("Next question", "Work out another step", self._ask_again)
        self._easier = plain_button(
            "Use small whole numbers", "Your run waits for you", practice.warm_up, "invitation"
        )
        self._own = plain_button(
            "Practise on my own run", "The one that was open", practice.end_warm_up, "invitation"
        )
        ways = row(self._next, self._easier, self._own, None)
        self.setLayout(column(self.title, self._chooser, self._form, self.verdict, ways, spacing=4))
        self._exercise: Exercise | None = None
        session.player.is_question_open = self._is_open
        for words in (self.title, self.givens, self.refusal, self.verdict):
            Announcement(words, words.text)

    def take_focus(self) -> None:
        """Put the keyboard where the answer is given."""
        (self.fields[0] if self._exercise else self._next).setFocus()

    def refresh(self) -> None:
        practice, is_asking = self.practice, self.selection.is_asking
        question = practice.question() if is_asking else ""
        has_units = bool(self.document.run.settings.hidden and self.document.snapshot.upcoming)
        self._chooser.setVisible(is_asking and has_units)
        self._next.setVisible(not is_asking)
        self._easier.setVisible(is_asking and practice.may_warm_up)
        self._own.setVisible(is_asking and practice.is_warming_up)
        self.title.setVisible(is_asking)
        self._form.setVisible(isinstance(question, Exercise))
        if isinstance(question, str):
            self._exercise = None
            self.title.setText(question)
            self._say("" if is_asking else practice.verdict)
        else:
            self.title.setText(self._heading())
            if question != self._exercise:
                self._present(question)

    def _heading(self) -> str:
        snapshot = self.document.snapshot
        assert snapshot.upcoming
        step = snapshot.upcoming.step
        if step == snapshot.run.steps + 1:
            return f"Your turn: step {step:,}"
        return f"Your turn: nothing changes until step {step:,}"

    def _is_open(self) -> bool:
        """Whether a question is in view, or is about to be."""
        player = self.session.player
        if not (self.isVisible() and self.selection.is_asking) or player.running:
            return False
        is_coming = not player.settled and not reason_disabled(self.document.run)
        return self._exercise is not None or is_coming

    def _present(self, exercise: Exercise) -> None:
        self._exercise, asked = exercise, exercise.questions
        self.givens.setText("\n".join(exercise.givens))
        self.wanted.setText(exercise.wanted)
        self.refusal.hide()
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
            QTimer.singleShot(0, self, partial(self._scroll_to, self.verdict))  # once laid out

    def _scroll_to(self, widget: QWidget) -> None:
        area = self.parentWidget()
        while area and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if isinstance(area, QScrollArea):
            area.ensureWidgetVisible(widget)

    def _answers(self, exercise: Exercise) -> Answers | None:
        """What is typed in each box. If one cannot be read, that is said under it."""
        answers: Answers = []
        self.refusal.hide()
        for index, field in enumerate(self.fields[: len(exercise.questions)]):
            text = field.text().strip()
            try:
                answers.append(parse(text, comma_is_decimal=True) if text else None)
            except LinclassError as error:
                self._grid.addWidget(self.refusal, index // 2 * 2 + 1, 0, 1, 4)
                self.refusal.setText(str(error))
                self.refusal.show()
                self._say("")
                field.setFocus()
                field.selectAll()
                return None
        return answers

    def _enter(self, index: int) -> None:
        """Enter goes on to the next blank box or, if none follows, checks the answer."""
        if not self._exercise or (answers := self._answers(self._exercise)) is None:
            return
        if None in answers[index + 1 :]:
            self.fields[answers.index(None, index + 1)].setFocus()
        else:
            self._check()

    def _check(self) -> None:
        if not self._exercise or (answers := self._answers(self._exercise)) is None:
            return
        asked = self._exercise.questions
        hint = self.practice.check(self._exercise, answers)
        if slip := first_slip(asked, answers):
            self._say(hint)
            field = self.fields[asked.index(slip[0])]
            field.setFocus()
            field.selectAll()
        else:
            self._hand_back_the_keys()

    def _give_up(self) -> None:
        if exercise := self._exercise:
            blanks: Answers = [None for _ in exercise.questions]
            self.practice.give_up(exercise, self._answers(exercise) or blanks)
            self._hand_back_the_keys()

    def _hand_back_the_keys(self) -> None:
        self._exercise = None  # It is marked only once, though its step may be slow to come.
        self._next.setFocus()

    def _ask_again(self) -> None:
        self.selection.reveal(None)
        self.take_focus()

"""A lesson's question, the way to answer it, and the reply."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QSizePolicy

from linclass_gui.base.numerals import counted
from linclass_gui.session.session import Session
from linclass_gui.teaching import markup
from linclass_gui.teaching.page import Page
from linclass_gui.teaching.questions import MOST_CHOICES, GoalQuestion, Question
from linclass_gui.ui.speech import Announcement
from linclass_gui.ui.widgets.basics import column, described, label, plain_button, row
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.prose import Prose


class Option(QPushButton):
    """One of a question's choices, which may hold a formula."""

    def __init__(self, number: int) -> None:
        super().__init__(autoDefault=False)
        self.setCheckable(True)
        described(self, f"Choice {number}", "")
        self.setProperty("role", "option")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._prose = Prose(f"Words of choice {number}")
        self._prose.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        layout = row(self._prose)
        layout.setContentsMargins(8, 4, 8, 4)
        layout.setSizeConstraint(layout.SizeConstraint.SetMinimumSize)
        self.setLayout(layout)

    def present(self, text: str, folder: Path) -> None:
        self._prose.present(text, folder)
        self.setAccessibleDescription(self._prose.accessibleDescription())


class AnswerBox(QLineEdit):
    """A page may open with the focus here, so until it is typed in it leaves some keys alone."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            is_letter = event.key() in (Qt.Key.Key_Q, Qt.Key.Key_K, Qt.Key.Key_I)
            is_undo = event.matches(QKeySequence.StandardKey.Undo)
            if (is_letter or is_undo) and (self.selectedText() == self.text()):
                return False
        return super().event(event)


class QuestionPanel(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.quiz.changed)
        self.quiz = quiz = session.quiz
        self.text, self.reply = Prose("The question"), Prose("The reply")
        self.options = [Option(number) for number in range(1, MOST_CHOICES + 1)]
        for index, option in enumerate(self.options):
            option.clicked.connect(partial(self._choose, index))
        self.field = described(AnswerBox(), "Your answer", "")
        self.field.returnPressed.connect(self._check)
        self.refusal = label(role="wrong", wrap=True)
        self.check = plain_button("Check", "See whether that is right", self._check, "primary")
        self.hint, self.tell, self.again = (
            plain_button(text, tip, clicked, "invitation")
            for text, tip, clicked in (
                ("Hint", "Some help, but not the answer", quiz.give_hint),
                ("Tell me", "Show the answer", quiz.tell),
                ("Answer again", "Your record keeps its first right answer", self._start_again),
            )
        )
        self._box = QFrame()
        self._box.setAccessibleName("Reply")
        self._box.setObjectName("notice")
        self._box.setLayout(column(self.reply, margin=6))
        typing = row(self.field, self.check, spacing=8)
        links = row(self.hint, self.tell, self.again, None, spacing=12)
        self.setLayout(
            column(self.text, *self.options, typing, self.refusal, self._box, links, spacing=5)
        )
        self._given: object = None
        self._said: object = None
        Announcement(self.reply, self.reply.accessibleDescription, lambda: self._said)
        Announcement(self.refusal, self.refusal.text)

    def take_focus(self) -> None:
        """Put the keyboard where the answer is given."""
        ways = self.field, self.options[0], self.hint
        next((way for way in ways if way.isVisible()), self.text).setFocus()
        self.field.selectAll()

    def take_typing(self, typed: str) -> None:
        """Put text into the answer's box, if there is one, and check it if Enter was typed."""
        if self.field.isVisible() and self.quiz.is_open:
            answer, enter, _ = typed.partition("\r")
            self.take_focus()
            if answer:
                self.field.setText(answer)
            if enter:
                self._check()

    def refresh(self) -> None:
        page, question, quiz = self.session.lesson_flow.page, self.quiz.question, self.quiz
        if not page or not question:
            return
        folder, choices = page.path.parent, question.choices
        self.text.present(f"**Your turn.** {markup.filled(question.text, quiz.state)}", folder)
        for index, option in enumerate(self.options):
            option.setVisible(index < len(choices))
            if index < len(choices):
                option.present(markup.filled(choices[index], quiz.state), folder)
                option.setChecked(question.written(index) == quiz.given)
        self._show_field(page, question)
        self.hint.setVisible(quiz.is_open and bool(question.hint) and not quiz.shows_hint)
        self.tell.setVisible(quiz.may_tell)
        self.again.setVisible(quiz.is_earlier and not quiz.is_open)
        # A reply is about the state when it was given, so its numbers do not stay live.
        if self._said != (said := (page, quiz.reply, quiz.tries, quiz.shows_hint, quiz.was_told)):
            self._said = said
            self._say(markup.filled(self._words(page, question), quiz.state), folder)

    def _show_field(self, page: Page, question: Question) -> None:
        quiz, field = self.quiz, self.field
        if self._given != (given := (page, quiz.given)):  # Leave alone what is being typed.
            self._given = given
            field.setText(quiz.given)
        field.setVisible(bool(question.form))
        field.setReadOnly(not quiz.is_open)
        field.setPlaceholderText(question.form)
        field.setAccessibleDescription(self.text.accessibleDescription())
        self.check.setVisible(bool(question.form) and quiz.is_open)
        self.refusal.setText(quiz.refusal)
        self.refusal.setVisible(bool(quiz.refusal))

    def _words(self, page: Page, question: Question) -> str:
        quiz, parts = self.quiz, []
        is_goal = isinstance(question, GoalQuestion)
        if quiz.is_earlier:
            parts.append(f"*This is your earlier answer ({counted(quiz.tries, 'try', 'tries')}).*")
        if quiz.was_told:
            parts.append(f"{question.solution} {question.right}")
        elif quiz.reply and quiz.reply.is_right:
            parts.append(f"**{'Done' if is_goal else 'Right'}.** {quiz.reply.text}")
        elif quiz.reply:
            parts.append(quiz.reply.text if is_goal else f"{quiz.reply.text} Try again.")
        if quiz.is_open and quiz.shows_hint and question.hint:
            parts.append(f"*Hint:* {question.hint}")
        if not parts and self.session.record.was_answered(page):
            return "You have done this one before."
        return "\n\n".join(parts)

    def _say(self, text: str, folder: Path) -> None:
        reply = self.quiz.reply
        tone = (
            "info" if not reply or self.quiz.was_told else "good" if reply.is_right else "warning"
        )
        self.reply.present(text, folder)
        self._box.setVisible(bool(text))
        self._box.setProperty("tone", tone)
        self._box.style().polish(self._box)

    def _choose(self, index: int) -> None:
        self.quiz.answer(index)
        self.refresh()  # A click on a closed question must not move the tick.
        self._hand_back_the_keys()

    def _check(self) -> None:
        self.quiz.answer(self.field.text())
        self.field.selectAll()
        self._hand_back_the_keys()

    def _hand_back_the_keys(self) -> None:
        """Once the question is closed, Space and the arrows train, and Tab goes on from here."""
        if not self.quiz.is_open:
            self.field.deselect()
            self._box.setFocus()

    def _start_again(self) -> None:
        self.quiz.start_again()
        self.take_focus()

"""The open lesson page: its text, its question, and the way to the next."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QSizePolicy

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import parse, short
from linclass_gui.session.session import Session
from linclass_gui.teaching import markup
from linclass_gui.teaching.page import Page
from linclass_gui.teaching.questions import (
    MOST_CHOICES,
    ChoiceQuestion,
    DrawingQuestion,
    GoalQuestion,
    LineQuestion,
    NumberQuestion,
    Question,
)
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import (
    button,
    column,
    described,
    divider,
    label,
    plain_button,
    row,
)
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.prose import Prose


class LessonPanel(Observer):
    """The page's title and text, with live numbers, above its question."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.lesson_flow.changed)
        self.place, self.title = label(role="muted", wrap=True), label(role="heading", wrap=True)
        self._shown: Page | None = None
        actions = session.actions
        self.prose, self.question = Prose("The page's text"), QuestionPanel(session)
        links = [button(actions[name], "link") for name in ("course map", "close lesson")]
        heading = row(self.place, *links)
        heading.setStretch(0, 1)
        ways = [
            button(actions[n], role)
            for n, role in (("previous page", ""), ("restore page", ""), ("next page", "primary"))
        ]
        self._restore = ways[1]
        self.setLayout(
            column(
                heading,
                row(*ways, None, spacing=4),
                self.title,
                self.prose,
                self.question,
                divider(),
                spacing=10,
            )
        )

    def refresh(self) -> None:
        lesson_flow, state = self.session.lesson_flow, self.session.quiz.state
        lesson, page = lesson_flow.lesson, lesson_flow.page
        if not lesson or not page:
            return
        self.place.setText(f"{lesson.title}\nPage {page.number} of {len(lesson.pages)}")
        self.title.setText(page.title_at(state))
        self.session.actions["next page"].setIconText(
            "Finish" if lesson_flow.is_at_the_end else "Next ›"
        )
        self.question.setVisible(page.question is not None)
        self.prose.present(page.text_at(state), page.path.parent, self._shown is page)
        self._shown = page

    def minimumSizeHint(self) -> QSize:
        return QSize(1, super().minimumSizeHint().height())

    def resizeEvent(self, event: object) -> None:
        self._restore.setVisible(self.width() > 18.5 * em())  # The Lessons menu has it too.
        self.refresh()


class Option(QPushButton):
    """One of a question's choices, which may hold a formula."""

    def __init__(self, number: int) -> None:
        super().__init__(autoDefault=False)
        described(self, f"Choice {number}", "")
        self.setProperty("role", "option")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.prose = Prose(f"Words of choice {number}")
        self.prose.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        layout = row(self.prose)
        layout.setContentsMargins(8, 4, 8, 4)
        layout.setSizeConstraint(layout.SizeConstraint.SetMinimumSize)
        self.setLayout(layout)


class QuestionPanel(Observer):
    """The page's question, the way to answer it, and the reply."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.quiz.changed)
        self.quiz = quiz = session.quiz
        self.text, self.reply = Prose("The question"), Prose("The reply")
        self.options = [Option(number) for number in range(1, MOST_CHOICES + 1)]
        for index, option in enumerate(self.options):
            option.clicked.connect(partial(self._choose, index))
        self.field = described(QLineEdit(placeholderText="a number"), "Your answer", "")
        self.field.returnPressed.connect(self._check)
        self.check = plain_button("Check", "See whether that is right", self._check, "primary")
        self.hint = plain_button(
            "Hint", "Some help, but not the answer", quiz.give_hint, "invitation"
        )
        self.tell = plain_button("Tell me", "Show the answer", quiz.tell, "invitation")
        self._box = QFrame()
        self._box.setObjectName("notice")
        self._box.setLayout(column(self.reply, margin=6))
        buttons = row(self.field, self.check, None, self.hint, self.tell, spacing=8)
        self.setLayout(column(self.text, *self.options, buttons, self._box, spacing=5))
        self._chosen: int | None = None
        self._said: object = None
        self.document.opened.connect(self._clear)

    def _clear(self) -> None:
        self.field.clear()
        self._chosen = None

    def refresh(self) -> None:
        page, question, quiz = self.session.lesson_flow.page, self.quiz.question, self.quiz
        if not page or not question:
            return
        folder, choices = (
            page.path.parent,
            question.choices if isinstance(question, ChoiceQuestion) else [],
        )
        self.text.present(f"**Your turn.** {markup.filled(question.text, quiz.state)}", folder)
        for index, option in enumerate(self.options):
            option.setVisible(index < len(choices))
            if index < len(choices):
                option.prose.present(markup.filled(choices[index], quiz.state), folder)
                option.setDown(index == self._chosen)
        self.field.setVisible(isinstance(question, NumberQuestion))
        self.field.setReadOnly(not quiz.is_open)
        self.check.setVisible(quiz.is_open and not choices)
        self.hint.setVisible(quiz.is_open and bool(question.hint) and not quiz.shows_hint)
        self.tell.setVisible(quiz.may_tell)
        # A reply is about the state when it was given, so its numbers do not stay live.
        if self._said != (said := (page, quiz.reply, quiz.tries, quiz.shows_hint, quiz.was_told)):
            self._said = said
            was_answered = self.session.record.was_answered(page)
            self._say(markup.filled(self._words(question, was_answered), quiz.state), folder)

    def _words(self, question: Question, was_answered: bool) -> str:
        quiz = self.quiz
        if quiz.was_told:
            return f"{_answer_in_words(question)} {question.right}"
        if quiz.reply and quiz.reply.is_right:
            praise = "Done" if isinstance(question, GoalQuestion) else "Right"
            return f"**{praise}.** {quiz.reply.text}"
        parts = [f"{quiz.reply.text} Try again."] if quiz.reply else []
        if quiz.shows_hint and question.hint:
            parts.append(f"*Hint:* {question.hint}")
        return "\n\n".join(parts) or ("You have answered this one before." if was_answered else "")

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
        if self.quiz.is_open:
            self._chosen = index
            self.quiz.answer(index)
        self.refresh()

    def _check(self) -> None:
        quiz, question = self.quiz, self.quiz.question
        if isinstance(question, NumberQuestion):
            try:
                quiz.answer(parse(self.field.text(), comma_is_decimal=abs(question.number) < 1000))
            except LinclassError as error:
                self.notices.tell(str(error))
            if not quiz.is_open:
                self.field.clearFocus()
        elif not isinstance(question, DrawingQuestion):
            quiz.answer(quiz.state)
        elif quiz.sketch is None or (
            isinstance(question, LineQuestion) and not np.ptp(quiz.sketch, axis=0).any()
        ):
            how = (
                "Drag across the plot to draw a line"
                if isinstance(question, LineQuestion)
                else "Click the plot"
            )
            self.notices.tell(f"{how} first.")
        else:
            quiz.answer(quiz.sketch)


def _answer_in_words(question: Question) -> str:
    if isinstance(question, ChoiceQuestion):
        return f"The answer: {question.choices[question.rights[0]].rstrip('.')}."
    if isinstance(question, NumberQuestion):
        return f"The answer is {short(question.number)}."
    return "The plot shows the answer."

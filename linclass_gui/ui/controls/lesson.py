"""The open lesson: its page's text and question, and the map of the course."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QFrame,
    QGridLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted, parse, short
from linclass_gui.session.preferences import CourseRecord
from linclass_gui.session.session import Session
from linclass_gui.teaching import markup
from linclass_gui.teaching.lessons import Lesson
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
from linclass_gui.ui.dialogs import ask
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import (
    boxed,
    button,
    column,
    described,
    divider,
    label,
    plain_button,
    row,
    scrolling,
)
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.prose import Prose

_KEY = "A page is green once it is done. A ? marks a question that is still open."
PAGES_IN_A_ROW = 8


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


class CourseMap(QDialog):
    """Every page, how far the student has got and, after the last page, the ending."""

    def __init__(
        self,
        parent: QWidget,
        lessons: Sequence[Lesson],
        record: CourseRecord,
        here: Page | None,
        has_ended: bool,
        go_to: Callable[[Path, int], None],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("The course" if len(lessons) > 1 else "The lesson")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._go_to, self._record, grid = go_to, record, QGridLayout()
        for number, lesson in enumerate(lessons, 1):
            top = grid.rowCount()
            name = f"{number}  {lesson.title}" if len(lessons) > 1 else lesson.title
            grid.addWidget(label(name, wrap=True), top, 0)
            for index, page in enumerate(lesson.pages):
                down, across = divmod(index, PAGES_IN_A_ROW)
                is_here = here is not None and here.place == page.place
                grid.addWidget(self._button(page, is_here), top + down, 1 + across)
        grid.setColumnStretch(0, 1)
        self.summary = label(_summary(lessons, record, has_ended), "heading", wrap=True)
        forget = plain_button("Forget my progress", "For every lesson", self._forget, "link")
        close = plain_button("Close", "Back to the window", self.reject)
        pages = scrolling(boxed(column(grid, None)))
        self.setLayout(
            column(
                self.summary, label(_KEY, "muted", True), pages, row(forget, None, close), margin=14
            )
        )
        self.resize(48 * em(), min(parent.height(), round((13 + 2.7 * grid.rowCount()) * em())))

    def _button(self, page: Page, is_here: bool) -> QToolButton:
        mark = "?" if page.question and not self._record.is_done(page) else ""
        title = " ".join(page.values["title"].split())
        button = plain_button(f"{page.number}{mark}", title, partial(self._open, page), "page")
        button.setAccessibleName(title)
        button.setProperty("done", self._record.is_done(page))
        button.setProperty("here", is_here)
        button.setFixedWidth(round(2.9 * em()))
        return button

    def _open(self, page: Page) -> None:
        self.accept()
        self._go_to(page.path, page.number)

    def _forget(self) -> None:
        def forget() -> None:
            self._record.forget()
            self.reject()

        ask(
            self,
            "Forget which pages you have seen and answered?",
            {"Forget": forget, "Cancel": None},
        )


def _summary(lessons: Sequence[Lesson], record: CourseRecord, has_ended: bool) -> str:
    asking = [page for lesson in lessons for page in lesson.pages if page.question]
    answered, whole = sum(map(record.is_done, asking)), "course" if len(lessons) > 1 else "lesson"
    count = f"You have answered {answered} of {counted(len(asking), 'question')}." if asking else ""
    if not has_ended:
        return count or "Choose a page."
    if answered < len(asking):
        return f"That was the last page of the {whole}. {count} The rest are marked below."
    return f"Well done: you have finished the {whole}. {count} Now try data of your own."

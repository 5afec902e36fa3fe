"""The dialog that asks what homework to make, and shows its first version."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QSpinBox,
    QWidget,
)

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.base.progress import Progress
from linclass_gui.base.settings import MAX_SEED
from linclass_gui.core.learner import choices_of
from linclass_gui.core.rules import find_rule
from linclass_gui.session.jobs import catching
from linclass_gui.session.session import Session
from linclass_gui.teaching.lessons import Lesson
from linclass_gui.teaching.worksheets import lesson_quiz
from linclass_gui.teaching.worksheets.invented import invented, settings_for
from linclass_gui.teaching.worksheets.lesson_quiz import AskedPage
from linclass_gui.teaching.worksheets.problem import MOST_STEPS, usual_steps
from linclass_gui.teaching.worksheets.roster import Roster, read_roster
from linclass_gui.teaching.worksheets.sampled import sampled
from linclass_gui.teaching.worksheets.saving import (
    ADVICE,
    FORMATS,
    LESSON_ADVICE,
    QUIZZES,
    Homework,
)
from linclass_gui.teaching.worksheets.sheet import Worksheet
from linclass_gui.teaching.worksheets.versions import MOST_VERSIONS, ProblemSource
from linclass_gui.ui.dialogs import Dialog, choose_file
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import (
    DropDown,
    allow,
    boxed,
    column,
    described,
    label,
    plain_button,
    row,
)
from linclass_gui.ui.worksheets.figures import figure_of
from linclass_gui.ui.worksheets.preview import Preview

PREVIEW_WIDTH = 55  # ems
# The invented problems: a title, and the options that make each
_TOPICS: dict[str, tuple[str, dict[str, Any]]] = {
    "points": ("One point a step", {}),
    "batch": ("A gradient step on a batch", {"batch_size": 4}),
    "momentum": ("Momentum", {"optimizer": "momentum"}),
    "network": ("Backpropagation, 2-2-1", {"hidden": (2,)}),
}
_FORMULAS = "The course's system will typeset the formulas."
_PREVIEW, _ROSTER = "preview of a worksheet", "roster"  # the purposes of its jobs


class WorksheetDialog(Dialog):
    """Once it is accepted, write its `lesson`'s questions or else what its `maker` makes."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Make a worksheet or quiz")
        self._session, self._run = session, session.document.run
        self._roster = Roster({}, [])
        self.topic = DropDown("Problem", "What students work out", lambda _: self._begin_topic())
        self.rule = DropDown("Rule", "The rule to practise", lambda _: self._refresh())
        self.activation = DropDown(
            "Units", "The hidden units' activation", lambda _: self._refresh()
        )
        self.steps = self._counter("Steps", "How many steps to work out", 1, MOST_STEPS)
        self.format = DropDown("Format", "How students get it", lambda _: self._refresh())
        self.versions = self._counter("Versions", "All are equally hard", 1, MOST_VERSIONS)
        tip = "A table of names. Each student gets a file, and the same version every time"
        self.roster = plain_button("Roster", tip, self._choose_roster)
        self.seed = self._counter("Seed", "The same seed gives the same versions", 0, MAX_SEED)
        self.key = QCheckBox("Also write a key")
        self.key.setChecked(True)
        self.note = label(role="muted", wrap=True)
        self.preview = Preview()
        self._lay_out()
        self.topic.present(self._topics(), "points")
        self.format.present(FORMATS, ".pdf")
        self.seed.setValue(self._run.settings.seed)
        self.finished.connect(lambda: session.jobs.cancel(_PREVIEW))
        self.finished.connect(lambda: session.jobs.cancel(_ROSTER))
        self._begin_topic()

    def _counter(self, name: str, tip: str, low: int, high: int) -> QSpinBox:
        box = described(QSpinBox(minimum=low, maximum=high), name, tip)
        box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        box.valueChanged.connect(lambda: self._refresh() if self.isVisible() else None)
        return box

    def _lay_out(self) -> None:
        self._form = QFormLayout()
        fields = self.topic, self.rule, self.activation, self.steps, self.format, self.versions
        for field in (*fields, self.roster, self.seed):
            self._form.addRow(field.accessibleName(), field)
        self._form.addRow(self.key)
        buttons = self.cancel_or("Save as…")
        choices = boxed(column(self._form, self.note, None, buttons, spacing=10))
        choices.setFixedWidth(22 * em())
        screen = self.screen().availableSize()
        self.preview.setFixedWidth(min(PREVIEW_WIDTH * em(), screen.width() - 27 * em()))
        self.setLayout(row(choices, self.preview, margin=14, spacing=14))
        self.resize(self.sizeHint().width(), min(50 * em(), screen.height() - 5 * em()))

    def _topics(self) -> dict[str, str]:
        topics = {name: title for name, (title, _) in _TOPICS.items()} | {"run": "The open run"}
        has_lesson = self._session.lesson_flow.lesson
        return topics | ({"lesson": "The lesson's questions"} if has_lesson else {})

    # What has been chosen

    @property
    def lesson(self) -> Lesson | None:
        return self._session.lesson_flow.lesson if self.topic.value == "lesson" else None

    @property
    def students(self) -> dict[str, str]:
        return {} if self.format.value in QUIZZES else self._roster.students

    def maker(self) -> Callable[[], Homework]:
        """What makes the chosen homework. It may be called on any thread, after the dialog."""
        steps, seed = self.steps.value(), self.seed.value()
        source: Callable[[], ProblemSource] = partial(sampled, self._run, steps, seed)
        if self.topic.value in _TOPICS:
            options = _TOPICS[self.topic.value][1] | {"rule": self.rule.value, "seed": seed}
            if "hidden" in options:
                options["activation"] = self.activation.value
            source = partial(invented, options, steps)
        rest = self.format.value, self.versions.value(), self.students
        notation = self._session.document.notation
        return lambda: Homework(source(), *rest, notation)

    def _begin_topic(self) -> None:
        """A topic brings the rule and the number of steps that suit it."""
        topic = self.topic.value
        settings = settings_for(_TOPICS[topic][1]) if topic in _TOPICS else self._run.settings
        rule = find_rule(settings.rule)
        self.rule.present(choices_of("rule") | {rule.name: rule.title}, rule.name)
        self.activation.present(choices_of("activation"), settings.activation)
        formats = {ending: FORMATS[ending] for ending in (QUIZZES if self.lesson else FORMATS)}
        self.format.present(formats, self.format.value if self.format.value in formats else ".xml")
        self.steps.setValue(usual_steps(settings))
        self._refresh()

    def _choose_roster(self) -> None:
        def read(path: Path, _: str) -> None:
            work = catching(LinclassError, lambda _: read_roster(path))
            self._session.jobs.start(_ROSTER, work, take)

        def take(roster: Roster | LinclassError) -> None:
            if isinstance(roster, LinclassError):
                self.note.setText(str(roster))
            else:
                self._roster = roster
                self._refresh()

        if self._roster.students:
            take(Roster({}, []))
        else:
            choose_file(self, "Choose a table of names", ["Tables (*)"], read)

    # The preview

    def _refresh(self) -> None:
        topic, lesson, names = self.topic.value, self.lesson, self._roster.students
        self._form.setRowVisible(self.activation, topic == "network")
        for field in (self.rule, self.steps, self.versions, self.roster, self.seed, self.key):
            self._form.setRowVisible(field, not lesson)
        allow(self.rule, "The open run has its own rule." if topic == "run" else None)
        allow(self.versions, "There is one for each name." if self.students else None)
        is_quiz = self.format.value in QUIZZES
        allow(self.roster, "The course's system draws the versions." if is_quiz else None)
        self.roster.setText(f"Forget {counted(len(names), 'name')}" if names else "Choose a table…")
        make = self.maker()

        def first(progress: Progress) -> Worksheet | AskedPage:
            if lesson:
                return next(lesson_quiz.asked_pages(lesson, progress))
            return next(make().sheets())

        self._session.jobs.start(_PREVIEW, catching(LinclassError, first), self._show)

    def _show(self, first: Worksheet | AskedPage | LinclassError) -> None:
        self.ok.setEnabled(not isinstance(first, LinclassError))
        ending = self.format.value
        if isinstance(first, LinclassError):
            self.preview.clear()
            notes = [str(first)]
        elif isinstance(first, Worksheet):
            self.preview.show_sheet(first, ending)
            notes = [first.tools, ADVICE.get(ending, "")]
            notes += self._roster.notes if self.students else []
        else:
            assert self.lesson
            figure = figure_of(first.opened, self._session.document.notation)
            self.preview.show_questions([lesson_quiz.item_of(first, figure)])
            notes = [*lesson_quiz.notes_on(self.lesson), LESSON_ADVICE[ending], _FORMULAS]
        self.note.setText("\n\n".join(filter(None, notes)))

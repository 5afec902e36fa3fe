"""The dialogs in which a book's problem is typed, and an answer to it is checked."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QPlainTextEdit, QWidget

from linclass_gui.analysis import answers
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import parse
from linclass_gui.base.progress import Progress
from linclass_gui.base.settings import Settings
from linclass_gui.base.start import BETWEEN_LAYERS
from linclass_gui.core.examples import Examples
from linclass_gui.core.learner import Learner, choices_of
from linclass_gui.core.rules import RULES
from linclass_gui.data.dataset import Dataset
from linclass_gui.files.typed_problem import open_problem
from linclass_gui.session.jobs import catching
from linclass_gui.session.session import Session
from linclass_gui.ui.commands import Command, Key
from linclass_gui.ui.opener import Opener
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import DropDown, boxed, column, described, label, row
from linclass_gui.ui.widgets.setting_controls import Conventions

_ROWS = "A line for each row: its numbers, and then its class, or a target for each output."
_CLASSES = "In order, with the positive one last. One may have no rows."
_WEIGHTS = (
    "A line for each output: its weights, and then its bias or threshold. "
    "Hidden layers come first, with an empty line after each."
)
_ENDINGS = {"bias": "a bias: w·x + b", "threshold": "a threshold: w·x − θ"}
_ANSWER = (
    "Type a step's number and a colon. Then type the weights that you or your book got after it: "
    "each unit's weights and its bias or threshold, with hidden units first. Add more steps on "
    "further lines to find where a difference begins."
)


def problem_commands(window: QWidget, session: Session, opener: Opener) -> Iterator[Command]:
    # Each dialog is made when it is first wanted, and then keeps what was typed in it.
    problem = cache(partial(ProblemDialog, window, session, opener))
    answer = cache(partial(AnswerDialog, window, session))
    yield Command(
        "new problem",
        "New problem…",
        "Type the rows and starting weights of a book's example or an exercise",
        lambda: problem().open(),
        Key.New,
    )
    yield Command(
        "check answer",
        "Why is my answer different?",
        "Type your weights, and find the convention or the slip that gives them",
        lambda: answer().open(),
        reason_disabled=lambda: answers.reason_disabled(session.document.run),
    )


def _text_box(name: str, tip: str, example: str) -> QPlainTextEdit:
    box = described(QPlainTextEdit(tabChangesFocus=True, placeholderText=example), name, tip)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    box.setMinimumHeight(8 * em())
    return box


def _explained(field: QWidget) -> QWidget:
    """A field between its name and its tip."""
    title = label(field.accessibleName(), "heading")
    tip = label(field.property("tip"), "muted", True)
    return boxed(column(title, field, tip, spacing=3))


def _buttons(dialog: QDialog, text: str, do: Callable[[], None]) -> QDialogButtonBox:
    """Close, and a default button. As Enter begins a new line in a box, Ctrl+Enter presses it."""
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    default = buttons.addButton(text, QDialogButtonBox.ButtonRole.AcceptRole)
    default.setDefault(True)
    key = QKeySequence("Ctrl+Return")
    default.setToolTip(key.toString(QKeySequence.SequenceFormat.NativeText))
    buttons.accepted.connect(do)
    buttons.rejected.connect(dialog.reject)
    QShortcut(key, dialog, default.click)
    return buttons


class ProblemDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, opener: Opener) -> None:
        super().__init__(parent)
        self.setWindowTitle("New problem")
        self._session, self._opener = session, opener
        self._chosen: dict[str, Any] = {}  # conventions, as they were typed
        self._learner: Learner
        self.rows = _text_box("Rows", _ROWS, "3 3 +1\n4 3 +1\n1 1 -1")
        self.classes = described(QLineEdit(placeholderText="as in the rows"), "Classes", _CLASSES)
        self.weights = _text_box("Starting weights", _WEIGHTS, "all zero")
        self.weights.textChanged.connect(self._refresh)
        self.ending = DropDown("Each line ends with", "The last number", lambda _: self._refresh())
        self.ending.present(_ENDINGS, "bias")
        self.rule = DropDown("Rule", "How the weights learn", lambda _: self._refresh())
        titles = {name: rule.title for name, rule in RULES.items() if not rule.learns_slope}
        self.rule.present(titles, "perceptron")
        self.rate = described(
            QLineEdit("1"), "Learning rate", "How far each step moves the weights"
        )
        self.activation = DropDown("Activation", "That of the hidden units", lambda _: None)
        self.activation.present(choices_of("activation"), "sigmoid")
        self._activation = boxed(row(label("Hidden units use"), self.activation))
        self.message = label(role="wrong", wrap=True)
        self.conventions = Conventions(self._choose, self.message.setText)
        self.conventions.fold(False)
        self._targets = self.conventions.controls["targets"]
        self._targets.textEdited.connect(lambda text: self._chosen.update(targets=text))
        given = column(*map(_explained, (self.rows, self.classes, self.weights)), spacing=10)
        given.addLayout(row(label("Each line ends with"), self.ending))
        rate = row(label("Learning rate"), self.rate)
        heading = label("Rule", "heading")
        learning = boxed(column(heading, self.rule, rate, self._activation, self.conventions, None))
        learning.setFixedWidth(19 * em())
        parts = row(given, learning, spacing=20), self.message, _buttons(self, "Open", self._open)
        self.setLayout(column(*parts, margin=14, spacing=10))
        self.resize(58 * em(), 45 * em())
        self._refresh()

    def open(self) -> None:
        if not self.weights.toPlainText().strip():  # What was typed before keeps its meaning.
            self.ending.present(_ENDINGS, self._session.document.notation.bias_noun)
            self._refresh()
        super().open()
        self.rows.setFocus()

    def _choose(self, name: str, value: Any) -> None:
        self._chosen[name] = value
        self._refresh()

    def _refresh(self) -> None:
        """Show the conventions of the rule. What is typed for them is checked on opening."""
        two_classes = Examples.of(Dataset.from_arrays([[0], [1]], [0, 1]))
        ticked = {name: value for name, value in self._chosen.items() if name != "targets"}
        self._learner = Learner(two_classes, Settings(self.rule.value, **ticked))
        self.conventions.present(self._learner, lambda _: None)
        self.conventions.fixed.setText(f"Keep the {self.ending.value} fixed")
        if targets := self._chosen.get("targets"):
            self._targets.present_words(targets)
        self._activation.setVisible(self._has_hidden_layers)

    @property
    def _has_hidden_layers(self) -> bool:
        return bool(BETWEEN_LAYERS.search(self.weights.toPlainText().strip()))

    def _open(self) -> None:
        unused = self._learner.unused_settings
        options = {name: value for name, value in self._chosen.items() if name not in unused}
        options["rule"] = self.rule.value
        if self._has_hidden_layers:
            options["activation"] = self.activation.value
        texts = self.rows.toPlainText(), self.classes.text(), self.weights.toPlainText()
        try:
            options["lr"] = parse(self.rate.text())
            opened = open_problem(*texts, options, self.ending.value == "threshold")
        except LinclassError as error:
            self.message.setText(str(error))
            return
        self.message.clear()
        self.accept()
        self._session.preferences.choose("maths", True)
        self._opener.adopt(opened)


class AnswerDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Why is my answer different?")
        self._session, self._reply = session, answers.Difference("")
        self.weights = _text_box("Your weights", _ANSWER, "4: 0.3 0 -0.2")
        self.message = label(role="heading", wrap=True)
        self.message.setMinimumHeight(4 * self.fontMetrics().height())
        buttons = _buttons(self, "Check", self._check)
        self._follow = buttons.addButton("", QDialogButtonBox.ButtonRole.ResetRole)  # far left
        self._follow.setAutoDefault(False)
        self._follow.clicked.connect(self._adopt)
        self.weights.textChanged.connect(self._forget)
        self.finished.connect(self._forget)
        self.setLayout(column(_explained(self.weights), self.message, buttons, margin=14))
        self.resize(42 * em(), 28 * em())
        self._forget()

    def open(self) -> None:
        self._session.player.pause()
        if not self.weights.toPlainText().strip():
            self.weights.insertPlainText(f"{max(1, self._session.document.run.steps)}: ")
        super().open()
        self.weights.setFocus()

    def _forget(self) -> None:
        self._session.jobs.cancel("answer")
        self._show(answers.Difference(""))

    def _check(self) -> None:
        run, text = self._session.document.run, self.weights.toPlainText()
        notation = self._session.document.notation

        def search(progress: Progress) -> answers.Difference:
            return answers.explain_answers(run, answers.typed_answers(text), notation, progress)

        self._show(answers.Difference("Trying the other conventions…"))
        self._session.jobs.start("answer", catching(LinclassError, search), self._show)

    def _show(self, reply: answers.Difference | LinclassError) -> None:
        self._reply = reply = (
            answers.Difference(str(reply)) if isinstance(reply, LinclassError) else reply
        )
        self.message.setText(reply.text)
        self._follow.setText("Adopt this" if reply.changes else f"Go to step {reply.step}")
        self._follow.setVisible(reply.step > 0)

    def _adopt(self) -> None:
        session, reply = self._session, self._reply
        self.accept()
        if reply.changes:  # A new rule must not bring a new rate.
            rate = session.document.run.settings.lr
            session.editor.change_settings(restart=True, lr=rate, **reply.changes)
        session.player.seek(reply.step)

"""The answer to "Can these be separated?", for each pair of classes and each against the rest."""

import numpy as np
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from linclass_gui.analysis.separability import SECONDS, Verdict, questions, verdicts
from linclass_gui.base.numerals import counted
from linclass_gui.base.progress import Progress
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.names import called
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.canvas import elided
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import column, label, tooltip
from linclass_gui.ui.widgets.observer import Observer

MOST_QUESTIONS = 300
_ANSWERS = {True: "yes", False: "no", None: "cannot tell"}


def separability_of(data: Dataset, progress: Progress) -> tuple[list[Verdict], int]:
    """The verdicts on the training rows, and how many questions were left unasked."""
    rows, answers = np.flatnonzero(~data.is_held_out), []
    asked = list(dict.fromkeys(questions(data, rows, False) + questions(data, rows, True)))
    for verdict in verdicts(data, rows, asked[:MOST_QUESTIONS]):
        answers.append(verdict)
        progress(len(answers) / min(len(asked), MOST_QUESTIONS))
    return answers, len(asked) - len(answers)


class SeparabilityPane(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.player.changed)
        self.summary = label(role="muted", wrap=True)
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Separability")
        self.list.setHeaderLabels(["Classes", "Separable"])
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.list.currentItemChanged.connect(self._highlight)
        self._decided_for: object = None
        self._verdicts: list[Verdict] = []
        self.setLayout(column(self.list, self.summary))

    def refresh(self) -> None:
        run = self.document.run
        is_moving = self.document.in_gesture or (
            run.settings.hidden and self.session.player.running
        )
        if self._space != self._decided_for and not is_moving:
            self._decided_for = self._space
            self.list.clear()
            self.summary.setText("Working it out…")
            self.session.jobs.start(
                "separability",
                lambda progress: separability_of(run.learner.as_seen(run.model).data, progress),
                self._show,
                "Finding out what can be separated…",
            )

    @property
    def _space(self) -> object:
        """What decides where the planes see the points. Hidden units move them at every step."""
        run = self.document.run
        return run.examples, run.settings.shape, run.settings.hidden and (run.segment, run.steps)

    def _show(self, answer: tuple[list[Verdict], int]) -> None:
        if self._decided_for != self._space:
            return
        data, (self._verdicts, unasked) = self.document.run.data, answer
        room = max(6 * em(), (self.width() - 12 * em()) // 2)  # for each of a row's two names
        names = [elided(name, room) for name in data.class_names]
        for verdict in self._verdicts:
            other = "the rest" if verdict.second is None else called(names[verdict.second])
            title = f"{called(names[verdict.first])} against {other}"
            item = QTreeWidgetItem(self.list, [title, _ANSWERS[verdict.separable]])
            item.setToolTip(0, tooltip(verdict.title(data)))
        run = self.document.run
        text = f"Decided on {counted(len(run.examples.training_rows), 'training row')}, "
        text += f"in {counted(len(run.learner.seen_names), 'feature')}"
        text += ". " if run.settings.is_linear else ", as the last planes see them. "
        text += "Click a “no” to ring the points that prove it."
        if any(verdict.separable is None for verdict in self._verdicts):
            text += f" “Cannot tell” means too large to decide in {SECONDS:g} seconds."
        if unasked:
            text += f" {counted(unasked, 'more question')} went unasked."
        self.summary.setText(text if self._verdicts else "It takes points of two classes.")

    def _highlight(self, item: QTreeWidgetItem | None) -> None:
        if item and self._decided_for == self._space:
            self.selection.select(self._verdicts[self.list.indexOfTopLevelItem(item)].conflict)

"""The lines above the picture: the goal, a notice with its remedies, and a lesson's legend."""

import math
import re
from functools import partial

from PySide6.QtCore import QPointF, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QProgressBar, QSizePolicy

from linclass_gui.analysis.findings import Finding, Remedy
from linclass_gui.base.numerals import operand, percent, short
from linclass_gui.core.features import EXTRAS
from linclass_gui.data.names import abridged_within
from linclass_gui.files.catalogue import VIEWS
from linclass_gui.runs.metrics import Score
from linclass_gui.runs.run import Run
from linclass_gui.session.frames import Snapshot
from linclass_gui.session.run_names import comparison_sentence, in_words
from linclass_gui.session.session import Session
from linclass_gui.teaching.page import Page
from linclass_gui.ui.drawing.legend import Legend, LegendEntry, class_entries, mark_entries
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import plain_button, row
from linclass_gui.ui.widgets.observer import FeatureCount, Observer
from linclass_gui.ui.widgets.sheet import Note

GOAL_EMS, NOTICE_EMS = 72, 150  # the room that is kept for each, in all its lines together


class GoalPanel(Observer):
    """One sentence on what the goal is, and how far off."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.step_animation.changed, session.player.changed)
        self.text = Note("Goal", bold=True)
        self.features = FeatureCount(session)  # for when the dataset's panel is hidden
        layout = row(self.text, self.features)
        layout.setContentsMargins(6, 0, 0, 0)
        self.setLayout(layout)

    def refresh(self) -> None:
        own = VIEWS[self.document.view.name].goal
        if self.document.shows_all_runs:
            own = comparison_sentence(self.document.experiment)
        self.text.present(
            own or sentence(self.step_animation.snapshot, self.session.player.running)
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.text.set_lines(min(math.ceil(GOAL_EMS * em() / (self.width() + 1)), 3))


def sentence(snapshot: Snapshot, is_running: bool) -> str:
    run, score = snapshot.run, snapshot.score
    if not len(run.data.y):
        return "Draw points of two classes, and a line will learn to separate them."
    if not run.learner.classifies:
        return _fitting(snapshot) if run.learner.has_line else "There is nothing to separate yet."
    if score is None or not len(score.training.rows):
        return _goal(run)
    parts = [_goal(run), _distance_left(run, score)]
    if run.steps and not is_running and not score.sampled:
        for name, each in score.held_out.items():
            parts.append(f"{name.title()}: {percent(each.correct / len(each.rows))} right.")
    return " ".join(parts)


def _goal(run: Run) -> str:
    count = len(run.data.class_names)
    classes = f"the {in_words(count)} classes"
    if run.model.logit_threshold:
        return f"Threshold {short(run.threshold, 9)}: separate {classes}."
    if len(run.examples.features) != 2:
        return f"Tell {classes} apart."
    if not run.settings.is_linear:
        return f"Separate {classes} with {'a curve' if count == 2 else 'curves'}."
    return f"Separate {classes} with {'a line' if count == 2 else 'lines'}."


def _distance_left(run: Run, score: Score) -> str:
    wrong, total = len(score.training.mistakes), len(score.training.rows)
    noun = "images" if run.data.image_shape else "points"
    in_plane = len(run.examples.features) == 2
    if score.sampled:
        return f"About {percent(wrong / total)} of the {noun} are wrong."
    if not wrong:
        noun = f"training {noun}" if len(score.mistakes) else noun
        return f"No {noun[:-1]} is {'on the wrong side' if in_plane else 'wrong'}."
    if total == 1:
        return f"The one {noun[:-1]} is {'on the wrong side' if in_plane else 'wrong'}."
    verb = "is" if wrong == 1 else "are"
    noun = f"training {noun}" if run.data.is_held_out.any() else noun
    return f"{wrong:,} of {total:,} {noun} {verb} {'on the wrong side' if in_plane else 'wrong'}."


def _fitting(snapshot: Snapshot) -> str:
    """The goal of a line that predicts a value, and has no classes to separate."""
    now = snapshot.curve.between(snapshot.run.steps, snapshot.run.steps + 1)
    goal = "Turn the line until it passes through the points."
    if not len(now.steps):
        return goal
    return f"{goal} The loss says how far off it is: {operand(now.values('loss')[0, 0])}."


# The words with which a page asks for the mouse, and the keys that do the same
_BY_KEYS = {
    r"\b(drag|move|slide)\b(?! the slider| along)": "K holds a handle, and arrows move it.",
    r"\bpoint (at|anywhere)\b": "Shift+K holds the pointer, and arrows move it.",
    r"\bon the pad\b": "K holds the pen, Enter puts it down, and arrows draw.",
}


def _keys_for(page: Page) -> str:
    text = f"{page.values['text']} {page.question.text if page.question else ''}"
    keys = [hint for words, hint in _BY_KEYS.items() if re.search(words, text, re.IGNORECASE)]
    task = ["Q goes to the task."] if page.has_task else []
    return " ".join([*task, *keys, "Page Down turns the page."])


_CANCEL = Remedy(action="cancel")
_ACTIONS = {
    "cancel": "Cancel",
    "best epoch": "Go to the best epoch",
    "all features": "Use all features",
    "check answer": "Mine are different",
    "compare rates": "Compare rates",
    "course": "Start the course",
    "distance": "Use score",
    "mistake": "Next mistake",
    "pane slice": "Move the slice",
    "pane threshold": "Move the threshold",
    "reset": "Start again instead",
    "undo": "Undo",
    "view compare": "Show them all",
    "view sweep": "Back to the sweep",
    "view inside": "Look inside",
}
_SETTINGS = {
    "standardize": "Standardise",
    "lr": "Use rate {:g}",
    "l2": "Use no L2",
    "l1": "Use no L1",
    "decay": "Use no decay",
    "bias": "Learn a bias",
    "order": "Shuffle each epoch",
    "validation_share": "Hold some out",
    "seed": "Start elsewhere",
    "start": "Start at random",
    "class_weight": "Balance the classes",
    "epochs": "Train for {:,} epochs",
}


def remedy_label(remedy: Remedy) -> str:
    """The text of a remedy's button. One of several settings is named after the first."""
    if remedy.action:
        return _ACTIONS[remedy.action]
    name, value = next(iter(remedy.settings.items()))
    if name == "expand":
        extra = EXTRAS[value[0]]
        return f"Add terms of degree {extra.degree}" if extra.degree else f"Add {extra.example}"
    if name == "hidden":
        return f"Use {' + '.join(map(str, value))} hidden units"
    if name == "hide_test":
        return "Hide test scores" if value else "Report on test"
    if name == "l2" and value:
        return f"Use L2 {value:g}"
    return _SETTINGS.get(name, "Use {}").format(value)


class NoticePanel(QFrame):
    """What is wrong and its remedy, or progress, or a hint. Only a very long text makes it grow."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.setAccessibleName("Notices")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.session, self.document, self.notices = session, session.document, session.notices
        self.selection, self.text = session.selection, Note("Notice")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setMaximumWidth(10 * em())
        self.buttons = [plain_button("", "", partial(self._apply, index)) for index in range(2)]
        self._remedies: tuple[Remedy, ...] = ()
        self._choices = row(*self.buttons, spacing=2)
        layout = row(self.text, self.progress, self._choices)
        layout.setContentsMargins(6, 0, 4, 0)
        self.setLayout(layout)
        self._poll = QTimer(self, interval=150)  # Quick jobs end before they are ever shown.
        self._poll.timeout.connect(self._show_progress)
        self._job_shown = False
        for signal in (self.document.stepped, self.notices.changed, self.document.setup_changed):
            signal.connect(self._refresh)
        session.player.changed.connect(self._refresh)
        session.selection.mode_changed.connect(self._refresh)
        session.jobs.changed.connect(self._watch_jobs)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where it is narrow, the text gets more lines and the buttons stand in a pile."""
        is_narrow, way = self.width() < 58 * em(), QBoxLayout.Direction
        self.text.set_lines(min(max(2, math.ceil(NOTICE_EMS * em() / (self.width() + 1))), 4))
        self._choices.setDirection(way.TopToBottom if is_narrow else way.LeftToRight)

    def _hint(self) -> str:
        """What to try, when there is nothing to report."""
        run, view = self.document.run, self.document.view
        if self.selection.presenting and not run.reached:
            return "Z fills the screen with one panel after another. Esc leaves."
        if self.selection.presenting:
            return ""
        if page := self.session.lesson_flow.page:
            return _keys_for(page)
        if view.practice:
            return "Work out the step for the ringed point. Q goes to the boxes, and P stops."
        if VIEWS[view.name].goal:
            if self.document.shows_all_runs and not run.reached:
                return "Press Run or Step to train them all together."
            return "" if self.document.awaits_comparison else VIEWS[view.name].hint
        if not run.reached:
            sample = "image" if run.data.image_shape else "point"
            return f"Press Step to learn from one {sample}, or Run to keep going."
        if view.name == "plane" and not self.session.player.running:
            if run.reached < 5:
                return "Press Step again, or Run to keep going. Click the plot to add a point."
            if not run.settings.is_linear:
                return "Click the plot to add a point. Inside shows where the boundary is flat."
            return (
                "Click the plot to add a point. Drag a point or the line, or hold one with J or K."
            )
        return ""

    def _watch_jobs(self) -> None:
        if not self.session.jobs.visible:
            self._poll.stop()
            self._job_shown = False
            self._refresh()
        elif not self._poll.isActive():
            self._poll.start()

    def _show_progress(self) -> None:
        self._job_shown = True
        self._refresh()

    def _refresh(self) -> None:
        finding, job = self.notices.current, self._job_shown and self.session.jobs.visible
        if job:
            finding = Finding(job.title, "info", (_CANCEL,))
            self.progress.setMaximum(0 if job.share is None else 100)
            self.progress.setValue(round(100 * (job.share or 0)))
        self.progress.setVisible(bool(job))
        text = abridged_within(finding.text, self.document.table.names) if finding else self._hint()
        self.text.present(text, muted=not finding)
        self._remedies = finding.remedies if finding else ()
        for index, widget in enumerate(self.buttons):
            widget.setVisible(index < len(self._remedies))
            if index < len(self._remedies):
                widget.setText(remedy_label(self._remedies[index]))
                widget.setAccessibleName(widget.text())
        if (tone := finding.tone if finding else "") != self.property("tone"):
            self.setProperty("tone", tone)
            self.style().polish(self)
            self.update()

    def _apply(self, index: int) -> None:
        remedy = self._remedies[index]
        if self.buttons[index].hasFocus():
            self.setFocus()  # so that Space runs, and does not press the next notice's button
        if remedy is _CANCEL and (job := self.session.jobs.visible):
            self.session.jobs.cancel(job.purpose)
        elif remedy.action.startswith("pane "):  # Its command would also put it away.
            self.document.change_view(pane=remedy.action.removeprefix("pane "))
        elif remedy.action:
            self.session.actions[remedy.action].trigger()
        elif remedy.settings:
            restart = "hide_test" not in remedy.settings
            self.session.editor.change_settings(restart, **remedy.settings)


class LessonLegend(Observer):
    """The classes' markers, for a lesson's page that hides the list of classes."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.preferences.changed)
        self.setAccessibleName("Legend")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._entries: list[LegendEntry] = []

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setFixedHeight(round(self._legend.height))

    @property
    def _legend(self) -> Legend:
        return Legend(self._entries, max(self.width(), 20 * em()) - 6)

    def refresh(self) -> None:
        name, data = self.document.view.name, self.document.run.data
        entries = class_entries(data)
        if name != "plane":  # which explains its own marks
            has_rings = VIEWS[name].has_model and "mistakes" in self.document.view.overlays
            entries += mark_entries(data, mistakes=has_rings)
        if entries != self._entries:
            self._entries = entries
            self.setFixedHeight(round(self._legend.height))
            self.setAccessibleDescription(", ".join(entry.text for entry in entries))
            self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._legend.paint(painter, QPointF(6, 0))

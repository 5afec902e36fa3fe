"""The sentence above the picture: what the goal is, and how far off."""

from PySide6.QtGui import QResizeEvent

from linclass_gui.base.numerals import operand, percent, short
from linclass_gui.core.metrics import Score
from linclass_gui.files.catalogue import VIEWS
from linclass_gui.runs.run import Run
from linclass_gui.session.frames import Snapshot
from linclass_gui.session.run_names import comparison_sentence, in_words
from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import row
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Note


class GoalPanel(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.step_animation.changed, session.player.changed)
        self.text = Note("Goal", bold=True)
        layout = row(self.text)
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
        self.text.set_lines(1.1 if self.width() > 68 * em() else 2.1)


def sentence(snapshot: Snapshot, is_running: bool) -> str:
    run, score = snapshot.run, snapshot.score
    if not len(run.data.y):
        return "Draw points of two classes, and a line will learn to separate them."
    if not run.learner.classifies:
        return _fitting(snapshot) if run.learner.has_line else "There is nothing to separate yet."
    if score is None or not len(score.training.rows):
        return _goal(run)
    parts = [_goal(run), _distance_left(run, score)]
    if run.steps and not is_running and score.test.accuracy is not None and not score.sampled:
        parts.append(f"Test: {score.test.correct:,} of {len(score.test.rows):,} right.")
    return " ".join(parts)


def _goal(run: Run) -> str:
    count = len(run.data.class_names)
    classes = f"the {in_words(count)} classes"
    if run.model.cut:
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
        noun = f"training {noun}" if len(score.test.mistakes) else noun
        return f"No {noun[:-1]} is {'on the wrong side' if in_plane else 'wrong'}."
    verb = "is" if wrong == 1 else "are"
    noun = f"training {noun}" if len(score.test.rows) else noun
    return f"{wrong:,} of {total:,} {noun} {verb} {'on the wrong side' if in_plane else 'wrong'}."


def _fitting(snapshot: Snapshot) -> str:
    """The goal of a line that predicts, and parts nothing."""
    now = snapshot.curve.between(snapshot.run.steps, snapshot.run.steps + 1)
    goal = "Turn the line until it passes through the points."
    if not len(now.steps):
        return goal
    return f"{goal} The loss says how far off it is: {operand(now.values('loss')[0, 0], 2)}."

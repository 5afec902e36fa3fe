"""Keep the diagnosis up to date in the background, and choose the notice to show."""

from PySide6.QtCore import QObject, QTimer

from linclass_gui.learning.analysis.diagnosis import Evidence, diagnose
from linclass_gui.learning.analysis.findings import Finding, Remedy, divergence, remark
from linclass_gui.learning.replay.run import Run
from linclass_gui.numerals import counted
from linclass_gui.ui.session.jobs import Jobs
from linclass_gui.ui.session.state import State


class Advisor(QObject):
    def __init__(self, state: State, jobs: Jobs) -> None:
        super().__init__(state)
        self._state, self._jobs = state, jobs
        self._evidence = Evidence(state.examples)
        self.timer = QTimer(self, singleShot=True, interval=400)
        self.timer.timeout.connect(self._examine)

    def start(self) -> None:
        self._state.stepped.connect(self._schedule)

    def _schedule(self) -> None:
        if not self.timer.isActive():
            self.timer.start()

    def _examine(self) -> None:
        if self._jobs.is_busy("diagnosis") or self._state.in_gesture:
            self.timer.start()
            return
        if self._evidence.examples is not self._state.examples:
            self._evidence = Evidence(self._state.examples)
        run, evidence = self._state.run, self._evidence
        self._jobs.start("diagnosis", lambda _: (run, diagnose(run, evidence)), self._report)

    def _report(self, answer: tuple[Run, Finding | None]) -> None:
        run, finding = answer
        if run.segment is self._state.run.segment:
            self._state.diagnose(finding)


def notice(state: State) -> Finding | None:
    """The most pressing thing to say now."""
    snapshot, run, view = state.snapshot, state.run, state.view
    if state.message:
        return state.message
    if view.name == "softmax":
        return Finding("Drag a marker along the curve. These scores belong to no model.", "info")
    if run.learner.obstacle:
        return Finding(run.learner.obstacle, "warning" if len(run.data.y) else "info")
    if snapshot.stop == "diverged":
        return divergence(run)
    if snapshot.converged:
        return Finding(f"Converged: a whole epoch changed no weight. {_carry_on}", "good")
    if snapshot.stop == "no mistakes":
        return Finding("There was no mistake in a whole epoch.", "good")
    if state.diagnosis:
        return state.diagnosis
    if odd := remark(run, view.axes if view.name == "plane" else None):
        return odd
    if snapshot.stop == "finished":
        epochs = counted(run.position(run.steps)[0], "epoch")
        return Finding(f"Finished {epochs}. Run or Step carries on. {_carry_on}", "good")
    if view.name == "plane" and view.pane != "slice" and view.slice_name(run):
        return Finding(
            "The colours are one slice through the model. Each point is judged on all its own "
            "features, so a right one can lie on another class's colour.",
            "info",
            (
                Remedy(action="pane slice"),
                Remedy(action="view along"),
            ),
        )
    if "hyperplanes" in view.overlays and run.learner.rule.joint:
        return Finding(
            "In softmax regression only the differences of the scores matter, so a class's own "
            "hyperplane need not part anything.",
            "info",
        )
    return None


_carry_on = "Rewind on the timeline, or change a point."

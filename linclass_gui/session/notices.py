"""What the window has to tell the user, and which of it comes first."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Protocol, TypeVar

from linclass_gui.analysis import answers
from linclass_gui.analysis.findings import Finding, Remedy, divergence, remark
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.base.start import GivenStart
from linclass_gui.core.first_model import reason_start_does_not_fit
from linclass_gui.files.catalogue import VIEWS
from linclass_gui.runs.run import Run
from linclass_gui.session.document import Document
from linclass_gui.session.events import EventLoop, Signal, Timer
from linclass_gui.session.frames import Snapshot
from linclass_gui.session.jobs import Jobs
from linclass_gui.session.run_names import in_words, run_names

if TYPE_CHECKING:
    from linclass_gui.analysis.evidence import Evidence

DIAGNOSIS_DELAY = 0.4  # seconds after a step

_CARRY_ON = " Drag along the chart to rewind, or add a point."
WELCOME = Finding(
    "New here? Press Step to learn from one flower, or let the course lead you.",
    "info",
    (Remedy(action="course"),),
)
_REWOUND = Finding(
    "These are the points as they were at this step. Your later changes are kept: press End.",
    "info",
)
_KEPT = Finding("Training goes on from this step, with the points as you last left them.", "info")
_START_DROPPED = Finding(
    "The given starting weights do not fit this model, so it starts from the usual ones.",
    remedies=(Remedy(action="undo"),),
)
_NOTHING_TO_LEARN = Finding(
    "Nothing moved, because a perceptron learns only from its mistakes.",
    "info",
    (Remedy(action="mistake"),),
)
_CHOOSE_BY_VALIDATION = (
    "Choose settings by the validation points, and keep the test scores for the final report."
)


def offer_to_hide_test(run: Run) -> tuple[Remedy, ...]:
    """The offer that suits a run with validation rows to choose by, until it begins to train."""
    has_all_sets = all(map(len, run.examples.rows_of_sets))
    is_due = has_all_sets and not (run.hide_test or run.reached)
    return (Remedy({"hide_test": True}),) if is_due else ()


def _had_nothing_to_learn(snapshot: Snapshot) -> bool:
    """Whether a perceptron has stopped on a step that changed nothing, with mistakes to come."""
    run, update, score = snapshot.run, snapshot.update, snapshot.score
    if not (update and score and snapshot.stop == "arrived") or run.settings.is_given_problem:
        return False
    is_idle = run.learner.rule.mistakes_only and not (update.changed or update.errors.any())
    return is_idle and len(score.training.mistakes) > 0


def _offering_to_compare(finding: Finding) -> Finding:
    """Add the offer to compare rates to a finding whose only remedy is another rate."""
    if [set(remedy.settings) for remedy in finding.remedies] != [{"lr"}]:
        return finding
    return replace(finding, remedies=(*finding.remedies, Remedy(action="compare rates")))


def _without(action: str, finding: Finding) -> Finding:
    """The finding without the remedy that takes this `action`."""
    return replace(
        finding, remedies=tuple(each for each in finding.remedies if each.action != action)
    )


class Notices:
    """The one line of advice above the plot."""

    def __init__(self, document: Document) -> None:
        self.changed = Signal()
        self._document = document
        self.message: Finding | None = None  # about what the user has just done
        self.diagnosis: Finding | None = None  # of how training is going
        document.opened.connect(self._clear)
        document.editing.connect(self._note_kept_points)
        document.undone_or_redone.connect(self.dismiss)
        document.run_replaced.connect(self._drop_outdated)
        document.run_replaced.connect(self._note_dropped_start)

    def tell(self, message: Finding | str) -> None:
        """Show a notice until the next edit or step. Plain text is a warning."""
        self.message = Finding(message) if isinstance(message, str) else message
        self.changed.emit()

    def dismiss(self) -> None:
        self.message = None
        self.changed.emit()

    def diagnose(self, finding: Finding | None) -> None:
        """Show what is wrong with the training, until the run changes."""
        self.diagnosis = finding
        self.changed.emit()

    @property
    def current(self) -> Finding | None:
        """The most pressing thing to say now."""
        snapshot, run, view = self._document.snapshot, self._document.run, self._document.view
        if self.message:
            return self.message
        if (offer := offer_to_hide_test(run)) and not self._document.origin.page:
            return Finding(_CHOOSE_BY_VALIDATION, "info", offer)
        if VIEWS[view.name].goal:  # This view is not about training.
            return None
        if run.learner.reason_disabled:
            return Finding(run.learner.reason_disabled, "warning" if len(run.data.y) else "info")
        if run.examples.table is not run.newest.table:
            return _REWOUND
        if snapshot.stop == "diverged":
            return _offering_to_compare(divergence(run))
        if (experiment := self._document.experiment).is_comparison and not self.diagnosis:
            name, count = run_names(experiment)[experiment.focus], in_words(len(experiment.runs))
            text = f"This is one of {count} compared runs: {name}. The others keep up with it."
            return Finding(text, "info", (Remedy(action="view compare"),))
        is_exercise = view.practice or self._document.origin.page  # which asks its own questions
        then = _CARRY_ON if view.name == "plane" else ""
        if snapshot.converged and run.settings.is_linear:
            return Finding(f"Converged: a whole epoch changed no weight.{then}", "good")
        if snapshot.stop == "no mistakes":
            return Finding("There was no mistake in a whole epoch.", "good")
        if self.diagnosis:
            return _without(f"view {view.name}", _offering_to_compare(self.diagnosis))
        odd = remark(run, view.axes if VIEWS[view.name].has_plane else None)
        if odd and not (self._document.origin.page and run.model.is_blank):
            return odd
        table, used = run.examples.table, len(run.examples.features)
        if table.reading and not run.reached and used < table.X.shape[1]:
            text = f"It trains on {used} of the table's {table.X.shape[1]:,} features. Press Run."
            return Finding(text, "info", (Remedy(action="all features"),))
        if snapshot.stop in ("finished", "converged"):
            epochs = counted(run.position(run.steps)[0], "epoch")
            then = "" if run.data.image_shape or self._document.origin.page else then
            return Finding(f"Finished {epochs}. Run or Step carries on.{then}", "good")
        if _had_nothing_to_learn(snapshot) and not is_exercise:
            return _NOTHING_TO_LEARN
        if view.name == "plane" and view.pane != "slice" and view.slice_name(run):
            return Finding(
                "The colours are one slice through the model. Each point is classified on all "
                "its own features, so a right one can lie on another class's colour.",
                "info",
                (
                    Remedy(action="pane slice"),
                    Remedy(action="view inside"),
                ),
            )
        if "hyperplanes" in view.overlays and run.learner.rule.joint:
            return Finding(
                "Under this rule only the differences of the scores matter, so a class's own "
                "line need not part anything.",
                "info",
            )
        if run.settings.is_given_problem and run.steps and not is_exercise:
            text = "Compare these numbers with yours, or with your book's."
            can_check = view.name != "trace" and not answers.reason_disabled(run)
            return Finding(text, "info", (Remedy(action="check answer"),) if can_check else ())
        return None

    def _clear(self) -> None:
        self.message = self.diagnosis = None

    def _note_kept_points(self) -> None:
        shows_older_points = self._document.table is not self._document.run.newest.table
        self.message = _KEPT if shows_older_points else None

    def _note_dropped_start(self, old: Run) -> None:
        new, start = self._document.run, old.newest_settings.start
        is_the_users = isinstance(start, GivenStart) and start != old.newest.table.suggested.start
        if not is_the_users or new.settings.start != "auto":
            return
        if reason_start_does_not_fit(
            replace(new.learner, settings=new.settings.changed(start=start))
        ):
            self.message = _START_DROPPED

    def _drop_outdated(self, old: Run) -> None:
        new = self._document.run
        if old.segment is not new.segment or old.confidence != new.confidence:
            self.diagnosis = None
        if (old.threshold, old.hide_test) != (new.threshold, new.hide_test):
            self.diagnosis = None
        if old.examples is not new.examples and self.message and len(self.message.rows):
            self.message = None


class Changer(Protocol):
    """Whatever has methods that are `refusable`."""

    document: Document
    notices: Notices


C = TypeVar("C", bound=Changer)
P = ParamSpec("P")


def refusable(
    change: Callable[Concatenate[C, P], None],
) -> Callable[Concatenate[C, P], None]:
    """Make a method show its LinclassError as a notice, and reset the controls, not raise it."""

    @wraps(change)
    def attempt(self: C, /, *args: P.args, **kwargs: P.kwargs) -> None:
        try:
            change(self, *args, **kwargs)
        except LinclassError as error:
            self.notices.tell(str(error))
            self.document.setup_changed.emit()

    return attempt


class Advisor:
    """Keeps the diagnosis of the run up to date, in the background."""

    def __init__(self, document: Document, notices: Notices, jobs: Jobs, loop: EventLoop) -> None:
        self._document, self._notices, self._jobs = document, notices, jobs
        self._evidence: Evidence | None = None
        self._timer = Timer(loop, self._examine)

    def start(self) -> None:
        self._document.stepped.connect(self._schedule)

    def stop(self) -> None:
        self._timer.stop()

    def _schedule(self) -> None:
        if not self._timer.is_active:
            self._timer.start(DIAGNOSIS_DELAY)

    def _examine(self) -> None:
        page = self._document.origin.page
        if self._document.shows_all_runs or (page and not page.diagnoses):
            return
        if self._jobs.is_busy("diagnosis") or self._document.in_gesture:
            self._schedule()
            return
        # Loaded here, so that the window's first picture does not wait for them.
        from linclass_gui.analysis.diagnosis import diagnose
        from linclass_gui.analysis.evidence import Evidence

        if self._evidence is None or self._evidence.examples is not self._document.examples:
            self._evidence = Evidence(self._document.examples)
        run, evidence = self._document.run, self._evidence
        self._jobs.start(
            "diagnosis", lambda report: (run, diagnose(run, evidence, report)), self._report
        )

    def _report(self, answer: tuple[Run, Finding | None]) -> None:
        run, finding = answer
        shown = self._document.run
        if run.segment is shown.segment and run.threshold == shown.threshold:
            self._notices.diagnose(finding)

"""The optima of the runs on show, each found once and in the background."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from linclass_gui.analysis.optimum import loss_key, optimum, reason_not_sought
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import Progress
from linclass_gui.core.examples import Examples
from linclass_gui.core.model import Model
from linclass_gui.runs.metrics import measure, measured_rows
from linclass_gui.runs.run import Run
from linclass_gui.session.document import Document
from linclass_gui.session.events import Signal
from linclass_gui.session.jobs import Jobs


class Optimum(NamedTuple):
    """A model and its loss, or else the reason that there is none."""

    model: Model | None = None
    loss: float = float("nan")  # as the chart measures it: with no penalties
    reason: str = ""


# A figure has a session of its own, and need not search again for what the window has found.
_found: WeakKeyDictionary[Examples, dict[Hashable, Optimum]] = WeakKeyDictionary()


class Optima:
    def __init__(self, document: Document, jobs: Jobs) -> None:
        self.changed = Signal()
        self._jobs = jobs
        self._is_sought = False  # until the answer comes, which it never does if it is cancelled
        jobs.changed.connect(self._notice_cancelling)
        for signal in (document.opened, document.editing, document.fitted):
            signal.connect(self._start_afresh)

    def of(self, run: Run) -> Optimum | None:
        """None while it is being found. `changed` is emitted when it is worth asking again."""
        if reason := reason_not_sought(run.learner):
            return Optimum(reason=reason)
        known, key = _found.setdefault(run.examples, {}), loss_key(run.learner, run.segment.start)
        if key in known:
            return known[key]
        if self._was_cancelled:
            return Optimum(reason="The search for the optimum was cancelled. F starts it again.")
        if not self._is_sought:
            keep = partial(self._keep, known, key)
            self._jobs.start("optimum", partial(_search, run), keep, "Finding the optimum…")
            self._is_sought = True
        return None

    @property
    def _was_cancelled(self) -> bool:
        return self._is_sought and not self._jobs.is_busy("optimum")

    def _keep(self, known: dict[Hashable, Optimum], key: Hashable, answer: Optimum) -> None:
        known[key], self._is_sought = answer, False
        self.changed.emit()

    def _notice_cancelling(self) -> None:
        if self._was_cancelled:
            self.changed.emit()

    def _start_afresh(self) -> None:
        self._is_sought = False
        self._jobs.cancel("optimum")


def _search(run: Run, progress: Progress) -> Optimum:
    try:
        model = optimum(run.learner, run.segment.start, progress)
    except LinclassError as error:
        return Optimum(reason=str(error))
    return Optimum(model, measure(run.learner, model, measured_rows(run.examples, True)[0])[0])

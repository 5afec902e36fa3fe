"""Slow work on a thread of its own, with progress and a way to cancel."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, QThread, Signal

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import CancelledError, Progress
from linclass_gui.engine.background import STACK_BYTES


def catching(kind: type[Exception], work: Callable[[Progress], Any]) -> Callable[[Progress], Any]:
    """`work`, giving an error of `kind` as its result, for a `done` that deals with that itself."""

    def attempt(progress: Progress) -> Any:
        try:
            return work(progress)
        except kind as error:
            return error

    return attempt


class Job(QThread):
    """`work` runs on the thread, and should call its argument often. `done` runs on the GUI's."""

    def __init__(
        self,
        parent: QObject,
        work: Callable[[Progress], Any],
        done: Callable[[Any], None],
        title: str,
    ) -> None:
        super().__init__(parent)
        self.setStackSize(STACK_BYTES)
        self.title, self.done, self._work = title, done, work
        self.share: float | None = None
        self.cancelled = False
        self.result: Any = None
        self.error: Exception | None = None

    def run(self) -> None:
        try:
            self.result = self._work(self._report)
        except Exception as error:
            self.error = error

    def _report(self, share: float | None) -> None:
        if self.cancelled:
            raise CancelledError
        self.share = share


class Jobs(QObject):
    """One job at a time for each purpose: a newer one cancels the older."""

    changed = Signal()
    refused = Signal(str)  # a job raised a LinclassError

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._current: dict[str, Job] = {}
        self._closed = False

    def start(
        self,
        purpose: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], None] = lambda _: None,
        title: str = "",
    ) -> None:
        """A job with a `title` shows its progress to the user."""
        if self._closed:
            return
        if older := self._current.get(purpose):
            older.cancelled = True
        job = self._current[purpose] = Job(self, work, done, title)
        job.finished.connect(self._finish)
        job.start()
        self.changed.emit()

    def is_busy(self, purpose: str | None = None) -> bool:
        return purpose in self._current if purpose else bool(self._current)

    @property
    def is_writing(self) -> bool:
        """Whether a file that the user asked for is still to be finished."""
        return any(purpose.startswith("write") for purpose in self._current)

    @property
    def visible(self) -> tuple[str, Job] | None:
        return next((entry for entry in self._current.items() if entry[1].title), None)

    def cancel(self, purpose: str) -> None:
        if job := self._current.pop(purpose, None):
            job.cancelled = True
            self.changed.emit()

    def wait(self) -> None:
        """Until all are done, with any that they start. No other event is handled meanwhile."""
        while self._current:
            next(iter(self._current.values())).wait()
            QCoreApplication.sendPostedEvents(self)

    def wait_for_writes(self) -> None:
        while writes := [job for key, job in self._current.items() if key.startswith("write")]:
            writes[0].wait()
            QCoreApplication.sendPostedEvents(self)

    def shut_down(self) -> None:
        self._closed = True
        for purpose in list(self._current):
            self.cancel(purpose)
        for job in self.findChildren(Job):
            job.wait()

    def _finish(self) -> None:
        job = self.sender()
        assert isinstance(job, Job)
        job.wait()
        job.deleteLater()
        if job.cancelled:
            return
        self._current = {key: other for key, other in self._current.items() if other is not job}
        try:
            if isinstance(job.error, LinclassError):
                self.refused.emit(str(job.error))
            elif job.error:
                raise job.error
            else:
                job.done(job.result)
        finally:
            self.changed.emit()  # only now, as `done` may have started the next part of the work

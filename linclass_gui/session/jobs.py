"""Slow work on a thread of its own, with progress and a way to cancel."""

from collections.abc import Callable
from functools import partial
from threading import Thread
from typing import Any

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import CancelledError, Progress
from linclass_gui.base.threads import start_thread
from linclass_gui.session.events import EventLoop, Signal

Work = Callable[[Progress], Any]


def catching(kind: type[Exception], work: Work) -> Work:
    """Wrap `work` so that it returns an error of `kind`, and does not raise it."""

    def attempt(progress: Progress) -> Any:
        try:
            return work(progress)
        except kind as error:
            return error

    return attempt


class Job:
    """One piece of background work, with its progress and its outcome."""

    def __init__(self, purpose: str, done: Callable[[Any], None], title: str) -> None:
        self.purpose, self.done, self.title = purpose, done, title
        self.share: float | None = None  # how much is done, from 0 to 1, if that is known
        self.cancelled = False
        self.result: Any = None
        self.error: Exception | None = None

    @property
    def writes_a_file(self) -> bool:
        return self.purpose.startswith("write")

    def report(self, share: float | None) -> None:
        if self.cancelled:
            raise CancelledError
        self.share = share


class Jobs:
    """One job at a time for each purpose: a newer one cancels the older."""

    def __init__(self, loop: EventLoop) -> None:
        self.changed = Signal()
        self.refused = Signal()  # with the message of a job's LinclassError
        self._loop = loop
        self._current: dict[str, Job] = {}
        self._threads: dict[Job, Thread] = {}  # also of cancelled jobs that have yet to stop
        self._closed = False

    def start(
        self,
        purpose: str,
        work: Work,
        done: Callable[[Any], None] = lambda _: None,
        title: str = "",
    ) -> None:
        """Run `work` on a thread, and then pass its result to `done` on the session's thread.

        `work` should report its progress often. A job with a `title` is shown to the user.
        """
        if self._closed:
            return
        if older := self._current.get(purpose):
            older.cancelled = True
        job = self._current[purpose] = Job(purpose, done, title)
        # An older write of the same file must not finish last, and so replace the newer.
        earlier = [
            thread
            for other, thread in self._threads.items()
            if job.writes_a_file and other.purpose == purpose
        ]
        self._threads[job] = start_thread(purpose, partial(self._run, job, work, earlier))
        self.changed.emit()

    def is_busy(self, purpose: str | None = None) -> bool:
        return purpose in self._current if purpose else bool(self._current)

    @property
    def is_writing(self) -> bool:
        """Whether a file that the user asked for is still to be finished."""
        return any(job.writes_a_file for job in self._current.values())

    @property
    def visible(self) -> Job | None:
        """The job whose progress is to be shown, if there is one."""
        return next((job for job in self._current.values() if job.title), None)

    def cancel(self, purpose: str) -> None:
        if job := self._current.pop(purpose, None):
            job.cancelled = True
            self.changed.emit()

    def wait(self) -> None:
        """Block until all jobs are done, with any that they start. No other event is handled."""
        while self._current:
            self._finish(next(iter(self._current.values())))

    def wait_for_writes(self) -> None:
        while writes := [job for job in self._current.values() if job.writes_a_file]:
            self._finish(writes[0])

    def shut_down(self) -> None:
        self._closed = True
        for purpose in list(self._current):
            self.cancel(purpose)
        for job in list(self._threads):
            self._finish(job)

    def _run(self, job: Job, work: Work, earlier: list[Thread]) -> None:
        for thread in earlier:
            thread.join()
        try:
            job.result = work(job.report)
        except Exception as error:
            job.error = error
        self._loop.call_soon_threadsafe(partial(self._finish, job))

    def _finish(self, job: Job) -> None:
        if job not in self._threads:  # It was waited for.
            return
        self._threads.pop(job).join()
        if job.cancelled:
            return
        del self._current[job.purpose]
        try:
            if isinstance(job.error, LinclassError):
                self.refused.emit(str(job.error))
            elif job.error:
                raise job.error
            else:
                job.done(job.result)
        finally:
            self.changed.emit()  # only now, as `done` may have started the next part of the work

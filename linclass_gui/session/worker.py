"""The training thread, which takes requests and sends back frames at the chosen speed."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from threading import Condition, Thread

from linclass_gui.base.errors import DivergedError
from linclass_gui.base.threads import start_thread
from linclass_gui.engine.loading import loader
from linclass_gui.files.view import FULL_SPEED
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.metrics import is_large
from linclass_gui.runs.run import Run
from linclass_gui.session.events import EventLoop
from linclass_gui.session.frames import Frame, Stop

FRAME = 1 / 60
RARE_FRAME = 1 / 10  # where frames would slow training down: in a jump, or on large data
LONGEST_TURN = 1 / 5  # of training between two frames


def shows_every_sample(speed: float) -> bool:
    """Whether this speed is so low that each step gets a frame of its own."""
    return speed != FULL_SPEED and speed * FRAME <= 1


class Pace:
    """Decides when to train and when to show a frame. It is told the time, in seconds.

    When training falls behind, it gets as long as the last frame took. Otherwise a model that is
    slow to draw would be left almost no time in which to learn.
    """

    def __init__(self, frames_are_rare: bool) -> None:
        self._frames_are_rare = frames_are_rare
        self._slice = 1  # the most steps to take at once
        self._stepped = -math.inf  # when the last step was due
        self._is_behind = False
        self._turn = 0.0
        self._earliest_frame = self._latest_frame = -math.inf

    def wait(self, speed: float, now: float) -> float:
        """The time until the next step is due."""
        return 0 if speed == FULL_SPEED else max(0, self._stepped + 1 / speed - now)

    def next_slice(self, speed: float, now: float) -> int:
        """How many steps to take now, to catch up with the speed since the last frame."""
        if speed == FULL_SPEED:
            self._is_behind = True
            return self._slice
        backlog = FRAME if shows_every_sample(speed) else FRAME + 2 * self._turn
        self._stepped = max(self._stepped, now - backlog - 1 / speed)
        owed = max(1, int((now - self._stepped) * speed))
        count = min(owed, self._slice)
        self._stepped += count / speed
        self._is_behind = count < owed
        return count

    def trained(self, count: int, seconds: float) -> None:
        """Note how long a slice took. Slices are kept to about a frame, so a pause is prompt."""
        if seconds > FRAME:
            self._slice = max(1, count // 2)
        elif count == self._slice:
            self._slice *= 2

    def is_frame_due(self, speed: float, now: float) -> bool:
        due = self._latest_frame if self._is_behind else self._earliest_frame
        return shows_every_sample(speed) or now >= due

    def showed(self, began: float, now: float) -> None:
        """Note that a frame has held training up since `began`."""
        self._turn = min(now - began, LONGEST_TURN)
        self._earliest_frame = now + RARE_FRAME if self._frames_are_rare else began + FRAME
        self._latest_frame = max(self._earliest_frame, now + self._turn)

    def still_painting(self, now: float) -> None:
        """Note that the last frame is still being drawn, which puts off the next."""
        if self._frames_are_rare:
            self._earliest_frame = self._latest_frame = now + RARE_FRAME


MANY_WEIGHTS = 1000


@dataclass(frozen=True)
class Request:
    """Show `experiment` as it stands, or train on until the run in focus is at step `goal`."""

    generation: int
    experiment: Experiment
    goal: int | None = None
    paced: bool = False  # at the chosen speed, and no further than convergence
    until_mistake: bool = False
    after_edit: bool = False
    peek: bool = False  # at the step after the one that it ends on
    together: bool = False  # all the runs are on show, so none stops the others

    @property
    def run(self) -> Run:
        return self.experiment.run


def _trains_beside_painting(run: Run) -> bool:
    """Whether training can go on while a frame is drawn. Only the compiled loop frees the GIL."""
    segment = run.segment
    return is_large(run.examples) and segment.is_compiled and segment.start.size >= MANY_WEIGHTS


class _SupersededError(Exception):
    """A newer request has come, or it is time to quit."""


class Worker:
    """Trains on a thread of its own. Its public methods are for the session's thread.

    It passes each frame to `arrived`, with the generation of the request that it answers, and
    sends no other until that one is acknowledged.
    """

    def __init__(
        self,
        loop: EventLoop,
        arrived: Callable[[Frame, int], None],
        failed: Callable[[Exception], None],
        compiling: Callable[[], None],
    ) -> None:
        self._loop, self._arrived, self._failed = loop, arrived, failed
        self._compiling = compiling  # called while a request waits for the compiler
        self._thread: Thread | None = None
        self._news = Condition()
        self._waiting: Request | None = None
        self._speed: float = FULL_SPEED
        self._in_flight = self._quitting = False

    def start(self) -> None:
        self._thread = start_thread("training", self._run)

    def request(self, request: Request) -> None:
        with self._news:
            self._waiting = request
            self._news.notify()

    def set_speed(self, speed: float) -> None:
        with self._news:
            self._speed = speed
            self._news.notify()

    def acknowledge(self) -> None:
        """The last snapshot has been shown, so the next may be sent."""
        with self._news:
            self._in_flight = False
            self._news.notify()

    def shut_down(self) -> None:
        with self._news:
            self._quitting = True
            self._news.notify()
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        while True:
            with self._news:
                self._news.wait_for(self._is_superseded)
                request, self._waiting = self._waiting, None
            if self._quitting or request is None:
                return
            try:
                self._serve(request)
            except _SupersededError:
                pass
            except Exception as error:
                self._loop.call_soon_threadsafe(partial(self._failed, error))

    def _serve(self, request: Request) -> None:
        stop: Stop
        runs = request.experiment.runs
        if any(segment.is_compiled for run in runs for segment in run.segments):
            loader.start()  # so that the loop is ready when it is wanted
            if request.goal or request.peek or request.run.steps:
                loader.wait(self._while_loading)
        if request.after_edit and is_large(request.run.examples):
            self._rest(3 * FRAME)  # Let the edit be drawn first. More may follow, too.
        try:
            run, stop = self._train(request) if request.goal else (request.run, "arrived")
        except DivergedError as error:
            run, stop = request.run.at(error.step), "diverged"
        frame = self._frame(request, run.steps)
        snapshot = frame.snapshot.with_upcoming() if request.peek else frame.snapshot
        frame = frame.with_snapshot(replace(snapshot, stop=snapshot.stop or stop))
        self._send(frame, request)
        if snapshot.score and snapshot.score.sampled:
            self._rest(0.15)  # Scoring every row can wait until scrubbing or dragging has ended.
            whole = tuple(each.scored_in_full() for each in frame.snapshots)
            self._send(replace(frame, snapshots=whole), request)

    def _while_loading(self, _: float | None) -> None:
        self._rest(0)
        if loader.is_compiling:
            self._loop.call_soon_threadsafe(self._compiling)

    def _train(self, request: Request) -> tuple[Run, Stop]:
        run, goal = request.run, request.goal or 0
        most = 1 if request.until_mistake else goal  # steps at once
        pace = Pace(frames_are_rare=is_large(run.examples) or not request.paced)
        while True:
            speed = self._speed if request.paced else FULL_SPEED
            began = time.perf_counter()
            if wait := pace.wait(speed, began):
                self._rest(min(wait, 0.05))  # The speed may change meanwhile.
                continue
            count = min(pace.next_slice(speed, began), most, goal - run.steps)
            run = run.at(run.steps + count)
            if ending := self._ending(request, run):
                return ending
            pace.trained(count, time.perf_counter() - began)
            self._rest(0)
            if self._in_flight:
                pace.still_painting(time.perf_counter())
            if pace.is_frame_due(speed, began := time.perf_counter()):
                self._send(self._frame(request, run.steps), request)
                if shows_every_sample(speed) or not _trains_beside_painting(run):
                    self._await_acknowledgement()
                pace.showed(began, time.perf_counter())

    def _ending(self, request: Request, run: Run) -> tuple[Run, Stop] | None:
        """Train up to `run`'s step, and say where and why to stop, if it is time."""
        if request.together:
            if not request.experiment.at(run.steps).train():
                return run, "diverged"
            return (
                (run, "finished" if request.paced else "arrived")
                if run.steps == request.goal
                else None
            )
        segment = run.segment_at(run.steps - 1)
        if request.until_mistake and run.update_at(run.steps).mistakes(run.confidence):
            return run, "arrived"
        last_change = run.history.reach(segment, run.steps).last_change
        settled = segment.whole_epoch_after(last_change)
        if (
            request.paced
            and segment is run.segments[-1]
            and request.run.steps < settled <= run.steps
        ):
            return request.run.at(settled), "converged"
        if run.steps < (request.goal or 0):
            return None
        if request.until_mistake:
            return run, "no mistakes"
        return run, "finished" if request.paced else "arrived"

    def _frame(self, request: Request, step: int) -> Frame:
        frame = Frame.of(request.experiment.at(step), quick=True)
        return frame.refocused() if request.together else frame

    def _send(self, frame: Frame, request: Request) -> None:
        self._await_acknowledgement()
        self._in_flight = True
        self._loop.call_soon_threadsafe(partial(self._arrived, frame, request.generation))

    def _await_acknowledgement(self) -> None:
        with self._news:
            self._news.wait_for(lambda: not self._in_flight or self._is_superseded())
        self._rest(0)

    def _rest(self, seconds: float) -> None:
        with self._news:
            if self._news.wait_for(self._is_superseded, seconds):
                raise _SupersededError

    def _is_superseded(self) -> bool:
        return self._quitting or self._waiting is not None

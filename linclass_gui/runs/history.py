"""Train to any step of a segment, by replay from the nearest checkpoint, in bounded memory."""

from bisect import bisect_right, insort
from collections import deque
from dataclasses import dataclass, field, replace
from operator import attrgetter
from threading import Lock, Thread
from weakref import WeakKeyDictionary

import numpy as np

from linclass_gui.base.errors import DivergedError, LinclassError
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.core.parameters import Checkpoint
from linclass_gui.core.update import Update, record
from linclass_gui.engine import steps as compiled
from linclass_gui.engine.loading import loader
from linclass_gui.runs.curve import Curve, next_measured_step
from linclass_gui.runs.metrics import is_large
from linclass_gui.runs.segment import Segment

WEIGHT_LIMIT = 1e150  # beyond it, a weight's square is not finite
BUDGET = 128 * 2**20  # bytes of checkpoints, over all segments
MOST_CHECKPOINTS = 4096

_step_of = attrgetter("step")


def advance(
    segment: Segment, state: Checkpoint, step: int, progress: Progress = unwatched
) -> Checkpoint:
    """Train from `state` to `step`. Raises DivergedError if the numbers run away."""
    while state.step < step:
        if segment.is_compiled and not loader.is_ready:
            loader.wait(progress)
        progress(state.step / step)
        state = _train(segment, state, min(step - state.step, steps_per_call(segment)))
    return state


def _train(segment: Segment, start: Checkpoint, count: int) -> Checkpoint:
    learner = segment.learner_of(start.step + 1)
    if not learner.exact_ties:
        count = min(count, segment.inexact_until - start.step)
    if learner.reason_disabled:
        raise LinclassError(learner.reason_disabled)
    rows, ends = segment.batches(start.step, count)
    with np.errstate(all="ignore"):
        if segment.is_compiled:
            end = compiled.take_steps(learner, start, rows, ends)
        else:
            end = learner.take_steps(start, rows, ends)
    if not all(np.abs(array).max() < np.float64(WEIGHT_LIMIT) for array in end.parameters.arrays):
        advance(segment, start, end.step - 1)  # which raises if an earlier step was at fault
        raise DivergedError(max(end.step, start.step + 1))
    if end.step < start.step + count:
        raise DivergedError(end.step + 1)
    return end


def steps_per_call(segment: Segment) -> int:
    """How many steps take a few milliseconds."""
    work = segment.settings.batch_size * (segment.start.size + 500)
    steps = max(1, min(40_000_000 // work, 32 * segment.epoch_steps))
    if segment.is_compiled:
        return steps
    # NumPy scales all their rows at once, so it gets no more than fit in the processor's cache.
    return min(steps, 128, 1 + 100_000 // (segment.settings.batch_size * segment.start.width))


@dataclass
class SegmentHistory:
    """What is remembered of one segment. It could all be worked out again."""

    checkpoints: list[Checkpoint] = field(default_factory=list)
    curve: Curve = field(default_factory=Curve)
    unmeasured_until: int = 0  # the curve before this step is measured only when it is asked for
    recent: deque[Checkpoint] = field(default_factory=lambda: deque(maxlen=3))


class History:
    """A cache shared by a run and all that is edited from it. Any thread may call."""

    def __init__(self, budget: int = BUDGET) -> None:
        self._budget = budget
        self._segments: WeakKeyDictionary[Segment, SegmentHistory] = WeakKeyDictionary()
        self._sparseness = 1  # doubles whenever the checkpoints outgrow the budget
        self._measuring: Thread | None = None  # which works out a row of a curve
        self._lock = Lock()

    def reach(self, segment: Segment, step: int, progress: Progress = unwatched) -> Checkpoint:
        """The state after `step` steps. Raises DivergedError if training never gets there."""
        state = self._nearest(segment, step)
        if state.step < step and segment.is_compiled and not loader.is_ready:
            loader.wait(progress)
        while state.step < step:
            progress(state.step / step)
            self._measure_and_keep(segment, state)
            state = advance(segment, state, min(step, self._next_pause(segment, state.step)))
        return self._remember(segment, state)

    def update(self, segment: Segment, step: int) -> Update:
        """The record of the step that leads from `step - 1` to `step`."""
        after = self._nearest(segment, step)
        before = self.reach(segment, step - 1)
        self._measure_and_keep(segment, before)
        if after.step < step or after.scores is None:
            after = advance(segment, before, step)
        self._remember(segment, after)
        rows, _ = segment.batches(before.step, 1)
        return record(segment.learner_of(step), rows, before, after, segment.model_at(before))

    def put_off_curve(self, segment: Segment, step: int) -> None:
        """Let training as far as `step` go unmeasured, since nothing may ever show its curve."""
        self._of(segment).unmeasured_until = step

    def complete_curve(self, segment: Segment, since: int = 0) -> None:
        """Measure what was put off of the curve, from the step `since` on, by replaying it."""
        known = self._of(segment)
        step, until, rows = segment.first_step, known.unmeasured_until, []
        if since > step:
            step = next_measured_step(segment, since - 1)
        while step < until:
            rows.append(Curve.at(segment, segment.model_at(self.reach(segment, step)), step))
            step = next_measured_step(segment, step)
        with self._lock:
            if rows and since < known.unmeasured_until:  # Another thread may have done it.
                known.curve = Curve.joined(*rows, known.curve.between(until))
                known.unmeasured_until = since

    def of_segment(self, segment: Segment, since: int = 0) -> SegmentHistory:
        """A copy of what is remembered of `segment`. Its curve is whole from the step `since`."""
        self.complete_curve(segment, since)
        self._await_measuring()
        known = self._of(segment)
        with self._lock:
            return replace(known, checkpoints=list(known.checkpoints))

    def restore(self, segment: Segment, known: SegmentHistory) -> None:
        with self._lock:
            self._segments[segment] = known

    def _of(self, segment: Segment) -> SegmentHistory:
        with self._lock:
            known = self._segments.get(segment)
            return known or self._segments.setdefault(segment, SegmentHistory())

    def _nearest(self, segment: Segment, step: int) -> Checkpoint:
        """The latest state that is known, up to `step`."""
        known = self._of(segment)
        with self._lock:
            place = bisect_right(known.checkpoints, step, key=_step_of)
            states = known.checkpoints[max(0, place - 1) : place]  # first, so that it wins a tie
            states += [state for state in reversed(known.recent) if state.step <= step]
        return max(states, key=_step_of) if states else segment.first_checkpoint()

    def _remember(self, segment: Segment, state: Checkpoint) -> Checkpoint:
        recent = self._of(segment).recent
        with self._lock:
            if state not in recent:
                recent.append(state)
        return state

    def _next_pause(self, segment: Segment, step: int) -> int:
        """The first step after `step` at which there is something to measure or to keep."""
        gap, unmeasured = self._gap(segment), self._of(segment).unmeasured_until
        return min(next_measured_step(segment, max(step, unmeasured - 1)), (step // gap + 1) * gap)

    def _measure_and_keep(self, segment: Segment, state: Checkpoint) -> None:
        """Add a state that training is about to leave to the curve and the checkpoints, if due."""
        known, step = self._of(segment), state.step
        on_curve = step == segment.first_step or step == next_measured_step(segment, step - 1)
        if on_curve and step >= known.unmeasured_until and step not in known.curve.steps:
            if segment.is_compiled and is_large(segment.examples):
                self._await_measuring()  # The loop frees the GIL, so the two run side by side.
                thread = Thread(target=self._measure, args=(segment, state), name="measuring")
                thread.start()
                self._measuring = thread
            else:
                self._measure(segment, state)
        if step % self._gap(segment) == 0 and step > segment.first_step:
            kept = state.to_keep()
            with self._lock:
                place = bisect_right(known.checkpoints, kept.step, key=_step_of)
                if not place or known.checkpoints[place - 1].step < kept.step:
                    insort(known.checkpoints, kept, key=_step_of)
                    self._thin()

    def _measure(self, segment: Segment, state: Checkpoint) -> None:
        known, step = self._of(segment), state.step
        row = Curve.at(segment, segment.model_at(state), step)
        with self._lock:
            known.curve = known.curve.with_row(row)

    def _await_measuring(self) -> None:
        if measuring := self._measuring:
            measuring.join()

    def _gap(self, segment: Segment) -> int:
        """The steps between checkpoints, as a power of two."""
        return self._sparseness << (steps_per_call(segment).bit_length() - 1)

    def _thin(self) -> None:
        """Drop every other checkpoint, once they are too many."""
        lists = {segment: each.checkpoints for segment, each in self._segments.items()}
        size = sum(len(kept) * segment.checkpoint_bytes for segment, kept in lists.items())
        if size > self._budget or sum(map(len, lists.values())) > MOST_CHECKPOINTS:
            self._sparseness *= 2
            for kept in lists.values():
                del kept[::2]

"""Reach any step of a segment by replay from the nearest checkpoint, in bounded memory."""

from bisect import bisect_right, insort
from collections import deque
from dataclasses import dataclass, field, replace
from operator import attrgetter
from threading import Lock, Thread
from weakref import WeakKeyDictionary

from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.core.metrics import is_large
from linclass_gui.core.update import Update
from linclass_gui.engine import LOOPS, is_ready, should_take_over
from linclass_gui.runs.curve import Curve, next_measured_step
from linclass_gui.runs.segment import Segment
from linclass_gui.runs.trainer import (
    Checkpoint,
    advance,
    handover_due,
    one_step,
    steps_into_group,
)

BUDGET = 128 * 2**20  # bytes of checkpoints, over all segments
MOST_CHECKPOINTS = 4096

_step_of = attrgetter("step")


@dataclass
class Trail:
    """What is remembered of one segment.

    NumPy and the compiled loop round differently. So that a rewind shows what was shown before,
    the trail records which of them took each step. The rest could all be worked out again.
    """

    checkpoints: list[Checkpoint] = field(default_factory=list)
    curve: Curve = field(default_factory=Curve)
    numpy_until: int = 0  # the furthest step that NumPy has taken
    compiled_from: int | None = None  # the compiled loop takes every step after this one
    recent: deque[Checkpoint] = field(default_factory=lambda: deque(maxlen=3))
    unmeasured_until: int = 0  # the curve before this step is measured only when it is asked for


def brief_stretch(segment: Segment, fast: bool) -> int:
    """How many steps take a few milliseconds, by the compiled loop if `fast`, or else in NumPy."""
    work = segment.settings.batch_size * (segment.start.size + 500)
    steps = max(1, min(20_000_000 // work, 32 * segment.epoch_steps))
    return steps if fast else min(steps, 128)


def _linked(segment: Segment, trail: Trail) -> list[Checkpoint]:
    """Saved checkpoints, of which any in mid-group knows its start again, if that was saved too."""
    by_step, linked = {state.step: state for state in trail.checkpoints}, []
    for state in trail.checkpoints:
        start = state.step - steps_into_group(segment, state.step)
        is_in_a_group = (
            trail.compiled_from is not None and trail.compiled_from <= start < state.step
        )
        linked.append(replace(state, group_start=by_step.get(start)) if is_in_a_group else state)
    return linked


class History:
    """A cache shared by a run and all that is edited from it. Any thread may call."""

    def __init__(self, budget: int = BUDGET) -> None:
        self._budget = budget
        self._trails: WeakKeyDictionary[Segment, Trail] = WeakKeyDictionary()
        self._sparseness = 1  # doubles whenever the checkpoints outgrow the budget
        self._measuring: Thread | None = None  # which works out a row of a curve
        self._lock = Lock()

    def reach(self, segment: Segment, step: int) -> Checkpoint:
        """The state after `step` steps. Raises DivergedError if training never gets there."""
        return self._arrive(segment, self._travel(segment, self._nearest(segment, step), step))

    def update(self, segment: Segment, step: int) -> Update:
        """The step that leads from `step - 1` to `step`."""
        before = self.reach(segment, step - 1)
        self._note(segment, before)
        _, fast = self._next_leg(segment, before.step, step)
        after, update = one_step(segment, before, fast)
        self._arrive(segment, after)
        return update

    def put_off_curve(self, segment: Segment, step: int) -> None:
        """Let training as far as `step` go unmeasured, since nothing may ever show its curve."""
        with self._lock:
            self._trails.setdefault(segment, Trail()).unmeasured_until = step

    def complete_curve(self, segment: Segment, progress: Progress = unwatched) -> None:
        """Measure the part of the curve that was put off, if any was, by replaying its steps."""
        with self._lock:
            trail = self._trails.get(segment, Trail())
        if not (until := trail.unmeasured_until):
            return
        state = Checkpoint.first(segment)
        rows = [Curve.at(segment, segment.start, state.step)]
        while (step := next_measured_step(segment, state.step)) < until:
            progress(step / until)
            state = self._travel(segment, state, step)
            rows.append(Curve.at(segment, state.model(segment), step))
        with self._lock:
            trail.curve = Curve.joined(*rows, trail.curve.between(until, 1e300))
            trail.unmeasured_until = 0

    def trail(self, segment: Segment) -> Trail:
        """A copy of what is remembered of `segment`, with its whole curve."""
        self.complete_curve(segment)
        self._await_measuring()
        with self._lock:
            trail = self._trails.get(segment, Trail())
            return replace(trail, checkpoints=list(trail.checkpoints))

    def restore(self, segment: Segment, trail: Trail) -> None:
        with self._lock:
            self._trails[segment] = replace(trail, checkpoints=_linked(segment, trail))

    def _nearest(self, segment: Segment, step: int) -> Checkpoint:
        with self._lock:
            trail = self._trails.setdefault(segment, Trail())
            kept = trail.checkpoints
            place = bisect_right(kept, step, key=_step_of)
            known = kept[max(0, place - 1) : place]
            known += [state for state in trail.recent if state.step <= step]
        return max(known, key=_step_of) if known else Checkpoint.first(segment)

    def _travel(self, segment: Segment, state: Checkpoint, step: int) -> Checkpoint:
        """Train from `state` to `step`, pausing wherever there is something to measure or keep."""
        trail = self._trails[segment]
        while state.step < step:
            self._note(segment, state)
            gap = self._gap(segment, state.step)
            measured = next_measured_step(segment, max(state.step, trail.unmeasured_until - 1))
            stop = min(step, measured, (state.step // gap + 1) * gap)
            state = advance(segment, state, *self._next_leg(segment, state.step, stop))
        return state

    def _next_leg(self, segment: Segment, step: int, stop: int) -> tuple[int, bool]:
        """How far to go from `step` towards `stop`, and whether by the compiled loop."""
        with self._lock:
            trail = self._trails[segment]
            due = max(trail.numpy_until, handover_due(segment))
            if trail.compiled_from is None and step >= due and should_take_over(segment.learner):
                trail.compiled_from = step
            if trail.compiled_from is not None:
                due = trail.compiled_from
                if step >= due:
                    return stop, True
            stop = min(stop, due if step < due else step + 256)
            trail.numpy_until = max(trail.numpy_until, stop)
            return stop, False

    def _arrive(self, segment: Segment, state: Checkpoint) -> Checkpoint:
        with self._lock:
            self._trails[segment].recent.append(state)
        return state

    def _note(self, segment: Segment, state: Checkpoint) -> None:
        """Measure and keep a state that training is about to leave, if it is due."""
        trail, step = self._trails[segment], state.step
        on_curve = step == segment.first_step or step == next_measured_step(segment, step - 1)
        if on_curve and step >= trail.unmeasured_until and step not in trail.curve.steps:
            learner = segment.learner
            if is_large(segment.examples) and learner.rule in LOOPS and is_ready(learner):
                self._await_measuring()  # The loop frees the GIL, so the two run side by side.
                thread = Thread(target=self._measure, args=(segment, state), name="measuring")
                thread.start()
                self._measuring = thread
            else:
                self._measure(segment, state)
        if step % self._gap(segment, step) == 0 and step > segment.first_step:
            state = state.group_start or state
            with self._lock:
                place = bisect_right(trail.checkpoints, state.step, key=_step_of)
                if not place or trail.checkpoints[place - 1].step < state.step:
                    insort(trail.checkpoints, state, key=_step_of)
                    self._thin()

    def _measure(self, segment: Segment, state: Checkpoint) -> None:
        trail, step = self._trails[segment], state.step
        row = Curve.at(segment, state.model(segment), step)
        with self._lock:
            old = trail.curve
            trail.curve = Curve.joined(old.between(0, step), row, old.between(step + 1, 1e300))

    def _await_measuring(self) -> None:
        if measuring := self._measuring:
            measuring.join()

    def _gap(self, segment: Segment, step: int) -> int:
        """The steps between checkpoints, as a power of two."""
        fast = step >= handover_due(segment) and segment.learner.rule in LOOPS
        return self._sparseness << (brief_stretch(segment, fast).bit_length() - 1)

    def _thin(self) -> None:
        lists = [trail.checkpoints for trail in self._trails.values() if trail.checkpoints]
        size = sum(len(kept) * kept[0].parameters.nbytes for kept in lists)
        if size > self._budget or sum(map(len, lists)) > MOST_CHECKPOINTS:
            self._sparseness *= 2
            for kept in lists:
                del kept[::2]

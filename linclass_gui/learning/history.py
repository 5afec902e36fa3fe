"""Reach any step of a segment by replay from the nearest checkpoint, in bounded memory."""

from bisect import bisect_right, insort
from collections import deque
from dataclasses import dataclass, field
from operator import attrgetter
from threading import Lock
from weakref import WeakKeyDictionary

from linclass_gui.learning.curve import Curve, next_measured_step
from linclass_gui.learning.segment import Segment
from linclass_gui.learning.trainer import Checkpoint, Update, advance, one_step

BUDGET = 128 * 2**20  # bytes of checkpoints, over all segments
MOST_CHECKPOINTS = 4096

_step_of = attrgetter("step")


@dataclass
class Trail:
    """What is remembered of one segment. All of it could be worked out again."""

    checkpoints: list[Checkpoint] = field(default_factory=list)
    curve: Curve = field(default_factory=Curve)


class History:
    """A cache shared by a run and all that is edited from it. Any thread may call."""

    def __init__(self, budget: int = BUDGET) -> None:
        self._budget = budget
        self._trails: WeakKeyDictionary[Segment, Trail] = WeakKeyDictionary()
        self._recent: deque[tuple[Segment, Checkpoint]] = deque(maxlen=3)
        self._sparseness = 1  # doubles whenever the checkpoints outgrow the budget
        self._lock = Lock()

    def reach(self, segment: Segment, step: int) -> Checkpoint:
        """The state after `step` steps. Raises DivergedError if training never gets there."""
        state = self._nearest(segment, step)
        while state.step < step:
            self._note(segment, state)
            gap = self._gap(segment)
            stops = step, next_measured_step(segment, state.step), (state.step // gap + 1) * gap
            state = advance(segment, state, min(stops))
        return self._arrive(segment, state)

    def update(self, segment: Segment, step: int) -> Update:
        """The step that leads from `step - 1` to `step`."""
        before = self.reach(segment, step - 1)
        self._note(segment, before)
        update = one_step(segment, before)
        self._arrive(segment, update.after)
        return update

    def trail(self, segment: Segment) -> Trail:
        with self._lock:
            trail = self._trails.get(segment, Trail())
            return Trail(list(trail.checkpoints), trail.curve)

    def restore(self, segment: Segment, trail: Trail) -> None:
        with self._lock:
            self._trails[segment] = trail

    def _nearest(self, segment: Segment, step: int) -> Checkpoint:
        with self._lock:
            kept = self._trails.setdefault(segment, Trail()).checkpoints
            place = bisect_right(kept, step, key=_step_of)
            known = kept[max(0, place - 1) : place]
            known += [at for owner, at in self._recent if owner is segment and at.step <= step]
        return max(known, key=_step_of) if known else Checkpoint.first(segment)

    def _arrive(self, segment: Segment, state: Checkpoint) -> Checkpoint:
        with self._lock:
            self._recent.append((segment, state))
        return state

    def _note(self, segment: Segment, state: Checkpoint) -> None:
        """Measure and keep a state that training is about to leave, if it is due."""
        trail, step = self._trails[segment], state.step
        on_curve = step == segment.first_step or step == next_measured_step(segment, step - 1)
        if on_curve and step not in trail.curve.steps:
            row = Curve.at(segment, state.model(segment), step)
            with self._lock:
                old = trail.curve
                trail.curve = Curve.joined(old.between(0, step), row, old.between(step + 1, 1e300))
        if step % self._gap(segment) == 0 and step > segment.first_step:
            with self._lock:
                place = bisect_right(trail.checkpoints, step, key=_step_of)
                if not place or trail.checkpoints[place - 1].step < step:
                    insort(trail.checkpoints, state, key=_step_of)
                    self._thin()

    def _gap(self, segment: Segment) -> int:
        """Steps between checkpoints: a few milliseconds of replay, as a power of two."""
        work = segment.settings.batch_size * (segment.start.weights.size + 500)
        steps = max(1, min(20_000_000 // work, 32 * segment.epoch_steps))
        return self._sparseness << (steps.bit_length() - 1)

    def _thin(self) -> None:
        lists = [trail.checkpoints for trail in self._trails.values() if trail.checkpoints]
        size = sum(len(kept) * (kept[0].weights.nbytes + kept[0].bias.nbytes) for kept in lists)
        if size > self._budget or sum(map(len, lists)) > MOST_CHECKPOINTS:
            self._sparseness *= 2
            for kept in lists:
                del kept[::2]

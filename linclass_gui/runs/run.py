"""A run: a chain of segments, and a place in it."""

import math
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.settings import EVEN, SHAPE, Settings, whole_number
from linclass_gui.core.examples import Examples
from linclass_gui.core.learners import learner_for
from linclass_gui.core.learners.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.update import Update
from linclass_gui.data.dataset import Dataset
from linclass_gui.explain.blocks import Explanation
from linclass_gui.runs.curve import Curve
from linclass_gui.runs.history import History
from linclass_gui.runs.segment import Segment

# A change of any of these settings makes the weights so far meaningless.
_RESTARTING = {"rule", "start", "seed", "slope", "test_share", "split_seed", "bias", *SHAPE}


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """A frozen record of training, from which the model at any step can be had exactly."""

    segments: tuple[Segment, ...]
    # These two never alter an update, so they belong to the whole run and start no segment.
    epochs: int
    confidence: str
    steps: int = 0  # the present step
    reached: int = 0  # the furthest step, which is later than `steps` after a rewind
    earlier: Curve = field(default_factory=Curve)  # of the run that an edit replaced
    history: History = field(default_factory=History)
    threshold: float = 0.5  # It alters no update either.

    @classmethod
    def begin(cls, examples: Examples, settings: Settings) -> "Run":
        """A run at step 0. The table's test rows are drawn now, unless it has them."""
        table = examples.table.split(*settings.split)
        if table is not examples.table:
            examples = Examples(table, examples.features)
        learner = learner_for(examples, settings)
        segment = Segment(learner, learner.first_model())
        return cls((segment,), settings.epochs, settings.confidence, threshold=settings.threshold)

    def __repr__(self) -> str:
        return f"<Run of {self.settings.rule} on {self.data.name}, at step {self.steps:,}>"

    @cached_property
    def segment(self) -> Segment:
        return self.segment_at(self.steps)

    @property
    def learner(self) -> Learner:
        return self.segment.learner

    @property
    def examples(self) -> Examples:
        return self.segment.examples

    @property
    def data(self) -> Dataset:
        """The features and classes trained on, with the test split that was used."""
        return self.segment.data

    @property
    def newest(self) -> Examples:
        """The points as they were last edited. After a rewind, `data` may be an older version."""
        return self.segments[-1].examples

    @cached_property
    def settings(self) -> Settings:
        return replace(
            self.segment.settings,
            epochs=self.epochs,
            confidence=self.confidence,
            threshold=self.threshold,
        )

    @property
    def rate(self) -> float:
        """The rate of the present step or, at the start, of the first."""
        return self.settings.rate_at(max(1, self.steps))

    @property
    def newest_settings(self) -> Settings:
        """The settings as they were last changed. After a rewind, `settings` may be older."""
        return self.at(self.reached).settings

    @property
    def unused_settings(self) -> frozenset[str]:
        """The settings that make no difference to this learner on this data."""
        return self.learner.ignores | ({"test_share"} if self.data.own_test else set())

    @cached_property
    def model(self) -> Model:
        return self.model_at(self.steps)

    def model_at(self, step: int) -> Model:
        """The model after `step` steps; 0 is the start."""
        segment = self.segment_at(whole_number("step", step, 0, self.reached))
        model = segment.start
        if step > segment.first_step:
            model = self.history.reach(segment, step).model(segment)
        names, threshold = segment.data.feature_names, self._threshold_in(segment)
        return replace(model, confidence=self.confidence, feature_names=names, threshold=threshold)

    def _threshold_in(self, segment: Segment) -> float:
        """The threshold is set aside while an edit leaves other than two classes."""
        return self.threshold if len(segment.data.class_names) == 2 else EVEN

    def explain(self, step: int) -> Explanation:
        """The working of a step, from the old weights to the new, ready to print."""
        update = self.update_at(step)
        return self.segment_at(step - 1).learner.explain(update, self.confidence)

    def update_at(self, step: int) -> Update:
        if not self.reached:
            raise LinclassError("No step has been taken yet.")
        step = whole_number("step", step, 1, self.reached)
        segment = self.segment_at(step - 1)
        update = self.history.update(segment, step)
        old_model = update.old_model.with_threshold(self._threshold_in(segment))
        return replace(update, old_model=old_model)

    def segment_at(self, step: int) -> Segment:
        """The segment that the step after `step` belongs to."""
        return self.segments[bisect_right(self.segments, step, key=attrgetter("first_step")) - 1]

    def at(self, step: int) -> "Run":
        """The same run at another step. Training happens when its model is asked for."""
        return replace(self, steps=step, reached=max(step, self.reached))

    @property
    def curve(self) -> Curve:
        stops = [segment.first_step for segment in self.segments[1:]] + [self.reached + 1]
        curves = (self.history.trail(segment).curve for segment in self.segments)
        return Curve.joined(*(c.between(0, stop) for c, stop in zip(curves, stops, strict=True)))

    def pinned_steps(self, segment: Segment) -> set[int]:
        """The steps of `segment` whose weights are saved, so as to be the same on every machine."""
        steps = {self.steps - 1, self.steps, self.reached}
        return {n for n in steps if n > segment.first_step and self.segment_at(n) is segment}

    def within_reach(self, step: int) -> int:
        """`step`, or the step at which an edit left nothing to train on, if that comes first."""
        last = self.segments[-1]
        return min(step, last.first_step) if last.learner.reason_disabled else step

    # Epochs

    def position(self, step: int) -> tuple[int, int]:
        """After `step` steps: the epochs finished, and the samples used of the next one."""
        return self.segment_at(step).position(step)

    def step_after(self, epochs: int) -> int:
        """The step at which `epochs` epochs are finished."""
        begun = [segment for segment in self.segments if segment.epoch < epochs]
        if not begun:
            return 0
        later = self.segments[len(begun) :]
        return min([begun[-1].step_after(epochs), *(segment.first_step for segment in later)])

    @property
    def planned_epochs(self) -> int:
        """The epochs to train for: `epochs`, or its next multiple once training is past it."""
        finished, place = self.position(self.reached)
        begun = finished + 1 if place else finished
        return max(1, math.ceil(begun / self.epochs)) * self.epochs

    @property
    def planned_steps(self) -> int:
        return max(self.step_after(self.planned_epochs), self.reached)

    # Samples, which are the clock that runs with different batch sizes share

    def samples_by(self, step: int) -> int:
        """How many samples have been used after `step` steps."""
        ends = [segment.first_step for segment in self.segments[1:]] + [step]
        begun = (
            pair for pair in zip(self.segments, ends, strict=True) if pair[0].first_step < step
        )
        return sum(segment.samples_by(min(end, step)) for segment, end in begun)

    @property
    def samples_per_step(self) -> float:
        """The mean over an epoch, whose last batch may be short."""
        return max(1, len(self.examples.training_rows)) / self.segment.epoch_steps

    def step_by(self, samples: int) -> int:
        """The last step that uses no more than `samples` samples in all."""
        steps = range(self.within_reach(samples) + 1)  # A step uses at least one.
        return bisect_right(steps, samples, key=self.samples_by) - 1

    # Edits

    def edited(
        self,
        *,
        table: Dataset | None = None,
        settings: Settings | None = None,
        model: Model | None = None,
        lead: int | None = None,
        examples: Examples | None = None,
    ) -> "Run":
        """Go on from the present step with other points, settings or weights.

        The points are a `table`, or `examples` of one that other runs share.
        `lead` is a row of the table to train on next. The training that came after this step is
        replaced, but points that were edited after it are kept.
        """
        old, settings = self.segment, settings or self.settings
        if examples is None:
            examples = self.newest if table is None else Examples(table, old.examples.features)
        untrained = old.first_step == self.steps
        if lead is not None and examples.table.switched_off:
            lead = int(examples.table_rows.searchsorted(lead))
        elif lead is None and untrained and examples is old.examples:
            lead = old.lead
        epoch, place = self.position(self.steps)
        if place >= len(examples.training_rows) and place:
            epoch, place = epoch + 1, 0
        learner = learner_for(examples, settings)
        start, resting = learner.carried(model or self.model, old.examples, old.resting)
        by_hand = model is not None or (untrained and old.by_hand)
        segment = Segment(
            learner, start, self.steps, epoch, place, lead, by_hand, resting, old.orders
        )
        return replace(
            self,
            segments=(*(s for s in self.segments if s.first_step < self.steps), segment),
            epochs=settings.epochs,
            confidence=settings.confidence,
            threshold=settings.threshold,
            reached=self.steps,
            earlier=self.curve if self.steps < self.reached else self.earlier,
        )

    def restarted(self, examples: Examples, settings: Settings) -> "Run":
        """A new run at step 0. It keeps the old curve for comparison, if the rule is the same."""
        run = replace(self.begin(examples, settings), history=self.history)
        if settings.rule != self.settings.rule:
            return run
        return replace(run, earlier=self.curve if self.reached else self.earlier)

    def with_settings(self, settings: Settings) -> "Run":
        """Apply `settings` in the least disruptive way that is still true to them."""
        changed = {name for name, old in vars(self.settings).items() if vars(settings)[name] != old}
        if changed & _RESTARTING:
            return self.restarted(self.newest, settings)
        if changed <= {"epochs", "confidence", "threshold"}:
            return replace(
                self,
                epochs=settings.epochs,
                confidence=settings.confidence,
                threshold=settings.threshold,
            )
        return self.edited(settings=settings)

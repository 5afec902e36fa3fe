"""A run: a chain of segments, and a place in it."""

import math
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np

from linclass_gui.base.checks import whole_number
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.base.settings import EVEN, SETTINGS, Settings
from linclass_gui.base.start import MOST_GIVEN, GivenStart
from linclass_gui.core.examples import Examples
from linclass_gui.core.first_model import blank_model, first_model, reason_start_does_not_fit
from linclass_gui.core.geometry import slope_of
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.slope import learner_for
from linclass_gui.core.update import Update
from linclass_gui.data.dataset import Dataset
from linclass_gui.runs.curve import Curve
from linclass_gui.runs.history import History
from linclass_gui.runs.segment import ClassPlanes, Segment


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """A frozen record of training, from which the model at any step can be had exactly."""

    segments: tuple[Segment, ...]
    # These four never alter an update, so they belong to the whole run and start no segment.
    epochs: int
    confidence: str
    threshold: float
    hide_test: bool
    steps: int = 0  # the present step
    reached: int = 0  # the furthest step, which is later than `steps` after a rewind
    earlier: Curve = field(default_factory=Curve)  # of the run that an edit replaced
    history: History = field(default_factory=History)

    @classmethod
    def begin(cls, examples: Examples, settings: Settings) -> "Run":
        """A run at step 0. The table's held-out rows are drawn now, unless it has them."""
        learner = learner_for(examples.split(*settings.split), settings)
        return cls((Segment(learner, first_model(learner)),), **_whole_run(settings))

    def trained_to(self, step: int, progress: Progress = unwatched) -> "Run":
        """The run at `step`, with its training done. Raises DivergedError if that fails."""
        self.history.reach(self.segment_at(step), step, progress)  # which trains, and remembers
        return self.at(step)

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
        return replace(self.segment.settings, **_whole_run(self))

    @property
    def rate(self) -> float:
        """The rate of the present step or, at the start, of the first."""
        return self.settings.rate_at(max(1, self.steps))

    @property
    def newest_settings(self) -> Settings:
        """The settings as they were last changed. After a rewind, `settings` may be older."""
        return self.at(self.reached).settings

    @cached_property
    def model(self) -> Model:
        return self.model_at(self.steps)

    def model_at(self, step: int) -> Model:
        """The model after `step` steps; 0 is the start."""
        segment = self.segment_at(whole_number("step", step, 0, self.reached))
        model = segment.start
        if step > segment.first_step:
            model = segment.model_at(self.history.reach(segment, step))
        data = segment.data
        return replace(
            model,
            confidence=self.confidence,
            threshold=self._threshold_in(segment),
            feature_names=data.feature_names,
            percentages=(data.reading and data.reading.percentages) or (),
            fills=tuple(data.means) if data.fills_gaps else (),
        )

    def _threshold_in(self, segment: Segment) -> float:
        """The run's threshold, or an even one in a segment with other than two classes."""
        return self.threshold if len(segment.data.class_names) == 2 else EVEN

    def update_at(self, step: int) -> Update:
        """The record of a step, counted from 1."""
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
        return self.curve_between(0, self.reached + 1)

    def curve_between(self, first: int, stop: int) -> Curve:
        """The curve from the step `first` up to `stop`. No earlier step is measured for it."""
        parts = (
            self.history.of_segment(segment, first).curve.between(first, end)
            for segment, end in self._spans(stop)
        )
        return Curve.joined(Curve(), *parts)

    def _spans(self, step: int) -> list[tuple[Segment, int]]:
        """Each segment that begins before `step`, with its last step, or `step` if that is less."""
        begun = [segment for segment in self.segments if segment.first_step < step]
        ends = [segment.first_step for segment in begun[1:]] + [step]
        return list(zip(begun, ends, strict=False))

    def steps_to_save(self, segment: Segment) -> set[int]:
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
        return sum(segment.samples_by(end) for segment, end in self._spans(step))

    @property
    def samples_per_step(self) -> float:
        """The mean batch size over an epoch, whose last batch may be short."""
        return max(1, len(self.examples.training_rows)) / self.segment.epoch_steps

    def updates_by(self, step: int) -> float:
        """How many of the first `step` steps changed a parameter."""
        return sum(self.history.reach(segment, end).updates for segment, end in self._spans(step))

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
        forced_row: int | None = None,
        examples: Examples | None = None,
    ) -> "Run":
        """Go on from the present step with other points, settings or weights.

        The points are a `table`, or `examples` of one that other runs share.
        `forced_row` is a row of the table to train on next. The training that came after this step
        is replaced, but points that were edited after it are kept.
        """
        old, settings = self.segment, settings or self.settings
        if examples is None:
            examples = self.newest if table is None else Examples(table, old.examples.features)
        untrained = old.first_step == self.steps
        if forced_row is not None and examples.table.switched_off:
            forced_row = int(examples.table_rows.searchsorted(forced_row))
        elif forced_row is None and untrained and examples is old.examples:
            forced_row = old.forced_row
        epoch, place = self.position(self.steps)
        if place >= len(examples.training_rows) and place:
            epoch, place = epoch + 1, 0
        if model is not None and self.steps == 0:
            settings = starting_from(model, learner_for(examples, settings))
        elif isinstance(settings.start, GivenStart) and _is_reordered(old, examples):
            first = _adapted(first_model(old.learner), old, learner_for(examples, settings))[0]
            settings = settings.changed(start=first)
        learner = learner_for(examples, settings)
        start, kept_planes = _adapted(model or self.model, old, learner)
        is_same_model = model is None and (learner.data.class_ids, learner.is_scaled) == (
            old.data.class_ids,
            old.learner.is_scaled,
        )
        segment = Segment(
            learner,
            learner.allowed(start),
            first_step=self.steps,
            epoch=epoch,
            place=place,
            forced_row=forced_row,
            by_hand=model is not None or (untrained and old.by_hand),
            kept_planes=kept_planes,
            **(self._optimizer_state if is_same_model else {}),
            orders=old.orders,
        )
        earlier = self.curve if self.steps < self.reached else self.earlier
        return replace(
            self,
            segments=(*(s for s in self.segments if s.first_step < self.steps), segment),
            **_whole_run(settings),
            reached=self.steps,
            earlier=earlier if self._has_batches_of(settings.batch_size) else Curve(),
        )

    def restarted(self, examples: Examples, settings: Settings) -> "Run":
        """A new run at step 0. It keeps the old curve, if rule, batches and split are the same."""
        is_left_over = settings.start == self.newest_settings.start
        if is_left_over and isinstance(start := settings.start, GivenStart) and not settings.bias:
            no_bias = [(weights, 0 * bias) for weights, bias in start.all_layers]
            settings = settings.changed(start=GivenStart.of(no_bias))
        if is_left_over and reason_start_does_not_fit(learner_for(examples, settings)):
            settings = settings.changed(start="auto")
        run = replace(self.begin(examples, settings), history=self.history)
        is_alike = settings.rule == self.settings.rule and self._has_batches_of(settings.batch_size)
        if not (is_alike and np.array_equal(run.data.sets, self.data.sets)):
            return run
        return replace(run, earlier=self.curve if self.reached else self.earlier)

    @property
    def is_full_batch(self) -> bool:
        """Whether each step learns from all the training rows."""
        return self.settings.batch_size >= len(self.examples.training_rows)

    def _has_batches_of(self, size: int) -> bool:
        return all(each.learner.settings.batch_size == size for each in self.segments)

    def with_settings(self, settings: Settings) -> "Run":
        """Apply `settings` in the least disruptive way that is still true to them."""
        effects = {SETTINGS[name].effect for name in settings.differences(self.settings)}
        if "restart" in effects:
            return self.restarted(self.newest, settings)
        if "later steps" in effects:
            return self.edited(settings=settings)
        return replace(self, **_whole_run(settings))

    @property
    def _optimizer_state(self) -> dict[str, Any]:
        """What a segment needs to go on from the present step with the same optimiser."""
        if not self.learner.optimizer.state:
            return {}
        now = self.history.reach(self.segment, self.steps).parameters
        return {"optimizer_state": now.state, "state_steps": now.state_steps}


def _whole_run(source: Settings | Run) -> dict[str, Any]:
    """The settings that alter no step."""
    return {name: getattr(source, name) for name in SETTINGS if SETTINGS[name].effect == "no step"}


def starting_from(model: Model, learner: Learner) -> Settings:
    """The learner's settings with `model` as their start, so that Reset and Compare keep it."""
    if learner.rule.learns_slope:
        return learner.settings.changed(slope=slope_of(model))
    if model.size > MOST_GIVEN:
        return learner.settings
    return learner.settings.changed(start=learner.allowed(model))


def _is_reordered(old: Segment, examples: Examples) -> bool:
    """Whether the classes that a given start was meant for are now in another order."""
    before, after = old.data.class_ids, examples.data.class_ids
    fits = not reason_start_does_not_fit(old.learner) and not old.learner.rule.learns_slope
    return fits and before != after and set(before) == set(after)


def _adapted(model: Model, old: Segment, learner: Learner) -> tuple[Model, ClassPlanes]:
    """A model of the `old` segment's classes, fitted to the learner's, and the planes to keep.

    A class keeps its plane, even while it is switched off. A new class gets zeros.
    """
    if learner.rule.learns_slope:
        return model, {}
    old_ids, new_ids, table = old.data.class_ids, learner.data.class_ids, learner.examples.table
    planes = np.column_stack([model.weights, model.centred.bias])
    zeros = np.zeros(planes.shape[1])
    if len(old_ids) == 2 and len(planes) == 1:
        # If this one plane was made of two, they come back, with what it has learnt since.
        first, second = (old.kept_planes.get(class_id, zeros) for class_id in old_ids)
        learnt = planes[0] - (second - first) / 2
        planes = np.array([first - learnt, second + learnt])
    by_id = old.kept_planes | dict(zip(old_ids, planes, strict=False))
    known = {class_id: by_id[class_id] for class_id in table.class_ids if class_id in by_id}
    kept = known if table.switched_off & known.keys() else {}
    if old_ids == new_ids:
        return model, kept
    planes = np.array([by_id.get(class_id, zeros) for class_id in new_ids] or [zeros])
    if len(planes) > learner.plane_count:
        planes = (planes[1:] - planes[:1]) / 2
    bias = planes[:, -1] + blank_model(learner).midpoint
    return Model(planes[:, :-1], bias, feature_map=model.feature_map), kept

"""What the window shows of one step, worked out once so that every panel agrees."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from linclass_gui.base.errors import DivergedError
from linclass_gui.core.model import Model
from linclass_gui.core.update import Update
from linclass_gui.runs.curve import Curve
from linclass_gui.runs.epochs import score_of
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.metrics import Score, is_large, score
from linclass_gui.runs.run import Run
from linclass_gui.teaching import practice

Stop = Literal["finished", "converged", "diverged", "no mistakes", "arrived"]
DIVERGING_SIZE = 1e6  # weights of this size are on their way to diverging


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One run at one step, with its last update, its score and its loss curve."""

    run: Run
    update: Update | None = None  # the step that led here
    score: Score | None = None
    curve: Curve = field(default_factory=Curve)
    upcoming: Update | None = None  # the next step that changes a weight, for practice
    stop: Stop | None = None  # why the worker went no further

    @classmethod
    def of(cls, run: Run, quick: bool = False) -> "Snapshot":
        """Work out all of it, training if need be. `quick` scores only a sample of a large set.

        A run that diverges on the way is shown at its last good step.
        """
        run.history.complete_curve(run.segment)  # first, as it passes through the steps
        try:
            run.trained_to(max(0, run.steps - 1))  # The update needs it, and it is on the way.
            if run.model.lengths.max() > DIVERGING_SIZE and not run.learner.reason_disabled:
                run.at(run.steps + 1).update_at(run.steps + 1)  # The next step may diverge.
        except DivergedError as error:
            last = replace(run, steps=error.step - 1, reached=error.step - 1)
            return replace(cls._measured(last, quick), stop="diverged")
        return cls._measured(run, quick)

    @classmethod
    def _measured(cls, run: Run, quick: bool) -> "Snapshot":
        update = run.update_at(run.steps) if _follows_from_its_step(run) else None
        segment, curve = run.segment, run.curve  # The curve is whole only once that has trained.
        if not segment.learner.reason_disabled:
            curve = curve.with_row(Curve.at(segment, run.model, run.steps))
        curve = curve.without_test() if run.hide_test else curve
        return cls(run, update, score_of(run, quick), curve)

    def scored_in_full(self) -> "Snapshot":
        """This snapshot with every row scored, if only a sample of them was."""
        if not (self.score and self.score.sampled):
            return self
        return replace(self, score=score_of(self.run))

    def with_upcoming(self) -> "Snapshot":
        """This snapshot with the next step worked out, for a practice question."""
        if practice.reason_disabled(self.run):
            return self
        try:
            return replace(self, upcoming=practice.next_change(self.run))
        except DivergedError:
            return self

    def edited_to(self, run: Run) -> "Snapshot":
        """What to show at once after an edit, until the worker has done the arithmetic."""
        if run.steps != self.run.steps:
            return Snapshot(run)
        old, new = self.run.segment, run.segment
        alike = (old.examples.features, old.data.class_ids) == (
            new.examples.features,
            new.data.class_ids,
        )
        update = self.update if _follows_from_its_step(run) else None
        return Snapshot(run, update, self.score if alike else None, self.curve)

    @property
    def model(self) -> Model:
        return self.run.model

    @cached_property
    def wrong_before_and_after(self) -> tuple[int, int] | None:
        """How many training rows were wrong before the step, and after. None for a large set."""
        run, update = self.run, self.update
        if not (update and self.score and update.learner.examples is run.examples):
            return None
        if is_large(run.examples) or self.is_diverging:
            return None
        old = update.old_model.with_confidence(run.confidence).with_threshold(run.model.threshold)
        before = score(run.learner, old, run.steps - 1)
        if before is None:
            return None
        return len(before.training.mistakes), len(self.score.training.mistakes)

    @property
    def is_diverging(self) -> bool:
        """Whether training has diverged, or has made weights so large that it is about to."""
        run = self.run
        if self.stop == "diverged":
            return True
        if not run.steps or (run.segment.by_hand and run.steps == run.segment.first_step):
            return False
        return bool(
            abs(run.learner.parameters_of(run.model, run.learner.scaling).flat()).max()
            > DIVERGING_SIZE
        )

    @property
    def converged(self) -> bool:
        """Whether a whole epoch has gone by with these points and settings, and changed nothing."""
        segment = self.run.segment
        if self.update is None or self.run.steps == segment.first_step:
            return False
        return segment.whole_epoch_after(self.update.last_change) <= self.run.steps


def _follows_from_its_step(run: Run) -> bool:
    """Whether the model is what the last step left. An edit since then may have replaced it."""
    segment = run.segment
    if run.steps == 0 or run.steps > segment.first_step:
        return run.steps > 0
    before = run.segment_at(run.steps - 1).examples
    return not segment.by_hand and before.shown.class_ids == segment.examples.shown.class_ids


@dataclass(frozen=True, eq=False)
class Frame:
    """A snapshot of every run of an experiment, each after the same number of samples."""

    snapshots: tuple[Snapshot, ...]
    focus: int = 0
    varied: str = ""

    @classmethod
    def pending(cls, experiment: Experiment) -> "Frame":
        """A frame of the runs alone, before the worker has scored them."""
        return cls(tuple(map(Snapshot, experiment.runs)), experiment.focus, experiment.varied)

    @classmethod
    def of(cls, experiment: Experiment, quick: bool = False) -> "Frame":
        """Work out every snapshot. `quick` scores only a sample of a large set."""
        snapshots = tuple(Snapshot.of(run, quick) for run in experiment.runs)
        return cls(snapshots, experiment.focus, experiment.varied)

    @cached_property
    def experiment(self) -> Experiment:
        return Experiment(
            tuple(snapshot.run for snapshot in self.snapshots), self.focus, self.varied
        )

    @property
    def setup(self) -> object:
        """A value that is equal for two frames if they differ only in their step."""
        runs = [(each.run.segment, each.run.settings) for each in self.snapshots]
        return runs, self.focus, self.varied

    @property
    def snapshot(self) -> Snapshot:
        """The snapshot of the run in focus."""
        return self.snapshots[self.focus]

    @property
    def run(self) -> Run:
        return self.snapshot.run

    def refocused(self) -> "Frame":
        """This frame with the focus on the run whose steps the player counts: no diverged one."""
        diverged = [index for index, each in enumerate(self.snapshots) if each.stop == "diverged"]
        return replace(self, focus=self.experiment.refocused(diverged).focus)

    def with_snapshot(self, snapshot: Snapshot) -> "Frame":
        """This frame with another snapshot for the run in focus."""
        before, after = self.snapshots[: self.focus], self.snapshots[self.focus + 1 :]
        return replace(self, snapshots=(*before, snapshot, *after))

    def edited_to(self, experiment: Experiment) -> "Frame":
        """What to show at once after an edit, until the worker has done the arithmetic."""
        if len(experiment.runs) != len(self.snapshots):
            return Frame.pending(experiment)
        pairs = zip(self.snapshots, experiment.runs, strict=True)
        snapshots = tuple(old.edited_to(run) for old, run in pairs)
        return Frame(snapshots, experiment.focus, experiment.varied)

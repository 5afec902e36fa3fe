"""A snapshot of every run of an experiment, all at the same place on its clock."""

from dataclasses import dataclass, replace
from functools import cached_property

from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.run import Run
from linclass_gui.ui.state.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Frame:
    snapshots: tuple[Snapshot, ...]
    focus: int = 0
    varied: str = ""

    @classmethod
    def pending(cls, experiment: Experiment) -> "Frame":
        """With nothing worked out yet."""
        return cls(tuple(map(Snapshot, experiment.runs)), experiment.focus, experiment.varied)

    @classmethod
    def of(cls, experiment: Experiment, quick: bool = False) -> "Frame":
        """Work it all out, which may mean training. `quick` scores a sample of a large set."""
        snapshots = tuple(Snapshot.of(run, quick) for run in experiment.runs)
        return cls(snapshots, experiment.focus, experiment.varied)

    @cached_property
    def experiment(self) -> Experiment:
        return Experiment(
            tuple(snapshot.run for snapshot in self.snapshots), self.focus, self.varied
        )

    @property
    def setup(self) -> object:
        """All but the step: it differs between two moments if points, settings or runs do."""
        runs = [(each.run.segment, each.run.settings) for each in self.snapshots]
        return runs, self.focus, self.varied

    @property
    def snapshot(self) -> Snapshot:
        """The snapshot of the run in focus."""
        return self.snapshots[self.focus]

    @property
    def run(self) -> Run:
        return self.snapshot.run

    def led(self) -> "Frame":
        """With the focus on a run that can keep time for all, and so has not diverged."""
        diverged = [index for index, each in enumerate(self.snapshots) if each.stop == "diverged"]
        return replace(self, focus=self.experiment.led(diverged).focus)

    def with_snapshot(self, snapshot: Snapshot) -> "Frame":
        """With another snapshot of the run in focus."""
        before, after = self.snapshots[: self.focus], self.snapshots[self.focus + 1 :]
        return replace(self, snapshots=(*before, snapshot, *after))

    def edited_to(self, experiment: Experiment) -> "Frame":
        """What to show at once after an edit, until the worker has done the arithmetic."""
        if len(experiment.runs) != len(self.snapshots):
            return Frame.pending(experiment)
        pairs = zip(self.snapshots, experiment.runs, strict=True)
        snapshots = tuple(old.edited_to(run) for old, run in pairs)
        return Frame(snapshots, experiment.focus, experiment.varied)

"""Runs that share their points and their test rows, and move together on a clock of samples."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from linclass_gui.learning.replay.run import Run


@dataclass(frozen=True, eq=False)
class Experiment:
    """One run is an experiment of one. The others keep up with the run that is in `focus`."""

    runs: tuple[Run, ...]
    focus: int = 0

    @classmethod
    def of(cls, run: Run) -> "Experiment":
        return cls((run,))

    @property
    def run(self) -> Run:
        return self.runs[self.focus]

    def at(self, step: int) -> "Experiment":
        """Move the run in focus to `step`, and the others as far as the same samples take them."""
        if len(self.runs) == 1:
            return replace(self, runs=(self.run.at(step),))
        samples = self.run.samples_by(step)
        runs = (run.at(step if run is self.run else run.step_by(samples)) for run in self.runs)
        return replace(self, runs=tuple(runs))

    def changed(self, change: Callable[[Run], Run]) -> "Experiment":
        """The experiment with the same `change` made to every run."""
        return replace(self, runs=tuple(map(change, self.runs)))

    def with_run(self, run: Run) -> "Experiment":
        """The experiment with another run in place of the one in focus."""
        return self.changed(lambda old: run if old is self.run else old)

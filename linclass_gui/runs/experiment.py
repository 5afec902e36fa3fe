"""Runs that share their points and their test rows, and move together on a clock of samples."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from linclass_gui.base.errors import DivergedError, LinclassError
from linclass_gui.core.examples import Examples
from linclass_gui.data.dataset import Dataset
from linclass_gui.runs.curve import Curve
from linclass_gui.runs.preparing import changed_settings, keeping_split
from linclass_gui.runs.run import Run

MOST_RUNS = 6


@dataclass(frozen=True, eq=False)
class Experiment:
    """Runs that move together, keeping up with the one in `focus`. There may be just one.

    Either they differ in the `varied` setting, or they are pinned: earlier runs whose settings stay
    as they are while those of the last run change.
    """

    runs: tuple[Run, ...]
    focus: int = 0
    varied: str = ""

    @classmethod
    def of(cls, run: Run) -> "Experiment":
        return cls((run,))

    @classmethod
    def varying(cls, run: Run, name: str, values: Sequence[Any]) -> "Experiment":
        """Fresh runs on the newest points of `run`, one for each of the `values` of a setting."""
        if not 2 <= len(values) <= MOST_RUNS:
            raise LinclassError(
                f"Compare from 2 to {MOST_RUNS} values, not {len(values)}. For more, sweep a range."
            )
        if len(set(values)) < len(values):
            raise LinclassError("Two of the values are the same.")
        changes = (keeping_split(run.settings, {name: value}) for value in values)
        each = (changed_settings(run.newest, run.settings, change) for change in changes)
        runs = tuple(
            replace(run.restarted(run.newest, settings), earlier=Curve()) for settings in each
        )
        own = (index for index, each in enumerate(runs) if each.settings == run.settings)
        return cls(runs, next(own, 0), name).refocused()

    def pinned(self) -> "Experiment":
        """With a copy of the run in focus at the end, whose settings are free to change."""
        if len(self.runs) == MOST_RUNS:
            raise LinclassError(f"No more than {MOST_RUNS} runs can be compared.")
        return Experiment((*self.runs, replace(self.run)), len(self.runs))

    @property
    def run(self) -> Run:
        return self.runs[self.focus]

    @property
    def is_comparison(self) -> bool:
        return len(self.runs) > 1

    @property
    def shares_points(self) -> bool:
        tables = (run.newest.table for run in self.runs)
        return len({(table.X.shape, table.class_ids, table.image_shape) for table in tables}) == 1

    @property
    def steps_taken(self) -> int:
        """The steps that all the runs have taken, whichever step they have been rewound to."""
        return sum(run.reached for run in self.runs)

    # The clock

    def at(self, step: int) -> "Experiment":
        """With the run in focus at `step`, and the others as far as the same samples take them."""
        leader = self.run.at(step)
        if not self.is_comparison:
            return replace(self, runs=(leader,))
        samples, (finished, place) = leader.samples_by(step), leader.position(step)
        rounds = max(1, -(-(finished + bool(place)) // leader.epochs))

        def follow(run: Run) -> Run:
            """The run after the same samples or, if it has fewer epochs, at its own end."""
            epochs = run.epochs if run.epochs < leader.epochs else rounds * run.epochs
            return run.at(min(run.step_by(samples), run.step_after(epochs)))

        runs = (
            leader if index == self.focus else follow(run) for index, run in enumerate(self.runs)
        )
        return replace(self, runs=tuple(runs))

    def refocused(self, stopped: Collection[int] = ()) -> "Experiment":
        """Put the focus on the run that the others can best keep up with.

        That is the longest, in the smallest batches, or beside pinned runs the last. A run that
        cannot train, or is one of the `stopped`, is chosen only if there is no other.
        """

        def preference(index: int) -> tuple[bool, bool, int, int, bool]:
            run = self.runs[index]
            can_go_on = index not in stopped and not run.learner.reason_disabled
            samples = run.epochs * len(run.examples.training_rows)
            is_free = not self.varied and index == len(self.runs) - 1
            return can_go_on, is_free, samples, -run.settings.batch_size, index == self.focus

        return replace(self, focus=max(range(len(self.runs)), key=preference))

    def train(self) -> list[int]:
        """Train each run up to its step. Gives those that get there without diverging."""
        arrived = []
        for index, run in enumerate(self.runs):
            with suppress(DivergedError):
                run.model_at(run.steps)
                arrived.append(index)
        return arrived

    # Edits

    def changed(self, change: Callable[[Run], Run]) -> "Experiment":
        """With the same `change` made to every run."""
        return replace(self, runs=tuple(map(change, self.runs)))

    def with_run(self, run: Run) -> "Experiment":
        """With another run in place of the one in focus."""
        return replace(self, runs=(*self.runs[: self.focus], run, *self.runs[self.focus + 1 :]))

    def with_points(
        self, change: Callable[[Dataset], Dataset], forced_row: int | None = None
    ) -> "Experiment":
        """With the same `change` made to every run's points. Runs that shared them still do."""
        edited = {
            old: Examples(change(old.table), old.features)
            for old in dict.fromkeys(run.newest for run in self.runs)
        }
        return self.changed(
            lambda run: run.edited(examples=edited[run.newest], forced_row=forced_row)
        )

    def with_settings(self, changes: dict[str, Any], restart: bool = False) -> "Experiment":
        """Change the settings that the runs share, or else those of the run in focus alone.

        If any run would train differently, they all go back to the start, for a fair race.
        """
        if self.varied in changes and len(changes) > 1:  # A preset leaves the varied setting alone.
            changes = {name: value for name, value in changes.items() if name != self.varied}
        is_shared = bool(self.varied) and self.varied not in changes
        if self.is_comparison and not is_shared:
            changes = keeping_split(self.run.settings, changes)

        def change(run: Run, afresh: bool) -> Run:
            settings = changed_settings(run.newest, run.settings, changes)
            if is_shared:  # A new rule brings its own rate, unless the rate is what varies.
                settings = settings.changed(**{self.varied: vars(run.settings)[self.varied]})
            return run.restarted(run.newest, settings) if afresh else run.with_settings(settings)

        if is_shared:
            restart |= any(change(run, False).segment is not run.segment for run in self.runs)
        if is_shared or not self.is_comparison:
            return self.changed(lambda run: change(run, restart))
        changed = change(self.run, restart)
        if changed.segment is self.run.segment:
            return self.with_run(changed)
        return self.changed(_at_its_start).with_run(
            replace(change(self.run, True), earlier=Curve())
        )


def _at_its_start(run: Run) -> Run:
    """The run at step 0. One that was edited starts afresh, with its newest points and settings."""
    if len(run.segments) == 1:
        return run.at(0)
    return run.restarted(run.newest, run.newest_settings)

"""Begin and end comparisons and sweeps, and choose the run to look at alone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from linclass_gui.analysis.findings import Finding, Remedy
from linclass_gui.analysis.sweep import Plan, Sweep, sweep
from linclass_gui.base.numerals import counted
from linclass_gui.files.catalogue import VIEWS
from linclass_gui.files.view import View
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.preparing import changed_settings, keeping_split
from linclass_gui.session.document import Document
from linclass_gui.session.jobs import Jobs
from linclass_gui.session.notices import Notices, refusable
from linclass_gui.session.player import Player
from linclass_gui.session.run_names import run_names


class Comparer:
    """The user's commands for comparing runs and for sweeps."""

    def __init__(self, document: Document, notices: Notices, player: Player, jobs: Jobs) -> None:
        self.document, self.notices, self._player, self._jobs = document, notices, player, jobs
        document.opened.connect(partial(jobs.cancel, "sweep"))

    # Comparing

    @refusable
    def vary(self, name: str, values: Sequence[Any], then_run: bool = False) -> None:
        """Replace the runs with one for each of the `values` of a setting."""
        experiment = Experiment.varying(self.document.to_adjust.run, name, values)
        view = self._comparing_view
        if experiment.run.planned_steps > 2 * self.document.run.planned_steps:
            view = replace(view, speed=View.suited_to(experiment.run).speed)
        self.document.edit(experiment, view)
        if then_run:
            self._player.play()

    @refusable
    def pin(self) -> None:
        """Keep the run as it is, beside a copy whose settings the controls change."""
        experiment = self.document.to_adjust.pinned()
        self.document.edit(experiment, self._comparing_view, handmade=True)
        text = "The run is pinned. Now change any setting on the left, and press Run to compare."
        self.notices.tell(Finding(text, "info"))

    def stop(self) -> None:
        """Keep the run that the controls show, and drop the others."""
        experiment = self.document.to_adjust
        self.document.edit(Experiment.of(experiment.run))
        kept = run_names(experiment)[experiment.focus]
        text = f"This run was kept: {kept}. To keep another, undo and double-click that one first."
        self.notices.tell(Finding(text, "info", (Remedy(action="undo"),)))

    def look_at(self, index: int) -> None:
        """Show one run alone. The others go on training with it, out of sight."""
        frame = replace(self.document.frame, focus=index)
        self.document.show(frame, self._view(View.suited_to(frame.run).name))
        self._player.pause()

    @property
    def _comparing_view(self) -> View:
        name = self.document.view.name
        return self._view(name if VIEWS[name].compares else "compare")

    def _view(self, name: str) -> View:
        return replace(self.document.view, name=name, pane="")

    # Sweeping

    @refusable
    def start_sweep(self, vary: dict[str, tuple], repeats: int, folds: int) -> None:
        run = self.document.to_adjust.run
        plan = Plan(run.newest, run.newest_settings, vary, repeats, folds)
        self.notices.dismiss()
        title = f"Training {counted(plan.count, 'run')}…"
        self._jobs.start("sweep", partial(sweep, plan), self._keep_sweep, title)

    @property
    def sweep(self) -> Sweep | None:
        return self.document.view.sweep

    def _keep_sweep(self, result: Sweep) -> None:
        """It is saved with the run, so a saved run now has something new to save."""
        self.document.revision = self.document.revision._replace(any_edit=object())
        self.document.change_view(sweep=result)

    @refusable
    def open_swept(self, place: tuple[int, ...]) -> None:
        """Train the settings of one cell of the sweep, on the present points."""
        assert self.sweep
        plan, run = self.sweep.plan, self.document.run
        chosen = {
            name: values[index]
            for (name, values), index in zip(plan.vary.items(), place, strict=True)
        }
        chosen = keeping_split(plan.settings, chosen)
        chosen["hide_test"] = run.hide_test
        run = run.restarted(run.newest, changed_settings(run.newest, plan.settings, chosen))
        self.document.edit(Experiment.of(run), self._view(View.suited_to(run).name))
        self._player.seek(run.planned_steps)
        text = "This is that run, trained on all the training points."
        self.notices.tell(Finding(text, "info", (Remedy(action="view sweep"),)))

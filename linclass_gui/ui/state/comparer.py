"""Begin and end comparisons and sweeps, and choose the run to look at alone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from linclass_gui.errors import LinclassError
from linclass_gui.files.view import View
from linclass_gui.learning.analysis.findings import Finding, Remedy
from linclass_gui.learning.analysis.sweep import Plan, Sweep, sweep
from linclass_gui.learning.replay.experiment import Experiment
from linclass_gui.learning.replay.training import changed_settings, keeping_split
from linclass_gui.numerals import counted
from linclass_gui.ui.state.document import Document
from linclass_gui.ui.state.jobs import Jobs
from linclass_gui.ui.state.notices import Notices
from linclass_gui.ui.state.player import Player
from linclass_gui.ui.state.run_names import run_names


class Comparer(QObject):
    swept = Signal()

    def __init__(self, document: Document, notices: Notices, player: Player, jobs: Jobs) -> None:
        super().__init__(document)
        self._document, self._notices, self._player, self._jobs = document, notices, player, jobs
        self.sweep: Sweep | None = None
        document.opened.connect(self._forget_sweep)

    # Comparing

    def vary(self, name: str, values: Sequence[Any], then_run: bool = False) -> None:
        try:
            experiment = Experiment.varying(self._document.to_adjust.run, name, values)
        except LinclassError as error:
            self._notices.tell(str(error))
            return
        view = self._view("compare")
        if experiment.run.planned_steps > 2 * self._document.run.planned_steps:
            view = replace(view, speed=View.suited_to(experiment.run).speed)
        self._document.edit("Compare", experiment, view)
        if then_run:
            self._player.play()

    def pin(self) -> None:
        try:
            experiment = self._document.to_adjust.pinned()
        except LinclassError as error:
            self._notices.tell(str(error))
            return
        self._document.edit("Pin the run", experiment, self._view("compare"))
        text = "The run is pinned. Now change any setting on the left, and press Run to compare."
        self._notices.tell(Finding(text, "info"))

    def stop(self) -> None:
        """Keep the run that the controls show, and drop the others."""
        experiment = self._document.to_adjust
        self._document.edit("Stop comparing", Experiment.of(experiment.run))
        kept = run_names(experiment)[experiment.focus]
        text = f"This run was kept: {kept}. To keep another, undo and double-click that one first."
        self._notices.tell(Finding(text, "info", (Remedy(action="undo"),)))

    def look_at(self, index: int) -> None:
        """Show one run alone. The others keep up with it, out of sight."""
        moment = replace(self._document.moment, focus=index)
        self._document.show(moment, self._view(View.suited_to(moment.run).name))
        self._player.pause()

    def _view(self, name: str) -> View:
        return replace(self._document.view, name=name, pane="")

    # Sweeping

    def start_sweep(self, vary: dict[str, tuple], repeats: int, folds: int) -> None:
        run = self._document.to_adjust.run
        try:
            plan = Plan(run.newest, run.newest_settings, vary, repeats, folds)
        except LinclassError as error:
            self._notices.tell(str(error))
            return
        self._notices.dismiss()
        title = f"Training {counted(plan.count, 'run')}…"
        self._jobs.start("sweep", partial(sweep, plan), self.show_sweep, title)

    def show_sweep(self, result: Sweep | None) -> None:
        self.sweep = result
        self.swept.emit()

    def open_swept(self, place: tuple[int, ...]) -> None:
        """Train the settings at a place in the sweep, on the present points."""
        assert self.sweep
        plan, run = self.sweep.plan, self._document.run
        chosen = {
            name: values[index]
            for (name, values), index in zip(plan.vary.items(), place, strict=True)
        }
        chosen = keeping_split(plan.settings, chosen)
        try:
            run = run.restarted(run.newest, changed_settings(run.newest, plan.settings, chosen))
        except LinclassError as error:  # The classes may have changed since.
            self._notices.tell(str(error))
            return
        self._document.edit(
            "Open a swept run", Experiment.of(run), self._view(View.suited_to(run).name)
        )
        self._player.seek(run.planned_steps)
        text = "This is that run, trained on all the training points."
        self._notices.tell(Finding(text, "info", (Remedy(action="view sweep"),)))

    def _forget_sweep(self) -> None:
        self._jobs.cancel("sweep")
        self.show_sweep(None)

"""Begin and end comparisons and sweeps, and choose the run to look at alone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from linclass_gui.analysis.findings import Finding, Remedy
from linclass_gui.analysis.landscape import reason_not_mapped
from linclass_gui.analysis.optimum import CONVEX
from linclass_gui.analysis.sweep import Plan, Sweep, sweep
from linclass_gui.base.numerals import counted, round_number
from linclass_gui.core.rules import SIGMOID_SQUARED
from linclass_gui.files.catalogue import VIEWS
from linclass_gui.files.view import View
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.metrics import evenly_sampled
from linclass_gui.runs.preparing import changed_settings, keeping_split
from linclass_gui.runs.run import Run
from linclass_gui.session.document import Document
from linclass_gui.session.jobs import Jobs
from linclass_gui.session.notices import Notices, refusable
from linclass_gui.session.player import Player
from linclass_gui.session.run_names import run_names, setting_name, values_to_compare


def usual_values(name: str, run: Run, as_paths: bool) -> tuple[Any, ...]:
    """Values worth comparing. The rates are too small, about right and too large."""
    settings, rule = run.settings, run.learner.rule
    if name == "targets" and rule is not SIGMOID_SQUARED:  # which cannot reach −1
        return (0.0, 1.0), (-1.0, 1.0)
    if name == "bias" and settings.is_given_problem:
        return True, "fixed"
    if name != "lr":
        return values_to_compare(name)
    if _descends_smoothly(run) and rule in CONVEX and settings.optimizer == "sgd":
        # Least squares diverges above 2 ÷ its greatest curvature. The other losses flatten out.
        rows = run.examples.training_rows
        x = run.learner.inputs(evenly_sampled(rows, 300))
        curvature = np.linalg.norm(np.column_stack([x, np.ones(len(x))]), 2) ** 2 / len(x)
        curvature *= len(rows) if settings.reduction == "sum" else 1
        small, right, large = np.divide((0.2, 1.5, 2) if rule.unbounded else (1, 12, 55), curvature)
        return round_number(small), float(f"{right:.1g}"), float(f"{large:.2g}")
    if as_paths and rule.probabilities:  # The usual rate finds a good line, but not the optimum.
        return tuple(round_number(settings.lr * times) for times in (0.1, 2.5, 50))
    return round_number(settings.lr / 10), settings.lr, round_number(settings.lr * 20)


def _descends_smoothly(run: Run) -> bool:
    """Whether every step goes down the same map of the loss."""
    return run.is_full_batch and not (run.settings.hidden or reason_not_mapped(run))


def _at_the_chosen_rate(old: Experiment, varied: str, run: Run) -> Run:
    """A new rule or optimiser brings its own rate, but not where the `old` runs have settled it."""
    rates = {vars(each.settings)[varied]: each.settings.lr for each in old.runs}
    rate = run.settings.lr
    if old.varied == varied:
        shared = old.run.settings.lr if len(set(rates.values())) == 1 else rate
        rate = rates.get(vars(run.settings)[varied], shared)
    elif varied == "optimizer" and old.run.settings.optimizer == "sgd" and _descends_smoothly(run):
        rate = old.run.settings.lr  # With no noise to add up, momentum needs no lower one.
    return run.restarted(run.newest, run.settings.changed(lr=rate))


class Comparer:
    """The user's commands for comparing runs and for sweeps."""

    def __init__(self, document: Document, notices: Notices, player: Player, jobs: Jobs) -> None:
        self.document, self.notices, self._player, self._jobs = document, notices, player, jobs
        document.opened.connect(partial(jobs.cancel, "sweep"))

    # Comparing

    @refusable
    def vary(self, name: str, values: Sequence[Any] = (), then_run: bool = False) -> None:
        """Replace the runs with one for each of a setting's `values`, or of its usual ones."""
        old = self.document.to_adjust
        values = values or usual_values(name, old.run, self.document.view.name == "descent")
        experiment = Experiment.varying(old.run, name, values)
        if name in ("optimizer", "rule"):
            experiment = experiment.changed(partial(_at_the_chosen_rate, old, name))
        view = self._comparing_view
        if experiment.run.planned_steps > 2 * self.document.run.planned_steps:
            view = replace(view, speed=View.suited_to(experiment.run).speed)
        self.document.edit(experiment, view)
        if then_run:
            self._player.play()

    def ask(self, name: str) -> None:
        """Compare the usual values of a setting."""
        if name == "optimizer" and not reason_not_mapped(self.document.run):
            self.document.change_view(name="descent")  # They differ in their paths, not lines.
        # A map would stay blank while playing took all the time, so there the user presses Run.
        self.vary(name, then_run=self.document.view.name != "descent")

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
        named = " and ".join(setting_name(*each) for each in chosen.items())
        chosen = keeping_split(plan.settings, chosen)
        chosen["hide_test"] = run.hide_test
        run = run.restarted(run.newest, changed_settings(run.newest, plan.settings, chosen))
        self.document.edit(Experiment.of(run), self._view(View.suited_to(run).name))
        self._player.seek(run.planned_steps)
        text = f"This is the run with {named}{', trained on every fold' if plan.folds else ''}."
        remedies = [Remedy(action="view sweep")]
        if run.hide_test and len(run.examples.test_rows):
            text += " If that is your final choice, report its test score."
            remedies.append(Remedy({"hide_test": False}))
        self.notices.tell(Finding(text, "info", tuple(remedies)))

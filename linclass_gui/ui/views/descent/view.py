"""A map for each loss that the runs on show descend, with a note on what it leaves out."""

from collections.abc import Hashable

from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from linclass_gui.analysis.landscape import Landscape, reason_not_mapped
from linclass_gui.analysis.optimum import loss_key, penalties
from linclass_gui.base.numerals import counted, fixed, short
from linclass_gui.data.names import abridged, listed
from linclass_gui.runs.run import Run
from linclass_gui.session.run_names import comparison_sentence, run_names
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.legend import LegendEntry, LineStyle
from linclass_gui.ui.theme import is_figure
from linclass_gui.ui.views.descent.plot import DescentPlot
from linclass_gui.ui.widgets.basics import boxed, button, column, label, plain_button, row
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Note
from linclass_gui.ui.widgets.vary_form import VaryForm

MOST_HELD_NAMED = 4


class DescentView(Observer):
    """Runs that differ only in how they descend share a map. Other runs get one each."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.optima.changed)
        self.form, self._title = VaryForm(session), Note("Title", bold=True)
        self._title.set_lines(1.2)
        self.plots: list[DescentPlot] = []
        self.captions: list[Note] = []
        self._cells: list[QWidget] = []
        self._grid, self._count = QGridLayout(), 0
        self.picture = boxed(column(self._title, self._grid, spacing=0, shares=(0, 1)))
        tip = "Open Long blobs, whose loss has a lowest point"
        self._bowl = plain_button("Open a bowl", tip, self._open_a_bowl)
        names = () if is_figure() else ("lr", "optimizer", "standardize")
        offers = (button(session.actions[f"compare {name}"]) for name in names)
        self._offers = boxed(row(label("Compare"), *offers, None, self._bowl, spacing=4))
        self.setLayout(column(self._offers, self.form, self.picture, shares=(0, 0, 1)))
        self.document.opened.connect(self._refit)
        self._awaits_bowl = False
        self.document.opened.connect(self._stay_for_the_bowl)
        self.document.fitted.connect(self._refit)

    def refresh(self) -> None:
        document, groups = self.document, self._groups()
        self.form.setVisible(document.shows_all_runs and not self.selection.presenting)
        is_busy = self.selection.presenting or self.session.lesson_flow.page or is_figure()
        self._offers.setVisible(not (document.shows_all_runs or is_busy))
        self._title.setVisible(is_figure() and document.shows_all_runs)
        if self._title.isVisible():
            self._title.present(comparison_sentence(document.experiment))
        self._lay_out(len(groups))
        for plot, caption, indices in zip(self.plots, self.captions, groups, strict=False):
            caption.set_lines(2 if is_figure() and len(groups) == 1 else 3)
            caption.present(self._present(plot, indices), muted=not is_figure())

    def _groups(self) -> list[list[int]]:
        """The runs that share each map. A network's map is of its own hidden layers."""
        groups: dict[Hashable, list[int]] = {}
        for index, run in enumerate(self.document.experiment.runs):
            key = run.examples, loss_key(run.learner, run.segment.start)
            groups.setdefault(index if run.settings.hidden else key, []).append(index)
        return list(groups.values())

    def _lay_out(self, count: int) -> None:
        if count == self._count:
            return
        self._count = count
        while len(self.plots) < count:
            self.plots.append(DescentPlot(self.session, len(self.plots)))
            self.captions.append(Note("About the map"))
            self._cells.append(boxed(column(self.plots[-1], self.captions[-1], spacing=0)))
            self._cells[-1].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for index, cell in enumerate(self._cells):
            self._grid.removeWidget(cell)
            if index < count:
                self._grid.addWidget(cell, *divmod(index, 2 if count == 4 else 3))
            else:
                self.plots[index].present(None, [])
            cell.setVisible(index < count)

    def _present(self, plot: DescentPlot, indices: list[int]) -> str:
        """Fill a plot, and give the words to put under it."""
        experiment, chosen = self.document.experiment, self.document.view["parameters"]
        run = experiment.runs[experiment.focus if experiment.focus in indices else indices[0]]
        reason = reason_not_mapped(run)
        if reason or (optimum := self.session.optima.of(run)) is None:
            plot.present(None, indices)
            plot.set_heading("")
            return reason or "Finding the optimum…"
        count = run.learner.plane_count * len(run.learner.symbols)
        chosen = chosen if max(chosen) < count else (0, 1)
        landscape = Landscape(run, chosen, optimum.model, self.document.notation)
        plot.present(landscape, indices)
        names = run_names(experiment) if len(indices) > 1 else []
        if is_figure():  # It has no chart to give the step, and no table to be the key.
            key = [LegendEntry(names[i], LineStyle.of_run(i)) for i in indices if names]
            plot.set_heading(_heading(landscape) + _how_far(plot.runs), key)
        else:
            plot.set_heading(_heading(landscape))
        self._bowl.setVisible(bool(optimum.reason))
        if optimum.reason:
            return f"{optimum.reason} {_what_is_held(landscape)}"
        if all(landscape.is_another_optimum(each.model) for each in plot.runs):
            held = _what_is_held(landscape)
            return f"The loss is as low here as at the star: there is more than one optimum. {held}"
        distances = [short(landscape.distance(each.model), 2) for each in plot.runs]
        if names:
            distances = [f"{far} ({names[i]})" for far, i in zip(distances, indices, strict=True)]
        return f"Distance from the optimum: {', '.join(distances)}. {_what_is_held(landscape)}"

    def _open_a_bowl(self) -> None:
        self._awaits_bowl = True
        self.session.actions["dataset long"].trigger()

    def _stay_for_the_bowl(self) -> None:
        if self._awaits_bowl and self.document.table.name == "long":
            self.document.change_view(name="descent")
        self._awaits_bowl = False

    def _refit(self) -> None:
        for plot in self.plots:
            plot.present(None, [])
        self._follow()


def _heading(landscape: Landscape) -> str:
    learner, rows = landscape.learner, len(landscape.rows)
    text = "The loss plus penalties" if any(penalties(learner)) else "The loss"
    text += f" of {rows:,} rows" if rows < len(learner.examples.training_rows) else ""
    return f"{text} with scaled features" if learner.is_scaled else text


def _how_far(runs: list[Run]) -> str:
    if len({run.steps for run in runs}) == 1:
        return f", and {counted(runs[0].steps, 'step')}"
    return f", and the steps on {max(run.samples_by(run.steps) for run in runs):,} samples"


def _what_is_held(landscape: Landscape) -> str:
    classes, others = [abridged(name) for name in landscape.run.data.class_names], landscape.others
    held = f"the other {len(others):,} parameters"
    if len(others) <= MOST_HELD_NAMED:
        held = listed(
            [f"{landscape.name(i, classes)} = {fixed(landscape.held.item(i), 2)}" for i in others]
        )
    if landscape.run.settings.hidden:
        held = f"the hidden layers and {held}" if held else "the hidden layers"
    if not landscape.optimum:
        return f"The map holds {held}, as at this step." if held else ""
    aside = " A run lies off it, so its gradient may not point up it." if len(others) > 1 else ""
    return f"The map holds {held}, as at the optimum.{aside}" if held else ""

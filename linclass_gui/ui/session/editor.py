"""The user's changes of points, classes, settings and weights. Each can be undone."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import numpy as np

from linclass_gui.data import edits
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.generated import generate
from linclass_gui.errors import LinclassError
from linclass_gui.learning.analysis.findings import Finding
from linclass_gui.learning.examples import Examples
from linclass_gui.learning.model import Model
from linclass_gui.learning.replay.training import changed_settings
from linclass_gui.settings import number
from linclass_gui.ui.session.player import Player
from linclass_gui.ui.session.state import State

P = ParamSpec("P")


def refusable(
    change: Callable[Concatenate["Editor", P], None],
) -> Callable[Concatenate["Editor", P], None]:
    """Bad input becomes a notice, and the controls go back to what is true."""

    @wraps(change)
    def attempt(self: "Editor", /, *args: P.args, **kwargs: P.kwargs) -> None:
        try:
            change(self, *args, **kwargs)
        except LinclassError as error:
            self.state.tell(str(error))
            self.state.setup_changed.emit()

    return attempt


class Editor:
    """Rows are those of `run.data`, as the views show them. Classes are those of `state.table`.

    After a rewind the views may show older points. Every change is made to the newest ones all
    the same, so that none is lost.
    """

    def __init__(self, state: State, player: Player) -> None:
        self.state, self._player = state, player

    # Points

    @refusable
    def add_points(self, places: np.ndarray) -> None:
        """Add points (n, 2) on the view's axes, of the chosen class."""
        state, run, label = self.state, self.state.run, self._class(self.state.pen)
        table = edits.switch_class(self._table, label, on=True)
        if len(state.examples.features) > 2:  # The point must land in the slice that is shown.
            others = state.view.held_values(run)
        else:
            others = edits.typical_point(table, label) if table.X.shape[1] > 2 else np.zeros(1)
        points = np.zeros((len(places), table.X.shape[1])) + others
        table = edits.add_points(table, self._placed(points, places), label)
        # A run that has ended by itself would leave the point unnoticed, so it takes one step.
        ended = state.snapshot.converged or 0 < run.step_after(run.epochs) <= run.steps
        state.edit("Add points", run.edited(table=table, lead=len(table.y) - 1), handmade=True)
        if ended and not (self._player.running or state.in_gesture):
            self._player.step()

    @refusable
    def drag_point(self, row: int, place: np.ndarray) -> None:
        """The point is selected afterwards, which is how a drag keeps hold of it."""
        point, newest_row = self.state.examples.shown.X[[row]], self._row(row)
        self.move_point(row, self._placed(point, place[None])[0])
        self.state.select(np.flatnonzero(self.state.examples.table_rows == newest_row))

    @refusable
    def move_point(self, row: int, point: np.ndarray) -> None:
        self._change("Move a point", edits.move_point, self._row(row), point)

    def delete_points(self, rows: edits.Rows) -> None:
        self._change("Delete points", edits.delete_points, self._rows(rows))

    def clear(self) -> None:
        self._change("Clear", edits.delete_points, np.arange(len(self._table.y)))

    @refusable
    def relabel(self, rows: edits.Rows, label: int) -> None:
        self._change("Relabel", edits.relabel, self._rows(rows), self._class(label))

    def hold_out(self, rows: edits.Rows, is_test: bool) -> None:
        label = "Move to test" if is_test else "Move to training"
        self._change(label, edits.hold_out, self._rows(rows), is_test)

    @refusable
    def train_on(self, row: int) -> None:
        run, lead = self.state.run, self._row(row)
        if lead not in run.newest.table_rows[run.newest.training_rows]:
            raise LinclassError("That point is left out of training later in the run.")
        self.state.edit("Train on a point", run.edited(lead=lead))
        self._player.pause()
        self._player.step()

    # Classes

    def add_class(self) -> None:
        self._change("Add a class", edits.add_class)
        self.state.choose_pen(len(self.state.table.class_names) - 1)

    @refusable
    def rename_class(self, label: int, name: str) -> None:
        self._change("Rename a class", edits.rename_class, self._class(label), name)

    @refusable
    def switch_class(self, label: int, on: bool) -> None:
        title = f"Switch a class {'on' if on else 'off'}"
        self._change(title, edits.switch_class, self._class(label), on)

    @refusable
    def remove_class(self, label: int) -> None:
        self._change("Remove a class", edits.remove_class, self._class(label))

    # Learning

    @refusable
    def change_settings(self, restart: bool = False, **changes: Any) -> None:
        state, run = self.state, self.state.run
        settings = changed_settings(run.newest, run.settings, changes)
        if settings == run.settings and not restart:
            return
        changed = run.with_settings(settings)
        ran_away = state.snapshot.has_run_away and changed.segment is not run.segment
        if restart or ran_away:  # Weights that have run away are past mending.
            changed = run.restarted(run.newest, settings)
        state.edit("Change settings", changed)
        if ran_away:
            state.tell(Finding("The weights had run away, so this starts again at step 0.", "info"))

    def reset(self) -> None:
        """Back to step 0, with the newest points and settings even after a rewind."""
        run = self.state.run
        self._player.pause()
        self.state.edit("Reset", run.restarted(run.newest, run.at(run.reached).settings))

    def choose_features(self, axes: tuple[int, int], train_on_all: bool) -> None:
        state, run = self.state, self.state.run
        everything = range(len(state.table.feature_names))
        features = tuple(dict.fromkeys(everything if train_on_all else axes))
        box = state.view.box if axes == state.view.axes else None
        if features == state.examples.features:
            state.change_view(axes=axes, box=box)
        else:
            run = run.restarted(Examples(self._table, features), run.settings)
            state.edit("Choose features", run, replace(state.view, axes=axes, box=box))

    @refusable
    def regenerate(self, size: int, noise: float, seed: int) -> None:
        run, table = self.state.run, self._table
        fresh = generate(table.name, size, noise, seed)
        fresh = fresh.split(run.settings.test_share, run.settings.seed)
        table = edits.regenerated(table, generate(table.name, *table.recipe or ()), fresh)
        examples = Examples(table, run.newest.features)
        self.state.edit("Generate points", run.restarted(examples, run.settings))

    @refusable
    def set_model(self, model: Model) -> None:
        number(
            "size of a weight", float(np.abs(np.append(model.lengths, model.bias)).max()), high=1e30
        )
        self.state.edit("Set the weights", self.state.run.edited(model=model), handmade=True)

    @refusable
    def _change(self, label: str, change: Callable[..., Dataset], *arguments: Any) -> None:
        table = change(self._table, *arguments)
        self.state.edit(label, self.state.run.edited(table=table), handmade=True)

    # From what is shown to the newest points

    @property
    def _table(self) -> Dataset:
        return self.state.run.newest.table

    def _rows(self, rows: edits.Rows) -> np.ndarray:
        shown = self.state.examples
        return edits.same_rows(shown.table, shown.table_rows[rows], self._table)

    def _row(self, row: int) -> int:
        if not len(rows := self._rows(row)):
            raise LinclassError("That point was changed later in the run. Press End to edit it.")
        return int(rows[0])

    def _class(self, label: int) -> int:
        class_id = self.state.table.class_ids[label]
        if class_id not in self._table.class_ids:
            raise LinclassError("That class was removed later in the run. Undo brings it back.")
        return self._table.class_ids.index(class_id)

    def _placed(self, points: np.ndarray, places: np.ndarray) -> np.ndarray:
        view = self.state.view
        places = places.round() + 0.0 if view.snap else places
        points[:, view.axes[1]] = places[:, 1]
        points[:, view.axes[0]] = places[:, 0]  # It wins when one feature is on both axes.
        return points

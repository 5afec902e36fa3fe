"""The user's changes to points, classes, settings and weights. Each can be undone."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from linclass_gui.analysis.findings import Finding, Remedy
from linclass_gui.analysis.margin import seeks_widest_margin, usual_settings, widest_margin
from linclass_gui.base.checks import number
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted, short
from linclass_gui.base.settings import SHAPE, Settings, Split
from linclass_gui.core.examples import Examples
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.data import edits
from linclass_gui.data.builtin import generate
from linclass_gui.data.dataset import Dataset
from linclass_gui.files.view import View
from linclass_gui.runs.preparing import by_hand, changed_settings, usual_for
from linclass_gui.runs.run import Run, starting_from
from linclass_gui.session.document import Document
from linclass_gui.session.notices import Notices, refusable
from linclass_gui.session.player import Player
from linclass_gui.session.run_names import news_of_a_shape
from linclass_gui.session.selection import Selection

_IS_BY_HAND = (
    "By hand: no scaling, the listed order, {}, rate 1 and no test points. "
    "Points that you add or drag now snap to whole numbers."
)
_GOES_ON = Finding(
    "Training will go on from the present weights, with the new setting.",
    "info",
    (Remedy(action="reset"),),
)


class Editor:
    """Rows are those of `run.data`, as the views show them. Classes are those of `document.table`.

    After a rewind the views may show older points. Every change is made to the newest ones all
    the same, so that none is lost.
    """

    def __init__(
        self, document: Document, selection: Selection, notices: Notices, player: Player
    ) -> None:
        self.document, self.selection, self.notices = document, selection, notices
        self._player = player

    # Points

    def add_points(self, places: np.ndarray) -> None:
        """Add points (n, 2) on the view's axes, of the chosen class."""
        self._add(self._snapped(places))

    def add_typed_point(self, place: np.ndarray) -> None:
        """Add a point at exactly this place, select it, and bring it into view."""
        document, before = self.document, self.document.revision
        self._add(place[None])
        if document.revision != before:
            self.selection.select(np.arange(len(document.run.data.y))[-1:])
            if document.view.box and not document.view.box.contains(place):
                document.fit()

    @refusable
    def _add(self, places: np.ndarray) -> None:
        document, run = self.document, self.document.run
        label = self._class(self.selection.chosen_class)
        table = self._table
        if len(document.examples.features) > 2:  # The point must land in the slice that is shown.
            others = document.view.held_values(run)
        else:
            others = edits.typical_point(table, label) if table.X.shape[1] > 2 else np.zeros(1)
        points = np.zeros((len(places), table.X.shape[1])) + others
        points = self._placed(points, places)

        def add(old: Dataset) -> Dataset:
            return edits.add_points(edits.switch_class(old, label, on=True), points, label)

        added = document.experiment.with_points(add, forced_row=len(table.y) + len(points) - 1)
        document.edit(added, handmade=True)
        if not (self._player.running or self.notices.message or document.shows_all_runs):
            self._comment_on_new_point(points[-1])

    def _comment_on_new_point(self, point: np.ndarray) -> None:
        run = self.document.run
        if (
            run.steps
            and run.learner.classifies
            and not run.learner.reason_disabled
            and not self.document.in_gesture
        ):
            guess = run.model.predict(point[list(run.examples.features)])[0]
            side = "right" if guess == run.data.y[-1] else "wrong"
            text = f"The new point is on the {side} side. It is next: press Step to learn from it."
            self.notices.tell(Finding(text, "info"))

    @refusable
    def drag_point(self, row: int, place: np.ndarray) -> None:
        """Move a point to a `place` on the view's axes, and select it so that the drag keeps it."""
        point, newest_row = self.document.examples.shown.X[[row]], self._row(row)
        self.move_point(row, self._placed(point, self._snapped(place[None]))[0])
        self.selection.select(np.flatnonzero(self.document.examples.table_rows == newest_row))

    @refusable
    def move_point(self, row: int, point: np.ndarray) -> None:
        self._change(edits.move_point, self._row(row), point)

    def delete_points(self, rows: edits.Rows) -> None:
        self._change(edits.delete_points, self._rows(rows))

    def clear(self) -> None:
        self._change(edits.delete_points, np.arange(len(self._table.y)))

    @refusable
    def relabel(self, rows: edits.Rows, label: int) -> None:
        self._change(edits.relabel, self._rows(rows), self._class(label))

    @refusable
    def start_again_on(self, table: Dataset) -> None:
        """Restart with the same features and settings, on a table that has other rows."""
        examples = Examples(table, self.document.run.newest.features)
        self._edit(lambda run: run.restarted(examples, run.newest_settings))

    def move_to_set(self, rows: edits.Rows, index: int) -> None:
        self._change(edits.move_to_set, self._rows(rows), index)

    @refusable
    def train_on(self, row: int) -> None:
        """Take one step on this point, out of turn."""
        forced = self._row(row)
        for examples in (run.newest for run in self.document.experiment.runs):
            if forced not in examples.table_rows[examples.training_rows]:
                raise LinclassError("That point is left out of training later, or in another run.")
        self._edit(partial(Run.edited, forced_row=forced))
        self._player.pause()
        self._player.step()

    # Classes

    def add_class(self) -> None:
        self._change(edits.add_class)
        self.selection.choose_class(len(self.document.table.class_names) - 1)

    @refusable
    def rename_class(self, label: int, name: str) -> None:
        self._change(edits.rename_class, self._class(label), name)

    @refusable
    def switch_class(self, label: int, on: bool) -> None:
        self._change(edits.switch_class, self._class(label), on)

    @refusable
    def remove_class(self, label: int) -> None:
        self._change(edits.remove_class, self._class(label))

    @refusable
    def make_positive(self, label: int) -> None:
        """Swap the two classes that are trained on, if `label` is the first. The boundary stays."""
        if label == self.document.examples.table_classes[-1]:
            return
        name, newest = self.document.table.class_names[label], self._class(label)
        swapped = self.document.experiment.with_points(
            lambda table: edits.make_positive(table, newest)
        ).changed(lambda run: run.edited(settings=edits.with_offsets_swapped(run.settings)))
        self.document.edit(swapped, handmade=True)
        self.selection.choose_class(len(self.document.table.class_names) - 1)
        text = f"“{name}” is now the positive class: the threshold and the recall are about it."
        self.notices.tell(Finding(text, "info"))

    # Learning

    @refusable
    def change_settings(self, restart: bool = False, **changes: Any) -> None:
        """Apply the `changes`, going on from the present weights unless they need a new start."""
        experiment = self.document.to_adjust
        run, snapshots = experiment.run, self.document.frame.snapshots
        changing = (
            snapshots
            if experiment.varied and self.document.shows_all_runs
            else [snapshots[experiment.focus]]
        )
        changes = self._preset_kept(changes) | changes
        settings = changed_settings(run.newest, run.settings, changes)
        if settings == run.settings and not (restart or self.document.shows_all_runs):
            return
        alters_training = run.with_settings(settings).segment is not run.segment
        # No setting can bring diverging weights back.
        was_diverging = alters_training and any(each.is_diverging for each in changing)
        self.document.edit(experiment.with_settings(changes, restart or was_diverging))
        if settings.shape != run.settings.shape:  # It may take far more steps than the old one.
            suited, overlays = View.suited_to(self.document.run), self.document.view.overlays
            self.document.change_view(
                speed=suited.speed, overlays=overlays | suited.overlays & {"units"}
            )
            if news := news_of_a_shape(run.settings, settings, changes):
                self.notices.tell(self.notices.message or Finding(f"{news} Press Run.", "info"))
        if was_diverging:
            self.notices.tell(
                Finding("The weights had diverged, so this starts again at step 0.", "info")
            )
        elif alters_training and self.document.run.steps and not self._player.running:
            self.notices.tell(self.notices.message or _GOES_ON)

    def _preset_kept(self, changes: dict[str, Any]) -> dict[str, Any]:
        """The settings of By hand or Widest margin, which new units or features must not reset."""
        run = self.document.to_adjust.run
        is_preset = self.is_by_hand or self.seeks_widest_margin
        if not (is_preset and changes.keys() & SHAPE) or "hidden" in run.learner.unused_settings:
            return {}
        return {name: vars(run.settings)[name] for name in ("rule", "lr", "standardize", "epochs")}

    def change_setting(self, name: str, value: Any) -> None:
        self.change_settings(**{name: value})

    @property
    def is_by_hand(self) -> bool:
        """Whether the settings are those under which each step can be worked out on paper."""
        run = self.document.to_adjust.run
        preset = by_hand(run.settings)
        used = preset.keys() - run.learner.unused_settings.keys()
        used -= {"lr"} if run.settings.is_given_problem else set()  # Its rate is given too.
        return all(vars(run.settings)[name] == preset[name] for name in used)

    def set_by_hand(self, on: bool) -> None:
        """Start again with the settings for working on paper, or else with the usual ones."""
        settings = self.document.to_adjust.run.settings
        usual = vars(usual_for(self.document.run.newest, settings, settings.rule))
        preset = by_hand(self.document.to_adjust.run.settings)
        self.change_settings(restart=True, **{n: preset[n] if on else usual[n] for n in preset})
        self.document.change_view(snap=on)
        if on:
            start = "random weights, as a network needs" if settings.hidden else "zero weights"
            start = start if "start" in preset else "the given weights"
            self.notices.tell(Finding(_IS_BY_HAND.format(start), "info"))

    @property
    def seeks_widest_margin(self) -> bool:
        return seeks_widest_margin(self.document.to_adjust.run.settings)

    def set_widest_margin(self, on: bool) -> None:
        """Start again with hinge settings that find the widest margin, or with the usual ones."""
        run = self.document.to_adjust.run
        if on:
            changes = widest_margin(run.newest)
        else:
            changes = usual_settings(run.newest, run.settings, run.settings.rule)
        self.change_settings(restart=True, **changes)
        run = self.document.to_adjust.run
        self.document.change_view(speed=View.suited_to(run).speed)
        self.document.show_overlay("margins", on)
        if on:
            self.notices.tell(Finding(_widest_margin_in_words(run.settings), "info"))

    def reset(self) -> None:
        """Back to step 0, with the newest points and settings even after a rewind."""
        self._player.pause()
        self._edit(lambda run: run.restarted(run.newest, run.newest_settings))

    def choose_axes(self, axes: tuple[int, int]) -> None:
        """Plot other features. One that was not trained on replaces one that was plotted."""
        features = self.document.examples.features
        trained, old = set(features), set(self.document.view.axes)
        others = features if trained >= set(axes) else [*axes, *sorted(trained - old)]
        self.choose_features(axes, others if len(features) > 2 else ())

    @refusable
    def choose_features(self, axes: tuple[int, int], others: Iterable[int] = ()) -> None:
        """Plot the features `axes`, and train on those and any `others`."""
        document = self.document
        features = tuple(dict.fromkeys([*others, *axes]))
        box = document.view.box if axes == document.view.axes else None
        if features == document.examples.features:
            document.change_view(axes=axes, box=box)
        else:
            view = replace(document.view, axes=axes, box=box)
            shared = cache(lambda table: Examples(table, features))
            self._edit(
                lambda run: run.restarted(shared(run.newest.table), run.settings),
                view,
            )

    @refusable
    def regenerate(self, size: int, noise: float, seed: int) -> None:
        """Generate the set's points again. Those that the user added or changed stay."""

        @cache
        def regenerated(examples: Examples, split: Split) -> Examples:
            table = examples.table
            before = generate(table.name, *table.recipe or ())
            after = generate(table.name, size, noise, seed).split(*split)
            return Examples(edits.regenerated(table, before, after), examples.features)

        self._edit(
            lambda run: run.restarted(regenerated(run.newest, run.settings.split), run.settings),
        )
        view = self.document.view
        if view.box and not view.box.contains(self._table.X[:, list(view.axes)]).all():
            self.document.fit()

    @refusable
    def set_model(self, model: Model) -> None:
        """Go on from weights that the user has typed or dragged."""
        largest = max(float(np.abs(part).max()) for layer in model.all_layers for part in layer)
        number("size of a weight", largest, high=1e30)
        experiment = self.document.experiment.with_run(self.document.run.edited(model=model))
        self.document.edit(experiment, handmade=True)

    @refusable
    def start_from(self, model: Model, learner: Learner) -> None:
        """Go back to step 0, with one of a `learner`'s models as the start."""
        name = "slope" if learner.rule.learns_slope else "start"
        self.change_settings(restart=True, **{name: vars(starting_from(model, learner))[name]})

    @refusable
    def _change(self, change: Callable[..., Dataset], *arguments: Any) -> None:
        """Apply a function of `data.edits` to the newest points of every run."""
        edited = self.document.experiment.with_points(lambda table: change(table, *arguments))
        self.document.edit(edited, handmade=True)

    def _edit(self, change: Callable[[Run], Run], view: View | None = None) -> None:
        """Make the same change to every run of the experiment."""
        self.document.edit(self.document.experiment.changed(change), view)

    # From what is shown to the newest points

    @property
    def _table(self) -> Dataset:
        return self.document.run.newest.table

    def _rows(self, rows: edits.Rows) -> np.ndarray:
        shown = self.document.examples
        return edits.same_rows(shown.table, shown.table_rows[rows], self._table)

    def _row(self, row: int) -> int:
        if not len(rows := self._rows(row)):
            raise LinclassError("That point was changed later in the run. Press End to edit it.")
        return int(rows[0])

    def _class(self, label: int) -> int:
        class_id = self.document.table.class_ids[label]
        if class_id not in self._table.class_ids:
            raise LinclassError("That class was removed later in the run. Undo brings it back.")
        return self._table.class_ids.index(class_id)

    def _snapped(self, places: np.ndarray) -> np.ndarray:
        return places.round() + 0.0 if self.document.view.snap else places

    def _placed(self, points: np.ndarray, places: np.ndarray) -> np.ndarray:
        """The `points` with their plotted features set to the `places`."""
        view = self.document.view
        points[:, view.axes[1]] = places[:, 1]
        points[:, view.axes[0]] = places[:, 0]  # It wins when one feature is on both axes.
        return points


def _widest_margin_in_words(settings: Settings) -> str:
    scaled = ", on scaled features" if settings.standardize else ""
    return (
        f"Press Run. An L2 penalty of {short(settings.l2)} widens the margin, and the rate falls "
        f"from {short(settings.lr)} so that the line settles in "
        f"{counted(settings.epochs, 'epoch')}{scaled}."
    )

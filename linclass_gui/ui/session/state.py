"""The one owner of what changes in a window, with the undo stack. For the GUI thread only."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from linclass_gui.data.dataset import Dataset
from linclass_gui.files.opening import Opened
from linclass_gui.files.view import View
from linclass_gui.learning.analysis.findings import Finding
from linclass_gui.learning.examples import Examples
from linclass_gui.learning.explanation import Explanation
from linclass_gui.learning.replay.run import Run
from linclass_gui.learning.replay.segment import Segment
from linclass_gui.teaching.lessons import Lesson, Page
from linclass_gui.ui.session.snapshot import Snapshot

NO_ROWS = np.empty(0, int)
UNDO_BYTES = 256 * 2**20
_KEPT = Finding("Training goes on from this step, with the points as you last left them.", "info")


@dataclass(frozen=True, eq=False)
class Pointer:
    point: np.ndarray  # a value for each feature of the table
    row: int | None = None  # of `run.data`, when a data point is pointed at


class Revision(NamedTuple):
    """Tokens that are made anew at an edit, and come back with its undo."""

    any_edit: object
    handmade: object


@dataclass(eq=False)
class Origin:
    """Where the open work came from, and how much of it has been saved."""

    saved: Revision
    saved_steps: int
    path: Path | None = None  # where Save writes
    lesson: Lesson | None = None
    page: Page | None = None


class Version(NamedTuple):
    """The open work at one moment, which is all that Undo needs."""

    snapshot: Snapshot
    view: View
    revision: Revision
    origin: Origin

    @classmethod
    def of(
        cls, opened: Opened, lesson: Lesson | None = None, page: Page | None = None
    ) -> "Version":
        revision = Revision(object(), object())
        origin = Origin(revision, opened.run.reached, opened.path, lesson, page)
        return cls(Snapshot(opened.run), opened.view, revision, origin)

    @property
    def is_modified(self) -> bool:
        """Points and weights are always worth saving. Settings and training are, in a saved run."""
        origin = self.origin
        if origin.path:
            return self.revision != origin.saved or self.snapshot.run.reached > origin.saved_steps
        return self.revision.handmade is not origin.saved.handmade


class State(QObject):
    """Views and panels read it, listen to it, and ask it for changes."""

    opened = Signal()  # another dataset
    edited = Signal()  # the user replaced the run, so the worker must be told
    travelled = Signal()  # likewise, by undo or redo
    setup_changed = Signal()  # points, classes, settings or the view
    stepped = Signal()  # a new snapshot
    pointed = Signal()  # the pointer or the selection
    status_changed = Signal()  # notices, the tool or the class to draw
    fitted = Signal()  # the user wants to see all the points
    source_wanted = Signal(str)  # a panel asks for another dataset
    picture_dropped = Signal(object)  # a Path

    def __init__(self, parent: QObject, opened: Opened) -> None:
        super().__init__(parent)
        self.undo_stack = QUndoStack(self)
        self.tool, self.presenting = "add", False
        self._gesture_recorded = False
        self.open(Version.of(opened))

    @property
    def run(self) -> Run:
        return self.snapshot.run

    @property
    def examples(self) -> Examples:
        return self.run.examples

    @property
    def table(self) -> Dataset:
        return self.examples.table

    @property
    def version(self) -> Version:
        return Version(self.snapshot, self.view, self.revision, self.origin)

    def open(self, version: Version) -> None:
        """Start afresh with a run that has been trained up to its step."""
        self.set_aside: dict[tuple[Path, int], Version] = {}  # unsaved work on a lesson's pages
        self.undo_stack.clear()
        # An entry may hold a copy of the points.
        size = 3 * version.snapshot.run.newest.table.X.nbytes + 1
        self.undo_stack.setUndoLimit(min(1000, max(5, UNDO_BYTES // size)))
        self._adopt(version)

    def turn_to(self, version: Version) -> None:
        """Show another page of a lesson, undoably."""
        self.undo_stack.push(_Edit("Turn the page", self))
        self.swap_for(version)

    def swap_for(self, version: Version) -> None:
        """Work on the page that is left is set aside, until that page is shown again."""
        if self.origin.page and self.is_modified:
            self.set_aside[self.origin.page.place] = self.version
        if version.origin.page:
            self.set_aside.pop(version.origin.page.place, None)
        self._adopt(version)

    def _adopt(self, version: Version) -> None:
        self.snapshot, self.view, self.revision, self.origin = version
        self.pen = 0  # the class of the table that a click adds
        self.pointer: Pointer | None = None
        self.probe: np.ndarray | None = None  # the user's own image
        self.followed: int | None = None  # the plane to explain; None lets each point choose
        self._revealed: tuple[Segment, int] | None = None
        self.selection = NO_ROWS
        self.cell: tuple[bool, int, int] | None = None  # of the confusion matrix: test, true, guess
        self.message: Finding | None = None
        self.diagnosis: Finding | None = None
        self.in_gesture = False
        for signal in (self.opened, self.setup_changed, self.stepped, self.status_changed):
            signal.emit()

    def show(self, snapshot: Snapshot, view: View | None = None) -> None:
        old, new = self.run, snapshot.run
        self.snapshot, self.view = snapshot, view or self.view
        if old.segment.examples is not new.segment.examples:
            self._forget_stale_rows(old.data, new.data)
        if (self.followed or 0) >= len(new.segment.learner.plane_classes):
            self.followed = None
        if old.segment is not new.segment or old.confidence != new.confidence:
            self.diagnosis = None
        if old.segment is not new.segment or old.settings != new.settings or view:
            self.setup_changed.emit()
        self.stepped.emit()

    def edit(self, label: str, run: Run, view: View | None = None, handmade: bool = False) -> None:
        """Replace the run, undoably. All the edits of one gesture make one entry.

        Points and weights are `handmade`, and mere settings are not.
        """
        kept_later_points = self.examples.table is not self.run.newest.table
        if not (self.in_gesture and self._gesture_recorded):
            self.undo_stack.push(_Edit(label, self))
        self._gesture_recorded = True
        self.message = _KEPT if kept_later_points else None
        self.revision = Revision(object(), object() if handmade else self.revision.handmade)
        self.show(self.snapshot.edited_to(run), view)
        self.edited.emit()

    @property
    def is_modified(self) -> bool:
        return self.version.is_modified

    @property
    def has_unsaved_work(self) -> bool:
        return self.is_modified or bool(self.set_aside)

    def begin_gesture(self) -> None:
        """Training holds still until `end_gesture`, so that a gesture leaves one segment."""
        self.in_gesture, self._gesture_recorded = True, False

    def end_gesture(self) -> None:
        was_editing, self.in_gesture = self.in_gesture and self._gesture_recorded, False
        if was_editing:
            self.edited.emit()

    def change_view(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)
        self.setup_changed.emit()

    def fit(self) -> None:
        self.change_view(box=None)
        self.fitted.emit()

    def show_overlay(self, name: str, on: bool) -> None:
        overlays = self.view.overlays
        self.change_view(overlays=overlays | {name} if on else overlays - {name})

    def set_presenting(self, on: bool) -> None:
        self.presenting, self.tool = on, "add"
        self.setup_changed.emit()

    @property
    def is_asking(self) -> bool:
        """In practice, the next step is a question until the student has had it checked."""
        return self.view.practice and self._revealed != (self.run.segment, self.run.steps)

    def reveal(self, step: tuple[Segment, int] | None) -> None:
        self._revealed = step
        self.setup_changed.emit()

    def point_at(self, pointer: Pointer | None) -> None:
        self.pointer = pointer
        self.pointed.emit()

    @property
    def subject(self) -> tuple[str, Pointer]:
        """What the bars are about, and its title: the pointer, or else the next best point."""
        update, X = self.snapshot.update, self.examples.shown.X
        if self.pointer:
            return "Under the pointer", self.pointer
        if self.probe is not None:
            return "Your image", Pointer(self.probe)
        if len(self.selection) == 1:
            return "Selected point", Pointer(X[self.selection[0]], int(self.selection[0]))
        if update and update.examples is self.examples:
            return "Sample, after its step", Pointer(X[update.rows[0]], int(update.rows[0]))
        title = "The mean image" if self.table.image_shape else "At the points' mean"
        return title, Pointer(self.view.held_values(self.run))

    def try_image(self, pixels: np.ndarray | None) -> None:
        self.probe = pixels
        self.pointed.emit()

    def follow(self, plane: int | None) -> None:
        self.followed = plane
        self.setup_changed.emit()

    def plane_for(self, x: np.ndarray) -> int:
        """The plane that is followed, or else the one that wins at `x`."""
        if self.followed is None:
            return int(self.run.model.deciding.plane_scores(x).argmax())
        return self.followed

    def plane_to_explain(self, explanation: Explanation) -> int:
        """A step from before or after an edit may lack the plane that is followed."""
        if self.followed is None or self.followed >= len(explanation.update.plane_classes):
            return explanation.focus
        return self.followed

    def select(self, rows: np.ndarray = NO_ROWS, cell: tuple[bool, int, int] | None = None) -> None:
        self.selection, self.cell = rows, cell
        self.pointed.emit()

    @property
    def highlighted(self) -> np.ndarray:
        """The selected rows, or those that are in the chosen cell of the confusion matrix now."""
        score = self.snapshot.score
        if self.cell is None or score is None or score.examples is not self.examples:
            return self.selection
        is_test, truth, guess = self.cell
        tally = score.test if is_test else score.training
        return tally.rows[(tally.truth == truth) & (tally.predicted == guess)]

    def choose_pen(self, label: int) -> None:
        if 0 <= label < len(self.table.class_names):
            self.pen = label
            self.status_changed.emit()

    def choose_tool(self, tool: str) -> None:
        self.tool = tool
        self.status_changed.emit()

    def tell(self, message: Finding | str | None) -> None:
        """Show a notice until the next edit or step. Plain text is a warning."""
        self.message = Finding(message) if isinstance(message, str) else message
        self.status_changed.emit()

    def diagnose(self, finding: Finding | None) -> None:
        self.diagnosis = finding
        self.status_changed.emit()

    def _forget_stale_rows(self, old: Dataset, new: Dataset) -> None:
        self.pen = min(self.pen, len(self.table.class_names) - 1)
        if self.message and len(self.message.rows):
            self.message = None
        if old.class_ids != new.class_ids or len(old.y) != len(new.y):
            self.selection, self.cell = NO_ROWS, None
        if self.pointer:
            self.pointer = Pointer(self.pointer.point)


class _Edit(QUndoCommand):
    """Runs are frozen, so undo and redo both swap the present one for the one kept here."""

    def __init__(self, label: str, state: State) -> None:
        super().__init__(label)
        self._state, self._fresh = state, True
        self._kept = state.version

    def undo(self) -> None:
        state = self._state
        kept, self._kept = self._kept, state.version
        if kept.origin is not state.origin:
            state.swap_for(kept)
            return
        snapshot, view, state.revision, _ = kept
        state.message, state.in_gesture = None, False
        same_axes = view.axes == state.view.axes
        state.show(
            snapshot, None if same_axes else replace(state.view, axes=view.axes, box=view.box)
        )
        state.travelled.emit()

    def redo(self) -> None:
        if not self._fresh:  # Qt also calls this on push, when the edit is yet to be made.
            self.undo()
        self._fresh = False

"""The open work at one moment, and whether it differs from what was saved."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from linclass_gui.core.examples import Examples
from linclass_gui.data.dataset import Dataset
from linclass_gui.files.catalogue import VIEWS
from linclass_gui.files.opening import Opened
from linclass_gui.files.view import View
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.run import Run
from linclass_gui.session.frames import Frame, Snapshot
from linclass_gui.teaching.lessons import Lesson
from linclass_gui.teaching.page import Page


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

    frame: Frame
    view: View
    revision: Revision
    origin: Origin

    @classmethod
    def of(
        cls, opened: Opened, lesson: Lesson | None = None, page: Page | None = None
    ) -> "Version":
        revision = Revision(object(), object())
        origin = Origin(revision, opened.experiment.steps_taken, opened.path, lesson, page)
        return cls(Frame.pending(opened.experiment), opened.view, revision, origin)

    @property
    def is_modified(self) -> bool:
        """Points and weights are always worth saving. Settings and training are, in a saved run."""
        origin = self.origin
        if origin.path:
            return (
                self.revision != origin.saved
                or self.frame.experiment.steps_taken > origin.saved_steps
            )
        return self.revision.handmade is not origin.saved.handmade


UNDO_BYTES = 256 * 2**20


class Document(QObject):
    """Views and controls read it and listen to it. They change the runs through the Editor."""

    opened = Signal()  # another dataset, or another page of a lesson
    editing = Signal()  # the user is about to replace the runs
    edited = Signal()  # and has done so, which the worker must be told
    travelled = Signal()  # likewise, by undo or redo
    run_replaced = Signal(object)  # with the old run; it comes before the next two
    setup_changed = Signal()  # points, classes, settings or the view
    stepped = Signal()  # a new moment
    fitted = Signal()  # the user wants to see all the points

    def __init__(self, parent: QObject, opened: Opened) -> None:
        super().__init__(parent)
        self.undo_stack = QUndoStack(self)
        self._gesture_recorded = False
        self.open(Version.of(opened))

    @property
    def experiment(self) -> Experiment:
        return self.frame.experiment

    @property
    def snapshot(self) -> Snapshot:
        return self.frame.snapshot

    @property
    def run(self) -> Run:
        return self.snapshot.run

    @property
    def shows_all_runs(self) -> bool:
        """Whether a comparison is on show, and not one of its runs alone."""
        return VIEWS[self.view.name].compares and self.experiment.is_comparison

    @property
    def to_adjust(self) -> Experiment:
        """The experiment, with the focus on the run whose settings the controls show and change."""
        experiment = self.experiment
        if self.shows_all_runs and not experiment.varied:  # The others are pinned.
            return replace(experiment, focus=len(experiment.runs) - 1)
        return experiment

    def differs_in(self, setting: str) -> bool:
        """Whether the varied runs on show have no one value of a setting."""
        values = {vars(run.settings)[setting] for run in self.experiment.runs}
        return self.shows_all_runs and bool(self.experiment.varied) and len(values) > 1

    def why_fixed(self, setting: str) -> str | None:
        """Why a setting cannot be changed by its own control now, if it cannot."""
        is_varied = self.shows_all_runs and setting == self.experiment.varied
        return "The compared runs differ in it. Type its values above them." if is_varied else None

    @property
    def examples(self) -> Examples:
        return self.run.examples

    @property
    def table(self) -> Dataset:
        return self.examples.table

    # Opening

    @property
    def version(self) -> Version:
        return Version(self.frame, self.view, self.revision, self.origin)

    @property
    def is_modified(self) -> bool:
        return self.version.is_modified

    @property
    def has_unsaved_work(self) -> bool:
        return self.is_modified or bool(self.set_aside)

    def open(self, version: Version) -> None:
        """Start afresh with a run that has been trained up to its step."""
        self.set_aside: dict[tuple[Path, int], Version] = {}  # unsaved work on a lesson's pages
        self.undo_stack.clear()
        # An entry may hold a copy of the points.
        size = 3 * version.frame.run.newest.table.X.nbytes + 1
        self.undo_stack.setUndoLimit(min(1000, max(5, UNDO_BYTES // size)))
        self._adopt(version)

    def turn_to(self, version: Version) -> None:
        """Show another page of a lesson, undoably."""
        self.undo_stack.push(_Edit("Turn the page", self))
        self._swap_for(version)

    def _swap_for(self, version: Version) -> None:
        """Work on the page that is left is set aside, until that page is shown again."""
        if self.origin.page and self.is_modified:
            self.set_aside[self.origin.page.place] = self.version
        if version.origin.page:
            self.set_aside.pop(version.origin.page.place, None)
        self._adopt(version)

    def _adopt(self, version: Version) -> None:
        self.frame, self.view, self.revision, self.origin = version
        self.in_gesture = False
        for signal in (self.opened, self.setup_changed, self.stepped):
            signal.emit()

    # Stepping and editing

    def show(self, frame: Frame, view: View | None = None) -> None:
        old, is_same = self.run, frame.setup == self.frame.setup
        self.frame, self.view = frame, view or self.view
        if view or not is_same:
            self.run_replaced.emit(old)
            self.setup_changed.emit()
        self.stepped.emit()

    def edit(
        self, label: str, experiment: Experiment, view: View | None = None, handmade: bool = False
    ) -> None:
        """Replace the runs, undoably. All the edits of one gesture make one entry.

        Points and weights are `handmade`, and mere settings are not.
        """
        self.editing.emit()
        if not (self.in_gesture and self._gesture_recorded):
            self.undo_stack.push(_Edit(label, self))
        self._gesture_recorded = True
        self.revision = Revision(object(), object() if handmade else self.revision.handmade)
        self.show(self.frame.edited_to(experiment), view)
        self.edited.emit()

    def travel_to(self, version: Version) -> None:
        """Go back or forth to a version from the undo stack. Most of the view stays as it is."""
        if version.origin is not self.origin:
            self._swap_for(version)
            return
        self.revision, self.in_gesture = version.revision, False
        axes, box = version.view.axes, version.view.box
        view = None if axes == self.view.axes else replace(self.view, axes=axes, box=box)
        self.show(version.frame, view)
        self.travelled.emit()

    def begin_gesture(self) -> None:
        """Training holds still until `end_gesture`, so that a gesture leaves one segment."""
        self.in_gesture, self._gesture_recorded = True, False

    def end_gesture(self) -> None:
        was_editing, self.in_gesture = self.in_gesture and self._gesture_recorded, False
        if was_editing:
            self.edited.emit()

    # The view

    def change_view(self, **changes: Any) -> None:
        self.view = self.view.changed(**changes)
        self.setup_changed.emit()

    def fit(self) -> None:
        self.change_view(box=None)
        self.fitted.emit()

    def show_overlay(self, name: str, on: bool) -> None:
        overlays = self.view.overlays
        self.change_view(overlays=overlays | {name} if on else overlays - {name})


class _Edit(QUndoCommand):
    """Runs are frozen, so undo and redo both swap the present version for the one kept here."""

    def __init__(self, label: str, document: Document) -> None:
        super().__init__(label)
        self._document, self._fresh = document, True
        self._kept = document.version

    def undo(self) -> None:
        kept, self._kept = self._kept, self._document.version
        self._document.travel_to(kept)

    def redo(self) -> None:
        if not self._fresh:  # Qt also calls this on push, when the edit is yet to be made.
            self.undo()
        self._fresh = False

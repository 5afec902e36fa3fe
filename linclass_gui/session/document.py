"""The open work: the experiment and its view, with their undo history and what is unsaved."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from linclass_gui.base.notation import WORDS, Notation
from linclass_gui.core.examples import Examples
from linclass_gui.data.dataset import Dataset
from linclass_gui.explain.blocks import Explanation
from linclass_gui.explain.models import explain, shows_gradient
from linclass_gui.files.catalogue import VIEWS
from linclass_gui.files.opening import Opened
from linclass_gui.files.view import View
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.run import Run
from linclass_gui.session.events import Signal
from linclass_gui.session.frames import Frame, Snapshot
from linclass_gui.teaching.lessons import Lesson
from linclass_gui.teaching.page import Page

UNDO_BYTES = 256 * 2**20


class FileStamp(NamedTuple):
    """What tells one write of a file from the next."""

    modified: int  # in nanoseconds
    size: int
    inode: int  # Each save makes a new file, which shows even where times are coarse.


def stamp_of(path: Path) -> FileStamp | None:
    """None if there is no such file."""
    try:
        status = path.expanduser().stat()
    except OSError:
        return None
    return FileStamp(status.st_mtime_ns, status.st_size, status.st_ino)


class Revision(NamedTuple):
    """Two unique tokens that identify a state of the work. Undo brings the old ones back."""

    any_edit: object  # replaced at every edit
    handmade: object  # replaced at edits of points or weights, and when a run is pinned

    @classmethod
    def new(cls) -> "Revision":
        return cls(object(), object())


@dataclass(eq=False)
class Origin:
    """Where the open work came from, and how much of it has been saved."""

    saved: Revision
    saved_steps: int
    path: Path | None = None  # where Save writes
    lesson: Lesson | None = None
    page: Page | None = None
    stamp: FileStamp | None = None  # of `path`, when it was opened or last saved

    @property
    def key(self) -> Hashable:
        """Equal for two origins only if they are the same page of the same lesson."""
        return self.page.place if self.page else self


class Version(NamedTuple):
    """The open work at one time, which is all that Undo needs."""

    frame: Frame
    view: View
    revision: Revision
    origin: Origin

    @classmethod
    def of(
        cls, opened: Opened, lesson: Lesson | None = None, page: Page | None = None
    ) -> "Version":
        revision = Revision.new()
        origin = Origin(revision, opened.experiment.steps_taken, opened.path, lesson, page)
        origin.stamp = stamp_of(opened.path) if opened.path else None
        return cls(Frame.pending(opened.experiment), opened.view, revision, origin)

    @property
    def is_modified(self) -> bool:
        """Whether it has edits that are worth saving. Those that a lesson asked for are not."""
        page = self.origin.page
        return self.is_edited and not (page and page.is_guided and not self.origin.path)

    @property
    def is_edited(self) -> bool:
        """Handmade work always counts. Settings and training do too, in a saved run."""
        origin = self.origin
        if origin.path:
            return (
                self.revision != origin.saved
                or self.frame.experiment.steps_taken > origin.saved_steps
            )
        return self.revision.handmade is not origin.saved.handmade


class Document:
    """Views and controls read it and listen to it. They change the runs through the Editor.

    Runs are frozen, so Undo and Redo only swap the present version for one that was kept.
    """

    def __init__(self, opened: Opened) -> None:
        self.opened = Signal()  # another dataset, or another page of a lesson
        self.editing = Signal()  # the user is about to replace the runs
        self.edited = Signal()  # and has done so, which the worker must be told
        self.undone_or_redone = Signal()  # likewise, by undo or redo
        self.run_replaced = Signal()  # with the old run; it comes before the next two
        self.setup_changed = Signal()  # points, classes, settings or the view
        self.stepped = Signal()  # a new frame
        self.fitted = Signal()  # the user wants to see all the points
        self._gesture_recorded = False
        # These two say how the work is written, and are neither saved nor undone.
        self.notation = WORDS
        self.wants_gradient: bool | None = None  # None leaves it to the notation
        self._explained: tuple[object, Explanation | None] = None, None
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
    def examples(self) -> Examples:
        return self.run.examples

    @property
    def table(self) -> Dataset:
        return self.examples.table

    # The worked step

    @property
    def shows_gradient(self) -> bool:
        return shows_gradient(self.run.learner, self.notation, self.wants_gradient)

    @property
    def explanation(self) -> Explanation | None:
        """The step that led here, if there is one, written as the user has chosen."""
        update, key = self.snapshot.update, (self.snapshot, self.notation, self.wants_gradient)
        if update and key != self._explained[0]:
            as_gradient = shows_gradient(update.learner, self.notation, self.wants_gradient)
            self._explained = key, explain(update, self.run.confidence, self.notation, as_gradient)
        return self._explained[1] if update else None

    def write_in(self, notation: Notation, as_gradient: bool | None = None) -> None:
        if (notation, as_gradient) != (self.notation, self.wants_gradient):
            self.notation, self.wants_gradient = notation, as_gradient
            self.setup_changed.emit()
            self.stepped.emit()

    # Comparisons

    @property
    def shows_all_runs(self) -> bool:
        """Whether a comparison is on show, and not one of its runs alone."""
        return VIEWS[self.view.name].compares and self.experiment.is_comparison

    @property
    def awaits_comparison(self) -> bool:
        """Whether the view has nothing to show until some runs are compared."""
        return VIEWS[self.view.name].needs == "a comparison" and not self.experiment.is_comparison

    @property
    def to_adjust(self) -> Experiment:
        """The experiment, with the focus on the run whose settings the controls show and change."""
        experiment = self.experiment
        if self.shows_all_runs and not experiment.varied:  # The others are pinned.
            return replace(experiment, focus=len(experiment.runs) - 1)
        return experiment

    def differs_in(self, setting: str) -> bool:
        """Whether the varied runs on show have different values of a setting."""
        values = {vars(run.settings)[setting] for run in self.experiment.runs}
        return self.shows_all_runs and bool(self.experiment.varied) and len(values) > 1

    def why_fixed(self, setting: str) -> str | None:
        """Why a setting cannot be changed by its own control now, if it cannot."""
        is_varied = self.shows_all_runs and setting == self.experiment.varied
        return "The compared runs differ in it. Type its values above them." if is_varied else None

    # Opening

    @property
    def version(self) -> Version:
        return Version(self.frame, self.view, self.revision, self.origin)

    @property
    def is_modified(self) -> bool:
        return self.version.is_modified

    @property
    def unsaved(self) -> list[Version]:
        """All unsaved work: that on other pages of a lesson first, and last what is on show."""
        return [each for each in (*self.set_aside.values(), self.version) if each.is_modified]

    def open(self, version: Version, *others: Version) -> None:
        """Start afresh with a trained run. The `others` are unsaved work to set aside."""
        self.set_aside = {other.origin.key: other for other in others}
        size = 3 * version.frame.run.newest.table.X.nbytes + 1  # An entry may copy the points.
        self._past: deque[Version] = deque(maxlen=min(1000, max(5, UNDO_BYTES // size)))
        self._future: deque[Version] = deque()
        self._adopt(version)

    def turn_to(self, version: Version) -> None:
        """Show another page of a lesson, undoably."""
        self._record()
        self._swap_for(version)

    def _swap_for(self, version: Version) -> None:
        """Edits on the page that is left are set aside, until that page is shown again."""
        if self.version.is_edited:
            self.set_aside[self.origin.key] = self.version
        self._adopt(version)

    def _adopt(self, version: Version) -> None:
        self.set_aside.pop(version.origin.key, None)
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
        self, experiment: Experiment, view: View | None = None, handmade: bool = False
    ) -> None:
        """Replace the runs, undoably. All the edits of one gesture make one entry.

        An edit is `handmade` if setting a few controls again would not bring it back.
        """
        self.editing.emit()
        if not (self.in_gesture and self._gesture_recorded):
            self._record()
        self._gesture_recorded = True
        self.revision = Revision(object(), object() if handmade else self.revision.handmade)
        self.show(self.frame.edited_to(experiment), view)
        self.edited.emit()

    def begin_gesture(self) -> None:
        """Training holds still until `end_gesture`, so that a drag leaves one segment."""
        self.in_gesture, self._gesture_recorded = True, False

    def end_gesture(self) -> None:
        was_editing, self.in_gesture = self.in_gesture and self._gesture_recorded, False
        if was_editing:
            self.edited.emit()

    # Undo

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        if self._past:
            self._future.append(self.version)
            self._travel_to(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self.version)
            self._travel_to(self._future.pop())

    def _record(self) -> None:
        self._past.append(self.version)
        self._future.clear()

    def _travel_to(self, version: Version) -> None:
        """Show a version from the undo history. The view stays as it is, but for its axes."""
        if version.origin is not self.origin:
            self._swap_for(version)
            return
        self.revision, self.in_gesture = version.revision, False
        axes, box = version.view.axes, version.view.box
        view = None if axes == self.view.axes else replace(self.view, axes=axes, box=box)
        self.show(version.frame, view)
        self.undone_or_redone.emit()

    # The view

    def point_at(self, place: np.ndarray) -> np.ndarray:
        """The values of all the table's features at a `place` (2,) on the view's axes."""
        point = self.view.held_values(self.run).copy()
        point[list(self.view.axes[::-1])] = place[::-1]  # x wins if both are one feature
        return point

    def change_view(self, **changes: Any) -> None:
        self.view = self.view.changed(**changes)
        self.setup_changed.emit()

    def fit(self) -> None:
        self.change_view(box=None)
        self.fitted.emit()

    def show_overlay(self, name: str, on: bool) -> None:
        overlays = self.view.overlays
        self.change_view(overlays=overlays | {name} if on else overlays - {name})

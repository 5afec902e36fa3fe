"""The open work at one moment, and whether it differs from what was saved."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from linclass_gui.files.opening import Opened
from linclass_gui.files.view import View
from linclass_gui.teaching.lessons import Lesson
from linclass_gui.teaching.page import Page
from linclass_gui.ui.state.frame import Frame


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

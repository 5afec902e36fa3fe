"""Which lesson and page is open, and turning the pages."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from linclass_gui.errors import NeedsDownloadError
from linclass_gui.files.lessons import Lesson, Page, bundled_lessons, read_lesson
from linclass_gui.files.opening import Opened
from linclass_gui.ui.session.jobs import Jobs, catching
from linclass_gui.ui.session.state import State


class Teacher(QObject):
    changed = Signal()
    download_needed = Signal(str, object)  # the set's name, and what to call if the user agrees

    def __init__(self, state: State, jobs: Jobs) -> None:
        super().__init__(state)
        self._state, self._jobs = state, jobs
        self.lesson: Lesson | None = None
        self.page: Page | None = None
        self._turning = False
        state.opened.connect(self.close)

    def begin(self, path: Path) -> None:
        self._jobs.start("open", lambda _: read_lesson(path), self.show, "Opening the lesson…")

    def show(self, lesson: Lesson, number: int = 1, agreed: str = "") -> None:
        """What a student did on a page is play, so it is replaced without asking."""
        page = lesson.pages[number - 1]

        def done(result: Opened | NeedsDownloadError) -> None:
            if isinstance(result, NeedsDownloadError):
                self.download_needed.emit(
                    result.name, partial(self.show, lesson, number, result.name)
                )
                return
            self.lesson, self.page, self._turning = lesson, page, True
            self._state.open(*result)
            self._turning = False
            self.changed.emit()

        work = catching(NeedsDownloadError, partial(page.set_up, agreed=agreed))
        self._jobs.start("open", work, done, "Setting up the page…")

    def turn(self, pages: int) -> None:
        """By 0 pages restores this one. One bundled lesson leads on to the next."""
        assert self.lesson and self.page
        if 1 <= self.page.number + pages <= len(self.lesson.pages):
            self.show(self.lesson, self.page.number + pages)
        elif pages > 0 and self.sequel:
            self.begin(self.sequel)

    def can_turn(self, pages: int) -> bool:
        if not self.lesson or not self.page:
            return False
        return 1 <= self.page.number + pages <= len(self.lesson.pages) or bool(
            pages > 0 and self.sequel
        )

    @property
    def sequel(self) -> Path | None:
        paths = bundled_lessons()
        here = self.page.path if self.page else None
        return paths[paths.index(here) + 1] if here in paths[:-1] else None

    def close(self) -> None:
        if self.lesson and not self._turning:
            self.lesson = self.page = None
            self.changed.emit()

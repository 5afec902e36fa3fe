"""Which lesson and page is open, and turning the pages."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from linclass_gui.errors import NeedsDownloadError
from linclass_gui.files.opening import Opened
from linclass_gui.learning.analysis.findings import Finding, Remedy
from linclass_gui.teaching.lessons import CONTROLS, Lesson, Page, bundled_lessons, read_lesson
from linclass_gui.ui.state.document import Document
from linclass_gui.ui.state.jobs import Jobs, catching
from linclass_gui.ui.state.notices import Notices
from linclass_gui.ui.state.version import Version


class Teacher(QObject):
    changed = Signal()
    download_needed = Signal(str, object)  # the set's name, and what to call if the user agrees

    def __init__(self, document: Document, notices: Notices, jobs: Jobs) -> None:
        super().__init__(document)
        self._document, self._notices, self._jobs = document, notices, jobs
        document.opened.connect(self.changed)

    @property
    def lesson(self) -> Lesson | None:
        return self._document.origin.lesson

    @property
    def page(self) -> Page | None:
        return self._document.origin.page

    @property
    def controls(self) -> frozenset[str]:
        """The parts of the window that are on offer: all, unless the page names some."""
        return self.page.controls if self.page else frozenset(CONTROLS)

    def begin(self, path: Path) -> None:
        self._jobs.start("open", lambda _: read_lesson(path), self.show, "Opening the lesson…")

    def show(self, lesson: Lesson, number: int = 1) -> None:
        """Show a page as the student left it, or else as the lesson sets it up."""
        page = lesson.pages[number - 1]
        if left := self._document.set_aside.get(page.place):
            self._turn_to(left)
        elif not (self.page and self.page.place == page.place and self._document.is_modified):
            self._set_up(lesson, page)

    def restore(self) -> None:
        assert self.lesson and self.page
        self._set_up(self.lesson, self.page)

    def _set_up(self, lesson: Lesson, page: Page, agreed: str = "") -> None:
        def done(result: Opened | NeedsDownloadError) -> None:
            if isinstance(result, NeedsDownloadError):
                self.download_needed.emit(
                    result.name, partial(self._set_up, lesson, page, result.name)
                )
            elif self.lesson:
                self._turn_to(Version.of(result, lesson, page))
            else:
                self._document.open(Version.of(result, lesson, page))

        work = catching(NeedsDownloadError, partial(page.set_up, agreed=agreed))
        self._jobs.start("open", work, done, "Setting up the page…")

    def turn(self, pages: int) -> None:
        """One bundled lesson leads on to the next."""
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
        self._document.origin.lesson = self._document.origin.page = None
        self.changed.emit()
        self._document.setup_changed.emit()

    def _turn_to(self, version: Version) -> None:
        had_work = self._document.is_modified
        self._document.turn_to(version)
        if had_work:
            text = "What you did is not lost. Undo brings it back."
            self._notices.tell(Finding(text, "info", (Remedy(action="undo"),)))

"""Work through a lesson by turning its pages."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from linclass_gui.analysis.findings import Finding, Remedy
from linclass_gui.base.errors import NeedsDownloadError
from linclass_gui.files.opening import Opened
from linclass_gui.session.document import Document, Version
from linclass_gui.session.events import Signal
from linclass_gui.session.jobs import Jobs, catching
from linclass_gui.session.notices import Notices
from linclass_gui.session.record import CourseRecord
from linclass_gui.teaching.lessons import Lesson, bundled_lessons, read_lesson
from linclass_gui.teaching.page import CONTROLS, Page


class LessonFlow:
    """Which lesson and page is open, and the way to the others."""

    def __init__(
        self, document: Document, notices: Notices, jobs: Jobs, record: CourseRecord
    ) -> None:
        self.changed = Signal()
        self.leaving = Signal()  # the open page is about to be turned
        self.finished = Signal()  # the student has turned past the last page
        self.download_needed = Signal()  # the set's name, and what to call if the user agrees
        self._document, self._notices, self._jobs = document, notices, jobs
        self._record = record
        # It is given what replaces the open work. A window first asks about anything unsaved.
        self.when_safe: Callable[[Callable[[], object]], object] = lambda replace: replace()
        self.shows_maths = False  # on the open page
        self.coming: tuple[Lesson, Page] | None = None  # what is being set up
        document.opened.connect(self._arrive)
        jobs.changed.connect(self._stop_waiting)

    def _stop_waiting(self) -> None:
        if not self._jobs.is_busy("open"):
            self.coming = None

    def _arrive(self) -> None:
        page = self.page
        self.shows_maths = page is not None and page.shows_maths
        if page:
            self._record.note_seen(page)
        self.changed.emit()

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

    def course(self) -> list[Lesson]:
        """The lessons of the course or, while one of the user's own is open, that alone."""
        if self.lesson and self.lesson.path not in bundled_lessons():
            return [self.lesson]
        return list(map(read_lesson, bundled_lessons()))

    def begin(self, path: Path, number: int = 1) -> None:
        """Open a lesson at a page, or at its last if it has fewer."""

        def show(lesson: Lesson) -> None:
            self.show(lesson, max(1, min(number, len(lesson.pages))))

        self._jobs.start("open", lambda _: read_lesson(path), show, "Opening the lesson…")

    def show(self, lesson: Lesson, number: int = 1) -> None:
        """Show a page as the student left it, or else as the lesson sets it up."""
        page = lesson.pages[number - 1]
        if left := self._document.set_aside.get(page.place):
            self._turn_to(left)
        elif not (self.page and self.page.place == page.place and self._document.version.is_edited):
            self._set_up(lesson, page)
            return
        self._jobs.cancel("open")  # or a page that was passed over would still arrive

    def restore(self) -> None:
        """Put the open page back as the lesson sets it up. Undo brings the student's work back."""
        assert self.lesson and self.page
        self._set_up(self.lesson, self.page)

    def _set_up(self, lesson: Lesson, page: Page, agreed: str = "") -> None:
        def done(result: Opened | NeedsDownloadError) -> None:
            if isinstance(result, NeedsDownloadError):
                self.download_needed.emit(
                    result.name, partial(self._set_up, lesson, page, result.name)
                )
            elif self.lesson or self._document.set_aside:  # Unsaved work is set aside, not lost.
                self._turn_to(Version.of(result, lesson, page))
            else:
                self.when_safe(partial(self._document.open, Version.of(result, lesson, page)))

        work = catching(NeedsDownloadError, partial(page.set_up, agreed=agreed))
        self.coming = lesson, page
        self._jobs.start("open", work, done, "Setting up the page…")

    def turn(self, pages: int) -> None:
        """Go forward or back from the page last asked for. One lesson leads on to the next."""
        assert self.lesson and self.page
        lesson, page = self.coming or (self.lesson, self.page)
        if 1 <= page.number + pages <= len(lesson.pages):
            self.show(lesson, page.number + pages)
        elif neighbour := _neighbour(lesson, pages):
            lesson = read_lesson(neighbour)
            self.show(lesson, 1 if pages > 0 else len(lesson.pages))
        elif pages > 0 and not self.coming:
            self.leaving.emit()
            self.finished.emit()

    def can_turn(self, pages: int) -> bool:
        if not self.lesson or not self.page:
            return False
        return self.page.number + pages >= 1 or _neighbour(self.lesson, pages) is not None

    @property
    def is_at_the_end(self) -> bool:
        if not (self.lesson and self.page):
            return False
        return self.page is self.lesson.pages[-1] and not _neighbour(self.lesson, 1)

    def close(self) -> None:
        """Leave the lesson, and keep its run with all the controls."""
        origin = self._document.origin
        if not self._document.is_modified:
            origin.saved = self._document.revision  # What the page asked for needs no saving.
        origin.lesson = origin.page = None
        self._arrive()
        self._document.setup_changed.emit()

    def _turn_to(self, version: Version) -> None:
        self.leaving.emit()
        left = self._document.version
        self._document.turn_to(version)
        is_other_page = left.origin.page and left.origin.key != version.origin.key
        if left.is_modified and is_other_page:
            self._notices.tell(Finding("Your changes stay on the page that you left.", "info"))
        elif left.is_edited and not is_other_page:
            text = "What you did is not lost. Undo brings it back."
            self._notices.tell(Finding(text, "info", (Remedy(action="undo"),)))


def _neighbour(lesson: Lesson, way: int) -> Path | None:
    """The lesson of the course that comes after this one, or before it."""
    paths = bundled_lessons()
    if lesson.path not in paths:
        return None
    place = paths.index(lesson.path) + way
    return paths[place] if 0 <= place < len(paths) else None

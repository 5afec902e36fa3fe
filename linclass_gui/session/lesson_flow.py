"""Work through a lesson: turn its pages, and answer their questions."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from linclass_gui.analysis.findings import Finding, Remedy
from linclass_gui.base.errors import NeedsDownloadError
from linclass_gui.files.opening import Opened
from linclass_gui.session.document import Document, Version
from linclass_gui.session.events import Signal
from linclass_gui.session.jobs import Jobs, catching
from linclass_gui.session.notices import Notices
from linclass_gui.session.player import Player
from linclass_gui.session.preferences import CourseRecord
from linclass_gui.teaching.lessons import Lesson, bundled_lessons, read_lesson
from linclass_gui.teaching.live_numbers import State
from linclass_gui.teaching.page import CONTROLS, Page
from linclass_gui.teaching.questions import (
    DrawingQuestion,
    GoalQuestion,
    LineQuestion,
    Question,
    Reply,
)

LAST = 10**6  # a page number that stands for the last
TRIES_BEFORE_TELLING = 2


class LessonFlow:
    """Which lesson and page is open, and the way to the others."""

    def __init__(
        self, document: Document, notices: Notices, jobs: Jobs, record: CourseRecord
    ) -> None:
        self.changed = Signal()
        self.finished = Signal()  # the student has turned past the last page
        self.download_needed = Signal()  # the set's name, and what to call if the user agrees
        self._document, self._notices, self._jobs = document, notices, jobs
        self._record = record
        # It is given what replaces the open work. A window first asks about anything unsaved.
        self.when_safe: Callable[[Callable[[], object]], object] = lambda replace: replace()
        self.shows_maths = False  # on the open page
        document.opened.connect(self._arrive)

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
        elif not (self.page and self.page.place == page.place and self._document.is_modified):
            self._set_up(lesson, page)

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
        self._jobs.start("open", work, done, "Setting up the page…")

    def turn(self, pages: int) -> None:
        """Go forward or back by so many pages. One lesson of the course leads on to the next."""
        assert self.lesson and self.page
        if 1 <= self.page.number + pages <= len(self.lesson.pages):
            self.show(self.lesson, self.page.number + pages)
        elif neighbour := self._neighbour(pages):
            self.begin(neighbour, 1 if pages > 0 else LAST)
        elif pages > 0:
            self.finished.emit()

    def can_turn(self, pages: int) -> bool:
        if not self.lesson or not self.page:
            return False
        return self.page.number + pages >= 1 or self._neighbour(pages) is not None

    @property
    def is_at_the_end(self) -> bool:
        if not (self.lesson and self.page):
            return False
        return self.page is self.lesson.pages[-1] and not self._neighbour(1)

    def _neighbour(self, way: int) -> Path | None:
        """The lesson of the course that comes after this one, or before it."""
        paths = bundled_lessons()
        if not self.page or self.page.path not in paths:
            return None
        place = paths.index(self.page.path) + way
        return paths[place] if 0 <= place < len(paths) else None

    def close(self) -> None:
        """Leave the lesson, and keep its run with all the controls."""
        self._document.origin.lesson = self._document.origin.page = None
        self._arrive()
        self._document.setup_changed.emit()

    def _turn_to(self, version: Version) -> None:
        had_work, left = self._document.is_modified, self.page
        self._document.turn_to(version)
        if had_work and left and self.page and left.place != self.page.place:
            self._notices.tell(Finding("Your changes stay on the page that you left.", "info"))
        elif had_work:
            text = "What you did is not lost. Undo brings it back."
            self._notices.tell(Finding(text, "info", (Remedy(action="undo"),)))


class Quiz:
    """The student's tries at the open page's question, and the reply to the last."""

    def __init__(self, document: Document, player: Player, record: CourseRecord) -> None:
        self.changed = Signal()
        self._document, self._player, self._record = document, player, record
        self._begin()
        document.opened.connect(self._begin)
        for signal in (document.stepped, document.setup_changed, document.edited, player.changed):
            signal.connect(self._watch_goal)

    def _begin(self) -> None:
        self.reply: Reply | None = None
        self.sketch: np.ndarray | None = None  # the two ends of a drag on the plot
        self.tries, self.shows_hint, self.was_told = 0, False, False
        self.changed.emit()

    @property
    def question(self) -> Question | None:
        page = self._document.origin.page
        return page.question if page else None

    @property
    def state(self) -> State:
        document = self._document
        return State(document.run, document.snapshot.score, document.view)

    @property
    def is_open(self) -> bool:
        """Whether there is a question that is neither answered nor given away."""
        is_right = self.reply is not None and self.reply.is_right
        return self.question is not None and not (is_right or self.was_told)

    @property
    def wants_drawing(self) -> bool:
        """Whether a drag on the plot draws the answer, and does not edit."""
        return self.is_open and isinstance(self.question, DrawingQuestion)

    @property
    def may_tell(self) -> bool:
        """Whether the student may now ask for the answer."""
        is_goal = isinstance(self.question, GoalQuestion)
        return self.is_open and self.tries >= TRIES_BEFORE_TELLING and not is_goal

    def draw(self, ends: np.ndarray) -> None:
        self.sketch = ends
        self.changed.emit()

    def answer(self, answer: Any) -> None:
        page = self._document.origin.page
        if not (page and page.question and self.is_open):
            return
        self.reply, self.tries = page.question.mark(answer), self.tries + 1
        if self.reply.is_right:
            self._record.note_answered(page)
            self._play_it_out()
            # What was done was the answer, and is no work to be saved.
            origin, is_goal = self._document.origin, isinstance(page.question, GoalQuestion)
            may_hold_more = page.takes_points or self._document.experiment.is_comparison
            if is_goal and not (may_hold_more or origin.path):
                origin.saved = self._document.revision
        else:
            self.shows_hint = True
        self.changed.emit()

    def give_hint(self) -> None:
        self.shows_hint = True
        self.changed.emit()

    def tell(self) -> None:
        """Give the answer away. The page then counts as seen, but not as answered."""
        self.was_told = True
        self._play_it_out()
        self.changed.emit()

    def _play_it_out(self) -> None:
        """After a question about where the line will go, train so that it goes there."""
        if isinstance(self.question, LineQuestion):
            self._player.seek(self.question.step)

    def _watch_goal(self) -> None:
        """Count a goal as met once it holds while nothing is running or being dragged."""
        question = self.question
        if not (isinstance(question, GoalQuestion) and self.is_open):
            return
        is_at_rest = self._player.settled and not (
            self._player.running or self._document.in_gesture
        )
        if is_at_rest and question.mark(self.state).is_right:
            self.answer(self.state)

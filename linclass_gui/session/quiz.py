"""Answer the question on a lesson's page."""

from contextlib import suppress
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.session.document import Document
from linclass_gui.session.events import Signal
from linclass_gui.session.player import Player
from linclass_gui.session.record import CourseRecord
from linclass_gui.teaching.live_numbers import State
from linclass_gui.teaching.questions import (
    DrawingQuestion,
    GoalQuestion,
    LineQuestion,
    Question,
    Reply,
)

TRIES_BEFORE_TELLING = 2


class Quiz:
    """The student's tries at the open page's question, and the reply to the last."""

    def __init__(self, document: Document, player: Player, record: CourseRecord) -> None:
        self.changed = Signal()
        self._document, self._player, self._record = document, player, record
        self.start_again()
        document.opened.connect(self._arrive)
        for signal in (document.stepped, document.setup_changed, document.edited, player.changed):
            signal.connect(self._watch_goal)

    def start_again(self) -> None:
        self._clear()
        self.changed.emit()

    def _clear(self) -> None:
        self.reply: Reply | None = None
        self.given = ""  # the last answer, as it would be typed
        self.refusal = ""  # why that could not be read
        self.sketch: np.ndarray | None = None  # the two ends of a drag on the plot
        self.tries, self.shows_hint, self.was_told = 0, False, False
        self.is_earlier = False  # The answer is from an earlier visit to the page.

    def _arrive(self) -> None:
        """Show the page's question as the student left it."""
        self._clear()
        page = self._document.origin.page
        if page and page.question and (earlier := self._record.attempt(page)).answer:
            with suppress(LinclassError):  # The question may now be of another kind.
                self._mark(page.question, earlier.answer)
                self.tries, self.is_earlier = earlier.tries, True
                self.was_told = earlier.was_told and self.is_open
                self._play_it_out()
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
        return self.is_open and self.tries >= TRIES_BEFORE_TELLING

    def draw(self, ends: np.ndarray) -> None:
        if self.question:
            self.sketch, self.given, self.refusal = ends, self.question.written(ends), ""
            self.changed.emit()

    def answer(self, answer: Any) -> None:
        """Mark typed text, a choice's index or a drag's ends. Unreadable text costs no try."""
        page = self._document.origin.page
        if not (page and page.question and self.is_open):
            return
        try:
            reply = self._mark(page.question, answer)
        except LinclassError as error:
            self.reply, self.refusal = None, str(error)
        else:
            self.tries, self.is_earlier, self.refusal = self.tries + 1, False, ""
            self.shows_hint |= not reply.is_right
            self._record.note_try(page, self.given, reply.is_right)
            self._play_it_out()
        self.changed.emit()

    def _mark(self, question: Question, answer: Any) -> Reply:
        self.given = answer.strip() if isinstance(answer, str) else question.written(answer)
        if isinstance(answer, str):
            answer = question.read(self.given)
        if isinstance(question, DrawingQuestion):
            self.sketch = answer
        self.reply = question.mark(answer)
        return self.reply

    def give_hint(self) -> None:
        self.shows_hint = True
        self.changed.emit()

    def tell(self) -> None:
        """Give the answer away. The page then counts as seen, but not as answered."""
        if page := self._document.origin.page:
            self.was_told, self.is_earlier, self.refusal = True, False, ""
            self._record.note_told(page)
            self._play_it_out()
            self.changed.emit()

    def _play_it_out(self) -> None:
        """After a question about where the line will go, train so that it goes there."""
        if isinstance(self.question, LineQuestion) and not self.is_open:
            self._player.seek(self.question.step)

    def _watch_goal(self) -> None:
        player = self._player
        if player.settled and not (player.running or self._document.in_gesture):
            self.mark_goal()

    def mark_goal(self) -> None:
        """A goal marks itself: it is met, or the student has made one of its slips, or neither."""
        question = self.question
        if not (isinstance(question, GoalQuestion) and self.is_open):
            return
        reply = question.mark(self.state)
        if reply.is_right:
            self.answer(self.state)
        elif (slip := reply if reply.text else None) != self.reply:
            self.reply = slip
            self.changed.emit()

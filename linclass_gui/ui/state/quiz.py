"""The student's tries at the open page's question, and what was said to the last."""

from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from linclass_gui.teaching.live_numbers import State
from linclass_gui.teaching.questions import Drawing, Goal, Line, Question, Reply
from linclass_gui.ui.state import record
from linclass_gui.ui.state.document import Document
from linclass_gui.ui.state.player import Player

TRIES_BEFORE_TELLING = 2


class Quiz(QObject):
    changed = Signal()

    def __init__(self, document: Document, player: Player) -> None:
        super().__init__(document)
        self._document, self._player = document, player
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
        is_right = self.reply is not None and self.reply.is_right
        return self.question is not None and not (is_right or self.was_told)

    @property
    def wants_drawing(self) -> bool:
        """Whether a drag on the plot draws the answer, and does not edit."""
        return self.is_open and isinstance(self.question, Drawing)

    @property
    def may_tell(self) -> bool:
        is_goal = isinstance(self.question, Goal)
        return self.is_open and self.tries >= TRIES_BEFORE_TELLING and not is_goal

    def draw(self, ends: np.ndarray) -> None:
        self.sketch = ends
        self.changed.emit()

    def answer(self, answer: Any) -> None:
        page = self._document.origin.page
        if not (page and page.question and self.is_open):
            return
        self.reply, self.tries = page.question.judge(answer), self.tries + 1
        if self.reply.is_right:
            record.note_answered(page)
            self._play_it_out()
            # What was done was the answer, and is no work to be saved.
            if isinstance(page.question, Goal) and not page.takes_points:
                self._document.origin.saved = self._document.revision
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
        if isinstance(self.question, Line):
            self._player.seek(self.question.step)

    def _watch_goal(self) -> None:
        """A goal is met once things have come to rest in the right state."""
        question = self.question
        if not (isinstance(question, Goal) and self.is_open):
            return
        is_at_rest = self._player.settled and not (
            self._player.running or self._document.in_gesture
        )
        if is_at_rest and question.judge(self.state).is_right:
            self.answer(self.state)

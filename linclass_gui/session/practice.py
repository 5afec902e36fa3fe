"""Practice: ask for the next step that changes the weights, mark the answer, and keep a tally."""

from dataclasses import replace

from linclass_gui.explain.models import explain
from linclass_gui.files.opening import open_data
from linclass_gui.session.document import Document, Origin, Version
from linclass_gui.session.player import Player
from linclass_gui.session.record import CourseRecord, Outcome
from linclass_gui.session.selection import Selection
from linclass_gui.teaching import practice

Answers = list[float | None]  # one for each box, with None for a blank


class Practice:
    def __init__(
        self, document: Document, selection: Selection, player: Player, record: CourseRecord
    ) -> None:
        self._document, self._selection = document, selection
        self._player, self._record = player, record
        self.verdict = ""  # on the last question, to be shown with its step
        self._missed: practice.Exercise | None = None  # the last to get a wrong answer
        self._warm_up: Origin | None = None
        self._left: Version | None = None  # the work that the warm-up replaced

    # Starting and stopping

    def toggle(self) -> None:
        """Start or stop. A run that the user has not touched gives way to the warm-up."""
        document = self._document
        origin = document.origin
        is_own = origin.path or document.revision != origin.saved or document.run.reached
        if self.is_warming_up:
            self._go_back(practises=False)
        elif document.view.practice or is_own or not self.may_warm_up:
            document.change_view(practice=not document.view.practice)
        else:
            self.warm_up()

    @property
    def is_warming_up(self) -> bool:
        return self._document.origin is self._warm_up

    @property
    def may_warm_up(self) -> bool:
        """Whether the warm-up has easier numbers than the open run. A lesson keeps its own."""
        document = self._document
        is_easy = self.is_warming_up or practice.has_small_whole_numbers(document.run)
        return not (is_easy or document.origin.page)

    def warm_up(self) -> None:
        """Practise on small whole numbers. The open work waits, and comes back afterwards."""
        opened = open_data(*practice.warm_up())
        version = Version.of(opened._replace(view=opened.view.changed(practice=True)))
        self._left, self._warm_up = self._document.version, version.origin
        self._document.turn_to(version)

    def end_warm_up(self) -> None:
        self._go_back(practises=True)

    def _go_back(self, practises: bool) -> None:
        assert self._left
        left = self._document.set_aside.get(self._left.origin.key, self._left)  # It may be newer.
        self._document.turn_to(left._replace(view=replace(left.view, practice=practises)))

    # Questions

    def question(self) -> practice.Exercise | str:
        """The exercise on the coming step, or else why there is none."""
        document, player = self._document, self._player
        if reason := practice.reason_disabled(document.run):
            return reason
        if player.running:
            return "Pause to be asked."
        if (upcoming := document.snapshot.upcoming) is None:
            return "No step changes the weights any more." if self._has_converged else ""
        whole = explain(upcoming, document.run.confidence, document.notation)
        explanation, plane = self._selection.explained(whole)
        reason = practice.reason_not_asked(explanation)
        return reason or practice.exercise(explanation.about(None), plane)

    @property
    def _has_converged(self) -> bool:
        return self._player.settled and not self._document.snapshot.is_diverging

    def check(self, exercise: practice.Exercise, answers: Answers) -> str:
        """Take the step if the `answers` are right. If they are not, give a hint."""
        if hint := practice.hint(exercise.questions, answers):
            pairs = zip(exercise.questions, answers, strict=True)
            if any(value is not None and not asked.accepts(value) for asked, value in pairs):
                self._missed = exercise  # A blank alone costs no try.
            return hint
        if (page := self._document.origin.page) and not page.question:
            self._record.note_try(page, "", is_right=True)
        self._reveal(exercise, answers, "later" if exercise == self._missed else "first")
        return ""

    def give_up(self, exercise: practice.Exercise, answers: Answers) -> None:
        self._reveal(exercise, answers, "shown")

    def _reveal(self, exercise: practice.Exercise, answers: Answers, outcome: Outcome) -> None:
        if upcoming := self._document.snapshot.upcoming:
            self._record.note_practice(outcome)
            self.verdict, self._missed = practice.verdict(exercise.questions, answers), None
            self._selection.reveal((self._document.run.segment_at(upcoming.step), upcoming.step))
            self._player.step_to_answer(upcoming.step)

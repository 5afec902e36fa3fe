"""What the student has done in the course and in practice. It is kept from launch to launch."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from linclass_gui.base.bundled import RESOURCES
from linclass_gui.session.preferences import Store
from linclass_gui.teaching.lessons import bundled_lessons, read_unchecked
from linclass_gui.teaching.page import Page

Outcome = Literal["first", "later", "shown"]  # right at the first try, at a later one, or never
_RETITLED = {"The largest wins": "Recap: the largest wins"}


@dataclass(frozen=True)
class Attempt:
    """A student's work on one question, up to the first right answer."""

    answer: str = ""  # the last one, as it would be typed
    tries: int = 0
    was_told: bool = False


class CourseRecord:
    """Which pages the student has seen, their answers, and how practice has gone."""

    def __init__(self, store: Store) -> None:
        self._store = store
        if store.get("course/lesson", ""):
            _migrate(store)

    def was_answered(self, page: Page) -> bool:
        return self._store.get(_page_key(page), "") == "answered"

    def is_done(self, page: Page) -> bool:
        """Whether its task was done or, if it sets none, it was seen."""
        if page.has_task:
            return self.was_answered(page)
        return bool(self._store.get(_page_key(page), ""))

    def attempt(self, page: Page) -> Attempt:
        import msgspec  # The window does not need it until a lesson is read.

        try:
            return msgspec.json.decode(self._store.get(_attempt_key(page), "{}"), type=Attempt)
        except msgspec.DecodeError:  # The settings were damaged.
            return Attempt()

    def practised(self, outcome: Outcome) -> int:
        """How many practice questions have ended in this way."""
        return self._store.get(f"course/practice-{outcome}", 0)

    def note_seen(self, page: Page) -> None:
        if not self.was_answered(page):
            self._store[_page_key(page)] = "seen"
        if page.path in bundled_lessons():
            self._store["course/last"] = page.values["title"]

    def note_try(self, page: Page, answer: str, is_right: bool) -> None:
        old = self.attempt(page)
        self._keep(page, Attempt(answer, old.tries + 1, old.was_told))
        if is_right:
            self._store[_page_key(page)] = "answered"

    def note_told(self, page: Page) -> None:
        old = self.attempt(page)
        self._keep(page, Attempt(old.answer, old.tries, was_told=True))

    def note_practice(self, outcome: Outcome) -> None:
        self._store[f"course/practice-{outcome}"] = self.practised(outcome) + 1

    def _keep(self, page: Page, attempt: Attempt) -> None:
        """Going over an answered question again leaves its record as it was."""
        if not self.was_answered(page):
            self._store[_attempt_key(page)] = json.dumps(asdict(attempt))

    @property
    def has_begun(self) -> bool:
        return bool(self._store.get("course/last", ""))

    def last_place(self) -> tuple[Path, int]:
        """The lesson and the page number at which the student left the course, or its first."""
        title = self._store.get("course/last", "")
        pages = (page for path in bundled_lessons() for page in read_unchecked(path).pages)
        places = (page.place for page in pages if page.values["title"] == title)
        return next(places, (bundled_lessons()[0], 1))

    def forget(self) -> None:
        for name in list(self._store.keys()):
            if name.startswith("course/"):
                del self._store[name]


def _key(*names: object) -> str:
    text = "\n".join(map(str, names)).encode(errors="replace")
    return f"course/{hashlib.sha256(text).hexdigest()[:16]}"


def _page_key(page: Page) -> str:
    """A page is known by its title, so it can move within its lesson or within the course."""
    whole = "course" if page.path in bundled_lessons() else page.path.resolve()
    key = _key(whole, page.values["title"])
    return _key(key, page.namesakes) if page.namesakes else key


def _attempt_key(page: Page) -> str:
    """An answer belongs to the words that it answered, and goes if they are rewritten."""
    question = page.question
    return _key(_page_key(page), *([question.text, *question.choices] if question else []))


def _migrate(store: Store) -> None:
    """Earlier versions knew a page of the course by its lesson's file, which has been renamed."""
    titles_in = json.loads((RESOURCES / "old-course.json").read_text(encoding="utf-8"))
    last = store.get("course/lesson", ""), store.get("course/page", 1)
    for file, titles in titles_in.items():
        for number, old_title in enumerate(titles, 1):
            title = _RETITLED.get(old_title, old_title)
            state, key = store.get(_key(file, old_title), ""), _key("course", title)
            if state and store.get(key, "") != "answered":
                store[key] = state
            if (file, number) == last:
                store["course/last"] = title
    del store["course/lesson"]

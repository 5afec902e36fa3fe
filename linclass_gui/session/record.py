"""Which pages of which lessons the student has seen and answered. It outlasts the window."""

import hashlib
from typing import Literal

from PySide6.QtCore import QSettings

from linclass_gui.teaching.lessons import bundled_lessons
from linclass_gui.teaching.page import Page

Standing = Literal["", "seen", "answered"]


def _key(page: Page) -> str:
    """A page is known by its title, so that others can be added round it."""
    path = page.path.name if page.path in bundled_lessons() else page.path.resolve()
    name = f"{path}\n{page.values['title']}".encode(errors="replace")
    return f"course/{hashlib.sha256(name).hexdigest()[:16]}"


def standing_of(page: Page) -> Standing:
    return QSettings().value(_key(page), "", str)  # type: ignore[return-value]


def note_seen(page: Page) -> None:
    if not standing_of(page):
        QSettings().setValue(_key(page), "seen")
    if page.path in bundled_lessons():
        QSettings().setValue("course/lesson", page.path.name)
        QSettings().setValue("course/page", page.number)


def note_answered(page: Page) -> None:
    QSettings().setValue(_key(page), "answered")


def last_place() -> tuple[int, int] | None:
    """The lesson, from 0, and the page, from 1, at which the student left the course."""
    names, name = [path.name for path in bundled_lessons()], QSettings().value("course/lesson")
    page = QSettings().value("course/page", 1, int)
    return (names.index(name), page) if name in names else None  # type: ignore[return-value]


def forget() -> None:
    QSettings().remove("course")

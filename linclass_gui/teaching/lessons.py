"""Lessons: TOML files of pages. See docs/lessons.md."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from linclass_gui.base.bundled import RESOURCES
from linclass_gui.base.errors import LinclassError, about
from linclass_gui.base.inputs import note_input
from linclass_gui.base.settings import one_of
from linclass_gui.teaching.page import Page

MAX_BYTES = 2**20
NEWEST_FORMAT = 2


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    pages: tuple[Page, ...]

    @property
    def path(self) -> Path:
        return self.pages[0].path


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


@cache
def bundled_lessons() -> list[Path]:
    """The files of the course, in order."""
    return sorted((RESOURCES / "lessons").glob("*.toml"))


def bundled_title(path: Path) -> str:
    """For the menu, which must not wait for every page to be read."""
    return tomllib.loads(path.read_text(encoding="utf-8").partition("[[page]]")[0])["title"]


def read_lesson(path: Path) -> Lesson:
    """Raises a LinclassError for the first fault that is quick to find."""
    lesson = read_unchecked(path)
    for page in lesson.pages:
        if faults := page.faults():
            raise LinclassError(faults[0])
    return lesson


def read_unchecked(path: Path) -> Lesson:
    note_input(path)
    with about(path):
        if path.stat().st_size > MAX_BYTES:
            raise LinclassError("A lesson may be 1 MB at most.")
        try:
            document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise LinclassError(f"It is not TOML in UTF-8: {error}.") from None
        version = document.get("format", 1)
        if type(version) is not int or not 1 <= version <= NEWEST_FORMAT:
            raise LinclassError(
                f"Its format is {version!r}, and this linclass reads formats 1 and {NEWEST_FORMAT}."
            )
        for name in document:
            one_of("key", name, ("format", "title", "page"))
        pages = document.get("page")
        if not (pages and isinstance(pages, list) and all(isinstance(p, dict) for p in pages)):
            raise LinclassError("A lesson needs at least one [[page]].")
    numbered = (Page(path, number, values, version) for number, values in enumerate(pages, 1))
    return Lesson(str(document.get("title", path.stem)), tuple(numbered))

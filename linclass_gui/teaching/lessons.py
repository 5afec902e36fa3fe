"""Read a lesson from a TOML file, and write a run as a page of one. See docs/lessons.md."""

import tomllib
from collections import Counter
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import tomli_w

from linclass_gui.base.bundled import RESOURCES
from linclass_gui.base.checks import one_of
from linclass_gui.base.errors import LinclassError, about
from linclass_gui.base.inputs import note_input
from linclass_gui.base.notation import find_notation
from linclass_gui.base.start import GivenStart
from linclass_gui.core.first_model import first_model
from linclass_gui.core.rules import is_listed
from linclass_gui.data.builtin import GENERATORS
from linclass_gui.data.dataset import SETS, Dataset
from linclass_gui.data.sources import TITLES, load
from linclass_gui.files.view import View
from linclass_gui.runs.run import Run
from linclass_gui.teaching.lesson_formats import NEWEST, migrated
from linclass_gui.teaching.page import CONTROLS, Page

MAX_BYTES = 2**20
MOST_VALUES = 10_000  # written into a page


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    pages: tuple[Page, ...]

    @property
    def path(self) -> Path:
        return self.pages[0].path

    @property
    def heading(self) -> str:
        """Its title, after its number if it is part of the course."""
        if self.path not in bundled_lessons():
            return self.title
        return f"Lesson {bundled_lessons().index(self.path) + 1}: {self.title}"


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


@cache
def bundled_lessons() -> list[Path]:
    """The files of the course, in order."""
    return sorted((RESOURCES / "lessons").glob("*.toml"))


def bundled_title(path: Path) -> str:
    """A lesson's title, read without its pages so that the menu is built quickly."""
    return tomllib.loads(path.read_text(encoding="utf-8").partition("[[page]]")[0])["title"]


def read_lesson(path: Path) -> Lesson:
    """Read a lesson, and raise a LinclassError for its first fault that is quick to find."""
    lesson = read_unchecked(path)
    for page in lesson.pages:
        if faults := page.faults():
            raise LinclassError(faults[0])
    return lesson


def read_unchecked(path: Path) -> Lesson:
    """A lesson in the newest format, whose pages may have faults."""
    note_input(path)
    with about(path):
        if path.stat().st_size > MAX_BYTES:
            raise LinclassError("A lesson may be 1 MB at most.")
        try:
            document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise LinclassError(f"It is not TOML in UTF-8: {error}.") from None
        version = document.get("format", 1)
        if type(version) is not int or not 1 <= version <= NEWEST:
            raise LinclassError(
                f"Its format is {version!r}, and this linclass reads formats 1 to {NEWEST}."
            )
        for name in document:
            one_of("key", name, ("format", "title", "notation", "page"))
        notation = document.get("notation")
        if isinstance(notation, str) and PureWindowsPath(notation).anchor:
            raise LinclassError("Give a notation's name, or a path from the lesson's folder.")
        notation = None if notation is None else find_notation(notation, path.parent)
        tables = document.get("page")
        if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
            raise LinclassError("A lesson needs at least one [[page]].")
        pages, seen = [], Counter[str]()
        for number, values in enumerate(tables, 1):
            newest, title = migrated(values, version), str(values.get("title"))
            pages.append(Page(path, number, newest, version < NEWEST, notation, seen[title]))
            seen[title] += 1
    return Lesson(str(document.get("title", path.stem)), tuple(pages))


def page_text(run: Run, view: View) -> str:
    """A run and its view as a page in TOML. An edited run becomes its weights, at step 0."""
    if not is_listed(run.learner.rule):
        raise LinclassError("A lesson runs no code, so a page cannot hold a rule of your own.")
    segment, table = run.segment, run.examples.shown
    page: dict[str, Any] = {"title": "A title", "text": "What to look at, and what to try."}
    page |= _source(table, run)
    features = [table.feature_names[feature] for feature in segment.examples.features]
    page["features"] = "all" if table.image_shape else features
    fresh, start = first_model(run.learner), run.settings.start
    is_given = isinstance(start, GivenStart)
    is_replayed = (
        segment.first_step == 0
        and segment.forced_row is None
        and np.array_equal(fresh.weights, segment.start.weights)
        and (is_given or not segment.by_hand)
        and not (is_given and fresh.size > MOST_VALUES)
    )
    if is_replayed:
        page["step"] = run.steps
    elif run.model.size <= MOST_VALUES:
        page |= {"weights": run.model.weights.tolist(), "bias": run.model.bias.tolist()}
        if layers := run.model.layers:
            page["layers"] = [{"weights": w.tolist(), "bias": b.tolist()} for w, b in layers]
    else:
        raise LinclassError("This edited run has too many weights for a page. Reset it first.")
    page["controls"] = CONTROLS
    looks = {name: value for name, value in view.to_values().items() if value not in (None, ())}
    looks["axes"] = [table.feature_names[axis] for axis in view.axes]
    settings = asdict(run.settings) | ({"test_share": 0} if "data" in page else {})
    settings["target_offsets"] = run.settings.offsets[: len(table.class_names)].tolist()
    if isinstance(start, GivenStart):  # The page's own weights, if it has them, are its start.
        settings["start"] = _as_table(start) if is_replayed else None
    unused = run.learner.unused_settings.keys() | (
        {"split_seed", "validation_share"} if "data" in page else set()
    )
    if "data" in page and table.is_test.any():  # The page lists its own test points.
        unused |= {"test_share"}
    settings = {
        name: value for name, value in settings.items() if value is not None and name not in unused
    }
    return tomli_w.dumps({"page": [page | {"settings": settings, "view": looks}]}, indent=2)


def _as_table(start: GivenStart) -> dict[str, Any]:
    values = vars(start) | {"layers": [_as_table(layer) for layer in start.layers]}
    return {name: value for name, value in values.items() if value}


def _source(table: Dataset, run: Run) -> dict[str, Any]:
    """The table's name, if loading that gives these very points; else the points themselves."""
    if table.download:
        return {"source": table.name}
    if table.name in TITLES and not (table.image_shape and table.name != "digits"):
        recipe = dict(zip(("size", "noise", "seed"), table.recipe or (), strict=False))
        options: dict[str, Any] = recipe if table.name in GENERATORS else {}
        original = load(table.name, **options).split(*run.settings.split)
        parts = ("X", "y", "sets", "class_names")
        if all(np.array_equal(getattr(table, part), getattr(original, part)) for part in parts):
            return {"source": table.name, **options}
    if table.X.size > MOST_VALUES or table.image_shape:
        raise LinclassError(
            "There are too many values to write into a page. Put the data's file beside the "
            "lesson, and name it as the page's source."
        )
    points = [
        [*point, table.class_names[label], *([SETS[index]] if index else [])]
        for point, label, index in zip(table.X.tolist(), table.y, table.sets, strict=True)
    ]
    return {
        "data": {"features": table.feature_names, "classes": table.class_names, "points": points}
    }

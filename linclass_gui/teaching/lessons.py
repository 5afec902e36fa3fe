"""Lessons: TOML files of pages, each a short text and a live set-up. See docs/formats.md."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from linclass_gui.bundled import RESOURCES
from linclass_gui.data.dataset import Dataset, checked_points
from linclass_gui.data.images.downloads import check_agreed
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import find, find_all
from linclass_gui.data.sources import built_in_name, load
from linclass_gui.errors import LinclassError, NeedsDownloadError, about
from linclass_gui.files.opening import Opened
from linclass_gui.files.view import View
from linclass_gui.inputs import note_input
from linclass_gui.learning.examples import Examples
from linclass_gui.learning.geometry import slope_of
from linclass_gui.learning.layers import Layer
from linclass_gui.learning.metrics import Score
from linclass_gui.learning.model import Model
from linclass_gui.learning.replay.run import Run
from linclass_gui.learning.replay.training import check_trainable, prepare, train_to
from linclass_gui.learning.rules import find_rule
from linclass_gui.numerals import operand, percent, short
from linclass_gui.progress import Progress
from linclass_gui.settings import Settings, one_of, whole_number

CONTROLS = (
    "data",
    "classes",
    "learner",
    "tools",
    "transport",
    "timeline",
    "bars",
    "worked",
    "score",
)
LIVE_NUMBERS = ("step", "rate", "m", "length", "bias", "accuracy", "test_accuracy", "mistakes")
MAX_BYTES = 2**20
_LOADING = ("label", "classes", "encoding", "sheet", "size", "noise", "seed")
_KEYS = (
    "title",
    "text",
    "source",
    "data",
    *_LOADING,
    "features",
    "settings",
    "weights",
    "bias",
    "layers",
    "step",
    "view",
    "controls",
)
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True, eq=False)
class Page:
    path: Path
    number: int  # from 1
    values: dict[str, Any]

    @property
    def place(self) -> tuple[Path, int]:
        return self.path, self.number

    @property
    def controls(self) -> frozenset[str]:
        return frozenset(self.values.get("controls", CONTROLS))

    @contextmanager
    def key(self, name: str) -> Iterator[Any]:
        """Gives the key's value, and names the page and the key in any error that it causes."""
        try:
            yield self.values.get(name)
        except NeedsDownloadError:
            raise
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
            cause = (
                error if isinstance(error, LinclassError) else f"It has the wrong form ({error})."
            )
            where = f"{self.path.name}, page {self.number}, key “{name}”"
            raise LinclassError(f"{where}: {cause}") from None

    def check(self) -> None:
        """Raise a LinclassError for any fault that shows without loading the page's data."""
        for name in self.values:
            with self.key(name):
                one_of("key", name, _KEYS)
        for name in ("title", "text"):
            with self.key(name) as text:
                if not isinstance(text, str):
                    raise LinclassError("Every page needs it, as text in quotes.")
                for placeholder in _PLACEHOLDER.findall(text):
                    one_of("live number", placeholder, LIVE_NUMBERS)
        with self.key("source") as source:
            if (source is None) == ("data" not in self.values):
                raise LinclassError("A page needs either a source or its own data.")
            if source is not None and PureWindowsPath(source).anchor:
                raise LinclassError("Give a built-in name, or a path from the lesson's folder.")
        with self.key("settings") as settings:
            find_rule(Settings().changed(**settings or {}).rule)
        with self.key("view") as view:
            for name in view or {}:
                one_of("key", name, [field.name for field in fields(View)])
        with self.key("controls"):
            for name in self.controls:
                one_of("control", name, CONTROLS)

    def set_up(self, progress: Progress, agreed: str = "") -> Opened:
        data = self._data(progress, agreed)
        with self.key("features") as features:
            usual = "all" if data.image_shape else [axis + 1 for axis in dict.fromkeys(data.axes)]
            examples = Examples.of(data)
            if (features or usual) != "all":
                examples = Examples(
                    data, tuple(find_all("feature", features or usual, data.feature_names))
                )
        with self.key("settings") as settings:
            run = prepare(examples, settings or {})
        with self.key("bias") as bias:
            if not run.settings.bias and np.any(bias):
                raise LinclassError("The page's settings turn the bias off, so it must be 0.")
        with self.key("weights") as weights:
            if weights is not None:
                model = Model(weights, self.values.get("bias", np.zeros(len(run.model.bias))))
                if model.weights.shape != run.model.weights.shape:
                    raise LinclassError(f"They must have the shape {run.model.weights.shape}.")
                planes = Layer(model.weights, model.bias)
                run = run.edited(model=run.model.with_layers([*run.model.layers, planes]))
        with self.key("layers") as layers:
            if layers is not None:
                run = run.edited(model=_with_hidden_layers(run.model, layers))
        with self.key("step") as step:
            step = run.planned_steps if step == "end" else whole_number("step", step or 0, 0, 10**9)
            if step:
                check_trainable(run)
            run = train_to(run, step, progress)
        with self.key("view") as values:
            values = dict(values or {})
            if "axes" in values:
                values["axes"] = [
                    find("feature", name, data.feature_names) for name in values["axes"]
                ]
            return Opened(run, replace(View.suited_to(run), **values).checked(run))

    def _data(self, progress: Progress, agreed: str) -> Dataset:
        with self.key("data") as own:
            if own is not None:
                return _own_data(own, self.path.stem)
        with self.key("source") as source:
            check_agreed(built_in_name(source), agreed)
            options = {name: self.values[name] for name in _LOADING if name in self.values}
            place = source if built_in_name(source) else self.path.parent / source
            return load(place, progress=progress, **options)


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    pages: tuple[Page, ...]


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


@cache
def bundled_lessons() -> list[Path]:
    return sorted((RESOURCES / "lessons").glob("*.toml"))


def read_lesson(path: Path) -> Lesson:
    note_input(path)
    with about(path):
        if path.stat().st_size > MAX_BYTES:
            raise LinclassError("A lesson may be 1 MB at most.")
        try:
            document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise LinclassError(f"It is not TOML in UTF-8: {error}.") from None
        for name in document:
            one_of("key", name, ("title", "page"))
        pages = document.get("page")
        if not (pages and isinstance(pages, list) and all(isinstance(p, dict) for p in pages)):
            raise LinclassError("A lesson needs at least one [[page]].")
    title = str(document.get("title", path.stem))
    lesson = Lesson(
        title, tuple(Page(path, number, values) for number, values in enumerate(pages, 1))
    )
    for page in lesson.pages:
        page.check()
    return lesson


def filled_in(text: str, run: Run, score: Score | None) -> str:
    """`text` in paragraphs, with the run's numbers in place of {m}, {accuracy} and the like."""
    training, test = (score.training.accuracy, score.test.accuracy) if score else (None, None)
    numbers = {
        "step": f"{run.steps:,}",
        "rate": short(run.rate),
        "m": short(slope_of(run.model), 5),
        "length": operand(run.model.lengths[0]),
        "bias": operand(run.model.bias[0]),
        "accuracy": "…" if training is None else percent(training),
        "test_accuracy": "…" if test is None else percent(test),
        "mistakes": f"{len(score.training.mistakes):,}" if score else "…",
    }
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text.strip()))
    return _PLACEHOLDER.sub(lambda found: numbers[found[1]], "\n\n".join(paragraphs))


def _with_hidden_layers(model: Model, values: list[dict[str, Any]]) -> Model:
    given = [
        Model(each["weights"], each.get("bias", [0] * len(each["weights"]))) for each in values
    ]
    shapes = [layer.weights.shape for layer in model.layers]
    if [layer.weights.shape for layer in given] != shapes:
        raise LinclassError(f"The hidden layers' weights must have the shapes {shapes}.")
    return model.with_layers(
        [*(Layer(each.weights, each.bias) for each in given), model.all_layers[-1]]
    )


def _own_data(values: dict[str, Any], name: str) -> Dataset:
    for key in values:
        one_of("key", key, ("features", "classes", "points"))
    features, classes = (tuple(map(str, values[key])) for key in ("features", "classes"))
    points, count = values.get("points", []), len(features)
    check_size(len(points), count, len(classes))
    if not classes or len(set(classes)) < len(classes):
        raise LinclassError("It needs classes, each with a name of its own.")
    is_test = [
        one_of("set", (*point, "training")[count + 1], ("training", "test")) == "test"
        for point in points
    ]
    return Dataset(
        checked_points([point[:count] for point in points] or np.empty((0, count))),
        np.array([find("class", str(point[count]), classes) for point in points]),
        features,
        classes,
        np.array(is_test),
        name=f"{name} (lesson)",
        suggested=Settings(test_share=0.0),
        own_test=any(is_test),
    )

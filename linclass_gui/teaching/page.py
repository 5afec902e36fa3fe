"""One page of a lesson: a short text, a live set-up and perhaps a question."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError, NeedsDownloadError
from linclass_gui.base.progress import Progress
from linclass_gui.base.settings import Settings, one_of, whole_number
from linclass_gui.core.examples import Examples
from linclass_gui.core.layers import Layer
from linclass_gui.core.model import Model
from linclass_gui.core.rules import find_rule
from linclass_gui.data.dataset import Dataset, checked_points
from linclass_gui.data.downloads import check_agreed
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import find, find_all
from linclass_gui.data.sources import built_in_name, load
from linclass_gui.files.opening import Opened, plotted_examples
from linclass_gui.files.view import View
from linclass_gui.runs.training import check_trainable, prepare, train_to
from linclass_gui.teaching import markup
from linclass_gui.teaching.live_numbers import (
    FIRST_FORMAT,
    LIVE_NUMBERS,
    PLACEHOLDER,
    State,
    filled_in,
    with_numbers,
)
from linclass_gui.teaching.questions import Question, read_question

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
_VIEW_KEYS = list(View().to_values())
_LATER_KEYS = ("ask", "maths", "notices")  # from format 2 on

Check = tuple[str, Callable[[Any], object]]  # a key, and what raises if its value is at fault


@dataclass(frozen=True, eq=False)
class Page:
    path: Path
    number: int  # from 1
    values: dict[str, Any]
    format: int = 1

    @property
    def place(self) -> tuple[Path, int]:
        return self.path, self.number

    @property
    def controls(self) -> frozenset[str]:
        return frozenset(self.values.get("controls", CONTROLS))

    @property
    def has_markup(self) -> bool:
        """Whether its text is Markdown. In format 1 it is plain."""
        return self.format > 1

    @property
    def diagnoses(self) -> bool:
        """Whether notices may say what is wrong. They could give a question's answer away."""
        return self.values.get("notices", not self.has_markup)

    @property
    def takes_points(self) -> bool:
        """Whether a click on the plot adds a point. A stray one could make the text untrue."""
        return not self.has_markup or bool(self.controls & {"tools", "classes"})

    @cached_property
    def question(self) -> Question | None:
        return read_question(self.values["ask"]) if "ask" in self.values else None

    def title_at(self, state: State) -> str:
        return (
            " ".join(with_numbers(self.values["title"], state).split())
            if self.has_markup
            else self._plain("title", state)
        )

    def text_at(self, state: State) -> str:
        return (
            markup.filled(self.values["text"], state)
            if self.has_markup
            else self._plain("text", state)
        )

    def _plain(self, key: str, state: State) -> str:
        return filled_in(self.values[key], state.run, state.score)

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

    def faults(self, in_depth: bool = False) -> list[str]:
        """Those that show without loading the data. `in_depth` adds its formulas and pictures."""
        checks: list[Check] = [
            *((name, partial(self._check_key, name)) for name in self.values),
            ("title", self._check_plain_text),
            *self._text_checks("text", self.values.get("text"), in_depth),
            ("source", self._check_source),
            ("settings", lambda settings: find_rule(Settings().changed(**settings or {}).rule)),
            ("view", lambda view: [one_of("key", name, _VIEW_KEYS) for name in view or {}]),
            ("controls", lambda _: [one_of("control", name, CONTROLS) for name in self.controls]),
        ]
        found = self._faults_from(checks)
        if not self.has_markup:
            return found
        if (faulty := self._faults_from([("ask", lambda _: self.question)])) or not self.question:
            return found + faulty
        texts = (self._text_checks("ask", text, in_depth) for text in self.question.texts)
        return found + self._faults_from(chain.from_iterable(texts))

    def _faults_from(self, checks: Iterable[Check]) -> list[str]:
        found = []
        for name, check in checks:
            try:
                with self.key(name) as value:
                    check(value)
            except LinclassError as error:
                found.append(str(error))
        return found

    def _check_key(self, name: str, value: object) -> None:
        if name in _LATER_KEYS and not self.has_markup:
            raise LinclassError("It needs the line “format = 2” at the top of the lesson.")
        one_of("key", name, (*_KEYS, *_LATER_KEYS))
        if name in ("maths", "notices") and not isinstance(value, bool):
            raise LinclassError("It must be true or false.")

    def _check_plain_text(self, text: object) -> None:
        if not isinstance(text, str):
            raise LinclassError("Every page needs it, as text in quotes.")
        for name in PLACEHOLDER.findall(text):
            one_of("live number", name, LIVE_NUMBERS if self.has_markup else FIRST_FORMAT)

    def _text_checks(self, key: str, text: Any, in_depth: bool) -> Iterator[Check]:
        """One for the whole of a text, and if that holds, one for each of its pieces."""
        if not (self.has_markup and isinstance(text, str)):
            yield key, lambda _: self._check_plain_text(text)
        elif self._faults_from([whole := (key, lambda _: markup.check_quoting(text))]):
            yield whole
        else:
            for piece in markup.pieces_of(text):
                yield key, partial(self._check_piece, piece, in_depth)

    def _check_piece(self, piece: markup.Piece, in_depth: bool, _: object) -> None:
        if piece.kind == "text":
            self._check_plain_text(piece.content)
        if in_depth:
            markup.check_piece(piece, self.path.parent)

    def _check_source(self, source: str | None) -> None:
        if (source is None) == ("data" not in self.values):
            raise LinclassError("A page needs either a source or its own data.")
        if source is not None and PureWindowsPath(source).anchor:
            raise LinclassError("Give a built-in name, or a path from the lesson's folder.")

    def set_up(self, progress: Progress, agreed: str = "") -> Opened:
        if faults := self.faults(in_depth=True):
            raise LinclassError(faults[0])
        return self.stage(progress, agreed)

    def stage(self, progress: Progress, agreed: str = "") -> Opened:
        """The set-up alone, whatever the state of the formulas and pictures."""
        opened = self._run_and_view(progress, agreed)
        with self.key("ask"):
            if self.question:
                self.question.prepare(opened, progress)
        return opened

    def _run_and_view(self, progress: Progress, agreed: str) -> Opened:
        data = self._data(progress, agreed)
        with self.key("features") as features:
            examples = Examples.of(data)
            if features and features != "all":
                examples = Examples(data, tuple(find_all("feature", features, data.feature_names)))
        with self.key("settings") as settings:
            if not features and not data.image_shape:
                examples = plotted_examples(data, settings or {})
            run = prepare(examples, settings or {})
        with self.key("bias") as bias:
            if self.has_markup and bias is not None and "weights" not in self.values:
                raise LinclassError("It needs the weights too.")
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
            view = View.suited_to(run)
            if not self.has_markup and 0 < view.speed < 1:  # Format 1 had no slower speed.
                view = replace(view, speed=1)
            return Opened(run, View.from_values(view.to_values() | values, run))

    def _data(self, progress: Progress, agreed: str) -> Dataset:
        with self.key("data") as own:
            if own is not None:
                return _own_data(own, self.path.stem)
        with self.key("source") as source:
            check_agreed(built_in_name(source), agreed)
            options = {name: self.values[name] for name in _LOADING if name in self.values}
            place = source if built_in_name(source) else self.path.parent / source
            data = load(place, progress=progress, **options)
        # Two classes used to suggest softmax, and earlier pages count on its two planes.
        needs_softmax = not self.has_markup or len(self.values.get("weights", ())) == 2
        if needs_softmax and data.suggested.rule == "logistic" and not data.recipe:
            return replace(data, suggested=data.suggested.changed(rule="softmax"))
        return data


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

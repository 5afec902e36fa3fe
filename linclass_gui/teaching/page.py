"""One page of a lesson: a short text, a run to go with it, and perhaps a question."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PureWindowsPath
from typing import Any, Literal, NamedTuple

import numpy as np

from linclass_gui.base.checks import number, one_of, whole_number
from linclass_gui.base.errors import LinclassError, NeedsDownloadError
from linclass_gui.base.notation import Notation
from linclass_gui.base.numerals import counted
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.base.settings import Settings
from linclass_gui.core.examples import Examples
from linclass_gui.core.layers import Layer
from linclass_gui.core.model import Model
from linclass_gui.core.rules import find_rule
from linclass_gui.data.dataset import SETS, TEST, Dataset
from linclass_gui.data.downloads import check_agreed
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import find, find_all
from linclass_gui.data.sources import built_in_name, load
from linclass_gui.files.opening import Opened, plotted_examples
from linclass_gui.files.view import View
from linclass_gui.runs.preparing import check_obeyed, prepare, settings_asked_for
from linclass_gui.runs.run import Run
from linclass_gui.teaching import markup
from linclass_gui.teaching.lesson_formats import load_as_before
from linclass_gui.teaching.live_numbers import LIVE_NUMBERS, PLACEHOLDER, State, with_numbers
from linclass_gui.teaching.questions import MOST_STEPS, Question, read_question, trained_for_page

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


class ValueKind(NamedTuple):
    """What a key may hold."""

    type: Any  # as msgspec checks it
    in_words: str


_TEXT = ValueKind(str, "text in quotes")
_SWITCH = ValueKind(bool, "true or false")
_WHOLE = ValueKind(int, "a whole number")
_TABLE = ValueKind(dict, "a table of keys and values")
_NAME = ValueKind(str | int, "a name in quotes, or a number from 1")
_NAMES = ValueKind(str | int | list[str | int], "a list of names, or of numbers from 1")

LOADING_KEYS = {  # These are passed on to `load`.
    "label": _NAME,
    "classes": _NAMES,
    "encoding": _TEXT,
    "sheet": _NAME,
    "missing": _TEXT,
    "size": _WHOLE,
    "noise": ValueKind(float, "a number"),
    "seed": _WHOLE,
}
KEYS = {
    "title": _TEXT,
    "text": _TEXT,
    "source": _TEXT,
    "data": _TABLE,
    **LOADING_KEYS,
    "features": _NAMES,
    "settings": _TABLE,
    "weights": ValueKind(list[float | list[float]], "a list of numbers for each output"),
    "bias": ValueKind(float | list[float], "a number for each output"),
    "layers": ValueKind(list[dict], "a list of tables, each with weights and a bias"),
    "step": ValueKind(int | Literal["end"], "a whole number, or “end”"),
    "view": _TABLE,
    "controls": ValueKind(list[str], "a list of names in quotes"),
    "add_points": _SWITCH,
    "maths": _SWITCH,
    "notices": _SWITCH,
    "ask": _TABLE,
}

Check = tuple[str, Callable[[], object]]  # a key, and what raises if its value is at fault


@dataclass(frozen=True, eq=False)
class Page:
    path: Path
    number: int  # from 1
    values: dict[str, Any]  # in the newest format
    was_converted: bool = False  # from an older one
    notation: Notation | None = None  # its lesson's, if that has one
    namesakes: int = 0  # how many earlier pages of its lesson have the same title

    @property
    def place(self) -> tuple[Path, int]:
        return self.path, self.number

    @property
    def controls(self) -> frozenset[str]:
        return frozenset(self.values.get("controls", CONTROLS))

    @property
    def shows_maths(self) -> bool:
        return self.values.get("maths", False)

    @property
    def diagnoses(self) -> bool:
        """Whether notices may say what is wrong. They could give a question's answer away."""
        return self.values.get("notices", False)

    @property
    def takes_points(self) -> bool:
        """Whether a click on the plot adds a point. A stray one could make the text untrue."""
        return self.values.get("add_points", bool(self.controls & {"tools", "classes"}))

    @property
    def is_guided(self) -> bool:
        """Whether any edit on it is part of the lesson. Points drawn for no task are not."""
        return "data" not in self.controls and (self.has_task or not self.takes_points)

    @property
    def has_task(self) -> bool:
        """Whether it asks a question, or for a step to be worked out in practice."""
        return "ask" in self.values or bool(self.values.get("view", {}).get("practice"))

    @cached_property
    def question(self) -> Question | None:
        return read_question(self.values["ask"]) if "ask" in self.values else None

    def title_at(self, state: State) -> str:
        return " ".join(with_numbers(self.values["title"], state).split())

    def text_at(self, state: State) -> str:
        """The page's Markdown, with the present numbers filled in."""
        return markup.filled(self.values["text"], state)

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

    # Finding faults

    def faults(self) -> list[str]:
        """Those that are quick to find: with no data loaded, and no formula typeset."""
        names = dict.fromkeys(["title", "text", *self.values, "source"])
        return self._faults_from([(name, partial(self._check_key, name)) for name in names])

    def markup_faults(self, progress: Progress = unwatched) -> list[str]:
        """The formulas and pictures that cannot be shown."""
        pieces = [(key, piece) for key, text in self._texts() for piece in markup.pieces_of(text)]
        whole = partial(markup.check_page, [piece for _, piece in pieces])
        if found := self._faults_from([("text", whole)]):
            return found
        for key, piece in pieces:
            progress(None)
            check = partial(markup.check_piece, piece, self.path.parent)
            found += self._faults_from([(key, check)])
        return found

    def _faults_from(self, checks: list[Check]) -> list[str]:
        found = []
        for name, check in checks:
            try:
                with self.key(name):
                    check()
            except LinclassError as error:
                found.append(str(error))
        return found

    def _texts(self) -> Iterator[tuple[str, str]]:
        """Each piece of the page's Markdown with its key, unless that key has a quick fault."""
        for key in ("text", "ask"):
            if key in self.values and not self._faults_from([(key, partial(self._check_key, key))]):
                texts = (
                    self.question.texts if key == "ask" and self.question else [self.values[key]]
                )
                yield from ((key, text) for text in texts)

    def _check_key(self, name: str) -> None:
        value = self.values.get(name)
        if name == "source" and (value is None) == ("data" not in self.values):
            raise LinclassError("A page needs either a source or its own data.")
        if value is None and name in ("title", "text"):
            raise LinclassError("Every page needs it, as text in quotes.")
        if value is not None:
            _check_kind(value, KEYS[one_of("key", name, KEYS)])
            self._check_value(name, value)

    def _check_value(self, name: str, value: Any) -> None:
        match name:
            case "title":
                _check_live_numbers(value)
            case "text":
                _check_text(value)
            case "ask":
                for text in read_question(value).texts:
                    _check_text(text)
            case "source" if PureWindowsPath(value).anchor:
                raise LinclassError("Give a built-in name, or a path from the lesson's folder.")
            case _ if name in LOADING_KEYS and "data" in self.values:
                raise LinclassError("It says how to load a source, and this page has its own data.")
            case "bias" if "weights" not in self.values:
                raise LinclassError("It needs the weights too.")
            case "features" if not value:
                raise LinclassError("Name some features, or “all”, or leave the key out.")
            case "step" if value != "end":
                whole_number("step", value, 0, MOST_STEPS)
            case "settings":
                find_rule(Settings().changed(**settings_asked_for(value, Settings())).rule)
            case "view":
                for key in value:
                    one_of("key", key, View().to_values())
            case "controls":
                for control in value:
                    one_of("control", control, CONTROLS)

    # Setting up

    def set_up(self, progress: Progress = unwatched, agreed: str = "") -> Opened:
        """The page's run and view, once the whole page is found to be free of faults.

        Any download but that of the set `agreed` raises NeedsDownloadError.
        """
        if faults := self.faults() or self.markup_faults(progress):
            raise LinclassError(faults[0])
        return self.run_and_view(progress, agreed)

    def run_and_view(self, progress: Progress = unwatched, agreed: str = "") -> Opened:
        """As `set_up`, for a page with no quick faults, whatever its formulas and pictures."""
        data = self._data(progress, agreed)
        run = self._new_run(data)
        run = self._with_own_weights(run)
        with self.key("step") as step:
            run = trained_for_page(run, run.planned_steps if step == "end" else step or 0, progress)
        with self.key("view") as values:
            opened = Opened.of(run, _view_of(run, values or {}))
        with self.key("ask"):
            if self.question:
                self.question.prepare(opened, progress)
        return opened

    def _data(self, progress: Progress, agreed: str) -> Dataset:
        with self.key("data") as own:
            if own is not None:
                return _own_data(own, self.path.stem)
        with self.key("source") as source:
            check_agreed(built_in_name(source), agreed)
            options = {name: self.values[name] for name in LOADING_KEYS if name in self.values}
            place = source if built_in_name(source) else self.path.parent / source
            return (load_as_before if self.was_converted else load)(
                place, progress=progress, **options
            )

    def _new_run(self, data: Dataset) -> Run:
        with self.key("features") as features:
            examples = Examples.of(data)
            if features and features != "all":
                examples = Examples(data, tuple(find_all("feature", features, data.feature_names)))
        with self.key("settings") as settings:
            if not features and not data.image_shape:
                examples = plotted_examples(data, settings or {})
            run = prepare(examples, settings or {})
            if not self.was_converted:  # Older formats passed over a setting that could not apply.
                check_obeyed(settings or {}, run.learner)
            return run

    def _with_own_weights(self, run: Run) -> Run:
        with self.key("bias") as bias:
            if not run.settings.bias and np.any(bias):
                raise LinclassError("The page's settings turn the bias off, so it must be 0.")
        with self.key("weights") as weights:
            if weights is not None:
                given = Model(weights, np.zeros(len(run.model.bias)) if bias is None else bias)
                if given.weights.shape != run.model.weights.shape:
                    raise LinclassError(f"They must have the shape {run.model.weights.shape}.")
                outputs = Layer(given.weights, given.bias)
                run = run.edited(model=run.model.with_layers([*run.model.layers, outputs]))
        with self.key("layers") as layers:
            if layers is not None:
                run = run.edited(model=_with_hidden_layers(run.model, layers))
        return run


def _check_kind(value: object, kind: ValueKind) -> None:
    import msgspec  # The window does not need it until a lesson is read.

    try:
        msgspec.convert(value, kind.type)
    except msgspec.ValidationError:
        raise LinclassError(f"It must be {kind.in_words}.") from None


def _check_text(text: str) -> None:
    markup.check_quoting(text)
    for piece in markup.pieces_of(text):
        if piece.kind == "text":
            _check_live_numbers(piece.content)


def _check_live_numbers(text: str) -> None:
    for name in PLACEHOLDER.findall(text):
        one_of("live number", name, LIVE_NUMBERS)


def _view_of(run: Run, values: dict[str, Any]) -> View:
    """The view that suits the run, with a page's `values` laid over it."""
    if "axes" in values:
        names = run.examples.table.feature_names
        values = values | {"axes": [find("feature", name, names) for name in values["axes"]]}
    return View.from_values(View.suited_to(run).to_values() | values, run)


def _with_hidden_layers(model: Model, tables: list[dict[str, Any]]) -> Model:
    layers = []
    for table in tables:
        for key in table:
            one_of("key of a layer", key, ("weights", "bias"))
        given = Model(table["weights"], table.get("bias", [0] * len(table["weights"])))
        layers.append(Layer(given.weights, given.bias))
    shapes = [layer.weights.shape for layer in model.layers]
    if [layer.weights.shape for layer in layers] != shapes:
        raise LinclassError(f"The hidden layers' weights must have the shapes {shapes}.")
    return model.with_layers([*layers, model.all_layers[-1]])


def _own_data(values: dict[str, Any], name: str) -> Dataset:
    """The points that are written into a page."""
    for key in values:
        one_of("key", key, ("features", "classes", "points"))
    for key in ("features", "classes"):
        if not (isinstance(values.get(key), list) and values[key]):
            raise LinclassError(f"It needs “{key}”, as a list of names.")
    features, classes = (tuple(map(str, values[key])) for key in ("features", "classes"))
    if len(set(classes)) < len(classes):
        raise LinclassError("Each class needs a name of its own.")
    points = values.get("points", [])
    check_size(len(points), len(features), len(classes))
    X, y = np.zeros((len(points), len(features))), np.zeros(len(points), int)
    sets = np.zeros(len(points), int)
    for row, point in enumerate(points):
        try:
            X[row], y[row], sets[row] = _read_point(point, features, classes)
        except LinclassError as error:
            raise LinclassError(f"Point {row + 1} is {point}. {error}") from None
    return Dataset(
        X,
        y,
        features,
        classes,
        sets == TEST,
        name=f"{name} (lesson)",
        suggested=Settings("logistic" if len(classes) == 2 else "softmax", test_share=0.0),
    ).with_own_sets(sets)


def _read_point(
    point: Any, features: tuple[str, ...], classes: tuple[str, ...]
) -> tuple[list[float], int, int]:
    """A point's values, its class, and its set."""
    count = len(features)
    if isinstance(point, list) and len(point) == count + 1:
        point = [*point, "training"]
    if not isinstance(point, list) or len(point) != count + 2:
        raise LinclassError(
            f"It needs {counted(count, 'value')}, then its class, then “test” if it is held out."
        )
    *values, label, part = point
    return (
        [number(f"value of “{name}”", value) for name, value in zip(features, values, strict=True)],
        find("class", str(label), classes),
        SETS.index(one_of("set", part, SETS)),
    )

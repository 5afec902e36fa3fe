"""Read the parts that every format has alike: tables, segments and their histories.

Every key is spelt out, so that renaming something in the program cannot change a format.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from linclass_gui.base.progress import unwatched
from linclass_gui.base.settings import Settings, whole_number
from linclass_gui.core.examples import Examples
from linclass_gui.core.layers import Layer
from linclass_gui.core.learners import learner_for
from linclass_gui.core.update import Parameters
from linclass_gui.data.dataset import Dataset, Reading, checked_points
from linclass_gui.data.downloads import DOWNLOADS, check_agreed, load_download
from linclass_gui.data.limits import check_size
from linclass_gui.files.archive import ArchiveReader
from linclass_gui.runs.curve import Curve
from linclass_gui.runs.history import History, Trail
from linclass_gui.runs.run import Run
from linclass_gui.runs.segment import Segment
from linclass_gui.runs.trainer import WEIGHT_LIMIT, Checkpoint

MAX_STEP = 10**15
CURVE_COLUMNS = 7
_TEXT_LISTS = ("feature_names", "class_names", "units", "notes")


Values = dict[str, Any]
SettingsReader = Callable[[Values], Settings]


def read_runs(
    reader: ArchiveReader, runs: list[tuple[Values, Settings]], settings_of: SettingsReader
) -> tuple[Run, ...]:
    """Each run comes with the settings that belong to the whole of it, such as its epochs."""
    tables = [_table(reader, values, settings_of) for values in reader.document["tables"]]
    shared: dict[Any, Examples] = {}
    history, result = History(), []
    for values, whole in runs:
        segments = [
            _segment(reader, each, tables, shared, settings_of) for each in values["segments"]
        ]
        result.append(_run(reader, values, tuple(segments), whole, history))
    return tuple(result)


def _run(
    reader: ArchiveReader,
    values: Values,
    segments: tuple[Segment, ...],
    whole: Settings,
    history: History,
) -> Run:
    firsts = [segment.first_step for segment in segments]
    _require(firsts[0] == 0 and firsts == sorted(set(firsts)), "its segments are out of order")
    reached = whole_number("furthest step", values["reached"], firsts[-1], MAX_STEP)
    step = whole_number("step", values["step"], 0, reached)
    earlier = _curve(reader, values["earlier_curve"])
    run = Run(
        segments, whole.epochs, whole.confidence, step, reached, earlier, history, whole.threshold
    )
    for segment, saved, last in zip(
        segments, values["segments"], [*firsts[1:], reached], strict=True
    ):
        trail = _trail(reader, saved, segment, last)
        needed = run.pinned_steps(segment) - {checkpoint.step for checkpoint in trail.checkpoints}
        _require(not needed, "its weights are missing")
        trained = last > segment.first_step
        _require(
            not (trained and segment.learner.reason_disabled),
            "it claims steps that cannot be taken",
        )
        history.restore(segment, trail)
    return run


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _table(reader: ArchiveReader, values: Values, settings_of: SettingsReader) -> Dataset:
    texts = {name: tuple(map(str, values[name])) for name in _TEXT_LISTS}
    features, classes = len(texts["feature_names"]), len(texts["class_names"])
    shape, download = values["image_shape"], values["download"]
    if shape:
        shape = tuple(whole_number("image size", each, 1, features) for each in shape)
        X = _downloaded(*download) if download else reader.array(values["X"], "u", None, features)
        fits = len(shape) == 3 and shape[2] in (1, 3) and math.prod(shape) == features == X.shape[1]
        _require(fits and X.dtype == np.uint8, "its images do not add up")
    else:
        X = checked_points(reader.array(values["X"], "f", None, features))
    y = reader.array(values["y"], "i", len(X))
    check_size(len(X), features, classes, X.itemsize)
    ids = tuple(whole_number("class id", each, 0, 10**6) for each in values["class_ids"])
    _require(len(set(ids)) == len(ids) == classes > 0, "its classes do not add up")
    _require(((y >= 0) & (y < classes)).all(), "a point has no class")
    _require(len(texts["units"]) == features, "its units do not add up")
    x_axis, y_axis = (whole_number("axis", axis, 0, features - 1) for axis in values["axes"])
    drawn, recipe = values["drawn_with"], values["recipe"]
    return Dataset(
        X,
        y,
        is_test=reader.array(values["is_test"], "b", len(X)),
        name=str(values["name"]),
        description=str(values["description"]),
        label_name=str(values["label_name"]),
        dropped_rows=int(values["dropped_rows"]),
        suggested=settings_of(values["suggested"]),
        axes=(x_axis, y_axis),
        own_test=bool(values["own_test"]),
        drawn_with=drawn and (float(drawn[0]), int(drawn[1])),
        class_ids=ids,
        switched_off=frozenset(values["switched_off"]).intersection(ids),
        recipe=recipe and (int(recipe[0]), float(recipe[1]), int(recipe[2])),
        image_shape=shape or None,
        download=tuple(download) if shape and download else None,
        reading=Reading.from_values(values["reading"]) if values.get("reading") else None,
        feature_names=texts["feature_names"],
        class_names=texts["class_names"],
        units=texts["units"],
        notes=texts["notes"],
    )


def _downloaded(name: str, checksum: str) -> np.ndarray:
    _require(DOWNLOADS[name].checksum == checksum, f"it was saved with another copy of {name}")
    check_agreed(name)
    return load_download(name, unwatched).X


def _segment(
    reader: ArchiveReader,
    values: Values,
    tables: list[Dataset],
    shared: dict[Any, Examples],
    settings_of: SettingsReader,
) -> Segment:
    table = tables[values["table"]]
    last_feature = len(table.feature_names) - 1
    features = tuple(whole_number("feature", each, 0, last_feature) for each in values["features"])
    examples = shared.setdefault((table, features), Examples(table, features))
    learner, lead = learner_for(examples, settings_of(values["settings"])), values["lead"]
    like = learner.first_model()
    start = like.with_layers(_layers(reader, values, like.all_layers))
    return Segment(
        learner,
        start,
        first_step=whole_number("first step", values["first_step"], 0, MAX_STEP),
        epoch=whole_number("epoch", values["epoch"], 0, 2**31),
        place=whole_number("place", values["place"], 0, max(0, len(examples.training_rows) - 1)),
        lead=None if lead is None else whole_number("row", lead, 0, len(examples.table_rows) - 1),
        by_hand=bool(values["by_hand"]),
        resting={
            int(key): _weights(reader, name, like.weights.shape[1] + 1)
            for key, name in values["resting"]
        },
    )


def _trail(reader: ArchiveReader, values: Values, segment: Segment, last: int) -> Trail:
    """A segment's saved history. Without "compiled_from", the compiled loop took every step."""
    first = segment.first_step
    compiled_from = values.get("compiled_from", first if last > first else None)
    if compiled_from is not None:
        compiled_from = whole_number("step", compiled_from, first, MAX_STEP)
    checkpoints = _checkpoints(reader, values["checkpoints"], segment)
    furthest = max([last, *(checkpoint.step for checkpoint in checkpoints)])
    return Trail(checkpoints, _curve(reader, values["curve"]), furthest, compiled_from)


def _checkpoints(reader: ArchiveReader, values: Values, segment: Segment) -> list[Checkpoint]:
    steps = [whole_number("step", step, segment.first_step, MAX_STEP) for step in values["steps"]]
    if not steps:
        return []
    _require(steps == sorted(steps), "its checkpoints are out of order")
    like = Checkpoint.first(segment).parameters
    stacks = _layers(reader, values, like.layers, len(steps))
    checkpoints = []
    for index, (step, last) in enumerate(zip(steps, values["last_changes"], strict=True)):
        parameters = Parameters.of([(w[index], b[index]) for w, b in stacks])
        checkpoints.append(Checkpoint(step, parameters.astype(like.weights.dtype), int(last)))
    return checkpoints


def _layers(reader: ArchiveReader, values: Values, like: list[Layer], *copies: int) -> list[Layer]:
    """Any hidden layers and then the planes, shaped as `like`; or stacks of so many `copies`."""
    return [
        Layer(
            _weights(reader, saved["weights"], *copies, *weights.shape),
            _weights(reader, saved["bias"], *copies, *bias.shape),
        )
        for saved, (weights, bias) in zip([*values.get("layers", ()), values], like, strict=True)
    ]


def _weights(reader: ArchiveReader, name: str, *shape: int) -> np.ndarray:
    array = reader.array(name, "f", *shape)
    _require(float(np.abs(array).max()) < WEIGHT_LIMIT, "a weight is not finite")
    return array


def _curve(reader: ArchiveReader, name: str) -> Curve:
    table = reader.array(name, "f", None, CURVE_COLUMNS)
    _require(np.isfinite(table[:, 0]).all() and not np.isinf(table).any(), "its curve is broken")
    return Curve(table.astype(float))

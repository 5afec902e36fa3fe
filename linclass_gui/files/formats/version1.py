"""Read format 1, which docs/formats.md describes.

Every key is spelt out here, so that renaming something in the program cannot change the format.
"""

import math
from typing import Any

import numpy as np

from linclass_gui.data.dataset import Dataset, checked_points
from linclass_gui.data.images.downloads import DOWNLOADS, check_agreed, load_download
from linclass_gui.data.limits import check_size
from linclass_gui.data.reading import Reading
from linclass_gui.files.archive import ArchiveReader
from linclass_gui.files.view import View
from linclass_gui.learning.examples import Examples
from linclass_gui.learning.learners import learner_for
from linclass_gui.learning.model import Model
from linclass_gui.learning.replay.curve import Curve
from linclass_gui.learning.replay.history import Trail
from linclass_gui.learning.replay.run import Run
from linclass_gui.learning.replay.segment import Segment
from linclass_gui.learning.replay.trainer import WEIGHT_LIMIT, Checkpoint
from linclass_gui.learning.rules import find_rule
from linclass_gui.learning.update import Parameters
from linclass_gui.progress import unwatched
from linclass_gui.settings import Settings, whole_number

MAX_STEP = 10**15
CURVE_COLUMNS = 7
_TEXT_LISTS = ("feature_names", "class_names", "units", "notes")


def read(reader: ArchiveReader) -> tuple[Run, View]:
    document = reader.document
    tables = [_table(reader, values) for values in document["tables"]]
    shared: dict[Any, Examples] = {}
    segments = tuple(_segment(reader, values, tables, shared) for values in document["segments"])
    firsts = [segment.first_step for segment in segments]
    _require(firsts[0] == 0 and firsts == sorted(set(firsts)), "its segments are out of order")
    reached = whole_number("furthest step", document["reached"], firsts[-1], MAX_STEP)
    step = whole_number("step", document["step"], 0, reached)
    checked = Settings(epochs=document["epochs"], confidence=document["confidence"])
    earlier = _curve(reader, document["earlier_curve"])
    run = Run(segments, checked.epochs, checked.confidence, step, reached, earlier)
    for segment, values, last in zip(
        segments, document["segments"], [*firsts[1:], reached], strict=True
    ):
        trail = _trail(reader, values, segment, last)
        needed = run.pinned_steps(segment) - {checkpoint.step for checkpoint in trail.checkpoints}
        _require(not needed, "its weights are missing")
        trained = last > segment.first_step
        _require(not (trained and segment.learner.obstacle), "it claims steps that cannot be taken")
        run.history.restore(segment, trail)
    return run, _view(document["view"]).checked(run)


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _settings(values: dict[str, Any]) -> Settings:
    return Settings(
        rule=find_rule(values["rule"]).name,
        lr=values["lr"],
        epochs=values["epochs"],
        batch_size=values["batch_size"],
        l2=values["l2"],
        order=values["order"],
        seed=values["seed"],
        start=values["start"],
        standardize=values["standardize"],
        confidence=values["confidence"],
        test_share=values["test_share"],
        slope=values["slope"],
        target_offsets=values["target_offsets"],
    )


def _view(values: dict[str, Any]) -> View:
    """The saved view. The earliest files lack the keys from "held" on."""
    return View(
        name=values["name"],
        axes=values["axes"],
        overlays=values["overlays"],
        box=values["box"],
        speed=values["speed"],
        track=values["track"],
        snap=values["snap"],
        pane=values["pane"],
        held=values.get("held"),
        paired=values.get("paired", ()),
        parameters=values.get("parameters", (0, 1)),
        scores=values.get("scores", (2.1, 1.2, -1.5)),
        practice=values.get("practice", False),
    )


def _table(reader: ArchiveReader, values: dict[str, Any]) -> Dataset:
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
        suggested=_settings(values["suggested"]),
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
    values: dict[str, Any],
    tables: list[Dataset],
    shared: dict[Any, Examples],
) -> Segment:
    table = tables[values["table"]]
    last_feature = len(table.feature_names) - 1
    features = tuple(whole_number("feature", each, 0, last_feature) for each in values["features"])
    examples = shared.setdefault((table, features), Examples(table, features))
    learner, lead = learner_for(examples, _settings(values["settings"])), values["lead"]
    weights = _weights(reader, values["weights"], learner.plane_count, len(features))
    return Segment(
        learner,
        Model(weights, _weights(reader, values["bias"], learner.plane_count)),
        first_step=whole_number("first step", values["first_step"], 0, MAX_STEP),
        epoch=whole_number("epoch", values["epoch"], 0, 2**31),
        place=whole_number("place", values["place"], 0, max(0, len(examples.training_rows) - 1)),
        lead=None if lead is None else whole_number("row", lead, 0, len(examples.table_rows) - 1),
        by_hand=bool(values["by_hand"]),
        resting={
            int(key): _weights(reader, name, len(features) + 1) for key, name in values["resting"]
        },
    )


def _trail(reader: ArchiveReader, values: dict[str, Any], segment: Segment, last: int) -> Trail:
    """A segment's saved history. Without "compiled_from", the compiled loop took every step."""
    first = segment.first_step
    compiled_from = values.get("compiled_from", first if last > first else None)
    if compiled_from is not None:
        compiled_from = whole_number("step", compiled_from, first, MAX_STEP)
    checkpoints = _checkpoints(reader, values["checkpoints"], segment)
    furthest = max([last, *(checkpoint.step for checkpoint in checkpoints)])
    return Trail(checkpoints, _curve(reader, values["curve"]), furthest, compiled_from)


def _checkpoints(
    reader: ArchiveReader, values: dict[str, Any], segment: Segment
) -> list[Checkpoint]:
    steps = [whole_number("step", step, segment.first_step, MAX_STEP) for step in values["steps"]]
    if not steps:
        return []
    _require(steps == sorted(steps), "its checkpoints are out of order")
    like = Checkpoint.first(segment).parameters
    weights = _weights(reader, values["weights"], len(steps), *like.weights.shape)
    bias = _weights(reader, values["bias"], len(steps), *like.bias.shape)
    return [
        Checkpoint(
            step, Parameters(w.astype(like.weights.dtype), b.astype(like.bias.dtype)), int(last)
        )
        for step, w, b, last in zip(steps, weights, bias, values["last_changes"], strict=True)
    ]


def _weights(reader: ArchiveReader, name: str, *shape: int) -> np.ndarray:
    array = reader.array(name, "f", *shape)
    _require(float(np.abs(array).max()) < WEIGHT_LIMIT, "a weight is not finite")
    return array


def _curve(reader: ArchiveReader, name: str) -> Curve:
    table = reader.array(name, "f", None, CURVE_COLUMNS)
    _require(np.isfinite(table[:, 0]).all() and not np.isinf(table).any(), "its curve is broken")
    return Curve(table.astype(float))

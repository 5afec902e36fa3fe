"""Save a run and its view as a `.linclass` file, and open one. docs/formats.md has the format."""

import math
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from linclass_gui.data.dataset import Dataset, checked_points
from linclass_gui.data.images.downloads import DOWNLOADS, check_agreed, load_download
from linclass_gui.data.limits import check_size
from linclass_gui.data.reading import Reading
from linclass_gui.errors import LinclassError, NeedsDownloadError
from linclass_gui.files.archive import ArchiveReader, write_archive
from linclass_gui.files.atomic import FilePath
from linclass_gui.files.view import View
from linclass_gui.learning.curve import COLUMN_COUNT, Curve
from linclass_gui.learning.examples import Examples
from linclass_gui.learning.history import Trail
from linclass_gui.learning.model import Model
from linclass_gui.learning.run import Run
from linclass_gui.learning.segment import Segment
from linclass_gui.learning.starts import plane_count
from linclass_gui.learning.trainer import WEIGHT_LIMIT, Checkpoint
from linclass_gui.progress import CancelledError, Progress, unwatched
from linclass_gui.settings import Settings, whole_number

SUFFIX = ".linclass"
VERSION = 1
CHECKPOINT_BYTES = 16 * 2**20
MAX_STEP = 10**15


def is_saved_run(source: FilePath) -> bool:
    return Path(source).suffix.lower() == SUFFIX


def with_suffix(path: Path) -> Path:
    """A name such as "rate 0.5" keeps its ".5"."""
    return path if is_saved_run(path) else Path(f"{path}{SUFFIX}")


def open_run(path: FilePath) -> Run:
    """The run in a `.linclass` file, at the step where it was saved."""
    return read_run(path)[0]


def save_run(
    path: FilePath, run: Run, view: View | None = None, progress: Progress = unwatched
) -> None:
    tables = list(dict.fromkeys(segment.examples.table for segment in run.segments))
    document = {
        "format": "linclass",
        "version": VERSION,
        "step": run.steps,
        "reached": run.reached,
        "epochs": run.epochs,
        "confidence": run.confidence,
        "weights": run.model.weights,
        "bias": run.model.bias,
        "view": (view or View.suited_to(run)).to_values(),
        "earlier_curve": run.earlier.table,
        "tables": [_table_values(table) for table in tables],
        "segments": [_segment_values(run, segment, tables) for segment in run.segments],
    }
    write_archive(path, document, progress)


def read_run(path: FilePath, progress: Progress = unwatched) -> tuple[Run, View]:
    try:
        with zipfile.ZipFile(Path(path).expanduser()) as archive:
            return _read(ArchiveReader(archive, progress))
    except (NeedsDownloadError, CancelledError):
        raise
    except LinclassError as error:
        raise LinclassError(f"Cannot open {path}. {error}") from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise LinclassError(f"Cannot open {path}: {error.strerror}.") from None
    except Exception as error:  # zipfile, zlib, json and NumPy each have their own for damage.
        message = f"{path} is damaged, or is not a saved run ({error}). Try another copy."
        raise LinclassError(message) from error


def _read(reader: ArchiveReader) -> tuple[Run, View]:
    document = reader.document
    _require(document["format"] == "linclass", "it is of another format")
    if document["version"] > VERSION:
        raise LinclassError(
            f"It was saved by a newer linclass, in format {document['version']}; "
            f"this one reads up to format {VERSION}. Update linclass."
        )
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
    for segment, values in zip(segments, document["segments"], strict=True):
        checkpoints = _checkpoints(reader, values["checkpoints"], segment)
        needed = _pinned_steps(run, segment) - {checkpoint.step for checkpoint in checkpoints}
        _require(not needed, "its weights are missing")
        trained = segment is not segments[-1] or reached > segment.first_step
        _require(not (trained and segment.obstacle), "it claims steps that cannot be taken")
        run.history.restore(segment, Trail(checkpoints, _curve(reader, values["curve"])))
    return run, View.from_values(document["view"], run)


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _table_values(table: Dataset) -> dict[str, Any]:
    values = {name: getattr(table, name) for name in Dataset.__dataclass_fields__}
    if table.download:  # Its name and checksum stand for its pixels.
        values["X"] = None
    if reading := values.pop("reading"):
        values["reading"] = asdict(reading)
    return values | {
        "suggested": asdict(table.suggested),
        "switched_off": sorted(table.switched_off),
    }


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
        suggested=Settings(**values["suggested"]),
        axes=(x_axis, y_axis),
        own_test=bool(values["own_test"]),
        drawn_with=drawn and (float(drawn[0]), int(drawn[1])),
        class_ids=ids,
        switched_off=frozenset(values["switched_off"]).intersection(ids),
        recipe=recipe and (int(recipe[0]), float(recipe[1]), int(recipe[2])),
        image_shape=shape or None,
        download=tuple(download) if shape and download else None,
        reading=Reading.from_values(values["reading"]) if values.get("reading") else None,
        **texts,
    )


def _downloaded(name: str, checksum: str) -> np.ndarray:
    _require(DOWNLOADS[name].checksum == checksum, f"it was saved with another copy of {name}")
    check_agreed(name)
    return load_download(name, unwatched).X


_TEXT_LISTS = ("feature_names", "class_names", "units", "notes")


def _pinned_steps(run: Run, segment: Segment) -> set[int]:
    """Steps whose weights are always saved, so that they are the same on every machine."""
    steps = {run.steps - 1, run.steps, run.reached}
    return {step for step in steps if step > segment.first_step and run.segment_at(step) is segment}


def _segment_values(run: Run, segment: Segment, tables: list[Dataset]) -> dict[str, Any]:
    pinned = [run.history.reach(segment, step) for step in _pinned_steps(run, segment)]
    trail = run.history.trail(segment)
    room = max(1, CHECKPOINT_BYTES // len(run.segments) // segment.start.weights.nbytes)
    spread = trail.checkpoints[:: len(trail.checkpoints) // room + 1]
    kept = {checkpoint.step: checkpoint for checkpoint in (*spread, *pinned)}
    checkpoints = [kept[step] for step in sorted(kept)]
    return {
        "table": tables.index(segment.examples.table),
        "features": segment.examples.features,
        "settings": asdict(segment.settings),
        "weights": segment.start.weights,
        "bias": segment.start.bias,
        "first_step": segment.first_step,
        "epoch": segment.epoch,
        "place": segment.place,
        "lead": segment.lead,
        "by_hand": segment.by_hand,
        "resting": list(segment.resting.items()),
        "curve": trail.curve.table,
        "checkpoints": {
            "steps": [checkpoint.step for checkpoint in checkpoints],
            "last_changes": [checkpoint.last_change for checkpoint in checkpoints],
            "weights": np.array([checkpoint.weights for checkpoint in checkpoints]),
            "bias": np.array([checkpoint.bias for checkpoint in checkpoints]),
        },
    }


def _segment(
    reader: ArchiveReader,
    values: dict[str, Any],
    tables: list[Dataset],
    shared: dict[Any, Examples],
) -> Segment:
    table, settings = tables[values["table"]], Settings(**values["settings"])
    last_feature = len(table.feature_names) - 1
    features = tuple(whole_number("feature", each, 0, last_feature) for each in values["features"])
    examples = shared.setdefault((table, features), Examples(table, features))
    planes, lead = plane_count(settings.rule, len(examples.table_classes)), values["lead"]
    weights = _weights(reader, values["weights"], planes, len(features))
    return Segment(
        examples,
        settings,
        Model(weights, _weights(reader, values["bias"], planes)),
        whole_number("first step", values["first_step"], 0, MAX_STEP),
        whole_number("epoch", values["epoch"], 0, 2**31),
        whole_number("place", values["place"], 0, max(0, len(examples.training_rows) - 1)),
        None if lead is None else whole_number("row", lead, 0, len(examples.table_rows) - 1),
        bool(values["by_hand"]),
        {int(key): _weights(reader, name, len(features) + 1) for key, name in values["resting"]},
    )


def _checkpoints(
    reader: ArchiveReader, values: dict[str, Any], segment: Segment
) -> list[Checkpoint]:
    steps = [whole_number("step", step, segment.first_step, MAX_STEP) for step in values["steps"]]
    if not steps:
        return []
    _require(steps == sorted(steps), "its checkpoints are out of order")
    like = Checkpoint.first(segment)
    weights = _weights(reader, values["weights"], len(steps), *like.weights.shape)
    bias = _weights(reader, values["bias"], len(steps), *like.bias.shape)
    return [
        Checkpoint(step, w.astype(like.weights.dtype), b.astype(like.bias.dtype), int(last))
        for step, w, b, last in zip(steps, weights, bias, values["last_changes"], strict=True)
    ]


def _weights(reader: ArchiveReader, name: str, *shape: int) -> np.ndarray:
    array = reader.array(name, "f", *shape)
    _require(float(np.abs(array).max()) < WEIGHT_LIMIT, "a weight is not finite")
    return array


def _curve(reader: ArchiveReader, name: str) -> Curve:
    table = reader.array(name, "f", None, COLUMN_COUNT)
    _require(np.isfinite(table[:, 0]).all() and not np.isinf(table).any(), "its curve is broken")
    return Curve(table.astype(float))

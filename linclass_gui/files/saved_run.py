"""Save runs and their view as a `.linclass` file, and open one of any version."""

import math
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from linclass_gui.analysis.plan import Plan
from linclass_gui.analysis.sweep import SCORES, Sweep
from linclass_gui.base.checks import one_of, whole_number
from linclass_gui.base.errors import LinclassError, NeedsDownloadError
from linclass_gui.base.progress import CancelledError, Progress, unwatched
from linclass_gui.base.settings import SETTINGS, Settings
from linclass_gui.core.examples import Examples
from linclass_gui.core.first_model import blank_model
from linclass_gui.core.layers import Layer, Layers
from linclass_gui.core.parameters import Checkpoint, Parameters
from linclass_gui.core.rules import find_rule, is_listed
from linclass_gui.core.slope import learner_for
from linclass_gui.data.dataset import Dataset, checked_points
from linclass_gui.data.downloads import DOWNLOADS, check_agreed, load_download
from linclass_gui.data.limits import check_size
from linclass_gui.engine.steps import GROUP, can_compile
from linclass_gui.files.archive import ArchiveReader, ArchiveWriter
from linclass_gui.files.atomic import FilePath
from linclass_gui.files.run_schema import (
    SavedCheckpoints,
    SavedFile,
    SavedLayer,
    SavedModel,
    SavedRun,
    SavedSegment,
    SavedSweep,
    SavedTable,
    migrated,
)
from linclass_gui.files.view import View
from linclass_gui.runs.curve import COLUMN_COUNT, Curve
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.history import WEIGHT_LIMIT, History, SegmentHistory
from linclass_gui.runs.run import Run, starting_from
from linclass_gui.runs.segment import Segment

SUFFIX = ".linclass"
CHECKPOINT_BYTES = 16 * 2**20  # in a file


def is_saved_run(source: FilePath) -> bool:
    return Path(source).suffix.lower() == SUFFIX


def with_suffix(path: Path) -> Path:
    """The path ending in ".linclass". A name such as "rate 0.5" keeps its ".5"."""
    return path if is_saved_run(path) else Path(f"{path}{SUFFIX}")


# Saving


def save_experiment(
    path: FilePath, experiment: Experiment, view: View, progress: Progress = unwatched
) -> None:
    segments = [segment for run in experiment.runs for segment in run.segments]
    if own := [each.learner.rule for each in segments if not is_listed(each.learner.rule)]:
        raise LinclassError(
            f"This run cannot be saved: “{own[0]}” is a rule of your own, and a saved "
            "file never holds code. Keep the script that made it."
        )
    users: Sequence[Segment | Plan] = [*segments, view.sweep.plan] if view.sweep else segments
    tables = list(dict.fromkeys(each.examples.table for each in users))
    runs = [_saved_run(run, tables, CHECKPOINT_BYTES // len(segments)) for run in experiment.runs]
    saved = SavedFile(
        **msgspec.structs.asdict(runs.pop(experiment.focus)),
        others=runs,
        focus=experiment.focus,
        varied=experiment.varied,
        view=view.to_values(),
        tables=[_saved_table(table) for table in tables],
        sweep=_saved_sweep(view.sweep, tables) if view.sweep else None,
    )
    archive = ArchiveWriter()
    document = msgspec.to_builtins(saved, enc_hook=archive.add, order="deterministic")
    archive.write(path, document, progress)


def _saved_run(run: Run, tables: list[Dataset], room: int) -> SavedRun:
    return SavedRun(
        **_saved_model(run.model.all_layers),
        step=run.steps,
        reached=run.reached,
        epochs=run.epochs,
        confidence=run.confidence,
        threshold=run.threshold,
        hide_test=run.hide_test,
        earlier_curve=run.earlier.table,
        segments=[_saved_segment(run, segment, tables, room) for segment in run.segments],
    )


def _saved_sweep(sweep: Sweep, tables: list[Dataset]) -> SavedSweep:
    plan, names = sweep.plan, (*SCORES, "diverged")
    return SavedSweep(
        table=tables.index(plan.examples.table),
        features=plan.examples.features,
        settings=asdict(plan.settings),
        vary=[(name, list(values)) for name, values in plan.vary.items()],
        repeats=plan.repeats,
        folds=plan.folds,
        scores=[{name: row[name] for name in names if name in row} for row in sweep.rows],
        weights=sweep.weights,
    )


def _saved_table(table: Dataset) -> SavedTable:
    values = {name: getattr(table, name) for name in SavedTable.__struct_fields__}
    X = None if table.download else table.X
    values |= {"X": X, "suggested": asdict(table.suggested)}
    return SavedTable(**values)


def _saved_segment(run: Run, segment: Segment, tables: list[Dataset], room: int) -> SavedSegment:
    """`room` is the bytes that its checkpoints may take."""
    needed = [run.history.reach(segment, step).to_keep() for step in run.steps_to_save(segment)]
    known, learner = run.history.of_segment(segment), segment.learner
    most = max(1, room // segment.checkpoint_bytes)
    some = known.checkpoints[:: len(known.checkpoints) // most + 1]
    by_step = {each.step: each for each in (*some, *needed)}
    kept = [by_step[step] for step in sorted(by_step)]
    states = [learner.state_of(each.parameters) for each in kept if learner.optimizer.state]
    stacks = _stacked([each.parameters.layers for each in kept])
    return SavedSegment(
        **_saved_model(segment.start.all_layers),
        table=tables.index(segment.examples.table),
        features=segment.examples.features,
        settings=asdict(segment.settings),
        first_step=segment.first_step,
        epoch=segment.epoch,
        place=segment.place,
        forced_row=segment.forced_row,
        by_hand=segment.by_hand,
        kept_planes=list(segment.kept_planes.items()),
        optimizer_state=_saved_layers(segment.optimizer_state),
        state_steps=segment.state_steps,
        compiled=segment.is_compiled,
        inexact_until=segment.inexact_until,
        curve=known.curve.table,
        checkpoints=SavedCheckpoints(
            **_saved_model(stacks or [Layer(np.empty(0), np.empty(0))]),
            steps=[each.step for each in kept],
            last_changes=[each.last_change for each in kept],
            updates=[None if math.isnan(each.updates) else int(each.updates) for each in kept],
            optimizer_state=_saved_layers(_stacked(states)),
        ),
    )


def _saved_model(layers: Layers) -> dict[str, Any]:
    *hidden, (weights, bias) = layers
    return {"weights": weights, "bias": bias, "layers": _saved_layers(hidden)}


def _saved_layers(layers: Layers) -> list[SavedLayer]:
    return [SavedLayer(np.asarray(weights), np.asarray(bias)) for weights, bias in layers]


def _stacked(copies: Sequence[Layers]) -> list[Layer]:
    """From many copies of some layers, layers whose arrays are stacks of the copies'."""
    return [Layer(*map(np.array, zip(*layer, strict=True))) for layer in zip(*copies, strict=True)]


# Opening


def read_experiment(path: FilePath, progress: Progress = unwatched) -> tuple[Experiment, View]:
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


def _read(reader: ArchiveReader) -> tuple[Experiment, View]:
    document = migrated(reader.document)
    saved = msgspec.convert(document, SavedFile, dec_hook=lambda _, name: reader.array(name))
    tables = [_table(each, reader) for each in saved.tables]
    focus = whole_number("run in focus", saved.focus, 0, len(saved.others))
    shared: dict[Any, Examples] = {}
    history, each_saved = History(), [*saved.others[:focus], saved, *saved.others[focus:]]
    runs = tuple(_run(each, tables, shared, history) for each in each_saved)
    experiment = Experiment(runs, focus, one_of("setting", saved.varied, ["", *SETTINGS]))
    _require(experiment.shares_points, "its runs do not share their points")
    sweep = _sweep(saved.sweep, tables, shared, reader) if saved.sweep else None
    return experiment, replace(View.from_values(saved.view, experiment.run), sweep=sweep)


def _sweep(saved: SavedSweep, tables: list[Dataset], shared: dict, reader: ArchiveReader) -> Sweep:
    vary = {
        name: tuple(vars(_settings({name: value}))[name] for value in values)
        for name, values in saved.vary
    }
    examples = _examples(tables[saved.table], saved.features, shared)
    plan = Plan(examples, _settings(saved.settings), vary, saved.repeats, saved.folds)
    has_scores = all({"diverged"} < row.keys() <= {*SCORES, "diverged"} for row in saved.scores)
    _require(has_scores and len(vary) in (1, 2), "its sweep does not add up")
    weights = None
    if plan.traces_weights:
        weights = _checked(reader.array(saved.weights), "f", plan.count, len(plan.weight_names))
    return Sweep.of(plan, (), saved.scores, weights)


def _examples(table: Dataset, features: tuple[int, ...], shared: dict) -> Examples:
    _require(max(features) < len(table.feature_names), "it uses a feature that it lacks")
    return shared.setdefault((table, features), Examples(table, features))


def _table(saved: SavedTable, reader: ArchiveReader) -> Dataset:
    features, classes, shape = len(saved.feature_names), len(saved.class_names), saved.image_shape
    X = _downloaded(*saved.download) if shape and saved.download else reader.array(saved.X)
    if shape:
        fits = shape[2] in (1, 3) and math.prod(shape) == features and X.dtype == np.uint8
        _require(fits and X.shape[1:] == (features,), "its images do not add up")
    else:
        X = checked_points(_checked(X, "f", None, features))
    y, ids = _checked(saved.y, "i", len(X)), saved.class_ids
    _checked(saved.is_test, "b", len(X))
    if saved.is_validation.size:
        in_both = _checked(saved.is_validation, "b", len(X)) & saved.is_test
        _require(not in_both.any(), "a point is in two sets")
    check_size(len(X), features, classes, X.itemsize)
    _require(len(set(ids)) == len(ids) == classes, "its classes do not add up")
    _require(((y >= 0) & (y < classes)).all(), "a point has no class")
    _require(len(saved.units) == features > max(saved.axes), "its features do not add up")
    has_gaps = saved.gaps and not shape
    checked: dict[str, Any] = {
        "X": X,
        "gaps": _checked(reader.array(saved.gaps), "b", *X.shape) if has_gaps else None,
        "suggested": _settings(saved.suggested),
        "switched_off": saved.switched_off.intersection(ids),
        "download": saved.download if shape else None,
    }
    return Dataset(**msgspec.structs.asdict(saved) | checked)


def _downloaded(name: str, checksum: str) -> np.ndarray:
    _require(DOWNLOADS[name].checksum == checksum, f"it was saved with another copy of {name}")
    check_agreed(name)
    return load_download(name, unwatched).X


def _settings(values: dict[str, Any]) -> Settings:
    settings = Settings().changed(**values)
    find_rule(settings.rule)
    return settings


def _run(saved: SavedRun, tables: list[Dataset], shared: dict, history: History) -> Run:
    """`shared` holds the examples made so far, for other segments with the same points."""
    segments = tuple(_segment(each, tables[each.table], shared) for each in saved.segments)
    firsts = [segment.first_step for segment in segments]
    in_order = firsts[0] == 0 and firsts == sorted(set(firsts))
    _require(
        in_order and max(saved.step, firsts[-1]) <= saved.reached, "its steps are out of order"
    )
    whole = Settings(epochs=saved.epochs, confidence=saved.confidence, threshold=saved.threshold)
    place = saved.step, saved.reached, _curve(saved.earlier_curve)
    run = Run(
        segments, whole.epochs, whole.confidence, whole.threshold, saved.hide_test, *place, history
    )
    ends = [*firsts[1:], saved.reached]
    for segment, each, end in zip(segments, saved.segments, ends, strict=True):
        is_stuck = end > segment.first_step and segment.learner.reason_disabled
        _require(not is_stuck, "it claims steps that cannot be taken")
        kept = {segment.first_step, *each.checkpoints.steps}
        for step in run.steps_to_save(segment):  # One in mid-group is saved as the group's start.
            _require(kept.intersection(range(step - GROUP, step + 1)), "its weights are missing")
        checkpoints = _checkpoints(each.checkpoints, segment)
        history.restore(segment, SegmentHistory(checkpoints, _curve(each.curve)))
    return run


def _segment(saved: SavedSegment, table: Dataset, shared: dict) -> Segment:
    examples = _examples(table, saved.features, shared)
    learner = learner_for(examples, _settings(saved.settings))
    _require(saved.place < max(1, len(examples.training_rows)), "its place is past its rows")
    if saved.forced_row is not None:
        _require(saved.forced_row < len(examples.table_rows), "it uses a row that it lacks")
    like = blank_model(learner)
    start = like.with_layers(_layers(_all_layers(saved), like.all_layers))
    if saved.by_hand and not saved.first_step and isinstance(learner.settings.start, str):
        learner = replace(learner, settings=starting_from(start, learner))
    width, slots = like.weights.shape[1] + 1, len(learner.optimizer.state)
    return Segment(
        learner,
        start,
        must_compile=saved.compiled and can_compile(learner),  # None if the file does not say
        first_step=saved.first_step,
        epoch=saved.epoch,
        place=saved.place,
        forced_row=saved.forced_row,
        by_hand=saved.by_hand,
        state_steps=saved.state_steps,
        inexact_until=saved.inexact_until,
        kept_planes={key: _weights(plane, width) for key, plane in saved.kept_planes},
        optimizer_state=saved.optimizer_state
        and _layers(saved.optimizer_state, like.all_layers, slots),
    )


def _checkpoints(saved: SavedCheckpoints, segment: Segment) -> list[Checkpoint]:
    steps, learner = saved.steps, segment.learner
    if not steps:
        return []
    _require(
        steps == sorted(steps) and steps[0] >= segment.first_step, "its steps are out of order"
    )
    like, slots = segment.first_checkpoint().parameters.layers, len(learner.optimizer.state)
    stacks = _layers(_all_layers(saved), like, len(steps))
    states = _layers(saved.optimizer_state, like, len(steps), slots) if slots else []
    checkpoints = []
    for n, (step, last_change) in enumerate(zip(steps, saved.last_changes, strict=True)):
        layers, state = ([(w[n], b[n]) for w, b in each] for each in (stacks, states))
        state_steps = segment.state_steps + step - segment.first_step
        parameters = Parameters.of(layers, state, state_steps).astype(learner.precision)
        updates = saved.updates[n] if saved.updates else None
        count = math.nan if updates is None else updates
        checkpoints.append(Checkpoint(step, parameters, last_change, count))
    return checkpoints


def _all_layers(saved: SavedModel) -> list[SavedLayer]:
    return [*saved.layers, saved]


def _layers(saved: list[SavedLayer], like: list[Layer], *copies: int) -> list[Layer]:
    """Layers that are shaped as `like`, or stacks of so many `copies` of such."""
    return [
        Layer(_weights(each.weights, *copies, *w.shape), _weights(each.bias, *copies, *b.shape))
        for each, (w, b) in zip(saved, like, strict=True)
    ]


def _weights(array: np.ndarray, *shape: int) -> np.ndarray:
    largest = float(np.abs(_checked(array, "f", *shape)).max())
    _require(largest < WEIGHT_LIMIT, "a weight is not finite")
    return array


def _curve(table: np.ndarray) -> Curve:
    if table.shape[1:] == (COLUMN_COUNT - 3,):  # It was saved before there were validation rows.
        table = np.insert(table, [4] * 3, np.nan, axis=1)
    _checked(table, "f", None, COLUMN_COUNT)
    _require(np.isfinite(table[:, 0]).all() and not np.isinf(table).any(), "its curve is broken")
    return Curve(table.astype(float))


def _checked(array: np.ndarray, kind: str, *shape: int | None) -> np.ndarray:
    """An array of this NumPy `kind` and `shape`, in which None stands for any length."""
    fits = all(wanted in (None, length) for length, wanted in zip(array.shape, shape, strict=True))
    _require(fits and array.dtype.kind == kind, "an array has the wrong type or shape")
    return array


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)

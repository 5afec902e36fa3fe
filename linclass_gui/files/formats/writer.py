"""Write the newest format, which docs/formats.md describes."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.core.layers import Layer
from linclass_gui.core.rules import is_listed
from linclass_gui.core.update import Parameters
from linclass_gui.data.dataset import Dataset
from linclass_gui.files.view import View
from linclass_gui.runs.experiment import Experiment
from linclass_gui.runs.run import Run
from linclass_gui.runs.segment import Segment

VERSION = 2
CHECKPOINT_BYTES = 16 * 2**20


def document_of(experiment: Experiment, view: View) -> dict[str, Any]:
    """Keys follow the program's names. After a rename the readers fail, and so do their tests."""
    segments = [segment for run in experiment.runs for segment in run.segments]
    if own := [each.learner.rule for each in segments if not is_listed(each.learner.rule)]:
        raise LinclassError(
            f"This run cannot be saved: “{own[0]}” is a rule of your own, and a saved "
            "file never holds code. Keep the script that made it."
        )
    tables = list(dict.fromkeys(segment.examples.table for segment in segments))
    room = CHECKPOINT_BYTES // len(segments)
    runs = [_run_values(run, tables, room) for run in experiment.runs]
    return {
        "format": "linclass",
        "version": VERSION,
        **runs.pop(experiment.focus),
        "others": runs,
        "focus": experiment.focus,
        "varied": experiment.varied,
        "view": view.to_values(),
        "tables": [_table_values(table) for table in tables],
    }


def _run_values(run: Run, tables: list[Dataset], room: int) -> dict[str, Any]:
    return {
        "step": run.steps,
        "reached": run.reached,
        "epochs": run.epochs,
        "confidence": run.confidence,
        "threshold": run.threshold,
        "weights": run.model.weights,
        "bias": run.model.bias,
        "layers": [layer._asdict() for layer in run.model.layers],
        "earlier_curve": run.earlier.table,
        "segments": [_segment_values(run, segment, tables, room) for segment in run.segments],
    }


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


def _segment_values(run: Run, segment: Segment, tables: list[Dataset], room: int) -> dict[str, Any]:
    """`room` is the bytes that its checkpoints may take."""
    pinned = [run.history.reach(segment, step) for step in run.pinned_steps(segment)]
    trail = run.history.trail(segment)
    most = max(1, room // (8 * segment.start.size))
    spread = trail.checkpoints[:: len(trail.checkpoints) // most + 1]
    kept = {checkpoint.step: checkpoint for checkpoint in (*spread, *pinned)}
    kept |= {each.group_start.step: each.group_start for each in kept.values() if each.group_start}
    checkpoints = [kept[step] for step in sorted(kept)]
    hidden = [checkpoint.parameters.hidden for checkpoint in checkpoints]
    return {
        "table": tables.index(segment.examples.table),
        "features": segment.examples.features,
        "settings": asdict(segment.settings),
        "weights": segment.start.weights,
        "bias": segment.start.bias,
        "layers": [layer._asdict() for layer in segment.start.layers],
        "first_step": segment.first_step,
        "epoch": segment.epoch,
        "place": segment.place,
        "lead": segment.lead,
        "by_hand": segment.by_hand,
        "resting": list(segment.resting.items()),
        "compiled_from": trail.compiled_from,
        "curve": trail.curve.table,
        "checkpoints": {
            "steps": [checkpoint.step for checkpoint in checkpoints],
            "last_changes": [checkpoint.last_change for checkpoint in checkpoints],
            **_stacked([checkpoint.parameters for checkpoint in checkpoints]),
            "layers": [_stacked(layer) for layer in zip(*hidden, strict=True)],
        },
    }


def _stacked(copies: Sequence[Layer | Parameters]) -> dict[str, np.ndarray]:
    return {
        "weights": np.array([each.weights for each in copies]),
        "bias": np.array([each.bias for each in copies]),
    }

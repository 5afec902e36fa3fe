"""Write the newest format, which docs/formats.md describes."""

from dataclasses import asdict
from typing import Any

import numpy as np

from linclass_gui.data.dataset import Dataset
from linclass_gui.errors import LinclassError
from linclass_gui.files.view import View
from linclass_gui.learning.replay.run import Run
from linclass_gui.learning.replay.segment import Segment
from linclass_gui.learning.rules import is_listed

VERSION = 1
CHECKPOINT_BYTES = 16 * 2**20


def document_of(run: Run, view: View) -> dict[str, Any]:
    """The run as values for JSON, with arrays in their places.

    Some keys follow the program's names, so a rename here fails the readers' tests.
    """
    if not is_listed(run.learner.rule):
        raise LinclassError(
            f"This run cannot be saved: “{run.learner.rule}” is a rule of your own, and a saved "
            "file never holds code. Keep the script that made it."
        )
    tables = list(dict.fromkeys(segment.examples.table for segment in run.segments))
    return {
        "format": "linclass",
        "version": VERSION,
        "step": run.steps,
        "reached": run.reached,
        "epochs": run.epochs,
        "confidence": run.confidence,
        "weights": run.model.weights,
        "bias": run.model.bias,
        "view": view.to_values(),
        "earlier_curve": run.earlier.table,
        "tables": [_table_values(table) for table in tables],
        "segments": [_segment_values(run, segment, tables) for segment in run.segments],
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


def _segment_values(run: Run, segment: Segment, tables: list[Dataset]) -> dict[str, Any]:
    pinned = [run.history.reach(segment, step) for step in run.pinned_steps(segment)]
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
        "compiled_from": trail.compiled_from,
        "curve": trail.curve.table,
        "checkpoints": {
            "steps": [checkpoint.step for checkpoint in checkpoints],
            "last_changes": [checkpoint.last_change for checkpoint in checkpoints],
            "weights": np.array([checkpoint.parameters.weights for checkpoint in checkpoints]),
            "bias": np.array([checkpoint.parameters.bias for checkpoint in checkpoints]),
        },
    }

"""Points, weights and predictions as CSV or JSON, for other programs."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.core.model import chunks
from linclass_gui.data.dataset import SETS, Dataset
from linclass_gui.data.tables.cells import as_inert
from linclass_gui.files.atomic import writing
from linclass_gui.runs.run import Run

Rows = Iterable[Sequence[Any]]  # the header first


def export_points(path: Path, run: Run, progress: Progress = unwatched) -> None:
    """Write the whole table, with every feature and class."""
    export_rows(path, _point_rows(run.examples.table, progress))


def export_predictions(path: Path, run: Run, progress: Progress = unwatched) -> None:
    points = _point_rows(run.examples.shown, progress)
    rows = zip(points, prediction_rows(run, run.data.X), strict=True)
    export_rows(path, ([*point, *prediction] for point, prediction in rows))


def export_weights(path: Path, run: Run, progress: Progress = unwatched) -> None:
    """Write a row for each plane, in the data's units, named after its positive class."""
    if run.model.layers:
        export_rows(path, _link_rows(run))
        return
    names = [run.data.class_names[own] for own in run.learner.plane_classes]
    planes = zip(names, run.model.weights.tolist(), run.model.bias.tolist(), strict=False)
    header = ["class", *run.learner.seen_names, "bias"]
    export_rows(path, [header, *([name, *weights, bias] for name, weights, bias in planes)])


def _link_rows(run: Run) -> Iterator[list[Any]]:
    """A row for each weight of a network, whose layers have different inputs."""
    yield ["layer", "from", "to", "weight"]
    layers, stages = run.model.all_layers, pairwise(run.learner.stage_names)
    for number, (weights, bias), (inputs, units) in zip(count(1), layers, stages):
        for unit, values in zip(units, np.column_stack([weights, bias]).tolist(), strict=False):
            for source, value in zip([*inputs, "bias"], values, strict=True):
                yield [number, source, unit, value]


def prediction_rows(run: Run, X: np.ndarray) -> Iterator[list[Any]]:
    names = run.data.class_names
    if not run.learner.classifies:
        raise LinclassError("This run does not choose between classes, so it predicts none.")
    yield ["predicted", *(f"p({name})" for name in names)]
    for part in chunks(len(X), max(X.shape[1], len(names))):
        guesses, chances = run.model.predict(X[part]), run.model.probabilities(X[part])
        for guess, row in zip(guesses.tolist(), chances.tolist(), strict=True):
            yield [names[guess], *row]


def write_csv(file: TextIO, rows: Rows) -> None:
    inert = ([as_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(file, lineterminator="\n").writerows(inert)


def _point_rows(data: Dataset, progress: Progress) -> Iterator[list[Any]]:
    yield [*data.feature_names, data.label_name, "set"]
    for part in chunks(*data.X.shape):
        progress(part.start / max(1, len(data.y)))
        rows = zip(data.X[part].tolist(), data.y[part], data.sets[part], strict=True)
        for point, label, index in rows:
            yield [*point, data.class_names[label], SETS[index]]


def _write_json(file: TextIO, rows: Rows) -> None:
    rows, keys = iter(rows), list[str]()
    for title in next(rows):
        while title in keys:
            title += "_"
        keys.append(title)
    file.write("[")
    for index, row in enumerate(rows):
        record = json.dumps(dict(zip(keys, row, strict=True)), ensure_ascii=False)
        file.write(f"{',' if index else ''}\n {record}")
    file.write("\n]\n")


def export_rows(path: Path, rows: Rows) -> None:
    is_json = path.suffix.lower() == ".json"
    with writing(path) as file:
        # Excel needs the byte-order mark to know that a CSV file is UTF-8.
        text = io.TextIOWrapper(file, "utf-8" if is_json else "utf-8-sig", newline="")
        try:
            (_write_json if is_json else write_csv)(text, rows)
        finally:
            text.detach()

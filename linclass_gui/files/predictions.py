"""Apply a run to a new table: its rows with the predictions beside them, and their scores."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from linclass_gui.analysis.ranking import Ranking
from linclass_gui.base.numerals import counted, fixed, percent
from linclass_gui.data.names import quoted
from linclass_gui.data.tables.matching import features_in, labels_in, lined_up
from linclass_gui.data.tables.table import RawTable
from linclass_gui.files.exports import prediction_rows
from linclass_gui.runs.metrics import ClassScores, Predictions
from linclass_gui.runs.run import Run


class PredictedTable(NamedTuple):
    rows: Iterator[list[Any]]  # the header first
    notes: list[str]
    scores: list[str]  # lines of text; none if the table has no labels


def predict_table(run: Run, table: RawTable, missing: str | None = None) -> PredictedTable:
    """A row with a gap is filled or left blank, as `missing` says or else as in training."""
    # A run may use only "sex=m" of its table's features. It still knows the category "f".
    whole, used = run.examples.table, run.examples.features
    columns = [name.partition("=")[0] for name in whole.feature_names]
    encoded = {columns[each] for each in used} & set(whole.reading.columns if whole.reading else ())
    others = sorted({each for each, name in enumerate(columns) if name in encoded} - set(used))
    data = whole.with_features([*used, *others])
    named = lined_up(table, data)
    X, rows, notes = features_in(named, data, missing == "fill" if missing else whole.fills_gaps)
    X = X[:, : len(used)]
    np.copyto(X, run.data.means, where=np.isnan(X))
    notes = [note.replace("Left out", "No prediction for") for note in notes]
    if run.steps < run.reached:
        notes.append(
            f"The run is rewound to step {run.steps:,} of {run.reached:,}, and predicts with the "
            "weights of that step. To use the last ones, go to its end."
        )
    predictions, scores = prediction_rows(run, X), []
    header = next(predictions)
    if labels := labels_in(named, run.examples.shown):
        y, unknown = labels[0][rows], labels[1]
        if unknown:
            notes.append(f"Training never saw the class {quoted(unknown)}.")
        if unscored := (y < 0).sum():
            notes.append(f"The scores leave out {counted(unscored, 'row')} with no known class.")
        scores = _score_lines(run, X[y >= 0], y[y >= 0]) if (y >= 0).any() else []
    return PredictedTable(_joined(table, rows, header, predictions), notes, scores)


def _score_lines(run: Run, X: np.ndarray, y: np.ndarray) -> list[str]:
    """The accuracy, each class's precision, recall and F1, and of two classes the ROC area."""
    names, model = run.data.class_names, run.model
    margins = np.diff(model.confident.scores(X))[:, 0] if len(names) == 2 else None
    result = Predictions(np.arange(len(y)), y, model.predict(X), np.zeros(0), len(names), margins)
    lines = [f"{result}"]
    for name, *shares in zip(names, *ClassScores.of(result.confusion), strict=True):
        precision, recall, f1 = ("–" if math.isnan(each) else percent(each) for each in shares)
        lines.append(f"  {name}: precision {precision}, recall {recall}, F1 {f1}")
    if margins is not None and not math.isnan(area := Ranking.of(result).area):
        lines.append(f"Area under the ROC curve: {fixed(area, 3)}")
    return lines


def _joined(
    table: RawTable, rows: np.ndarray, header: list[str], predictions: Iterator[list[Any]]
) -> Iterator[list[Any]]:
    yield [*table.names, *header]
    cells = (texts[codes] for codes, texts in (column.texts for column in table.columns))
    predicted = np.isin(np.arange(len(table.lines)), rows)
    for is_predicted, *row in zip(predicted, *cells, strict=True):
        yield [*row, *(next(predictions) if is_predicted else [""] * len(header))]

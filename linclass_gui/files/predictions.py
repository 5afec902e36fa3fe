"""Apply a run to a new table, and give its rows back with the predictions beside them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from linclass_gui.data.tables.matching import features_in
from linclass_gui.data.tables.table import RawTable
from linclass_gui.files.exports import prediction_rows
from linclass_gui.runs.run import Run


def predict_table(run: Run, table: RawTable) -> tuple[Iterator[list[Any]], list[str]]:
    """The table's rows with class and probabilities added, and notes. Gaps get no prediction."""
    # A run may use only "sex=m" of its table's features. It still knows the category "f".
    whole, used = run.examples.table, run.examples.features
    columns = [name.partition("=")[0] for name in whole.feature_names]
    encoded = {columns[each] for each in used} & set(whole.reading.columns if whole.reading else ())
    others = sorted({each for each, name in enumerate(columns) if name in encoded} - set(used))
    X, rows, notes = features_in(table, whole.with_features([*used, *others]))
    notes = [note.replace("Left out", "No prediction for") for note in notes]
    if run.steps < run.reached:
        notes.append(
            f"The run was saved rewound to step {run.steps:,} of {run.reached:,}, and predicts "
            "with the weights of that step. To use the last ones, go to its end and save it again."
        )
    predictions = prediction_rows(run, X[:, : len(used)])
    return _joined(table, rows, next(predictions), predictions), notes


def _joined(
    table: RawTable, rows: np.ndarray, header: list[str], predictions: Iterator[list[Any]]
) -> Iterator[list[Any]]:
    yield [*table.names, *header]
    cells = (texts[codes] for codes, texts in (column.texts for column in table.columns))
    predicted = np.isin(np.arange(len(table.lines)), rows)
    for is_predicted, *row in zip(predicted, *cells, strict=True):
        yield [*row, *(next(predictions) if is_predicted else [""] * len(header))]

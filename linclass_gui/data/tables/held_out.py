"""Add the rows of a second table to a dataset, as its validation or test rows."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from linclass_gui.base.errors import LinclassError, NoLabelsError, about
from linclass_gui.base.numerals import counted
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.data.dataset import SETS, Dataset
from linclass_gui.data.limits import check_size
from linclass_gui.data.names import quoted
from linclass_gui.data.tables.conversion import summary_of, with_split_notes
from linclass_gui.data.tables.folders import tables_in
from linclass_gui.data.tables.formats import read_table
from linclass_gui.data.tables.matching import features_in, labels_in, lined_up
from linclass_gui.data.tables.table import RawTable, ReadOptions


def with_files(
    data: Dataset,
    source: Path | str,
    named: Mapping[str, Path],
    header_row: int | None,
    progress: Progress,
) -> Dataset:
    """Add the validation and test files that are `named`, or else are in the `source` folder."""
    for name, path in (tables_in(source) | dict(named)).items():
        try:
            if name != "training":
                data = with_held_out(data, path, name, header_row, progress)
        except NoLabelsError as error:
            if name in named:
                raise
            data = replace(data, notes=(*data.notes, str(error)))
    return with_split_notes(data)


def with_held_out(
    data: Dataset,
    path: Path,
    name: str,
    header_row: int | None = None,
    progress: Progress = unwatched,
) -> Dataset:
    """Add a file's rows as the set called `name`. Any rows that were drawn go back to training."""
    options = ReadOptions(header_row=header_row, verbatim=not data.reading, like=data.reading)
    table = read_table(path, options, progress)
    with about(path.name):
        X, y, notes = _labelled_points(lined_up(table, data), data, name)
    notes = [
        f"{path.name} gives {counted(len(y), f'{name} row')}.",
        *(f"{path.name}: {n}" for n in notes),
    ]
    is_own = (data.is_test & data.own_test) | (data.is_validation & data.own_validation)
    sets, index = data.sets * is_own, SETS.index(name)
    if replaced := (sets == index).sum():
        notes.append(f"They replace the {counted(replaced, f'{name} row')} that there were.")
        data, sets = data.with_rows(sets != index), sets[sets != index]
    check_size(len(data.X) + len(X), X.shape[1], value_bytes=data.X.itemsize)
    dropped_rows, gaps = data.dropped_rows + len(table.lines) - len(y), None
    if data.fills_gaps:
        old = np.zeros(data.X.shape, bool) if data.gaps is None else data.gaps
        gaps = np.concatenate([old, np.isnan(X)])
    X = np.concatenate([data.X, X.astype(data.X.dtype, copy=False)])
    return data.with_own_sets(
        np.append(sets, np.full(len(y), index, np.int8)),
        X=X,
        y=np.append(data.y, y),
        gaps=gaps,
        description=summary_of(X, len(data.class_names), data.label_name, dropped_rows),
        notes=(*data.notes, *notes),
        dropped_rows=dropped_rows,
        recipe=None,
        download=None,
    )


def _labelled_points(
    table: RawTable, data: Dataset, name: str
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """X and y of the rows that can be scored, and notes on the rest."""
    if not len(table.lines):
        raise LinclassError("It has no rows of data.")
    X, rows, notes = features_in(table, data, data.fills_gaps and not data.image_shape)
    if (labels := labels_in(table, data)) is None:
        raise NoLabelsError(
            f"It has no labels in a column “{data.label_name}”, so it cannot be the {name} set. To "
            "predict its rows, train and then drop it on the window, or use “linclass predict”."
        )
    y, unknown = labels[0][rows], labels[1]
    if unknown:
        raise LinclassError(
            f"Its “{data.label_name}” holds {quoted(unknown)}, which training never saw. The "
            f"classes are {quoted(data.class_names)}. Correct those rows, or remove them."
        )
    if not (y >= 0).any():
        raise LinclassError(" ".join(["No row is complete.", *notes]))
    if (y < 0).any():
        notes.append(f"Left out {table.where(rows[y < 0])}, with none of the chosen classes.")
        X, y = X[y >= 0], y[y >= 0]
    if data.image_shape and (np.clip(X, 0, 255).round() != X).any():
        raise LinclassError("Its pixels must be whole numbers from 0 to 255, as in training.")
    known = {*table.names} if not data.reading or table.is_sparse else {*data.reading.columns}
    if others := [each.name for each in table.columns if each.is_named and each.name not in known]:
        notes.append(f"The training file has no column called {quoted(others)}.")
    return X, y, notes

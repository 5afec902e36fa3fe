"""Find a model's features in a DataFrame, as they were in the table that it was trained on."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.data.names import (
    category_indices,
    class_name,
    find_features,
    frame_titles,
    is_null,
    listed,
    quoted,
)
from linclass_gui.data.tables.cells import check_fractions, is_percentage, to_number


def in_feature_order(
    X: Any, features: Sequence[str], percentages: Sequence[str] = (), fills: Sequence[float] = ()
) -> Any:
    """The values of a DataFrame, or of one of its rows, with a column for each of the `features`.

    Columns are matched by name, and text is one-hot encoded. If `X` or the features have no
    names of their own, `X` is given back as it is. `percentages` were written as 10% in training.
    Any `fills` stand in for each feature's missing values.
    """
    if hasattr(X, "iloc") and X.ndim == 1:
        X = X.to_frame().T
    if not features or not hasattr(X, "columns"):
        return X
    titles, known = list(map(str, X.columns)), set(features)
    # scikit-learn's frames give units that the features lack, as in "petal length (cm)".
    bare = [title if title in known else re.sub(r" *\(.*\)$", "", title) for title in titles]
    pairs = zip(find_features(features, titles), find_features(features, bare), strict=True)
    sources = [first or second for first, second in pairs]
    if missing := [name for name, source in zip(features, sources, strict=True) if not source]:
        are_numbered = all(re.fullmatch(r"(x|column )\d+", name) for name in features)
        if not frame_titles(X) or (are_numbered and not any(sources)):
            return X
        raise LinclassError(
            f"X needs one column for each of {quoted(missing)}, but its columns are "
            f"{listed(titles)}. Name them as in training, or pass an array in the model's order."
        )
    found = [source for source in sources if source]
    values = [np.asarray(X[X.columns[source.column]]) for source in found]
    for column in {source.column for source in found if source.category is not None}:
        own = [place for place, source in enumerate(found) if source.column == column]
        texts = ("" if is_null(cell) else class_name(cell) for cell in values[own[0]].tolist())
        indices = category_indices(texts, [str(found[place].category) for place in own])
        for index, place in enumerate(own):
            values[place] = indices == index
    for place, name in enumerate(features):
        if name in percentages:
            values[place] = _as_fractions(name, values[place])
        if fills:
            values[place] = np.array(
                [fills[place] if is_null(v) else v for v in values[place].tolist()]
            )
    return np.column_stack(values)


def _as_fractions(name: str, cells: np.ndarray) -> np.ndarray:
    """The numbers in a column of per cents, where 10% and 0.1 are the same and 10 is refused."""
    texts = [str(cell) for cell in cells.tolist()]
    numbers = np.array([to_number(text) for text in texts])
    check_fractions(name, numbers[[not is_percentage(text) for text in texts]])
    return numbers

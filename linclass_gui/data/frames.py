"""Match the columns of a pandas DataFrame to a model's features, by name."""

import re
from collections.abc import Sequence
from typing import Any

from linclass_gui.base.errors import LinclassError
from linclass_gui.data.names import folded, listed


def in_feature_order(X: Any, features: Sequence[str]) -> Any:
    """The columns of `X` that are named as the `features`, or `X` as it is if none is out of place.

    `X` may be a DataFrame, one of its rows, or anything else that holds numbers.
    """
    if not hasattr(X, "iloc") or not features:
        return X
    titles = [str(title) for title in X.axes[-1]]
    places = [_place(feature, titles) for feature in features]
    if None not in places and len(set(places)) == len(places):
        return X.take(places, axis=X.ndim - 1)
    if any(place not in (None, index) for index, place in enumerate(places)):
        raise LinclassError(
            f"The model's features are {listed(features)}, but X has the columns {listed(titles)}."
        )
    return X


def _place(feature: str, titles: list[str]) -> int | None:
    if feature in titles:
        return titles.index(feature)
    alike = [place for place, title in enumerate(titles) if _bare(title) == _bare(feature)]
    return alike[0] if len(alike) == 1 else None


def _bare(name: str) -> str:
    """What "Petal_length" and "petal length (cm)" have in common."""
    return re.sub(r"\(.*\)$|[\s._]", "", folded(name))

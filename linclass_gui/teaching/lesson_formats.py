"""Convert the pages of older lessons to the newest format, one format at a time."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError, UnknownLabelError
from linclass_gui.base.settings import Settings
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.sources import load
from linclass_gui.teaching.markup import as_markdown

Values = dict[str, Any]  # of one page. They are unchecked, so any may have the wrong type.


def _from_format_1(page: Values) -> Values:
    """Format 1 had plain text and no questions. Its maths, notices and clicks were always on."""
    for key in ("ask", "maths", "notices", "add_points"):
        if key in page:
            raise LinclassError(f"“{key}” needs the line “format = {NEWEST}” at the lesson's top.")
    page = page | {"maths": True, "notices": True, "add_points": True}
    if isinstance(page.get("text"), str):
        page["text"] = as_markdown(page["text"])
    if "weights" not in page:
        page.pop("bias", None)
    return page


def _from_format_2(page: Values) -> Values:
    """Format 2 passed over some keys that format 3 obeys or refuses."""
    page = dict(page)
    if isinstance(settings := page.get("settings"), dict) and _has_hidden_units(settings):
        page["settings"] = {name: value for name, value in settings.items() if name != "start"}
    if "data" in page:
        for key in ("label", "classes", "encoding", "sheet", "size", "noise", "seed"):
            page.pop(key, None)
    for key in ("features", "step"):
        if not page.get(key):
            page.pop(key, None)
    view, ask = page.get("view"), page.get("ask")
    is_drawn = isinstance(ask, dict) and ask.keys() & {"point", "line"}
    if is_drawn and isinstance(view, dict) and view.get("pane") == "landscape":
        page["view"] = view | {"pane": ""}  # As a view, it would hide the plane to draw on.
    return page


MIGRATIONS: dict[int, Callable[[Values], Values]] = {1: _from_format_1, 2: _from_format_2}
NEWEST = len(MIGRATIONS) + 1


def migrated(page: Values, version: int) -> Values:
    """A page of format `version`, as the newest format would say the same."""
    for older in range(version, NEWEST):
        page = MIGRATIONS[older](page)
    return page


def load_as_before(source: str | Path, **options: Any) -> Dataset:
    """A page's source as formats 1 and 2 read it. This part of the conversion needs the data.

    A first column with a label's name was the label, and text columns were dropped beside numbers.
    Classes kept the source's order, and two of them got softmax unless they were generated.
    """
    try:
        data = load(source, **options)
    except UnknownLabelError:
        options = {"label": 1} | options
        data = load(source, **options)
        if data.label_name.lower() not in ("class", "species", "diagnosis"):
            raise
    columns = data.reading.columns if data.reading else ()
    is_text = [
        name not in columns and name.partition("=")[0] in columns for name in data.feature_names
    ]
    if not all(is_text):
        data = data.with_features(np.flatnonzero(np.logical_not(is_text)).tolist())
    data = data.with_classes(np.argsort(data.class_ids).tolist())
    if data.suggested.rule == "logistic" and not data.recipe:
        return replace(data, suggested=data.suggested.changed(rule="softmax"))
    return data


def _has_hidden_units(settings: Values) -> bool:
    try:
        return bool(Settings(hidden=settings.get("hidden", ())).hidden)
    except LinclassError:  # The page's own check will name the fault.
        return False

"""Names of classes and columns: how they are made, sorted and looked up."""

import math
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from linclass_gui.errors import LinclassError

Choice = str | int
Choices = Choice | Iterable[Choice]


def folded(name: object) -> str:
    """What is left of a name when case, outer spaces and how accents are stored do not count."""
    return unicodedata.normalize("NFC", str(name).strip().casefold())


def class_name(label: object) -> str:
    if (
        label is None
        or repr(label) in ("<NA>", "NaT")
        or (isinstance(label, float) and math.isnan(label))
    ):
        raise LinclassError("Some labels are missing. Give every row a class, or leave it out.")
    return f"{label:z.15g}" if isinstance(label, float) else str(label).strip()


def sort_key(name: str) -> tuple[float, str]:
    """Numbers by value, then text by the alphabet."""
    try:
        value = float(name)
    except ValueError:
        value = math.inf
    return (value, "") if math.isfinite(value) else (math.inf, folded(name))


def classes_of(
    labels: np.ndarray, weights: np.ndarray | None = None
) -> tuple[tuple[str, ...], np.ndarray]:
    """The sorted class names, and each label's index among them.

    Labels that differ only in case or outer spaces are one class, under its commonest spelling.
    `weights` says how many rows each label stands for.
    """
    if labels.dtype == object:
        labels = np.array([class_name(label) for label in labels])
    distinct = np.unique(labels)
    indices = distinct.searchsorted(labels)
    counts = np.bincount(indices, weights)
    names = [class_name(label) for label in distinct.tolist()]
    spelling = {sort_key(names[index]): names[index] for index in np.argsort(counts, kind="stable")}
    places = {key: place for place, key in enumerate(sorted(spelling))}
    renumbered = np.array([places[sort_key(name)] for name in names], np.int64)
    return tuple(spelling[key] for key in places), renumbered[indices]


def find(what: str, choice: Choice, names: Sequence[str]) -> int:
    """The index of the name `choice`, or else of the number `choice`, counted from 1."""
    if choice in names:
        return names.index(choice)
    wanted = folded(choice)
    known = [folded(name) for name in names]
    if wanted in known and (isinstance(choice, str) or what == "class"):
        return known.index(wanted)
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise LinclassError(
        f"There is no {what} “{choice}”. Choose from {listed(names)}, "
        f"or give a number from 1 to {len(names)}."
    )


def find_all(what: str, choices: Choices, names: Sequence[str]) -> list[int]:
    """As `find`, for a list or for one comma-separated text."""
    if isinstance(choices, str):
        choices = [choices] if choices in names else choices.split(",")
    elif not isinstance(choices, Iterable):
        choices = [choices]
    found = [find(what, choice, names) for choice in choices]
    if not found:
        raise LinclassError(f"Choose at least one {what}.")
    if len(set(found)) < len(found):
        twice = next(index for index in found if found.count(index) > 1)
        raise LinclassError(f"The {what} “{names[twice]}” is chosen twice. Name it once.")
    return found


def listed(names: Sequence[object], most: int = 12) -> str:
    shown = ", ".join(map(str, names[:most]))
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")

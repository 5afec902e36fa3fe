"""Names of classes and columns: how they are made, sorted and looked up."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.data.classes import spellings_merged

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


def sort_key(name: str) -> tuple[float, str, str]:
    """The key that sorts numbers by value, and then text by the alphabet."""
    try:
        value = float(name)
    except ValueError:
        value = math.inf
    return (value if math.isfinite(value) else math.inf, folded(name), name)


def spellings_of(
    labels: np.ndarray, weights: np.ndarray | None = None
) -> tuple[list[str], np.ndarray, Counter[str]]:
    """The name of each distinct label, each label's index among those, and each name's rows.

    `weights` says how many rows each label stands for.
    """
    if labels.dtype == object:
        labels = np.array([class_name(label) for label in labels])
    distinct, _ = np.unique(labels, return_counts=True)  # With no counts it loads numpy.ma.
    indices = distinct.searchsorted(labels)
    names = [class_name(label) for label in distinct.tolist()]
    counts: Counter[str] = Counter()
    for name, count in zip(names, np.bincount(indices, weights).tolist(), strict=True):
        counts[name] += int(count)
    return names, indices, counts


def classes_of(
    labels: np.ndarray, weights: np.ndarray | None = None
) -> tuple[tuple[str, ...], np.ndarray]:
    """The sorted class names, and each label's index among them.

    Spellings of one class, such as "Oak" and "oak ", go under the commonest of them.
    `weights` says how many rows each label stands for.
    """
    names, indices, counts = spellings_of(labels, weights)
    classes = spellings_merged(counts)
    ordered = sorted(set(classes.values()), key=sort_key)
    places = {name: place for place, name in enumerate(ordered)}
    renumbered = np.array([places[classes[name]] for name in names], np.int64)
    return tuple(ordered), renumbered[indices]


def find(what: str, choice: Choice, names: Sequence[str]) -> int:
    """The index of the name `choice`, or else of the number `choice`, counted from 1."""
    for exact in (choice, choice.strip() if isinstance(choice, str) else choice):
        if exact in names:
            return names.index(exact)
    wanted = folded(choice)
    known = [folded(name) for name in names]
    if wanted in known and (isinstance(choice, str) or what == "class"):
        return known.index(wanted)
    return _numbered(what, choice, names)


def _numbered(what: str, choice: Choice, names: Sequence[str]) -> int:
    number = folded(choice)
    if number.isdecimal() and len(number) < 20 and 1 <= int(number) <= len(names):
        return int(number) - 1
    raise LinclassError(
        f"There is no {what} “{choice}”. Choose from {listed(names)}, "
        f"or give a number from 1 to {len(names)}."
    )


def means_all(choices: Choices | None, names: Sequence[str]) -> bool:
    """Whether `choices` is the word "all", and nothing has that as its name."""
    return isinstance(choices, str) and folded(choices) == "all" and not _is_name(choices, names)


def find_all(what: str, choices: Choices, names: Sequence[str]) -> list[int]:
    """The indices for a list of choices, or for a text such as "all" or "mass,2-9"."""
    if means_all(choices, names):
        return list(range(len(names)))
    if isinstance(choices, str):
        choices = [choices] if choices in names else choices.split(",")
    elif not isinstance(choices, Iterable):
        choices = [choices]
    found = [index for choice in choices for index in _find_range(what, choice, names)]
    if not found:
        raise LinclassError(f"Choose at least one {what}.")
    twice, count = Counter(found).most_common(1)[0]
    if count > 1:
        raise LinclassError(f"The {what} “{names[twice]}” is chosen twice. Name it once.")
    return found


def _is_name(choice: Choice, names: Sequence[str]) -> bool:
    return folded(choice) in map(folded, names)


def _find_range(what: str, choice: Choice, names: Sequence[str]) -> list[int]:
    """The indices for one choice, of which "2-4" is short for "2,3,4"."""
    ends = re.fullmatch(r"(\d{1,9}) *[-–] *(\d{1,9})", folded(choice))
    if not ends or _is_name(choice, names):
        return [find(what, choice, names)]
    first, last = int(ends[1]), int(ends[2])
    if first > last:
        raise LinclassError(f"The range “{choice}” runs backwards. Write {last}-{first}.")
    places = {name: index for index, name in enumerate(names)}
    numbers = range(first, last + 1)
    return [places[str(n)] if str(n) in places else _numbered(what, n, names) for n in numbers]


def listed(names: Sequence[object], most: int = 12) -> str:
    shown = ", ".join(map(str, names[:most]))
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def quoted(names: Iterable[str], most: int = 6) -> str:
    """The first few of a user's names, each in quotation marks."""
    return listed([f"“{name}”" for name in names], most)

"""Names of classes and columns: how they are made, sorted and looked up."""

import difflib
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted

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


Counts = Mapping[str, float]  # the number of rows under each spelling

_GENOTYPE = re.compile(r"(?:([a-z])[/|]?\1 ?)+")  # aa, a/a or aabb, once in small letters
_SHORT_ANSWERS = {"m", "f", "w", "y", "n", "t", "j", "no", "ja", "si", "sí", "ok", "na"}
_MOST_NOTES = 5


def spellings_merged(counts: Counts) -> dict[str, str]:
    """The class of each spelling, which is named by the commonest way to spell it."""
    groups = _grouped(counts, _identity)
    if _case_matters(groups, counts):
        groups = _grouped(counts, lambda name: _identity(name, keep_case=True))
    classes: dict[str, str] = {}
    for group in groups:
        commonest = max(group, key=lambda name: (counts[name], name))
        classes |= dict.fromkeys(group, commonest)
    return classes


def spelling_notes(counts: Counts) -> list[str]:
    """Notes on the spellings that were merged, and on classes so alike that they may be one."""
    classes = spellings_merged(counts)
    sizes: Counter[str] = Counter()
    for name, chosen in classes.items():
        sizes[chosen] += int(counts[name])
    notes = [
        f"“{name}” ({counted(int(counts[name]), 'row')}) is taken as “{chosen}”."
        for name, chosen in classes.items()
        if name != chosen
    ]
    alike = [group for group in _grouped(sizes, _skeleton) if len(group) > 1]
    misspelt = [pair for pair in _misspelt(sizes) if _skeleton(pair[0]) != _skeleton(pair[1])]
    for group in alike + misspelt:
        names = " and ".join(f"“{name}” ({counted(sizes[name], 'row')})" for name in group)
        notes.append(f"{names} are kept apart. If they mean the same, spell them alike.")
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"There are {len(notes) - _MOST_NOTES:,} more such spellings."]
    return notes


def _grouped(names: Iterable[str], key: Callable[[str], Hashable]) -> list[list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[key(name)].append(name)
    return list(groups.values())


def _value(name: str) -> float:
    try:
        return float(name)
    except ValueError:
        return math.nan


def _identity(name: str, keep_case: bool = False) -> str | float:
    """What all spellings of a class share. 1 and 1.0 are one class, but 3.1 and 3.10 are two."""
    if _value(name).is_integer():
        return _value(name)
    return unicodedata.normalize("NFC", name if keep_case else name.casefold())


def _case_matters(groups: list[list[str]], counts: Counts) -> bool:
    """Whether capitals tell classes apart, as in Aa and aa, or are slips, as in Oak and oak."""

    def is_deliberate(group: list[str]) -> bool:
        word = group[0].casefold()
        second, first = sorted(counts[name] for name in group)[-2:]
        is_symbol = len(word) <= 2 and word not in _SHORT_ANSWERS
        both_are_common = 3 * second >= first and second > 1
        return bool(_GENOTYPE.fullmatch(word)) or (
            both_are_common and (is_symbol or len(groups) == 1)
        )

    varied = [
        group for group in groups if len({_identity(name, keep_case=True) for name in group}) > 1
    ]
    return 0 < len(varied) <= 2 * sum(map(is_deliberate, varied))


def _skeleton(name: str) -> str | float:
    """A name without its accents, spacing and stray marks. The signs of A+ and <5 stay."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    if math.isfinite(_value(letters)):
        return _value(letters)
    bare = re.sub(r"[\u0300-\u036f\u200b-\u200f\ufeff\s_]|(?<=[^\W\d])-(?=\w)", "", letters)
    return bare.strip(".,;:!?*'\"`“”‘’。") or name


def _misspelt(sizes: Counter[str]) -> list[list[str]]:
    """Pairs of a common class and a rare one that is a letter or so away from it, or holds it."""
    words = [name for name in sizes if len(name) < 50 and not re.search(r"\d", name)]
    if len(words) > 100:
        return []
    pairs = []
    for rare in words:
        common = [name for name in words if sizes[name] >= 5 * sizes[rare]]
        close = difflib.get_close_matches(rare, common, 1, 0.74)
        if not close and sizes[rare] == 1:  # such as "oak (dead)" or "<b>oak</b>"
            close = [name for name in common if len(name) > 2 and name in rare][:1]
        pairs += [[name, rare] for name in close]
    return pairs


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


def abridged(name: str, most: int = 32) -> str:
    """A name that fits in a sentence. A long one loses its middle, as names differ at an end."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"

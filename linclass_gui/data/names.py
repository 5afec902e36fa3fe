"""Names of classes, categories and columns: how they are made from labels, and looked up."""

import difflib
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted

Choice = str | int  # a name, or a number from 1
Choices = Choice | Iterable[Choice]

_GENOTYPE = re.compile(r"(?:([a-z])[/|]?\1 ?)+")  # aa, a/a or aabb, once in small letters
_SHORT_ANSWERS = {"m", "f", "w", "y", "n", "t", "j", "no", "ja", "si", "sí", "ok", "na"}
_MOST_NOTES = 5


def folded(name: object) -> str:
    """The name in a form for comparing: small letters, no outer spaces, accents stored one way."""
    return unicodedata.normalize("NFC", str(name).strip().casefold())


def listed(names: Sequence[object], most: int = 12) -> str:
    """The first few names with commas between, and a count of the rest."""
    shown = ", ".join(map(str, names[:most]))
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def quoted(names: Iterable[str], most: int = 6) -> str:
    """The first few of a user's names, each in quotation marks."""
    return listed([f"“{name}”" for name in names], most)


def abridged(name: str, most: int = 28) -> str:
    """A name that fits in a sentence. A long one loses its middle, as names differ at an end."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[-((most - 1) // 2) :]}"


def called(name: str) -> str:
    """A class as a sentence names it: "setosa", but "class −1", as a bare number would mislead."""
    if math.isfinite(_value(name)):
        return f"class {name.replace('-', '−')}"
    is_unclear = len(name) == 1 or folded(name) in ("yes", "no", "true", "false")
    return f"class {name}" if is_unclear else name


def of_class(name: str, noun: str) -> str:
    """Such as "setosa point", or "point of class +1"."""
    return f"{name} {noun}" if called(name) == name else f"{noun} of {called(name)}"


# What a user chose


def find(what: str, choice: Choice, names: Sequence[str]) -> int:
    """The index of the name `choice`, or else of the number `choice`, counted from 1."""
    for exact in (choice, choice.strip() if isinstance(choice, str) else choice):
        if exact in names:
            return names.index(exact)
    wanted = folded(choice)
    known = [folded(name) for name in names]
    if wanted in known and (isinstance(choice, str) or what == "class"):
        return known.index(wanted)
    keys = list(map(_spelling_key, known)) if what == "class" else []
    if _spelling_key(wanted) in keys:  # +1 is 1
        return keys.index(_spelling_key(wanted))
    return _numbered(what, choice, names)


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


def means_all(choices: Choices | None, names: Sequence[str]) -> bool:
    """Whether `choices` is the word "all", and nothing has that as its name."""
    is_all = isinstance(choices, str) and folded(choices) == "all"
    return is_all and "all" not in map(folded, names)


def _find_range(what: str, choice: Choice, names: Sequence[str]) -> list[int]:
    """The indices for one choice, of which "2-4" is short for "2,3,4"."""
    ends = re.fullmatch(r"(\d{1,9}) *[-–] *(\d{1,9})", folded(choice))
    if not ends or folded(choice) in map(folded, names):
        return [find(what, choice, names)]
    first, last = int(ends[1]), int(ends[2])
    if first > last:
        raise LinclassError(f"The range “{choice}” runs backwards. Write {last}-{first}.")
    places = {name: index for index, name in enumerate(names)}
    numbers = range(first, last + 1)
    return [places[str(n)] if str(n) in places else _numbered(what, n, names) for n in numbers]


def _numbered(what: str, choice: Choice, names: Sequence[str]) -> int:
    number = folded(choice)
    if number.isdecimal() and len(number) < 20 and 1 <= int(number) <= len(names):
        return int(number) - 1
    raise LinclassError(
        f"There is no {what} “{choice}”. Choose from {listed(names)}, "
        f"or give a number from 1 to {len(names)}."
    )


# From labels to classes


def class_name(label: object) -> str:
    """A label as text. The number 1.0 becomes "1"."""
    if is_null(label):
        raise LinclassError("Some labels are missing. Give every row a class, or leave it out.")
    return f"{label:z.15g}" if isinstance(label, float) else str(label).strip()


def classes_of(
    labels: np.ndarray, weights: np.ndarray | None = None, order: Iterable[object] = ()
) -> tuple[tuple[str, ...], np.ndarray]:
    """The class names, and each label's index among them.

    Spellings of one class, such as "Oak" and "oak ", go under the commonest of them.
    `weights` says how many rows each label stands for. The classes follow `order` if it is
    given; otherwise numbers are sorted by value, and then text by the alphabet.
    """
    names, indices, counts = _spellings(labels, weights)
    classes = _merged_spellings(counts)
    given = [classes[name] for name in map(class_name, order) if name in classes]
    ordered = tuple(dict.fromkeys([*given, *sorted(set(classes.values()), key=_sort_key)]))
    places = {name: place for place, name in enumerate(ordered)}
    renumbered = np.array([places[classes[name]] for name in names], np.int64)
    return ordered, renumbered[indices]


def declared_order(labels: Any) -> list[object]:
    """The categories of an ordered pandas Categorical. Other labels declare no order."""
    dtype: Any = getattr(labels, "dtype", None)
    return list(dtype.categories) if getattr(dtype, "ordered", False) else []


def category_indices(texts: Iterable[str], categories: Sequence[str]) -> np.ndarray:
    """Each text's index among the `categories`, or −1. Case counts only if it tells two apart."""
    keep_case = len(set(map(_spelling_key, categories))) < len(categories)
    places = {_spelling_key(name, keep_case): place for place, name in enumerate(categories)}
    return np.array([places.get(_spelling_key(text, keep_case), -1) for text in texts], int)


def spelling_notes(labels: np.ndarray, weights: np.ndarray | None = None) -> list[str]:
    """Notes on the spellings that are merged, and on classes so alike that they may be one."""
    counts = _spellings(labels, weights)[2]
    classes = _merged_spellings(counts)
    sizes: Counter[str] = Counter()
    for name, chosen in classes.items():
        sizes[chosen] += counts[name]
    notes = [
        f"“{name}” ({counted(counts[name], 'row')}) is taken as “{chosen}”."
        for name, chosen in classes.items()
        if name != chosen
    ]
    alike = [group for group in _grouped(sizes, _bare_letters) if len(group) > 1]
    typos = [pair for pair in _typos(sizes) if _bare_letters(pair[0]) != _bare_letters(pair[1])]
    for group in alike + typos:
        names = " and ".join(f"“{name}” ({counted(sizes[name], 'row')})" for name in group)
        notes.append(f"{names} are kept apart. If they mean the same, spell them alike.")
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"There are {len(notes) - _MOST_NOTES:,} more such spellings."]
    return notes


def is_null(label: object) -> bool:
    is_nan = isinstance(label, float) and math.isnan(label)
    return is_nan or label is None or repr(label) in ("<NA>", "NaT")


def _value(name: str) -> float:
    try:
        return float(name.replace("−", "-"))
    except ValueError:
        return math.nan


def _sort_key(name: str) -> tuple[float, str, str]:
    return (_value(name) if math.isfinite(_value(name)) else math.inf, folded(name), name)


def _spellings(
    labels: np.ndarray, weights: np.ndarray | None
) -> tuple[list[str], np.ndarray, Counter[str]]:
    """The name of each distinct label, each label's index among those, and each name's rows."""
    if labels.dtype == object:
        labels = np.array([class_name(label) for label in labels])
    distinct, _ = np.unique(labels, return_counts=True)  # With no counts it loads numpy.ma.
    indices = distinct.searchsorted(labels)
    names = [class_name(label) for label in distinct.tolist()]
    counts: Counter[str] = Counter()
    for name, count in zip(names, np.bincount(indices, weights).tolist(), strict=True):
        counts[name] += int(count)
    return names, indices, counts


def _merged_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """The class of each spelling, which is named by the commonest way to spell it."""
    groups = _grouped(counts, _spelling_key)
    if _case_matters(groups, counts):
        groups = _grouped(counts, lambda name: _spelling_key(name, keep_case=True))
    classes: dict[str, str] = {}
    for group in groups:
        classes |= dict.fromkeys(group, max(group, key=lambda name: (counts[name], name)))
    return classes


def _grouped(names: Iterable[str], key: Callable[[str], Hashable]) -> list[list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[key(name)].append(name)
    return list(groups.values())


def _spelling_key(name: str, keep_case: bool = False) -> str | float:
    """What all spellings of a class share. 1 and 1.0 are one class, but 3.1 and 3.10 are two."""
    if _value(name).is_integer():
        return _value(name)
    return unicodedata.normalize("NFC", name if keep_case else name.casefold())


def _case_matters(groups: list[list[str]], counts: Mapping[str, int]) -> bool:
    """Whether capitals tell classes apart, as in Aa and aa, or are slips, as in Oak and oak."""

    def is_deliberate(group: list[str]) -> bool:
        word = group[0].casefold()
        second, first = sorted(counts[name] for name in group)[-2:]
        is_symbol = len(word) <= 2 and word not in _SHORT_ANSWERS
        both_are_common = 3 * second >= first and second > 1
        return bool(_GENOTYPE.fullmatch(word)) or (
            both_are_common and (is_symbol or len(groups) == 1)
        )

    varied = [group for group in groups if len({_spelling_key(name, True) for name in group}) > 1]
    return 0 < len(varied) <= 2 * sum(map(is_deliberate, varied))


def _bare_letters(name: str) -> str | float:
    """A name without its accents, spacing and stray marks. The signs of A+ and <5 stay."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    if math.isfinite(_value(letters)):
        return _value(letters)
    bare = re.sub(
        r"\x1b\[[\d;]*m|[\u0300-\u036f\u200b-\u200f\ufeff\s_]|(?<=[^\W\d])-(?=\w)", "", letters
    )
    return bare.strip(".,;:!?*'\"`“”‘’。") or name


def _typos(sizes: Counter[str]) -> list[list[str]]:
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


# From a new table's columns to a model's features


class FeatureSource(NamedTuple):
    """Where a feature's values are in a new table."""

    column: int
    category: str | None = None  # of a one-hot feature: the "male" of "sex=male"


def find_features(features: Sequence[str], titles: Sequence[str]) -> list[FeatureSource | None]:
    """The source of each feature among columns with these titles, or None if it has none.

    Case, spaces, dots and underscores count only where they must. A title that comes twice, or
    that fits two features, is the source of none.
    """
    exact, loose = defaultdict(list), defaultdict(list)
    for column, title in enumerate(titles):
        exact[title].append(column)
        loose[_loose_name(title)].append(column)
    rivals = Counter(map(_loose_name, features))

    def column_named(name: str) -> int | None:
        key = _loose_name(name)
        found = exact[name] or (loose[key] if rivals[key] <= 1 else [])
        return found[0] if len(found) == 1 else None

    def source(feature: str) -> FeatureSource | None:
        if (column := column_named(feature)) is not None:
            return FeatureSource(column)
        for sign in re.finditer("=", feature):
            if (column := column_named(feature[: sign.start()])) is not None:
                return FeatureSource(column, feature[sign.end() :])
        return None

    return [source(feature) for feature in features]


def frame_titles(X: Any) -> list[str]:
    """The titles of a DataFrame's columns. An array has none, nor has a frame titled 0, 1, 2, …"""
    titles = list(getattr(X, "columns", ()))
    return [] if titles == list(range(len(titles))) else list(map(str, titles))


def _loose_name(name: str) -> str:
    return re.sub(r"[\s._]", "", folded(name))


def abridged_within(text: str, names: tuple[str, ...]) -> str:
    """`text`, in which each of the `names` is abridged."""
    for name in too_long(names):
        text = text.replace(name, abridged(name))
    return text


@lru_cache(maxsize=4)
def too_long(names: tuple[str, ...]) -> list[str]:
    """Those that `abridged` would cut; longest first, as one may be a part of another."""
    return sorted((name for name in names if abridged(name) != name), key=len, reverse=True)


def fit_for_xml(text: str) -> str:
    """`text` with � for each character that XML cannot hold, even escaped."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)

"""Decide which labels are one class, and point out spellings that may be slips."""

import difflib
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping

from linclass_gui.base.numerals import counted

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

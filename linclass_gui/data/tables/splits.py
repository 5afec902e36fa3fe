"""Recognise a column that says which rows are for training and which are for testing."""

import numpy as np

from linclass_gui.data.tables.table import Column
from linclass_gui.data.tables.words import (
    FILLERS,
    NO,
    SPLITS,
    TEST,
    TRAINING,
    VALIDATION,
    YES,
    words_of,
)

_SETS = TRAINING | TEST | VALIDATION


def held_out_rows(column: Column) -> np.ndarray | None:
    """The rows that a column holds out, or None if it does not part training from test rows."""
    if column.joined_from or column.declared == "label":
        return None
    if column.numbers is None and 0 < column.distinct_count <= 12:
        codes, texts = column.texts
        cores = np.array([_core(text) for text in texts], object)
        sets = set(cores) & _SETS
        # Alone, a word such as "valid" or "tr" is too likely to mean something else.
        is_clear = sets <= {"train", "training", "test"} or (sets & TRAINING and sets - TRAINING)
        if sets and is_clear and _has_only(column, np.isin(cores, list(sets))):
            return np.isin(cores, list(TEST | VALIDATION))[codes]
    return _held_out_by_flag(column)


def _held_out_by_flag(column: Column) -> np.ndarray | None:
    """The rows that a column of yes and no holds out, if it has a name such as "is_train"."""
    word = _core(column.name)
    if word not in _SETS or len(word) < 3 or not 0 < column.distinct_count <= 6:
        return None
    codes, texts = column.texts
    answers = [text.casefold().removesuffix(".0") for text in texts]
    if not _has_only(column, np.isin(answers, list(YES | NO))):
        return None
    is_yes = np.isin(answers, list(YES))[codes]
    is_test = ~is_yes if word in TRAINING else is_yes
    if is_flag_in_doubt(column) and (word in VALIDATION or not 0 < is_test.mean() < 0.5):
        return None
    if is_test.all() or (word == "valid" and is_test.mean() >= 0.5):  # "is_valid" means sound.
        return None
    return is_test


def _has_only(column: Column, is_known: np.ndarray) -> bool:
    """Whether a column has only the texts that `is_known` marks, but for a stray such as a unit."""
    known = is_known[column.texts[0]]
    strays = int(np.count_nonzero(~known & ~column.unusable))
    return strays <= min(2, int(known.sum()) // 10)


def is_flag_in_doubt(column: Column) -> bool:
    """Whether a column of yes and no has a bare name such as "test", which a label may have."""
    is_bare = len(words_of(column.name)) == 1 and _core(column.name) == column.name.casefold()
    return is_bare and (column.numbers is not None or _core(column.sample[0]) in YES | NO)


def is_about_split(column: Column) -> bool:
    """Whether a column surely says how the rows were split, if only by numbering the parts."""
    if held_out_rows(column) is not None:
        return not is_flag_in_doubt(column)
    words = set(words_of(column.name))
    hints = words & SPLITS or (words & TRAINING and words & (TEST | VALIDATION))
    is_named_so = hints and words <= SPLITS | FILLERS | _SETS | {"k", "or"}
    return (
        bool(is_named_so)
        and column.distinct_count <= 20
        and (column.is_whole or column.numbers is None)
    )


def may_be_split(column: Column) -> bool:
    """Whether a column of two or three values has a name that hints at training and test rows."""
    words = {word for word in words_of(column.name) if len(word) > 2}
    is_named_so = words == {"set"} or not words.isdisjoint(_SETS | SPLITS)
    return is_named_so and 2 <= column.distinct_count <= 3


def _core(text: str) -> str:
    """What is left of "is_train", "Test set" or "hold-out" without fillers and spacing."""
    core = "".join(word for word in words_of(text) if word not in FILLERS)
    for known in (core, core.removeprefix("is"), core.removesuffix("set")):
        if known in _SETS:
            return known
    return core

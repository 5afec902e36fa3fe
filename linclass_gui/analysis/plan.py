"""Which runs a sweep will train, checked before any of them is."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, product
from typing import Any

from linclass_gui.base.checks import one_of, whole_number
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import counted
from linclass_gui.base.settings import SETTINGS, Settings
from linclass_gui.core.examples import Examples
from linclass_gui.core.first_model import first_model
from linclass_gui.core.slope import learner_for
from linclass_gui.runs.preparing import (
    changed_settings,
    check_obeyed,
    check_trainable,
    settings_asked_for,
)

MOST_SWEEP_RUNS = 1000
MOST_TRACED = 1000  # weights
USUAL_MEMORY = 8 * 2**30  # bytes, assumed where the system does not say
RUN_BYTES = 20_000  # what a run keeps beside its weights
MODELS_KEPT = 4  # a run's start, its last two steps, and its model in the data's units
ROW_BYTES = 32  # what a split keeps for each row, beside its features


@dataclass(frozen=True, eq=False)
class Plan:
    """A run for each combination of the values in `vary`, and for each repeat or fold of it."""

    examples: Examples
    settings: Settings
    vary: dict[str, tuple]
    repeats: int = 1
    folds: int = 0
    # Laid over `settings` for every run. A rate that is named here stays when the rule varies.
    options: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.vary, Mapping):
            raise LinclassError('Say what to vary like this: vary={"lr": [0.01, 0.1, 1]}.')
        most = MOST_SWEEP_RUNS
        vars(self).update(
            vary={name: _listed(name, values) for name, values in self.vary.items()},
            repeats=whole_number("number of repeats", self.repeats, 1, most),
            folds=whole_number("number of folds", self.folds, 2, most) if self.folds else 0,
        )
        self._check_count()
        self._check_values()
        self._check_points()
        self._check_memory()

    @property
    def shape(self) -> tuple[int, ...]:
        """The number of values of each varied setting, and then of repeats or folds."""
        return (*map(len, self.vary.values()), self.folds or self.repeats)

    @property
    def count(self) -> int:
        """The number of runs."""
        return math.prod(self.shape)

    @property
    def traces_weights(self) -> bool:
        """Whether each weight can be drawn against the one penalty that it varies."""
        if list(self.vary) not in (["l1"], ["l2"]) or self.combinations[0].hidden:
            return False
        return first_model(learner_for(self.examples, self.combinations[0])).size <= MOST_TRACED

    @cached_property
    def weight_names(self) -> list[str]:
        """Each term's name, after its class's if there are several planes."""
        learner = learner_for(self.examples, self.combinations[0])
        classes = [learner.data.class_names[own] for own in learner.plane_classes]
        starts = [f"{name}: " for name in classes] if learner.plane_count > 1 else [""]
        return [start + term for start in starts for term in learner.seen_names]

    @cached_property
    def combinations(self) -> list[Settings]:
        """The settings for each combination of values, with the last setting varying fastest."""
        shared = settings_asked_for(self.options, self.settings)
        if self.repeats > 1 or "seed" in self.vary:  # A seed would also draw other test rows.
            shared["split_seed"] = self.settings.changed(**shared).split[1]
        each = (
            dict(zip(self.vary, values, strict=True)) for values in product(*self.vary.values())
        )
        return [
            changed_settings(
                self.examples, self.settings, shared | own | settings_asked_for(own, self.settings)
            )
            for own in each
        ]

    @cached_property
    def runs(self) -> list[tuple[Settings, int | None]]:
        """Each run's settings, and its fold if there are folds."""
        if self.folds:
            return list(product(self.combinations, range(self.folds)))
        return [
            (settings.changed(seed=settings.seed + repeat) if repeat else settings, None)
            for settings, repeat in product(self.combinations, range(self.repeats))
        ]

    def _check_count(self) -> None:
        if self.repeats > 1 and self.folds:
            raise LinclassError("Choose repeats or folds, not both.")
        if "hide_test" in self.vary:
            raise LinclassError("Hiding the test scores changes no run, so it cannot be varied.")
        if not self.vary and self.count == 1:
            raise LinclassError("Name a setting to vary, or ask for repeats or folds.")
        if self.count > MOST_SWEEP_RUNS:
            raise LinclassError(
                f"That would be {self.count:,} runs, and the limit is {MOST_SWEEP_RUNS:,}. "
                "Use fewer values, repeats or folds."
            )

    def _check_values(self) -> None:
        for name, values in self.vary.items():
            if name in self.options:
                raise LinclassError(f"“{name}” is both varied and given one value. Choose one.")
            if len({getattr(settings, name) for settings in self.combinations}) < len(values):
                raise LinclassError(f"Two of the values of “{name}” are the same.")
        _ = self.runs  # The last repeat's seed may be too large.

    def _check_points(self) -> None:
        """Every rule must be able to train on the split that leaves it the fewest rows."""
        examples = self.examples.split(*max(each.split for each in self.combinations))
        kinds = {
            (each.rule, each.target_offsets, each.shape, each.optimizer, each.start): each
            for each in self.combinations
        }
        learners = [learner_for(examples, settings) for settings in kinds.values()]
        for learner in learners:
            check_trainable(learner)
        check_obeyed(self.options, *learners)
        for name, values in self.vary.items():
            for value in values:
                check_obeyed({name: value}, *learners)
        for name, rows in zip(examples.shown.class_names, examples.training_counts, strict=True):
            if 0 < rows < self.folds:
                remedy = f"Use at most {rows} folds." if rows > 1 else "Use repeats instead."
                raise LinclassError(
                    f"Each of {self.folds} folds needs a row of every class, but “{name}” has only "
                    f"{counted(rows, 'training row')}. {remedy}"
                )

    def _check_memory(self) -> None:
        table, data = self.examples.table, self.examples.data
        shapes = {each.shape: each for each in self.combinations}.values()
        models = [first_model(learner_for(self.examples, each)) for each in shapes]
        weights = 8 * max(
            (model.width + 1) * len(data.class_names) + model.size for model in models
        )
        # A fold copies the points. A split does so only if features or classes are left out.
        points = ROW_BYTES * len(table.y) + (0 if data is table else 2 * data.X.nbytes)
        points += 8 * len(data.y) * sum(m.width for m in models if m.feature_map.expansion.terms)
        points += self.folds * (points + table.X.nbytes)
        splits = len({settings.split for settings in self.combinations})
        needed = self.count * (RUN_BYTES + MODELS_KEPT * weights) + splits * points
        if needed > (room := memory_size() // 2):
            raise LinclassError(
                f"These runs would take about {needed / 2**20:,.0f} MB of memory, and there is "
                f"room for {room / 2**20:,.0f} MB. Use fewer values, repeats or folds."
            )


def memory_size() -> int:
    """The bytes of memory that this computer has."""
    try:
        size = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    except (AttributeError, ValueError, OSError):  # Windows has no sysconf.
        return USUAL_MEMORY
    return size if size > 0 else USUAL_MEMORY


def _listed(name: str, values: Any) -> tuple:
    """The values of one setting, from any kind of list."""
    one_of("setting", name, SETTINGS)
    try:
        is_list = isinstance(values, Iterable) and not isinstance(values, str | bytes)
        listed = tuple(islice(values, MOST_SWEEP_RUNS + 1)) if is_list else ()
    except TypeError:  # An array of no dimensions only claims to be a list.
        listed = ()
    if not listed:
        raise LinclassError(f"Give “{name}” a list of values to try, not “{values}”.")
    if len(listed) > MOST_SWEEP_RUNS:
        raise LinclassError(f"“{name}” has too many values: the limit is {MOST_SWEEP_RUNS:,} runs.")
    return listed

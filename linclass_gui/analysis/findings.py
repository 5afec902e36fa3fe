"""What there is to say about a run, and the remarks that cost nothing to check."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from linclass_gui.base.numerals import percent, round_number, short
from linclass_gui.data.names import listed
from linclass_gui.explain.models import oddity
from linclass_gui.runs.metrics import score
from linclass_gui.runs.preparing import suitable_rate
from linclass_gui.runs.run import Run


@dataclass(frozen=True)
class Remedy:
    """Something to try: start again with other `settings`, or else take the named `action`."""

    settings: dict[str, Any] = field(default_factory=dict)
    action: str = ""


@dataclass(frozen=True, eq=False)
class Finding:
    text: str
    tone: Literal["info", "good", "warning"] = "warning"
    remedies: tuple[Remedy, ...] = ()
    rows: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # of run.data, to be ringed
    joins: tuple[np.ndarray, ...] = ()  # groups of those rows, each to be joined up by lines


def lower_rate(run: Run) -> Remedy:
    rate = round_number(min(run.settings.lr / 2, suitable_rate(run.examples, run.settings)))
    return Remedy({"lr": rate})


def can_standardise(run: Run) -> bool:
    return not run.settings.standardize and "standardize" not in run.learner.unused_settings


def standardise(run: Run) -> Remedy:
    rate = suitable_rate(run.examples, run.settings.changed(standardize=True))
    return Remedy({"standardize": True, "lr": rate})


def rate_too_high_text(run: Run) -> str:
    return (
        f"The rate {short(run.settings.lr)} is so high that each sample undoes what the last "
        "one taught, so the line never settles."
    )


def divergence(run: Run) -> Finding:
    """The finding for a run that has diverged, and stands at its last finite step."""
    can_scale = can_standardise(run)
    return Finding(
        f"Diverged at step {run.steps + 1:,}: each update overshot by more than the last. "
        f"Lower the learning rate{', or standardise' if can_scale else ''}, to start again.",
        remedies=(lower_rate(run), *([standardise(run)] if can_scale else [])),
    )


def symptoms(run: Run, quick: bool = False) -> list[str]:
    """Sentences on faults that the accuracy would hide. `quick` samples a large set."""
    result = score(run.learner, run.model, run.steps, quick)
    if result is None or not result.training.mistakes.size:
        return []
    names, confusion, found = run.data.class_names, result.training.confusion, []
    sizes = confusion.sum(axis=1)
    if unused := [f"“{names[c]}”" for c in np.flatnonzero((sizes > 0) & ~confusion.any(axis=0))]:
        found.append(f"The model never predicts {listed(unused, 3)} for a training point.")
    # Whoever moves the threshold gives up some accuracy on purpose.
    if result.training.correct <= sizes.max() and (unused or not run.model.logit_threshold):
        found.append(
            f"It does no better than always saying “{names[sizes.argmax()]}”, which is right "
            f"{percent(sizes.max() / sizes.sum())} of the time."
        )
    return found


def remark(run: Run, plotted: tuple[int, int] | None) -> Finding | None:
    """An odd state that does not stop training. `plotted` are the table's features on the axes."""
    names = run.examples.table.feature_names
    if plotted and plotted[0] == plotted[1]:
        advice = " Choose another feature for one of them." if len(names) > 1 else ""
        text = f"Both axes show {names[plotted[0]]}, so every point lies on the diagonal."
        return Finding(text + advice)
    is_listed_table = run.data.reading and run.settings.order == "listed"
    lacks_rows = is_listed_table and not run.examples.training_counts.all()
    if run.settings.is_given_problem or lacks_rows:  # A book may well give a class no rows.
        return None
    return Finding(said, "info") if (said := oddity(run.learner, run.model)) else None

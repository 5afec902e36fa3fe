"""What there is to say about a run, and the remarks that cost nothing to check."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from linclass_gui.data.names import listed
from linclass_gui.learning.metrics import score
from linclass_gui.learning.model import Model
from linclass_gui.learning.run import Run
from linclass_gui.learning.training import suitable_rate
from linclass_gui.numerals import percent, round_number, short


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


def lower_rate(run: Run) -> Remedy:
    rate = round_number(min(run.settings.lr / 2, suitable_rate(run.segment.examples, run.settings)))
    return Remedy({"lr": rate})


def standardise(run: Run) -> Remedy:
    rate = suitable_rate(run.segment.examples, run.settings.changed(standardize=True))
    return Remedy({"standardize": True, "lr": rate})


def divergence(run: Run) -> Finding:
    """For a run that stands at its last finite step."""
    can_scale = not run.segment.is_scaled and not run.segment.is_slope
    return Finding(
        f"Diverged at step {run.steps + 1:,}: each update overshot by more than the last. "
        f"Lower the learning rate{', or standardise' if can_scale else ''}, to start again.",
        remedies=(lower_rate(run), *([standardise(run)] if can_scale else [])),
    )


def symptoms(run: Run, quick: bool = False) -> list[str]:
    """What the accuracy alone would hide. `quick` judges a large set on a sample."""
    result = score(run.segment, run.model, run.steps, quick)
    if result is None or not result.training.mistakes.size:
        return []
    names, confusion, found = run.data.class_names, result.training.confusion, []
    sizes = confusion.sum(axis=1)
    if unused := [f"“{names[c]}”" for c in np.flatnonzero((sizes > 0) & ~confusion.any(axis=0))]:
        found.append(f"The model never predicts {listed(unused, 3)} for a training point.")
    if result.training.correct <= sizes.max():
        found.append(
            f"It does no better than always saying “{names[sizes.argmax()]}”, which is right "
            f"{percent(sizes.max() / sizes.sum())} of the time."
        )
    return found


def remarks(run: Run, model: Model, plotted: tuple[int, int] | None) -> Iterator[Finding]:
    """Odd states that do not stop training. `plotted` are the table's features on the axes."""
    segment, examples = run.segment, run.segment.examples
    if plotted and plotted[0] == plotted[1]:
        advice = " Choose another feature for one of them." * (examples.table.X.shape[1] > 1)
        name = examples.table.feature_names[plotted[0]]
        yield Finding(f"Both axes show {name}, so every point lies on the diagonal.{advice}")
    if len(empty := np.flatnonzero(examples.training_counts == 0)) and not segment.is_slope:
        names = listed([run.data.class_names[index] for index in empty], 3)
        yield Finding(
            f"There are no training points of {names} yet, so it cannot be learnt.", "info"
        )
    if segment.is_slope:
        if (run.data.X[examples.training_rows, 0] == 0).any():
            yield Finding("Points with x = 0 are skipped: the slope rule divides by x.", "info")
    elif not model.weights.any() and not run.data.image_shape:
        yield Finding("All the weights are zero, so there is no line yet. Press Step.", "info")
    elif model.weights.shape == (1, 2) and model.weights[0, 1] == 0:
        place = short(-model.bias[0] / model.weights[0, 0], 4)
        yield Finding(
            f"The line is vertical, at x₁ = {place}: w₂ is 0, so it has no slope.", "info"
        )

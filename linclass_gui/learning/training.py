"""Choose settings for a dataset, and train on it."""

from dataclasses import replace
from typing import Any

import numpy as np

from linclass_gui.data.dataset import Dataset
from linclass_gui.errors import LinclassError
from linclass_gui.learning.examples import Examples
from linclass_gui.learning.run import Run
from linclass_gui.numerals import round_number
from linclass_gui.progress import Progress, unwatched
from linclass_gui.settings import RULES, Settings


def train(data: Dataset, **options: Any) -> Run:
    """Train on `data`, with `options` in place of its suggested settings.

    The options are the fields of `Settings`: rule, lr, epochs, batch_size, l2, seed, order, start,
    slope, target_offsets, standardize, confidence and test_share.
    """
    if not isinstance(data, Dataset):
        raise LinclassError("Training needs a Dataset. Make one with load or Dataset.from_arrays.")
    run = prepare(Examples.of(data), options)
    check_trainable(run)
    return train_to(run, run.planned_steps)


def train_to(run: Run, step: int, progress: Progress = unwatched) -> Run:
    """`run` at `step`, with the training done."""
    for done in range(run.reached + 2**16, step, 2**16):
        progress(done / step)
        run.at(done).model_at(done)
    run = run.at(step)
    run.model_at(step)
    return run


def prepare(examples: Examples, options: dict[str, Any], base: Settings | None = None) -> Run:
    """A run at step 0, with the `options` that are not None laid over the suggested settings."""
    options = {name: value for name, value in options.items() if value is not None}
    return Run.begin(
        examples, changed_settings(examples, base or examples.table.suggested, options)
    )


def check_trainable(run: Run) -> None:
    if run.segment.obstacle:
        raise LinclassError(run.segment.obstacle)
    offsets, classes = len(run.settings.target_offsets), len(run.data.class_names)
    if run.segment.is_slope and offsets not in (0, classes):
        raise LinclassError(f"Give one target offset for each class: {classes}, not {offsets}.")


def changed_settings(examples: Examples, old: Settings, changes: dict[str, Any]) -> Settings:
    """Another rule brings the rate and confidence that suit it, unless `changes` name those."""
    settings, suggested = old.changed(**changes), examples.table.suggested
    if settings.rule == old.rule:
        return settings
    confidence = suggested.confidence if settings.rule == suggested.rule else settings.confidence
    settings = settings.changed(confidence="score" if settings.rule == "softmax" else confidence)
    return settings.changed(lr=suitable_rate(examples, settings)).changed(**changes)


def suitable_rate(examples: Examples, settings: Settings) -> float:
    suggested, rate = examples.table.suggested, RULES[settings.rule].rate
    if (settings.rule, settings.standardize) == (suggested.rule, suggested.standardize):
        return suggested.lr
    rows = examples.training_rows[:: len(examples.training_rows) // 1000 + 1]
    if settings.rule == "slope" or not len(rows):
        return rate
    if suggested.rule != "slope":
        rate *= min(1.0, suggested.lr / RULES[suggested.rule].rate)
    # A step moves its own sample's score by rate · error · (‖x‖² + 1).
    x = examples.scaling(settings.standardize).apply(examples.data.X[rows])
    leverage = np.einsum("ij,ij->i", x, x) + 1
    if settings.rule == "delta":  # Its error has no bound, so an overshoot feeds on itself.
        rate = min(rate, 0.2 / leverage.mean(), 1 / leverage.max())
    elif settings.rule != "perceptron":
        rate = min(rate, 5 / leverage.mean())
    return round_number(rate)


def warm_up() -> None:
    """Have numba load or compile the loop now, so that the user's first step need not wait."""
    data = Dataset.from_arrays([[1, 2], [2, 1]], [0, 1])
    for rule in ("softmax", "slope"):
        train(data, rule=rule, epochs=1)
    train(replace(data, image_shape=(1, 2, 1)), epochs=1)

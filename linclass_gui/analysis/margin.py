"""The hinge rule's margin, its support vectors, and the settings that make it widest."""

from typing import Any

import numpy as np

from linclass_gui.base.numerals import round_number
from linclass_gui.base.settings import Settings
from linclass_gui.core.examples import Examples
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.rules import HINGE
from linclass_gui.runs.metrics import measured_rows
from linclass_gui.runs.preparing import usual_for

# Every step jolts the line, so a point that belongs on the margin is often just outside it.
NEARLY = 1.1  # times the margin's score
SAMPLES = 60_000  # about as many as the line needs to settle
FEWEST_EPOCHS = 2

# L2 shortens w, which widens the margin, and the decay lets the line come to rest.
_ALWAYS = {"rule": HINGE.name, "decay": 0.5, "l1": 0.0, "batch_size": 1}
_AS_THEY_ARE = _ALWAYS | {"lr": 1.0, "l2": 0.01, "standardize": False}
# Standardised points lie closer together, and so need a longer w.
_STANDARDISED = _ALWAYS | {"lr": 2.0, "l2": 0.005, "standardize": True}


def support(learner: Learner, model: Model) -> np.ndarray:
    """The support vectors among the training rows, or among a sample of a large set.

    Each step jolts the line, so a point that is only just beyond its margin still counts.
    """
    rows = measured_rows(learner.examples, quick=True)[0]
    scores, targets = model.plane_scores(learner.data.X[rows]), learner.targets(rows)
    margins = (targets * scores).min(axis=1)
    if learner.rule.joint:  # The margin is the true class's score less the next highest.
        margins = (targets * scores).sum(axis=1) - np.where(targets, -np.inf, scores).max(axis=1)
    return rows[margins <= NEARLY * learner.rule.margin]


def width(w: np.ndarray) -> float:
    """The distance between the lines on which the score is +1 and −1. `w` must not be 0."""
    return 2 / float(np.linalg.norm(w))


def widest_margin(examples: Examples) -> dict[str, Any]:
    """The changes of settings with which the hinge rule finds the widest margin of these points."""
    epochs = round_number(max(FEWEST_EPOCHS, SAMPLES / max(3, len(examples.training_rows))))
    recipe = _AS_THEY_ARE if _needs_no_scaling(examples) else _STANDARDISED
    return recipe | {"epochs": int(epochs)}


def seeks_widest_margin(settings: Settings) -> bool:
    """Whether the settings are those of `widest_margin`, for however many epochs."""
    recipes = _AS_THEY_ARE, _STANDARDISED
    return any(recipe.items() <= vars(settings).items() for recipe in recipes)


def usual_settings(examples: Examples, settings: Settings, rule: Any) -> dict[str, Any]:
    """The changes that undo `widest_margin`: what these points suggest for a `rule`."""
    usual = usual_for(examples, settings, rule)
    return {name: vars(usual)[name] for name in widest_margin(examples)}


def _needs_no_scaling(examples: Examples) -> bool:
    """Whether the points lie within a few units of the origin, and no feature is narrow.

    They are then best left alone, as scaling changes which margin is the widest.
    """
    if examples.data.image_shape:
        return False
    centre, std = examples.standardised.centre, examples.standardised.std
    return bool(np.sum(centre**2 + std**2) <= 30 and std.min() >= 0.4)

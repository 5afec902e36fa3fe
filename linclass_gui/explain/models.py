"""A learner's step and its model, in words."""

import numpy as np

from linclass_gui.base.notation import WORDS, Notation
from linclass_gui.base.numerals import counted, operand, point, short
from linclass_gui.core.geometry import slope_of
from linclass_gui.core.learner import Learner
from linclass_gui.core.model import Model
from linclass_gui.core.update import Update
from linclass_gui.data.names import called, listed
from linclass_gui.explain.blocks import Explanation
from linclass_gui.explain.gradients import reason_no_gradient
from linclass_gui.explain.linear import LinearExplanation, is_one_plain_line
from linclass_gui.explain.network import NetworkExplanation
from linclass_gui.explain.slope import SlopeExplanation


def explain(
    update: Update, confidence: str, notation: Notation = WORDS, as_gradient: bool = False
) -> Explanation:
    """The working of a step, from the old weights to the new."""
    learner = update.learner
    if learner.rule.learns_slope:
        return SlopeExplanation(update, confidence, notation)
    kind = NetworkExplanation if update.before.hidden else LinearExplanation
    return kind(update, confidence, notation, shows_gradient(learner, notation, as_gradient))


def shows_gradient(learner: Learner, notation: Notation, wanted: bool | None = None) -> bool:
    """Whether a step is written as a gradient. Unless one form is `wanted`, books are followed."""
    if reason_form_is_fixed(learner):
        return bool(learner.optimizer.state)
    return notation != WORDS and not learner.rule.mistakes_only if wanted is None else wanted


def reason_form_is_fixed(learner: Learner) -> str | None:
    """Why a step cannot be written both with its error and as a gradient, if it cannot."""
    if learner.optimizer.state:
        return f"{learner.optimizer.title} is always written with the gradient."
    return reason_no_gradient(learner)


def equation(learner: Learner, model: Model, plane: int, notation: Notation = WORDS) -> str:
    """The equation of a plane's boundary, in the data's units."""
    if learner.rule.learns_slope:
        return f"y = {short(slope_of(model))} x"
    weights, bias = model.weights[plane], model.bias[plane]
    if not weights.any():
        return f"no line: {notation.weights} = 0"
    shown = weights if len(weights) <= _most_written(learner) else weights[:2]
    inputs = learner.seen_names if model.layers else notation.inputs(learner.expansion.symbols)
    terms = [f"{operand(w)} {x}" for w, x in zip(shown, inputs, strict=False)]
    more = ["…"] if len(shown) < len(weights) else []
    constant = "" if learner.through_origin else operand(bias)
    return f"{notation.sum_of([*terms, *more], constant)} = {operand(model.midpoint)}"


def _most_written(learner: Learner) -> int:
    """How many terms an equation spells out. Five is enough for any conic."""
    return 5 if learner.settings.expand else 4


def summary(learner: Learner, model: Model, notation: Notation = WORDS) -> list[str]:
    """A few lines on what has been learnt."""
    if learner.rule.learns_slope:
        return [f"m = {short(slope_of(model))}"]
    hidden, title, lines = learner.settings.hidden, learner.activation.title, []
    if hidden and (len(hidden) > 1 or max(learner.sizes[:2]) > 4):
        return [f"{' + '.join(map(str, hidden))} {title} units, {counted(model.size, 'weight')}"]
    for layer in model.layers:
        for name, w, b in zip(learner.seen_names, *layer, strict=True):
            inputs = notation.inputs(learner.expansion.symbols)
            terms = [f"{operand(a)} {x}" for a, x in zip(w, inputs, strict=True)]
            lines.append(f"{name} = {title}({notation.sum_of(terms, operand(b))})")
    if len(learner.seen_names) <= _most_written(learner):
        names = learner.data.class_names
        width = max([3, *map(len, names)])
        for plane, own in enumerate(learner.plane_classes):
            lines.append(f"{names[own]:<{width}}  {equation(learner, model, plane, notation)}")
    return lines


def slope_prediction(learner: Learner, model: Model, x: np.ndarray) -> str | None:
    """What the slope rule's line says at `x`, or None for any other model."""
    if not (learner.rule.learns_slope and learner.has_line):
        return None
    m = slope_of(model)
    return f"y = {short(m)} × {short(x[0])} ≈ {short(m * x[0])}"


def oddity(learner: Learner, model: Model) -> str | None:
    """A sentence on anything odd about the model or the points that does not stop training."""
    if learner.rule.learns_slope:
        skips = not learner.inputs(learner.examples.training_rows).all()
        return "Points with x = 0 are skipped: the slope rule divides by x." if skips else None
    empty = np.flatnonzero(learner.examples.training_counts == 0)
    if len(empty) and not learner.settings.is_given_problem:  # which may be just one row
        names = listed([called(learner.data.class_names[index]) for index in empty], 3)
        return f"There are no training points of {names} yet, so it cannot be learnt."
    if model.is_blank and learner.settings.l1:
        return "All the weights are zero. Each stays so until its update is larger than L1's."
    if model.is_blank and not (learner.data.image_shape or model.layers):
        return "All the weights are zero, so there is no line until the first step."
    if model.is_linear and model.weights.shape == (1, 2) and model.weights[0, 1] == 0:
        place = short(-model.centred.bias[0] / model.weights[0, 0], 4)
        return f"The line is vertical, at {place}: the second weight is 0, so it has no slope."
    return None


def how_it_decides(learner: Learner, model: Model, notation: Notation = WORDS) -> list[str]:
    """How one line sorts the points, in sentences; none if the model is more than that."""
    if not is_one_plain_line(learner) or model.is_blank or model.logit_threshold:
        return []
    weights, bias = model.weights[0], model.bias[0]
    terms = [f"{operand(w)} × {name}" for w, name in zip(weights, learner.seen_names, strict=True)]
    score = notation.sum_of(terms, "" if learner.through_origin else operand(bias))
    first, second = map(called, learner.data.class_names)
    return [
        f"The model gives each point a score:\n{score}.",
        f"Above {short(model.midpoint)} it says {second}, and below that {first}. "
        "The line is where it changes its mind.",
        f"To learn is to change the weights, {notation.weights} = {point(weights, 3)}, "
        "and so move the line.",
    ]


def score_shares(learner: Learner, model: Model, x: np.ndarray) -> np.ndarray:
    """Each plane's score at `x`, from −1 to 1, where 1 is about the largest among the points."""
    X = learner.data.X
    scores = model.centred.plane_scores(np.vstack([x, X[:: len(X) // 50 + 1]]))
    return scores[0] / (np.abs(scores).max() or 1)


def score_terms(
    learner: Learner, model: Model, plane: int, x: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float]:
    """In training units: a plane's weights, what each adds to the score at `x`, and its bias."""
    weights, bias, features = model.weights, model.bias, model.transform(x)[0]
    if not model.layers:
        weights, bias = learner.scaling.to_training_units(weights, bias)
        features = learner.scaling.apply(features)
    return weights[plane], weights[plane] * features, bias[plane]

"""What a step did and why, in plain words."""

import numpy as np

from linclass_gui.base.numerals import counted, operand, parse, short
from linclass_gui.data.names import called, of_class
from linclass_gui.explain.blocks import Explanation


def what_happened(step: Explanation) -> str:
    """Whether the sample was right, and what that did to the weights."""
    update, rule, settings = step.update, step.rule, step.settings
    if step.is_batch:
        wrong = update.mistakes(step.confidence)
        end = f"The weights move by the {settings.reduction} of their updates."
        if step.as_gradient:
            end = f"The weights go down the gradient of the {settings.reduction} of their losses."
        if not update.changed:
            end = "Nothing changes."
        return f"The model got {wrong:,} of these {len(step.labels):,} points wrong. {end}"
    names, own, guess = step.data.class_names, step.labels[0], update.predicted(step.confidence)[0]
    subject = f"This {of_class(names[own], 'image' if step.data.image_shape else 'point')}"
    verdict = "was right" if guess == own else f"was taken for {called(names[guess])}"
    if not update.errors.any():
        return f"{subject} {verdict} and has no error, so {_without_error(step)}."
    if not (settings.learns_bias or update.changed or step.learner.inputs(update.rows).any()):
        if settings.bias:
            noun = step.notation.bias_noun
            return f"{subject} is at the origin, where only the fixed {noun} counts."
        return f"{subject} is at the origin. With no bias it scores 0, whatever the weights."
    if settings.l1 and not (update.before.weights.any() or update.after.weights.any()):
        w = step.notation.weights
        return f"{subject} has an error, but L1 takes back all of its update, so {w} stays 0."
    if not update.scores.any() and not update.old_model.midpoint:
        meaning = called(names[guess]) if _ties_go_to_a_class(step) else "a mistake"
        return f"{subject} scored exactly 0, which counts as {meaning}, so the weights move."
    if guess != own:
        middle = np.mean(step.learner.low_and_high)
        if (update.errors * (update.targets - middle) <= 0).all():  # a slip of the sign
            return f"{subject} {verdict}, yet the weights move the wrong way."
        return f"{subject} {verdict}, so the boundary moves to win it over."
    if rule.probabilities and np.abs(update.errors).max() < 5e-4:
        return f"{subject} was right, and all but certain, so the weights barely move."
    if rule.probabilities:
        reason = "not with certainty"
    elif rule.mistakes_only:
        reason = "not on the proper side of every line"
    else:
        reason = "not by the whole margin" if rule.margin else "its error is not 0"
    return f"{subject} was right, but {reason}, so the weights still move."


def _without_error(step: Explanation) -> str:
    if not step.update.changed:
        return "nothing changes"
    if step.learner.optimizer.state:
        return "the weights only coast on from earlier steps"
    return f"{'the penalty' if step.settings.l1 else 'L2'} alone shrinks the weights"


def _ties_go_to_a_class(step: Explanation) -> bool:
    is_settled = step.rule.mistakes_only and step.learner.conventions["tie"] != "mistake"
    return is_settled and (step.rule.joint or step.learner.plane_count == 1)


def how_it_scored(step: Explanation, plane: int) -> str:
    """How one plane's error came about."""
    if step.is_batch:
        return "Each has an error: how far its score is from what it should be."
    weight, error = step.learner.class_weights[step.labels[0]], step.update.errors[0, plane]
    text = _by_the_rule(step, plane, error / weight)
    if weight == 1 or not error:
        return text
    return f"{text} Its class weight of {operand(weight, 2)} makes that {operand(error, 2)}."


def _by_the_rule(step: Explanation, plane: int, value: float) -> str:
    update, rule = step.update, step.rule
    score, error = float(update.scores[0, plane]), operand(value, 2)
    target, name = target_text(step, 0, plane), called(step.owners[plane])
    if rule.probabilities:
        chance = short(parse(target) - parse(error), 12)
        if abs(value) <= 1e-6:
            chance = f"all but {target}"
        return f"Its probability for {name} was {chance}, not {target}: an error of {error}."
    start = f"Its score for {name} was {operand(score, 2)}"
    if rule.joint and rule.margin:
        if update.targets[0, plane]:
            rivals = counted(round(value), "other class", "other classes")
            return f"{start}, which failed to beat {rivals} by 1, so the error is {error}."
        verdict = "did not beat" if value else "beat"
        return f"{start}, which the true class {verdict} by 1, so the error is {error}."
    if rule.output and (rule.score_for or rule.joint):
        start += (
            f", so its output was {operand(step.outputs[0, plane], 2)} for a target of {target}"
        )
        if rule.mistakes_only:
            return f"{start}: an error of {error}."
        return f"{start}. Through the sigmoid's derivative, that gives an error of {error}."
    if rule.mistakes_only and not rule.margin and (score or not _ties_go_to_a_class(step)):
        side = "above" if update.targets[0, plane] > 0 else "below"
        if value:
            return (
                f"{start}, but should be {side} 0. This rule asks only which way, "
                f"not how far, so the error is {target}."
            )
        return f"{start}, which is {side} 0 as it should be, so the error is 0."
    start += f" and the target is {target}"
    if not (rule.mistakes_only or rule.margin):
        return f"{start}, so the rule gives an error of {error}."
    if not score and _ties_go_to_a_class(step):
        return (
            f"{start}. Here 0 counts as {step.learner.conventions['tie']}, so the error is {error}."
        )
    if value:
        return f"{start}. The score is not past {target}, so the error is the target itself."
    return f"{start}. The score is past {target}, so the error is 0."


def what_came_of_it(step: Explanation, wrong_before: int, wrong: int) -> str:
    """How a step changed the number of training points that are wrong."""
    noun = "image" if step.data.image_shape else "point"
    if wrong == wrong_before:
        return f"The count of wrong {noun}s stays at {wrong:,}."
    if wrong < wrong_before:
        return f"The count of wrong {noun}s falls from {wrong_before:,} to {wrong:,}."
    seen = f"its own {noun}s" if step.is_batch else f"one {noun}"
    why = f"a step looks only at {seen}, so it can upset others"
    if len(step.labels) == len(step.learner.examples.training_rows):
        why = "a step follows the errors, and not this count"
    return (
        f"The count of wrong {noun}s rises from {wrong_before:,} to {wrong:,}. "
        f"That is normal: {why}."
    )


def target_text(step: Explanation, sample: int, plane: int) -> str:
    return signed(step.update.targets[sample, plane], step.learner.low_and_high)


def signed(target: float, low_and_high: tuple[float, ...]) -> str:
    """A target, with a plus sign if the other one is negative."""
    return f"+{short(target, 12)}" if min(low_and_high) < 0 < target else short(target, 12)

"""A step as an exercise: what is given, what is asked, and where an answer first goes wrong."""

from dataclasses import dataclass

import numpy as np

from linclass_gui.learning.explanation import Explanation, Sum
from linclass_gui.learning.run import Run
from linclass_gui.numerals import operand, point, short
from linclass_gui.settings import RULES

MOST_FEATURES = 4
TOLERANCE = 0.005  # about three digits


@dataclass(frozen=True)
class Question:
    answer: Sum
    size: float  # of the numbers that go into it, whose rounding a right answer may show
    is_weight: bool  # The others lead up to the weights, and may be left blank.

    def accepts(self, value: float) -> bool:
        return abs(value - self.answer.value) <= TOLERANCE * max(abs(self.answer.value), self.size)


def obstacle(run: Run) -> str | None:
    if len(run.data.feature_names) > MOST_FEATURES:
        return f"Practice takes up to {MOST_FEATURES} features."
    return (
        "Practice takes a batch size of 1." if run.settings.batch_size > 1 else run.segment.obstacle
    )


def givens(explanation: Explanation, plane: int) -> list[str]:
    update, segment, settings = explanation.update, explanation.segment, explanation.settings
    x, names = explanation.data.X[update.rows[0]], explanation.data.class_names
    weights, rate = update.before.weights[plane], f"rate = {short(settings.lr)}"
    if segment.is_slope:
        target = x[1] + segment.offsets[explanation.labels[0]]
        known = f"x = {short(x[0])},  target = {short(target)},  m = {short(weights[0])},  {rate}"
        return [known, "prediction = m × x,  error = target − prediction", explanation.formula]
    own = explanation.labels[0] == segment.plane_classes[plane]
    rule = RULES[settings.rule]
    aim = f"target = {int(own)}" if rule.gives_probability else f"t = {'+1' if own else '−1'}"
    name, truth = "x′" if segment.is_scaled else "x", names[explanation.labels[0]]
    lines = [
        f"It is of class {truth}, so {aim} for {names[segment.plane_classes[plane]]}.",
        f"{name} = {point(segment.scaling.apply(x), 5)}" + ", scaled" * segment.is_scaled,
        f"w = {point(weights, 5)},  b = {short(update.before.bias[plane], 5)}",
        rate + f",  L2 = {short(settings.l2)}" * bool(settings.l2),
    ]
    if settings.rule == "softmax":
        lines.append(
            f"The other classes' scores are {point(np.delete(update.scores[0], plane), 5)}."
        )
    return [*lines, f"z = w·{name} + b", rule.error, explanation.formula]


def questions(explanation: Explanation, plane: int) -> list[Question]:
    update = explanation.update
    lead_up = {
        block.name: block for block in explanation.lead_up(plane, 30) if isinstance(block, Sum)
    }
    changes = [block for block in explanation.changes(plane, 30) if isinstance(block, Sum)]
    olds = np.abs([*update.before.weights[plane], update.before.bias[plane]]).tolist()
    if explanation.segment.is_slope:
        steps = [
            Question(lead_up[name], abs(update.scores[0, 0]), False)
            for name in ("prediction", "error")
        ]
    else:
        error = float(update.errors[0, plane])
        rule = RULES[explanation.settings.rule].error.removeprefix("error = ").split(", with")[0]
        worked = Sum("error", rule, error, f"≈ {operand(error)}")
        steps = [Question(lead_up["z"], max(olds), False), Question(worked, 0.2, False)]
    return steps + [Question(new, old, True) for new, old in zip(changes, olds, strict=False)]


def verdict(asked: list[Question], answers: list[float | None]) -> str:
    for question, value in zip(asked, answers, strict=True):
        line = question.answer
        if (value is None and question.is_weight) or (
            value is not None and not question.accepts(value)
        ):
            yours = "you left blank" if value is None else f"you have as {short(value)}"
            return f"The first slip is at {line.name}, which {yours}: {line.working} {line.result}."
    return "Right, to three digits."

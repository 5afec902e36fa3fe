"""A step as an exercise: what is given, what is asked, and where an answer first goes wrong."""

from dataclasses import dataclass

import numpy as np

from linclass_gui.learning.explanation import Explanation, Sum
from linclass_gui.learning.replay.run import Run
from linclass_gui.numerals import short

MOST_FEATURES = 4
TOLERANCE = 0.005  # about three digits


@dataclass(frozen=True)
class Question:
    answer: Sum
    size: float  # how large the numbers that go into it are, which sets how much rounding is fair
    is_weight: bool  # The others lead up to the weights, and may be left blank.
    earlier: tuple[Sum, ...] = ()  # the lines before the answer's own, where it takes several

    def accepts(self, value: float) -> bool:
        return abs(value - self.answer.value) <= TOLERANCE * max(abs(self.answer.value), self.size)


def obstacle(run: Run) -> str | None:
    if len(run.learner.seen_names) > MOST_FEATURES:
        return f"Practice takes up to {MOST_FEATURES} features."
    if run.settings.batch_size > 1:
        return "Practice takes a batch size of 1."
    return run.learner.obstacle


def questions(explanation: Explanation, plane: int) -> list[Question]:
    before = explanation.update.before
    changes: dict[str, list[Sum]] = {}  # With L1, each weight takes two lines.
    for block in explanation.changes(plane, 30):
        if isinstance(block, Sum):
            changes.setdefault(block.name, []).append(block)
    olds = np.abs([*before.weights[plane], before.bias[plane]]).tolist()
    steps = [Question(worked, size, False) for worked, size in explanation.way_points(plane)]
    for (*earlier, new), old in zip(changes.values(), olds, strict=False):
        size = max([old, *(abs(line.value) for line in earlier)])
        steps.append(Question(new, size, True, tuple(earlier)))
    return steps


def verdict(asked: list[Question], answers: list[float | None]) -> str:
    for question, value in zip(asked, answers, strict=True):
        line = question.answer
        if (value is None and question.is_weight) or (
            value is not None and not question.accepts(value)
        ):
            yours = "you left blank" if value is None else f"you have as {short(value)}"
            sums = [f"{each.working} {each.result}" for each in (*question.earlier, line)]
            return f"The first slip is at {line.name}, which {yours}: {', then '.join(sums)}."
    return "Right, to three digits."

"""One step of the slope, worked out in words and numbers."""

import numpy as np

from linclass_gui.base.expressions import Expression, Number, Role, Symbol, call
from linclass_gui.base.notation import WORDS, Notation
from linclass_gui.base.numerals import fixed, short
from linclass_gui.core.update import Update
from linclass_gui.data.names import called
from linclass_gui.explain.blocks import (
    MOST_TABLE_ROWS,
    Block,
    ClassTable,
    Explanation,
    Formula,
    Gap,
    Sum,
    and_more,
)
from linclass_gui.explain.formulas import ERROR, RATE, TARGET

PLACES = 5
M, X, PREDICTION = Symbol("m"), Symbol(Role.INPUT), Symbol("prediction")
DEFINITIONS = Formula(PREDICTION, "=", M * X), Formula(ERROR, "=", TARGET - PREDICTION)


class SlopeExplanation(Explanation):
    def __init__(self, update: Update, confidence: str, notation: Notation = WORDS) -> None:
        super().__init__(update, confidence, notation)
        self.x, self.y = self.data.X[update.rows[0]].tolist()
        self.m = update.before.weights[0, 0]
        self.prediction, self.target = update.scores[0, 0], update.targets[0, 0]
        if self.x and not self.is_batch:
            self.gap = Gap(self.x, self.prediction, self.target)

    @property
    def sentence(self) -> str:
        if self.is_batch:
            return "m moves by the mean of what the points of this batch ask for."
        name = self.data.class_names[self.labels[0]]
        if called(name) != name:
            name = "point"
        if self.x == 0:
            return f"This {name} is skipped: at x = 0 every slope predicts 0, and Δm divides by x."
        if not self.update.changed:
            return f"The line already meets this {name}'s target, so m stays as it is."
        side, way = ("below", "up") if self.target > self.prediction else ("above", "down")
        return f"The line passes {side} this {name}'s target, so it turns {way} towards it."

    @property
    def formula(self) -> Formula:
        change = RATE * call("mean", ERROR / X) if self.is_batch else RATE * ERROR / X
        return self.written(M, "←", M + change)

    def working_to_error(self, plane: int, most: int) -> list[Block]:
        update = self.update
        if self.is_batch:
            x = self.data.X[update.rows[:MOST_TABLE_ROWS], 0]
            changes = update.errors[: len(x), 0] / np.where(x != 0, x, np.inf)
            figures = zip(update.scores[:, 0], update.targets[:, 0], changes, strict=False)
            rows = [[fixed(value) for value in row] for row in figures]
            header = [self.notation.write(each).text() for each in (M * X, TARGET, ERROR / X)]
            table = ClassTable(header, self.labels[: len(x)].tolist(), rows)
            return [table, *and_more(len(self.labels) - len(x), "point"), *self.rate_working()]
        offset = self.settings.offsets[self.labels[0]]
        target = self.worked(TARGET, Number(self.y) + offset, self.target, PLACES)
        return [
            *(self.written(*line) for line in DEFINITIONS),
            self.score_working(plane),
            *([target] if offset else []),
            *self.error_working(plane),
            *self.rate_working(),
        ]

    def scoring(self, plane: int) -> str:
        if self.is_batch:
            return "Each has an error: how far the line passes from its target."
        return (
            f"At x = {short(self.x, 4)} it predicts {short(self.prediction, 4)} and the target is "
            f"{short(self.target, 4)}, so the error is {short(self.target - self.prediction, 4)}."
        )

    def in_brief(self, plane: int) -> tuple[str, str, str]:
        new = self._new_slope(places=3)
        return Number(self.m).text(new.digits), f"+ {self._change.text(new.digits)}", new.result

    def glossary(self, plane: int) -> str:
        return "m is the slope of the line y = m × x, and Δm is what this step adds to it."

    def changes(self, plane: int, most: int) -> list[Block]:
        return [self._new_slope(PLACES)]

    def _new_slope(self, places: int) -> Sum:
        return Sum.of(M, Number(self.m) + self._change, self.update.after.weights[0, 0], places)

    @property
    def _change(self) -> Expression:
        rate = Number(self.update.rate)
        if self.is_batch:
            return rate * Number(self.update.negative_gradient[0, 0])
        return rate * Number(self.update.errors[0, 0]) / self.x if self.x else Number(0)

    def score_working(self, plane: int) -> Sum:
        return Sum.of(PREDICTION, Number(self.m) * Number(self.x), self.prediction, PLACES)

    def error_working(self, plane: int) -> list[Sum]:
        difference = Number(self.target) - Number(self.prediction)
        return [Sum.of(ERROR, difference, self.update.errors[0, 0], PLACES)]

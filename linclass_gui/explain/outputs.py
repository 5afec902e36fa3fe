"""The middle of a worked step: from the scores to the rule's outputs, errors and loss."""

import math
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from linclass_gui.base.expressions import Call, Count, Expression, Number, Role, Symbol, call
from linclass_gui.base.notation import WORDS
from linclass_gui.base.numerals import fixed, is_exact, operand, short
from linclass_gui.explain.blocks import (
    MOST_TABLE_ROWS,
    Block,
    ClassTable,
    Explanation,
    Formula,
    Sum,
    and_more,
)
from linclass_gui.explain.formulas import (
    CLASS_WEIGHT,
    ERROR,
    HIGHEST,
    LOSS,
    MEANINGS,
    OUTPUT,
    SCORE,
    TARGET,
    TRUE_SCORE,
    derivative,
    mentions,
    negated,
    rule_formulas,
)
from linclass_gui.explain.gradients import reason_no_gradient
from linclass_gui.explain.sentences import target_text

MOST_TERMS = 4  # that a sum over the outputs spells out
_OPPOSITES = {"less_equal": "greater", "greater_equal": "less", "equal": "not_equal"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}


class OutputWorking:
    """The rule's part in a `step`, in symbols and in numbers."""

    def __init__(self, step: Explanation) -> None:
        self.step, self.update, self.traced = step, step.update, rule_formulas(step.learner)
        # In words, a probability is clearer under its own name than as an "output".
        self.names_output = self.traced.output is not None and not (
            step.rule.probabilities and step.notation == WORDS
        )
        is_a_unit = step.settings.hidden and step.notation.output == "h"
        self.output = Symbol(Role.OUTPUT, mark=f"({step.notation.input})" if is_a_unit else "")

    @property
    def outputs(self) -> np.ndarray:
        update = self.update
        if self.step.rule.mistakes_only and self.step.rule.score_for:  # as it was at a tie
            return update.targets - update.errors / update.learner.weights_of(update.targets)
        return self.step.learner.outputs(update.scores)

    # In symbols

    def formulas(self) -> list[Formula]:
        """Any output, and then the error or, for a gradient, the loss's derivative."""
        output, error, *_ = self.traced
        lines = [self._written(OUTPUT, output)] if self.names_output and output is not None else []
        if self.step.as_gradient:
            return [*lines, self._written(derivative(SCORE), negated(error))]
        return [*lines, self._written(ERROR, error)]

    def meanings(self, *names: str) -> list[str]:
        """What those of the functions with these `names` that the formulas call stand for."""
        return [
            MEANINGS[name].format(score=self.step.notation.score)
            for name in names
            if any(each is not None and mentions(each, name) for each in self.traced[:2])
        ]

    def _written(self, left: Expression, right: Expression) -> Formula:
        output = self.output if self.names_output else self.traced.output
        values = {} if output is None else {Role.OUTPUT: output}
        return self.step.written(left.given(values), "=", right.given(values))

    # In numbers

    def blocks(self, plane: int) -> list[Block]:
        """The formulas, a table of what they give, and the loss."""
        step, owners = self.step, self.step.learner.plane_classes
        if step.is_batch:
            cells = [(sample, plane) for sample in range(min(len(step.labels), MOST_TABLE_ROWS))]
            classes = step.labels[: len(cells)].tolist()
            rest = and_more(len(step.labels) - len(cells), "point")
        else:
            cells = [(0, each) for each in step.notable_planes(MOST_TABLE_ROWS)]
            classes = [owners[each] for _, each in cells]
            rest = and_more(len(owners) - len(cells), "class", "classes")
        rows = [self._figures(*cell) for cell in cells]
        table = ClassTable(list(rows[0]), classes, [list(row.values()) for row in rows])
        is_smooth = self.names_output and not (step.rule.mistakes_only or step.rule.probabilities)
        sums = self.error_working(plane) if is_smooth and not step.is_batch else []
        meanings = self.meanings("winner", "too_close")
        formulas = [*self._class_weight(), *self.formulas(), *meanings]
        return [*formulas, *sums, table, *rest, *self.loss_working()]

    def _class_weight(self) -> list[Block]:
        step, counts = self.step, self.step.learner.examples.training_counts
        if not step.learner.is_weighted:
            return []
        own, formula = step.labels[0], "class weight = rows ÷ (classes × rows of its class)"
        if step.is_batch or not counts[own]:
            return [formula]
        working = Count(counts.sum()) / (Count(int((counts > 0).sum())) * Count(counts[own]))
        return [formula, Sum.of(CLASS_WEIGHT, working, step.learner.class_weights[own])]

    def _figures(self, sample: int, plane: int) -> dict[str, str]:
        """A row of the table, by the titles of its columns."""
        step, error = self.step, self.update.errors[sample, plane]
        figures = {step.notation.score: fixed(self.update.scores[sample, plane])}
        if self.traced.output is not None:
            title = step.notation.write(self.output).text() if self.names_output else "probability"
            output = step.outputs[sample, plane]
            figures[title] = short(output) if step.rule.mistakes_only else fixed(output)
        figures[step.notation.target] = target_text(step, sample, plane)
        if step.as_gradient:
            return figures | {"derivative": fixed(-error)}
        return figures | {"error": fixed(error)}

    def error_working(self, plane: int) -> list[str | Sum]:
        """The `formulas`, with one plane's numbers in them."""
        output, error, *_ = self.traced
        value, numbers, lines = self.update.errors[0, plane], self._numbers(plane), []
        if output is not None and self.names_output:
            lines.append(self._line(self.output, output, numbers, numbers[Role.OUTPUT]))
        elif output is not None:
            error = error.given({Role.OUTPUT: output})
        if self.step.as_gradient:
            return [*lines, self._line(derivative(SCORE), negated(error), numbers, -value)]
        return [*lines, self._line(ERROR, error, numbers, value)]

    def loss_working(self) -> list[Block]:
        """The loss of the step's own samples, before the step. A gradient has its formula too."""
        step, (*_, loss, is_of) = self.step, self.traced
        if step.rule.loss is None:
            return []
        losses = step.learner.losses(self.update.scores, self.update.rows)
        lines: list[Block] = []
        if step.as_gradient and loss is not None and not reason_no_gradient(step.learner):
            formula = self._written(LOSS, loss)
            lines = [formula] if len(step.owners) == 1 else [f"{formula}, for {is_of}"]
        if step.is_batch:
            reduction = step.settings.reduction
            whole = self._stated(LOSS, losses.mean() if reduction == "mean" else losses.sum())
            return [*lines, f"{whole}, the {reduction} for the batch"]
        is_own = np.arange(len(step.owners)) == step.labels[0]
        chosen = {"the true class": is_own, "each wrong class": ~is_own}.get(is_of, is_own | True)
        if loss is None or chosen.sum() > MOST_TERMS:
            return [*lines, self._stated(LOSS, losses[0])]
        terms = [
            self._in_numbers(loss, self._numbers(each)) for each in np.flatnonzero(chosen).tolist()
        ]
        return [*lines, self._checked(LOSS, reduce(add, terms), losses[0])]

    def _numbers(self, plane: int) -> dict[Any, float]:
        """The value of each symbol that a rule's formulas may have."""
        scores = self.update.scores[0]
        return {
            SCORE.name: scores[plane],
            TARGET.name: self.update.targets[0, plane],
            OUTPUT.name: self.step.outputs[0, plane],
            TRUE_SCORE.name: scores[min(self.step.labels[0], len(scores) - 1)],
            CLASS_WEIGHT.name: self.step.learner.class_weights[self.step.labels[0]],
            HIGHEST.name: scores.max(),
        }

    def _in_numbers(self, formula: Expression, numbers: dict[Any, float]) -> Expression:
        """As it would be keyed into a calculator: with each "if" settled, and no sigmoid key."""

        def keyed(part: Expression) -> Expression:
            if not isinstance(part, Call):
                return part
            first, *branches = part.operands
            if part.name == "where" and (holds := _value_of(first)) is not None:
                return branches[0 if holds else 1].rewritten(keyed)
            if part.name == "negative" and isinstance(inner := first.rewritten(keyed), Number):
                return Number(-inner.number)
            if part.name == "sigmoid":
                return 1 / (1 + call("exp", -first))
            if part.name == "softmax" and len(self.step.owners) <= MOST_TERMS:
                powers = [call("exp", score) for score in self.update.scores[0]]
                return call("exp", first) / reduce(add, powers)
            return part

        return formula.given(numbers).rewritten(keyed)

    def _line(
        self, left: Expression, formula: Expression, numbers: dict[Any, float], value: float
    ) -> str | Sum:
        """A formula worked out or, if it is a choice, the reason for what it chooses."""
        reason = ""
        while isinstance(formula, Call) and formula.name == "where":
            test, yes, no = formula.operands
            if not (isinstance(test, Call) and test.name in _OPPOSITES):
                break
            holds, (side, other) = _value_of(test.given(numbers)), test.operands
            if holds is None:
                break
            stated = Symbol(self._stated(side, _value_of(side.given(numbers)) or 0.0))
            found = call(test.name if holds else _OPPOSITES[test.name], stated, other)
            reason, formula = self.step.notation.write(found).text(), yes if holds else no
        if reason:
            return f"{reason}, so {self._stated(left, value)}"
        return self._checked(left, self._in_numbers(formula, numbers), value)

    def _checked(self, left: Expression, working: Expression, value: float) -> str | Sum:
        """A sum, or its result alone where a calculator would overflow or lacks a key."""
        found = _value_of(working)
        if found is None or not math.isclose(found, value, rel_tol=1e-4):
            return self._stated(left, value)
        return self.step.worked(left, working, value)

    def _stated(self, left: Expression, value: float) -> str:
        sign = "=" if is_exact(value, operand(value)) else "≈"
        return f"{self.step.notation.write(left).text()} {sign} {operand(value)}"


def _value_of(working: Expression) -> float | None:
    """What a sum comes to, or None if it calls a function of all the outputs or a user's own."""
    try:
        with np.errstate(all="ignore"):
            return float(working.value())
    except (AttributeError, KeyError):
        return None

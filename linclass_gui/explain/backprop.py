"""Backpropagation for one sample: every value, every derivative, and each weight's chain rule.

The step works with errors. A derivative of the loss is minus an error.
"""

from dataclasses import replace
from functools import cached_property, reduce
from operator import add, mul
from typing import Any, NamedTuple, cast

import numpy as np

from linclass_gui.base.expressions import Call, Expression, Number, Symbol
from linclass_gui.base.notation import Column, Notation
from linclass_gui.base.numerals import places_apart
from linclass_gui.core.layers import unit_names
from linclass_gui.core.learner import Learner
from linclass_gui.core.rules import SIGMOID_SQUARED
from linclass_gui.core.ties import scores_of
from linclass_gui.core.update import Update
from linclass_gui.explain.blocks import Sum
from linclass_gui.explain.formulas import TARGET, rule_formulas
from linclass_gui.explain.l1 import shrink_sum
from linclass_gui.explain.models import explain
from linclass_gui.explain.network import LayerExplanation, NetworkExplanation

MOST_TERMS = 4  # that are written out in a sum over the units that one unit feeds


class Weight(NamedTuple):
    """One parameter of a network. All three numbers count from 0."""

    layer: int  # the output layer is the last
    unit: int
    source: int | None  # the input or unit that it comes from; None for the bias


class Factor(NamedTuple):
    """One link of a chain: the derivative ∂`of`/∂`by`."""

    of: str
    by: str
    value: float
    note: str = ""  # where the value comes from


class Chain(NamedTuple):
    """The loss's derivative by one weight, as a product, and what the step did with it."""

    title: str
    factors: list[Factor]
    product: Sum
    whole: Factor  # what the product is
    first_factor: Sum | None  # where that is a sum over several paths
    update: list[list[Sum]]  # in lines; none for a bias that is not learnt

    @property
    def sums(self) -> list[Sum]:
        first = [self.first_factor] if self.first_factor else []
        return [*first, self.product, *(each for line in self.update for each in line)]


def stage_symbols(learner: Learner, notation: Notation) -> list[list[str]]:
    """Short names for the inputs, for each hidden layer's units, and for the outputs."""
    mark, hidden = "′" if learner.is_scaled else "", learner.settings.hidden
    inputs = [Symbol(notation.input, j + 1, mark).text() for j in range(learner.sizes[0])]
    units = [unit_names(layer, hidden) for layer in range(len(hidden))]
    lone = notation.output if learner.rule.output else notation.score
    return [inputs, *units, list(learner.stage_names[-1]) if learner.plane_count > 1 else [lone]]


class Backprop:
    """The first sample of a step, on its way through the weights from before that step."""

    def __init__(self, update: Update, notation: Notation) -> None:
        explanation = explain(update, "score", notation, as_gradient=True)
        assert isinstance(explanation, NetworkExplanation)
        self._steps = cast(list[LayerExplanation], explanation.layers)
        self.update, self.learner = update, (learner := update.learner)
        self.notation, self.layers, flow = notation, update.before.layers, explanation.flow
        self.names = stage_symbols(learner, notation)
        with np.errstate(all="ignore"):
            # Of the inputs, of each hidden layer's units, and of the outputs
            self.values = [x[0] for x in (*flow.inputs, learner.outputs(update.scores))]
            pairs = zip(flow.inputs, update.before.hidden, strict=False)
            self.sums = [scores_of(x[:1], *layer, learner.tolerance)[0] for x, layer in pairs]
            self.sums.append(update.scores[0])
            self.loss = float(learner.losses(update.scores, update.rows)[0])
        self.by_sums = [0 - errors[0] for errors in flow.errors]  # ∂loss/∂sum, for each layer

    def by_weight(self, weight: Weight) -> float:
        """The derivative of this sample's loss by a weight, or by a bias as it is written."""
        return float(self.by_sums[weight.layer][weight.unit] * self._input_of(weight))

    @cached_property
    def gradient_sizes(self) -> list[float]:
        """The length of the loss's gradient by each layer's weights, for the whole batch."""
        l2, pairs = self.learner.settings.l2, zip(self.update.gradients, self.layers, strict=True)
        return [float(np.linalg.norm(g.weights - l2 * old.weights)) for g, old in pairs]

    def slope(self, layer: int, unit: int) -> float:
        """The derivative of a hidden unit's activation, at its sum."""
        return float(self.learner.activation.derivative(self.values[layer + 1][unit]))

    def chain(self, weight: Weight) -> Chain:
        layer, unit, source = weight
        notation, is_hidden = self.notation, layer < len(self.layers) - 1
        factors = self._to_hidden_sum(layer, unit) if is_hidden else self._to_score(unit)
        name, letter = self.names[layer + 1][unit], notation.weights
        if not is_hidden and len(self.names[-1]) == 1:
            name = "the output"
        if source is None:
            title, letter, note = f"The {notation.bias_noun} of {name}", notation.bias, "constant"
        else:
            note = self.names[layer][source]
            title = f"The weight from {note} to {name}"
        if source is None and not self.learner.settings.bias:
            title, letter = f"The {factors[-1].by} of {name}", factors[-1].by
            whole = Factor(notation.loss, letter, float(self.by_sums[layer][unit]))
        else:
            factors.append(Factor(factors[-1].by, letter, self._input_of(weight), note))
            whole = Factor(notation.loss, letter, self.by_weight(weight))
        product = reduce(mul, (Number(factor.value) for factor in factors))
        return Chain(
            title,
            factors,
            Sum.of(_derivative(whole), product, whole.value),
            whole,
            self._over_paths(factors[0], layer, unit) if is_hidden else None,
            self._update_of(weight, whole),
        )

    def _input_of(self, weight: Weight) -> float:
        if weight.source is None:
            return self.notation.bias_sign
        return float(self.values[weight.layer][weight.source])

    def _to_score(self, unit: int) -> list[Factor]:
        """The factors of the loss's derivative by one score."""
        notation, by_score = self.notation, float(self.by_sums[-1][unit])
        loss, output, score = notation.loss, notation.output, notation.score
        slope = float(self.values[-1][unit] * (1 - self.values[-1][unit]))
        if self.learner.rule is SIGMOID_SQUARED and slope > 1e-9:  # Books take this in two.
            gap = f"{output} − {notation.target}"
            gap = gap if self.learner.conventions["half"] else f"2 × ({gap})"
            return [
                Factor(loss, output, by_score / slope, self._weighted(gap)),
                Factor(output, score, slope, "sigmoid's slope"),
            ]
        error, note = rule_formulas(self.learner).error, "minus the error"
        if isinstance(error, Call) and self.learner.is_weighted:
            error = error.operands[-1]
        if isinstance(error, Call) and error.name == "subtract" and error.operands[0] is TARGET:
            note = f"{output if self.learner.rule.output else score} − {notation.target}"
        return [Factor(loss, score, by_score, self._weighted(note))]

    def _weighted(self, note: str) -> str:
        return f"class weight × ({note})" if self.learner.is_weighted else note

    def _to_hidden_sum(self, layer: int, unit: int) -> list[Factor]:
        """The factors of the loss's derivative by a hidden unit's sum."""
        loss, name = self.notation.loss, self.names[layer + 1][unit]
        formula: Any = self.learner.activation.derivative(cast(np.ndarray, Symbol(name)))
        through = Factor(name, "sum", self.slope(layer, unit), formula.text())
        weights, above = self.layers[layer + 1].weights[:, unit], self.by_sums[layer + 1]
        if len(above) > 1:
            paths = Factor(loss, name, float(weights @ above), f"over {len(above):,} paths")
            return [paths, through]
        if layer + 2 < len(self.layers):
            fed = self.names[layer + 2][0]
            first = Factor(loss, f"sum of {fed}", float(above[0]), f"∂ at {fed}")
        elif len(to_score := self._to_score(0)) == 1:
            (first,) = to_score
        else:
            first = Factor(loss, self.notation.score, float(above[0]), "∂ at the output")
        return [first, Factor(first.by, name, float(weights[0]), "weight onward"), through]

    def _over_paths(self, factor: Factor, layer: int, unit: int) -> Sum | None:
        """Each unit that this one feeds passes back its own derivative × the weight between."""
        weights, above = self.layers[layer + 1].weights[:, unit], self.by_sums[layer + 1]
        if len(above) == 1:
            return None
        terms: list[Expression] = [
            Number(d) * Number(w) for d, w in zip(above, weights, strict=True)
        ]
        name = _derivative(factor).text()
        if len(terms) > MOST_TERMS:
            name += f" (the last {len(terms) - MOST_TERMS + 1:,} paths as one)"
            rest = float(above[MOST_TERMS - 1 :] @ weights[MOST_TERMS - 1 :])
            terms[MOST_TERMS - 1 :] = [Number(rest)]
        return Sum.of(Symbol(name), reduce(add, terms), factor.value)

    def _update_of(self, weight: Weight, whole: Factor) -> list[list[Sum]]:
        """From the derivative to the new weight, as the worked step has it."""
        (layer, unit, source), settings = weight, self.learner.settings
        step, is_bias = self._steps[layer], source is None
        if is_bias and not settings.learns_bias:
            return []
        place = len(step.inputs) if source is None else source
        column = Column(place, whole.by, self.notation.bias_sign if is_bias else 1)
        old = np.append(*(each[unit] for each in self.layers[layer]))[place]
        moved = np.append(step.before_l1(unit), step.update.after.bias[unit])[place]
        *earlier, new = step.parameter_working(unit, column, places_apart(old, moved))
        slope = step.slope_working(unit, column)
        state = [each for each in earlier if each.name != slope.name]
        lines = [state[first : first + 2] for first in range(0, len(state), 2)]
        if step.is_batch:
            name = f"the batch's {settings.reduction} of {_derivative(whole).text()}"
            lines.insert(0, [_named(slope, name)])
        if settings.l1 and not is_bias:
            lines.append([_named(new, "before L1")])
            new = shrink_sum(step, unit, place, moved)
        return [*lines, [_named(new, f"new {whole.by}")]]


def _named(worked: Sum, name: str) -> Sum:
    return replace(worked, formula=worked.formula._replace(left=Symbol(name)))


def _derivative(factor: Factor) -> Symbol:
    return Symbol(f"∂{factor.of}/∂{factor.by}")

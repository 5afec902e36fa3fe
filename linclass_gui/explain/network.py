"""One step of a network, worked out a layer at a time, each in the form of a linear one's."""

from dataclasses import replace
from functools import cached_property, reduce
from operator import add
from typing import cast

import numpy as np

from linclass_gui.base.expressions import Expression, Number, Role, Symbol
from linclass_gui.base.notation import WORDS, Notation
from linclass_gui.base.numerals import operand, point
from linclass_gui.core.layers import UnitFunction, letter_of, unit_names
from linclass_gui.core.parameters import Parameters
from linclass_gui.core.step import negative_gradient
from linclass_gui.core.ties import scores_of
from linclass_gui.core.update import Flow, Update
from linclass_gui.data.names import called
from linclass_gui.explain.blocks import MOST_ON_A_PAGE, Block, Explanation, Formula, Sum, and_more
from linclass_gui.explain.formulas import ERROR, derivative
from linclass_gui.explain.gradients import Nudge, nudged
from linclass_gui.explain.linear import LinearExplanation

MOST_UNITS = 10  # of a layer, in the whole working
SUM, DERIVATIVE, PASSED_BACK = Symbol("sum"), Symbol("derivative"), Symbol("passed back")


class LayerExplanation(LinearExplanation):
    """One layer of a network. Unlike a linear model, it may be fed by units."""

    flow: Flow
    layer: int

    @cached_property
    def inputs(self) -> np.ndarray:
        return self.flow.inputs[self.layer][0]

    @property
    def x(self) -> Symbol:
        if self.layer == 0:
            return super().x
        return Symbol(letter_of(self.layer - 1, len(self.settings.hidden)))

    @property
    def input_names(self) -> list[str]:
        if self.layer == 0:
            return super().input_names
        return unit_names(self.layer - 1, self.settings.hidden)

    def _way_in(self, most: int) -> list[Block]:
        if self.layer == 0:
            return super()._way_in(most)
        if self.is_batch or len(self.inputs) > max(4, most):
            return []
        return [f"The units gave {self.x.text()} = {point(self.inputs)}"]

    def _what_is_what(self, whose: str) -> str:
        """A sentence on the letters of the update."""
        w, x = self.notation.weights, self.x.text()
        if self.link is not None:
            source = self.input_names[self.link]
            return f"{w} is the weight from {source} to {whose}, and {x} what came along it."
        sample = "image" if self.data.image_shape else "point"
        scaled = ", scaled for training" if self.settings.standardize else ""
        inputs = "the outputs of the units before it" if self.layer else f"the {sample}{scaled}"
        return f"{w} is the weights into {whose}, and {x} is {inputs}."


class UnitsExplanation(LayerExplanation):
    """A hidden layer. Wherever a method takes a plane, here that is one of its units."""

    total = SUM

    def __init__(self, whole: "NetworkExplanation", layer: int) -> None:
        update, flow = whole.update, whole.flow
        old, x, errors = update.before.hidden[layer], flow.inputs[layer], flow.errors[layer]
        own = replace(
            update,
            scores=scores_of(x, *old, whole.learner.tolerance),
            errors=errors,
            negative_gradient=negative_gradient(
                errors, x, whole.settings.reduction, whole.learner.tolerance
            ),
            before=Parameters(*old, state=update.before.state[layer : layer + 1]),
            after=Parameters(*update.after.hidden[layer], state_steps=update.after.state_steps),
        )
        super().__init__(own, whole.confidence, whole.notation, whole.as_gradient)
        self.flow, self.layer, self._whole = flow, layer, whole

    @property
    def owners(self) -> list[str]:
        return unit_names(self.layer, self.settings.hidden)

    @property
    def focus(self) -> int:
        return int(np.abs(self.update.errors).sum(axis=0).argmax())

    @property
    def sentence(self) -> str:
        return self._whole.sentence

    def scoring(self, plane: int) -> str:
        if self.is_batch:
            return (
                f"Its weights move by the {self.settings.reduction} of its updates for the batch."
            )
        h, slope = self._output(plane), self._derivative(plane)
        name, shown = self.owners[plane], operand(slope, 2)
        start = f"{name} gave {operand(h, 2)}, where its derivative is {shown}"
        if slope == 0:
            return f"{start}, so no error gets through."
        weights, errors = self.links_onward(plane)
        passed = operand(self._passed_back(plane), 2)
        if len(errors) == 1:
            passed = f"weight {operand(weights[0], 2)} × error {operand(errors[0], 2)}"
        error = operand(self.update.errors[0, plane], 2)
        return f"{start}. Its error is that × what is passed back ({passed}) ≈ {error}."

    def glossary(self, plane: int) -> str:
        slope = self._written_out(self.learner.activation.derivative, Symbol(Role.OUTPUT)).text()
        back = "By the chain rule, each unit that it feeds passes back weight × error."
        if self.as_gradient:
            return f"{self._what_is_what(self.owners[plane])} {self._about_gradient}"
        return f"{self._what_is_what(self.owners[plane])} {back} The derivative is {slope}."

    def working_to_error(self, plane: int, most: int) -> list[Block]:
        if self.is_batch:
            return [*self.error_formulas(plane), *self.rate_working()]
        forth = [*self._way_in(most), *self.output_working(plane, most)]
        return [
            *forth,
            *self.error_formulas(plane),
            *self.error_blocks(plane, most),
            *self.rate_working(),
        ]

    def output_working(self, unit: int, most: int) -> list[Block]:
        total = Number(self.update.scores[0, unit])
        output = Sum.of(
            self._symbol(unit),
            self._written_out(self.learner.activation.function, total),
            self._output(unit),
        )
        if not self._has_room(len(self.inputs), most):
            return [f"{self.score_formula} ≈ {operand(total.number)}", output]
        return [self.score_working(unit), output]

    def error_working(self, plane: int, most: int = MOST_ON_A_PAGE) -> list[Sum]:
        """A unit's derivative, what is passed back to it, and their product: its error."""
        sign, h = -1 if self.as_gradient else 1, Number(self._output(plane))
        slope, above = self._derivative(plane), sign * self._passed_back(plane)
        error, passed = self._names_of_errors(plane)
        sums = [Sum.of(DERIVATIVE, self._written_out(self.learner.activation.derivative, h), slope)]
        weights, errors = self.links_onward(plane)
        if self._has_room(len(errors), most):
            products = (Number(w) * Number(sign * e) for w, e in zip(weights, errors, strict=True))
            sums.append(self.worked(passed, reduce(add, products), above))
        value = sign * self.update.errors[0, plane]
        return [*sums, self.worked(error, Number(slope) * Number(above), value)]

    def error_blocks(self, unit: int, most: int) -> list[Block]:
        """The `error_working` as it is shown. A derivative that is a constant is only stated."""
        slope, *rest = self.error_working(unit, most)
        return [slope.formula if isinstance(slope.formula.right, Number) else slope, *rest]

    def error_formulas(self, unit: int | None = None) -> list[Block]:
        """The chain rule, from the units that one feeds back to its own sum."""
        error, passed = self._names_of_errors(unit)
        onward = "the derivative there" if self.as_gradient else "that unit's error"
        return [
            f"{self.notation.write(passed).text()} = Σ weight to a unit it feeds × {onward}",
            self.written(error, "=", DERIVATIVE * passed),
        ]

    def _names_of_errors(self, unit: int | None) -> tuple[Expression, Expression]:
        """What a unit's error is called, and what is passed back to it."""
        if self.as_gradient:
            return derivative(SUM), derivative(self._symbol(unit))
        return ERROR, PASSED_BACK

    def _symbol(self, unit: int | None) -> Symbol:
        letter = letter_of(self.layer, len(self.settings.hidden))
        return Symbol(letter, None if unit is None else unit + 1)

    @property
    def activation_formulas(self) -> list[Formula]:
        """A unit's output from its sum, and the derivative from that output."""
        h, activation = self._symbol(None), self.learner.activation
        return [
            Formula(h, "=", self._written_out(activation.function, SUM)),
            Formula(DERIVATIVE, "=", self._written_out(activation.derivative, h)),
        ]

    def _nudged(self, plane: int, place: int) -> Nudge:
        return nudged(self._whole.update, self.layer, plane, place)

    @staticmethod
    def _written_out(function: UnitFunction, value: Expression) -> Expression:
        """The formula that a NumPy `function` gives for a symbol or a written number."""
        return cast(Expression, function(cast(np.ndarray, value)))

    def _output(self, unit: int) -> float:
        return float(self.flow.inputs[self.layer + 1][0, unit])

    def _derivative(self, unit: int) -> float:
        return float(self.learner.activation.derivative(self.flow.inputs[self.layer + 1][0, unit]))

    def links_onward(self, unit: int) -> tuple[np.ndarray, np.ndarray]:
        """The weights that leave a unit, as they were, and the errors at their other ends."""
        above = self.layer + 1
        return self._whole.update.before.layers[above].weights[:, unit], self.flow.errors[above][0]

    def _passed_back(self, unit: int) -> float:
        return float(np.dot(*self.links_onward(unit)))


class NetworkExplanation(LayerExplanation):
    """A network's output layer, which sees the last hidden layer. `layers` has all the others."""

    def __init__(
        self, update: Update, confidence: str, notation: Notation = WORDS, as_gradient: bool = False
    ) -> None:
        super().__init__(update, confidence, notation, as_gradient)
        self.flow, self.layer = update.flow, len(update.before.hidden)

    @cached_property
    def _hidden(self) -> list[UnitsExplanation]:
        return [UnitsExplanation(self, layer) for layer in range(self.layer)]

    @property
    def layers(self) -> list[Explanation]:
        return [*self._hidden, self]

    def glossary(self, plane: int) -> str:
        whose = f" of {called(self.owners[plane])}" if len(self.owners) > 1 else ""
        letters = self._what_is_what(f"the score{whose}")
        if self.as_gradient:
            return f"{letters} {self._about_gradient}"
        return f"{letters} Click any unit or link for its own update."

    def _way_in(self, most: int) -> list[Block]:
        """With a whole page to fill, this is the way forward through every hidden layer."""
        if most < MOST_ON_A_PAGE:
            return super()._way_in(most)
        blocks = self._hidden[0]._way_in(most)
        for layer in self._hidden:
            blocks.append(f"Forward through hidden layer {layer.layer + 1}:")
            for unit in layer.notable_planes(MOST_UNITS):
                blocks += layer.output_working(unit, most)
            blocks += and_more(max(0, len(layer.owners) - MOST_UNITS), "unit")
        return [*blocks, "On to the output layer:"]

    def blocks(self) -> list[Block]:
        blocks = super().blocks()
        for layer in reversed(self._hidden):
            title = f"Back to hidden layer {layer.layer + 1}, through the old weights:"
            blocks += [title, *layer.error_formulas(), *layer.update_formulas]
            for unit in layer.notable_planes(MOST_UNITS):
                error = [] if self.is_batch else layer.error_blocks(unit, MOST_ON_A_PAGE)
                changes = layer.changes(unit, MOST_ON_A_PAGE)
                blocks += [f"For {layer.owners[unit]}:", *error, *changes]
            blocks += and_more(max(0, len(layer.owners) - MOST_UNITS), "unit")
        return blocks

"""One step of a linear model, worked out in words and numbers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from linclass_gui.base.expressions import Count, Expression, Number, Role, Symbol, call
from linclass_gui.base.notation import Column, parameter_symbols
from linclass_gui.base.numerals import counted, operand, places_apart, point, short, subscript
from linclass_gui.core.features import Expansion
from linclass_gui.core.learner import Learner
from linclass_gui.core.step import negative_gradient
from linclass_gui.data.names import called
from linclass_gui.explain import l1
from linclass_gui.explain.blocks import Block, Explanation, Formula, Move, Sum
from linclass_gui.explain.formulas import (
    ERROR,
    GRADIENT,
    LOSS,
    RATE,
    SCORE,
    B,
    Line,
    W,
    derivative,
    state_signs,
    traced_update,
)
from linclass_gui.explain.gradients import Nudge, nudged
from linclass_gui.explain.outputs import OutputWorking
from linclass_gui.explain.sentences import how_it_scored, what_happened


def is_one_plain_line(learner: Learner) -> bool:
    """Whether the model is one line on two features, in the data's own units."""
    settings, data = learner.settings, learner.data
    is_plain = settings.is_linear and not (settings.standardize or learner.rule.learns_slope)
    has_two_of_each = len(data.feature_names) == len(data.class_names) == 2
    return is_plain and has_two_of_each and learner.plane_count == 1


class LinearExplanation(Explanation):
    """A linear model's step. A parameter is known by its place: each weight, and then the bias."""

    total: Symbol = SCORE  # what w·x + b is called

    @property
    def sentence(self) -> str:
        return what_happened(self)

    def scoring(self, plane: int) -> str:
        return how_it_scored(self, plane)

    @cached_property
    def outputs(self) -> np.ndarray:
        return OutputWorking(self).outputs

    @property
    def x(self) -> Symbol:
        return Symbol(self.notation.input, mark="′" if self.settings.standardize else "")

    @cached_property
    def inputs(self) -> np.ndarray:
        """The first sample, in training units."""
        return self.learner.scaling.apply(self._columns)

    @property
    def _expansion(self) -> Expansion:
        return self.update.old_model.feature_map.expansion

    @cached_property
    def _columns(self) -> np.ndarray:
        """The first sample with its extra features, in the data's units."""
        return self._expansion.apply(self.data.X[self.update.rows[:1]])[0]

    @property
    def direction(self) -> np.ndarray | None:
        return None if self.is_batch else self.inputs

    @cached_property
    def symbols(self) -> list[Symbol]:
        return parameter_symbols(len(self.inputs), bool(self.settings.bias))

    @cached_property
    def columns(self) -> list[Column]:
        return self.notation.columns(self.symbols[: len(self.inputs) + self.settings.learns_bias])

    # In symbols

    @property
    def score_formula(self) -> Formula:
        formula = self.notation.score_formula(bool(self.settings.bias), self.x)
        return self.written(self.total, "=", formula)

    @property
    def formula(self) -> Formula:
        return self.written(W, "←", self._in_symbols[1])

    @property
    def bias_formula(self) -> Formula:
        """The update of a bias that learns, under plain descent."""
        constant = Symbol(Role.INPUT, 0) if self.notation.bias_is == "weight 0" else self._constant
        return self.written(B, "←", B + RATE * ERROR * constant)

    @property
    def shrink(self) -> Formula | None:
        return self.written(*l1.SHRINK) if self.settings.l1 else None

    @property
    def leading_formulas(self) -> list[Block]:
        if not self.as_gradient:
            return []
        gradient = self.written(GRADIENT, "=", self._over_batch(derivative(self.total) * self.x))
        state = [self.written(*line) for line in self._in_symbols[0]]
        return [f"By the chain rule, {gradient}", *state]

    @cached_property
    def _in_symbols(self) -> tuple[list[Line], Expression]:
        downhill = -GRADIENT if self.as_gradient else self._over_batch(ERROR * self.x)
        state = [Symbol(letter) for letter in self.learner.optimizer.state]
        l2 = Symbol("L2") if self.settings.l2 else 0
        arguments = W, downhill, state, RATE, l2, Symbol("μ"), Symbol("n")
        return traced_update(self.learner.optimizer, arguments, lambda line: line[0])

    def _over_batch(self, each: Expression) -> Expression:
        return call(self.settings.reduction, each) if self.is_batch else each

    @property
    def _constant(self) -> Any:
        """The input whose weight the bias is. A plain 1 is left out of a product."""
        return 1 if self.notation.bias_is == "added" else Number(self.notation.bias_sign)

    def glossary(self, plane: int) -> str:
        notation, has_many = self.notation, len(self.owners) > 1
        w, x = notation.weights, self.x.text()
        whose = f" of {called(self.owners[plane])}" if has_many else ""
        scaled = ", both scaled for training" if self.settings.standardize else ""
        sample = "image" if self.data.image_shape else "point"
        if self._expansion.terms:
            sample += " with its extra features"
        sentences = [f"{w} is the weights{whose} and {x} the {sample}{scaled}."]
        if len(self.input_names) == 2 and not self.is_batch:
            sentences.append("Each is two numbers, drawn as an arrow.")
        sentences.append("← means “becomes”.")
        if self.as_gradient:
            return " ".join([*sentences, self._about_gradient])
        score = self.score_formula.right.text()
        if "·" in score:
            sentences.append("A dot multiplies pair by pair, and adds.")
        if self.settings.bias:
            name = f"The {notation.bias_noun} {notation.bias}"
            value = operand(notation.bias_sign * self.update.before.bias[plane], 2)
            gain = f"{'gains' if notation.bias_sign > 0 else 'loses'} {notation.rate} × error"
            fate = (
                f"was {value}, and {gain}" if self.settings.learns_bias else f"is fixed at {value}"
            )
            sentences.append(f"The score is {score}. {name} {fate}.")
        else:
            sentences.append(f"The score is {score}, with no bias.")
        if has_many:
            sentences.append("Every class has its own error, and the highest score wins.")
        elif not self.is_batch and self.update.errors[0, plane] > 0:
            sentences.append(f"Adding some of {x} to {w} raises the score.")
        elif not self.is_batch and self.update.errors[0, plane] < 0:
            sentences.append(f"Taking some of {x} from {w} lowers the score.")
        return " ".join(sentences)

    @property
    def _about_gradient(self) -> str:
        gradient, lines = self.notation.write(GRADIENT).text(), self._in_symbols[0]
        text = f"The gradient {gradient} holds the loss's derivative by each weight."
        if not lines:
            return f"{text} It points uphill, so the step goes the other way."
        if len(lines) == 1:
            return f"{text} {self.written(*lines[0])}, with μ = {short(self.settings.momentum)}."
        letters = " and ".join(symbol.text() for symbol, _, _ in lines[-2:])
        title = self.learner.optimizer.title
        return f"{title} finds {letters} from each gradient {gradient} so far."

    # From the sample to its error

    def working_to_error(self, plane: int, most: int) -> list[Block]:
        has_score = not self.is_batch and self._has_room(len(self.inputs), most)
        return [
            *self._way_in(0 if self.is_batch else most),
            *([self.score_working(plane)] if has_score else []),
            *OutputWorking(self).blocks(plane),
            *self.rate_working(),
        ]

    def score_working(self, plane: int) -> Sum:
        weights, bias = self.update.before.weights[plane], self.update.before.bias[plane]
        terms = [Number(w) * Number(x) for w, x in zip(weights, self.inputs, strict=True)]
        shown = Number(self.notation.bias_sign * bias) if self.settings.bias else None
        working = self.notation.with_bias(terms, shown)
        return self.worked(self.total, working, self.update.scores[0, plane])

    def error_working(self, plane: int) -> Sequence[str | Sum]:
        return OutputWorking(self).error_working(plane)

    # From the error to the new weights

    def move(self, plane: int) -> Move:
        if not self.learner.optimizer.state:
            return super().move(plane)
        old = self.update.before.weights[plane]
        return Move(old, self.before_l1(plane) - old, self.update.after.weights[plane])

    def before_l1(self, plane: int) -> np.ndarray:
        update, settings = self.update, self.settings
        if not settings.l1:
            return update.after.weights[plane]
        old, state = update.before.weights[plane].astype(float), [v[plane] for v in self._state[0]]
        numbers = update.rate, settings.l2, settings.momentum, update.after.state_steps
        downhill = update.negative_gradient[plane]
        return self.learner.optimizer.update(old, downhill, state, *numbers)[0]

    def changes(self, plane: int, most: int) -> list[Block]:
        features, notation = self._features(plane, most), self.notation
        old, new = self._old(plane), np.append(self.before_l1(plane), self.update.after.bias[plane])
        places = [*features, len(self.inputs)]
        blocks: list[Block] = []
        for column in (each for each in self.columns if each.place in places):
            digits = places_apart(old[column.place], new[column.place])
            blocks += self.parameter_working(plane, column, digits)
        if self.settings.bias and not self.settings.learns_bias:
            value = operand(notation.bias_sign * old[-1])
            blocks.append(f"The {notation.bias_noun} {notation.bias} is fixed at {value}.")
        if self.shrink:
            blocks += [l1.IN_WORDS, *(l1.shrink_sum(self, plane, j, new[j]) for j in features)]
        if hidden := len(self.inputs) - len(features):
            which = "These changed most" if self.link is None else "That is the chosen link"
            blocks.append(f"{which}; {counted(hidden, 'other weight')} likewise.")
        return blocks

    def parameter_working(self, plane: int, column: Column, places: int = 3) -> list[Sum]:
        """Any derivative of the loss by one parameter, any state, and last its new value."""
        place, _, sign = column
        symbol, is_bias = self.symbols[place], place == len(self.inputs)
        slope, error = self._slope(plane, column), Number(self.update.errors[0, plane])
        downhill = -Number(slope) if self.as_gradient else self._along(error, column, -slope)
        sums = [self.slope_working(plane, column)] if self.as_gradient and not self.is_batch else []
        signs = state_signs(self.learner.optimizer)
        state = [
            Number((flip if sign < 0 else 1) * (each[plane] if is_bias else each[plane, place]))
            for each, flip in zip(self._state[is_bias], signs, strict=True)
        ]
        old = Number(sign * self._old(plane)[place])
        lines, working = self._traced(
            old, downhill, state, is_bias, lambda line: Number(line[2].value())
        )
        sums += [self.worked(letter, each, each.value()) for letter, _, each in lines]
        new = self.update.after.bias[plane] if is_bias else self.before_l1(plane)[place]
        return [*sums, self.worked(symbol, working, sign * new, places)]

    def slope_working(self, plane: int, column: Column) -> Sum:
        """The loss's derivative by one parameter, from the chain rule."""
        slope = self._slope(plane, column)
        working = self._along(Number(-self.update.errors[0, plane]), column, slope)
        if isinstance(working, Number) and not self.is_batch:  # A bias's input is 1.
            working = working * Number(1)
        return self.worked(derivative(self.symbols[column.place]), working, slope)

    def _slope(self, plane: int, column: Column) -> float:
        if column.place < len(self.inputs):
            return -float(self.update.negative_gradient[plane, column.place])
        errors, tolerance = self.update.errors[:, plane], self.learner.tolerance
        constants = np.full(len(errors), column.sign)
        return -float(negative_gradient(errors, constants, self.settings.reduction, tolerance))

    def _along(self, factor: Number, column: Column, of_batch: float) -> Expression:
        """A `factor` times a parameter's input. For a batch only the result is written."""
        if self.is_batch:
            return Number(of_batch)
        is_bias = column.place == len(self.inputs)
        return factor * (self._constant if is_bias else Number(self.inputs[column.place]))

    def _traced(
        self, old: Any, downhill: Any, state: Sequence[Any], is_bias: bool, shown: Any
    ) -> tuple[list[Line], Any]:
        """The optimiser's own update, with this step's rate and other settings in numbers."""
        update, settings = self.update, self.settings
        l2 = Number(settings.l2) if settings.l2 and not is_bias else 0
        mu, count = Number(settings.momentum), Count(update.after.state_steps)
        arguments = old, downhill, state, Number(update.rate), l2, mu, count
        return traced_update(self.learner.optimizer, arguments, shown)

    def _old(self, plane: int) -> np.ndarray:
        return np.append(self.update.before.weights[plane], self.update.before.bias[plane])

    @property
    def _state(self) -> Any:
        """The optimiser's state before the step, for these weights and for their biases."""
        return self.learner.state_of(self.update.before)[-1]

    def in_brief(self, plane: int) -> tuple[str, str, str]:
        """The update as what is kept, what is added and their sum. A long vector stays a letter."""
        move, w = self.move(plane), self.notation.weights
        chosen = list(range(len(move.new))) if self.link is None else [self.link]
        error = Number(self.update.errors[0, plane])
        state = [Symbol(letter) for letter in self.learner.optimizer.state]
        if len(chosen) > (2 if self.settings.is_linear else 3):
            downhill = self._over_batch(ERROR * self.x) if self.is_batch else error * self.x
            downhill = -self.notation.write(GRADIENT) if self.as_gradient else downhill
            new = self._traced(Symbol(f"old {w}"), downhill, state, False, lambda line: line[0])[1]
            return *_two_terms(new, 6, 3), f"= {w}, before L1" if self.shrink else f"= new {w}"
        places = l1.places_needed(self.update, self.before_l1(plane)) if self.shrink else 2
        if (size := np.abs(move.update[chosen]).max()) < 0.05:  # It must not vanish in rounding.
            places = max(places, 4 if 0 < size < 0.005 else 3)
        workings = [self.parameter_working(plane, Column(j, "", 1), places) for j in chosen]
        sums = [working[-1] for working in workings]
        digits = max(each.digits for each in sums)

        def written(values: Any) -> Expression:
            """A vector in brackets, or the one number of a chosen link."""
            rounded = [Number(value).value(digits) for value in values]  # as the sums round them
            return Symbol(point(rounded, digits)) if self.link is None else Number(values[0])

        def state_of(line: Line) -> Expression:
            name = line[0].text()
            return written([each.value for sums in workings for each in sums if each.name == name])

        along = self.update.negative_gradient[plane, chosen]
        downhill = written(along) if self.is_batch else error * written(self.inputs[chosen])
        downhill = -written(-along) if self.as_gradient else downhill
        new = self._traced(written(move.old[chosen]), downhill, state, False, state_of)[1]
        if len(state) > 1:  # Its vectors would not fit on a line, so they are worked out as one.
            rate, digits = Number(self.update.rate), digits + 1
            new = written(move.old[chosen]) - rate * written(-move.update[chosen] / rate.number)
        sign = "=" if all(each.result.startswith("=") for each in sums) else "≈"
        results = ", ".join(each.result[2:] for each in sums)
        total = f"({results})" if self.link is None else results
        return *_two_terms(new, digits, digits), f"{sign} {total}"

    def score_in_brief(self) -> Sum | None:
        is_short = is_one_plain_line(self.learner) and not self.is_batch
        return self.score_working(0) if is_short else None

    def bias_in_brief(self) -> Sum | None:
        if self.as_gradient or not (self.score_in_brief() and self.settings.learns_bias):
            return None
        (column,) = (each for each in self.columns if each.place == len(self.inputs))
        return self.parameter_working(0, column)[-1]

    def shrink_in_brief(self, plane: int) -> tuple[str, str] | None:
        if not self.shrink:
            return None
        updated = self.before_l1(plane)[slice(None) if self.link is None else [self.link]]
        return l1.in_brief(self.update, updated, self.notation.weights)

    # The gradient, checked

    def check(self, plane: int, column: Column) -> list[Block]:
        """The loss's slope along one parameter as it is measured, beside the chain rule's."""
        nudge, slope = self._nudged(plane, column.place), self.slope_working(plane, column)
        above, below = (nudge.above, nudge.below)[:: column.sign]
        rise = Number(above) - Number(below)
        measured = self.worked(
            Symbol("measured"), rise / (2 * Number(nudge.size)), column.sign * nudge.slope
        )
        name, loss = column.name, self.notation.write(LOSS).text()
        if nudge.has_kink:
            verdict = "The loss has a kink here, so it has no one slope. The rule picks a side."
        elif nudge.agrees_with(column.sign * slope.value):
            verdict = "They agree: the derivative is the slope of the loss."
        else:
            verdict = "They differ, so this rule's error is not minus its loss's derivative."
        ends = (
            f"{loss} at {name} {way} {short(nudge.size)} is {Number(value).text(measured.digits)}"
            for way, value in (("+", above), ("−", below))
        )
        return [*ends, measured, slope, verdict]

    def _nudged(self, plane: int, place: int) -> Nudge:
        return nudged(self.update, -1, plane, place)

    # The way in

    def _features(self, plane: int, most: int) -> list[int]:
        """Up to `most` features whose weights get the largest update, in their own order."""
        sizes = self.update.negative_gradient[plane] if self.is_batch else self.inputs
        if self.link is not None:
            return [self.link][:most]
        return sorted(np.argsort(-np.abs(sizes), kind="stable")[:most].tolist())

    def _has_room(self, terms: int, most: int) -> bool:
        """Whether a sum of so many products fits where `most` features are spelt out."""
        return terms <= (most if most >= 10 else 2 if self.settings.is_linear else 4)

    def _way_in(self, most: int) -> list[Block]:
        """The working from the sample to the inputs: its extra features, and its scaling."""
        expansion, x = self._expansion, [Number(value) for value in self._columns]
        shown = [j for j in self._features(0, most) if j >= expansion.count]
        terms: list[Block] = [
            self.worked(
                Symbol(Role.INPUT, j + 1), expansion.terms[j - expansion.count].of(x), x[j].number
            )
            for j in shown
        ]
        if terms:
            symbols = self.notation.inputs(expansion.symbols)
            names = (
                f"{subscript(self.notation.input, j + 1)} is {symbols[j].strip('()')}"
                for j in shown
            )
            terms.insert(0, f"Extra features: {', '.join(names)}")
        return [*terms, *self._scaling(most)]

    def _scaling(self, most: int) -> list[Block]:
        if not self.settings.standardize:
            return []
        x, scaling = self._columns, self.learner.scaling
        is_centred = self.settings.learns_bias
        letter = self.notation.input
        top = f"({letter} − mean)" if is_centred else letter
        blocks: list[Block] = [f"Scaled for training: {letter}′ = {top} ÷ standard deviation"]
        for j in self._features(0, most):
            value = Number(x[j]) - Number(scaling.centre[j]) if is_centred else Number(x[j])
            working = value / Number(scaling.std[j])
            blocks.append(self.worked(Symbol(Role.INPUT, j + 1, "′"), working, self.inputs[j]))
        return blocks


def _two_terms(new: Any, kept_digits: int, change_digits: int) -> tuple[str, str]:
    """What an update keeps, and “+ what it adds” or “− what it takes”."""
    kept, change = new.operands
    sign = "+" if new.name == "add" else "−"
    return kept.text(kept_digits), f"{sign} {change.text(change_digits)}"

"""One step of a linear model, worked out in words and numbers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from linclass_gui.base.expressions import Expression, Number, Role, Symbol, call
from linclass_gui.base.numerals import counted, fixed, operand, parse, places_apart, point, short
from linclass_gui.core.features import Expansion
from linclass_gui.core.step import negative_gradient
from linclass_gui.explain import l1
from linclass_gui.explain.blocks import (
    MOST_TABLE_ROWS,
    Block,
    ClassTable,
    Explanation,
    Formula,
    Sum,
    and_more,
)
from linclass_gui.explain.formulas import ERROR, RATE, SCORE, B, W, error_formula


class LinearExplanation(Explanation):
    @property
    def sentence(self) -> str:
        update, rule, names = self.update, self.rule, self.data.class_names
        if self.is_batch:
            wrong = update.mistakes(self.confidence)
            end = "The weights move by the mean of their updates."
            start = f"The model got {wrong:,} of these {len(self.labels):,} points wrong."
            return f"{start} {end if update.changed else 'Nothing changes.'}"
        own, guess = self.labels[0], update.predicted(self.confidence)[0]
        subject = f"This {names[own]} {'image' if self.data.image_shape else 'point'}"
        if not update.errors.any():
            verdict = "was right" if guess == own else f"was taken for {names[guess]}"
            cause = "the penalty" if self.settings.l1 else "L2"
            outcome = f"{cause} alone shrinks the weights" if update.changed else "nothing changes"
            return f"{subject} {verdict} and has no error, so {outcome}."
        if not self.settings.bias and not self.inputs.any():
            return f"{subject} is at the origin. With no bias it scores 0, whatever the weights."
        if self.settings.l1 and not (update.before.weights.any() or update.after.weights.any()):
            return f"{subject} has an error, but L1 takes back all of its update, so w stays 0."
        if not update.scores.any():
            return f"{subject} scored exactly 0, which counts as a mistake, so the weights move."
        middle = np.mean(self.learner.low_and_high)
        if (
            guess != own and (update.errors * (update.targets - middle) <= 0).all()
        ):  # a slip of the sign
            return f"{subject} was taken for {names[guess]}, yet the weights move the wrong way."
        if guess != own:
            return f"{subject} was taken for {names[guess]}, so the boundary moves to win it over."
        if rule.probabilities and np.abs(update.errors).max() < 5e-4:
            return f"{subject} was right, and all but certain, so the weights barely move."
        if rule.probabilities:
            reason = "not with certainty"
        elif rule.mistakes_only:
            reason = "not on the proper side of every line"
        else:
            reason = "not by the whole margin" if rule.margin else "its error is not 0"
        return f"{subject} was right, but {reason}, so the weights still move."

    @property
    def formula(self) -> Formula:
        downhill = call("mean", ERROR * self.x) if self.is_batch else ERROR * self.x
        state = [Symbol(letter) for letter in self.learner.optimizer.state]
        return Formula(W, "←", self._updated(W, downhill, state, RATE, Symbol("L2")))

    @property
    def shrink(self) -> Formula | None:
        return l1.SHRINK if self.settings.l1 else None

    def before_l1(self, plane: int) -> np.ndarray:
        update = self.update
        if not self.shrink:
            return update.after.weights[plane]
        old, state = update.before.weights[plane].astype(float), [v[plane] for v in self._state[0]]
        downhill = update.negative_gradient[plane]
        return self._updated(old, downhill, state, update.rate, self.settings.l2)

    @property
    def x(self) -> Symbol:
        return Symbol(Role.INPUT, mark="′" if self.settings.standardize else "")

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

    def scoring(self, plane: int) -> str:
        update = self.update
        if self.is_batch:
            return "Each has an error: how far its score is from what it should be."
        score, error = float(update.scores[0, plane]), float(update.errors[0, plane])
        target, name = (
            self._target(0, plane),
            self.data.class_names[self.learner.plane_classes[plane]],
        )
        rule = self.rule
        if rule.probabilities:
            shown = operand(error, 2)
            chance = (
                short(int(target) - parse(shown), 12) if abs(error) > 1e-6 else f"all but {target}"
            )
            return f"Its probability for {name} was {chance}, not {target}: an error of {shown}."
        start = f"Its score for {name} was {operand(score, 2)} and the target is {target}"
        if not (rule.mistakes_only or rule.margin):
            return f"{start}, so the rule gives an error of {operand(error, 2)}."
        aim = f"past {target}" if rule.margin else "of the same sign"
        if error:
            return f"{start}. The score is not {aim}, so the error is the target itself."
        return f"{start}. The score is {aim}, so the error is 0."

    def in_brief(self, plane: int) -> tuple[str, str, str]:
        """Longer vectors are left as letters."""
        rate, l2, move = Number(self.update.rate), Number(self.settings.l2), self.move(plane)
        error = Number(self.update.errors[0, plane])
        state = [Symbol(letter) for letter in self.learner.optimizer.state]
        chosen = list(range(len(move.new))) if self.link is None else [self.link]
        if len(chosen) > (2 if self.settings.is_linear else 3):
            downhill = call("mean", ERROR * self.x) if self.is_batch else error * self.x
            kept, change = self._updated(Symbol("old w"), downhill, state, rate, l2).operands
            return kept.text(), change.text(3), "= w, before L1" if self.shrink else "= new w"
        places = l1.places_needed(self.update, self.before_l1(plane)) if self.shrink else 2
        if (size := np.abs(move.update[chosen]).max()) < 0.05:  # It must not vanish in rounding.
            places = max(places, 4 if 0 < size < 0.005 else 3)
        sums = [self._new_weight(plane, j, places) for j in chosen]
        digits = max(each.digits for each in sums)
        along = self.update.negative_gradient[plane] if self.is_batch else self.inputs
        x, old = (self._written(each[chosen], digits) for each in (along, move.old))
        kept, change = self._updated(
            old, x if self.is_batch else error * x, state, rate, l2
        ).operands
        sign = "=" if all(each.result.startswith("=") for each in sums) else "≈"
        results = ", ".join(each.result[2:] for each in sums)
        total = f"({results})" if self.link is None else results
        return kept.text(digits), change.text(digits), f"{sign} {total}"

    def _written(self, values: np.ndarray, digits: int) -> Expression:
        """A vector in brackets, or the one number of a chosen link."""
        rounded = [Number(value).value(digits) for value in values]  # as the sums round them
        return Symbol(point(rounded, digits)) if self.link is None else Number(values[0])

    def shrink_in_brief(self, plane: int) -> tuple[str, str] | None:
        if not self.shrink:
            return None
        updated = self.before_l1(plane)
        return l1.in_brief(self.update, updated if self.link is None else updated[[self.link]])

    def glossary(self, plane: int) -> str:
        planes = self.learner.plane_classes
        whose = f" of {self.data.class_names[planes[plane]]}" if len(planes) > 1 else ""
        scaled = ", both scaled for training" if self.settings.standardize else ""
        sample, x = "image" if self.data.image_shape else "point", self.x.text()
        if self._expansion.terms:
            sample += " with its extra features"
        text = f"w is the weights{whose} and {x} the {sample}{scaled}. "
        if self.settings.bias:
            bias = operand(self.update.before.bias[plane], 2)
            text += f"The score is w·{x} + b. The bias b was {bias}, and gains rate × error. "
        else:
            text += f"The score is w·{x}, with no bias. "
        if whose:
            return text + "Every class has its own error, and the highest score wins."
        return text + ("The line is at right angles to w." if len(self.inputs) == 2 else "")

    def working_to_error(self, plane: int, most: int) -> list[Block]:
        if self.is_batch:
            count = min(len(self.labels), MOST_TABLE_ROWS)
            rows = [self._figures(sample, plane) for sample in range(count)]
            table = ClassTable(self._header, self.labels[:count].tolist(), rows)
            hidden = and_more(len(self.labels) - count, "point")
            return [*self._way_in(0), self._error_formula, table, *hidden, *self.rate_working()]
        planes, owners = self.notable_planes(MOST_TABLE_ROWS), self.learner.plane_classes
        rows = [self._figures(0, index) for index in planes]
        table = ClassTable(self._header, [owners[index] for index in planes], rows)
        hidden = and_more(len(owners) - len(planes), "class", "classes")
        score = [self._score(plane)] if self._has_room(len(self.inputs), most) else []
        errors: list[Block] = [self._error_formula, table, *hidden]
        return [*self._way_in(most), *score, *errors, *self.rate_working()]

    def changes(self, plane: int, most: int) -> list[Block]:
        before, after = self.update.before, self.update.after
        rate, error = Number(self.update.rate), Number(self._mean_error(plane))
        features = self._features(plane, most)
        old, updated = before.weights[plane], self.before_l1(plane)
        sums: list[Block] = [
            self._new_weight(plane, j, places_apart(old[j], updated[j])) for j in features
        ]
        if self.settings.learns_bias:
            b, new_b = before.bias[plane], after.bias[plane]
            state = [Number(each[plane]) for each in self._state[1]]
            working = self._updated(Number(b), error, state, rate, 0)
            sums.append(Sum.of(B, working, new_b, places_apart(b, new_b)))
        if self.shrink:
            sums.append(l1.IN_WORDS)
            sums += [l1.shrink_sum(self.update, plane, j, updated[j]) for j in features]
        if hidden := len(self.inputs) - len(features):
            which = "These changed most" if self.link is None else "That is the chosen link"
            sums.append(f"{which}; {counted(hidden, 'other weight')} likewise.")
        return sums

    def intermediate_results(self, plane: int) -> list[tuple[Sum, float]]:
        error, formula = float(self.update.errors[0, plane]), self._error_formula
        worked = Sum(formula, error, f"≈ {operand(error)}")
        before = self.update.before
        largest = max(np.abs(before.weights[plane]).max(), abs(before.bias[plane]))
        return [(self._score(plane), float(largest)), (worked, 0.2)]

    def _new_weight(self, plane: int, j: int, places: int) -> Sum:
        update, settings = self.update, self.settings
        downhill = Number(update.errors[0, plane]) * Number(self.inputs[j])
        if self.is_batch:
            downhill = Number(update.negative_gradient[plane, j])
        state = [Number(each[plane, j]) for each in self._state[0]]
        old = Number(update.before.weights[plane, j])
        working = self._updated(old, downhill, state, Number(update.rate), Number(settings.l2))
        return Sum.of(Symbol(Role.WEIGHTS, j + 1), working, self.before_l1(plane)[j], places)

    def _updated(self, old: Any, downhill: Any, state: Sequence[Any], rate: Any, l2: Any) -> Any:
        """The optimiser's own update of a weight, be it in symbols, written numbers or arrays."""
        l2 = l2 if self.settings.l2 else 0
        mu, count = self.settings.momentum, self.update.after.state_steps
        return self.learner.optimizer.update(old, downhill, state, rate, l2, mu, count)[0]

    @property
    def _state(self) -> Any:
        """The optimiser's state before the step, for these weights and for their biases."""
        return self.learner.state_of(self.update.before)[-1]

    def _mean_error(self, plane: int) -> float:
        errors = self.update.errors[:, plane]
        return float(
            negative_gradient(
                errors, np.ones(len(errors)), self.settings.reduction, self.learner.tolerance
            )
        )

    @property
    def _error_formula(self) -> Formula:
        return Formula(ERROR, "=", error_formula(self.learner))

    @property
    def _header(self) -> list[str]:
        return [
            "score",
            *(["probability"] if self.rule.probabilities else []),
            "target",
            "error",
        ]

    def _target(self, sample: int, plane: int) -> str:
        target, is_signed = self.update.targets[sample, plane], self.learner.low_and_high[0] < 0
        return f"+{short(target)}" if is_signed and target > 0 else short(target)

    def _figures(self, sample: int, plane: int) -> list[str]:
        score, error = self.update.scores[sample, plane], self.update.errors[sample, plane]
        target = self._target(sample, plane)
        chance = [fixed(int(target) - error)] if self.rule.probabilities else []
        return [fixed(score), *chance, target, fixed(error)]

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
            Sum.of(
                Symbol(Role.INPUT, j + 1), expansion.terms[j - expansion.count].of(x), x[j].number
            )
            for j in shown
        ]
        if terms:
            names = (
                f"{Symbol(Role.INPUT, j + 1).text()} is {expansion.symbols[j].strip('()')}"
                for j in shown
            )
            terms.insert(0, f"Extra features: {', '.join(names)}")
        return [*terms, *self._scaling(most)]

    def _scaling(self, most: int) -> list[Block]:
        if not self.settings.standardize:
            return []
        x, scaling = self._columns, self.learner.scaling
        is_centred = self.settings.learns_bias
        top = "(x − mean)" if is_centred else "x"
        blocks: list[Block] = [f"Scaled for training: x′ = {top} ÷ standard deviation"]
        for j in self._features(0, most):
            value = Number(x[j]) - Number(scaling.centre[j]) if is_centred else Number(x[j])
            working = value / Number(scaling.std[j])
            blocks.append(Sum.of(Symbol(Role.INPUT, j + 1, "′"), working, self.inputs[j]))
        return blocks

    def _score(self, plane: int) -> Sum:
        weights, bias = self.update.before.weights[plane], self.update.before.bias[plane]
        first, *rest = (Number(w) * Number(x) for w, x in zip(weights, self.inputs, strict=True))
        terms = [*rest, Number(bias)] if self.settings.bias else rest
        return Sum.of(SCORE, sum(terms, first), self.update.scores[0, plane])

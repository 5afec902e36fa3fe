"""The tables that a student fills in for a step. Each blank is a question, as in practice."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import cycle, groupby
from operator import add
from typing import NamedTuple

import numpy as np

from linclass_gui.base.expressions import Count, Expression, Number
from linclass_gui.base.notation import Column, Notation
from linclass_gui.base.numerals import is_exact, operand, short
from linclass_gui.core.parameters import Parameters
from linclass_gui.core.update import Update, one_step
from linclass_gui.explain import l1
from linclass_gui.explain.blocks import Explanation, Sum
from linclass_gui.explain.linear import LinearExplanation
from linclass_gui.explain.models import explain
from linclass_gui.explain.network import NetworkExplanation, UnitsExplanation
from linclass_gui.explain.outputs import OutputWorking
from linclass_gui.teaching import practice
from linclass_gui.teaching.givens import Givens
from linclass_gui.teaching.practice import PracticeQuestion
from linclass_gui.teaching.worksheets.parts import printable
from linclass_gui.teaching.worksheets.plot import lettered
from linclass_gui.teaching.worksheets.problem import (
    PLACES,
    Problem,
    is_plain,
    is_short,
    velocity_of,
)

FINEST = 0.5 * 10.0**-practice.MOST_PLACES  # tolerance
LONE = "value"  # the owner of a linear model's numbers, when it has one output

_NEW_WEIGHTS = "The error goes back through the old weights, not the new ones."
_ERROR_SIGN = "Check the signs of the weight and of the output's error."
_NO_DERIVATIVE = "That is what is passed back. Multiply it by the derivative."
_GRADIENT_SIGN = "Check its sign: the gradient is minus the error times the input."
_NOT_THE_MEAN = "That comes from the sum over the batch. Take the mean."
_NOT_THE_SUM = "That comes from the mean over the batch. Take the sum."
_NO_VELOCITY = "You seem to have left the old velocity out."
_NO_MOMENTUM = "You seem to have forgotten to multiply the old velocity by μ."

Cell = str | PracticeQuestion
Slips = Sequence[tuple[float, str]]


class NumberTable(NamedTuple):
    """The same few numbers, by name, for each of some units, classes or points."""

    title: str
    owners: list[str]
    cells: list[dict[str, Cell]]  # for each owner


class Stage(NamedTuple):
    """A step, or half of one. It can be worked out from its `givens` and the rule alone."""

    title: str
    sample: str  # a sentence on its points
    givens: list[NumberTable]
    asked: list[NumberTable]
    update: Update

    @property
    def working(self) -> list[str]:
        """Each owner's sums in each table, with the weights on a line of their own."""
        lines = []
        for table in self.asked:
            for owner, cells in zip(table.owners, table.cells, strict=True):
                questions = (question for question in blanks(cells) if question.working)
                for _, group in groupby(questions, lambda question: question.is_weight):
                    sums = "; ".join(question.working for question in group)
                    lines.append(sums if owner == LONE else f"For {owner}: {sums}")
        return lines

    @property
    def questions(self) -> list[PracticeQuestion]:
        return [each for table in self.asked for own in table.cells for each in blanks(own)]

    @property
    def rounding(self) -> str:
        """A sentence on how many decimals the answers need, unless they are all short."""
        if is_short(np.array([question.right[0] for question in self.questions])):
            return ""
        finest = min(question.tolerance for question in self.questions)
        places = max(practice.FEWEST_PLACES, math.ceil(-math.log10(2 * finest) - 1e-3))
        return f"Round only at the end, and to {places} decimal places."


def blanks(cells: dict[str, Cell]) -> list[PracticeQuestion]:
    return [cell for cell in cells.values() if isinstance(cell, PracticeQuestion)]


def written(value: float) -> str:
    """An answer: in full if it is short, and without binary rounding errors."""
    value = round(float(value), PLACES)
    return short(value) if is_exact(value, short(value)) else operand(value)


def _given(value: float) -> str:
    """A number to work from: in full, unless it comes from a calculator."""
    value = round(float(value), PLACES)
    return short(value, 9 if is_exact(value, short(value, 9)) else 6)


def stages_of(problem: Problem, notation: Notation) -> list[Stage]:
    settings, updates = problem.learner.settings, problem.updates
    makers = [_forward, _backward] if settings.hidden else [_errors, _descent]
    if is_plain(settings):
        makers = [_plain_step]
    if not problem.is_quiz:
        updates = [update for update in updates for _ in makers]
    stages = [make(update, notation) for make, update in zip(cycle(makers), updates)]
    if problem.is_quiz:  # Its parts do not follow from each other.
        titles = [f"Part {number}: {each.title}" for number, each in enumerate(stages, 1)]
    elif is_plain(settings):
        titles = [f"Step {each.update.step}" for each in stages]
    else:
        titles = [f"Step {each.update.step}: {each.title}" for each in stages]
    return [stage._replace(title=title) for stage, title in zip(stages, titles, strict=True)]


def plain_explanation(update: Update, sample: int, notation: Notation) -> Explanation:
    """The step that plain descent would take for one of an update's points."""
    learner = update.learner
    if learner.settings.batch_size > 1 or learner.optimizer.state:
        alone = replace(learner, settings=learner.settings.changed(optimizer="sgd", batch_size=1))
        old = Parameters.of(update.before.layers)
        update = one_step(alone, old, update.rows[sample : sample + 1], update.step)
    return explain(update, "score", notation)


# One point


def _plain_step(update: Update, notation: Notation) -> Stage:
    step = explain(update, "score", notation)
    cells = []
    for plane in range(update.learner.plane_count):
        givens = Givens(step, plane)
        cells.append(_way_to_error(givens) | _new_weights(givens))
    asked = NumberTable("The step", _owners(step), cells)
    return _stage("one step", step, [_old_weights(step, "The old weights")], [asked])


def _stage(
    title: str, step: Explanation, givens: list[NumberTable], asked: list[NumberTable]
) -> Stage:
    update, data = step.update, step.data
    points = "; ".join(
        f"{lettered(data, row)}, of class “{printable(data.class_names[data.y[row]])}”"
        for row in update.rows
    )
    sample = f"The batch is {points}." if step.is_batch else f"The point is {points}."
    if step.decayed_rate:
        sample += f" Here {step.notation.rate} = {_given(update.rate)}."
    return Stage(title, sample, givens, asked, update)


def _owners(step: Explanation) -> list[str]:
    """The names of a layer's units or classes. A lone output needs none."""
    if len(step.owners) > 1 or isinstance(step, UnitsExplanation):
        return [printable(name) for name in step.owners]
    return ["the output" if step.settings.hidden else LONE]


def _old_weights(step: Explanation, title: str) -> NumberTable:
    symbols = step.symbols if isinstance(step, LinearExplanation) else step.learner.symbols
    columns = step.notation.columns(symbols)
    cells: list[dict[str, Cell]] = [
        {name: _given(sign * numbers[place]) for place, name, sign in columns}
        for numbers in _table_of(step.update.before)
    ]
    return NumberTable(title, _owners(step), cells)


def _table_of(parameters: Parameters) -> np.ndarray:
    """A row for each output: its weights, and then its bias."""
    return np.column_stack([parameters.weights, parameters.bias])


def _way_to_error(givens: Givens) -> dict[str, Cell]:
    step, plane = givens.explanation, givens.plane
    score, error = practice.intermediate_questions(givens, givens)
    outputs, target = OutputWorking(step), step.update.targets[0, plane]
    name = step.notation.target
    questions = [_question(name, "", target), score]
    if outputs.names_output:
        name = step.notation.write(outputs.output).text()
        working, _, rest = error.working.partition("; ")
        questions += [_question(name, working, step.outputs[0, plane])]
        error = replace(error, working=rest)
    return {each.label: each for each in (*questions, error)}


def _new_weights(givens: Givens) -> dict[str, Cell]:
    """Where a change is tiny, practice asks for it alone. A table always asks for the new value."""
    cells: dict[str, Cell] = {}
    step, questions = givens.explanation, practice.weight_questions(givens)
    numbers = _table_of(step.update.before)[givens.plane]
    for (place, name, sign), question in zip(step.columns, questions, strict=True):
        old = float(sign * numbers[place])
        rest = old - question.old
        cells[f"new {name}"] = replace(
            question,
            label=f"new {name}",
            right=tuple(value + rest for value in question.right),
            tolerance=max(question.tolerance, FINEST),
            old=old,
            slips=() if rest else question.slips,
        )
    return cells


def _question(
    label: str, working: object, value: float, slips: Slips = (), old: float | None = None
) -> PracticeQuestion:
    """A number that practice does not ask for, to be marked as it would. A weight has an `old`."""
    tolerance = practice.tolerance_for(value - (old or 0))
    return PracticeQuestion(
        label,
        str(working),
        (float(value),),
        tolerance,
        is_weight=old is not None,
        old=float(old or 0),
        slips=tuple((float(slip), says) for slip, says in slips if abs(slip - value) > tolerance),
    )


# A network


def _layers(update: Update, notation: Notation) -> tuple[UnitsExplanation, NetworkExplanation]:
    last = NetworkExplanation(update, "score", notation)
    return UnitsExplanation(last, 0), last


def _forward(update: Update, notation: Notation) -> Stage:
    """From the point to the output's error."""
    hidden, last = _layers(update, notation)
    units: list[dict[str, Cell]] = []
    for unit in range(len(hidden.owners)):
        givens = Givens(hidden, unit)
        total = practice.intermediate_questions(givens, givens)[0]
        output = hidden.output_working(unit, practice.MOST_FEATURES)[-1]
        units.append({total.label: total, "h": _question("h", output, last.inputs[unit])})
    outputs = [_way_to_error(Givens(last, plane)) for plane in range(len(last.owners))]
    asked = [
        NumberTable("The hidden units", hidden.owners, units),
        NumberTable("The output", _owners(last), outputs),
    ]
    return _stage("a forward pass", last, _old_layers(hidden, last), asked)


def _backward(update: Update, notation: Notation) -> Stage:
    """From the output's error to the hidden units' errors, and to every new weight."""
    hidden, last = _layers(update, notation)
    errors = [_unit_error(hidden, unit, update) for unit in range(len(hidden.owners))]
    asked = [NumberTable("The hidden units' errors", hidden.owners, errors)]
    for layer, title in ((hidden, "Their new weights"), (last, "The output's new weights")):
        cells = [_new_weights(Givens(layer, unit)) for unit in range(len(layer.owners))]
        asked.append(NumberTable(title, _owners(layer), cells))
    outputs: list[dict[str, Cell]] = [{"h": _given(h)} for h in last.inputs]
    last_errors: list[dict[str, Cell]] = [{"error": _given(each)} for each in update.errors[0]]
    givens = [
        *_old_layers(hidden, last),
        NumberTable("The hidden units gave", hidden.owners, outputs),
        NumberTable("The output's error", _owners(last), last_errors),
    ]
    return _stage("a backward pass", last, givens, asked)


def _old_layers(hidden: Explanation, last: Explanation) -> list[NumberTable]:
    return [
        _old_weights(hidden, "The hidden units' old weights"),
        _old_weights(last, "The output's old weights"),
    ]


def _unit_error(hidden: UnitsExplanation, unit: int, update: Update) -> dict[str, Cell]:
    slope, passed, error = hidden.error_working(unit)
    through_new = float(update.after.weights[:, unit] @ update.errors[0])
    slips = [
        (-error.value, _ERROR_SIGN),
        (passed.value, _NO_DERIVATIVE),
        (slope.value * through_new, _NEW_WEIGHTS),
    ]
    questions = (
        _question(slope.name, slope, slope.value),
        _question(passed.name, passed, passed.value, [(through_new, _NEW_WEIGHTS)]),
        _question(error.name, error, error.value, slips),
    )
    return {each.label: each for each in questions}


# A batch, or momentum


def _errors(update: Update, notation: Notation) -> Stage:
    """Each point's error, under the weights from before the step."""
    whole = LinearExplanation(update, "score", notation)
    steps = [plain_explanation(update, sample, notation) for sample in range(len(update.rows))]
    letters = [lettered(whole.data, row) for row in update.rows] if whole.is_batch else [LONE]
    asked = []
    for plane, owner in enumerate(_owners(whole)):
        cells = [_way_to_error(Givens(step, plane)) for step in steps]
        title = f"The errors for “{owner}”" if len(whole.owners) > 1 else "The errors"
        asked.append(NumberTable(title, letters, cells))
    return _stage("the errors", whole, [_old_weights(whole, "The old weights")], asked)


def _descent(update: Update, notation: Notation) -> Stage:
    """From those errors to the gradient, any velocity, and the new weights."""
    step = LinearExplanation(update, "score", notation, as_gradient=True)
    owners, planes = _owners(step), range(len(step.owners))
    errors: list[dict[str, Cell]] = [
        {
            f"error of {lettered(step.data, row)}": _given(error)
            for row, error in zip(update.rows, update.errors[:, plane], strict=True)
        }
        for plane in planes
    ]
    givens = [_old_weights(step, "The old weights"), NumberTable("The errors", owners, errors)]
    makers = {"The gradient": _gradient, "The velocity": _velocity, "The new weights": _new_weight}
    if step.learner.optimizer.state:
        velocities: list[dict[str, Cell]] = [
            {_velocity_name(c): _given(_old_velocity(step, plane, c)) for c in step.columns}
            for plane in planes
        ]
        givens.append(NumberTable("The old velocity", owners, velocities))
    else:
        del makers["The velocity"]
    asked = []
    for title, make in makers.items():
        questions = ([make(step, plane, column) for column in step.columns] for plane in planes)
        asked.append(NumberTable(title, owners, [{q.label: q for q in own} for own in questions]))
    return _stage("the update", step, givens, asked)


def _gradient(step: LinearExplanation, plane: int, column: Column) -> PracticeQuestion:
    update, slope = step.update, step.slope_working(plane, column)
    x = step.learner.inputs(update.rows)
    inputs = np.column_stack([x, np.full(len(x), column.sign)])[:, column.place]
    terms = (Number(e) * Number(x) for e, x in zip(update.errors[:, plane], inputs, strict=True))
    total: Expression = reduce(add, terms)
    if step.is_batch and step.settings.reduction == "mean":
        total = total / Count(len(x))
    working = Sum.of(slope.formula.left, -total, slope.value)
    factor, says = _other_reduction(step)
    slips = [(-slope.value, _GRADIENT_SIGN), (factor * slope.value, says)]
    return _question(slope.name, working, slope.value, slips)


def _other_reduction(step: Explanation) -> tuple[float, str]:
    """What mixing up the mean and the sum multiplies the gradient by, and what to say to that."""
    size = len(step.update.rows)
    return (size, _NOT_THE_MEAN) if step.settings.reduction == "mean" else (1 / size, _NOT_THE_SUM)


def _velocity_name(column: Column) -> str:
    return f"v({column.name})"


def _old_velocity(step: LinearExplanation, plane: int, column: Column) -> float:
    velocity = velocity_of(step.update.before)
    return column.sign * np.column_stack(velocity)[plane, column.place] if velocity else 0.0


def _velocity(step: LinearExplanation, plane: int, column: Column) -> PracticeQuestion:
    new, name = step.parameter_working(plane, column)[-2], _velocity_name(column)
    old = _old_velocity(step, plane, column)
    gained = new.value - step.settings.momentum * old
    slips = [(gained, _NO_VELOCITY), (old + gained, _NO_MOMENTUM)]
    return _question(f"new {name}", f"{name} = {new.working} {new.result}", new.value, slips)


@lru_cache(maxsize=4)  # Each weight of a step asks for the same four.
def _mistaken_step(update: Update, rate: float, has_velocity: bool) -> Parameters:
    learner, rows = update.learner, update.rows
    start = update.before if has_velocity else update.before._replace(state=())
    return learner.step(start, learner.inputs(rows), learner.targets(rows), rate)[0]


def _new_weight(step: LinearExplanation, plane: int, column: Column) -> PracticeQuestion:
    update = step.update

    def own(parameters: Parameters) -> float:
        return column.sign * _table_of(parameters)[plane, column.place]

    def after(rate: float, has_velocity: bool = True) -> float:
        return own(_mistaken_step(update, rate, has_velocity))

    old, new = own(update.before), own(update.after)
    sums = step.parameter_working(plane, column)[-1:]
    if step.shrink and column.place < len(step.inputs):
        sums.append(l1.shrink_sum(step, plane, column.place, sums[0].value))
    factor, says = _other_reduction(step)
    slips = [
        (old, practice.UNCHANGED),
        (after(-update.rate), practice.SIGN),
        (after(1), practice.NO_RATE),
        (after(update.rate, has_velocity=False), _NO_VELOCITY),
        (after(factor * update.rate), says),
        *([(new - old, practice.ONLY_CHANGE)] if new != old else []),
    ]
    return _question(f"new {column.name}", ", then ".join(map(str, sums)), new, slips, old)

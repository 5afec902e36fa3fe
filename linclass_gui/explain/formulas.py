"""The symbols of the worked step, and formulas that are traced from the code in `core`.

A function is traced by calling it with symbols in place of numbers.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from linclass_gui.base.expressions import Call, Expression, Role, Symbol, call
from linclass_gui.core import rules
from linclass_gui.core.learner import Learner
from linclass_gui.core.step import Optimizer

W, B, RATE = Symbol(Role.WEIGHTS), Symbol(Role.BIAS), Symbol(Role.RATE)
SCORE, TARGET, ERROR = Symbol(Role.SCORE), Symbol(Role.TARGET), Symbol(Role.ERROR)
OUTPUT, LOSS = Symbol(Role.OUTPUT), Symbol(Role.LOSS)
TRUE_SCORE, HIGHEST = Symbol("true class's score"), Symbol("highest score")
CLASS_WEIGHT = Symbol("class weight")
GRADIENT = call("gradient", LOSS)

# These are shown by name, and not by what they do inside.
_NAMED: dict[Any, Any] = {
    rules.sigmoid: partial(call, "sigmoid"),
    rules.softmax: partial(call, "softmax"),
    rules.winner: lambda score, *_, **__: call("winner", score),
    rules.within_margin: lambda score, *_: call("too_close", score),
}
MEANINGS = {
    "sigmoid": "sigmoid({score}) = 1 ÷ (1 + exp(−{score}))",
    "softmax": "softmax({score}) = exp({score}) ÷ Σ exp(each class's {score})",
    "winner": "winner: 1 for the highest {score} (or the first), else 0",
    "too_close": "too_close: 1 for a wrong class whose {score} > the true one's − 1, else 0",
}
# The code for these losses guards against overflow, or takes all the outputs at once. Each is
# given here as a book has it, with the outputs that it is added up over.
_LOSSES: dict[Any, tuple[Any, str]] = {
    rules.logistic_loss: (
        call("where", call("equal", TARGET, 1), -call("log", OUTPUT), -call("log", 1 - OUTPUT)),
        "each output",
    ),
    rules.softmax_loss: (-call("log", OUTPUT), "the true class"),
    rules.multiclass_perceptron_loss: (HIGHEST - SCORE, "the true class"),
    rules.multiclass_hinge_loss: (call("maximum", 0, SCORE - TRUE_SCORE + 1), "each wrong class"),
}


class RuleFormulas(NamedTuple):
    """A rule in symbols, for one output."""

    output: Expression | None  # of the score, if the error makes use of one
    error: Expression  # just "rule(score, target)" if it is not plain arithmetic
    loss: Expression | None
    loss_is_of: str


def rule_formulas(learner: Learner) -> RuleFormulas:
    output, error, loss, is_of = _rule_formulas(learner.rule, **learner.conventions)
    if learner.is_weighted:
        error, loss = CLASS_WEIGHT * error, None if loss is None else CLASS_WEIGHT * loss
    return RuleFormulas(output, error, loss, is_of)


@lru_cache(maxsize=32)
def _rule_formulas(rule: rules.Rule, **conventions: Any) -> RuleFormulas:
    def traced(function: Any, stand_ins: dict[Any, Any], *symbols: Symbol) -> Expression | None:
        try:
            named = rules.with_conventions(function, conventions).keywords
            traceable = _NAMED.get(function) or _with_stand_ins(function, stand_ins)
            formula = traceable(*symbols, **named)
        except Exception:  # A user's function may do anything that a formula cannot.
            return None
        return formula if isinstance(formula, Expression) else None

    output = traced(rule.output, _NAMED, SCORE)
    stand_ins = _NAMED if output is None else _NAMED | {rule.output: lambda *_: OUTPUT}
    error = traced(rule.error, stand_ins, SCORE, TARGET)
    if error is None:
        error = call("rule", SCORE, TARGET)
    if output is None or not mentions(error, Role.OUTPUT):
        output = None
    elif isinstance(error, Call) and error.name == "subtract" and error.operands[0] is TARGET:
        # Whatever is taken from the target is the output, with any special case for a tie.
        output, error = error.operands[1].given({Role.OUTPUT: output}), TARGET - OUTPUT
    loss = _LOSSES.get(rule.loss) or (traced(rule.loss, stand_ins, SCORE, TARGET), "each output")
    return RuleFormulas(output, error, *loss)


def _with_stand_ins(function: Any, stand_ins: dict[Any, Any]) -> Any:
    """A copy of `function` that calls the stand-ins where it would call the real functions."""
    if not isinstance(function, FunctionType):
        return function
    names = dict(function.__globals__)
    for real, stand_in in stand_ins.items():
        if real.__name__ in names and names[real.__name__] is real:
            names[real.__name__] = stand_in
    copy = FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def mentions(formula: Expression, name: Role | str) -> bool:
    """Whether the formula has a symbol with this role, or calls a function of this name."""
    operands = formula.operands if isinstance(formula, Call) else ()
    return getattr(formula, "name", None) == name or any(mentions(each, name) for each in operands)


def negated(formula: Expression) -> Expression:
    """Minus the formula, as a person would write it: b − a, and not −(a − b)."""
    if isinstance(formula, Call):
        first, *rest = formula.operands
        if formula.name == "subtract":
            return rest[0] - first
        if formula.name == "where":
            return call("where", first, *map(negated, rest))
        if formula.name == "multiply" and mentions(formula, "subtract"):
            if mentions(first, "subtract"):
                return negated(first) * rest[0]
            return first * negated(rest[0])
    return formula if formula.text() == "0" else -formula


def derivative(by: Expression) -> Expression:
    """The loss's derivative by a symbol, such as ∂L/∂w₁."""
    return call("partial", LOSS, by)


Line = tuple[Symbol, str, Expression]  # such as v, "←" and μ × v + ∇L


def traced_update(
    optimizer: Optimizer, arguments: Sequence[Any], shown: Callable[[Line], Expression]
) -> tuple[list[Line], Expression]:
    """An optimiser's update as a few short lines, and last the new weight.

    Its state gets a line for each letter, and so does a letter divided by something, such as m′.
    `shown` says what stands for a line in those that follow: its letter, or its value.
    """
    update: Any = optimizer.update  # Given symbols, it gives formulas.
    new, state = update(*arguments)
    if not state:
        return [], new
    lines: list[Line] = []

    def named(*line: Any) -> Expression:
        lines.append(line)
        return shown(line)

    def shortened(part: Expression) -> Expression:
        if isinstance(part, Call) and part.name == "divide" and id(part.operands[0]) in letters:
            letter = Symbol(letters[id(part.operands[0])], mark="′")
            return named(letter, "=", part.rewritten(lambda each: stand_ins.get(id(each), each)))
        return stand_ins.get(id(part), part)

    pairs = list(zip(optimizer.state, state, strict=True))
    letters = {id(working): letter for letter, working in pairs}
    stand_ins = {id(working): named(Symbol(letter), "←", working) for letter, working in pairs}
    return lines, new.rewritten(shortened)


@cache
def state_signs(optimizer: Optimizer) -> list[float]:
    """−1 for each part of the state that changes sign with the gradient, and 1 for a square."""
    state = optimizer.update(0.0, 1.0, [0.0] * len(optimizer.state), 1.0, 0.0, 0.5, 1)[1]
    return np.sign(state).tolist()

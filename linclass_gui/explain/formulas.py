"""The symbols of the worked step, and formulas that are traced from the code in `core`.

A function is traced by calling it with symbols in place of numbers.
"""

from functools import lru_cache, partial
from types import FunctionType
from typing import Any

from linclass_gui.base.expressions import Expression, Role, Symbol, call
from linclass_gui.core import rules
from linclass_gui.core.learner import Learner

W, B, RATE = Symbol(Role.WEIGHTS), Symbol(Role.BIAS), Symbol(Role.RATE)
SCORE, TARGET, ERROR = Symbol(Role.SCORE), Symbol(Role.TARGET), Symbol(Role.ERROR)

# These are shown by name, and not by what they do inside.
_NAMED: dict[Any, Any] = {
    rules.sigmoid: partial(call, "sigmoid"),
    rules.softmax: partial(call, "softmax"),
    rules.winner: lambda score, _: call("winner", score),
    rules.within_margin: lambda score, *_: call("too_close", score),
}


def error_formula(learner: Learner) -> Expression:
    """The rule's error in symbols, or just "rule(score, target)" if it is not plain arithmetic."""
    return _traced(learner.error_function.func, **learner.error_function.keywords)


@lru_cache(maxsize=32)
def _traced(error: Any, **conventions: Any) -> Expression:
    try:
        formula = _with_stand_ins(error, _NAMED)(SCORE, TARGET, **conventions)
    except Exception:
        formula = None
    return formula if isinstance(formula, Expression) else call("rule", SCORE, TARGET)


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

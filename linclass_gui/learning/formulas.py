"""Find a rule's formula by calling its error function with symbols in place of numbers."""

from functools import lru_cache, partial
from types import FunctionType

from linclass_gui.learning import rules
from linclass_gui.learning.expressions import Expression, Symbol, call

SCORE, TARGET = Symbol("score"), Symbol("target")

# These are shown by name, and not by what they do inside.
_NAMED = {
    rules.sigmoid: partial(call, "sigmoid"),
    rules.softmax: partial(call, "softmax"),
    rules.as_probability: lambda target: target,
}


@lru_cache(maxsize=32)
def error_formula(rule: rules.Rule) -> Expression:
    """Where a function does more than arithmetic, its formula is only "rule(score, target)"."""
    function = rule.error
    try:
        if isinstance(function, FunctionType):
            names = function.__globals__ | {
                helper.__name__: stand_in
                for helper, stand_in in _NAMED.items()
                if function.__globals__.get(helper.__name__) is helper
            }
            parts = function.__defaults__, function.__closure__
            function = FunctionType(function.__code__, names, None, *parts)
        formula: object = function(SCORE, TARGET)  # type: ignore[arg-type]
    except Exception:
        formula = None
    return formula if isinstance(formula, Expression) else call("rule", SCORE, TARGET)

"""Turn a rule's or an activation's NumPy function into a plain loop that numba can compile.

The function is called with symbols in place of arrays, and the formula that comes back is written
out as source. So the compiled loop has no copy of any rule, and follows every edit to `rules.py`.
"""

import inspect
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from linclass_gui.base.expressions import Call, Expression, Number, Symbol

ARGUMENTS = ("first", "second")
ROOM = 4  # `out` has this many times `count` values: the results, and then room to work in

# The NumPy functions that numba can apply to single numbers
_ELEMENTWISE = frozenset(
    {"add", "subtract", "multiply", "divide", "power", "negative", "absolute", "sign", "square"}
    | {"less", "less_equal", "greater", "greater_equal", "equal", "not_equal"}
    | {"bitwise_and", "bitwise_or", "logical_and", "logical_or", "logical_not"}
    | {"maximum", "minimum", "sqrt", "exp", "expm1", "log", "log1p", "logaddexp"}
    | {"sin", "cos", "tanh", "arctan"}
)
_ACROSS_OUTPUTS = {
    "highest": ("-np.inf", "np.maximum"),
    "total": ("0.0", "np.add"),
    "running_total": ("0.0", "np.add"),
}


@lru_cache(maxsize=64)
def loop_source(function: Callable[..., Any], **conventions: Any) -> str | None:
    """The body of a function of (first, second, out, count), or None if it cannot be traced.

    It fills `out[:count]` with what `function` gives for one sample's `count` outputs or units.
    """
    try:
        function = partial(function, **conventions)
        arguments = inspect.signature(function).parameters.values()
        count = sum(each.default is each.empty for each in arguments)
        writer, formula = _Writer(), function(*map(Symbol, ARGUMENTS[:count]))
        writer.code(formula)  # This writes the earlier loops, so that the last can use their work.
        result = writer.code(formula)
    except Exception:  # It may branch, index, or do anything else that a formula cannot.
        return None
    lines = [*writer.lines, "for i in range(count):", f"    out[i] = {result}"]
    return "".join(f"    {line}\n" for line in lines)


class _Writer:
    """Writes a formula as code. A sum or a maximum across the outputs gets a loop of its own."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._known: dict[int, str] = {}  # the code for parts that an earlier loop has worked out
        self._loops = 0

    def code(self, part: Expression) -> str:
        """The code for the value of `part` at the output `i`."""
        if id(part) in self._known:
            return self._known[id(part)]
        if isinstance(part, Number):
            return repr(part.number).replace("inf", "np.inf").replace("nan", "np.nan")
        if isinstance(part, Symbol):
            return f"{part.name}[i]"
        assert isinstance(part, Call)
        operands = [self.code(each) for each in part.operands]
        if part.name == "where":
            return "({1} if {0} else {2})".format(*operands)
        if part.name in _ELEMENTWISE:
            return f"np.{part.name}({', '.join(operands)})"
        return self._across_outputs(part, *operands)

    def _across_outputs(self, part: Call, operand: str) -> str:
        start, combine = _ACROSS_OUTPUTS[part.name]
        self._loops += 1
        assert self._loops < ROOM
        name, kept = f"{part.name}{self._loops}", f"out[{self._loops} * count + i]"
        self.lines += [
            f"{name} = {start}",
            "for i in range(count):",
            f"    {kept} = {operand}",
            f"    {name} = {combine}({name}, {kept})",
        ]
        if part.name == "running_total":
            self.lines.append(f"    {kept} = {name}")
            self._known[id(part)] = kept
        else:
            self._known |= {id(part): name, id(part.operands[0]): kept}
        return self._known[id(part)]

"""A learning rule as a student is told it: all the formulas that a step by hand needs."""

from linclass_gui.explain.blocks import ERROR, RATE, Explanation, Formula
from linclass_gui.explain.formulas import error_formula
from linclass_gui.explain.linear import B, PlanesExplanation
from linclass_gui.explain.slope import DEFINITIONS

_FUNCTIONS = {
    "sigmoid": "sigmoid(score) = 1 ÷ (1 + exp(−score))",
    "softmax": "softmax(score) = exp(score) ÷ Σ exp(each class's score)",
}


def rule_lines(explanation: Explanation) -> list[Formula | str]:
    """The formulas from the sample to the new weights, in the order in which they are used."""
    if not isinstance(explanation, PlanesExplanation):
        return [*DEFINITIONS, explanation.formula]
    error, has_bias = error_formula(explanation.update.rule), explanation.settings.bias
    lines: list[Formula | str] = [
        f"score = w·{explanation.x.name}{' + b' if has_bias else ''}",
        Formula(ERROR, "=", error),
        *(meaning for name, meaning in _FUNCTIONS.items() if name in error.text()),
        explanation.formula,
    ]
    if explanation.shrink:
        lines.append(f"then {explanation.shrink}")
    if has_bias:
        lines.append(Formula(B, "←", B + RATE * ERROR))
    return lines

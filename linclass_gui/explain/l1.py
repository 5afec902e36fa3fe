"""The L1 penalty's part of a worked step: each weight moves towards 0, and stops there."""

import numpy as np

from linclass_gui.base.expressions import Number, Role, Symbol, call
from linclass_gui.base.numerals import agree, is_exact, operand, parse, places_apart
from linclass_gui.core.update import Update
from linclass_gui.explain.blocks import Explanation, Formula, Sum
from linclass_gui.explain.formulas import RATE, W

SHRINK = Formula(
    W, "←", call("sign", W) * call("maximum", call("absolute", W) - RATE * Symbol("L1"), 0)
)
IN_WORDS = "Then L1 moves each towards 0, and no further:"
PLACES = 3


def shrink_sum(step: Explanation, plane: int, j: int, updated: float) -> Sum:
    """The working from the weight `j` as the update left it to the new one."""
    update = step.update
    amount = Number(update.rate) * Number(update.learner.settings.l1)
    if updated < 0:
        working = call("minimum", Number(updated) + amount, 0)
    else:
        working = call("maximum", Number(updated) - amount, 0)
    new = update.after.weights[plane, j]
    return step.worked(Symbol(Role.WEIGHTS, j + 1), working, new, places_apart(updated, new))


def places_needed(update: Update, updated: np.ndarray) -> int:
    """The fewest places of the `updated` weights from which a calculator gets the new ones."""
    exact = _shrunk(update, updated, 17)
    choices = range(PLACES, 17)
    return next((n for n in choices if all(map(agree, _shrunk(update, updated, n), exact))), 17)


def in_brief(update: Update, updated: np.ndarray, letter: str) -> tuple[str, str]:
    """What L1 does, and “= the new weights”. A longer vector is left as its `letter`."""
    if len(updated) > 2:
        return _moves_by(update, PLACES), f"= new {letter}"
    places = places_needed(update, updated)
    new = _shrunk(update, updated, 17)
    shown = [operand(weight) for weight in new]
    sign = "=" if all(map(is_exact, new, shown)) else "≈"
    return _moves_by(update, places), f"{sign} ({', '.join(shown)})"


def _moves_by(update: Update, places: int) -> str:
    return f"L1 moves each {operand(update.rate * update.learner.settings.l1, places)} towards 0"


def _shrunk(update: Update, updated: np.ndarray, places: int) -> np.ndarray:
    """The new weights, as they come out of numbers that are shown with so many `places`."""
    amount = parse(operand(update.rate * update.learner.settings.l1, places))
    shown = np.array([parse(operand(weight, places)) for weight in updated])
    return shown - shown.clip(-amount, amount)

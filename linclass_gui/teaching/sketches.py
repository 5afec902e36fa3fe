"""Judge a point or a line that a student has drawn. Gaps are measured as shares of the plot."""

import numpy as np

from linclass_gui.core.geometry import Box, boundaries
from linclass_gui.files.view import View
from linclass_gui.runs.run import Run

# The ways in which a drawn line can be wrong, and what is said unless the lesson has its own words
SLIPS = {
    "unmoved": "That is about where the line is now, but it will move.",
    "backwards": "The line will move the other way.",
    "short": "That is the right way, but the line will go further.",
    "far": "That is the right way, but the line will not go so far.",
    "elsewhere": "The line will not lie there.",
}


def _in_shares(points: np.ndarray, box: Box) -> np.ndarray:
    return (points - [box.left, box.bottom]) / [box.right - box.left, box.top - box.bottom]


def gap(point: np.ndarray, other: np.ndarray, box: Box) -> float:
    return float(np.linalg.norm(_in_shares(point, box) - _in_shares(other, box)))


def way(point: np.ndarray, goal: np.ndarray, box: Box) -> str:
    across, up = _in_shares(goal, box) - _in_shares(point, box)
    if abs(across) > abs(up):
        return f"It lies further to the {'right' if across > 0 else 'left'}."
    return f"It lies {'higher' if up > 0 else 'lower'}."


def boundary_of(run: Run, view: View, box: Box) -> np.ndarray:
    """The ends (2, 2) of the run's one straight boundary in the `box`, or NaN if it has none."""
    if not run.model.is_linear:
        return np.full((2, 2), np.nan)
    found = boundaries(view.slice_of(run, run.model.deciding).flat, box)
    return found[0] if len(found) == 1 else np.full((2, 2), np.nan)


def _offsets(ends: np.ndarray, line: np.ndarray) -> np.ndarray:
    """How far each of two `ends` lies from the endless `line`, with a sign for its side."""
    x, y = line[1] - line[0]
    with np.errstate(invalid="ignore"):
        return (ends - line[0]) @ [-y, x] / np.hypot(x, y)


def slip_in(
    drawn: np.ndarray, old: np.ndarray, new: np.ndarray, box: Box, within: float
) -> str | None:
    """Which of the `SLIPS` a `drawn` line makes, if any, in foretelling a move to `new`."""
    drawn, old, new = (_in_shares(ends, box) for ends in (drawn, old, new))
    from_new, from_old, moved = (
        float(np.abs(_offsets(ends, line)).mean())
        for ends, line in ((new, drawn), (old, drawn), (new, old))
    )
    if from_new <= within and not (from_old < from_new and moved > within / 2):
        return None
    if from_old <= min(within, moved) / 2:
        return "unmoved"
    if np.isnan(moved) or min(from_new, from_old) > 1.5 * moved:
        return "elsewhere"
    if from_new > moved and from_new > from_old:
        return "backwards"
    return "far" if from_old > moved else "short"

"""A problem's plot: a grid, lettered points, its lines and a legend."""

import math
from collections.abc import Sequence
from string import ascii_uppercase as LETTERS

import numpy as np

from linclass_gui.base.numerals import round_number, short
from linclass_gui.core.geometry import Box, boundaries
from linclass_gui.core.model import Model
from linclass_gui.teaching.worksheets.parts import Diagram, Label, Place, Shape, Stroke, printable
from linclass_gui.teaching.worksheets.problem import Problem

LEFT, BOTTOM, SIDE = 17, 11, 72  # of the plot's square
LEGEND = LEFT + SIDE + 8
_GRID, _GREY, _BLACK = "#cccccc", "#666666", "#000000"
# A class's colour, and its shape: the corners, the angle of the first, and the radius.
_MARKERS = [
    ("#0072b2", 24, 0, 1.2),
    ("#e69f00", 4, 45, 1.5),
    ("#009e73", 3, 90, 1.6),
    ("#cc79a7", 4, 0, 1.6),
]

Marks = list[Stroke | Shape | Label]


def boundary_of(problem: Problem, model: Model) -> np.ndarray:
    """The ends (n, 2, 2) of those parts of a model's boundary that cross the plot."""
    across, up = _ticks(problem)
    ends = boundaries(model.centred, Box(across[0], across[-1], up[0], up[-1]))
    return ends[(ends[:, 0] != ends[:, 1]).any(axis=1)]


def plot(problem: Problem, symbols: Sequence[str], with_answer: bool) -> Diagram:
    data, (across, up) = problem.learner.data, _ticks(problem)

    def place(x: float, y: float) -> Place:
        right, high = np.interp(x, across[[0, -1]], [0, SIDE]), np.interp(y, up[[0, -1]], [0, SIDE])
        return LEFT + float(right), BOTTOM + float(high)

    marks: Marks = []
    for x in across:
        marks.append(Stroke(place(x, up[0]), place(x, up[-1]), _GRID if x else _GREY))
    for y in up:
        marks.append(Stroke(place(across[0], y), place(across[-1], y), _GRID if y else _GREY))
    every = 1 if max(len(short(x)) for x in across) * len(across) < 36 else 2
    marks += [Label(short(x), (place(x, 0)[0], BOTTOM - 3), room=9) for x in across[::every]]
    marks += [Label(short(y), (LEFT - 1.5, place(0, y)[1]), 1, 10) for y in up]
    first, second = (
        symbol if title in (symbol, "x₁", "x₂") else f"{symbol}: {printable(title)}"
        for symbol, title in zip(symbols, map(data.axis_title, (0, 1)), strict=True)
    )
    marks.append(Label(first, (LEFT + SIDE / 2, 3)))
    marks.append(Label(second, (2.5, BOTTOM + SIDE / 2), is_upright=True))

    legend = BOTTOM + SIDE - 2.0
    for label, name in enumerate(data.class_names):
        marks += [_marker(label, (LEGEND + 4, legend)), _entry(printable(name), legend)]
        legend -= 6
    lines = [("at the start", problem.updates[0].old_model, _GREY, True)]
    if with_answer:
        lines.append((f"after step {len(problem.rows)}", problem.last_model, _BLACK, False))
    for when, model, colour, is_dashed in lines:
        if len(ends := boundary_of(problem, model)):
            marks += [Stroke(place(*a), place(*b), colour, 0.5, is_dashed) for a, b in ends]
            marks.append(Stroke((LEGEND, legend), (LEGEND + 8, legend), colour, 0.5, is_dashed))
            marks.append(_entry(f"the boundary {when}", legend))
        else:
            marks.append(_entry(f"No boundary crosses the plot {when}.", legend))
        legend -= 6

    letters: dict[Place, list[str]] = {}  # Points may share a place.
    for row, (point, label) in enumerate(zip(data.X, data.y, strict=True)):
        marks.append(_marker(label, place(*point)))
        letters.setdefault(place(*point), []).append(LETTERS[row])
    return Diagram(BOTTOM + SIDE + 3, marks + _point_labels(letters))


def _ticks(problem: Problem) -> list[np.ndarray]:
    """The grid along each axis. It depends on the points alone, so it gives no answer away."""
    ticks = []
    for values in problem.learner.data.X.T:
        low, high = float(values.min()), float(values.max())
        is_whole = not (values % 1).any()
        if problem.learner.through_origin or (is_whole and np.abs(values).max() <= 12):
            low, high = min(low, 0), max(high, 0)
        size = high - low or abs(high) or 1
        gap = 1 if is_whole and size <= 12 else round_number(size / 4.5)
        first, last = math.ceil(low / gap - 1.3), math.floor(high / gap + 1.3)
        ticks.append(np.arange(first, last + 1) * gap)
    return ticks


def _point_labels(letters: dict[Place, list[str]]) -> Marks:
    """Each point's letter, at whichever corner is clearest of the others."""
    taken, labels = list(letters), Marks()
    for (x, y), names in letters.items():
        corners = [(x + dx, y + dy) for dy in (2.3, -2.3) for dx in (2.5, -2.5)]
        others = [each for each in taken if each != (x, y)]
        best = max(corners, key=lambda at: min([3.2, *(math.dist(at, each) for each in others)]))
        taken.append(best)
        anchor, inset = (0, -1) if best[0] > x else (1, 1)
        labels.append(Label(",".join(names), (best[0] + inset, best[1]), anchor))
    return labels


def _entry(text: str, height: float) -> Label:
    return Label(text, (LEGEND + 11, height), 0, 65)


def _marker(label: int, at: Place) -> Shape:
    colour, count, turn, radius = _MARKERS[label]
    angles = [math.radians(turn + 360 * corner / count) for corner in range(count)]
    corners = [(at[0] + radius * math.cos(a), at[1] + radius * math.sin(a)) for a in angles]
    return Shape(corners, colour)

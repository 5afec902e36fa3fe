"""A problem's picture: its lettered points and lines on a grid, or its network."""

import math
from collections.abc import Sequence
from itertools import chain, pairwise, product
from string import ascii_uppercase as LETTERS

import numpy as np

from linclass_gui.base.numerals import point, round_number, short, subscript
from linclass_gui.core.geometry import Box, boundaries
from linclass_gui.core.model import Model
from linclass_gui.data.dataset import Dataset
from linclass_gui.teaching.worksheets.parts import (
    WIDTH,
    Diagram,
    Label,
    Place,
    Shape,
    Stroke,
    printable,
)
from linclass_gui.teaching.worksheets.problem import PLACES, Problem

LEFT, BOTTOM, SIDE = 17, 11, 72  # of the plot's square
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


def ends_with_a_line(problem: Problem) -> bool:
    """Whether any line that the sheet asks for crosses the plot."""
    return bool(problem.start.hidden) or len(boundary_of(problem, problem.last_model)) > 0


def plot(problem: Problem, symbols: Sequence[str], with_answer: bool, is_narrow: bool) -> Diagram:
    """The legend stands beside the plot or, for a narrow screen, above it."""
    data, (across, up) = problem.learner.data, _ticks(problem)
    left, right, bottom, top = map(float, (across[0], across[-1], up[0], up[-1]))

    def place(x: float, y: float) -> Place:
        return LEFT + SIDE * (x - left) / (right - left), BOTTOM + SIDE * (y - bottom) / (
            top - bottom
        )

    marks: Marks = []
    for x in across:
        marks.append(Stroke(place(x, bottom), place(x, top), _GRID if x else _GREY))
    for y in up:
        marks.append(Stroke(place(left, y), place(right, y), _GRID if y else _GREY))
    every = 1 if max(len(short(x)) for x in across) * len(across) < 36 else 2
    marks += [Label(short(x), (place(x, 0)[0], BOTTOM - 3), room=9) for x in across[::every]]
    marks += [Label(short(y), (LEFT - 1.5, place(0, y)[1]), 1, 10) for y in up]
    first, second = (
        symbol if title in (symbol, "x₁", "x₂") else f"{symbol}: {printable(title)}"
        for symbol, title in zip(symbols, map(data.axis_title, (0, 1)), strict=True)
    )
    marks.append(Label(first, (LEFT + SIDE / 2, 3)))
    marks.append(Label(second, (2.5, BOTTOM + SIDE / 2), is_upright=True))

    # In a quiz each stage starts from other weights, so no one line belongs to them all.
    lines = [] if problem.is_quiz else [("at the start", problem.updates[0].old_model, _GREY, True)]
    if with_answer and lines:
        lines.append((f"after step {len(problem.updates)}", problem.last_model, _BLACK, False))
    height = BOTTOM + SIDE + 3 + is_narrow * 6 * (len(data.class_names) + len(lines))
    x, y = LEFT if is_narrow else LEFT + SIDE + 8, height - (3 if is_narrow else 5)
    sentences = [f"A plot of {first} across and {second} up."]
    for label, name in enumerate(map(printable, data.class_names)):
        marks += [_marker(label, (x + 4, y)), Label(name, (x + 11, y), 0, 65)]
        points = [lettered(data, row) for row in np.flatnonzero(data.y == label).tolist()]
        sentences.append(f"Class “{name}” has {', '.join(points) or 'no points'}.")
        y -= 6
    for when, model, colour, is_dashed in lines:
        entry = f"No boundary crosses the plot {when}."
        if len(ends := boundary_of(problem, model)):
            marks += [Stroke(place(*a), place(*b), colour, 0.5, is_dashed) for a, b in ends]
            marks.append(Stroke((x, y), (x + 8, y), colour, 0.5, is_dashed))
            entry = f"the boundary {when}"
        marks.append(Label(entry, (x + 11, y), 0, 65))
        course = ", and ".join(f"from {point(a, 2)} to {point(b, 2)}" for a, b in ends.round(9))
        sentences.append(f"The boundary {when} runs {course}." if course else entry)
        y -= 6

    letters: dict[Place, list[str]] = {}  # Points may share a place.
    for row, (features, label) in enumerate(zip(data.X.tolist(), data.y, strict=True)):
        marks.append(_marker(label, place(*features)))
        letters.setdefault(place(*features), []).append(LETTERS[row])
    width = LEFT + SIDE + 5 if is_narrow else WIDTH
    return Diagram(height, marks + _point_labels(letters), width, " ".join(sentences))


def lettered(data: Dataset, row: int) -> str:
    """A point with its letter, such as "B (2, −1)"."""
    return f"{LETTERS[row]} {point(data.X[row], PLACES)}"


def network_diagram(layers: Sequence[Sequence[str]], weights: str) -> Diagram:
    """The inputs, hidden units and outputs, with the name of the weight on each link."""
    height, radius = 17 * max(map(len, layers)), 6
    places = [
        [(8 + 39 * layer, height * (1 - (unit + 0.5) / len(names))) for unit in range(len(names))]
        for layer, names in enumerate(layers)
    ]
    marks: Marks = []
    for sources, units in pairwise(places):
        for (number, source), unit in product(enumerate(sources, 1), units):
            x, y = np.add(source, 0.7 * np.subtract(unit, source)).tolist()
            marks.append(Stroke(source, unit, _GREY))
            marks.append(Shape(_corners((x, y), 24, 0, 2.6), "#ffffff"))
            marks.append(Label(subscript(weights, number), (x, y), room=6))
    for name, at in zip(chain(*layers), chain(*places), strict=True):
        marks += [Shape(_corners(at, 36, 0, radius), "#dbe9f4"), Label(name, at, room=11)]
    inputs, hidden, outputs = (", ".join(names) for names in layers)
    description = (
        f"A network. Each input ({inputs}) feeds each hidden unit ({hidden}), "
        f"and each of those feeds each output ({outputs})."
    )
    return Diagram(height, marks, 94, description)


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


def _marker(label: int, at: Place) -> Shape:
    colour, count, turn, radius = _MARKERS[label]
    return Shape(_corners(at, count, turn, radius), colour)


def _corners(at: Place, count: int, turn: float, radius: float) -> list[Place]:
    """Those of a regular polygon, whose first lies `turn` degrees round from the right."""
    angles = [math.radians(turn + 360 * corner / count) for corner in range(count)]
    return [(at[0] + radius * math.cos(a), at[1] + radius * math.sin(a)) for a in angles]

"""The kinds of question that a lesson's page can ask, and how each is marked."""

import re
from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from linclass_gui.base.checks import number, one_of, whole_number
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import parse, percent, point, short
from linclass_gui.base.progress import Progress
from linclass_gui.base.start import numbers_in
from linclass_gui.core.geometry import Box, boundaries
from linclass_gui.files.opening import Opened
from linclass_gui.files.view import View
from linclass_gui.runs.metrics import score
from linclass_gui.runs.preparing import check_trainable
from linclass_gui.runs.run import Run
from linclass_gui.teaching.live_numbers import LIVE_NUMBERS, State, value_of

Values = dict[str, Any]
MOST_CHOICES = 8
MOST_STEPS = 1_000_000  # that a page trains for before it is shown
# The ways in which a drawn line can be wrong, and what is said unless the lesson has its own words
LINE_SLIPS = {
    "unmoved": "That is about where the line is now, but it will move.",
    "backwards": "The line will move the other way.",
    "short": "That is the right way, but the line will go further.",
    "far": "That is the right way, but the line will not go so far.",
    "elsewhere": "The line will not lie there.",
}


class Reply(NamedTuple):
    is_right: bool
    text: str  # Markdown


def _text(values: Values, key: str, default: str | None = None) -> str:
    if not isinstance(text := values.get(key, default), str):
        raise LinclassError(f"“{key}” must be there, as text in quotes.")
    return text


def _tables(values: Values, key: str, keys: tuple[str, ...]) -> list[Values]:
    tables = values.get(key, [])
    if not isinstance(tables, list) or not all(isinstance(each, dict) for each in tables):
        raise LinclassError(f"“{key}” must be a list of tables, with the keys {', '.join(keys)}.")
    for name in (name for table in tables for name in table):
        one_of(f"key of “{key}”", name, keys)
    return tables


def trained_for_page(run: Run, step: int, progress: Progress) -> Run:
    """The run at `step`. One beyond the limit is refused before any training."""
    if step > MOST_STEPS:
        raise LinclassError(f"That is step {step:,}, and a page trains up to {MOST_STEPS:,}.")
    if step:
        check_trainable(run.learner)
    return run.trained_to(step, progress)


class Question(ABC):
    """What all kinds share. Each reads its own keys from the page's `ask` table."""

    keys: ClassVar[tuple[str, ...]]  # its own, of which the first gives the answer
    form: ClassVar[str] = ""  # what to type in its box, if it has one
    solution = "The plot shows the answer."  # for a student who gives up

    def __init__(self, values: Values) -> None:
        for name in values:
            one_of("key", name, ("question", "hint", "right", *self.keys))
        self.text, self.hint = _text(values, "question"), _text(values, "hint", "")
        self.right = _text(values, "right", "")  # why the right answer is right
        self.replies: list[str] = []  # to particular wrong answers
        self.choices: list[str] = []  # to pick from, if it has any

    @property
    def texts(self) -> list[str]:
        """All of its Markdown."""
        return [self.text, self.hint, self.right, *self.replies, *self.choices]

    def prepare(self, opened: Opened, progress: Progress) -> None:  # noqa: B027
        """Work out whatever depends on the page's set-up."""

    def read(self, text: str) -> Any:
        """The answer that was typed as `text`. Raises a LinclassError if it is not one."""
        raise LinclassError("This task is done in the window, and marks itself.")

    def written(self, answer: Any) -> str:
        """An answer as it would be typed, which is how the student's record keeps it."""
        return ""

    def mark(self, answer: Any) -> Reply:
        """Whether an answer is right, and what to say to it."""
        feedback = self._feedback(answer)
        return Reply(feedback is None, self.right if feedback is None else feedback)

    @abstractmethod
    def _feedback(self, answer: Any) -> str | None:
        """What to say to a wrong answer, or None if it is right."""

    def _read_slips(self, values: Values, key: str) -> list[Any]:
        """Read the usual wrong answers that the author foresaw, and keep the reply to each."""
        slips = _tables(values, "slips", (key, "says"))
        self.replies = [_text(slip, "says") for slip in slips]
        return [slip[key] for slip in slips]

    def _reply_to(self, matches: list[bool], otherwise: str) -> str:
        return self.replies[matches.index(True)] if any(matches) else otherwise


class ChoiceQuestion(Question):
    """Pick one of a few choices."""

    keys = ("choices",)

    def __init__(self, values: Values) -> None:
        super().__init__(values)
        choices = _tables(values, "choices", ("text", "right", "says"))
        whole_number("number of choices", len(choices), 2, MOST_CHOICES)
        self.choices = [_text(choice, "text") for choice in choices]
        self.replies = [_text(choice, "says", "") for choice in choices]
        if not all(isinstance(choice.get("right", False), bool) for choice in choices):
            raise LinclassError("A choice's “right” must be true or false, with no quotes.")
        self.rights = [index for index, each in enumerate(choices) if each.get("right")]
        if not self.rights:
            raise LinclassError("One of the choices needs right = true.")
        self.solution = f"The answer: {self.choices[self.rights[0]].rstrip('.')}."

    def read(self, text: str) -> int:
        names = [self.written(index) for index in range(len(self.choices))]
        return names.index(one_of("choice", text, names))

    def written(self, answer: int) -> str:
        return f"choice {answer + 1}"

    def mark(self, answer: int) -> Reply:
        reply = super().mark(answer)
        if reply.is_right:
            return Reply(True, f"{self.replies[answer]} {reply.text}".strip())
        return reply

    def _feedback(self, answer: int) -> str | None:
        return None if answer in self.rights else self.replies[answer] or "Not that one."


class NumberQuestion(Question):
    """Type a number."""

    keys = ("number", "within", "slips")
    form = "a number"

    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.number = number("answer", values["number"])
        self.within = number("tolerance", values.get("within", 0.01 * abs(self.number)), 0)
        self.slips = [number("slip", slip) for slip in self._read_slips(values, "number")]
        if any(self._is_near(slip, self.number) for slip in self.slips):
            raise LinclassError("One of the slips would count as the right answer.")
        self.solution = f"The answer is {short(self.number)}."

    def read(self, text: str) -> float:
        if not text:
            raise LinclassError("Type a number first.")
        return parse(text, comma_is_decimal=abs(self.number) < 1000)

    def written(self, answer: float) -> str:
        return short(answer)

    def _is_near(self, answer: float, value: float) -> bool:
        return abs(answer - value) <= self.within + 1e-12 * max(1.0, abs(value))

    def _feedback(self, answer: float) -> str | None:
        if self._is_near(answer, self.number):
            return None
        otherwise = f"That is too {'high' if answer > self.number else 'low'}."
        if self._is_near(-answer, self.number):
            otherwise = "The size is right, but not the sign."
        return self._reply_to([self._is_near(answer, slip) for slip in self.slips], otherwise)


class GoalQuestion(Question):
    """Bring some live numbers to given values, or into ranges [low, high]."""

    keys = ("goal", "slips")

    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.goal = self._ranges(values["goal"])
        self.slips = [self._ranges(slip) for slip in self._read_slips(values, "when")]
        self._at_first: list[float] = []  # the slips' live numbers as the page opens

    @staticmethod
    def _ranges(values: Values) -> dict[str, tuple[float, float]]:
        if not isinstance(values, dict) or not values:
            raise LinclassError("Name live numbers and their values, as in { mistakes = 0 }.")
        ranges = {}
        for name, wanted in values.items():
            low, high = map(float, wanted if isinstance(wanted, list) else (wanted, wanted))
            if not low <= high:
                raise LinclassError(f"The range of “{name}” must go from low to high.")
            if (
                LIVE_NUMBERS[one_of("live number", name, LIVE_NUMBERS)].written is percent
                and low > 1
            ):
                raise LinclassError(f"“{name}” is a share from 0 to 1, such as 0.95.")
            ranges[name] = low, high
        return ranges

    def prepare(self, opened: Opened, progress: Progress) -> None:
        run = opened.experiment.run
        state = State(run, score(run.learner, run.model, run.steps), opened.view)
        if self._holds(self.goal, state):
            raise LinclassError("The goal is already met when the page opens.")
        self._at_first = self._watched(state)

    def _watched(self, state: State) -> list[float]:
        return [value_of(name, state) for slip in self.slips for name in slip]

    @staticmethod
    def _holds(ranges: dict[str, tuple[float, float]], state: State) -> bool:
        return all(
            low - 1e-9 <= value_of(n, state) <= high + 1e-9 for n, (low, high) in ranges.items()
        )

    def _feedback(self, answer: State) -> str | None:
        if self._holds(self.goal, answer):
            return None
        if np.array_equal(self._watched(answer), self._at_first, equal_nan=True):
            return ""  # How the page opens is no slip of the student's.
        return self._reply_to([self._holds(slip, answer) for slip in self.slips], "")


class DrawingQuestion(Question):
    """A question that is answered on the plot, by the two ends (2, 2) of a drag, or typed."""

    @staticmethod
    def _coordinates(text: str, count: int, otherwise: str) -> np.ndarray:
        """The `count` points (count, 2) in the likes of "(0, 0), (4, 12.6)"."""
        numbers = [each for part in re.split(r"[()]", text) for each in numbers_in(part)]
        if len(numbers) != 2 * count:
            raise LinclassError(otherwise)
        return np.reshape(numbers, (count, 2))

    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self.within = number("tolerance", values.get("within", 0.06), 0, 1)  # of the plot's size
        self.box = Box(0, 1, 0, 1)

    def prepare(self, opened: Opened, progress: Progress) -> None:
        run, view = opened.experiment.run, opened.view
        if view.name != "plane":
            raise LinclassError("A drawing is made in the Plane view.")
        self.box = view.box or Box.around(run.examples.shown.X[:, list(view.axes)])


class PointQuestion(DrawingQuestion):
    """Click a place on the plot."""

    keys = ("point", "within", "slips")
    form = "click, or type (x, y)"

    def __init__(self, values: Values) -> None:
        super().__init__(values)
        places = [values["point"], *self._read_slips(values, "point")]
        self.place, *self.slips = (np.array([number("x", x), number("y", y)]) for x, y in places)
        self.solution = f"The answer is {point(self.place)}."

    def read(self, text: str) -> np.ndarray:
        how = "Click the plot, or type a point such as (2, 3)."
        return self._coordinates(text, 1, how).repeat(2, axis=0)

    def written(self, answer: np.ndarray) -> str:
        return point(answer[1])

    def prepare(self, opened: Opened, progress: Progress) -> None:
        super().prepare(opened, progress)
        if not self.box.contains(self.place):
            raise LinclassError("The point lies outside the plot. Give the view a larger box.")

    def _feedback(self, answer: np.ndarray) -> str | None:
        near = [
            _distance(answer[1], at, self.box) <= self.within for at in (self.place, *self.slips)
        ]
        return (
            None
            if near[0]
            else self._reply_to(near[1:], _direction_hint(answer[1], self.place, self.box))
        )


class LineQuestion(DrawingQuestion):
    """Draw where the boundary will be after so many more steps, or at the "end"."""

    keys = ("line", "within", "slips")
    form = "drag, or (x, y), (x, y)"

    def __init__(self, values: Values) -> None:
        super().__init__(values)
        self._steps = values["line"]
        if self._steps != "end":
            whole_number("number of steps ahead", self._steps, 1, MOST_STEPS)
        self.slips = [one_of("slip", slip, LINE_SLIPS) for slip in self._read_slips(values, "when")]
        self.step, self.old, self.new = 0, np.zeros((2, 2)), np.zeros((2, 2))

    def prepare(self, opened: Opened, progress: Progress) -> None:
        super().prepare(opened, progress)
        run = opened.experiment.run
        self.step = run.planned_steps if self._steps == "end" else run.steps + self._steps
        self.old = _boundary_of(run, opened.view, self.box)
        later = trained_for_page(run, self.step, progress)
        self.new = _boundary_of(later, opened.view, self.box)
        if np.isnan(self.new).any():
            raise LinclassError("By then there must be one straight boundary, within the plot.")
        self.solution = f"The line passes through {self.written(self.new)}."

    def read(self, text: str) -> np.ndarray:
        how = "Drag across the plot, or type two points of the line, such as (0, 1), (2, 3)."
        ends = self._coordinates(text, 2, how)
        if (ends[0] == ends[1]).all():
            raise LinclassError(how)
        return ends

    def written(self, answer: np.ndarray) -> str:
        return ", ".join(map(point, answer))

    def _feedback(self, answer: np.ndarray) -> str | None:
        slip = _slip_in(answer, self.old, self.new, self.box, self.within)
        return slip and self._reply_to([slip == each for each in self.slips], LINE_SLIPS[slip])


KINDS: dict[str, type[Question]] = {
    kind.keys[0]: kind
    for kind in (ChoiceQuestion, NumberQuestion, GoalQuestion, PointQuestion, LineQuestion)
}


def read_question(values: Values) -> Question:
    kinds = [kind for key, kind in KINDS.items() if key in values]
    if len(kinds) != 1:
        raise LinclassError(f"A question needs just one of the keys {', '.join(KINDS)}.")
    return kinds[0](values)


# Marking drawings. Distances are shares of the plot's size.


def _in_shares(points: np.ndarray, box: Box) -> np.ndarray:
    return (points - [box.left, box.bottom]) / [box.right - box.left, box.top - box.bottom]


def _distance(point: np.ndarray, other: np.ndarray, box: Box) -> float:
    return float(np.linalg.norm(_in_shares(point, box) - _in_shares(other, box)))


def _direction_hint(point: np.ndarray, goal: np.ndarray, box: Box) -> str:
    across, up = _in_shares(goal, box) - _in_shares(point, box)
    if abs(across) > abs(up):
        return f"It lies further to the {'right' if across > 0 else 'left'}."
    return f"It lies {'higher' if up > 0 else 'lower'}."


def _boundary_of(run: Run, view: View, box: Box) -> np.ndarray:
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


def _slip_in(
    drawn: np.ndarray, old: np.ndarray, new: np.ndarray, box: Box, within: float
) -> str | None:
    """The key of LINE_SLIPS that fits a `drawn` line, or None if it is near enough to `new`."""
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

"""A step worked out: a plain sentence, then the rule's formula with this step's numbers in it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linclass_gui.learning.trainer import Update
from linclass_gui.numerals import counted, fixed, is_exact, operand, point, signed_sum, subscript
from linclass_gui.settings import RULES

MOST_TABLE_ROWS = 5


@dataclass(frozen=True)
class Sum:
    """One line of working, such as  w₁ = 0.5 + 0.1 × 1 × 3 = 0.8."""

    name: str
    working: str
    value: float
    result: str  # the value as shown, after "=", or after "≈" where anything was rounded

    @classmethod
    def of(cls, name: str, form: str, operands: list[float], value: float, places: int) -> "Sum":
        """`form` has a {} for each operand."""
        numbers = [float(number) for number in (*operands, value)]
        *shown, result = texts = [operand(number, places) for number in numbers]
        sign = "=" if all(map(is_exact, numbers, texts)) else "≈"
        working = form.format(*shown).replace("− −", "+ ")
        return cls(name, signed_sum([working]), float(value), f"{sign} {result}")


@dataclass(frozen=True)
class Table:
    header: list[str]
    classes: list[int]  # that each row is about
    rows: list[list[str]]


Block = str | Sum | Table


class Explanation(ABC):
    """The working of one step. `str` gives all of it; the window shows one plane at a time."""

    def __init__(self, update: Update, confidence: str) -> None:
        self.update, self.confidence = update, confidence
        self.segment, self.data = update.segment, update.segment.data
        self.settings = update.segment.settings
        self.labels = self.data.y[update.rows]
        self.is_batch = len(update.rows) > 1

    @property
    def title(self) -> str:
        return f"Step {self.update.after.step:,}"

    @property
    def sample(self) -> str:
        if self.is_batch:
            return f"a batch of {len(self.labels):,}"
        x, row = self.data.X[self.update.rows[0]], self.update.rows[0]
        return f"x = {point(x)}" if len(x) <= 4 else f"row {row + 1:,}"

    @property
    def focus(self) -> int:
        """The plane with the most to show: the sample's own, unless only others moved."""
        errors = np.abs(self.update.errors[0])
        own = min(int(self.labels[0]), len(errors) - 1)
        return own if errors[own] or not errors.any() else int(errors.argmax())

    @property
    @abstractmethod
    def sentence(self) -> str: ...

    @property
    @abstractmethod
    def formula(self) -> str: ...

    @abstractmethod
    def lead_up(self, plane: int, most: int) -> list[Block]:
        """From the sample to its error. No more than `most` features are spelt out."""

    @abstractmethod
    def changes(self, plane: int, most: int) -> list[Block]:
        """From the old weights to the new."""

    def blocks(self) -> list[Block]:
        """The whole working, for every plane that a page can hold."""
        planes, most = self.segment.plane_classes, 30
        blocks = [f"{self.title}: {self.sample}", self.sentence, *self.lead_up(self.focus, most)]
        blocks.append(self.formula)
        for plane in self._notable_planes(10):
            if len(planes) > 1:
                blocks.append(f"For {self.data.class_names[planes[plane]]}:")
            blocks += self.changes(plane, most)
        return blocks

    def __str__(self) -> str:
        return "\n".join(line for block in self.blocks() for line in self._lines(block))

    __repr__ = __str__

    def _notable_planes(self, most: int) -> list[int]:
        sizes = np.abs(self.update.errors).sum(axis=0)
        return sorted(np.argsort(-sizes, kind="stable")[:most].tolist())

    def _lines(self, block: Block) -> list[str]:
        if isinstance(block, str):
            return [block]
        if isinstance(block, Sum):
            return [f"  {block.name} = {block.working} {block.result}"]
        names = ["", *(self.data.class_names[index] for index in block.classes)]
        width = max(map(len, names))
        return [
            f"  {name:<{width}}" + "".join(f"{cell:>12}" for cell in cells)
            for name, cells in zip(names, [block.header, *block.rows], strict=True)
        ]


class SlopeExplanation(Explanation):
    PLACES = 5

    @property
    def sentence(self) -> str:
        if self.is_batch:
            return "m moves by the mean of what the points of this batch ask for."
        x, name = self.data.X[self.update.rows[0], 0], self.data.class_names[self.labels[0]]
        if x == 0:
            return f"This {name} is skipped: at x = 0 every slope predicts 0, and Δm divides by x."
        if not self.update.changed:
            return f"The line already meets this {name}'s target, so m stays as it is."
        side, way = ("below", "up") if self.update.errors[0, 0] * x > 0 else ("above", "down")
        return f"The line passes {side} this {name}'s target, so it turns {way} towards it."

    @property
    def formula(self) -> str:
        return "m ← m + rate × " + ("mean(error ÷ x)" if self.is_batch else "error ÷ x")

    @cached_property
    def targets(self) -> np.ndarray:
        return self.data.X[self.update.rows, 1] + self.segment.offsets[self.labels]

    def lead_up(self, plane: int, most: int) -> list[Block]:
        predictions, targets = self.update.scores[:, 0], self.targets
        if self.is_batch:
            figures = np.column_stack([predictions, targets, self.update.errors[:, 0]])
            rows = [[fixed(value) for value in row] for row in figures[:MOST_TABLE_ROWS]]
            table = Table(["m × x", "target", "error ÷ x"], self.labels[: len(rows)].tolist(), rows)
            return [table, *_more(len(figures) - len(rows), "point")]
        (x, y), m = self.data.X[self.update.rows[0]], self.update.before.weights[0, 0]
        offset, guess, target = self.segment.offsets[self.labels[0]], predictions[0], targets[0]
        return [
            "prediction = m × x,  error = target − prediction",
            Sum.of("prediction", "{} × {}", [m, x], guess, self.PLACES),
            *([Sum.of("target", "{} + {}", [y, offset], target, self.PLACES)] if offset else []),
            Sum.of("error", "{} − {}", [target, guess], target - guess, self.PLACES),
        ]

    def changes(self, plane: int, most: int) -> list[Block]:
        old, new = self.update.before.weights[0, 0], self.update.after.weights[0, 0]
        x, rate = self.data.X[self.update.rows[0], 0], self.settings.lr
        if self.is_batch:
            form, operands = "{} + {} × {}", [old, rate, self.update.errors.mean()]
        elif x == 0:
            form, operands = "{} + 0", [old]
        else:
            error = self.targets[0] - self.update.scores[0, 0]
            form, operands = "{} + {} × {} ÷ {}", [old, rate, error, x]
        return [Sum.of("m", form, operands, new, self.PLACES)]


class PlaneExplanation(Explanation):
    PLACES = 3

    @property
    def sentence(self) -> str:
        update, names = self.update, self.data.class_names
        if self.is_batch:
            wrong = update.mistakes(self.confidence)
            end = "The weights move by the mean of their updates."
            start = f"The model got {wrong:,} of these {len(self.labels):,} points wrong."
            return f"{start} {end if update.changed else 'Nothing changes.'}"
        own, guess = self.labels[0], update.predicted(self.confidence)[0]
        subject = f"This {names[own]} {'image' if self.data.image_shape else 'point'}"
        if update.changed and not update.scores.any():
            return f"{subject} scored exactly 0, which counts as a mistake, so the weights move."
        if guess != own:
            return f"{subject} was taken for {names[guess]}, so the boundary moves to win it over."
        if not update.errors.any() and update.changed:
            return f"{subject} was right and has no error, so L2 alone shrinks the weights."
        if not update.changed:
            return f"{subject} was right, so nothing changes."
        if self._gives_probability and np.abs(update.errors).max() < 5e-4:
            return f"{subject} was right, and all but certain, so the weights barely move."
        reason = {
            "perceptron": "not on the proper side of every line",
            "hinge": "not by the whole margin",
            "delta": "its score missed the target",
        }.get(self.settings.rule, "not with certainty")
        return f"{subject} was right, but {reason}, so the weights still move."

    @property
    def formula(self) -> str:
        pull = f"error × {self._input}"
        old = "(1 − rate × L2) × w" if self.settings.l2 else "w"
        return f"w ← {old} + rate × {f'mean({pull})' if self.is_batch else pull}"

    @cached_property
    def inputs(self) -> np.ndarray:
        """The first sample, in training units."""
        return self.segment.scaling.apply(self.data.X[self.update.rows[0]])

    def lead_up(self, plane: int, most: int) -> list[Block]:
        error_formula = RULES[self.settings.rule].error
        if self.is_batch:
            count = min(len(self.labels), MOST_TABLE_ROWS)
            rows = [self._figures(sample, plane) for sample in range(count)]
            table = Table(self._header, self.labels[:count].tolist(), rows)
            scaled = ["x′ = (x − mean) ÷ spread"] if self.segment.is_scaled else []
            return [*scaled, error_formula, table, *_more(len(self.labels) - count, "point")]
        planes = self._notable_planes(MOST_TABLE_ROWS)
        classes = [self.segment.plane_classes[index] for index in planes]
        table = Table(self._header, classes, [self._figures(0, index) for index in planes])
        hidden = _more(len(self.segment.plane_classes) - len(planes), "class", "classes")
        return [*self._scaling(most), *self._score(plane, most), error_formula, table, *hidden]

    def changes(self, plane: int, most: int) -> list[Block]:
        before, after = self.update.before, self.update.after
        rate, l2, error = self.settings.lr, self.settings.l2, self.update.errors[:, plane].mean()
        kept = [1 - rate * l2] if l2 else []
        features = self._features(plane, most)
        sums: list[Block] = []
        for j in features:
            mean_pull = self.update.pull[plane, j] / len(self.labels)
            pull = [mean_pull] if self.is_batch else [error, self.inputs[j]]
            form = "{} × " * len(kept) + "{} + {}" + " × {}" * len(pull)
            operands = [*kept, before.weights[plane, j], rate, *pull]
            new = after.weights[plane, j]
            sums.append(Sum.of(subscript("w", j + 1), form, operands, new, self.PLACES))
        operands = [before.bias[plane], rate, error]
        sums.append(Sum.of("b", "{} + {} × {}", operands, after.bias[plane], self.PLACES))
        if hidden := len(self.inputs) - len(features):
            sums.append(f"These changed most; {counted(hidden, 'other weight')} likewise.")
        return sums

    @property
    def _input(self) -> str:
        return "x′" if self.segment.is_scaled else "x"

    @property
    def _gives_probability(self) -> bool:
        return RULES[self.settings.rule].gives_probability

    @property
    def _header(self) -> list[str]:
        return ["score z", *(["p", "target"] if self._gives_probability else ["target t"]), "error"]

    def _figures(self, sample: int, plane: int) -> list[str]:
        z, error = self.update.scores[sample, plane], self.update.errors[sample, plane]
        own = int(self.labels[sample] == self.segment.plane_classes[plane])
        if self._gives_probability:
            return [fixed(z), fixed(own - error), str(own), fixed(error)]
        return [fixed(z), "+1" if own else "−1", fixed(error)]

    def _features(self, plane: int, most: int) -> list[int]:
        """Those whose weights get the largest pull, in their own order."""
        pull = self.update.pull[plane] if self.is_batch else self.inputs
        return sorted(np.argsort(-np.abs(pull), kind="stable")[:most].tolist())

    def _scaling(self, most: int) -> list[Block]:
        if not self.segment.is_scaled:
            return []
        x, scaling = self.data.X[self.update.rows[0]], self.segment.scaling
        blocks: list[Block] = ["Scaled for training: x′ = (x − mean) ÷ spread"]
        for j in self._features(0, most):
            operands = [x[j], scaling.centre[j], scaling.spread[j]]
            name = subscript("x′", j + 1)
            blocks.append(Sum.of(name, "({} − {}) ÷ {}", operands, self.inputs[j], self.PLACES))
        return blocks

    def _score(self, plane: int, most: int) -> list[Block]:
        if len(self.inputs) > most or (len(self.inputs) > 2 and most < 10):
            return []
        weights, bias = self.update.before.weights[plane], self.update.before.bias[plane]
        operands = [*np.column_stack([weights, self.inputs]).ravel(), bias]
        form = "{} × {} + " * len(weights) + "{}"
        return [Sum.of("z", form, operands, self.update.scores[0, plane], self.PLACES)]


def _more(count: int, noun: str, plural: str = "") -> list[str]:
    return [f"and {counted(count, f'more {noun}', plural and f'more {plural}')}"] if count else []


def explain(update: Update, confidence: str) -> Explanation:
    return (SlopeExplanation if update.segment.is_slope else PlaneExplanation)(update, confidence)

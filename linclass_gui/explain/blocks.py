"""The parts of a worked step: sentences, formulas, sums and tables."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

import numpy as np

from linclass_gui.base.expressions import Count, Expression, Number, Symbol
from linclass_gui.base.notation import WORDS, Column, Notation
from linclass_gui.base.numerals import agree, counted, is_exact, operand, point
from linclass_gui.core.update import Update
from linclass_gui.data.names import called
from linclass_gui.explain.formulas import RATE

MOST_TABLE_ROWS = 5
MOST_ON_A_PAGE = 30  # features that the whole working spells out
_MATHS = 'style="margin: 0.2em 0 0.2em 1em; font-family: Cambria, serif"'


class Formula(NamedTuple):
    """A line in symbols, such as  w ← w + rate × error × x."""

    left: Expression
    sign: str  # "=" or "←"
    right: Expression

    def written_in(self, notation: Notation) -> "Formula":
        return Formula(notation.write(self.left), self.sign, notation.write(self.right))

    def __str__(self) -> str:
        return f"{self.left.text()} {self.sign} {self.right.text()}"


DECAY = Formula(RATE, "=", Symbol("first rate") / Symbol("step") ** Symbol("decay"))


@dataclass(frozen=True, eq=False)
class Sum:
    """A line in numbers, such as  w₁ = 0.5 + 0.1 × 1 × 3 = 0.8."""

    formula: Formula
    value: float
    result: str  # the value as shown, after "=", or after "≈" where anything was rounded
    digits: int = 6  # of the numbers in `working`

    @classmethod
    def of(cls, left: Expression, working: Expression, value: float, places: int = 3) -> "Sum":
        """A sum written with the fewest digits from which a calculator gets the result shown."""
        with np.errstate(all="ignore"):
            full = float(working.value())
            if value == 0 and working.value(10) == 0:  # It cancels on paper.
                full = 0.0
            shown = operand(full, places)

            def is_enough(digits: int) -> bool:  # A result such as 1.2345 may round either way.
                found = working.value(digits)
                return math.isclose(found, full, rel_tol=1e-13) or agree(found, full, places)

            digits = next(filter(is_enough, range(places + 1, 17)), 17)
            exact = is_exact(full, shown) and is_exact(working.value(digits), shown)
        result, formula = f"{'=' if exact else '≈'} {shown}", Formula(left, "=", working)
        return cls(formula, float(value), result, digits)

    def __str__(self) -> str:
        return f"{self.name} = {self.working} {self.result}"

    @property
    def name(self) -> str:
        return self.formula.left.text()

    @property
    def working(self) -> str:
        return self.formula.right.text(self.digits)


@dataclass(frozen=True)
class ClassTable:
    header: list[str]
    classes: list[int]  # the class that each row is about
    rows: list[list[str]]

    def with_names(self, class_names: Sequence[str]) -> list[list[str]]:
        """The header and then the rows, each after the name of its class."""
        pairs = zip(self.classes, self.rows, strict=True)
        return [["", *self.header], *([class_names[own], *row] for own, row in pairs)]


Block = str | Formula | Sum | ClassTable


class Gap(NamedTuple):
    """How far a line passes from the height that it should have at `x`."""

    x: float
    prediction: float
    target: float


class Move(NamedTuple):
    """One plane's update as vectors, in training units. Without a penalty, old + update = new."""

    old: np.ndarray
    update: np.ndarray
    new: np.ndarray


class Explanation(ABC):
    """The working of one step. `str` gives all of it; the window shows one plane at a time."""

    gap: Gap | None = None  # where the error is a height that the plot can show
    link: int | None = None  # the one input whose weight is worked out, if one is chosen

    def __init__(
        self, update: Update, confidence: str, notation: Notation = WORDS, as_gradient: bool = False
    ) -> None:
        self.update, self.confidence, self.notation = update, confidence, notation
        self.as_gradient = as_gradient  # w − rate × ∇L, in place of w + rate × error × x
        self.learner = learner = update.learner
        self.data, self.settings, self.rule = learner.data, learner.settings, learner.rule
        self.labels = self.data.y[update.rows]
        self.is_batch = len(update.rows) > 1

    def written(self, left: Expression, sign: str, right: Expression) -> Formula:
        """A line in symbols, with the notation's letters."""
        return Formula(left, sign, right).written_in(self.notation)

    def worked(self, left: Expression, working: Expression, value: float, places: int = 3) -> Sum:
        """A line in numbers, with the notation's letter on its left."""
        return Sum.of(self.notation.write(left), working, value, places)

    @property
    def columns(self) -> list[Column]:
        """The parameters that a step can change, as the notation shows them."""
        return self.notation.columns(self.learner.symbols)

    @property
    def outputs(self) -> np.ndarray:
        """What the rule made of the scores in this step, (samples, outputs)."""
        return self.update.scores

    @property
    def title(self) -> str:
        return f"Step {self.update.step:,}"

    @property
    def sample(self) -> str:
        if self.is_batch:
            return f"a batch of {len(self.labels):,}"
        x, row = self.data.X[self.update.rows[0]], self.update.rows[0]
        return f"{self.notation.input} = {point(x)}" if len(x) <= 4 else f"row {row + 1:,}"

    @property
    def focus(self) -> int:
        """The plane with the most to show: the sample's own, unless only others moved."""
        errors = np.abs(self.update.errors[0])
        own = min(int(self.labels[0]), len(errors) - 1)
        return own if errors[own] or not errors.any() else int(errors.argmax())

    @property
    def layers(self) -> list["Explanation"]:
        """This step for each hidden layer, whose units stand in for planes, and last this one."""
        return [self]

    def about(self, link: int | None) -> "Explanation":
        """The same working, for the weight of one input alone."""
        if link == self.link:
            return self
        narrowed = copy(self)
        narrowed.link = link
        return narrowed

    @property
    def owners(self) -> list[str]:
        """The name of each plane."""
        return [self.data.class_names[own] for own in self.learner.plane_classes]

    @property
    def input_names(self) -> list[str]:
        terms = self.update.old_model.feature_map.expansion.terms
        return [*self.data.feature_names, *(term.name for term in terms)]

    def move(self, plane: int) -> Move:
        update = self.update
        change = update.rate * update.negative_gradient[plane]
        return Move(update.before.weights[plane], change, update.after.weights[plane])

    def before_l1(self, plane: int) -> np.ndarray:
        """The weights once the update is added: the new ones, unless a `shrink` follows."""
        return self.update.after.weights[plane]

    @property
    def shrink(self) -> Formula | None:
        """What an L1 penalty does after the update, in symbols."""
        return None

    def score_in_brief(self) -> Sum | None:
        """The sum for the score, if it is short enough to check at a glance."""
        return None

    def bias_in_brief(self) -> Sum | None:
        """The sum for the new bias, if it is short enough to check at a glance."""
        return None

    def shrink_in_brief(self, plane: int) -> tuple[str, str] | None:
        """The `shrink` in numbers: what it does, and “= the new weights”."""
        return None

    @property
    def decayed_rate(self) -> Sum | None:
        """How this step's rate comes about, if the rate decays."""
        if not self.settings.decay:
            return None
        step = Count(self.update.step)
        working = Number(self.settings.lr) / step ** Number(self.settings.decay)
        return self.worked(RATE, working, self.update.rate)

    def rate_working(self) -> list[Block]:
        """The formula and the sum for a rate that decays; nothing for one that does not."""
        return [self.written(*DECAY), self.decayed_rate] if self.decayed_rate else []

    @property
    def direction(self) -> np.ndarray | None:
        """The sample in training units, where the update lies along it."""
        return None

    @abstractmethod
    def scoring(self, plane: int) -> str:
        """How the error came about, in plain words."""

    @abstractmethod
    def in_brief(self, plane: int) -> tuple[str, str, str]:
        """The formula's terms in numbers: what is kept, “+ the update”, and “= their sum”."""

    @abstractmethod
    def glossary(self, plane: int) -> str:
        """What the formula's letters stand for."""

    @property
    @abstractmethod
    def sentence(self) -> str:
        """What happened, in plain words."""

    @property
    @abstractmethod
    def formula(self) -> Formula:
        """The update, in symbols."""

    @abstractmethod
    def working_to_error(self, plane: int, most: int) -> list[Block]:
        """The working from the sample to its error, spelling out at most `most` features."""

    @abstractmethod
    def changes(self, plane: int, most: int) -> list[Block]:
        """The working from one plane's old weights to its new ones."""

    @abstractmethod
    def score_working(self, plane: int) -> Sum:
        """The working from the sample to one plane's score."""

    @abstractmethod
    def error_working(self, plane: int) -> Sequence[str | Sum]:
        """The working from that score to the plane's error."""

    @property
    def leading_formulas(self) -> list[Block]:
        """The lines that the update draws on: the gradient, and an optimiser's state."""
        return []

    @property
    def update_formulas(self) -> list[Block]:
        return [*self.leading_formulas, self.formula, *([self.shrink] if self.shrink else [])]

    def blocks(self) -> list[Block]:
        """The whole working, for every plane that a page can hold."""
        owners, most = self.owners, MOST_ON_A_PAGE
        blocks = [
            f"{self.title}: {self.sample}",
            self.sentence,
            *self.working_to_error(self.focus, most),
        ]
        blocks += self.update_formulas
        for plane in self.notable_planes(10):
            if len(owners) > 1:
                blocks.append(f"For {called(owners[plane])}:")
            blocks += self.changes(plane, most)
        return blocks

    def notable_planes(self, most: int) -> list[int]:
        """Up to `most` planes with the largest errors, in their own order."""
        sizes = np.abs(self.update.errors).sum(axis=0)
        return sorted(np.argsort(-sizes, kind="stable")[:most].tolist())

    def __str__(self) -> str:
        return "\n".join(line for block in self.blocks() for line in self._lines(block))

    __repr__ = __str__

    def _lines(self, block: Block) -> list[str]:
        if isinstance(block, Sum):
            return [f"  {block}"]
        if not isinstance(block, ClassTable):
            return [str(block)]
        rows = block.with_names(self.data.class_names)
        width = max(len(row[0]) for row in rows)
        return [f"  {name:<{width}}" + "".join(f"{c:>12}" for c in cells) for name, *cells in rows]

    def as_html(self) -> str:
        """The whole working as a part of a web page. It needs no script and no style sheet."""
        title, *blocks = self.blocks()
        parts = [f"<p><b>{_plain(str(title))}</b></p>", *map(self._html, blocks)]
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    _repr_html_ = as_html

    def _html(self, block: Block) -> str:
        if isinstance(block, Sum):
            working = _plain(f"{block.name} = {block.working}")
            return f"<div {_MATHS}>{working} <b>{_plain(block.result)}</b></div>"
        if isinstance(block, Formula):
            return f"<div {_MATHS}><i>{_plain(str(block))}</i></div>"
        if isinstance(block, str):
            return f'<p style="margin: 0.6em 0 0.2em">{_plain(block)}</p>'
        table = block.with_names(self.data.class_names)
        rows = ("".join(f"<td>{_plain(cell)}</td>" for cell in row) for row in table)
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        return f'<table cellpadding="4" style="margin-left: 1em; text-align: right">{body}</table>'


def _plain(text: str) -> str:
    """Text as HTML, in which a notebook cannot take two dollar signs for mathematics."""
    return escape(text).replace("$", "<span>$</span>")


def and_more(count: int, noun: str, plural: str = "") -> list[str]:
    """A line for what a table has left out, if anything."""
    return [f"and {counted(count, f'more {noun}', plural and f'more {plural}')}"] if count else []

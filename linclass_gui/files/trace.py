"""The table that exams ask for, with a row for each step, and the figures that go above it."""

import io
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from linclass_gui.analysis.mistake_bound import bound_holds, mistake_bound
from linclass_gui.base.expressions import Role, Symbol, number_as_latex
from linclass_gui.base.notation import WORDS, Notation, parameter_symbols
from linclass_gui.base.numerals import operand, short
from linclass_gui.core.layers import backward, forward
from linclass_gui.core.rules import SIGMOID_SQUARED
from linclass_gui.core.ties import scores_of
from linclass_gui.files.exports import write_csv
from linclass_gui.files.latex import escaped
from linclass_gui.runs.epochs import measures_at
from linclass_gui.runs.run import Run

MOST_STEPS = 1_000
MOST_INPUTS, MOST_UNITS = 12, 20  # of a layer; and in all the layers
MOST_EPOCHS = 20  # whose updates are listed

Cell = int | str | float | None  # a step, a unit's name, a number, or nothing


def reason_disabled(run: Run) -> str | None:
    sizes = run.learner.sizes
    if max(sizes[:-1]) > MOST_INPUTS or sum(sizes[1:]) > MOST_UNITS:
        return f"The table takes up to {MOST_INPUTS} inputs and {MOST_UNITS} units."
    if any(segment.settings.batch_size > 1 for segment in run.segments):
        return "The table has a row for each sample, so it takes a batch size of 1."
    if any(segment.learner.sizes != sizes for segment in run.segments):
        return "The classes were changed on the way. Reset the run to see its table."
    return None


class Trace:
    """A row for each step and, where there are several, for each unit. Step 0 is the start.

    Rows are worked out when they are asked for. The numbers are in training units.
    """

    def __init__(self, run: Run, notation: Notation = WORDS) -> None:
        self._run, learner = run.at(MOST_STEPS), run.learner
        self.units = sum(learner.sizes[1:])
        names = [name for layer in learner.stage_names[1:] for name in layer]
        self._names = names if self.units > 1 else []
        self._width = 1 if learner.rule.learns_slope else max(learner.sizes[:-1])
        parameters = parameter_symbols(self._width, not learner.through_origin)
        parameters = learner.symbols if learner.rule.learns_slope else parameters
        self._parameters = notation.columns(parameters)
        symbols = [
            *map(Symbol, ["epoch", "step", "unit"] if self._names else ["epoch", "step"]),
            *(
                Symbol("input" if run.settings.hidden else Role.INPUT, n + 1)
                for n in range(self._width)
            ),
            *map(Symbol, (Role.TARGET, Role.SCORE, Role.OUTPUT, Role.ERROR)),
            *(parameters[each.place] for each in self._parameters),
        ]
        self.columns = [notation.write(symbol) for symbol in symbols]
        self.titles = [symbol.text() for symbol in self.columns]
        self.rows_of = lru_cache(MOST_STEPS + 1)(self._rows_of)

    def _rows_of(self, step: int) -> list[list[Cell]]:
        if step:
            layers, working = self._run.update_at(step).after.layers, list(self._working(step))
        else:
            layers = self._run.segments[0].first_checkpoint().parameters.layers
            working = [[None] * (self._width + 4)] * self.units
        epoch = self._run.position(step - 1)[0] + 1 if step else None
        units = [self._shown(*unit) for w, b in layers for unit in zip(w, b, strict=True)]
        return [
            [epoch, step, *self._names[n : n + 1], *cells, *parameters]
            for n, (cells, parameters) in enumerate(zip(working, units, strict=True))
        ]

    def is_updated(self, step: int, unit: int, column: int) -> bool:
        """Whether the cell is a parameter that its step changed."""
        if not step or column < len(self.columns) - len(self._parameters):
            return False
        return self.rows_of(step)[unit][column] != self.rows_of(step - 1)[unit][column]

    def _shown(self, weights: np.ndarray, bias: float) -> list[Cell]:
        """A unit's parameters, in the order and with the signs that the notation gives them."""
        numbers = [*self._padded(weights), float(bias)]
        pairs = ((numbers[each.place], each.sign) for each in self._parameters)
        return [number and sign * number for number, sign in pairs]

    def _working(self, step: int) -> Iterator[list[Cell]]:
        """Each unit's inputs, target, score, output and error. A hidden unit has no target."""
        update = self._run.update_at(step)
        learner, old = update.learner, update.before
        activation, tolerance = learner.activation, learner.tolerance
        inputs = forward(old.hidden, learner.inputs(update.rows), activation.function, tolerance)
        errors = backward(old.layers, inputs, update.errors, activation.derivative)
        scores = [
            scores_of(x, *layer, tolerance) for x, layer in zip(inputs, old.hidden, strict=False)
        ]
        outputs = learner.outputs(update.scores)
        if learner.rule.takes("tie"):  # Where a tie is a mistake, the output is the wrong one.
            outputs = np.where(
                update.errors, sum(learner.low_and_high) - update.targets, update.targets
            )
        layers = zip(inputs, [*scores, update.scores], [*inputs[1:], outputs], errors, strict=True)
        for x, *results in layers:
            for unit, numbers in enumerate(np.vstack(results).T.astype(float).tolist()):
                target = float(update.targets[0, unit]) if x is inputs[-1] else None
                yield [*self._padded(x[0]), target, *numbers]

    def _padded(self, numbers: np.ndarray) -> list[float | None]:
        return [*numbers.astype(float).tolist(), *[None] * (self._width - len(numbers))]

    def as_csv(self, last: int, digits: int) -> str:
        rows = [
            [float(f"{cell:z.{digits}g}") if isinstance(cell, float) else cell for cell in row]
            for row in self._rows(last)
        ]
        write_csv(text := io.StringIO(), [self.titles, *rows])
        return text.getvalue()

    def as_latex(self, last: int, digits: int) -> str:
        def written(cell: Cell) -> str:
            text = cell_text(cell, digits)
            return f"${number_as_latex(text)}$" if isinstance(cell, float) else escaped(text)

        header = " & ".join(f"${symbol.latex()}$" for symbol in self.columns)
        body = "".join(f"  {' & '.join(map(written, row))} \\\\\n" for row in self._rows(last))
        columns = "r" * len(self.columns)
        return f"\\begin{{tabular}}{{{columns}}}\n  {header} \\\\ \\hline\n{body}\\end{{tabular}}\n"

    def _rows(self, last: int) -> list[list[Cell]]:
        return [row for step in range(last + 1) for row in self.rows_of(step)]


def cell_text(cell: Cell, digits: int) -> str:
    return short(cell, digits) if isinstance(cell, float) else "" if cell is None else str(cell)


def legend(run: Run, notation: Notation) -> list[str]:
    """Sentences on those columns whose titles do not say enough."""
    sentences = []
    if run.learner.rule is SIGMOID_SQUARED:
        t, o, twice = notation.target, notation.output, "2 × " * (not run.settings.half)
        sentences.append(f"An output's error is {twice}({t} − {o}) × {o} × (1 − {o}).")
    if run.settings.hidden:
        sentences.append(
            f"The first layer's inputs are {notation.input}, and a later layer's are the outputs "
            "of the units before it. A hidden unit's error is passed back to it."
        )
    if run.learner.is_scaled:
        sentences.append("The numbers are for standardised features.")
    return sentences


def summary(run: Run, last: int, digits: int) -> str:
    """The loss before training, and the updates in the steps up to the `last`."""
    if run.learner.reason_disabled or run.segments[0].learner.reason_disabled:
        return ""
    loss = measures_at(run, 0)["loss"]
    sentences = [f"Loss before training: {short(loss, digits)}."] if np.isfinite(loss) else []
    if finished := run.position(last)[0]:
        ends = [run.step_after(epoch) for epoch in range(min(finished, MOST_EPOCHS) + 1)]
        updates = ", ".join(map(short, np.diff([run.updates_by(step) for step in ends])))
        sentences.append(
            f"Updates in each epoch: {updates}{', …' if finished > MOST_EPOCHS else '.'}"
        )
    if bound_holds(run) and (bound := mistake_bound(run.learner)):
        sentences.append(
            f"Mistake bound: (R ÷ γ)² = ({operand(bound.radius)} ÷ {operand(bound.margin)})² ≈ "
            f"{short(bound.most_updates, 4)} updates at most, "
            f"and {short(run.updates_by(last))} so far."
        )
    return " ".join(sentences)

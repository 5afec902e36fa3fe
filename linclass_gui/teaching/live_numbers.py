"""The numbers that a lesson's text can quote, such as {accuracy}, and that its goals can test."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

from linclass_gui.base.numerals import operand, percent, short
from linclass_gui.core.geometry import slope_of
from linclass_gui.core.model import softmax
from linclass_gui.files.view import View
from linclass_gui.runs.metrics import ClassScores, Score, measure, measured_rows
from linclass_gui.runs.run import Run
from linclass_gui.teaching.derivations import PlaneThrough, SlopeStep

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class State(NamedTuple):
    """The run, its score and the view, from which every live number is worked out."""

    run: Run
    score: Score | None
    view: View


class LiveNumber(NamedTuple):
    """How to work a number out, and how to write it."""

    of: Callable[[State], float | None]  # None or NaN where it does not apply
    written: Callable[[float], str] = operand


def _count(value: float) -> str:
    return f"{value:,.0f}"


def _recall(state: State) -> float | None:
    """The share of the last class's training points that are found."""
    return ClassScores.of(state.score.training.confusion).recall[-1] if state.score else None


def _loss(state: State) -> float:
    run = state.run
    return measure(run.learner, run.model, measured_rows(run.examples, quick=True)[0])[0]


def _plane(state: State) -> PlaneThrough:
    return PlaneThrough.of(state.view["projection"])


LIVE_NUMBERS = {
    "step": LiveNumber(lambda state: state.run.steps, _count),
    "rate": LiveNumber(lambda state: state.run.rate, short),
    "m": LiveNumber(lambda state: slope_of(state.run.model), lambda m: short(m, 5)),
    "length": LiveNumber(lambda state: state.run.model.lengths[0]),
    "bias": LiveNumber(lambda state: state.run.model.bias[0]),
    "accuracy": LiveNumber(lambda s: s.score.training.accuracy if s.score else None, percent),
    "test_accuracy": LiveNumber(lambda s: s.score.test.accuracy if s.score else None, percent),
    "mistakes": LiveNumber(lambda s: len(s.score.training.mistakes) if s.score else None, _count),
    "loss": LiveNumber(_loss, lambda loss: short(loss, 3)),
    "epochs": LiveNumber(lambda state: state.run.position(state.run.steps)[0], _count),
    "recall": LiveNumber(_recall, percent),
    "threshold": LiveNumber(lambda state: state.run.threshold, short),
    "l2": LiveNumber(lambda state: state.run.settings.l2, short),
    "terms": LiveNumber(lambda state: state.run.learner.expansion.width, _count),
    "units": LiveNumber(lambda state: sum(state.run.settings.hidden), _count),
    # Of the views that have numbers of their own
    "probability": LiveNumber(lambda state: softmax(state.view["scores"]).max(), percent),
    "delta_m": LiveNumber(lambda state: SlopeStep(*state.view["slope_step"]).change),
    "from_origin": LiveNumber(lambda state: _plane(state).from_origin),
    "distance": LiveNumber(lambda state: _plane(state).distance),
}


def value_of(name: str, state: State) -> float:
    value = LIVE_NUMBERS[name].of(state)
    return math.nan if value is None else float(value)


def with_numbers(text: str, state: State) -> str:
    """`text` with the present numbers in place of {m}, {accuracy} and the like."""

    def written(found: re.Match[str]) -> str:
        value = value_of(found[1], state)
        return "…" if math.isnan(value) else LIVE_NUMBERS[found[1]].written(value)

    return PLACEHOLDER.sub(written, text)

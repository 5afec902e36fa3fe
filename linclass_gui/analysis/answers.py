"""Why is my answer different? Find the conventions, or the slip, that give a student's weights."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from itertools import combinations, pairwise, product, tee
from typing import Any

import numpy as np

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.notation import WORDS, Column, Notation, parameter_symbols
from linclass_gui.base.numerals import counted, short
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.base.settings import TIES
from linclass_gui.base.start import numbers_in
from linclass_gui.core.layers import ACTIVATIONS
from linclass_gui.core.learner import Learner
from linclass_gui.core.parameters import Parameters
from linclass_gui.core.rules import RULES
from linclass_gui.runs.run import Run

MOST_STEPS, MOST_WEIGHTS = 1_000, 200
MOST_CHANGES = 3  # of conventions at once
MOST_SLIPPED = 40  # steps, at each of which a single slip is tried
EARLY = 100  # The rarer causes are tried only with an answer by this step, which rules most out.

Step = Callable[[Parameters, float], Parameters]  # on one batch, from old parameters at a rate
Slip = Callable[[Step, Parameters, float], Parameters]  # a way to get that step wrong
Models = Callable[[Sequence[int]], Iterator[list[Any]]]  # the layers after each of some steps
Account = tuple[Models, str, dict[str, Any]]  # a way to train, in words, and its settings

# A slash parts two units, unless it stands between whole numbers, as in 2/5.
_BETWEEN_UNITS = re.compile(r"\n|(?<!\d)/|/(?!\d+(?![.\d]))")
_WAYS_TO_WRITE = {
    "added": "the last number is the bias",
    "threshold": "the last number is a threshold, which is minus the bias",
    "weight 0": "the bias is written first",
}


@dataclass(frozen=True)
class Answer:
    """Typed weights after a step: each unit's in turn, with its bias or with no biases at all."""

    step: int
    numbers: np.ndarray
    rounding: np.ndarray  # how far each may be from the exact value, given its digits
    columns: tuple[Column, ...] = ()  # which of the model's parameters each is

    def read_as(self, learner: Learner, notation: Notation) -> "Answer":
        """This answer with its `columns` in a notation's order, perhaps for the last layer only."""
        sizes = learner.sizes
        for first_layer, has_bias in product((0, len(sizes) - 2), (True, False)):
            columns, start = [], 0
            for layer, units in enumerate(learner.stage_names[1:]):
                for unit in units:
                    whose = f" of {unit}" if sum(sizes[1:]) > 1 else ""
                    if layer >= first_layer:
                        own = notation.columns(parameter_symbols(sizes[layer], has_bias))
                        columns += [Column(start + n, name + whose, sign) for n, name, sign in own]
                    start += sizes[layer] + 1
            if len(columns) == len(self.numbers):
                return replace(self, columns=tuple(columns))
        raise LinclassError(
            f"Step {self.step} has {counted(len(self.numbers), 'number')}, but the model has "
            f"{start}: the weights and the {notation.bias_noun} of each unit."
        )

    def beside(self, layers: list[Any]) -> np.ndarray:
        """Those numbers of a model's `layers` that were typed."""
        flat = np.concatenate([np.column_stack(layer).ravel() for layer in layers])
        return np.array([sign * flat[place] for place, _, sign in self.columns])

    def misses(self, layers: list[Any]) -> np.ndarray:
        return np.flatnonzero(~(np.abs(self.beside(layers) - self.numbers) <= self.rounding))


@dataclass(frozen=True)
class Difference:
    text: str
    changes: dict[str, Any] = field(default_factory=dict)  # of settings, which can be adopted
    step: int = 0  # the one to look at


def typed_answers(text: str) -> list[Answer]:
    """The answers in text such as "4: 0.3 0 -0.2", where 4 is the step. There may be several."""
    before, *parts = re.split(r"(?m)^\s*(\d{1,9})\s*:", text)
    answers = []
    for step, typed in zip(map(int, parts[::2]), parts[1::2], strict=True):
        if not 1 <= step <= MOST_STEPS:
            raise LinclassError(f"Steps from 1 to {MOST_STEPS:,} can be checked, not {step:,}.")
        numbers = [each for row in _BETWEEN_UNITS.split(typed) for each in numbers_in(row)]
        places = [max(2, -int(Decimal(str(each)).as_tuple().exponent)) for each in numbers]
        answers.append(Answer(step, np.array(numbers), 0.51 * 0.1 ** np.minimum(places, 12)))
    if before.strip() or not answers:
        raise LinclassError("Type the step, a colon and then the weights, as in 4: 0.3 0 -0.2.")
    return sorted(answers, key=lambda answer: answer.step)


def reason_disabled(run: Run) -> str | None:
    if run.learner.rule.learns_slope or run.segment.start.size > MOST_WEIGHTS:
        return f"This is for models of up to {MOST_WEIGHTS} weights, and not the slope rule."
    if len(run.segments) > 1 or run.segment.forced_row is not None:
        return "This run was changed on the way. Reset it first."
    return run.learner.reason_disabled


def explain_answers(
    run: Run, answers: list[Answer], notation: Notation = WORDS, progress: Progress = unwatched
) -> Difference:
    """The simplest account of all the `answers`, or else the first of them that has none."""
    last, readings = answers[-1].step, _readings(run.learner, answers, notation)
    steps, answers = [answer.step for answer in answers], readings[""]
    own = list(_models(run, range(1, last + 1)))
    explained, way = _best_reading((own[n - 1] for n in steps if n <= len(own)), readings)
    if explained == len(answers):
        text = f"They agree with linclass after step {last}, to the digits typed.{way}"
        return Difference(text, step=last)
    if reply := _counted_differently(run, readings):
        return reply
    for models, words, changes in _accounts(run, steps):
        progress(None)
        count, way = _best_reading(models(steps), readings)
        if count == len(answers):
            first = _first_difference(own, models(range(1, last + 1)))
            text = f"You get those numbers if {words}.{way} The two first differ at step {first}."
            return Difference(text, changes, last if changes else first)
        explained = max(explained, count)
    answer, known = answers[explained], answers[explained - 1].step if explained else 0
    text = f"Step {answer.step} is the first that no convention or usual slip explains."
    if answer.step <= len(own) and len(misses := answer.misses(own[answer.step - 1])):
        theirs, ours = answer.numbers[misses[0]], answer.beside(own[answer.step - 1])[misses[0]]
        name = answer.columns[misses[0]].name
        text += f" Here {name} is {short(ours, 9)}, not {short(theirs, 9)}."
    if steps[0] > EARLY:
        text += f" To try rarer causes too, add your weights after step {MOST_SLIPPED}."
    elif answer.step > known + 1:
        text += f" To narrow it down, add your weights after step {(known + answer.step) // 2}."
    return Difference(text, step=answer.step)


def _agreed(models: Iterable[list[Any]], answers: list[Answer]) -> int:
    """How many of the answers, from the first on, agree with the models at their steps."""
    count = 0
    for answer, layers in zip(answers, models, strict=False):
        if len(answer.misses(layers)):
            break
        count += 1
    return count


def _readings(
    learner: Learner, answers: list[Answer], notation: Notation
) -> dict[str, list[Answer]]:
    """The answers in the `notation`, and then in each other way, under a sentence that says so."""
    ways: dict[str, Any] = {"": notation.bias_is} | {
        f" As typed, {words}.": way
        for way, words in _WAYS_TO_WRITE.items()
        if way != notation.bias_is
    }
    return {
        sentence: [answer.read_as(learner, replace(notation, bias_is=way)) for answer in answers]
        for sentence, way in ways.items()
    }


def _best_reading(
    models: Iterator[list[Any]], readings: dict[str, list[Answer]]
) -> tuple[int, str]:
    """The most answers that these models give, and the first of the `readings` in which they do."""
    counts = map(_agreed, tee(models, len(readings)), readings.values())
    return max(zip(counts, readings, strict=True), key=lambda pair: pair[0])


def _first_difference(ours: list[list[Any]], theirs: Iterator[list[Any]]) -> int:
    for step, pair in enumerate(zip(ours, theirs, strict=False), 1):
        one, other = (Parameters.of(layers).flat() for layers in pair)
        if not np.allclose(one, other, rtol=1e-9, atol=1e-12):
            return step
    return len(ours) + 1  # Ours have diverged.


def _counted_differently(run: Run, readings: dict[str, list[Answer]]) -> Difference | None:
    """A reply if the answers are right where epochs or updates are counted, and not steps."""
    models = [run.segment.start.all_layers, *_models(run, range(1, MOST_STEPS + 1))]
    flat = [Parameters.of(layers).flat() for layers in models]
    counts = {
        "epoch": range(run.segment.epoch_steps, len(models), run.segment.epoch_steps),
        "update": [n for n in range(1, len(models)) if (flat[n] != flat[n - 1]).any()],
    }
    for name, steps in counts.items():
        meant = [steps[each.step - 1] for each in readings[""] if each.step <= len(steps)]
        count, way = _best_reading((models[step] for step in meant), readings)
        if count == len(readings[way]):
            number = readings[way][-1].step
            text = f"They are right after {name} {number}, which is step {steps[number - 1]} here."
            return Difference(
                f"{text} A step is counted for every sample.{way}", step=steps[number - 1]
            )
    return None


def _accounts(run: Run, steps: list[int]) -> Iterator[Account]:
    """Each way to get other weights at the `steps`. The simplest come first."""
    yield from _other_conventions(run, 1)
    for words, slip in _SLIPS.items():
        yield partial(_models, run, slip=slip, at=range(1, steps[-1] + 1)), words, {}
    yield from _other_conventions(run, 2)
    if steps[0] > EARLY:
        return
    for step, (words, slip) in product(range(1, min(steps[-1], MOST_SLIPPED) + 1), _SLIPS.items()):
        yield partial(_models, run, slip=slip, at=[step]), f"at one step {words}", {}
    yield from _other_conventions(run, MOST_CHANGES)


def _other_conventions(run: Run, count: int) -> Iterator[Account]:
    """Every run that differs in `count` conventions, each of which makes a difference to it."""
    choices = _conventions(run)
    for names in combinations(choices, count):
        for values in product(*(choices[name] for name in names)):
            changes = dict(zip(names, values, strict=True))
            settings = run.settings.changed(**changes)
            if len(settings.differences(run.settings)) < count:
                continue
            with suppress(LinclassError):  # They do not go together.
                other = Run.begin(run.examples, settings)
                is_alike = other.learner.sizes == run.learner.sizes
                if is_alike and not changes.keys() & other.learner.unused_settings.keys():
                    words = ", and ".join(choices[name][changes[name]] for name in names)
                    yield partial(_models, other), words, changes


def _conventions(run: Run) -> dict[str, dict[Any, str]]:
    """For each setting in which books differ, the values to try, each with its words."""
    pairs = (0.0, 1.0), (-1.0, 1.0), (0.1, 0.9), (0.01, 0.99)
    rules = [rule for rule in RULES.values() if not rule.learns_slope]
    rows = len(run.examples.training_rows)
    return {
        "tie": {tie: f"a score of 0 is {TIES[tie].lower()}" for tie in TIES if tie != "auto"},
        "bias": {"fixed": "the bias stays fixed", True: "the bias is learnt too"},
        "targets": {pair: "the targets are {} and {}".format(*map(short, pair)) for pair in pairs},
        "half": {False: "the squared error has no ½", True: "the squared error has a ½"},
        "reduction": {
            "sum": "a batch's updates are added",
            "mean": "a batch's updates are averaged",
        },
        "batch_size": {rows: "each step uses all the rows", 1: "each step uses one row"},
        "activation": {name: f"the hidden units use {name}" for name in ACTIVATIONS},
        "rule": {rule.name: f"the rule is “{rule.title}”" for rule in rules},
        "standardize": {False: "the features are not standardised"},
        "order": {"listed": "the rows come as listed"},
    }


def _without_bias_in_score(step: Step, old: Parameters, rate: float) -> Parameters:
    new = step(old._replace(bias=0 * old.bias), rate)
    return new._replace(bias=old.bias + new.bias)


_SLIPS: dict[str, Slip] = {
    "the update has the wrong sign": lambda step, old, rate: step(old, -rate),
    "the update is not multiplied by the rate": lambda step, old, _: step(old, 1.0),
    "the bias is left out of the score": _without_bias_in_score,
    "the bias is not updated": lambda step, old, rate: step(old, rate)._replace(bias=old.bias),
    "the update is left out": lambda step, old, _: step(old, 0.0),
}


def _step_on(
    learner: Learner, x: np.ndarray, target: np.ndarray, old: Parameters, rate: float
) -> Parameters:
    return learner.step(old, x, target, rate)[0]


def _models(
    run: Run, steps: Sequence[int], slip: Slip | None = None, at: Container[int] = ()
) -> Iterator[list[Any]]:
    """The layers after each of the rising `steps`, with a `slip` made `at` some steps."""
    learner, now = run.learner, run.segment.first_checkpoint().parameters
    for done, wanted in pairwise([0, *steps]):
        if wanted > done:
            rows, ends = run.segment.batches(done, wanted - done)
            x, targets = learner.inputs(rows), learner.targets(rows)
            with np.errstate(all="ignore"):
                for step, (start, end) in enumerate(pairwise([0, *ends.tolist()]), done + 1):
                    take = partial(_step_on, learner, x[start:end], targets[start:end])
                    rate = learner.settings.rate_at(step)
                    now = slip(take, now, rate) if slip and step in at else take(now, rate)
        if not np.abs(now.flat()).max() < learner.score_limit:  # It has diverged.
            return
        first, *later = now.layers
        yield [learner.scaling.to_data_units(*first), *later]

"""What a worksheet and its key say, a page for each version."""

from dataclasses import replace
from string import ascii_uppercase as LETTERS

import numpy as np

from linclass_gui.base.numerals import counted, is_exact, operand, point, short, signed_sum
from linclass_gui.core.learner import Parameters, Update
from linclass_gui.core.slope import SlopeLearner
from linclass_gui.explain.blocks import DECAY, Explanation, Sum
from linclass_gui.explain.formulas import error_formula
from linclass_gui.teaching.givens import rule_lines
from linclass_gui.teaching.worksheets.parts import (
    WIDTH,
    Grid,
    Heading,
    Paragraph,
    PrintedPage,
    TextLine,
    printable,
)
from linclass_gui.teaching.worksheets.plot import plot
from linclass_gui.teaching.worksheets.problem import PLACES, Problem

DIGITS = 12  # of a given number, which is never rounded again
TABLE_ROOM = 95  # what the rest of a sheet leaves for the table


def sheet_pages(problems: list[Problem]) -> list[PrintedPage]:
    return [
        [
            Heading(_title("Worksheet", problem, number, len(problems))),
            Paragraph([f"Name: {'_' * 45}"]),
            Paragraph([_setting(problem)]),
            Paragraph(rule_lines(problem.explanations[0]), "The rule, for each point in turn"),
            Paragraph(_tasks(problem), "To do"),
            plot(problem, _axes(problem), with_answer=False),
            _table(problem, with_answers=False),
        ]
        for number, problem in enumerate(problems, 1)
    ]


def key_pages(problems: list[Problem]) -> list[PrintedPage]:
    return [
        [
            Heading(_title("Key", problem, number, len(problems))),
            Paragraph([_setting(problem)]),
            Paragraph(_result(problem), "The result"),
            plot(problem, _axes(problem), with_answer=True),
            _table(problem, with_answers=True),
            *(_working(problem, explanation) for explanation in problem.explanations),
        ]
        for number, problem in enumerate(problems, 1)
    ]


def _title(kind: str, problem: Problem, number: int, versions: int) -> str:
    version = f", version {number}" if versions > 1 else ""
    return f"{kind}{version}: the {printable(problem.learner.rule.name)} rule"


def _is_slope(problem: Problem) -> bool:
    return isinstance(problem.learner, SlopeLearner)


def _axes(problem: Problem) -> tuple[str, str]:
    return ("x", "y") if _is_slope(problem) else ("x₁", "x₂")


def _class_names(problem: Problem) -> list[str]:
    return [printable(name) for name in problem.learner.data.class_names]


def _setting(problem: Problem) -> str:
    """What the letters mean, what the targets are, and the settings."""
    learner, names = problem.learner, _class_names(problem)
    settings = learner.settings
    own, other = ("1", "0") if learner.rule.probabilities else ("+1", "−1")
    if _is_slope(problem):
        aims = [
            f"{signed_sum(['y', short(offset, DIGITS)])} for “{name}”"
            for name, offset in zip(names, settings.offsets, strict=False)
        ]
        aim = " and ".join(aims) if settings.offsets.any() else "its height y"
        sentences = [f"The line y = m × x has the slope m. A point's target is {aim}."]
        if not learner.data.X[:, 0].all():
            sentences.append("A point at x = 0 is skipped.")
    else:
        bias = "There is no bias" if learner.through_origin else "The bias is b"
        sentences = [f"A point is x = (x₁, x₂) and the weights are w = (w₁, w₂). {bias}."]
        if learner.plane_count == 1:
            sentences.append(f"The target is {own} for “{names[1]}” and {other} for “{names[0]}”.")
        else:
            sentences.append(
                f"Each class has its own weights, whose target is {own} for a point of that class "
                f"and {other} for any other."
            )
    known = {"first rate" if settings.decay else "rate": settings.lr, "decay": settings.decay}
    known |= {
        name.upper(): vars(settings)[name]
        for name in sorted({"l1", "l2"} - learner.unused_settings.keys())
    }
    values = [f"{name} = {short(value, DIGITS)}" for name, value in known.items() if value]
    sentences.append(f"Use {', '.join([*values, str(DECAY)] if settings.decay else values)}.")
    return " ".join([*sentences, problem.remark]).strip()


def _tasks(problem: Problem) -> list[TextLine]:
    first = f"1. Take {counted(len(problem.rows), 'step')}, and fill in the table. "
    if problem.needs_calculator:
        first += (
            "Use a calculator, and write three decimal places, or three digits if that is more."
        )
    else:
        first += "You need no calculator."
    if problem.learner.plane_count > 1:
        second = "Write each class's final score, and draw where the highest two are equal."
    elif _is_slope(problem):
        second = "Write the equation of the final line, and draw it on the plot."
    else:
        second = "Write the equation of the final boundary, where the score is 0, and draw it."
    return [first, f"2. {second}", "If your line misses the plot, say so."]


def _table(problem: Problem, with_answers: bool) -> Grid:
    """The table to fill in, with a row for each plane at each step."""
    learner, names = problem.learner, _class_names(problem)
    owners = [[names[own]] for own in learner.plane_classes] if learner.plane_count > 1 else [[]]
    first = "prediction" if _is_slope(problem) else "score"
    asked = ["target", first, "error", *(symbol.text() for symbol in learner.symbols)]
    given = {"step": 10, "point": 31, "class": 24} | ({"weights of": 22} if owners[0] else {})
    rows = [[*given, *asked]]
    for plane, owner in enumerate(owners):
        start = [short(value, DIGITS) for value in _numbers(problem, problem.start, plane)]
        rows.append(["" if plane else "start", "", "", *owner, "", "", "", *start])
    for update in problem.updates:
        row = int(update.rows[0])
        sample = [str(update.step), _point(problem, row), names[learner.data.y[row]]]
        for plane, owner in enumerate(owners):
            way = [_target(update, plane), update.scores[0, plane], update.errors[0, plane]]
            values = [*way, *_numbers(problem, update.after, plane)]
            answers = [_number(value) if with_answers else "" for value in values]
            rows.append([*(["", "", ""] if plane else sample), *owner, *answers])
    share = (WIDTH - sum(given.values())) / len(asked)
    height = 5.5 if with_answers else min(9, max(6, TABLE_ROOM / len(rows)))
    return Grid([*given.values(), *[share] * len(asked)], height, rows)


def _numbers(problem: Problem, parameters: Parameters, plane: int) -> list[float]:
    return [*parameters.weights[plane], parameters.bias[plane]][: len(problem.learner.symbols)]


def _point(problem: Problem, row: int) -> str:
    return f"{LETTERS[row]} {point(problem.learner.data.X[row], DIGITS)}"


def _target(update: Update, plane: int) -> float:
    target = float(update.targets[0, plane])
    return max(target, 0) if update.learner.rule.probabilities else target


def _number(value: float) -> str:
    """A number in full if it is short, and without binary rounding errors."""
    value = round(float(value), PLACES)
    return short(value) if is_exact(value, short(value)) else operand(value)


def _working(problem: Problem, explanation: Explanation) -> Paragraph:
    update, names = explanation.update, _class_names(problem)
    row = int(update.rows[0])
    lines: list[TextLine] = [explanation.decayed_rate] if explanation.decayed_rate else []
    for plane, own in enumerate(update.learner.plane_classes):
        if problem.learner.plane_count > 1:
            lines.append(f"For the weights of “{names[own]}”:")
        (score, _), _ = explanation.intermediate_results(plane)
        lines += [score, _error_working(update, plane)]
        before, after = (_numbers(problem, each, plane) for each in (update.before, update.after))
        if before == after and not update.errors[0, plane]:
            lines.append("With no error, nothing changes.")
        else:
            lines += [each for each in explanation.changes(plane, 2) if isinstance(each, Sum | str)]
    sample = f"{_point(problem, row)}, of class “{names[update.learner.data.y[row]]}”"
    return Paragraph(list(map(_with_fewer_digits, lines)), f"Step {update.step}: point {sample}")


def _with_fewer_digits(line: TextLine) -> TextLine:
    """Cut short a sum whose result lies on a rounding boundary, and would show every digit."""
    if not isinstance(line, Sum) or line.digits <= DIGITS:
        return line
    return replace(line, digits=DIGITS)


def _error_working(update: Update, plane: int) -> str:
    """The rule's formula, with this step's numbers in the place of its words."""
    rule = update.learner.rule
    if rule.mistakes_only or rule.margin:
        product, error = update.targets[0, plane] * update.scores[0, plane], update.errors[0, plane]
        verdict = f"{'≤' if error else '>'} {_number(rule.margin)}"
        return f"target × score = {_number(product)} {verdict}, so error = {_number(error)}"
    working = error_formula(update.learner).text()
    for word, value in (("score", update.scores[0, plane]), ("target", _target(update, plane))):
        text = _number(value)
        working = working.replace(f"({word})", f"({text})")
        working = working.replace(word, f"({text})" if text.startswith("−") else text)
    return f"error = {working}, which gives {_number(update.errors[0, plane])}"


def _result(problem: Problem) -> list[TextLine]:
    learner, names, last = problem.learner, _class_names(problem), problem.updates[-1].after
    if _is_slope(problem):
        return [f"The line is y = {_number(last.weights[0, 0])} x."]
    sums = []
    for weights, bias in zip(last.weights, last.bias, strict=True):
        terms = [f"{_number(w)} {x}" for w, x in zip(weights, _axes(problem), strict=True)]
        sums.append(signed_sum(terms if learner.through_origin else [*terms, _number(bias)]))
    if len(sums) > 1:
        return [f"The score of “{name}” is {each}." for name, each in zip(names, sums, strict=True)]
    if not np.any(last.weights):
        return ["Both weights are 0, so there is no boundary to draw."]
    return [f"The boundary is {sums[0]} = 0."]

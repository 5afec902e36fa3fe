"""What a worksheet and its key say, a page for each version."""

from string import ascii_uppercase as LETTERS

import numpy as np

from linclass_gui.base.notation import Column
from linclass_gui.base.numerals import (
    counted,
    is_exact,
    operand,
    point,
    short,
    signed_sum,
    subscript,
)
from linclass_gui.core.parameters import Parameters
from linclass_gui.core.slope import SlopeLearner
from linclass_gui.explain.blocks import DECAY, Explanation, Sum
from linclass_gui.explain.outputs import OutputWorking
from linclass_gui.explain.sentences import signed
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


def _axes(problem: Problem) -> list[str]:
    return ["x", "y"] if _is_slope(problem) else problem.notation.inputs(["x₁", "x₂"])


def _class_names(problem: Problem) -> list[str]:
    return [printable(name) for name in problem.learner.data.class_names]


def _setting(problem: Problem) -> str:
    """What the letters mean, what the targets are, and the settings."""
    learner, names = problem.learner, _class_names(problem)
    settings, notation = learner.settings, problem.notation
    other, own = (signed(target, learner.low_and_high) for target in learner.low_and_high)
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
        x, w = (
            f"{each} = ({subscript(each, 1)}, {subscript(each, 2)})"
            for each in (notation.input, notation.weights)
        )
        sentences = [f"A point is {x} and the weights are {w}.", _about_bias(problem)]
        target = "The target" if notation.target == "target" else f"The target {notation.target}"
        if learner.plane_count == 1:
            sentences.append(f"{target} is {own} for “{names[1]}” and {other} for “{names[0]}”.")
        else:
            sentences.append(
                f"Each class has its own weights, whose target is {own} for a point of that class "
                f"and {other} for any other."
            )
    known = {
        "first rate" if settings.decay else notation.rate: settings.lr,
        "decay": settings.decay,
    }
    known |= {
        name.upper(): vars(settings)[name]
        for name in sorted({"l1", "l2"} - learner.unused_settings.keys())
    }
    values = [f"{name} = {short(value, DIGITS)}" for name, value in known.items() if value]
    if settings.decay:
        values.append(str(DECAY.written_in(notation)))
    sentences.append(f"Use {', '.join(values)}.")
    return " ".join([*sentences, problem.remark]).strip()


def _about_bias(problem: Problem) -> str:
    learner, notation = problem.learner, problem.notation
    if learner.through_origin:
        return "There is no bias."
    start = f"The {notation.bias_noun} is {notation.bias}"
    if not learner.settings.learns_bias:
        values = [short(notation.bias_sign * bias, DIGITS) for bias in problem.start.bias]
        return f"{start}, fixed at {', '.join(values)}."
    if notation.bias_is == "weight 0":
        return f"{start}, the weight of {subscript(notation.input, 0)} = 1."
    return f"{start}."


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
        level = _number(problem.last_model.midpoint)
        second = (
            f"Write the equation of the final boundary, where the score is {level}, and draw it."
        )
    return [first, f"2. {second}", "If your line misses the plot, say so."]


def _table(problem: Problem, with_answers: bool) -> Grid:
    """The table to fill in, with a row for each plane at each step."""
    learner, names = problem.learner, _class_names(problem)
    owners = [[names[own]] for own in learner.plane_classes] if learner.plane_count > 1 else [[]]
    explanations = problem.explanations
    titles, columns = list(_on_the_way(explanations[0], 0)), explanations[0].columns
    asked = [*titles, *(column.name for column in columns)]
    given = {"step": 10, "point": 31, "class": 24} | ({"weights of": 22} if owners[0] else {})
    rows = [[*given, *asked]]
    for plane, owner in enumerate(owners):
        start = [short(value, DIGITS) for value in _numbers(columns, problem.start, plane)]
        rows.append(["" if plane else "start", "", "", *owner, *[""] * len(titles), *start])
    for explanation in explanations:
        update = explanation.update
        row = int(update.rows[0])
        sample = [str(update.step), _point(problem, row), names[learner.data.y[row]]]
        for plane, owner in enumerate(owners):
            way = _on_the_way(explanation, plane).values()
            values = [*way, *_numbers(columns, update.after, plane)]
            answers = [_number(value) if with_answers else "" for value in values]
            rows.append([*(["", "", ""] if plane else sample), *owner, *answers])
    share = (WIDTH - sum(given.values())) / len(asked)
    height = 5.5 if with_answers else min(9, max(6, TABLE_ROOM / len(rows)))
    return Grid([*given.values(), *[share] * len(asked)], height, rows)


def _on_the_way(explanation: Explanation, plane: int) -> dict[str, float]:
    """What is asked for before the new weights, by the titles of its columns."""
    update, notation = explanation.update, explanation.notation
    score = explanation.score_working(plane)
    asked = {notation.target: update.targets[0, plane], score.name: score.value}
    if OutputWorking(explanation).names_output:
        asked[notation.output] = explanation.outputs[0, plane]
    return asked | {"error": update.errors[0, plane]}


def _numbers(columns: list[Column], parameters: Parameters, plane: int) -> list[float]:
    numbers = [*parameters.weights[plane], parameters.bias[plane]]
    return [column.sign * numbers[column.place] for column in columns]


def _point(problem: Problem, row: int) -> str:
    return f"{LETTERS[row]} {point(problem.learner.data.X[row], DIGITS)}"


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
        lines += [explanation.score_working(plane), *explanation.error_working(plane)]
        both = update.before, update.after
        before, after = (_numbers(explanation.columns, each, plane) for each in both)
        if before == after and not update.errors[0, plane]:
            lines.append("With no error, nothing changes.")
        else:
            lines += [each for each in explanation.changes(plane, 2) if isinstance(each, Sum | str)]
    sample = f"{_point(problem, row)}, of class “{names[update.learner.data.y[row]]}”"
    return Paragraph(lines, f"Step {update.step}: point {sample}")


def _result(problem: Problem) -> list[TextLine]:
    learner, names, last = problem.learner, _class_names(problem), problem.updates[-1].after
    if _is_slope(problem):
        return [f"The line is y = {_number(last.weights[0, 0])} x."]
    sums = []
    for weights, bias in zip(last.weights, last.bias, strict=True):
        terms = [f"{_number(w)} {x}" for w, x in zip(weights, _axes(problem), strict=True)]
        sums.append(problem.notation.sum_of(terms, "" if learner.through_origin else _number(bias)))
    if len(sums) > 1:
        return [f"The score of “{name}” is {each}." for name, each in zip(names, sums, strict=True)]
    if not np.any(last.weights):
        return ["Both weights are 0, so there is no boundary to draw."]
    return [f"The boundary is {sums[0]} = {_number(problem.last_model.midpoint)}."]

"""A worksheet and its key, laid out for paper."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np

from linclass_gui.base.numerals import counted
from linclass_gui.teaching.worksheets.parts import (
    WIDTH,
    Grid,
    Heading,
    Paragraph,
    Part,
    PrintedPage,
    TextLine,
    printable,
)
from linclass_gui.teaching.worksheets.plot import lettered
from linclass_gui.teaching.worksheets.problem import is_plain
from linclass_gui.teaching.worksheets.sheet import Worksheet
from linclass_gui.teaching.worksheets.stages import Cell, NumberTable, written

TABLE_ROOM = 95  # what the rest of a sheet leaves for a table of all the steps
FILLED_ROW, BLANK_ROW = 5.5, 6  # heights


def sheet_page(sheet: Worksheet) -> PrintedPage:
    return [
        Heading(sheet.title()),
        Paragraph([f"Name: {sheet.student or '_' * 45}"]),
        Paragraph([sheet.setting]),
        *sheet.rules,
        Paragraph(_tasks(sheet), "To do"),
        sheet.diagram(),
        *_tables(sheet, with_answers=False),
    ]


def quiz_key(sheets: Iterable[Worksheet]) -> PrintedPage:
    """The versions follow each other closely. Their sums hold all that is given and asked for."""
    parts: PrintedPage = [Heading("Key to the quiz")]
    for setting, alike in groupby(sheets, lambda sheet: sheet.setting):
        parts.append(Paragraph([setting]))
        for sheet in alike:
            for stage in sheet.stages:
                title = f"Version {sheet.number or 1}. {stage.title}"
                parts.append(Paragraph([stage.sample, *stage.working], title))
    return parts


def key_page(sheet: Worksheet) -> PrintedPage:
    return [
        Heading(sheet.title("Key")),
        *([Paragraph([f"Name: {sheet.student}"])] if sheet.student else []),
        Paragraph([sheet.setting]),
        *([] if sheet.problem.start.hidden else [Paragraph(_result(sheet), "The result")]),
        sheet.diagram(with_answer=True),
        *_tables(sheet, with_answers=True),
        *(Paragraph(stage.working, stage.title) for stage in sheet.stages),
    ]


def _tasks(sheet: Worksheet) -> list[TextLine]:
    problem, learner = sheet.problem, sheet.problem.learner
    first = (
        f"Take {counted(problem.updates[-1].step, 'step')}, and fill in the blanks. {sheet.tools}"
    )
    if problem.needs_calculator:
        first += " Write three decimal places, or three digits if that is more."
    if problem.start.hidden:
        return [first]
    if learner.plane_count > 1:
        second = "Write each class's final score, and draw where the highest two are equal."
    elif learner.rule.learns_slope:
        second = "Write the equation of the final line, and draw it on the plot."
    else:
        level = written(problem.last_model.midpoint)
        second = (
            f"Write the equation of the final boundary, where the score is {level}, and draw it."
        )
    return [f"1. {first}", f"2. {second}", "If your line misses the plot, say so."]


def _tables(sheet: Worksheet, with_answers: bool) -> list[Part]:
    if is_plain(sheet.problem.learner.settings):
        return [_table_of_steps(sheet, with_answers)]
    stages = sheet.stages
    parts: list[Part] = [*_grids(stages[0].givens, True)]
    for first, second in zip(stages[::2], stages[1::2], strict=True):
        parts.append(Paragraph([], f"Step {first.update.step}. {first.sample}"))
        parts += _grids(first.asked, with_answers) + _grids(second.asked, with_answers)
    return parts


def _grids(tables: list[NumberTable], with_answers: bool) -> list[Grid]:
    """A row for each owner. Tables about the same owners stand side by side."""
    joined: list[NumberTable] = []
    for table in tables:
        last = joined[-1] if joined else None
        if (
            last
            and last.owners == table.owners
            and not last.cells[0].keys() & table.cells[0].keys()
        ):
            cells = [left | right for left, right in zip(last.cells, table.cells, strict=True)]
            joined[-1] = NumberTable("", table.owners, cells)
        else:
            joined.append(table)
    grids = []
    for title, owners, cells in joined:
        rows = [[title, *cells[0]]]
        for owner, own in zip(owners, cells, strict=True):
            rows.append([owner, *(_text(cell, with_answers) for cell in own.values())])
        first = 50 if title else 14
        widths = [first, *[(WIDTH - first) / len(cells[0])] * len(cells[0])]
        grids.append(Grid(widths, FILLED_ROW if with_answers else BLANK_ROW, rows))
    return grids


def _table_of_steps(sheet: Worksheet, with_answers: bool) -> Grid:
    """One table of all the steps, with a row for each plane at each."""
    data = sheet.problem.learner.data
    (start,) = sheet.stages[0].givens
    (first,) = sheet.stages[0].asked
    owners = [[owner] for owner in start.owners] if len(start.owners) > 1 else [[]]
    asked = [name.removeprefix("new ") for name in first.cells[0]]
    given = {"step": 10, "point": 31, "class": 24} | ({"weights of": 22} if owners[0] else {})
    rows = [[*given, *asked]]
    for plane, owner in enumerate(owners):
        numbers = [_text(start.cells[plane].get(name, ""), True) for name in asked]
        rows.append(["" if plane else "start", "", "", *owner, *numbers])
    for stage in sheet.stages:
        (row,), (table,) = stage.update.rows, stage.asked
        sample = [
            str(stage.update.step),
            lettered(data, row),
            printable(data.class_names[data.y[row]]),
        ]
        for plane, owner in enumerate(owners):
            answers = [_text(cell, with_answers) for cell in table.cells[plane].values()]
            rows.append([*(["", "", ""] if plane else sample), *owner, *answers])
    share = (WIDTH - sum(given.values())) / len(asked)
    height = FILLED_ROW if with_answers else min(9, max(6, TABLE_ROOM / len(rows)))
    return Grid([*given.values(), *[share] * len(asked)], height, rows)


def _text(cell: Cell, with_answers: bool) -> str:
    if isinstance(cell, str):
        return cell
    return written(cell.right[0]) if with_answers else ""


def _term(factor: float, symbol: str) -> str:
    """As it is written in an equation: "−x₂" and not "−1 x₂", and nothing for a factor of 0."""
    number = written(factor)
    if symbol and number in ("1", "−1"):
        return number.removesuffix("1") + symbol
    return "" if number == "0" else f"{number} {symbol}".strip()


def _result(sheet: Worksheet) -> list[TextLine]:
    problem = sheet.problem
    learner, last = problem.learner, problem.updates[-1].after
    names = map(printable, learner.data.class_names)
    if learner.rule.learns_slope:
        return [f"The line is y = {_term(last.weights[0, 0], 'x') or 0}."]
    sums = []
    for weights, bias in zip(last.weights, last.bias, strict=True):
        terms = [_term(w, x) for w, x in zip(weights, sheet.axes, strict=True)]
        sums.append(sheet.notation.sum_of(terms, _term(bias, "")) or "0")
    if len(sums) > 1:
        return [f"The score of “{name}” is {each}." for name, each in zip(names, sums, strict=True)]
    if not np.any(last.weights):
        return ["Both weights are 0, so there is no boundary to draw."]
    return [f"The boundary is {sums[0]} = {written(problem.last_model.midpoint)}."]

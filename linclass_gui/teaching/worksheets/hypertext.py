"""The pieces of a worksheet as HTML, which the web page and both kinds of quiz share."""

import html
import re
from collections.abc import Callable, Iterable

from linclass_gui.teaching.practice import PracticeQuestion
from linclass_gui.teaching.worksheets.sheet import Worksheet
from linclass_gui.teaching.worksheets.stages import LONE, Cell, NumberTable, Stage

MOST_ACROSS = 3  # numbers in a row that fit a phone
_TABLE_STYLE = "border-collapse: collapse; margin-bottom: 1em; min-width: 16em; text-align: center"
# What a course's system would take for a gap, a formula or a file
_OBEYED = re.compile(r"\{(?=[\d:#])|\$(?=\$)|\\(?=[(\[])|@(?=@)")

Blank = Callable[[PracticeQuestion, str], str]  # the HTML for a question, given its whole name


def text(words: object) -> str:
    """Plain text, written so that nothing obeys it. An invisible joiner breaks up any command."""
    broken = _OBEYED.sub(lambda found: found[0] + "\N{WORD JOINER}", str(words))
    return html.escape(broken).replace("{", "&#123;").replace("}", "&#125;")


def paragraph(*lines: object, title: str = "") -> str:
    first = [f"<strong>{text(title)}</strong>"] if title else []
    return f"<p>{'<br>'.join([*first, *map(text, filter(None, lines))])}</p>"


def setting_and_rules(sheet: Worksheet) -> str:
    rules = (paragraph(*rule.lines, title=rule.title) for rule in sheet.rules)
    return paragraph(f"{sheet.setting} {sheet.tools}") + "".join(rules)


def working(stage: Stage, title: str = "") -> str:
    """With each sum on a line of its own, as a screen has the length that paper lacks."""
    return paragraph(*(each for line in stage.working for each in line.split("; ")), title=title)


def picture(name: str, description: str) -> str:
    """A picture that travels with a quiz. `with_folder` says where it will be."""
    return f'<img src="{name}" alt="{text(description)}" style="max-width: 100%">'


def with_folder(markup: str, folder: str) -> str:
    return markup.replace('<img src="', f'<img src="{folder}/')


def name_of(question: PracticeQuestion, table: NumberTable, owner: str) -> str:
    """Such as "new w₁ for h₂", or just "score" where there is only one."""
    if table.owners == [LONE]:
        return question.label
    return f"the output of {owner}" if question.label == "h" else f"{question.label} for {owner}"


def tables(many: Iterable[NumberTable], blank: Blank = lambda *_: "") -> str:
    return "".join(_table(table, blank) for table in many)


def _table(table: NumberTable, blank: Blank) -> str:
    def content(cell: Cell, owner: str) -> str:
        return text(cell) if isinstance(cell, str) else blank(cell, name_of(cell, table, owner))

    down, across = table.owners, list(table.cells[0])
    rows = [
        [content(cell, owner) for cell in cells.values()]
        for owner, cells in zip(table.owners, table.cells, strict=True)
    ]
    if len(across) > max(MOST_ACROSS, len(down)):
        down, across, rows = across, down, list(map(list, zip(*rows, strict=True)))
    header = "".join(f'<th scope="col">{text(name)}</th>' for name in across)
    body = "".join(
        f'<tr><th scope="row">{text(name)}</th><td>{"</td><td>".join(row)}</td></tr>'
        for name, row in zip(down, rows, strict=True)
    )
    return (
        f'<table border="1" cellpadding="6" style="{_TABLE_STYLE}">'
        f'<caption style="caption-side: top; text-align: left">{text(table.title)}</caption>'
        f"<thead><tr><td></td>{header}</tr></thead><tbody>{body}</tbody></table>"
    )

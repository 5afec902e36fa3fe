"""The student's record as one printed page, to hand in."""

import math
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from linclass_gui.base.numerals import counted
from linclass_gui.session.record import CourseRecord
from linclass_gui.teaching.lessons import Lesson
from linclass_gui.teaching.page import Page
from linclass_gui.teaching.spoken import spoken
from linclass_gui.teaching.worksheets.parts import (
    WIDTH,
    Diagram,
    Heading,
    Label,
    Paragraph,
    PrintedPage,
    Shape,
    Stroke,
)

LINES_IN_A_COLUMN, LINE, GUTTER = 58, 3.7, 5  # The last two are in millimetres.
MOST_COLUMNS = 3  # Only a record that fills more than these runs on to a second page.
_LETTER, _RESULT = 1.55, 14  # the widths of a usual letter and of “✓ 2 tries”, in millimetres
_BESIDE = 40  # the most letters of a title and its answer that share a line
_CAUTION = (
    "This record is self-reported. It was made on the student's own computer, "
    "and nobody has checked it."
)
_KEY = (
    "Each task that was tried has its page, the last answer and the tries. "
    "✓ is right, ✗ is not yet right, and ? means that the answer was shown."
)


class _Line(NamedTuple):
    title: str
    answer: str
    result: str
    is_lesson: bool = False


def report(record: CourseRecord, lessons: Sequence[Lesson], name: str, day: date) -> PrintedPage:
    tasks = [page for lesson in lessons for page in lesson.pages if page.has_task]
    first, later, shown = (record.practised(each) for each in ("first", "later", "shown"))
    summary = [
        f"Name: {' '.join(name.split())}",
        f"Date: {day.isoformat()}",
        f"Lessons: {sum(map(record.is_done, tasks))} of {counted(len(tasks), 'task')} done",
        f"Practice: {first:,} right at the first try, {later:,} at a later try, {shown:,} shown",
    ]
    lines = [line for lesson in lessons for line in _lines_of(lesson, record)]
    most = MOST_COLUMNS * LINES_IN_A_COLUMN
    tables = [_table(lines[start : start + most]) for start in range(0, len(lines), most)]
    return [
        Heading("linclass: my record"),
        Paragraph(summary),
        Paragraph([_CAUTION, _KEY]),
        *tables,
    ]


def _lines_of(lesson: Lesson, record: CourseRecord) -> list[_Line]:
    tasks = [page for page in lesson.pages if page.has_task]
    done = f"{sum(map(record.is_done, tasks))} of {len(tasks)}"
    tried = [page for page in tasks if record.is_done(page) or record.attempt(page).tries]
    lines = [_Line(lesson.heading, "", done, True)]
    for line in (_line_of(page, record) for page in tried):
        if len(line.title + line.answer) > _BESIDE and len(line.answer) > len("done"):
            lines += [line._replace(answer=""), _Line("", line.answer, "")]
        else:
            lines.append(line)
    return lines


def _line_of(page: Page, record: CourseRecord) -> _Line:
    attempt, title = record.attempt(page), f"{page.number}. {page.values['title']}"
    mark = "?" if attempt.was_told else "✓" if record.is_done(page) else "✗"
    if not attempt.answer:  # It was done in the window, or before answers were kept.
        return _Line(title, "done", mark)
    answer, question = attempt.answer, page.question
    if question and question.choices:
        choices = {question.written(index): text for index, text in enumerate(question.choices)}
        answer = spoken(choices.get(answer, answer).replace("_", ""))  # x₁ is printed as x1.
    return _Line(title, answer, f"{mark} {counted(attempt.tries, 'try', 'tries')}")


def _table(lines: list[_Line]) -> Diagram:
    """The lines in as few columns as hold them."""
    columns = math.ceil(len(lines) / LINES_IN_A_COLUMN)
    rows, width = math.ceil(len(lines) / columns), (WIDTH + GUTTER) / columns - GUTTER
    marks: list[Stroke | Shape | Label] = []
    for index, line in enumerate(lines):
        across, down = divmod(index, rows)
        marks += _marks_of(line, across * (width + GUTTER), (rows - down - 0.5) * LINE, width)
    return Diagram(rows * LINE, marks)


def _cut(text: str, room: float) -> str:
    """The text on one line, cut short if it needs more than so many millimetres."""
    text, most = " ".join(text.split()), max(1, round(room / _LETTER))
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def _marks_of(
    line: _Line, left: float, middle: float, width: float
) -> list[Stroke | Shape | Label]:
    right = left + width
    answer = min(_LETTER * (len(line.answer) + 1), width - _RESULT - 4)
    title = width - answer - _RESULT - 4
    labels = [
        Label(_cut(line.title, title), (left + 1, middle), 0, title),
        Label(_cut(line.answer, answer), (right - _RESULT - 2, middle), 1, answer),
        Label(line.result, (right - _RESULT, middle), 0, _RESULT),
    ]
    top, bottom = middle + LINE / 2, middle - LINE / 2
    band = Shape([(left, top), (right, top), (right, bottom), (left, bottom)], "#e2e2e2")
    return [band, *labels] if line.is_lesson else [*labels]

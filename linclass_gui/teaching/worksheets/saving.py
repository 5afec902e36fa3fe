"""Write homework and its key, each in the format that its name's ending asks for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.notation import WORDS, Notation
from linclass_gui.base.numerals import counted
from linclass_gui.base.progress import Progress, unwatched
from linclass_gui.files.atomic import writing
from linclass_gui.teaching.lessons import Lesson
from linclass_gui.teaching.worksheets.latex import as_latex, unprintable
from linclass_gui.teaching.worksheets.lesson_quiz import notes_on
from linclass_gui.teaching.worksheets.moodle import as_moodle, with_gaps
from linclass_gui.teaching.worksheets.pages import key_page, quiz_key, sheet_page
from linclass_gui.teaching.worksheets.parts import Diagram, PrintedPage, printable
from linclass_gui.teaching.worksheets.qti import as_qti, single_numbers
from linclass_gui.teaching.worksheets.quiz import QuizItem
from linclass_gui.teaching.worksheets.roster import file_stems
from linclass_gui.teaching.worksheets.sheet import Worksheet
from linclass_gui.teaching.worksheets.versions import ProblemSource, named, numbered
from linclass_gui.teaching.worksheets.web import as_web_page

FORMATS = {
    ".pdf": "PDF, to print",
    ".tex": "LaTeX, to edit",
    ".html": "Web page that marks itself",
    ".xml": "Moodle quiz",
    ".zip": "Canvas quiz",
}
ADVICE = {
    ".html": "A web page holds its answers, so it is for self-study.",
    ".xml": "Import it into Moodle's question bank, and add one random question to a quiz.",
    ".zip": "Import it into Canvas as a QTI .zip file. Each question asks for one number.",
}
LESSON_ADVICE = {
    ".xml": "Import it into Moodle's question bank, and add all its questions to a quiz.",
    ".zip": "Import it into Canvas as a QTI .zip file.",
}
ON_PAPER, QUIZZES = (".pdf", ".tex"), (".xml", ".zip")


class Drawing(NamedTuple):
    """The writers that need Qt."""

    as_pdf: Callable[[Iterable[PrintedPage]], bytes]
    as_png: Callable[[Diagram], bytes]


def ending_of(path: Path, endings: Iterable[str] = FORMATS) -> str:
    if (ending := path.suffix.lower()) not in endings:
        *others, last = endings
        raise LinclassError(f"{path} must end in {', '.join(others)} or {last}.")
    return ending


@dataclass(frozen=True)
class Homework:
    """What a lecturer has asked for: so many versions, or one for each of some students."""

    source: ProblemSource
    ending: str  # one of the `FORMATS`
    versions: int = 1
    students: Mapping[str, str] = field(default_factory=dict)  # as in a Roster
    notation: Notation = WORDS

    def sheets(self) -> Iterator[Worksheet]:
        if self.students:
            problems = named(self.source, self.students.values())
            for name, problem in zip(self.students, problems, strict=True):
                yield Worksheet(problem, self.notation, student=name)
            return
        problems = numbered(self.source, self.versions, self.ending in QUIZZES)
        for number, problem in enumerate(problems, 1):
            yield Worksheet(problem, self.notation, number if self.versions > 1 else 0)


class Saved(NamedTuple):
    sheets: list[Worksheet]
    notes: list[str]


def save(
    homework: Homework,
    out: Path | None,
    key: Path | None,
    drawing: Drawing,
    progress: Progress = unwatched,
) -> Saved:
    """Write the sheets and the key, once all are made. For students, `out` is a folder."""
    count = len(homework.students) or homework.versions
    total, done = count * (1 + bool(out) + bool(key)), 0

    def watched(sheets: Iterable[Worksheet]) -> Iterator[Worksheet]:
        nonlocal done
        for sheet in sheets:
            yield sheet
            progress((done := done + 1) / total)

    sheets, files = list(watched(homework.sheets())), dict[Path, bytes]()
    if out and homework.students:
        for stem, sheet in zip(file_stems(homework.students), watched(sheets), strict=True):
            path = out / f"{stem}{homework.ending}"
            files[path] = _content(path, [sheet], drawing)
    elif out:
        files[out] = _content(out, watched(sheets), drawing)
    if key in files:
        raise LinclassError(f"{key} is also a sheet's name. Give the key its own.")
    keys = {key: _key(key, watched(sheets), homework.ending, drawing)} if key else {}
    if out and homework.students:
        _make_folder(out)
    with ExitStack() as later:  # The key is kept only if every sheet is written.
        for path, content in keys.items():
            later.enter_context(writing(path)).write(content)
        for path, content in files.items():
            with writing(path) as file:
                file.write(content)
    advice = [ADVICE[homework.ending]] if out and homework.ending in ADVICE else []
    return Saved(sheets, advice + _notes_on(sheets, files | keys))


def save_questions(lesson: Lesson, items: list[QuizItem], out: Path) -> list[str]:
    """Write a quiz that asks every one of a lesson's `items`, and give the notes on it."""
    ending, title = ending_of(out, QUIZZES), lesson.title
    with writing(out) as file:
        file.write(as_moodle(title, items) if ending == ".xml" else as_qti(title, [items]))
    return [LESSON_ADVICE[ending], *notes_on(lesson)]


def _content(path: Path, sheets: Iterable[Worksheet], drawing: Drawing) -> bytes:
    ending, title = ending_of(path), printable(path.stem)
    if ending in ON_PAPER:
        return _on_paper(path, map(sheet_page, sheets), drawing)
    if ending == ".html":
        return as_web_page(sheets)
    plotted = _with_plots(sheets, drawing)
    if ending == ".xml":
        return as_moodle(title, (with_gaps(*pair) for pair in plotted))
    return as_qti(title, (list(single_numbers(*pair)) for pair in plotted))


def _key(path: Path, sheets: Iterable[Worksheet], ending: str, drawing: Drawing) -> bytes:
    pages = [quiz_key(sheets)] if ending in QUIZZES else map(key_page, sheets)
    return _on_paper(path, pages, drawing)


def _with_plots(sheets: Iterable[Worksheet], drawing: Drawing) -> Iterator[tuple[Worksheet, bytes]]:
    """A network's picture is the same in every version, so it is drawn once."""
    for diagram, alike in groupby(sheets, lambda sheet: sheet.screen_diagram):
        plot = drawing.as_png(diagram)
        yield from ((sheet, plot) for sheet in alike)


def _on_paper(path: Path, pages: Iterable[PrintedPage], drawing: Drawing) -> bytes:
    return (
        drawing.as_pdf(pages) if ending_of(path, ON_PAPER) == ".pdf" else as_latex(pages).encode()
    )


def _make_folder(folder: Path) -> None:
    try:
        folder.expanduser().mkdir(exist_ok=True)
    except OSError as error:
        raise LinclassError(
            f"Cannot make the folder {folder}: {error.strerror}. Choose another place."
        ) from None


def _notes_on(sheets: list[Worksheet], files: dict[Path, bytes]) -> list[str]:
    notes = []
    if repeats := len(sheets) - len({sheet.problem.fingerprint for sheet in sheets}):
        notes.append(
            f"With so few points, {counted(repeats, 'sheet')} came out the same as another."
        )
    code = b"".join(content for path, content in files.items() if path.suffix.lower() == ".tex")
    if letters := " ".join(unprintable(code.decode())[:5]):
        notes.append(
            f"pdflatex has no font for {letters}, and prints Unicode numbers. A .pdf shows them."
        )
    return notes

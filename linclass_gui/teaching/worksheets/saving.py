"""Write a worksheet and its key, each as its name's ending asks."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.notation import WORDS, Notation
from linclass_gui.files.atomic import writing
from linclass_gui.teaching.worksheets.latex import as_latex, unprintable
from linclass_gui.teaching.worksheets.pages import key_pages, sheet_pages
from linclass_gui.teaching.worksheets.parts import PrintedPage
from linclass_gui.teaching.worksheets.problem import Problem


def check_name(path: Path) -> None:
    if path.suffix.lower() not in (".pdf", ".tex"):
        raise LinclassError(f"{path} must end in .pdf or .tex.")


def save(
    problems: list[Problem],
    sheet: Path | None,
    key: Path | None,
    as_pdf: Callable[[list[PrintedPage]], bytes],
    notation: Notation = WORDS,
) -> list[str]:
    """Write the sheet and the key, or neither if one fails. Returns notes about printing them."""
    problems = [replace(problem, notation=notation) for problem in problems]
    missing: set[str] = set()
    with ExitStack() as files:
        for path, pages_of in ((sheet, sheet_pages), (key, key_pages)):
            if path is None:
                continue
            check_name(path)
            file = files.enter_context(writing(path))
            if path.suffix.lower() == ".pdf":
                file.write(as_pdf(pages_of(problems)))
            else:
                code = as_latex(pages_of(problems))
                missing.update(unprintable(code))
                file.write(code.encode())
    if not missing:
        return []
    letters = " ".join(sorted(missing)[:5])
    return [f"pdflatex has no font for {letters}, and prints Unicode numbers. A .pdf shows them."]

"""`linclass check`: find every fault in a lesson, with no display."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from linclass_gui.base.errors import LinclassError, NeedsDownloadError
from linclass_gui.base.numerals import counted
from linclass_gui.cli.options import LESSON_HELP
from linclass_gui.runs.metrics import score
from linclass_gui.teaching.lessons import read_unchecked
from linclass_gui.teaching.live_numbers import State
from linclass_gui.teaching.page import Page


def set_up(parser: ArgumentParser) -> None:
    parser.set_defaults(perform=check)
    parser.add_argument("source", metavar="LESSON", help=LESSON_HELP)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def check(arguments: Namespace) -> None:
    lesson, faults, pages = read_unchecked(Path(arguments.source)), [], []
    for page in lesson.pages:
        faults += page.faults() + page.markup_faults()
        if page.faults():  # It cannot even be set up.
            continue
        try:
            pages.append(_as_shown(page))
        except NeedsDownloadError as error:
            faults.append(f"{page.path.name}, page {page.number}, key “source”: {error}")
        except LinclassError as error:
            faults.append(str(error))
    if faults:
        raise LinclassError(
            "\n  ".join([f"The lesson has {counted(len(faults), 'fault')}:", *faults])
        )
    if arguments.json:
        print(json.dumps({"title": lesson.title, "pages": pages}))
        return
    print(f"{lesson.title}: {counted(len(pages), 'page')}, and no faults.")
    for number, shown in enumerate(pages, 1):
        print(f"{number:>3}  {shown['title']}{'  (asks)' if shown['asks'] else ''}")


def _as_shown(page: Page) -> dict[str, Any]:
    """The page's title and text with their live numbers, and whether it asks anything."""
    experiment, view, _ = page.run_and_view()
    run = experiment.run
    state = State(run, score(run.learner, run.model, run.steps), view)
    asks = page.question is not None or view.practice
    return {"title": page.title_at(state), "text": page.text_at(state), "asks": asks}

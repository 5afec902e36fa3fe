"""`linclass worksheet`: homework to print, to open in a browser or to import, and its key."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from linclass_gui.api import launch
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.loading import without_collecting_garbage
from linclass_gui.cli.options import (
    LESSON_HELP,
    add_data_options,
    add_notation,
    add_training_options,
    count,
)
from linclass_gui.cli.sources import (
    check_outputs,
    notation_of,
    open_source,
    print_notes,
    refuse_flags,
    show_progress,
    training_options,
)
from linclass_gui.files.saved_run import is_saved_run
from linclass_gui.runs.preparing import suitable_rate
from linclass_gui.runs.run import Run
from linclass_gui.teaching.lessons import is_lesson, read_lesson
from linclass_gui.teaching.worksheets import lesson_quiz
from linclass_gui.teaching.worksheets.invented import invented
from linclass_gui.teaching.worksheets.parts import Diagram, PrintedPage
from linclass_gui.teaching.worksheets.problem import MOST_STEPS
from linclass_gui.teaching.worksheets.roster import Roster, read_roster
from linclass_gui.teaching.worksheets.sampled import reason_disabled, sampled
from linclass_gui.teaching.worksheets.saving import (
    FORMATS,
    ON_PAPER,
    QUIZZES,
    Drawing,
    Homework,
    ending_of,
    save,
    save_questions,
)
from linclass_gui.teaching.worksheets.versions import MOST_VERSIONS, ProblemSource

_NOT_ON_PAPER = {
    "epochs": "A worksheet's length is set by --steps.",
    "confidence": "A worksheet asks for no predictions.",
    "hide_test": "A worksheet shows no test scores.",
}
_OF_A_ROSTER = ("encoding", "sheet", "header_row", "label")  # when there is no source to have them


def set_up(parser: ArgumentParser) -> None:
    parser.set_defaults(perform=worksheet)
    add = parser.add_argument
    parser.description = (
        "Make homework in equally hard versions, with a key: on paper, as a web page, or as a quiz "
        "for Moodle or Canvas. It asks for steps of the perceptron, or for backpropagation "
        "(--hidden 2), a batch (--batch-size 4) or momentum (--optimizer momentum)."
    )
    source = (
        f"a built-in dataset, a table, a saved run or {LESSON_HELP}; "
        "with none, problems are invented"
    )
    add("source", metavar="SOURCE", nargs="?", help=source)
    add("--steps", type=count, metavar="N", help=f"up to {MOST_STEPS}; about a page by default")
    add("--versions", type=count, metavar="N", help=f"equally hard ones, up to {MOST_VERSIONS:,}")
    out = ".pdf, .tex, .html that marks itself, .xml for Moodle or .zip for Canvas"
    add("--out", metavar="FILE", type=Path, help=out)
    add("--key", metavar="KEY", type=Path, help="the answers and working, as .pdf or .tex")
    roster = "a table of names; --out is then a folder, with a file for each"
    add("--roster", metavar="TABLE", type=Path, help=roster)
    add("--format", choices=("pdf", "tex", "html"), help="of a roster's files; pdf by default")
    add("--json", action="store_true", default=None, help="print one JSON object")
    add_notation(parser)
    add_data_options(parser)
    add_training_options(parser)


def worksheet(arguments: Namespace) -> None:
    out, key, ending = arguments.out, arguments.key, _checked_ending(arguments)
    if is_lesson(Path(arguments.source or "")) and ending in QUIZZES and arguments.page is None:
        _lesson_as_quiz(arguments)
        return
    for name, reason in _NOT_ON_PAPER.items():
        refuse_flags(arguments, [name], reason)
    source = _from_source(arguments) if arguments.source else _invented(arguments)
    if source.settings.batch_size == 1:
        refuse_flags(arguments, ["reduction"], "Each step takes one point.")
    students, notes = _roster(arguments)
    print_notes(notes)
    check_outputs(arguments.source or "", None if students else out, key)
    versions = 1 if arguments.versions is None else arguments.versions
    homework = Homework(source, ending, versions, students, notation_of(arguments))
    with without_collecting_garbage():  # Every version is kept, so a search would find little.
        sheets, notes = save(homework, out, key, Drawing(_as_pdf, _as_png), show_progress)
    if not arguments.source and sheets[0].problem.needs_calculator:
        notes.append("With these settings the steps need a calculator, and the sheet says so.")
    _report(notes, out, key)
    if arguments.json:
        values = [
            ({"name": sheet.student} if students else {}) | sheet.problem.values()
            for sheet in sheets
        ]
        print(json.dumps({"versions": values}, allow_nan=False))


def _checked_ending(arguments: Namespace) -> str:
    """The format of the sheets, once the outputs that are asked for are found to go together."""
    out, key = arguments.out, arguments.key
    if not (out or key or arguments.json):
        raise LinclassError("Say where the worksheet goes: --out SHEET.pdf, or --json.")
    if arguments.notation and not (out or key):
        raise LinclassError("JSON has no symbols, so --notation needs --out or --key.")
    if key:
        ending_of(key, ON_PAPER)
    if not (arguments.roster and out):
        refuse_flags(arguments, ["format"], "It is for the files in a roster's folder.")
    if not arguments.roster:
        return ending_of(out) if out else ".pdf"
    refuse_flags(arguments, ["versions"], "A roster has a version for each name.")
    if out and out.suffix.lower() in FORMATS:
        raise LinclassError(
            "With --roster, --out names a folder, and --format its files' kind. "
            "A quiz needs no roster, as the course's system draws the versions: use --versions."
        )
    return f".{arguments.format or 'pdf'}"


def _roster(arguments: Namespace) -> Roster:
    if not arguments.roster:
        return Roster({}, [])
    if arguments.source:
        return read_roster(arguments.roster)
    return read_roster(arguments.roster, **{name: vars(arguments)[name] for name in _OF_A_ROSTER})


def _invented(arguments: Namespace) -> ProblemSource:
    data_options = ArgumentParser()
    add_data_options(data_options)
    names = [*vars(data_options.parse_args([])), "test_share", "validation_share", "split_seed"]
    for name in names:
        if vars(arguments)[name] is not None and not (arguments.roster and name in _OF_A_ROSTER):
            raise LinclassError(f"--{name.replace('_', '-')} needs a source. Name one.")
    return invented(training_options(arguments), arguments.steps)


def _from_source(arguments: Namespace) -> ProblemSource:
    run = open_source(arguments, all_features=arguments.features is not None).experiment.run
    if reason := reason_disabled(run):
        raise LinclassError(reason)
    print_notes(run.data.notes)
    has_own_scaling = is_saved_run(arguments.source) or is_lesson(Path(arguments.source))
    if run.learner.is_scaled and not (arguments.standardize or has_own_scaling):
        run = _unscaled(run, arguments.lr)
    keeps_start = arguments.start is not None or arguments.slope is not None
    return sampled(run, arguments.steps, keeps_start=keeps_start)


def _unscaled(run: Run, rate: float | None) -> Run:
    """The run without standardising, at a rate that suits the points' own units."""
    settings = run.settings.changed(standardize=False)
    rate = rate or suitable_rate(run.examples, settings)
    return Run.begin(run.examples, settings.changed(lr=rate))


def _lesson_as_quiz(arguments: Namespace) -> None:
    others = vars(arguments).keys() - {"perform", "source", "out", "notation"}
    refuse_flags(arguments, sorted(others), "With no --page, a lesson gives its own questions.")
    lesson = read_lesson(Path(arguments.source))
    check_outputs(arguments.source, arguments.out)
    pages, notation = list(lesson_quiz.asked_pages(lesson, show_progress)), notation_of(arguments)
    launch.start_for_drawing()
    from linclass_gui.ui.worksheets.figures import figure_of

    items = [lesson_quiz.item_of(each, figure_of(each.opened, notation)) for each in pages]
    _report(save_questions(lesson, items, arguments.out), arguments.out)


def _report(notes: list[str], *paths: Path | None) -> None:
    if written := " and ".join(str(path) for path in paths if path):
        print(f"Wrote {written}.", file=sys.stderr)
    print_notes(notes)


# Qt is loaded only when something is drawn, so that LaTeX, web pages and JSON do without it.


def _as_pdf(pages: Iterable[PrintedPage]) -> bytes:
    launch.start_for_drawing()
    from linclass_gui.ui.worksheets.pdf import as_pdf

    return as_pdf(pages)


def _as_png(diagram: Diagram) -> bytes:
    launch.start_for_drawing()
    from linclass_gui.ui.worksheets.pdf import as_png

    return as_png(diagram)

"""`linclass worksheet`: an exercise to print, and its key."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from linclass_gui.api import launch
from linclass_gui.base.errors import LinclassError
from linclass_gui.cli.options import add_data_options, add_notation, add_training_options, count
from linclass_gui.cli.sources import (
    check_outputs,
    notation_of,
    open_source,
    print_notes,
    training_options,
)
from linclass_gui.files.saved_run import is_saved_run
from linclass_gui.runs.preparing import suitable_rate
from linclass_gui.runs.run import Run
from linclass_gui.teaching.lessons import is_lesson
from linclass_gui.teaching.worksheets.parts import PrintedPage
from linclass_gui.teaching.worksheets.problem import MOST_STEPS, Problem
from linclass_gui.teaching.worksheets.saving import check_name, save
from linclass_gui.teaching.worksheets.versions import invented, reason_disabled, sampled

_NOT_ON_PAPER = {
    "epochs": "its length is set by --steps",
    "confidence": "it asks for no predictions",
    "reduction": "it takes one point a step",
    "activation": "it has no hidden units",
}


def set_up(parser: ArgumentParser) -> None:
    parser.set_defaults(perform=worksheet)
    add = parser.add_argument
    source = (
        "a built-in dataset, a table, a saved run or a lesson; with none, problems are invented"
    )
    add("source", metavar="SOURCE", nargs="?", help=source)
    add("--steps", type=count, default=4, metavar="N", help=f"up to {MOST_STEPS}; 4 by default")
    add("--versions", type=count, default=1, metavar="N", help="different ones, a page each")
    add("--out", metavar="SHEET", type=Path, help="ending in .pdf or .tex")
    add("--key", metavar="KEY", type=Path, help="the answers and working, as .pdf or .tex")
    add("--json", action="store_true", help="print one JSON object")
    add_notation(parser)
    add_data_options(parser)
    add_training_options(parser)


def worksheet(arguments: Namespace) -> None:
    outputs = [path for path in (arguments.out, arguments.key) if path]
    if not (outputs or arguments.json):
        raise LinclassError("Say where the worksheet goes: --out SHEET.pdf, or --json.")
    for path in outputs:
        check_name(path)
    for name, reason in _NOT_ON_PAPER.items():
        if vars(arguments)[name] is not None:
            raise LinclassError(f"A worksheet takes no --{name}: {reason}.")
    if arguments.notation and not outputs:
        raise LinclassError("JSON has no symbols, so --notation needs --out or --key.")
    problems = _from_source(arguments) if arguments.source else _invented(arguments)
    check_outputs(arguments.source or "", *outputs)
    print_notes(save(problems, arguments.out, arguments.key, _as_pdf, notation_of(arguments)))
    if arguments.json:
        versions = [problem.values() for problem in problems]
        print(json.dumps({"versions": versions}, allow_nan=False))


def _invented(arguments: Namespace) -> list[Problem]:
    data_options = ArgumentParser()
    add_data_options(data_options)
    for name in [
        *vars(data_options.parse_args([])),
        "test_share",
        "validation_share",
        "split_seed",
    ]:
        if vars(arguments)[name] is not None:
            raise LinclassError(f"--{name.replace('_', '-')} needs a source. Name one.")
    problems = invented(training_options(arguments), arguments.steps, arguments.versions)
    if any(problem.needs_calculator for problem in problems):
        print_notes(["With these settings the steps need a calculator, and the sheet says so."])
    return problems


def _from_source(arguments: Namespace) -> list[Problem]:
    run = open_source(arguments, all_features=arguments.features is not None).experiment.run
    if reason := reason_disabled(run):
        raise LinclassError(reason)
    print_notes(run.data.notes)
    has_own_scaling = is_saved_run(arguments.source) or is_lesson(Path(arguments.source))
    if run.learner.is_scaled and not (arguments.standardize or has_own_scaling):
        run = _unscaled(run, arguments.lr)
    keeps_start = arguments.start is not None or arguments.slope is not None
    return sampled(run, arguments.steps, arguments.versions, keeps_start=keeps_start)


def _unscaled(run: Run, rate: float | None) -> Run:
    """The run without standardising, at a rate that suits the points' own units."""
    settings = run.settings.changed(standardize=False)
    rate = rate or suitable_rate(run.examples, settings)
    return Run.begin(run.examples, settings.changed(lr=rate))


def _as_pdf(pages: list[PrintedPage]) -> bytes:
    """Draw the pages. Qt is loaded only now, so that LaTeX and JSON do without it."""
    launch.start_for_drawing()
    from linclass_gui.ui.worksheets.pdf import as_pdf

    return as_pdf(pages)

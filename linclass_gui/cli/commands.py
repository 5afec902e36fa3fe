"""What each command does."""

import json
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from linclass_gui.analysis.findings import symptoms
from linclass_gui.analysis.plan import Plan
from linclass_gui.analysis.sweep import sweep
from linclass_gui.analysis.varying import parse_varied
from linclass_gui.api import launch
from linclass_gui.api.comparison import Comparison, check_drawable
from linclass_gui.base.errors import UnknownLabelError
from linclass_gui.base.settings import checked_threshold
from linclass_gui.cli import report
from linclass_gui.cli.sources import (
    check_outputs,
    chosen_examples,
    lesson_page,
    load_data,
    notation_of,
    open_source,
    print_notes,
    refuse_flags,
    show_progress,
    stored_source,
    training_options,
)
from linclass_gui.core.examples import Examples
from linclass_gui.data.sources import held_out_files, load
from linclass_gui.files.exports import write_csv
from linclass_gui.files.figure_style import FigureStyle
from linclass_gui.files.opening import Opened, TableRequest, open_data
from linclass_gui.files.saved_run import save_experiment, with_suffix
from linclass_gui.files.script import export_script
from linclass_gui.runs.preparing import check_trainable


def train(arguments: Namespace) -> None:
    if arguments.json:
        refuse_flags(arguments, ["notation"], "JSON has no symbols.")
    opened = open_source(arguments, all_features=True)
    run = opened.experiment.run
    save = with_suffix(Path(arguments.save)) if arguments.save else None
    # Going on with a saved run loses none of it, so that alone may be saved where it was.
    check_outputs(
        arguments.source, save, arguments.script, may_replace=save if opened.path else None
    )
    print_notes(run.data.notes)
    check_trainable(run.learner)
    run = run.at(run.within_reach(run.planned_steps))
    if not save:  # Only a saved run holds the loss curve between the epochs.
        run.history.put_off_curve(run.segment, run.steps)
    progress = sys.stderr if arguments.json else sys.stdout
    print(report.heading(run), report.preparation(run), sep="\n", file=progress)
    print(report.epoch_line(report.start_figures(run)), file=progress)
    epochs = []
    for epoch in range(1, run.position(run.steps)[0] + 1):
        epochs.append(report.epoch_figures(run, epoch))
        print(report.epoch_line(epochs[-1]), file=progress, flush=True)
    print_notes(symptoms(run))
    if save:
        save_experiment(save, opened.experiment.with_run(run).at(run.steps), opened.view)
    if arguments.script:
        export_script(Path(arguments.script), run)
    if arguments.json:
        print(json.dumps(report.result_values(run, epochs), allow_nan=False))
    else:
        print("\n".join(report.result_lines(run, notation_of(arguments))))


def compare(arguments: Namespace) -> None:
    vary, options = parse_varied(arguments.vary), training_options(arguments)
    if stored := stored_source(arguments):
        run = stored.experiment.run
        examples, settings = chosen_examples(arguments, run), run.newest_settings
    else:
        data = load_data(arguments)
        examples, settings = Examples.of(data), data.suggested
    plan = Plan(examples, settings, vary, arguments.repeats, arguments.folds, options)
    if not arguments.out:
        refuse_flags(arguments, ["notation"], "Only the figure of --out has symbols.")
        refuse_flags(arguments, ["weights"], "It chooses the figure that --out draws.")
    else:
        FigureStyle().check_suits(Path(arguments.out))
        check_outputs(arguments.source, arguments.out)
        check_drawable(plan, arguments.weights)
    print_notes(examples.table.notes)
    print_notes(report.sweep_notes(plan))
    result = sweep(plan, show_progress)
    if arguments.out:
        figure = Comparison(result).plot(arguments.weights, notation=notation_of(arguments))
        figure.save(arguments.out)
    if arguments.json:
        print(json.dumps({"runs": result.rows}, allow_nan=False))
    else:
        print("\n".join(report.sweep_lines(result)))


def inspect(arguments: Namespace) -> None:
    if stored := stored_source(arguments):
        data = stored.experiment.run.data.narrowed(arguments.features, arguments.classes)
    else:
        data = load_data(arguments)
    values = report.data_values(data)
    print(json.dumps(values) if arguments.json else "\n".join(report.data_lines(data)))


def predict(arguments: Namespace) -> None:
    # pandas takes a while to load.
    from linclass_gui.data.tables.formats import read_table
    from linclass_gui.data.tables.table import ReadOptions
    from linclass_gui.files.predictions import predict_table

    page = lesson_page(arguments)
    run = (page.set_up() if page else Opened.saved_in(Path(arguments.source))).experiment.run
    if arguments.threshold is not None:
        classes = len(run.data.class_names)
        run = replace(run, threshold=checked_threshold(arguments.threshold, classes))
    choices = arguments.encoding, arguments.sheet, arguments.header_row
    options = ReadOptions(*choices, verbatim=True, like=run.data.reading)
    result = predict_table(run, read_table(Path(arguments.table), options), arguments.missing)
    print_notes([*result.notes, *report.threshold_lines(run)])
    write_csv(sys.stdout, result.rows)
    for line in result.scores:
        print(line, file=sys.stderr)


def window(arguments: Namespace) -> None:
    others = vars(arguments).keys() - {"perform", "source", "page", "notation"}
    if page := lesson_page(arguments):
        if page.notation:
            refuse_flags(arguments, ["notation"], "This lesson has a notation of its own.")
        refuse_flags(arguments, sorted(others), "In the window, each page has its own set-up.")
        launch.show_opened(open_data(load("empty"), {}), page, arguments.notation)
        return
    if not arguments.source and all(vars(arguments)[name] is None for name in others):
        launch.show_opened(None, notation=arguments.notation)
        return
    try:
        opened = open_source(arguments, all_features=arguments.features is not None)
    except UnknownLabelError:  # The window can ask.
        names = ("encoding", "sheet", "header_row", "features", "classes", "missing")
        reading = {name: vars(arguments)[name] for name in names}
        request = TableRequest(
            Path(arguments.source),
            options=training_options(arguments),
            held_out=held_out_files(arguments.validation, arguments.test),
            **reading,
        )
        launch.show_opened(open_data(load("empty"), {}), request, arguments.notation)
    else:
        print_notes(opened.experiment.run.data.notes)
        launch.show_opened(opened, notation=arguments.notation)

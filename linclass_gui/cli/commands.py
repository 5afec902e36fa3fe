"""What each command does."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from linclass_gui import launch
from linclass_gui.catalogue import figures, picture
from linclass_gui.cli import report, sweep_report
from linclass_gui.comparison import Comparison, check_drawable
from linclass_gui.data.dataset import Dataset
from linclass_gui.data.images.downloads import DOWNLOADS, cache_folder, is_cached
from linclass_gui.data.sources import built_in_name, load, narrowed
from linclass_gui.errors import LinclassError, UnknownLabelError
from linclass_gui.files.atomic import FilePath
from linclass_gui.files.exports import write_csv
from linclass_gui.files.opening import Opened, TableRequest, open_data
from linclass_gui.files.saved_run import is_saved_run, read_run, save_run, with_suffix
from linclass_gui.files.script import export_script
from linclass_gui.inputs import check_not_input
from linclass_gui.learning.analysis.findings import symptoms
from linclass_gui.learning.analysis.sweep import Plan, sweep
from linclass_gui.learning.examples import Examples
from linclass_gui.learning.replay.training import check_trainable, prepare, train_to
from linclass_gui.progress import unwatched
from linclass_gui.settings import SETTING_NAMES, checked_threshold, whole_number
from linclass_gui.teaching.lessons import is_lesson, read_lesson
from linclass_gui.varying import parse_varied


def train(arguments: Namespace) -> None:
    opened = _opened(arguments, all_features=True)
    run, is_whole = opened.run, opened.path and not opened.experiment.is_comparison
    save = with_suffix(Path(arguments.save)) if arguments.save else None
    # Going on with a saved run loses none of it, so that alone may be saved where it was.
    _check_outputs(arguments.source, save, arguments.script, may_replace=save if is_whole else None)
    _print_notes(run.data.notes)
    check_trainable(run)
    run = run.at(run.within_reach(run.planned_steps))
    progress = sys.stderr if arguments.json else sys.stdout
    print(report.heading(run), file=progress)
    epochs = []
    for epoch in range(1, run.position(run.steps)[0] + 1):
        epochs.append(report.epoch_figures(run, epoch))
        print(report.epoch_line(epochs[-1]), file=progress, flush=True)
    _print_notes(symptoms(run))
    if save:
        save_run(save, run)
    if arguments.script:
        export_script(Path(arguments.script), run)
    if arguments.json:
        print(json.dumps(report.result_values(run, epochs), allow_nan=False))
    else:
        print("\n".join(report.result_lines(run)))


def compare(arguments: Namespace) -> None:
    vary, options = parse_varied(arguments.vary), _options(arguments)
    if is_saved_run(arguments.source):
        run = _opened(arguments, all_features=True).run
        examples, settings = run.newest, run.settings
    else:
        data = _data(arguments)
        examples, settings = Examples.of(data), data.suggested
    plan = Plan(examples, settings, vary, arguments.repeats, arguments.folds, options)
    if arguments.out:
        _check_figure(arguments.source, Path(arguments.out))
        check_drawable(plan)
    _print_notes(examples.table.notes)
    result = sweep(plan, _show_progress)
    if arguments.out:
        Comparison(result).plot().save(arguments.out)
    if arguments.json:
        print(json.dumps({"runs": result.rows}, allow_nan=False))
    else:
        print("\n".join(sweep_report.lines(result)))


def inspect(arguments: Namespace) -> None:
    if is_saved_run(arguments.source):
        data = narrowed(read_run(arguments.source)[0].data, arguments.features, arguments.classes)
    else:
        data = _data(arguments)
    values = report.data_values(data)
    print(json.dumps(values) if arguments.json else "\n".join(report.data_lines(data)))


def predict(arguments: Namespace) -> None:
    # pandas takes a while to load.
    from linclass_gui.data.tables.files import read_table
    from linclass_gui.data.tables.options import ReadOptions
    from linclass_gui.files.predictions import predict_table

    run, _ = read_run(arguments.run)
    if arguments.threshold is not None:
        classes = len(run.data.class_names)
        run = replace(run, threshold=checked_threshold(arguments.threshold, classes))
    choices = arguments.encoding, arguments.sheet, arguments.header_row
    options = ReadOptions(*choices, verbatim=True, like=run.data.reading)
    rows, notes = predict_table(run, read_table(Path(arguments.table), options))
    _print_notes([*notes, *report.threshold_lines(run)])
    write_csv(sys.stdout, rows)


def render(arguments: Namespace) -> None:
    out = Path(arguments.out)
    _check_figure(arguments.source, out)
    opened = _opened(arguments, all_features=arguments.features is not None)
    run, view, saved = opened.run, opened.view, opened.path
    _print_notes(run.data.notes)
    name = figures()[arguments.view] if arguments.view else view.name
    if reason := picture(name).obstacle(run.data):
        raise LinclassError(f"The {arguments.view} view cannot show {arguments.source}. {reason}")
    if picture(name).compares and not opened.experiment.is_comparison:
        raise LinclassError("That view needs a saved comparison. Use “linclass compare --out”.")
    step = (run.steps if saved else run.planned_steps) if arguments.step is None else arguments.step
    if whole_number("step", step, 0, 10**12) > run.reached:
        check_trainable(run.at(run.reached))
    experiment = opened.experiment.with_run(train_to(run, step)).at(step)
    launch.render(Opened(experiment.run, view, None, experiment), name, out, arguments.scale)


def window(arguments: Namespace) -> None:
    if arguments.source and is_lesson(lesson := Path(arguments.source)):
        read_lesson(lesson)  # so that a fault in it is reported here
        launch.show_opened(open_data(load("empty"), {}), lesson)
        return
    try:
        opened = _opened(arguments, all_features=arguments.features is not None)
    except UnknownLabelError:  # The window can ask.
        request = TableRequest(Path(arguments.source), arguments.encoding, arguments.sheet)
        request = request._replace(header_row=arguments.header_row)
        launch.show_opened(
            open_data(load("empty"), {}), request._replace(options=_options(arguments))
        )
    else:
        _print_notes(opened.run.data.notes)
        launch.show_opened(opened)


def _check_figure(source: str, out: Path) -> None:
    launch.check_figure_name(out)
    _check_outputs(source, out)


def _check_outputs(source: str, *outputs: FilePath | None, may_replace: Path | None = None) -> None:
    """Refuse, before any training, to write over an input or to write one file twice."""
    named = [(output, os.path.realpath(output)) for output in outputs if output]
    if len({place for _, place in named}) < len(named):
        raise LinclassError("Two outputs have the same name. Give each its own.")
    for output, place in named:
        check_not_input(output)
        is_source = not built_in_name(source) and place == os.path.realpath(source)
        if is_source and output is not may_replace:
            raise LinclassError(f"Writing {output} would replace the source. Choose another name.")


def _print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)


def _opened(arguments: Namespace, all_features: bool) -> Opened:
    """The source as a run. A saved run goes on as it was, unless options ask for a new one."""
    options = _options(arguments)
    if not is_saved_run(arguments.source or ""):
        return open_data(_data(arguments), options, all_features)
    saved = Opened.saved_in(Path(arguments.source), unwatched)
    run, view = saved.run, saved.view
    if arguments.features or arguments.classes:
        table = narrowed(run.newest.table, arguments.features, arguments.classes)
        return open_data(replace(table, suggested=run.settings), options, all_features)
    if options:
        return Opened(prepare(run.newest, options, run.settings), view)
    return saved


def _data(arguments: Namespace) -> Dataset:
    source, progress = arguments.source or "iris", unwatched
    if (name := built_in_name(source)) in DOWNLOADS and name and not is_cached(name):
        size, progress = DOWNLOADS[name].size / 1e6, _show_progress
        print(
            f"Downloading {size:.0f} MB into {cache_folder(name)}. Ctrl+C stops it.",
            file=sys.stderr,
        )
    return load(
        source,
        progress=progress,
        label=arguments.label,
        encoding=arguments.encoding,
        sheet=arguments.sheet,
        header_row=arguments.header_row,
        features=arguments.features,
        classes=arguments.classes,
        size=arguments.size,
        noise=arguments.noise,
        seed=arguments.data_seed,
    )


def _show_progress(share: float | None) -> None:
    if share is not None and sys.stderr.isatty():
        print(f"{share:4.0%}", end="\r", file=sys.stderr, flush=True)


def _options(arguments: Namespace) -> dict[str, Any]:
    given = vars(arguments)
    return {name: given[name] for name in SETTING_NAMES if given.get(name) is not None}

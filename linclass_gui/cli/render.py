"""`linclass render`: draw a run, with no display."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from linclass_gui import launch
from linclass_gui.catalogue import figures, picture
from linclass_gui.cli.options import (
    SOURCE_HELP,
    add_data_options,
    add_training_options,
    count,
)
from linclass_gui.cli.sources import (
    check_figure,
    open_source,
    print_notes,
)
from linclass_gui.errors import LinclassError
from linclass_gui.files.opening import Opened
from linclass_gui.learning.replay.training import check_trainable, train_to
from linclass_gui.settings import whole_number


def set_up(parser: ArgumentParser) -> None:
    parser.set_defaults(perform=render)
    add = parser.add_argument
    add("source", metavar="SOURCE", help=SOURCE_HELP)
    add("--out", metavar="FILE", required=True, help="ending in .png, .svg or .gif")
    add("--step", type=count, metavar="N", help="the step to draw, or to end a GIF on")
    add("--view", choices=figures(), help="“weights” is weight space; “along” means “inside”")
    add("--scale", type=int, choices=range(1, 5), default=1, help="of a PNG")
    add_data_options(parser)
    add_training_options(parser)


def render(arguments: Namespace) -> None:
    out = Path(arguments.out)
    check_figure(arguments.source, out)
    opened = open_source(arguments, all_features=arguments.features is not None)
    run, view, saved = opened.run, opened.view, opened.path
    print_notes(run.data.notes)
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

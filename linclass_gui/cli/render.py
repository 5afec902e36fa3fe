"""`linclass render`: draw a run, with no display."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields
from pathlib import Path

from linclass_gui.api import launch
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.settings import whole_number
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
from linclass_gui.files.catalogue import figures
from linclass_gui.files.figure_style import (
    TRACK_NAMES,
    FigureStyle,
    check_follows_training,
    why_not_drawn,
)
from linclass_gui.files.opening import Opened
from linclass_gui.runs.training import check_trainable, train_to
from linclass_gui.teaching.lessons import is_lesson, read_lesson


def set_up(parser: ArgumentParser) -> None:
    parser.set_defaults(perform=render)
    add = parser.add_argument
    add("source", metavar="SOURCE", help=f"{SOURCE_HELP}, or a lesson")
    add("--page", type=count, metavar="N", help="of a lesson; the first by default")
    add("--out", metavar="FILE", required=True, help="ending in .png, .svg, .pdf, .gif or .html")
    add("--step", type=count, metavar="N", help="the step to draw, or to end an animation on")
    add("--view", choices=figures(), help="“weights” is weight space")
    add("--scale", type=int, choices=range(1, 5), default=1, help="multiplies the pixels")
    add("--width", type=count, metavar="PX", help="of the whole figure; alone, it gives 16:9")
    add("--height", type=count, metavar="PX", help="of the whole figure, with its legend")
    add("--font-size", type=float, metavar="PT", help="by default it suits the figure's size")
    add("--dark", action="store_true", help="light on dark")
    switch = BooleanOptionalAction
    add("--equation", action=switch, default=False, help="write the model under the plane")
    add("--grid", action=switch, help="draw a grid on the plane")
    add("--marks", action=switch, help="mark the step's sample and the line before it")
    add("--track", choices=TRACK_NAMES, help="what “curves” measures")
    add_data_options(parser)
    add_training_options(parser)


def style_of(arguments: Namespace) -> FigureStyle:
    return FigureStyle(**{field.name: vars(arguments)[field.name] for field in fields(FigureStyle)})


def render(arguments: Namespace) -> None:
    out, style = Path(arguments.out), style_of(arguments)
    style.check_suits(out)
    check_figure(arguments.source, out)
    if is_lesson(Path(arguments.source)):
        pages = read_lesson(Path(arguments.source)).pages
        number = whole_number(
            "page", 1 if arguments.page is None else arguments.page, 1, len(pages)
        )
        launch.render_page(pages[number - 1], out, style)
        return
    if arguments.page is not None:
        raise LinclassError("Only a lesson has pages.")
    opened = open_source(arguments, all_features=arguments.features is not None)
    run, view, saved = opened.run, opened.view, opened.path
    print_notes(run.data.notes)
    name = figures()[arguments.view] if arguments.view else view.name
    step = (run.steps if saved else run.planned_steps) if arguments.step is None else arguments.step
    whole_number("step", step, 0, 10**12)
    if reason := why_not_drawn(name, opened.experiment.with_run(run.at(step))):
        shown = arguments.view or name
        raise LinclassError(f"The {shown} view cannot show {arguments.source}. {reason}")
    style.check_obeyed(name, opened.experiment)
    if arguments.step is not None:
        check_follows_training(name)
    if step > run.reached:
        check_trainable(run.at(run.reached))
    experiment = opened.experiment.with_run(train_to(run, step)).at(step)
    launch.render(Opened(experiment.run, view, None, experiment), name, out, style)

"""`linclass render`: draw a run, with no display."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from linclass_gui.api import launch
from linclass_gui.base.checks import whole_number
from linclass_gui.base.errors import LinclassError
from linclass_gui.cli.options import (
    SOURCE_HELP,
    add_data_options,
    add_notation,
    add_training_options,
    count,
)
from linclass_gui.cli.sources import (
    check_outputs,
    lesson_page,
    notation_of,
    open_source,
    print_notes,
    training_options,
)
from linclass_gui.files.catalogue import figures, picture
from linclass_gui.files.figure_style import (
    TRACK_NAMES,
    FigureStyle,
    check_follows_training,
    why_not_drawn,
)
from linclass_gui.files.opening import Opened
from linclass_gui.runs.preparing import check_trainable


def set_up(parser: ArgumentParser) -> None:
    parser.set_defaults(perform=render)
    add = parser.add_argument
    add("source", metavar="SOURCE", help=SOURCE_HELP)
    add("--out", metavar="FILE", required=True, help="ending in .png, .svg, .pdf, .gif or .html")
    add("--step", type=count, metavar="N", help="the step to draw, or to end an animation on")
    add("--view", choices=figures(), help="“weights” is the Descent view")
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
    add_notation(parser)
    add_data_options(parser)
    add_training_options(parser)


def style_of(arguments: Namespace) -> FigureStyle:
    given: dict[str, Any] = vars(arguments) | {"notation": notation_of(arguments)}
    return FigureStyle(**{field.name: given[field.name] for field in fields(FigureStyle)})


def render(arguments: Namespace) -> None:
    out, style = Path(arguments.out), style_of(arguments)
    style.check_suits(out)
    check_outputs(arguments.source, out)
    page, name = lesson_page(arguments), figures().get(arguments.view)
    is_of_the_plane = name is None or picture(name).has_plane
    opened = open_source(arguments, arguments.features is not None or not is_of_the_plane)
    run, view, is_new = opened.experiment.run, opened.view, not (opened.path or page)
    print_notes(run.data.notes)
    step = arguments.step
    if step is None and page and training_options(arguments):
        step = run.planned_steps if page.values.get("step") == "end" else page.values.get("step", 0)
    elif step is None:
        step = run.planned_steps if is_new else run.steps
    whole_number("step", step, 0, 10**12)
    if reason := why_not_drawn(name or view.name, opened.experiment.with_run(run.at(step))):
        shown = arguments.view or view.name
        raise LinclassError(f"The {shown} view cannot show {arguments.source}. {reason}")
    style.check_obeyed(name or view.name, opened.experiment)
    if arguments.step is not None:
        check_follows_training(name or view.name)
    if step > run.reached:
        check_trainable(run.at(run.reached).learner)
    experiment = opened.experiment.with_run(run.trained_to(step)).at(step)
    opened = Opened(experiment, view)
    if page and name is None:
        launch.render_page(page, opened, out, style)
    else:
        launch.render(opened, name or view.name, out, style)

"""The commands and options that `linclass` takes."""

import argparse
import re
from pathlib import Path
from typing import NoReturn

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.version import VERSION
from linclass_gui.cli import check, commands, render, worksheet
from linclass_gui.cli.options import (
    LESSON_HELP,
    SOURCE_HELP,
    add_data_options,
    add_notation,
    add_setting,
    add_training_options,
    count,
)
from linclass_gui.data.names import folded
from linclass_gui.data.sources import TITLES, built_in_name
from linclass_gui.teaching.lessons import bundled_lessons, bundled_title


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LinclassError(f"{message[0].upper()}{message[1:]}. See “{self.prog} --help”.")


def parse(words: list[str]) -> argparse.Namespace:
    """The arguments, among which `perform` is the function that carries the command out."""
    if words and words[0] in COMMANDS:
        name, *words = words
        summary, set_up = COMMANDS[name]
        set_up(parser := Parser(f"linclass {name}", description=summary, allow_abbrev=False))
    else:
        _set_up_window(parser := Parser("linclass", allow_abbrev=False))
    arguments = parser.parse_args(_with_negative_values_attached(words))
    if arguments.source:
        arguments.source = _found(arguments.source)
    return arguments


def _found(source: str) -> str:
    """The source, with a built-in lesson's file in place of its name."""
    lessons = {f"lesson-{number}": path for number, path in enumerate(bundled_lessons(), 1)}
    if folded(source) in lessons:
        return str(lessons[folded(source)])
    is_name = re.fullmatch(r"[\w -]{1,60}", source)
    if is_name and not built_in_name(source) and not Path(source).exists():
        titles = ", ".join(f"{name} ({bundled_title(path)})" for name, path in lessons.items())
        raise LinclassError(
            f"There is no file, built-in dataset or lesson “{source}”. "
            f"The datasets are {', '.join(TITLES)}. The lessons are {titles}."
        )
    return source


def _set_up_window(parser: Parser) -> None:
    parser.set_defaults(perform=commands.window)
    others = [f"  linclass {name:<11}{summary}" for name, (summary, _) in COMMANDS.items()]
    parser.description = "Open a window in which a linear classifier learns one sample at a time."
    parser.epilog = "\n".join(["other commands, each with its own --help:", *others])
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("source", metavar="SOURCE", nargs="?", help=SOURCE_HELP)
    parser.add_argument("--version", action="version", version=f"linclass {VERSION}")
    add_notation(parser)
    add_data_options(parser)
    add_training_options(parser)


def _set_up_train(parser: Parser) -> None:
    parser.set_defaults(perform=commands.train)
    parser.add_argument("source", metavar="SOURCE", help=SOURCE_HELP)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--save", metavar="RUN.linclass", help="save the run")
    parser.add_argument("--script", metavar="OUT.py", help="write it as a NumPy program")
    add_notation(parser)
    add_data_options(parser)
    add_training_options(parser)


def _set_up_compare(parser: Parser) -> None:
    parser.set_defaults(perform=commands.compare)
    add = parser.add_argument
    add("source", metavar="SOURCE", help=SOURCE_HELP)
    add(
        "--vary",
        action="append",
        default=[],
        metavar="NAME=VALUES",
        help="a list, lr=0.01,0.1,1, or a range, lr=0.001..1:7; give it again for another setting",
    )
    add("--repeats", type=count, default=1, metavar="N", help="train each with N seeds")
    add("--folds", type=count, default=0, metavar="K", help="find the best by cross-validation")
    add("--out", metavar="FIGURE", help="draw it, as .png, .svg, .pdf, .gif or .html")
    add_notation(parser)
    add("--weights", action="store_true", default=None, help="draw each against a penalty")
    add("--json", action="store_true", help="print one JSON object")
    add_data_options(parser)
    add_training_options(parser)


def _set_up_inspect(parser: Parser) -> None:
    parser.set_defaults(perform=commands.inspect)
    parser.add_argument("source", metavar="SOURCE", help=SOURCE_HELP)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_data_options(parser)


def _set_up_predict(parser: Parser) -> None:
    parser.set_defaults(perform=commands.predict)
    parser.add_argument("source", metavar="RUN", help=f"a saved .linclass file, or {LESSON_HELP}")
    parser.add_argument("--page", type=count, metavar="N", help="of a lesson; the first by default")
    parser.add_argument("table", metavar="TABLE", help="its columns are matched by name")
    add_setting(parser, "threshold")
    add_data_options(parser, choosing=False)


COMMANDS = {
    "train": ("train without a window, and print the result", _set_up_train),
    "compare": ("train a run for each value of a setting, and print a table", _set_up_compare),
    "inspect": ("say how the data was read", _set_up_inspect),
    "predict": (
        "print a table with a saved run's classes and probabilities added, and score it",
        _set_up_predict,
    ),
    "render": ("draw a run or a lesson's page, with no display", render.set_up),
    "worksheet": (
        "make homework, backpropagation too, for paper, the web, Moodle or Canvas",
        worksheet.set_up,
    ),
    "check": ("find the faults in a lesson", check.set_up),
}


def _with_negative_values_attached(words: list[str]) -> list[str]:
    """Join "--target-offsets -2,1" with "=", or argparse would take "-2,1" for an option."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-[\d.]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined

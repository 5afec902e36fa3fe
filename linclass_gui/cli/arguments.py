"""The commands and options that `linclass` takes."""

import argparse
import re
from typing import NoReturn

from linclass_gui.catalogue import figures
from linclass_gui.cli import commands
from linclass_gui.data.sources import TITLES
from linclass_gui.errors import LinclassError
from linclass_gui.learning.layers import ACTIVATIONS
from linclass_gui.learning.rules import RULES
from linclass_gui.numerals import parse as parse_number
from linclass_gui.numerals import parse_count
from linclass_gui.settings import CONFIDENCES, ORDERS, STARTS
from linclass_gui.version import VERSION

SOURCE_HELP = (
    f"a built-in dataset ({', '.join(TITLES)}), a table's file, a file or folder of images, "
    "or a saved .linclass file"
)
THRESHOLD_HELP = "with two classes, the probability above which the second wins"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LinclassError(f"{message[0].upper()}{message[1:]}. See “{self.prog} --help”.")


def parse(words: list[str]) -> argparse.Namespace:
    """The arguments, among which `perform` is the function that carries the command out."""
    parser = Parser("linclass", add_help=False)
    subcommands = parser.add_subparsers(dest="command")
    for name, (summary, set_up) in COMMANDS.items():
        set_up(subcommands.add_parser(name, description=summary, allow_abbrev=False))
    _set_up_window(subcommands.add_parser("window", prog="linclass", allow_abbrev=False))

    # argparse has no default subcommand. The window's is never typed: "window" may name a folder.
    if not words or words[0] not in COMMANDS:
        words = ["window", *words]
    arguments, unknown = parser.parse_known_args(_with_negative_values_attached(words))
    if unknown:  # Reported by the command, whose own help lists its options.
        subcommands.choices[arguments.command].error(f"unrecognized arguments: {' '.join(unknown)}")
    return arguments


def _set_up_window(parser: Parser) -> None:
    parser.set_defaults(perform=commands.window)
    others = [f"  linclass {name:<9}{summary}" for name, (summary, _) in COMMANDS.items()]
    parser.description = "Open a window in which a linear classifier learns one sample at a time."
    parser.epilog = "\n".join(["other commands, each with its own --help:", *others])
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("source", metavar="SOURCE", nargs="?", help=f"{SOURCE_HELP}, or a lesson")
    parser.add_argument("--version", action="version", version=f"linclass {VERSION}")
    _add_data_options(parser)
    _add_training_options(parser)


def _set_up_train(parser: Parser) -> None:
    parser.set_defaults(perform=commands.train)
    parser.add_argument("source", metavar="SOURCE", help=SOURCE_HELP)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--save", metavar="RUN.linclass", help="save the run")
    parser.add_argument("--script", metavar="OUT.py", help="write it as a NumPy program")
    _add_data_options(parser)
    _add_training_options(parser)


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
    add("--out", metavar="FIGURE", help="draw it, in a file ending in .png, .svg or .gif")
    add("--json", action="store_true", help="print one JSON object")
    _add_data_options(parser)
    _add_training_options(parser)


def _set_up_inspect(parser: Parser) -> None:
    parser.set_defaults(perform=commands.inspect)
    parser.add_argument("source", metavar="SOURCE", help=SOURCE_HELP)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    _add_data_options(parser)


def _set_up_predict(parser: Parser) -> None:
    parser.set_defaults(perform=commands.predict)
    parser.add_argument("run", metavar="RUN.linclass")
    parser.add_argument("table", metavar="TABLE", help="its columns are matched by name")
    parser.add_argument("--threshold", type=number, metavar="P", help=THRESHOLD_HELP)
    _add_data_options(parser, choosing=False)


def _set_up_render(parser: Parser) -> None:
    parser.set_defaults(perform=commands.render)
    add = parser.add_argument
    add("source", metavar="SOURCE", help=SOURCE_HELP)
    add("--out", metavar="FILE", required=True, help="ending in .png, .svg or .gif")
    add("--step", type=count, metavar="N", help="the step to draw, or to end a GIF on")
    add("--view", choices=figures(), help="“weights” is weight space; “along” means “inside”")
    add("--scale", type=int, choices=range(1, 5), default=1, help="of a PNG")
    _add_data_options(parser)
    _add_training_options(parser)


COMMANDS = {
    "train": ("train without a window, and print the result", _set_up_train),
    "compare": ("train a run for each value of a setting, and print a table", _set_up_compare),
    "inspect": ("say how the data was read", _set_up_inspect),
    "predict": (
        "print a table with a saved run's classes and probabilities added",
        _set_up_predict,
    ),
    "render": ("draw a run as a PNG, SVG or GIF file, with no display", _set_up_render),
}


def _add_data_options(parser: Parser, choosing: bool = True) -> None:
    """How a table is read and, if `choosing`, which of its rows and columns are used."""
    add = parser.add_argument_group("data").add_argument
    add("--encoding", metavar="NAME", help="if it is not UTF-8, UTF-16 or Windows-1252")
    add("--sheet", metavar="NAME", help="of a workbook, by name or number from 1")
    add("--header-row", type=int, metavar="N", help="the header's line, from 1; 0 if there is none")
    if not choosing:
        return
    add("--label", metavar="COLUMN", help="by name or number from 1")
    add("--features", metavar="LIST", help="all, or names, numbers from 1 and ranges: mass,2-9")
    add("--classes", metavar="LIST", help="keep only these classes")
    add("--size", type=count, metavar="N", help="points in a generated set")
    add("--noise", type=number, metavar="X", help="scatter of a generated set")
    add("--data-seed", type=count, metavar="N", help="seed of a generated set")


def _add_training_options(parser: Parser) -> None:
    add = parser.add_argument_group("training (each source suggests its own)").add_argument
    add("--rule", type=str.lower, choices=RULES)
    extras = "squares, product, radius, sines, poly2 … poly9"
    add("--expand", metavar="LIST", help=f"extra features: {extras}")
    add("--hidden", metavar="UNITS", help="units in each hidden layer: 4, or 8,8")
    add("--activation", type=str.lower, choices=ACTIVATIONS, help="of the hidden units")
    add("--lr", type=number, metavar="X", help="learning rate")
    add("--epochs", type=count, metavar="N")
    add("--batch-size", type=count, metavar="N")
    add("--l2", type=number, metavar="X", help="how strongly the weights are shrunk")
    add("--l1", type=number, metavar="X", help="how strongly each weight is drawn to exactly 0")
    add("--decay", type=number, metavar="X", help="the rate at step t is lr / t^X")
    add("--bias", action=argparse.BooleanOptionalAction, help="with none, planes meet the origin")
    add("--seed", type=count, metavar="N", help="of the order, the start and the test split")
    add("--order", choices=ORDERS)
    add("--start", choices=STARTS)
    add("--slope", type=number, metavar="M", help="the slope rule's first m")
    add("--target-offsets", type=numbers, metavar="A,B", help="the slope rule's, one a class")
    add("--standardize", action=argparse.BooleanOptionalAction)
    add("--confidence", choices=CONFIDENCES)
    add("--threshold", type=number, metavar="P", help=THRESHOLD_HELP)
    add("--test-share", type=number, metavar="X", help="from 0 to 0.99, held out of each class")


def number(text: str) -> float:
    return parse_number(text, comma_is_decimal=True)


def count(text: str) -> int:
    return parse_count(text)


def numbers(text: str) -> tuple[float, ...]:
    return tuple(map(parse_number, text.split(",")))


def _with_negative_values_attached(words: list[str]) -> list[str]:
    """Join "--target-offsets -2,1" with "=", or argparse would take "-2,1" for an option."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-[\d.]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined

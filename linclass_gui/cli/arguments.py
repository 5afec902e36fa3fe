"""The commands and options that `linclass` takes."""

import argparse
import re
from typing import NoReturn

from linclass_gui.catalogue import figures
from linclass_gui.data.sources import TITLES
from linclass_gui.errors import LinclassError
from linclass_gui.learning.rules import RULES
from linclass_gui.numerals import parse as parse_number
from linclass_gui.numerals import parse_count
from linclass_gui.settings import CONFIDENCES, ORDERS, STARTS
from linclass_gui.version import VERSION

SUMMARIES = {
    "train": "train without a window, and print the result",
    "inspect": "say how the data was read",
    "predict": "print a table with a saved run's classes and probabilities added",
    "render": "draw a run as a PNG, SVG or GIF file, with no display",
}
SOURCE_HELP = (
    f"a built-in dataset ({', '.join(TITLES)}), a table's file, a file or folder of images, "
    "or a saved .linclass file"
)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise LinclassError(f"{message[0].upper()}{message[1:]}. See “{self.prog} --help”.")


def parse(words: list[str]) -> tuple[str, argparse.Namespace]:
    """The command, which is "window" unless the first word names another, and its arguments."""
    if words and words[0] in SUMMARIES:
        command, words = words[0], words[1:]
        parser = Parser(f"linclass {command}", description=SUMMARIES[command], allow_abbrev=False)
    else:
        command, parser = "window", _window_parser()
    if command == "predict":
        parser.add_argument("run", metavar="RUN.linclass")
        parser.add_argument("table", metavar="TABLE", help="its columns are matched by name")
    elif command != "window":
        parser.add_argument("source", metavar="SOURCE", help=SOURCE_HELP)
    if command in ("train", "inspect"):
        parser.add_argument("--json", action="store_true", help="print one JSON object")
    if command == "train":
        parser.add_argument("--save", metavar="RUN.linclass", help="save the run")
        parser.add_argument("--script", metavar="OUT.py", help="write it as a NumPy program")
    if command == "render":
        _add_figure_options(parser)
    _add_data_options(parser, choosing=command != "predict")
    if command not in ("inspect", "predict"):
        _add_training_options(parser)
    return command, parser.parse_args(_with_negative_values_attached(words))


def _window_parser() -> Parser:
    others = "\n".join(f"  linclass {name:<9}{summary}" for name, summary in SUMMARIES.items())
    parser = Parser(
        "linclass",
        description="Open a window in which a linear classifier learns one sample at a time.",
        epilog=f"other commands, each with its own --help:\n{others}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("source", metavar="SOURCE", nargs="?", help=f"{SOURCE_HELP}, or a lesson")
    parser.add_argument("--version", action="version", version=f"linclass {VERSION}")
    return parser


def _add_figure_options(parser: Parser) -> None:
    add = parser.add_argument
    add("--out", metavar="FILE", required=True, help="ending in .png, .svg or .gif")
    add("--step", type=count, metavar="N", help="the step to draw, or to end a GIF on")
    add("--view", choices=figures(), help="“weights” is weight space, “along” the view along w")
    add("--scale", type=int, choices=range(1, 5), default=1, help="of a PNG")


def _add_data_options(parser: Parser, choosing: bool) -> None:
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
    add("--lr", type=number, metavar="X", help="learning rate")
    add("--epochs", type=count, metavar="N")
    add("--batch-size", type=count, metavar="N")
    add("--l2", type=number, metavar="X", help="how strongly the weights are shrunk")
    add("--seed", type=count, metavar="N", help="of the order, the start and the test split")
    add("--order", choices=ORDERS)
    add("--start", choices=STARTS)
    add("--slope", type=number, metavar="M", help="the slope rule's first m")
    add("--target-offsets", type=numbers, metavar="A,B", help="the slope rule's, one a class")
    add("--standardize", action=argparse.BooleanOptionalAction)
    add("--confidence", choices=CONFIDENCES)
    add("--test-share", type=number, metavar="X", help="from 0 to 0.99, held out of each class")


def number(text: str) -> float:
    return parse_number(text, comma_is_decimal=True)


def count(text: str) -> int:
    return parse_count(text)


def numbers(text: str) -> tuple[float, ...]:
    return tuple(map(parse_number, text.split(",")))


def _with_negative_values_attached(words: list[str]) -> list[str]:
    """argparse would take the "-2,1" of "--target-offsets -2,1" for an option."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-[\d.]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined

"""The options that several commands share."""

import argparse
from collections.abc import Callable
from typing import Any

from linclass_gui.base.checks import OnOff, RealNumber
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.notation import NOTATIONS, find_notation
from linclass_gui.base.numerals import parse_count
from linclass_gui.base.settings import SETTINGS
from linclass_gui.core.learner import choices_of
from linclass_gui.data.dataset import MISSING_CHOICES
from linclass_gui.data.sources import TITLES

LESSON_HELP = "a lesson: a .toml file, or a built-in one by its number, as lesson-4"
SOURCE_HELP = (
    f"a built-in dataset ({', '.join(TITLES)}), a table's file, a file or folder of images, "
    f"a folder with train.csv and test.csv, a saved .linclass file, or {LESSON_HELP}"
)


def typed_as(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    """A type for argparse, which shows `parse`'s own message for a value that it refuses."""

    def convert(text: str) -> Any:
        try:
            return parse(text)
        except LinclassError as error:
            raise argparse.ArgumentTypeError(str(error).removesuffix(".")) from None

    return convert


number, count = typed_as(RealNumber().parse), typed_as(parse_count)


def add_data_options(parser: argparse.ArgumentParser, choosing: bool = True) -> None:
    """How a table is read and, if `choosing`, which of its rows and columns are used."""
    add = parser.add_argument_group("data").add_argument
    add("--encoding", metavar="NAME", help="of a text table, if it is detected wrongly")
    add("--sheet", metavar="NAME", help="of a workbook, by name or number from 1")
    add(
        "--header-row",
        type=count,
        metavar="N",
        help="the header's line, from 1; 0 if there is none",
    )
    add(
        "--missing",
        choices=MISSING_CHOICES,
        help="leave out a row that lacks a number, or fill the gap with the training rows' mean",
    )
    if not choosing:
        return
    add("--test", metavar="FILE", help="a table of test rows, read as the source is")
    add("--validation", metavar="FILE", help="likewise, a table of validation rows")
    add("--label", metavar="COLUMN", help="by name or number from 1")
    add("--features", metavar="LIST", help="all, or names, numbers from 1 and ranges: mass,2-9")
    add("--classes", metavar="LIST", help="only these, in order; the second of two is positive")
    add("--page", type=count, metavar="N", help="of a lesson; the first by default")
    add("--size", type=count, metavar="N", help="points in a generated set")
    add("--noise", type=number, metavar="X", help="scatter of a generated set")
    add("--data-seed", type=count, metavar="N", help="seed of a generated set")


def add_notation(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--notation",
        type=typed_as(find_notation),
        metavar="NAME",
        help=f"the symbols to write with: {', '.join(NOTATIONS)}, or a TOML file of your own",
    )


def add_training_options(parser: argparse.ArgumentParser) -> None:
    """A flag for each setting."""
    group = parser.add_argument_group("training (each source suggests its own)")
    by_hand = "No scaling, the listed order and no test rows; rate 1 unless it is given"
    group.add_argument("--by-hand", action="store_true", default=None, help=by_hand)
    for name in SETTINGS:
        add_setting(group, name)


def add_setting(parser: Any, name: str) -> None:
    kind, choices = SETTINGS[name].kind, choices_of(name)
    details: dict[str, Any] = {"type": typed_as(kind.parse), "metavar": kind.placeholder}
    description = SETTINGS[name].help
    if isinstance(kind, OnOff):
        details = {"action": argparse.BooleanOptionalAction}
        if kind.third:
            parser = parser.add_mutually_exclusive_group()
            parser.add_argument(
                f"--{kind.third}-{name}", dest=name, action="store_const", const=kind.third
            )
    elif choices and kind.lists_every_value:
        details |= {"choices": choices, "metavar": None}
    elif choices:
        description += f". Choices: {', '.join(choices)}"
    parser.add_argument(f"--{name.replace('_', '-')}", help=description, **details)

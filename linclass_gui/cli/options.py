"""The options that several commands share."""

import argparse

from linclass_gui.base.numerals import parse as parse_number
from linclass_gui.base.numerals import parse_count
from linclass_gui.base.settings import CONFIDENCES, ORDERS, STARTS
from linclass_gui.core.layers import ACTIVATIONS
from linclass_gui.core.rules import RULES
from linclass_gui.data.sources import TITLES

SOURCE_HELP = (
    f"a built-in dataset ({', '.join(TITLES)}), a table's file, a file or folder of images, "
    "or a saved .linclass file"
)
THRESHOLD_HELP = "with two classes, the probability above which the second wins"


def add_data_options(parser: argparse.ArgumentParser, choosing: bool = True) -> None:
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


def add_training_options(parser: argparse.ArgumentParser) -> None:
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

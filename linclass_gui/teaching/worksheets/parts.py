"""The parts of a printed page, and the marks of a diagram. Lengths are in millimetres."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from linclass_gui.explain.blocks import Formula, Sum

MARGIN, WIDTH = 18, 174  # of the text on an A4 page
LONGEST_NAME = 40

Place = tuple[float, float]  # rightwards and upwards from a drawing's corner
TextLine = str | Formula | Sum


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    lines: Sequence[TextLine]
    title: str = ""  # in bold, on a line of its own


class Grid(NamedTuple):
    """A ruled table, whose first row is its header."""

    widths: list[float]
    row_height: float
    rows: list[list[str]]


class Stroke(NamedTuple):
    start: Place
    end: Place
    colour: str = "#000000"
    width: float = 0.2
    is_dashed: bool = False


class Shape(NamedTuple):
    """A filled polygon."""

    corners: list[Place]
    colour: str


class Label(NamedTuple):
    text: str
    at: Place
    anchor: float = 0.5  # the part of the text that is `at`: 0 is its start, and 1 its end
    room: float = 75  # A longer text is set smaller.
    is_upright: bool = False  # it reads upwards


class Diagram(NamedTuple):
    height: float
    marks: list[Stroke | Shape | Label]
    width: float = WIDTH
    description: str = ""  # for those who cannot see it


Part = Heading | Paragraph | Grid | Diagram
PrintedPage = list[Part]  # It begins a new sheet of paper, and may run on to more.


def printable(name: str, most: int = LONGEST_NAME) -> str:
    """A user's name for something, on one line and of a length that fits."""
    letters = unicodedata.normalize("NFC", name)
    text = " ".join("".join(each if each.isprintable() else " " for each in letters).split())
    half = most // 2
    return text if len(text) <= most else f"{text[:half]}…{text[1 - half :]}"

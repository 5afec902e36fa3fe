"""Questions in the terms of a system that marks a number by the range that it falls in."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from linclass_gui.base.numerals import significant
from linclass_gui.data.names import fit_for_xml
from linclass_gui.teaching.practice import TOLERANCE, PracticeQuestion
from linclass_gui.teaching.worksheets.problem import PLACES

FAR = 1000  # The widest bands catch any answer on one side of a weight's old value.


class Band(NamedTuple):
    """The numbers `within` some distance of a `value`. The first band that has an answer counts."""

    value: float
    within: float
    is_right: bool
    says: str = ""

    @property
    def is_slip(self) -> bool:
        """Whether it stands for one particular wrong answer."""
        return not self.is_right and self.within != FAR


class QuizChoice(NamedTuple):
    text: str
    is_right: bool
    says: str


class QuizItem(NamedTuple):
    """A question with `bands`, or `choices`, or gaps in its text. All but its name is HTML."""

    name: str
    text: str
    pictures: Mapping[str, bytes]  # by the names of their files
    working: str  # shown once it has been answered
    bands: Sequence[Band] = ()
    choices: Sequence[QuizChoice] = ()


def bands_of(question: PracticeQuestion) -> list[Band]:
    """What practice accepts, and then each wrong answer to which it has something to say."""
    exact, tolerance, old = question.right[0], question.tolerance, question.old
    bands = [Band(exact, tolerance, True)]
    if abs(question.right[-1] - exact) > 1e-9:
        bands.append(Band(question.right[-1], tolerance, True))
    if abs((brief := round(exact, 2)) - exact) > tolerance:
        is_enough = question.accepts(brief)
        bands.append(Band(brief, 0, is_enough, "" if is_enough else question.slip(brief)))
    for slip, says in question.slips:
        if not any(abs(slip - band.value) <= band.within for band in bands):
            bands.append(Band(slip, tolerance + TOLERANCE * abs(slip - old), False, says))
    for far in (old - FAR, old + FAR):
        if says := question.slip(far):
            bands.append(Band(far, FAR, False, says))
    return [
        Band(value, significant(within, 5), right, says) for value, within, right, says in bands
    ]


@lru_cache(maxsize=4096)
def numeral(value: float) -> str:
    """A number as a program reads it: an ASCII minus, and no exponent."""
    return f"{Decimal(repr(round(float(value), PLACES) + 0.0)).normalize():f}"


def child(parent: Element, path: str, content: object = "", /, **attributes: str) -> Element:
    """Add a chain of elements such as "name/text", and give the last its content and attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = fit_for_xml(str(content))
    parent.attrib |= {name: fit_for_xml(value) for name, value in attributes.items()}
    return parent


def as_xml(root: Element) -> bytes:
    ElementTree.indent(root, "")
    code = ElementTree.tostring(root, "unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{code}\n'.encode()

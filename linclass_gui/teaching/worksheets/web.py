"""A worksheet as one web page that marks itself, and needs no network."""

import html
import json
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from string import Template

from linclass_gui.base.bundled import RESOURCES
from linclass_gui.teaching.practice import PracticeQuestion, hint
from linclass_gui.teaching.worksheets.hypertext import (
    paragraph,
    setting_and_rules,
    tables,
    text,
    working,
)
from linclass_gui.teaching.worksheets.parts import Diagram, Label, Shape, Stroke
from linclass_gui.teaching.worksheets.quiz import FAR, bands_of
from linclass_gui.teaching.worksheets.sheet import Worksheet
from linclass_gui.teaching.worksheets.stages import Stage

TYPE_SIZE = 3.6  # millimetres, in a diagram
_ANCHORS = {0: "start", 0.5: "middle", 1: "end"}


def as_web_page(sheets: Iterable[Worksheet]) -> bytes:
    """With several versions, the page shows the one that the student chooses."""
    versions, title = [], ""
    for sheet in sheets:
        title = replace(sheet, number=0).title()
        versions.append(f"<template>{version_of(sheet)}</template>")
    template = Template((RESOURCES / "worksheet.html").read_text(encoding="utf-8"))
    return template.substitute(title=text(title), versions="\n".join(versions)).encode()


def version_of(sheet: Worksheet) -> str:
    """The HTML of one version, below the page's title."""
    return "".join(
        [
            paragraph(f"For {sheet.student}") if sheet.student else "",
            setting_and_rules(sheet),
            _svg(sheet.screen_diagram),
            *(_stage(stage, is_first=stage is sheet.stages[0]) for stage in sheet.stages),
        ]
    )


def _stage(stage: Stage, is_first: bool) -> str:
    """A later stage's givens are folded away at first, since they are earlier answers."""
    givens = tables(stage.givens)
    box = partial(_input, needs_all=not any(each.is_weight for each in stage.questions))
    if not is_first:
        givens = f'<details class="givens"><summary>What it starts from</summary>{givens}</details>'
    return (
        f"<form><h2>{text(stage.title)}</h2>{paragraph(f'{stage.sample} {stage.rounding}')}{givens}"
        f'{tables(stage.asked, box)}<button>Check</button><p role="status"></p>'
        f"<details><summary>Show the working</summary>{working(stage)}</details></form>"
    )


def _input(question: PracticeQuestion, name: str, needs_all: bool) -> str:
    """A box, with what practice would say to each kind of wrong answer.

    As there, the way to the weights may be left blank. A stage with no weights `needs_all`.
    """
    named = replace(question, label=name)
    marks = {
        "bands": [
            (band.value, band.within, None if band.is_right else hint([named], [band.value]))
            for band in bands_of(question)
        ],
        "otherwise": hint([replace(named, slips=(), is_weight=False)], [question.right[0] + FAR]),
        "blank": hint([replace(named, is_weight=named.is_weight or needs_all)], [None]),
    }
    code = html.escape(json.dumps(marks, ensure_ascii=False))
    return f'<input aria-label="{text(name)}" autocomplete="off" data-marks="{code}">'


def _svg(diagram: Diagram) -> str:
    """Heights are negative, because SVG counts downwards."""
    box = f"0 {-diagram.height} {diagram.width} {diagram.height}"
    marks = "".join(map(_mark, diagram.marks))
    return f'<svg viewBox="{box}" role="img" aria-label="{text(diagram.description)}">{marks}</svg>'


def _mark(mark: Stroke | Shape | Label) -> str:
    if isinstance(mark, Label):
        size = min(TYPE_SIZE, 1.8 * mark.room / max(1, len(mark.text)))
        place = f"translate({mark.at[0]:.2f} {-mark.at[1]:.2f}) rotate({-90 * mark.is_upright})"
        style = f'font-size="{size:.2f}" text-anchor="{_ANCHORS[mark.anchor]}"'
        return f'<text transform="{place}" {style}>{text(mark.text)}</text>'
    corners = mark.corners if isinstance(mark, Shape) else [mark.start, mark.end]
    points = " ".join(f"{x:.2f},{-y:.2f}" for x, y in corners)
    if isinstance(mark, Shape):
        return f'<polygon points="{points}" fill="{mark.colour}"/>'
    dashes = ' stroke-dasharray="2 1"' if mark.is_dashed else ""
    return (
        f'<polyline points="{points}" stroke="{mark.colour}" stroke-width="{mark.width}"{dashes}/>'
    )

"""A run as one web page that needs no network: a slider over its frames and their worked steps."""

import base64
import io
from html import escape
from string import Template
from typing import TYPE_CHECKING, NamedTuple

from linclass_gui.base.bundled import RESOURCES
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import Progress
from linclass_gui.explain.blocks import Explanation

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_BYTES = 4_800_000  # of all the frames, which leaves the page under 5 MB
QUALITIES = (85, 60)  # of WebP


class Slide(NamedTuple):
    step: int
    picture: "Image"
    explanation: Explanation | None


def slider_page(title: str, slides: list[Slide], is_dark: bool, progress: Progress) -> str:
    """The page as HTML. Slides that make it too large are compressed more, then thinned out."""
    sections = []
    quality = _quality_for(slides)
    for done, slide in enumerate(slides):
        progress(done / len(slides))
        sections.append(_section(slide, quality))
    template = Template((RESOURCES / "slider.html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(title[:200]),
        scheme="dark" if is_dark else "light",
        frames="\n".join(_fitting(sections)),
    )


def framed(page: str) -> str:
    """The page as a part of another, with which it shares no names, styles or scripts."""
    return (
        f'<iframe sandbox="allow-scripts" title="A slider over the run" srcdoc="{escape(page)}" '
        'style="width: 100%; height: 560px; border: none"></iframe>'
    )


def _quality_for(slides: list[Slide]) -> int:
    best, lesser = QUALITIES
    return best if len(_section(slides[-1], best)) * len(slides) <= MOST_BYTES else lesser


def _section(slide: Slide, quality: int) -> str:
    content = io.BytesIO()
    slide.picture.save(content, "WEBP", quality=quality, method=1)
    source = f"data:image/webp;base64,{base64.b64encode(content.getvalue()).decode()}"
    working = "<p>The start. No step has been taken yet.</p>"
    if slide.explanation:
        working = slide.explanation.as_html()
    elif slide.step:
        working = "<p>The weights or the classes were changed by hand at this step.</p>"
    return f'<template data-step="{slide.step}" data-picture="{source}">{working}</template>'


def _fitting(sections: list[str]) -> list[str]:
    """As many of the sections as fit, evenly chosen, with the first and the last among them."""
    sizes, last = [len(section.encode()) for section in sections], len(sections) - 1
    for gaps in range(max(1, last), 0, -1):
        chosen = sorted({round(index * last / gaps) for index in range(gaps + 1)})
        if sum(sizes[index] for index in chosen) <= MOST_BYTES:
            return [sections[index] for index in chosen]
    raise LinclassError("Even two frames would make the page over 5 MB. Choose a smaller size.")

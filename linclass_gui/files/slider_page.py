"""A run as one web page that needs no network: a slider over its frames and their worked steps."""

import base64
import gzip
import json
import re
from html import escape
from string import Template
from typing import NamedTuple

import numpy as np

from linclass_gui.base.bundled import RESOURCES
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.progress import Progress
from linclass_gui.explain.blocks import Explanation

MOST_BYTES = 4_800_000  # of all the frames, which leaves the page under 5 MB
_OUTLINE = re.compile(r'(<path [^<>]*) d="(M[^"]*)"')
_POINT = re.compile(r"([-+.e\d]+),([-+.e\d]+)")


class Slide(NamedTuple):
    step: int
    drawing: str  # as SVG
    explanation: Explanation | None


def slider_page(title: str, slides: list[Slide], is_dark: bool, progress: Progress) -> str:
    """The page as HTML. If it would be too large, every second slide is left out until it fits."""
    while len(packed := _packed(slides, progress)) > MOST_BYTES:
        if len(slides) <= 2:
            raise LinclassError("Even two frames would make the page over 5 MB. Make a GIF.")
        slides = [*slides[:-1:2], slides[-1]]
    template = Template((RESOURCES / "slider.html").read_text(encoding="utf-8"))
    scheme = "dark" if is_dark else "light"
    return template.substitute(title=escape(title[:200]), scheme=scheme, packed=packed)


def framed(page: str) -> str:
    """The page as a part of another, with which it shares no names, styles or scripts."""
    return (
        f'<iframe sandbox="allow-scripts" title="A slider over the run" srcdoc="{escape(page)}" '
        'style="width: 100%; height: 560px; border: none"></iframe>'
    )


def _packed(slides: list[Slide], progress: Progress) -> str:
    """The slides as compressed JSON, which holds each distinct line of the drawings only once.

    A drawing is a list of jumps from one of those lines to the next. Most jumps are 1.
    """
    numbers: dict[str, int] = {}
    frames = []
    for done, slide in enumerate(slides):
        progress(done / len(slides))
        order = [numbers.setdefault(line, len(numbers)) for line in slide.drawing.split("\n")]
        jumps = np.diff(order, prepend=0).tolist()
        frames.append({"step": slide.step, "jumps": jumps, "working": _working(slide)})
    lines = [_OUTLINE.sub(_moved_to_origin, line) for line in numbers]
    content = json.dumps({"lines": lines, "frames": frames}).encode()
    return base64.b64encode(gzip.compress(content, mtime=0)).decode()


def _moved_to_origin(outline: re.Match[str]) -> str:
    """The same path, measured from its first point, so that markers of one shape read alike."""
    tag, path = outline.groups()
    left, top = map(float, _POINT.findall(path)[0])

    def moved(point: re.Match[str]) -> str:
        return f"{float(point[1]) - left:z.2f},{float(point[2]) - top:z.2f}"

    return f'{tag} transform="translate({left:.1f} {top:.1f})" d="{_POINT.sub(moved, path)}"'


def _working(slide: Slide) -> str:
    if slide.explanation:
        return slide.explanation.as_html()
    if slide.step:
        return "<p>The weights or the classes were changed by hand at this step.</p>"
    return "<p>The start. No step has been taken yet.</p>"

"""A page of a lesson as a slide: its words on the left, and its picture on the right."""

import math
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter

from linclass_gui.base.errors import LinclassError
from linclass_gui.files.figure_style import PIXELS_A_POINT, FigureStyle
from linclass_gui.files.opening import Opened
from linclass_gui.session.frames import Frame
from linclass_gui.teaching import markup
from linclass_gui.teaching.live_numbers import State
from linclass_gui.teaching.page import Page
from linclass_gui.teaching.questions import ChoiceQuestion
from linclass_gui.ui import theme
from linclass_gui.ui.figures.figure import FigureWidget
from linclass_gui.ui.figures.painting import paint_widget, save_painted
from linclass_gui.ui.widgets.prose import Prose

WORDS, GAP = 23, 1.5  # ems
ROOM = 76, 42  # the width and height, in ems, that the type is sized for unless a size is named
SHARPNESS = 4  # of formulas and pictures, which are pixels


def save_page(page: Page, opened: Opened, path: Path, style: FigureStyle) -> None:
    """Write a page with no answers or controls. A long text shrinks, unless its size is named."""
    frame, colours = Frame.of(opened.experiment), theme.DARK if style.dark else theme.LIGHT
    size, unit = QSize(*style.size or (1280, 720)), theme.em()
    with theme.figure_context(colours):
        words = Prose("Words", SHARPNESS)
        theme.style_widget(words, colours)
        words.setFixedWidth(WORDS * unit)
        text = _markdown(page, State(frame.run, frame.snapshot.score, opened.view))
        words.present(text, page.path.parent)
    most = min(size.height() / (words.height() + 2 * GAP * unit), size.width() / (2 * WORDS * unit))
    zoom = min(most, size.width() / ROOM[0] / unit, size.height() / ROOM[1] / unit)
    if style.font_size:
        points = words.fontInfo().pixelSize() / PIXELS_A_POINT
        if (zoom := style.font_size / points) > most:
            raise LinclassError(
                f"This page fits only in type of up to {math.floor(most * points)} points. "
                "Choose smaller type or a larger figure."
            )
    left = round((WORDS + 2 * GAP) * unit)
    room = size / zoom - QSize(left, 0)
    plain = replace(style, width=None, height=None, font_size=None)
    figure = FigureWidget(opened, opened.view.name, room - QSize(0, 4 * unit), style=plain)

    def paint(painter: QPainter) -> None:
        painter.save()
        painter.translate(GAP * unit, GAP * unit)
        paint_widget(painter, words)
        painter.restore()
        whole = figure.whole_size
        shrink = min(1, room.width() / whole.width(), room.height() / whole.height())
        painter.translate(left, (room.height() - shrink * whole.height()) / 2)
        painter.scale(shrink, shrink)
        figure.paint(painter)

    with figure:
        figure.present(frame)
        with theme.figure_context(colours):
            save_painted(path, size, paint, zoom, style.scale)


def _markdown(page: Page, state: State) -> str:
    """The title, the text and any question."""
    texts = [f"### {markup.as_markdown(page.title_at(state))}", page.text_at(state)]
    if question := page.question:
        texts.append(f"**Your turn.** {markup.filled(question.text, state)}")
    if isinstance(question, ChoiceQuestion):
        choices = (markup.filled(choice, state) for choice in question.choices)
        texts.append("\n".join(f"{n}. {choice}" for n, choice in enumerate(choices, 1)))
    return "\n\n".join(texts)

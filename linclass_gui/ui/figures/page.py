"""A page of a lesson as a slide: its words on the left, and its picture on the right."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QWidget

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
from linclass_gui.ui.widgets.basics import label
from linclass_gui.ui.widgets.prose import Prose

WORDS, GAP = 23, 1.5  # ems
ROOM = 76, 42  # the width and height, in ems, that the type is sized for unless a size is named
SHARPNESS = 4  # of formulas and pictures, which are pixels


def save_page(page: Page, opened: Opened, path: Path, style: FigureStyle) -> None:
    """With no answers, hints or controls. A long text is set smaller, so that all of it fits."""
    frame, colours = Frame.of(opened.experiment), theme.DARK if style.dark else theme.LIGHT
    size, unit = QSize(*style.size or (1280, 720)), theme.em()
    with theme.drawing_figure(colours):
        parts = _words(page, State(frame.run, frame.snapshot.score, opened.view), colours)
    needed = sum(part.height() + unit for part in parts) + 2 * GAP * unit
    zoom = min(size.width() / ROOM[0], size.height() / ROOM[1]) / unit
    if style.font_size:
        zoom = style.font_size * PIXELS_A_POINT / parts[0].fontInfo().pixelSize()
    zoom = min(zoom, size.height() / needed, size.width() / (2 * WORDS * unit))
    left = round((WORDS + 2 * GAP) * unit)
    room = size / zoom - QSize(left, 0)
    plain = replace(style, width=None, height=None, font_size=None)
    figure = FigureWidget(opened, opened.view.name, room - QSize(0, 4 * unit), style=plain)

    def paint(painter: QPainter) -> None:
        painter.save()
        painter.translate(GAP * unit, GAP * unit)
        for part in parts:
            paint_widget(painter, part)
            painter.translate(0, part.height() + unit)
        painter.restore()
        whole = figure.whole_size
        shrink = min(1, room.width() / whole.width(), room.height() / whole.height())
        painter.translate(left, (room.height() - shrink * whole.height()) / 2)
        painter.scale(shrink, shrink)
        figure.paint(painter)

    try:
        figure.present(frame)
        with theme.drawing_figure(colours):
            save_painted(path, size, paint, zoom, style.scale)
    finally:
        figure.finish()
        QApplication.sendPostedEvents(figure, QEvent.Type.DeferredDelete)


def _words(page: Page, state: State, colours: theme.Scheme) -> list[QWidget]:
    """The title, the text and any question, each at its full height."""
    texts = [page.text_at(state)]
    if question := page.question:
        texts.append(f"**Your turn.** {markup.filled(question.text, state)}")
    if isinstance(question, ChoiceQuestion):
        choices = (markup.filled(choice, state) for choice in question.choices)
        texts.append("\n".join(f"{n}. {choice}" for n, choice in enumerate(choices, 1)))
    parts: list[QWidget] = [label(page.title_at(state), "heading", wrap=True)]
    parts += [Prose("Words") for _ in texts]
    for part, text in zip(parts, ["", *texts], strict=True):
        theme.dress(part, colours)
        part.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
        part.setFixedWidth(WORDS * theme.em())
        if isinstance(part, Prose):
            part.sharpness = SHARPNESS
            part.present(text, page.path.parent)
        else:
            part.ensurePolished()
            part.setFixedHeight(part.heightForWidth(part.width()))
    return parts

"""A picture of the catalogue with its legend, at any size and in either scheme."""

import math
import pkgutil
from dataclasses import replace
from pathlib import Path
from typing import Self

from PySide6.QtCore import QEvent, QPointF, QSize, Qt
from PySide6.QtGui import QFontInfo, QImage, QPainter
from PySide6.QtWidgets import QApplication, QWidget

from linclass_gui.base.notation import Notation
from linclass_gui.base.numerals import percent, short
from linclass_gui.data.names import abridged_within
from linclass_gui.explain.blocks import and_more
from linclass_gui.explain.models import equation, summary
from linclass_gui.files.catalogue import VIEWS, Picture, picture
from linclass_gui.files.figure_style import PIXELS_A_POINT, USUAL_SIZE, FigureStyle, options_of
from linclass_gui.files.opening import Opened
from linclass_gui.files.view import features_used
from linclass_gui.runs.run import Run
from linclass_gui.session.document import Document
from linclass_gui.session.frames import Frame
from linclass_gui.session.selection import Pointer, Selection
from linclass_gui.ui import theme
from linclass_gui.ui.drawing.legend import Legend, LegendEntry, class_entries, mark_entries
from linclass_gui.ui.figures.painting import as_image, as_svg, paint_widget, save_painted
from linclass_gui.ui.qt_session import qt_session
from linclass_gui.ui.views.plane.view import PlaneView

MOST_EQUATIONS = 6
MARGIN = 6  # pixels above and beside the picture, before it is enlarged


class FigureWidget(QWidget):
    """A copy of a picture off the screen, so that no selection or control gets into the file.

    It is built and painted within `theme.figure_context`, laid out in the window's type, and
    enlarged as it is painted. Unless the `style` gives a size, the picture has `size` and the
    legend is added below. With no style it is in the window's colours.
    """

    def __init__(
        self,
        opened: Opened,
        name: str,
        size: QSize | None = None,
        parent: QWidget | None = None,
        style: FigureStyle | None = None,
    ) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._name, size = name, size or QSize(*USUAL_SIZE)
        self.look = style = style or FigureStyle(dark=theme.scheme() is theme.DARK)
        self._colours, self._kind = theme.DARK if style.dark else theme.LIGHT, picture(name)
        view = replace(opened.view, name=name) if name in VIEWS else opened.view
        self.session = qt_session(self, opened._replace(view=style.applied_to(view)))
        self.session.document.write_in(style.notation)
        with theme.figure_context(self._colours):
            theme.style_widget(self, self._colours)
            self._view = pkgutil.resolve_name(self._kind.widget)(self.session)
            self._view.setParent(self)
            self.picture: QWidget = getattr(self._view, "picture", self._view)  # without controls
            self.picture.setFixedSize(size)
            self.show()
            self.whole_size, self._zoom = self._measure(size)
            self._fit()

    def _measure(self, usual: QSize) -> tuple[QSize, float]:
        """The size of the whole figure in pixels, and how much it is enlarged."""
        style, kind = self.look, self._kind
        if style.size is None:
            usual = QSize(*kind.figure_size) if kind.figure_size else usual
            return usual + QSize(0, math.ceil(_height_of(self._legends_for(usual.width())))), 1
        (width, height), (across, down) = style.size, kind.figure_room
        zoom = min(width / across, height / down) / theme.em()
        if style.font_size:
            zoom = style.font_size * PIXELS_A_POINT / QFontInfo(QApplication.font()).pixelSize()
        return QSize(width, height), zoom

    def _legends_for(self, width: int) -> list[Legend]:
        """What stands under the picture: its key and the run's state, and then any equations."""
        document, kind, width = self.session.document, self._kind, width - 2 * theme.em()
        notes = map(LegendEntry, getattr(self._view, "notes", list)())
        legends = [Legend([*_key(document, kind), *_status(document, kind), *notes], width)]
        if self.look.equation and "equation" in options_of(self._name, document.experiment):
            # They stand in columns of one width, since their lengths change at every step.
            equations = _equations(document.run, document.notation)
            least = theme.em() * (19 if len(document.run.learner.seen_names) <= 2 else 28)
            legends.append(Legend(equations, width, max(1, min(len(equations), width // least))))
        return legends

    def _fit(self) -> None:
        """Give the picture the room that the legend leaves, and never less than half."""
        width, height = (int(side / self._zoom) for side in self.whole_size.toTuple())
        self._legends = self._legends_for(width)
        height = int(max(height - _height_of(self._legends), height / 2))
        self.picture.setFixedSize(width - 2 * MARGIN, height - MARGIN)
        # Lay out this figure alone. The window's events must wait, or it would take our colours.
        for widget in [*reversed(self.findChildren(QWidget)), *self.findChildren(QWidget)]:
            QApplication.sendPostedEvents(widget, QEvent.Type.LayoutRequest)

    def write_like(self, other: Document) -> None:
        with theme.figure_context(self._colours):
            self.session.document.write_in(other.notation, other.wants_gradient)

    def show_selection(self, selection: Selection) -> None:
        """Follow the same plane as the window, and point at the same place."""
        with theme.figure_context(self._colours):
            self.session.selection.follow(selection.followed, selection.link)
            if selection.unit:
                self.session.selection.follow(selection.unit, selection.link)
            self.session.selection.point_at(selection.pointer and Pointer(selection.pointer.point))

    def present(self, frame: Frame) -> None:
        """Show a frame, and wait for anything that the picture works out in the background."""
        with theme.figure_context(self._colours):
            self.session.document.show(frame)
            self._fit()
            self.session.jobs.wait()
            for plane in self.findChildren(PlaneView):
                if not frame.run.data.image_shape:
                    plane.kept_clear = plane.scene_shown.places

    def finish(self) -> None:
        self.session.shut_down()
        self.deleteLater()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Delete the figure now, since a program with no window never gets round to it."""
        self.finish()
        QApplication.sendPostedEvents(self, QEvent.Type.DeferredDelete)

    def image(self, scale: float = 1) -> QImage:
        with theme.figure_context(self._colours):
            return as_image(self.whole_size * scale, self.paint, self._zoom * scale)

    def drawing(self) -> str:
        with theme.figure_context(self._colours):
            return as_svg(self.whole_size, self.paint, self._zoom)

    def save(self, path: Path) -> None:
        with theme.figure_context(self._colours):
            save_painted(path, self.whole_size, self.paint, self._zoom, self.look.scale)

    def paint(self, painter: QPainter) -> None:
        painter.setFont(QApplication.font())
        painter.translate(MARGIN, MARGIN)
        paint_widget(painter, self.picture)
        painter.translate(-MARGIN, self.picture.height())
        corner = QPointF(theme.em(), theme.em() / 3)
        for legend in self._legends:
            legend.paint(painter, corner)
            corner += QPointF(0, legend.height)


def _height_of(legends: list[Legend]) -> float:
    return sum(legend.height for legend in legends) + 0.8 * theme.em()


def _key(document: Document, kind: Picture) -> list[LegendEntry]:
    """The classes, and the meanings of the marks on their points."""
    run, overlays = document.run, document.view.overlays
    data = run.data
    if not kind.has_points or (kind.compares and data.image_shape):
        return []
    return class_entries(data) + mark_entries(
        data,
        mistakes=kind.has_model and run.learner.classifies and "mistakes" in overlays,
        step=kind.has_plane and "step" in overlays and run.reached > 0 and not data.image_shape,
    )


def _status(document: Document, kind: Picture) -> list[LegendEntry]:
    """The model's threshold, step and accuracy, the features that it uses, and any slice."""
    run, score, entries = document.run, document.snapshot.score, []
    if kind.has_model:
        if run.model.logit_threshold:
            entries.append(LegendEntry(f"threshold {short(run.threshold)}"))
        text, longest = f"step {run.steps:,}", f"step {run.reached:,}"
        if run.learner.classifies:
            longest += ", 100.0% right in training"
        if score and score.training.accuracy is not None:
            text += f", {percent(score.training.accuracy)} right in training"
        entries.append(LegendEntry(text, longest=longest))
    is_slice = kind.has_plane and not run.data.image_shape
    notes = kind.uses_run and features_used(run), is_slice and document.view.slice_name(run)
    return entries + [LegendEntry(note) for note in notes if note]


def _equations(run: Run, notation: Notation) -> list[LegendEntry]:
    """Each plane's, after its class's marker, or else the learner's own summary."""
    learner, planes = run.learner, list(run.learner.plane_classes)
    if run.settings.hidden or not learner.classifies:
        lines = summary(learner, run.model, notation)[: MOST_EQUATIONS + 1]
        entries = [LegendEntry(" ".join(line.split())) for line in lines]
    else:
        shown = planes if len(planes) <= MOST_EQUATIONS else planes[: MOST_EQUATIONS - 1]
        ids = [run.data.class_ids[own] if len(planes) > 1 else None for own in shown]
        entries = [
            LegendEntry(equation(learner, run.model, n, notation), mark)
            for n, mark in enumerate(ids)
        ]
        entries += map(LegendEntry, and_more(len(planes) - len(shown), "equation"))
    return [each._replace(text=abridged_within(each.text, run.data.names)) for each in entries]

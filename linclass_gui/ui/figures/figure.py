"""A picture of the catalogue with its legend, at any size and in either scheme."""

import math
import pkgutil
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QFontInfo, QImage, QPainter
from PySide6.QtWidgets import QApplication, QWidget

from linclass_gui.analysis.sweep import Sweep
from linclass_gui.files.catalogue import VIEWS, picture
from linclass_gui.files.figure_style import PIXELS_A_POINT, FigureStyle
from linclass_gui.files.opening import Opened
from linclass_gui.session.frames import Frame
from linclass_gui.ui import theme
from linclass_gui.ui.figures.legend import FigureLegend
from linclass_gui.ui.figures.painting import as_image, paint_widget, save_painted
from linclass_gui.ui.qt_session import qt_session
from linclass_gui.ui.views.plane.view import PlaneView

USUAL_SIZE = QSize(900, 560)
MARGIN = 6  # pixels above and beside the picture, before it is enlarged


class FigureWidget(QWidget):
    """A view of its own, off the screen, so that no selection or control gets into the picture.

    It is laid out in the window's type, and enlarged as it is painted. Unless the `style` gives a
    size, the picture and its margins have `size` and the legend is added below. With no style it
    is in the window's scheme.
    """

    def __init__(
        self,
        opened: Opened,
        name: str,
        size: QSize = USUAL_SIZE,
        parent: QWidget | None = None,
        style: FigureStyle | None = None,
    ) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._style = style = style or FigureStyle(dark=theme.scheme() is theme.DARK)
        self._colours, self._kind = theme.DARK if style.dark else theme.LIGHT, picture(name)
        view = replace(opened.view, name=name) if name in VIEWS else opened.view
        self.session = qt_session(self, opened._replace(view=style.applied_to(view)))
        with theme.drawing_figure(self._colours):
            theme.dress(self, self._colours)
            self.picture = self._build()
            self.whole_size, self._zoom = self._measure(size)
            self._legend = self._fit()
            self.show()
            self._settle()

    def _build(self) -> QWidget:
        view = pkgutil.resolve_name(self._kind.figure_widget or self._kind.widget)(self.session)
        view.setParent(self)
        shown = vars(view).get("picture", view)
        for part in {view, shown}:
            if hasattr(part, "prepare_for_export"):
                part.prepare_for_export()
        for plane in self.findChildren(PlaneView):
            plane.go_without_key()
        return shown

    def _measure(self, usual: QSize) -> tuple[QSize, float]:
        """The size of the whole figure in pixels, and how much it is enlarged."""
        style, kind = self._style, self._kind
        if style.size is None:
            usual = QSize(*kind.figure_size) if kind.figure_size else usual
            return usual + QSize(0, math.ceil(self._legend_for(usual.width()).height)), 1
        (width, height), (across, down) = style.size, kind.figure_room
        zoom = min(width / across, height / down) / theme.em()
        if style.font_size:
            zoom = style.font_size * PIXELS_A_POINT / QFontInfo(QApplication.font()).pixelSize()
        return QSize(width, height), zoom

    def _legend_for(self, width: int) -> FigureLegend:
        return FigureLegend(self.session.document, self._kind, width, self._style.equation)

    def _fit(self) -> FigureLegend:
        """Give the picture the room that the legend leaves, and never less than half."""
        width, height = (
            int(self.whole_size.width() / self._zoom),
            self.whole_size.height() / self._zoom,
        )
        legend = self._legend_for(width)
        height = max(height - legend.height, height / 2)
        self.picture.setFixedSize(width - 2 * MARGIN, int(height) - MARGIN)
        return legend

    def _settle(self) -> None:
        """Lay out this figure now. The window's events must wait, or it would take our colours."""
        for widget in [*reversed(self.findChildren(QWidget)), *self.findChildren(QWidget)]:
            QApplication.sendPostedEvents(widget, QEvent.Type.LayoutRequest)

    def show_sweep(self, sweep: Sweep | None) -> None:
        with theme.drawing_figure(self._colours):
            self.session.comparer.show_sweep(sweep)

    def present(self, frame: Frame) -> None:
        """Returns once anything that the view works out in the background is there."""
        with theme.drawing_figure(self._colours):
            self.session.document.show(frame)
            self._legend = self._fit()
            self._settle()
            self.session.jobs.wait()
            for plane in self.findChildren(PlaneView):
                if not frame.run.data.image_shape:
                    plane.kept_clear = plane.scene_shown.places

    def finish(self) -> None:
        self.session.shut_down()
        self.deleteLater()

    def image(self, scale: float = 1) -> QImage:
        with theme.drawing_figure(self._colours):
            return as_image(self.whole_size * scale, self.paint, self._zoom * scale)

    def save(self, path: Path, scale: int = 1) -> None:
        with theme.drawing_figure(self._colours):
            save_painted(path, self.whole_size, self.paint, self._zoom, scale)

    def paint(self, painter: QPainter) -> None:
        painter.setFont(QApplication.font())
        painter.translate(MARGIN, MARGIN)
        paint_widget(painter, self.picture)
        painter.translate(-MARGIN, self.picture.height())
        self._legend.paint(painter)

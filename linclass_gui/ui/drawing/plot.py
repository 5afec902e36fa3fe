"""A pyqtgraph plot that zooms and pans, with layers that are plain drawing functions."""

import html
from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication, QGraphicsItem, QGraphicsRectItem

from linclass_gui.core.geometry import Box
from linclass_gui.ui.drawing.axes import width_beside
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, scheme

pg.setConfigOption("mouseRateLimit", 0)  # Otherwise the last move of a quick pan is dropped.


class Axis(pg.AxisItem):
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        size = max(map(abs, values), default=0)
        digits = min(15, max(6, int(np.log10(max(size / spacing, 1))) + 2))
        rounded = (round(value / spacing) * spacing for value in values)
        return [f"{value:z.{digits}g}".replace("-", "−") for value in rounded]


class PlotLayer(QGraphicsRectItem):
    """Call `update` when what it shows has changed. A cached one is not redrawn until then."""

    def __init__(self, plot: "Plot", draw: Callable[[Canvas], None], cached: bool) -> None:
        super().__init__(plot.view_box)
        self._plot, self._draw = plot, draw
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        if cached:
            self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    @guarded
    def paint(self, painter: QPainter, *_: Any) -> None:
        if not self.rect().isEmpty():
            painter.setFont(QApplication.font())
            canvas = Canvas(painter, self._plot.coordinates)
            canvas.keep_clear(self._plot.kept_clear)
            self._draw(canvas)


class Plot(pg.PlotWidget):
    """The range changes only when the user or `show_box` changes it."""

    def __init__(self, name: str) -> None:
        axes = {side: Axis(side, maxTickLength=4) for side in ("left", "bottom")}
        super().__init__(axisItems=axes, enableMenu=False)
        self.layers: list[PlotLayer] = []
        self.axes, self.view_box = axes, self.getPlotItem().getViewBox()
        self.titles, self.is_for_export = ("", ""), False
        self.kept_clear = np.empty((0, 2))  # places that no layer's labels may cover
        self._axis_width = 5.2  # ems, unless the numbers need more
        self._heights = 0.0, 1.0  # as last set by `show_box`: a zoom must not move the axis
        self._row_names: list[tuple[int, str]] | None = None
        self.setAccessibleName(name)
        self.getPlotItem().hideButtons()
        # Without a parent, this unused menu could be collected as garbage on another thread.
        self.getPlotItem().ctrlMenu.setParent(self, Qt.WindowType.Popup)
        self.getPlotItem().layout.setContentsMargins(2, 2, 10, 2)
        self.view_box.disableAutoRange()
        self.view_box.setLimits(xMin=-1e101, xMax=1e101, yMin=-1e101, yMax=1e101)
        self.view_box.sigResized.connect(self.redraw)
        self.view_box.sigRangeChanged.connect(self.redraw)
        for axis in axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTextLevel=0, maxTickLevel=0)
            axis.setTickDensity(1.3)
        self._restyle()

    def add_layer(self, draw: Callable[[Canvas], None], cached: bool = False) -> PlotLayer:
        self.layers.append(PlotLayer(self, draw, cached))
        return self.layers[-1]

    @property
    def coordinates(self) -> Coordinates:
        (left, right), (bottom, top) = self.view_box.viewRange()
        return Coordinates(Box(*map(float, (left, right, bottom, top))), self.view_box.rect())

    def show_box(self, box: Box) -> None:
        self._heights = box.bottom, box.top
        self._fit_axis()
        self.view_box.setRange(xRange=box[:2], yRange=box[2:], padding=0)

    def set_titles(self, x: str, y: str) -> None:
        if (x, y) != self.titles:
            self.titles = (x, y)
            self._restyle()

    def set_axis_width(self, ems: float) -> None:
        self._axis_width = ems
        self._restyle()

    def set_row_names(self, names: list[tuple[int, str]] | None) -> None:
        """Names at these heights in place of the left axis's numbers."""
        if names != self._row_names:
            self._row_names = names
            self.axes["left"].setTicks([names] if names else None)
            self._restyle()

    def pixel_of(self, event: QMouseEvent) -> np.ndarray:
        """Where an event is, in the pixels of `coordinates`."""
        place = event.position() - self.view_box.scenePos()
        return np.array([place.x(), place.y()])

    def prepare_for_export(self) -> None:
        """A cached layer would come out as pixels, at the screen's resolution."""
        self.is_for_export = True
        for layer in self.layers:
            layer.setCacheMode(QGraphicsItem.CacheMode.NoCache)

    def redraw(self) -> None:
        for layer in self.layers:
            layer.setRect(self.view_box.rect())
            layer.update()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange) and "axes" in vars(
            self
        ):
            self._restyle()
        super().changeEvent(event)

    def _restyle(self) -> None:
        colours, font = scheme(), QApplication.font()
        self.setBackground(colours.paper)
        self.view_box.setBorder(colours.rule)
        for side, title in zip(("bottom", "left"), self.titles, strict=True):
            axis = self.axes[side]
            axis.setPen(colours.rule)
            axis.setTextPen(colours.muted)
            axis.setTickFont(font)
            axis.label.setFont(font)
            axis.setLabel(
                html.escape(
                    self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, 27 * em())
                ),
                color=colours.ink,
            )
            axis.resizeEvent()  # which centres the new title
        self._fit_axis()
        self.axes["bottom"].setHeight(3.3 * em())
        self.redraw()

    def _fit_axis(self) -> None:
        needed = width_beside(self.fontMetrics(), *self._heights) + em() / 2
        width = 8 * em() if self._row_names else max(self._axis_width * em(), needed)
        if width != self.axes["left"].fixedWidth:
            self.axes["left"].setWidth(width)

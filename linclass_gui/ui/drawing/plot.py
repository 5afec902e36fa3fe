"""The pyqtgraph plot that every graph is drawn on, with layers that are plain functions."""

import html
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QApplication, QGraphicsItem, QGraphicsRectItem

from linclass_gui.core.geometry import Box
from linclass_gui.ui.drawing.axes import Ticks, ticks_across, ticks_up, width_beside
from linclass_gui.ui.drawing.canvas import Backdrop, Canvas, Coordinates, elided
from linclass_gui.ui.drawing.legend import Legend, LegendEntry
from linclass_gui.ui.drawing.text import ruler
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, is_figure, scheme

pg.setConfigOption("mouseRateLimit", 0)  # Otherwise the last move of a quick pan is dropped.

MARGIN = 0.85  # ems to the right of the area, for half of the last number


class PlotAxis(pg.AxisItem):
    """An axis with round numbers or, if it is given `named` ticks, as many of those as fit."""

    def __init__(self, side: str, view_box: pg.ViewBox) -> None:
        super().__init__(side, linkView=view_box, maxTickLength=4)
        self.named: Ticks | None = None
        self.enableAutoSIPrefix(False)
        # A number may reach this many pixels past the end of the axis.
        self.setStyle(hideOverlappingLabels=4 * em() if side == "bottom" else em())
        if not is_figure():  # which may be vectors
            self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    @property
    def ticks(self) -> Ticks:
        low, high = self.range
        if self.orientation == "left":
            return ticks_up(low, high, self.height(), self.named)
        ticks = ticks_across(low, high, self.width(), self.named)
        measure = ruler(QApplication.font())
        if self.named is not None:  # The plot keeps room for those.
            return ticks
        return {
            value: text
            for value, text in ticks.items()
            if measure.width(text) / 2
            <= (high - value) / (high - low) * self.width() + MARGIN * em()
        }

    def tickValues(self, *_: float) -> list[tuple[float, list[float]]]:
        return [(1, list(self.ticks))]

    def tickStrings(self, *_: Any) -> list[str]:
        return list(self.ticks.values())


class PlotLayer(QGraphicsRectItem):
    """A part of a plot's picture. Call `update` when what it shows has changed."""

    def __init__(
        self,
        plot: "Plot",
        draw: Callable[[Canvas], None],
        parent: QGraphicsItem,
        cached: bool = False,
    ) -> None:
        super().__init__(parent)
        self._plot, self._draw = plot, draw
        self._pixels = Backdrop() if cached else None
        self._version = 0
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def update(self, *_: Any) -> None:
        """Repaint with the next frame. Qt's own `update` would paint a frame for each plot."""
        self._version += 1
        self._plot.viewport().update(self.sceneBoundingRect().toAlignedRect())

    @guarded
    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.rect().isEmpty():
            return
        painter.setFont(QApplication.font())
        canvas = Canvas(painter, self._plot.coordinates)
        if self._pixels:
            self._pixels.draw(canvas, self.rect().size().toSize(), self._version, self._draw_on)
        else:
            self._draw_on(canvas)

    def _draw_on(self, canvas: Canvas) -> None:
        canvas.keep_clear(self._plot.kept_clear)
        self._draw(canvas)


class Plot(pg.GraphicsView):
    """Two axes and a heading round an area that zooms and pans. It never rescales by itself."""

    titles_placed = Signal()

    def __init__(self, name: str, axis_width: float = 5.2) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # Tab goes to its handles.
        # It paints its own ground, so the widgets behind it need not be painted at each frame.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.layers: list[PlotLayer] = []
        self.titles = "", ""
        self.kept_clear = np.empty((0, 2))  # places that no layer's labels may cover
        self._coordinates = Coordinates(Box(0, 1, 0, 1), QRectF())
        self._axis_width = axis_width  # ems, unless the numbers need more
        self._heights = 0.0, 1.0  # as last set by `show_box`: a zoom must not move the axis
        self._heading: tuple[str, Sequence[LegendEntry]] | None = None
        self._heading_height = 0.0  # the most that it has needed at this width
        self._look: object = None  # the colours and type that it was last styled in
        self.view_box = pg.ViewBox(enableMenu=False)
        self.view_box.disableAutoRange()
        self.view_box.setLimits(xMin=-1e101, xMax=1e101, yMin=-1e101, yMax=1e101)
        self.axes = {side: PlotAxis(side, self.view_box) for side in ("bottom", "left")}
        self.centralLayout.setSpacing(0)
        self.centralLayout.addItem(self.axes["left"], 0, 0)
        self.centralLayout.addItem(self.view_box, 0, 1)
        self.centralLayout.addItem(self.axes["bottom"], 1, 1)
        self._heading_layer = PlotLayer(self, self._draw_heading, self.centralWidget)
        self._legend_pixels = Backdrop()  # The caption beside it changes far more often.
        for part in (self.view_box, *self.axes.values()):  # They are laid out one by one.
            part.geometryChanged.connect(self._place_titles)
        self.view_box.sigResized.connect(self.redraw)
        self.view_box.sigRangeChanged.connect(self.redraw)
        self._restyle()

    def add_layer(self, draw: Callable[[Canvas], None], cached: bool = False) -> PlotLayer:
        """A `cached` layer is not redrawn with the others, but only after its own `update`."""
        self.layers.append(layer := PlotLayer(self, draw, self.view_box, cached))
        layer.setRect(self.view_box.rect())
        return layer

    def redraw(self) -> None:
        for layer in self.layers:
            layer.setRect(self.view_box.rect())
            layer.update()

    # Places

    @property
    def coordinates(self) -> Coordinates:
        (left, right), (bottom, top) = self.view_box.viewRange()
        now = Coordinates(Box(*map(float, (left, right, bottom, top))), self.view_box.rect())
        if now != self._coordinates:  # The old ones have their scale worked out already.
            self._coordinates = now
        return self._coordinates

    def show_box(self, box: Box) -> None:
        self._heights = box.bottom, box.top
        self._fit_axis()
        self.view_box.setRange(xRange=box[:2], yRange=box[2:], padding=0)

    def pixel_of(self, event: QMouseEvent) -> np.ndarray:
        """Where an event is, in the pixels of `coordinates`."""
        place = event.position() - self.view_box.scenePos()
        return np.array([place.x(), place.y()])

    def place_of_title(self, side: str) -> QRect:
        return self.axes[side].label.sceneBoundingRect().toRect()

    # Text round the area

    def set_titles(self, x: str, y: str) -> None:
        if (x, y) != self.titles:
            self.titles = x, y
            self._lay_out()

    def set_ticks(self, across: Ticks | None, up: Ticks | None) -> None:
        """Texts for places on each axis. None gives round numbers."""
        for axis, named in zip(self.axes.values(), (across, up), strict=True):
            if named != axis.named:
                axis.named = named
                axis.setTicks(None)  # which has it ask for its ticks again
                self._fit_axis()
                self._fit_heading(self._heading_height)

    def set_heading(self, caption: str, legend: Sequence[LegendEntry] = ()) -> None:
        """Words above the area, where they hide nothing. The legend stands at their right."""
        if (caption, legend) != self._heading:
            self._heading = caption, legend
            self._fit_heading(self._heading_height)

    def _fit_heading(self, least_height: float) -> None:
        """Where the caption and the legend do not fit side by side, the legend goes below."""
        (caption, entries), measure = self._heading or ("", ()), ruler(QApplication.font())
        right = self.width() - MARGIN * em()
        left = max(2, min(self.axes["left"].fixedWidth or 0, right - measure.width(caption) - 1))
        self._caption = QPointF(left, 2), measure.wrap(caption, right - left) if caption else []
        legend = Legend(entries, right - 2)
        is_beside = not caption or left + measure.width(caption) + em() < right - legend.width
        caption_height = len(self._caption[1]) * measure.line
        self._legend = legend, QPointF(right - legend.width, 0 if is_beside else caption_height)
        needed = max(caption_height, measure.line) + 4 if self._heading else measure.line / 2
        self._heading_height = max(least_height, needed, self._legend[1].y() + legend.height)
        *_, last_tick = "", *(self.axes["bottom"].named or {}).values()
        margins = 2, self._heading_height, max(MARGIN * em(), measure.width(last_tick) / 2), 2
        if margins != self.centralLayout.getContentsMargins():
            self.centralLayout.setContentsMargins(*margins)
            self.centralLayout.activate()
        self._heading_layer.update()

    def _draw_heading(self, canvas: Canvas) -> None:
        canvas.painter.setPen(QColor(canvas.colours.muted))
        ruler(QApplication.font()).draw(canvas.painter, *self._caption)
        legend, corner = self._legend
        size, key = self._heading_layer.rect().size().toSize(), (legend.places, corner)
        fixed = Canvas.in_pixels(canvas.painter)  # A zoom changes nothing here.
        self._legend_pixels.draw(fixed, size, key, lambda on: legend.paint(on.painter, corner))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:  # pyqtgraph also calls this, with no event, while the plot is built.
            self._fit_heading(0)

    def changeEvent(self, event: QEvent) -> None:
        is_restyled = event.type() in (QEvent.Type.StyleChange, QEvent.Type.FontChange)
        if is_restyled and "axes" in vars(self):  # Qt also calls this while the plot is built.
            self._restyle()
        super().changeEvent(event)

    def _restyle(self) -> None:
        """Qt announces a new style whenever a widget gets a parent, so most calls do nothing."""
        colours, font = scheme(), QApplication.font()
        if self._look == (look := (colours, font, self.fontMetrics().height(), em())):
            return
        self._look = look
        self.setBackground(colours.paper)
        self.view_box.borderRect.setPen(pg.mkPen(colours.rule))  # `setBorder` draws it twice.
        for axis in self.axes.values():
            axis.setPen(colours.rule)
            axis.setTextPen(colours.muted)
            axis.setTickFont(font)
            axis.label.setFont(font)
        self._lay_out()

    def _lay_out(self) -> None:
        self._fit_heading(0)
        lines = 2 if self.titles[0] else 1
        self.axes["bottom"].setHeight(lines * self.fontMetrics().height() + 7)
        self._fit_axis()
        self._place_titles()
        self.redraw()

    def _place_titles(self) -> None:
        """Fit the titles and the heading to the plot's size."""
        area = self.view_box.geometry()
        lengths = area.width() + 2 * MARGIN * em(), area.height() + 2 * em()
        for axis, title, length in zip(self.axes.values(), self.titles, lengths, strict=True):
            text = html.escape(elided(title, min(length, 32 * em())))
            if (text, scheme().ink) != (axis.labelText, axis.labelStyle["color"]):
                axis.setLabel(text, color=scheme().ink)
            axis.resizeEvent()  # which centres the new title
        above = QRectF(0, 0, self.width(), area.top())
        self._heading_layer.setRect(above if self._heading else QRectF())
        self._heading_layer.update()
        self.titles_placed.emit()

    def _fit_axis(self) -> None:
        axis = self.axes["left"]
        # In whole pixels, so that a cached layer lies exactly over the others.
        width = max(round(self._axis_width * em()), width_beside(*self._heights, axis.named))
        if width != axis.fixedWidth:
            axis.setWidth(width)
            self._fit_heading(self._heading_height)
        self.centralLayout.activate()  # now, as a figure has no event loop to do it later


class FixedPlot(Plot):
    """A plot that does not zoom or pan. It reports the mouse, in the pixels of `coordinates`."""

    pressed = Signal(object)
    dragged = Signal(object)
    released = Signal()
    hovered = Signal(object)  # with None when the pointer leaves

    def __init__(self, name: str, axis_width: float = 5.2) -> None:
        self._box: Box | None = None
        super().__init__(name, axis_width)
        self._is_pressed = False
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view_box.setMouseEnabled(False, False)
        self.view_box.sigResized.connect(self._show_box_again)

    def show_box(self, box: Box) -> None:
        if box != self._box:
            self._box = box
            self._show_box_again()

    def _show_box_again(self) -> None:
        """With equal axes, each resize would otherwise show more than the last."""
        if self._box:
            super().show_box(self._box)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._is_pressed = True
            self.pressed.emit(self.pixel_of(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        (self.dragged if self._is_pressed else self.hovered).emit(self.pixel_of(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._let_go()

    def hideEvent(self, event: QEvent) -> None:
        self._let_go()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def _let_go(self) -> None:
        if self._is_pressed:
            self._is_pressed = False
            self.released.emit()

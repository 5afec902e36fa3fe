"""A plot with a few handles that can be dragged, above the sums that follow from them."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from linclass_gui.core.geometry import Box, clip
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.axes import draw_grid, round_ticks
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import faded
from linclass_gui.ui.widgets.basics import boxed, column
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Row, Sheet

REACH = 14  # pixels
SNAP = 0.5  # Handles land on halves, so that the sums stay short.
LIMIT = 50


class HandledPlot(Plot):
    def __init__(self, name: str, moved: Callable[[int, np.ndarray], None]) -> None:
        super().__init__(name)
        self.handles, self._moved = np.empty((0, 2)), moved
        self._held: int | None = None
        self.view_box.setMouseEnabled(False, False)

    def _handle_at(self, event: QMouseEvent) -> int | None:
        near = self.coordinates.near(self.handles, self.pixel_of(event), REACH)
        return int(near[0]) if len(near) else None

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self._handle_at(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None:
            shapes = Qt.CursorShape
            is_free = self._handle_at(event) is None
            self.viewport().setCursor(shapes.ArrowCursor if is_free else shapes.OpenHandCursor)
            return
        left, right, bottom, top = np.clip(self.coordinates.box, -LIMIT, LIMIT)
        place = self.coordinates.to_data(self.pixel_of(event))
        place = place.clip([left + SNAP, bottom + SNAP], [right - SNAP, top - SNAP])
        self._moved(self._held, np.round(place / SNAP) * SNAP + 0.0)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None


class Derivation(Observer):
    """Each one says where its handles are, what a drag does, what to draw and what to write."""

    def __init__(self, session: Session, name: str, box: Box, titles: tuple[str, str]) -> None:
        super().__init__(session)
        self.plot, self.sheet = HandledPlot(name, self.move_handle), Sheet(f"{name}, in numbers")
        self.plot.set_titles(*titles)
        self.plot.add_layer(self._draw_all)
        self.plot.view_box.sigResized.connect(self._fit)
        self._box = box
        layout = column(self.plot, self.sheet)
        layout.setStretch(0, 1)
        self.picture = boxed(layout)
        self.setLayout(column(self.picture))

    def handles(self) -> np.ndarray:
        raise NotImplementedError

    def move_handle(self, handle: int, place: np.ndarray) -> None:
        raise NotImplementedError

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def rows(self) -> list[Row]:
        raise NotImplementedError

    def prepare_for_export(self) -> None:
        self.plot.prepare_for_export()

    def refresh(self) -> None:
        self.plot.handles = self.handles()
        self.sheet.present(self.rows())
        self.plot.redraw()

    def _fit(self) -> None:
        self.plot.show_box(self._box)

    def _draw_all(self, canvas: Canvas) -> None:
        left, right, bottom, top = canvas.box
        across, up = (
            round_ticks(*ends, ends[1] - ends[0] + 1) for ends in ((left, right), (bottom, top))
        )
        draw_grid(canvas, across, up, faded(canvas.colours.muted, 0.15))
        canvas.segments(clip(np.eye(3)[:2], canvas.box), canvas.colours.muted, 1)
        canvas.keep_clear(self.plot.handles)
        self.draw(canvas)
        if not self.plot.is_for_export:
            canvas.rings(self.plot.handles, faded(canvas.colours.ink, 0.45), 10, 1.6)

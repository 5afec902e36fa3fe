"""Compared runs side by side: a small plot of each, or each one's weights as pictures."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication

from linclass_gui.analysis.slices import Slice
from linclass_gui.core.geometry import Box
from linclass_gui.data.names import abridged
from linclass_gui.runs.run import Run
from linclass_gui.session.descriptions import runs_in_words
from linclass_gui.session.frames import Frame
from linclass_gui.session.run_names import run_names
from linclass_gui.session.selection import Pointer
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.axes import draw_numbers, ticks_across, ticks_up, upright, width_beside
from linclass_gui.ui.drawing.canvas import Backdrop, Canvas, Coordinates, elided
from linclass_gui.ui.drawing.legend import LegendEntry, LineStyle, draw_entry
from linclass_gui.ui.drawing.markers import draw_points
from linclass_gui.ui.drawing.pictures import (
    boundaries_in,
    draw_picture,
    draw_regions,
    image_of,
    signed_image,
)
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.speech import Description
from linclass_gui.ui.theme import RUN_DASHES, em, is_figure, run_colour
from linclass_gui.ui.widgets.observer import Observer


def cells_in(room: QRectF, count: int, title_height: float) -> list[QRectF]:
    """Share out `room` in the grid that makes the cells largest, with a title above each."""

    def size(columns: int) -> tuple[float, float]:
        return (room.width() + em()) / columns, room.height() / math.ceil(count / columns)

    full_grids = [n for n in range(1, count + 1) if count % n == 0 or (count, n) == (5, 3)]
    columns = max(full_grids, key=lambda n: min(size(n)[0] / 1.1, size(n)[1] - title_height))
    width, height = size(columns)
    return [
        QRectF(
            room.left() + index % columns * width,
            room.top() + index // columns * height + title_height,
            max(1.0, width - em()),
            max(1.0, height - title_height),
        )
        for index in range(count)
    ]


def draw_titles(canvases: list[Canvas], frame: Frame) -> None:
    """Name each run above its cell, or all in a row above a lone cell. Say if one has stopped."""
    names = run_names(frame.experiment)
    for index, (name, snapshot) in enumerate(zip(names, frame.snapshots, strict=True)):
        canvas = canvases[min(index, len(canvases) - 1)]
        area, line = canvas.coordinates.area, canvas.painter.fontMetrics().height() + 4
        title = QRectF(area.left(), area.top() - line, area.width(), line)
        if len(canvases) == 1:
            title.setWidth(area.width() / len(names))
            title.translate(index * title.width(), 0)
        draw_entry(canvas.painter, LegendEntry(name, LineStyle.of_run(index)), title)
        canvas.painter.setFont(QApplication.font())
        whose = f"{name}: " if len(canvases) == 1 else ""
        if snapshot.stop == "diverged":
            text = f"{whose}diverged at step {snapshot.run.steps + 1:,}"
            canvas.label(area.topLeft(), text, canvas.colours.wrong)
        elif snapshot.run.learner.reason_disabled:
            canvas.label(
                area.topLeft(), whose + snapshot.run.learner.reason_disabled, canvas.colours.wrong
            )


class ComparedPlanes(Observer):
    """A small plot for each run, or all their lines on one plot."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selection.pointed)
        self.setAccessibleName("The runs' plots")
        Description(self, lambda: runs_in_words(self.document))
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._points = Backdrop()
        self._fitted: tuple[object, Box] = None, Box(0, 1, 0, 1)
        # A click adds a point, but only once it is clear that it began no double-click.
        self._clicked = np.zeros(2)
        self._click = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._click.timeout.connect(lambda: self.editor.add_points(self._clicked[None]))
        self.document.opened.connect(self._click.stop)

    def refresh(self) -> None:
        self.update()

    @property
    def cells(self) -> list[Coordinates]:
        """The coordinates of each plot. They all show the same part of the plane."""
        document, line = self.document, self.fontMetrics().height()
        count = 1 if document.view["overlaid"] else len(document.experiment.runs)
        left = max(4.4 * em(), width_beside(*self._box[2:]))
        room = QRectF(self.rect()).adjusted(left, 0, -4, -2 * line - 10)
        return [Coordinates(self._box, cell) for cell in cells_in(room, count, line + 8)]

    @property
    def _box(self) -> Box:
        document = self.document
        if self._fitted[0] != (key := (document.origin, document.view.axes, document.table.recipe)):
            places = self._places(document.run)
            if any(run.learner.through_origin for run in document.experiment.runs):
                places = np.vstack([places, [0, 0]])
            self._fitted = key, Box.around(places)
        return document.view.box or self._fitted[1]

    def _places(self, run: Run) -> np.ndarray:
        return run.examples.shown.X[:, list(self.document.view.axes)]

    def _flat(self, run: Run) -> Slice:
        return self.document.view.slice_of(run, run.model.deciding)

    # Drawing

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        document, cells = self.document, self.cells
        if document.table.image_shape:
            return
        runs, overlaid = document.experiment.runs, document.view["overlaid"]
        with QPainter(self) as painter:
            canvases = [Canvas(painter, coordinates) for coordinates in cells]
            flats = {i: self._flat(run) for i, run in enumerate(runs) if run.learner.has_line}
            if not overlaid and "regions" in document.view.overlays:
                for index, flat in flats.items():
                    if runs[index].learner.classifies:
                        draw_regions(canvases[index], flat, runs[index].data.class_ids)
            key = [run.examples for run in runs], document.view.axes, document.view.held, cells
            self._points.draw(canvases[0], self.size(), key, partial(self._draw_points, cells))
            for index, flat in flats.items():
                canvas = canvases[0 if overlaid else index]
                style = (
                    (run_colour(index), 2.4, RUN_DASHES[index])
                    if overlaid
                    else (canvas.colours.ink, 1.8, ())
                )
                canvas.use_dashes(*style)
                canvas.stroke(boundaries_in(canvas.coordinates, flat))
            if is_figure():
                for canvas, run in zip(canvases, runs, strict=False):
                    canvas.keep_clear(self._places(run))
            draw_titles(canvases, document.frame)
            if (pointer := self.selection.pointer) and not is_figure():
                for canvas in canvases:
                    canvas.rings(
                        pointer.point[None, list(document.view.axes)], canvas.colours.ink, 5, 1.4
                    )

    def _draw_points(self, cells: list[Coordinates], whole: Canvas) -> None:
        """The points and the axes of every plot."""
        painter, document = whole.painter, self.document
        runs = [document.run] if document.view["overlaid"] else document.experiment.runs
        for coordinates, run in zip(cells, runs, strict=True):
            canvas, area, data = Canvas(painter, coordinates), coordinates.area, run.examples.shown
            radius = (5 if len(data.y) <= 30 else 3.2 if len(cells) > 1 else 4.2) * canvas.zoom
            draw_points(
                painter,
                area,
                coordinates.to_pixels(self._places(run)),
                data.y,
                data.class_ids,
                data.is_held_out,
                radius,
            )
            canvas.use_pen(canvas.colours.rule, 1)
            painter.drawRect(area)
            # A number at the very edge would run into the next plot's.
            inner = np.array([[area.left() + em() / 2, 0], [area.right() - em() / 2, 0]])
            left, right = coordinates.to_data(inner)[:, 0]
            across = ticks_across(left, right, area.width())
            up = ticks_up(*coordinates.box[2:], area.height())
            is_lowest = area.top() == cells[-1].area.top()
            is_first = area.left() == cells[0].area.left()
            draw_numbers(canvas, across if is_lowest else {}, up if is_first else {})
        self._draw_axis_titles(whole, cells[0].area.united(cells[-1].area))

    def _draw_axis_titles(self, canvas: Canvas, plots: QRectF) -> None:
        painter, view, line = canvas.painter, self.document.view, self.fontMetrics().height()
        across, up = map(self.document.table.axis_title, view.axes)
        if slice_name := view.slice_name(self.document.run):
            across = f"{abridged(across)}   ({slice_name})"
        painter.setPen(QColor(canvas.colours.ink))
        painter.drawText(
            QRectF(0, self.height() - line - 2, self.width(), line),
            Qt.AlignmentFlag.AlignCenter,
            elided(across, self.width()),
        )
        with upright(painter, QRectF(0, plots.top(), line, plots.height())) as box:
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, elided(up, box.width()))

    # The mouse

    def _under(self, position: QPointF) -> tuple[int, np.ndarray] | None:
        """Which plot is at a position, and the place in the data's units."""
        for index, coordinates in enumerate(self.cells):
            if coordinates.area.contains(position):
                return index, coordinates.rounded(coordinates.to_data(np.array(position.toTuple())))
        return None

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (under := self._under(event.position())) is None:
            self.selection.point_at(None)
        else:
            self.selection.point_at(Pointer(self.document.point_at(under[1])))

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._click.isActive():  # The click before was somewhere else.
            self._click.stop()
            self.editor.add_points(self._clicked[None])
        if event.button() == Qt.MouseButton.LeftButton and (under := self._under(event.position())):
            self._clicked = under[1]
            self._click.start()

    @guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._click.stop()
        if (under := self._under(event.position())) and not self.document.view["overlaid"]:
            self.comparer.look_at(under[0])

    def leaveEvent(self, event: QEvent) -> None:
        self.selection.point_at(None)


MOST_PICTURES = 20


class ComparedWeights(Observer):
    """Each run's weights as pictures, above some images to point at."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("The runs' weights")
        Description(self, lambda: runs_in_words(self.document))
        self.setMouseTracking(True)
        self._strip_height = 0 if is_figure() else 5.5  # ems

    def refresh(self) -> None:
        self.update()

    @property
    def cells(self) -> list[QRectF]:
        room = QRectF(self.rect()).adjusted(4, 0, -4, -self._strip_height * em())
        return cells_in(room, len(self.document.experiment.runs), self.fontMetrics().height() + 8)

    @property
    def strip(self) -> dict[int, QRectF]:
        """Some held-out images, or else training ones: each one's row, and its place."""
        examples, side = self.document.examples, 3.6 * em()
        test_rows = examples.test_rows[: 0 if self.document.run.hide_test else None]
        rows = next(filter(len, (examples.validation_rows, test_rows)), examples.training_rows)
        count = min(len(rows), int(self.width() / side)) if self._strip_height else 0
        chosen = rows[np.linspace(0, len(rows) - 1, count).astype(int)].tolist()
        return {
            row: QRectF(n * side, self.height() - side, side, side) for n, row in enumerate(chosen)
        }

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        data = self.document.run.data
        if not data.image_shape:
            return
        with QPainter(self) as painter:
            canvases = [Canvas.in_pixels(painter, cell) for cell in self.cells]
            for canvas, run in zip(canvases, self.document.experiment.runs, strict=True):
                if run.learner.classifies:
                    _draw_weights(canvas, run, data.image_shape)
            draw_titles(canvases, self.document.frame)
            for row, place in self.strip.items():
                draw_picture(
                    painter,
                    place,
                    image_of(data.X[row], data.image_shape, self.document.table.brightest),
                )
            if self._strip_height:
                painter.setPen(canvases[0].colours.muted)
                painter.drawText(
                    2,
                    round(self.height() - 3.9 * em()),
                    "Point at an image to see what each run says.",
                )

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        X, rows = self.document.examples.shown.X, self.strip.items()
        under = (Pointer(X[row], row) for row, place in rows if place.contains(event.position()))
        self.selection.point_at(next(under, None))

    @guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        for index, cell in enumerate(self.cells):
            if cell.contains(event.position()):
                self.comparer.look_at(index)
                return

    def leaveEvent(self, event: QEvent) -> None:
        self.selection.point_at(None)


def _draw_weights(canvas: Canvas, run: Run, shape: tuple[int, int, int]) -> None:
    area, line = canvas.coordinates.area, canvas.painter.fontMetrics().height()
    pictures, names = run.model.all_layers[0].weights[:MOST_PICTURES], run.learner.stage_names[1]

    def side(columns: int) -> float:
        return min(
            area.width() / columns, area.height() / math.ceil(len(pictures) / columns) - line
        )

    columns = max(range(1, len(pictures) + 1), key=side)
    width, height = side(columns), side(columns) + line
    for index, (weights, name) in enumerate(zip(pictures, names, strict=False)):
        down, across = divmod(index, columns)
        place = QRectF(area.left() + across * width, area.top() + down * height, width, height)
        draw_picture(canvas.painter, place, signed_image(weights, shape), name)

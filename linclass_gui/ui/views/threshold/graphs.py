"""The threshold panel's three graphs. Each draws itself, and turns a place into a threshold."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from linclass_gui.analysis.ranking import (
    Ranking,
    Rates,
    sigmoid,
    threshold_between,
)
from linclass_gui.base.numerals import fixed, round_number, short
from linclass_gui.core.geometry import Box
from linclass_gui.ui.drawing.axes import draw_grid, draw_numbers, round_ticks, upright
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.drawing.chart import DOTS
from linclass_gui.ui.drawing.markers import draw_marker, draw_points
from linclass_gui.ui.theme import class_colour, em, faded
from linclass_gui.ui.views.threshold.scene import Scene
from linclass_gui.ui.widgets.sheet import draw_fitted

MOST_POINTS = 150  # of each class, in training and in test
_ENDS = {0.0: "0", 1.0: "1"}


@dataclass(frozen=True, eq=False)
class Graph:
    """A heading, a plot and the titles of its axes, all within `room`."""

    scene: Scene
    room: QRectF
    line: float  # the height of a line of text
    names: tuple[str, ...]  # of the classes, cut to fit

    @property
    def box(self) -> Box:
        return Box(0, 1, 0, 1)

    @cached_property
    def coordinates(self) -> Coordinates:
        area = self.room.adjusted(self.line + 4, self.line + 4, -5, -self.line - 6)
        return Coordinates(self.box, area)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def threshold_at(self, pixel: np.ndarray) -> float:
        raise NotImplementedError

    def _draw_heading(self, canvas: Canvas, text: str) -> None:
        painter, font = canvas.painter, canvas.painter.font()
        painter.setPen(QColor(canvas.colours.ink))
        room = QRectF(self.room.left(), self.room.top(), self.room.width(), self.line)
        draw_fitted(painter, room, text, QFont(font))
        painter.setFont(font)

    def _draw_titles(self, canvas: Canvas, across: str, up: str) -> None:
        """Each stands between the numbers at the ends of its axis."""
        painter, area, middle = canvas.painter, self.coordinates.area, Qt.AlignmentFlag.AlignCenter
        painter.setPen(QColor(canvas.colours.muted))
        under = QRectF(area.left(), area.bottom() + 6, area.width(), self.line)
        painter.drawText(under, middle, across)
        beside = QRectF(area.left() - self.line - 2, area.top(), self.line, area.height())
        with upright(painter, beside) as box:
            painter.drawText(box, middle, up)


class Sigmoid(Graph):
    """The first class's points lie just under the curve, and the second's just over it."""

    @cached_property
    def _leads(self) -> list[list[np.ndarray]]:
        return [ranking.spread(MOST_POINTS) for ranking, _ in self.scene.sets]

    @cached_property
    def box(self) -> Box:
        """It ends at round values, and does not follow the threshold, which moves within it."""
        leads = np.concatenate([[-3.0, 3.0], *(each for pair in self._leads for each in pair)])
        low, high = leads.min().clip(-1e100), leads.max().clip(max=1e100)
        gap = round_number((high - low) / 3)
        return Box(gap * math.floor(low / gap - 0.1), gap * math.ceil(high / gap + 0.1), -0.1, 1.1)

    def draw(self, painter: QPainter) -> None:
        canvas, model, area = (
            Canvas(painter, self.coordinates),
            self.scene.model,
            self.coordinates.area,
        )
        left, right, bottom, top = self.box
        cut = min(max(model.cut, left), right)
        edge = canvas.place(np.array([cut, top])).x()
        for side, class_id in zip(
            (area.left(), area.right()), self.scene.data.class_ids, strict=True
        ):
            wash = QRectF(QPointF(side, area.top()), QPointF(edge, area.bottom())).normalized()
            painter.fillRect(wash, faded(class_colour(class_id), 0.13))
        self._draw_axes(canvas)
        # The bend gets places of its own, as the scores may run to thousands.
        leads = np.union1d(np.linspace(-8, 8, 80).clip(left, right), [left, right])
        canvas.path(np.column_stack([leads, sigmoid(leads)]), canvas.colours.ink, 1.2)
        self._draw_key(canvas)
        self._draw_points(canvas)
        marker = np.array([cut, model.threshold])
        canvas.segments(np.array([[left, marker[1]], marker]), canvas.colours.ink, 1, dashed=True)
        canvas.segments(np.array([[cut, bottom], [cut, top]]), canvas.colours.ink, 2)
        _draw_knob(canvas, marker)

    def _draw_axes(self, canvas: Canvas) -> None:
        model, area, name = self.scene.model, self.coordinates.area, self.names[1]
        rule = f"It says {name} if the probability is above {short(model.threshold, 9)}"
        self._draw_heading(canvas, f"{rule} (a sample)" if self.scene.sampled else rule)
        title = model.confidence if len(model.bias) == 1 else f"lead in {model.confidence}"
        reach = canvas.painter.fontMetrics().horizontalAdvance(title) / 2 + 1.5 * em()
        ticks = round_ticks(self.box.left, self.box.right, area.width() / 3.5 / em())
        across = {
            x: text
            for x, text in ticks.items()
            if area.left() + em() < canvas.place(np.array([x, 0])).x() < area.right() - 2 * reach
        }
        draw_grid(canvas, {0: ""}, _ENDS, canvas.colours.rule)
        draw_numbers(canvas, across, _ENDS if area.height() > 8.5 * em() else {})
        self._draw_titles(canvas, "", "probability")
        under = QRectF(area.left(), area.bottom() + 6, area.width(), self.line)
        canvas.painter.drawText(under, Qt.AlignmentFlag.AlignRight, title)

    def _draw_key(self, canvas: Canvas) -> None:
        """Name each class on its own side, in the corner where the curve never goes."""
        painter, area = canvas.painter, self.coordinates.area
        metrics = painter.fontMetrics()
        right = area.right() - metrics.horizontalAdvance(self.names[1]) - 1.4 * em()
        places = (
            QPointF(area.left() + em(), area.top() + area.height() / 12 + 0.7 * self.line),
            QPointF(right, area.bottom() - area.height() / 12 - 0.7 * self.line),
        )
        for place, name, class_id in zip(
            places, self.names, self.scene.data.class_ids, strict=True
        ):
            draw_marker(painter, place, class_id, em() / 3)
            painter.setPen(QColor(canvas.colours.ink))
            painter.drawText(place + QPointF(0.8 * em(), metrics.capHeight() / 2), name)

    def _draw_points(self, canvas: Canvas) -> None:
        class_ids, radius = self.scene.data.class_ids, 3 * canvas.zoom
        for pair, (_, is_test) in zip(self._leads[::-1], self.scene.sets[::-1], strict=True):
            for label, leads in enumerate(pair):
                pixels = self.coordinates.to_pixels(np.column_stack([leads, sigmoid(leads)]))
                pixels[:, 1] += radius * (-1.4 if label else 1.4)
                labels, hollow = np.full(len(leads), label), np.full(len(leads), is_test)
                area = self.coordinates.area
                draw_points(canvas.painter, area, pixels, labels, class_ids, hollow, radius)

    def threshold_at(self, pixel: np.ndarray) -> float:
        either_side = self.coordinates.to_data(pixel + np.array([[-0.7, 0], [0.7, 0]]))[:, 0]
        return threshold_between(*either_side.clip(self.box.left, self.box.right))


class Curve(Graph):
    """Two rates against each other, with a place for every threshold."""

    heading = across = up = ""

    def places(self, rates: Rates) -> np.ndarray:
        raise NotImplementedError

    def draw(self, painter: QPainter) -> None:
        canvas = Canvas(painter, self.coordinates)
        self._draw_heading(canvas, self.heading)
        draw_grid(canvas, _ENDS, _ENDS, canvas.colours.rule)
        draw_numbers(canvas, _ENDS, _ENDS)
        self._draw_titles(canvas, self.across, self.up)
        self._draw_ground(canvas)
        for ranking, is_test in self.scene.sets:
            places = self.places(ranking.curve)
            canvas.trace(
                places, canvas.colours.accent, 1.2 if is_test else 1.8, DOTS if is_test else ()
            )
        for ranking, is_test in reversed(self.scene.sets):
            marker = self._marker(ranking)
            if np.isfinite(marker).all() and is_test:
                canvas.rings(marker[None].clip(1e-6, 1 - 1e-6), canvas.colours.ink, 3.5, 1.2)
            elif np.isfinite(marker).all():
                _draw_knob(canvas, marker)

    def _draw_ground(self, canvas: Canvas) -> None:
        """Whatever lies under the curves."""

    def _marker(self, ranking: Ranking) -> np.ndarray:
        return self.places(ranking.rates([self.scene.model.cut]))[0]

    def threshold_at(self, pixel: np.ndarray) -> float:
        """The threshold at the nearest place on the training rows' curve."""
        ranking = self.scene.training
        gaps = np.hypot(*(self.coordinates.to_pixels(self.places(ranking.curve)) - pixel).T)
        if np.isnan(gaps).all():
            return self.scene.model.threshold
        return ranking.threshold_for(ranking.cuts[np.nanargmin(gaps)])


class Roc(Curve):
    heading, across, up = "ROC curve", "false alarms", "recall"

    def places(self, rates: Rates) -> np.ndarray:
        return np.column_stack([rates.false_alarms, rates.recall])

    def _draw_ground(self, canvas: Canvas) -> None:
        painter, scene = canvas.painter, self.scene
        if math.isnan(scene.training.area):
            return
        outline = np.vstack([self.places(scene.training.curve), [1, 0]])
        canvas.shade(outline, faded(canvas.colours.accent, 0.1))
        canvas.segments(np.array([[0, 0], [1, 1]]), faded(canvas.colours.muted, 0.5), 1, True)
        lines = [
            f"{'test' if is_test else 'area'} {fixed(ranking.area, 2)}"
            for ranking, is_test in scene.sets
        ]
        painter.setPen(QColor(canvas.colours.ink))
        corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
        painter.drawText(self.coordinates.area.adjusted(0, 0, -3, -1), corner, "\n".join(lines))


class PrecisionRecall(Curve):
    heading, across, up = "Precision–recall curve", "recall", "precision"

    def places(self, rates: Rates) -> np.ndarray:
        return np.column_stack([rates.recall, rates.precision])


def _draw_knob(canvas: Canvas, place: np.ndarray) -> None:
    canvas.dot(place, canvas.colours.paper, 6)
    canvas.dot(place, canvas.colours.ink, 4.5)

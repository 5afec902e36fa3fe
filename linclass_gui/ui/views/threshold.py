"""What the threshold panel shows: the rows of two classes in order, and where they are cut."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QHideEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from linclass_gui.analysis.ranking import (
    Ranking,
    Rates,
    sigmoid,
    threshold_between,
)
from linclass_gui.base.numerals import fixed, percent, round_number, short
from linclass_gui.core.geometry import Box
from linclass_gui.core.metrics import Score
from linclass_gui.core.model import Model
from linclass_gui.data.dataset import Dataset
from linclass_gui.files.catalogue import PANES
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.axes import draw_grid, draw_numbers, round_ticks, upright
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.drawing.chart import DOTS
from linclass_gui.ui.drawing.markers import draw_marker, draw_points
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import class_colour, em, faded, scheme
from linclass_gui.ui.widgets.basics import NumberField, allow, column, label, row, tooltip
from linclass_gui.ui.widgets.observer import Observer, SessionWidget
from linclass_gui.ui.widgets.sheet import draw_fitted


@dataclass(frozen=True, eq=False)
class ThresholdScene:
    data: Dataset
    model: Model
    training: Ranking
    test: Ranking
    sampled: bool  # only some of the rows are ranked

    @property
    def sets(self) -> list[tuple[Ranking, bool]]:
        """The rankings that have any rows, each with whether it is of the test rows."""
        return [each for each in ((self.training, False), (self.test, True)) if each[0].size]


_MIDDLE = Qt.AlignmentFlag.AlignCenter


def sentences(scene: ThresholdScene, names: Sequence[str]) -> list[str]:
    """Each rate of the training rows, with the counts that it comes from."""
    (passed, alarms), (missed, found) = scene.training.confusion(scene.model.cut).tolist()
    rates, (first, second) = scene.training.rates(scene.model.cut), names
    recall, precision, false_alarms = ("–" if np.isnan(r) else percent(float(r)) for r in rates)
    return [
        f"Training recall {recall}: it finds {found:,} of the {found + missed:,} {second}",
        f"Precision {precision}: {found:,} of {found + alarms:,} called {second} are right"
        if found + alarms
        else f"No precision: nothing is called {second}",
        f"False alarms {false_alarms}: it gets {alarms:,} of the {alarms + passed:,} {first} wrong",
    ]


def draw_matrix(
    painter: QPainter, room: QRectF, scene: ThresholdScene, ranking: Ranking, is_test: bool
) -> None:
    """Three rows of three cells. The corner names the set, over the line that its curves have."""
    colours, counts = scheme(), ranking.confusion(scene.model.cut)
    width, height, font = room.width() / 3, room.height() / 3, painter.font()

    def cell(row: int, column: int) -> QRectF:
        return QRectF(room.left() + column * width, room.top() + row * height, width, height)

    style = Qt.PenStyle.DotLine if is_test else Qt.PenStyle.SolidLine
    painter.setPen(QPen(QColor(colours.accent), em() / 8, style))
    corner = cell(0, 0).adjusted(0, 0, -em() / 2, -1)
    painter.drawLine(QLineF(corner.bottomLeft(), corner.bottomRight()))
    painter.setPen(QColor(colours.ink))
    draw_fitted(painter, cell(0, 0), "Test" if is_test else "Training", font)
    painter.setFont(font)
    for index, class_id in enumerate(scene.data.class_ids):
        name = scene.data.class_names[index]
        _draw_class(painter, cell(0, index + 1), "says", name, class_id)
        _draw_class(painter, cell(index + 1, 0), "is", name, class_id)
    for (i, j), count in np.ndenumerate(counts):
        share, place = count / max(1, counts[i].sum()), cell(i + 1, j + 1)
        colour = colours.accent if i == j else colours.wrong
        painter.fillRect(place.adjusted(1, 1, 0, 0), faded(colour, 0.04 + 0.36 * share**0.5))
        painter.setPen(QColor(colours.ink))
        draw_fitted(painter, place.adjusted(0, 0, -3, 0), f"{count:,}", font, right=True)
    painter.setFont(font)


def _draw_class(painter: QPainter, cell: QRectF, word: str, name: str, class_id: int) -> None:
    """A word and then a class's name or, if that is too long, its marker."""
    painter.setPen(QColor(scheme().muted))
    width = painter.fontMetrics().horizontalAdvance
    if width(f"{word} {name}") < cell.width() - 2:
        painter.drawText(cell, _MIDDLE, f"{word} {name}")
        return
    painter.drawText(cell.adjusted(0, 0, -1.2 * em(), 0), _MIDDLE, word)
    draw_marker(painter, cell.center() + QPointF(width(word) / 2 + 2, 1), class_id, em() / 3)


MOST_POINTS = 150  # of each class, in training and in test
_ENDS = {0.0: "0", 1.0: "1"}


@dataclass(frozen=True, eq=False)
class Graph:
    """A heading, a plot and the titles of its axes, all within `room`."""

    scene: ThresholdScene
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
            for y, leads in enumerate(pair):
                pixels = self.coordinates.to_pixels(np.column_stack([leads, sigmoid(leads)]))
                pixels[:, 1] += radius * (-1.4 if y else 1.4)
                labels, hollow = np.full(len(leads), y), np.full(len(leads), is_test)
                area = self.coordinates.area
                draw_points(canvas.painter, area, pixels, labels, class_ids, hollow, radius)

    def threshold_at(self, pixel: np.ndarray) -> float:
        either_side = self.coordinates.to_data(pixel + np.array([[-0.7, 0], [0.7, 0]]))[:, 0]
        return threshold_between(*either_side.clip(self.box.left, self.box.right))


class RateCurve(Graph):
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


class Roc(RateCurve):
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


class PrecisionRecall(RateCurve):
    heading, across, up = "Precision–recall curve", "recall", "precision"

    def places(self, rates: Rates) -> np.ndarray:
        return np.column_stack([rates.recall, rates.precision])


def _draw_knob(canvas: Canvas, place: np.ndarray) -> None:
    canvas.dot(place, canvas.colours.paper, 6)
    canvas.dot(place, canvas.colours.ink, 4.5)


_TIPS = (
    "The sigmoid turns each point's score into a probability. Drag the line to move the threshold.",
    "Each place on the ROC curve is one threshold. The area under it is 1 if some threshold makes "
    "no mistake, and 0.5 for guessing, which is the dashed line. Drag the dot.",
    "Each place on this curve is a threshold. More recall usually costs precision. Drag the dot.",
)


class ThresholdPicture(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("Sigmoid, ROC and precision–recall curves")
        self.setMouseTracking(True)
        self.scene: ThresholdScene | None = None
        self._reason = ""
        self._held: int | None = None  # the graph in which the threshold is being dragged

    def present(self, scene: ThresholdScene | None, reason: str) -> None:
        """Show the `scene` or, with none, the `reason`."""
        self.scene, self._reason = scene, reason
        words = sentences(scene, scene.data.class_names) if scene else [reason]
        self.setAccessibleDescription("\n".join(words))
        self.update()

    def graphs(self) -> list[Graph]:
        """The sigmoid above the two curves. They are never much taller than they are wide."""
        if self.scene is None:
            return []
        line, width, names = self.fontMetrics().height(), self.width(), self._names(self.scene)
        height = min(self.height() - self._counts_height, 1.15 * width)
        upper, half = 0.49 * height, (width - em()) / 2
        rooms = (
            (Sigmoid, QRectF(0, 0, width, upper)),
            (Roc, QRectF(0, upper, half, height - upper)),
            (PrecisionRecall, QRectF(width - half, upper, half, height - upper)),
        )
        margin = em() if self._is_wide else 0
        return [
            kind(self.scene, room.adjusted(margin, margin / 2, -margin, -2), line, names)
            for kind, room in rooms
        ]

    @property
    def _is_wide(self) -> bool:
        """Whether the sentences fit beside the matrices, as they do in an exported figure."""
        return self.width() > 50 * em()

    @property
    def _counts_height(self) -> float:
        return self.fontMetrics().height() * (4.2 if self._is_wide else 6.8)

    def _names(self, scene: ThresholdScene) -> tuple[str, ...]:
        elide, middle = self.fontMetrics().elidedText, Qt.TextElideMode.ElideMiddle
        return tuple(elide(name, middle, 6 * em()) for name in scene.data.class_names)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.scene is None:
                painter.setPen(QColor(scheme().muted))
                painter.drawText(self.rect(), Qt.TextFlag.TextWordWrap, self._reason)
                return
            graphs = self.graphs()
            for graph in graphs:
                graph.draw(painter)
            self._draw_counts(painter, self.scene, graphs[-1].room.bottom() + 2)

    def _draw_counts(self, painter: QPainter, scene: ThresholdScene, top: float) -> None:
        line, font = self.fontMetrics().height(), painter.font()
        matrices = QRectF(0, top + 0.3 * line, self.width(), 3.3 * line)
        words = QRectF(0, matrices.bottom() + 0.2 * line, self.width(), line)
        if self._is_wide:
            matrices = QRectF(em(), top + line / 2, 0.55 * self.width(), 3.6 * line)
            words = QRectF(matrices.right() + 2 * em(), matrices.top(), 0, 1.2 * line)
            words.setRight(self.width() - em())
        matrices.setWidth((matrices.width() - em()) / 2)
        for ranking, is_test in scene.sets:
            draw_matrix(painter, matrices, scene, ranking, is_test)
            matrices.translate(matrices.width() + em(), 0)
        painter.setPen(QColor(scheme().ink))
        for sentence in sentences(scene, self._names(scene)):
            draw_fitted(painter, words, sentence, font)
            words.translate(0, words.height())

    def _graph_at(self, place: QPointF) -> int | None:
        rooms = (graph.coordinates.area.adjusted(-8, -8, 8, 8) for graph in self.graphs())
        return next((index for index, room in enumerate(rooms) if room.contains(place)), None)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held = self._graph_at(event.position())
            if self._held is not None:
                self.document.begin_gesture()
                self.mouseMoveEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None:
            under, shapes = self._graph_at(event.position()), Qt.CursorShape
            self.setCursor(shapes.ArrowCursor if under is None else shapes.PointingHandCursor)
            self.setToolTip("" if under is None else tooltip(_TIPS[under]))
        elif graphs := self.graphs():
            pixel = np.array([event.position().x(), event.position().y()])
            self.editor.change_setting("threshold", graphs[self._held].threshold_at(pixel))

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._let_go()

    def hideEvent(self, event: QHideEvent) -> None:
        self._let_go()

    def _let_go(self) -> None:
        if self._held is not None:
            self._held = None
            self.document.end_gesture()


class ThresholdPane(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.preferences.changed)
        self.picture = ThresholdPicture(session)
        tip = "The probability above which the second class wins. It changes no weight."
        self.field = NumberField("Threshold", tip)
        self.field.entered.connect(partial(self.editor.change_setting, "threshold"))
        self.field.refused.connect(self.notices.tell)
        self.field.setFixedWidth(7 * em())
        hint = label("or drag a dot below", "muted")
        hint.setMinimumWidth(1)
        layout = column(row(label("Threshold"), self.field, hint, None), self.picture, spacing=3)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._ranked: Score | None = None  # from which the picture's rankings were made

    def refresh(self) -> None:
        run = self.document.run
        reason_disabled = PANES["threshold"].reason_disabled(run.data)
        if not reason_disabled and not run.learner.classifies:
            reason_disabled = "This rule cannot choose between these classes."
        allow(self.field, reason_disabled)
        self.field.present(run.model.threshold)
        self.picture.present(
            None if reason_disabled else self._scene(), reason_disabled or "Working it out…"
        )

    def _scene(self) -> ThresholdScene | None:
        """A threshold changes no ranking, so they are kept while it moves, and nothing is late."""
        run, score, old = self.document.run, self.document.snapshot.score, self.picture.scene
        if score is None or score.training.leads is None:
            return None
        if old and self._ranked and not _says_more(score, self._ranked):
            return replace(old, data=run.data, model=run.model)
        self._ranked = score
        rankings = Ranking.of(score.training), Ranking.of(score.test)
        return ThresholdScene(run.data, run.model, *rankings, score.sampled)


def _says_more(new: Score, old: Score) -> bool:
    """Whether the `new` score ranks other rows than the `old`, or ranks them otherwise."""
    is_alike = new.examples is old.examples and new.model.scores_like(old.model)
    return not is_alike or (old.sampled and not new.sampled)

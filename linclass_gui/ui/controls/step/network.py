"""A network as a diagram, in which a step's values flow forward and its errors flow back."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen

from linclass_gui.base.numerals import fixed, operand
from linclass_gui.core.geometry import Box, between, grid_points
from linclass_gui.core.model import Model
from linclass_gui.explain.network import NetworkExplanation
from linclass_gui.files.view import View
from linclass_gui.runs.run import Run
from linclass_gui.session.session import Session
from linclass_gui.session.step_animation import Phase, share_of
from linclass_gui.ui.controls.step.formula import draw_caption
from linclass_gui.ui.drawing.canvas import elided
from linclass_gui.ui.drawing.pictures import GREY_PURPLE, draw_card, image_of, signed_image
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, faded, scheme
from linclass_gui.ui.widgets.basics import tooltip
from linclass_gui.ui.widgets.network import (
    MOST_THICK,
    NAME,
    NETWORK_CAPTIONS,
    NetworkWidget,
    Part,
    UnitColumn,
    links_between,
)

LARGEST, SMALLEST = 4.4, 1.15  # of a tile, in ems
SIDE = 24  # of a tile of the plane, in samples
STRENGTH = 0.7  # of its strongest colour, so that the tiles do not shout over the plot

Shown = list[np.ndarray]  # for each stage, the places of the units that there is room for


def plane_tiles(run: Run, model: Model, view: View, shown: Shown) -> list[list[QImage]]:
    """A tile for each input, unit and score, which shows its value across the plotted plane."""
    box = view.box or Box.around(run.examples.shown.X[:, list(view.axes)])
    points = view.slice_of(run, model).points(grid_points(box, SIDE, SIDE).reshape(-1, 2))
    inputs, *hidden = model.feature_map.stages(points)
    ends = model.feature_map.activation.ends
    scores = hidden[-1] @ model.weights.T + model.bias
    if run.learner.rule.joint:  # Only the differences of its scores mean anything.
        scores -= scores.mean(axis=1, keepdims=True)
    stages = [run.learner.scaling.apply(inputs), *hidden, np.tanh(scores / 2)]
    tiles = []
    for stage, (values, places) in enumerate(zip(stages, shown, strict=True)):
        is_bounded = stage > 0 and (len(ends) == 2 or stage == len(stages) - 1)
        shown_values = values.T[places]
        limits = np.ones(len(places)) if is_bounded else np.abs(shown_values).max(axis=1)
        pairs = zip(shown_values, (limits / STRENGTH).tolist(), strict=True)
        tiles.append(
            [signed_image(each, (SIDE, SIDE, 1), limit, GREY_PURPLE) for each, limit in pairs]
        )
    return tiles


def image_tiles(run: Run, model: Model, sample: np.ndarray, shown: Shown) -> list[list[QImage]]:
    """Tiles for images: the `sample`, and each unit's weights traced back to the pixels."""
    shape = run.data.image_shape
    assert shape
    tiles, pictures = [[image_of(sample, shape, run.data.brightest)]], None
    for (weights, _), places in zip(model.all_layers, shown[1:], strict=True):
        pictures = weights if pictures is None else weights @ pictures
        tiles.append([signed_image(pictures[each], shape, colours=GREY_PURPLE) for each in places])
    return tiles


KEY = "purple is plus, grey is minus"
MINUS, PLUS = "#808080", "#7d55d0"  # of links, on a light or a dark ground
STRENGTHS = 6  # the thicknesses that a link can have


class NetworkDiagram(NetworkWidget):
    """Each unit is a small picture of what it responds to."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("The network")

    def minimumSizeHint(self) -> QSize:
        return QSize(1, (9 if self.selection.enlarged else 13) * em())

    @property
    def _model(self) -> Model:
        snapshot = self.document.snapshot
        if snapshot.update is None or self.step_animation.current is None:
            return snapshot.model
        return between(
            snapshot.update.old_model,
            snapshot.model,
            share_of(Phase.MOVE, self.step_animation.time),
        )

    def _is_chosen(self, stage: int, place: int) -> bool:
        chosen = self.chosen
        return chosen is not None and chosen[:2] == (stage, place)

    # Drawing

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        run, model = self.document.run, self._model
        if not model.layers:
            return
        with QPainter(self) as painter:
            area = draw_card(painter, self.rect())
            self._arrange(area.adjusted(0, 0, 0, -1.7 * em()))
            layers = run.learner.parameters_of(model, run.learner.scaling).layers
            for stage, (weights, _) in enumerate(layers, 1):
                self._draw_links(painter, stage, weights)
            self.draw_flow(painter)
            for stage, tiles in enumerate(self._tiles(model)):
                self._draw_units(painter, stage, tiles)
            if self.step_animation.current is None:
                painter.setPen(QColor(scheme().muted))
                painter.drawText(
                    area, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter, KEY
                )
            else:
                draw_caption(painter, area, NETWORK_CAPTIONS[self.step_animation.current])

    def _arrange(self, area: QRectF) -> None:
        run = self.document.run
        counts, places = run.learner.sizes, self.places_to_show()
        if run.data.image_shape:  # All the pixels are one picture.
            counts[0], places[0] = 1, 0
        width = min(LARGEST * em(), 0.6 * area.width() / len(counts))
        lefts = np.linspace(area.left() + 2, area.right() - width - 2, len(counts))
        rooms = (QRectF(left, area.top(), width, area.height()) for left in lefts)
        self.columns = [
            UnitColumn.of(count, place, room, SMALLEST * em()).squared()
            for count, place, room in zip(counts, places, rooms, strict=True)
        ]
        self.links = [links_between(*pair) for pair in pairwise(self.columns)]

    def _tiles(self, model: Model) -> list[list[QImage]]:
        run, shown = self.document.run, [column.places for column in self.columns]
        if not run.data.image_shape:
            return plane_tiles(run, model, self.document.view, shown)
        update = self.document.snapshot.update
        return image_tiles(
            run, model, update.learner.data.X[update.rows[0]] if update else run.data.means, shown
        )

    def _draw_links(self, painter: QPainter, stage: int, weights: np.ndarray) -> None:
        """A link is as thick as its weight is large. Those into the chosen unit stand out."""
        source, target = self.columns[stage - 1 : stage + 1]
        ends = self.links[stage - 1].reshape(len(target.places), -1, 4)
        if stage == 1 and self.document.run.data.image_shape:
            painter.setPen(QPen(QColor(scheme().rule), 1))
            painter.drawLines([QLineF(*line) for line in ends[:, 0].tolist()])
            return
        is_chosen = np.array([self._is_chosen(stage, place) for place in target.places])
        if self.selection.link is not None:
            painter.setPen(QPen(faded(scheme().accent, 0.35), 0.8 * em()))
            lit = ends[is_chosen][:, source.places == self.selection.link].reshape(-1, 4)
            painter.drawLines([QLineF(*line) for line in lit.tolist()])
        shown = weights[np.ix_(target.places, source.places)]
        levels = np.ceil(STRENGTHS * (np.abs(shown) / max(np.abs(weights).max(), 1.0))) * np.sign(
            shown
        )
        for level in np.unique(levels[levels != 0]).tolist():
            strength = abs(level) / STRENGTHS
            width = strength * em() / 3 if shown.size <= MOST_THICK else 1
            colour = faded(PLUS if level > 0 else MINUS, 0.25 + 0.7 * strength)
            painter.setPen(QPen(colour, max(1.0, width)))
            painter.drawLines([QLineF(*line) for line in ends[levels == level].tolist()])

    def _draw_units(self, painter: QPainter, stage: int, tiles: list[QImage]) -> None:
        column, colours = self.columns[stage], scheme()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for row, (place, image) in enumerate(zip(column.places.tolist(), tiles, strict=True)):
            tile, is_chosen = column.tile(row), self._is_chosen(stage, place)
            painter.drawImage(tile, image)
            painter.setPen(QPen(QColor(colours.ink), 2) if is_chosen else QColor(colours.rule))
            painter.drawRect(tile)
            if column.has_names:
                self._write_below(painter, tile, *self._words_at(stage, place))
        if rest := column.count - len(tiles):
            self._write_below(painter, tile, f"+{rest:,} more", colours.muted)

    def _words_at(self, stage: int, place: int) -> tuple[str, str]:
        """A unit's name or, once the flow has passed, its value or its error; and the colour."""
        explanation, phase = self.document.explanation, self.step_animation.current
        is_image = stage == 0 and self.document.run.data.image_shape
        if (
            isinstance(explanation, NetworkExplanation)
            and phase
            and not (explanation.is_batch or is_image)
        ):
            flow = explanation.flow
            if stage and self.has_error(stage):
                return fixed(flow.errors[stage - 1][0, place], 2), scheme().update
            if self.has_value(stage):
                values = [*flow.inputs, explanation.update.scores][stage]
                return fixed(values[0, place], 2), scheme().accent
        return "image" if is_image else self._name(stage, place), scheme().ink

    def _name(self, stage: int, place: int) -> str:
        learner = self.document.run.learner
        if stage == 0:
            return self.document.notation.inputs(learner.expansion.symbols)[place]
        is_lone_score = stage == len(self.columns) - 1 and learner.plane_count == 1
        return "score" if is_lone_score else learner.stage_names[stage][place]

    def _write_below(self, painter: QPainter, tile: QRectF, text: str, colour: str) -> None:
        box = QRectF(0, tile.bottom(), 5.2 * em(), NAME * em())
        box.moveLeft(
            min(max(2, tile.center().x() - box.width() / 2), self.width() - box.width() - 2)
        )
        text = elided(text, box.width())
        painter.setPen(QColor(colour))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    # The mouse

    def _part_at(self, event: QMouseEvent) -> Part | None:
        """The unit or link at the pointer. Inputs have no weights, and an image is no one link."""
        part = self.part_at(event.position())
        if part and part[0] == 1 and self.document.run.data.image_shape:
            return 1, part[1], None
        return part if part and part[0] else None

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.choose(self._part_at(event))

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        part, run = self._part_at(event), self.document.run
        self.setCursor(Qt.CursorShape.PointingHandCursor if part else Qt.CursorShape.ArrowCursor)
        text = "Each picture shows what a unit responds to. Click a unit or a link to work it out."
        stage, place, link = part or (0, 0, None)
        if link is not None:
            layer = run.learner.parameters_of(run.model, run.learner.scaling).layers[stage - 1]
            names = f"{self._name(stage - 1, link)} to {self._name(stage, place)}"
            text = f"The weight from {names} is {operand(layer.weights[place, link])}."
        elif part:
            text = f"{self._name(stage, place)}: click to work out its update."
        self.setToolTip(tooltip(text))

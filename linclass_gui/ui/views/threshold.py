"""The side panel that ties the sigmoid, two curves and the 2×2 matrices to one threshold."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from linclass_gui.analysis.ranking import Ranking, Rates, threshold_between
from linclass_gui.base.numerals import fixed, percent, point, round_number, short
from linclass_gui.core.geometry import Box
from linclass_gui.core.model import Model
from linclass_gui.core.rules import sigmoid
from linclass_gui.data.dataset import SETS, Dataset
from linclass_gui.data.names import abridged, called
from linclass_gui.files.catalogue import PANES
from linclass_gui.runs.metrics import Score
from linclass_gui.session.descriptions import axes_in_words
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.axes import draw_grid
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.legend import Legend, LegendEntry, LineStyle
from linclass_gui.ui.drawing.markers import draw_points
from linclass_gui.ui.drawing.plot import FixedPlot
from linclass_gui.ui.speech import Description
from linclass_gui.ui.theme import DOTS, class_colour, em, faded, is_figure, scheme
from linclass_gui.ui.widgets.basics import (
    NumberField,
    allow,
    boxed,
    column,
    label,
    plain_button,
    row,
    scrolling,
    tooltip,
)
from linclass_gui.ui.widgets.handles import Handle, Handles
from linclass_gui.ui.widgets.matrix import ConfusionMatrix
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Sheet, TextRow

MOST_POINTS = 150  # on the sigmoid, of each class, in training and in test
_TABS = (
    ("Counts", "How many points of each class are taken for which", False),
    ("ROC curve", "The ROC and precision–recall curves, which show every threshold", True),
)
_ENDS = {0.0: "0", 1.0: "1"}


@dataclass(frozen=True, eq=False)
class ThresholdScene:
    """The rows of two classes in order of their scores, and the model that cuts that order."""

    data: Dataset
    model: Model
    chosen_on: Ranking  # the validation rows or, with none, the training rows
    test: Ranking
    sampled: bool  # only some of the rows are ranked
    set_name: str  # of `chosen_on`

    @property
    def sets(self) -> list[tuple[Ranking, bool]]:
        """The rankings that have any rows, each with whether it is of the test rows."""
        return [each for each in ((self.chosen_on, False), (self.test, True)) if each[0].size]

    @property
    def names(self) -> list[str]:
        return [abridged(name, 12) for name in self.data.class_names]


def sentences(scene: ThresholdScene) -> list[str]:
    """Each rate of the rows that the threshold is chosen on, with the counts that it comes from."""
    (tn, fp), (fn, tp) = scene.chosen_on.confusion(scene.model.logit_threshold).tolist()
    rates = scene.chosen_on.rates(scene.model.logit_threshold)
    first, second = map(called, scene.names)
    recall, precision, false_rate = ("–" if np.isnan(r) else percent(float(r)) for r in rates)
    return [
        f"On the {scene.set_name} rows, with {second} as positive:",
        f"True positive rate (recall) {recall}: {tp:,} of the {tp + fn:,} in {second}",
        f"Precision {precision}: {tp:,} of {tp + fp:,} called {second} are right"
        if tp + fp
        else f"No precision: nothing is called {second}",
        f"False positive rate {false_rate}: {fp:,} of the {fp + tn:,} in {first}",
    ]


def areas(scene: ThresholdScene) -> list[str]:
    """The area under each ROC curve, which also says which curve is which."""
    return [
        f"Area under the dotted ROC curve, of the test rows: {fixed(ranking.area, 2)}"
        if is_test
        else f"Area under the solid ROC curve: {fixed(ranking.area, 2)}"
        for ranking, is_test in scene.sets
    ]


class ThresholdPlot(FixedPlot):
    """A graph in which each place stands for a threshold."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(name, axis_width=0)
        self.scene_shown: ThresholdScene | None = None
        self.setToolTip(tooltip(tip))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        Description(self, lambda: self.in_words(self.scene_shown) if self.scene_shown else "")
        self.add_layer(
            lambda canvas: self.draw(canvas, self.scene_shown) if self.scene_shown else None
        )

    def present(self, scene: ThresholdScene) -> None:
        self.scene_shown = scene
        self.redraw()

    def in_words(self, scene: ThresholdScene) -> str:
        raise NotImplementedError

    def draw(self, canvas: Canvas, scene: ThresholdScene) -> None:
        raise NotImplementedError

    def threshold_at(self, pixel: np.ndarray, scene: ThresholdScene) -> float:
        raise NotImplementedError


class SigmoidPlot(ThresholdPlot):
    """The first class's points lie just under the curve, and the second's just over it."""

    def __init__(self) -> None:
        tip = "The sigmoid turns each point's score into a probability. Drag the line to move it."
        super().__init__("Sigmoid", tip)
        self.set_ticks(None, _ENDS)

    def present(self, scene: ThresholdScene) -> None:
        super().present(scene)
        model = scene.model
        second = called(scene.names[1])
        rule = f"It says {second} above probability {short(model.threshold, 9)}"
        self.set_heading(f"{rule} (a sample)" if scene.sampled else rule)
        score = model.confidence if len(model.bias) == 1 else f"difference in {model.confidence}"
        self.set_titles(score, "probability")
        # The axis ends at round values, and does not follow the threshold, which moves within it.
        ends = [each for ranking, _ in scene.sets for each in ranking.evenly_ranked(2)]
        scores = np.concatenate([[-3.0, 3.0], *ends]).clip(-1e100, 1e100)
        gap = round_number(np.ptp(scores) / 3)
        low, high = math.floor(scores.min() / gap - 0.1), math.ceil(scores.max() / gap + 0.1)
        self.show_box(Box(gap * low, gap * high, -0.12, 1.12))

    def draw(self, canvas: Canvas, scene: ThresholdScene) -> None:
        (left, right, bottom, top), ink = canvas.box, canvas.colours.ink
        cutoff = min(max(scene.model.logit_threshold, left), right)
        for side, class_id in zip((left, right), scene.data.class_ids, strict=True):
            corners = np.array([[side, bottom], [side, top], [cutoff, top], [cutoff, bottom]])
            canvas.shade(corners, faded(class_colour(class_id), 0.13))
        draw_grid(canvas, {0: ""}, _ENDS, canvas.colours.rule)
        # The bend gets places of its own, as the scores may run to thousands.
        scores = np.union1d(np.linspace(-8, 8, 80).clip(left, right), [left, right])
        canvas.path(np.column_stack([scores, sigmoid(scores)]), ink, 1.2)
        self._name_classes(canvas, scene)
        self._draw_points(canvas, scene)
        knob = np.array([cutoff, scene.model.threshold])
        canvas.segments(np.array([[left, knob[1]], knob]), ink, 1, dashed=True)
        canvas.segments(np.array([[cutoff, bottom], [cutoff, top]]), ink, 2)
        _draw_knob(canvas, knob)

    def in_words(self, scene: ThresholdScene) -> str:
        model = scene.model
        return (
            f"An S-shaped curve turns each score into the probability of {called(scene.names[1])}. "
            f"It meets the threshold {short(model.threshold)} at {short(model.logit_threshold, 3)}."
        )

    def _name_classes(self, canvas: Canvas, scene: ThresholdScene) -> None:
        """Each on its own side, in the corner where the curve never goes."""
        area = canvas.coordinates.area.adjusted(4, 2, -4, -2)
        first, second = (
            Legend([LegendEntry(name, class_id)], area.width())
            for name, class_id in zip(scene.names, scene.data.class_ids, strict=True)
        )
        first.paint(canvas.painter, area.topLeft())
        second.paint(canvas.painter, area.bottomRight() - QPointF(second.width, second.height))

    def _draw_points(self, canvas: Canvas, scene: ThresholdScene) -> None:
        coordinates, radius = canvas.coordinates, 3 * canvas.zoom
        for ranking, is_test in reversed(scene.sets):
            for y, scores in enumerate(ranking.evenly_ranked(MOST_POINTS)):
                pixels = coordinates.to_pixels(np.column_stack([scores, sigmoid(scores)]))
                pixels[:, 1] += radius * (-1.4 if y else 1.4)
                marks = np.full(len(scores), y), scene.data.class_ids, np.full(len(scores), is_test)
                draw_points(canvas.painter, coordinates.area, pixels, *marks, radius)

    def threshold_at(self, pixel: np.ndarray, scene: ThresholdScene) -> float:
        either_side = self.coordinates.to_data(pixel + np.array([[-0.7, 0], [0.7, 0]]))[:, 0]
        return threshold_between(*either_side.clip(*self.coordinates.box[:2]))


class RatesPlot(ThresholdPlot):
    """Two rates against each other, with a place for every threshold."""

    def __init__(self, name: str, across: str, up: str, tip: str) -> None:
        super().__init__(name, tip)
        self.set_heading(name)
        self.set_titles(across, up)
        self.set_ticks(_ENDS, _ENDS)
        self.show_box(Box(-0.05, 1.05, -0.07, 1.07))

    def places(self, rates: Rates) -> np.ndarray:
        raise NotImplementedError

    def in_words(self, scene: ThresholdScene) -> str:
        (place,) = self.places(scene.chosen_on.rates([scene.model.logit_threshold]))
        where = f"at {point(place, 2)}" if np.isfinite(place).all() else "off the curve"
        return f"{axes_in_words(*self.titles)} The threshold's dot is {where}."

    def draw(self, canvas: Canvas, scene: ThresholdScene) -> None:
        for ranking, is_test in scene.sets:
            canvas.trace(self.places(ranking.curve), *_stroke(is_test))
        for ranking, is_test in reversed(scene.sets):
            (place,) = self.places(ranking.rates([scene.model.logit_threshold]))
            if np.isfinite(place).all() and is_test:
                canvas.rings(place[None], canvas.colours.ink, 3.5, 1.2)
            elif np.isfinite(place).all():
                _draw_knob(canvas, place)

    def threshold_at(self, pixel: np.ndarray, scene: ThresholdScene) -> float:
        """The threshold at the nearest place on the solid curve."""
        ranking = scene.chosen_on
        gaps = np.hypot(*(self.coordinates.to_pixels(self.places(ranking.curve)) - pixel).T)
        if np.isnan(gaps).all():
            return scene.model.threshold
        return ranking.threshold_for(ranking.cutoffs[np.nanargmin(gaps)])


class RocPlot(RatesPlot):
    def __init__(self) -> None:
        tip = (
            "Each place on the ROC curve is one threshold. The area under it is 1 if some "
            "threshold makes no mistake, and 0.5 for guessing, which is the dashed line. "
            "The true positive rate is the recall. Drag the dot."
        )
        super().__init__("ROC curve", "false positive rate", "true positive rate", tip)

    def places(self, rates: Rates) -> np.ndarray:
        return np.column_stack([rates.false_positive_rate, rates.recall])

    def draw(self, canvas: Canvas, scene: ThresholdScene) -> None:
        if not math.isnan(scene.chosen_on.area):
            outline = np.vstack([self.places(scene.chosen_on.curve), [1, 0]])
            canvas.shade(outline, faded(canvas.colours.accent, 0.1))
            canvas.segments(np.array([[0, 0], [1, 1]]), faded(canvas.colours.muted, 0.5), 1, True)
        super().draw(canvas, scene)

    def in_words(self, scene: ThresholdScene) -> str:
        area = scene.chosen_on.area
        under = "" if math.isnan(area) else f" The area under the curve is {fixed(area, 2)}."
        return super().in_words(scene) + under


class PrecisionRecallPlot(RatesPlot):
    def __init__(self) -> None:
        tip = "Each place is one threshold. More recall usually costs precision. Drag the dot."
        super().__init__("Precision–recall", "recall", "precision", tip)

    def places(self, rates: Rates) -> np.ndarray:
        return np.column_stack([rates.recall, rates.precision])


def _stroke(is_test: bool) -> LineStyle:
    accent = QColor(scheme().accent)
    return LineStyle(accent, DOTS, 1.2) if is_test else LineStyle(accent, (), 1.8)


def _draw_knob(canvas: Canvas, place: np.ndarray) -> None:
    canvas.dot(place, canvas.colours.paper, 6)
    canvas.dot(place, canvas.colours.ink, 4.5)


class ThresholdPane(Observer):
    """The threshold as a number to type, above graphs in which it can be dragged."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.preferences.changed)
        self.scene: ThresholdScene | None = None
        self._ranked: Score | None = None  # from which the scene's rankings were made
        tip = "The probability above which the second class wins. It changes no weight."
        self.field = NumberField("Threshold", tip)
        self.field.entered.connect(partial(self.editor.change_setting, "threshold"))
        self.field.refused.connect(self.notices.tell)
        self.field.setFixedWidth(7 * em())
        self.plots = SigmoidPlot(), RocPlot(), PrecisionRecallPlot()
        for plot in self.plots:
            plot.pressed.connect(partial(self._press, plot))
            plot.dragged.connect(partial(self._drag, plot))
            plot.released.connect(self.document.end_gesture)
        self.matrices = [ConfusionMatrix(name.title(), ("is ", "says ")) for name in SETS]
        Handles(self.plots[0], self._handles)
        self.words = Sheet("The rates in words")
        self._lay_out()

    def _lay_out(self) -> None:
        """The window shows the counts or the curves. A figure is wide, and has both."""
        curves = row(*self.plots[1:], spacing=0, shares=(6, 5))
        self._curves = boxed(curves)
        self._tabs = [
            plain_button(title, tip, partial(self.document.change_view, curves=on), "flat")
            for title, tip, on in _TABS
        ]
        for tab in self._tabs:
            tab.setCheckable(True)
            tab.setAutoExclusive(True)
        self._chooser = boxed(row(*self._tabs, None, spacing=3))
        line_up = row if is_figure() else column
        self._counts = boxed(line_up(*self.matrices, spacing=em() // 2))
        below = line_up(self._counts, self.words, spacing=em() // 2)
        parts = column(self.plots[0], self._chooser, self._curves, below, None, spacing=3)
        for graph in (self.plots[0], self._curves):
            parts.setStretchFactor(graph, 1000)
        for part in (self._counts, self.words):
            below.setStretchFactor(part, 1)
        self.picture = boxed(parts)
        typing = row(label("Threshold"), self.field, label("or drag a dot", "muted"), None)
        whole = self.picture if is_figure() else scrolling(self.picture)
        self.setLayout(column(typing, whole, spacing=3))

    def resizeEvent(self, event: QResizeEvent) -> None:
        for graph in (self.plots[0], self._curves):
            graph.setMinimumHeight(12 * em())
            graph.setMaximumHeight(22 * em())

    def refresh(self) -> None:
        run = self.document.run
        reason = PANES["threshold"].reason_disabled(run.data)
        if not reason and not run.learner.classifies:
            reason = "This rule cannot choose between these classes."
        allow(self.field, reason)
        self.field.present(run.model.threshold)
        self.scene = scene = None if reason else self._scene()
        has_curves = self.document.view["curves"]
        self._tabs[has_curves].setChecked(True)
        for part, is_wanted in (
            (self.plots[0], True),
            (self._chooser, not is_figure()),
            (self._curves, has_curves or is_figure()),
            (self._counts, not has_curves or is_figure()),
        ):
            part.setVisible(is_wanted and scene is not None)
        rankings = {scene.set_name: scene.chosen_on, "test": scene.test} if scene else {}
        for name, matrix in zip(SETS, self.matrices, strict=True):
            ranking = rankings.get(name)
            matrix.setVisible(bool(ranking and ranking.size))
            if scene and ranking:
                matrix.present(ranking.confusion(scene.model.logit_threshold), scene.data)
        if scene is None:
            self.words.present([TextRow(reason or "Working it out…", 2, "muted")])
            return
        texts = sentences(scene) + (areas(scene) if has_curves or is_figure() else [])
        self.words.present([TextRow(text) for text in texts])
        for plot in self.plots:
            plot.present(scene)

    def _scene(self) -> ThresholdScene | None:
        """The threshold changes no ranking, so the rankings are kept while it moves."""
        run, score = self.document.run, self.document.snapshot.score
        if score is None or score.training.margins is None:
            return None
        if self.scene and self._ranked and not _ranks_otherwise(score, self._ranked):
            return replace(self.scene, data=run.data, model=run.model)
        self._ranked = score
        name = "validation" if "validation" in score.sets else "training"
        rankings = Ranking.of(getattr(score, name)), Ranking.of(score.test)
        return ThresholdScene(run.data, run.model, *rankings, score.sampled, name)

    def _handles(self) -> list[Handle]:
        def move(place: np.ndarray) -> None:
            self.editor.change_setting("threshold", float(place[1].clip(0.01, 0.99)))

        if self.scene is None:
            return []
        place = np.array([self.scene.model.logit_threshold, self.scene.model.threshold])
        recall = sentences(self.scene)[1]
        return [Handle("The threshold", place, move, note=f"{recall}.", step=0.05, axis=1)]

    def _press(self, plot: ThresholdPlot, pixel: np.ndarray) -> None:
        if plot.coordinates.area.adjusted(-8, -8, 8, 8).contains(*pixel.tolist()):
            self.document.begin_gesture()
            self._drag(plot, pixel)

    def _drag(self, plot: ThresholdPlot, pixel: np.ndarray) -> None:
        if self.scene and self.document.in_gesture:
            self.editor.change_setting("threshold", plot.threshold_at(pixel, self.scene))


def _ranks_otherwise(new: Score, old: Score) -> bool:
    """Whether the `new` score is of other rows than the `old`, or orders them differently."""
    is_alike = new.examples is old.examples and new.model.scores_like(old.model)
    return not is_alike or new.sets.keys() != old.sets.keys() or (old.sampled and not new.sampled)

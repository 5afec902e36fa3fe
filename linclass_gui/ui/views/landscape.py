"""Weight space: the loss as a curve or a contour map, with training's path and a marker to drag."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent

from linclass_gui.data.names import listed
from linclass_gui.learning.analysis.landscape import CELLS, Landscape
from linclass_gui.learning.geometry import Box
from linclass_gui.learning.model import Model
from linclass_gui.learning.replay.segment import Segment
from linclass_gui.numerals import operand
from linclass_gui.progress import Progress
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.widgets.basics import Choice, boxed, column, label, row
from linclass_gui.ui.widgets.follower import Follower

_BANDS = 14
MOST_PARAMETERS = 2000


@dataclass(frozen=True, eq=False)
class Survey:
    """What a job works out, as it is too slow for a frame."""

    landscape: Landscape
    box: Box
    losses: np.ndarray  # a map, or the slope rule's curve
    path: np.ndarray
    was_fitted: bool


def survey(landscape: Landscape, box: Box | None, progress: Progress) -> Survey:
    area = box or landscape.fitting_box(progress)
    path = landscape.path(landscape.run.steps, progress)
    return Survey(landscape, area, landscape.losses(area), path, box is None)


class LandscapePane(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picture, self.caption = LandscapePlot(session), label(role="muted", wrap=True)
        self.caption.setFixedHeight(3 * self.fontMetrics().height() + 2)
        self.choices = [
            Choice(
                f"Parameter {way}", f"The parameter that varies {way}", partial(self._choose, axis)
            )
            for axis, way in enumerate(("across", "up"))
        ]
        self._choosers = boxed(row(*self.choices))
        self.setLayout(column(self._choosers, self.picture, self.caption, spacing=3))
        self._fitted_for: object = None
        self._asked: object = None
        self._known: dict[tuple[Segment, int], Model] = {}
        self.picture.view_box.sigRangeChangedManually.connect(self.refresh)
        self.document.opened.connect(self._refit)
        self.document.fitted.connect(self._refit)

    def refresh(self) -> None:
        run, picture = self.document.run, self.picture
        count = run.learner.plane_count * run.learner.symbol_count
        obstacle = run.learner.obstacle
        if run.data.image_shape or count > MOST_PARAMETERS:
            obstacle = "There are too many weights to map."
        elif run.learner.rule.loss is None:
            obstacle = "This rule has no loss to map."
        self._choosers.setVisible(not obstacle and count > 1)
        if obstacle:
            self.caption.setText(obstacle)
            picture.landscape = picture.survey = self._fitted_for = None
            picture.redraw()
            return
        chosen = self.document.view.parameters
        if len(self._known) > 2000:
            self._known = {}
        landscape = Landscape(run, chosen if max(chosen) < count else (0, 1), self._known)
        names = {} if landscape.is_curve else {i: landscape.name(i) for i in range(count)}
        for choice, index in zip(self.choices, landscape.chosen, strict=True):
            if names:
                choice.present(names, index)
        picture.set_titles(
            *(map(names.__getitem__, landscape.chosen) if names else (landscape.name(0), "loss"))
        )
        self._describe(landscape, [n for i, n in names.items() if i not in landscape.chosen])
        key = (
            run.settings.rule,
            run.learner.is_scaled,
            run.data.feature_names,
            landscape.chosen,
            count,
        )
        if key != self._fitted_for:
            picture.survey = None
        picture.landscape = landscape
        picture.redraw()
        box = picture.frame.box if key == self._fitted_for else None
        if (
            asked := (run.segment, run.steps, key, box)
        ) != self._asked and not self.session.jobs.is_busy("survey"):
            self._asked = asked
            self.session.jobs.start(
                "survey", partial(survey, landscape, box), partial(self._show, key)
            )

    def _describe(self, landscape: Landscape, held: list[str]) -> None:
        text = "Drag the marker to move the line."
        if held:
            text += f" Held as they are now: {listed(held, 3)}."
        if landscape.learner.is_scaled:
            text += " In training units."
        if len(landscape.rows) < len(landscape.run.examples.training_rows):
            text += f" The loss is of a sample of {len(landscape.rows):,} rows."
        self.caption.setText(text)

    def _show(self, key: object, result: Survey) -> None:
        self.picture.survey, self._fitted_for = result, key
        if result.was_fitted:
            self.picture.show_box(result.box)
        self._follow()  # Training may have gone on meanwhile.

    def _refit(self) -> None:
        self.session.jobs.cancel("survey")
        self._fitted_for = self._asked = None
        self._known = {}
        self._follow()

    def _choose(self, axis: int, index: int) -> None:
        assert self.picture.landscape
        chosen = list(self.picture.landscape.chosen)
        chosen = chosen[::-1] if chosen[1 - axis] == index else chosen
        chosen[axis] = index
        self.document.change_view(parameters=tuple(chosen))


class LandscapePlot(Plot):
    def __init__(self, session: Session) -> None:
        super().__init__("Weight space")
        self.document, self.editor = session.document, session.editor
        self.landscape: Landscape | None = None
        self.survey: Survey | None = None
        self._dragging = False
        self._map: tuple[object, np.ndarray] | None = None
        self.add_layer(self._draw, cached=True)

    def _draw(self, canvas: Canvas) -> None:
        landscape, survey, colours = self.landscape, self.survey, canvas.colours
        if landscape is None or survey is None:
            return
        if landscape.is_curve:
            slopes = np.linspace(survey.box.left, survey.box.right, len(survey.losses))
            canvas.path(np.column_stack([slopes, survey.losses]), colours.accent, 2)
            for place in survey.path[np.isfinite(survey.path).all(axis=1)]:
                canvas.dot(place, colours.muted, 2)
        else:
            if self._map is None or self._map[0] != (survey, colours):
                self._map = (
                    (survey, colours),
                    _contours(survey.losses, colours.paper, colours.accent),
                )
            canvas.picture(self._map[1], survey.box)
            canvas.path(survey.path, colours.ink, 1)
            low, high = operand(survey.losses.min()), operand(survey.losses.max())
            canvas.label(QPointF(), f"loss {low} (clear) to {high} (blue)")
        here = landscape.place(landscape.run.model)
        if update := self.document.snapshot.update:
            canvas.arrow(
                canvas.place(landscape.place(update.old_model)),
                canvas.place(here),
                colours.wrong,
                2.2,
            )
        canvas.rings(here[None], colours.ink, 6, 2.4)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.landscape and self.survey and event.button() == Qt.MouseButton.LeftButton:
            marker = self.landscape.place(self.landscape.run.model)
            self._dragging = bool(len(self.frame.near(marker[None], self.pixel_of(event), 14)))
        if self._dragging:
            self.document.begin_gesture()
        else:
            super().mousePressEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging and self.landscape:
            area = self.frame.area
            pixel = self.pixel_of(event).clip(0, [area.width(), area.height()])
            model = self.landscape.model_at(self.frame.rounded(self.frame.to_data(pixel)))
            self.editor.set_model(model)
        else:
            super().mouseMoveEvent(event)

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging = False
            self.document.end_gesture()
        else:
            super().mouseReleaseEvent(event)


def _contours(losses: np.ndarray, paper: str, tint: str) -> np.ndarray:
    """Bands of equal loss with a line between them, as 0xffRRGGBB. Low losses get more bands."""
    fine = np.linspace(0, CELLS - 1, 9 * CELLS)
    blend = np.maximum(0, 1 - np.abs(fine[:, None] - np.arange(CELLS)))  # linear interpolation
    losses = np.nan_to_num(losses, posinf=1e300)
    heights = blend @ ((losses - losses.min()) / (np.ptp(losses) or 1)) ** 0.4 @ blend.T
    bands = (heights * (_BANDS - 0.01)).astype(np.intp)
    edge = (np.diff(bands, axis=0, append=bands[-1:]) | np.diff(bands, append=bands[:, -1:])) != 0
    ground, colour = (np.array(QColor(each).getRgb())[:3] for each in (paper, tint))
    mixed = ground + (colour - ground) * np.linspace(0, 0.62, _BANDS + 4)[:, None]
    return (
        (mixed.round() @ [0x10000, 0x100, 1] + 0xFF000000).astype(np.uint32).take(bands + 4 * edge)
    )

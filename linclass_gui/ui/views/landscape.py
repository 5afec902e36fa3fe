"""Weight space: the loss as a curve or a contour map, with training's path and a marker to drag."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMouseEvent

from linclass_gui.analysis.landscape import CELLS, Landscape, Survey, survey
from linclass_gui.base.numerals import counted, fixed, short
from linclass_gui.core.model import Model
from linclass_gui.data.names import abridged, listed
from linclass_gui.runs.segment import Segment
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.canvas import Canvas, elided
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import DropDown, boxed, column, label, row
from linclass_gui.ui.widgets.observer import Observer

_BANDS = 14
MOST_PARAMETERS = 2000
MOST_HELD_NAMED = 7  # in a figure's legend


class LandscapePane(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picture, self.caption = LandscapePlot(session), label(role="muted", wrap=True)
        self.caption.setFixedHeight(3 * self.fontMetrics().height() + 2)
        self.choices = [
            DropDown(
                f"Parameter {way}", f"The parameter that varies {way}", partial(self._choose, axis)
            )
            for axis, way in enumerate(("across", "up"))
        ]
        self._choosers = boxed(row(*self.choices))
        self.setLayout(column(self._choosers, self.picture, self.caption, spacing=3))
        self._fitted_for: object = None
        self._asked: object = None
        self._moved_by_hand = False
        self._known: dict[tuple[Segment, int], Model] = {}
        self.picture.view_box.sigRangeChangedManually.connect(self._keep_the_view)
        self.document.opened.connect(self._refit)
        self.document.fitted.connect(self._refit)

    def refresh(self) -> None:
        run, picture = self.document.run, self.picture
        count = run.learner.plane_count * len(run.learner.symbols)
        reason_disabled = run.learner.reason_disabled
        if run.data.image_shape or count > MOST_PARAMETERS:
            reason_disabled = "There are too many weights to map."
        elif run.learner.rule.loss is None:
            reason_disabled = "This rule has no loss to map."
        self._choosers.setVisible(not reason_disabled and count > 1)
        if reason_disabled:
            self.caption.setText(reason_disabled)
            picture.landscape = self._fitted_for = None
            picture.present(None)
            return
        chosen = self.document.view["parameters"]
        if len(self._known) > 2000:
            self._known = {}
        landscape = Landscape(run, chosen if max(chosen) < count else (0, 1), self._known)
        self._name_the_parameters(landscape, count)
        key = (
            run.settings.rule,
            run.learner.is_scaled,
            run.learner.through_origin,
            run.data.feature_names,
            run.settings.shape,
            landscape.chosen,
            count,
        )
        if key != self._fitted_for:
            picture.present(None)
        picture.landscape = landscape
        picture.redraw()
        box = picture.coordinates.box if key == self._fitted_for else None
        asked = run.segment, run.steps, key, box, self._may_refit
        if asked != self._asked and not self.session.jobs.is_busy("survey"):
            self._asked = asked
            work = partial(survey, landscape, box, self._may_refit)
            self.session.jobs.start("survey", work, partial(self._show, key))

    def notes(self) -> list[str]:
        """For a figure's legend: what the map holds fixed, and what its loss is of."""
        if (landscape := self.picture.landscape) is None:
            return []
        classes = [abridged(name) for name in landscape.run.data.class_names]
        held = [each for each in range(landscape.now.size) if each not in landscape.chosen]
        notes = ["held fixed:"] if held else []
        if landscape.run.settings.hidden:
            notes = ["held fixed:", "the hidden layers"]
        notes += [
            f"{landscape.name(index, classes)} = {fixed(landscape.now.item(index), 2)}"
            for index in held[:MOST_HELD_NAMED]
        ]
        if more := len(held[MOST_HELD_NAMED:]):
            notes.append(f"and {counted(more, 'more weight')}")
        if landscape.learner.is_scaled:
            notes.append("(features are scaled)")
        if len(landscape.rows) < len(landscape.run.examples.training_rows):
            notes.append(f"(loss of {len(landscape.rows):,} rows)")
        return notes

    @property
    def _may_refit(self) -> bool:
        """Whether the map may move to follow the path: not once it is panned, or in a drag."""
        return not self._moved_by_hand and not self.document.in_gesture

    def _name_the_parameters(self, landscape: Landscape, count: int) -> None:
        classes = [elided(name, 8 * em()) for name in landscape.run.data.class_names]
        names = {index: landscape.name(index, classes) for index in range(count)}
        if landscape.is_curve:
            self.picture.set_titles(names[0], "loss")
        else:
            for choice, index in zip(self.choices, landscape.chosen, strict=True):
                choice.present(names, index)
            self.picture.set_titles(*(names[index] for index in landscape.chosen))
        held = [name for index, name in names.items() if index not in landscape.chosen]
        self._describe(landscape, held)

    def _describe(self, landscape: Landscape, held: list[str]) -> None:
        text = "Drag the marker to move the line."
        if len(held) > 3:
            text += f" The other {len(held):,} weights stay as they are."
        elif held:
            text += f" Held as they are now: {listed(held)}."
        if landscape.run.settings.hidden:
            text += " The hidden layers stay as they are."
        if landscape.learner.is_scaled:
            text += " Features are scaled."
        if len(landscape.rows) < len(landscape.run.examples.training_rows):
            text += f" The loss is of {len(landscape.rows):,} rows."
        self.caption.setText(text)

    def _show(self, key: object, result: Survey) -> None:
        is_new_map = key != self._fitted_for
        if is_new_map:
            self._fitted_for, self._moved_by_hand = key, False
        self.picture.present(result)
        if result.was_fitted and (is_new_map or self._may_refit):
            self.picture.show_box(result.box)
        self._follow()  # Training may have gone on meanwhile.

    def _keep_the_view(self) -> None:
        self._moved_by_hand = True
        self.refresh()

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
        self.set_heading("")

    def present(self, survey: Survey | None) -> None:
        self.survey = survey
        caption = ""
        if survey and not survey.landscape.is_curve:
            low, high = short(survey.losses.min(), 3), short(survey.losses.max(), 3)
            caption = f"loss {low} (clear) to {high} (blue)"
        self.set_heading(caption)
        self.redraw()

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
        here = landscape.place(landscape.run.model)
        if update := self.document.snapshot.update:
            before = landscape.place(update.old_model)
            canvas.arrow(canvas.place(before), canvas.place(here), colours.update, 2.2)
        canvas.rings(here[None], colours.ink, 6, 2.4)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.landscape and self.survey and event.button() == Qt.MouseButton.LeftButton:
            marker = self.landscape.place(self.landscape.run.model)
            self._dragging = bool(
                len(self.coordinates.near(marker[None], self.pixel_of(event), 14))
            )
        if self._dragging:
            self.document.begin_gesture()
        else:
            super().mousePressEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging and self.landscape:
            area = self.coordinates.area
            pixel = self.pixel_of(event).clip(0, [area.width(), area.height()])
            model = self.landscape.model_at(
                self.coordinates.rounded(self.coordinates.to_data(pixel))
            )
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

"""The card that draws the step, in whichever way suits its weights."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QRectF, QSize
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.session.selection import Selection, Term
from linclass_gui.session.step_animation import END
from linclass_gui.ui.controls.step.arrows import draw_arrows
from linclass_gui.ui.controls.step.card import draw_caption, draw_card
from linclass_gui.ui.controls.step.columns import draw_bars, draw_pixels
from linclass_gui.ui.controls.step.scene import StepScene
from linclass_gui.ui.controls.step.slope import draw_slope
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em

CAPTIONS = ("1. Pick a sample", "2. Score it", "3. Add its pull", "4. The line swings")
UNMOVED = (*CAPTIONS[:2], "3. It has no pull", "4. The line stays")

# It draws the step, and gives the line along which each term can be pointed at.
Drawing = Callable[[QPainter, QRectF, StepScene], dict[Term, QLineF]]


class StepPicture(QWidget):
    def __init__(self, selection: Selection) -> None:
        super().__init__(mouseTracking=True, accessibleName="The step in a picture")
        self._selection = selection
        self.scene: StepScene | None = None
        self.shafts: dict[Term, QLineF] = {}

    def present(self, scene: StepScene) -> None:
        self.scene = scene
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 10 * em())

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            area = draw_card(painter, self.rect())
            if self.scene is None:
                return
            self.shafts = _drawing_for(self.scene)(painter, area, self.scene)
            if self.scene.time < END:
                has_moved = self.scene.explanation.update.changed
                draw_caption(
                    painter, area, (CAPTIONS if has_moved else UNMOVED)[int(self.scene.time)]
                )

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        def gap(term: Term) -> float:
            along = map(self.shafts[term].pointAt, np.linspace(0.1, 1, 30))
            return min(QLineF(place, event.position()).length() for place in along)

        nearest = min(self.shafts, key=gap, default=None)
        self._selection.light(nearest if nearest and gap(nearest) < 2 * em() else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._selection.light(None)


def _drawing_for(scene: StepScene) -> Drawing:
    if scene.explanation.gap:
        return draw_slope
    if scene.explanation.data.image_shape:
        return draw_pixels
    return draw_arrows if len(scene.move.new) == 2 else draw_bars

"""Softmax by hand: drag three scores along the exponential curve, and watch the probabilities."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent

from linclass_gui.files.view import SCORE_RANGE
from linclass_gui.learning.geometry import Box
from linclass_gui.learning.model import softmax
from linclass_gui.numerals import fixed, short, subscript
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.markers import draw_marker
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.state.document import Document
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.theme import class_colour, em
from linclass_gui.ui.widgets.basics import NumberField, column, label, row
from linclass_gui.ui.widgets.follower import Follower
from linclass_gui.ui.widgets.sheet import Cell, Row, Sheet


def set_score(document: Document, index: int, value: float) -> None:
    scores = list(document.view.scores)
    scores[index] = round(float(np.clip(value, *SCORE_RANGE)), 2)
    document.change_view(scores=tuple(scores))


class SoftmaxView(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picture, self.sheet = (
            ExponentialPlot(self.document),
            Sheet("Softmax of the three scores"),
        )
        self.fields = [
            NumberField(subscript("z", n), "Type a score, or drag its marker") for n in (1, 2, 3)
        ]
        for index, field in enumerate(self.fields):
            field.entered.connect(partial(set_score, self.document, index))
            field.refused.connect(self.notices.tell)
        typed = column(*(row(label(f.accessibleName()), f) for f in self.fields), spacing=2)
        below = row(typed, self.sheet, spacing=16)
        below.setStretch(1, 1)
        self.setLayout(column(self.picture, below))

    def refresh(self) -> None:
        scores = self.document.view.scores
        powers, chances = np.exp(scores), softmax(scores)
        rows: list[Row] = [
            [Cell("exp(z) ÷ the sum of all three", style="muted"), Cell("probability", 10, "muted")]
        ]
        for index, field in enumerate(self.fields):
            field.present(scores[index])
            power, total = fixed(powers[index]), fixed(powers.sum())
            working = f"exp({short(scores[index])}) ÷ sum ≈ {power} ÷ {total}"
            bar = Cell(width=14, class_id=index, bar=float(chances[index]))
            rows.append(
                [Cell(working, class_id=index), bar, Cell(fixed(chances[index], 4), 5, "bold")]
            )
        self.sheet.present(rows)
        self.picture.redraw()


class ExponentialPlot(Plot):
    def __init__(self, document: Document) -> None:
        super().__init__("The exponential curve")
        self.document, self._held = document, -1
        self.set_titles("score z", "exp(z)")
        self.view_box.setMouseEnabled(False, False)
        self.show_box(
            Box(SCORE_RANGE[0] - 0.3, SCORE_RANGE[1] + 0.3, -1, np.exp(SCORE_RANGE[1]) + 1.5)
        )
        self.add_layer(self._draw)

    def _draw(self, canvas: Canvas) -> None:
        z = np.linspace(canvas.box.left, canvas.box.right, 120)
        canvas.path(np.column_stack([z, 0 * z]), canvas.colours.rule, 1)
        canvas.path(np.column_stack([z, np.exp(z)]), canvas.colours.ink, 1.8)
        for index, score in enumerate(self.document.view.scores):
            top = np.array([score, np.exp(score)])
            canvas.segments(np.array([[score, 0], top]), class_colour(index), 3)
            draw_marker(canvas.painter, canvas.place(top), index, 7 * canvas.zoom)
            text = f"{subscript('z', index + 1)} = {short(score)}"
            corner = canvas.place(top) - QPointF(7.5 * em(), 1.5 * em())
            canvas.label(corner, text, class_colour(index))

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        z = self.frame.to_data(self.pixel_of(event))[0]
        self._held = int(np.abs(np.array(self.document.view.scores) - z).argmin())

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held >= 0:
            set_score(
                self.document, self._held, round(self.frame.to_data(self.pixel_of(event))[0], 1)
            )

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = -1

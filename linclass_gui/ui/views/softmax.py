"""Softmax by hand: drag three scores along the exponential curve, and watch the probabilities."""

from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent

from linclass_gui.base.numerals import fixed, percent, short
from linclass_gui.core.geometry import Box
from linclass_gui.core.model import softmax
from linclass_gui.files.catalogue import SCORE_RANGE
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.legend import LegendEntry
from linclass_gui.ui.drawing.markers import draw_marker
from linclass_gui.ui.drawing.plot import FixedPlot
from linclass_gui.ui.speech import Description
from linclass_gui.ui.theme import class_colour, em, is_figure
from linclass_gui.ui.widgets.basics import NumberField, boxed, column, label, row
from linclass_gui.ui.widgets.handles import Handle, Handles
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Cell, Row, Sheet


class SoftmaxView(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self.sheet = FixedPlot("The exponential curve"), Sheet("Softmax of the scores")
        low, high = SCORE_RANGE
        self.plot.set_titles("score", "exp(score)")
        self.plot.show_box(Box(low - 0.3, high + 0.3, -1, np.exp(high) + 1.5))
        self.plot.add_layer(self._draw)
        self.plot.pressed.connect(self._press)
        self.plot.dragged.connect(self._drag)
        Description(self.plot, Handles(self.plot, self._handles).all_in_words)
        self._held = 0  # the score that a drag moves
        tip = "Type a score, or drag its marker"
        self.fields = [NumberField(f"score {number}", tip) for number in (1, 2, 3)]
        for index, field in enumerate(self.fields):
            field.entered.connect(partial(self._set_score, index))
            field.refused.connect(self.notices.tell)
            field.setFixedWidth(5 * em())
        pairs = (row(label(field.accessibleName()), field) for field in self.fields)
        hint = "Drag a marker along the curve. These scores belong to no model."
        caption, fields = label(hint, "muted", wrap=True), boxed(row(*pairs, None, spacing=14))
        self.setLayout(column(caption, self.plot, fields, self.sheet, shares=(0, 1)))
        for control in (caption, fields):
            control.setVisible(not is_figure())

    def refresh(self) -> None:
        scores = self.document.view["scores"]
        powers, chances = np.exp(scores), softmax(scores)
        bar_ems = max(4, self.width() / em() - 27)  # what the working and the number leave
        heading = Cell("exp(score) ÷ the sum of all three", style="muted")
        rows: list[Row] = [[heading, Cell("probability", 10, "muted")]]
        legend = []
        for index, field in enumerate(self.fields):
            field.present(scores[index])
            text = f"score {index + 1} = {short(scores[index])}"
            legend.append(LegendEntry(text, index, longest="score 1 = −0.00"))
            power, total = fixed(powers[index]), fixed(powers.sum())
            working = Cell(f"exp({short(scores[index])}) ÷ sum ≈ {power} ÷ {total}", class_id=index)
            bar = Cell(width=bar_ems, class_id=index, bar=float(chances[index]))
            rows.append([working, bar, Cell(fixed(chances[index], 4), 5, "bold")])
        self.sheet.present(rows)
        self.plot.set_heading("", legend)
        self.plot.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _draw(self, canvas: Canvas) -> None:
        scores = np.linspace(canvas.box.left, canvas.box.right, 120)
        canvas.path(np.column_stack([scores, 0 * scores]), canvas.colours.rule, 1)
        canvas.path(np.column_stack([scores, np.exp(scores)]), canvas.colours.ink, 1.8)
        for index, score in enumerate(self.document.view["scores"]):
            top = np.array([score, np.exp(score)])
            canvas.segments(np.array([[score, 0], top]), class_colour(index), 3)
            draw_marker(canvas.painter, canvas.place(top), index, 7 * canvas.zoom)

    def _handles(self) -> list[Handle]:
        def handle(index: int, score: float) -> Handle:
            def move(place: np.ndarray) -> None:
                self._set_score(index, place[0])

            note = f"Its probability is {percent(softmax(scores)[index])}."
            return Handle(
                f"Score {index + 1}",
                np.array([score, np.exp(score)]),
                move,
                note=note,
                step=0.1,
                axis=0,
            )

        scores = self.document.view["scores"]
        return [handle(*each) for each in enumerate(scores)]

    def _set_score(self, index: int, value: float) -> None:
        scores = list(self.document.view["scores"])
        scores[index] = round(float(np.clip(value, *SCORE_RANGE)), 2)
        self.document.change_view(scores=tuple(scores))

    def _press(self, pixel: np.ndarray) -> None:
        pointed = self.plot.coordinates.to_data(pixel)[0]
        self._held = int(np.abs(np.array(self.document.view["scores"]) - pointed).argmin())

    def _drag(self, pixel: np.ndarray) -> None:
        self._set_score(self._held, round(self.plot.coordinates.to_data(pixel)[0], 1))

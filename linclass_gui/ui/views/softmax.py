"""Softmax by hand: drag three scores along the exponential curve, and watch the probabilities."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.base.numerals import fixed, short
from linclass_gui.core.geometry import Box
from linclass_gui.core.model import softmax
from linclass_gui.files.catalogue import SCORE_RANGE
from linclass_gui.session.document import Document
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.markers import draw_marker
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import class_colour, em
from linclass_gui.ui.widgets.basics import NumberField, boxed, column, label, row
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Cell, Row, Sheet


def set_score(document: Document, index: int, value: float) -> None:
    scores = list(document.view["scores"])
    scores[index] = round(float(np.clip(value, *SCORE_RANGE)), 2)
    document.change_view(scores=tuple(scores))


class SoftmaxView(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.curve, self.sheet = (
            ExponentialPlot(self.document),
            Sheet("Softmax of the three scores"),
        )
        self.picture: QWidget = self.curve
        self.fields = [
            NumberField(f"score {n}", "Type a score, or drag its marker") for n in (1, 2, 3)
        ]
        for index, field in enumerate(self.fields):
            field.entered.connect(partial(set_score, self.document, index))
            field.refused.connect(self.notices.tell)
            field.setFixedWidth(5 * em())
        pairs = (row(label(field.accessibleName()), field) for field in self.fields)
        self.caption = label(
            "Drag a marker along the curve. These scores belong to no model.", "muted", wrap=True
        )
        layout = column(self.caption, self.picture, row(*pairs, None, spacing=14), self.sheet)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def _sheet_width(self) -> int:
        return self.width()

    def refresh(self) -> None:
        scores = self.document.view["scores"]
        powers, chances = np.exp(scores), softmax(scores)
        bar_ems = max(4, self._sheet_width() / em() - 27)  # what the working and the number leave
        rows: list[Row] = [
            [
                Cell("exp(score) ÷ the sum of all three", style="muted"),
                Cell("probability", 10, "muted"),
            ]
        ]
        for index, field in enumerate(self.fields):
            field.present(scores[index])
            power, total = fixed(powers[index]), fixed(powers.sum())
            working = f"exp({short(scores[index])}) ÷ sum ≈ {power} ÷ {total}"
            bar = Cell(width=bar_ems, class_id=index, bar=float(chances[index]))
            rows.append(
                [Cell(working, class_id=index), bar, Cell(fixed(chances[index], 4), 5, "bold")]
            )
        self.sheet.present(rows)
        self.curve.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()


class SoftmaxFigure(SoftmaxView):
    """The curve and the probabilities, without the fields."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.curve.prepare_for_export()
        self.picture = boxed(column(self.curve, self.sheet, margin=em() // 2))
        self.picture.setParent(self)

    def _sheet_width(self) -> int:
        return self.picture.width() - em()


class ExponentialPlot(Plot):
    def __init__(self, document: Document) -> None:
        super().__init__("The exponential curve")
        self.document, self._held = document, -1
        self.set_titles("score", "exp(score)")
        self.view_box.setMouseEnabled(False, False)
        self.show_box(
            Box(SCORE_RANGE[0] - 0.3, SCORE_RANGE[1] + 0.3, -1, np.exp(SCORE_RANGE[1]) + 1.5)
        )
        self.add_layer(self._draw)

    def _draw(self, canvas: Canvas) -> None:
        scores = np.linspace(canvas.box.left, canvas.box.right, 120)
        canvas.path(np.column_stack([scores, 0 * scores]), canvas.colours.rule, 1)
        canvas.path(np.column_stack([scores, np.exp(scores)]), canvas.colours.ink, 1.8)
        for index, score in enumerate(self.document.view["scores"]):
            top = np.array([score, np.exp(score)])
            canvas.segments(np.array([[score, 0], top]), class_colour(index), 3)
            draw_marker(canvas.painter, canvas.place(top), index, 7 * canvas.zoom)
            _draw_key(canvas, index, score)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointed = self.coordinates.to_data(self.pixel_of(event))[0]
        self._held = int(np.abs(np.array(self.document.view["scores"]) - pointed).argmin())

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held >= 0:
            set_score(
                self.document,
                self._held,
                round(self.coordinates.to_data(self.pixel_of(event))[0], 1),
            )

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = -1


def _draw_key(canvas: Canvas, index: int, score: float) -> None:
    """Name a marker in the top left corner, where the curve never goes."""
    painter = canvas.painter
    centre = canvas.coordinates.area.topLeft() + QPointF(1.3 * em(), (1.3 + 1.6 * index) * em())
    draw_marker(painter, centre, index, 4.5 * canvas.zoom)
    painter.setPen(QColor(canvas.colours.ink))
    start = centre + QPointF(em(), painter.fontMetrics().capHeight() / 2)
    painter.drawText(start, f"score {index + 1} = {short(score)}")

"""The confusion matrices as a figure: a square of counts for training, and one for testing."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent

from linclass_gui.ui.drawing.axes import upright
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, scheme
from linclass_gui.ui.views.confusion import cell_colour
from linclass_gui.ui.widgets.observer import SessionWidget

SMALLEST = 0.7  # of its usual size, to which a name may shrink
_MIDDLE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


class ConfusionFigure(SessionWidget):
    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        score = self.document.snapshot.score
        if score is None:
            return
        tallies = {"Training": score.training, "Test": score.test}
        shown = {
            title: predictions for title, predictions in tallies.items() if len(predictions.rows)
        }
        with QPainter(self) as painter:
            for index, (title, predictions) in enumerate(shown.items()):
                width = self.width() / len(shown)
                room = QRectF(index * width, 0, width, self.height())
                self._draw(painter, room.adjusted(em(), 4, -em(), -4), title, predictions.confusion)

    def _draw(self, painter: QPainter, room: QRectF, title: str, counts: np.ndarray) -> None:
        names, metrics = self.document.run.data.class_names, self.fontMetrics()
        line = 1.3 * metrics.height()
        margin = min(max(map(metrics.horizontalAdvance, names)) + 2 * em(), room.width() / 4)
        side = min(room.width() - margin - line, room.height() - 3 * line)
        left = room.center().x() - (side - margin - line) / 2
        top, cell = room.center().y() - (side - 3 * line) / 2, side / len(names)
        self._write(painter, QRectF(left, top - 3 * line, side, line), title, is_bold=True)
        self._write(painter, QRectF(left, top - 2 * line, side, line), "the model's answer")
        with upright(painter, QRectF(left - margin - line, top, line, side)) as box:
            self._write(painter, box, "the true class")
        names_fit = SMALLEST * max(map(metrics.horizontalAdvance, names)) <= cell - 4
        for index, name in enumerate(names):
            heading, name = (name, name) if names_fit else (str(index + 1), f"{index + 1}. {name}")
            self._write(painter, QRectF(left + index * cell, top - line, cell, line), heading)
            beside = QRectF(left - margin, top + index * cell, margin - 4, cell)
            self._write(painter, beside, name, _RIGHT)
        for (row, column), count in np.ndenumerate(counts):
            box = QRectF(left + column * cell, top + row * cell, cell, cell)
            painter.setPen(QColor(scheme().rule))
            painter.setBrush(cell_colour(counts, row, column))
            painter.drawRect(box)
            self._write(painter, box, f"{count:,}", least=0.1)

    def _write(
        self,
        painter: QPainter,
        box: QRectF,
        text: str,
        flags: int = _MIDDLE,
        is_bold: bool = False,
        least: float = SMALLEST,
    ) -> None:
        """Text that is too long is set smaller, down to `least` of its size, and then cut short."""
        font, metrics = QFont(self.font()), self.fontMetrics()
        across = (box.width() - 4) / max(1, metrics.horizontalAdvance(text))
        share = min(1, max(least, across), box.height() / metrics.height())
        if share < 1:
            font.setPointSizeF(max(1, share * font.pointSizeF()))
        font.setBold(is_bold)
        painter.setFont(font)
        painter.setPen(QColor(scheme().ink))
        text = painter.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideMiddle, int(box.width())
        )
        painter.drawText(box, flags, text)

"""What the rings and dashes on the plot mean."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.learning.geometry import Box
from linclass_gui.ui.drawing.canvas import Canvas, Frame
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em

_MEANINGS = ("a mistake", "this step's sample", "the line before this step")


class KeyPanel(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Key", accessibleDescription=", ".join(_MEANINGS))

    def minimumSizeHint(self) -> QSize:
        return QSize(1, round(1.6 * em() * len(_MEANINGS)))

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        unit = em()
        with QPainter(self) as painter:
            canvas = Canvas(painter, Frame(Box(0, 1, 0, 1), QRectF(self.rect())))
            colours = canvas.colours
            pens = (colours.wrong, 1.1, False), (colours.ink, 2, False), (colours.muted, 1.2, True)
            for index, (meaning, pen) in enumerate(zip(_MEANINGS, pens, strict=True)):
                line = QRectF(2 * unit, 1.6 * unit * index, self.width(), 1.6 * unit)
                middle, half = QPointF(0.7 * unit, line.center().y()), QPointF(0.7 * unit, 0)
                canvas.use_pen(*pen)
                if pen[2]:
                    painter.drawLine(middle - half, middle + half)
                else:
                    painter.drawEllipse(middle, unit / 2, unit / 2)
                canvas.use_pen(colours.muted, 1)
                painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, meaning)

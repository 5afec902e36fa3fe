"""The card on which a step is drawn, and the caption of each of its beats."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from linclass_gui.ui.theme import em, scheme


def draw_card(painter: QPainter, whole: QRect) -> QRectF:
    """Gives the room on it."""
    card = QRectF(whole).adjusted(0.5, 0.5, -0.5, -0.5)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(scheme().rule))
    painter.setBrush(QColor(scheme().paper))
    painter.drawRoundedRect(card, 4, 4)
    return card.adjusted(6, 4, -6, -4)


def draw_caption(painter: QPainter, area: QRectF, text: str) -> None:
    metrics = painter.fontMetrics()
    box = QRectF(0, 0, metrics.horizontalAdvance(text) + em(), metrics.height() + 4)
    box.moveBottomLeft(area.bottomLeft())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(scheme().chosen))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor(scheme().ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

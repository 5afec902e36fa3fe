"""An axis's title that is also its chooser."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, scheme
from linclass_gui.ui.widgets.basics import DropDown


class AxisTitle(DropDown):
    def __init__(self, name: str, tip: str, chosen: Callable[[Any], object], upright: bool) -> None:
        super().__init__(name, tip, chosen)
        self._upright, self.is_plain = upright, False
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setMinimumSize(1, 1)

    def centre_on(self, middle: QPoint, longest: int) -> None:
        metrics = self.fontMetrics()
        length = min(longest, metrics.horizontalAdvance(self.currentText()) + 3 * em())
        place = QRect(0, 0, length, metrics.height() + 6)
        place = place.transposed() if self._upright else place
        place.moveCenter(middle)
        self.setGeometry(place)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(16 * em())
        super().showPopup()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area = scheme(), self.rect()
        with QPainter(self) as painter:
            is_lit = self.underMouse() or self.hasFocus()
            painter.fillRect(area, QColor(colours.chosen if is_lit else colours.paper))
            if self._upright:
                painter.translate(0, area.height())
                painter.rotate(-90)
                area = area.transposed()
            room = area.width() - 2 * em()
            text = self.fontMetrics().elidedText(
                self.currentText(), Qt.TextElideMode.ElideMiddle, room
            )
            painter.setPen(QColor(colours.ink))
            painter.drawText(
                area, Qt.AlignmentFlag.AlignCenter, text if self.is_plain else f"{text} ▾"
            )

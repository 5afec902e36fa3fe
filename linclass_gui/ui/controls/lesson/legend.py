"""The classes' markers, for a lesson's page that hides the list of classes."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.markers import draw_marker
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, scheme
from linclass_gui.ui.widgets.observer import Observer


class Legend(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("Legend")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(1, self.fontMetrics().height() + 2)

    def refresh(self) -> None:
        names = ", ".join(self.document.run.data.class_names) + self._marks
        if names != self.accessibleDescription():
            self.setAccessibleDescription(names)
            self.update()

    @property
    def _marks(self) -> str:
        """What the marks on the points mean. The Plane view has its own key to them."""
        name, data = self.document.view.name, self.document.run.data
        if name == "plane":
            return ""
        hollow = "    hollow: test point" if data.is_test.any() else ""
        return hollow + ("    red ring: wrong" if name == "inside" else "")

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        data, metrics, left = self.document.run.data, self.fontMetrics(), 1.2 * em()
        room = max(2 * em(), self.width() // max(1, len(data.class_names)) - 2 * em())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for name, class_id in zip(data.class_names, data.class_ids, strict=True):
                draw_marker(painter, QPointF(left, self.height() / 2), class_id, em() / 2.6)
                name = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)
                painter.setPen(QColor(scheme().ink))
                painter.drawText(QRectF(left + 0.8 * em(), 0, room, self.height()), name)
                left += metrics.horizontalAdvance(name) + 2.2 * em()
            painter.setPen(QColor(scheme().muted))
            painter.drawText(QRectF(left - 2 * em(), 0, self.width(), self.height()), self._marks)

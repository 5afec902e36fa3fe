"""The key to the plot's rings and dashes. It stands above the plot, where it hides no point."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.core.geometry import Box
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.drawing.key import BEFORE, SAMPLE, TEST, WRONG, draw_mark
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em
from linclass_gui.ui.views.plane.scene import PlaneScene


class Key(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, accessibleName="Key")
        self._entries: list[str] = []

    def present(self, scene: PlaneScene) -> None:
        """List only the marks that can be on the plot now."""
        has_rings = scene.snapshot.run.learner.classifies and "mistakes" in scene.view.overlays
        applies = {
            BEFORE: scene.update is not None,
            SAMPLE: scene.update is not None,
            TEST: len(scene.examples.test_rows) > 0,
            WRONG: has_rings and len(scene.places) > 0,
        }
        if (entries := [meaning for meaning in applies if applies[meaning]]) != self._entries:
            self._entries = entries
            self.setAccessibleDescription(", ".join(entries))
            self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            canvas = Canvas(painter, Coordinates(Box(0, 1, 0, 1), QRectF(self.rect())))
            right = float(self.width())
            for meaning in reversed(self._entries):
                width = self.fontMetrics().horizontalAdvance(meaning)
                box = QRectF(right - width, 0, width, self.height())
                painter.setPen(QColor(canvas.colours.muted))
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, meaning)
                draw_mark(canvas, meaning, QPointF(box.left() - em(), box.center().y()))
                right = box.left() - 2.6 * em()

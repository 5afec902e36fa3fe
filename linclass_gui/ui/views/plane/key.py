"""The key to the plot's rings and dashes. It stands above the plot, where it hides no point."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.learning.geometry import Box
from linclass_gui.ui.drawing.canvas import Canvas, Frame
from linclass_gui.ui.drawing.markers import draw_marker
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em
from linclass_gui.ui.views.plane.scene import Scene

WRONG, TEST, SAMPLE, BEFORE = "wrong side", "test point", "this step", "line before"


class Key(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, accessibleName="Key")
        self._entries: list[str] = []

    def present(self, scene: Scene) -> None:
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
            canvas = Canvas(painter, Frame(Box(0, 1, 0, 1), QRectF(self.rect())))
            right = float(self.width())
            for meaning in reversed(self._entries):
                width = self.fontMetrics().horizontalAdvance(meaning)
                box = QRectF(right - width, 0, width, self.height())
                painter.setPen(QColor(canvas.colours.muted))
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, meaning)
                _draw_mark(canvas, meaning, QPointF(box.left() - em(), box.center().y()))
                right = box.left() - 2.6 * em()


def _draw_mark(canvas: Canvas, meaning: str, middle: QPointF) -> None:
    painter, colours = canvas.painter, canvas.colours
    if meaning == TEST:
        draw_marker(painter, middle, 0, 0.34 * em(), hollow=True)
    elif meaning == BEFORE:
        canvas.use_pen(colours.muted, 1.2, dashed=True)
        painter.drawLine(middle - QPointF(0.65 * em(), 0), middle + QPointF(0.65 * em(), 0))
    else:
        canvas.use_pen(*((colours.wrong, 1.1) if meaning == WRONG else (colours.pull, 2)))
        painter.drawEllipse(middle, 0.45 * em(), 0.45 * em())

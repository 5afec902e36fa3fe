"""Lay out the threshold panel's graphs and counts, and let a drag in any graph move them all."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHideEvent, QMouseEvent, QPainter, QPaintEvent

from linclass_gui.session.session import Session
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, scheme
from linclass_gui.ui.views.threshold.counts import draw_matrix, sentences
from linclass_gui.ui.views.threshold.graphs import Graph, PrecisionRecall, Roc, Sigmoid
from linclass_gui.ui.views.threshold.scene import Scene
from linclass_gui.ui.widgets.basics import tooltip
from linclass_gui.ui.widgets.observer import SessionWidget
from linclass_gui.ui.widgets.sheet import draw_fitted

_TIPS = (
    "The sigmoid turns each point's score into a probability. Drag the line to move the threshold.",
    "Each place on the ROC curve is one threshold. The area under it is 1 if some threshold makes "
    "no mistake, and 0.5 for guessing, which is the dashed line. Drag the dot.",
    "Each place on this curve is a threshold. More recall usually costs precision. Drag the dot.",
)


class ThresholdPicture(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("Sigmoid, ROC and precision–recall curves")
        self.setMouseTracking(True)
        self.scene: Scene | None = None
        self._reason = ""
        self._held: int | None = None  # the graph in which the threshold is being dragged

    def present(self, scene: Scene | None, reason: str) -> None:
        """Show the `scene` or, with none, the `reason`."""
        self.scene, self._reason = scene, reason
        words = sentences(scene, scene.data.class_names) if scene else [reason]
        self.setAccessibleDescription("\n".join(words))
        self.update()

    def graphs(self) -> list[Graph]:
        """The sigmoid above the two curves. They are never much taller than they are wide."""
        if self.scene is None:
            return []
        line, width, names = self.fontMetrics().height(), self.width(), self._names(self.scene)
        height = min(self.height() - self._counts_height, 1.15 * width)
        upper, half = 0.49 * height, (width - em()) / 2
        rooms = (
            (Sigmoid, QRectF(0, 0, width, upper)),
            (Roc, QRectF(0, upper, half, height - upper)),
            (PrecisionRecall, QRectF(width - half, upper, half, height - upper)),
        )
        margin = em() if self._is_wide else 0
        return [
            kind(self.scene, room.adjusted(margin, margin / 2, -margin, -2), line, names)
            for kind, room in rooms
        ]

    @property
    def _is_wide(self) -> bool:
        """Whether the sentences fit beside the matrices, as they do in an exported figure."""
        return self.width() > 50 * em()

    @property
    def _counts_height(self) -> float:
        return self.fontMetrics().height() * (4.2 if self._is_wide else 6.8)

    def _names(self, scene: Scene) -> tuple[str, ...]:
        elide, middle = self.fontMetrics().elidedText, Qt.TextElideMode.ElideMiddle
        return tuple(elide(name, middle, 6 * em()) for name in scene.data.class_names)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.scene is None:
                painter.setPen(QColor(scheme().muted))
                painter.drawText(self.rect(), Qt.TextFlag.TextWordWrap, self._reason)
                return
            graphs = self.graphs()
            for graph in graphs:
                graph.draw(painter)
            self._draw_counts(painter, self.scene, graphs[-1].room.bottom() + 2)

    def _draw_counts(self, painter: QPainter, scene: Scene, top: float) -> None:
        line, font = self.fontMetrics().height(), painter.font()
        matrices = QRectF(0, top + 0.3 * line, self.width(), 3.3 * line)
        words = QRectF(0, matrices.bottom() + 0.2 * line, self.width(), line)
        if self._is_wide:
            matrices = QRectF(em(), top + line / 2, 0.55 * self.width(), 3.6 * line)
            words = QRectF(matrices.right() + 2 * em(), matrices.top(), 0, 1.2 * line)
            words.setRight(self.width() - em())
        matrices.setWidth((matrices.width() - em()) / 2)
        for ranking, is_test in scene.sets:
            draw_matrix(painter, matrices, scene, ranking, is_test)
            matrices.translate(matrices.width() + em(), 0)
        painter.setPen(QColor(scheme().ink))
        for sentence in sentences(scene, self._names(scene)):
            draw_fitted(painter, words, sentence, font)
            words.translate(0, words.height())

    def _graph_at(self, place: QPointF) -> int | None:
        rooms = (graph.coordinates.area.adjusted(-8, -8, 8, 8) for graph in self.graphs())
        return next((index for index, room in enumerate(rooms) if room.contains(place)), None)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held = self._graph_at(event.position())
            if self._held is not None:
                self.document.begin_gesture()
                self.mouseMoveEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None:
            under, shapes = self._graph_at(event.position()), Qt.CursorShape
            self.setCursor(shapes.ArrowCursor if under is None else shapes.PointingHandCursor)
            self.setToolTip("" if under is None else tooltip(_TIPS[under]))
        elif graphs := self.graphs():
            pixel = np.array([event.position().x(), event.position().y()])
            self.editor.change_setting("threshold", graphs[self._held].threshold_at(pixel))

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._let_go()

    def hideEvent(self, event: QHideEvent) -> None:
        self._let_go()

    def _let_go(self) -> None:
        if self._held is not None:
            self._held = None
            self.document.end_gesture()

"""The threshold panel's 2×2 matrices, and the sentences that read its rates off them."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from linclass_gui.analysis.ranking import Ranking
from linclass_gui.base.numerals import percent
from linclass_gui.ui.drawing.markers import draw_marker
from linclass_gui.ui.theme import em, faded, scheme
from linclass_gui.ui.views.threshold.scene import Scene
from linclass_gui.ui.widgets.sheet import draw_fitted

_MIDDLE = Qt.AlignmentFlag.AlignCenter


def sentences(scene: Scene, names: Sequence[str]) -> list[str]:
    """Each rate of the training rows, with the counts that it comes from."""
    (passed, alarms), (missed, found) = scene.training.confusion(scene.model.cut).tolist()
    rates, (first, second) = scene.training.rates(scene.model.cut), names
    recall, precision, false_alarms = ("–" if np.isnan(r) else percent(float(r)) for r in rates)
    return [
        f"Training recall {recall}: it finds {found:,} of the {found + missed:,} {second}",
        f"Precision {precision}: {found:,} of {found + alarms:,} called {second} are right"
        if found + alarms
        else f"No precision: nothing is called {second}",
        f"False alarms {false_alarms}: it gets {alarms:,} of the {alarms + passed:,} {first} wrong",
    ]


def draw_matrix(
    painter: QPainter, room: QRectF, scene: Scene, ranking: Ranking, is_test: bool
) -> None:
    """Three rows of three cells. The corner names the set, over the line that its curves have."""
    colours, counts = scheme(), ranking.confusion(scene.model.cut)
    width, height, font = room.width() / 3, room.height() / 3, painter.font()

    def cell(row: int, column: int) -> QRectF:
        return QRectF(room.left() + column * width, room.top() + row * height, width, height)

    style = Qt.PenStyle.DotLine if is_test else Qt.PenStyle.SolidLine
    painter.setPen(QPen(QColor(colours.accent), em() / 8, style))
    corner = cell(0, 0).adjusted(0, 0, -em() / 2, -1)
    painter.drawLine(QLineF(corner.bottomLeft(), corner.bottomRight()))
    painter.setPen(QColor(colours.ink))
    draw_fitted(painter, cell(0, 0), "Test" if is_test else "Training", font)
    painter.setFont(font)
    for index, class_id in enumerate(scene.data.class_ids):
        name = scene.data.class_names[index]
        _draw_class(painter, cell(0, index + 1), "says", name, class_id)
        _draw_class(painter, cell(index + 1, 0), "is", name, class_id)
    for (row, column), count in np.ndenumerate(counts):
        share, place = count / max(1, counts[row].sum()), cell(row + 1, column + 1)
        colour = colours.accent if row == column else colours.wrong
        painter.fillRect(place.adjusted(1, 1, 0, 0), faded(colour, 0.04 + 0.36 * share**0.5))
        painter.setPen(QColor(colours.ink))
        draw_fitted(painter, place.adjusted(0, 0, -3, 0), f"{count:,}", font, right=True)
    painter.setFont(font)


def _draw_class(painter: QPainter, cell: QRectF, word: str, name: str, class_id: int) -> None:
    """A word and then a class's name or, if that is too long, its marker."""
    painter.setPen(QColor(scheme().muted))
    width = painter.fontMetrics().horizontalAdvance
    if width(f"{word} {name}") < cell.width() - 2:
        painter.drawText(cell, _MIDDLE, f"{word} {name}")
        return
    painter.drawText(cell.adjusted(0, 0, -1.2 * em(), 0), _MIDDLE, word)
    draw_marker(painter, cell.center() + QPointF(width(word) / 2 + 2, 1), class_id, em() / 3)

"""The update of many weights, in three columns: old + pull = new, as bars or as pixels."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from linclass_gui.session.selection import Term
from linclass_gui.session.step_animation import Phase
from linclass_gui.ui.controls.step.scene import StepScene, colour_of
from linclass_gui.ui.drawing.pictures import draw_picture, signed_image
from linclass_gui.ui.theme import em, scheme

_TITLES: dict[Term, str] = {"old": "old", "pull": "+ pull", "new": "= new"}


def draw_bars(painter: QPainter, area: QRectF, scene: StepScene) -> dict[Term, QLineF]:
    """As many weights as there is room for: those with the largest pull."""
    move, names = scene.move, scene.explanation.input_names
    line = 1.15 * painter.fontMetrics().height()
    count = min(len(move.pull), max(1, int(area.height() / line) - 2))
    chosen = np.argsort(-np.abs(move.pull), kind="stable")[:count]
    name_width, height = 0.34 * area.width(), min(1.6 * line, (area.height() - 2 * line) / count)
    columns = _columns(painter, area.adjusted(name_width, 0, 0, 0))
    limit, strongest = float(np.abs(move).max()) or 1.0, float(np.abs(move.pull).max())
    limits = dict.fromkeys(_TITLES, limit)
    if 0 < strongest < limit / 20:  # It would be too short to see.
        limits["pull"] = 2 * strongest
        painter.setPen(QColor(colour_of("pull")))
        note = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight
        painter.drawText(area, note, f"the pull is enlarged ×{limit / limits['pull']:,.0f}")
    for place, feature in enumerate(chosen.tolist()):
        box = QRectF(area.left(), area.top() + line + place * height, name_width, height)
        name = painter.fontMetrics().elidedText(
            names[feature], Qt.TextElideMode.ElideMiddle, int(name_width)
        )
        painter.setPen(QColor(scheme().ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, name)
        for term, values in _shown(scene).items():
            foot = QPointF(columns[term].center().x(), box.center().y())
            length = values[feature] / limits[term] * (columns[term].width() / 2 - 2)
            half = scene.width(term) * em() / 7
            bar = QRectF(foot - QPointF(0, half), foot + QPointF(length, half))
            painter.fillRect(bar.normalized(), QColor(colour_of(term)))
    painter.setPen(QColor(scheme().rule))
    bottom = area.top() + line + count * height
    spines = _spines(
        {term: box.adjusted(0, 0, 0, bottom - box.bottom()) for term, box in columns.items()}
    )
    painter.drawLines(list(spines.values()))
    return spines


def draw_pixels(painter: QPainter, area: QRectF, scene: StepScene) -> dict[Term, QLineF]:
    """The pull is drawn as strongly as the weights, or it would often be too faint to see."""
    shape, move = scene.explanation.data.image_shape, scene.move
    assert shape
    spare = max(0.0, area.height() - area.width() / 3 - 2 * em()) / 2
    columns = _columns(painter, area.adjusted(0, spare, 0, -spare))
    weights = float(max(np.abs(move.old).max(), np.abs(move.new).max()))
    for term, values in _shown(scene).items():
        limit = float(np.abs(move.pull).max()) if term == "pull" else weights
        place = draw_picture(painter, columns[term], signed_image(values, shape, limit))
        painter.setPen(QPen(QColor(colour_of(term)), scene.width(term) - 1))
        painter.drawRect(place)
    return _spines(columns)


def _shown(scene: StepScene) -> dict[Term, np.ndarray]:
    old, pull, new = scene.move
    swung = old + scene.share(Phase.SWING) * (new - old)
    return {"old": old, "pull": pull * scene.share(Phase.PULL), "new": swung}


def _columns(painter: QPainter, area: QRectF) -> dict[Term, QRectF]:
    """Write the three titles, and give the room under each."""
    columns, line = {}, 1.15 * painter.fontMetrics().height()
    for place, (term, title) in enumerate(_TITLES.items()):
        box = QRectF(area.left() + place * area.width() / 3, area.top(), area.width() / 3, line)
        painter.setPen(QColor(colour_of(term)))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, title)
        columns[term] = QRectF(box.bottomLeft(), QPointF(box.right(), area.bottom()))
    return columns


def _spines(columns: dict[Term, QRectF]) -> dict[Term, QLineF]:
    return {
        term: QLineF(box.center().x(), box.top(), box.center().x(), box.bottom())
        for term, box in columns.items()
    }

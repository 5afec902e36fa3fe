"""The step in a picture: as arrows, a slope, bars or pixels, whichever suits its weights."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from linclass_gui.base.numerals import round_number, short
from linclass_gui.core.geometry import Box, clip
from linclass_gui.session.descriptions import move_in_words
from linclass_gui.session.selection import Selection, Term
from linclass_gui.session.step_animation import END, Phase
from linclass_gui.ui.controls.step.formula import StepScene, colour_of, draw_caption
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates, elided
from linclass_gui.ui.drawing.markers import draw_marker
from linclass_gui.ui.drawing.pictures import draw_card, draw_picture, signed_image
from linclass_gui.ui.drawing.text import draw_wrapped, ruler
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.speech import Description
from linclass_gui.ui.theme import em, faded, scheme

ORIGIN = np.zeros(2)
_SHARES = np.linspace(0, 1, 12)[:, None]  # of the way along an arrow


def draw_arrows(painter: QPainter, area: QRectF, scene: StepScene) -> dict[Term, QLineF]:
    """Two weights as an arrow, to which the update is added tip to tail."""
    old, change, new = scene.move
    before_l1 = scene.explanation.before_l1(scene.plane)  # the new w, but for what L1 takes
    kept = before_l1 - change  # the old w, less what L2 takes
    reach = max(np.hypot(*old), np.hypot(*before_l1), np.hypot(*new)) or 1.0
    # An update that is too short to see is enlarged.
    length = np.hypot(*change)
    enlargement = round_number(0.45 * reach / length) if 1e-9 * reach < length < 0.04 * reach else 1
    # Only the sample's direction matters here, so it is set at a distance that suits the arrows.
    x = scene.explanation.direction
    towards = x * 1.15 * reach / np.hypot(*x) if x is not None and x.any() else None
    corners = [
        ORIGIN,
        old,
        new,
        kept + enlargement * change,
        *([] if towards is None else [towards]),
    ]
    canvas = Canvas(painter, _coordinates_round(np.array(corners), reach, area))
    along = np.vstack([_SHARES * old, _SHARES * new, kept + _SHARES * enlargement * change])
    canvas.keep_clear(along)

    canvas.segments(clip(np.eye(3)[:2], canvas.box), canvas.colours.rule, 1)
    if len(scene.explanation.update.learner.plane_classes) == 1:
        _draw_facing_line(canvas, old + scene.share(Phase.MOVE) * (new - old))
    if towards is not None:
        _draw_sample(canvas, scene, towards)
    has_moved = change.any() or (before_l1 != new).any()
    tips: dict[Term, tuple[np.ndarray, np.ndarray]] = {
        "new": (ORIGIN, new if scene.share(Phase.UPDATE) == 1 and has_moved else ORIGIN),
        "old": (ORIGIN, old),
        "update": (kept, kept + scene.share(Phase.UPDATE) * enlargement * change),
    }
    w = scene.explanation.notation.weights
    names = {
        "old": f"old {w}",
        "new": f"new {w}",
        "update": "update" if enlargement == 1 else "update (enlarged)",
    }
    if not change.any():
        names["old"] = f"{w}: no update" if scene.share(Phase.UPDATE) else w
    shafts = {term: QLineF(*map(canvas.place, ends)) for term, ends in tips.items()}
    # The new w is broad and pale, so that it shows even where the others lie along it.
    opacities = {"new": 0.55, "old": 1, "update": 0.6 if enlargement > 1 else 1}
    for term, shaft in shafts.items():
        width = scene.width(term) + (2 if term == "new" else 0)
        canvas.arrow(shaft.p1(), shaft.p2(), faded(colour_of(term), opacities[term]), width)
    inside = canvas.place((old + new) / 3)  # of the triangle that the arrows make
    for term, shaft in shafts.items():
        if shaft.length() > 1:
            place = _beside(shaft, away_from=inside)
            canvas.name(place, names[term], colour_of(term))
    shrink = QLineF(canvas.place(before_l1), canvas.place(new))
    if scene.share(Phase.UPDATE) == 1 and shrink.length() > em() / 2:
        canvas.arrow(shrink.p1(), shrink.p2(), canvas.colours.ink, 1.2)
        canvas.name(shrink.center(), "L1", canvas.colours.ink)
    if not old.any():
        canvas.dot(ORIGIN, colour_of("old"), 3.5)
        canvas.name(canvas.place(ORIGIN), f"old {w} = 0", colour_of("old"))
    return shafts


def _beside(shaft: QLineF, away_from: QPointF) -> QPointF:
    """A place for an arrow's name, on its outer side."""
    middle, side = shaft.pointAt(0.6), shaft.normalVector().unitVector()
    step = (side.p2() - side.p1()) * em() / 2
    return max(middle + step, middle - step, key=lambda place: QLineF(place, away_from).length())


def _coordinates_round(corners: np.ndarray, reach: float, area: QRectF) -> Coordinates:
    """Coordinates that hold the `corners`, with one scale for both axes so that angles are true."""
    low, high = corners.min(axis=0), corners.max(axis=0)
    size = np.array([area.width(), area.height()])
    room = np.maximum(size - [5 * em(), 3.5 * em()], 1)
    half = size / 2 * max(*((high - low) / room), reach / room.max())
    (left, bottom), (right, top) = (low + high) / 2 - half, (low + high) / 2 + half
    return Coordinates(Box(left, right, bottom, top), area)


def _draw_sample(canvas: Canvas, scene: StepScene, place: np.ndarray) -> None:
    tip = place * scene.share(Phase.PICK)
    canvas.segments(np.array([ORIGIN, tip]), colour_of("update"), 1, dashed=True)
    draw_marker(canvas.painter, canvas.place(tip), scene.class_id, 5 * canvas.zoom)
    canvas.keep_clear(_SHARES * place)
    if scene.share(Phase.PICK) == 1:
        canvas.name(canvas.place(tip) + QPointF(2, 0), "the point", canvas.colours.ink)


def _draw_facing_line(canvas: Canvas, w: np.ndarray) -> None:
    """Draw the boundary's direction, at right angles to w, with its name along it."""
    (ends,) = clip(np.array([[*w, 0.0]]), canvas.box)
    if np.isnan(ends).any():
        return
    canvas.segments(ends, faded(canvas.colours.ink, 0.55), 1.2)
    canvas.keep_clear(np.linspace(ends[0], ends[1], 24))
    behind = -w * canvas.coordinates.scale
    canvas.label_along(ends, behind, "the line", QColor(canvas.colours.muted))


def draw_slope(painter: QPainter, area: QRectF, scene: StepScene) -> dict[Term, QLineF]:
    """The line's prediction, its target, the error between them, and Δm."""
    assert scene.explanation.gap
    x, prediction, target = scene.explanation.gap
    old, change, new = (float(each[0]) for each in scene.move)
    # The labels need room beyond x.
    corners = np.array([[0, 0], [1.6 * x, prediction], [x, target], [x, new * x]])
    canvas = Canvas(painter, Coordinates(Box.around(corners, 0.12), area))
    canvas.segments(clip(np.eye(3)[:2], canvas.box), canvas.colours.rule, 1)

    moved = old + scene.share(Phase.MOVE) * change
    error_end = prediction + scene.share(Phase.SCORE) * (target - prediction)
    ends: dict[Term, np.ndarray] = {
        "old": np.array([[0, 0], [x, prediction]]),
        "new": np.array([[0, 0], [x, moved * x]]),
        "update": np.array([[x, prediction], [x, error_end]]),
    }
    shafts = {term: QLineF(*map(canvas.place, pair)) for term, pair in ends.items()}
    for start, end in (
        ((0, 0), (x, prediction)),
        ((0, 0), (x, new * x)),
        ((x, prediction), (x, target)),
    ):
        canvas.keep_clear(np.linspace(start, end, 14))
    canvas.segments(ends["old"], colour_of("old"), scene.width("old"))
    if scene.share(Phase.MOVE):
        canvas.segments(ends["new"], colour_of("new"), scene.width("new"))
    canvas.arrow(
        shafts["update"].p1(), shafts["update"].p2(), colour_of("update"), scene.width("update")
    )

    aim = canvas.place(np.array([x, target]))
    canvas.rings(np.array([[x, target]]), canvas.colours.ink, 4.5, 1.6)
    canvas.name(aim, "target", canvas.colours.ink)
    if scene.share(Phase.SCORE):
        canvas.dot(ends["old"][1], colour_of("old"), 3.5)
        canvas.name(shafts["old"].p2(), "prediction", colour_of("old"))
        canvas.name(QLineF(shafts["old"].p2(), aim).center(), "error", colour_of("update"))
    if scene.share(Phase.UPDATE):
        between = canvas.place(0.55 * np.array([x, new * x]))
        canvas.name(between, f"Δm = {short(change, 3)}", colour_of("update"))
    return shafts


_TITLES: dict[Term, str] = {"old": "old", "update": "+ update", "new": "= new"}


def draw_bars(painter: QPainter, area: QRectF, scene: StepScene) -> dict[Term, QLineF]:
    """As many weights as there is room for: those with the largest update."""
    move, names = scene.move, scene.explanation.input_names
    measure, name_width = ruler(painter.font()), 0.4 * area.width()
    line, longest = 1.15 * measure.line, max(names, key=len)
    least = line if measure.width(longest) <= name_width else 2 * measure.line  # for each bar
    count = min(len(move.update), max(1, int((area.height() - 2 * line) / least)))
    chosen = np.argsort(-np.abs(move.update), kind="stable")[:count]
    height = min(1.6 * least, (area.height() - 2 * line) / count)
    columns = _columns(painter, area.adjusted(name_width, 0, 0, 0))
    limit, strongest = float(np.abs(move).max()) or 1.0, float(np.abs(move.update).max())
    limits = dict.fromkeys(_TITLES, limit)
    if 0 < strongest < limit / 20:  # It would be too short to see.
        limits["update"] = 2 * strongest
        painter.setPen(QColor(colour_of("update")))
        note = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight
        painter.drawText(area, note, "the update is enlarged")
    for place, feature in enumerate(chosen.tolist()):
        box = QRectF(area.left(), area.top() + line + place * height, name_width, height)
        painter.setPen(QColor(scheme().ink))
        name = names[feature]
        is_too_long = len(measure.wrap(name, name_width)) * measure.line > height
        draw_wrapped(painter, box, elided(name, name_width) if is_too_long else name)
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
    """The update is drawn as strongly as the weights, or it would often be too faint to see."""
    shape, move = scene.explanation.data.image_shape, scene.move
    assert shape
    spare = max(0.0, area.height() - area.width() / 3 - 2 * em()) / 2
    columns = _columns(painter, area.adjusted(0, spare, 0, -spare))
    weights = float(max(np.abs(move.old).max(), np.abs(move.new).max()))
    for term, values in _shown(scene).items():
        limit = float(np.abs(move.update).max()) if term == "update" else weights
        place = draw_picture(painter, columns[term], signed_image(values, shape, limit))
        painter.setPen(QPen(QColor(colour_of(term)), scene.width(term) - 1))
        painter.drawRect(place)
    return _spines(columns)


def _shown(scene: StepScene) -> dict[Term, np.ndarray]:
    old, change, new = scene.move
    moved = old + scene.share(Phase.MOVE) * (new - old)
    return {"old": old, "update": change * scene.share(Phase.UPDATE), "new": moved}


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


CAPTIONS = ("1. Pick a sample", "2. Score it", "3. Add its update", "4. The line moves")
UNMOVED = (*CAPTIONS[:2], "3. It has no update", "4. The line stays")

# It draws the step, and gives the line along which each term can be pointed at.
Drawing = Callable[[QPainter, QRectF, StepScene], dict[Term, QLineF]]


class StepPicture(QWidget):
    def __init__(self, selection: Selection) -> None:
        super().__init__(mouseTracking=True, accessibleName="The step in a picture")
        self._selection = selection
        self.scene: StepScene | None = None
        self.shafts: dict[Term, QLineF] = {}
        Description(self, self._in_words)

    def _in_words(self) -> str:
        return move_in_words(self.scene.explanation, self.scene.plane) if self.scene else ""

    def present(self, scene: StepScene) -> None:
        self.scene = scene
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(1, (9 if self._selection.enlarged else 12) * em())

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            area = draw_card(painter, self.rect())
            if self.scene is None:
                return
            above_caption = area.adjusted(0, 0, 0, -painter.fontMetrics().height())
            self.shafts = _drawing_for(self.scene)(painter, above_caption, self.scene)
            if self.scene.time < END:
                has_moved = self.scene.explanation.update.changed
                draw_caption(
                    painter, area, (CAPTIONS if has_moved else UNMOVED)[int(self.scene.time)]
                )

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        def gap(term: Term) -> float:
            along = map(self.shafts[term].pointAt, np.linspace(0.1, 1, 30))
            return min(QLineF(place, event.position()).length() for place in along)

        nearest = min(self.shafts, key=gap, default=None)
        self._selection.light(nearest if nearest and gap(nearest) < 2 * em() else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._selection.light(None)


def _drawing_for(scene: StepScene) -> Drawing:
    if scene.explanation.gap:
        return draw_slope
    if scene.explanation.data.image_shape:
        return draw_pixels
    return draw_arrows if len(scene.move.new) == 2 else draw_bars

"""The update of two weights as arrows: the pull is added to w, tip to tail."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from linclass_gui.base.numerals import round_number
from linclass_gui.core.geometry import Box, clip
from linclass_gui.session.selection import Term
from linclass_gui.session.step_animation import Phase
from linclass_gui.ui.controls.step.scene import StepScene, colour_of
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.drawing.markers import draw_marker
from linclass_gui.ui.theme import em, faded

ORIGIN = np.zeros(2)
_SHARES = np.linspace(0, 1, 12)[:, None]  # of the way along an arrow


def draw_arrows(painter: QPainter, area: QRectF, scene: StepScene) -> dict[Term, QLineF]:
    old, pull, new = scene.move
    pulled = scene.explanation.pulled(scene.plane)  # the new w, but for what L1 takes
    kept = pulled - pull  # the old w, less what L2 takes
    reach = max(np.hypot(*old), np.hypot(*pulled), np.hypot(*new)) or 1.0
    # A pull that is too short to see gets a longer ghost.
    length = np.hypot(*pull)
    ghost = round_number(0.45 * reach / length) if 1e-9 * reach < length < 0.08 * reach else 1
    # Only the sample's direction matters here, so it is set at a distance that suits the arrows.
    x = scene.explanation.direction
    towards = x * 1.15 * reach / np.hypot(*x) if x is not None and x.any() else None
    corners = [ORIGIN, old, new, kept + ghost * pull, *([] if towards is None else [towards])]
    canvas = Canvas(painter, _coordinates_round(np.array(corners), reach, area))
    along = np.vstack([_SHARES * old, _SHARES * new, kept + _SHARES * ghost * pull])
    canvas.keep_clear(along)

    canvas.segments(clip(np.eye(3)[:2], canvas.box), canvas.colours.rule, 1)
    if len(scene.explanation.update.plane_classes) == 1:
        _draw_facing_line(canvas, old + scene.share(Phase.SWING) * (new - old))
    if towards is not None:
        _draw_sample(canvas, scene, towards)
    has_moved = pull.any() or (pulled != new).any()
    tips: dict[Term, tuple[np.ndarray, np.ndarray]] = {
        "new": (ORIGIN, new if scene.share(Phase.PULL) == 1 and has_moved else ORIGIN),
        "old": (ORIGIN, old),
        "pull": (kept, kept + scene.share(Phase.PULL) * ghost * pull),
    }
    names = {"old": "old w", "new": "new w", "pull": f"pull (enlarged ×{ghost:,.0f})"}
    if ghost == 1:
        names["pull"] = "pull"
    if not pull.any():
        names["old"] = "w: no pull" if scene.share(Phase.PULL) else "w"
    shafts = {term: QLineF(*map(canvas.place, ends)) for term, ends in tips.items()}
    # The new w is broad and pale, so that it shows even where the others lie along it.
    opacities = {"new": 0.55, "old": 1, "pull": 0.6 if ghost > 1 else 1}
    for term, shaft in shafts.items():
        width = scene.width(term) + (2 if term == "new" else 0)
        canvas.arrow(shaft.p1(), shaft.p2(), faded(colour_of(term), opacities[term]), width)
    for term, shaft in shafts.items():
        if shaft.length() > 1:
            canvas.name(shaft.pointAt(0.6), names[term], colour_of(term))
    shrink = QLineF(canvas.place(pulled), canvas.place(new))
    if scene.share(Phase.PULL) == 1 and shrink.length() > em() / 2:
        canvas.arrow(shrink.p1(), shrink.p2(), canvas.colours.ink, 1.2)
        canvas.name(shrink.center(), "L1", canvas.colours.ink)
    if not old.any():
        canvas.dot(ORIGIN, colour_of("old"), 3.5)
        canvas.name(canvas.place(ORIGIN), "old w = 0", colour_of("old"))
    return shafts


def _coordinates_round(corners: np.ndarray, reach: float, area: QRectF) -> Coordinates:
    """With one scale for both axes, so that angles are true."""
    low, high = corners.min(axis=0), corners.max(axis=0)
    size = np.array([area.width(), area.height()])
    room = np.maximum(size - [5 * em(), 3.5 * em()], 1)
    half = size / 2 * max(*((high - low) / room), reach / room.max())
    (left, bottom), (right, top) = (low + high) / 2 - half, (low + high) / 2 + half
    return Coordinates(Box(left, right, bottom, top), area)


def _draw_sample(canvas: Canvas, scene: StepScene, place: np.ndarray) -> None:
    tip = place * scene.share(Phase.PICK)
    canvas.segments(np.array([ORIGIN, tip]), colour_of("pull"), 1, dashed=True)
    draw_marker(canvas.painter, canvas.place(tip), scene.class_id, 5 * canvas.zoom)
    canvas.keep_clear(_SHARES * place)
    if scene.share(Phase.PICK) == 1:
        canvas.name(canvas.place(tip) + QPointF(2, 0), "the point", canvas.colours.ink)


def _draw_facing_line(canvas: Canvas, w: np.ndarray) -> None:
    """The way that the boundary runs, which is always at right angles to w."""
    (ends,) = clip(np.array([[*w, 0.0]]), canvas.box)
    if not np.isnan(ends).any():
        colour = faded(canvas.colours.ink, 0.55)
        canvas.segments(ends, colour, 1.2)
        canvas.label_along(ends, -w / canvas.coordinates.scale, "the line's direction", colour)

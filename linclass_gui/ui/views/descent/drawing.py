"""What is drawn on a map of the loss: contours, paths, the optimum and gradients."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from linclass_gui.analysis.landscape import Landscape, Surface, along
from linclass_gui.base.numerals import operand, point, short
from linclass_gui.core.update import Update
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.legend import LineStyle
from linclass_gui.ui.theme import em, faded

MOST_DOTS = 100  # Later steps are thinned, so dots would no longer count them.
_STAR = np.resize([1, 0.42], 10) * np.exp(1j * np.pi * (0.5 + np.arange(10) / 5))


class Walk(NamedTuple):
    """One run's path up to its present step."""

    places: np.ndarray  # (n, 2)
    style: LineStyle
    name: str  # empty for a run that is not compared
    name_at: np.ndarray


def draw_surface(canvas: Canvas, surface: Surface) -> None:
    """The ground is darker where the loss is higher."""
    colours, heights = canvas.colours, surface.heights
    if heights.ndim == 1:
        across = np.linspace(surface.box.left, surface.box.right, len(heights))
        canvas.path(np.column_stack([across, heights]), colours.muted, 2)
        return
    paper, tint = (np.array(QColor(each).getRgb())[:3] for each in (colours.paper, colours.accent))
    mixed = paper + (tint - paper) * 0.3 * heights[..., None] ** 1.5
    pixels = mixed.round() @ [0x10000, 0x100, 1] + 0xFF000000
    canvas.picture(pixels.astype(np.uint32), surface.box)
    canvas.paths(surface.contours, faded(colours.muted, 0.45), 0.8)


def draw_walks(canvas: Canvas, walks: list[Walk]) -> None:
    for places, style, _, _ in walks:
        if len(places) > MOST_DOTS:
            canvas.trace(places, *style)
        else:
            canvas.use_dashes(style.colour, style.width, style.dashes)
            canvas.stroke([places])
            for place in places:
                canvas.dot(place, style.colour, 2.4)
        canvas.rings(places[-1:], style.colour, 6, 2.2)
        # Labels keep off the lines between the steps too, but may stand by the start.
        way = np.vstack([*along(places[:20]), places[20::2]])
        by_start = canvas.coordinates.near(way, canvas.coordinates.to_pixels(places[0]), em())
        canvas.keep_clear(np.delete(way, by_start, axis=0))


def name_walks(canvas: Canvas, walks: list[Walk]) -> None:
    for start in np.unique([walk.places[0].round(9) for walk in walks], axis=0):
        if canvas.box.contains(start):
            canvas.name(canvas.place(start), "start", canvas.colours.ink)
    for walk in walks:
        if walk.name:
            canvas.label(canvas.place(walk.name_at), walk.name, walk.style.colour)


def draw_optimum(canvas: Canvas, place: np.ndarray, loss: float) -> None:
    if canvas.box.contains(place):
        corners = 0.8 * em() * np.column_stack([_STAR.real, -_STAR.imag])
        canvas.shade(place + corners / canvas.coordinates.scale, canvas.colours.ink)
        canvas.keep_clear(place[None])
        canvas.label(canvas.place(place), f"least loss {operand(round(loss, 12))}")


def draw_gradients(
    canvas: Canvas, landscape: Landscape, update: Update | None, with_batch: bool
) -> None:
    """Where the last step began: the whole set's gradient, and that of the step's own samples.

    The longer arrow has a set length, so each is labelled with its numbers. They shrink only
    once the ground is far flatter than it was at the start.
    """
    learner, colours = landscape.learner, canvas.colours
    model = update.old_model if update else landscape.run.model
    if not canvas.box.contains(place := landscape.place(model)):
        return
    arrows = [("gradient", landscape.gradient(learner.start_from(model)), colours.ink)]
    if update and with_batch and len(update.rows) < len(learner.examples.training_rows):
        whose = "sample’s gradient" if len(update.rows) == 1 else "batch’s gradient"
        arrows.append((whose, landscape.gradient_of(update), colours.update))
    longest = max(float(np.hypot(*gradient)) for _, gradient, _ in arrows)
    if not 1e-9 < longest < np.inf:
        return
    at_start = landscape.gradient(learner.start_from(landscape.run.segment.start))
    tail, full = canvas.place(place), max(longest, 0.1 * float(np.hypot(*at_start)))
    if longest < 0.01 * full:
        canvas.name(tail, "gradient ≈ 0", colours.ink)
        return
    for name, gradient, colour in arrows:
        tip = tail + QPointF(gradient[0], -gradient[1]) * (5 * em() / full)
        canvas.arrow(tail, tip, colour, 2)
        shaft = np.linspace(tail.toTuple(), tip.toTuple(), 4, endpoint=False)
        canvas.keep_clear(canvas.coordinates.to_data(shaft))
        numbers = short(gradient[0], 3) if landscape.is_curve else point(gradient, 3)
        canvas.name(tip, f"{name} {numbers}", colour)

"""The units of a network's first layer, each of which is a line of its own in the plane."""

import numpy as np
from PySide6.QtGui import QColor

from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.theme import faded
from linclass_gui.ui.views.plane.scene import Scene

MOST_NAMED, MOST_DRAWN = 4, 32


def draw_units(canvas: Canvas, scene: Scene) -> None:
    """A few are all named. Many are faint, except for the chosen one."""
    names, colour = scene.snapshot.run.learner.stage_names[1], QColor(canvas.colours.unit)
    chosen = scene.unit.place if scene.unit and scene.unit.layer == 0 else None
    if len(names) > MOST_DRAWN and chosen is None:
        return
    lines = scene.sliced.unit_lines(canvas.box)
    if MOST_NAMED < len(names) <= MOST_DRAWN:
        canvas.paths([path for paths in lines for path in paths], faded(colour, 0.35), 0.8)
    if chosen is not None or len(names) <= MOST_NAMED:
        canvas.keep_clear(scene.places)
    for unit, paths in enumerate(lines):
        if unit == chosen or len(names) <= MOST_NAMED:
            canvas.paths(paths, colour, 2.4 if unit == chosen else 1.2, dashed=True)
            if len(paths) and not np.isnan(path := paths[0]).any():
                # Each name stands at another place along its line, as lines may run together.
                place = path[0] + (0.08 + 0.06 * (unit % 4)) * (path[1] - path[0])
                canvas.name(canvas.place(place), names[unit], colour)

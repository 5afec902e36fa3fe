"""The marks on a plot, as a key or a legend shows them."""

from PySide6.QtCore import QPointF

from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.markers import draw_marker
from linclass_gui.ui.theme import em

TEST, WRONG, SAMPLE, BEFORE = "test point", "wrong side", "this step", "line before"


def draw_mark(canvas: Canvas, mark: int | str, middle: QPointF) -> None:
    """`mark` is a class's id, or one of the four meanings above."""
    painter, colours = canvas.painter, canvas.colours
    if isinstance(mark, int):
        draw_marker(painter, middle, mark, em() / 2.6)
    elif mark == BEFORE:
        canvas.use_pen(colours.muted, 1.2, dashed=True)
        painter.drawLine(middle - QPointF(0.6 * em(), 0), middle + QPointF(0.6 * em(), 0))
    else:
        rings = {
            TEST: (colours.muted, 1.5, 0.3),
            WRONG: (colours.wrong, 1.1, 0.5),
            SAMPLE: (colours.update, 2, 0.5),
        }
        colour, width, radius = rings[mark]
        canvas.use_pen(colour, width)
        painter.drawEllipse(middle, radius * em(), radius * em())

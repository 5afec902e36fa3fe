"""Share out the room between the compared runs, and title each one's cell."""

import math

from PySide6.QtCore import QRectF

from linclass_gui.session.frames import Frame
from linclass_gui.session.run_names import run_names
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.chart import draw_run_name
from linclass_gui.ui.theme import em


def cells_in(room: QRectF, count: int, title_height: float) -> list[QRectF]:
    """In the grid that makes them largest, each with room for a title above it."""

    def size(columns: int) -> tuple[float, float]:
        return (room.width() + em()) / columns, room.height() / math.ceil(count / columns)

    full_grids = [n for n in range(1, count + 1) if count % n == 0 or (count, n) == (5, 3)]
    columns = max(full_grids, key=lambda n: min(size(n)[0] / 1.1, size(n)[1] - title_height))
    width, height = size(columns)
    return [
        QRectF(
            room.left() + index % columns * width,
            room.top() + index // columns * height + title_height,
            max(1.0, width - em()),
            max(1.0, height - title_height),
        )
        for index in range(count)
    ]


def draw_titles(canvases: list[Canvas], frame: Frame) -> None:
    """Name each run above its cell, or all in a row above a lone cell. Say if one has stopped."""
    names = run_names(frame.experiment)
    for index, (name, snapshot) in enumerate(zip(names, frame.snapshots, strict=True)):
        canvas = canvases[min(index, len(canvases) - 1)]
        area, line = canvas.coordinates.area, canvas.painter.fontMetrics().height() + 4
        title = QRectF(area.left(), area.top() - line, area.width(), line)
        if len(canvases) == 1:
            title.setWidth(area.width() / len(names))
            title.translate(index * title.width(), 0)
        draw_run_name(canvas, index, name, title)
        whose = f"{name}: " if len(canvases) == 1 else ""
        if snapshot.stop == "diverged":
            text = f"{whose}diverged at step {snapshot.run.steps + 1:,}"
            canvas.label(area.topLeft(), text, canvas.colours.wrong)
        elif snapshot.run.learner.reason_disabled:
            canvas.label(
                area.topLeft(), whose + snapshot.run.learner.reason_disabled, canvas.colours.wrong
            )

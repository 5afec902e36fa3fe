"""Where each unit and link of a network's diagram lies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from linclass_gui.ui.theme import em

LARGEST, SMALLEST = 4.4, 1.15  # of a tile, in ems
NAME = 1.3  # the height of a name, in ems


@dataclass(frozen=True, eq=False)
class Column:
    """One stage: the inputs, a hidden layer or the scores."""

    count: int  # of its units, which may be more than are shown
    places: np.ndarray  # of those that are shown
    middles: np.ndarray  # of their tiles, (shown, 2)
    side: float
    has_names: bool

    @classmethod
    def of(cls, count: int, chosen: int, room: QRectF) -> "Column":
        """Too many are shown a page at a time: the page with the `chosen` one."""
        height, name = room.height(), NAME * em()
        shown = count
        if count * SMALLEST * em() > height:
            height -= name  # for the number of the rest
            shown = max(1, int(height / (1.8 * em())))
        first = min(chosen // shown * shown, count - shown)
        pitch = height / shown
        has_names = pitch - name >= 1.6 * em()
        side = min(LARGEST * em(), room.width(), pitch - (name + 2 if has_names else 2))
        y = room.top() + (np.arange(shown) + 0.5) * pitch - (name / 2 if has_names else 0)
        middles = np.column_stack([np.full(shown, room.center().x()), y])
        return cls(count, np.arange(first, first + shown), middles, side, has_names)

    def tile(self, row: int) -> QRectF:
        x, y = self.middles[row] - self.side / 2
        return QRectF(x, y, self.side, self.side)


def columns_in(area: QRectF, counts: Sequence[int], chosen: Sequence[int]) -> list[Column]:
    width = min(LARGEST * em(), 0.6 * area.width() / len(counts))
    lefts = np.linspace(area.left() + 2, area.right() - width - 2, len(counts))
    return [
        Column.of(count, place, QRectF(left, area.top(), width, area.height()))
        for count, place, left in zip(counts, chosen, lefts, strict=True)
    ]


def links_between(source: Column, target: Column) -> np.ndarray:
    """The ends of every link, (target's rows, source's rows, 2, 2)."""
    starts = source.middles + np.array([source.side / 2, 0])
    ends = target.middles - np.array([target.side / 2, 0])
    return np.stack(np.broadcast_arrays(starts[None], ends[:, None]), axis=2)


def part_at(columns: list[Column], at: QPointF) -> tuple[int, int, int | None] | None:
    """The stage and place of the unit at a pixel or, for a link into it, also its source."""
    for stage, column in enumerate(columns):
        for row, place in enumerate(column.places.tolist()):
            if column.tile(row).adjusted(-1, -1, 1, 1).contains(at):
                return stage, place, None
    for stage in range(1, len(columns)):
        source, target = columns[stage - 1 : stage + 1]
        ends = links_between(source, target)
        (left, right), heights = ends[0, 0, :, 0], ends[:, :, :, 1]
        if left < at.x() < right:
            rise = heights[:, :, 1] - heights[:, :, 0]
            above = heights[:, :, 0] + rise * (at.x() - left) / (right - left) - at.y()
            gaps = np.abs(above) * (right - left) / np.hypot(right - left, rise)
            row, source_row = np.unravel_index(gaps.argmin(), gaps.shape)
            if gaps.min() < 0.6 * em():
                return stage, int(target.places[row]), int(source.places[source_row])
    return None

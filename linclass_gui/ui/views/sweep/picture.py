"""A sweep's result: a score with its spread for one setting, and a heat map for two."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF

from linclass_gui.analysis.sweep import Sweep
from linclass_gui.base.numerals import short
from linclass_gui.core.geometry import Box
from linclass_gui.session.run_names import VARIABLES, value_name
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.axes import draw_grid, draw_numbers, round_ticks, upright
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.drawing.chart import DOTS, Trace, draw_legend
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, faded, scheme
from linclass_gui.ui.views.sweep.summary import MEASURES, Summary, held_out_measure
from linclass_gui.ui.widgets.observer import SessionWidget


class SweepPicture(SessionWidget):
    """Values are evenly spaced along their axis, whatever they are."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("The sweep's scores")
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._hovered: tuple[int, ...] | None = None
        self.comparer.swept.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        self._hovered = None
        self.update()

    def coordinates(self, sweep: Sweep) -> Coordinates:
        line, counts = (
            self.fontMetrics().height(),
            [len(values) for values in sweep.plan.vary.values()],
        )
        widest = max(
            self.fontMetrics().horizontalAdvance(text)
            for text in ["100.0%", *_names(sweep, -1).values()]
        )
        left = 2 * em() + (widest if len(counts) == 2 else 3.4 * em())
        area = QRectF(self.rect()).adjusted(left, line + 8, -em(), -2 * line - 12)
        if len(counts) == 2:
            return Coordinates(Box(-0.5, counts[0] - 0.5, -0.5, counts[1] - 0.5), area)
        values = np.concatenate([sweep.scores(name).ravel() for name in _charted(sweep)])
        values = values[np.isfinite(values)]
        low, high = (values.min(), values.max()) if len(values) else (0, 1)
        room = 0.08 * (high - low) or 0.02
        return Coordinates(Box(-0.5, counts[0] - 0.5, low - room, high + room), area)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        if (sweep := self.comparer.sweep) is None:
            return
        with QPainter(self) as painter:
            canvas = Canvas(painter, self.coordinates(sweep))
            titles = [
                VARIABLES[name].title if name in VARIABLES else name for name in sweep.plan.vary
            ]
            if len(titles) == 2:
                self._draw_map(canvas, sweep)
            else:
                self._draw_curves(canvas, sweep)
                titles.append("loss" if held_out_measure(sweep) == "loss" else "accuracy")
            self._draw_titles(canvas, *titles)

    def _draw_curves(self, canvas: Canvas, sweep: Sweep) -> None:
        box, area, colours = canvas.box, canvas.coordinates.area, canvas.colours
        up = round_ticks(box.bottom, box.top, area.height() / (4 * em()))
        if held_out_measure(sweep) != "loss":
            up = {share: f"{short(100 * share, 4)}%" for share in up if 0 <= share <= 1 + 1e-9}
        draw_grid(canvas, {box.left: ""}, up, colours.rule)
        draw_numbers(canvas, self._thinned(_names(sweep, 0), area.width()), up)
        traces = []
        for name in reversed(_charted(sweep)):
            summary, is_main = Summary.of(sweep, name), name == held_out_measure(sweep)
            places, colour = (
                np.arange(len(summary.mean)),
                QColor(colours.accent if is_main else colours.muted),
            )
            traces.append(
                Trace(
                    MEASURES[name],
                    places,
                    summary.mean,
                    colour,
                    () if name in ("accuracy", "loss") else DOTS,
                )
            )
            _draw_band(canvas, summary, faded(colour, 0.15))
            canvas.trace(np.column_stack([places, summary.mean]), colour, 2.4, traces[-1].dashes)
        draw_legend(canvas, traces, QRectF(area.left(), 0, area.width(), area.top() - 6))
        for place, mean in enumerate(summary.mean.tolist()):
            spot = np.array([place, box.bottom if np.isnan(mean) else mean])
            if summary.diverged[place]:
                canvas.name(canvas.place(spot), "diverged", colours.wrong)
            canvas.dot(spot, colours.wrong if summary.diverged[place] else colours.accent, 4)
            if (place,) in (sweep.best, self._hovered) and not np.isnan(mean):
                canvas.rings(spot[None], colours.ink, 9, 2 if (place,) == sweep.best else 1)
                word = "best: " if (place,) == sweep.best else ""
                canvas.keep_clear(np.column_stack([places, np.nan_to_num(summary.mean)]))
                canvas.label(canvas.place(spot), word + summary.text(mean))

    def _draw_map(self, canvas: Canvas, sweep: Sweep) -> None:
        painter, area, colours = canvas.painter, canvas.coordinates.area, canvas.colours
        summary = Summary.of(sweep, held_out_measure(sweep))
        up = _names(sweep, 1)
        up = dict(list(up.items())[:: int(len(up) * 1.4 * em() / area.height()) + 1])
        draw_numbers(canvas, self._thinned(_names(sweep, 0), area.width()), up)
        painter.drawText(
            QPointF(area.left(), area.top() - 8),
            f"Mean {MEASURES[summary.measure]} score: stronger colour is better",
        )
        for place in np.ndindex(summary.mean.shape):
            cell = QRectF(
                canvas.place(np.add(place, [-0.5, 0.5])), canvas.place(np.add(place, [0.5, -0.5]))
            )
            cell, strength = cell.adjusted(1, 1, -1, -1), summary.merit[place]
            text = (
                "diverged" if summary.diverged[place] else summary.text(float(summary.mean[place]))
            )
            painter.fillRect(cell, faded(colours.accent, 0.06 + 0.6 * strength))
            painter.setPen(QColor(colours.wrong if summary.diverged[place] else colours.ink))
            if self.fontMetrics().horizontalAdvance(text) < cell.width() and cell.height() > em():
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)
            if place in (sweep.best, self._hovered):
                canvas.use_pen(colours.ink, 2.5 if place == sweep.best else 1)
                painter.drawRect(cell)

    def _thinned(self, names: dict[float, str], room: float) -> dict[float, str]:
        """As many of an axis's names as fit side by side."""
        widest = max(map(self.fontMetrics().horizontalAdvance, names.values())) + em()
        return dict(list(names.items())[:: int(len(names) * widest / room) + 1])

    def _draw_titles(self, canvas: Canvas, across: str, up: str) -> None:
        painter, area, line = canvas.painter, canvas.coordinates.area, self.fontMetrics().height()
        painter.setPen(QColor(scheme().ink))
        painter.drawText(
            QRectF(area.left(), self.height() - line - 2, area.width(), line),
            Qt.AlignmentFlag.AlignCenter,
            across,
        )
        with upright(painter, QRectF(0, area.top(), line, area.height())) as box:
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, up)

    def _place_at(self, position: QPointF) -> tuple[int, ...] | None:
        if (sweep := self.comparer.sweep) is None or not self.coordinates(sweep).area.contains(
            position
        ):
            return None
        spot = self.coordinates(sweep).to_data(np.array(position.toTuple()))
        pairs = zip(spot, sweep.plan.vary.values(), strict=False)
        return tuple(int(np.clip(round(value), 0, len(values) - 1)) for value, values in pairs)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hovered = self._place_at(event.position())
        self.update()

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (
            place := self._place_at(event.position())
        ):
            self.comparer.open_swept(place)


def _names(sweep: Sweep, axis: int) -> dict[float, str]:
    name, values = list(sweep.plan.vary.items())[axis]
    return {place: value_name(name, value) for place, value in enumerate(values)}


def _charted(sweep: Sweep) -> list[str]:
    """The measure that matters first, then training accuracy beside it."""
    main = held_out_measure(sweep)
    return [main] if main in ("loss", "accuracy") else [main, "accuracy"]


def _draw_band(canvas: Canvas, summary: Summary, colour: QColor) -> None:
    known = np.flatnonzero(np.isfinite(summary.mean)).tolist()
    edge = [(n, summary.low[n]) for n in known] + [(n, summary.high[n]) for n in reversed(known)]
    canvas.painter.setPen(Qt.PenStyle.NoPen)
    canvas.painter.setBrush(colour)
    canvas.painter.drawPolygon(QPolygonF([canvas.place(np.array(each)) for each in edge]))

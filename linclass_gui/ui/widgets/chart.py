"""The chart of loss or accuracy, which is also the timeline: drag along it to reach any step."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent

from linclass_gui.base.numerals import counted, operand, percent
from linclass_gui.core.geometry import Box
from linclass_gui.core.metrics import is_large
from linclass_gui.runs.curve import Curve
from linclass_gui.runs.run import Run
from linclass_gui.session.run_names import run_names
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.axes import draw_grid, draw_numbers, round_ticks
from linclass_gui.ui.drawing.canvas import Backdrop, Canvas, Coordinates
from linclass_gui.ui.drawing.chart import DOTS, Scale, Trace, draw_legend
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import RUN_DASHES, em, faded, run_colour, scheme
from linclass_gui.ui.widgets.axis_title import AxisTitle
from linclass_gui.ui.widgets.observer import Observer


def measure_name(runs: Sequence[Run], track: str) -> str:
    """What the chart shows: "loss", "accuracy" or "mistakes"."""
    if not any(run.learner.classifies for run in runs):
        return "loss"
    if track == "accuracy":
        return "accuracy"
    # Two rules' losses cannot be compared, and the perceptron's is smallest at w = 0.
    rule, *others = {run.learner.rule for run in runs}
    return "loss" if rule.loss and not rule.mistakes_only and not others else "mistakes"


def measures(curve: Curve, name: str, confidence: str) -> np.ndarray:
    """The training and the test figures, (2, steps)."""
    values = curve.values("loss" if name == "loss" else confidence)
    return 1 - values if name == "mistakes" else values


class Chart(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.preferences.changed)
        self.setAccessibleName("Chart")
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        tip = "What to chart. The loss measures how wrong the model is: training tries to lower it."
        self.title = AxisTitle("Chart's measure", tip, self._choose, upright=True)
        self.title.setParent(self)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._axes, self._is_for_export = Backdrop(), False
        self._stands_alone = False
        self._hovered: int | None = None
        self._marked: int | None = None  # the measured step nearest to the pointer
        self._caption, self._traces, self._scale = "", list[Trace](), Scale(0, 1)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 7 * em())

    @property
    def area(self) -> QRectF:
        line = self.fontMetrics().height()
        return QRectF(self.rect()).adjusted(5.4 * em(), line + 8, -2 * em(), -line - 6)

    @property
    def _runs(self) -> Sequence[Run]:
        return (
            self.document.experiment.runs if self.document.shows_all_runs else [self.document.run]
        )

    @property
    def _shows_numbers(self) -> bool:
        return self._is_for_export or self.session.shows_maths

    def refresh(self) -> None:
        track, curve = self.document.view.track, self.document.snapshot.curve
        name, step = measure_name(self._runs, track), self.document.run.steps
        self._present_title(track)
        wanted = step if self._hovered is None else self._hovered
        index = int(np.abs(curve.steps - wanted).argmin()) if len(curve.steps) else None
        self._marked = None if self._hovered is None or index is None else int(curve.steps[index])
        self._caption = self._where(step if self._marked is None else self._marked)
        if self.document.shows_all_runs:
            self._traces = self._traces_of_runs(name)
            if name == track == "loss":
                self._cut_off_peaks()
        else:
            in_numbers = self._shows_numbers or self._hovered is not None
            self._traces = self._traces_of_one_run(name, index if in_numbers else None)
        self._scale = Scale.holding(self._traces, name != "loss", track == "loss-log-scale")
        self.setAccessibleDescription(", ".join([self._caption, *(t.title for t in self._traces)]))
        self.update()

    def _traces_of_one_run(self, name: str, index: int | None) -> list[Trace]:
        """With an `index` into the curve, each title gives its value there."""
        run, curve = self.document.run, self.document.snapshot.curve
        accent, ink = QColor(scheme().accent), QColor(scheme().ink)

        def titled(title: str, values: np.ndarray) -> str:
            if index is None or math.isnan(values[index]):
                return title
            return (
                f"{title} {operand(values[index], 4) if name == 'loss' else percent(values[index])}"
            )

        training, test = measures(curve, name, run.confidence)
        traces = [Trace(titled("training", training), curve.steps, training, accent)]
        if len(run.examples.test_rows):
            traces.append(Trace(titled("test", test), curve.steps, test, ink, DOTS, 1.8))
        if len((earlier := run.earlier.between(0, run.planned_steps + 1)).steps):
            values = measures(earlier, name, run.confidence)[0]
            traces.append(Trace("earlier", earlier.steps, values, faded(scheme().muted, 0.5)))
        return traces

    def _traces_of_runs(self, name: str) -> list[Trace]:
        """Each run's training curve, placed by the samples that it has seen."""
        leader, traces = self.document.run, []
        names = run_names(self.document.experiment)
        for index, snapshot in enumerate(self.document.frame.snapshots):
            curve, run = snapshot.curve, snapshot.run
            places = curve.steps * run.samples_per_step / leader.samples_per_step
            values = measures(curve, name, run.confidence)[0]
            shown = places <= leader.planned_steps
            style = run_colour(index), RUN_DASHES[index], 2 if self._is_for_export else 1.6
            traces.append(Trace(names[index], places[shown], values[shown], *style))
        return traces

    def _cut_off_peaks(self) -> None:
        """One wild run would flatten all the others. The log scale shows it whole."""
        ceiling = 4 * np.nanmax(
            [0, *(trace.values[0] for trace in self._traces if len(trace.values))]
        )
        if ceiling and any((trace.values > ceiling).any() for trace in self._traces):
            self._traces = [t._replace(values=np.minimum(t.values, ceiling)) for t in self._traces]
            self._caption += ". Peaks are cut off"

    def _where(self, step: int) -> str:
        run = self.document.run
        finished, place = run.position(step)
        epoch = f"epoch {finished + bool(place):,} of {run.planned_epochs:,}"
        text = f"Step {step:,} of {run.planned_steps:,}"
        if self.document.shows_all_runs:
            text = f"Training: {counted(run.samples_by(step), 'sample')} seen"
        if (self._shows_numbers or self.document.shows_all_runs) and self.width() > 40 * em():
            text += f", {epoch}"
        name = measure_name(self._runs, self.document.view.track)
        if name != "loss" and any(each.model.cut for each in self._runs):
            text += f"; {name} at threshold 0.5"
        return f"{text} (on a sample)" if is_large(run.examples) else text

    def _present_title(self, track: str) -> None:
        name = measure_name(self._runs, "loss")
        titles = {"loss": name, "loss-log-scale": f"{name}, log scale"}
        if self.document.run.learner.classifies:
            titles["accuracy"] = "accuracy"
        self.title.present(titles, track if track in titles else "loss")
        self.title.centre_on(QPoint(em(), self.height() // 2), self.height())

    def prepare_for_export(self, stands_alone: bool = False) -> None:
        """A figure is drawn afresh at its own resolution, and has no chooser and no cursor."""
        self._is_for_export = self.title.is_plain = True
        self._stands_alone = stands_alone

    def _choose(self, track: str) -> None:
        self.document.change_view(track=track)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _draw_axes(self, canvas: Canvas, room_for_caption: int) -> None:
        run, area = self.document.run, canvas.coordinates.area
        epochs = round_ticks(
            0, run.planned_epochs, min(run.planned_epochs, area.width() / 6 / em())
        )
        across: dict[float, str] = {run.step_after(round(n)): f"{round(n):,}" for n in epochs}
        up = self._scale.ticks(area.height() / 2 / em())
        draw_grid(canvas, {0: ""}, up, canvas.colours.rule)
        draw_numbers(canvas, across, up)
        baseline = area.bottom() + self.fontMetrics().ascent() + 6
        canvas.painter.drawText(QPointF(area.left() - 4 * em(), baseline), "epoch")
        if self._stands_alone or not self.document.shows_all_runs:  # Else a table is the legend.
            room = QRectF(area.left(), 0, area.width(), area.top() - 8)
            draw_legend(canvas, self._traces, room.adjusted(room_for_caption, 0, 0, 0))

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        run, area, scale = self.document.run, self.area, self._scale
        box = Box(0, max(1, run.planned_steps), scale.low, scale.high)
        taken = (self.fontMetrics().horizontalAdvance(self._caption) // em() + 2) * em()
        titles = [trace.title for trace in self._traces]
        key = (
            None
            if self._is_for_export
            else (box, run.planned_epochs, run.step_after(1), scale, titles, taken)
        )
        with QPainter(self) as painter:
            canvas = Canvas(painter, Coordinates(box, area))
            colours = canvas.colours
            painter.fillRect(self.rect(), QColor(colours.paper))
            self._axes.draw(
                canvas, self.size(), key, partial(self._draw_axes, room_for_caption=taken)
            )
            painter.setPen(QColor(colours.muted))
            painter.drawText(QPointF(area.left(), self.fontMetrics().ascent()), self._caption)
            for trace in reversed(self._traces):
                trace.draw(canvas, scale)
            if not self._is_for_export or run.steps < run.planned_steps:
                self._draw_cursors(canvas)

    def _draw_cursors(self, canvas: Canvas) -> None:
        box, colours, now = canvas.box, canvas.colours, self.document.run.steps
        for step, ink, width in ((self._marked, colours.muted, 1), (now, colours.ink, 2)):
            if step is not None:
                canvas.segments(np.array([[step, box.bottom], [step, box.top]]), ink, width)
        canvas.dot(np.array([now, box.bottom]), colours.ink, 4)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = min(1, max(0, (event.position().x() - self.area.left()) / self.area.width()))
        step = round(share * self.document.run.planned_steps)
        scrubbing = event.buttons() & Qt.MouseButton.LeftButton
        self._hovered = None if scrubbing else step
        if scrubbing:
            self.session.player.seek(step)
        self.refresh()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.refresh()

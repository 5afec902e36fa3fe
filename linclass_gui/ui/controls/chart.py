"""The chart of loss or accuracy, which is also the timeline: drag along it to reach any step."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent

from linclass_gui.learning.geometry import Box
from linclass_gui.learning.metrics import is_large
from linclass_gui.learning.replay.curve import Curve
from linclass_gui.learning.replay.run import Run
from linclass_gui.numerals import operand, percent
from linclass_gui.ui.drawing.axes import draw_grid, draw_numbers, round_ticks
from linclass_gui.ui.drawing.canvas import Canvas, Frame
from linclass_gui.ui.drawing.chart import Scale, Trace, draw_legend
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.theme import em, faded, scheme
from linclass_gui.ui.widgets.axis_title import AxisTitle
from linclass_gui.ui.widgets.follower import Follower


def measure_name(run: Run, track: str) -> str:
    """What the chart shows: "loss", "accuracy" or "mistakes"."""
    # The perceptron's loss is smallest at w = 0, so it says nothing about learning.
    has_loss = run.learner.rule.loss and not run.learner.rule.mistakes_only
    if not run.learner.classifies:
        return "loss"
    if track == "accuracy":
        return "accuracy"
    return "loss" if has_loss else "mistakes"


def measures(curve: Curve, name: str, confidence: str) -> np.ndarray:
    """The training and the test figures, (2, steps)."""
    values = curve.values("loss" if name == "loss" else confidence)
    return 1 - values if name == "mistakes" else values


class Chart(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.preferences.changed)
        self.setAccessibleName("Chart")
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        tip = "What to chart. The loss measures how wrong the model is: training tries to lower it."
        self.title = AxisTitle("Chart's measure", tip, self._choose, upright=True)
        self.title.setParent(self)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._drawn: tuple[object, QPixmap] = None, QPixmap()
        self._hovered: int | None = None
        self._marked: int | None = None  # the measured step nearest to the pointer
        self._caption, self._traces, self._scale = "", list[Trace](), Scale(0, 1)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 7 * em())

    @property
    def area(self) -> QRectF:
        line = self.fontMetrics().height()
        return QRectF(self.rect()).adjusted(5.4 * em(), line + 8, -em(), -line - 6)

    def refresh(self) -> None:
        run, curve, track = (
            self.document.run,
            self.document.snapshot.curve,
            self.document.view.track,
        )
        self._present_title(run, track)
        name, step = measure_name(run, track), run.steps
        training, test = measures(curve, name, run.confidence)
        wanted = step if self._hovered is None else self._hovered
        index = int(np.abs(curve.steps - wanted).argmin()) if len(training) else None
        self._marked = None if self._hovered is None or index is None else int(curve.steps[index])
        self._caption = self._where(run, step if self._marked is None else self._marked)

        def titled(title: str, values: np.ndarray) -> str:
            in_numbers = self.session.shows_maths or self._hovered is not None
            if not in_numbers or index is None or math.isnan(values[index]):
                return title
            return (
                f"{title} {operand(values[index], 4) if name == 'loss' else percent(values[index])}"
            )

        earlier, accent = run.earlier.between(0, run.planned_steps + 1), QColor(scheme().accent)
        self._traces = [Trace(titled("training", training), curve.steps, training, accent)]
        if len(run.examples.test_rows):
            self._traces.append(Trace(titled("test", test), curve.steps, test, accent, dotted=True))
        if len(earlier.steps):
            values = measures(earlier, name, run.confidence)[0]
            self._traces.append(Trace("earlier", earlier.steps, values, faded(scheme().muted, 0.5)))
        self._scale = Scale.holding(self._traces, name != "loss", track == "loss-log-scale")
        self.setAccessibleDescription(", ".join([self._caption, *(t.title for t in self._traces)]))
        self.update()

    def _where(self, run: Run, step: int) -> str:
        text = f"Step {step:,} of {run.planned_steps:,}"
        if self.session.shows_maths and self.width() > 50 * em():
            finished, place = run.position(step)
            text += f", epoch {finished + bool(place):,} of {run.planned_epochs:,}"
        if run.model.cut and (name := measure_name(run, self.document.view.track)) != "loss":
            text += f"; {name} at threshold 0.5"
        return f"{text} (on a sample)" if is_large(run.examples) else text

    def _present_title(self, run: Run, track: str) -> None:
        name = measure_name(run, "loss")
        titles = {"loss": name, "loss-log-scale": f"{name}, log scale"}
        if run.learner.classifies:
            titles["accuracy"] = "accuracy"
        self.title.present(titles, track if track in titles else "loss")
        self.title.centre_on(QPoint(em(), self.height() // 2), self.height())

    def _choose(self, track: str) -> None:
        self.document.change_view(track=track)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _backdrop(self, frame: Frame) -> QPixmap:
        """The axes and the legend, which seldom change from one step to the next."""
        run, area = self.document.run, frame.area
        epochs = round_ticks(
            0, run.planned_epochs, min(run.planned_epochs, area.width() / 6 / em())
        )
        across: dict[float, str] = {run.step_after(round(n)): f"{round(n):,}" for n in epochs}
        taken = self.fontMetrics().horizontalAdvance(self._caption) // em() * em() + 2 * em()
        titles, ratio = [trace.title for trace in self._traces], self.devicePixelRatioF()
        key = frame, across, self._scale, titles, taken, ratio, scheme()
        if key != self._drawn[0]:
            picture = QPixmap(self.size() * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(QColor(scheme().paper))
            with QPainter(picture) as painter:
                canvas, up = Canvas(painter, frame), self._scale.ticks(area.height() / 2 / em())
                draw_grid(canvas, {0: ""}, up, canvas.colours.rule)
                draw_numbers(canvas, across, up)
                baseline = area.bottom() + self.fontMetrics().ascent() + 6
                painter.drawText(QPointF(area.left() - 4 * em(), baseline), "epoch")
                room = QRectF(area.left() + taken, 0, area.width() - taken, area.top() - 8)
                draw_legend(canvas, self._traces, room)
            self._drawn = key, picture
        return self._drawn[1]

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        run, area, scale = self.document.run, self.area, self._scale
        box = Box(0, max(1, run.planned_steps), scale.low, scale.high)
        with QPainter(self) as painter:
            canvas = Canvas(painter, Frame(box, area))
            colours = canvas.colours
            painter.drawPixmap(0, 0, self._backdrop(canvas.frame))
            painter.setPen(QColor(colours.muted))
            painter.drawText(QPointF(area.left(), self.fontMetrics().ascent()), self._caption)
            for trace in reversed(self._traces):
                trace.draw(canvas, scale)
            for step, ink, width in ((self._marked, colours.muted, 1), (run.steps, colours.ink, 2)):
                if step is not None:
                    canvas.segments(np.array([[step, box.bottom], [step, box.top]]), ink, width)
            canvas.dot(np.array([run.steps, box.bottom]), colours.ink, 4)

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

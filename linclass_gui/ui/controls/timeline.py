"""A timeline to scrub, whose track is the loss or the accuracy."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from linclass_gui.learning.geometry import Box
from linclass_gui.learning.metrics import is_large
from linclass_gui.learning.replay.curve import Curve
from linclass_gui.learning.replay.run import Run
from linclass_gui.numerals import operand, percent, round_number
from linclass_gui.ui.drawing.canvas import Canvas, Frame
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.theme import em, faded
from linclass_gui.ui.widgets.basics import button, column, row
from linclass_gui.ui.widgets.sheet import Cell, Sheet


def figure_name(run: Run, track: str) -> str:
    # The perceptron's loss is smallest at w = 0, so it says nothing about learning.
    has_loss = run.learner.rule.loss and not run.learner.rule.mistakes_only
    if not run.learner.classifies or (track == "loss" and has_loss):
        return "Loss"
    return "Accuracy" if track == "accuracy" else "Error rate"


def figures(curve: Curve, name: str, confidence: str) -> np.ndarray:
    values = curve.values("loss" if name == "Loss" else confidence)
    return 1 - values if name == "Error rate" else values


class TimelinePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.document = session.document
        self.track = Track(session, self)
        self.name = button(session.actions["track"], "link")
        self.captions = Sheet("Step and loss")
        captions = row(self.name, self.captions)
        captions.setStretch(1, 1)
        self.setLayout(column(captions, self.track, spacing=2))
        self.document.stepped.connect(self.refresh)
        self.document.setup_changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        run, curve, hovered = self.document.run, self.document.snapshot.curve, self.track.hovered
        name = figure_name(run, self.document.view.track)
        self.name.defaultAction().setIconText(f"{name} ⇄")
        step, parts = run.steps, []
        if len(curve.steps):
            index = int(np.abs(curve.steps - (step if hovered is None else hovered)).argmin())
            step = step if hovered is None else int(curve.steps[index])
            values = figures(curve, name, run.confidence)[:, index]
            for form, value in zip(
                ("training {} (solid)", "test {} (dotted)"), values, strict=True
            ):
                if not math.isnan(value):
                    parts.append(
                        form.format(operand(value, 4) if name == "Loss" else percent(value))
                    )
        finished, place = run.position(step)
        epoch = f"epoch {finished + bool(place):,} of {run.planned_epochs:,}"
        where = f"Step {step:,} of {run.planned_steps:,} · {epoch}"
        title = "On a sample: " * bool(parts and is_large(run.examples))
        self.captions.present(
            [[Cell(title + ", ".join(parts), 0, "muted"), Cell(where, 0.62 * len(where), "muted")]]
        )
        self.track.marked = None if hovered is None else step
        self.track.update()


class Track(QWidget):
    def __init__(self, session: Session, panel: TimelinePanel) -> None:
        super().__init__(mouseTracking=True, accessibleName="Timeline")
        self.document, self.player, self._panel = session.document, session.player, panel
        self.hovered: int | None = None
        self.marked: int | None = None  # the measured step nearest to the pointer
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(round(6.5 * em()))

    @property
    def area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(em(), 0, -em(), -self.fontMetrics().height() - 6)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        run, area = self.document.run, self.area
        name = figure_name(run, self.document.view.track)
        curves = self.document.snapshot.curve, run.earlier.between(0, run.planned_steps + 1)
        now, earlier = (figures(curve, name, run.confidence) for curve in curves)
        highest = np.nanmax(np.concatenate([now.ravel(), earlier[0], [0]]))
        top = 1.0 if name == "Accuracy" or not 1e-200 < highest < 1e300 else highest
        frame = Frame(Box(0, max(1, run.planned_steps), -0.06 * top, 1.06 * top), area)
        with QPainter(self) as painter:
            canvas = Canvas(painter, frame)
            colours = canvas.colours
            painter.fillRect(area, QColor(colours.panel))
            self._draw_epochs(canvas, run)
            for steps, values, colour, width, dotted in (
                (curves[1].steps, earlier[0], faded(colours.muted, 0.5), 1.2, False),
                (curves[0].steps, now[1], QColor(colours.accent), 1.2, True),
                (curves[0].steps, now[0], QColor(colours.accent), 1.6, False),
            ):
                canvas.trace(np.column_stack([steps, values]), colour, width, dotted)
            for step, ink, width in ((self.marked, colours.muted, 1), (run.steps, colours.ink, 2)):
                if step is not None:
                    canvas.segments(
                        np.array([step, frame.box.bottom, step, frame.box.top]).reshape(2, 2),
                        ink,
                        width,
                    )
            canvas.dot(np.array([run.steps, frame.box.bottom]), colours.ink, 5)

    def _draw_epochs(self, canvas: Canvas, run: Run) -> None:
        canvas.use_pen(canvas.colours.muted, 1)
        gap = max(1, round(round_number(run.planned_epochs / 4)))
        for epoch in range(0, run.planned_epochs + 1, gap):
            x = canvas.place(np.array([run.step_after(epoch), 0])).x()
            width = self.fontMetrics().horizontalAdvance(
                text := f"{epoch:,}" if epoch else "epoch 0"
            )
            left = max(0, min(x - width / 2, self.width() - width))
            canvas.painter.drawText(QPointF(left, self.height() - 3), text)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = min(1, max(0, (event.position().x() - self.area.left()) / self.area.width()))
        step = round(share * self.document.run.planned_steps)
        scrubbing = event.buttons() & Qt.MouseButton.LeftButton
        self.hovered = None if scrubbing else step
        if scrubbing:
            self.player.seek(step)
        self._panel.refresh()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered = None
        self._panel.refresh()

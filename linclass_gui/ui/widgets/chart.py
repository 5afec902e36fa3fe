"""The chart of loss or accuracy, which is also the timeline, and the table of compared runs."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent

from linclass_gui.analysis.optimum import penalties
from linclass_gui.base.numerals import counted, operand, percent
from linclass_gui.core.geometry import Box
from linclass_gui.data.dataset import SETS, VALIDATION
from linclass_gui.data.names import abridged
from linclass_gui.files.view import measure_name, measures, track_titles
from linclass_gui.runs.metrics import is_large
from linclass_gui.runs.run import Run
from linclass_gui.session.descriptions import axes_in_words, curve_in_words, sentences
from linclass_gui.session.frames import Snapshot
from linclass_gui.session.optima import Optimum
from linclass_gui.session.run_names import run_names
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.axes import ChartScale, draw_grid, round_ticks
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.legend import LegendEntry, LineStyle, draw_entry
from linclass_gui.ui.drawing.plot import FixedPlot
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.speech import Description
from linclass_gui.ui.theme import DOTS, class_colour, em, faded, is_figure, scheme
from linclass_gui.ui.widgets.basics import AxisTitle, column
from linclass_gui.ui.widgets.handles import Handle, Handles
from linclass_gui.ui.widgets.observer import Observer

FIRST_STEPS = (10, 50, 250)  # The axis of a long run ends at each in turn, so that they show.


class Series(NamedTuple):
    """One curve of the chart."""

    title: str
    steps: np.ndarray
    values: np.ndarray
    stroke: LineStyle


class Chart(Observer):
    """Point at it to read the curves, and drag along it to reach any step."""

    def __init__(self, session: Session, has_run_table: bool = True) -> None:
        super().__init__(session, session.preferences.changed, session.optima.changed)
        self.setAccessibleName("Chart")
        self._has_run_table = has_run_table  # which is the legend of compared runs
        self._hovered: int | None = None  # the step under the pointer
        self._marked: int | None = None  # the measured step nearest to that
        self._series, self._scale = list[Series](), ChartScale(0, 1)
        self.plot = plot = FixedPlot("Curves")
        plot.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        plot.set_heading("")
        self._curves = plot.add_layer(self._draw)
        plot.hovered.connect(self._hover)
        plot.pressed.connect(self._seek)
        plot.dragged.connect(self._seek)
        tip = "What to chart. The loss measures how wrong the model is: training tries to lower it."
        self.title = AxisTitle(plot, "left", "Chart's measure", tip, self._choose)
        plot.view_box.sigResized.connect(self._follow)
        self.setLayout(column(plot))
        Description(plot, self._in_words)

    def _in_words(self) -> str:
        curves = (curve_in_words(each.title, each.steps, each.values) for each in self._series)
        return sentences(axes_in_words("the step", self.plot.titles[1]), *curves)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 7 * em())

    @property
    def _runs(self) -> Sequence[Run]:
        document = self.document
        return document.experiment.runs if document.shows_all_runs else [document.run]

    @property
    def _last_step(self) -> int:
        """Where the axis ends. An animation's stays still."""
        run = self.document.run
        early = (last for last in FIRST_STEPS if run.reached <= last < run.planned_steps / 4)
        return run.planned_steps if is_figure() else next(early, run.planned_steps)

    @property
    def _shows_numbers(self) -> bool:
        return is_figure() or self.session.shows_maths

    def refresh(self) -> None:
        document = self.document
        track, steps = document.view.track, document.snapshot.curve.steps
        name = measure_name(self._runs, track)
        wanted = document.run.steps if self._hovered is None else self._hovered
        index = int(np.abs(steps - wanted).argmin()) if len(steps) else None
        self._marked = None if self._hovered is None or index is None else int(steps[index])
        if document.shows_all_runs:
            self._series = self._series_of_runs(name)
        else:
            in_numbers = self._shows_numbers or self._hovered is not None
            self._series = self._series_of_one_run(name, index if in_numbers else None)
        self._series += self._least_loss(name)
        values = np.concatenate([series.values for series in self._series])
        in_scale = np.minimum(values, self._ceiling(name))
        self._scale = ChartScale.holding(in_scale, name != "loss", track == "loss-log-scale")
        caption = self._caption(name)
        if not self._scale.holds(values):
            caption += ". A curve leaves the chart"
        legend = [LegendEntry(series.title, series.stroke) for series in self._series]
        named_in_table = len(self._runs) * (self._has_run_table and document.shows_all_runs)
        self.plot.set_heading(caption, legend[named_in_table:])
        self.setAccessibleDescription(", ".join([caption, *(entry.text for entry in legend)]))
        self._present_axes()
        self._curves.update()

    def _series_of_one_run(self, name: str, index: int | None) -> list[Series]:
        """The training, held-out and earlier curves. Titles give the values at any `index`."""
        run, curve, colours = self.document.run, self.document.snapshot.curve, scheme()

        def titled(title: str, values: np.ndarray, stroke: LineStyle) -> Series:
            if index is not None and not math.isnan(value := values[index]):
                title += f" {operand(value) if name == 'loss' else percent(value)}"
            return Series(title, curve.steps, values, stroke)

        training, validation, test = measures(curve, name, run.confidence)
        series = [titled("training", training, LineStyle(QColor(colours.accent)))]
        dotted = LineStyle(QColor(colours.ink), DOTS, 1.8)
        if validates := bool(len(run.examples.validation_rows)):
            # A curve invites a choice, so it is not of test.
            series.append(titled("validation", validation, dotted))
        elif len(run.examples.test_rows) and not run.hide_test:
            series.append(titled("test", test, dotted))
        if len((earlier := run.earlier.between(0, self._last_step + 1)).steps):
            part = VALIDATION if validates else 0
            values, faint = measures(earlier, name, run.confidence)[part], faded(colours.muted, 0.5)
            title = f"old {SETS[part]}" if self.width() > 38 * em() else "old"
            series.append(Series(title, earlier.steps, values, LineStyle(faint)))
        return series

    def _series_of_runs(self, name: str) -> list[Series]:
        """Each run's training curve, placed by the samples that it has seen."""
        leader, series = self.document.run, []
        names = run_names(self.document.experiment)
        for index, snapshot in enumerate(self.document.frame.snapshots):
            curve, run = snapshot.curve, snapshot.run
            steps = curve.steps * run.samples_per_step / leader.samples_per_step
            values = measures(curve, name, run.confidence)[0]
            shown = steps <= self._last_step
            series.append(
                Series(names[index], steps[shown], values[shown], LineStyle.of_run(index))
            )
        return series

    def _least_loss(self, name: str) -> list[Series]:
        """A level line beside the Descent view, if the runs all head for the same loss."""
        if name != "loss" or self.document.view.name != "descent":
            return []
        losses = np.array([(self.session.optima.of(run) or Optimum()).loss for run in self._runs])
        if not np.ptp(losses) <= 1e-6 * losses.max():  # which is true of NaN too
            return []
        run, style = self.document.run, LineStyle(QColor(scheme().muted), (4, 3), 1)
        title = "optimum’s loss" if any(penalties(run.learner)) else "least loss"
        return [Series(title, np.array([0, self._last_step]), losses[[0, 0]], style)]

    def _ceiling(self, name: str) -> float:
        """The highest value to make room for. One wild run would flatten all the others."""
        if not (self.document.shows_all_runs and name == self.document.view.track == "loss"):
            return math.inf
        starts = [series.values[0] for series in self._series if len(series.values)]
        return 4 * np.nanmax([0, *starts]) or math.inf

    def _caption(self, name: str) -> str:
        run, is_comparison = self.document.run, self.document.shows_all_runs
        step = run.steps if self._marked is None else self._marked
        text = f"Step {step:,} of {run.planned_steps:,}"
        if len(run.examples.validation_rows) and self.width() <= 48 * em():
            text = f"Step {step:,}"  # which leaves room for the legend's longer word
        if is_comparison:
            text = f"Training: {counted(run.samples_by(step), 'sample')} seen"
        if (self._shows_numbers or is_comparison) and self.width() > 40 * em():
            finished, place = run.position(step)
            text += f", epoch {finished + bool(place):,} of {run.planned_epochs:,}"
        if name != "loss" and any(each.model.logit_threshold for each in self._runs):
            text += f"; {name} at threshold 0.5"
        return f"{text} (on a sample)" if is_large(run.examples) else text

    def _present_axes(self) -> None:
        scale, area = self._scale, self.plot.view_box.rect()
        titles, track = track_titles(self._runs), self.document.view.track
        if (letter := self.document.notation.loss) != "loss":
            titles = {key: title.replace("loss", f"loss {letter}") for key, title in titles.items()}
        track = track if track in titles else "loss"
        self.plot.set_titles("", titles[track])
        self.title.present(titles, track)
        self.plot.set_ticks(self._ticks(area.width() / em()), scale.ticks(area.height()))
        # The margins leave room for the cursor, and for a curve that runs along an edge.
        last = max(1, self._last_step)
        wider = 5 * last / max(area.width(), 50)
        higher = 5 * (scale.high - scale.low) / max(area.height(), 50)
        self.plot.show_box(Box(-wider, last + wider, scale.low - higher, scale.high + higher))

    def _ticks(self, ems: float) -> dict[float, str]:
        """For an axis of this length: the first steps, or else the epochs."""
        run, last = self.document.run, self._last_step
        if last < run.planned_steps:
            return round_ticks(0, last, min(last, ems / 5)) | {0: "step 0"}
        epochs = map(round, round_ticks(0, run.planned_epochs, min(run.planned_epochs, ems / 7)))
        across: dict[float, str] = {run.step_after(each): f"{each:,}" for each in epochs}
        return across | {0: "epoch 0"}

    def _draw(self, canvas: Canvas) -> None:
        run, scale, colours = self.document.run, self._scale, canvas.colours
        draw_grid(canvas, {}, self.plot.axes["left"].named or {}, colours.rule)
        for series in reversed(self._series):
            points = np.column_stack([series.steps, scale.heights(series.values)])
            canvas.trace(points, *series.stroke)
            if self._last_step == FIRST_STEPS[0]:
                for point in points[np.isfinite(points[:, 1])]:
                    canvas.dot(point, series.stroke[0], 2.5)
        if is_figure() and run.steps >= run.planned_steps:
            return
        for step, colour, width in ((self._marked, colours.muted, 1), (run.steps, colours.ink, 2)):
            if step is not None:
                canvas.segments(np.array([[step, scale.low], [step, scale.high]]), colour, width)

    def _choose(self, track: str) -> None:
        self.document.change_view(track=track)

    def _step_at(self, pixel: np.ndarray) -> int:
        step = self.plot.coordinates.to_data(pixel)[0]
        return round(np.clip(step, 0, self._last_step))

    def _hover(self, pixel: np.ndarray | None) -> None:
        self._hovered = None if pixel is None else self._step_at(pixel)
        self.refresh()

    def _seek(self, pixel: np.ndarray) -> None:
        self.session.player.seek(self._step_at(pixel))
        self._hover(None)


_COLUMN = 5.2  # ems
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class RunTable(Observer):
    """The compared runs' legend, with their scores or what they say under the pointer."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selection.pointed)
        self.setAccessibleName("Compared runs")
        self.setToolTip("Double-click a run to step through it alone.")
        self._header: list[str] = []
        self._rows: list[tuple[str, list[str], np.ndarray | None]] = []  # name, cells and bars
        Handles(self, self._handles)

    def _handles(self) -> list[Handle]:
        return [
            Handle(
                name,
                np.array([em(), self.line(index).center().y()]),
                press=partial(self.comparer.look_at, index),
            )
            for index, (name, _, _) in enumerate(self._rows)
        ]

    def refresh(self) -> None:
        snapshots, pointer = self.document.frame.snapshots, self.selection.pointer
        # Two rules' losses cannot be compared.
        has_loss = len({each.run.learner.rule for each in snapshots}) == 1
        validates = any(len(each.run.examples.validation_rows) for each in snapshots)
        self._header = ["loss", "accuracy", "validation" if validates else "on test"][
            0 if has_loss else 1 :
        ]
        self._rows = []
        for name, snapshot in zip(run_names(self.document.experiment), snapshots, strict=True):
            if pointer and snapshot.run.learner.classifies:
                self._header = ["under the pointer"]
                self._rows.append((name, *_answer_at(snapshot.run, pointer.point)))
            else:
                self._rows.append((name, _scores_of(snapshot, has_loss, validates), None))
        lines = [self._header, *([name, *cells] for name, cells, _ in self._rows)]
        self.setAccessibleDescription("\n".join(map(" ".join, lines)))
        self.update()

    def line(self, index: int) -> QRectF:
        """The place of a run's row. The header is row −1."""
        height = min(2.2 * em(), self.height() / (len(self._rows) + 1))
        return QRectF(0, (index + 1) * height, self.width() - 4, height)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(scheme().muted))
            _draw_cells(painter, self.line(-1), self._header)
            width = 2 if len(self._header) == 2 else 3
            for index, (name, cells, chances) in enumerate(self._rows):
                line = self.line(index)
                figures = QRectF(line)
                figures.setLeft(line.right() - width * _COLUMN * em())
                entry = LegendEntry(name, LineStyle.of_run(index))
                draw_entry(painter, entry, line.adjusted(0, 0, -figures.width(), 0))
                painter.setFont(self.font())
                if chances is not None:
                    self._draw_bars(painter, figures, chances)
                painter.setPen(QColor(scheme().ink))
                _draw_cells(painter, line, cells)

    def _draw_bars(self, painter: QPainter, area: QRectF, chances: np.ndarray) -> None:
        """The classes' probabilities, end to end."""
        whole = area.width() - 7.5 * em()
        bar = QRectF(area.left(), area.center().y() - 0.45 * em(), 0, 0.9 * em())
        for class_id, chance in zip(
            self.document.run.data.class_ids, chances.tolist(), strict=False
        ):
            bar = QRectF(bar.right(), bar.top(), chance * whole, bar.height())
            painter.fillRect(bar, class_colour(class_id))

    @guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        for index in range(len(self._rows)):
            if self.line(index).contains(event.position()):
                self.comparer.look_at(index)
                return


def _scores_of(snapshot: Snapshot, has_loss: bool, validates: bool) -> list[str]:
    run, score = snapshot.run, snapshot.score
    if snapshot.stop == "diverged":
        return ["diverged"]
    if run.learner.reason_disabled:
        return ["cannot train"]
    now = snapshot.curve.between(run.steps, run.steps + 1).values("loss")[0]
    loss = [operand(now[0]) if len(now) else "–"] if has_loss else []
    names = "training", "validation" if validates else "test"
    shares = [getattr(score, name).accuracy if score else None for name in names]
    return [*loss, *("–" if share is None else percent(share) for share in shares)]


def _answer_at(run: Run, point: np.ndarray) -> tuple[list[str], np.ndarray]:
    x = point[list(run.examples.features)]
    chances, guess = run.model.probabilities(x)[0], run.model.predict(x)[0]
    name = run.data.class_names[guess]
    return [f"{abridged(name, 7)} {percent(chances[guess], 0)}"], chances


def _draw_cells(painter: QPainter, line: QRectF, cells: list[str]) -> None:
    for place, text in enumerate(reversed(cells)):
        painter.drawText(line.adjusted(0, 0, -place * _COLUMN * em(), 0), _RIGHT, text)

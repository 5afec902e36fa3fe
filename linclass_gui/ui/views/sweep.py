"""A sweep's scores, gathered over its repeats or folds, and what they say in words."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QGridLayout

from linclass_gui.analysis.sweep import Sweep
from linclass_gui.analysis.varying import parse_values, typed
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import operand, percent, short
from linclass_gui.core.geometry import Box
from linclass_gui.session.run_names import VARIABLES, setting_name, value_name, variables_of
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.axes import draw_grid, draw_numbers, round_ticks, upright
from linclass_gui.ui.drawing.canvas import Canvas, Coordinates
from linclass_gui.ui.drawing.chart import DOTS, Trace, draw_legend
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em, faded, scheme
from linclass_gui.ui.widgets.basics import DropDown, TextField, boxed, column, label, plain_button
from linclass_gui.ui.widgets.observer import Observer, SessionWidget
from linclass_gui.ui.widgets.sheet import Note

MEASURES = {
    "validation_accuracy": "validation",
    "test_accuracy": "test",
    "accuracy": "training",
    "loss": "loss",
}


def held_out_measure(sweep: Sweep) -> str:
    """The fairest measure that the sweep has."""
    return next((name for name in MEASURES if np.isfinite(sweep.scores(name)).any()), "loss")


class Summary(NamedTuple):
    """Arrays with an axis for each varied setting. NaN stands where any run diverged."""

    measure: str
    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray
    diverged: np.ndarray

    @classmethod
    def of(cls, sweep: Sweep, measure: str) -> "Summary":
        scores = sweep.scores(measure)
        diverged = np.reshape([row["diverged"] for row in sweep.rows], scores.shape).max(axis=-1)
        return cls(
            measure, scores.mean(axis=-1), scores.min(axis=-1), scores.max(axis=-1), diverged
        )

    @property
    def merit(self) -> np.ndarray:
        """From 0 for the worst mean to 1 for the best, by rank, so that close scores differ."""
        means = np.nan_to_num(-self.mean if self.measure == "loss" else self.mean, nan=-np.inf)
        levels, ranks = np.unique(means, return_inverse=True)
        return ranks.reshape(means.shape) / max(1, len(levels) - 1)

    def text(self, value: float) -> str:
        return (
            "–" if np.isnan(value) else operand(value) if self.measure == "loss" else percent(value)
        )


def conclusion(sweep: Sweep) -> str:
    plan = sweep.plan
    spread = " The band runs from the worst to the best." if len(plan.vary) == 1 else ""
    if not plan.folds:
        repeats = f"Each value was trained in {plan.repeats} different orders.{spread} "
        return (
            f"{repeats if plan.repeats > 1 else ''}No best is chosen: choosing by the test points "
            "would make their score look better than it is. Use folds to choose."
        )
    method = (
        f"The training points were dealt into {plan.folds} folds, and each in turn was left out "
        f"to validate a run.{spread} The test points take no part in the choice, or their score "
        "would look better than it is."
    )
    if sweep.best is None:
        return f"No value has a validation score. {method}"
    pairs = zip(plan.vary.items(), sweep.best, strict=True)
    best = " with ".join(setting_name(name, values[index]) for (name, values), index in pairs)
    validation, test = (sweep.scores(name)[sweep.best].mean() for name in list(MEASURES)[:2])
    tested = "" if np.isnan(test) else f", and {percent(test)} on the test points"
    means = sweep.scores("validation_accuracy").mean(axis=-1)
    ties = np.count_nonzero(np.isclose(means, validation, rtol=0, atol=1e-12))
    tie = f" It is the first of {ties} that tie." if ties > 1 else ""
    average = f"whose runs average {percent(validation)}{tested}"
    return f"Best by validation: {best}, {average}.{tie} {method}"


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


_RANGES = {
    "lr": "0.0001..10:11",
    "l2": "0.0001..1:9",
    "l1": "0.0001..1:9",
    "batch_size": "1..64:7",
    "epochs": "1..100:7",
}
# Each is so many repeats, and so many folds.
_TRIALS = {
    (1, 3): "3 folds",
    (1, 5): "5 folds",
    (1, 10): "10 folds",
    (3, 0): "3 repeats",
    (5, 0): "5 repeats",
    (10, 0): "10 repeats",
}
_RANGE_TIP = "A list, or a range such as 0.001..1:7 for seven values from 0.001 to 1"
_INVITATION = (
    "Press Sweep. Each value is trained several times, with the other settings as they are on "
    "the left."
)


class SweepView(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.comparer.swept)
        self._names, self._trials = ["lr", ""], (1, 5)
        self.settings, self.values, form = list[DropDown](), list[TextField](), QGridLayout()
        for line, (word, name) in enumerate((("Vary", "First"), ("and", "Second"))):
            self.settings.append(
                DropDown(f"{name} setting", "A setting to sweep", partial(self._choose, line))
            )
            self.values.append(TextField(f"{name} values", _RANGE_TIP))
            self.values[line].entered.connect(self.values[line].present_words)
            for place, widget in enumerate((label(word), self.settings[line], self.values[line])):
                form.addWidget(widget, line, place)
        self.values[0].present_words(_RANGES["lr"])
        tip = "Folds hold out each part of the training points in turn. Repeats change the order."
        self.trials = DropDown("Trials", tip, self._choose_trials)
        form.addWidget(self.trials, 0, 3)
        form.addWidget(plain_button("Sweep", "Train all these runs", self._start, "primary"), 1, 3)
        for place, share in enumerate((0, 3, 3, 2)):
            form.setColumnStretch(place, share)
        form.setContentsMargins(6, 0, 0, 0)
        self.scores, self.caption = SweepPicture(session), Note("What the sweep found")
        self.caption.set_lines(3.2)
        parts = column(self.scores, self.caption, margin=6)
        parts.setStretch(0, 1)
        self.picture, self._hint = boxed(parts), " Click a result to open its run."
        self.setLayout(column(form, self.picture))

    def prepare_for_export(self) -> None:
        self._hint = ""

    def refresh(self) -> None:
        run, sweep = self.document.run, self.comparer.sweep
        first, second = self._names
        self.settings[0].present(variables_of(run, also=first), first)
        self.settings[1].present({"": "nothing else"} | variables_of(run, also=second), second)
        self.values[1].setEnabled(bool(second))
        self.trials.present(_TRIALS, self._trials)
        if sweep is None:
            self.caption.present(_INVITATION, muted=True)
        elif sweep.plan.examples is not run.newest and self._hint:
            self.caption.present(f"The points have changed since. {conclusion(sweep)}")
        else:
            self.caption.present(conclusion(sweep) + self._hint)

    def _choose(self, line: int, name: str) -> None:
        self._names[line] = name
        self.values[line].present_words(
            name and (_RANGES.get(name) or typed(VARIABLES[name].usual))
        )
        self.refresh()

    def _choose_trials(self, trials: tuple[int, int]) -> None:
        self._trials = trials

    def _start(self) -> None:
        chosen = [
            (name, field.text())
            for name, field in zip(self._names, self.values, strict=True)
            if name
        ]
        try:
            vary = {name: parse_values(name, text) for name, text in chosen}
        except LinclassError as error:
            self.notices.tell(str(error))
            return
        if len(vary) < len(chosen):
            self.notices.tell("Choose two different settings, or “nothing else”.")
        else:
            self.comparer.start_sweep(vary, *self._trials)

"""The Sweep view: a form that plans many runs, and their scores or weights."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGridLayout

from linclass_gui.analysis.sweep import Sweep
from linclass_gui.analysis.varying import parse_values, typed
from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import operand, percent, short
from linclass_gui.base.settings import SETTINGS
from linclass_gui.core.geometry import Box
from linclass_gui.data.names import abridged
from linclass_gui.runs.experiment import MOST_RUNS
from linclass_gui.session.run_names import setting_name, value_name, values_to_compare, variables_of
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.axes import draw_grid, round_ticks
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.drawing.legend import LegendEntry, LineStyle
from linclass_gui.ui.drawing.plot import FixedPlot
from linclass_gui.ui.speech import Description
from linclass_gui.ui.theme import DOTS, faded, is_figure, scheme
from linclass_gui.ui.widgets.basics import (
    DropDown,
    TextField,
    boxed,
    check_box,
    column,
    label,
    plain_button,
)
from linclass_gui.ui.widgets.handles import Handle, Handles
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Note

MEASURES = {
    "validation_accuracy": "validation",
    "test_accuracy": "test",
    "accuracy": "training",
    "loss": "loss",
}


def held_out_measure(sweep: Sweep) -> str:
    """The measure to report: on validation rows, else on test rows, else on training rows."""
    return next((name for name in MEASURES if np.isfinite(sweep.scores(name)).any()), "loss")


class SweepSummary(NamedTuple):
    """Arrays with an axis for each varied setting. NaN stands where any run diverged."""

    measure: str
    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray
    diverged: np.ndarray

    @classmethod
    def of(cls, sweep: Sweep, measure: str) -> "SweepSummary":
        scores = sweep.scores(measure)
        diverged = np.reshape([row["diverged"] for row in sweep.rows], scores.shape).max(axis=-1)
        return cls(
            measure, scores.mean(axis=-1), scores.min(axis=-1), scores.max(axis=-1), diverged
        )

    @property
    def ranks(self) -> np.ndarray:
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
    has_band = len(plan.vary) == 1 and plan.shape[-1] > 1
    band = "The band runs from the worst to the best. " if has_band else ""
    if not sweep.is_validated:
        repeats = f"Each value was trained in {plan.repeats} different orders. {band}"
        return (
            f"{repeats if plan.repeats > 1 else ''}No best is chosen: choosing by the test points "
            "would make their score look better than it is. Use folds or validation rows to choose."
        )
    folds = (
        f"The training points were dealt into {plan.folds} folds, and each in turn was left out "
        "to validate a run. "
    )
    method = (
        f"{folds if plan.folds else ''}{band}"
        "The test points take no part in the choice, or their score would look better than it is."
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
    verb = "whose runs average" if plan.shape[-1] > 1 else "which gets"
    average = f"{verb} {percent(validation)}{tested}"
    return f"Best by validation: {best}, {average}.{tie} {method}"


class SweepPlot(FixedPlot):
    """One setting as curves, or two as a heat map. Values are evenly spaced, whatever they are."""

    def __init__(self, open_run: Callable[[tuple[int, ...]], object]) -> None:
        super().__init__("The sweep's scores")
        self.sweep: Sweep | None = None
        self._hovered: tuple[int, ...] | None = None
        self._weights: np.ndarray | None = None  # (weights, values), if they are what it shows
        self._open_run = open_run
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.add_layer(self._draw)
        self.hovered.connect(self._hover)
        self.pressed.connect(self._press)
        Description(self, Handles(self, self._handles).all_in_words)

    def _handles(self) -> list[Handle]:
        """One for each result, with its mean score."""
        if (sweep := self.sweep) is None:
            return []
        handles, measure, vary = [], held_out_measure(sweep), sweep.plan.vary
        scores = sweep.scores(measure)
        for place in np.ndindex(*map(len, vary.values())):
            name = ", ".join(
                f"{SETTINGS[setting].title} {value_name(setting, vary[setting][index])}"
                for setting, index in zip(vary, place, strict=True)
            )
            mean = scores[place].mean()
            note = (
                f"The mean {MEASURES[measure]} score is {short(mean, 3)}."
                if np.isfinite(mean)
                else ""
            )
            at = np.array([*place, self.coordinates.box.from_square[1, 2]][:2])
            handles.append(Handle(name, at, press=partial(self._open_run, place), note=note))
        return handles

    def present(self, sweep: Sweep, shows_weights: bool = False) -> None:
        self.sweep, self._hovered, self._weights = sweep, None, None
        titles = [SETTINGS[name].title for name in sweep.plan.vary]
        across, measure = _names(sweep, 0), held_out_measure(sweep)
        if shows_weights and sweep.weights is not None:
            means = sweep.weights.reshape(*sweep.plan.shape, -1).mean(axis=1).T
            order = np.argsort(-np.nansum(abs(means), axis=1), kind="stable")
            self._weights, finite = means[order], np.append(means[np.isfinite(means)], 0)
            room = 0.12 * np.ptp(finite) or 1
            bottom, top = finite.min() - room, finite.max() + room
            up = round_ticks(bottom, top, 8)
            titles.append("weight, in training units")
            names = [abridged(sweep.plan.weight_names[each], 16) for each in order[:MOST_RUNS]]
            self.set_heading("", [LegendEntry(n, LineStyle.of_run(i)) for i, n in enumerate(names)])
        elif len(titles) == 2:
            up = _names(sweep, 1)
            bottom, top = -0.5, len(up) - 0.5
            shown = " / ".join(MEASURES[name] for name in _mapped(sweep))
            ranked = MEASURES[_mapped(sweep)[0]]
            better = "better" if shown == ranked else f"better in {ranked}"
            self.set_heading(f"Mean {shown} score: stronger colour is {better}")
        else:
            values = np.concatenate([sweep.scores(name).ravel() for name in _charted(sweep)])
            values = values[np.isfinite(values)]
            low, high = (values.min(), values.max()) if len(values) else (0, 1)
            room = 0.08 * (high - low) or 0.02
            bottom, top = low - room, high + room
            up = round_ticks(bottom, top, 8)
            if measure != "loss":
                up = {share: f"{short(100 * share, 4)}%" for share in up if 0 <= share <= 1 + 1e-9}
            titles.append("loss" if measure == "loss" else "accuracy")
            strokes = _strokes(sweep).items()
            self.set_heading("", [LegendEntry(MEASURES[name], stroke) for name, stroke in strokes])
        self.set_titles(*titles)
        self.set_ticks(across, up)
        self.show_box(Box(-0.5, len(across) - 0.5, bottom, top))
        self.redraw()

    def _draw(self, canvas: Canvas) -> None:
        if self._weights is not None:
            self._draw_weights(canvas, self._weights)
        elif self.sweep:
            is_map = len(self.sweep.plan.vary) == 2
            (self._draw_map if is_map else self._draw_curves)(canvas, self.sweep)

    def _draw_weights(self, canvas: Canvas, weights: np.ndarray) -> None:
        """The largest have a colour each. Above each value stands how many are exactly 0."""
        colours, places = canvas.colours, np.arange(weights.shape[1])
        draw_grid(canvas, {}, self.axes["left"].ticks, colours.rule)
        for index, path in reversed(list(enumerate(weights))):
            is_named = index < MOST_RUNS
            stroke = LineStyle.of_run(index) if is_named else LineStyle(faded(colours.muted, 0.5))
            canvas.trace(np.column_stack([places, path]), *stroke)
        canvas.segments(np.array([[-0.5, 0], [len(places), 0]]), colours.ink, 1)
        for place, zeros in enumerate((weights == 0).sum(axis=0).tolist()):
            if zeros:
                spot = canvas.place(np.array([place - 0.3, canvas.box.top]))
                canvas.name(spot, f"{zeros:,} of {len(weights):,}", colours.muted)

    def _draw_curves(self, canvas: Canvas, sweep: Sweep) -> None:
        colours = canvas.colours
        draw_grid(canvas, {}, self.axes["left"].ticks, colours.rule)
        for name, stroke in _strokes(sweep).items():
            summary = SweepSummary.of(sweep, name)
            places = np.arange(len(summary.mean))
            lower, upper = (np.column_stack([places, each]) for each in (summary.low, summary.high))
            canvas.shade(np.vstack([lower, upper[::-1]]), faded(stroke.colour, 0.15))
            canvas.trace(np.column_stack([places, summary.mean]), *stroke)
        floor = canvas.box.bottom + 0.03 * (canvas.box.top - canvas.box.bottom)
        for place, mean in enumerate(summary.mean.tolist()):
            spot = np.array([place, floor if np.isnan(mean) else mean])
            if summary.diverged[place]:
                canvas.name(canvas.place(spot), "diverged", colours.wrong)
            canvas.dot(spot, colours.wrong if summary.diverged[place] else colours.accent, 4)
            if (place,) in (sweep.best, self._hovered) and not np.isnan(mean):
                is_best = (place,) == sweep.best
                canvas.rings(spot[None], colours.ink, 9, 2 if is_best else 1)
                canvas.keep_clear(np.column_stack([places, np.nan_to_num(summary.mean)]))
                canvas.label(canvas.place(spot), ("best: " if is_best else "") + summary.text(mean))

    def _draw_map(self, canvas: Canvas, sweep: Sweep) -> None:
        painter, colours = canvas.painter, canvas.colours
        summaries = [SweepSummary.of(sweep, name) for name in _mapped(sweep)]
        ranks, diverged = summaries[0].ranks, summaries[0].diverged
        for place in np.ndindex(ranks.shape):
            corners = (canvas.place(np.add(place, [-half, half])) for half in (0.5, -0.5))
            cell = QRectF(*corners).adjusted(1, 1, -1, -1)
            scores = [each.text(float(each.mean[place])) for each in summaries]
            text = "diverged" if diverged[place] else " / ".join(scores)
            if self.fontMetrics().horizontalAdvance(text) > cell.width():
                text = text.replace(" / ", "\n")
            painter.fillRect(cell, faded(colours.accent, 0.06 + 0.6 * ranks[place]))
            painter.setPen(QColor(colours.wrong if diverged[place] else colours.ink))
            needed = self.fontMetrics().size(0, text)
            if needed.width() < cell.width() and needed.height() < cell.height() + 3:
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)
            if place in (sweep.best, self._hovered):
                canvas.use_pen(colours.ink, 2.5 if place == sweep.best else 1)
                painter.drawRect(cell)

    def _place_at(self, pixel: np.ndarray | None) -> tuple[int, ...] | None:
        """For each varied setting, the index of its value at a pixel."""
        if not self.sweep or pixel is None or not self.coordinates.area.contains(*pixel.tolist()):
            return None
        pairs = zip(self.coordinates.to_data(pixel), self.sweep.plan.vary.values(), strict=False)
        return tuple(int(np.clip(round(value), 0, len(values) - 1)) for value, values in pairs)

    def _hover(self, pixel: np.ndarray | None) -> None:
        self._hovered = self._place_at(pixel)
        self.redraw()

    def _press(self, pixel: np.ndarray) -> None:
        if place := self._place_at(pixel):
            self._open_run(place)


def _names(sweep: Sweep, axis: int) -> dict[float, str]:
    name, values = list(sweep.plan.vary.items())[axis]
    return {place: value_name(name, value) for place, value in enumerate(values)}


def _charted(sweep: Sweep) -> list[str]:
    """The measures of the curves: training accuracy, and then any accuracy on held-out rows."""
    main = held_out_measure(sweep)
    return [main] if main in ("loss", "accuracy") else ["accuracy", main]


def _mapped(sweep: Sweep) -> list[str]:
    """The measures in a heat map's cells. The first gives the colours, so it is never of test."""
    return _charted(sweep)[-1:] if sweep.is_validated else _charted(sweep)


def _strokes(sweep: Sweep) -> dict[str, LineStyle]:
    """For each curve's measure, how it is drawn."""
    *others, main = _charted(sweep)
    dashes = DOTS if others else ()
    muted = LineStyle(QColor(scheme().muted), (), 2.4)
    return dict.fromkeys(others, muted) | {main: LineStyle(QColor(scheme().accent), dashes, 2.4)}


_RANGES = {
    "lr": "0.0001..10:11",
    "l2": "0.0001..1:9",
    "l1": "0.0001..1:9",
    "batch_size": "1..64:7",
    "epochs": "1..100:7",
}
# Each is so many repeats, and so many folds.
_ONCE = (1, 0)
_TRIALS = {
    (1, 3): "3 folds",
    (1, 5): "5 folds",
    (1, 10): "10 folds",
    (3, 0): "3 repeats",
    (5, 0): "5 repeats",
    (10, 0): "10 repeats",
}
_RANGE_TIP = "A list, or a range such as 0.001..1:7 for seven values from 0.001 to 1"
_ABOUT_WEIGHTS = (
    "Each line is one weight. The counts along the top say how many are exactly 0. Other lines "
    "that seem to lie on 0 are only very small."
)
_INVITATION = "Press Sweep. Each value is trained with the other settings as they are on the left."


class SweepView(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.preferences.changed)
        self._names, self._trials = ["lr", ""], _ONCE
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
        self.scores = SweepPlot(self.comparer.open_swept)
        self.caption = Note("What the sweep found")
        self.caption.set_lines(3.2)
        self.picture = boxed(column(self.scores, self.caption, None, margin=6, shares=(1000,)))
        tip = "Show what the penalty does to each weight, in place of the scores"
        self.weights = check_box("Plot each weight", tip, self._show_weights)
        form.addWidget(self.weights, 2, 1, 1, 3)
        self.setLayout(column(form, self.picture))
        self._planned: Sweep | None = None  # whose plan the form was last filled with

    def _show_plan(self, sweep: Sweep) -> None:
        """Fill the form with what a sweep varied, as after opening a file that has one."""
        self._planned, self._trials = sweep, (sweep.plan.repeats, sweep.plan.folds)
        self._names = [*sweep.plan.vary, ""][:2]
        for name, field in zip(self._names, self.values, strict=True):
            field.present_words(name and typed(sweep.plan.vary[name]))

    def refresh(self) -> None:
        run, sweep = self.document.run, self.comparer.sweep
        if sweep and not (sweep.runs or sweep is self._planned):
            self._show_plan(sweep)
        first, second = self._names
        self.settings[0].present(variables_of(run, also=first), first)
        self.settings[1].present({"": "nothing else"} | variables_of(run, also=second), second)
        self.values[1].setEnabled(bool(second))
        choices = {_ONCE: "Validation rows"} if len(run.newest.validation_rows) else {}
        self.trials.present(choices | _TRIALS, self._chosen_trials)
        self.scores.setVisible(sweep is not None)
        shows_weights = self.document.view["swept_weights"]
        self.weights.setVisible(sweep is not None and sweep.weights is not None)
        self.weights.setChecked(shows_weights)
        if sweep is None:
            self.caption.present(_INVITATION, muted=True)
            return
        sweep = sweep.without_test if run.hide_test else sweep
        self.scores.present(sweep, shows_weights)
        found, click = conclusion(sweep), "Click a result to open its run"
        if shows_weights and sweep.weights is not None:
            found, click = _ABOUT_WEIGHTS, "Click above a value to open its run"
        if is_figure():
            self.caption.present(found)
        elif sweep.plan.examples is not run.newest:
            self.caption.present(f"The points have changed since. {found}")
        else:
            then = ", and then report on test" if run.hide_test else ""
            self.caption.present(f"{found} {click}{then}.")

    def _choose(self, line: int, name: str) -> None:
        self._names[line] = name
        self.values[line].present_words(
            name and (_RANGES.get(name) or typed(values_to_compare(name)))
        )
        self.refresh()

    @property
    def _chosen_trials(self) -> tuple[int, int]:
        """Five folds stand in for validation rows where there are none."""
        can_validate = len(self.document.run.newest.validation_rows)
        return self._trials if can_validate or self._trials != _ONCE else (1, 5)

    def _show_weights(self, on: bool) -> None:
        self.document.change_view(swept_weights=on)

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
            self.comparer.start_sweep(vary, *self._chosen_trials)

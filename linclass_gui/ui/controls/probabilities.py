"""Softmax bars for the place or the point under the pointer."""

import numpy as np

from linclass_gui.base.numerals import fixed, point, short
from linclass_gui.core.model import softmax
from linclass_gui.runs.run import Run
from linclass_gui.session.session import Session
from linclass_gui.ui.widgets.basics import column
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Cell, Paragraph, Row, Sheet

MOST_BARS = 5
_ONLY_A_RANKING = "These bars only rank the classes."


class ProbabilitiesPanel(Observer):
    def __init__(self, session: Session) -> None:
        also = (
            session.selection.pointed,
            session.step_animation.changed,
            session.preferences.changed,
        )
        super().__init__(session, *also)
        self.sheet = Sheet("Softmax bars")
        self.setLayout(column(self.sheet))

    def refresh(self) -> None:
        run, (title, pointer) = self.step_animation.snapshot.run, self.selection.subject
        x = pointer.point[list(run.examples.features)]
        if self.document.snapshot.update:
            title += (
                ", after the step" if self.step_animation.current is None else ", before the step"
            )
        heading: Row = [Cell(title, style="bold")]
        self.sheet.present([heading, *self._rows(run, x, pointer.row)])

    def _rows(self, run: Run, x: np.ndarray, row: int | None) -> list[Row]:
        if not len(run.data.y):
            return [Paragraph("Bars appear here once there are points.", 2, "muted")]
        if prediction := run.learner.prediction(run.model, x):
            verdict = [_verdict(run, x, row)] if run.learner.classifies else []
            return [Paragraph(f"It predicts {prediction}"), *verdict]
        if not run.learner.classifies:
            return [Paragraph("Bars appear once the rule has classes to choose from.", 2, "muted")]
        scores, guess = run.model.confident.scores(x)[0], run.model.predict(x)[0]
        shown = _leading_classes(scores, None if row is None else int(run.data.y[row]))
        if self.session.shows_maths:
            place = Paragraph(_place(x, row), 1, "muted")
            return [place, *_worked_bars(run, scores, shown, guess, _verdict(run, x, row))]
        chances = softmax(scores)
        bars: list[Row] = [
            [
                Cell(run.data.class_names[index], class_id=run.data.class_ids[index]),
                Cell(width=10.5, class_id=run.data.class_ids[index], bar=float(chances[index])),
                Cell(f"{chances[index]:.0%}", 3.6, "bold" if index == guess else ""),
            ]
            for index in shown
        ]
        if _gives_probabilities(run):
            return [*bars, _verdict(run, x, row)]
        return [*bars, _verdict(run, x, row), Paragraph(_ONLY_A_RANKING, 1, "muted")]


def _gives_probabilities(run: Run) -> bool:
    """Whether the bars are the very numbers that the rule was trained to get right."""
    rule, has_two_classes = run.learner.rule, len(run.data.class_names) == 2
    return rule.probabilities and (rule.joint or has_two_classes) and run.confidence == "score"


def _leading_classes(scores: np.ndarray, truth: int | None) -> np.ndarray:
    """All the classes or, of many, those that score highest and the true one."""
    if len(scores) <= MOST_BARS:
        return np.arange(len(scores))
    shown = np.argsort(-scores, kind="stable")[:MOST_BARS]
    if truth is not None and truth not in shown:
        shown[-1] = truth
    return shown


def _worked_bars(
    run: Run, scores: np.ndarray, shown: np.ndarray, guess: int, verdict: Row
) -> list[Row]:
    # Shifting every score alike changes no probability, and keeps the exponentials readable.
    shift = scores.max() if not -4 <= scores.max() <= 11 else 0.0
    powers, chances = np.exp(scores - shift), softmax(scores)
    places = 3 if powers.max() < 100 else 1
    titles = (run.confidence, 5.6), ("exp", 5.6), ("probability", 8.6)
    rows: list[Row] = [[Cell(), *(Cell(title, width, "muted") for title, width in titles)]]
    for index in shown:
        class_id = run.data.class_ids[index]
        rows.append(
            [
                Cell(run.data.class_names[index], class_id=class_id),
                Cell(fixed(scores[index]), 5.2),
                Cell(fixed(powers[index], places), 5.6),
                Cell(width=4.9, class_id=class_id, bar=float(chances[index])),
                Cell(fixed(chances[index]), 3.7, "bold" if index == guess else ""),
            ]
        )
    power = f"exp({run.confidence}{' − the largest' if shift else ''})"
    whole = f"the sum of all {len(scores)}" if len(scores) > MOST_BARS else "the sum"
    note = f"Each is {power} ÷ {fixed(powers.sum(), places)}, {whole}."
    if _gives_probabilities(run):
        return [*rows, verdict, Paragraph(note, 1, "muted")]
    note += " They rank the classes, but were not trained as probabilities."
    return [*rows, verdict, Paragraph(note, 2, "muted")]


def _verdict(run: Run, x: np.ndarray, row: int | None) -> Paragraph:
    names, guess = run.data.class_names, run.model.predict(x)[0]
    if row is None:
        why = f", at threshold {short(run.threshold, 9)}" if run.model.cut else ""
        return Paragraph(f"Here the model says {names[guess]}{why}.")
    truth, kind = run.data.y[row], " (test)" if run.data.is_test[row] else ""
    if truth == guess:
        return Paragraph(f"Truly {names[truth]}{kind}, and taken for {names[guess]}.")
    return Paragraph(f"Truly {names[truth]}{kind}, but taken for {names[guess]}.", style="wrong")


def _place(x: np.ndarray, row: int | None) -> str:
    if len(x) <= 4:
        return f"x = {point(x)}"
    return "" if row is None else f"row {row + 1:,}"

"""What the model says: its probabilities at the pointer, its equations, and its accuracy."""

import numpy as np

from linclass_gui.base.notation import Notation
from linclass_gui.base.numerals import counted, fixed, percent, point, short
from linclass_gui.core.model import softmax
from linclass_gui.core.rules import SIGMOID_SQUARED
from linclass_gui.data.dataset import SETS
from linclass_gui.data.names import abridged, called, quoted
from linclass_gui.explain.models import equation, score_shares, slope_prediction
from linclass_gui.files.view import View
from linclass_gui.runs.metrics import Predictions
from linclass_gui.runs.run import Run
from linclass_gui.session.session import Session
from linclass_gui.ui.widgets.basics import button, column, divider, label, row
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Cell, Row, Sheet, TextRow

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
        rows = self._rows(run, x, pointer.row)
        if run.learner.classifies and len(run.data.y) and not self.selection.has_subject:
            title, rows = "Point at the picture to try the model", list(map(_emptied, rows))
        elif self.document.snapshot.update:
            title += (
                ", after the step" if self.step_animation.current is None else ", before the step"
            )
        heading: Row = [Cell(title, style="bold")]
        self.sheet.present([heading, *rows], run.data.names)

    def _verdict(self, run: Run, x: np.ndarray, row: int | None) -> TextRow:
        """The step's own point has two verdicts, so this one says whether it is new."""
        update = self.document.snapshot.update
        is_stepped = row is not None and row == self.selection.stepped_row
        if not (update and is_stepped and self.step_animation.current is None):
            return _verdict(run, x, row)
        guess, earlier = run.model.predict(x)[0], update.predicted(run.confidence)[0]
        when, name = "Still" if guess == earlier else "Now", run.data.class_names[guess]
        name, lines = called(abridged(name)), _verdict(run, x, row).lines
        if guess == run.data.y[row]:
            return TextRow(f"{when} taken for {name}, which is right.", lines)
        return TextRow(f"{when} taken for {name}, which is wrong.", lines, "wrong")

    def _rows(self, run: Run, x: np.ndarray, row: int | None) -> list[Row]:
        if not len(run.data.y):
            return [TextRow("Bars appear here once there are points.", 2, "muted")]
        if prediction := slope_prediction(run.learner, run.model, x):
            verdicts = [self._verdict(run, x, row)] if run.learner.classifies else []
            return [TextRow(f"It predicts {prediction}"), *verdicts]
        if not run.learner.classifies:
            return [TextRow("Bars appear once the rule has classes to choose from.", 2, "muted")]
        scores, guess = run.model.confident.scores(x)[0], run.model.predict(x)[0]
        shown = _leading_classes(scores, None if row is None else int(run.data.y[row]))
        rule, place = run.learner.rule, TextRow(_place(x, row), 1, "muted")
        verdict = self._verdict(run, x, row)
        has_outputs = rule.output and not rule.probabilities and run.confidence == "score"
        is_asked = "probabilities" in self.document.view.overlays
        if has_outputs and not is_asked and (self.session.shows_maths or rule is SIGMOID_SQUARED):
            outputs = _output_bars(run, x, shown, self.document.notation)
            return [place, *outputs, verdict]
        if not (is_asked or _uses_probabilities(run, self.document.view)):
            scored = [*_score_bars(run, x, shown, guess, self.document.notation), verdict]
            return [place, *scored] if self.session.shows_maths else scored
        if self.session.shows_maths:
            return [place, *_worked_bars(run, scores, shown, guess, verdict)]
        chances = softmax(scores)
        bars: list[Row] = [
            [
                Cell(run.data.class_names[index], class_id=run.data.class_ids[index]),
                Cell(width=10.5, class_id=run.data.class_ids[index], bar=float(chances[index])),
                Cell(percent(chances[index], 0), 3.6, "bold" if index == guess else ""),
            ]
            for index in shown
        ]
        if _gives_probabilities(run):
            return [*bars, verdict]
        return [*bars, verdict, TextRow(_ONLY_A_RANKING, 1, "muted")]


def _emptied(row: Row) -> Row:
    """A row with only its classes' names left. It keeps its room, so that nothing below jumps."""
    if isinstance(row, TextRow):
        return row._replace(text="")
    return [
        cell._replace(text="" if cell.width else cell.text, bar=None if cell.bar is None else 0)
        for cell in row
    ]


def _uses_probabilities(run: Run, view: View) -> bool:
    """Whether the rule has them, or the user has chosen a threshold or confidence by distance."""
    has_threshold = view.pane == "threshold" or bool(run.model.logit_threshold)
    return run.learner.rule.probabilities or has_threshold or run.confidence == "distance"


def _score_bars(
    run: Run, x: np.ndarray, shown: np.ndarray, guess: int, notation: Notation
) -> list[Row]:
    """Each plane's score, as a bar to the left or to the right."""
    (scores,), data = run.model.plane_scores(x), run.data
    shares = score_shares(run.learner, run.model, x)

    def bar(plane: int, own: int) -> list[Cell]:
        drawn = Cell(width=9.5, class_id=data.class_ids[own], bar=float(shares[plane]), signed=True)
        return [drawn, Cell(fixed(scores[plane], 2), 4.6, "bold" if own == guess else "")]

    if len(scores) == 1:
        name, middle = called(abridged(data.class_names[-1])), short(run.model.midpoint, 4)
        meaning = TextRow(f"Above {middle} means {name}.", 1, "muted")
        return [[Cell(notation.score), *bar(0, guess)], meaning]
    return [
        [Cell(data.class_names[own], class_id=data.class_ids[own]), *bar(own, own)] for own in shown
    ]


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


def _output_bars(run: Run, x: np.ndarray, shown: np.ndarray, notation: Notation) -> list[Row]:
    """Each plane's score, and what the rule makes of it."""
    (scores,) = run.model.plane_scores(x)
    outputs, data = run.learner.outputs(scores[None])[0].astype(float), run.data
    written = fixed if run.learner.rule is SIGMOID_SQUARED else short
    rows: list[Row] = [
        [Cell(), Cell(notation.score, 5.6, "muted"), Cell(notation.output, 8.6, "muted")]
    ]
    for plane in shown if len(scores) > 1 else [0]:
        own, output = run.learner.plane_classes[plane], outputs[plane]
        rows.append(
            [
                Cell(data.class_names[own], class_id=data.class_ids[own]),
                Cell(fixed(scores[plane]), 5.2),
                Cell(width=4.9, class_id=data.class_ids[own], bar=float(output.clip(0, 1))),
                Cell(written(output), 3.7, "bold"),
            ]
        )
    return rows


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
        return [*rows, verdict, TextRow(note, 1, "muted")]
    if run.model.midpoint:
        note = f"Scores are measured from the boundary's, {short(run.model.midpoint, 4)}."
    note += " They rank the classes, but were not trained as probabilities."
    return [*rows, verdict, TextRow(note, 2, "muted")]


def _verdict(run: Run, x: np.ndarray, row: int | None) -> TextRow:
    names = [called(abridged(name)) for name in run.data.class_names]
    guess, lines = run.model.predict(x)[0], 1 if max(map(len, names)) <= 14 else 2
    if row is None:
        why = f", at threshold {short(run.threshold, 9)}" if run.model.logit_threshold else ""
        return TextRow(f"Here the model says {names[guess]}{why}.", lines)
    truth = run.data.y[row]
    kind = f" ({SETS[run.data.sets[row]]})" if run.data.is_held_out[row] else ""
    if truth == guess:
        return TextRow(f"Truly {names[truth]}{kind}, and taken for {names[guess]}.", lines)
    return TextRow(f"Truly {names[truth]}{kind}, but taken for {names[guess]}.", lines, "wrong")


def _place(x: np.ndarray, row: int | None) -> str:
    if len(x) <= 4:
        return f"x = {point(x)}"
    return "" if row is None else f"row {row + 1:,}"


MOST_EQUATIONS = 4


class EquationsPanel(Observer):
    """The model's equations and, in presenter mode, the rate, as the settings are hidden."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet, self.title, self.rate = Sheet("Equations"), label("", "heading", True), label()
        self._table = button(session.actions["pane model"], "link")
        heading = row(self.title, self.rate, self._table, shares=(1,))
        self.setLayout(column(divider(), heading, self.sheet, spacing=3))

    def refresh(self) -> None:
        run, presenting = self.document.run, self.selection.presenting
        learner, data, rows = run.learner, run.data, list[Row]()
        planes = learner.plane_classes
        noun = "line" if len(learner.seen_names) == 2 else "hyperplane"
        title = counted(len(planes), noun)
        is_unscaled = learner.is_scaled and not presenting and not run.settings.hidden
        if 0 < len(planes) <= MOST_EQUATIONS and not data.image_shape:
            title = noun.title() + ("s" if len(planes) > 1 else "")
            title += ", in the data's units" if is_unscaled else ""
            for plane, own in enumerate(planes):
                marker = [Cell(width=1.3, class_id=data.class_ids[own])] if len(planes) > 1 else []
                rows.append(
                    [*marker, Cell(equation(learner, run.model, plane, self.document.notation))]
                )
        if rows and len(data.feature_names) > 2 and not presenting:
            rows.append(TextRow(f"It uses {quoted(data.feature_names)}.", 2, "muted"))
        if rows and run.model.logit_threshold:
            cutoff = short(run.model.logit_threshold, 4)
            measure = run.confidence if len(planes) == 1 else "a difference of"
            moved = f"The threshold puts the boundary at {measure} {cutoff}."
            rows.append(TextRow(moved, 1, "muted"))
        elif rows and run.model.midpoint:
            middle = f"The targets put the boundary at score {short(run.model.midpoint, 4)}."
            rows.append(TextRow(middle, 1, "muted"))
        elif rows and len(planes) > 1 and not presenting:
            rows.append(TextRow("The boundary is where the top two scores tie.", 1, "muted"))
        self.title.setText(title)
        self.sheet.present(rows, data.names)
        self.rate.setText(f"learning rate {short(run.rate, 3 if run.settings.decay else 6)}")
        self.rate.setVisible(presenting)
        self._table.setVisible(not presenting and not data.image_shape)


class AccuracyPanel(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet, self.heading = Sheet("Score"), label(role="heading")
        confusion = button(session.actions["pane confusion"], "link")
        self.setLayout(column(divider(), row(self.heading, None, confusion), self.sheet, spacing=3))

    def refresh(self) -> None:
        run, score = self.document.run, self.document.snapshot.score
        self.heading.setText("Correct, of a sample" if score and score.sampled else "Correct")
        absent = "…" if run.learner.classifies else "does not apply"
        rows = {
            name: _predictions(name.title(), getattr(score, name, None), absent) for name in SETS
        }
        if not len(run.examples.validation_rows):
            del rows["validation"]
        if run.hide_test and len(run.examples.test_rows):
            rows["test"] = _predictions("Test", None, "hidden")
        self.sheet.present(list(rows.values()))


def _predictions(name: str, predictions: Predictions | None, absent: str) -> Row:
    if predictions is None or predictions.accuracy is None:
        return [Cell(name), Cell("no points" if predictions else absent, 10, "muted")]
    count = f"{predictions.correct:,} of {len(predictions.rows):,}"
    return [Cell(name), Cell(count, 11), Cell(percent(predictions.accuracy), 5, "bold")]

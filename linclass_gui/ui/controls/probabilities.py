"""Softmax bars for the place or the point under the pointer."""

import numpy as np

from linclass_gui.learning.model import softmax
from linclass_gui.learning.replay.run import Run
from linclass_gui.numerals import fixed, point
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.widgets.basics import column
from linclass_gui.ui.widgets.follower import SessionWidget
from linclass_gui.ui.widgets.sheet import Cell, Paragraph, Row, Sheet

MOST_BARS = 5


class ProbabilitiesPanel(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet = Sheet("Softmax bars")
        self.setLayout(column(self.sheet))
        self.document.stepped.connect(self._refresh)
        self.selection.pointed.connect(self._refresh)
        self.document.setup_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        run, (title, pointer) = self.document.run, self.selection.subject
        x = pointer.point[list(run.examples.features)]
        where = (
            f"x = {point(x)}"
            if len(x) <= 4
            else ""
            if pointer.row is None
            else f"row {pointer.row + 1:,}"
        )
        rows: list[Row] = [[Cell(title, style="bold"), Cell(where, 14, "muted")]]
        if run.learner.classifies:
            rows += _bars(run, x, pointer.row)
        elif prediction := run.learner.prediction(run.model, x):
            rows.append(Paragraph(prediction))
            rows.append(
                Paragraph("With one class the line predicts y. It has no bars.", 2, "muted")
            )
        else:
            rows.append(
                Paragraph("Bars appear once the rule has classes to choose from.", 2, "muted")
            )
        self.sheet.present(rows)


def _bars(run: Run, x: np.ndarray, row: int | None) -> list[Row]:
    data, z = run.data, run.model.deciding.scores(x)[0]
    p, guess = softmax(z), int(z.argmax())
    shown = np.arange(len(z))
    if len(z) > MOST_BARS:
        shown = np.argsort(-z, kind="stable")[:MOST_BARS]
        if row is not None and data.y[row] not in shown:
            shown[-1] = data.y[row]
    # Shifting every score alike changes no probability, and keeps the exponentials readable.
    shift = z.max() if abs(z.max()) > 11 or z.max() < -4 else 0.0
    powers, power = np.exp(z - shift), "exp(z−max)" if shift else "exp(z)"
    places = 3 if powers.max() < 100 else 1
    name = "score z" if run.confidence == "score" else "distance z"
    rows: list[Row] = [
        [
            Cell(),
            *(Cell(t, w, "muted") for t, w in ((name, 5.6), (power, 5.6), ("probability", 8.6))),
        ]
    ]
    for index in shown:
        class_id = data.class_ids[index]
        rows.append(
            [
                Cell(data.class_names[index], class_id=class_id),
                Cell(fixed(z[index]), 5.2),
                Cell(fixed(powers[index], places), 5.6),
                Cell(width=4.9, class_id=class_id, bar=float(p[index])),
                Cell(fixed(p[index]), 3.7, "bold" if index == guess else ""),
            ]
        )
    trained = run.learner.rule.probabilities and (run.learner.rule.joint or len(z) == 2)
    note = (
        f"Each is {power} ÷ {fixed(powers.sum(), places)}, the sum"
        + f" of all {len(z)}" * (len(z) > MOST_BARS)
        + "."
    )
    if not trained or run.confidence == "distance":
        note += " They rank the classes, but were not trained as probabilities."
        return [*rows, _verdict(run, guess, row), Paragraph(note, 2, "muted")]
    return [*rows, _verdict(run, guess, row), Paragraph(note, 1, "muted")]


def _verdict(run: Run, guess: int, row: int | None) -> Paragraph:
    names = run.data.class_names
    if row is None:
        return Paragraph(f"Here the model says {names[guess]}.")
    truth, kind = run.data.y[row], "test" if run.data.is_test[row] else "training"
    if truth == guess:
        return Paragraph(f"Truly {names[truth]} ({kind}), and right.")
    return Paragraph(f"Truly {names[truth]} ({kind}), taken for {names[guess]}.", style="wrong")

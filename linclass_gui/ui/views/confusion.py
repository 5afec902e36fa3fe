"""Confusion matrices, with precision and recall. Choosing a cell highlights its points."""

import math
from functools import partial

import numpy as np

from linclass_gui.data.dataset import SETS, Dataset
from linclass_gui.runs.metrics import ClassScores, Score
from linclass_gui.session.session import Session
from linclass_gui.ui.theme import is_figure
from linclass_gui.ui.widgets.basics import boxed, button, column, label, row, scrolling
from linclass_gui.ui.widgets.matrix import ConfusionMatrix
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Cell, Row, Sheet, TextRow

_HINT = "Row: the true class. Column: the predicted class. Click a cell to see its points."
_MEANINGS = (
    "Precision: how often that answer is right.",
    "Recall: how much of that class is found.",
    "F1: a mean of the two, low if either is low.",
)


class ConfusionPane(Observer):
    """A matrix for each set of rows. A figure has those alone."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selection.pointed)
        self.matrices = [ConfusionMatrix(name.title(), poster=is_figure()) for name in SETS]
        for name, matrix in zip(SETS, self.matrices, strict=True):
            matrix.chosen.connect(partial(self._choose, name))
        self.class_scores, self._scored = Sheet("Precision, recall and F1"), object()
        if is_figure():
            self.setLayout(row(*self.matrices))
            return
        self._threshold = button(session.actions["pane threshold"], "invitation")
        below = label(_HINT, "muted", wrap=True), self.class_scores, row(self._threshold, None)
        self.setLayout(column(scrolling(boxed(column(*self.matrices, *below, None, spacing=4)))))

    def refresh(self) -> None:
        run, score, cell = self.document.run, self.document.snapshot.score, self.selection.cell
        names = run.data.class_names if run.learner.classifies else ()
        for name, rows, matrix in zip(SETS, run.examples.rows_of_sets, self.matrices, strict=True):
            counts = np.zeros((len(names), len(names)), int)
            if score and names:
                counts = getattr(score, name).confusion
            matrix.present(counts, run.data, cell[1:] if cell and cell[0] == name else None)
            is_hidden = name == "test" and run.hide_test
            matrix.setVisible(name == "training" or (len(rows) > 0 and not is_hidden))
        if not is_figure() and self._scored != (scored := (score, run.data)):
            self._scored = scored
            self._threshold.setVisible(len(names) == 2)
            self.class_scores.present(_score_rows(run.data, score) if score else [])

    def _choose(self, name: str, truth: int, guess: int) -> None:
        self.selection.select(cell=(name, truth, guess))


def _score_rows(data: Dataset, score: Score) -> list[Row]:
    """Each class's scores on the last two of the sets that have rows."""
    sets = dict(list(score.sets.items())[-2:]) or {"training": score.training}
    class_scores = [ClassScores.of(predictions.confusion) for predictions in sets.values()]
    titles = (Cell(name, 5.8, "bold") for name in ("Precision", "Recall", "F1"))
    rows: list[Row] = [
        TextRow(f"In per cent, for {' / '.join(sets)}:", 1, "muted"),
        [Cell(), *titles],
    ]
    for index, (name, class_id) in enumerate(zip(data.class_names, data.class_ids, strict=True)):
        texts = (
            " / ".join(_share(each[index]) for each in pair)
            for pair in zip(*class_scores, strict=True)
        )
        rows.append([Cell(name, class_id=class_id), *(Cell(text, 5.8) for text in texts)])
    meanings = list(_MEANINGS)
    if len(data.class_names) == 2:
        found = " / ".join(_share(each.recall[1]) for each in class_scores)
        mistaken = " / ".join(_share(1 - each.recall[0]) for each in class_scores)
        rows.append([Cell("True positive rate, TP ÷ (TP + FN)"), Cell(found, 5.8)])
        rows.append([Cell("False positive rate, FP ÷ (FP + TN)"), Cell(mistaken, 5.8)])
        meanings.append("T, F: true, false. P, N: positive, negative.")
    return [*rows, TextRow("\n".join(meanings), len(meanings), "muted")]


def _share(value: float) -> str:
    """A whole percentage, without its sign. One that is short of 100 never rounds up to it."""
    if math.isnan(value):
        return "–"
    return f"{100 * (min(value, 0.99) if value < 1 else value):.0f}"

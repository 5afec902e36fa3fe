"""Confusion matrices, with precision and recall. Choosing a cell highlights its points."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView

from linclass_gui.core.metrics import ClassScores, Predictions, Score
from linclass_gui.data.dataset import Dataset
from linclass_gui.session.document import Document
from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em, faded, scheme
from linclass_gui.ui.widgets.basics import boxed, button, column, label, row, scrolling
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.sheet import Cell, Row, Sheet, TextRow
from linclass_gui.ui.widgets.tables import Role, TableModel, TableView

_MOST_NAMED_COLUMNS = 5
_MOST_ROWS_IN_VIEW = 10
_MEANINGS = (
    "Precision: how often that answer is right.",
    "Recall: how much of that class is found.",
    "F1: a mean of the two, low if either is low.",
)


def cell_colour(counts: np.ndarray, row: int, column: int) -> QColor:
    """Blue for right and red for wrong, and stronger for a larger share of the row's class."""
    share = counts[row, column] / max(1, counts[row].sum())
    return faded(scheme().accent if row == column else scheme().wrong, 0.4 * share**0.5)


class ConfusionModel(TableModel):
    def __init__(self, document: Document, is_test: bool) -> None:
        super().__init__()
        self.document, self.is_test = document, is_test

    @property
    def predictions(self) -> Predictions | None:
        score = self.document.snapshot.score
        return (score.test if self.is_test else score.training) if score else None

    def size(self) -> tuple[int, int]:
        classes = (
            len(self.document.run.data.class_names) if self.document.run.learner.classifies else 0
        )
        return classes, classes

    def title(self, section: int, is_column: bool) -> str:
        """A class's name. Columns that are too narrow for names take the rows' numbers."""
        names = self.document.run.data.class_names
        if len(names) <= _MOST_NAMED_COLUMNS or max(map(len, names)) <= 3:
            return names[section]
        return str(section + 1) if is_column else f"{section + 1}. {names[section]}"

    def text(self, row: int, column: int) -> str:
        return f"{self.predictions.confusion[row, column]:,}" if self.predictions else ""

    def extra(self, row: int, column: int, role: int) -> Any:
        if role != Role.BackgroundRole or not self.predictions:
            return None
        return cell_colour(self.predictions.confusion, row, column)


class ConfusionPane(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selection.pointed)
        self.models = [ConfusionModel(self.document, is_test) for is_test in (False, True)]
        self.grids = [
            TableView(n, m) for n, m in zip(("Training", "Test"), self.models, strict=True)
        ]
        self._shown: object = None
        for grid in self.grids:
            grid.setSelectionMode(TableView.SelectionMode.SingleSelection)
            for header in (grid.horizontalHeader(), grid.verticalHeader()):
                header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            grid.clicked.connect(self._choose)
            grid.activated.connect(self._choose)
        hint = "Row: the true class. Column: the model's answer. Click a cell to see its points."
        self.class_scores = Sheet("Precision, recall and F1")
        self._threshold = button(session.actions["pane threshold"], "invitation")
        training, test = self.grids
        layout = column(
            row(label("Training"), None, self._threshold),
            training,
            label("Test"),
            test,
            label(hint, "muted", wrap=True),
            self.class_scores,
            None,
            spacing=2,
        )
        self.setLayout(column(scrolling(boxed(layout))))

    def refresh(self) -> None:
        cell, changed = self.selection.cell, self._shown is not self.document.snapshot
        self._shown = self.document.snapshot
        data, score = self.document.run.data, self.document.snapshot.score
        self._threshold.setVisible(len(data.class_names) == 2)
        if changed:
            self.class_scores.present(_merit_rows(data, score) if score else [])
        for model, grid in zip(self.models, self.grids, strict=True):
            if changed:
                model.refresh()
                self._size_cells(grid, classes=model.shape[0])
            if cell is None or cell[0] != model.is_test:
                grid.clearSelection()

    def _size_cells(self, grid: TableView, classes: int) -> None:
        """The cells share the room there is, but each keeps enough for the largest count."""
        font = self.font()
        if classes > _MOST_NAMED_COLUMNS:  # so that ten columns fit beside a scroll bar
            font.setPointSizeF(0.88 * font.pointSizeF())
        grid.setFont(font)
        metrics, largest = grid.fontMetrics(), self.document.run.data.class_counts.max(initial=0)
        widest = metrics.horizontalAdvance(f"{max(largest, 10):,}")
        grid.horizontalHeader().setMinimumSectionSize(widest + 7)
        grid.verticalHeader().setMinimumSectionSize(metrics.height())
        padding = em() // 2 if classes <= _MOST_NAMED_COLUMNS else 1
        rows = min(classes, _MOST_ROWS_IN_VIEW) * (metrics.height() + padding)
        heading = grid.horizontalHeader().sizeHint().height()
        grid.setFixedHeight(rows + heading + 2 * grid.frameWidth())

    def _choose(self, index: QModelIndex) -> None:
        cell = (index.model() is self.models[1], index.row(), index.column())
        self.selection.select(cell=cell)


def _merit_rows(data: Dataset, score: Score) -> list[Row]:
    """Each figure is given for the training rows and then, if there are any, for the test rows."""
    tallies = [score.training, score.test] if len(score.test.rows) else [score.training]
    class_scores = [ClassScores.of(predictions.confusion) for predictions in tallies]
    corner = Cell("%, training / test" if len(class_scores) == 2 else "%", style="muted")
    rows: list[Row] = [
        [corner, *(Cell(name, 5.8, "bold") for name in ("Precision", "Recall", "F1"))]
    ]
    for index, (name, class_id) in enumerate(zip(data.class_names, data.class_ids, strict=True)):
        texts = (
            " / ".join(_share(each[index]) for each in pair)
            for pair in zip(*class_scores, strict=True)
        )
        rows.append([Cell(name, class_id=class_id), *(Cell(text, 5.8) for text in texts)])
    return [*rows, TextRow("\n".join(_MEANINGS), len(_MEANINGS), "muted")]


def _share(value: float) -> str:
    """A whole percentage, without its sign. One that is short of 100 never rounds up to it."""
    if math.isnan(value):
        return "–"
    return f"{100 * (min(value, 0.99) if value < 1 else value):.0f}"

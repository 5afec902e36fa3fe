"""Confusion matrices for training and test. Choosing a cell highlights its points."""

from typing import Any

from PySide6.QtCore import QModelIndex

from linclass_gui.learning.metrics import Tally
from linclass_gui.ui.state.document import Document
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.theme import em, faded, scheme
from linclass_gui.ui.widgets.basics import column, label
from linclass_gui.ui.widgets.follower import Follower
from linclass_gui.ui.widgets.grid import Grid, GridModel, Role


class ConfusionModel(GridModel):
    def __init__(self, document: Document, is_test: bool) -> None:
        super().__init__()
        self.document, self.is_test = document, is_test

    @property
    def tally(self) -> Tally | None:
        score = self.document.snapshot.score
        return (score.test if self.is_test else score.training) if score else None

    def size(self) -> tuple[int, int]:
        classes = (
            len(self.document.run.data.class_names) if self.document.run.learner.classifies else 0
        )
        return classes, classes

    def title(self, section: int, is_column: bool) -> str:
        return self.document.run.data.class_names[section]

    def text(self, row: int, column: int) -> str:
        return f"{self.tally.confusion[row, column]:,}" if self.tally else ""

    def extra(self, row: int, column: int, role: int) -> Any:
        if role != Role.BackgroundRole or not self.tally:
            return None
        share = self.tally.confusion[row, column] / max(1, self.tally.confusion[row].sum())
        return faded(scheme().accent if row == column else scheme().wrong, 0.4 * share**0.5)


class ConfusionPane(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.selection.pointed)
        self.models = [ConfusionModel(self.document, is_test) for is_test in (False, True)]
        self.grids = [Grid(n, m) for n, m in zip(("Training", "Test"), self.models, strict=True)]
        self._shown: object = None
        for grid in self.grids:
            grid.setSelectionMode(Grid.SelectionMode.SingleSelection)
            grid.clicked.connect(self._choose)
            grid.activated.connect(self._choose)
        hint = "Rows are true classes, columns the model's. Click a cell to highlight its points."
        parts = (part for grid in self.grids for part in (label(grid.accessibleName()), grid))
        self.setLayout(column(*parts, label(hint, "muted", wrap=True), spacing=3))

    def refresh(self) -> None:
        cell, changed = self.selection.cell, self._shown is not self.document.snapshot
        self._shown = self.document.snapshot
        for model, grid in zip(self.models, self.grids, strict=True):
            if changed:
                model.refresh()
                room = self.width() - grid.verticalHeader().sizeHint().width() - 14
                longest = (
                    len(f"{self.document.run.data.class_counts.max(initial=0):,}") * 0.65 + 0.7
                )
                width = max(round(max(2.6, longest) * em()), room // max(1, model.shape[1]))
                grid.horizontalHeader().setDefaultSectionSize(width)
                grid.verticalHeader().setDefaultSectionSize(
                    round((2 if model.shape[0] < 6 else 1.35) * em())
                )
            if cell is None or cell[0] != model.is_test:
                grid.clearSelection()

    def _choose(self, index: QModelIndex) -> None:
        cell = (index.model() is self.models[1], index.row(), index.column())
        self.selection.select(cell=cell)

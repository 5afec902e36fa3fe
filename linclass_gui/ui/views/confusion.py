"""Confusion matrices for training and test. Choosing a cell highlights its points."""

from typing import Any

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QHeaderView

from linclass_gui.learning.metrics import Tally
from linclass_gui.ui.state.document import Document
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.theme import em, faded, scheme
from linclass_gui.ui.widgets.basics import column, label
from linclass_gui.ui.widgets.follower import Follower
from linclass_gui.ui.widgets.grid import Grid, GridModel, Role

_MOST_NAMED_COLUMNS = 5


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
        """A class's name. Columns that are too narrow for names take the rows' numbers."""
        names = self.document.run.data.class_names
        if len(names) <= _MOST_NAMED_COLUMNS or max(map(len, names)) <= 3:
            return names[section]
        return str(section + 1) if is_column else f"{section + 1}. {names[section]}"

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
            for header in (grid.horizontalHeader(), grid.verticalHeader()):
                header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            grid.clicked.connect(self._choose)
            grid.activated.connect(self._choose)
        hint = "Row: the true class. Column: the model's answer. Click a cell to see its points."
        layout = column(spacing=2)
        for grid in self.grids:
            layout.addWidget(label(grid.accessibleName()))
            layout.addWidget(grid, stretch=1)
        layout.addWidget(label(hint, "muted", wrap=True))
        layout.addStretch()
        self.setLayout(layout)

    def refresh(self) -> None:
        cell, changed = self.selection.cell, self._shown is not self.document.snapshot
        self._shown = self.document.snapshot
        for model, grid in zip(self.models, self.grids, strict=True):
            if changed:
                model.refresh()
                self._size_cells(grid, classes=model.shape[0])
            if cell is None or cell[0] != model.is_test:
                grid.clearSelection()

    def _size_cells(self, grid: Grid, classes: int) -> None:
        """The cells share the room there is, but each keeps enough for the largest count."""
        metrics, largest = self.fontMetrics(), self.document.run.data.class_counts.max(initial=0)
        widest = metrics.horizontalAdvance(f"{max(largest, 10):,}")
        grid.horizontalHeader().setMinimumSectionSize(widest + 7)
        grid.verticalHeader().setMinimumSectionSize(metrics.height())
        grid.setMaximumHeight((3 * classes + 2) * em())

    def _choose(self, index: QModelIndex) -> None:
        cell = (index.model() is self.models[1], index.row(), index.column())
        self.selection.select(cell=cell)

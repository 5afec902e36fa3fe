"""A table of the weights, or the slope, to set the model by hand."""

from typing import Any

import numpy as np
from PySide6.QtWidgets import QHeaderView

from linclass_gui.errors import LinclassError
from linclass_gui.numerals import parse, short
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import column, label
from linclass_gui.ui.widgets.follower import Follower
from linclass_gui.ui.widgets.grid import Grid, GridModel, Role

_MOST_CHARACTERS = 8  # that the narrowest column has room for


class WeightsModel(GridModel):
    """The model's numbers: a column for each plane, and a row for each weight and the bias."""

    editable = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.document, self.editor, self.notices = session.document, session.editor, session.notices
        self._known: tuple[object, np.ndarray] = None, np.empty(0)

    def size(self) -> tuple[int, int]:
        learner = self.document.run.learner
        return (learner.symbol_count, learner.plane_count) if learner.has_line else (0, 0)

    def title(self, section: int, is_column: bool) -> str:
        learner, data = self.document.run.learner, self.document.run.data
        if is_column:
            return data.class_names[learner.plane_classes[section]] if learner.classifies else ""
        is_weight = learner.symbols[section].startswith("w")
        return f"{learner.symbols[section]} {data.feature_names[section] if is_weight else ''}"

    def text(self, row: int, column: int) -> str:
        """A number with as many digits as fit, since the table would cut off its end."""
        value = self._numbers()[column, row]
        if self.shape[1] < 3:  # The columns are wide.
            return short(value, 5)
        forms = (short(value, digits) for digits in (5, 4, 3, 2))
        return next((form for form in forms if len(form) <= _MOST_CHARACTERS), short(value, 1))

    def extra(self, row: int, column: int, role: int) -> Any:
        return short(self._numbers()[column, row], 10) if role == Role.ToolTipRole else None

    def enter(self, row: int, column: int, text: str) -> None:
        numbers = self._numbers().copy()
        try:
            numbers[column, row] = parse(text)
        except LinclassError as error:
            self.notices.tell(str(error))
        else:
            self.editor.set_model(self.document.run.learner.from_numbers(numbers, scaled=False))

    def _numbers(self) -> np.ndarray:
        run = self.document.run
        if self._known[0] is not run:  # Qt asks for every cell apart.
            self._known = run, run.learner.numbers(run.model, scaled=False)
        return self._known[1]


class WeightsPane(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = WeightsModel(session)
        self.grid = Grid("Weights", self.model)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        hint = (
            "In the data's own units, not scaled as in the step. Double-click a cell to type in it."
        )
        self.setLayout(column(label(hint, "muted", wrap=True), self.grid))

    def refresh(self) -> None:
        self.model.refresh()
        self.grid.horizontalHeader().setMinimumSectionSize(round(5.9 * em()))
        self.grid.verticalHeader().setMaximumWidth(max(8 * em(), round(0.31 * self.width())))

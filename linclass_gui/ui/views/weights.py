"""A table of the weights, or the slope, to set the model by hand."""

from typing import Any

import numpy as np
from PySide6.QtWidgets import QHeaderView

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import parse, short, subscript
from linclass_gui.core.model import Model
from linclass_gui.session.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import Choice, column, label
from linclass_gui.ui.widgets.grid import Grid, GridModel, Role
from linclass_gui.ui.widgets.observer import Observer

_MOST_CHARACTERS = 8  # that the narrowest column has room for


class WeightsModel(GridModel):
    """One layer's numbers: a column for each plane or unit, and a row for each weight."""

    editable = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.document, self.editor, self.notices = session.document, session.editor, session.notices
        self.wanted: int | None = None
        self._known: tuple[object, np.ndarray] = None, np.empty(0)

    @property
    def layer(self) -> int | None:
        """The hidden layer that is `wanted` in place of the planes, as long as the run has it."""
        return self.wanted if self.wanted in range(len(self.document.run.settings.hidden)) else None

    def size(self) -> tuple[int, int]:
        columns, rows = self._numbers().shape
        return (rows, columns) if self.document.run.learner.has_line else (0, 0)

    def title(self, section: int, is_column: bool) -> str:
        learner = self.document.run.learner
        inputs, units = learner.stage_names[-2 if self.layer is None else self.layer :][:2]
        if is_column:
            return units[section] if learner.classifies else ""
        if self.layer is not None:
            return (
                f"{subscript('w', section + 1)} {inputs[section]}"
                if section < len(inputs)
                else "b "
            )
        is_weight = learner.symbols[section].startswith("w")
        return f"{learner.symbols[section]} {inputs[section] if is_weight else ''}"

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
            self.editor.set_model(self._with(numbers))

    def _numbers(self) -> np.ndarray:
        run = self.document.run
        if self._known[0] != (run, self.layer):  # Qt asks for every cell apart.
            if self.layer is None:
                numbers = run.learner.numbers(run.model, scaled=False)
            else:
                weights, bias = run.model.layers[self.layer]
                numbers = np.column_stack([weights, bias]) if run.settings.bias else weights
            self._known = (run, self.layer), numbers
        return self._known[1]

    def _with(self, numbers: np.ndarray) -> Model:
        run = self.document.run
        if self.layer is None:
            return run.learner.with_numbers(run.model, numbers, scaled=False)
        layers = run.model.all_layers
        (layers[self.layer],) = run.learner.as_parameters(numbers).layers
        return run.model.with_layers(layers)


class WeightsPane(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = WeightsModel(session)
        self.grid = Grid("Weights", self.model)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        hint = (
            "In the data's own units, not scaled as in the step. Double-click a cell to type in it."
        )
        self.layer = Choice("Layer", "Whose weights to show", self._choose_layer)
        self.setLayout(column(label(hint, "muted", wrap=True), self.layer, self.grid))

    def _choose_layer(self, layer: int | None) -> None:
        self.model.wanted = layer
        self.refresh()

    def refresh(self) -> None:
        hidden = {n: f"Hidden layer {n + 1}" for n in range(len(self.document.run.settings.hidden))}
        self.layer.present(hidden | {None: "The last planes"}, self.model.layer)
        self.layer.setVisible(bool(hidden))
        self.model.refresh()
        self.grid.horizontalHeader().setMinimumSectionSize(round(5.9 * em()))
        self.grid.verticalHeader().setMaximumWidth(max(8 * em(), round(0.31 * self.width())))

"""The tables of points and of weights, in which exact values can be read and typed."""

from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, Qt
from PySide6.QtWidgets import QHeaderView

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.notation import Column, parameter_symbols
from linclass_gui.base.numerals import parse, short
from linclass_gui.core.model import Model
from linclass_gui.data.dataset import SETS
from linclass_gui.data.names import find, folded
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.markers import marker_icon
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import DropDown, button, column, label, row, tooltip
from linclass_gui.ui.widgets.observer import Observer, show_point_menu
from linclass_gui.ui.widgets.tables import Role, TableModel, TableView


class PointsModel(TableModel):
    """A row for each point: its class, its features (plotted ones first), and its set."""

    editable = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.document, self.editor, self.notices = session.document, session.editor, session.notices

    def size(self) -> tuple[int, int]:
        rows, features = self.document.examples.shown.X.shape
        return rows, features + 2

    def feature(self, column: int) -> int | None:
        """The feature that a column shows, or None for the first and last columns."""
        plotted = list(dict.fromkeys(self.document.view.axes))
        if column in (0, self.shape[1] - 1):
            return None
        if column <= len(plotted):
            return plotted[column - 1]
        feature = column - 1 - len(plotted)
        for skipped in sorted(plotted):
            if feature >= skipped:
                feature += 1
        return feature

    def title(self, section: int, is_column: bool) -> str:
        if not is_column:
            return str(section + 1)
        if (feature := self.feature(section)) is not None:
            return self.document.table.feature_names[feature]
        return "set" if section else self.document.table.label_name

    def text(self, row: int, column: int) -> str:
        data = self.document.examples.shown
        if (feature := self.feature(column)) is not None:
            return short(float(data.X[row, feature]), 15)
        return SETS[data.sets[row]] if column else data.class_names[data.y[row]]

    def extra(self, row: int, column: int, role: int) -> Any:
        data = self.document.examples.shown
        if role == Role.ToolTipRole:  # A long name or number is cut short in its cell.
            return tooltip(self.text(row, column))
        wanted = column == 0 and role == Role.DecorationRole
        return marker_icon(data.class_ids[data.y[row]]) if wanted else None

    def enter(self, row: int, column: int, text: str) -> None:
        try:
            if (feature := self.feature(column)) is not None:
                point = self.document.examples.shown.X[row].astype(float)
                point[feature] = parse(text)
                self.editor.move_point(row, point)
            elif column:
                self.editor.move_to_set(row, find("set", folded(text), SETS))
            else:
                self.editor.relabel(row, find("class", text, self.document.table.class_names))
        except LinclassError as error:
            self.notices.tell(str(error))


class PointsPane(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = PointsModel(session)
        self.grid = TableView("Points", self.model, 6.8)
        self.grid.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._show_menu)
        self.grid.selectionModel().selectionChanged.connect(self._select)
        self._shown: object = None
        self._selection = self.selection.rows[:0]
        self._syncing = False
        buttons = (button(session.actions[name]) for name in ("new point", "delete"))
        hint = label("Double-click a cell to type in it.", "muted", wrap=True)
        self.setLayout(column(self.grid, row(*buttons, None), hint))
        self.selection.pointed.connect(self._show_selection)

    def refresh(self) -> None:
        if self._shown != (shown := (self.document.examples, self.document.view.axes)):
            self._shown = shown
            self.model.refresh()
            self.grid.fit_titles()
            self.grid.setColumnWidth(0, 9 * em())  # A class has a marker beside its name.
        self._show_selection()

    def _select(self) -> None:
        if not self._syncing:
            spans = self.grid.selectionModel().selection().toList()
            rows = [np.arange(span.top(), span.bottom() + 1) for span in spans]
            self._selection = np.unique(np.concatenate([np.empty(0, int), *rows]))
            self.selection.select(self._selection)

    def _show_selection(self) -> None:
        rows = self.selection.rows
        if rows is self._selection or not self.isVisible() or self.model.shape != self.model.size():
            return
        self._selection, self._syncing, selection = rows, True, QItemSelection()
        flags = QItemSelectionModel.SelectionFlag
        for each in rows[:1000].tolist():
            selection.select(self.model.index(each, 0), self.model.index(each, 0))
        self.grid.selectionModel().select(selection, flags.ClearAndSelect | flags.Rows)
        if len(rows):
            first = self.model.index(int(rows[0]), 1)
            self.grid.selectionModel().setCurrentIndex(first, flags.NoUpdate)
            self.grid.scrollTo(first)
        self._syncing = False

    def _show_menu(self, place: QPoint) -> None:
        if len(self.selection.rows):
            at = self.grid.viewport().mapToGlobal(place)
            show_point_menu(self, self.session, self.selection.rows, at)


_MOST_CHARACTERS = 8  # that the narrowest column has room for


class WeightsModel(TableModel):
    """One layer's numbers: a column for each plane or unit, and a row for each weight."""

    editable = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.document, self.editor, self.notices = session.document, session.editor, session.notices
        self.wanted: int | None = None
        self._known: tuple[object, np.ndarray] = None, np.empty(0)
        self._known_rows: tuple[object, list[Column]] = None, []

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
        place, name, _ = self._rows[section]
        is_weight = place < len(inputs) and not learner.rule.learns_slope
        return f"{name} {inputs[place] if is_weight else ''}"

    @property
    def _rows(self) -> list[Column]:
        """The parameter that each row shows."""
        learner, notation = self.document.run.learner, self.document.notation
        if self._known_rows[0] != (key := (learner, notation, self.layer)):
            symbols = learner.symbols
            if self.layer is not None:
                symbols = parameter_symbols(learner.sizes[self.layer], not learner.through_origin)
            self._known_rows = key, notation.columns(symbols)
        return self._known_rows[1]

    def _value(self, row: int, column: int) -> float:
        place, _, sign = self._rows[row]
        return float(sign * self._numbers()[column, place])

    def text(self, row: int, column: int) -> str:
        """A number with as many digits as fit, since the table would cut off its end."""
        value = self._value(row, column)
        if self.shape[1] < 3:  # The columns are wide.
            return short(value, 5)
        forms = (short(value, digits) for digits in (5, 4, 3, 2))
        return next((form for form in forms if len(form) <= _MOST_CHARACTERS), short(value, 1))

    def extra(self, row: int, column: int, role: int) -> Any:
        return short(self._value(row, column), 10) if role == Role.ToolTipRole else None

    def enter(self, row: int, column: int, text: str) -> None:
        numbers, (place, _, sign) = self._numbers().copy(), self._rows[row]
        try:
            numbers[column, place] = sign * parse(text)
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
        self.grid = TableView("Weights", self.model)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        hint = label("Choose a cell, and type to change it.", "muted", wrap=True)
        self._units = label("These are in the data's own units, not scaled.", "muted", wrap=True)
        self.layer = DropDown("Layer", "Whose weights to show", self._choose_layer)
        self.setLayout(column(hint, self._units, self.layer, self.grid))

    def _choose_layer(self, layer: int | None) -> None:
        self.model.wanted = layer
        self.refresh()

    def refresh(self) -> None:
        hidden = {n: f"Hidden layer {n + 1}" for n in range(len(self.document.run.settings.hidden))}
        self.layer.present(hidden | {None: "The last planes"}, self.model.layer)
        self.layer.setVisible(bool(hidden))
        self._units.setVisible(self.document.run.learner.is_scaled)
        self.model.refresh()
        self.grid.horizontalHeader().setMinimumSectionSize(round(5.9 * em()))
        spare = self.width() - (7 * self.model.shape[1] + 2) * em()  # for the inputs' names
        self.grid.verticalHeader().setMaximumWidth(max(8 * em(), spare))

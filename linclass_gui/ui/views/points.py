"""A table of the points, to type exact values in. It shares its selection with the plot."""

from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, Qt

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import parse, short
from linclass_gui.data.names import find, folded
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.markers import marker_icon
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import button, column, label, row, tooltip
from linclass_gui.ui.widgets.grid import Grid, GridModel, Role
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.point_menu import show_point_menu

_SETS = ("training", "test")


class PointsModel(GridModel):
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
        return _SETS[int(data.is_test[row])] if column else data.class_names[data.y[row]]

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
                self.editor.hold_out(row, bool(find("set", folded(text), _SETS)))
            else:
                self.editor.relabel(row, find("class", text, self.document.table.class_names))
        except LinclassError as error:
            self.notices.tell(str(error))


class PointsPane(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = PointsModel(session)
        self.grid = Grid("Points", self.model, 6.8)
        self.grid.setSelectionBehavior(Grid.SelectionBehavior.SelectRows)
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

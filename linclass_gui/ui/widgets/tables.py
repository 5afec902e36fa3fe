"""A table whose cells come from a few plain methods, so that a pane need not know Qt's models."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QTableView, QWidget

from linclass_gui.ui.guard import guarded
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class TableModel(QAbstractTableModel):
    """Subclasses give `size`, `text` and `title`, and `enter` if cells can be typed in."""

    editable = False
    shape = (0, 0)

    def size(self) -> tuple[int, int]:
        raise NotImplementedError

    def text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def title(self, section: int, is_column: bool) -> str:
        raise NotImplementedError

    def extra(self, row: int, column: int, role: int) -> Any:
        """A cell's icon, colour and the like."""

    def enter(self, row: int, column: int, text: str) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        if self.size() != self.shape:
            self.beginResetModel()
            self.shape = self.size()
            self.endResetModel()
        elif all(self.shape):
            rows, columns = self.shape
            self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, columns - 1))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, columns - 1)
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, rows - 1)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.shape[0]

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.shape[1]

    @guarded
    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if self.size() != self.shape:  # Qt may ask between a change and its `refresh`.
            return None
        if role in (Role.DisplayRole, Role.EditRole):
            return self.text(index.row(), index.column())
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return self.extra(index.row(), index.column(), role)

    @guarded
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole) or self.size() != self.shape:
            return None
        title = self.title(section, orientation == Qt.Orientation.Horizontal)
        return tooltip(title) if role == Role.ToolTipRole else title

    def flags(self, index: Index) -> Qt.ItemFlag:
        usual = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return usual | Qt.ItemFlag.ItemIsEditable if self.editable else usual

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if self.size() == self.shape and value != self.text(index.row(), index.column()):
            self.enter(index.row(), index.column(), str(value))
        return True


class _SteadyEditor(QStyledItemDelegate):
    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if not editor.property("filled"):  # Training must not overwrite what is being typed.
            editor.setProperty("filled", True)
            super().setEditorData(editor, index)


class TableView(QTableView):
    def __init__(self, name: str, model: TableModel, column_ems: float = 5.5) -> None:
        super().__init__(wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        model.setParent(self)
        self.setModel(model)
        self.setItemDelegate(_SteadyEditor(self))
        self.setCornerButtonEnabled(False)
        self.horizontalHeader().setMinimumSectionSize(2 * em())
        self.horizontalHeader().setDefaultSectionSize(round(column_ems * em()))
        self.verticalHeader().setMinimumSectionSize(em())
        self.verticalHeader().setDefaultSectionSize(2 * em())
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMaximumWidth(9 * em())
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # A header asks of every row whether its column is selected, so it gets no selection.
            header.setSelectionModel(QItemSelectionModel(model, header))
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
            header.setHighlightSections(False)
            header.setResizeContentsPrecision(20)

    def fit_titles(self) -> None:
        """Widen each column whose title would be cut."""
        header = self.horizontalHeader()
        for column in range(header.count()):
            needed = min(header.sectionSizeHint(column), 16 * em())
            self.setColumnWidth(column, max(needed, header.defaultSectionSize()))

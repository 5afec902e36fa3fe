"""The classes: choose the one to draw, and add, rename, leave out or remove them."""

from PySide6.QtCore import QEvent, QPoint, QSize, Qt
from PySide6.QtWidgets import QHeaderView, QMenu, QSizePolicy, QTreeWidget, QTreeWidgetItem

from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.markers import marker_icon
from linclass_gui.ui.theme import scheme
from linclass_gui.ui.widgets.basics import button, column, described, label, row, tooltip
from linclass_gui.ui.widgets.observer import SessionWidget

MOST_ROWS = 6
_HINTS = {
    "add": "Click the plot to add",
    "brush": "Drag on the plot to spray",
    "erase": "Drag over points to erase",
}
_HELP = "Double-click to rename it. Right-click to leave it out, make it positive or remove it."


class ClassList(QTreeWidget):
    """A list that is as high as its rows, whichever style and type they are given."""

    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        rows = min(MOST_ROWS, self.topLevelItemCount())
        return QSize(1, rows * self.sizeHintForRow(0) + 4)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class ClassesPanel(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._actions = session.actions
        self.list = described(ClassList(), "Classes", _HELP)
        self.list.setRootIsDecorated(False)
        self.list.setObjectName("classes")
        self.list.setHeaderHidden(True)
        self.list.setUniformRowHeights(True)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.list.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._show_menu)
        self.list.currentItemChanged.connect(self._choose)
        self.list.itemChanged.connect(self._change)
        self.list.itemDoubleClicked.connect(self._rename)
        self.list.itemDelegate().closeEditor.connect(
            self.list.clearFocus, Qt.ConnectionType.QueuedConnection
        )
        self._actions["rename class"].triggered.connect(self._rename)
        self._actions["add class"].triggered.connect(self._rename)
        self.hint, self._adder = label(role="muted"), button(self._actions["add class"], "link")
        self.setLayout(column(self.hint, self.list, row(self._adder, None), spacing=2))
        self.selection.mode_changed.connect(self._refresh)
        self.document.setup_changed.connect(self._refresh)
        self.selection.tool_changed.connect(self._show_chosen_class)
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:  # which may bring other colours
            self._refresh()

    def _refresh(self) -> None:
        table, tree = self.document.table, self.list
        # Tick boxes and counts appear when they are asked for, or are needed.
        too_many = (
            self.document.run.learner.reason_disabled and len(table.y) and len(table.class_ids) > 2
        )
        in_detail = self.selection.more_settings or bool(table.switched_off or too_many)
        in_use = self.document.run.data.class_ids
        positive = in_use[1] if len(in_use) == 2 else None
        tree.blockSignals(True)
        while tree.topLevelItemCount() > len(table.class_names):
            tree.takeTopLevelItem(tree.topLevelItemCount() - 1)
        for index, (name, class_id) in enumerate(
            zip(table.class_names, table.class_ids, strict=True)
        ):
            item = tree.topLevelItem(index) or QTreeWidgetItem(tree)
            marker = f"{class_id} on {scheme().paper}"
            if (item.text(0), item.data(0, Qt.ItemDataRole.UserRole)) != (name, marker):
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setData(0, Qt.ItemDataRole.UserRole, marker)
                item.setText(0, name)
                item.setToolTip(0, tooltip(f"{name}. {_HELP}"))
                item.setIcon(0, marker_icon(class_id))
                item.setTextAlignment(
                    1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                )
            off = class_id in table.switched_off
            tick = Qt.CheckState.Unchecked if off else Qt.CheckState.Checked
            item.setData(0, Qt.ItemDataRole.CheckStateRole, tick if in_detail else None)
            mark = ("(+) " if in_detail else "positive ") * (class_id == positive)
            item.setText(1, f"{mark}{table.class_counts[index]:,} " if in_detail else mark)
            item.setToolTip(1, "The positive class" if mark else "")
        tree.blockSignals(False)
        tree.updateGeometry()
        self._show_chosen_class()

    def _show_chosen_class(self) -> None:
        item = self.list.topLevelItem(self.selection.chosen_class)
        has_images = self.document.table.image_shape
        if item and item is not self.list.currentItem():
            self.list.setCurrentItem(item)
        self.hint.setText("Classes" if has_images else _HINTS[self.selection.tool])
        self._adder.setVisible(not has_images)

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self.selection.choose_class(self.list.indexOfTopLevelItem(item))

    def _rename(self) -> None:
        if self.isVisible() and self.list.state() != QTreeWidget.State.EditingState:
            self.list.edit(self.list.currentIndex().siblingAtColumn(0))

    def _change(self, item: QTreeWidgetItem) -> None:
        index = self.list.indexOfTopLevelItem(item)
        if item.text(0) != self.document.table.class_names[index]:
            self.editor.rename_class(index, item.text(0))
        else:
            self.editor.switch_class(index, item.checkState(0) == Qt.CheckState.Checked)

    def _show_menu(self, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(
            [
                self._actions[f"{verb} class"]
                for verb in ("rename", "switch", "positive", "remove", "add")
            ]
        )
        menu.popup(self.list.viewport().mapToGlobal(place))

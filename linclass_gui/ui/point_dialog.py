"""Add a point by typing its place."""

import numpy as np
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.numerals import parse
from linclass_gui.data.names import abridged
from linclass_gui.session.session import Session
from linclass_gui.ui.dialogs import Dialog
from linclass_gui.ui.speech import Announcement
from linclass_gui.ui.views.plane.keys import SELECTED
from linclass_gui.ui.widgets.basics import DropDown, column, described, label
from linclass_gui.ui.widgets.handles import hold_named


class PointDialog(Dialog):
    """A field for each plotted feature. Enter goes to an empty one, or else adds the point."""

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window, "Add a point")
        self._window = window
        self._session, table, form = session, session.document.table, QFormLayout()
        self.fields: list[QLineEdit] = []
        for feature in dict.fromkeys(session.document.view.axes):
            title = abridged(table.axis_title(feature), 40)
            self.fields.append(described(QLineEdit(), title, ""))
            form.addRow(label(title), self.fields[-1])
        classes = DropDown("Class", "The new point's class", session.selection.choose_class)
        names = dict(enumerate(map(abridged, table.class_names)))
        classes.present(names, session.selection.chosen_class)
        form.addRow(label("Class"), classes)
        self.refusal = label(wrap=True)
        Announcement(self.refusal, self.refusal.text)
        self.setLayout(column(form, self.refusal, self.cancel_or("Add"), margin=12))

    def accept(self) -> None:
        values = []
        for field in self.fields:
            field.setFocus()
            if not field.text().strip():
                return
            try:
                values.append(parse(field.text()))
            except LinclassError as error:
                field.selectAll()
                self.refusal.setText(str(error))
                return
        super().accept()
        self._session.editor.add_typed_point(np.resize(values, 2))
        hold_named(self._window, SELECTED)

"""The menu for some data points."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.markers import marker_icon


def show_point_menu(parent: QWidget, session: Session, rows: np.ndarray, at: QPoint) -> None:
    document, editor = session.document, session.editor
    session.selection.select(rows)
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.setToolTipsVisible(True)
    # These act on the selection, which the state drops should its rows cease to exist.
    for name in ("train on point", "delete", "hold out"):
        menu.addAction(session.actions[name])
    relabel = menu.addMenu("Relabel as")
    names = zip(document.table.class_names, document.table.class_ids, strict=True)
    for label, (name, class_id) in enumerate(names):
        action = relabel.addAction(marker_icon(class_id), name.replace("&", "&&"))
        action.triggered.connect(
            lambda _=False, to=label: editor.relabel(session.selection.rows, to)
        )
    menu.popup(at)

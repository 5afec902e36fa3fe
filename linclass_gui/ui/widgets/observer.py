"""The base classes of widgets that show a session, and the menu that they open on points."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from linclass_gui.data.names import abridged, abridged_within
from linclass_gui.files.catalogue import VIEWS
from linclass_gui.files.view import features_used
from linclass_gui.session.events import Signal
from linclass_gui.session.session import Session
from linclass_gui.ui.drawing.markers import marker_icon
from linclass_gui.ui.guard import guarded
from linclass_gui.ui.widgets.basics import label, row, tooltip


class SessionWidget(QWidget):
    """It has the parts of its session at hand, and connects to the signals that it needs."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.document, self.editor = session, session.document, session.editor
        self.selection, self.notices = session.selection, session.notices
        self.step_animation, self.comparer = session.step_animation, session.comparer

    def abridged(self, text: str) -> str:
        """`text`, with any very long name of a class or a feature cut short."""
        return abridged_within(text, self.document.table.names)


class Observer(SessionWidget):
    """While it can be seen, `refresh` is called at each step, change of set-up or `also` signal."""

    def __init__(self, session: Session, *also: Signal) -> None:
        super().__init__(session)
        usual = self.document.stepped, self.document.setup_changed, self.selection.mode_changed
        for signal in (*usual, *also):
            signal.connect(self._follow)

    def refresh(self) -> None:
        raise NotImplementedError

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _follow(self) -> None:
        if self.isVisible():
            self.refresh()


class FeatureCount(Observer):
    """Such as "2 of 30 features", whenever the picture is of a model that leaves some out."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.text = label(role="muted")
        self.setToolTip(tooltip("Train ▸ Train on all features uses the others too."))
        self.setLayout(row(self.text))

    def refresh(self) -> None:
        applies = VIEWS[self.document.view.name].uses_run
        self.text.setText(features_used(self.document.run) if applies else "")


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
    for index, (name, class_id) in enumerate(names):
        action = relabel.addAction(marker_icon(class_id), abridged(name).replace("&", "&&"))
        action.triggered.connect(
            lambda _=False, to=index: editor.relabel(session.selection.rows, to)
        )
    menu.popup(at)

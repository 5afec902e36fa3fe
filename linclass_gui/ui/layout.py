"""Where each panel, view and pane goes."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from linclass_gui.files.view import PANES
from linclass_gui.ui.panels.classes import ClassesPanel
from linclass_gui.ui.panels.data import DataPanel
from linclass_gui.ui.panels.key import KeyPanel
from linclass_gui.ui.panels.learner import LearnerPanel
from linclass_gui.ui.panels.notice import NoticePanel
from linclass_gui.ui.panels.probabilities import ProbabilitiesPanel
from linclass_gui.ui.panels.score import ScorePanel
from linclass_gui.ui.panels.timeline import TimelinePanel
from linclass_gui.ui.panels.toolbar import ToolbarPanel
from linclass_gui.ui.panels.transport import TransportPanel
from linclass_gui.ui.panels.worked_step import WorkedStepPanel
from linclass_gui.ui.panes.bars import BarsPane
from linclass_gui.ui.panes.confusion import ConfusionPane
from linclass_gui.ui.panes.model import ModelPane
from linclass_gui.ui.panes.pad import PadPane
from linclass_gui.ui.panes.points import PointsPane
from linclass_gui.ui.panes.separability import SeparabilityPane
from linclass_gui.ui.panes.slice import SlicePane
from linclass_gui.ui.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.views.along import AlongView
from linclass_gui.ui.views.images.view import ImagesView
from linclass_gui.ui.views.pairs import PairsView
from linclass_gui.ui.views.plane.view import PlaneView
from linclass_gui.ui.widgets.controls import (
    boxed,
    column,
    divider,
    label,
    plain_button,
    row,
    scrolling,
)

Maker = Callable[[Session], QWidget]

_VIEWS: dict[str, Maker] = {
    "plane": PlaneView,
    "pairs": PairsView,
    "along": AlongView,
    "images": ImagesView,
}
_PANES: dict[str, Maker] = {
    "points": PointsPane,
    "model": ModelPane,
    "bars": BarsPane,
    "slice": SlicePane,
    "pad": PadPane,
    "confusion": ConfusionPane,
    "separability": SeparabilityPane,
}


class Deck(QStackedWidget):
    """Shows one of several widgets, each built when it is first wanted."""

    def __init__(self, session: Session, makers: dict[str, Maker]) -> None:
        super().__init__()
        self._session, self._makers = session, makers
        self.built: dict[str, QWidget] = {}

    def present(self, name: str) -> None:
        if name not in self.built:
            self.built[name] = self._makers[name](self._session)
            self.addWidget(self.built[name])
        self.setCurrentWidget(self.built[name])


class Workspace(QWidget):
    """Left: what to learn. Centre: the picture and the timeline. Right: why."""

    def __init__(self, session: Session) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.ClickFocus)  # A click anywhere ends typing.
        self.state = session.state
        self.data, self.classes = DataPanel(session), ClassesPanel(session)
        self.learner, self.key = LearnerPanel(session), KeyPanel()
        self.left = scrolling(
            boxed(
                column(
                    self.data,
                    self.classes,
                    divider(),
                    self.learner,
                    None,
                    self.key,
                    margin=12,
                    spacing=8,
                )
            )
        )

        self.toolbar, self.notice = ToolbarPanel(session), NoticePanel(session)
        self.views, self.panes = Deck(session, _VIEWS), Deck(session, _PANES)
        self._pane_title = label(role="heading")
        close = plain_button(
            "Close", "Put this away", lambda: self.state.change_view(pane=""), "link"
        )
        self.beside = boxed(column(row(self._pane_title, None, close), self.panes, spacing=3))
        picture = row(self.views, self.beside, spacing=12)
        picture.setStretch(0, 1)
        self.transport, self.timeline = TransportPanel(session), TimelinePanel(session)
        middle = column(
            self.toolbar, self.notice, picture, divider(), self.transport, self.timeline, margin=8
        )
        middle.setStretch(2, 1)
        self.centre = QFrame()
        self.centre.setObjectName("centre")
        self.centre.setLayout(middle)

        self.probabilities, self.worked = ProbabilitiesPanel(session), WorkedStepPanel(session)
        self.score = ScorePanel(session)
        why = column(
            self.probabilities,
            divider(),
            scrolling(self.worked),
            divider(),
            self.score,
            margin=12,
            spacing=7,
        )
        why.setStretch(2, 1)
        self.right = boxed(why)
        self.setLayout(row(self.left, self.centre, self.right, spacing=0))
        self.state.setup_changed.connect(self._arrange)
        self._arrange()

    def _arrange(self) -> None:
        view = self.state.view
        for part, ems in (
            (self.left, 19.5),
            (self.right, 30.5),
            (self.beside, 18 if view.pane == "pad" else 26),
        ):
            part.setFixedWidth(round(ems * em()))
        self.key.setVisible(view.name in ("plane", "along"))
        self.views.present(view.name)
        if view.pane:
            self.panes.present(view.pane)
            self._pane_title.setText(PANES[view.pane])
        self.beside.setVisible(bool(view.pane))

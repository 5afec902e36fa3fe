"""Where each panel, view and pane goes."""

import pkgutil

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QWidget

from linclass_gui.catalogue import PANES, picture
from linclass_gui.teaching.lessons import CONTROLS
from linclass_gui.ui.controls.classes import ClassesPanel
from linclass_gui.ui.controls.data import DataPanel
from linclass_gui.ui.controls.key import KeyPanel
from linclass_gui.ui.controls.learner import LearnerPanel
from linclass_gui.ui.controls.lesson import LessonPanel
from linclass_gui.ui.controls.notice import NoticePanel
from linclass_gui.ui.controls.practice import PracticePanel
from linclass_gui.ui.controls.probabilities import ProbabilitiesPanel
from linclass_gui.ui.controls.score import ScorePanel
from linclass_gui.ui.controls.timeline import TimelinePanel
from linclass_gui.ui.controls.toolbar import ToolbarPanel
from linclass_gui.ui.controls.transport import TransportPanel
from linclass_gui.ui.controls.worked_step import WorkedStepPanel
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import (
    boxed,
    column,
    divider,
    label,
    plain_button,
    row,
    scrolling,
)


def build(name: str, session: Session) -> QWidget:
    """The widget of a picture in the catalogue."""
    return pkgutil.resolve_name(picture(name).widget)(session)


class Deck(QStackedWidget):
    """Shows one of several widgets, each built when it is first wanted."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        # What is shown makes do with the room there is, and never pushes the window wider.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.built: dict[str, QWidget] = {}

    def present(self, name: str) -> None:
        if name not in self.built:
            self.built[name] = build(name, self._session)
            self.addWidget(self.built[name])
        self.setCurrentWidget(self.built[name])


class Workspace(QWidget):
    """Left: what to learn. Centre: the picture and the timeline. Right: why."""

    def __init__(self, session: Session) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.ClickFocus)  # A click anywhere ends typing.
        self.document, self.selection, self._teacher = (
            session.document,
            session.selection,
            session.teacher,
        )
        self.lesson, self.data = LessonPanel(session), DataPanel(session)
        self.classes, self.learner, self.key = (
            ClassesPanel(session),
            LearnerPanel(session),
            KeyPanel(),
        )
        self.toolbar, self.notice = ToolbarPanel(session), NoticePanel(session)
        self.views, self.panes = Deck(session), Deck(session)
        self.transport, self.timeline = TransportPanel(session), TimelinePanel(session)
        self.probabilities, self.practice = ProbabilitiesPanel(session), PracticePanel(session)
        self.worked, self.score = WorkedStepPanel(session), ScorePanel(session)
        # The parts that a lesson's page or presenter mode can hide.
        self._controls = {
            "data": self.data,
            "classes": boxed(column(self.classes, divider())),
            "learner": self.learner,
            "tools": self.toolbar,
            "transport": boxed(column(divider(), self.transport)),
            "timeline": self.timeline,
            "bars": boxed(column(self.probabilities, divider())),
            "worked": scrolling(boxed(column(self.practice, self.worked, None))),
            "score": boxed(column(divider(), self.score)),
        }
        self.left, self.centre, self.right = self._left(), self._centre(), self._right()
        self.setLayout(row(self.left, self.centre, self.right, spacing=0))
        self.document.setup_changed.connect(self._arrange)
        self._teacher.changed.connect(self._arrange)
        self.selection.mode_changed.connect(self._arrange)
        self.document.stepped.connect(self._hide_the_answer)
        self._arrange()

    def _left(self) -> QWidget:
        parts = (self._controls[name] for name in ("data", "classes", "learner"))
        return scrolling(boxed(column(self.lesson, *parts, None, self.key, margin=12, spacing=8)))

    def _centre(self) -> QWidget:
        self._pane_title = label(role="heading")
        close = plain_button(
            "Close", "Put this away", lambda: self.document.change_view(pane=""), "link"
        )
        beside = column(row(self._pane_title, None, close), self.panes, spacing=3)
        beside.setStretch(1, 1)
        self.beside = boxed(beside)
        pictures = row(self.views, self.beside, spacing=12)
        pictures.setStretch(0, 1)
        layout = column(
            self.toolbar,
            self.notice,
            pictures,
            self._controls["transport"],
            self.timeline,
            margin=8,
        )
        layout.setStretch(2, 1)
        centre = QFrame()
        centre.setObjectName("centre")
        centre.setLayout(layout)
        return centre

    def _right(self) -> QWidget:
        bars, worked, score = (self._controls[name] for name in ("bars", "worked", "score"))
        layout = column(bars, worked, score, None, margin=12, spacing=7)
        layout.setStretch(1, 1000)
        return boxed(layout)

    def _arrange(self) -> None:
        view, page = self.document.view, self._teacher.page
        shown = page.controls if page else frozenset(CONTROLS)
        if self.selection.presenting:
            shown &= {"transport", "timeline", "bars", "worked"}
        for name, part in self._controls.items():
            part.setVisible(name in shown)
        self.lesson.setVisible(page is not None)
        self.key.setVisible(view.name in ("plane", "along") and not self.selection.presenting)
        self.left.setVisible(page is not None or not self.selection.presenting)
        self.right.setVisible(bool(shown & {"bars", "worked", "score"}))
        pane_ems = PANES[view.pane].width if view.pane else 0
        left_ems = 21.5 if page else 19.5
        sides = left_ems * self.left.isVisibleTo(self) + 30.5 * self.right.isVisibleTo(self)
        pane_ems = min(pane_ems, max(18, round((self.width() / em() - sides) / 2.2)))
        for part, ems in ((self.left, left_ems), (self.right, 30.5), (self.beside, pane_ems)):
            part.setFixedWidth(round(ems * em()))
        self.beside.setVisible(bool(view.pane))
        self.views.present(view.name)
        if view.pane:
            self.panes.present(view.pane)
            self._pane_title.setText(PANES[view.pane].title)
        self.practice.setVisible(view.practice)
        self._hide_the_answer()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _hide_the_answer(self) -> None:
        self.worked.setVisible(not self.selection.is_asking)

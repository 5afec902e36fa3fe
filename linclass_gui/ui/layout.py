"""Where each control, view and pane goes, and what folds away when there is little room."""

import pkgutil
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QSplitter, QStackedWidget, QWidget

from linclass_gui.files.catalogue import PANES, VIEWS, picture
from linclass_gui.session.notices import WELCOME
from linclass_gui.session.session import Session
from linclass_gui.teaching.questions import GoalQuestion
from linclass_gui.ui.controls.classes import ClassesPanel
from linclass_gui.ui.controls.dataset import DatasetPanel
from linclass_gui.ui.controls.learner import LearnerPanel
from linclass_gui.ui.controls.lesson import LessonPanel
from linclass_gui.ui.controls.more import MoreSettings
from linclass_gui.ui.controls.practice import PracticePanel
from linclass_gui.ui.controls.scores import AccuracyPanel, EquationsPanel, ProbabilitiesPanel
from linclass_gui.ui.controls.status import GoalPanel, LessonLegend, NoticePanel
from linclass_gui.ui.controls.step.panel import StepPanel
from linclass_gui.ui.controls.step.scroller import StepScroller
from linclass_gui.ui.controls.toolbars import ToolbarPanel, TransportPanel
from linclass_gui.ui.reading_order import in_reading_order, tab_stops
from linclass_gui.ui.theme import em
from linclass_gui.ui.type_ahead import TypeAhead
from linclass_gui.ui.widgets.basics import (
    LazyWidget,
    Slider,
    boxed,
    button,
    column,
    divider,
    label,
    plain_button,
    row,
    scrolling,
)
from linclass_gui.ui.widgets.chart import Chart, RunTable
from linclass_gui.ui.widgets.handles import Handles
from linclass_gui.ui.widgets.observer import SessionWidget

# Widths, in ems
LEFT, NARROWEST_LESSON, WIDEST_LESSON = 17.5, 20, 28
NARROWEST_RIGHT, WIDEST_RIGHT = 24, 30.5
PANE = 28
LEAST_PICTURE = 33  # with less than this left, a pane moves into the right column
LEAST_FOR_TWO_PLOTS = 56
FOR_SIDES, FOR_SIDES_WITH_LESSON = 0.54, 0.6  # of the window's width
MOST_FOR_CHART = 0.4  # of its height

# What can fill the screen in presenter mode
PANELS = {
    "picture": "The picture",
    "worked": "The step",
    "timeline": "The chart",
    "bars": "The probabilities",
    "pane": "The side panel",
    "lesson": "The lesson",
}


def panels_on_offer(session: Session) -> list[str]:
    """Those of the `PANELS` that have something to show."""
    view, flow = session.document.view, session.lesson_flow
    offered = {"picture", *flow.controls, view.pane and "pane", flow.page and "lesson"}
    kind = VIEWS["compare" if session.document.shows_all_runs else view.name]
    if not kind.follows_training or kind.compares:  # The others hide panels only for room.
        offered -= kind.hides
    return [name for name in PANELS if name in offered]


def build(name: str, session: Session) -> QWidget:
    """The widget of a picture in the catalogue."""
    return pkgutil.resolve_name(picture(name).widget)(session)


class LazyStack(QStackedWidget):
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


class Workspace(SessionWidget):
    """Left: the choices. Centre: one sentence, one picture and the chart. Right: why."""

    def __init__(self, session: Session, open_file: Callable[[Path], object]) -> None:
        super().__init__(session)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # A click anywhere ends typing.
        self.left, self.centre, self.right = self._left(open_file), self._centre(), self._right()
        self.setLayout(row(self.left, self.centre, self.right, spacing=0))
        for signal in (
            self.document.setup_changed,
            self.selection.mode_changed,
            session.lesson_flow.changed,
            session.preferences.changed,
        ):
            signal.connect(self._arrange)
        self.document.stepped.connect(self._hide_the_answer)
        self.document.opened.connect(self._place_focus)
        TypeAhead(self, session, lambda typed: self.lesson.part.question.take_typing(typed))
        self.notices.changed.connect(self._offer_course)
        session.quiz.changed.connect(self._show_reply)
        self._arrange()

    def _left(self, open_file: Callable[[Path], object]) -> QScrollArea:
        session = self.session
        self.lesson = LazyWidget(lambda: LessonPanel(session))
        self.data = DatasetPanel(session, open_file)
        self.classes, self.learner = ClassesPanel(session), LearnerPanel(session)
        self.more = MoreSettings(session)
        self.course = button(session.actions["course"], "invitation")
        parts = self.lesson, self.data, self.classes, self.learner, self.more
        return scrolling(boxed(column(*parts, None, row(self.course, None), margin=12, spacing=12)))

    def _centre(self) -> QWidget:
        session = self.session
        self.toolbar, self.goal = ToolbarPanel(session), GoalPanel(session)
        self.notice = NoticePanel(session)
        self.views = LazyStack(session)
        self.panes = LazyStack(session)
        self.transport, self.chart = TransportPanel(session), Chart(session)
        self._pane_title = label(role="heading")
        close = plain_button("Close", "Put this away", self._close_pane, "link")
        heading = row(self._pane_title, None, close)
        self.pane = boxed(column(heading, self.panes, spacing=3, shares=(0, 1)))
        self._pictures = row(self.views, spacing=12, shares=(1,))
        self.legend = LessonLegend(session)
        above = self.toolbar, self.goal, self.notice, self.legend
        top = column(*above, self._pictures, self.transport, spacing=4)
        top.setStretchFactor(self._pictures, 1)
        self.splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._above = boxed(top)
        self.splitter.addWidget(self._above)
        self.run_table = LazyWidget(lambda: RunTable(session))
        below = row(self.chart, self.run_table, spacing=16, shares=(3, 2))
        self._below = boxed(below)
        self.splitter.addWidget(self._below)
        self.splitter.setStretchFactor(0, 1)
        self.splitter.splitterMoved.connect(self._remember_chart_height)
        centre = QFrame()
        centre.setObjectName("centre")
        centre.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        centre.setLayout(column(self.splitter, margin=8))
        return centre

    def _right(self) -> QWidget:
        session = self.session
        self.probabilities = ProbabilitiesPanel(session)
        self.practice = LazyWidget(lambda: PracticePanel(session))
        self.step = StepPanel(session)
        self.predictions = LazyWidget(lambda: AccuracyPanel(session))
        self.equations, self.presented_equations = (
            LazyWidget(lambda: EquationsPanel(session)) for _ in range(2)
        )
        self.maths = button(session.actions["maths"], "invitation")
        self._bars = boxed(column(self.probabilities, divider()))
        parts = self.practice, self.step, self.equations, self.predictions
        why = boxed(column(*parts, None, shares=(0, 1000)))
        self._why = StepScroller(session, why, self.step.words)
        foot = None, self.presented_equations, row(self.maths, None)
        self._right_column = column(self._bars, self._why, *foot, margin=12, shares=(0, 1000))
        return boxed(self._right_column)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        view = self.document.view
        page = self.session.lesson_flow.page
        presenting = self.selection.presenting
        offered, maths = self.session.lesson_flow.controls, self.session.shows_maths
        if presenting:
            offered -= {"data", "classes", "tools"}
            if not (page and page.question):  # A task may ask for a setting to be changed.
                offered -= {"learner"}
        hides = VIEWS["compare" if self.document.shows_all_runs else view.name].hides
        offered -= hides
        if view.practice:
            offered -= {"bars"}  # They would give the score away.
        if self.document.awaits_comparison:
            offered -= {"transport", "timeline"}  # There is nothing to run until one is chosen.
        alone = self.selection.enlarged
        if alone:
            alone = alone if alone in panels_on_offer(self.session) else "picture"
            offered = frozenset({alone})
        needs_legend = bool(page and VIEWS[view.name].has_points)
        has_goal = page is None or "score" in page.controls or presenting
        has_equations = presenting and not alone and not hides
        for part, shown in (
            (self.legend, needs_legend),
            (self.lesson, page is not None),
            (self.data, "data" in offered),
            (self.goal.features, "data" not in offered),
            (self.classes, "classes" in offered),
            (self.learner, "learner" in offered),
            (self.more, "data" in offered or "learner" in offered),
            (self.left, alone == "lesson" if alone else page is not None or not presenting),
            (self.centre, alone in ("", "picture", "timeline")),
            (self._above, alone != "timeline"),
            (self.notice, not alone),
            (self.toolbar, "tools" in offered),
            (self.goal, has_goal and not (alone and hides)),
            (self.transport, "transport" in offered),
            (self._below, "timeline" in offered),
            (self.run_table, self.document.shows_all_runs),
            (self._bars, "bars" in offered),
            (self.practice, "worked" in offered and view.practice),
            (self.predictions, "score" in offered and maths and not presenting),
            (self.equations, "score" in offered and maths and not presenting),
            (self.presented_equations, has_equations),
            (self.pane, bool(view.pane) and alone in ("", "pane")),
        ):
            part.setVisible(shown)
        self._offer_course()
        self.maths.defaultAction().setIconText("▾ Hide the maths" if maths else "▸ Show the maths")
        on_the_right = {"bars", "worked", "score"} if maths else {"bars", "worked"}
        if alone:
            self._give_all_room(alone)
        else:
            has_right = bool(offered & on_the_right) or (has_equations and page is None)
            self._share_out_room(has_right)
        self.views.present(view.name)
        if view.pane:
            self.panes.present(view.pane)
            self._pane_title.setText(PANES[view.pane].title)
        self._hide_the_answer()

    def _offer_course(self) -> None:
        """Show the link to the course, unless a lesson is open or the notice offers it already."""
        session = self.session
        self.course.setVisible(not session.lesson_flow.page and self.notices.message is not WELCOME)
        self.course.defaultAction().setIconText(
            "Go on with the course" if session.record.has_begun else "New here? Start the course"
        )

    def _share_out_room(self, has_right: bool) -> None:
        """The right column is as wide with the maths as without, so that the plot holds still."""
        view, width = self.document.view, self.width() / em()
        left = LEFT if self.left.isVisibleTo(self) else 0
        if page := self.session.lesson_flow.page:
            spare = FOR_SIDES_WITH_LESSON * width - NARROWEST_RIGHT
            left = min(max(NARROWEST_LESSON, spare), WIDEST_LESSON)
        right = min(max(NARROWEST_RIGHT, FOR_SIDES * width - left), WIDEST_RIGHT)
        self.toolbar.fit_in(round((width - left - right) * em()) - 18)
        is_in_column = bool(view.pane) and width - left - right * has_right - PANE < LEAST_PICTURE
        self._place_pane(is_in_column)
        has_right |= is_in_column
        # Two plots need the right column's room, unless something there has been asked for.
        if VIEWS[view.name].is_wide and width - left - right < LEAST_FOR_TWO_PLOTS:
            is_on_page = page is not None and bool(page.controls & {"bars", "worked"})
            has_right &= is_in_column or view.practice or is_on_page
        self.left.setFixedWidth(round(left * em()))
        self.right.setFixedWidth(round(right * em()))
        self.right.setVisible(has_right)

        most = round(MOST_FOR_CHART * self.height())
        self._below.setMaximumHeight(most)
        height = min(most, round(self.session.preferences["chart height"] * em()))
        if self.chart.height() != height:
            self.splitter.setSizes(
                [self.height() - height - 16 - self.splitter.handleWidth(), height]
            )

    def _give_all_room(self, panel: str) -> None:
        self._place_pane(is_in_column=panel == "pane")
        self._why.setVisible(panel == "worked")
        self.right.setVisible(panel in ("worked", "bars", "pane"))
        for side in (self.left, self.right):
            side.setMinimumWidth(1)
            side.setMaximumWidth(self.maximumWidth())
        self._below.setMaximumHeight(self.height())
        scrolled = {"worked": self._why, "lesson": self.left}.get(panel)
        if scrolled and not scrolled.isAncestorOf(self.window().focusWidget() or self):
            scrolled.setFocus()  # so that ↑ and ↓ scroll it

    def _place_pane(self, is_in_column: bool) -> None:
        """A pane stands next to the picture or, with no room there, in place of the step."""
        home = self._right_column if is_in_column else self._pictures
        if home.indexOf(self.pane) < 0:
            is_shown = not self.pane.isHidden()
            home.insertWidget(1, self.pane, 1000 if is_in_column else 0)
            self.pane.setVisible(is_shown)
        self.pane.setMinimumWidth(1 if is_in_column else PANE * em())
        self._why.setVisible(not is_in_column)
        self.maths.setVisible(not is_in_column and not self.selection.presenting)

    def _remember_chart_height(self) -> None:
        self.session.preferences.choose("chart height", self.chart.height() / em())

    def _place_focus(self) -> None:
        """Space runs, whatever had the keys. With nothing to run, an answer can be typed."""
        self.setFocus()
        quiz, can_run = self.session.quiz, "transport" in self.session.lesson_flow.controls
        if quiz.question and quiz.question.form and not (can_run or self.selection.presenting):
            self.lesson.part.question.take_typing("")

    def go_to_task(self) -> None:
        """Put the keyboard where the answer is given, or on the control that the task needs."""
        quiz = self.session.quiz
        if self.document.view.practice and not quiz.is_open:
            self.practice.part.take_focus()
        elif quiz.is_open and (controls := self._controls_of_task()):
            controls[0].setFocus(Qt.FocusReason.TabFocusReason)
        else:
            self.lesson.part.question.take_focus()

    def _controls_of_task(self) -> list[QWidget]:
        """The likeliest first. A question has none but a slider that is still to be moved."""

        def stops(*panels: QWidget) -> list[QWidget]:
            return [stop for panel in panels for stop in tab_stops(in_reading_order(panel))]

        if not isinstance(self.session.quiz.question, GoalQuestion):
            sliders = [each for each in stops(self.views) if isinstance(each, Slider)]
            return [each for each in sliders if not each.value() and not each.hasFocus()]
        pane = sorted(stops(self.panes), key=lambda each: not isinstance(each, Handles))
        units = [each for each in stops(self.learner) if each.accessibleName() == "Hidden units"]
        remedies = [] if self.notices.message else stops(self.notice)  # and not a message's Undo
        return [*pane, *units, *remedies, *stops(self.transport, self.views)]

    def _show_reply(self) -> None:
        """A reply may come below the fold. It is laid out only once this signal has gone round."""
        quiz = self.session.quiz
        if quiz.reply or quiz.shows_hint:
            QTimer.singleShot(30, self, self._scroll_to_reply)
        elif self.session.lesson_flow.page and quiz.sketch is None:  # A new page starts at its top.
            self.left.verticalScrollBar().setValue(0)

    def _scroll_to_reply(self) -> None:
        self.left.ensureWidgetVisible(self.lesson.part.question.reply, 0, em())

    def _close_pane(self) -> None:
        self.document.change_view(pane="")

    def _hide_the_answer(self) -> None:
        self.step.setVisible(
            "worked" in self.session.lesson_flow.controls and not self.selection.is_asking
        )

"""The map of the course: every page, and how far the student has got."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from linclass_gui.base.numerals import counted
from linclass_gui.session.record import CourseRecord
from linclass_gui.session.session import Session
from linclass_gui.teaching.lessons import Lesson
from linclass_gui.teaching.page import Page
from linclass_gui.ui.dialogs import Dialog, ask
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import boxed, column, label, plain_button, row, scrolling

_KEY = "The open page is blue, and one that is done is green. A ? marks a task still to do."
PAGES_IN_A_ROW = 8
_WAYS = {"Left": (0, -1), "Right": (0, 1), "Up": (-1, 0), "Down": (1, 0)}


class CourseMap(Dialog):
    """Every page, how far the student has got and, after the last page, the ending."""

    def __init__(self, parent: QWidget, session: Session, has_ended: bool) -> None:
        flow, record = session.lesson_flow, session.record
        lessons, here = flow.course(), flow.page
        super().__init__(parent, "The course" if len(lessons) > 1 else "The lesson")
        self._go_to, self._record, grid = flow.begin, record, QGridLayout()
        self._rows: list[list[QWidget]] = []
        for number, lesson in enumerate(lessons, 1):
            top = grid.rowCount()
            name = f"{number}  {lesson.title}" if len(lessons) > 1 else lesson.title
            grid.addWidget(label(name, wrap=True), top, 0)
            for index, page in enumerate(lesson.pages):
                down, across = divmod(index, PAGES_IN_A_ROW)
                is_here = here is not None and here.place == page.place
                button = self._button(page, is_here)
                grid.addWidget(button, top + down, 1 + across)
                if not across:
                    self._rows.append([])
                self._rows[-1].append(button)
        grid.setColumnStretch(0, 1)
        self.summary = label(_summary(lessons, record, has_ended), "heading", wrap=True)
        forget = plain_button("Forget my progress", "For every lesson", self._forget, "link")
        export = plain_button("Export my record…", "One page to hand in", self._export)
        self._export_action = session.actions["record"]
        close = plain_button("Close", "Back to the window", self.reject)
        self._pages = scrolling(boxed(column(grid, None)))
        self.setLayout(
            column(
                self.summary,
                label(_KEY, "muted", True),
                self._pages,
                row(forget, None, export, close),
                margin=14,
            )
        )
        self.resize(48 * em(), min(parent.height(), round((13 + 2.7 * grid.rowCount()) * em())))
        for key, way in _WAYS.items():
            QShortcut(QKeySequence(key), self).activated.connect(partial(self._move, *way))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        buttons = [button for line in self._rows for button in line]
        self._focus(next((each for each in buttons if each.property("here")), buttons[0]))

    def _move(self, down: int, across: int) -> None:
        """Go to the neighbouring page, as the map shows them."""
        focused = self.focusWidget()
        for number, line in enumerate(self._rows):
            if focused in line:
                goal = self._rows[(number + down) % len(self._rows)]
                self._focus(goal[min(max(0, line.index(focused) + across), len(goal) - 1)])

    def _focus(self, button: QWidget) -> None:
        button.setFocus()
        self._pages.ensureWidgetVisible(button)

    def _button(self, page: Page, is_here: bool) -> QToolButton:
        mark = "?" if page.has_task and not self._record.is_done(page) else ""
        title = " ".join(page.values["title"].split())
        button = plain_button(f"{page.number}{mark}", title, partial(self._open, page), "page")
        button.setAccessibleName(title)
        button.setProperty("done", self._record.is_done(page))
        button.setProperty("here", is_here)
        button.setFixedWidth(round(2.9 * em()))
        return button

    def _open(self, page: Page) -> None:
        self.accept()
        self._go_to(page.path, page.number)

    def _export(self) -> None:
        self.accept()
        self._export_action.trigger()

    def _forget(self) -> None:
        def forget() -> None:
            self._record.forget()
            self.reject()

        ask(
            self,
            "Forget the pages that you have seen, your answers and your practice?",
            {"Forget": forget, "Cancel": None},
        )


def _summary(lessons: Sequence[Lesson], record: CourseRecord, has_ended: bool) -> str:
    asking = [page for lesson in lessons for page in lesson.pages if page.has_task]
    answered, whole = sum(map(record.is_done, asking)), "course" if len(lessons) > 1 else "lesson"
    count = f"You have answered {answered} of {counted(len(asking), 'question')}." if asking else ""
    if not has_ended:
        return count or "Choose a page."
    if answered < len(asking):
        return f"That was the last page of the {whole}. {count} The rest are marked below."
    return f"Well done: you have finished the {whole}. {count} Now try data of your own."

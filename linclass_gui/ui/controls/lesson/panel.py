"""The open lesson page: its text, with live numbers, and the way to the next."""

from PySide6.QtCore import QSize, Qt

from linclass_gui.session.session import Session
from linclass_gui.teaching.page import Page
from linclass_gui.ui.controls.lesson.question import QuestionPanel
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import button, column, divider, label, row
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.prose import Prose


class LessonPanel(Observer):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.teacher.changed)
        self.place, self.title = label(role="muted", wrap=True), label(role="heading", wrap=True)
        self.text = label(wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._shown: object = None
        actions = session.actions
        self.prose, self.question = Prose("The page's text"), QuestionPanel(session)
        self._map = button(actions["course map"], "link")
        heading = row(self.place, self._map, button(actions["close lesson"], "link"))
        heading.setStretch(0, 1)
        ways = [
            button(actions[n], role)
            for n, role in (("previous page", ""), ("restore page", ""), ("next page", "primary"))
        ]
        self._restore = ways[1]
        self.setLayout(
            column(
                heading,
                row(*ways, None, spacing=4),
                self.title,
                self.text,
                self.prose,
                self.question,
                divider(),
                spacing=10,
            )
        )

    def refresh(self) -> None:
        teacher, state = self.session.teacher, self.session.quiz.state
        lesson, page = teacher.lesson, teacher.page
        if not lesson or not page:
            return
        self.place.setText(f"{lesson.title}\nPage {page.number} of {len(lesson.pages)}")
        self.title.setText(page.title_at(state))
        self.session.actions["next page"].setIconText(
            "Finish" if teacher.is_at_the_end else "Next ›"
        )
        for widget in (self.prose, self._map):
            widget.setVisible(page.has_markup)
        self.text.setVisible(not page.has_markup)
        self.question.setVisible(page.question is not None)
        if page.has_markup:
            self.prose.present(page.text_at(state), page.path.parent, self._shown is page)
            self._shown = page
        else:
            self._present_plain(page, page.text_at(state))

    def _present_plain(self, page: Page, text: str) -> None:
        self.text.setText(text)
        # Live numbers can change where lines break, and the controls below must not jump.
        height = (
            self.text.fontMetrics()
            .boundingRect(0, 0, self.width(), 0, Qt.TextFlag.TextWordWrap, self.text.text())
            .height()
        )
        if self._shown != (shown := (page, self.width())) or height > self.text.height():
            self._shown = shown
            self.text.setFixedHeight(height + self.text.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(1, super().minimumSizeHint().height())

    def resizeEvent(self, event: object) -> None:
        self._restore.setVisible(self.width() > 18.5 * em())  # The Lessons menu has it too.
        self.refresh()

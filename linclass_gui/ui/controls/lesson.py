"""The open lesson: its page's text and question, and the way to the other pages."""

from PySide6.QtCore import QSize

from linclass_gui.session.session import Session
from linclass_gui.teaching.page import Page
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import button, column, divider, label, row
from linclass_gui.ui.widgets.observer import Observer
from linclass_gui.ui.widgets.prose import Prose
from linclass_gui.ui.widgets.question import QuestionPanel


class LessonPanel(Observer):
    """The page's title and text, with live numbers, above its question."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.lesson_flow.changed)
        self.place, self.title = label(role="muted", wrap=True), label(role="heading", wrap=True)
        self._shown: Page | None = None
        actions = session.actions
        self.prose, self.question = Prose("The page's text"), QuestionPanel(session)
        links = [button(actions[name], "link") for name in ("course map", "close lesson")]
        heading = row(self.place, *links, shares=(1,))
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
                self.prose,
                self.question,
                divider(),
                spacing=10,
            )
        )

    def refresh(self) -> None:
        lesson_flow, state = self.session.lesson_flow, self.session.quiz.state
        lesson, page = lesson_flow.lesson, lesson_flow.page
        if not lesson or not page:
            return
        self.place.setText(f"{lesson.heading}\nPage {page.number} of {len(lesson.pages)}")
        self.title.setText(page.title_at(state))
        self.session.actions["next page"].setIconText(
            "Finish" if lesson_flow.is_at_the_end else "Next ›"
        )
        self.question.setVisible(page.question is not None)
        self.prose.present(page.text_at(state), page.path.parent, self._shown is page)
        self._shown = page

    def minimumSizeHint(self) -> QSize:
        return QSize(1, super().minimumSizeHint().height())

    def resizeEvent(self, event: object) -> None:
        self._restore.setVisible(self.width() > 18.5 * em())  # The Lessons menu has it too.
        self.refresh()

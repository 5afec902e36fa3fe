"""The open lesson page: its text, with live numbers, and the way to the next."""

from PySide6.QtCore import QSize, Qt

from linclass_gui.teaching.lessons import filled_in
from linclass_gui.ui.state.session import Session
from linclass_gui.ui.theme import em
from linclass_gui.ui.widgets.basics import button, column, divider, label, row
from linclass_gui.ui.widgets.follower import Follower


class LessonPanel(Follower):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.teacher.changed)
        self.place, self.title = label(role="muted", wrap=True), label(role="heading", wrap=True)
        self.text = label(wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._shown: object = None
        actions = session.actions
        heading = row(self.place, button(actions["close lesson"], "link"))
        heading.setStretch(0, 1)
        ways = [
            button(actions[n], role)
            for n, role in (("previous page", ""), ("restore page", ""), ("next page", "primary"))
        ]
        self._restore = ways[1]
        self.setLayout(
            column(
                heading, row(*ways, None, spacing=4), self.title, self.text, divider(), spacing=10
            )
        )

    def refresh(self) -> None:
        lesson, page, snapshot = (
            self.session.teacher.lesson,
            self.session.teacher.page,
            self.document.snapshot,
        )
        if not lesson or not page:
            return
        self.place.setText(f"{lesson.title}\nPage {page.number} of {len(lesson.pages)}")
        for widget, key in ((self.title, "title"), (self.text, "text")):
            widget.setText(filled_in(page.values[key], snapshot.run, snapshot.score))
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

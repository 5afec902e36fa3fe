"""The commands for working without a mouse, and without sight."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QWidget

from linclass_gui.session.descriptions import step_in_words
from linclass_gui.session.session import Session
from linclass_gui.ui.commands import Command, not_in_plane
from linclass_gui.ui.dialogs import show_text
from linclass_gui.ui.reading_order import in_reading_order
from linclass_gui.ui.speech import Announcement, describe_pictures
from linclass_gui.ui.views.plane.keys import SELECTED
from linclass_gui.ui.widgets.handles import Handles, hold_named, hold_next

_PAGE = "The page's text", "The question"  # the widgets that are read out on turning to a page


def access_commands(window: QWidget, session: Session) -> Iterator[Command]:
    def next_handle(way: int) -> None:
        if not hold_next(window, way):
            session.notices.tell("Nothing in this view can be moved.")

    def next_point(way: int) -> None:
        session.selection.select_next(way)
        hold_named(window, SELECTED)

    def no_points() -> str | None:
        return not_in_plane(session) if len(session.document.table.y) else "There are no points."

    for word, way, shift in (("next", 1, ""), ("previous", -1, "Shift+")):
        yield Command(
            f"{word} handle",
            f"Hold the {word} handle",
            "Take hold of a line, the pointer or another handle, and move it with the arrow keys",
            partial(next_handle, way),
            f"{shift}K",
        )
        yield Command(
            f"{word} point",
            f"Hold the {word} point",
            "Select the points from left to right, and move one with the arrow keys",
            partial(next_point, way),
            f"{shift}J",
            reason_disabled=no_points,
        )
    yield Command(
        "in words",
        "The window in words",
        "Every picture and panel in view, as text for a screen reader",
        partial(_show_in_words, window),
        "I",
    )


def announce_training(window: QWidget, goal: QWidget, session: Session) -> None:
    """Have each step, notice and page spoken. While it runs, the steps pass in silence."""
    document, player = session.document, session.player

    def page() -> str:
        names = _PAGE if notice() else (*_PAGE, "Notice")  # which then holds a hint
        parts = [each for each in in_reading_order(window) if each.accessibleName() in names]
        assert session.lesson_flow.page
        title = session.lesson_flow.page.title_at(session.quiz.state)
        return "\n".join([title, *(each.accessibleDescription() for each in parts)]).strip()

    def step() -> str:
        return "Running." if player.running else step_in_words(document, session.selection)

    def score() -> str:
        is_moving = session.step_animation.current is not None
        return goal.accessibleDescription() if goal.isVisible() and not is_moving else ""

    def notice() -> str:
        return finding.text if (finding := session.notices.current) else ""

    Announcement(window, page, lambda: session.lesson_flow.page)
    Announcement(window, step, lambda: player.running or str(document.run.steps), urgent=True)
    Announcement(window, score)
    # The same message, told again, is news.
    Announcement(window, notice, lambda: (notice(), id(session.notices.message)), urgent=True)


def window_in_words(window: QWidget) -> str:
    """The labels, and the descriptions of all that is painted, in the order of the panels."""
    describe_pictures(window)
    parts = []
    for widget in in_reading_order(window):
        if isinstance(widget, QLabel) and widget.wordWrap():
            parts.append(widget.text())
        elif widget.accessibleDescription() and not isinstance(widget, Handles):
            parts.append(f"{widget.accessibleName()}:\n{widget.accessibleDescription()}")
    return "\n\n".join(filter(None, parts))


def _show_in_words(window: QWidget) -> None:
    text = QPlainTextEdit(window_in_words(window), readOnly=True, tabChangesFocus=True)
    selecting = Qt.TextInteractionFlag  # A screen reader follows the keyboard's cursor.
    text.setTextInteractionFlags(
        selecting.TextSelectableByKeyboard | selecting.TextSelectableByMouse
    )
    show_text(window, "The window in words", text, 56)

"""Where the keyboard's focus goes in the course, and what the keys do there."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.ui.test_lessons import at_page, open_page, reply


def focused():
    return QApplication.focusWidget().accessibleName()


def test_the_map_starts_at_the_open_page_and_its_arrows_go_as_they_point(start):
    app = start()
    open_page(app, "How far off is it?")
    app.keys("Tab", "Return")
    dialog = app.dialog()
    app.until(dialog.isActiveWindow)
    assert focused() == "How far off is it?"
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Up):
        QTest.keyClick(dialog.windowHandle(), key)
    QTest.keyClick(dialog.windowHandle(), Qt.Key.Key_Return)
    app.until(lambda: app.session.lesson_flow.page.number == 3)
    assert app.session.lesson_flow.page.path.name.startswith("02")


def test_keys_pressed_while_a_page_is_set_up_all_count(start):
    app = start()
    open_page(app, "At rate 0.5 it remembers")
    flow, window = app.session.lesson_flow, app.window.windowHandle()
    for _ in range(1 + len(flow.course()[0].pages)):
        QTest.keyClick(window, Qt.Key.Key_PageUp)
    for key in (*"q0.63", Qt.Key.Key_Backspace, "2", Qt.Key.Key_Return):
        QTest.keyClick(window, key)
    at_page(app, "Guess the conversion")
    assert reply(app).startswith("Right") and app.session.quiz.given == "0.62"


def test_the_first_page_takes_an_answer_at_once_and_does_not_train(start):
    app = start()
    open_page(app, "Guess the conversion")
    assert "Q goes" in app.notice and "Page Down" in app.notice
    app.keys("0", "Backspace", "Q", *"0.62", "Return")
    assert reply(app).startswith("Right") and focused() == "Reply"
    app.keys("Right", "End", "Tab")
    assert app.document.run.steps == 0 and focused().startswith("Handles")


def test_q_goes_to_the_control_that_a_task_needs(start):
    app = start()
    for title, control in (
        ("The bias moves it", "Weights"),
        ("How far off is it?", "Handles"),
        ("When accuracy misleads", "Handles"),
        ("Lift the rings", "Lift"),
    ):
        open_page(app, title)
        app.keys("Q")
        assert focused().startswith(control), title
    app.keys("Right", "Q")
    assert focused() == "Choice 1"


def test_space_runs_after_a_remedy(start):
    app = start()
    open_page(app, "Rein it in")
    app.until(app.ui.notice.buttons[0].isVisible)
    app.keys("Q", "Return")
    assert app.document.run.settings.l2 > 0
    app.keys("Space")
    assert not QApplication.activeModalWidget()
    app.until(lambda: app.document.run.steps > 0)


def test_enter_goes_on_to_the_next_practice_question(start):
    app = start()
    app.keys("P")
    app.press("Show the answer")
    assert focused() == "Next question"
    app.keys("Return")
    assert focused() == "score"


def test_the_hinted_key_holds_the_pointer_and_the_bars_follow_at_once(start):
    app = start()
    open_page(app, "Distance as confidence")
    assert "Shift+K" in app.notice
    app.keys("Shift+K")
    held = QApplication.focusWidget().held
    assert app.selection.pointer.point == pytest.approx(held.place, abs=0.2)
    open_page(app, "Templates, and their limit")
    app.keys("K")
    assert "K holds the pen" in app.notice and QApplication.focusWidget().held.name == "The pen"

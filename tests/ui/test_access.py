"""The window without a mouse, and without sight."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint
from PySide6.QtGui import QAccessible, QContextMenuEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit

import linclass_gui as lc
from linclass_gui.files.catalogue import PANES, VIEWS
from linclass_gui.session.descriptions import strongest_regions
from linclass_gui.teaching.spoken import spoken
from linclass_gui.ui.commands.access import window_in_words
from linclass_gui.ui.drawing.plot import Plot
from linclass_gui.ui.reading_order import in_reading_order
from tests.ui.test_lessons import open_page

POINTS = [[1.0, 1], [2, 5], [7, 2], [9, 8]]


@pytest.fixture
def small(start):
    data = lc.Dataset.from_arrays(np.array(POINTS), ["cat", "cat", "dog", "dog"])
    return start(data, rule="perceptron", test_share=0, standardize=False, lr=1, order="listed")


@pytest.fixture
def heard(start, monkeypatch):
    """What is announced to a screen reader."""
    messages = []
    monkeypatch.setattr(QAccessible, "isActive", lambda: True)
    monkeypatch.setattr(QAccessible, "updateAccessibility", lambda e: messages.append(e.message()))
    return messages


def held():
    return QApplication.focusWidget().held


def hold(app, name):
    for _ in range(12):
        app.keys("K")
        if held().name == name:
            return held()
    pytest.fail(f"K never reached {name}.")


def test_keys_move_a_point_and_then_step_again(small):
    small.keys("J", "J", "Right", "Shift+Down")
    assert_allclose(small.document.table.X[1], [2.2, 4.96])
    small.keys("S", "Up")
    assert_allclose(small.document.table.X[1], [2, 6])
    assert small.document.run.steps == 0
    small.keys("Esc", "Right", "Shift+J", "Shift+J", "Del")
    assert small.document.run.steps == 1
    assert [9, 8] not in small.document.table.X.tolist()


def test_the_menu_key_relabels_the_held_point(small):
    small.keys("J")
    event = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint())
    QApplication.sendEvent(QApplication.focusWidget(), event)
    small.pick("Relabel as", "dog")
    assert small.document.table.y.tolist() == [1, 0, 1, 1]


def test_keys_slide_and_turn_the_line(small):
    small.keys("End")
    before, middle = small.document.run.model, hold(small, "The middle of the line").place
    small.keys("Right")
    slid = small.document.run.model
    assert_allclose(slid.weights, before.weights)
    assert_allclose(slid.weights @ [round(middle[0] * 5 + 1) / 5, middle[1]], -slid.bias)
    small.keys("K", "Left", "Left")
    turned = small.document.run.model.weights
    assert not np.allclose(turned, slid.weights)
    assert np.linalg.norm(turned) == pytest.approx(np.linalg.norm(slid.weights))


def test_the_pointer_probes_zooms_and_adds_a_point(small):
    hold(small, "The pointer")
    small.keys("Right", "Up")
    assert_allclose(small.selection.pointer.point, [5.2, 4.6])
    width = np.ptp(small.plane.coordinates.box[:2])
    small.keys("+", "2", "Return")
    assert np.ptp(small.document.view.box[:2]) < width
    assert (small.document.table.X[-1].tolist(), small.document.table.y[-1]) == ([5.2, 4.6], 1)


def test_a_typed_point_is_exact_and_a_bad_number_adds_nothing(small):
    small.keys("S", "N")
    dialog = small.dialog()
    small.until(dialog.isActiveWindow)
    small.type("30.5")
    small.type("two")
    assert "two" in dialog.refusal.text() and len(small.document.table.y) == 4
    small.type("-2")
    assert small.document.table.X[4:].tolist() == [[30.5, -2]]
    assert small.plane.coordinates.box.contains(np.array([30.5, -2]))
    small.activate()
    assert "J takes the next" in QApplication.focusWidget().accessibleDescription()
    small.keys("Up")
    assert small.document.table.X.tolist() == [*POINTS, [30, -1]]  # It snaps as it moves.


def test_keys_move_the_threshold_and_the_handles_of_the_derivations(small):
    small.keys("End")
    small.document.change_view(pane="threshold")
    hold(small, "The threshold")
    small.keys("Right", "Up", "Shift+Left")
    assert small.document.run.threshold == pytest.approx(0.59)
    for view, name, key, wanted in (
        ("slope-step", "The target", "slope_step", (3.5, 5, 0.5)),
        ("projection", "x", "projection", (1.5, 2, 1, 3, 5.5, 3)),
        ("softmax", "Score 2", "scores", (2.1, 1.1, -1.5)),
    ):
        small.document.change_view(name=view, pane="")
        hold(small, name)
        small.keys("Left")
        assert small.document.view[key] == wanted


def test_keys_do_the_tasks_of_the_course_that_move_a_line(start):
    app = start()
    for title, name, key in (
        ("The same line can sort fruit", "The end of the line", "Up"),
        ("A line that can go anywhere", "The middle of the line", "Left"),
    ):
        open_page(app, title)
        hold(app, name)
        for _ in range(20):
            if app.session.quiz.is_open:
                app.keys(key)
        assert app.session.quiz.reply.is_right, title


def test_the_pen_draws_an_upright_stroke(start):
    app = start("digits")
    app.document.change_view(pane="pad")
    hold(app, "The pen")
    app.keys("Return", *["Down"] * 5, "Return", "Left", "Left")
    ink = app.selection.probe.reshape(8, 8) > 4
    assert ink.any(axis=1).sum() >= 6 and ink.any(axis=0).sum() <= 3
    assert_pictures_are_described(app)


def test_tab_goes_from_left_to_right_and_enter_presses_a_button(small):
    panels, visited = [small.ui.left, small.ui.centre, small.ui.right], []
    small.keys("Tab")
    while (widget := QApplication.focusWidget()) not in visited:
        visited.append(widget)
        small.keys("Tab")
    order = [[panel.isAncestorOf(each) for panel in panels].index(True) for each in visited]
    assert order == sorted(order) and set(order) == {0, 1, 2}
    next(each for each in visited if each.accessibleName() == "Step").setFocus()
    small.keys("Return", "Space")
    assert (small.document.run.steps, small.session.player.running) == (2, False)


def test_a_step_and_a_notice_are_announced_but_not_each_step_of_a_run(small, heard):
    small.keys("Right")
    small.until(lambda: "Step 1, on x = (1, 1)" in "".join(heard))
    assert "(−1, −1)" in heard[-1]  # the perceptron's update: −1 × x
    description = QAccessible.queryAccessibleInterface(small.plane).text(QAccessible.Description)
    assert "cat: (1, 1), (2, 5)" in description and "2 of 4" in description
    heard.clear()
    small.keys("Space")
    small.until(lambda: "Converged" in "".join(heard))
    assert small.document.run.steps > 10 and "".join(heard).count("Step ") == 1


def test_the_window_in_words_holds_the_confusion_matrix(small, heard):
    small.keys("Right")
    small.document.change_view(pane="confusion")
    small.settle()
    small.pane.matrices[0].setFocus()
    small.keys("Down")
    small.until(lambda: "dog taken for cat (false negatives): 2" in "".join(heard))
    small.keys("I")
    text = small.dialog().findChild(QPlainTextEdit).toPlainText()
    assert "cat taken for cat (true negatives): 2" in text
    small.dialog().reject()


def assert_pictures_are_described(app):
    """Whatever paints itself must say what it shows, unless it is a control with its own text."""
    app.settle()
    window_in_words(app.window)
    for widget in in_reading_order(app.window):
        own = [kind for kind in type(widget).mro() if kind.__module__.startswith("linclass")]
        paints = isinstance(widget, Plot) or any("paintEvent" in vars(kind) for kind in own)
        is_text = hasattr(widget, "text") or hasattr(widget, "currentText")
        if paints and not is_text and widget.height():
            assert widget.accessibleName() and widget.accessibleDescription(), widget


def test_every_picture_is_described(start):
    app = start("xor", rule="logistic", epochs=2)
    for hidden, views in (((), VIEWS), ((3,), ("plane", "inside", "backprop"))):
        app.session.editor.change_settings(hidden=hidden)
        app.keys("Right")
        for name in views:
            if app.session.actions[f"view {name}"].isEnabled():
                app.document.change_view(name=name)
                assert_pictures_are_described(app)
    for name in PANES.keys() - {"pad"}:
        app.document.change_view(name="plane", pane=name)
        assert_pictures_are_described(app)


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        (r"**Bold** and [a term](glossary:x) $\Delta m$", "Bold and a term Δm"),
        (r"$\frac{a + b}{2}$", "(a + b) ÷ 2"),
        (r"$\sqrt{x^2 + 1}$", "√(x^2 + 1)"),
        (r"$\mathbf{w} \cdot x_1$", "w · x 1"),
        (r"$\frac{$", r"\frac{"),
    ],
)
def test_formulas_are_spoken_without_their_markup(markdown, words):
    assert spoken(markdown) == words


def test_an_image_is_described_by_its_ninths():
    image = np.zeros((6, 6, 1))
    image[0, 5], image[3, 0] = 1, -1
    assert strongest_regions(image.ravel(), image.shape) == ("top right", "left")

import re
import sys

import numpy as np
import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider

import linclass_gui as lc
from linclass_gui.files.catalogue import PANES, VIEWS
from linclass_gui.files.opening import open_data
from linclass_gui.ui.commands.help import report_error

IRIS = lc.load("iris")
NAMES = np.array(["W" * 60, "زهرة السوسن", "鸢尾花"])
MANY = np.arange(1000) % 100
AWKWARD = {
    "tiny": (IRIS.X * 1e-12, IRIS.y),
    "huge": (IRIS.X * 1e12, IRIS.y),
    "far off": (IRIS.X + 1e12, IRIS.y),
    "a constant, and names": (
        np.column_stack([np.full(150, 0.1), IRIS.X]),
        NAMES[IRIS.y],
        ["constant", *NAMES, "<img src='a'>"],
    ),
    "100 classes": (np.column_stack([MANY // 10, MANY % 10, np.eye(100)[MANY]]), MANY),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_it_learns_and_every_view_shows_it_in_a_small_window(start, name):
    app = start(open_data(lc.Dataset.from_arrays(*AWKWARD[name]), {"epochs": 10}, True))
    app.window.resize(1280, 720)
    app.keys("End")
    assert app.document.snapshot.score.training.accuracy > 0.9
    for command in (*(f"pane {n}" for n in PANES), *(f"view {n}" for n in VIEWS)):
        with app.one_frame():
            app.session.actions[command].trigger()
            app.until(lambda: not app.session.jobs.is_busy())
            app.settle()
        app.hover(app.spot(app.view))
        assert app.window.size().toTuple() == (1280, 720)
        assert not re.search(r"\b(nan|inf)\b", app.bars + app.worked)
    assert app.ui.left.widget().width() <= app.ui.left.viewport().width()


def test_a_german_locale(start):
    QLocale.setDefault(QLocale("de_DE"))
    try:
        app = start("fruit")
        for typed, rate in (("0,25", 0.25), ("0.125", 0.125)):
            app.type(typed, "Learning rate")
            assert app.document.run.settings.lr == rate
    finally:
        QLocale.setDefault(QLocale.system())


def test_an_unexpected_error_is_shown_once_and_the_work_stays(start, monkeypatch):
    app = start()
    app.click(app.place(2, 2))
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: report_error(app.window, error))
    with monkeypatch.context() as patch:
        patch.setattr("linclass_gui.runs.history.record", lambda *_: 1 / 0)
        app.keys("Right")
    app.until(lambda: not app.session.jobs.is_busy())  # One of them may have met the fault too.
    assert "ZeroDivisionError" in app.dialog().detailedText()
    app.answer("Copy the details")
    assert "Traceback" in QApplication.clipboard().text()
    app.keys("Right")
    assert (len(app.document.table.y), app.document.run.steps) == (151, 1)


def test_an_error_in_drawing_or_in_a_table_does_not_crash_qt(start, qtbot, monkeypatch):
    app = start()
    app.pick("View", "Side panel", "Table of weights")
    with qtbot.captureExceptions() as errors, monkeypatch.context() as patch:
        patch.setattr("linclass_gui.ui.views.plane.view.draw_model", lambda *_: 1 / 0)
        patch.setattr(type(app.pane.model), "text", lambda *_: 1 / 0)
        app.window.grab()
    assert len(errors) > 2 and {kind for kind, *_ in errors} == {ZeroDivisionError}


def test_geometry_with_every_class_switched_off(start):
    app = start("miles")
    app.pick("View", "Show", "The weight vector")
    app.session.editor.switch_class(0, False)
    assert "switched off" in app.notice and not app.window.grab().isNull()


def test_every_picture_of_a_network_with_every_class_switched_off(start):
    app = start("xor", hidden=2)
    app.session.actions["view trace"].trigger()
    for index in (0, 1):
        app.session.editor.switch_class(index, False)
    app.settle()
    assert app.view.model.text(2, app.view.model.shape[1] - 1) == "0"  # the output's bias
    for command in (*(f"pane {n}" for n in PANES), *(f"view {n}" for n in VIEWS)):
        app.session.actions[command].trigger()
        app.settle()


def test_every_control_has_a_name_and_a_tooltip_and_tab_reaches_it(start):
    app = start()
    app.press("More settings")
    kinds = QAbstractButton, QComboBox, QLineEdit, QSlider
    controls = {w for kind in kinds for w in app.ui.findChildren(kind) if w.isVisible()}
    assert all(control.accessibleName() and control.toolTip() for control in controls)
    reached = set()
    for _ in range(60):
        app.keys("Tab")
        reached.add(QApplication.focusWidget())
    assert {control for control in controls if control.isEnabled()} <= reached


def test_help_and_the_remembered_window(start):
    app = start()
    app.keys("F1")
    assert "Next mistake" in app.control("Keys and mouse", app.dialog()).toPlainText()
    app.answer("Close")
    app.pick("Help", "About")
    assert "Fisher" in app.control("About linclass", app.dialog()).toPlainText()
    app.answer("Close")
    app.window.showMaximized()
    app.window.close()
    assert start().window.isMaximized()

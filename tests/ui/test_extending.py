"""A new rule and a new view each need one entry, and then work in the real window."""

import numpy as np
from numpy.testing import assert_array_equal

import linclass_gui as lc
from linclass_gui.cli import main
from linclass_gui.core.rules import RULES
from linclass_gui.files.catalogue import VIEWS, Picture
from linclass_gui.files.opening import Opened
from linclass_gui.ui.widgets.basics import column, label
from linclass_gui.ui.widgets.observer import Observer


def gentle_error(score, target):
    return target - np.tanh(score)


class CountingView(Observer):
    def __init__(self, session):
        super().__init__(session)
        self.text = label()
        self.setLayout(column(self.text))

    def refresh(self):
        self.text.setText(f"{self.session.player.run.steps} steps so far")


def test_a_listed_rule_is_chosen_trained_saved_and_reopened(start, monkeypatch, tmp_path):
    monkeypatch.setitem(RULES, "gentle", lc.Rule("gentle", gentle_error, title="Gentle"))
    app = start("blobs").show_maths()
    app.choose("Rule", "Gentle")
    app.keys("Shift+Right", "Ctrl+S")
    app.name_file(tmp_path / "a")
    assert "error = target − tanh(score)" in app.worked
    expected = lc.train(lc.load("blobs"), rule="gentle", epochs=1).model.weights
    assert_array_equal(lc.open_run(tmp_path / "a.linclass").model.weights, expected)


def test_a_rule_of_ones_own_runs_in_the_window_and_stays_on_offer(start, tmp_path):
    run = lc.train(lc.load("blobs"), rule=lc.Rule("<mine>", gentle_error), epochs=1)
    app = start(Opened.of(run))
    app.keys("Left", "Left", "Right", "Ctrl+S")
    app.name_file(tmp_path / "a")
    assert "Step 47" in app.worked and "never holds code" in app.notice
    app.choose("Rule", "Hinge")
    app.choose("Rule", "<mine>")
    app.keys("End")
    assert_array_equal(app.session.player.run.model.weights, run.model.weights)


def test_a_rule_that_fails_gives_a_notice(start):
    app = start("blobs", rule=lc.Rule("mine", lambda score, target: score.nothing))
    app.keys("Right")
    assert "“mine” raised AttributeError" in app.notice


def test_a_listed_view_is_shown_saved_and_exported(start, monkeypatch, tmp_path):
    monkeypatch.setattr("tests.ui.driver.CountingView", CountingView, raising=False)
    entry = Picture("Count", "tests.ui.driver:CountingView", "How many steps", figure="count")
    monkeypatch.setitem(VIEWS, "count", entry)
    app = start()
    app.press("Count")
    app.keys("Right", "Right", "Ctrl+S")
    app.name_file(tmp_path / "a")
    assert app.view.text.text() == "2 steps so far"
    other = start()
    other.drop(tmp_path / "a.linclass")
    assert other.view.text.text() == "2 steps so far"
    assert (
        main(["render", "iris", "--view", "count", "--step", "7", "--out", str(tmp_path / "a.svg")])
        == 0
    )
    assert "7 steps so far" in (tmp_path / "a.svg").read_text(encoding="utf-8")

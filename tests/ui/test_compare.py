"""Compared runs and sweeps, in the real window."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import linclass_gui as lc
from linclass_gui.cli import main
from tests.ui.driver import LEFT, PLAIN


def compare(app, question):
    app.press("Compare")
    app.press(question)
    app.keys("End")
    app.until_paused()
    return app


def runs(app):
    return app.document.experiment.runs


def table(app):
    return app.ui.run_table.part.accessibleDescription()


def in_plot(app, index, x, y):
    planes = app.view.planes
    return app.spot(
        planes,
        QPoint(
            *planes.cells[index].to_pixels(np.array([x, y], float)).round().astype(int).tolist()
        ),
    )


@pytest.mark.parametrize(
    ("question", "name", "values"),
    [
        ("Three learning rates", "lr", [0.01, 0.1, 2]),
        ("Three rules", "rule", ["perceptron", "hinge", "logistic"]),
        ("Three batch sizes", "batch_size", [1, 8, 64]),
    ],
)
def test_four_clicks_give_runs_that_equal_those_trained_alone(start, question, name, values):
    app = start("blobs", epochs=2)
    app.press("Compare")
    app.press(question)
    assert app.session.player.running
    app.keys("End")
    app.until_paused()
    for run, value in zip(runs(app), values, strict=True):
        alone = lc.train(lc.load("blobs"), epochs=2, **{name: value})
        assert run.steps == alone.steps
        assert_allclose(run.model.weights, alone.model.weights, rtol=1e-12)


def test_a_run_that_diverges_says_so_while_the_others_go_on(start):
    app = compare(start("overlap", rule="delta", epochs=3), "Three learning rates")
    app.type("5, 0.01", "Values")
    app.keys(*"]" * 8, "Space")
    app.until(lambda: runs(app)[1].steps == 3 * 96)
    app.until_paused()
    assert "rate 5 diverged" in table(app) and runs(app)[0].steps < 100
    app.keys("Home")
    assert [run.steps for run in runs(app)] == [0, 0] and "diverged" not in table(app)


def test_bad_values_are_refused_and_the_runs_stay(start):
    app = compare(start("blobs", epochs=3), "Three learning rates")
    before = runs(app)
    for typed, words in (
        ("1", "from 2 to 6"),
        ("1, 1", "twice"),
        ("1, x", "not a number"),
        ("0, 1", "above 0"),
    ):
        app.type(typed, "Values")
        assert words in app.notice and runs(app) == before


def test_an_edit_reaches_every_run_and_is_one_undo(start):
    app = compare(start("blobs", epochs=3), "Three rules")
    app.click(in_plot(app, 1, 4.5, 4.5))
    app.until(lambda: len(app.document.table.y) == 61)
    for run in runs(app):
        assert_allclose(run.data.X[60], [4.5, 4.5], atol=0.11)
    app.keys("Ctrl+Z")
    assert [len(run.data.y) for run in runs(app)] == [60] * 3


def test_hovering_gives_each_runs_verdict(start):
    app = compare(start("overlap", epochs=3), "Three learning rates")
    app.hover(in_plot(app, 0, 1, 1))
    x = app.selection.pointer.point
    for run, line in zip(runs(app), table(app).split("\n")[1:], strict=True):
        chance = 1 / (1 + np.exp(-(run.model.weights[0] @ x + run.model.bias[0])))
        assert line.endswith(f"B {chance:.0%}")


def test_a_double_click_shows_one_run_alone_and_adds_no_point(start):
    app = compare(start("blobs", epochs=3), "Three batch sizes")
    app.keys("Home")
    QTest.mouseDClick(app.window.windowHandle(), LEFT, PLAIN, in_plot(app, 1, 4.5, 4.5))
    app.settle()
    app.keys("Right")
    app.qtbot.wait(600)
    assert app.view is app.plane and "batches of 8" in app.notice and "Step 1" in app.worked
    assert [run.steps for run in runs(app)] == [8, 1, 0] and len(app.document.table.y) == 60
    app.press("Show them all")
    app.keys("Right")
    assert [run.steps for run in runs(app)] == [9, 1, 0]


def test_a_pinned_run_keeps_its_settings_even_when_the_other_diverges(start):
    app = start("overlap", rule="delta", lr=0.01, epochs=3)
    app.keys("End")
    pinned = app.document.run.model.weights
    app.press("Compare")
    app.press("Pin this run")
    for rate in ("5", "0.001"):
        app.type(rate, "Learning rate")
        app.keys("End")
        app.until_paused()
        assert [run.settings.lr for run in runs(app)] == [0.01, float(rate)]
        assert_array_equal(runs(app)[0].model.weights, pinned)
    assert "pinned: rate 0.01" in table(app)
    app.press("Stop comparing")
    assert [run.settings.lr for run in runs(app)] == [0.001]


@pytest.mark.parametrize("source", ["iris", "digits"])
def test_a_comparison_saves_reopens_and_exports(start, tmp_path, source):
    app = compare(start(source, epochs=1), "Three learning rates")
    app.keys("Left", "Ctrl+S")
    app.name_file(tmp_path / "a")
    other = start("blobs")
    other.drop(tmp_path / "a.linclass")
    assert table(other) == table(app) and other.goal.endswith("three learning rates.")
    other.keys("Ctrl+E")
    other.answer("Export")
    other.name_file(tmp_path / "a.svg")
    drawing = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert all(
        words in drawing for words in ("three learning rates", "epoch", "rate 0.0", "accuracy")
    )


def sweep_view(start):
    app = start("overlap", epochs=2)
    app.press("Compare")
    app.press("Sweep a range")
    return app


def test_a_sweep_names_the_best_by_validation_and_a_click_opens_its_run(start):
    app = sweep_view(start)
    app.type("0.001, 0.02, 50", "First values")
    app.press("Sweep", app.view)
    sweep, picture = app.session.comparer.sweep, app.view.scores
    means = [
        np.mean([row["validation_accuracy"] for row in sweep.rows[n : n + 5]]) for n in (0, 5, 10)
    ]
    best = (0.001, 0.02, 50)[np.argmax(means)]
    assert f"Best by validation: rate {best}" in app.view.caption.text()
    app.click(app.place(1, max(means), picture))
    app.until_paused()
    alone = lc.train(lc.load("overlap"), epochs=2, lr=0.02)
    assert app.view is app.plane
    assert_array_equal(app.document.run.model.weights, alone.model.weights)
    app.press("Back to the sweep")
    assert "Best by validation" in app.view.caption.text()


def test_two_settings_make_a_map_and_too_many_runs_are_refused(start):
    app = sweep_view(start)
    app.choose("Second setting", "L2")
    app.type("0.001..1:40", "First values")
    app.press("Sweep", app.view)
    assert "1,000" in app.notice and app.session.comparer.sweep is None
    app.type("0.01, 0.1", "First values")
    app.choose("Trials", "3 repeats")
    app.press("Sweep", app.view)
    assert app.session.comparer.sweep.scores("test_accuracy").shape == (2, 9, 3)
    assert "No best is chosen" in app.view.caption.text() and not app.view.grab().isNull()


def test_a_sweep_can_be_cancelled(start):
    app = sweep_view(start)
    app.type("1000000", "Epochs")
    QTest.mouseClick(app.control("Sweep", app.view), LEFT)
    app.until_notice("Training 55 runs")
    app.press("Cancel", app.ui.notice)
    assert app.session.comparer.sweep is None and "Training" not in app.notice


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--vary lr=0.01,5 --rule delta", ["two learning rates", "diverged at step"]),
        ("--vary lr=0.001..1:4 --folds 3", ["Best by validation"]),
        ("--vary lr=0.01,0.1 --vary l2=0,0.1", ["L2 penalty", "No best is chosen"]),
    ],
)
def test_the_command_line_draws_a_comparison(start, tmp_path, options, words):
    command = f"compare overlap --epochs 2 {options}".split()
    assert main([*command, "--out", str(tmp_path / "a.svg")]) == 0
    drawing = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert all(each in drawing for each in words)


def test_a_comparison_shows_itself_in_a_notebook(start):
    figure = lc.compare(lc.load("fruit"), {"lr": [0.05, 1]}).plot()
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_too_high_a_rate_offers_a_comparison(start):
    app = start("iris", rule="delta", lr=5)
    app.keys("End")
    app.until_notice("Diverged")
    app.press("Compare rates", app.ui.notice)
    assert [run.settings.lr for run in runs(app)] == [0.05, 0.5, 5]


def test_a_sweep_of_other_points_says_so(start):
    app = start("iris", epochs=1)
    app.pick("Edit", "Leave the class out")
    app.pick("View", "Sweep")
    app.choose("First setting", "threshold")
    app.press("Sweep", app.view)
    app.pick("Edit", "Leave the class out")
    assert "have changed since" in app.view.caption.text()
    app.click(app.spot(app.view.scores, QPoint(150, 150)))
    assert "two classes" in app.notice


def test_the_controls_come_back_when_the_comparison_stops(start):
    app = compare(start("blobs", epochs=3), "Three learning rates")
    assert app.control("Learning rate").text() == "varied"
    app.press("Stop comparing")
    rate = app.control("Learning rate")
    assert float(rate.text()) == lc.load("blobs").suggested.lr and rate.isEnabled()
    app.open_dataset("Six fruit")
    assert app.view.questions.isVisible()


def test_a_rule_of_ones_own_can_be_compared_but_not_saved(start, tmp_path):
    mine = lc.Rule("<b>mine</b>", lambda score, target: target - np.tanh(score))
    app = start("blobs", rule=mine, epochs=2)
    app.pick("Train", "Pin this run")
    app.choose("Rule", "Hinge")
    app.keys("End", "Ctrl+S")
    app.name_file(tmp_path / "a")
    assert "pinned: <b>mine</b>" in table(app) and "never holds code" in app.notice
    alone = lc.train(lc.load("blobs"), rule=mine, epochs=2)
    assert_array_equal(runs(app)[0].model.weights, alone.model.weights)


def test_an_edited_comparison_is_recovered_whole(start):
    app = compare(start("blobs", epochs=1), "Three rules")
    app.click(in_plot(app, 0, 4.5, 4.5))
    app.until(lambda: len(app.document.table.y) == 61)
    app.window.interrupt()
    other = start()
    other.window.recovery.offer()
    other.answer("Restore")
    assert [len(run.data.y) for run in runs(other)] == [61] * 3


def test_long_numbers_leave_room_for_the_axis_title(start):
    X = np.random.default_rng(0).uniform([0, -900_000], [1, 900_000], (30, 2))
    app = start(lc.Dataset.from_arrays(X, X[:, 0] > 0.5), epochs=1)
    metrics = app.window.fontMetrics()
    number = metrics.horizontalAdvance("−500000")
    plot = app.plane.view_box.sceneBoundingRect()
    assert app.control("y axis").geometry().right() < plot.left() - number - 4
    compare(app, "Three rules")
    assert app.view.planes.cells[0].area.left() > metrics.height() + number + 5

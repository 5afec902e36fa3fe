"""A week on evaluation: a second table, gaps, validation rows, a saved sweep and one report."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

import linclass_gui as lc
from linclass_gui.ui.controls.status import NoticePanel
from tests.data.test_held_out_files import GAPPY, handed_out
from tests.learning.test_validation import NOISY
from tests.ui.test_tables import finish_import


def test_a_dropped_table_is_the_test_set_or_is_scored_or_predicted(start, tmp_path):
    train, valid, test = handed_out(tmp_path, GAPPY)
    app = start()
    app.drop(train)
    app.choose("Missing numbers", "Fill", app.dialog())
    finish_import(app)
    app.drop(test)
    app.answer("Test set")
    app.until_notice("20 test rows")
    expected = lc.load(train, test=test, missing="fill")
    assert_array_equal(app.document.table.X, expected.X)
    assert_array_equal(app.document.table.is_test, expected.is_test)

    app.press("Show the maths")
    app.more_settings().press("Train on all features")
    app.keys("End")
    guesses = np.array(["ash", "oak"])[app.document.run.model.predict(pd.read_csv(valid))]
    app.drop(valid)
    app.answer("Score")
    assert f"{sum(guesses == GAPPY.label[30:40])} of 10 correct" in app.dialog().text()
    app.answer("Close")

    pd.read_csv(valid).drop(columns="label").to_csv(valid, index=False)
    app.drop(valid)
    app.answer("Test set")
    app.answer("Predict")
    app.answer("Export")
    app.name_file(tmp_path / "guesses")
    app.until_notice("Exported")
    assert_array_equal(pd.read_csv(tmp_path / "guesses.csv").predicted, guesses)


def test_the_best_epoch_is_chosen_with_the_test_scores_hidden(start):
    options = {"lr": 0.01, "epochs": 80, "validation_share": 0.3}
    run = lc.train(NOISY, **options)
    app = start(NOISY, **options).show_maths()
    app.more_settings().press("Train on all features")
    app.press("Hide test scores")
    app.keys("End")
    app.until_notice("Overfitting")
    chart = app.control("Chart").accessibleDescription()
    assert "validation" in chart and "test" not in (chart + app.goal).lower()
    assert "hidden" in app.score
    app.press("Go to the best epoch")
    app.until(lambda: app.document.run.steps == run.best_step)
    app.press("Hide test scores")
    rows = run.data.is_test
    right = sum(run.model_at(run.best_step).predict(NOISY.X[rows]) == NOISY.y[rows])
    assert f"{right} of 20" in app.score.splitlines()[-1]


def test_the_test_scores_are_hidden_for_a_sweep_and_reported_after_it(start):
    app = start(NOISY.narrowed(features="1-2"), epochs=5)
    app.more_settings().type("0.3", "Validation share")
    app.press("Hide test scores", app.window.findChild(NoticePanel))
    app.pick("View", "Sweep")
    app.type("0.01, 0.1", "First values")
    app.press("Sweep", app.view)
    app.until(lambda: app.document.view.sweep)
    QTest.mouseClick(app.view.scores.viewport(), Qt.MouseButton.LeftButton)
    app.until(lambda: "Validation" in app.goal)
    assert "Test" not in app.goal
    app.press("Report on test")
    app.until(lambda: "Test" in app.goal)
    run = app.document.run
    right = run.model.predict(run.data.X) == run.data.y
    assert run.steps == run.planned_steps
    for name, rows in (("Validation", run.data.is_validation), ("Test", run.data.is_test)):
        assert f"{name}: {right[rows].mean():.1%} right." in app.goal


def test_a_sweep_of_l1_shows_the_weights_go_to_zero_and_is_saved(start, tmp_path):
    data = NOISY.narrowed(features="1-4")
    app = start(data, validation_share=0.3, batch_size=100, lr=1, epochs=150)
    app.more_settings().press("Train on all features")
    app.pick("View", "Sweep")
    app.choose("First setting", "L1")
    app.type("0.01, 0.1, 1", "First values")
    app.press("Sweep", app.view)
    app.press("Plot each weight")
    sweep, rows = app.document.view.sweep, app.document.examples.training_rows
    for l1, weights in zip((0.01, 0.1), sweep.weights, strict=False):
        peer = LogisticRegression(C=1 / (l1 * len(rows)), l1_ratio=1, solver="saga", tol=1e-8)
        peer.set_params(max_iter=10_000).fit(scale(data.X[rows]), data.y[rows])
        assert_allclose(weights, peer.coef_[0], atol=1e-3)
    assert not sweep.weights[-1].any() and "exactly 0" in app.view.caption.text()
    app.keys("Ctrl+S")
    app.name_file(tmp_path / "a")
    app.until_notice("Saved")
    other = start()
    other.drop(tmp_path / "a.linclass")
    assert other.document.view.sweep.rows == sweep.rows
    assert other.view.caption.text() == app.view.caption.text()
    assert other.view.weights.isChecked() and other.view.values[0].text().startswith("0.01")
    assert_array_equal(other.document.view.sweep.weights, sweep.weights)
    other.press("Plot each weight")
    assert "% on the test" in other.view.caption.text()
    other.more_settings().press("Hide test scores")
    assert "% on the test" not in other.view.caption.text()


def test_a_figure_of_the_weights_names_them(start, tmp_path):
    iris = lc.load("iris")
    lc.compare(iris, {"l1": [0, 1]}, epochs=1).plot(weights=True).save(tmp_path / "a.svg")
    assert "setosa" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    with pytest.raises(lc.LinclassError, match="vary l1 or l2"):
        lc.compare(iris, {"lr": [0.1, 1]}, epochs=1).plot(weights=True)

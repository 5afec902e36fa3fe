import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor

import linclass_gui as lc
from linclass_gui.core.rules import RULES


def full_speed(app):
    app.keys(*["]"] * 12)


def test_space_trains_iris_as_the_api_does(start):
    app = start().show_maths()
    full_speed(app)
    app.keys("Space")
    app.until_paused()
    expected = lc.train(lc.load("iris", features=["petal length", "petal width"]))
    assert_array_equal(app.document.run.model.weights, expected.model.weights)
    assert float(app.score.split("\n")[0].split()[-1][:-1]) >= 94
    assert "30 epochs" in app.notice
    assert "Step 3,600 of 3,600, epoch 30 of 30" in app.ui.chart.accessibleDescription()


def test_the_fruit_step_is_worked_out_and_can_be_rewound(start):
    app = start("fruit").show_maths()
    app.keys("Right")
    first = app.worked
    assert "prediction = 0.5 × 10.5 = 5.25" in first
    assert "m = 0.5 + 0.05 × 2.75 ÷ 10.5 ≈ 0.51310" in first
    app.keys("Shift+Right")
    assert app.ui.equations.part.sheet.text() == "y = 1.25361 x"
    assert app.document.snapshot.curve.steps.tolist() == list(range(7))
    app.keys(*["Left"] * 5)
    assert app.worked == first
    app.keys("R")
    assert app.ui.equations.part.sheet.text() == "y = 0.5 x"


def test_hovering_shows_the_bars_and_the_shading_agrees(start):
    app = start().show_maths()
    app.keys("End")
    for place, name, hue in [((1, 1), "setosa", 202), ((7, 2.6), "virginica", 164)]:
        app.hover(app.place(*place))
        assert f"the model says {name}" in app.bars
        shade = QColor(app.window.grab().toImage().pixel(app.place(*place)))
        assert shade.hue() == pytest.approx(hue, abs=4)
    app.hover(app.place(6.9, 2.3))
    assert "x = (6.9, 2.3)" in app.bars and "Truly virginica" in app.bars
    model = app.document.run.model
    powers = np.exp(model.weights @ [6.9, 2.3] + model.bias)
    assert f"{powers[2] / powers.sum():.3f}" in app.bars


def test_next_mistake_stops_at_the_first_one(start):
    app = start()
    app.keys("Shift+Right", "M")
    app.until_paused()
    run, wrong = app.document.run, []
    for step in range(121, run.steps + 1):
        (row,) = run.update_at(step).rows
        wrong.append(run.model_at(step - 1).predict(run.data.X[row])[0] != run.data.y[row])
    assert wrong == [False] * (len(wrong) - 1) + [True]
    assert "was taken for" in app.worked


def test_scrubbing_rewinds_and_a_new_rate_leaves_the_old_curve(start):
    app = start(epochs=6).show_maths()
    app.keys("End")
    track = app.ui.chart
    middle = app.place(360, 0.5, track.plot)
    app.hover(middle - QPoint(100, 0))
    assert "training 0." in app.ui.chart.accessibleDescription()
    assert "Step 720 of" not in app.ui.chart.accessibleDescription()
    app.drag(middle + QPoint(50, 0), middle)
    assert app.document.run.steps == pytest.approx(360, abs=2)
    app.type("0,5", "Learning rate")
    assert app.document.run.settings.lr == 0.5
    assert app.document.run.earlier.steps[-1] > 700
    app.keys("Ctrl+Z")
    assert (app.control("Learning rate").text(), app.document.run.reached) == ("0.1", 720)


def test_a_bad_number_is_refused_and_the_field_goes_back(start):
    app = start()
    for text, words in [("fast", "not a number"), ("-1", "learning rate must be")]:
        app.type(text, "Learning rate")
        assert words in app.notice
        assert app.control("Learning rate").text() == "0.1"


def test_divergence_pauses_and_the_remedy_works(start):
    app = start("wine", rule="delta", standardize=False, lr=1, epochs=5)
    app.keys("Space")
    app.until_notice("Diverged at step")
    assert f"step {app.document.run.steps + 1}:" in app.notice
    assert not app.session.player.running
    assert "nan" not in (app.bars + app.worked).lower()
    app.press("Standardise", app.ui.notice)
    app.keys("End")
    assert app.document.run.steps == 142 * 5


def test_switching_rule_and_data_in_mid_run(start):
    app = start("overlap")
    app.choose("Rule", "Rules from other books")
    app.control("Rule").hidePopup()
    app.keys("Space")
    for rule in list(RULES.values())[:6]:  # Those of other books have a list of their own.
        app.choose("Rule", rule.title)
        if not app.session.player.running:
            app.keys("Space")
        app.until(lambda: "←" in app.worked)
    app.open_dataset("Wine")
    assert (app.document.run.steps, app.session.player.running) == (0, False)
    assert app.control("y axis").currentText() == "flavanoids"
    app.keys("Space")  # and the fixture quits in mid-run


@pytest.mark.parametrize(
    ("X", "y", "options", "words"),
    [
        ([[1, 2]], [0], {}, "all of one class"),
        ([[1, 2], [2, 2]], [0, 0], {}, "all of one class"),
        ([[1, 2], [1, 2]], [0, 1], {"start": "random"}, "share a place"),
        ([[0, 2], [1, 2]], [0, 1], {"rule": "slope"}, "x = 0"),
        ([[1, 2], [2, 1]], [0, 1], {}, "weights are zero"),
        ([[1, 2], [2, 1], [3, 3]], [0, 1, 2], {"rule": "slope"}, "two classes, not 3"),
        ([[1], [2]], [0, 1], {}, "Both axes show"),
    ],
)
def test_bad_states_get_a_notice(start, X, y, options, words):
    app = start(lc.Dataset.from_arrays(X, y), **options).show_maths()
    app.until_notice(words)
    app.keys("Right", "Shift+Right", "End")
    app.hover(app.place(1.2, 1.8))
    assert "nan" not in (app.bars + app.worked + app.score).lower()


@pytest.mark.parametrize(("rule", "is_a_ranking"), [("logistic", True), ("softmax", False)])
def test_bars_that_are_no_probabilities_say_so(start, rule, is_a_ranking):
    app = start(rule=rule)
    app.hover(app.place(4, 1))
    assert ("only rank the classes" in app.bars) == is_a_ranking

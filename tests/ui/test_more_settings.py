"""L1, a decaying rate, no bias and the widest margin, in the window."""

import re

import numpy as np
import pytest

from tests.learning.test_penalties_and_rates import calculated


@pytest.mark.parametrize("batch_size", [1, 7])
def test_a_calculator_agrees_with_the_rate_and_the_shrink(start, batch_size):
    app = start("overlap", batch_size=batch_size, l2=0.1).more_settings()
    app.type("0.2", "L1 penalty")
    app.type("0.5", "Rate decay")
    for step in range(1, 15):
        app.keys("Right")
        lines = app.ui.step.formula.accessibleDescription().split("\n")
        _, shrink, rate, old, pull, total, amount, new = lines[:8]  # The bias may follow.
        assert shrink == "w ← sign(w) × max(|w| − rate × L1, 0)"
        own_rate = app.document.run.settings.lr / step**0.5
        assert float(rate.split()[-1]) == pytest.approx(own_rate, rel=5e-3)
        assert float(pull.split()[1]) == pytest.approx(own_rate, rel=5e-3)
        pulled, by = calculated(total[2:]), float(re.search(r"each (\S+)", amount)[1])
        assert calculated(old.strip()) + calculated(pull[2:]) == pytest.approx(pulled, abs=5.1e-4)
        shrunk = np.sign(pulled) * np.maximum(np.abs(pulled) - by, 0)
        assert calculated(new[2:]) == pytest.approx(shrunk, abs=5.1e-4)
        assert app.document.run.model.weights[0] == pytest.approx(shrunk, abs=1e-3)


def test_with_no_bias_a_drag_turns_the_line_and_there_is_no_bias_to_type(start):
    app = start("overlap").more_settings()
    app.press("Learn a bias")
    app.pick("View", "Side panel", "Table of weights")
    assert app.pane.model.rowCount() == 2
    for row in (0, 1):
        app.type_in_cell(app.pane.grid, row, 0, "1")
    app.drag(app.place(-2.8, 2.8), app.place(-1, 3))
    (w,), (b,) = app.document.run.model.weights, app.document.run.model.bias
    assert b == 0 and w[0] / w[1] == pytest.approx(3, rel=0.1)


def test_the_slope_rule_has_a_decay_but_no_l1_or_bias(start):
    app = start("fruit").more_settings()
    names = "Rate decay", "L1 penalty", "Learn a bias"
    assert [app.control(name).isEnabled() for name in names] == [True, False, False]


def test_the_widest_margin_comes_and_goes_with_the_hinge_rule(start):
    app = start("blobs", test_share=0)
    usual, panel = app.document.run.settings, app.control("Rule").parent()
    assert not panel.widest.isVisible()
    app.choose("Rule", "Hinge")
    app.press("Widest margin")
    assert app.document.run.planned_steps == 60_000  # test_margin.py takes them all.
    app.type("30", "Epochs")
    app.keys("End")
    app.until_paused()
    words = panel.margin.sheet.text()
    assert float(re.search(r"≈ (\S+)", words)[1]) == pytest.approx(2 * 0.5814, rel=0.02)
    assert "support vectors" in words
    app.choose("Rule", "Perceptron")
    assert app.document.run.settings == usual and not panel.margin.isVisible()


@pytest.mark.parametrize("source", ["empty", "iris", "fruit", "digits"])
def test_the_train_menu_offers_the_widest_margin_on_any_data(start, source):
    app = start(source)
    app.pick("Train", "Widest margin")
    app.keys("Right", "Right")
    assert app.document.run.settings.rule == "hinge" and app.control("Margin")
    app.pick("Train", "Widest margin")
    assert app.document.run.settings.l2 == app.document.run.settings.decay == 0

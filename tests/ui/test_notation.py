"""View ▸ Notation, the step as a gradient and its check, in the window."""

import pytest
from PySide6.QtWidgets import QApplication

import linclass_gui as lc

DATA = lc.Dataset.from_arrays([[1, 2], [3, -1]], ["+1", "-1"])


def test_a_notation_rewrites_every_panel_and_is_remembered(start):
    app = start(DATA, by_hand=True, rule="perceptron", start="-1,0,0.25").show_maths()
    app.keys("Right")
    app.pick("View", "Notation", "threshold")
    assert "θ = −0.25 + 1 × 1 × (−1) = −1.25" in app.worked and "w + α × error" in app.worked
    app.pick("Edit", "Copy the worked step as LaTeX")
    assert r"{\theta} &= -0.25" in QApplication.clipboard().text()
    app.pick("View", "Side panel", "Table of weights")
    assert (app.pane.model.title(2, False), app.pane.model.text(2, 0)) == ("θ ", "−1.25")
    app.type_in_cell(app.pane.grid, 2, 0, "3")
    assert app.document.run.model.bias[0] == -3
    app.pick("View", "Notation", "theta")
    assert (app.pane.model.title(0, False), app.pane.model.text(0, 0)) == ("θ₀ ", "−3")
    assert start().document.notation.weights == "θ"


def test_a_faulty_file_changes_nothing_and_a_lesson_brings_its_own(start, tmp_path):
    app = start()
    for name, text in (("bad.toml", 'rate = "$"'), ("good.toml", 'rate = "γ"')):
        assert app.document.notation.rate == "rate"
        (tmp_path / name).write_text(text, encoding="utf-8")
        app.pick("View", "Notation", "From a file")
        app.name_file(tmp_path / name)
        app.until(lambda: "symbol for the rate" in app.notice)
    app.until(lambda: app.document.notation.rate == "γ")
    page = '[[page]]\ntitle = "a"\ntext = "b"\nsource = "or"'
    (tmp_path / "lesson.toml").write_text(f'format = 3\nnotation = "theta"\n{page}')
    app.drop(tmp_path / "lesson.toml")
    app.until(lambda: app.document.notation.rate == "α")
    app.pick("Lessons", "Close the lesson")
    assert app.document.notation.rate == "γ"


def test_one_switch_gives_the_gradient_and_a_nudge_checks_it(start):
    app = start(DATA, by_hand=True, rule="logistic").show_maths()
    app.keys("Right")
    assert "w₂ = 0 + 1 × 0.5 × 2 = 1" in app.worked
    app.press("The step as a gradient")
    assert "∂loss/∂w₂ = −0.5 × 2 = −1" in app.worked and "w₂ = 0 − 1 × (−1) = 1" in app.worked
    app.press("Check it")
    app.choose("Weight to nudge", "w₂")
    check = app.ui.step.working.part.check.sheet
    assert check.text().count("−1") == 2 and "They agree" in check.text()
    app.choose("Rule", "Perceptron")
    app.keys("Right")
    assert "kink" in check.text()


def test_practice_asks_for_a_hidden_unit(start):
    first = {"weights": [[0.5, 0.25]], "bias": [-1]}
    given = {"layers": [first], "weights": [[2]], "bias": [0]}
    app = start(DATA, by_hand=True, rule="delta", lr=0.1, start=given)
    app.keys("P")
    panel = app.ui.practice.part
    app.choose("Unit", "h₁")
    assert "errors (1), through the weights (2)" in panel.givens.text()
    # Its sum is 0, where tanh's derivative is 1. So its error is 2, and it gains 0.1 × 2 × x.
    for name, text in (("new w₁", "0.7"), ("new w₂", "0.65"), ("new b", "-0.8")):
        app.type(text, name)
    assert panel.verdict.text() == "Right."
    assert app.document.run.model.layers[0].bias == pytest.approx([-0.8])

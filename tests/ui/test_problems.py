"""Books' examples, typed into the window and checked there."""

import csv

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linclass_gui.files.catalogue import PANES, VIEWS
from linclass_gui.files.typed_problem import open_problem
from linclass_gui.ui.drawing.canvas import Canvas

AND = "0 0 0\n0 1 0\n1 0 0\n1 1 1"
MAZUR = ".15 .2 .35\n.25 .3 .35\n\n.4 .45 .6\n.5 .55 .6"


def fill(app, dialog, name, text):
    field = app.control(name, dialog)
    QTest.mouseClick(field.viewport() if hasattr(field, "viewport") else field, Qt.LeftButton)
    QTest.keySequence(field, "Ctrl+A")
    for number, line in enumerate(text.split("\n")):
        if number:
            QTest.keyClick(field, Qt.Key.Key_Return)
        QTest.keyClicks(field, line)


def begin(app, rows, weights, rule, rate):
    app.pick("File", "New problem")
    dialog = app.dialog()
    dialog.activateWindow()
    app.until(dialog.isActiveWindow)
    for name, text in (("Rows", rows), ("Starting weights", weights), ("Learning rate", rate)):
        fill(app, dialog, name, text)
    app.choose("Rule", rule, dialog)
    return dialog


def copied_rows(app):
    app.press("Copy CSV")
    return list(csv.DictReader(QApplication.clipboard().text().splitlines()))


def ask(app, text):
    app.press("Why is my answer different?")
    dialog = app.dialog()
    fill(app, dialog, "Your weights", text)
    app.press("Check", dialog)
    app.until(lambda: not app.session.jobs.is_busy("answer"))
    return dialog.message.text()


def test_mazurs_example(start):
    app = start()
    app.window.resize(1024, 700)
    dialog = begin(app, "0.05 0.10 0.01 0.99", MAZUR, "Sigmoid", "0.5")
    app.press("Keep the bias fixed", dialog)
    app.answer("Open")
    assert app.document.run.steps == 0 and app.session.shows_maths and "Press Step" in app.notice
    assert "0.751" in app.bars and "0.773" in app.bars and "exp" not in app.bars
    app.keys("Right")
    app.press("Steps")
    app.choose("Digits", "9")
    assert "0.298371109" in app.view.summary.text()
    rows = copied_rows(app)[4:]
    published = [0.149780716, 0.19956143, 0.24975114, 0.29950229]
    published += [0.35891648, 0.408666186, 0.51130127, 0.561370121]
    assert_allclose([float(row[w]) for row in rows for w in ("w₁", "w₂")], published, atol=1e-8)
    outputs = [0.593269992, 0.596884378, 0.75136507, 0.772928465]
    assert_allclose([float(row["output"]) for row in rows], outputs, atol=1e-8)
    assert "agree" in ask(app, "1: " + " ".join(map(str, published)))


def test_negnevitskys_table_once_its_fixed_threshold_is_adopted(start):
    app = start()
    app.window.resize(1024, 700)
    begin(app, AND, "0.3 -0.1 -0.2", "Perceptron (t", "0.1")
    app.answer("Open")
    app.press("Steps")
    assert "bias stays fixed" in ask(app, "4: 0.3 0 -0.2\n8: 0.2 0 -0.2")
    app.answer("Adopt")
    app.keys("End")
    assert "2, 1, 2, 1, 0" in app.view.summary.text()
    rows = copied_rows(app)
    assert "".join(row["epoch"] for row in rows[:10]) == "111122223"
    assert [float(row["error"]) for row in rows[1:9]] == [0, 0, -1, 1, 0, 0, -1, 0]
    assert [float(rows[20][name]) for name in ("w₁", "w₂", "b")] == [0.1, 0.1, -0.2]
    app.click(app.cell(app.view.grid, 12, 0))
    assert_allclose(app.document.run.model.weights, [[0.2, 0.1]])
    app.press("Copy LaTeX")
    assert "3 & $1$ & $0$ & $0$ & $0.1$ & $1$ & $-1$ & $0.2$" in QApplication.clipboard().text()


def test_a_threshold_is_typed_as_the_notation_shows_it(start):
    app = start()
    app.pick("View", "Notation", "threshold")
    app.pick("View", "Descent")
    dialog = begin(app, AND, "0.3 -0.1 0.2", "Perceptron (t", "0.1")
    dialog.conventions.fixed.click()
    app.answer("Open")
    assert app.document.run.model.bias == [-0.2] and app.view is app.plane
    app.press("Steps")
    assert "targets are −1 and 1" in ask(app, "4: 0.3 0.1 0.2")
    app.answer("Close")


def test_a_fault_is_named_and_nothing_typed_is_lost(start):
    app = start()
    dialog = begin(app, "1 2 a\n1 x b", "1 2 3", "Delta", "0.1")
    fill(app, dialog, "Targets", "1, 0")
    app.press("Open", dialog)
    assert "Line 2" in dialog.message.text() and "“x”" in dialog.message.text()
    fill(app, dialog, "Rows", "1 2 a\n1 3 b")
    app.press("Open", dialog)
    assert "targets" in dialog.message.text()
    assert app.control("Targets", dialog).text() == "1, 0"
    assert dialog.weights.toPlainText() == "1 2 3" and app.document.table.name == "iris"
    app.answer("Close")


def test_a_given_start_is_shown_keeps_its_meaning_and_is_missed(start):
    options = {"rule": "delta", "targets": (0, 1), "lr": 0.1}
    app = start(open_problem(AND, "", "0.3 0.4 0.1", options)).more_settings()
    assert app.control("Start").currentText() == "Given weights"

    def verdicts():
        run = app.document.run
        return [run.data.class_names[each] for each in run.model.predict([[1, 0], [1, 1], [0, 0]])]

    assert verdicts() == ["0", "1", "0"]
    app.keys("Right", "Right")
    app.pick("Edit", "Make it the positive class")
    app.keys("R")
    assert app.document.run.data.class_names == ("1", "0") and verdicts() == ["0", "1", "0"]
    app.choose("Rule", "Hinge")
    assert app.document.run.settings.lr == 0.1
    app.type("2", "Hidden units")
    assert "do not fit" in app.notice


def test_the_conventions_follow_the_rule_and_can_be_compared(start):
    app = start("and").more_settings()
    assert app.control("Rule").findText("Multiclass perceptron") < 0
    app.press("Conventions")
    app.choose("A score of 0 is", "The first class")
    app.keys("Right")
    assert not app.document.run.model.bias.any()  # (0, 0) is of the first class, so it was right.
    app.choose("Rule", "Rules from other books")
    QTest.keyClick(app.control("Rule").view(), Qt.Key.Key_Escape)
    app.choose("Rule", "Perceptron (t")
    app.session.actions["compare rates"].trigger()
    app.choose("Vary", "targets")
    app.type("0+1, -1+1, -2+2", "Values")
    assert [run.settings.targets for run in app.document.experiment.runs][1:] == [(-1, 1), (-2, 2)]


@pytest.mark.parametrize("source", ["fruit", "empty", "iris"])
def test_the_table_of_steps_follows_any_run_through_an_edit(start, source):
    app = start(source)
    for label, place in (("1", (2, 1)), ("2", (3, 2))):
        app.keys(label)
        app.click(app.place(*place))
        app.keys("Right")
    app.pick("View", "Steps")
    run, last = app.document.run, copied_rows(app)[-1]
    assert int(last["step"]) == run.steps > 0
    shown = run.learner.numbers(run.model, scaled=True)[-1, -1]
    assert float(list(last.values())[-1]) == pytest.approx(shown, rel=1e-3)


def test_the_mistake_bound_is_drawn_and_counted(start):
    app = start(open_problem("3 3 +1\n4 3 +1\n1 1 -1", "", "", {"rule": "perceptron"}))
    app.keys("End")
    plain = app.plane.grab().toImage()
    app.pick("View", "Show", "The perceptron's R")
    assert app.plane.grab().toImage() != plain
    app.press("Steps")
    # R² = 26, and the best plane is (½, ½, −2), so that 1 ÷ γ² = 4.5. Li Hang makes 7 updates.
    assert "117 updates at most, and 7 so far" in app.view.summary.text()


def test_points_that_no_line_separates_have_no_bound_to_draw(start, monkeypatch):
    app = start(open_problem("0 0 a\n1 1 a\n0 1 b\n1 0 b", "", "", {"rule": "perceptron"}))
    labels = []
    monkeypatch.setattr(Canvas, "label", lambda _, near, text, *rest: labels.append(text))
    app.pick("View", "Show", "The perceptron's R")
    assert any("no γ" in text for text in labels)


@pytest.mark.parametrize(
    ("row", "classes", "weights", "rule"),
    [
        ("2 b", "a,b", "", "step-perceptron"),
        ("0.05 0.1 b", "a,b", MAZUR, "sigmoid-squared"),
        ("-15 22 -44 56 c", "a,b,c", "", "multiclass-hinge"),
    ],
)
def test_every_picture_copes_with_one_row(start, row, classes, weights, rule):
    app = start(open_problem(row, classes, weights, {"rule": rule, "lr": 0.001})).show_maths()
    app.keys("Right")
    for name in [*(f"pane {name}" for name in PANES), *(f"view {name}" for name in VIEWS)]:
        app.session.actions[name].trigger()
        app.settle()
    assert np.isfinite(app.document.run.model.weights).all() and app.document.run.steps == 1

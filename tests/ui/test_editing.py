import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.ui.driver import LEFT, PLAIN, RIGHT


def test_a_click_after_training_shows_the_new_point_before_the_line_reacts(start):
    app = start(epochs=3)
    app.keys("End", "1")
    before = app.document.run
    app.click(app.place(2, 2.4))
    run = app.document.run
    assert_allclose(run.data.X[150], [2, 2.4], atol=0.02)
    assert run.data.y[150] == 0
    assert_array_equal(run.data.is_test, [*before.data.is_test, False])
    assert run.steps == 360 and "new point is on the wrong side" in app.notice
    assert 150 in app.document.snapshot.score.training.mistakes
    app.keys("Right")
    run = app.document.run
    assert run.update_at(361).rows.tolist() == [150]
    chances = [each.model.probabilities([2, 2.4])[0, 0] for each in (before, run)]
    assert chances[1] > chances[0]


def test_editing_while_running_goes_on_and_a_drag_is_one_entry(start):
    app = start("overlap")
    app.keys(*["["] * 3, "Space")
    app.until(lambda: app.document.run.steps > 2)
    old = app.document.run.data.X[0]
    app.drag(app.place(*old), app.place(3, -3))
    assert_allclose(app.document.run.data.X[0], [3, -3], atol=0.03)
    assert len(app.document.run.segments) == 2
    app.until(lambda: app.document.run.steps > app.document.run.segments[1].first_step + 2)
    app.keys("Ctrl+Z")
    assert_array_equal(app.document.run.data.X[0], old)
    assert not app.session.actions["undo"].isEnabled()
    app.keys("Ctrl+Shift+Z")
    assert_allclose(app.document.run.data.X[0], [3, -3], atol=0.03)


@pytest.mark.parametrize("key", ["Del", "C"])
def test_a_key_in_mid_drag_ends_the_drag_harmlessly(start, key):
    app = start("fruit")
    at, handle = app.place(3.6, 19), app.window.windowHandle()
    app.click(at)
    QTest.mousePress(handle, LEFT, PLAIN, at)
    app.keys(key)
    before = app.document.table
    app.hover(at + QPoint(40, 40))
    QTest.mouseRelease(handle, LEFT, PLAIN, at + QPoint(40, 40))
    assert app.document.table is before


def test_the_menu_of_a_point(start):
    app = start("fruit").show_maths()
    app.click(app.place(2, 14), RIGHT)
    app.pick("Move between")
    assert "of 7" in app.score
    app.click(app.place(2, 14), RIGHT)
    app.pick("Relabel as", "apple")
    assert app.document.table.class_counts.tolist() == [7, 5]
    app.click(app.place(2, 14), RIGHT)
    app.pick("Train on this point")
    assert "x = (2, 14)" in app.worked
    app.click(app.place(2, 14), RIGHT)
    app.pick("Delete")
    assert len(app.document.table.y) == 11


def test_wheel_zooms_background_pans_and_the_axis_adds_nothing(start):
    app = start()
    box = app.plane.coordinates.box
    app.drag(app.place(7, 0.2), app.place(6, 0.2))
    assert app.plane.coordinates.box.left == pytest.approx(box.left + 1, abs=0.05)
    at = QPointF(app.plane.viewport().rect().center())
    globally = app.plane.viewport().mapToGlobal(at)
    wheel = QWheelEvent(
        at, globally, QPoint(), QPoint(0, 120), LEFT & RIGHT, PLAIN, Qt.ScrollPhase(0), False
    )
    QApplication.sendEvent(app.plane.viewport(), wheel)
    assert np.ptp(app.plane.coordinates.box[:2]) < np.ptp(box[:2])
    app.click(app.spot(app.plane, QPoint(30, 100)))
    assert len(app.document.table.y) == 150
    app.keys("F")
    assert_allclose(app.plane.coordinates.box, box)


def test_classes_are_added_renamed_switched_off_and_removed(start):
    app = start("blobs")
    app.press("+ Add")
    assert "no training points of class 3" in app.notice
    app.type("mine")
    app.keys("Ctrl+R")
    app.type("<5 years")
    app.click(app.place(5, 5))
    assert "<5 years" in app.bars
    assert app.document.run.model.weights.shape == (3, 2)
    tree = app.more_settings().ui.classes.list
    app.click(
        app.spot(
            tree.viewport(), tree.visualItemRect(tree.topLevelItem(0)).topLeft() + QPoint(9, 11)
        )
    )
    assert app.document.run.data.class_names == ("B", "<5 years")
    app.keys("2")
    app.pick("Edit", "Remove the class")
    assert app.document.table.class_names == ("A", "<5 years")
    assert "one class" in app.notice


def test_snap_and_the_table_of_points(start):
    app = start("empty")
    assert "no training points" in app.notice
    assert not app.session.actions["run"].isEnabled()
    app.keys("S")
    app.click(app.place(1.2, -2.7))
    app.keys("2", "N")
    app.until(app.dialog().isActiveWindow)
    app.type("2,5")
    app.type("1")
    app.activate()
    app.pick("View", "Side panel", "Table of points")
    grid = app.pane.grid
    app.type_in_cell(grid, 1, 2, "0")
    assert app.document.table.X.tolist() == [[1, -3], [2.5, 0]]
    app.click(app.place(1, -3))
    assert [index.row() for index in grid.selectionModel().selectedRows()] == [0]
    app.click(app.cell(grid, 1, 0))
    assert app.selection.rows.tolist() == [1]
    app.pick("Edit", "Clear")
    assert grid.model().rowCount() == 0


def test_weights_are_typed_and_the_line_is_dragged(start):
    app = start("blobs").show_maths()
    app.pick("View", "Side panel", "Table of weights")
    for row, text in enumerate(["1", "-1", "0"]):
        app.type_in_cell(app.pane.grid, row, 0, text)
    assert app.ui.equations.part.sheet.text() == "1 x₁ − 1 x₂ + 0 = 0"
    assert "48 of 48" in app.score
    app.drag(app.place(2.5, 2.5), app.place(5, 2.5))
    assert_allclose(app.document.run.model.bias, [-2.5], atol=0.05)
    assert "48 of 48" not in app.score
    app.drag(app.place(2.5, 0), app.place(1, 0))
    model = app.document.run.model
    assert model.distances([1, 0])[0, 0] == pytest.approx(0, abs=0.05)
    assert model.weights[0, 0] > 0 > model.weights[0, 1]
    assert model.lengths[0] == pytest.approx(2**0.5)
    app.keys("Right")
    assert_array_equal(app.document.run.update_at(1).old_model.weights, model.weights)


def test_a_line_dragged_before_training_shows_as_the_start(start):
    app = start("blobs").more_settings()
    (ends,) = app.plane.scene_shown.boundaries(app.plane.coordinates.box)
    app.drag(app.place(*ends.mean(axis=0)), app.place(3, 3))
    assert app.document.run.model.distances([3, 3])[0, 0] == pytest.approx(0, abs=0.05)
    assert app.control("Start").currentText() == "Given weights"


def test_geometry_makes_the_axes_equal_and_distance_changes_the_score(start):
    app = start().show_maths()
    app.pick("View", "Show", "The weight vector")
    assert abs(app.plane.coordinates.scale[0] / app.plane.coordinates.scale[1]) == pytest.approx(
        1, abs=0.01
    )
    app.keys("End")
    by_score = app.score
    app.keys("D")
    assert app.score != by_score and "distance" in app.bars
    app.until_notice("Distance drops the accuracy")
    app.press("Use logistic")
    assert app.control("Rule").currentText() == "Logistic regression"


def test_a_cell_of_the_confusion_matrix_highlights_its_points(start):
    app = start(epochs=3)
    app.keys("End")
    app.pick("View", "Side panel", "Confusion matrix")
    matrix = app.pane.matrices[0]
    app.click(app.spot(matrix, matrix.cell(2, 1).center().toPoint()))
    run = app.document.run
    wanted = (run.data.y == 2) & (run.model.predict(run.data.X) == 1) & ~run.data.is_test
    assert wanted.any()
    assert_array_equal(app.selection.highlighted, np.flatnonzero(wanted))

"""The first screen, the layout on small screens, and direct handling."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QSlider,
    QWidget,
)

import linclass_gui as lc
from linclass_gui.files.catalogue import PANES
from linclass_gui.ui import theme
from tests.images import idx_files, write_all


def visible(app, *kinds):
    return {w for kind in kinds for w in app.ui.findChildren(kind) if w.isVisible()}


def colour_at(app, x, y):
    return app.window.grab().toImage().pixelColor(app.place(x, y))


def test_the_first_screen_has_few_controls_and_few_numbers(start):
    app = start()
    controls = visible(app, QAbstractButton, QComboBox, QLineEdit, QSlider, QAbstractItemView)
    assert len([w for w in controls if not w.accessibleName().endswith(" axis")]) <= 24
    texts = [w.text() for w in visible(app, QLabel, QLineEdit, QAbstractButton)]
    texts += [w.currentText() for w in visible(app, QComboBox)]
    texts += [w.accessibleDescription() for w in visible(app, QWidget)]
    assert len(re.findall(r"\d[\d,.]*", " ".join(texts))) <= 12
    assert "Press Step" in app.notice


def test_the_sentence_counts_the_mistakes_and_gives_the_test_score_on_a_pause(start):
    app = start()
    app.keys("Space")
    app.until(lambda: app.document.run.steps > 3)
    assert "Test" not in app.goal
    app.keys("Space")
    run = app.document.run
    right = np.argmax(run.data.X @ run.model.weights.T + run.model.bias, axis=1) == run.data.y
    assert f"three classes with lines. {(~right[~run.data.is_test]).sum()} of 120" in app.goal
    assert f"Test: {right[run.data.is_test].mean():.1%} right." in app.goal


def test_the_gallery_offers_recent_files_and_leaves_the_keys_with_the_window(start, tmp_path):
    app = start("fruit")
    app.keys("Right", "Ctrl+S")
    app.name_file(tmp_path / "a&b")
    app.keys("X")
    app.open_dataset("XOR")
    assert (app.document.table.name, app.selection.tool) == ("xor", "add")
    app.open_dataset("a&b.linclass")
    app.keys("Right")
    assert (app.document.table.name, app.document.run.steps) == ("fruit", 2)


def test_space_runs_after_a_folder_is_opened(start, tmp_path):
    app = start()
    app.control("x axis").setFocus()
    write_all(tmp_path / "pictures", idx_files())
    app.drop(tmp_path / "pictures")
    app.keys("Space")
    assert not QApplication.activePopupWidget()
    app.until(lambda: app.document.run.steps > 0)


def test_the_maths_and_the_scheme_are_remembered(start):
    app = start().show_maths()
    app.pick("View", "Dark")
    assert colour_at(app, 1, 2.5).lightness() < 128
    other = start()
    assert other.ui.predictions.isVisible() and other.session.actions["scheme dark"].isChecked()
    other.pick("View", "Light")
    assert theme.scheme() is theme.LIGHT


def test_the_empty_plane_has_no_line_until_there_are_points(start):
    app = start("empty")
    paper = QColor(theme.scheme().paper)
    assert all(colour_at(app, x, y) == paper for x in range(-4, 5, 2) for y in (-3, 3))
    assert "Draw points" in app.goal
    app.click(app.place(-3, 3))
    app.keys("2")
    app.click(app.place(3, -3))
    assert "Separate the two classes" in app.goal and "no points" not in app.notice.lower()
    assert colour_at(app, -4, -3) != paper


def test_by_hand_is_one_switch_and_its_first_step_is_the_textbook_one(start):
    app = start("blobs").more_settings()
    app.press("By hand")
    app.keys("Right")
    run = app.document.run
    assert not run.data.is_test.any() and run.data.y[0] == 0
    assert_allclose([*run.model.weights[0], *run.model.bias], [*-run.data.X[0], -1])
    app.click(app.place(5.2, 4.9))
    assert app.document.table.X[-1].tolist() == [5, 5]
    app.press("By hand")
    assert app.document.run.settings == lc.load("blobs").suggested


def test_a_new_rate_after_a_run_goes_on_and_offers_to_start_again(start):
    app = start("overlap", epochs=2)
    app.keys("End")
    app.type("0.5", "Learning rate")
    assert app.document.run.steps == 2 * 96 and "go on" in app.notice
    app.press("Start again", app.ui.notice)
    assert (app.document.run.steps, app.document.run.settings.lr) == (0, 0.5)


def test_a_handle_shows_in_the_middle_of_the_line_and_the_grid_has_axes(start):
    app = start("overlap")
    (ends,) = app.plane.scene_shown.boundaries(app.plane.coordinates.box)
    picture, middle = app.window.grab().toImage(), app.place(*ends.mean(axis=0))
    around = [middle + QPoint(x, y) for x in range(-6, 7) for y in range(-6, 7)]
    assert sum(picture.pixelColor(at).lightness() < 90 for at in around) > 60

    def darkest():
        picture, at = app.window.grab().toImage(), app.place(0, app.plane.coordinates.box.top - 0.1)
        return min(picture.pixelColor(at + QPoint(x, 0)).lightness() for x in (-1, 0, 1))

    plain = darkest()
    app.keys("G")
    assert darkest() < plain - 40


def test_the_joins_that_prove_xor_inseparable_are_drawn(start):
    app = start("xor")
    app.keys("End")
    app.until_notice("joins meet")
    X, y = app.document.run.data.X, app.document.run.data.y
    for rows in app.notices.current.joins:
        assert len(set(y[rows])) == 1
        on_the_join = 0.7 * X[rows[0]] + 0.3 * X[rows[1]]
        assert abs(colour_at(app, *on_the_join).hue() - QColor("#8f4fe0").hue()) < 25


def test_the_chart_can_be_made_taller_and_logarithmic(start):
    app = start(epochs=2)
    app.keys("End")
    height, handle = app.ui.chart.height(), app.spot(app.ui.splitter.handle(1))
    app.drag(handle, handle - QPoint(0, 90))
    assert app.ui.chart.height() == pytest.approx(height + 90, abs=2)
    plain = app.ui.chart.grab().toImage()
    app.choose("Chart's measure", "loss, log scale")
    assert app.ui.chart.grab().toImage() != plain
    assert start().ui.chart.height() == app.ui.chart.height()


@pytest.mark.parametrize("size", [(1024, 700), (1366, 740), (1920, 1080)])
def test_the_plot_is_the_largest_thing_at_any_size(start, size):
    app = start()
    app.window.resize(*size)

    def check():
        app.settle()
        assert app.window.size().toTuple() == size
        parts = [app.ui.left, app.ui.right, app.ui.pane]
        assert all(app.plane.width() > part.width() for part in parts if part.isVisible())
        assert app.plane.height() > 2 * app.ui.chart.height()
        assert app.ui.probabilities.isVisible()
        assert not app.document.view.pane or app.pane.width() >= 26 * theme.em()

    for key in ("Right", "W"):
        app.keys(key)
        for name in (
            name for name in PANES if not PANES[name].reason_unsuitable(app.document.table)
        ):
            app.session.actions[f"pane {name}"].trigger()
            check()


def test_presenter_mode_keeps_the_plot_the_equation_the_rate_and_the_score(start):
    app = start("fruit")
    app.keys("F5")
    app.window.showNormal()
    app.window.resize(1024, 768)
    app.activate()
    app.keys("Right")
    equations = app.ui.presented_equations.part
    assert app.window.width() == 1024 and app.plane.width() > 512
    assert equations.isVisible() and equations.rate.text() == "learning rate 0.05"
    assert equations.sheet.text() == "y = 0.513095 x" and "3 of 6" in app.goal
    app.keys("Esc")


def test_the_maths_that_is_shown_in_a_lesson_goes_with_it(start):
    app = start()
    app.press("Start the course")
    app.keys(*["PgDown"] * 4, "Right", "W")
    assert "Before the step" in app.worked
    app.pick("Lessons", "Close the lesson")
    assert "Before the step" not in app.worked


def test_a_window_that_turns_dark_looks_like_one_that_opened_dark(start):
    turned = start("xor")
    turned.keys("Right")
    turned.pick("View", "Dark")
    opened = start("xor")
    opened.keys("Right")
    for part in ("left", "views", "step"):
        first, second = (getattr(app.ui, part).grab().toImage() for app in (turned, opened))
        assert first == second, part

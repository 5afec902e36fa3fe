"""The views and panes other than the plane: what they say, and that they fit a small window."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from scipy.special import softmax

import linclass_gui as lc
from linclass_gui.files.catalogue import PANES, VIEWS
from linclass_gui.files.opening import open_data
from linclass_gui.ui.layout import build


def open_pane(app, name):
    app.session.actions[f"pane {name}"].trigger()
    app.settle()


def open_pairs(app):
    app.keys("Ctrl+2")
    app.until(lambda: app.view.picture.ratings)
    return app.view.picture


def test_pairs_has_numbers_on_its_outer_axes_and_enter_opens_the_framed_pair(start):
    app, X = start("iris"), lc.load("iris").X
    picture = open_pairs(app)
    for x, y, area in picture.cells():
        across, up = picture.ticks(x, y, area)
        for ticks, feature, is_outer in ((across, x, y == 3), (up, y, x == 0)):
            assert len(ticks) >= 2 if is_outer else not ticks
            values = [float(text) for text in ticks.values()]
            assert all(X[:, feature].min() - 0.4 < v < X[:, feature].max() + 0.4 for v in values)
    assert "split cleanly" in picture.heading(picture.best, 400)
    app.document.change_view(paired=(0, 1))
    app.until(lambda: picture.best == {0, 1})
    assert "2 of 4 features" in app.view.caption.text()
    app.keys("K", "Return")
    assert app.document.view.axes == (0, 1)


def test_the_window_says_when_it_leaves_features_out(start):
    app = start("wine")
    assert app.ui.data.features.text.text() == "2 of 13 features"
    app.pick("Train", "Train on all features")
    assert not app.ui.data.features.text.text()


def test_a_category_is_held_at_a_value_from_its_list(start):
    X = np.random.default_rng(0).normal(size=(60, 2))
    ports = np.eye(3)[np.arange(60) % 4 % 3]
    names = ["a", "b", "Port=C", "Port=Q", "Port=S"]
    data = lc.Dataset.from_arrays(np.hstack([X, ports]), X[:, 0] > 0, names)
    app = start(open_data(data, {}, all_features=True))
    open_pane(app, "slice")
    assert app.control("Port").currentText() == "C" and not app.pane.sliders
    app.choose("Port", "S")
    assert app.document.view.held[2:] == (0, 0, 1)


def test_the_confusion_matrix_scrolls_to_any_cell_by_keyboard(start):
    X = np.arange(120.0).reshape(60, 2)
    app = start(lc.Dataset.from_arrays(X, np.arange(60) // 2), test_share=0)
    open_pane(app, "confusion")
    matrix = app.pane.matrices[0]
    matrix.setFocus()
    for key in ["Down"] * 29 + ["Right"] * 27 + ["Return"]:
        QTest.keySequence(app.window.windowHandle(), QKeySequence(key))
    assert (app.selection.cell, app.document.run.steps) == (("training", 29, 27), 0)
    assert matrix.viewport().rect().contains(matrix.cell(29, 27).center().toPoint())


def test_a_name_of_400_characters_leaves_the_panels_as_they_are(start):
    data = lc.load("iris")
    long = {
        kind: tuple(f"{'very long ' * 40}{name}" for name in getattr(data, kind))
        for kind in ("class_names", "feature_names")
    }
    app = start(replace(data, **long))
    sizes = app.plane.size(), app.ui.right.width()
    app.keys("Right")
    assert (app.plane.size(), app.ui.right.width()) == sizes
    texts = app.worked + app.bars + app.show_maths().worked + app.ui.equations.part.sheet.text()
    assert "…" in texts and "very long " * 3 not in texts


def test_the_pad_gives_a_percentage_and_nothing_moves_when_it_appears(start):
    app = start("digits")
    app.keys("Right")
    open_pane(app, "pad")
    pad, verdict = app.pane.pad, app.pane.verdict
    before = pad.geometry(), verdict.geometry()
    app.drag(app.spot(pad) - QPoint(0, 40), app.spot(pad) + QPoint(0, 40))
    model = app.document.run.model
    chances = softmax(model.weights @ app.selection.probe + model.bias)
    assert f"says {chances.argmax()}" in verdict.text()
    assert f"{min(chances.max(), 0.999):.1%}" in verdict.text()
    assert (pad.geometry(), verdict.geometry()) == before


def test_softmax_takes_a_typed_score(start):
    app = start()
    app.keys("Ctrl+5")
    app.type("0.5", "score 2")
    for chance in softmax([2.1, 0.5, -1.5]):
        assert f"{chance:.4f}" in app.view.sheet.text()
    assert "z" not in app.view.sheet.text() + "".join(app.view.plot.titles)


@pytest.mark.parametrize(
    ("rule", "title"),
    [
        ("hinge", "score (above 0 means virginica)"),
        ("softmax", "score: virginica − versicolor"),
    ],
)
def test_the_scores_view_places_two_classes_as_its_axis_says(start, rule, title):
    app = start(open_data(lc.load("iris", classes=[2, 3]), {"rule": rule}))
    app.keys("Ctrl+4", "Shift+Right")
    plot, run = app.view.flat, app.document.run
    scores = run.data.X[plot.scene_shown.rows] @ run.model.weights.T + run.model.bias
    assert plot.titles[0] == title
    assert_allclose(plot.scene_shown.places[:, 0], scores @ ([1] if rule == "hinge" else [-1, 1]))


@pytest.mark.parametrize("name", ["penguins", "digits"])
def test_no_view_or_pane_needs_more_than_a_small_window_gives(start, name):
    data = lc.load(name)
    names = tuple(f"a class with a very long name: {each}" for each in data.class_names)
    app = start(replace(data, class_names=names))
    app.keys("Right")
    for pictures, width, height in ((VIEWS, 430, 380), (PANES, 330, 400)):
        for key, picture in pictures.items():
            if key != "plane" and not picture.reason_unsuitable(data):
                widget = build(key, app.session)
                widget.setParent(app.window)
                widget.resize(width, height)
                widget.show()
                app.settle()
                needed = widget.minimumSizeHint()
                assert needed.width() <= width and needed.height() <= height, key
                widget.hide()

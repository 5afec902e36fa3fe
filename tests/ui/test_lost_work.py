"""Nothing that a user made goes without a question, or without a way back."""

from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

import linclass_gui as lc
from linclass_gui.cli import main
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.window import Window

FIRST = [("1", -3, 3), ("1", -2, 4), ("1", -4, 1), ("2", 3, -3), ("2", 2, -4), ("2", 4, -1)]
LATER = [("1", 0, 4), ("1", -4, -2), ("2", 0, -4), ("2", 4, 2)]


def draw(app, points):
    for key, x, y in points:
        app.keys(key)
        app.click(app.place(x, y))


def places(app):
    return {tuple(point) for point in app.document.table.X.round().tolist()}


@pytest.fixture
def rewound(start):
    """Six points, training, four more points, and then back to step 0."""
    app = start("empty")
    draw(app, FIRST)
    app.keys("Shift+Right")
    draw(app, LATER)
    app.keys("Home")
    assert len(places(app)) == 6
    return app


@pytest.mark.parametrize(
    "change",
    [
        lambda app: app.type("0.5", "Learning rate"),
        lambda app: app.choose("Rule", "Hinge"),
        lambda app: app.choose("x axis", "x2"),
        lambda app: app.more_settings().type("3", "Noise"),
        lambda app: app.click(app.place(1, 1)),
        lambda app: (app.click(app.place(-3, 3)), app.keys("T")),
        lambda app: (app.click(app.place(-3, 3)), app.keys("H")),
    ],
)
def test_a_change_after_a_rewind_keeps_the_later_points(rewound, change):
    change(rewound)
    assert places(rewound) >= {(x, y) for _, x, y in FIRST + LATER}


def test_a_point_is_found_again_among_later_ones(rewound):
    app = rewound
    app.keys("End")
    app.click(app.place(-3, 3))
    app.keys("Backspace", "Home")
    app.drag(app.place(3, -3), app.place(5, -5))
    assert places(app) == {(x, y) for _, x, y in FIRST + LATER} - {(-3, 3), (3, -3)} | {(5, -5)}


def test_a_new_recipe_replaces_only_the_generated_points(start):
    app = start("blobs").more_settings()
    draw(app, [("2", 5.5, 5.5)])
    app.type("4,500", "Points")
    assert_allclose(app.document.table.X[:-1], lc.load("blobs", size=4500).X)
    assert_allclose(app.document.table.X[-1], [5.5, 5.5], atol=0.02)


def test_training_after_a_save_is_unsaved_but_a_rewind_is_not(start, tmp_path):
    app = start("fruit")
    app.keys("Right", "Ctrl+S")
    app.name_file(tmp_path / "a")
    app.keys("Home")
    assert not app.window.isWindowModified()
    app.keys("End", "Ctrl+Q")
    app.answer("Save")
    app.until(lambda: not app.window.isVisible())
    assert lc.open_run(tmp_path / "a.linclass").steps == 30


def test_what_was_drawn_on_a_page_comes_back(start, tmp_path):
    page = '[[page]]\ntitle = "a"\ntext = "b"\nsource = "fruit-pair"\n'
    (tmp_path / "a.toml").write_text("format = 2\n" + 2 * page)
    app = start()
    app.drop(tmp_path / "a.toml")
    draw(app, [("1", 5, 5)])
    for away, back in (("PgDown", "Ctrl+Z"), ("PgDown", "PgUp")):
        app.keys(away)
        assert (5, 5) not in places(app) and "Page 2" in app.ui.lesson.part.place.text()
        app.keys(back)
        assert (5, 5) in places(app) and "Page 1" in app.ui.lesson.part.place.text()
    app.press("Restore")
    app.press("Undo", app.ui.notice)
    assert (5, 5) in places(app)
    app.keys("PgDown", "Ctrl+Q")
    app.answer("Go back to it")
    assert app.window.isVisible() and (5, 5) in places(app)


def test_launching_with_a_lesson_offers_recovery(start, tmp_path):
    (tmp_path / "app/unsaved").mkdir(parents=True)
    lc.train(lc.load("fruit")).save(tmp_path / "app/unsaved/left.linclass")
    lesson, asked = tmp_path / "a.toml", []
    lesson.write_text('[[page]]\ntitle = "a"\ntext = "b"\nsource = "xor"')

    def look():
        box = QApplication.activeModalWidget()
        asked.append(box and box.text())
        next(w for w in QApplication.topLevelWidgets() if isinstance(w, Window)).interrupt()

    QTimer.singleShot(700, look)
    assert main([str(lesson)]) == 0
    assert "Do you want it back?" in asked[0]


def test_a_lower_rate_after_divergence_trains(start):
    app = start("wine", rule="delta", lr=5, epochs=2)
    app.keys("End")
    app.until_notice("Diverged")
    app.type("0.01", "Learning rate")
    assert "starts again" in app.notice
    app.keys("End")
    expected = lc.train(lc.load("wine", features=[1, 7]), rule="delta", lr=0.01, epochs=2)
    assert_allclose(app.document.run.model.weights, expected.model.weights)


def test_thousands_are_read_in_counts_and_asked_about_elsewhere(start):
    app = start()
    app.type("1,000", "Epochs")
    app.type("1,500", "Learning rate")
    assert (app.document.run.epochs, app.document.run.settings.lr) == (1000, 0.1)
    assert "1500 or 1.500" in app.notice


def test_selecting_every_row_looks_at_few_of_them(start, monkeypatch):
    app, asked = start(lc.load("overlap", size=50_000)), []
    app.pick("View", "Side panel", "Table of points")
    flags = type(app.pane.model).flags
    monkeypatch.setattr(type(app.pane.model), "flags", lambda *a: asked.append(1) or flags(*a))
    app.click(app.cell(app.pane.grid, 0, 1))
    app.keys("Ctrl+A")
    app.window.grab()
    assert len(app.selection.rows) == 50_000 and len(asked) < 5000


def test_a_figure_keeps_a_dotted_name_and_is_valid_whatever_the_names(start, tmp_path):
    app = start(lc.Dataset.from_arrays([[1, 2], [3, 1]], ["a\x01b", "c\x1bd"], ["x\x08", "y"]))
    for name in ("rate 0.1", "rate 0.2.svg"):
        app.keys("Ctrl+E")
        app.answer("Export")
        app.name_file(tmp_path / name)
    assert (tmp_path / "rate 0.1.png").read_bytes().startswith(b"\x89PNG")
    assert "a\ufffdb" in "".join(ElementTree.parse(tmp_path / "rate 0.2.svg").getroot().itertext())


def test_next_mistake_stops_at_a_score_of_exactly_zero(start):
    data = lc.Dataset.from_arrays([[1, 2], [3, -1]], [0, 1])
    app = start(data, rule="perceptron", order="listed")
    app.keys("M")
    app.until_paused()
    assert app.document.run.steps == 1 and "exactly 0" in app.worked


def test_each_margins_label_is_on_the_line_of_its_score(start, monkeypatch):
    app, labels = start("blobs", rule="hinge"), {}
    monkeypatch.setattr(
        Canvas, "label_along", lambda _, ends, s, text, c: labels.update({text: ends})
    )
    app.keys("End")
    app.pick("View", "Show", "The hinge")
    app.window.grab()
    scores = {text[6:8]: app.document.run.model.scores(ends)[:, 1] for text, ends in labels.items()}
    assert_allclose([scores["+1"], scores["−1"]], np.array([[1, 1], [-1, -1]]))

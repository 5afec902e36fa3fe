"""Nothing that a user made goes without a question, or without a way back."""

from xml.etree import ElementTree

import numpy as np
from numpy.testing import assert_allclose
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

import linclass_gui as lc
from linclass_gui.cli import main
from linclass_gui.ui.drawing.canvas import Canvas
from linclass_gui.ui.window import Window


def draw(app, points):
    for key, x, y in points:
        app.keys(key)
        app.click(app.place(x, y))


def places(app):
    return {tuple(point) for point in app.document.table.X.round().tolist()}


def test_two_windows_on_one_file_ask_before_one_overwrites_the_other(start, tmp_path):
    lc.train(lc.load("fruit")).save(path := tmp_path / "a.linclass")
    first, second = start(), start()
    for app, x in (first, 3), (second, 4):
        app.activate()
        app.drop(path)
        draw(app, [("1", x, 9)])
    second.keys("Ctrl+S", "Ctrl+S")
    first.activate()
    for answer, x in ("Cancel", 4), ("Replace", 3):
        first.keys("Ctrl+S")
        first.answer(answer)
        assert lc.open_run(path).data.X[-1, 0].round() == x
    assert not first.window.isWindowModified()


def test_the_positive_class_is_in_the_edit_menu(start):
    app = start("overlap")
    first, second = app.document.table.class_names
    app.pick("Edit", "Make it the positive class")
    assert app.document.table.class_names == (second, first) and first in app.notice
    assert app.session.actions["positive class"].isChecked() and app.window.isWindowModified()
    app.keys("Ctrl+Z")
    assert app.document.table.class_names == (first, second)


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
    app.keys("PgDown")
    draw(app, [("1", 4, 4)])
    app.keys("Ctrl+Q")
    app.answer("Discard")
    assert "page 1" in app.dialog().text()
    app.answer("Cancel")
    app.window.interrupt()
    app = start()
    app.window.recovery.offer()
    app.answer("Restore")
    assert (4, 4) in places(app)
    app.keys("PgUp")
    assert (5, 5) in places(app)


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

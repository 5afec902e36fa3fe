import numpy as np
from numpy.testing import assert_array_equal
from PIL import Image
from PySide6.QtCore import QPoint


def thumbnail(app, index):
    gallery = app.view.gallery
    return app.spot(gallery.viewport(), gallery.visualRect(gallery.images.index(index)).center())


def test_the_gallery_sorts_filters_and_shows_bars(start):
    app = start("digits").show_maths()
    app.keys("Shift+Right")
    app.until(lambda: not app.document.snapshot.score.sampled)
    run, gallery = app.document.run, app.view.gallery
    chances = run.model.probabilities(run.data.X)
    wrong = run.data.is_test & (chances.argmax(axis=1) != run.data.y)
    app.choose("Order of the gallery", "Surest mistakes")
    worst = np.argmax(chances.max(axis=1) * wrong)
    truth, guess = run.data.y[worst], chances[worst].argmax()
    app.hover(thumbnail(app, 0))
    assert f"Truly class {truth} (test), but taken for class {guess}" in app.bars
    assert f"row {worst + 1:,}" in app.bars
    app.pick("View", "Side panel", "Confusion matrix")
    matrix = app.pane.matrices[2]
    app.click(app.spot(matrix, matrix.cell(truth, guess).center().toPoint()))
    cell = wrong & (run.data.y == truth) & (chances.argmax(axis=1) == guess)
    assert sorted(gallery.images.rows) == np.flatnonzero(cell).tolist()


def test_a_small_digit_in_a_corner_is_recognised_and_the_sliders_spoil_it(start):
    app = start("digits")
    app.keys("End")
    app.press("Try an image")
    corner = app.spot(app.pane.pad, QPoint(12, 12))
    turns = np.linspace(0, 2 * np.pi, 14)
    app.drag(
        *(corner + QPoint(round(12 + 12 * np.sin(t)), round(18 - 18 * np.cos(t))) for t in turns)
    )
    assert "Your image" in app.bars and "It says 0" in app.pane.verdict.text()
    app.control("Across").setFocus()
    app.keys("Right", "Right")
    assert "It says 0" not in app.pane.verdict.text()


def test_a_dropped_picture_goes_to_the_pad(start, tmp_path):
    app = start("digits")
    stroke = np.full((90, 90), 255, np.uint8)
    stroke[20:60, 10:22] = 0
    Image.fromarray(stroke).save(tmp_path / "one.png")
    app.keys("End")
    app.drop(tmp_path / "one.png")
    assert "It says 1" in app.pane.verdict.text()
    app.open_dataset("Iris")
    assert app.view is app.plane and "Your image" not in app.bars


def test_nothing_is_downloaded_until_the_user_agrees(start, server):
    app = start()
    app.open_dataset("MNIST")
    assert "127.0.0.1" in app.dialog().text()
    app.answer("Cancel")
    assert not server.requests and app.document.table.name == "iris"
    app.open_dataset("MNIST")
    app.answer("Download")
    assert app.control("Dataset").text().strip() == "MNIST"
    app.keys("Right")
    assert_array_equal(app.document.run.model.weights.shape, (3, 30))
    assert "scored exactly 0" in app.worked

import csv

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PySide6.QtWidgets import QApplication

import linclass_gui as lc
from linclass_gui.files.opening import TableRequest, open_data


def finish_import(app):
    dialog = app.dialog()
    app.until(dialog.ok.isEnabled)
    app.answer("Import")


def test_drop_correct_the_label_find_the_best_pair_train_on_all_and_export(start, tmp_path):
    iris = lc.load("iris")
    with (tmp_path / "flowers.csv").open("w", encoding="cp1252") as file:
        file.write("Fleurs mesurées;;;;;\nfleur;a;b;c;d;type\n")
        for row, (x, y) in enumerate(zip(iris.X, iris.y, strict=True)):
            numbers = ";".join(map(str, x)).replace(".", ",")
            file.write(f"{iris.class_names[y]};{numbers};{['pot', 'pré'][row % 2]}\n")
    app = start("fruit")
    app.drop(tmp_path / "flowers.csv")
    dialog = app.dialog()
    app.until(lambda: "Took “type” as the label" in dialog.notes.toPlainText())
    app.choose("Role of fleur", "Label", dialog)
    app.choose("Role of type", "Ignored", dialog)
    finish_import(app)
    assert_array_equal(app.document.table.X, iris.X)
    assert app.document.table.class_names == iris.class_names

    app.press("Pairs")
    picture = app.view.picture
    assert sum(x != y for x, y, _ in picture.cells()) == 12
    assert {rating.separable for rating in picture.ratings.values()} == {2}
    assert picture.best <= {0, 2, 3}
    area = next(area for x, y, area in picture.cells() if (x, y) == (2, 3))
    app.click(app.spot(picture, area.center().toPoint()))
    assert app.document.run.data.feature_names == ("c", "d")
    app.more_settings().press("Train on all features")
    app.keys("End")
    assert "one slice" in app.notice
    app.pick("File", "Export", "Predictions")
    app.name_file(tmp_path / "out")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 150
    assert np.mean([row["fleur"] == row["predicted"] for row in rows]) > 0.95


def test_pasted_cells_ask_for_an_unclear_label(start):
    app = start()
    rows = [f"{'mf'[i % 2]}\t{i * 1.5}\t{i % 5}.5\t{['<b>', 'a & b'][i // 6]}" for i in range(12)]
    QApplication.clipboard().setText("\n".join(["sex\tage\tx\tteam", *rows]))
    app.keys("Ctrl+V")
    dialog = app.dialog()
    app.until(lambda: "Which column is the label?" in dialog.notes.toPlainText())
    assert not dialog.ok.isEnabled()
    app.choose("Label", "team", dialog)
    finish_import(app)
    assert app.document.table.feature_names == ("sex=f", "sex=m", "age", "x")
    assert "<b>" in app.bars and "a & b" in app.bars


def test_the_features_and_classes_asked_for_outlast_the_question(start, tmp_path):
    rows = [f"{'mf'[i % 2]},{i * 1.5},{i % 5}.5,{i % 7}.5,{'abc'[i // 4]}\n" for i in range(12)]
    (tmp_path / "t.csv").write_text("sex,age,x,z,team\n" + "".join(rows))
    app = start()
    app.window.opener.adopt(TableRequest(tmp_path / "t.csv", features="z,age,x", classes="c,a"))
    app.choose("Label", "team", app.dialog())
    finish_import(app)
    data = app.document.run.data
    assert (data.feature_names, data.class_names) == (("z", "age", "x"), ("c", "a"))


def test_the_encoding_is_chosen_in_the_dialog(start, tmp_path):
    (tmp_path / "t.csv").write_text("a,b,class\n1,2,кот\n3,1,пёс\n", encoding="cp1251")
    app = start()
    app.drop(tmp_path / "t.csv")
    app.choose("Encoding", "cp1251", app.dialog())
    finish_import(app)
    assert app.document.table.class_names == ("кот", "пёс")


def test_the_header_row_is_chosen_in_the_dialog(start, tmp_path):
    (tmp_path / "t.csv").write_text("Spectra\n550,400,0\n1.5,2,1\n3.5,1,2\n2.5,4,1\n0.5,3,2\n")
    app = start()
    app.drop(tmp_path / "t.csv")
    dialog = app.dialog()
    app.until(lambda: "no header" in dialog.notes.toPlainText())
    app.choose("Header", "Line 2: 550, 400, 0", dialog)
    app.until(lambda: dialog.notes.toPlainText().startswith("4 rows"))
    finish_import(app)
    assert app.document.table.feature_names == ("550", "400")
    assert app.document.table.X[:, 0].tolist() == [1.5, 3.5, 2.5, 0.5]


def test_an_empty_file_leaves_the_open_work(start, tmp_path):
    (tmp_path / "t.csv").touch()
    app = start()
    app.drop(tmp_path / "t.csv")
    assert "It is empty" in app.notice and app.document.table.name == "iris"


def test_the_slice_moves_but_a_points_bars_come_from_the_full_model(start):
    app = start(open_data(lc.load("iris"), {}, all_features=True)).show_maths()
    app.keys("End")
    app.press("Move the slice")
    app.hover(app.place(3, 2))
    at_means = app.bars
    app.control("sepal width (cm)", app.pane).setFocus()
    app.keys("End")
    app.hover(app.place(3, 2))
    assert app.bars != at_means and "4.4" in app.bars
    app.click(app.place(6.9, 2.3))
    assert "x = (7.7, 2.6, 6.9, 2.3)" in app.bars
    app.press("At the selected point")
    assert app.document.view.held[:2] == (7.7, 2.6)
    app.pick("View", "Side panel", "Weights as bars")
    z = app.document.run.model.scores([7.7, 2.6, 6.9, 2.3])[0, 2]
    assert app.pane.sheet.text().endswith(f"score, their sum {z:.2f}")


@pytest.mark.parametrize(
    ("name", "classes", "rule"),
    [
        ("iris", [2, 3], "hinge"),
        ("iris", [2, 3], "softmax"),
        ("iris", None, "delta"),
        ("clouds", None, "delta"),
    ],
)
def test_along_the_weights_the_boundary_is_exact(start, name, classes, rule):
    app = start(open_data(lc.load(name, classes=classes), {"rule": rule}, all_features=True))
    app.keys("Ctrl+4", "Shift+Right")
    plot, run = app.view.flat, app.document.run
    predicted, (x, y) = (
        run.model.predict(run.data.X[plot.scene_shown.rows]),
        plot.scene_shown.places.T,
    )
    assert plot.coordinates.box.contains(plot.scene_shown.places).all()
    if len(run.data.class_names) == 4:
        assert_array_equal(x > 0, predicted == run.data.y[plot.scene_shown.rows])
    else:
        scores = [0 * x, x, y][: len(run.data.class_names)]
        assert_array_equal(np.argmax(scores, axis=0), predicted)
    app.hover(app.place(*plot.scene_shown.places[0], plot))
    assert "Truly" in app.bars


def test_weight_bars_offer_no_class_of_the_data_that_was_open_before(start):
    app = start("iris")
    app.pick("View", "Side panel", "Weights as bars")
    app.choose("Weights of", "virginica")
    app.open_dataset("Kilometres to miles")
    app.pick("View", "Side panel", "Weights as bars")
    assert "no classes" in app.pane.sheet.text() and not app.pane.plane.isVisible()
    app.open_dataset("Iris")
    app.pick("View", "Side panel", "Weights as bars")
    assert app.pane.plane.isVisible() and app.pane.plane.currentText().startswith("The class")

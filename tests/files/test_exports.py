import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import linclass_gui as lc
from linclass_gui.cli import main
from linclass_gui.files.exports import export_points, export_weights

AWKWARD = ["<5 years", "=1+1", "a & b", "'=x", 'say "é", twice']


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_exported_points_load_back_unchanged(tmp_path, suffix):
    y = np.arange(40) % 5
    X = np.column_stack([np.arange(40), np.random.default_rng(0).normal(size=40) * 1e-7, y])
    run = lc.train(
        lc.Dataset.from_arrays(X, np.array(AWKWARD)[y], ["n", "@mass", "type"]), epochs=1
    )
    export_points(tmp_path / f"points.{suffix}", run)
    data = lc.load(tmp_path / f"points.{suffix}")
    for name in ("X", "y", "is_test", "feature_names", "class_names"):
        assert_array_equal(getattr(data, name), getattr(run.data, name))


def test_no_exported_text_is_a_formula(tmp_path):
    data = replace(lc.load("blobs"), class_names=("-1", "=1+1"), feature_names=("+a", "b"))
    run = lc.train(data, epochs=1)
    export_weights(tmp_path / "w.csv", run)
    header, row = csv.reader(io.StringIO((tmp_path / "w.csv").read_text("utf-8-sig")))
    assert header == ["class", "'+a", "b", "bias"]
    assert row == ["'=1+1", *map(str, run.model.weights[0]), str(run.model.bias[0])]


def test_predict_matches_columns_by_name(tmp_path, capsys):
    run = lc.train(lc.load("iris", features=[3, 4]), epochs=3)
    run.save(tmp_path / "r.linclass")
    (tmp_path / "t.csv").write_text("id;Petal.Width;petal_length\n007;0,2;1,4\n8;;5\n9;2,3;6\n")
    assert main(["predict", str(tmp_path / "r.linclass"), str(tmp_path / "t.csv")]) == 0
    output = capsys.readouterr()
    header, *rows = csv.reader(io.StringIO(output.out))
    assert header[3:5] == ["predicted", "p(setosa)"]
    assert [(row[0], row[3]) for row in rows] == [("007", "setosa"), ("8", ""), ("9", "virginica")]
    assert_allclose(np.array(rows[2][4:], float), run.model.probabilities([6, 2.3])[0])
    assert "No prediction for 1 row" in output.err and "line 3" in output.err
    (tmp_path / "t.csv").write_text("a,petal width\n1,2\n")
    assert main(["predict", str(tmp_path / "r.linclass"), str(tmp_path / "t.csv")]) == 2
    assert "“petal length”" in capsys.readouterr().err


def test_predict_encodes_text_as_training_did(tmp_path, capsys):
    table, saved = tmp_path / "t.csv", str(tmp_path / "r.linclass")
    table.write_text("colour,class\n" + "red,stop\ngreen,go\n" * 5)
    main(["train", str(table), "--features", "colour", "--save", saved])
    table.write_text("colour,n\nGreen,1\nred,2\n")
    capsys.readouterr()
    main(["predict", saved, str(table)])
    assert [line.split(",")[2] for line in capsys.readouterr().out.split()[1:]] == ["go", "stop"]


def test_inspect(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("id,a,class\n1,2.5,x\n2,?,y\n3,1,y\n")
    assert main(["inspect", str(tmp_path / "t.csv"), "--json"]) == 0
    values = json.loads(capsys.readouterr().out)
    assert any("“id”" in note for note in values.pop("notes"))
    expected = {"rows": 2, "dropped_rows": 1, "label": "class", "features": ["a"]}
    assert values == expected | {"classes": {"x": 1, "y": 1}}

"""`predict` reads a new file as the training file was read."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import linclass_gui as lc
from linclass_gui.cli import main
from linclass_gui.core.examples import Examples
from linclass_gui.runs.preparing import prepare

POINTS = np.random.default_rng(3).normal(5, 2, (20, 3)).round(2)
CLASSES = 1 + (POINTS[:, 0] > 5)
A, B, C = POINTS.T


def lines(*columns):
    return pd.DataFrame(dict(enumerate(columns))).to_csv(header=False, index=False)


@pytest.fixture
def predict(tmp_path, capsys):
    """Train on one text and predict another. Gives the run, the probabilities and stderr."""

    def train_and_predict(old, new, change=lambda data: data, step=None, **options):
        for name, text in (("old.txt", old), ("new.txt", new)):
            (tmp_path / name).write_bytes(text.encode(options.get("encoding", "utf-8")))
        run = lc.train(change(lc.load(tmp_path / "old.txt", **options)), epochs=2)
        run = run if step is None else run.at(step)
        run.save(tmp_path / "run.linclass")
        status = main(["predict", str(tmp_path / "run.linclass"), str(tmp_path / "new.txt")])
        printed = capsys.readouterr()
        chances = None if status else pd.read_csv(io.StringIO(printed.out)).filter(like="p(")
        return run, chances, printed.err

    return train_and_predict


@pytest.mark.parametrize("change", [lambda data: data, lambda data: replace(data, reading=None)])
@pytest.mark.parametrize("new", [(CLASSES, A, B, C), (A, B, C), (A, B)], ids=len)
def test_columns_without_a_header_are_lined_up(predict, new, change):
    run, chances, _ = predict(lines(CLASSES, A, B, C), lines(*new), change, features=[2, 3])
    if chances is not None or run.data.reading:  # A run with no record may refuse.
        assert_allclose(chances, run.model.probabilities(POINTS[:, :2]))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (lines(CLASSES, A, B, C), lines(A, B)),
        (lines(CLASSES, A, B, C), lines(A, B, C, CLASSES)),
        (lines(CLASSES, A, B, C), lines(CLASSES, A, B)),
        (lines(CLASSES, A, B, C), lines(range(20), A, B, C)),
        (lines(range(20), A, B, CLASSES), lines(A, B, CLASSES)),
        ("class,a,b,c\n" + lines(CLASSES, A, B, C), "class,a,b,c\n" + lines(A, B, C)),
        ("1 1:2 2:1\n2 1:1 2:5\n", "1 0:2 1:1\n"),
    ],
    ids=range(7),
)
def test_columns_that_could_have_shifted_are_refused(predict, old, new):
    _, chances, errors = predict(old, new)
    assert chances is None and "shifted" in errors


@pytest.mark.parametrize(
    ("old", "new", "point"),
    [
        ("m;n;class\n1.200,5;1;a\n80,5;2;b\n", "n;m\n2;1.900\n", [1900, 2]),
        ("m;n;class\n1.200,5;1;a\n80,5;2;b\n", "1.900;2\n", [1900, 2]),
        ("m;n;class\n1.200,5;1;a\n80,5;2;b\n", "m,n\n1.925,2\n", [1.925, 2]),
        ("m;n;class\n1.200,5;1;a\n80,5;2;b\n", "m;n\n1.925;2.5\n", [1.925, 2.5]),
        ("m\tn\tclass\n1,200.5\t1\ta\n80.5\t2\tb\n", "m\tn\n1,900\t2\n", [1900, 2]),
        ("m;class\n1.200,5;a\n80,5;b\n", "m\n" + "7,5\n" * 9, [7.5]),
        ("g,class\nAA,a\nAa,b\naa,b\nAA,a\n", "g\nAa\n", [0, 1, 0]),
        ("1 1:2 3:1\n2 2:1 3:5\n", "0 2:4\n", [0, 4, 0]),
        ("1 0:2 2:1\n2 1:1 2:5\n", "0 1:4\n", [0, 4, 0]),
    ],
)
def test_the_training_file_settles_what_the_new_one_leaves_open(predict, old, new, point):
    run, chances, _ = predict(old, new)
    assert_allclose(chances.iloc[0], run.model.probabilities(point)[0])


def test_the_encoding_and_a_header_of_numbers_are_remembered(predict):
    old = "вес,2020,class\n" + lines(A, B, CLASSES)
    run, chances, _ = predict(old, "2020,вес\n" + lines(B, A), encoding="cp1251")
    assert_allclose(chances, run.model.probabilities(POINTS[:, :2]))
    old = "400,550,class\n" + lines(A, B, CLASSES)
    run, chances, _ = predict(old, "550,400\n" + lines(B, A), header_row=1)
    assert_allclose(chances, run.model.probabilities(POINTS[:, :2]))


def test_a_rewound_run_says_so(predict):
    old, new = lines(A, B, CLASSES), lines(A, B)
    assert "rewound" not in predict(old, new)[2]
    run, chances, errors = predict(old, new, step=5)
    assert f"rewound to step 5 of {run.reached}" in errors
    assert_allclose(chances, run.model_at(5).probabilities(POINTS[:, :2]))


NAMED = "a,b,class\n" + lines(A, B, CLASSES)


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ("a,b\n5,1,4,2\n6,2,4,1\n", "more cells"),
        ("a,b\n5,4,1\n6,4,2\n", "more cells"),
        ("a,b,a\n5,4,1\n", "two columns named “a”"),
    ],
)
def test_a_header_that_does_not_say_where_a_feature_is_is_refused(predict, new, cause):
    _, chances, errors = predict(NAMED, new)
    assert chances is None and cause in errors


def test_row_names_without_a_title_are_taken_if_training_had_them(predict):
    old = "a,b,class\n" + lines(range(20), A, B, CLASSES)
    run, chances, _ = predict(old, "a,b\n" + lines(range(20), A, B))
    assert_allclose(chances, run.model.probabilities(POINTS[:, :2]))


def test_a_row_that_lacks_a_cell_gets_no_prediction_unless_that_is_its_label(predict):
    _, chances, errors = predict(NAMED, "a,b,c\n5,4,1\n\n4,1\n6,4,\n7,4,2\n")
    assert chances.isna().all(axis=1).tolist() == [False, True, False, False]
    assert "too few cells" in errors and "line 4" in errors
    assert predict(NAMED, "a,b,class\n5,4,1\n4,1\n6,4,2\n")[1].notna().all(axis=None)


def test_values_that_belong_to_another_feature_show_a_shift(predict):
    old = lines(A, 100 * B, CLASSES)
    assert "shifted" in predict(old, lines(100 * B, A))[2]
    assert predict(old, lines([5], [90_000]))[1] is not None


SHARES = np.arange(20) * 5
PERCENT = "came,b,class\n" + lines([f"{share}%" for share in SHARES], B, CLASSES)


@pytest.mark.parametrize(
    ("old", "cell", "value"),
    [
        (PERCENT, "10%", 0.1),
        (PERCENT, "0.1", 0.1),
        (PERCENT, "10", None),
        (PERCENT.replace("%", ""), "10%", None),
        ("came,b,class\n" + lines(SHARES / 100, B, CLASSES), "10%", 0.1),
    ],
    ids=range(5),
)
def test_ten_is_never_taken_for_ten_per_cent(predict, old, cell, value):
    run, chances, errors = predict(old, f"came,b\n{cell},4\n", features="came,b")
    if value is None:
        assert chances is None and "“came”" in errors and "per cent" in errors
    else:
        assert_allclose(chances, run.model.probabilities([value, 4]))


def test_a_missing_or_new_category_is_none_of_those_in_training(predict):
    old = lines(A, np.where(B > 5, "clay", "sand"), CLASSES)
    run, chances, errors = predict(old, "5,Sand\n5,\n5,peat\n", label=3)
    assert_allclose(chances, run.model.probabilities([[5, 0, 1], [5, 0, 0], [5, 0, 0]]))
    assert "never saw, 1 time" in errors and "empty in 1 row" in errors
    assert "shifted" in predict(old, "5,3\n6,2\n", label=3)[2]


def test_a_run_on_one_category_knows_the_others(tmp_path, capsys):
    genes = np.array(["AA", "Aa", "aa"])[np.arange(20) % 3]
    (tmp_path / "old.csv").write_text("a,gene,label\n" + lines(A, genes, CLASSES))
    (tmp_path / "new.csv").write_text("a,gene\n5,AA\n5,Aa\n")
    run = prepare(Examples(lc.load(tmp_path / "old.csv"), (0, 2)), {}).at(20)
    lc.Run.of(run).save(tmp_path / "run.linclass")
    assert main(["predict", str(tmp_path / "run.linclass"), str(tmp_path / "new.csv")]) == 0
    printed = capsys.readouterr()
    chances = pd.read_csv(io.StringIO(printed.out)).filter(like="p(")
    assert_allclose(chances, run.model.probabilities([[5, 0], [5, 1]]))
    assert "never saw" not in printed.err


def test_a_model_reads_per_cents_in_a_frame_as_training_did():
    frame = pd.DataFrame({"rate": [f"{10 * a:.1f}%" for a in A], "label": CLASSES})
    run = lc.train(lc.Dataset.from_frame(frame))
    expected = run.model.probabilities([[0.1], [0.7]])
    for cells in (["10%", "70%"], [0.1, 0.7]):
        assert_allclose(run.model.probabilities(pd.DataFrame({"rate": cells})), expected)
    with pytest.raises(lc.LinclassError, match="per cent"):
        run.model.predict(pd.DataFrame({"rate": [10, 70]}))

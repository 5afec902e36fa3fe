"""Test and validation rows as they are handed out, and gaps filled from the training rows."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import savemat
from sklearn import metrics
from sklearn.impute import SimpleImputer

import linclass_gui as lc
from linclass_gui.cli import main

RANDOM = np.random.default_rng(0)
MASS, AGE = RANDOM.normal(20, 5, (2, 60)).round(1)
KINDS = np.where(MASS + RANDOM.normal(0, 4, 60) > 20, "oak", "ash")
TREES = pd.DataFrame({"mass": MASS, "soil": ["clay", "sand"] * 30, "age": AGE, "label": KINDS})
X = np.column_stack([MASS, TREES.soil == "clay", TREES.soil == "sand", AGE])
PARTS = np.repeat(["train", "valid", "test"], [30, 10, 20])
GAPPY = TREES.assign(age=np.where(np.arange(60) % 7 == 3, np.nan, AGE))


def handed_out(folder, frame=TREES, **style):
    for part in set(PARTS):
        frame[part == PARTS].to_csv(folder / f"{part}.csv", index=False, **style)
    return folder / "train.csv", folder / "valid.csv", folder / "test.csv"


def assert_three_sets(data):
    data = lc.train(data, epochs=1).data
    assert_array_equal(data.is_validation, PARTS == "valid")
    assert_array_equal(data.is_test, PARTS == "test")
    assert_array_equal(np.array(data.class_names)[data.y], KINDS)
    assert_allclose(data.X, X)


@pytest.mark.parametrize("style", [{}, {"sep": ";", "decimal": ","}, {"header": False}])
def test_three_files_or_their_folder_give_three_sets(tmp_path, style):
    train, valid, test = handed_out(tmp_path, **style)
    assert_three_sets(lc.load(train, label=4, test=test, validation=valid))
    assert_three_sets(lc.load(tmp_path, label=4))


def test_a_split_column_or_a_mat_file_gives_three_sets(read, tmp_path):
    assert_three_sets(read(TREES.assign(part=PARTS).to_csv(index=False)))
    arrays = {}
    for ending, part in (("", "train"), ("val", "valid"), ("test", "test")):
        rows = part == PARTS
        arrays |= {f"X{ending}": X[rows], f"y{ending}": KINDS[rows].astype(object)}
    savemat(tmp_path / "ex.mat", arrays)
    assert_three_sets(lc.load(tmp_path / "ex.mat"))


def test_files_with_no_header_may_name_or_leave_out_classes(read, tmp_path):
    rows = [
        f"{mass},{age},{row % 3}" for row, (mass, age) in enumerate(zip(MASS, AGE, strict=True))
    ]
    for first, classes in ((["30,2,oak,elm,ash"], "oak,ash"), ([], "0,2")):
        (tmp_path / "new.csv").write_text("\n".join(first + rows[30:]))
        data = read("\n".join(first + rows[:30]), test=tmp_path / "new.csv", classes=classes)
        assert data.y[data.is_test].tolist() == [0, 1] * 10


def test_a_test_file_is_matched_by_name_and_adds_no_feature(tmp_path):
    train, _, test = handed_out(tmp_path)
    TREES[40:].assign(soil="peat", remark="x").iloc[:, ::-1].to_csv(test, index=False)
    data = lc.load(train, test=test, classes="oak,ash")
    assert_array_equal(data.X[data.is_test], X[40:] * [1, 0, 0, 1])
    assert_array_equal(data.y[data.is_test], KINDS[40:] == "ash")
    assert "remark" in " ".join(data.notes)
    run = lc.train(data, validation_share=0.2, epochs=1)
    assert (run.data.is_validation.sum(), run.data.is_test.sum(), run.steps) == (6, 20, 24)


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (TREES.drop(columns="age"), "“age”"),
        (TREES.replace("oak", "elm"), "“elm”"),
        (TREES.drop(columns="label"), "linclass predict"),
        (TREES.assign(label="?"), "linclass predict"),
    ],
)
def test_a_test_file_that_does_not_fit_is_refused_with_the_reason(tmp_path, frame, words):
    train, _, test = handed_out(tmp_path)
    frame.to_csv(test, index=False)
    with pytest.raises(lc.LinclassError, match=f"test.csv.*{words}"):
        lc.load(train, test=test)
    if "predict" in words:  # Such a file in a folder is only pointed out.
        assert words in lc.load(tmp_path).notes[-1]


@pytest.mark.parametrize("options", [{"seed": 0}, {"seed": 1, "validation_share": 0.3}])
def test_gaps_get_the_mean_of_whichever_rows_are_drawn_for_training(tmp_path, options):
    run = lc.train(lc.Dataset.from_frame(GAPPY, missing="fill"), epochs=2, **options)
    numbers, training = GAPPY[["mass", "age"]], ~(run.data.is_test | run.data.is_validation)
    expected = SimpleImputer().fit(numbers[training]).transform(numbers)
    assert_allclose(run.data.X[:, [0, 3]], expected)
    assert_allclose(run.model.probabilities(GAPPY), run.model.probabilities(run.data.X))
    run.save(tmp_path / "a.linclass")
    again = lc.train(lc.open_run(tmp_path / "a.linclass").data, seed=5, epochs=1).data
    assert again.X[3, 3] == pytest.approx(GAPPY.age[~again.is_test].mean())


@pytest.mark.parametrize("missing", ["fill", "drop"])
def test_predict_treats_gaps_as_training_did_and_prints_the_scores(tmp_path, capsys, missing):
    train, _, test = handed_out(tmp_path, GAPPY)
    run = lc.train(lc.load(train, test=test, missing=missing), epochs=3)
    run.save(tmp_path / "a.linclass")
    assert main(["predict", str(tmp_path / "a.linclass"), str(test)]) == 0
    printed = capsys.readouterr()
    table = pd.read_csv(io.StringIO(printed.out)).dropna(subset="predicted")
    assert len(table) == (20 if missing == "fill" else 17)
    assert_allclose(table["p(oak)"], run.model.probabilities(run.data.X[run.data.is_test])[:, 1])
    assert f"{sum(table.label == table.predicted)} of {len(table)}" in printed.err
    scores = metrics.precision_recall_fscore_support(table.label, table.predicted, average=None)
    assert (
        "oak: precision {:.1%}, recall {:.1%}, F1 {:.1%}".format(*np.array(scores)[:3, 1])
        in printed.err
    )
    assert f"{metrics.roc_auc_score(table.label, table['p(oak)']):.3f}" in printed.err


def test_a_category_of_drawn_test_rows_alone_has_no_say(read):
    is_test = lc.train(read(TREES.to_csv(index=False)), epochs=1).data.is_test
    trees = TREES.assign(soil=np.where(is_test & (MASS > 20), "peat", TREES.soil))
    drawn, own = (
        lc.train(read(table.to_csv(index=False)), epochs=3)
        for table in (trees, trees.assign(is_test=1 * is_test))
    )
    assert set(drawn.data.feature_names) - set(own.data.feature_names) == {"soil=peat"}
    assert_allclose(drawn.model.scores(drawn.data.X), own.model.scores(own.data.X), atol=1e-12)

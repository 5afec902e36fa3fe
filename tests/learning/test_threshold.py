"""The threshold, and the figures that judge a classifier, against scikit-learn's."""

import csv
import io
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn import metrics

import linclass_gui as lc
from linclass_gui.analysis.diagnosis import BALANCE, THRESHOLD, diagnose
from linclass_gui.analysis.ranking import Ranking
from linclass_gui.base.progress import unwatched
from linclass_gui.cli import main
from linclass_gui.data import edits
from linclass_gui.files.view import View
from linclass_gui.teaching.lessons import page_text, read_lesson
from tests.learning.engines import printed_by

KINDS = [
    ("logistic", "score"),
    ("softmax", "score"),
    ("hinge", "distance"),
    ("softmax", "distance"),
    ("slope", "score"),
]


def trained(capsys, *words):
    assert main(["train", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(("rule", "confidence"), KINDS)
def test_a_threshold_changes_predictions_and_nothing_that_is_learnt(rule, confidence):
    options = {"rule": rule, "confidence": confidence, "epochs": 2}
    even = lc.train(lc.load("overlap"), **options)
    moved = lc.train(lc.load("overlap"), threshold=0.2, **options)
    X = even.data.X
    assert_array_equal(moved.model.weights, even.model.weights)
    assert_array_equal(moved.model.scores(X), even.model.scores(X))
    assert_array_equal(moved.model.probabilities(X), even.model.probabilities(X))
    assert_array_equal(moved.curve.table, even.curve.table)
    expected = even.model.probabilities(X)[:, 1] > 0.2
    assert (expected != even.model.predict(X)).any()
    assert_array_equal(moved.model.predict(X), expected)
    assert_array_equal(moved.model.deciding.scores(X).argmax(axis=1), expected)
    for step in range(1, 30):
        update = moved.update_at(step)
        chance = even.model_at(step - 1).probabilities(X[update.rows])[0, 1]
        assert update.predicted(confidence) == [chance > 0.2]


@pytest.mark.parametrize("source", [["rare"], ["rare", "--threshold", 0.05], ["iris"]], ids=str)
def test_json_gives_scikit_learns_figures(source, capsys, tmp_path):
    result = trained(capsys, *source, "--epochs", 1, "--save", tmp_path / "run.linclass")
    run = lc.open_run(tmp_path / "run.linclass")
    for name, rows in (("train", ~run.data.is_test), ("test", run.data.is_test)):
        y, scores = run.data.y[rows], run.data.X[rows] @ np.transpose(result["weights"])
        scores += result["bias"]
        is_pair = scores.shape[1] == 1
        guess = (expit(scores[:, 0]) > run.threshold).astype(int) if is_pair else scores.argmax(1)
        expected = metrics.precision_recall_fscore_support(
            y, guess, average=None, zero_division=np.nan
        )
        for key, values in zip(("precision", "recall", "f1"), expected, strict=False):
            assert_allclose(np.array(result[name][key], float), values)
        assert result[name]["confusion"] == metrics.confusion_matrix(y, guess).tolist()
        area = pytest.approx(metrics.roc_auc_score(y, scores[:, 0])) if is_pair else None
        assert result[name]["auc"] == area
        last = result["epochs"][-1]["accuracy" if name == "train" else "test_accuracy"]
        assert last == result[name]["accuracy"] == pytest.approx(metrics.accuracy_score(y, guess))


def test_figures_with_nothing_to_divide_by_are_null(capsys):
    assert set(trained(capsys, "blobs", "--test-share", 0, "--epochs", 1)["test"].values()) == {
        None
    }
    assert trained(capsys, "rare", "--size", 20)["test"]["auc"] is None


@pytest.mark.usefixtures("compiled")
def test_the_rare_set_misleads_until_the_threshold_is_lowered(capsys):
    even, low = trained(capsys, "rare"), trained(capsys, "rare", "--threshold", 0.05)
    for name in ("train", "test"):
        assert (even[name]["accuracy"], even[name]["recall"]) == (0.95, [1, 0])
        assert even[name]["precision"][1] is None
        assert low[name]["recall"][1] >= 0.75
    finding = diagnose(lc.train(lc.load("rare")))
    assert "never predicts “B”" in finding.text and finding.remedies == (BALANCE, THRESHOLD)
    assert diagnose(lc.train(lc.load("rare"), threshold=0.05)) is None


def test_the_curves_are_scikit_learns_with_ties():
    random = np.random.RandomState(0)
    y = random.randint(2, size=200)
    leads = (y + random.normal(size=200)).round(1)
    ranking = Ranking(np.sort(leads[y == 0]), np.sort(leads[y == 1]))
    false_positives, recall, _ = metrics.roc_curve(y, leads, drop_intermediate=False)
    assert_allclose(ranking.curve.false_positive_rate[::-1], false_positives)
    assert_allclose(ranking.curve.recall[::-1], recall)
    assert_allclose(ranking.curve.precision[:-1], metrics.precision_recall_curve(y, leads)[0][:-1])
    assert ranking.area == pytest.approx(metrics.roc_auc_score(y, leads))
    for cut in ranking.cutoffs:
        assert_array_equal(expit(leads) > ranking.threshold_for(cut), leads > cut)


@pytest.mark.parametrize("threshold", [0, 1, -0.1, 2, float("nan"), "high"])
def test_a_threshold_must_be_a_probability(threshold):
    with pytest.raises(lc.LinclassError, match="threshold"):
        lc.train(lc.load("blobs"), threshold=threshold)
    with pytest.raises(lc.LinclassError, match="threshold"):
        lc.Model([1, 2], 0, threshold=threshold)


def test_more_than_two_classes_are_refused(capsys, tmp_path):
    with pytest.raises(lc.LinclassError, match="two classes, not 3"):
        lc.train(lc.load("iris"), threshold=0.3)
    with pytest.raises(lc.LinclassError, match="two classes, not 3"):
        lc.Model(np.eye(3), np.zeros(3), threshold=0.3)
    assert main(["train", "iris", "--threshold", "0.3"]) == 2
    assert main(["render", "iris", "--view", "roc", "--out", str(tmp_path / "roc.png")]) == 2
    assert capsys.readouterr().err.count("two classes") == 2


@pytest.mark.parametrize(("rule", "confidence"), KINDS)
def test_the_script_and_predict_use_the_threshold(rule, confidence, capsys, tmp_path):
    saved, script, table = (tmp_path / name for name in ("run.linclass", "run.py", "new.csv"))
    options = "--rule", rule, "--confidence", confidence, "--threshold", 0.2, "--epochs", 2
    result = trained(capsys, "overlap", *options, "--save", saved, "--script", script)
    printed = printed_by(script)
    assert (printed["threshold"], printed["accuracy"]) == (0.2, result["train"]["accuracy"])
    np.savetxt(table, lc.load("overlap").X, delimiter=",", header="x1,x2", comments="")
    for more, threshold in (([], 0.2), (["--threshold", "0.7"], 0.7)):
        assert main(["predict", str(saved), str(table), *more]) == 0
        output = capsys.readouterr()
        assert f"above {threshold}" in output.err
        for row in csv.DictReader(io.StringIO(output.out)):
            assert row["predicted"] == ("B" if float(row["p(B)"]) > threshold else "A")


def test_a_lesson_page_keeps_the_threshold_while_it_applies(tmp_path):
    run, path = lc.train(lc.load("blobs"), threshold=0.2, epochs=1), tmp_path / "mine.toml"
    three = run.edited(table=edits.add_class(run.newest.table))
    for each, threshold in ((run, 0.2), (three, 0.5)):
        path.write_text(page_text(each, View()), encoding="utf-8")
        assert (
            read_lesson(path).pages[0].set_up(unwatched).experiment.run.model.threshold == threshold
        )

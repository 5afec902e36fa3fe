"""Validation rows are held out of training, scored as scikit-learn does, and choose the epoch."""

import json
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics

import linclass_gui as lc
from linclass_gui.analysis.diagnosis import diagnose
from linclass_gui.cli import main

POINTS = np.random.default_rng(0).normal(size=(100, 30))
NOISY = lc.Dataset.from_arrays(POINTS[:, 1:], POINTS[:, 0] + POINTS[:, 1] > 0)


@pytest.fixture
def overfit(compiled):
    return lc.train(NOISY, lr=0.01, validation_share=0.3, epochs=80)


def test_they_come_out_of_the_training_rows_and_leave_the_test_rows_alone():
    iris = lc.load("iris")
    plain, run = (lc.train(iris, epochs=1, validation_share=share) for share in (0, 0.25))
    assert_array_equal(run.data.is_test, plain.data.is_test)
    assert np.bincount(iris.y[run.data.is_validation]).tolist() == [10, 10, 10]
    assert not (run.data.is_validation & run.data.is_test).any() and run.steps == 90
    assert plain.table.validation_loss.isna().all()
    with pytest.raises(lc.LinclassError, match="no validation rows"):
        _ = plain.best_step


def test_the_overfitting_notice_names_the_epoch_of_its_figure(overfit):
    loss, epoch = re.search(r"to ([\d.]+) by epoch (\d+)\.$", diagnose(overfit).text).groups()
    X, y = (values[overfit.data.is_validation] for values in (NOISY.X, NOISY.y))
    model = overfit.model_at(overfit.step_after(int(epoch)))
    chances = 1 / (1 + np.exp(-model.scores(X)[:, -1]))
    assert float(loss) == pytest.approx(metrics.log_loss(y, chances), abs=0.01)


@pytest.mark.usefixtures("compiled")
def test_no_proof_is_drawn_among_more_features_than_the_plot_has():
    data = lc.Dataset.from_arrays(POINTS[:, 1:4], POINTS[:, 0] > 0)
    found = diagnose(lc.train(data, rule="perceptron"))
    assert "can separate" in found.text and "purple" not in found.text
    assert not found.joins and not len(found.rows)


def test_their_scores_and_the_best_step_agree_with_scikit_learn(overfit, tmp_path):
    X, y = (values[overfit.data.is_validation] for values in (NOISY.X, NOISY.y))
    models = [overfit.model_at(overfit.step_after(epoch)) for epoch in range(1, 81)]
    losses = [metrics.log_loss(y, model.probabilities(X)) for model in models]
    assert_allclose(overfit.table.validation_loss, losses)
    accuracies = [metrics.accuracy_score(y, model.predict(X)) for model in models]
    assert_allclose(overfit.table.validation_accuracy, accuracies)
    assert overfit.best_step == overfit.step_after(np.argmin(losses) + 1) < overfit.steps
    overfit.save(tmp_path / "a.linclass")
    assert lc.open_run(tmp_path / "a.linclass").table.equals(overfit.table)


def test_the_overfitting_notice_uses_them(overfit):
    found = diagnose(overfit)
    assert "validation loss" in found.text and found.remedies[0].action == "best epoch"


@pytest.mark.parametrize("options", [{"validation_share": 0.3}, {"hidden": 4}])
@pytest.mark.usefixtures("compiled")
def test_a_penalty_that_helps_on_held_out_rows_is_not_called_too_strong(options):
    found = diagnose(lc.train(NOISY, l1=0.06, lr=0.01, epochs=80, **options))
    assert not found or "too strong" not in found.text


def test_a_sweep_chooses_by_them():
    result = lc.compare(NOISY, {"l2": [0, 0.1, 3]}, validation_share=0.3, hide_test=True, epochs=3)
    for run, accuracy in zip(result.runs, result.table.validation_accuracy, strict=True):
        rows = run.data.is_validation
        assert accuracy == metrics.accuracy_score(NOISY.y[rows], run.model.predict(NOISY.X[rows]))
    assert result.table.test_accuracy.isna().all()


def test_hidden_test_scores_are_printed_nowhere(capsys):
    words = ["train", "iris", "--epochs", "2", "--validation-share", "0.25", "--hide-test"]
    main(words)
    heading, rest = capsys.readouterr().out.split("\n", 1)
    assert "30 validation rows" in heading and "Validation: " in rest and "test" not in rest.lower()
    main([*words, "--json"])
    values = json.loads(capsys.readouterr().out)
    assert np.sum(values["validation"]["confusion"]) == 30
    assert values["test"]["accuracy"] is values["epochs"][0]["test_loss"] is None

"""Test rows choose nothing: whatever they hold, the settings, weights and remedies are the same."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import linclass_gui as lc
from linclass_gui.analysis.diagnosis import diagnose
from linclass_gui.analysis.folds import deal_folds
from linclass_gui.core.examples import Examples


def with_other_test_rows(data):
    """The data with its split fixed, and a copy whose test rows have other values and labels."""
    data = replace(data.split(0.2, 0), own_test=True)
    random, X, y = np.random.default_rng(0), data.X.copy(), data.y.copy()
    size = X[data.is_test].shape
    X[data.is_test] = (
        random.integers(0, 256, size) if data.image_shape else random.normal(9, 99, size)
    )
    y[data.is_test] = random.integers(0, len(data.class_names), size[0])
    return data, replace(data, X=X, y=y)


OVERFIT = {"source": "moons", "size": 30, "noise": 0.9}


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (OVERFIT, {"expand": "poly9"}),
        ({"source": "xor"}, {"rule": "delta"}),
        ({"source": "xor"}, {"expand": "product"}),
        ({"source": "rings", "size": 80}, {"hidden": 1}),
        ({"source": "wine"}, {"rule": "logistic", "standardize": False, "epochs": 5}),
        ({"source": "digits"}, {"rule": "delta", "epochs": 1}),
    ],
)
@pytest.mark.usefixtures("compiled")
def test_no_setting_weight_or_remedy_depends_on_the_test_rows(source, options):
    first, second = (lc.train(data, **options) for data in with_other_test_rows(lc.load(**source)))
    assert first.settings == second.settings
    assert_array_equal(first.model.weights, second.model.weights)
    remedies = [found.remedies if found else () for found in map(diagnose, (first, second))]
    assert remedies[0] == remedies[1]
    assert source is not OVERFIT or "l2" in remedies[0][0].settings


def test_the_best_of_a_sweep_does_not_depend_on_them():
    first, second = (
        lc.compare(data, {"l2": [0, 0.1, 1]}, folds=3, epochs=3).table
        for data in with_other_test_rows(lc.load("overlap"))
    )
    assert_array_equal(first.validation_accuracy, second.validation_accuracy)


def table_with_gaps():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(90, 12)).round(3)).add_prefix("x")
    labels = np.where(frame.x0 + random.normal(size=90) > 0.7, "rare", "usual")
    return frame.mask(random.random(frame.shape) < 0.1).assign(town=["a", "b"] * 45, label=labels)


def choices_made_on(data):
    """Everything that is chosen in a week on evaluation."""
    options = {"validation_share": 0.3, "class_weight": "balanced", "epochs": 8}
    run = lc.train(data, **options)
    found, known = diagnose(run), ~run.data.is_test
    sweeps = (lc.compare(data, {"l1": [0, 0.1]}, folds=folds, **options) for folds in (None, 3))
    return (
        (run.data.feature_names, run.settings, run.best_step, found and found.remedies),
        (run.data.X[known].tolist(), run.data.is_validation[known].tolist()),
        (run.model.weights.tolist(), run.table.validation_loss.tolist()),
        [sweep.table.validation_accuracy.tolist() for sweep in sweeps],
    )


@pytest.mark.usefixtures("compiled")
def test_a_test_file_chooses_nothing_whatever_its_rows(tmp_path):
    frame, chosen = table_with_gaps(), []
    frame[:70].to_csv(tmp_path / "train.csv", index=False)
    for test in (frame[70:], frame[75:].assign(x0=99, x1=None, town="c", label="rare")):
        test.to_csv(tmp_path / "test.csv", index=False)
        chosen.append(choices_made_on(lc.load(tmp_path, missing="fill")))
    assert chosen[0] == chosen[1]


@pytest.mark.usefixtures("compiled")
def test_rows_that_are_drawn_later_fill_no_gap():
    frame = table_with_gaps()
    data = lc.Dataset.from_frame(frame, missing="fill")
    frame.loc[data.split(0.2, 0).is_test, ["x0", "x1"]] = 99, np.nan
    assert choices_made_on(data) == choices_made_on(lc.Dataset.from_frame(frame, missing="fill"))


def test_a_fold_is_filled_from_the_other_folds():
    frame = table_with_gaps()
    data = lc.Dataset.from_frame(frame, missing="fill")
    for fold in deal_folds(Examples.of(data.split(0.2, 0)), 3, 0):
        mean = frame.x0[~fold.whole.data.is_held_out].mean()
        for filled in (fold.whole.data, fold.rest.data):
            assert_allclose(filled.X[filled.gaps[:, 0], 0], mean)

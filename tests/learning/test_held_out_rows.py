"""Test rows choose nothing: whatever they hold, the settings, weights and remedies are the same."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import linclass_gui as lc
from linclass_gui.analysis.diagnosis import diagnose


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

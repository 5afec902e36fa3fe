"""The widest margin, against an exact support vector machine."""

import numpy as np
import pytest
from sklearn.svm import SVC

import linclass_gui as lc
from linclass_gui.analysis.margin import support, widest_margin
from linclass_gui.core.examples import Examples

pytestmark = pytest.mark.usefixtures("compiled")


def trained(data, **options):
    options |= {} if data.own_test else {"test_share": 0}
    return lc.train(data, **widest_margin(Examples.of(data)), **options)


@pytest.mark.parametrize("seed", range(8))
def test_on_blobs_it_nears_the_widest_margin(seed):
    run = trained(lc.load("blobs"), seed=seed)
    distances = run.model.distances(run.data.X)[:, 0]
    assert (distances * (2 * run.data.y - 1)).min() >= 0.96 * 0.5814
    assert set(support(run.learner, run.model)) == {8, 21}


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("fruit", {}),
        ("fruit-pair", {}),
        ("iris", {"classes": [1, 2], "features": [3, 4]}),
        ("wine", {"classes": [2, 3]}),
        ("penguins", {"classes": [1, 3]}),
    ],
)
def test_it_does_so_whatever_the_scale_of_the_points(source, options):
    run = trained(lc.load(source, **options))
    X, y = run.data.X, run.data.y
    std = X.std(axis=0) if run.settings.standardize else 1
    best = 1 / np.linalg.norm(SVC(kernel="linear", C=1e6).fit(X / std, y).coef_)
    margins = run.model.plane_scores(X)[:, 0] * (2 * y - 1)
    assert margins.min() / np.linalg.norm(run.model.weights * std) >= 0.85 * best

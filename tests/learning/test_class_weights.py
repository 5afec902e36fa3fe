"""Balanced class weights, against scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import log_loss
from sklearn.utils.class_weight import compute_sample_weight

import linclass_gui as lc
from linclass_gui.analysis.diagnosis import diagnose
from linclass_gui.files.script import export_script
from tests.learning.engines import by_both_engines, printed_by

PLAIN = {"order": "listed", "standardize": False, "test_share": 0, "class_weight": "balanced"}


def with_a_rare_class(classes=2):
    random = np.random.default_rng(0)
    y = random.permutation(np.repeat(range(classes), [190, 10, 40][:classes]))
    return lc.Dataset.from_arrays(random.normal(size=(len(y), 2)) + 0.5 * y[:, None], y)


@pytest.mark.parametrize(("rule", "loss"), [("logistic", "log_loss"), ("hinge", "hinge")])
def test_the_steps_are_scikit_learns(rule, loss, tmp_path):
    data = with_a_rare_class()
    run = lc.train(data, rule=rule, lr=0.01, epochs=3, **PLAIN)
    plain = {"shuffle": False, "learning_rate": "constant", "tol": None, "penalty": None}
    peer = SGDClassifier(loss, eta0=0.01, max_iter=3, class_weight="balanced", **plain)
    peer.fit(data.X, data.y)
    for end in by_both_engines(run.segment, run.steps):
        assert_allclose(end.parameters.flat(), np.append(peer.coef_, peer.intercept_))
    export_script(tmp_path / "a.py", run)
    printed = printed_by(tmp_path / "a.py")
    assert_allclose(printed["weights"], peer.coef_)


def test_the_loss_and_its_optimum_are_scikit_learns():
    data = with_a_rare_class(3)
    run = lc.train(data, l2=0.1, epochs=1, **PLAIN)
    weights = compute_sample_weight("balanced", data.y)
    expected = log_loss(data.y, run.model.probabilities(data.X), sample_weight=weights)
    assert run.loss_at(run.steps) == pytest.approx(expected)
    peer = LogisticRegression(C=1 / 24, class_weight="balanced", tol=1e-12).fit(data.X, data.y)
    assert_allclose(run.optimum().weights, peer.coef_, atol=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.usefixtures("compiled")
def test_they_are_offered_for_a_class_that_is_never_predicted(classes):
    run = lc.train(with_a_rare_class(classes), lr=0.01)
    assert 1 not in run.model.predict(run.data.X)
    assert {"class_weight": "balanced"} in [each.settings for each in diagnose(run).remedies]

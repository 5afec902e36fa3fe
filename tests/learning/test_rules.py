"""Each rule against an implementation that shares no code with ours."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import hinge_loss, log_loss

import linclass_gui as lc
from linclass_gui.base.settings import Settings
from linclass_gui.core.examples import Examples
from linclass_gui.core.learner import Learner
from linclass_gui.core.rules import RULES
from linclass_gui.runs.metrics import measure

PLAIN = {"order": "listed", "start": "zero", "standardize": False, "test_share": 0}
SKLEARN = {
    "perceptron": "perceptron",
    "hinge": "hinge",
    "delta": "squared_error",
    "logistic": "log_loss",
}


def points(classes, rows=50):
    random = np.random.default_rng(classes)
    y = np.arange(rows) % classes
    return random.normal(size=(classes, 5))[y] + random.normal(size=(rows, 5)), y


def naive_softmax(X, y, rate, l2, epochs, batch):
    W, b = np.zeros((y.max() + 1, X.shape[1])), np.zeros(y.max() + 1)
    for first in list(range(0, len(X), batch)) * epochs:
        x, labels = X[first : first + batch], y[first : first + batch]
        e = np.exp(x @ W.T + b)
        error = np.eye(len(b))[labels] - e / e.sum(axis=1, keepdims=True)
        W, b = (1 - rate * l2) * W + rate * error.T @ x / len(x), b + rate * error.mean(axis=0)
    return W, b


@pytest.mark.parametrize("l2", [0, 0.05])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("rule", SKLEARN)
def test_equals_scikit_learn(rule, classes, l2):
    X, y = points(classes)
    options = {"shuffle": False, "learning_rate": "constant", "tol": None, "max_iter": 5}
    oracle = SGDClassifier(SKLEARN[rule], eta0=0.02, alpha=l2, **options).fit(X, y)
    run = lc.train(lc.Dataset.from_arrays(X, y), rule=rule, lr=0.02, l2=l2, epochs=5, **PLAIN)
    assert_allclose(run.model.weights, oracle.coef_, atol=1e-9, rtol=0)
    assert_allclose(run.model.bias, oracle.intercept_, atol=1e-9, rtol=0)
    assert (run.model.predict(X) == oracle.predict(X)).all()


@pytest.mark.parametrize("batch", [1, 7, 500])
@pytest.mark.parametrize("l2", [0, 0.05])
@pytest.mark.parametrize("classes", [2, 4])
def test_softmax_equals_a_naive_loop(classes, l2, batch):
    X, y = points(classes)
    run = lc.train(
        lc.Dataset.from_arrays(X, y),
        rule="softmax",
        lr=0.1,
        l2=l2,
        epochs=4,
        batch_size=batch,
        **PLAIN,
    )
    weights, bias = naive_softmax(X, y, 0.1, l2, 4, batch)
    assert_allclose(run.model.weights, weights, atol=1e-9, rtol=0)
    assert_allclose(run.model.bias, bias, atol=1e-9, rtol=0)


@pytest.mark.parametrize("rule", RULES.values(), ids=str)
def test_the_error_is_minus_the_derivative_of_the_loss(rule):
    learner = Learner(Examples.of(lc.load("iris")), Settings(rule))
    scores, targets = np.array([[0.3, -1.7, 0.6]]), learner.class_targets[[1]]
    for plane, nudge in enumerate(np.eye(3) * 1e-6):
        high, low = (learner.output_losses(scores + way * nudge, targets).sum() for way in (1, -1))
        expected = (low - high) / 2e-6
        assert learner.errors(scores, targets)[0, plane] == pytest.approx(expected, abs=1e-7)


def test_mean_losses_equal_scikit_learns():
    X, y = points(2)
    data, rows = lc.Dataset.from_arrays(X, y), np.arange(len(y))
    for rule in ("logistic", "softmax"):
        run = lc.train(data, rule=rule, epochs=3, **PLAIN)
        expected = log_loss(y, run.model.probabilities(X))
        assert measure(run.learner, run.model, rows)[0] == pytest.approx(expected)
    run = lc.train(data, rule="hinge", epochs=3, **PLAIN)
    expected = hinge_loss(y, run.model.scores(X)[:, 1])
    assert measure(run.learner, run.model, rows)[0] == pytest.approx(expected)


def test_standardising_uses_the_training_rows_and_reports_in_the_datas_units():
    X, y = points(3)
    X = np.column_stack([X * [1, 10, 100, 1e-3, 5] + 40, np.full(len(X), 0.1)])
    run = lc.train(lc.Dataset.from_arrays(X, y), lr=0.1, epochs=3, order="listed")
    training = ~run.data.is_test
    Z = (X[:, :5] - X[training, :5].mean(axis=0)) / X[training, :5].std(axis=0)
    weights, bias = naive_softmax(Z[training], y[training], 0.1, 0, 3, 1)
    assert_allclose(run.model.scores(X), Z @ weights.T + bias, atol=1e-9)
    assert not run.model.weights[:, 5].any()

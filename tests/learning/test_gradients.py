"""Momentum, Adam, a step's gradient and the optimum, against scikit-learn and differences."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

import linclass_gui as lc
from linclass_gui.core.step import OPTIMIZERS, Optimizer
from linclass_gui.files.script import export_script
from linclass_gui.runs.metrics import measure
from tests.learning.engines import by_both_engines, printed_by

IRIS, OVERLAP = lc.load("iris"), lc.load("overlap", size=60)
PLAIN = {"order": "listed", "standardize": False, "test_share": 0}


def plain_loop(optimizer, mu, l2, steps):
    """Logistic regression on batches of 7, as PyTorch's manual writes each optimiser."""
    X, w, m, u = np.c_[OVERLAP.X, np.ones(60)], np.zeros(3), 0, 0
    for n in range(1, steps + 1):
        rows = slice((n - 1) % 9 * 7, ((n - 1) % 9 + 1) * 7)
        g = (1 / (1 + np.exp(-X[rows] @ w)) - OVERLAP.y[rows]) @ X[rows] / len(X[rows])
        g += l2 * w * [1, 1, 0]
        if optimizer == "momentum":
            w = w - 0.02 * (m := mu * m + g)
        else:
            m, u = mu * m + (1 - mu) * g, 0.999 * u + 0.001 * g * g
            w = w - 0.02 * m / (1 - mu**n) / (np.sqrt(u / (1 - 0.999**n)) + 1e-8)
    return w


@pytest.mark.parametrize(("mu", "l2"), [(0.9, 0), (0.5, 0.1)])
@pytest.mark.parametrize("optimizer", ["momentum", "adam"])
def test_an_optimiser_survives_a_rewind_an_edit_a_file_and_a_script(optimizer, mu, l2, tmp_path):
    options = {"rule": "logistic", "lr": 0.02, "start": "zero", "batch_size": 7, "epochs": 17}
    run = lc.train(OVERLAP, optimizer=optimizer, momentum=mu, l2=l2, **options, **PLAIN)
    edited = run.at(100).edited().at(153)
    edited.save(tmp_path / "a.linclass")
    opened = lc.open_run(tmp_path / "a.linclass")
    for step in (153, 131, 7):
        expected = plain_loop(optimizer, mu, l2, step)
        models = [each.model_at(step) for each in (run, edited, opened)]
        for model in (*models, *(end.parameters for end in by_both_engines(run.segment, step))):
            assert_allclose([*model.weights[0], *model.bias], expected, 1e-9)
    for each in (run, edited):
        export_script(tmp_path / "a.py", each)
        printed = printed_by(tmp_path / "a.py")
        assert_allclose(printed["weights"], run.model.weights)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("optimizer", ["momentum", "adam"])
def test_a_network_equals_scikit_learns(optimizer, tmp_path):
    """Its Adam puts the 1e-8 in a slightly different place."""
    run = lc.train(
        IRIS, hidden=(4, 3), optimizer=optimizer, lr=0.003, batch_size=10, epochs=3, **PLAIN
    )
    options = {"alpha": 0, "batch_size": 10, "shuffle": False, "nesterovs_momentum": False}
    solver = optimizer.replace("momentum", "sgd")
    peer = MLPClassifier((4, 3), "tanh", solver=solver, learning_rate_init=0.003, **options)
    peer.partial_fit(IRIS.X, IRIS.y, classes=[0, 1, 2])
    del peer._optimizer
    peer.coefs_ = [w.T.copy() for w, _ in run.model_at(0).all_layers]
    peer.intercepts_ = [b.copy() for _, b in run.model_at(0).all_layers]
    for _ in range(3):
        peer.partial_fit(IRIS.X, IRIS.y)
    for (w, _), expected in zip(run.model.all_layers, peer.coefs_, strict=True):
        assert_allclose(w, expected.T, atol=1e-10 if optimizer == "momentum" else 1e-3)
    run.at(20).save(tmp_path / "a.linclass")
    assert_array_equal(
        lc.open_run(tmp_path / "a.linclass").model_at(44).weights, run.model_at(44).weights
    )


def test_typed_weights_clear_the_state():
    run = lc.train(OVERLAP, rule="logistic", optimizer="adam", epochs=1, **PLAIN)
    update = run.edited(model=run.model).at(61).update_at(61)
    assert_allclose(np.abs(update.after.flat() - update.before.flat()), run.settings.lr, 1e-4)


def by_sign(w, downhill, state, rate, l2, mu, count, *, decay):
    return w + rate * (1 + decay) * np.sign(downhill), state


def test_a_new_optimiser_needs_only_its_entry(monkeypatch, tmp_path):
    monkeypatch.setitem(OPTIMIZERS, "sign", Optimizer("Sign", by_sign, settings=("decay",)))
    run = lc.train(IRIS, hidden=2, optimizer="sign", lr=0.25, decay=1, epochs=1, **PLAIN)
    assert_allclose(np.abs(run.model_at(1).weights - run.model_at(0).weights), 0.5)
    assert "sign(" in str(run.explain(1))
    export_script(tmp_path / "a.py", run)
    printed = printed_by(tmp_path / "a.py")
    assert_allclose(printed["weights"], run.model.weights)
    with pytest.raises(lc.LinclassError, match="“momentum” cannot apply"):
        lc.train(IRIS, optimizer="sign", momentum=0.5)


def test_a_steps_gradient_is_the_slope_of_its_loss_and_penalty():
    run = lc.train(IRIS, hidden=3, batch_size=150, l2=0.2, epochs=2, **PLAIN)
    gradient, model, rows = run.gradient(2), run.model_at(1), np.arange(150)

    def loss(layer, part, change):
        layers = [[w.copy(), b.copy()] for w, b in model.all_layers]
        layers[layer][part].flat[1] += change
        penalty = 0.1 * sum(np.sum(w**2) for w, _ in layers)
        return measure(run.learner, model.with_layers(layers), rows)[0] + penalty

    for layer, values in enumerate([*gradient["layers"], gradient]):
        for part, name in enumerate(("weights", "bias")):
            slope = (loss(layer, part, 1e-6) - loss(layer, part, -1e-6)) / 2e-6
            assert values[name].flat[1] == pytest.approx(slope, abs=1e-8)


@pytest.mark.parametrize(
    ("options", "peer"),
    [
        ({"rule": "logistic"}, LogisticRegression(C=np.inf, tol=1e-12)),
        ({"rule": "logistic", "l2": 0.1}, LogisticRegression(C=1 / 6, tol=1e-12)),
        (
            {"rule": "logistic", "l2": 0.2, "batch_size": 2, "reduction": "sum"},
            LogisticRegression(C=1 / 6, tol=1e-12),
        ),
        (
            {"rule": "logistic", "bias": False},
            LogisticRegression(C=np.inf, tol=1e-12, fit_intercept=False),
        ),
        ({"rule": "delta", "targets": (0, 1)}, LinearRegression()),
        ({"rule": "hinge", "l2": 0.1}, SVC(kernel="linear", C=1 / 6, tol=1e-10)),
    ],
)
@pytest.mark.filterwarnings("ignore:Setting penalty=None")
def test_the_optimum_is_scikit_learns(options, peer):
    best = lc.train(OVERLAP, epochs=1, **options, **PLAIN).optimum()
    peer.fit(OVERLAP.X, OVERLAP.y)
    assert_allclose(
        np.append(best.weights, best.bias), np.append(peer.coef_, peer.intercept_), atol=2e-4
    )


@pytest.mark.parametrize("rule", ["softmax", "multiclass-hinge"])
def test_no_nearby_model_beats_the_optimum_with_both_penalties(rule):
    run = lc.train(IRIS, rule=rule, l1=0.02, l2=0.01, epochs=1, **PLAIN)
    best, random = run.optimum(), np.random.default_rng(0)

    def objective(size):
        w, b = (each + size * random.normal(size=each.shape) for each in best.all_layers[0])
        loss = measure(run.learner, lc.Model(w, b), np.arange(150))[0]
        return loss + 0.005 * np.sum(w**2) + 0.02 * np.abs(w).sum()

    assert objective(0) <= min(objective(1e-3) for _ in range(200)) and (best.weights == 0).any()


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("blobs", {"rule": "logistic"}, "grow for ever. An L2"),
        ("iris", {"rule": "softmax"}, "grow for ever"),
        ("blobs", {"rule": "perceptron"}, "no one optimum"),
        ("xor", {"hidden": 2}, "many valleys"),
        ("blobs", {"rule": "sigmoid-squared"}, "convex"),
    ],
)
def test_where_there_is_no_optimum_it_says_why(source, options, words):
    with pytest.raises(lc.LinclassError, match=words):
        lc.train(lc.load(source), epochs=1, **options).optimum()

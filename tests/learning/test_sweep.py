from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import linclass_gui as lc
from linclass_gui.analysis import plan as planning
from linclass_gui.analysis import sweep as sweeping
from linclass_gui.analysis.sweep import Plan, Sweep, sweep
from linclass_gui.base.progress import CancelledError
from linclass_gui.core.examples import Examples

IRIS = lc.load("iris")
MINE = lc.Rule("mine", error=lambda score, target: target - np.tanh(score), lr=0.03)


def plan_of(vary, data=IRIS, repeats=1, folds=0, **settings):
    return Plan(Examples.of(data), data.suggested.changed(**settings), vary, repeats, folds)


@pytest.fixture(params=[1, 3], ids=["one thread", "three threads"])
def threads(request, monkeypatch):
    monkeypatch.setattr(sweeping, "THREADED_WORK", 0)
    monkeypatch.setattr(sweeping, "core_count", lambda: request.param)


def test_each_run_is_the_one_trained_alone_in_the_promised_order(threads):
    vary = {"batch_size": [1, 7], "rule": ["perceptron", "hinge", "delta", "logistic", "softmax"]}
    shared = {"epochs": 2, "start": "random"}
    comparison = lc.compare(IRIS, vary=vary, repeats=2, seed=4, **shared)
    names = [(size, rule, seed) for size in (1, 7) for rule in vary["rule"] for seed in (4, 5)]
    table = comparison.table
    assert list(table) == [*vary, "seed", "loss", "accuracy", "test_accuracy", "diverged"]
    assert list(zip(table.batch_size, table.rule, table.seed, strict=True)) == names
    for run, (size, rule, seed) in zip(comparison.runs, names, strict=True):
        alone = lc.train(IRIS, batch_size=size, rule=rule, seed=seed, split_seed=4, **shared)
        assert (run.settings, run.steps) == (alone.settings, alone.steps)
        assert_array_equal(run.data.is_test, IRIS.split(0.2, 4).is_test)
        assert_allclose(run.model.weights, alone.model.weights, atol=1e-9)


def test_a_few_runs_have_the_very_bits_of_training_alone():
    rules = ["perceptron", MINE]
    comparison = lc.compare(IRIS, vary={"rule": rules}, epochs=2, standardize=False)
    assert comparison.table.rule.tolist() == ["perceptron", "mine"]
    assert comparison.table.loss.isna().tolist() == [False, True]
    for run, rule in zip(comparison.runs, rules, strict=True):
        alone = lc.train(IRIS, rule=rule, epochs=2, standardize=False)
        assert_array_equal(run.model.weights, alone.model.weights)
        assert_array_equal(run.curve.table, alone.curve.table)


def test_a_rule_brings_its_rate_unless_one_is_named():
    def rates(**options):
        runs = lc.compare(IRIS, vary={"rule": ["delta", MINE]}, epochs=1, **options).runs
        return [run.settings.lr for run in runs]

    assert rates() == [0.01, 0.03]
    assert rates(lr=0.02) == [0.02, 0.02]


def test_only_the_test_share_changes_the_split():
    first, second = lc.compare(IRIS, vary={"seed": [1, 2]}, epochs=1).runs
    assert_array_equal(first.data.is_test, second.data.is_test)
    shares = lc.compare(IRIS, vary={"test_share": [0, 0.5]}, epochs=1)
    assert [run.data.is_test.sum() for run in shares.runs] == [0, 75]
    assert shares.table.test_accuracy.isna().tolist() == [True, False]


def test_folds_agree_with_scikit_learn_and_never_see_the_test_rows(threads):
    data = lc.load("overlap", size=103)
    settings = {"rule": "logistic", "order": "listed", "start": "zero", "standardize": True}
    result = sweep(plan_of({"lr": (0.01, 0.3)}, data, folds=4, **settings))
    is_test, held_back = data.split(*data.suggested.split).is_test, []
    for run, row in zip(result.runs, result.rows, strict=True):
        assert_array_equal(run.data.X[run.data.is_test], data.X[is_test])
        trained = (data.X[:, None] == run.data.X[~run.data.is_test]).all(axis=2).any(axis=1)
        held_back.append(~trained & ~is_test)
        options = {"learning_rate": "constant", "penalty": None, "tol": None, "shuffle": False}
        learner = SGDClassifier("log_loss", eta0=row["lr"], max_iter=run.epochs, **options)
        peer = make_pipeline(StandardScaler(), learner).fit(data.X[trained], data.y[trained])
        parts = {
            "accuracy": trained,
            "test_accuracy": is_test,
            "validation_accuracy": held_back[-1],
        }
        for name, rows in parts.items():
            assert row[name] == pytest.approx(peer.score(data.X[rows], data.y[rows]))
        loss = log_loss(data.y[trained], peer.predict_proba(data.X[trained]))
        assert row["loss"] == pytest.approx(loss)
    assert [row["fold"] for row in result.rows] == [0, 1, 2, 3] * 2
    assert_array_equal(held_back[:4], held_back[4:])
    assert_array_equal(np.sum(held_back[:4], axis=0), ~is_test)
    assert np.ptp([np.bincount(data.y[rows]) for rows in held_back], axis=0).max() <= 1


def test_folds_keep_to_the_chosen_features_and_classes():
    examples = Examples(replace(IRIS, switched_off=frozenset({0})), (2, 3))
    for run in sweep(Plan(examples, IRIS.suggested, {}, folds=4)).runs:
        assert run.examples.training_counts.tolist() == [30, 30]
        assert run.data.X.shape == (80, 2)


def test_the_best_is_by_validation_among_values_that_never_diverged():
    plan = plan_of({"lr": (0.1, 0.2, 0.3)}, folds=2)
    scores = [(0.5, 1), (0.5, 1), (0.6, 0), (0.8, 0), (1, 1), (None, None)]
    rows = [{"validation_accuracy": first, "test_accuracy": second} for first, second in scores]
    assert Sweep(plan, (), rows).best == (1,)
    repeated = sweep(plan_of({"lr": (0.1, 0.2), "l2": (0, 0.1, 0.2)}, repeats=4, epochs=1))
    assert repeated.best is None
    assert repeated.scores("loss").shape == (2, 3, 4)
    assert repeated.scores("loss")[1, 0, 2] == repeated.rows[14]["loss"]
    assert np.isnan(repeated.scores("validation_accuracy")).all()


@pytest.mark.parametrize("options", [{"repeats": 1}, {"repeats": 3}, {"folds": 3}])
def test_every_run_saves_and_rewinds_even_if_it_diverged(options, tmp_path):
    comparison = lc.compare(IRIS, vary={"lr": [0.01, 5, 1e300]}, rule="delta", epochs=2, **options)
    for run, row in zip(comparison.runs, comparison._sweep.rows, strict=True):
        assert row["diverged"] == (row["lr"] > 1) == (row["accuracy"] is None)
        if row["diverged"]:
            with pytest.raises(lc.LinclassError, match=f"diverged at step {run.steps + 1}:"):
                lc.train(run.data, **vars(run.settings))
        run.save(tmp_path / "a.linclass")
        again = lc.open_run(tmp_path / "a.linclass")
        assert_array_equal(again.curve.table, run.curve.table)
        for step in (run.steps, run.steps // 2):
            assert_array_equal(again.model_at(step).weights, run.model_at(step).weights)


@pytest.mark.parametrize("rule", ["softmax", MINE])
def test_a_cancel_stops_even_one_long_run(rule, threads):
    shares = []

    def progress(share):
        shares.append(share)
        if share > 0:
            raise CancelledError

    with pytest.raises(CancelledError):
        sweep(plan_of({"rule": (rule,)}, epochs=1_000_000), progress)
    assert shares[-1] < 0.5


def test_a_faulty_rule_is_an_error_and_not_a_row():
    with pytest.raises(lc.LinclassError, match="“broken” raised ZeroDivisionError"):
        lc.compare(IRIS, vary={"rule": ["hinge", lc.Rule("broken", lambda *_: 1 / 0)]}, epochs=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Name a setting"),
        ({"vary": ["lr"]}, "like this"),
        ({"vary": {"rate": [1]}}, "no setting “rate”"),
        ({"vary": {"lr": 0.1}}, "a list of values"),
        ({"vary": {"lr": np.array(0.1)}}, "a list of values"),
        ({"vary": {"lr": []}}, "a list of values"),
        ({"vary": {"rule": "hinge"}}, "a list of values"),
        ({"vary": {"lr": [0.1, -1]}}, "learning rate"),
        ({"vary": {"lr": [0.1, None]}}, "learning rate"),
        ({"vary": {"lr": [1, 1.0]}}, "the same"),
        ({"vary": {"lr": [1, 2]}, "lr": 3}, "both varied"),
        ({"vary": {"rule": ["hinge", "svm"]}}, "no rule “svm”"),
        ({"vary": {"rule": ["hinge", "slope"]}}, "slope"),
        ({"vary": {"seed": range(10**12)}}, "1,000 runs"),
        ({"vary": {"lr": [1, 2]}, "repeats": 501}, "1,002 runs"),
        ({"repeats": 2, "folds": 2}, "not both"),
        ({"repeats": 0}, "repeats"),
        ({"repeats": 2, "seed": 2**31 - 1}, "seed"),
        ({"repeats": 2, "speed": 1}, "no setting “speed”"),
        ({"folds": 1}, "folds"),
        ({"folds": 41}, "only 40 training rows"),
        ({"folds": 6, "vary": {"test_share": [0.9, 0.1]}}, "at most 5 folds"),
    ],
)
def test_a_bad_plan_is_refused_before_any_training(options, message, monkeypatch):
    monkeypatch.setattr("linclass_gui.api.comparison.sweep", lambda _: 1 / 0)
    with pytest.raises(lc.LinclassError, match=message):
        lc.compare(IRIS, **options)


def test_a_plan_must_fit_in_memory(monkeypatch):
    monkeypatch.setattr(planning, "memory_size", lambda: 20 * 2**20)
    digits = lc.load("digits")
    assert plan_of({}, digits, folds=5).count == 5
    for options in ({"folds": 100}, {"repeats": 1000}):
        with pytest.raises(lc.LinclassError, match="room for 10 MB"):
            plan_of({}, digits, **options)

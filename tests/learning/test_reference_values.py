"""Figures published with the fruit example, or worked out on paper."""

import numpy as np
import pytest
from pytest import approx

import linclass_gui as lc


def m_of(model):
    return -model.weights[0, 0] / model.weights[0, 1]


def accuracy(run, test=False):
    rows = run.data.is_test == test
    return np.mean(run.model.predict(run.data.X[rows]) == run.data.y[rows])


def test_fruit_slope_after_each_epoch():
    run = lc.train(lc.load("fruit"))
    expected = [
        1.2536066102045933,
        1.8075767180873854,
        2.214795652040682,
        2.5141389880987077,
        2.7341838469475963,
    ]
    assert [m_of(run.model_at(6 * epoch)) for epoch in range(1, 6)] == approx(expected, rel=1e-13)
    assert run.model.predict(run.data.X[run.data.is_test]).tolist() == [0, 0, 0, 1, 1, 1]


def test_at_rate_one_each_fruit_wipes_out_the_last():
    run = lc.train(lc.load("fruit-pair"), lr=1, epochs=1, target_offsets=[1, -2])
    assert [m_of(run.model_at(step)) for step in range(3)] == approx([0.5, 0.857143, 5], abs=1e-6)
    assert "prediction = 0.5 × 10.5 = 5.25" in str(run.explain(1))
    assert "error = 9 − 5.25 = 3.75" in str(run.explain(1))
    assert "error = 15 − 2.57143 ≈ 12.42857" in str(run.explain(2))


def test_at_half_rate_the_apple_is_remembered():
    run = lc.train(lc.load("fruit-pair"), lr=0.5, epochs=1)
    assert [m_of(run.model_at(step)) for step in (1, 2)] == approx([0.630952, 3.148810], abs=1e-6)


def test_miles_finds_the_conversion():
    assert m_of(lc.train(lc.load("miles")).model) == approx(0.62137, abs=5e-6)


def test_the_slope_is_negated_when_the_lower_class_is_the_second():
    data = lc.Dataset.from_arrays([[10, 8], [3, 17]], ["zapple", "banana"])
    model = lc.train(data, rule="slope", lr=0.1, test_share=0).model
    assert model.weights[0, 1] == -1
    assert model.predict(data.X).tolist() == [1, 0]


def test_the_slope_rule_skips_x_of_zero():
    data = lc.Dataset.from_arrays([[0, 5], [2, 4]], [0, 0])
    run = lc.train(data, rule="slope", lr=0.5, epochs=1, order="listed", test_share=0)
    assert [m_of(run.model_at(step)) for step in (1, 2)] == [0.5, 1.25]
    assert "skipped" in str(run.explain(1))


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([2.1, 1.2, -1.5], [0.6974, 0.2835, 0.0191]),
        ([1000, 999, 998], [0.6652, 0.2447, 0.0900]),
        ([-1000, -1001, -1002], [0.6652, 0.2447, 0.0900]),
    ],
)
def test_softmax(scores, expected):
    assert lc.softmax(scores) == approx(expected, abs=5e-5)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.usefixtures("compiled")
def test_iris_accuracy(seed):
    petals = lc.train(lc.load("iris", features=["petal length", "petal width"]), seed=seed)
    assert (~petals.data.is_test).sum() == 120
    assert 0.94 <= round(accuracy(petals), 2) <= 0.98
    assert accuracy(lc.train(lc.load("iris"), seed=seed)) >= 0.95


@pytest.mark.usefixtures("compiled")
def test_distance_wrecks_softmax_but_not_logistic():
    petals = lc.load("iris", features=[3, 4])
    assert accuracy(lc.train(petals, confidence="distance")) < 0.7
    assert accuracy(lc.train(petals, rule="logistic", confidence="distance")) > 0.85


def test_clouds_end_perfect():
    run = lc.train(lc.load("clouds"))
    assert (run.settings.rule, run.model.confidence) == ("logistic", "distance")
    assert accuracy(run) == accuracy(run, test=True) == 1


@pytest.mark.parametrize("rule", ["perceptron", "hinge", "delta", "logistic", "softmax"])
@pytest.mark.parametrize("name", ["fruit", "wine", "penguins", "blobs", "clouds"])
@pytest.mark.usefixtures("compiled")
def test_a_chosen_rule_brings_a_rate_that_learns(name, rule):
    assert accuracy(lc.train(lc.load(name), rule=rule)) >= 0.95

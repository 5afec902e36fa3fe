"""A run on decimal numbers takes the steps that exact arithmetic takes."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import linclass_gui as lc
from linclass_gui.core.examples import Examples
from linclass_gui.runs.preparing import prepare
from tests.learning.engines import by_both_engines

ON_PAPER = {"order": "listed", "standardize": False, "start": "zero", "test_share": 0}


def in_fractions(tenths, y, rule, rate, batch_size, epochs):
    """Each plane's weights with its bias last, and the classes that they predict."""
    X = np.array([[Fraction(int(value), 10) for value in (*row, 10)] for row in tenths])
    own = np.array([1] if max(y) == 1 else range(max(y) + 1))
    w = np.full((len(own), X.shape[1]), Fraction(0))
    for first in epochs * list(range(0, len(y), batch_size)):
        x, labels = X[first : first + batch_size], y[first : first + batch_size]
        target = np.where(labels[:, None] == own, 1, -1).astype(object)
        error = target * (target * (x @ w.T) <= int(rule == "hinge"))
        w = w + Fraction(rate) * (error.T @ x) / len(x)
    scores = [[0, *row] if len(own) == 1 else list(row) for row in X @ w.T]
    return w.astype(float), [row.index(max(row)) for row in scores]


def assert_exact(seed, rule, rate, classes, batch_size, epochs):
    random = np.random.RandomState(seed)
    tenths = random.choice([-10, -3, -2, -1, 0, 0, 1, 2, 3, 7, 10, 20], (7, 2))
    y = np.arange(7) % classes
    expected, predicted = in_fractions(tenths, y, rule, rate, batch_size, epochs)
    options = {"rule": rule, "lr": float(rate), "batch_size": batch_size, "epochs": epochs}
    run = prepare(Examples.of(lc.Dataset.from_arrays(tenths / 10, y)), options | ON_PAPER)
    for end in by_both_engines(run.segment, run.planned_steps):
        model = run.segment.model_at(end)
        assert_allclose(np.column_stack([model.weights, model.bias]), expected, rtol=1e-9, atol=0)
        assert model.predict(tenths / 10).tolist() == predicted


@pytest.mark.parametrize("rule", ["perceptron", "hinge"])
@given(
    st.integers(0, 10**6),
    st.sampled_from(["0.1", "0.05", "0.2", "0.3", "0.7", "1"]),
    st.integers(2, 3),
    st.sampled_from([1, 1, 3]),
)
def test_both_engines_take_the_steps_of_exact_fractions(rule, seed, rate, classes, batch_size):
    assert_exact(seed, rule, rate, classes, batch_size, epochs=15)


@pytest.mark.parametrize("rule", ["perceptron", "hinge"])
def test_rounding_does_not_build_up_over_a_long_run(rule):
    assert_exact(5, rule, "0.1", 2, 1, epochs=1500)


@pytest.mark.parametrize("rate", [0.05, 0.1, 0.2, 0.3])
def test_and_ends_where_it_does_by_hand(rate):
    model = lc.train(lc.load("and"), lr=rate).model
    assert_allclose([*model.weights[0], *model.bias], np.array([3, 2, -4]) * rate)


def test_no_worked_step_shows_rounding_error():
    run = lc.train(lc.load("and"), lr=0.1)
    for step in range(1, 41):
        text = str(run.explain(step))
        assert not any(dust in text for dust in ("0000000", "9999999", "e−1")), text
    assert run.update_at(15).scores == 0 and run.update_at(15).mistakes("score") == 1


def test_a_prediction_at_a_tie_is_the_first_class():
    assert_array_equal(lc.Model([0.1, 0.2], -0.3).predict([[1, 1]]), [0])
    assert_array_equal(lc.Model([[0.3, 0], [0.1, 0.2]], [0, 0]).predict([[1, 1]]), [0])


def test_a_small_score_is_no_tie():
    assert_array_equal(lc.Model([1e-30, 1], 0).predict([[1, 0], [0, 1e-200]]), [1, 1])


def test_a_relu_whose_sum_is_0_on_paper_passes_no_error_back():
    data = lc.Dataset.from_arrays([[1, 1], [0, 0]], [1, 0])
    run = prepare(Examples.of(data), {"hidden": 1, "activation": "relu"} | ON_PAPER)
    layers = [(np.array([[0.1, 0.2]]), np.array([-0.3])), (np.array([[1.0]]), np.zeros(1))]
    for end in by_both_engines(run.edited(model=run.model.with_layers(layers)).segment, 1):
        assert_array_equal(end.parameters.hidden[0].weights, [[0.1, 0.2]])


@pytest.mark.parametrize("offset", [1e6, 1e9, 1e12])
def test_points_far_from_the_origin_are_not_taken_for_ties(offset):
    near = lc.load("iris")
    far = lc.Dataset.from_arrays(near.X + offset, near.y)
    runs = [lc.train(data, start="zero", epochs=1).at(100).edited().at(360) for data in (near, far)]
    assert np.mean(runs[0].model.predict(near.X) == runs[1].model.predict(far.X)) > 0.98
    assert_array_equal(lc.Model([1], -offset).predict([[offset + 1], [offset]]), [1, 0])

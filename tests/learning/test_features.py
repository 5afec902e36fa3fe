"""Extra features, against scikit-learn and against columns written out by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.preprocessing import PolynomialFeatures

import linclass_gui as lc
from linclass_gui.analysis.slices import Slice
from linclass_gui.core.geometry import Box
from linclass_gui.core.layers import Layer

IRIS = lc.load("iris", features=[1, 2, 3])


def training_accuracy(run):
    rows = ~run.data.is_test
    return np.mean(run.model.predict(run.data.X[rows]) == run.data.y[rows])


@pytest.mark.parametrize("degree", [2, 3, 9])
def test_a_polynomial_has_the_terms_of_scikit_learn_in_its_order(degree):
    model = lc.train(IRIS, expand=f"poly{degree}", epochs=1).model
    expected = PolynomialFeatures(degree, include_bias=False).fit_transform(IRIS.X)
    assert_allclose(model.transform(IRIS.X), expected, rtol=1e-13)


def test_terms_come_in_the_order_named_and_only_once():
    model = lc.train(IRIS, expand=["sines", "product", "radius", "poly2"], epochs=1).model
    a, b, c = IRIS.X.T
    sines, products = np.sin([a, b, c]), [a * b, a * c, b * c]
    expected = [a, b, c, *sines, *products, a * a + b * b + c * c, a * a, b * b, c * c]
    assert_allclose(model.transform(IRIS.X), np.transpose(expected))
    assert_allclose(model.scores(IRIS.X), np.transpose(expected) @ model.weights.T + model.bias)


def test_long_products_are_right_when_shorter_ones_come_in_another_order():
    flat = lc.load("iris", features=[2, 3])
    model = lc.train(flat, expand=["product", "radius", "squares", "poly3"], epochs=1).model
    a, b = flat.X.T
    expected = [a, b, a * b, a * a + b * b, a**2, b**2, a**3, a**2 * b, a * b**2, b**3]
    assert_allclose(model.transform(flat.X), np.transpose(expected), rtol=1e-13)


def test_it_trains_as_a_table_with_those_columns_would():
    xor = lc.load("xor")
    wider = lc.Dataset.from_arrays(np.column_stack([xor.X, xor.X.prod(axis=1)]), xor.y)
    options = {"rule": "hinge", "lr": 0.05, "epochs": 3, "start": "random", "standardize": True}
    ours, plain = lc.train(xor, expand="product", **options), lc.train(wider, **options)
    assert_array_equal(ours.model.weights, plain.model.weights)
    assert "x₃ = " in str(ours.explain(1))


def test_a_linear_model_transforms_nothing():
    model = lc.train(IRIS, epochs=1).model
    assert_array_equal(model.transform(IRIS.X), IRIS.X)
    assert model.layers == []


@pytest.mark.parametrize(
    ("source", "options", "least"),
    [
        ("xor", {"expand": "product"}, 1),
        ("rings", {"expand": "radius"}, 1),
        ("xor", {"hidden": 4}, 1),
        ("rings", {"hidden": 4}, 1),
        ("spirals", {"hidden": 16}, 0.97),
        ("moons", {"expand": "poly3"}, 1),
        ("and", {}, 1),
        ("or", {}, 1),
    ],
)
@pytest.mark.usefixtures("compiled")
def test_the_settings_that_come_with_a_shape_are_enough(source, options, least):
    assert training_accuracy(lc.train(lc.load(source), **options)) >= least


def test_named_settings_win_over_those_that_a_shape_brings():
    named = {"rule": "perceptron", "lr": 0.3, "epochs": 2, "standardize": False}
    settings = lc.train(lc.load("xor"), hidden=2, expand="sines", **named).settings
    assert {name: vars(settings)[name] for name in named} == named


@pytest.mark.parametrize("typed", ["8,8", "8, 8", "8x8", "8+8", [8, 8], np.array([8, 8])])
def test_layers_as_people_write_them(typed):
    assert lc.train(lc.load("and"), hidden=typed, epochs=1).settings.hidden == (8, 8)


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("wine", {"expand": "poly9"}, "limit of 500 terms"),
        ("xor", {"expand": "cubes"}, "no extra feature “cubes”"),
        ("digits", {"expand": "squares"}, "for tables"),
        ("xor", {"hidden": 257}, "from 1 to 256"),
        ("xor", {"hidden": 2.5}, "whole number"),
        ("xor", {"hidden": "four"}, "whole number"),
        ("xor", {"hidden": "2,2,2,2"}, "up to 3 hidden layers"),
        ("xor", {"hidden": 2, "activation": "step"}, "no activation"),
        ("fruit", {"hidden": 2, "rule": "slope"}, "slope rule takes no"),
    ],
)
def test_what_is_past_a_limit_is_refused(source, options, words):
    with pytest.raises(lc.LinclassError, match=words):
        lc.train(lc.load(source), **options)


def test_terms_too_large_to_hold_are_refused():
    data = lc.Dataset.from_arrays([[1e20, 1], [1, 2]], [0, 1])
    with pytest.raises(lc.LinclassError, match="lower degree"):
        lc.train(data, expand="poly9")


def test_the_traced_boundary_of_a_radius_is_the_circle():
    like = lc.train(lc.load("rings"), expand="radius", epochs=1).model
    circle = lc.Model([0, 0, 1], -9, feature_map=like.feature_map)
    (path,) = Slice(circle).boundaries((Box(-5, 5, -4, 6), 120, 80))
    assert_allclose(np.hypot(*path.T), 3, atol=0.002)


def test_between_many_classes_a_curve_runs_only_where_the_best_two_tie():
    model = lc.train(lc.load("clouds"), expand="poly2", epochs=5).model
    points = np.vstack(Slice(model).boundaries((Box(-5, 5, -5, 5), 120, 120)))
    second, best = np.sort(model.scores(points), axis=1)[:, -2:].T
    assert len(points) > 200
    assert np.percentile(best - second, 98) < 0.02


def test_a_boundary_is_drawn_at_the_edge_of_a_tie():
    """Where its one ReLU unit is off, this network scores exactly 0, and the first class wins."""
    like = lc.train(lc.load("xor"), hidden=1, activation="relu", epochs=1).model
    model = like.with_layers(
        [Layer(np.array([[1.0, 0]]), np.zeros(1)), Layer(np.eye(1), np.zeros(1))]
    )
    (path,) = Slice(model).boundaries((Box(-5, 5, -5, 5), 100, 100))
    assert_allclose(path[:, 0], 0, atol=0.1)


def test_one_hidden_unit_draws_a_straight_line_right_to_the_edge():
    like = lc.train(lc.load("xor"), hidden=1, epochs=1).model
    unit = Layer(np.array([[0.02, 0.01]]), np.zeros(1))
    model = like.with_layers([unit, Layer(np.eye(1), np.zeros(1))])
    (path,) = Slice(model).boundaries((Box(-5, 5, -5, 5), 17, 13))
    assert_allclose(path @ [2, 1], 0, atol=1e-3)
    assert sorted(path[[0, -1], 1]) == [-5, 5]

"""The map of the loss, against formulas written out here."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import linclass_gui as lc
from linclass_gui.analysis.landscape import Landscape
from linclass_gui.base.notation import NOTATIONS
from linclass_gui.base.progress import unwatched
from linclass_gui.core.geometry import Box, grid_points
from linclass_gui.files.view import View


def test_the_delta_rules_map_and_gradient_are_those_of_least_squares():
    run = lc.train(lc.load("overlap"), rule="delta", l2=0.3, test_share=0, epochs=1)
    X, t, (w, b) = run.data.X, 2 * run.data.y - 1, (run.model.weights[0], run.model.bias[0])
    landscape, errors = Landscape(run, (0, 2)), t - X @ w - b
    assert_allclose(landscape.losses(landscape.held[None]), np.mean(errors**2) / 2 + 0.15 * w @ w)
    gradient = landscape.gradient(run.learner.start_from(run.model))
    assert_allclose(gradient, [0.3 * w[0] - np.mean(errors * X[:, 0]), -errors.mean()])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("long", {}),
        ("long", {"standardize": True, "l1": 0.1, "l2": 0.5}),
        ("rare", {"class_weight": "balanced"}),
        ("iris", {"l2": 0.1}),
    ],
)
def test_the_maps_lowest_point_is_the_optimum(name, options):
    run = lc.train(lc.load(name), epochs=1, **options)
    landscape = Landscape(run, (0, 1), run.optimum())
    x, y = best = landscape.place(run.optimum())
    heights = landscape.surface(box := Box(x - 0.4, x + 0.6, y - 0.7, y + 0.3), unwatched).heights
    lowest = grid_points(box, *heights.shape).reshape(-1, 2)[heights.argmin()]
    assert_allclose(lowest, best, atol=0.02)


@pytest.mark.usefixtures("compiled")
def test_of_softmaxs_many_optima_the_one_that_descent_reaches_is_found():
    options = {"rule": "softmax", "batch_size": 1000, "lr": 0.3, "start": "1,2,3/0.5,0,1"}
    run = lc.train(lc.load("overlap"), epochs=3000, **options)
    assert_allclose(run.optimum().weights, run.model.weights, atol=1e-3)
    assert_allclose(run.optimum().bias, run.model.bias, atol=1e-3)


def test_a_threshold_is_mapped_as_minus_the_bias():
    run = lc.train(lc.load("rare"), epochs=1)
    usual, other = (Landscape(run, (0, 2), None, NOTATIONS[n]) for n in ("words", "threshold"))
    assert other.name(2, []) == "θ"
    assert_allclose(other.place(run.model), [run.model.weights[0, 0], -run.model.bias[0]])
    assert_allclose(other.losses(other.held[None]), run.loss_at(run.steps))
    assert_allclose(other.moved(run.model, np.array([1, 2])).bias, -2)
    now = run.learner.start_from(run.model)
    assert_allclose(other.gradient(now), usual.gradient(now) * [1, -1])


def test_a_file_that_had_weight_space_as_a_side_panel_shows_the_descent_view():
    run = lc.train(lc.load("long"), epochs=1)
    view = View.from_values({"pane": "landscape", "parameters": [2, 0]}, run)
    assert (view.name, view.pane, view["parameters"]) == ("descent", "", (2, 0))

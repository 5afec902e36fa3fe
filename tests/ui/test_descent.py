"""The Descent view, driven as a lecturer would."""

from itertools import pairwise
from threading import Event

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint

import linclass_gui as lc
from linclass_gui.session import optima


def descending(start, *arguments, **options):
    app = start(*arguments, **options)
    app.pick("View", "Descent")
    return app


def mapped(app):
    """The plots on show, once they are drawn."""
    app.settle()
    app.until(lambda: not app.session.jobs.is_busy())
    plots = [plot for plot in app.view.plots if plot.isVisible()]
    assert all(plot.surface.result for plot in plots)
    return plots


def least_squares(run):
    rows = run.examples.training_rows
    X, t = np.column_stack([run.data.X[rows], np.ones(len(rows))]), 2 * run.data.y[rows] - 1
    best = np.linalg.lstsq(X, t)[0]
    return best, np.mean((X @ best - t) ** 2) / 2


def test_it_marks_the_steps_and_the_optimum_on_equal_axes(start):
    app = descending(start, "long")
    app.keys("Right", "Right", "Right")
    (plot,), run = mapped(app), app.document.run
    best, _ = least_squares(run)
    assert_allclose(plot.walks()[0].places, [run.model_at(n).weights[0] for n in range(4)])
    assert plot.coordinates.box.contains(best[:2])
    assert plot.coordinates.scale[0] == pytest.approx(-plot.coordinates.scale[1])
    distance = np.linalg.norm([*run.model.weights[0], *run.model.bias] - best)
    assert f"optimum: {distance:.2g}." in app.view.captions[0].text()
    assert f"b = {best[2]:.2f}".replace("-", "−") in app.view.captions[0].text()
    assert "least loss" in app.ui.chart.accessibleDescription()
    app.choose("Parameter up", "b")
    assert f"w₂ = {best[1]:.2f}" in app.view.captions[0].text()


def test_a_click_or_a_key_moves_the_start_and_undo_brings_it_back(start):
    app = descending(start, "long")
    app.keys("Right", "Right")
    before = app.document.run.model.weights
    app.click(app.place(0.3, 0.4, *mapped(app)))
    run = app.document.run
    assert run.steps == 0
    assert_allclose(run.settings.start.weights, [[0.3, 0.4]], atol=0.02)
    assert_allclose(run.model.bias, least_squares(run)[0][2], atol=1e-6)
    mapped(app)
    app.keys("K", "Up")
    across, up = (app.document.run.model.weights - run.model.weights)[0]
    assert across == 0 and up > 0
    app.keys("Ctrl+Z", "Ctrl+Z")
    assert_allclose(app.document.run.model.weights, before)


def test_dragging_the_ring_goes_on_from_other_weights(start):
    app = descending(start, "long")
    app.keys("Right")
    (plot,), model = mapped(app), app.document.run.model
    app.drag(app.place(*model.weights[0], plot), app.place(0.8, -0.2, plot))
    assert_allclose(app.document.run.model.weights[0], [0.8, -0.2], atol=0.02)
    assert app.document.run.steps == 1 and app.document.run.model.bias == model.bias


def test_compared_runs_share_a_map_unless_their_losses_differ(start):
    app = start("long", epochs=3)
    app.document.change_view(speed=0)
    app.pick("View", "Compare")
    app.press("Three optimisers")
    (plot,) = mapped(app)
    names = [walk.name for walk in plot.walks()]
    assert names == ["Gradient descent", "Momentum", "Adam"]
    app.click(app.place(0.3, 0.3, plot))
    for run in app.document.experiment.runs:
        assert_allclose(run.model.weights, [[0.3, 0.3]], atol=0.02)
    app.choose("Vary", "standardising")
    plain, scaled = (plot.walks()[0].places[0] for plot in mapped(app))
    run = app.document.run
    assert_allclose(scaled, plain * run.data.X[run.examples.training_rows].std(axis=0))


def compared(start, source, what, **options):
    """The window after a comparison has run, and each run's distance from least squares."""
    app = descending(start, source, **options)
    app.document.change_view(speed=0)
    app.press(what)
    app.press("Run")
    app.until_paused()
    best, runs = least_squares(app.document.run)[0], app.document.experiment.runs
    return app, [np.linalg.norm([*r.model.weights[0], *r.model.bias] - best) for r in runs]


def test_momentum_beats_gradient_descent_at_the_rate_that_the_title_states(start):
    app, (plain, momentum, _) = compared(start, "long", "Optimisers", epochs=10)
    assert momentum < plain / 5
    assert "rate 0.27 and momentum 0.5" in app.goal and "order" not in app.goal
    app.type("0.2", "Learning rate")
    app.type("gradient descent, momentum", "Values")
    assert [run.settings.lr for run in app.document.experiment.runs] == [0.2, 0.2]


def test_three_rates_are_too_small_about_right_and_too_large(start):
    _, (small, right, large) = compared(start, "long", "Rates")
    assert right < 0.1 and min(small, large) > 0.2


def test_a_path_that_overshoots_stays_on_the_map(start):
    app = descending(start, "overlap", batch_size=96)
    app.session.comparer.vary("lr", [0.2, 2, 15])
    app.keys("End")
    (plot,) = mapped(app)
    assert all(plot.coordinates.box.contains(walk.places).all() for walk in plot.walks())


def test_with_no_optimum_it_offers_a_bowl(start):
    app = descending(start, "iris")
    mapped(app)
    app.press("Open a bowl")
    app.until(lambda: app.document.table.name == "long")
    mapped(app)
    assert "Distance from the optimum" in app.view.captions[0].text()


def separable(start):
    """On separable classes, logistic regression's weights grow for as long as it is trained."""
    data = lc.Dataset.from_arrays([[1, 2], [-1, -1], [2, 1], [-2, -1]], [1, 0, 1, 0])
    return descending(start, data, rule="logistic", lr=0.02, epochs=1, standardize=False)


def test_with_no_optimum_it_says_why_and_keeps_the_path_in_view(start):
    app = separable(start)
    boxes = [mapped(app)[0].coordinates.box]
    assert "grow for ever" in app.view.captions[0].text()
    assert "least loss" not in app.ui.chart.accessibleDescription()
    for _ in range(10):
        app.keys("Shift+Right")
        boxes.append(mapped(app)[0].coordinates.box)
        assert boxes[-1].contains(np.vstack([[0, 0], app.document.run.model.weights])).all()
    assert 1 <= sum(old != new for old, new in pairwise(boxes)) <= 5


def test_it_stays_where_it_was_panned_until_f_is_pressed(start):
    app = separable(start)
    (plot,) = mapped(app)
    fitted = plot.coordinates.box
    corner = app.place(fitted.right, fitted.bottom, plot) - QPoint(50, 50)
    app.drag(corner, corner + QPoint(20, 20))
    panned = mapped(app)[0].coordinates.box
    assert panned != fitted and app.document.run.settings.start == "auto"
    app.keys(*["Shift+Right"] * 10)
    weights = app.document.run.model.weights
    assert mapped(app)[0].coordinates.box == panned and not panned.contains(weights).any()
    app.keys("F")
    assert mapped(app)[0].coordinates.box.contains(weights).all()


def test_the_search_for_the_optimum_can_be_cancelled_and_begun_again(start, monkeypatch):
    may_finish, search = Event(), optima.optimum

    def slow_search(learner, model, progress):
        while not may_finish.wait(0.01):
            progress(None)
        return search(learner, model, progress)

    monkeypatch.setattr(optima, "optimum", slow_search)
    app = start("long")
    app.document.change_view(name="descent")  # The driver's clicks would wait for the search.
    app.until_notice("Finding the optimum")
    app.press("Cancel")
    mapped(app)
    assert "cancelled" in app.view.captions[0].text()
    may_finish.set()
    app.keys("F")
    mapped(app)
    assert "Distance from the optimum" in app.view.captions[0].text()


def test_a_path_that_began_with_other_classes_is_drawn_from_where_they_changed(start):
    app = start("iris", rule="delta")
    app.session.editor.switch_class(2, False)
    app.keys("Right")
    app.session.editor.switch_class(2, True)
    app.keys("Right", "Ctrl+8")
    (plot,) = mapped(app)
    plot.repaint()  # Qt would warn of a dot with no place.
    assert np.isnan(plot.walks()[0].places[:, 0]).tolist() == [True, False, False]

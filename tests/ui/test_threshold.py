"""The threshold in the window: one number that moves the boundary, the counts and the markers."""

from functools import cache

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from scipy.special import expit, logit
from sklearn import metrics

import linclass_gui as lc
from linclass_gui.cli import main
from linclass_gui.files.opening import Opened, open_data
from tests.saving import read_run, save_run


def trained(start, source="rare", **options):
    app = start(source, **options)
    app.keys("End")
    app.until_paused()
    return app


@cache
def finished_run():
    run = open_data(lc.load("rare"), {}).experiment.run
    return run.trained_to(run.planned_steps)


def open_pane(app):
    app.pick("View", "Side panel", "Threshold")


def spot(app, graph, x, y):
    if graph:
        app.press("ROC curve", app.pane)
    return app.place(x, y, app.pane.plots[graph])


def training_verdicts(run):
    X, y = run.data.X[~run.data.is_test], run.data.y[~run.data.is_test]
    return y, expit(X @ run.model.weights[0] + run.model.bias[0]) > run.threshold


def boundary(app):
    return app.plane.scene_shown.boundaries(app.plane.coordinates.box)[0]


def test_the_notice_leads_to_a_threshold_that_finds_the_rare_class(start):
    app = trained(start)
    app.until_notice("never predicts “B”")
    app.press("Move the threshold")
    assert ": 0 of the 20 in class B" in app.pane.words.text()
    app.type("0.05", "Threshold")
    y, guess = training_verdicts(app.document.run)
    assert f"(recall) {metrics.recall_score(y, guess):.1%}" in app.pane.words.text()
    assert "Threshold 0.05" in app.goal and f"{np.sum(y != guess)} of 400" in app.goal
    app.keys("L")
    assert "accuracy at threshold 0.5" in app.ui.chart.accessibleDescription()
    app.type("1", "Threshold")
    assert "above 0 and below 1" in app.notice and app.pane.field.text() == "0.05"


@pytest.mark.parametrize(
    ("graph", "path"), [(0, [0, 0.5, -3, 0.5]), (1, [0, 0, 0.3, 0.75]), (2, [0.1, 1, 0.75, 0.13])]
)
def test_a_drag_in_any_graph_moves_everything_and_is_one_undo(start, graph, path):
    app = start(Opened.of(finished_run()))
    open_pane(app)
    before = app.document.run
    app.drag(spot(app, graph, *path[:2]), spot(app, graph, *path[2:]))
    run = app.document.run
    y, guess = training_verdicts(run)
    assert run.segment is before.segment and run.steps == before.steps
    assert metrics.recall_score(y, guess) == 0.75
    assert float(app.pane.field.text()) == run.threshold
    assert f"15 of {guess.sum()} called class B" in app.pane.words.text()
    assert (app.document.snapshot.score.training.predicted == guess).all()
    assert run.model.scores(boundary(app))[:, 1] == pytest.approx([logit(run.threshold)] * 2)
    app.keys("Ctrl+Z")
    assert app.pane.field.text() == "0.5" and not app.document.can_undo


@pytest.mark.parametrize("along", [0.5, 0.12])
@pytest.mark.parametrize(
    ("rule", "confidence"), [("logistic", "score"), ("logistic", "distance"), ("softmax", "score")]
)
def test_the_boundary_follows_the_pointer_at_any_threshold(start, rule, confidence, along):
    app = trained(start, "blobs", rule=rule, confidence=confidence, threshold=0.3, epochs=1)
    app.document.show_overlay("hyperplanes", False)
    first, last = boundary(app)
    handle = first + along * (last - first)
    goal = handle + np.array([0.5, -0.3])
    app.drag(app.place(*handle), app.place(*goal))
    assert app.document.run.segment.by_hand
    assert app.document.run.model.probabilities(goal)[0, 1] == pytest.approx(0.3, abs=0.015)


def test_a_line_that_is_tied_to_the_origin_is_dragged_by_itself(start):
    app = start("fruit", threshold=0.2)
    app.drag(app.place(10, 5), app.place(10, 10))
    assert app.document.run.model.weights[0] == pytest.approx([-1, 1], abs=0.03)


def test_the_curves_are_exported_from_the_menu(start, tmp_path):
    app = trained(start, threshold=0.05, epochs=3)
    app.pick("File", "Export", "Picture of the ROC")
    app.answer("Export")
    app.name_file(tmp_path / "roc.png")
    assert (tmp_path / "roc.png").stat().st_size > 10_000


def test_the_confusion_matrix_gives_each_class_its_figures_and_offers_the_threshold(start):
    app = trained(start, threshold=0.05, epochs=3)
    app.pick("View", "Side panel", "Confusion")
    figures = metrics.precision_recall_fscore_support(
        *training_verdicts(app.document.run), average=None
    )
    for index in range(2):
        shown = [cell.text.split(" / ")[0] for cell in app.pane.class_scores.rows[index + 2][1:]]
        assert shown == [f"{100 * each[index]:.0f}" for each in figures[:3]]
    app.press("Threshold and ROC", app.pane)
    assert app.document.view.pane == "threshold"


def test_a_third_class_puts_the_threshold_aside_and_the_run_still_reopens(start, tmp_path):
    app = trained(start, "overlap", threshold=0.2, epochs=1)
    open_pane(app)
    app.keys("C", "Return")
    assert "exactly two classes" in app.pane.words.text()
    assert not app.pane.field.isEnabled() and "threshold" not in app.goal
    save_run(tmp_path / "three.linclass", app.document.run, app.document.view)
    assert read_run(tmp_path / "three.linclass")[0].model.threshold == 0.5
    app.keys("Ctrl+Z")
    assert app.pane.field.text() == "0.2" and app.pane.scene


@pytest.mark.parametrize("source", ["empty", "fruit", "blobs"])
def test_the_panel_bears_a_drag_before_any_training(start, source):
    app = start(source) if source == "fruit" else start(source, start="zero")
    open_pane(app)
    for graph in range(3 if app.pane.scene else 0):
        app.drag(spot(app, graph, 0, 0.5), spot(app, graph, 1, 1) + QPoint(200, 0))
        assert 0 < app.document.run.threshold < 1


@pytest.mark.parametrize("suffix", ["png", "svg"])
def test_render_draws_the_curves(qapp, tmp_path, suffix):
    out = tmp_path / f"roc.{suffix}"
    assert main(["render", "rare", "--threshold", "0.05", "--view", "roc", "--out", str(out)]) == 0
    assert out.stat().st_size > 10_000
    assert suffix == "png" or ": 15 of the 20 in class B" in out.read_text(encoding="utf-8")

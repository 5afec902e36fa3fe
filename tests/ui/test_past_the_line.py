"""Extra features, the Inside view and networks, in the window."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint

import linclass_gui as lc
from linclass_gui.cli import main
from linclass_gui.ui.widgets.network import links_between
from tests.saving import read_run


def test_the_window_leads_from_xor_to_the_product_and_on_to_two_units(start):
    app = start("xor")
    app.keys("End")
    app.until_notice("No line can separate")
    app.press("Add x₁·x₂")
    app.keys("End")
    assert "No point is on the wrong side" in app.goal
    app.until_notice("hidden units can learn their own")
    app.press("Use 2 hidden units")
    app.keys("End")
    app.until_notice("The hidden units have learnt")
    app.press("Look inside")
    assert app.view.title.text() == "What the last line sees"
    assert app.control("Hidden units").text() == "2"
    assert app.control("Extra features").text() == "none ▾"


def test_the_controls_wait_under_more_settings(start):
    app = start("rings")
    with pytest.raises(StopIteration):
        app.control("Hidden units")
    app.more_settings().type("3, 2", "Hidden units")
    assert [len(layer.bias) for layer in app.document.run.model.layers] == [3, 2]
    app.type("999", "Hidden units")
    assert "from 1 to 256" in app.notice
    assert app.control("Hidden units").text() == "3, 2"
    app.type("0", "Hidden units")
    assert app.document.run.settings == lc.load("rings").suggested
    app.pick("Train", "Extra features", "Degree 3")
    app.pick("Train", "Extra features", "Degree 9")
    assert app.document.run.model.weights.shape == (1, 54)


def in_diagram(app, pixel):
    return app.spot(app.ui.step.diagram, QPoint(*np.round(pixel).astype(int).tolist()))


def test_a_click_on_a_unit_or_a_link_gives_its_arithmetic(start):
    app = start("xor", hidden=2, standardize=False)
    app.keys("Right")
    inputs, units, _ = app.ui.step.diagram.columns
    run = app.document.run
    ((old, _),), ((new, _),) = run.model_at(0).layers, run.model.layers
    app.click(in_diagram(app, units.middles[1]))
    assert "h₂ gave" in app.worked
    shown = app.ui.step.formula.accessibleDescription().splitlines()[-1][2:]
    assert_allclose(eval(shown.replace("−", "-")), new[1], atol=0.006)

    start_of_link, end = links_between(inputs, units)[0, 1]
    app.click(in_diagram(app, 0.2 * start_of_link + 0.8 * end))
    assert "the weight from x2 to h₁" in app.worked
    _, kept, pull, total = (
        app.ui.step.formula.accessibleDescription().replace("−", "-").splitlines()
    )
    assert float(kept) == pytest.approx(old[0, 1], abs=0.006)
    assert eval(kept.strip() + pull.replace("×", "*")) == pytest.approx(new[0, 1], abs=0.006)
    assert float(total[2:]) == pytest.approx(new[0, 1], abs=0.006)
    assert "derivative = 1 − " in app.show_maths().worked


def test_any_unit_of_a_large_layer_can_be_chosen(start):
    app = start("digits", hidden=40)
    app.keys("Right")
    app.choose("Unit", "h₃₉")
    app.ui.step.diagram.repaint()
    assert "h₃₉ gave" in app.worked
    assert 38 in app.ui.step.diagram.columns[1].places
    assert len(app.view.templates.cells()) == 40


def test_both_halves_of_inside_share_the_pointer_and_the_selection(start):
    app = start("xor", hidden=2)
    app.keys("Right", "Ctrl+4")
    run, inside = app.document.run, app.view
    ((A, a),) = run.model.layers
    seen = np.tanh(run.data.X @ A.T + a)
    gaps = np.linalg.norm(seen[:, None] - seen, axis=2) + np.eye(len(seen))
    row = int(gaps.min(axis=1).argmax())
    app.click(app.place(*seen[row], inside.flat))
    assert (app.selection.rows.tolist(), app.selection.pointer.row) == ([row], row)
    before = inside.flat.grab().toImage()
    app.hover(app.place(0, 0, inside.plane))
    assert inside.flat.grab().toImage() != before
    app.click(app.place(0, 0, inside.plane))
    assert len(app.document.run.data.y) == 81


def test_the_rings_rise_apart_and_the_scene_turns(start):
    app = start("rings", expand="radius", epochs=2)
    app.keys("End", "Ctrl+4")
    solid, X = app.view.solid, app.document.run.data.X
    rows = solid.scene_shown.rows
    assert_allclose(solid.scene_shown.places[:, 2], (X[rows] ** 2).sum(axis=1))
    slider = app.control("Lift")
    app.drag(
        app.spot(slider, QPoint(slider.width() - 5, slider.height() // 2)),
        app.spot(slider) - QPoint(90, 0),
    )
    assert_allclose(solid.scene_shown.places[:, :2], X[rows])
    assert np.ptp(solid.scene_shown.places[:, 2]) < 1e-9

    turn, tilt = app.document.view["turn"], app.document.view["tilt"]
    app.drag(app.spot(solid), app.spot(solid) + QPoint(-40, 20))
    app.keys("Ctrl+Down")
    assert (app.document.view["turn"], app.document.view["tilt"]) == ((turn + 20) % 360, tilt + 20)


def test_a_third_feature_shows_iris_in_three_dimensions(start):
    app = start("iris").more_settings()
    app.choose("Third feature", "sepal length")
    assert app.view.solid.isVisible()
    assert app.document.run.data.feature_names == ("petal length", "petal width", "sepal length")


def test_separability_is_judged_where_the_planes_look(start):
    app = start("xor")
    app.pick("Train", "Can these be")
    app.until(lambda: app.pane.list.topLevelItemCount())
    assert app.pane.list.topLevelItem(0).text(1) == "no"
    app.pick("Train", "Extra features", "Product")
    app.until(lambda: app.pane.list.topLevelItemCount())
    assert app.pane.list.topLevelItem(0).text(1) == "yes"


def test_a_hidden_weight_can_be_typed(start):
    app = start("xor", hidden=2)
    app.pick("View", "Side panel", "Table of weights")
    app.choose("Layer", "Hidden layer 1")
    app.type_in_cell(app.pane.grid, 1, 0, "0.25")
    assert app.document.run.model.layers[0].weights[0, 1] == 0.25


def test_the_scene_exports_as_vectors(qapp, tmp_path):
    path = tmp_path / "a.svg"
    assert (
        main(["render", "rings", "--expand=radius", "--epochs=2", "--view=inside", f"--out={path}"])
        == 0
    )
    drawing = path.read_text("utf-8")
    assert "What the plane sees" in drawing
    assert drawing.count("<path") > 240  # each point, in both halves
    assert drawing.count("<image") == 1  # the shaded regions alone


def test_the_way_the_scene_is_turned_is_saved(start, tmp_path):
    app = start("rings", expand="radius")
    app.keys("Ctrl+4", "Ctrl+Left", "Ctrl+S")
    app.name_file(tmp_path / "a.linclass")
    assert read_run(tmp_path / "a.linclass")[1] == app.document.view


def test_a_preset_and_a_shape_leave_each_other_alone(start):
    app = start("xor")
    app.pick("Train", "By hand")
    app.pick("Train", "Extra features", "Product")
    settings = app.document.run.settings
    assert (settings.rule, settings.lr, settings.standardize) == ("perceptron", 1, False)
    app.pick("Train", "By hand")
    assert app.document.run.settings.standardize


def test_the_list_of_learners_leads_to_a_network_and_says_what_it_set(start):
    app = start("xor")
    app.choose("Rule", "A neural network")
    assert app.notice == (
        "Set to suit the new model: the logistic rule, 100 epochs, standardised. Press Run."
    )
    app.more_settings().type("400", "Points")
    app.type("16", "Hidden units")
    assert app.document.run.settings.epochs == 500


def test_a_line_and_a_network_are_compared_under_one_rule(start):
    app = start(lc.load("iris", classes=[2, 3]))
    app.pick("View", "Compare")
    app.press("A line or a network")
    runs = app.document.experiment.runs
    assert [(run.settings.hidden, run.settings.rule) for run in runs] == [
        (units, "logistic") for units in ((), (2,), (8,))
    ]
    app.pick("Train", "Stop comparing")
    assert app.notice.startswith("This run was kept: hidden units")


def test_the_radius_feature_draws_a_round_circle(start):
    app = start("rings", expand="radius")
    centre, right, top = app.place(0, 0), app.place(3, 0), app.place(0, 3)
    assert right.x() - centre.x() == pytest.approx(centre.y() - top.y(), abs=2)


def test_a_comparison_names_the_network_and_ends_with_ones_own_run(start):
    app = start("xor", hidden=3, expand="product")
    own = app.document.run.settings
    app.press("Compare")
    app.press("Three learning rates")
    assert app.goal.startswith(
        "Logistic regression on extra features (product) and 3 hidden units: the same points"
    )
    app.press("Stop comparing")
    assert app.document.run.settings == own


def test_a_new_shape_mentions_a_penalty_that_stays(start):
    app = start("moons", expand="poly9", l2=0.03)
    app.type("4", "Hidden units")
    assert app.notice.endswith("L2 0.03 still applies. Press Run.")

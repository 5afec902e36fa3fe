"""The step as it is drawn: its phases, its picture and its formula."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linclass_gui.session.step_animation import Phase


def in_motion(app):
    app.pick("View", "Play each step")
    return app


def test_a_step_plays_in_four_phases_and_the_line_moves_in_the_last(start):
    app, seen = in_motion(start()), {}
    step_animation, before, goal = (
        app.session.step_animation,
        app.document.run.model.weights,
        app.goal,
    )

    def watch():
        seen.setdefault(
            step_animation.current, (app.plane.scene_shown.model.weights, app.bars, app.goal)
        )

    step_animation.changed.connect(watch)
    app.keys("Right")
    app.until(lambda: None in seen)
    assert list(seen) == [*Phase, None]
    for phase in (Phase.PICK, Phase.SCORE, Phase.UPDATE):
        assert_array_equal(seen[phase][0], before)
        assert "before the step" in seen[phase][1] and seen[phase][2] == goal
    assert_array_equal(seen[None][0], app.document.run.model.weights)
    assert "after the step" in app.bars and app.goal != goal


def test_a_second_press_skips_ahead_and_no_press_is_lost(start):
    app = in_motion(start())
    app.keys("Right")
    assert app.session.step_animation.current is not None
    app.keys("Right")
    assert app.document.run.steps == 2 and app.session.step_animation.current in (Phase.MOVE, None)


def test_without_motion_a_step_is_shown_as_it_ends(start):
    app = start()
    app.keys("Right")
    assert app.session.step_animation.current is None and "≈" in app.worked


def test_the_pull_is_drawn_tip_to_tail_along_the_sample(start):
    app = start("blobs", start="zero")
    app.keys("Right", "M")
    app.window.grab()
    run, shafts = app.document.run, app.ui.step.picture.shafts
    old, new = run.model_at(run.steps - 1).weights[0], run.model.weights[0]
    scale = shafts["old"].length() / np.hypot(*old)
    for term, vector in (("old", old), ("update", new - old), ("new", new)):
        assert_allclose([shafts[term].dx(), -shafts[term].dy()], scale * vector, atol=1e-6)
    assert shafts["update"].p1() == shafts["old"].p2()


def test_pointing_at_a_term_lights_its_arrow_and_the_other_way_round(start):
    app = start("blobs", start="zero")
    app.keys("Right", "M")
    app.window.grab()
    picture, formula = app.ui.step.picture, app.ui.step.formula
    plain = picture.grab().toImage(), formula.grab().toImage()
    app.hover(app.spot(formula, dict(formula.places)["update"].center().toPoint()))
    assert app.selection.term == "update" and picture.grab().toImage() != plain[0]
    app.hover(app.spot(picture, picture.shafts["old"].pointAt(0.6).toPoint()))
    assert app.selection.term == "old" and formula.grab().toImage() != plain[1]
    app.hover(app.spot(app.ui.goal))
    assert app.selection.term is None


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("iris", {}),
        ("iris", {"l2": 0.3, "rule": "hinge"}),
        ("overlap", {"batch_size": 7}),
        ("overlap", {"rule": "delta"}),
        ("fruit", {}),
        ("fruit", {"batch_size": 2}),
    ],
)
def test_a_calculator_agrees_with_the_numbers_under_the_formula(start, source, options):
    app = start(source, **options)
    for _ in range(6):
        app.keys("Right")
        _, old, pull, new, *bias = app.ui.step.formula.accessibleDescription().split("\n")
        typed = (old + pull).translate(str.maketrans("−×÷", "-*/"))
        typed = re.sub(r"\(([^(),]+,[^()]+)\)", r"np.array([\1])", typed.strip())
        shown = new[2:].strip("()").replace("−", "-").split(", ")
        for value, text in zip(np.atleast_1d(eval(typed)), shown, strict=True):
            places = len(text.partition(".")[2])
            assert value == pytest.approx(float(text), abs=0.5001 * 10**-places)
        for line in bias:
            _, working, result = re.split("[=≈]", line.translate(str.maketrans("−×", "-*")))
            assert eval(working.strip()) == pytest.approx(float(result), abs=0.0005001)


def test_the_slope_has_its_own_picture_and_no_softmax_table(start):
    app = start("fruit").show_maths()
    app.keys("Right")
    app.window.grab()
    assert "%" not in app.bars and "exp" not in app.bars and "predicts" in app.bars
    error = app.ui.step.picture.shafts["update"]
    assert error.dx() == 0 and error.dy() < 0  # from the prediction 5.25 up to the target 8


@pytest.mark.parametrize("source", ["wine", "digits"])
def test_many_weights_are_drawn_in_three_columns(start, source):
    app = start(source)
    if source == "wine":
        app.pick("Train", "Train on all features")
    app.keys("Right")
    app.window.grab()
    shafts = app.ui.step.picture.shafts
    assert shafts["old"].x1() < shafts["update"].x1() < shafts["new"].x1()
    assert all(shaft.dx() == 0 for shaft in shafts.values())

"""Running, stepping and the notices about them, with no window."""

import pytest
from numpy.testing import assert_allclose

import linclass_gui as lc
from linclass_gui.files.view import FULL_SPEED


def play(app, speed=FULL_SPEED):
    app.document.change_view(speed=speed)
    app.do(app.player.toggle)


def test_step_and_run_carry_on_past_the_last_epoch(sit):
    app = sit("fruit")
    app.seek()
    app.do(app.player.step)
    assert app.run.steps == 31
    play(app)
    assert app.run.steps == 60


def test_quick_presses_add_up(sit):
    app = sit("fruit")
    for press in [app.player.step] * 7 + [app.player.back] * 2:
        press()
    app.settle()
    assert app.run.steps == 5


def test_showing_the_test_scores_does_not_cut_a_jump_short(sit):
    app = sit("iris", hide_test=True)
    app.player.seek(3000)
    app.change(hide_test=False)
    assert app.run.steps == 3000


def test_every_sample_is_shown_at_a_slow_speed(sit):
    app, seen = sit("fruit"), []
    app.document.stepped.connect(lambda: seen.append(app.run.steps))
    play(app, speed=50)
    assert seen == list(range(1, 31))


def test_the_perceptron_pauses_after_its_first_quiet_epoch(sit):
    app = sit("blobs")
    play(app)
    run = app.run
    changed = [step for step in range(1, run.steps + 1) if run.update_at(step).errors.any()]
    assert run.steps == (-(-changed[-1] // 48) + 1) * 48 and "Converged" in app.notice


def test_a_lower_rate_after_divergence_trains(sit):
    app = sit("wine", rule="delta", lr=5, epochs=2)
    app.seek()
    assert "Diverged" in app.notice
    app.change(lr=0.01)
    assert "starts again" in app.notice
    app.seek()
    expected = lc.train(lc.load("wine", features=[1, 7]), rule="delta", lr=0.01, epochs=2)
    assert_allclose(app.run.model.weights, expected.model.weights)


def test_a_vertical_line_is_named(sit):
    app = sit(lc.Dataset.from_arrays([[-1, 0], [3, 0]], [0, 1]), rule="perceptron", order="listed")
    app.seek(1)
    assert "vertical" in app.notice


def test_a_rewind_says_why_later_points_are_out_of_sight(sit):
    app = sit("blobs")
    app.seek(1)
    app.draw(0, (5, 5))
    app.seek(2)
    app.seek(0)
    assert len(app.document.table.y) == 60 and "as they were" in app.notice


def test_undo_and_redo_walk_the_history_and_a_new_edit_ends_it(sit):
    app, rates = sit(), []
    for rate in (0.2, 0.3):
        app.change(lr=rate)
    for move in [app.document.undo] * 3 + [app.document.redo]:
        app.do(move)
        rates.append(app.run.settings.lr)
    assert rates == [0.2, 0.1, 0.1, 0.2]
    app.change(lr=0.4)
    assert not app.document.can_redo


def test_a_listener_that_fails_is_reported_and_the_edit_still_trains(sit, monkeypatch):
    app, reported = sit("fruit"), []
    monkeypatch.setattr("sys.excepthook", lambda kind, *_: reported.append(kind))
    app.document.editing.connect(lambda: 1 / 0)
    app.change(lr=0.5)
    app.seek(1)
    assert reported == [ZeroDivisionError]
    assert -app.run.model.weights[0, 0] / app.run.model.weights[0, 1] == pytest.approx(
        0.5 + 0.5 * (8 - 0.5 * 10.5) / 10.5
    )

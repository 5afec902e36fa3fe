"""Compared and pinned runs, with no window."""

import pytest
from numpy.testing import assert_allclose, assert_array_equal

import linclass_gui as lc

RATES = 0.01, 0.1, 2


def compare(app, name, values):
    app.do(app.comparer.vary, name, values)
    app.seek()
    return app


def runs(app):
    return app.document.experiment.runs


def steps(app):
    return [run.steps for run in runs(app)]


@pytest.mark.parametrize(
    ("source", "name", "values"),
    [
        ("fruit", "lr", [0.005, 0.05, 1]),
        ("blobs", "rule", ["perceptron", "hinge", "logistic"]),
        ("blobs", "batch_size", [1, 8, 64]),
    ],
)
def test_compared_runs_equal_those_trained_alone(sit, source, name, values):
    app = compare(sit(source, epochs=3), name, values)
    for run, value in zip(runs(app), values, strict=True):
        alone = lc.train(lc.load(source), epochs=3, **{name: value})
        assert run.steps == alone.steps
        assert_allclose(run.model.weights, alone.model.weights, rtol=1e-12)


def test_all_runs_move_on_one_clock_of_samples(sit):
    app = compare(sit("blobs", epochs=3), "batch_size", [1, 8, 64])
    app.seek(9)
    assert steps(app) == [9, 1, 0]
    app.do(app.player.finish_epoch)
    assert steps(app) == [48, 6, 1]


def test_runs_with_fewer_epochs_wait_at_their_own_end(sit):
    app = compare(sit("blobs"), "epochs", [1, 2, 5])
    assert steps(app) == [48, 96, 240]
    app.do(app.player.step)
    assert steps(app) == [48, 96, 241]


def test_seeds_share_one_split(sit):
    app = sit("blobs", epochs=3)
    held_out = app.run.data.is_test
    compare(app, "seed", [0, 1, 2]).do(app.editor.reset)
    for run in runs(app):
        assert_array_equal(run.data.is_test, held_out)
    assert len({run.model.weights.tobytes() for run in runs(app)}) == 3


def test_a_preset_reaches_every_run_and_leaves_the_varied_setting(sit):
    app = compare(sit("blobs", epochs=3), "lr", RATES)
    app.do(app.editor.set_by_hand, True)
    assert [(run.settings.lr, run.settings.order) for run in runs(app)] == [
        (rate, "listed") for rate in RATES
    ]


def test_a_shared_setting_starts_every_run_again_unless_training_is_the_same(sit):
    app = compare(sit("long", epochs=5), "optimizer", ["sgd", "momentum"])
    app.change(epochs=6)
    assert steps(app) == [5, 5]
    app.change(lr=0.2)
    assert steps(app) == [0, 0]
    app.seek()
    for run in runs(app):
        alone = lc.train(lc.load("long"), optimizer=run.settings.optimizer, lr=0.2, epochs=6)
        assert_allclose(run.model.weights, alone.model.weights, rtol=1e-12)


def test_a_new_rule_keeps_the_compared_rates(sit):
    app = compare(sit("blobs", epochs=3), "lr", RATES)
    app.change(rule="hinge")
    assert [(run.settings.rule, run.settings.lr) for run in runs(app)] == [
        ("hinge", rate) for rate in RATES
    ]


def test_more_training_is_unsaved_whichever_run_is_in_focus(sit, tmp_path):
    app = compare(sit("overlap", epochs=1), "batch_size", [1, 8, 64])
    app.do(app.saver.write, tmp_path / "a.linclass")
    app.do(app.comparer.look_at, 2)
    assert not app.document.is_modified
    app.do(app.player.step)
    assert app.document.is_modified


def test_a_pinned_run_that_was_edited_shares_the_newest_points_and_keeps_its_last_rate(sit):
    app = sit("iris")
    app.do(app.player.finish_epoch)
    app.change(lr=0.7)
    app.do(app.editor.switch_class, 0, on=False)
    app.do(app.player.finish_epoch)
    app.do(app.comparer.pin)
    app.change(lr=0.01)
    assert [(len(run.data.y), run.settings.lr) for run in runs(app)] == [(100, 0.7), (100, 0.01)]


def test_runs_with_their_own_test_shares_keep_drawn_points_for_training(sit):
    app = compare(sit("blobs", epochs=3), "test_share", [0.2, 0.5, 0.9])
    app.draw(0, (3, 5.5), (4, 5.5), (5, 5.5))
    app.do(app.editor.choose_axes, (1, 1))
    app.do(app.editor.regenerate, 60, 0.5, 0)
    assert [run.data.is_test[:60].sum() for run in runs(app)] == [12, 30, 54]
    assert [run.data.is_test[60:].tolist() for run in runs(app)] == [[False] * 3] * 3


def test_mending_the_cause_revives_a_diverged_run(sit):
    app = compare(sit("overlap", l2=1, epochs=3), "lr", [0.01, 50])
    assert app.document.frame.snapshots[1].stop == "diverged"
    app.change(l2=0)
    app.seek()
    assert steps(app) == [3 * 96] * 2

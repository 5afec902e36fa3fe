"""A curve that is measured when it is asked for is the one that the window measures on its way."""

import os
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import linclass_gui as lc
from linclass_gui.core.examples import Examples
from linclass_gui.runs import history
from linclass_gui.runs.curve import Curve
from linclass_gui.runs.preparing import prepare
from linclass_gui.session.frames import Snapshot


def watched(data, **options):
    run = prepare(Examples.of(data), options)
    return run.trained_to(run.planned_steps)


def test_training_rewinding_and_sweeping_measure_nothing(monkeypatch):
    monkeypatch.setattr(Curve, "at", lambda *_: 1 / 0)
    data = lc.load("iris")
    for run in (lc.train(data, epochs=2), *lc.compare(data, repeats=7, epochs=2).runs):
        run.model_at(100), run.explain(run.steps)


@pytest.mark.parametrize(("source", "epochs"), [("fruit", 5), ("iris", 10), ("digits", 1)])
def test_the_curve_and_every_rewind_have_the_same_bits(source, epochs, tmp_path):
    data = lc.load(source)
    eager, lazy = watched(data, epochs=epochs), lc.train(data, epochs=epochs)
    steps = np.linspace(eager.steps, 0, 9).astype(int).tolist()
    before = [lazy.model_at(step).weights for step in steps]
    lc.train(data, epochs=epochs).save(tmp_path / "a.linclass")
    for run in (lazy, lc.open_run(tmp_path / "a.linclass")):
        assert_array_equal(run.curve.table, eager.curve.table)
        for step, weights in zip(steps, before, strict=True):
            assert_array_equal(run.model_at(step).weights, weights)
            assert_array_equal(eager.model_at(step).weights, weights)


def test_the_end_of_a_curve_is_measured_without_the_rest(monkeypatch):
    data, measured, at = lc.load("iris"), [], Curve.at
    eager, lazy = watched(data, epochs=4).curve, lc.train(data, epochs=4)
    monkeypatch.setattr(Curve, "at", lambda *given: measured.append(given[-1]) or at(*given))
    for first in (401, 400, 123, 0):
        assert_array_equal(lazy.curve_between(first, 470).table, eager.between(first, 470).table)
        assert sorted(measured) == eager.between(first, 480).steps.tolist()


def test_training_on_leaves_no_gap():
    data = lc.load("iris")
    further = lc.train(data, epochs=2).trained_to(600)
    assert_array_equal(further.curve.table, watched(data, epochs=5).curve.table)


def test_the_window_takes_each_step_once(monkeypatch):
    taken, advance = [], history.advance

    def counting(segment, start, step):
        taken.append(step - start.step)
        return advance(segment, start, step)

    monkeypatch.setattr(history, "advance", counting)
    data = lc.load("iris")
    fresh = prepare(Examples.of(data), {}).at(1200)
    for run in (fresh, lc.compare(data, repeats=7, epochs=10).runs[0]):
        taken.clear()
        for _ in range(2):
            assert Snapshot.of(run).curve.steps[[0, -1]].tolist() == [0, 1200]
        assert sum(taken) <= 1200 + 2 * 128  # The last step's working replays from a checkpoint.


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only some systems fork")
def test_a_forked_process_can_train_a_large_set_too():
    program = """
import os, linclass_gui as lc
train = lambda: lc.train(lc.load("overlap", size=40_000), epochs=2).curve.steps
steps = train()
if not os.fork():
    os._exit(int(list(train()) != list(steps)))
raise SystemExit(os.wait()[1])
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=100).returncode == 0

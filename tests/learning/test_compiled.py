"""The compiled loop is only an accelerator, and nothing waits for it that need not."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import linclass_gui as lc
from linclass_gui import engine
from linclass_gui.base.settings import ORDERS, STARTS
from linclass_gui.core.examples import Examples
from linclass_gui.runs import history
from linclass_gui.runs.trainer import Checkpoint, advance
from linclass_gui.runs.training import prepare

OPTIONS = st.fixed_dictionaries(
    {
        "lr": st.sampled_from([0.001, 0.02]),
        "order": st.sampled_from(list(ORDERS)),
        "start": st.sampled_from(list(STARTS)),
        "batch_size": st.sampled_from([1, 1, 4, 100]),
        "l2": st.sampled_from([0, 0.3]),
        "l1": st.sampled_from([0, 0.05, 5]),
        "decay": st.sampled_from([0, 0.5]),
        "bias": st.booleans(),
        "standardize": st.booleans(),
        "target_offsets": st.sampled_from([(), (1, -2)]),
        "seed": st.integers(0, 99),
    }
)


@pytest.mark.parametrize("rule", engine.LOOPS, ids=str)
@given(OPTIONS, st.integers(2, 5), st.integers(1, 12), st.booleans())
def test_the_compiled_loop_equals_the_numpy_step(rule, options, classes, features, as_images):
    if rule.learner == "slope":
        classes, features, as_images = 2, 2, False
    random = np.random.default_rng(options["seed"])
    data = lc.Dataset.from_arrays(random.normal(size=(41, features)), np.arange(41) % classes)
    if as_images:  # A random start, so that whole-number pixels make no ties.
        data = replace(data, X=random.integers(0, 4, data.X.shape), image_shape=(1, features, 1))
        options = options | {"start": "random"}
    segment = prepare(Examples.of(data), options | {"rule": rule}).segment
    plain, fast = (advance(segment, Checkpoint.first(segment), 70, way) for way in (False, True))
    tolerance = 1e-5 if as_images else 1e-11
    assert_allclose(fast.parameters.flat(), plain.parameters.flat(), tolerance, tolerance)
    assert fast.last_change == plain.last_change


@pytest.mark.parametrize("seed", range(10))
def test_both_scale_a_sample_to_the_same_bits(seed):
    """From zero and at rate 1, the perceptron's first step makes w the scaled sample itself."""
    options = {"rule": "perceptron", "lr": 1, "start": "zero", "standardize": True, "seed": seed}
    segment = prepare(Examples.of(lc.load("wine")), options).segment
    plain, fast = (advance(segment, Checkpoint.first(segment), 1, way) for way in (False, True))
    assert_array_equal(plain.parameters.weights, fast.parameters.weights)


def test_a_rewind_shows_the_same_bits_after_the_loop_has_taken_over(monkeypatch, tmp_path):
    run = prepare(Examples.of(lc.load("overlap", size=5000)), {"rule": "softmax"})
    monkeypatch.setattr(history, "should_take_over", lambda _: False)
    shown = {step: run.at(step).model.weights for step in range(1, 700, 21)}
    monkeypatch.undo()
    shown |= {step: run.at(step).model.weights for step in range(700, 1500, 21)}
    assert run.history.trail(run.segment).compiled_from == 694
    lc.Run.save(run.at(1500), tmp_path / "a.linclass")
    for again in (run.at(1500), lc.open_run(tmp_path / "a.linclass")):
        for step in reversed(shown):
            assert_array_equal(again.model_at(step).weights, shown[step])


def cold(tmp_path, program):
    places = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
    return subprocess.check_output(
        [sys.executable, "-c", program], env=os.environ | places, text=True
    )


def test_a_small_run_never_loads_numba(tmp_path):
    program = "import sys, linclass_gui.cli as cli\ncli.main(['train', 'iris'])\n"
    program += "print('numba' in sys.modules)"
    assert cold(tmp_path, program).endswith("False\n")


def test_a_window_steps_before_the_loop_is_compiled_and_then_hands_over(tmp_path):
    program = """
import sys, linclass_gui as lc
from linclass_gui.files.opening import open_data
from linclass_gui import engine
from linclass_gui.ui.app import application
from linclass_gui.ui.window import Window
app, window = application(), Window(open_data(lc.load("digits"), {}))
player = window.session.player
for _ in range(2):
    player.step()
    while not player.settled:
        app.processEvents()
    run = player.run
    print(run.steps, "numba" in sys.modules, run.history.trail(run.segment).compiled_from)
    engine.background.wait("linear")
window.close_without_asking()
"""
    assert cold(tmp_path, program) == "1 False None\n2 True 1\n"


@pytest.mark.parametrize("rule", ["perceptron", "hinge"])
@pytest.mark.parametrize("batch_size", [1, 3])
def test_runs_full_of_ties_give_the_compiled_loops_results(rule, batch_size):
    options = {"lr": 0.1, "epochs": 20, "standardize": False, "start": "zero", "test_share": 0}
    for seed in (3, 15, 19, 21):
        random = np.random.RandomState(seed)
        data = lc.Dataset.from_arrays(random.randint(-3, 4, (12, 2)), random.randint(0, 3, 12))
        run = lc.train(data, rule=rule, batch_size=batch_size, **options)
        by_loop = advance(run.segment, Checkpoint.first(run.segment), run.steps, fast=True)
        assert_array_equal(run.model.weights, by_loop.model(run.segment).weights)


def wide_images(options, classes):
    random = np.random.default_rng(options["seed"])
    data = lc.Dataset.from_arrays(np.zeros((43, 260)), np.arange(43) % classes)
    data = replace(data, X=random.integers(0, 256, data.X.shape), image_shape=(13, 20, 1))
    plain = {"batch_size": 1, "l1": 0, "standardize": True, "test_share": 0}
    return prepare(Examples.of(data), options | plain)


@pytest.mark.parametrize("rule", ["delta", "logistic", "softmax"])
@given(OPTIONS, st.integers(2, 5), st.lists(st.integers(1, 99), max_size=6))
def test_steps_in_fours_equal_single_steps_however_they_are_cut(rule, options, classes, cuts):
    segment = wide_images(options | {"rule": rule, "lr": 0.002}, classes).segment
    assert engine.group_size(segment.learner) == 4
    plain, fast = (advance(segment, Checkpoint.first(segment), 101, way) for way in (False, True))
    assert_allclose(fast.parameters.flat(), plain.parameters.flat(), 1e-4, 1e-6)
    state = Checkpoint.first(segment)
    for step in [*sorted(cuts), 101]:
        state = advance(segment, state, step, True)
    assert_array_equal(state.parameters.flat(), fast.parameters.flat())


@pytest.mark.parametrize("lead", [None, 5])
@pytest.mark.parametrize("edited_at", [0, 6, 8])
def test_a_run_saved_in_mid_group_goes_on_with_the_same_bits(edited_at, lead, tmp_path):
    run = wide_images({"seed": 1}, 3).at(edited_at).edited(lead=lead)
    for saved_at in (edited_at + 1, edited_at + 2, 51, 53):
        lc.Run.save(run.at(saved_at), tmp_path / "a.linclass")
        again = lc.open_run(tmp_path / "a.linclass").at(70)
        for step in (70, saved_at + 1, saved_at - 1):
            assert_array_equal(again.model_at(step).weights, run.at(70).model_at(step).weights)

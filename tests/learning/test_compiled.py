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
from linclass_gui.base.settings import ORDERS
from linclass_gui.base.start import STARTS
from linclass_gui.core.examples import Examples
from linclass_gui.core.layers import ACTIVATIONS, Activation
from linclass_gui.core.rules import RULES
from linclass_gui.engine import steps
from linclass_gui.engine.loading import COMPILING
from linclass_gui.runs.epochs import measures_at
from linclass_gui.runs.preparing import prepare
from tests.learning.engines import by_both_engines, trained

OPTIONS = st.fixed_dictionaries(
    {
        "lr": st.sampled_from([0.001, 0.02]),
        "order": st.sampled_from(list(ORDERS)),
        "start": st.sampled_from(list(STARTS)),
        "batch_size": st.sampled_from([1, 1, 4, 100]),
        "l2": st.sampled_from([0, 0.3]),
        "l1": st.sampled_from([0, 0.05, 5]),
        "decay": st.sampled_from([0, 0.5]),
        "bias": st.sampled_from([True, True, False, "fixed"]),
        "class_weight": st.sampled_from(["none", "balanced"]),
        "optimizer": st.sampled_from(["sgd", "sgd", "momentum"]),
        "standardize": st.booleans(),
        "seed": st.integers(0, 99),
    }
)


@pytest.mark.parametrize("rule", [name for name in RULES if name != "slope"])
@given(OPTIONS, st.integers(2, 5), st.integers(1, 12), st.booleans())
def test_the_compiled_loop_equals_the_numpy_step(rule, options, classes, features, as_images):
    random = np.random.default_rng(options["seed"])
    data = lc.Dataset.from_arrays(random.normal(size=(41, features)), np.arange(41) % classes)
    if as_images:  # A random start, so that whole-number pixels make no ties.
        data = replace(data, X=random.integers(0, 4, data.X.shape), image_shape=(1, features, 1))
        options = options | {"start": "random"}
    segment = prepare(Examples.of(data), options | {"rule": rule}).segment
    plain, fast = by_both_engines(segment, 40)  # into the second epoch
    tolerance = 1e-5 if as_images else 1e-11
    assert_allclose(fast.parameters.flat(), plain.parameters.flat(), tolerance, tolerance)
    assert fast.last_change == plain.last_change


@pytest.mark.parametrize("rule", ["perceptron", "hinge", "delta", "logistic", "softmax"])
def test_the_engines_stay_equal_over_a_long_run(rule):
    segment = prepare(Examples.of(lc.load("iris")), {"rule": rule, "start": "zero"}).segment
    plain, fast = by_both_engines(segment, 12_000)
    assert_allclose(fast.parameters.flat(), plain.parameters.flat(), 1e-9)


def test_a_network_has_one_result_wherever_it_is_trained(tmp_path):
    """This one magnifies a last digit until its accuracy changes."""
    spirals, options = lc.load("spirals"), {"hidden": (16, 16), "epochs": 60, "lr": 0.05}
    alone = lc.train(spirals, **options)
    alone.save(tmp_path / "a.linclass")
    del options["lr"]
    few, many = (
        lc.compare(spirals, {"lr": [0.05, *np.linspace(0.01, 0.04, count)]}, **options).runs[0]
        for count in (1, 6)
    )
    for run in (few, many, lc.open_run(tmp_path / "a.linclass")):
        for step in (alone.steps, 7001, 33):
            assert_array_equal(run.model_at(step).weights, alone.model_at(step).weights)


def test_a_large_sweep_prints_what_each_small_run_gives_alone():
    """At the higher rates, training on unscaled features is chaotic."""
    iris, options = lc.load("iris"), {"standardize": False, "rule": "logistic", "epochs": 12}
    comparison = lc.compare(iris, {"lr": np.geomspace(0.001, 3, 8)}, **options)
    for run, row in zip(comparison.runs, comparison.table.itertuples(), strict=True):
        alone = lc.train(iris, lr=row.lr, **options)
        assert_array_equal(run.model.weights, alone.model.weights)
        last = measures_at(alone, alone.steps)
        assert (row.accuracy, row.test_accuracy) == (last["accuracy"], last["test_accuracy"])
        assert row.loss == pytest.approx(last["loss"], rel=1e-9)


def cautious_error(score, target):
    return np.where(target * score <= 0.25, target / 2, 0)


def indexing_error(score, target):
    return cautious_error(score[:, :], target)


@pytest.mark.parametrize("error", [cautious_error, indexing_error])
def test_an_edited_rule_takes_effect_at_every_step_of_a_large_run(error, monkeypatch):
    monkeypatch.setitem(RULES, "perceptron", replace(RULES["perceptron"], error=error))
    data = lc.load("overlap", size=1300)
    options = {"start": "zero", "order": "listed", "standardize": False, "test_share": 0}
    run = lc.train(data, rule="perceptron", lr=0.1, epochs=2, **options)
    assert run.segment.is_compiled == (error is cautious_error)
    w = np.zeros(3)
    for x, target in 2 * list(zip(np.c_[data.X, np.ones(1300)], 2 * data.y - 1, strict=True)):
        w += 0.05 * target * x * (target * (w @ x) <= 0.25)
    assert_allclose([*run.model.weights[0], *run.model.bias], w, 1e-9)


def test_a_new_activation_is_compiled_from_its_own_functions(monkeypatch):
    leaky = Activation("leaky", lambda z: np.maximum(z, z / 8), lambda h: np.where(h > 0, 1, 1 / 8))
    monkeypatch.setitem(ACTIVATIONS, "leaky", leaky)
    segment = prepare(Examples.of(lc.load("xor")), {"hidden": 5, "activation": "leaky"}).segment
    assert segment.is_compiled
    plain, fast = by_both_engines(segment, 300)
    assert_allclose(fast.parameters.flat(), plain.parameters.flat(), 1e-9)


def test_the_loop_is_in_step_with_the_code_that_it_repeats():
    assert steps.fingerprint() == steps.FINGERPRINT


def test_after_an_edit_to_the_step_a_network_trains_in_numpy(monkeypatch):
    monkeypatch.setattr(steps, "fingerprint", lambda: "another")
    assert not lc.train(lc.load("and"), hidden=2, epochs=1).segment.is_compiled


def test_a_listed_rule_may_have_whole_numbers_as_its_targets(monkeypatch):
    monkeypatch.setitem(RULES, "mine", replace(RULES["logistic"], name="mine", targets=(0, 1)))
    mine, usual = (lc.train(lc.load("xor"), hidden=2, rule=r, lr=0.1) for r in ("mine", "logistic"))
    assert_array_equal(mine.model.weights, usual.model.weights)


def test_a_large_sweep_of_a_few_images_prints_what_each_run_gives_alone():
    options = {"rule": "logistic", "standardize": False, "lr": 0.1, "epochs": 3}
    comparison = lc.compare(lc.load("digits", classes=["1", "8"]), repeats=7, **options)
    assert comparison.table.loss[1] == comparison.runs[1].table.loss.iloc[-1]


def cold(tmp_path, program):
    places = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
    return subprocess.check_output(
        [sys.executable, "-c", program],
        env=os.environ | places,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def test_a_small_run_never_loads_numba(tmp_path):
    program = "import sys, linclass_gui.cli as cli\ncli.main(['train', 'iris', '--epochs=2'])\n"
    program += "print('numba' in sys.modules)"
    assert cold(tmp_path, program).endswith("False\n")


def test_the_first_network_waits_for_the_compiler_says_so_and_can_be_cancelled(tmp_path):
    program = """
import linclass_gui as lc
from linclass_gui.base.progress import CancelledError
from linclass_gui.engine import steps
from linclass_gui.engine.loading import loader
run = lc.train(lc.load("xor"), epochs=1)
def cancel(share):
    if loader.is_compiling:
        raise CancelledError
try:
    run.with_settings(run.settings.changed(hidden=2)).trained_to(5, cancel)
except CancelledError:
    print("cancelled")
"""
    assert cold(tmp_path, program).splitlines() == [COMPILING, "cancelled"]


def wide_images(options, classes):
    random = np.random.default_rng(options["seed"])
    data = lc.Dataset.from_arrays(np.zeros((43, 1200)), np.arange(43) % classes)
    data = replace(data, X=random.integers(0, 256, data.X.shape), image_shape=(30, 40, 1))
    plain = {"optimizer": "sgd", "batch_size": 1, "l1": 0, "standardize": True, "test_share": 0}
    return prepare(Examples.of(data), options | plain)


@pytest.mark.parametrize("rule", ["delta", "logistic", "softmax"])
@given(OPTIONS, st.integers(2, 5), st.lists(st.integers(1, 47), max_size=6))
def test_steps_in_fours_equal_single_steps_however_they_are_cut(rule, options, classes, cuts):
    segment = wide_images(options | {"rule": rule, "lr": 0.002}, classes).segment
    plain, fast = by_both_engines(segment, 49)
    assert_allclose(fast.parameters.flat(), plain.parameters.flat(), 1e-4, 1e-6)
    state = segment.first_checkpoint()
    for step in [*sorted(cuts), 49]:
        state = trained(segment, step, True, state)
    assert_array_equal(state.parameters.flat(), fast.parameters.flat())


@pytest.mark.parametrize("forced_row", [None, 5])
@pytest.mark.parametrize("edited_at", [0, 6, 8])
def test_a_run_saved_in_mid_group_goes_on_with_the_same_bits(edited_at, forced_row, tmp_path):
    run = wide_images({"seed": 1}, 3).at(edited_at).edited(forced_row=forced_row)
    for saved_at in (edited_at + 1, edited_at + 2, 51, 53):
        lc.Run.of(run.at(saved_at)).save(tmp_path / "a.linclass")
        again = lc.open_run(tmp_path / "a.linclass").at(70)
        for step in (70, saved_at + 1, saved_at - 1):
            assert_array_equal(again.model_at(step).weights, run.at(70).model_at(step).weights)

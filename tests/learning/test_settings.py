"""Every setting is obeyed or refused, and comes back from every place that keeps it."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import linclass_gui as lc
from linclass_gui.analysis.diagnosis import diagnose
from linclass_gui.analysis.varying import parse_values, typed
from linclass_gui.base.settings import SETTINGS
from linclass_gui.cli import main

OTHER_VALUES = {
    "rule": np.str_("delta"),
    "lr": np.float32(0.0625),
    "epochs": np.int16(3),
    "expand": np.array(["product"]),
    "hidden": np.array([3]),
    "activation": np.str_("relu"),
    "standardize": np.True_,
    "bias": np.False_,
    "slope": np.float16(2),
    "target_offsets": np.array([1, -1], np.int8),
    "batch_size": np.uint8(4),
    "l2": np.float64(0.5),
    "l1": np.float32(0.25),
    "decay": np.float32(0.5),
    "optimizer": np.str_("adam"),
    "momentum": np.float32(0.5),
    "test_share": np.float32(0.5),
    "validation_share": np.float32(0.25),
    "hide_test": np.True_,
    "seed": np.int32(1),
    "split_seed": np.int64(3),
    "order": np.str_("listed"),
    "start": np.str_("zero"),
    "confidence": np.str_("score"),
    "threshold": np.float32(0.25),
    "tie": np.str_("positive"),
    "targets": np.array([0.25, 1]),
    "half": np.False_,
    "class_weight": np.str_("balanced"),
    "reduction": np.str_("sum"),
}
NOT_FOR_ALL = ("slope", "target_offsets", "activation", "tie", "targets", "half", "momentum")
BLOBS = lc.load("blobs", size=30).with_rows(np.arange(27))
KINDS_OF_RUN = {
    "linear": {"rule": "sigmoid-squared", "batch_size": 2, "confidence": "distance"},
    "network": {"batch_size": 2, "hidden": 2, "standardize": False, "confidence": "distance"},
    "slope": {"rule": "slope", "confidence": "distance"},
}


def outcome(run):
    return run.steps, run.model.probabilities(BLOBS.X).tolist(), run.model.deciding.bias.tolist()


@cache
def usual_outcome(kind):
    return outcome(lc.train(BLOBS, epochs=2, **KINDS_OF_RUN[kind]))


@pytest.mark.parametrize("kind", KINDS_OF_RUN)
@pytest.mark.parametrize("name", SETTINGS)
def test_a_setting_is_refused_or_else_changes_the_run_and_is_saved(name, kind, tmp_path):
    usual = {"epochs": 2} | KINDS_OF_RUN[kind]
    try:
        run = lc.train(BLOBS, **usual | {name: OTHER_VALUES[name]})
    except lc.LinclassError as error:
        assert kind == "slope" or name in NOT_FOR_ALL
        assert name in str(error) or "no extra features or hidden units" in str(error)
        return
    asks_for_what_is = (name, kind) == ("bias", "slope") or name == "hide_test"
    assert (outcome(run) == usual_outcome(kind)) == asks_for_what_is
    run.save(tmp_path / "a.linclass")
    again = lc.open_run(tmp_path / "a.linclass")
    assert again.settings == run.settings and outcome(again) == outcome(run)


def test_every_setting_has_a_flag(capsys):
    with pytest.raises(SystemExit):
        main(["train", "--help"])
    printed = capsys.readouterr().out
    assert [name for name in SETTINGS if f"--{name.replace('_', '-')}" not in printed] == []


def test_every_setting_has_a_typed_form():
    for name in SETTINGS.keys() - {"target_offsets", "targets"}:
        value = SETTINGS[name].kind.check(name, OTHER_VALUES[name])
        assert parse_values(name, typed([value])) == (value,), name


@pytest.mark.parametrize("options", [{"test_share": 0.3}, {"test_share": 0}, {"split_seed": 1}])
def test_a_split_is_refused_where_the_data_has_its_own(options):
    with pytest.raises(lc.LinclassError, match="own test set"):
        lc.train(replace(BLOBS.split(0.2, 0), own_test=True), **options)


def test_a_comparison_refuses_only_what_none_of_its_runs_can_use():
    assert len(lc.compare(BLOBS, {"hidden": [(), 2]}, activation="relu", epochs=1).runs) == 2
    assert len(lc.compare(BLOBS, {"optimizer": ["adam", "sgd"]}, momentum=0.5, epochs=1).runs) == 2
    for vary, options in [({"l2": [0, 1]}, {"rule": "slope"}), ({"lr": [1, 2]}, {"slope": 3})]:
        with pytest.raises(lc.LinclassError, match="cannot apply"):
            lc.compare(BLOBS, vary, **options)


def test_a_network_from_zero_stays_symmetric_and_is_told_so():
    xor = lc.load("xor")
    run = lc.train(xor, hidden=2, start="zero")
    weights, _ = run.model.layers[0]
    assert_array_equal(weights[0], weights[1])
    finding = diagnose(run)
    assert "symmetry" in finding.text and finding.remedies[0].settings == {"start": "random"}
    assert np.ptp(lc.train(xor, hidden=2).model_at(0).layers[0].weights) > 0

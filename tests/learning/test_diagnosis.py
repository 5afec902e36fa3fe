from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls

import linclass_gui as lc
from linclass_gui.analysis.diagnosis import diagnose
from linclass_gui.analysis.separability import verdicts
from linclass_gui.cli import main

XOR = lc.Dataset.from_arrays([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
PLAIN = {"test_share": 0, "standardize": False}


def verdict(data, first, second, **options):
    return next(verdicts(data, np.arange(len(data.y)), [(first, second)], **options))


def hulls_meet(data, rows):
    sides = np.where(data.y[rows] == data.y[rows[0]], 1, -1)
    system = np.vstack([data.X[rows].T * sides, sides, np.ones(len(rows))])
    return nnls(system, np.eye(len(system))[-1])[1] < 1e-8


@pytest.mark.parametrize("features", [*combinations(range(1, 5), 2), (1, 2, 3, 4)])
def test_iris_separability(features):
    data = lc.load("iris", features=features)
    assert verdict(data, 0, None).separable is True
    overlap = verdict(data, 1, 2)
    assert overlap.separable is False
    assert len(overlap.conflict) <= len(features) + 2
    assert hulls_meet(data, overlap.conflict)


@given(st.integers(0, 999), st.sampled_from([1e-12, 1, 1e12]))
def test_one_point_across_the_line_decides_it(seed, scale):
    X = np.random.default_rng(seed).normal(size=(3000, 3))
    y = X @ [1, 2, -1] > 0.3
    assert verdict(lc.Dataset.from_arrays(X * scale, y), 0, 1).separable is True
    spoilt = lc.Dataset.from_arrays(np.vstack([X, X[y].mean(axis=0)]) * scale, [*y, False])
    assert 3000 in verdict(spoilt, 0, 1).conflict


def test_it_says_when_it_cannot_tell():
    assert verdict(XOR, 0, 1, seconds=0).separable is None


@pytest.mark.parametrize("name", ["iris", "fruit", "miles", "clouds", "blobs", "wine", "penguins"])
@pytest.mark.usefixtures("compiled")
def test_it_is_quiet_while_things_go_well(name):
    run = lc.train(lc.load(name))
    assert [diagnose(run.at(run.step_after(epoch))) for epoch in range(6)] == [None] * 6


def in_a_row():
    X = np.column_stack([np.repeat([-4.0, 0, 4], 4), np.tile([-6, -2, 2, 6], 3)])
    return lc.Dataset.from_arrays(X, np.repeat([0, 1, 2], 4))


def slope(X, y):
    return lc.Dataset.from_arrays(X, y), {"rule": "slope", **PLAIN}


@pytest.mark.parametrize(
    ("data", "options", "words", "cured"),
    [
        (lc.load("rings"), {}, "No line can separate class A from class B", False),
        (XOR, {"rule": "perceptron", "order": "listed", **PLAIN}, "round in a cycle", False),
        (in_a_row(), {"rule": "perceptron", **PLAIN}, "separate class 1 from the rest", True),
        (lc.load("wine"), {"standardize": False}, "proline is about", True),
        (lc.load("iris", features=[3, 4]), {"standardize": False}, "scales differ", True),
        (lc.load("overlap"), {"lr": 10}, "undoes what the last", False),
        (lc.load("fruit-pair"), {"lr": 1}, "undoes what the last", True),
        (
            *slope([[1, 1], [4, 4], [1, 2], [2, 1]], [0, 1, 0, 0]),
            "No line through the origin",
            True,
        ),
        (*slope([[1, 1], [1, 2], [1, 30]], [0, 1, 1]), "target ÷ x, 11", True),
    ],
)
@pytest.mark.usefixtures("compiled")
def test_the_cause_is_named_and_the_remedy_helps(data, options, words, cured):
    run = lc.train(data, **options)
    finding = diagnose(run)
    assert words in finding.text
    if cured:
        assert (
            diagnose(lc.train(data, **options | finding.remedies[0].settings | {"epochs": 99}))
            is None
        )


@pytest.mark.usefixtures("compiled")
def test_too_strong_an_l2_is_blamed_and_a_mild_one_is_not():
    for name, options in [("iris", {"l2": 5}), ("wine", {"l2": 10, "rule": "hinge"})]:
        assert "L2 penalty" in diagnose(lc.train(lc.load(name), **options)).text
    assert "No line can" in diagnose(lc.train(lc.load("rings"), l2=0.01)).text


@pytest.mark.usefixtures("compiled")
def test_a_slow_perceptron_is_told_from_a_hopeless_one():
    x = np.linspace(100, 110, 40)
    data = lc.Dataset.from_arrays(np.column_stack([x, np.sin(x)]), x > 105)
    far = diagnose(lc.train(data, rule="perceptron", **PLAIN))
    assert far.remedies[0].settings["standardize"]
    X = np.random.default_rng(5).normal(size=(300, 2))
    data = lc.Dataset.from_arrays(X, X @ [1, 2] > 0.5)
    narrow = diagnose(lc.train(data, rule="perceptron", epochs=5, **PLAIN))
    assert "will get there" in narrow.text
    cured = lc.train(data, rule="perceptron", **PLAIN | narrow.remedies[0].settings)
    assert (cured.model.predict(X) == data.y).all()


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.usefixtures("compiled")
def test_another_rule_is_not_offered_for_xor(seed):
    finding = diagnose(lc.train(lc.load("xor", seed=seed), seed=seed))
    assert "No line can" in finding.text
    assert not any("rule" in remedy.settings for remedy in finding.remedies)


@pytest.mark.usefixtures("compiled")
def test_a_rare_class_that_is_never_predicted_is_named(tmp_path, capsys):
    X, y = np.random.default_rng(0).normal(size=(200, 2)), ["well"] * 190 + ["sick"] * 10
    run = lc.train(lc.Dataset.from_arrays(X, y), lr=0.01)
    assert "never predicts “sick”" in diagnose(run).text
    run.save(tmp_path / "a.linclass")
    main(["train", str(tmp_path / "a.linclass")])
    notes = capsys.readouterr().err
    assert (
        "never predicts “sick”" in notes and "always saying “well”, which is right 95.0%" in notes
    )


def test_a_slope_with_training_points_of_one_class_is_diagnosed():
    data = lc.Dataset.from_arrays([[1, 1], [2, 5], [3, 2], [4, 9], [1, 9]], [0, 0, 0, 0, 1])
    data = replace(data, is_test=data.y == 1, own_test=True)
    found = diagnose(lc.train(data, rule="slope", epochs=20))
    assert "always saying" in found.text


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.usefixtures("compiled")
def test_an_ellipse_far_from_the_origin_is_offered_squares_that_work(seed):
    X = np.random.default_rng(seed).uniform([5, 2000], [40, 60_000], (120, 2))
    data = lc.Dataset.from_arrays(X, (((X - [27, 38_000]) / [8, 15_000]) ** 2).sum(axis=1) < 1)
    finding = diagnose(lc.train(data))
    assert finding.remedies[0].settings["expand"] == ("squares",)
    mended = lc.train(data, **finding.remedies[0].settings)
    assert np.mean((mended.model.predict(X) == data.y)[~mended.data.is_test]) > 0.96


def test_the_proof_is_described_as_it_is_drawn():
    surrounded = lc.Dataset.from_arrays([[0, 0], [4, 0], [0, 4], [1, 1]], [0, 0, 0, 1])
    assert "enclose a point" in diagnose(lc.train(surrounded, rule="perceptron", **PLAIN)).text
    assert "the joins meet" in diagnose(lc.train(XOR, rule="perceptron", **PLAIN)).text

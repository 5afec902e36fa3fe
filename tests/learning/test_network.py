"""Networks, against scikit-learn, finite differences and a step worked out by hand."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neural_network import MLPClassifier

import linclass_gui as lc
from linclass_gui.analysis.diagnosis import diagnose
from linclass_gui.analysis.solid import faces
from linclass_gui.cli import main
from linclass_gui.core.examples import Examples
from linclass_gui.core.layers import ACTIVATIONS, Layer
from linclass_gui.core.rules import RULES
from linclass_gui.data import edits
from linclass_gui.explain.blocks import Sum
from linclass_gui.files.latex import as_latex
from linclass_gui.runs.epochs import measures_at
from linclass_gui.runs.history import History
from linclass_gui.runs.metrics import measure
from linclass_gui.runs.preparing import prepare
from tests.learning.engines import by_both_engines, printed_by, trained

PLAIN = {"standardize": False, "order": "listed", "test_share": 0}
PLANE_RULES = [name for name in RULES if name != "slope"]


def flat(model):
    return np.concatenate([part.ravel() for layer in model.all_layers for part in layer])


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(("source", "rule"), [("iris", "softmax"), ("moons", "logistic")])
def test_it_agrees_with_scikit_learn(source, rule, activation):
    data = lc.load(source)
    options = {"hidden": (5, 4), "activation": activation, "lr": 0.01, "l2": 0.02, "epochs": 2}
    run = lc.train(data, rule=rule, **options, **PLAIN)
    peer = MLPClassifier(
        (5, 4),
        {"sigmoid": "logistic"}.get(activation, activation),
        **{"solver": "sgd", "batch_size": 1, "momentum": 0, "shuffle": False},
        **{"alpha": 0.02, "learning_rate_init": 0.01},
    ).partial_fit(data.X, data.y, classes=np.unique(data.y))
    for w, b, start in zip(peer.coefs_, peer.intercepts_, run.model_at(0).all_layers, strict=True):
        w[...], b[...] = start.weights.T, start.bias
    for _ in range(2):
        peer.partial_fit(data.X, data.y)
    for w, b, ours in zip(peer.coefs_, peer.intercepts_, run.model.all_layers, strict=True):
        assert_allclose(ours.weights, w.T, atol=1e-12)
        assert_allclose(ours.bias, b, atol=1e-12)
    assert_allclose(run.model.probabilities(data.X), peer.predict_proba(data.X), atol=1e-12)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("rule", PLANE_RULES)
def test_a_batch_goes_down_the_slope_of_the_loss(rule, activation):
    options = {"hidden": "2,3,2", "activation": activation, "batch_size": 150}
    options |= {"rule": rule, "lr": 0.05, "expand": "sines"}
    run = prepare(Examples.of(lc.load("iris")), options | PLAIN)
    # With biases of 0, some sums would lie right on the ReLU's corner, which has no slope.
    start = run.model.with_layers([Layer(w, b + 0.3) for w, b in run.model.all_layers])
    run, rows = run.edited(model=start).at(1), run.examples.training_rows
    slopes = []
    for index, layer in enumerate(start.all_layers):
        for part, values in enumerate(layer):
            for place in np.ndindex(values.shape):
                losses = []
                for nudge in (1e-6, -1e-6):
                    layers = [Layer(w.copy(), b.copy()) for w, b in start.all_layers]
                    layers[index][part][place] += nudge
                    losses.append(measure(run.learner, start.with_layers(layers), rows)[0])
                slopes.append((losses[0] - losses[1]) / 2e-6)
    assert np.abs(slopes).max() > 1e-3
    assert_allclose((flat(start) - flat(run.model)) / 0.05, slopes, atol=1e-7)


def by_hand():
    data = lc.Dataset.from_arrays([[1, 2], [0, 0]], [1, 0])
    run = prepare(Examples.of(data), {"rule": "logistic", "hidden": 2, "lr": 0.5} | PLAIN)
    hidden = Layer(np.array([[0.5, -0.5], [0.25, 0.25]]), np.zeros(2))
    planes = Layer(np.array([[1.0, -1]]), np.zeros(1))
    return run.edited(model=run.model.with_layers([hidden, planes])).at(1)


def test_one_step_by_hand():
    run = by_hand()
    ((A, a),) = run.model.layers
    assert_allclose(run.model.weights, [[0.826764, -0.761899]], atol=1e-6)
    assert_allclose(A, [[0.794819, 0.089637], [0.026356, -0.197289]], atol=1e-6)
    assert_allclose([*a, *run.model.bias], [0.294819, -0.223644, 0.374874], atol=1e-6)
    lines = str(lc.Run.of(run).explain(1)).splitlines()
    results = [line.split()[-1] for line in lines if re.match(r"  (h.|score|error) =", line)]
    assert results == ["−0.462", "0.635", "−1.097", "0.590", "−0.447"]


OPTIONS = st.fixed_dictionaries(
    {
        "rule": st.sampled_from(PLANE_RULES),
        "hidden": st.lists(st.integers(1, 5), min_size=1, max_size=3),
        "activation": st.sampled_from(list(ACTIVATIONS)),
        "lr": st.sampled_from([0.001, 0.02]),
        "batch_size": st.sampled_from([1, 1, 4, 100]),
        "l2": st.sampled_from([0, 0.3]),
        "l1": st.sampled_from([0, 0.05]),
        "decay": st.sampled_from([0, 0.5]),
        "bias": st.booleans(),
        "standardize": st.booleans(),
        "seed": st.integers(0, 99),
    }
)


def random_run(options, classes, as_images=False, expand=()):
    random = np.random.default_rng(options["seed"])
    data = lc.Dataset.from_arrays(random.normal(size=(41, 3)), np.arange(41) % classes)
    if as_images:
        data = replace(data, X=random.integers(0, 4, data.X.shape), image_shape=(1, 3, 1))
    return lc.Run.of(prepare(Examples.of(data), options | {"expand": expand}))


@given(OPTIONS, st.integers(2, 4), st.booleans())
def test_the_compiled_loop_equals_the_numpy_step(options, classes, as_images):
    segment = random_run(options, classes, as_images, () if as_images else "product").segment
    if as_images:  # From biases of 0, a dead unit leaves ties, which float32 rounds either way.
        layers = [(w, b + np.pi / 100) for w, b in segment.start.all_layers]
        segment = replace(segment, start=segment.start.with_layers(layers))
    plain, fast = by_both_engines(segment, 40)
    tolerance = 1e-4 if as_images else 1e-11
    assert_allclose(fast.parameters.flat(), plain.parameters.flat(), tolerance, tolerance)
    in_parts = trained(segment, 40, True, trained(segment, 31, True))
    assert_array_equal(in_parts.parameters.flat(), fast.parameters.flat())


@given(OPTIONS, st.integers(2, 4), st.sampled_from([(), "radius", "sines"]))
def test_every_sum_of_the_worked_step_comes_to_the_number_that_was_used(options, classes, expand):
    explanation = random_run(options, classes, expand=expand).at(3).explain(3)
    sums = [block for block in explanation.blocks() if isinstance(block, Sum)]
    assert len(sums) > 4
    assert_allclose([s.formula.right.value() for s in sums], [s.value for s in sums], atol=1e-12)
    assert as_latex(explanation).isascii()


@pytest.mark.parametrize("gradient", [False, True])
def test_the_identitys_derivative_is_shown_as_1(gradient):
    run = lc.train(lc.load("and"), hidden=2, activation="identity", epochs=1)
    lines = [line.strip() for line in str(run.explain(2, gradient=gradient)).splitlines()]
    assert [line for line in lines if line.startswith("derivative =")] == ["derivative = 1"] * 2


def test_a_rule_of_ones_own_can_sit_on_top():
    mine = lc.Rule("mine", error=lambda score, target: target - np.tanh(score))
    run = lc.train(lc.load("xor"), rule=mine, hidden=4, epochs=40)
    assert (run.model.predict(run.data.X) == run.data.y).all()


def test_the_start_is_normal_with_a_deviation_that_suits_each_layer():
    run = prepare(Examples.of(lc.load("wine")), {"hidden": (200, 100), "standardize": False})
    deviations = [layer.weights.std() for layer in run.model.all_layers]
    assert_allclose(deviations, np.array([13, 200, 100]) ** -0.5, rtol=0.1)
    assert not any(layer.bias.any() for layer in run.model.all_layers)


def test_checkpoints_keep_within_their_budget():
    run = prepare(Examples.of(lc.load("digits")), {"hidden": (128, 64)})
    run = replace(run, history=History(budget=2**19)).at(6000)
    middle = flat(run.model_at(1800))
    run.model_at(run.steps)
    kept = run.history.of_segment(run.segment).checkpoints
    assert 2**17 < sum(4 * len(each.parameters.flat()) for each in kept) <= 2**19
    assert_array_equal(flat(run.model_at(1800)), middle)


def test_an_edited_network_is_saved_whole(tmp_path):
    run = lc.train(lc.load("moons"), hidden="4,3", expand="product", activation="relu", epochs=2)
    table = edits.add_points(edits.add_class(run.newest.table), np.array([[4.0, 4]]), 2)
    edited = run.edited(table=table).at(400)
    assert_array_equal(edited.model_at(run.steps).layers[0].weights, run.model.layers[0].weights)
    edited.save(tmp_path / "a.linclass")
    again = lc.open_run(tmp_path / "a.linclass")
    assert again.settings == edited.settings
    for step in (0, 77, run.steps, 400):
        assert_array_equal(flat(again.model_at(step)), flat(edited.model_at(step)))


@pytest.mark.parametrize(
    "options",
    [
        "--hidden 3,2 --activation sigmoid --rule logistic --threshold 0.3",
        "--hidden 4 --activation relu --expand radius,sines --batch-size 5 --l1 0.001",
        "--expand poly3 --no-bias",
    ],
)
def test_the_exported_script_arrives_at_the_same_weights(options, tmp_path, capsys):
    script = tmp_path / "a.py"
    assert (
        main(["train", "moons", *options.split(), "--epochs=3", "--json", f"--script={script}"])
        == 0
    )
    ours = json.loads(capsys.readouterr().out)
    theirs = printed_by(script)
    for one, other in zip(
        [*ours["layers"], ours], [*theirs.get("layers", []), theirs], strict=True
    ):
        assert_allclose(one["weights"], other["weights"], atol=1e-10)
        assert_allclose(one["bias"], other["bias"], atol=1e-10)


@pytest.mark.usefixtures("compiled")
def test_sizes_of_network_can_be_compared(capsys):
    assert main(["compare", "rings", "--vary", "hidden=none,1,4+4", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["runs"]
    assert [row["hidden"] for row in rows] == [[], [1], [4, 4]]
    assert max(rows[0]["accuracy"], rows[1]["accuracy"]) < 0.8 < rows[2]["accuracy"]


@pytest.mark.parametrize(
    ("data", "options", "words", "remedy"),
    [
        (lc.load("xor"), {}, "No line can", {"expand": ("product",)}),
        (lc.load("rings"), {}, "No line can", {"expand": ("radius",)}),
        (lc.load("spirals"), {}, "No line can", {"hidden": (16,), "expand": ()}),
        (lc.load("rings"), {"expand": "product"}, "Even with", {"expand": ("radius",)}),
        (lc.load("rings"), {"hidden": 2}, "Too few units", {"hidden": (4,)}),
        (lc.load("xor"), {"hidden": 2, "seed": 2}, "A poor start", {"seed": 3, "split_seed": 2}),
        (lc.load("rings"), {"hidden": 4, "activation": "relu", "lr": 3}, "Dead units", None),
        (lc.load("wine"), {"hidden": 4, "standardize": False}, "Saturated units", None),
    ],
)
@pytest.mark.usefixtures("compiled")
def test_the_notice_names_the_cause(data, options, words, remedy):
    found = diagnose(lc.train(data, **options))
    assert found.text.startswith(words)
    assert found.remedies[0].settings == remedy or remedy is None


@pytest.mark.usefixtures("compiled")
def test_the_overfitting_notice_offers_an_l2_that_mends_it_and_validation_rows():
    data = lc.load("moons", size=30, noise=0.9)
    wild = lc.train(data, expand="poly9")
    found = diagnose(wild)
    assert found.text.startswith("Overfitting")
    tame = lc.train(data, expand="poly9", **found.remedies[0].settings)
    before, after = (measures_at(run, run.steps) for run in (wild, tame))
    assert tame.settings.l2 > 0 and found.remedies[1].settings == {"validation_share": 0.2}
    assert before["test_loss"] > 3 * max(before["loss"], after["test_loss"])
    afterwards = diagnose(tame)
    assert afterwards is None or "Overfitting" not in afterwards.text


@pytest.mark.parametrize("source", ["iris", "overlap"])
@pytest.mark.usefixtures("compiled")
def test_classes_that_merely_overlap_are_offered_no_larger_model(source):
    data = lc.load(source, features=[3, 4]) if source == "iris" else lc.load(source)
    for options in ({}, {"hidden": 4}):
        found = diagnose(lc.train(data, **options))
        offered = {name for remedy in (found.remedies if found else ()) for name in remedy.settings}
        assert not offered & {"hidden", "expand"}


def test_a_plane_cuts_the_cube_in_the_polygon_of_geometry():
    (hexagon,) = faces(lc.Model([1, 1, 1], 0), np.zeros(3), np.ones(3))
    assert sorted(map(sorted, hexagon.round(9).tolist())) == [[-1, 0, 1]] * 6
    (square,) = faces(lc.Model([0, 0, 1], -6), np.full(3, 5.0), np.full(3, 2.0))
    assert_allclose(np.abs(square), [[1, 1, 0.5]] * 4)

"""The numbers of the Backprop view, against finite differences, a calculator and Matt Mazur."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

import linclass_gui as lc
from linclass_gui.base.notation import NOTATIONS, WORDS
from linclass_gui.base.numerals import parse
from linclass_gui.core.rules import RULES
from linclass_gui.explain.backprop import Backprop, Weight

ACTIVATIONS = {
    "tanh": np.tanh,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "relu": lambda z: z.clip(0),
}


def backprop_of(run, step, notation=WORDS):
    return Backprop(run.update_at(step), notation)


def every_weight(backprop):
    return [
        Weight(layer, unit, source)
        for layer, (weights, _) in enumerate(backprop.layers)
        for unit in range(len(weights))
        for source in [*range(weights.shape[1]), None]
    ]


def measured_slope(backprop, weight):
    learner, rows = backprop.learner, backprop.update.rows[:1]

    def loss(nudge):
        layers = [(w.copy(), b.copy()) for w, b in backprop.layers]
        w, b = layers[weight.layer]
        if weight.source is None:
            b[weight.unit] += nudge
        else:
            w[weight.unit, weight.source] += nudge
        x = learner.inputs(rows)
        for w, b in layers[:-1]:
            x = ACTIVATIONS[learner.settings.activation](x @ w.T + b)
        return learner.losses(x @ layers[-1][0].T + layers[-1][1], rows)[0]

    return (loss(1e-6) - loss(-1e-6)) / 2e-6


def on_a_calculator(text):
    for sign, python in {"−": "-", "×": "*", "÷": "/", "^": "**", "√": "sqrt"}.items():
        text = text.replace(sign, python)
    return eval(text, {"sqrt": math.sqrt})


def check_sums(chain):
    for worked in chain.sums:
        shown = parse(worked.result[2:])
        assert on_a_calculator(worked.working) == pytest.approx(shown, rel=6e-3, abs=1e-15)
        assert worked.value == pytest.approx(shown, rel=6e-3, abs=1e-15)


def test_mazurs_example():
    """Matt Mazur, A Step by Step Backpropagation Example."""
    data = lc.Dataset.from_arrays([[0.05, 0.1]], ["o2"], classes=["o1", "o2"])
    hidden = {"weights": [[0.15, 0.2], [0.25, 0.3]], "bias": [0.35, 0.35]}
    start = {"weights": [[0.4, 0.45], [0.5, 0.55]], "bias": [0.6, 0.6], "layers": [hidden]}
    book = {"rule": "sigmoid-squared", "activation": "sigmoid", "targets": (0.01, 0.99)}
    run = lc.train(data, by_hand=True, start=start, bias="fixed", lr=0.5, epochs=1, **book)
    backprop = backprop_of(run, 1)
    assert backprop.sums[0][0] == pytest.approx(0.3775)
    assert_allclose(backprop.values[1], [0.593269992, 0.596884378], atol=1e-8)
    assert_allclose(backprop.values[2], [0.75136507, 0.772928465], atol=1e-8)
    assert backprop.loss == pytest.approx(0.298371109, abs=1e-8)
    for weight, factors, derivative, new in (
        (Weight(1, 0, 0), [0.74136507, 0.186815602, 0.593269992], 0.082167041, 0.35891648),
        (Weight(0, 0, 0), [0.036350306, 0.241300709, 0.05], 0.000438568, 0.149780716),
    ):
        chain = backprop.chain(weight)
        assert_allclose([each.value for each in chain.factors], factors, atol=1e-8)
        assert chain.whole.value == pytest.approx(derivative, abs=1e-8)
        assert on_a_calculator(chain.sums[-1].working) == pytest.approx(new, abs=1e-4)
    assert not backprop.chain(Weight(0, 0, None)).update


@pytest.mark.parametrize("rule", [name for name in RULES if name != "slope"])
@pytest.mark.parametrize(
    ("classes", "options"),
    [
        ("2,3", {"hidden": (2, 1), "class_weight": "balanced"}),
        ("1,2,3", {"hidden": (2, 5), "activation": "sigmoid", "batch_size": 4}),
        ("2,3", {"hidden": 3, "activation": "relu"}),
    ],
)
def test_each_chain_multiplies_to_the_slope_that_a_nudge_measures(rule, classes, options):
    run = lc.train(lc.load("iris", classes=classes), rule=rule, epochs=1, lr=0.01, **options)
    updates = map(run.update_at, range(2, 60))  # A score of 0 is a kink in a perceptron's loss.
    step = next(each.step for each in updates if each.errors[0].any() and each.scores[0].all())
    backprop = backprop_of(run, step)
    for weight in every_weight(backprop):
        chain, slope = backprop.chain(weight), measured_slope(backprop, weight)
        assert math.prod(each.value for each in chain.factors) == pytest.approx(slope, abs=1e-7)
        assert backprop.by_weight(weight) == pytest.approx(slope, abs=1e-7)


@pytest.mark.parametrize("notation", ["words", "threshold"])
@pytest.mark.parametrize(
    "options",
    [
        {"l2": 0.1, "l1": 0.05, "decay": 0.5},
        {"optimizer": "momentum", "batch_size": 4, "reduction": "sum"},
        {"optimizer": "adam", "batch_size": 4, "l2": 0.1},
    ],
)
def test_a_calculator_gets_from_the_chain_to_the_weight_that_training_made(options, notation):
    run = lc.train(lc.load("xor"), hidden=(2, 5), epochs=1, **options)
    backprop, after = backprop_of(run, 3, NOTATIONS[notation]), run.update_at(3).after.layers
    for weight in every_weight(backprop):
        check_sums(chain := backprop.chain(weight))
        weights, bias = after[weight.layer]
        new = [*weights[weight.unit], bias[weight.unit] * (-1 if notation == "threshold" else 1)]
        exact = chain.sums[-1].formula.right.value()
        assert exact == pytest.approx(new[-1 if weight.source is None else weight.source])


def test_with_no_bias_a_units_chain_ends_at_its_sum():
    backprop = backprop_of(lc.train(lc.load("xor"), hidden=2, bias=False, epochs=1), 1)
    check_sums(chain := backprop.chain(Weight(0, 1, None)))
    assert chain.whole.by == "sum" and not chain.update


def test_a_layers_gradient_size_is_the_length_of_its_measured_slopes():
    run = lc.train(lc.load("xor"), hidden=(2, 2, 2), activation="sigmoid", l2=0.1, epochs=1)
    backprop = backprop_of(run, 1)
    weights = [each for each in every_weight(backprop) if each.source is not None]
    for layer, size in enumerate(backprop.gradient_sizes):
        slopes = [measured_slope(backprop, each) for each in weights if each.layer == layer]
        assert size == pytest.approx(np.linalg.norm(slopes), rel=1e-4)

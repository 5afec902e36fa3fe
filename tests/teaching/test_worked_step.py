"""Every sum of a worked step comes out on a calculator, for any rule, convention and notation."""

import math
import re
from functools import cache

import numpy as np
import pytest

import linclass_gui as lc
from linclass_gui.base.notation import NOTATIONS
from linclass_gui.explain.blocks import Sum
from linclass_gui.explain.models import equation, explain, shows_gradient
from linclass_gui.files.latex import as_latex
from linclass_gui.teaching import practice

POINTS = [[1, 2], [-1, 0.5], [2, -1], [0, 0], [0.3, 1.1], [-2, -0.4]]
TWO = lc.Dataset.from_arrays(POINTS, ["+1", "-1", "+1", "-1", "+1", "+1"])
THREE = lc.Dataset.from_arrays(POINTS, ["oak", "elm", "ash"] * 2)
RULES = ["perceptron", "step-perceptron", "hinge", "delta", "sigmoid-squared", "logistic"]
RULES += ["softmax", "multiclass-perceptron", "multiclass-hinge"]
CONVENTIONS = [
    {},
    {"tie": "mistake"},
    {"tie": "positive"},
    {"tie": "negative"},
    {"targets": (-1, 1)},
    {"targets": (0.1, 0.99)},
    {"half": False},
    {"bias": "fixed", "start": "random"},
    {"bias": False},
    {"batch_size": 3},
    {"batch_size": 3, "reduction": "sum"},
    {"l2": 0.1, "l1": 0.05, "decay": 0.5, "standardize": True},
    {"class_weight": "balanced"},
    {"optimizer": "momentum", "l2": 0.1},
    {"optimizer": "adam", "l1": 0.01},
    {"hidden": 2, "activation": "sigmoid"},
    {"hidden": (2, 2), "activation": "relu", "optimizer": "adam", "batch_size": 2},
]
KEYS = {"exp": math.exp, "ln": math.log, "sqrt": math.sqrt, "tanh": math.tanh, "np": np}


@cache
def runs_of(rule):
    """A run for each convention that the rule takes, with two classes and with three."""
    runs = []
    for number, options in enumerate(CONVENTIONS):
        for data in (TWO, THREE) if number % 2 == 0 else (TWO,):
            try:
                runs.append(lc.train(data, by_hand=True, rule=rule, lr=0.1, epochs=2, **options))
            except lc.LinclassError as error:
                assert "cannot apply" in str(error) or "between 0 and 1" in str(error)
    return runs


def in_turn(run, steps):
    """The steps to check. The rules that share a convention share out its steps between them."""
    settings = run.settings
    if settings.tie != "auto" or settings.targets or not settings.half:
        return steps
    turn = RULES.index(settings.rule) + runs_of(settings.rule).index(run)
    return [steps[turn % len(steps)]]


def keyed_in(text):
    for old, new in zip("−×÷^√", ["-", "*", "/", "**", "sqrt"], strict=True):
        text = text.replace(old, new)
    return eval(re.sub(r"\(([^(),]+,[^()]+)\)(?<!max)", vector_or_call, text), KEYS)


def vector_or_call(found):
    is_call = found.string[: found.start()].endswith(("max", "min"))
    return found[0] if is_call else f"np.array([{found[1]}])"


def assert_rounds_to(value, shown):
    digits, _, exponent = shown.replace("−", "-").partition("e")
    unit = 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))
    assert abs(value - float(shown.replace("−", "-"))) <= 0.5001 * unit, shown


@pytest.mark.parametrize("rule", RULES)
def test_each_sum_comes_out_and_ends_at_the_weights_that_training_found(rule):
    count = 0
    for number, run in enumerate(runs_of(rule)):
        for step in in_turn(run, (1, 2, run.steps)):
            notation = list(NOTATIONS.values())[(number + step) % len(NOTATIONS)]
            as_gradient = shows_gradient(run.learner, notation, step == 2)
            worked = explain(run.update_at(step), "score", notation, as_gradient)
            for line in (each for each in worked.blocks() if isinstance(each, Sum)):
                assert_rounds_to(keyed_in(line.working), line.result[2:])
                assert keyed_in(line.working) == pytest.approx(line.value, rel=0.01, abs=6e-4)
                count += 1
            for layer, (w, b) in zip(worked.layers, run.update_at(step).after.layers, strict=True):
                last = {each.name: each for each in layer.changes(0, 9) if isinstance(each, Sum)}
                assert last[f"{notation.weights}₂"].value == w[0, 1]
                if run.settings.bias is True:
                    sign = -1 if notation.based_on == "threshold" else 1
                    assert last[notation.bias].value == sign * b[0]
                else:
                    assert notation.bias not in last and "gains" not in layer.glossary(0)
                kept, change, total = layer.in_brief(0)
                results = total[2:].strip("()").split(", ")
                found = eval_vectors(f"{kept} {change}")
                for value, shown in zip(found, results, strict=True):
                    assert_rounds_to(value, shown)
                assert layer.scoring(0).endswith(".")
            assert not re.search("[θηαβ∂∇₀-₉]", as_latex(worked))
    assert count > 170


def eval_vectors(text):
    return keyed_in(text.replace("√", "np.√"))


@pytest.mark.parametrize("rule", RULES)
def test_a_nudge_measures_the_derivative_or_finds_a_kink(rule):
    verdicts = set()
    for run in runs_of(rule):
        if rule == "step-perceptron" and run.settings.targets:
            continue
        for step in in_turn(run, (1, run.steps)):
            for layer in run.explain(step, "threshold").layers:
                for column in layer.columns:
                    *_, measured, formula, verdict = layer.check(0, column)
                    assert_rounds_to(keyed_in(measured.working), measured.result[2:])
                    verdicts.add(word := re.search("agree|kink|differ", verdict)[0])
                    if word == "agree":
                        assert measured.value == pytest.approx(formula.value, abs=1e-5)
    assert "agree" in verdicts and "differ" not in verdicts
    assert "kink" in verdicts or "perceptron" not in rule


def test_a_rule_whose_error_is_not_its_losss_derivative_is_found_out():
    rule = lc.Rule("mine", lambda score, target: target - score, lambda s, t: (t - s) ** 2)
    worked = lc.train(TWO, by_hand=True, rule=rule, lr=0.1).explain(1)
    *_, measured, formula, verdict = worked.check(0, worked.columns[1])
    assert (round(measured.value, 6), formula.value) == (-4, -2) and "differ" in verdict


def test_a_threshold_is_minus_the_bias():
    """The first update in Negnevitsky's table for AND, but with a threshold that learns."""
    data = lc.Dataset.from_arrays([[1, 0]], [0], classes=[0, 1])
    run = lc.train(data, by_hand=True, rule="step-perceptron", lr=0.1, start="0.3,-0.1,-0.2")
    lines = str(run.explain(1, "threshold")).splitlines()
    assert "  score = 0.3 × 1 + (−0.1 × 0) − 0.2 = 0.1" in lines and "error = t − o" in lines
    assert "  θ = 0.2 + 0.1 × (−1) × (−1) = 0.3" in lines
    assert "  θ₀ = −0.2 + 0.1 × (−1) × 1 = −0.3" in str(run.explain(1, "theta")).splitlines()


def test_books_write_a_gradient_except_for_the_perceptrons():
    logistic, perceptron = (lc.train(TWO, rule=rule) for rule in ("logistic", "perceptron"))
    assert "w ← w − η × ∇L" in str(logistic.explain(1, "w-b"))
    assert "w ← w + η × error" in str(logistic.explain(1, "w-b", gradient=False))
    assert "w ← w + η × error" in str(perceptron.explain(1, "w-b"))
    assert "w ← w − rate × ∇loss" in str(perceptron.explain(1, gradient=True))
    with pytest.raises(lc.LinclassError, match="Adam"):
        lc.train(TWO, optimizer="adam").explain(1, gradient=False)


def test_the_boundary_is_where_the_output_is_midway_between_the_targets():
    run = lc.train(TWO, by_hand=True, rule="delta", targets=(0, 1), start="2,1,-1", lr=1e-12)
    assert equation(run.learner, run.model_at(0), 0) == "2 x₁ + 1 x₂ − 1 = 0.5"


def test_labels_keep_their_signs_and_read_as_classes(tmp_path):
    (path := tmp_path / "signs.csv").write_text("a,b,y\n1,2,+1\n3,1,-1\n2,2,+1\n0,1,-1\n")
    assert lc.load(path, classes="1,-1").class_names == ("+1", "-1")
    run = lc.train(lc.load(path), by_hand=True, rule="perceptron", start="-1,0,0")
    assert run.explain(1).sentence.startswith("This point of class +1 was taken for class −1,")


@pytest.mark.parametrize("rule", RULES)
def test_practice_takes_the_true_weights_of_any_layer_and_no_fixed_bias(rule):
    asked = 0
    for number, run in enumerate(runs_of(rule)):
        if reason := practice.reason_disabled(run):
            assert run.settings.batch_size > 1 or "gradient descent" in reason
            continue
        notation = list(NOTATIONS.values())[number % len(NOTATIONS)]
        for step in in_turn(run, (1, 2, 5)):
            update = run.update_at(step)
            layers = explain(update, "score", notation).layers
            for layer, old, new in zip(
                layers, update.before.layers, update.after.layers, strict=True
            ):
                exercise = practice.exercise(layer, 0)
                values = {}
                for name, (w, b) in (("old", old), ("new", new)):
                    bias = [-b[0] if notation.based_on == "threshold" else b[0]]
                    bias = bias if run.settings.bias is True else []
                    is_first = notation.based_on in ("theta", "beta")
                    values[name] = np.array([*bias, *w[0]] if is_first else [*w[0], *bias])
                is_tiny = "new − old" in exercise.wanted
                right, same = (each - is_tiny * values["old"] for each in reversed(values.values()))
                way = [layer.update.scores[0, 0], layer.update.errors[0, 0]]
                assert len(exercise.questions) == 2 + len(right)
                assert practice.hint(exercise.questions, [*way, *right]) is None
                if (right != same).any():
                    assert practice.hint(exercise.questions, [None, None, *same])
                assert "Too fine" not in "".join(exercise.givens)
                asked += 1
    assert asked >= 10

"""Practice accepts what is worked from the digits shown, and refuses the usual slips."""

import re
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import linclass_gui as lc
from linclass_gui.teaching import practice

PLAIN = {"standardize": False, "order": "listed", "test_share": 0, "start": "zero"}
RULES = ("perceptron", "hinge", "delta", "logistic", "softmax")
RUNS = [
    *(("iris", {"rule": rule}) for rule in RULES),
    *(("overlap", {"rule": rule, "l2": 0.1, "l1": 0.01, "decay": 0.5}) for rule in RULES),
    ("iris", {"rule": "perceptron", "lr": 0.1, "standardize": False, "start": "zero"}),
    ("or", {"rule": "hinge", "lr": 0.1, "standardize": False, "start": "zero"}),
    ("iris", {"rule": "logistic", "lr": 5, "standardize": False}),
    ("overlap", {"rule": "delta", "lr": 1e-7, "bias": False}),
    ("moons", {"hidden": 3}),
    ("fruit", {}),
    ("miles", {}),
]


def worked_from(text, rule, is_slope):
    """A student's old values and changes, with and without a slip of sign, from `text` alone."""

    def given(name, otherwise=None):
        found = re.search(
            rf"(?:^|  |so |take ){name} = (\([^)]*\)|[-+\d][-\d.e]*\d|\d)", text, re.M
        )
        return np.array(found[1].strip("()").split(","), float) if found else otherwise

    text = text.replace("−", "-").replace("scores are", "  others =")
    rate, target, x = given("rate"), given("target"), given("(?:x′?|h)")
    if is_slope:
        change = rate * (target - given("m") * x) / x
        return given("m"), change, -change
    w, b = given("w"), given("b", np.zeros(0))
    score = round(w @ x + b.sum(), 13)
    error = given("error")
    if error is None:
        error = {
            "perceptron": lambda: target * (target * score <= 0),
            "hinge": lambda: target * (target * score <= 1),
            "delta": lambda: target - score,
            "logistic": lambda: target - 1 / (1 + np.exp(-score)),
            "softmax": lambda: target - 1 / (1 + np.exp(given("others") - score).sum()),
        }[rule]()

    def change(error):
        dw = rate * error * x - rate * given("L2", 0) * w
        dw = dw - np.clip(w + dw, -rate * given("L1", 0), rate * given("L1", 0))
        return np.append(dw, (rate * error)[: len(b)])

    return np.append(w, b), change(error), change(-error)


def test_no_fair_answer_is_refused_and_no_slip_accepted():
    tried, failed, random = Counter(), Counter(), np.random.RandomState(0)
    for source, options in RUNS:
        run = lc.train(lc.load(source), epochs=30 if source in ("or", "fruit") else 5, **options)
        for step in np.sort(random.permutation(run.steps)[:40]) + 1:
            explanation = run.explain(int(step))
            plane, update = explanation.focus, explanation.update
            exercise = practice.exercise(explanation, plane)
            text, rule = "\n".join(exercise.givens), update.learner.rule.name
            old, change, flipped = worked_from(text, rule, rule == "slope")
            before, after = (
                np.append(each.weights[plane], each.bias[plane])[: len(old)]
                for each in (update.before, update.after)
            )
            wanted = exercise.wanted.replace("a whole number", "0 decimal places")
            if places := re.search(r"(\d) decimal places", wanted):
                worked, exact, same, wrong = (
                    np.round(values, int(places[1]))
                    for values in (old + change, after, old, old + flipped)
                )
            else:
                worked = [float(f"{value:.3g}") for value in change]
                exact, same, wrong = change, 0 * change, flipped
            cases = {"worked": (worked, True), "rounded": (exact, True)}
            if (before != after).any():
                cases["unchanged"] = same, False
            if (before != after).any() and update.errors[0, plane]:
                cases["wrong sign"] = wrong, False
            for name, (values, is_right) in cases.items():
                answers = [None, None, *map(float, values)]
                tried[name] += 1
                if (practice.hint(exercise.questions, answers) is None) != is_right:
                    failed[name, source, str(options)] += 1
    assert not failed and min(tried.values()) > 400


def first_step(x, **options):
    data = lc.Dataset.from_arrays([x, [-3, -1]], [1, 0])
    return practice.exercise(lc.train(data, **PLAIN, **options).explain(1), 0)


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ([-0.1, -0.2, -0.1], "wrong way"),
        ([1, 2, 1], "multiply by the rate"),
        ([0.1, 0.2, 0], "forgot the bias"),
        ([0.1, 0.2, None], "forgot the bias"),
        ([0, 0, 0], "leaves it as it was"),
    ],
)
def test_a_slip_is_named_and_the_answer_kept_back(answers, words):
    exercise = first_step([1, 2], rule="perceptron", lr=0.1)
    hint = practice.hint(exercise.questions, [None, None, *answers])
    assert words in hint and not re.search("[0-9]", hint)
    assert "b ← b + rate × error" in exercise.givens


@pytest.mark.parametrize(
    ("rule", "answers", "words"),
    [  # The score is 1 − 3 = −2 and the target is 1, so target − score is 3.
        ("perceptron", [-2, 3, None, None, None], "as target − score"),
        ("perceptron", [None, None, 4, 8, 3], "as target − score"),
        ("logistic", [None, None, 4, 8, 3], "as target − score"),
        ("delta", [None, None, -2, -10, -3], "not score − target"),
    ],
)
def test_the_mix_up_of_target_minus_score_is_named(rule, answers, words):
    data, start = (
        lc.Dataset.from_arrays([[1, 3], [0, 1]], [1, 0]),
        {"weights": [[1, -1]], "bias": [0]},
    )
    run = lc.train(data, **PLAIN | {"start": start}, rule=rule, lr=1, epochs=1)
    assert words in practice.hint(practice.exercise(run.explain(1), 0).questions, answers)


def test_a_correctly_rounded_small_weight_is_right():
    asked = first_step([0.908, 2], rule="logistic", lr=0.1).questions  # 0.1 × 0.5 × 0.908 = 0.0454
    assert practice.hint(asked, [0, 0.5, 0.045, 0.1, 0.05]) is None
    assert practice.hint(asked, [0, 0.5, 0.048, 0.1, 0.05])


def test_a_tiny_step_asks_for_its_changes():
    exercise = first_step([1, 2], rule="delta", lr=1e-8)
    assert exercise.questions[2].label == "change in w₁"
    assert practice.hint(exercise.questions, [None, None, 1e-8, 2e-8, 1e-8]) is None
    assert practice.hint(exercise.questions, [None, None, 0, 0, 0])


@pytest.mark.parametrize("rule", ["perceptron", "hinge"])
@pytest.mark.parametrize("rate", ["0.1", "0.3"])
def test_answers_in_exact_fractions_are_right_at_every_tie(rule, rate):
    run = lc.train(lc.load("and"), rule=rule, lr=float(rate), epochs=15, **PLAIN)
    w, margin, ties = np.array([Fraction(0)] * 3), int(rule == "hinge"), 0
    for step in range(60):
        x, target = (
            np.array([*map(int, run.data.X[step % 4]), 1]),
            2 * int(run.data.y[step % 4]) - 1,
        )
        score = w @ x
        error = target * int(target * score <= margin)
        w, ties = w + Fraction(rate) * error * x, ties + (target * score == margin)
        exercise, answers = practice.exercise(run.explain(step + 1), 0), [score, error, *w]
        assert practice.hint(exercise.questions, [*map(float, answers)]) is None
        shown = " ".join([*exercise.givens, practice.verdict(exercise.questions, [9.0] * 5)])
        assert not re.search(r"\.\d\d\d\d|e−\d|Too fine", shown), shown
    assert ties or rate == "0.3"

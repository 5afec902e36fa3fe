"""A rule of one's own trains, rewinds and explains itself like any other."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, softmax

import linclass_gui as lc
from linclass_gui.core.examples import Examples
from linclass_gui.core.rules import RULES
from linclass_gui.explain.formulas import rule_formulas
from linclass_gui.files.script import export_script
from linclass_gui.runs.preparing import prepare

MINE = lc.Rule("mine", error=lambda score, target: target - np.tanh(score))
PLAIN = {"order": "listed", "start": "zero", "standardize": False, "test_share": 0}


def test_it_equals_a_loop_written_by_hand():
    data, w, b = lc.load("blobs"), np.zeros(2), 0.0
    for x, label in list(zip(data.X, data.y, strict=True)) * 20:
        error = (2 * label - 1) - np.tanh(w @ x + b)
        w, b = w + 0.1 * error * x, b + 0.1 * error
    run = lc.train(data, rule=MINE, epochs=20, **PLAIN)
    assert_allclose([*run.model.weights[0], *run.model.bias], [*w, b])
    assert_array_equal(
        run.model_at(60).weights, lc.train(data, rule=MINE, epochs=1, **PLAIN).model.weights
    )
    assert "error = target − tanh(score)" in str(run.explain(3))


def test_it_never_trains_as_the_rule_whose_name_it_takes():
    still = lc.Rule("hinge", error=lambda score, target: 0 * score, lr=0.7)
    run = lc.train(lc.load("overlap", size=1300), rule=still, epochs=1, start="zero")
    assert run.model.is_blank and run.settings.lr == 0.7


def test_it_may_change_its_arguments_or_do_more_than_arithmetic():
    def error(score, target):
        target[score * target > 0] = 0
        return target

    data = lc.load("blobs")
    run = lc.train(data, rule=lc.Rule("mine", error), epochs=3, **PLAIN)
    usual = lc.train(data, rule="perceptron", epochs=3, **PLAIN)
    assert_allclose(run.model.weights, usual.model.weights)
    assert "error = rule(score, target)" in str(run.explain(1))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"error": lambda score, target: target[:, 0]}, "error of the rule “mine” has the shape"),
        ({"error": lambda score, target: 1 / 0}, "“mine” raised ZeroDivisionError"),
        ({"error": lambda score: score}, "“mine” raised TypeError"),
        ({"error": lambda score, target: np.log(-abs(target))}, "“mine” is not a number"),
        ({"error": lambda score, target: target / (0 * score)}, "“mine” .* gives -?inf for the"),
        ({"error": lambda score, target: None}, "“mine” must return real numbers"),
        ({"error": lambda score, target: target * 1j}, "“mine” must return real numbers"),
        ({"error": MINE.error, "lr": 0}, "“mine” must be above 0"),
        ({"error": MINE.error, "loss": lambda score, target: 0}, "loss of the rule “mine”"),
        ({"error": "target - score"}, "must be functions"),
        ({"error": MINE.error, "lr": -1}, "rate of the rule “mine”"),
    ],
)
def test_a_fault_names_the_rule(options, words):
    with pytest.raises(lc.LinclassError, match=words):
        lc.train(lc.load("iris"), rule=lc.Rule("mine", **options))


def test_a_slip_of_the_sign_is_not_said_to_win_a_point_over():
    data = lc.Dataset.from_arrays([[1, 0], [-1, 0]], ["a", "b"])
    run = lc.train(data, rule=lc.Rule("mine", lambda score, target: -target), **PLAIN)
    assert "taken for class b, yet the weights move the wrong way" in str(run.explain(3))


def test_a_bare_function_is_told_how_to_become_a_rule():
    with pytest.raises(lc.LinclassError, match=r"Rule\("):
        lc.train(lc.load("iris"), rule=MINE.error)


@pytest.mark.parametrize(
    "error",
    [
        lambda score, target: target * np.exp(-target * score),
        lambda score, target: (target + 1) / 2 - np.exp(score) / (1 + np.exp(score)),
    ],
)
def test_an_overflow_at_a_huge_score_is_divergence(error):
    with pytest.raises(lc.LinclassError, match="diverged"):
        lc.train(lc.load("overlap"), rule=lc.Rule("mine", error, lr=1000))


@pytest.mark.parametrize(
    ("error", "formula"),
    [
        (lambda s, t, *, gain=2: gain * (t - s), "2 × (target − score)"),
        (lambda s, t: np.clip(t - s, -np.inf, 1), "clip(target − score, −∞, 1)"),
        (
            lambda s, t: np.where(((s < -1) | (s > 1)) & (t > 0), t, 0),
            "target if (score < −1 or score > 1) and target > 0, else 0",
        ),
        (RULES["logistic"].error, "target − sigmoid(score)"),  # Its targets are ±1.
    ],
)
def test_its_formula_reads_as_it_was_written(error, formula):
    run = lc.train(lc.load("blobs"), rule=lc.Rule("mine", error, lr=0.01), epochs=1)
    assert f"error = {formula}\n" in str(run.explain(1))


def test_it_trains_three_classes_in_batches_and_charts_its_loss():
    rule = lc.Rule("mine", MINE.error, lambda score, target: (target - score) ** 2, lr=0.02)
    data, w, b = lc.load("iris"), np.zeros((3, 4)), np.zeros(3)
    targets = 2 * np.eye(3)[data.y] - 1
    first_loss = (targets**2).sum(axis=1).mean()
    for first in range(0, 150, 40):
        x = data.X[first : first + 40]
        errors = targets[first : first + 40] - np.tanh(x @ w.T + b)
        w, b = w + 0.02 * errors.T @ x / len(x), b + 0.02 * errors.mean(axis=0)
    run = lc.train(data, rule=rule, batch_size=40, epochs=1, **PLAIN)
    assert_allclose(run.model.scores(data.X), data.X @ w.T + b)
    assert run.curve.values("loss")[0, 0] == pytest.approx(first_loss)


def test_it_is_not_saved_or_exported(tmp_path):
    with pytest.raises(lc.LinclassError, match="“mine” is a rule of your own"):
        export_script(tmp_path / "a.py", lc.train(lc.load("iris"), rule=MINE, epochs=1))
    with pytest.raises(lc.LinclassError, match="never holds code"):
        lc.train(lc.load("iris"), rule=MINE, epochs=1).save(tmp_path / "a.linclass")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("rule", [*RULES.values(), MINE], ids=str)
def test_the_formulas_on_screen_give_the_step(rule):
    run = lc.Run.of(prepare(Examples.of(lc.load("blobs")), {"rule": rule, "l2": 0.1}).at(9))
    for step in range(1, 10):
        update, x = run.update_at(step), run.learner.inputs(run.update_at(step).rows)
        known = {
            "score": update.scores,
            "target": update.targets,
            "sigmoid": expit,
            "softmax": softmax,
        }
        known |= {"winner": lambda s: s == s.max(), "total": np.sum}
        known |= {"too_close": lambda s, t=update.targets: (s + 1 > s[t == 1]) * (1 - t)}
        output, error, *_ = rule_formulas(run.learner)
        known |= {} if output is None else {"output": output.value(known=known)}
        errors = error.value(known=known)
        old = update.before.weights
        known = {"w": old, "m": old, "rate": run.settings.lr, "L2": 0.1, "error": errors.T, "x": x}
        assert_allclose(run.explain(step).formula.right.value(known=known), update.after.weights)

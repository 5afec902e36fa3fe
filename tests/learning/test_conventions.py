"""Each book's conventions, against a plain loop and against published examples."""

import json
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import linclass_gui as lc
from linclass_gui.cli import main
from linclass_gui.files.script import export_script
from linclass_gui.runs.experiment import Experiment
from tests.learning.engines import by_both_engines, printed_by


def plain_errors(scores, label, rule, tie=None, targets=None, half=True, **_):
    """One sample's error at each output, written as a textbook would."""
    own = [label == 1] if len(scores) == 1 else [label == c for c in range(len(scores))]
    if rule == "multiclass-perceptron":
        return [own[c] - (c == scores.index(max(scores))) for c in range(len(scores))]
    if rule == "multiclass-hinge":
        close = [c != label and score - scores[label] + 1 > 0 for c, score in enumerate(scores)]
        return [sum(close) if own[c] else -close[c] for c in range(len(scores))]
    low, high = targets or ((-1, 1) if rule in ("delta", "perceptron") else (0, 1))
    errors = []
    for score, is_own in zip(scores, own, strict=True):
        target = high if is_own else low
        if rule == "delta":
            errors.append((target - score) * (1 if half else 2))
        elif rule == "sigmoid-squared":
            output = 1 / (1 + math.exp(-score))
            errors.append((target - output) * output * (1 - output) * (1 if half else 2))
        else:
            tie = tie or ("mistake" if rule == "perceptron" else "positive")
            fires = (
                score > 0 if score else {"positive": 1, "negative": 0, "mistake": not is_own}[tie]
            )
            output = high if fires else low
            errors.append(target - output if rule != "perceptron" else target * (output != target))
    return errors


def plain_loop(X, y, w, b, options):
    size, rate, updates = options.get("batch_size", 1), options["lr"], [0] * options["epochs"]
    for epoch in range(options["epochs"]):
        for first in range(0, len(y), size):
            x, labels = X[first : first + size], y[first : first + size]
            each = zip((x @ w.T + b).tolist(), labels.tolist(), strict=True)
            errors = np.array([plain_errors(*sample, **options) for sample in each])
            share = rate / (1 if options.get("reduction") == "sum" else len(x))
            change = share * errors.T @ x, share * errors.sum(axis=0) * ("bias" not in options)
            w, b = w + change[0], b + change[1]
            updates[epoch] += any(part.any() for part in change)
    return w, b, updates


CASES = [
    *(
        {"rule": rule, "tie": tie}
        for rule in ("perceptron", "step-perceptron")
        for tie in ("mistake", "positive", "negative")
    ),
    {"rule": "step-perceptron", "targets": (-1, 1), "bias": "fixed"},
    {"rule": "step-perceptron", "classes": 3},
    {"rule": "delta", "targets": (0, 1), "half": False, "lr": 1 / 64},
    {"rule": "delta", "batch_size": 4, "reduction": "sum", "lr": 1 / 64, "classes": 3},
    {"rule": "sigmoid-squared", "targets": (0.1, 0.8)},
    {"rule": "sigmoid-squared", "half": False, "classes": 3, "bias": "fixed"},
    {"rule": "multiclass-perceptron", "classes": 3},
    {"rule": "multiclass-hinge", "classes": 4},
    {"rule": "multiclass-hinge", "classes": 3, "batch_size": 4, "reduction": "sum"},
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_a_convention_agrees_with_a_plain_loop_everywhere(case, tmp_path):
    """Halves are exact in binary, so the plain loop meets its ties exactly, and there are many."""
    options = {"lr": 0.5, "epochs": 6} | case
    classes, random = options.pop("classes", 2), np.random.RandomState(1)
    X, y = random.randint(-2, 3, (12, 2)), np.arange(12) % classes
    shape = (1 if classes == 2 else classes, 2)
    w, b = random.randint(-1, 2, shape) / 2, random.randint(-1, 2, shape[0]) / 2
    run = lc.train(lc.Dataset.from_arrays(X, y), by_hand=True, start=lc.Model(w, b), **options)
    w, b, updates = plain_loop(X, y, w, b, options)

    assert run.table.updates.tolist() == updates
    run.save(tmp_path / "a.linclass")
    export_script(tmp_path / "a.py", run)
    script = printed_by(tmp_path / "a.py")
    ends = by_both_engines(run.segment, run.steps)
    assert [end.updates for end in ends] == [sum(updates)] * 2
    models = [end.parameters for end in ends] + [lc.Model(script["weights"], script["bias"])]
    for model in (*models, lc.open_run(tmp_path / "a.linclass").model):
        assert_allclose(np.column_stack([model.weights, model.bias]), np.c_[w, b], atol=1e-12)


@pytest.mark.parametrize(
    ("options", "predicted"),
    [
        ({"rule": "perceptron"}, [0, 0, 1, 1]),
        ({"rule": "step-perceptron"}, [0, 1, 1, 1]),
        ({"rule": "step-perceptron", "tie": "negative"}, [0, 0, 1, 1]),
        ({"rule": "delta", "targets": (0, 1)}, [0, 0, 0, 1]),
        ({"rule": "sigmoid-squared", "targets": (0.5, 0.8)}, [0, 0, 0, 1]),
    ],
)
def test_the_boundary_is_where_the_output_is_midway_between_the_targets(options, predicted):
    data = lc.Dataset.from_arrays([[-1], [0], [0.5], [0.7]], predicted)
    run = lc.train(data, by_hand=True, start="1,0", epochs=1, **options)
    assert run.model_at(0).predict(data.X).tolist() == predicted
    assert run.curve.values("score")[0, 0] == 1


def test_mazurs_backward_pass():
    """Matt Mazur, A Step by Step Backpropagation Example."""
    data = lc.Dataset.from_arrays([[0.05, 0.1]], ["o2"], classes=["o1", "o2"])
    hidden = {"weights": [[0.15, 0.2], [0.25, 0.3]], "bias": [0.35, 0.35]}
    start = {"weights": [[0.4, 0.45], [0.5, 0.55]], "bias": [0.6, 0.6], "layers": [hidden]}
    book = {"rule": "sigmoid-squared", "activation": "sigmoid", "targets": (0.01, 0.99)}
    run = lc.train(data, by_hand=True, start=start, bias="fixed", lr=0.5, epochs=1, **book)
    assert run.loss_at(0) == pytest.approx(0.298371109, abs=1e-9)
    assert_allclose(run.model.weights[0], [0.35891648, 0.408666186], atol=1e-8)
    assert_allclose(run.model.layers[0].weights[1], [0.24975114, 0.29950229], atol=1e-8)


def test_a_fixed_bias_stays_even_when_the_features_are_scaled():
    run = lc.train(lc.load("iris", classes="2,3"), start="1,0,0,0,-3", bias="fixed", epochs=2)
    assert run.model.bias == -3 and run.model.weights.all()


def test_weights_that_are_set_at_the_start_last(tmp_path, capsys):
    given = lc.Model([0.3, -0.1], -0.2)
    run = lc.train(lc.load("and")).at(0).edited(model=given).at(5)
    compared = Experiment.varying(run, "lr", [0.1, 0.5]).runs
    for each in (run.restarted(run.newest, run.settings), *compared):
        assert_array_equal(each.model.weights, given.weights)
    run.save(path := str(tmp_path / "exam.linclass"))
    book = "--rule step-perceptron --fixed-bias --lr 0.1 --epochs 5 --json"
    assert main(["train", path, *book.split()]) == 0
    result = json.loads(capsys.readouterr().out)  # Negnevitsky, Artificial Intelligence
    assert [epoch["updates"] for epoch in result["epochs"]] == [2, 1, 2, 1, 0]
    assert_allclose(result["weights"], [[0.1, 0.1]])


def test_a_printed_result_is_a_start(tmp_path, capsys):
    assert (
        main(["train", "xor", "--hidden", "3", "--activation", "relu", "--epochs", "1", "--json"])
        == 0
    )
    (path := tmp_path / "start.json").write_text(printed := capsys.readouterr().out)
    assert main(["train", "xor", "--start", str(path), "--epochs", "1", "--json"]) == 0
    second = json.loads(capsys.readouterr().out)
    assert second["start"]["loss"] == pytest.approx(json.loads(printed)["epochs"][0]["loss"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"start": "1,2"}, "1 weight in a row.* 2 inputs"),
        ({"start": "1,x,2"}, "“x” is not a number"),
        ({"start": "1,2,3/1,2,3/1,2,3"}, "3 rows"),
        ({"start": "1,2,3/1,2"}, "rows of one length"),
        ({"start": {"weights": [[1, float("nan")]]}}, "must be numbers"),
        ({"start": {"weights": [[1, 2]], "layers": [{"weights": [[1, 2]]}]}}, "Layer 1"),
        ({"start": [1, 2, 3]}, "A start is"),
        ({"start": "1,2,3", "hidden": 2}, "hidden units"),
        ({"start": "1,2,3", "bias": False}, "switched off"),
        ({"rule": "logistic", "tie": "positive"}, "“tie” cannot apply"),
        ({"rule": "hinge", "targets": (0, 1)}, "“targets” cannot apply"),
        ({"half": False}, "“half” cannot apply"),
        ({"rule": "delta", "targets": (1, 0)}, "low and a higher"),
        ({"rule": "sigmoid-squared", "targets": (-1, 1)}, "between 0 and 1"),
    ],
)
def test_what_does_not_fit_is_named(options, words):
    with pytest.raises(lc.LinclassError, match=words):
        lc.train(lc.load("and"), **options)


def test_a_start_is_refused_for_the_same_features_in_another_order():
    model = lc.train(lc.load("iris"), epochs=1).model
    with pytest.raises(lc.LinclassError, match="in that order"):
        lc.train(lc.load("iris", features="4,3,2,1"), start=model)


def test_runs_with_and_without_a_bias_share_their_given_weights():
    run = lc.train(lc.load("and"), start="1,2,3")
    for each in Experiment.varying(run, "bias", [True, False]).runs:
        assert_array_equal(each.model.weights, [[1, 2]])

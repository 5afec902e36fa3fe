"""L1, a decaying rate and no bias: in training, in the worked step and in what is exported."""

import json
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.preprocessing import StandardScaler

import linclass_gui as lc
from linclass_gui.analysis.diagnosis import diagnose
from linclass_gui.base.progress import unwatched
from linclass_gui.cli import main
from linclass_gui.data import edits
from linclass_gui.explain.blocks import Sum
from linclass_gui.files.latex import as_latex
from linclass_gui.files.script import export_script
from linclass_gui.files.view import View
from linclass_gui.teaching import practice
from linclass_gui.teaching.lessons import read_lesson
from linclass_gui.teaching.live_numbers import State, with_numbers
from tests.learning.engines import printed_by, trained
from tests.learning.test_rules import PLAIN, SKLEARN, points

ALL = {"l1": 0.05, "l2": 0.02, "decay": 0.5, "bias": False}


def calculated(text):
    typed = text.translate(str.maketrans("−×÷", "-*/")).replace("^", "**")
    return eval(
        re.sub(r"\(([^(),]+,[^()]+)\)$", r"np.array([\1])", typed) if "m" not in typed else typed,
        {"np": np, "ln": np.log},
    )


@pytest.mark.parametrize(("decay", "bias"), [(0.5, True), (0, False), (0.25, False)])
@pytest.mark.parametrize("rule", SKLEARN)
def test_decay_and_no_bias_equal_scikit_learn(rule, decay, bias):
    X, y = points(3)
    options = {"shuffle": False, "learning_rate": "invscaling", "tol": None, "max_iter": 5}
    options |= {"eta0": 0.02, "alpha": 0.05, "power_t": decay, "fit_intercept": bias}
    oracle = SGDClassifier(SKLEARN[rule], **options).fit(X, y)
    ours = {"rule": rule, "lr": 0.02, "l2": 0.05, "decay": decay, "bias": bias, "epochs": 5}
    run = lc.train(lc.Dataset.from_arrays(X, y), **ours, **PLAIN)
    assert_allclose(run.model.weights, oracle.coef_, atol=1e-12, rtol=0)
    assert_allclose(run.model.bias, oracle.intercept_, atol=1e-12, rtol=0)


def test_l1_in_one_batch_equals_scikit_learn():
    data = lc.load("wine", classes=[2, 3])
    options = {"lr": 0.5, "l1": 0.05, "epochs": 2000, "batch_size": 1000, "test_share": 0}
    run, scaler = lc.train(data, rule="logistic", **options), StandardScaler().fit(data.X)
    oracle = LogisticRegression(
        l1_ratio=1, C=1 / (0.05 * len(data.y)), solver="saga", tol=1e-12, max_iter=100_000
    ).fit(scaler.transform(data.X), data.y)
    assert np.count_nonzero(run.model.weights) == 6
    assert_allclose(run.model.weights * scaler.scale_, oracle.coef_, atol=1e-6)


def test_with_no_bias_standardising_does_not_centre():
    data = lc.load("iris")
    run = lc.train(data, rule="logistic", bias=False, epochs=2, **PLAIN | {"standardize": True})
    scaler = StandardScaler(with_mean=False).fit(data.X)
    options = {"shuffle": False, "learning_rate": "constant", "tol": None, "max_iter": 2}
    oracle = SGDClassifier(
        "log_loss", eta0=run.settings.lr, alpha=0, fit_intercept=False, **options
    )
    oracle.fit(scaler.transform(data.X), data.y)
    assert_allclose(run.model.weights * scaler.scale_, oracle.coef_, atol=1e-6)


def test_nothing_brings_a_bias_back():
    run = lc.train(lc.load("blobs"), bias=False, standardize=True, start="random", epochs=1)
    third = edits.add_points(edits.add_class(run.data), [[1, 1]], 2)
    for each in (run.at(0), run.edited(model=lc.Model([1, 2], 3)), run.edited(table=third)):
        assert not each.model.bias.any() and not each.at(each.steps + 9).model.bias.any()


def test_the_slope_with_decay_1_is_the_running_mean():
    options = {"rule": "slope", "lr": 1, "epochs": 1, "target_offsets": (0, 0)}
    run = lc.train(lc.load("fruit"), decay=1, **options)
    (w1, w2), (x, y) = run.model.weights[0], run.data.X[~run.data.is_test].T
    assert -w1 / w2 == pytest.approx(np.mean(y / x))


@pytest.mark.parametrize("fast", [False, True])
def test_the_bits_do_not_depend_on_where_training_pauses(fast):
    segment = lc.train(lc.load("wine"), epochs=1, **ALL).segment
    state = segment.first_checkpoint()
    for step in range(7, 211, 7):
        state = trained(segment, step, fast, state)
    assert_array_equal(state.parameters.flat(), trained(segment, 210, fast).parameters.flat())


@pytest.mark.parametrize("batch_size", [1, 5])
@pytest.mark.parametrize("source", ["overlap", "iris", "fruit"])
def test_a_calculator_agrees_with_every_line_of_the_working(source, batch_size):
    options = {"decay": 0.5} if source == "fruit" else ALL
    run = lc.train(lc.load(source), epochs=1, batch_size=batch_size, **options).at(39)
    for step in range(1, 40):
        for line in run.explain(step).blocks():
            if isinstance(line, Sum):
                value = calculated(line.working)
                assert value == pytest.approx(line.value, rel=6e-3, abs=1e-12)
                assert value == pytest.approx(calculated(line.result[2:]), rel=6e-3, abs=1e-12)


def test_latex_and_practice_follow_a_step_by_hand():
    data = lc.Dataset.from_arrays([[1, -8], [3, 4]], ["a", "b"])
    options = {"rule": "perceptron", "lr": 0.5, "l1": 2, "decay": 1, "bias": False}
    explanation = lc.train(data, **options, **PLAIN).explain(1)
    latex = as_latex(explanation)
    assert r"\text{rate} &= 0.5 \div 1^{1} = 0.5" in latex and "b &=" not in latex
    assert r"w_{1} &= \min(-0.5 + 0.5 \times 2, 0) = 0" in latex
    assert r"w_{2} &= \max(4 - 0.5 \times 2, 0) = 3" in latex
    asked = practice.exercise(explanation, 0).questions
    assert practice.verdict(asked, [0, -1, 0, 3]).startswith("Right")
    assert "= 4, then max(4 − 0.5 × 2, 0) = 3" in practice.verdict(asked, [0, -1, 0, 4])


def assert_script_gives(path, weights, bias):
    printed = printed_by(path)
    assert_allclose(printed["weights"], weights, atol=1e-9)
    assert_allclose(printed["bias"], bias, atol=1e-9)


@pytest.mark.parametrize("source", ["wine --l1 0.01", "fruit", "overlap --batch-size 7 --l1 0.01"])
def test_the_flags_reach_the_script(tmp_path, capsys, source):
    flags = f"{source} --decay 0.3 --no-bias --epochs 3 --json --script".split()
    assert main(["train", *flags, str(tmp_path / "a.py")]) == 0
    result = json.loads(capsys.readouterr().out)
    assert not any(result["bias"])
    assert_script_gives(tmp_path / "a.py", result["weights"], result["bias"])


def test_an_edited_run_keeps_counting_its_steps(tmp_path):
    run = lc.train(lc.load("iris"), epochs=2, **ALL).at(170).edited(forced_row=3).at(400)
    export_script(tmp_path / "a.py", run)
    assert_script_gives(tmp_path / "a.py", run.model.weights, run.model.bias)
    run.save(tmp_path / "a.linclass")
    assert_array_equal(
        lc.open_run(tmp_path / "a.linclass").model_at(300).weights, run.model_at(300).weights
    )


def test_a_lesson_shows_the_steps_own_rate_and_refuses_a_bias(tmp_path):
    page = '[[page]]\ntitle = "a"\ntext = "b"\nsource = "blobs"\nweights = [1, 2]\nstep = 4\n'
    page += "settings = {lr = 1, decay = 0.5, l1 = 0.1, bias = false}\n"
    (tmp_path / "a.toml").write_text(f"{page}{page}bias = 1\n")
    good, bad = read_lesson(tmp_path / "a.toml").pages
    assert (
        with_numbers("{rate} {bias}", State(good.set_up(unwatched).experiment.run, None, View()))
        == "0.5 0"
    )
    with pytest.raises(lc.LinclassError, match="turn the bias off"):
        bad.set_up(unwatched)


@pytest.mark.parametrize(
    ("options", "words"),
    [({"l1": 5}, "L1 penalty"), ({"decay": 3}, "decay 3"), ({"bias": False}, "through the origin")],
)
@pytest.mark.usefixtures("compiled")
def test_each_is_blamed_when_it_stops_the_learning(options, words):
    finding = diagnose(lc.train(lc.load("iris", features=[3, 4]), **options))
    assert words in finding.text and finding.remedies[0].settings.keys() == options.keys()


@pytest.mark.usefixtures("compiled")
def test_a_missing_bias_is_not_blamed_for_classes_that_overlap():
    finding = diagnose(lc.train(lc.load("xor"), bias=False))
    assert "No line can separate" in finding.text

"""Typed problems, the search for why an answer differs, and the perceptron's mistake bound."""

import numpy as np
import pytest
from scipy.optimize import minimize

import linclass_gui as lc
from linclass_gui.analysis.answers import explain_answers, typed_answers
from linclass_gui.analysis.diagnosis import diagnose
from linclass_gui.analysis.mistake_bound import mistake_bound
from linclass_gui.base.notation import NOTATIONS
from linclass_gui.cli import main
from linclass_gui.files.trace import Trace
from linclass_gui.files.typed_problem import open_problem, typed_data

AND = "0 0 0\n0 1 0\n1 0 0\n1 1 1"
LI_HANG = "(3, 3) +1\n(4, 3) +1\n(1, 1) −1"


def problem(rows, weights="", classes="", **options):
    return open_problem(rows, classes, weights, {"rule": "perceptron"} | options).experiment.run


def test_rows_may_be_pasted_with_a_header_and_decimal_commas():
    data = typed_data("leaf width\tmass\tkind\n1,5\t2\tred oak\n\n3\t4\tash", "red oak, elm, ash")
    assert data.X.tolist() == [[1.5, 2], [3, 4]] and data.y.tolist() == [0, 2]
    assert data.feature_names == ("leaf width", "mass")
    assert typed_data(LI_HANG, "").class_names == ("-1", "+1")


@pytest.mark.parametrize(
    ("rows", "classes", "weights", "named"),
    [
        ("", "", "", "one row"),
        ("1 2 a\n1 b", "", "", "Line 2 has 2 values"),
        ("1 2 a", "", "", "only class"),
        ("1 2 a\n1 2 c", "a, b", "", "“c”"),
        ("1 0.2 0.9\n2 0.7 0.1", "", "1 0\n2 0", "same two values"),
        ("1 2 a", "a, b", "1 2", "1 weight"),
        ("1 2 a", "a, b", "1 q 2", "“q”"),
        ("1 2 a", "a, b", "random", "“random”"),
    ],
)
def test_faults_are_named(rows, classes, weights, named):
    with pytest.raises(lc.LinclassError, match=named):
        problem(rows, weights, classes)


def test_rows_may_end_in_a_target_for_each_output_and_spaces_part_classes():
    typed = "1 0.9 0.1\n2 0.1 0.9", "1 0\n2 0", "cat dog"
    run = problem(*typed, rule="delta")
    assert run.learner.targets(np.arange(2)).tolist() == [[0.9, 0.1], [0.1, 0.9]]
    assert run.data.class_names == ("cat", "dog") and run.data.X.tolist() == [[1], [2]]
    assert problem("1 1 0", "1 0\n2 0", rule="softmax").data.y.tolist() == [0]
    for options in ({"rule": "delta", "targets": "0, 1"}, {"rule": "softmax"}):
        with pytest.raises(lc.LinclassError, match="targets"):
            problem(*typed, **options)


@pytest.mark.parametrize(
    ("notation", "typed", "is_rewritten"),
    [
        ("threshold", "0.3 0.1 0.2", False),
        ("threshold", "0.3 0.1 -0.2", True),
        ("words", "0.3 0.1 0.2", True),
        ("theta", "-0.2 0.3 0.1", False),
    ],
)
def test_a_way_of_writing_combines_with_a_convention(notation, typed, is_rewritten):
    # Targets of ±1 double the errors, so steps 3 and 4 give w = (0.1, −0.1) and (0.3, 0.1).
    run = problem(AND, "0.3 -0.1 -0.2", rule="step-perceptron", lr=0.1, bias="fixed")
    reply = explain_answers(run, typed_answers(f"4: {typed}"), NOTATIONS[notation])
    assert reply.changes == {"targets": (-1, 1)} and ("As typed" in reply.text) == is_rewritten
    assert reply.text.endswith("step 3.")


def test_an_unexplained_number_is_named_as_the_notation_has_it():
    reply = explain_answers(problem(LI_HANG), typed_answers("1: 3 3 17"), NOTATIONS["threshold"])
    assert "θ is −1, not 17" in reply.text


def test_one_row_on_the_command_line(tmp_path, capsys):
    (tmp_path / "one.csv").write_text("2,3,b\n")
    options = ["--by-hand", "--classes", "a,b", "--rule", "perceptron", "--json"]
    assert main(["train", str(tmp_path / "one.csv"), *options]) == 0
    assert "[[2.0,3.0]]" in "".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("typed", "changes", "words", "step"),
    [
        ("3: 2 2 0", {}, "agree", 3),
        ("1: 3 3 -1", {}, "threshold", 1),
        ("1: 1 3 3", {}, "written first", 1),
        ("2: 2 2 0\n7: 1 1 -3", {}, "update 7", 15),
        ("1: 0 0 0\n3: -1 -1 -1", {"tie": "positive"}, "score of 0", 3),
        ("3: 2 2 0\n6: 1 1 -1\n9: 5 5 5", {}, "Step 9 is the first", 9),
        ("3: 4 4 2", {}, "at one step the update has the wrong sign", 3),
    ],
)
def test_answers_to_li_hangs_example(typed, changes, words, step):
    reply = explain_answers(problem(LI_HANG), typed_answers(typed))
    assert (reply.changes, reply.step) == (changes, step) and words in reply.text


def test_a_late_answer_in_fractions_is_explained():
    # Li Hang's example settles on w = (1, 1) and b = −3, and half the rate halves them.
    run = problem(LI_HANG, lr=0.5)
    assert "agree" in explain_answers(run, typed_answers("600: 1/2 50% -3/2")).text
    assert "rate" in explain_answers(run, typed_answers("600: 1 1 -3")).text


def test_two_conventions_at_once_and_a_forgotten_rate():
    run = problem("2 1 b", "0.1 0.2 0.3", "a,b", rule="delta", lr=0.1)
    # The score is 0.7, so the error is 0.3, or 0.6 with no ½.
    reply = explain_answers(run, typed_answers("1: 0.22 0.26 0.3"))
    assert reply.changes == {"half": False, "bias": "fixed"}
    assert "rate" in explain_answers(run, typed_answers("1: 0.7 0.5 0.6")).text
    with pytest.raises(lc.LinclassError, match="4 numbers"):
        explain_answers(run, typed_answers("1: 1 2 3 4"))


@pytest.mark.parametrize(
    ("notation", "titles", "start"),
    [("threshold", "w₁,w₂,θ", "0.3,-0.1,0.2"), ("theta", "θ₀,θ₁,θ₂", "-0.2,0.3,-0.1")],
)
def test_the_table_of_steps_follows_the_notation(notation, titles, start):
    trace = Trace(problem(AND, "0.3 -0.1 -0.2"), NOTATIONS[notation])
    header, first = trace.as_csv(0, 4).splitlines()
    assert header.endswith(titles) and first.endswith(start)


def test_a_tie_that_the_rule_gets_right_is_no_mistake():
    run = problem(AND, tie="negative").trained_to(4)
    assert [run.update_at(step).mistakes("score") for step in (1, 2, 3, 4)] == [0, 0, 0, 1]


def test_a_given_problem_gets_no_advice_on_its_settings():
    run = problem("100 1 a\n200 2 b\n300 1 b", rule="logistic", lr=5)
    assert diagnose(run.trained_to(30)) is None


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.usefixtures("compiled")
def test_gamma_is_that_of_a_quadratic_programme_and_bounds_the_updates(seed, bias):
    random = np.random.RandomState(seed)
    X = random.normal(size=(25, 3)) * [1, 3, 0.5]
    y = X @ [1, -0.5, 2] + bias > 0
    run = lc.train(lc.Dataset.from_arrays(X, y), rule="perceptron", by_hand=True, bias=bias)
    signed = np.where(y, 1, -1)[:, None] * (np.column_stack([X, np.ones(25)]) if bias else X)
    margins = {"type": "ineq", "fun": lambda w: signed @ w - 1}
    best = minimize(lambda w: w @ w, np.ones(3 + bias), constraints=margins, tol=1e-12).x
    bound = mistake_bound(run.learner)
    assert bound.margin == pytest.approx(1 / np.linalg.norm(best), rel=1e-5)
    assert bound.radius == pytest.approx(np.linalg.norm(signed, axis=1).max())
    assert 0 < run.table.updates.sum() <= bound.most_updates


def test_inseparable_points_have_no_bound():
    assert mistake_bound(problem("0 0 a\n0 1 b\n1 0 b\n1 1 a").learner) is None

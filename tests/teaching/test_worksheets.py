"""`linclass worksheet`: its numbers, its pages and its refusals."""

import json
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linclass_gui.cli import main

ERRORS = {
    "perceptron": lambda s, t: t * (t * s <= 0),
    "hinge": lambda s, t: t * (t * s <= 1),
    "delta": lambda s, t: t - s,
    "logistic": lambda s, t: (t > 0) - 1 / (1 + np.exp(-s)),
    "softmax": lambda s, t: (t > 0) - np.exp(s) / np.exp(s).sum(),
}


def errors_of(version, score, is_own):
    """A plain loop's errors, for the rules that have conventions too."""
    rule, (low, high) = version["rule"], version.get("targets", (0, 1))
    target, score = np.where(is_own, high, low), score.round(9)
    if rule == "step-perceptron":
        ties = {"positive": high, "negative": low, "mistake": low + high - target}
        tie = ties[version.get("tie", "positive")]
        return target - np.where(score == 0, tie, np.where(score > 0, high, low))
    if rule == "sigmoid-squared":
        output = 1 / (1 + np.exp(-score))
        return (2 - version.get("half", True)) * (target - output) * output * (1 - output)
    if rule == "multiclass-perceptron":
        return target - (np.arange(len(score)) == score.argmax())
    if rule == "multiclass-hinge":
        is_close = ~is_own & ((score - score[is_own]).round(9) > -1)
        return is_own * is_close.sum() - is_close
    return ERRORS[rule](score, target if "targets" in version else np.where(is_own, 1.0, -1.0))


PAIR = "a,b,kind\n1,2,50% & $x_1$ <b>\n3,-1,Ёж é 猫\n"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Small tables run out of versions, and that is then found out sooner.
    monkeypatch.setattr("linclass_gui.teaching.worksheets.versions.PATIENCE", 60)
    monkeypatch.setattr("linclass_gui.teaching.worksheets.invented.TRIAL", 25)


@pytest.fixture
def versions(capsys):
    def made(words):
        assert main(["worksheet", *words.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)["versions"]

    return made


def replay(version):
    """Check each step against a plain loop, and give the number of real updates."""
    w, b, updates = np.array(version["weights"]), np.array(version["bias"]), 0
    for t, step in enumerate(version["steps"], 1):
        x, label = np.array(version["points"][step["row"]]), version["labels"][step["row"]]
        rate = version["lr"] / t ** version.get("decay", 0)
        if version["rule"] == "slope":
            score = w[0] * x[0]
            error = x[1] + version.get("target_offsets", [0, 0])[label] - score
            w = w + rate * error / x[0]
        else:
            score, owners = w @ x + b, np.arange(len(b)) if len(b) > 1 else np.array([1])
            error = errors_of(version, score, owners == label)
            w = (1 - rate * version.get("l2", 0)) * w + rate * np.outer(error, x)
            w = np.sign(w) * np.maximum(abs(w) - rate * version.get("l1", 0), 0)
            b = b + rate * error * (version.get("has_bias", True) and "fixed_bias" not in version)
        for name, value in {"scores": score, "errors": error, "weights": w, "bias": b}.items():
            assert_allclose(step[name], value, atol=1e-9)
        updates += bool(error.any())
    return updates


@pytest.mark.parametrize("rule", [*ERRORS, "slope"])
def test_invented_versions_are_small_and_different(versions, rule):
    made = versions(f"--rule {rule} --steps 5 --versions 4")
    assert len({str(version) for version in made}) == 4
    for version in made:
        points = np.array(version["points"])
        assert replay(version) >= 2 and not (points % 1).any() and abs(points).max() <= 12
        if rule not in ("logistic", "softmax"):
            weights = np.array([step["weights"] for step in version["steps"]])
            assert_allclose(weights, weights.round(2), atol=1e-9)


def test_more_versions_leave_the_first_as_they_were_and_a_seed_changes_them(versions):
    assert versions("--versions 3")[:2] == versions("--versions 2")
    assert versions("") != versions("--seed 1")


@pytest.mark.parametrize(
    "words",
    [
        "iris",
        "iris --rule perceptron --lr 0.1 --start zero",
        "penguins --rule delta",
        "overlap --standardize --rule hinge --l1 0.1 --l2 0.2 --decay 1 --no-bias",
        "fruit --target-offsets 0.5,-0.5",
        "and --rule perceptron",
        "fruit-pair",
        "--lr 0.1 --order shuffle",
        "--rule delta --lr 0.01",
    ],
)
def test_the_json_follows_from_its_own_numbers(versions, words):
    made = versions(f"{words} --steps 4 --versions 5")
    assert len({str(version["steps"]) + str(version["points"]) for version in made}) == 5
    for version in made:
        replay(version)


@pytest.mark.parametrize("source", ["", "iris"])
@pytest.mark.parametrize(
    "words",
    [
        "--rule step-perceptron --targets -1,1 --notation beta",
        "--rule step-perceptron --fixed-bias --start random --notation threshold",
        "--rule sigmoid-squared --no-half --notation theta",
        "--rule delta --targets 0,1 --lr 0.01 --notation w-b",
        "--rule multiclass-perceptron --by-hand --notation words",
        "--rule multiclass-hinge --notation words",
    ],
)
def test_every_convention_goes_on_paper(versions, source, words):
    for version in versions(f"{source} {words} --out s.tex --key k.tex"):
        replay(version)
    sheet = Path("s.tex").read_text(encoding="utf-8")
    assert ("fixed at" in sheet) == ("--fixed-bias" in words)
    assert ("score is 0.5" in sheet) == ("delta" in words and source != "iris")
    assert r"{\theta} \leftarrow" not in sheet or "--notation theta" in words


@pytest.mark.parametrize("source", ["", "and", "exam.linclass"])
def test_a_given_start_is_that_of_every_version(versions, source, capsys):
    given = "--start 0.123456,-2,0.5"
    assert main(f"train and --by-hand {given} --save exam.linclass".split()) == 0
    capsys.readouterr()
    words = f"{source} {'' if source.endswith('linclass') else given} --lr 0.5 --versions 3"
    for version in versions(words):
        assert (version["weights"], version["bias"]) == ([[0.123456, -2]], [0.5])
        assert version["lr"] == 0.5 and replay(version)


def test_a_tie_on_paper_is_a_tie(versions):
    """The oracle is the perceptron in exact fractions. Step 15 scores 0.2 − 0.2."""
    words = "and --lr 0.1 --start zero --steps 16"
    (version,), w = versions(words), np.array([Fraction(0)] * 3)
    for step in version["steps"]:
        x = np.array([*map(int, version["points"][step["row"]]), 1])
        target, score = 2 * version["labels"][step["row"]] - 1, w @ x
        w = w + Fraction(1, 10) * target * x * int(target * score <= 0)
        assert [*step["scores"], *step["weights"][0], *step["bias"]] == [*map(float, (score, *w))]
    assert main(["worksheet", *words.split(), "--key", "k.tex"]) == 0
    assert not re.search(r"0{6}|9{6}|e\$-", Path("k.tex").read_text(encoding="utf-8"))


def test_a_lessons_page_keeps_its_scaling_and_its_weights(versions):
    page = 'title = "a"\ntext = "b"\nweights = [[1, 0]]\nsettings.lr = 0.5\n'
    points = '[[0, 0, "no"], [4, 2, "yes"]]'
    data = f'data = {{ features = ["a", "b"], classes = ["no", "yes"], points = {points} }}'
    Path("a.toml").write_text(f"format = 3\n[[page]]\n{page}{data}")
    (version,) = versions("a.toml --steps 2")
    assert version["points"] == [[-1, -1], [1, 1]]  # so the score a is 2 × scaled a + 2
    assert (version["weights"], version["bias"], version["lr"]) == ([[2, 0]], [2], 0.5)


def test_only_the_key_has_the_answers_and_names_stay_text(capsys):
    Path("pair.csv").write_text(PAIR, encoding="utf-8")
    words = "pair.csv --label kind --rule perceptron --lr 7 --order listed --start zero --steps 2"
    assert main(["worksheet", *words.split(), "--out", "s.tex", "--key", "k.tex"]) == 0
    sheet, key = (Path(name).read_text(encoding="utf-8") for name in ("s.tex", "k.tex"))
    # w goes from 0 to −7 × (1, 2), and then gains 7 × (3, −1).
    assert "14 x${}_1$ $-$ 21 x${}_2$ = 0" in key and "{$-$21}" in key
    assert "$-$21" not in sheet and "$-$14" not in sheet and "after step" not in sheet
    assert r"50\% \& \$x\_1\$ \textless{}b\textgreater{}" in sheet
    assert re.findall(r"UnicodeCharacter\{(\w+)", sheet) == ["0401", "0436", "732B"]
    assert "no font for 猫" in capsys.readouterr().err


def test_a_pdf_has_a_page_a_version_and_no_bitmap(qapp):
    assert main(["worksheet", "--versions", "3", "--out", "s.pdf", "--key", "k.pdf"]) == 0
    for content in (Path("s.pdf").read_bytes(), Path("k.pdf").read_bytes()):
        assert len(re.findall(rb"/Type /Page\b", content)) == 3
        assert b"/FontFile" in content and b"/Subtype /Image" not in content


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("digits", "Images"),
        ("wine --features all", "two features, not 13"),
        ("--steps 21", "from 1 to 20"),
        ("--steps 1", "2 steps or more"),
        ("--versions 0", "from 1 to 2,000"),
        ("xor --hidden 4", "up to 3 hidden units"),
        ("--batch-size 2 --rule slope", "batch size of 1"),
        ("--batch-size 7 --steps 3", "up to 20 points"),
        ("iris --batch-size 13", "up to 12 points"),
        ("--hidden 2 --optimizer momentum", "no batches or momentum"),
        ("--format html", "--format"),
        ("--optimizer adam", "plain gradient descent"),
        ("--momentum 0.5", "momentum"),
        ("--reduction sum", "--reduction"),
        ("iris --class-weight balanced", "class weights"),
        ("--start 1,2,3,4", "3 weights"),
        ("--epochs 3", "--epochs"),
        ("and --confidence distance", "--confidence"),
        ("--activation relu", "activation"),
        ("--test-share 0.5", "needs a source"),
        ("--split-seed 1", "needs a source"),
        ("--page 2", "needs a source"),
        ("--slope 2", "slope"),
        ("--rule slope --l2 0.1", "l2"),
        ("--size 9", "needs a source"),
        ("--key s.tex", "same name"),
        ("--key k.png", ".pdf or .tex"),
        ("--key nowhere/k.tex", "Cannot write"),
        ("penguins --rule delta --lr 1 --steps 9", "too large"),
        ("fruit-pair --slope 1 --versions 9", "only 2 different versions"),
    ],
)
def test_what_cannot_go_on_paper_is_refused_with_nothing_written(words, reason, capsys, tmp_path):
    assert main(["worksheet", *words.split(), "--out", "s.tex"]) == 2
    assert reason in capsys.readouterr().err and not list(tmp_path.iterdir())

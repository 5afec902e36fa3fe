"""A notation from a name or a file, on the command line, in lessons and in worksheets."""

import re
from pathlib import Path

import pytest

import linclass_gui as lc
from linclass_gui.cli import main
from linclass_gui.files.latex import as_latex
from linclass_gui.files.opening import Opened
from linclass_gui.teaching.lessons import page_text, read_lesson

MINE = 'based_on = "theta"\nweights = "v"\nrate = "γ"\ninput = "a"\nscore = "net"\n'
EXAM = """
[[page]]
title = "Question 1"
text = "Take one step."
data = { features = ["p", "q"], classes = ["-1", "+1"], points = [[1, 2, "+1"]] }
settings = { by_hand = true, rule = "perceptron", start = "-1,0.123456,0.5" }
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.toml").write_text(MINE, encoding="utf-8")


def test_a_file_changes_the_letters_and_no_number():
    run = lc.train(lc.load("or"), by_hand=True, rule="hinge", lr=0.5)
    own, plain = run.explain(2, "mine.toml", gradient=False), run.explain(2)
    assert "v ← v + γ × error × a" in str(own) and "  v₀ = " in str(own) and "  net = " in str(own)
    assert r"v &\leftarrow  v + {\gamma} \times \text{error} \times a" in as_latex(own)
    results = (re.findall(r"^  [vwb]\S* = .* (\S+)$", str(each), re.M) for each in (own, plain))
    assert sorted(next(results)) == sorted(next(results)) != []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('weights = "\\\\input{x}"', "symbol for the weights"),
        ('rate = "<b>"', "symbol for the rate"),
        ('loss = ""', "symbol for the loss"),
        ("bias = 3", "symbol for the bias"),
        ('input = "abcdefghi"', "up to 8"),
        ('weights = "b"', "both be “b”"),
        ('wieghts = "v"', "wieghts"),
        ('based_on = "gamma"', "gamma"),
        ("weights = v", "not TOML"),
        ("#" * 20_000, "16 kB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_file_is_named_with_its_fault(text, words, capsys):
    Path("bad.toml").write_text(text, encoding="utf-8")
    assert main(["train", "or", "--notation", "bad.toml"]) == 2
    assert words in (message := capsys.readouterr().err) and "bad.toml" in message


def test_a_lesson_has_its_notation_and_may_be_one_row_by_hand(capsys):
    Path("exam.toml").write_text(f'format = 3\nnotation = "mine.toml"\n{EXAM}', encoding="utf-8")
    assert main(["train", "exam.toml", "--epochs", "1"]) == 0
    assert "1.5 + 0 a₁ + 2.123 a₂ = 0" in capsys.readouterr().out
    assert main(["worksheet", "exam.toml", "--steps", "1", "--lr", "2", "--key", "k.tex"]) == 0
    assert r"v${}_2$ = 0.1235 + 2 $\times$ 1 $\times$ 2" in Path("k.tex").read_text("utf-8")
    assert "{0.123456}" in Path("k.tex").read_text("utf-8")


@pytest.mark.parametrize("is_edited_later", [False, True])
def test_an_exported_page_has_its_start_once(is_edited_later):
    run = lc.train(lc.load("or"), by_hand=True, rule="delta", lr=0.1, start="0.375,-1,2", epochs=1)
    shown = run.edited(model=run.model_at(0)) if is_edited_later else run
    text = page_text(shown, Opened.of(shown).view)
    Path("page.toml").write_text(f"format = 3\n{text}", encoding="utf-8")
    again = read_lesson(Path("page.toml")).pages[0].set_up().experiment.run
    assert text.count("0.375") == 1 and (again.model.weights == shown.model.weights).all()


def test_a_notation_is_drawn_or_refused(qapp, capsys):
    assert main(["render", "or", "--equation", "--notation", "mine.toml", "--out", "a.svg"]) == 0
    lc.train(lc.load("or")).plot(notation="mine.toml", equation=True).save("b.svg")
    for name in ("a.svg", "b.svg"):
        assert "a₁" in Path(name).read_text(encoding="utf-8")
    for words in ("train or --json", "compare or --vary lr=1,2", "worksheet --json"):
        assert main([*words.split(), "--notation", "theta"]) == 2
        assert "--notation" in capsys.readouterr().err

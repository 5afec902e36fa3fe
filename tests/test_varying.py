"""Typed values of a setting, and the `compare` command that takes them."""

import json
import subprocess
import sys

import pytest

import linclass_gui as lc
from linclass_gui.analysis.varying import parse_values, typed
from linclass_gui.cli import main


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("lr", "0.01, 0.1, 1", (0.01, 0.1, 1.0)),
        ("lr", "1,10,1e-7,", (1.0, 10.0, 1e-7)),
        ("lr", "0,01; 1,125; 2", (0.01, 1.125, 2.0)),
        ("slope", "−1 0 1e20", (-1.0, 0.0, 1e20)),
        ("rule", "Hinge logistic", ("hinge", "logistic")),
        ("order", "listed,shuffle-once", ("listed", "shuffle-once")),
        ("bias", "on, off", (True, False)),
        ("epochs", "10; 1,000", (10, 1000)),
        ("lr", "0.001..1:7", (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)),
        ("lr", "0,01 .. 1", (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)),
        ("l2", "0..1:5", (0.0, 0.25, 0.5, 0.75, 1.0)),
        ("slope", "-0.3..0.3:3", (-0.3, 0.0, 0.3)),
        ("batch_size", "1..100:5", (1, 3, 10, 30, 100)),
        ("epochs", "1..3:9", (1, 2, 3)),
        ("seed", "0..20", tuple(range(21))),
    ],
)
def test_values_are_read_and_typed_back(name, text, values):
    assert repr(parse_values(name, text)) == repr(values)
    assert repr(parse_values(name, typed(values))) == repr(values)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("rate", "1", "no setting"),
        ("lr", " , ", "Type some values"),
        ("lr", "fast", "not a number"),
        ("lr", "0, 1", "above 0"),
        ("lr", "1, 1.0", "twice"),
        ("lr", "0,05", "semicolons"),
        ("l2", "0,1 0,5", "semicolons"),
        ("epochs", "1.5", "whole number"),
        ("bias", "maybe", "neither on nor off"),
        ("rule", "svm", "no rule"),
        ("rule", "hinge..delta", "Only numbers"),
        ("lr", "1..", "not a range"),
        ("lr", "1, 2..3", "not a range"),
        ("lr", "1..0.1", "lower value"),
        ("lr", "0.1..1:1", "from 2 to 1,000"),
        ("seed", "0..99999", "from 2 to 1,000"),
        ("target_offsets", "1,2", "lc.compare"),
    ],
)
def test_bad_values_are_explained(name, text, message):
    with pytest.raises(lc.LinclassError, match=message):
        parse_values(name, text)


def test_json_has_the_rows_of_the_table(capsys):
    command = "compare iris --vary lr=0.01,5 --vary batch-size=1,2 --rule delta --epochs 2 --json"
    assert main(command.split()) == 0
    rows = json.loads(capsys.readouterr().out)["runs"]
    assert main(["train", "iris", "--rule=delta", "--lr=0.01", "--epochs=2", "--json"]) == 0
    alone = json.loads(capsys.readouterr().out)["epochs"][-1]
    scores = {name: alone[name] for name in ("loss", "accuracy", "test_accuracy")}
    assert rows[0] == {"lr": 0.01, "batch_size": 1, "seed": 0, **scores, "diverged": False}
    nothing = dict.fromkeys(scores)
    assert rows[3] == {"lr": 5, "batch_size": 2, "seed": 0, **nothing, "diverged": True}


def test_the_text_names_the_best_and_what_diverged(capsys, tmp_path):
    lc.train(lc.load("iris"), rule="delta", epochs=2).save(tmp_path / "a.linclass")
    assert main(["compare", str(tmp_path / "a.linclass"), "--vary=lr=5,0.01", "--folds=3"]) == 0
    text = capsys.readouterr().out
    assert text.count("diverged at step") == 3
    assert "Best: lr = 0.01, with a mean validation accuracy of" in text


@pytest.mark.parametrize("words", ["", "--vary lr", "--vary lr=1 --vary lr=2", "--folds 99"])
def test_bad_input_has_status_2(words, capsys):
    assert main(["compare", "iris", *words.split()]) == 2
    assert capsys.readouterr().err.startswith("linclass: ")


def test_a_few_small_runs_load_neither_numba_nor_pandas():
    program = "import sys, linclass_gui as lc\nlc.compare(lc.load('blobs'), repeats=2).runs\n"
    program += "print({'numba', 'pandas', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"

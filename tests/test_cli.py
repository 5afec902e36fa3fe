import json
import subprocess
import sys

import pytest

from linclass_gui.api import launch
from linclass_gui.cli import main


def test_fruit_as_text(capsys):
    assert main(["train", "fruit"]) == 0
    training, test = capsys.readouterr().out.split("Test:")
    assert training.count("epoch ") == 5
    assert "  m = 2.73418\n" in training
    assert "apple   3 of 3" in test and "banana  3 of 3" in test


def test_json_is_one_object_with_null_for_what_does_not_apply(capsys):
    assert main(["train", "miles", "--json", "--epochs", "2"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["steps"] == 12
    keys = "accuracy", "confusion", "precision", "recall", "f1", "auc"
    assert result["train"] == result["test"] == dict.fromkeys(keys)
    assert list(result["epochs"][1]) == [
        "epoch",
        "loss",
        "accuracy",
        "test_accuracy",
        "test_loss",
        "validation_accuracy",
        "validation_loss",
        "updates",
        "slope",
    ]
    assert result["epochs"][1]["slope"] == -result["weights"][0][0]


def test_confusion_rows_are_true_classes(capsys):
    main(["train", "iris", "--features", "1,2", "--epochs", "3", "--json"])
    result = json.loads(capsys.readouterr().out)
    assert [sum(row) for row in result["train"]["confusion"]] == [40, 40, 40]
    assert result["epochs"][-1]["test_accuracy"] == result["test"]["accuracy"]


def test_a_list_may_begin_with_a_negative_number(capsys):
    main(["train", "fruit-pair", "--lr", "1", "--target-offsets", "-1,-2", "--json"])
    assert json.loads(capsys.readouterr().out)["epochs"][0]["slope"] == pytest.approx(5)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("train wine --rule delta --lr 1 --no-standardize", 1, "diverged at step"),
        ("train irs", 2, "“irs”"),
        ("train iris --lr fast", 2, "--lr"),
        ("train iris --lr -1", 2, "learning rate"),
        ("train iris --rule slope", 2, "two different features"),
        ("train empty", 2, "no training points"),
        ("train", 2, "SOURCE"),
        ("train iris --epoch 2", 2, "--epoch 2. See “linclass train --help”"),
        ("iris --json", 2, "--json. See “linclass --help”"),
        ("window", 2, "“window”"),
    ],
)
def test_failures_are_one_plain_line(capsys, words, status, message):
    assert main(words.split()) == status
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_the_api_loads_nothing_heavy():
    check = "import sys, linclass_gui.cli; print(*sorted(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", check], text=True).split()
    assert not {"PySide6", "numba", "scipy", "pandas"} & set(loaded)


@pytest.mark.parametrize(
    ("words", "name", "rule"),
    [
        ("fruit", "fruit", "slope"),
        ("--rule hinge", "iris", "hinge"),
        ("--rule hinge xor", "xor", "hinge"),
        ("--rule hinge -- xor", "xor", "hinge"),
    ],
)
def test_the_window_needs_no_command(monkeypatch, words, name, rule):
    shown = []
    monkeypatch.setattr(launch, "show_opened", lambda opened, **_: shown.append(opened))
    assert main(words.split()) == 0
    assert (shown[0].experiment.run.data.name, shown[0].experiment.run.settings.rule) == (
        name,
        rule,
    )

"""Every command takes every kind of source, obeys or refuses each flag, and loses no work."""

import json
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import linclass_gui as lc
from linclass_gui.cli import main
from linclass_gui.files.saved_run import read_experiment, save_experiment
from linclass_gui.files.view import View
from linclass_gui.runs.experiment import Experiment
from tests.learning.engines import printed_by

LESSON = """format = 3
title = "Two pages"
[[page]]
title = "First"
text = "Look."
source = "blobs"
[[page]]
title = "Second"
text = "Step {step}."
data = { features = ["a", "b"], classes = ["no", "yes"], points = [[1, 2, "no"], [2, -1, "yes"]] }
settings = { rule = "perceptron", lr = 1, epochs = 1, order = "listed", standardize = false }
weights = [[0, 1]]
bias = [0]
"""


@pytest.fixture(autouse=True)
def lesson(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("two.toml").write_text(LESSON)


def printed(capsys, command):
    capsys.readouterr()
    assert main(command.split()) == 0
    return capsys.readouterr().out


def test_a_page_is_a_source_and_keeps_its_weights(capsys):
    """By hand: (0, 1, 0) − rate × (1, 2, 1), and then + rate × (2, −1, 1)."""
    for flags, weights in (("", [1, -2]), ("--lr 0.5", [0.5, -0.5])):
        result = json.loads(printed(capsys, f"train two.toml --page 2 --json {flags}"))
        assert (result["weights"], result["bias"]) == ([weights], [0])
    assert json.loads(printed(capsys, "inspect two.toml --page 2 --json"))["rows"] == 2
    assert len(json.loads(printed(capsys, "compare two.toml --vary lr=1,2 --json"))["runs"]) == 2
    assert json.loads(printed(capsys, "worksheet two.toml --page 2 --steps 2 --json"))["versions"]
    Path("new.csv").write_text("a,b\n0,5\n")
    assert "5,yes" in printed(capsys, "predict two.toml new.csv --page 2")


def drawn(words):
    assert main(["render", *words.split(), "--out", "a.png"]) == 0
    return Path("a.png").read_bytes()


def test_each_flag_changes_the_figure_of_a_page(qapp):
    flags = ["", "--step 1", "--step 1 --view step", "--step 1 --lr 2", "--view plane"]
    assert len({drawn(f"two.toml --page 2 {each}") for each in flags}) == len(flags)


@pytest.mark.parametrize("view", ["confusion", "curves"])
def test_a_figure_that_is_not_of_the_plane_shows_the_model_of_train(view, qapp):
    assert main(["train", "wine", "--epochs", "2", "--save", "w.linclass"]) == 0
    assert drawn(f"wine --epochs 2 --view {view}") == drawn(f"w.linclass --view {view}")


@pytest.mark.parametrize(
    "command",
    [
        "train iris --page 2",
        "train two.toml --size 9",
        "inspect a.linclass --label x",
        "compare a.linclass --encoding utf-8 --repeats 2",
        "train fruit --l2 0.1",
        "render iris --activation relu --out a.png",
        "two.toml --lr 1",
    ],
)
def test_a_flag_that_cannot_apply_is_refused(command, capsys):
    lc.train(lc.load("and")).save("a.linclass")
    assert main(command.split()) == 2 and "cannot apply" in capsys.readouterr().err


def test_saving_again_keeps_a_comparison_and_its_view():
    experiment = Experiment.varying(lc.train(lc.load("and")), "lr", [0.5, 1]).at(3)
    view = View.suited_to(experiment.run).changed(name="compare", snap=True)
    save_experiment("a.linclass", experiment, view)
    lc.open_run("a.linclass").save("a.linclass")
    assert [run.steps for run in read_experiment("a.linclass")[0].runs] == [3, 3]
    assert main(["train", "a.linclass", "--save", "a.linclass"]) == 0
    again, same_view = read_experiment("a.linclass")
    assert [(run.settings.lr, run.steps) for run in again.runs] == [(0.5, 80), (1, 80)]
    assert same_view == view


def test_a_script_never_replaces_other_data(capsys):
    Path("m.data.npz").write_text("mine")
    for _ in range(2):
        result = json.loads(printed(capsys, "train digits --epochs 1 --script m.py --json"))
    assert Path("m.data.npz").read_text() == "mine" and len(list(Path().glob("*.npz"))) == 2
    assert_allclose(printed_by("m.py")["weights"], result["weights"], atol=1e-6)
    assert "np.float32" in Path("m.py").read_text("utf-8")


def test_choosing_classes_keeps_the_features_of_a_saved_run(capsys):
    Path("iris.toml").write_text(LESSON.replace("blobs", "iris"))
    assert main(["train", "iris.toml", "--epochs", "1", "--save", "a.linclass"]) == 0
    result = json.loads(printed(capsys, "train a.linclass --classes setosa,virginica --json"))
    assert (len(result["features"]), result["classes"]) == (2, ["setosa", "virginica"])

import json
import subprocess
import sys

import pytest
from numpy.testing import assert_allclose, assert_array_equal

import linclass_gui as lc
from linclass_gui.base.errors import NeedsDownloadError
from linclass_gui.base.progress import unwatched
from linclass_gui.cli import main
from linclass_gui.core.rules import RULES
from linclass_gui.data import edits
from linclass_gui.files.latex import as_latex
from linclass_gui.files.script import export_script
from linclass_gui.files.view import View
from linclass_gui.teaching.lessons import page_text, read_lesson
from tests.learning.engines import printed_by


def assert_script_gives(path, weights, bias):
    result = printed_by(path)
    assert_allclose(result["weights"], weights, atol=1e-9)
    assert_allclose(result["bias"], bias, atol=1e-9)


@pytest.mark.parametrize(
    "options", ["overlap", "wine --batch-size 7 --l2 0.01 --order shuffle-once"]
)
@pytest.mark.parametrize("rule", RULES)
def test_a_script_reproduces_the_weights(tmp_path, capsys, rule, options):
    if rule == "slope" and "wine" in options:
        options = "fruit --batch-size 4 --target-offsets 1,-2"
    script = tmp_path / "it's.py"
    words = f"train {options} --rule {rule} --epochs 3 --json --script".split()
    assert main([*words, str(script)]) == 0
    result = json.loads(capsys.readouterr().out)
    assert_script_gives(script, result["weights"], result["bias"])


def test_scripts_of_images_and_of_an_edited_run(tmp_path):
    run = lc.train(lc.load("digits"), epochs=1)
    export_script(tmp_path / "a.py", run)
    alone = subprocess.check_output(
        [sys.executable, "-I", "-W", "error", tmp_path / "a.py"], cwd="/"
    )
    for name in ("weights", "bias"):
        assert_allclose(json.loads(alone)[name], getattr(run.model, name), atol=1e-4)
    run = lc.train(lc.load("iris")).at(170)
    table = edits.rename_class(edits.add_points(run.data, [[5, 3, 3, 2]], 1), 0, '"""\nexit(1)')
    run = run.edited(table=table, forced_row=150).at(400)
    export_script(tmp_path / "b.py", run)
    assert_script_gives(tmp_path / "b.py", run.model.weights, run.model.bias)


def test_latex_keeps_names_as_text():
    data = lc.Dataset.from_arrays([[1, -2], [3, 4]], ["a&b_1", r"\input{x}"])
    run = lc.train(data, rule="perceptron", lr=0.5, standardize=False, order="listed")
    latex = as_latex(run.explain(1))
    assert r"w_{2} &= 0 + 0.5 \times 1 \times (-2) = -1" in latex
    assert r"a\&b\_1" in latex and r"\input" not in latex


def first_page(tmp_path, text):
    (tmp_path / "mine.toml").write_text(f"format = 3\n{text}", encoding="utf-8")
    return read_lesson(tmp_path / "mine.toml").pages[0].set_up(unwatched)


@pytest.mark.parametrize("name", ["iris", "fruit", "xor", "digits", "edited"])
def test_a_copied_page_sets_up_the_same_thing(tmp_path, name):
    run = lc.train(lc.load("blobs" if name == "edited" else name), epochs=2, lr=0.02)
    if name == "edited":
        table = edits.rename_class(edits.add_points(run.data, [[5, 3]], 1), 0, 'Z "é"')
        run = run.edited(table=table).at(110)
    view = View.suited_to(run)
    opened = first_page(tmp_path, page_text(run, view))
    assert opened.view == view and opened.experiment.run.data.class_names == run.data.class_names
    assert_array_equal(opened.experiment.run.model.weights, run.model.weights)
    assert_array_equal(opened.experiment.run.data.is_test, run.data.is_test)


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ('sorce = "iris"', "sorce"),
        ('source = "irs"', "source"),
        ('source = "/etc/passwd"', "source"),
        ('source = "https://example.invalid/a.csv"', "source"),
        ("source = 3", "source"),
        ('source = "iris"\nsettings = { lr = -1 }', "settings"),
        ('source = "iris"\nstep = "soon"', "step"),
        ('source = "empty"\nstep = 3', "step"),
        ('source = "iris"\nweights = [[1, 2]]', "weights"),
        ('source = "iris"\nfeatures = ["stem"]', "features"),
        ('source = "iris"\nview = { name = "images" }', "view"),
        ('source = "iris"\ncontrols = ["knob"]', "controls"),
        ('data = { features = ["a"], classes = ["x"], points = [[1]] }', "data"),
    ],
)
def test_a_fault_names_the_page_and_the_key(tmp_path, line, key):
    with pytest.raises(lc.LinclassError, match=f"mine.toml, page 1, key “{key}”"):
        first_page(tmp_path, f'[[page]]\ntitle = "a"\ntext = "b"\n{line}')


def test_a_lesson_downloads_nothing_unasked(tmp_path, server):
    with pytest.raises(NeedsDownloadError):
        first_page(tmp_path, '[[page]]\ntitle = "a"\ntext = "b"\nsource = "mnist"')
    assert not server.requests

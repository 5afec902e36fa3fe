import io
import json
import os
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import linclass_gui as lc
from linclass_gui.cli import main
from linclass_gui.data import edits
from linclass_gui.files import archive
from tests.saving import read_run

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def saved(tmp_path):
    lc.train(lc.load("fruit")).save(tmp_path / "run.linclass")
    return tmp_path / "run.linclass"


def rewrite(path, change):
    with zipfile.ZipFile(path) as old:
        members = {name: old.read(name) for name in old.namelist()}
    document = json.loads(members["run.json"])
    change(document, members)
    with zipfile.ZipFile(path, "w") as new:
        for name, content in (members | {"run.json": json.dumps(document)}).items():
            new.writestr(name, content)


def test_an_edited_and_rewound_run_comes_back_at_every_step(tmp_path):
    run = lc.train(lc.load("iris"), epochs=1)
    run = run.edited(table=edits.add_points(run.data, [[5, 3, 3, 2]], 1), forced_row=150).at(150)
    run = run.with_settings(run.settings.changed(lr=0.5, batch_size=3)).at(200).at(170)
    run.save(tmp_path / "a.linclass")
    opened = lc.open_run(tmp_path / "a.linclass")
    assert (opened.steps, opened.reached, opened.settings) == (170, 200, run.settings)
    assert_array_equal(opened.data.is_test, run.data.is_test)
    for step in range(1, 201, 3):
        assert_array_equal(opened.model_at(step).weights, run.model_at(step).weights)
        assert str(opened.explain(step)) == str(run.explain(step))


def test_a_version_1_file_opens_whole():
    run, view = read_run(FIXTURES / "version-1.linclass")
    assert (run.steps, run.reached, view.overlays) == (30, 40, {"normal", "regions"})
    assert run.data.class_names == ("apple", "plátano")
    assert run.data.X[-1].tolist() == [4, 15]
    assert_allclose(run.model.weights, [[-2.7341838469475963, 1]])
    assert_allclose(run.model_at(6).weights, [[-1.2536066102045933, 1]])
    assert run.update_at(31).rows.tolist() == [12]


def test_the_command_line_saves_and_reports_a_saved_run(tmp_path, capsys):
    path = str(tmp_path / "iris.linclass")
    main(["train", "iris", "--epochs", "2", "--json", "--save", path])
    first = capsys.readouterr().out
    main(["train", path, "--json"])
    assert capsys.readouterr().out == first
    assert lc.open_run(path).model.weights.tolist() == json.loads(first)["weights"]


def pickled(document, members):
    buffer = io.BytesIO()
    np.save(buffer, np.array([{"a": 1}], object))
    members[document["tables"][0]["X"]] = buffer.getvalue()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda document, _: document.update(version=99), "newer linclass"),
        (lambda document, _: document.update(step=10**9, reached=10**9), "weights are missing"),
        (lambda document, _: document.pop("segments"), "damaged"),
        (lambda document, _: document["tables"][0].update(class_names=["a"]), "damaged"),
        (lambda document, _: document["view"].update(axes=[0, 7]), "axis must be"),
        (pickled, "damaged"),
    ],
)
def test_a_faulty_file_is_refused(saved, change, words):
    rewrite(saved, change)
    with pytest.raises(lc.LinclassError, match=words):
        lc.open_run(saved)


def test_an_oversized_file_is_refused(saved, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED", 1000)
    with pytest.raises(lc.LinclassError, match="limit"):
        lc.open_run(saved)


def test_a_full_disk_leaves_the_old_file(saved, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(lc.LinclassError, match=r"run\.linclass: No space left"):
        lc.train(lc.load("miles")).save(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]

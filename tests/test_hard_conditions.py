"""Full disks, damaged caches, interruptions, and outputs that are named like inputs."""

import errno
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numba
import pytest
from PIL import Image

import linclass_gui as lc
from linclass_gui.cli import commands, main
from linclass_gui.engine.loop import cached

TABLE = "a,b,kind\n" + "".join(f"{n % 7}.5,{n % 5}.25,{'xy'[n % 2]}\n" for n in range(200))
posix = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's devices and signals")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_text(TABLE)
    for name in ("a/1", "a/2", "b/1", "b/2"):
        Path("pictures", name).parent.mkdir(parents=True, exist_ok=True)
        Image.effect_noise((8, 8), 50).save(f"pictures/{name}.png")
    Path("link.py").symlink_to("mine.csv")
    lc.train(lc.load("fruit")).at(5).save("run.linclass")
    return tmp_path


@pytest.mark.parametrize(
    "words",
    [
        "train mine.csv --script mine.csv",
        "train mine.csv --script ./link.py",
        "render pictures --out pictures/a/1.png",
        "train run.linclass --script run.linclass",
        "train run.linclass --lr 0.5 --save run",
        "train fruit --save out.linclass --script out.linclass",
    ],
)
def test_no_output_replaces_an_input(folder, capsys, words):
    before = {file: file.read_bytes() for file in folder.rglob("*.*")}
    assert main(words.split()) == 2
    assert "name" in capsys.readouterr().err
    assert {file: file.read_bytes() for file in folder.rglob("*.*")} == before


def test_a_run_is_not_saved_over_its_table_but_may_go_on_in_place(folder):
    with pytest.raises(lc.LinclassError, match="would replace"):
        lc.train(lc.load("mine.csv"), epochs=1).save("mine.csv")
    assert main(["train", "run.linclass", "--save", "run.linclass"]) == 0
    assert lc.open_run("run.linclass").steps == 30


def test_scripts_with_dotted_names_keep_their_own_data(folder):
    for rate in ("0.1", "0.2"):
        main(["train", "iris", "--epochs", "1", "--lr", rate, "--script", f"rate {rate}"])
    assert len(list(folder.glob("rate*.npz"))) == 2


@posix
@pytest.mark.parametrize("words", ["train fruit", "inspect iris --json"])
def test_output_to_a_full_device_is_one_plain_line(words):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "linclass_gui", *words.split()]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (
        2,
        "linclass: Cannot write the output: No space left on device.\n",
    )


def test_a_closed_pipe_on_windows_is_no_error(monkeypatch, capsys):
    def closed(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(commands, "train", closed)
    monkeypatch.setattr(sys, "platform", "win32")
    assert main(["train", "iris"]) == 0 and not capsys.readouterr().err


@posix
def test_a_damaged_or_full_numba_cache_only_costs_time(tmp_path, monkeypatch):
    import resource

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)

    def launch(largest_file=usual[0]):
        """A new function's answer, and whether its code came from the disk."""
        double = cached(lambda x: 2 * x)
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, usual[1]))
        try:
            return double(21), bool(double.stats.cache_hits)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)

    assert [launch(largest_file=0), launch()] == [(42, False)] * 2
    for file in tmp_path.glob("**/*.nb?"):
        file.write_bytes(file.read_bytes()[:30])
    assert [launch(), launch()] == [(42, False), (42, True)]


def test_show_from_a_thread_says_what_is_wrong():
    with ThreadPoolExecutor() as pool, pytest.raises(lc.LinclassError, match="main thread"):
        pool.submit(lc.show).result()


@posix
def test_ctrl_c_during_show_returns_to_python_and_keeps_the_work(tmp_path):
    program = """
import numpy, linclass_gui as lc
from PySide6.QtCore import QTimer
from linclass_gui.ui.app import application
app = application()
def draw():
    (window,) = (w for w in app.topLevelWidgets() if hasattr(w, "opener"))
    window.session.editor.add_points(numpy.ones((1, 2)))
    print("ready", flush=True)
QTimer.singleShot(0, draw)
try:
    lc.show()
except KeyboardInterrupt:
    print("still here")
"""
    settings = os.environ | {"XDG_DATA_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, text=True) as python:
        assert python.stdout.readline() == "ready\n"
        python.send_signal(signal.SIGINT)
        assert (python.stdout.read(), python.wait()) == ("still here\n", 0)
    (copy,) = tmp_path.rglob("*.linclass")
    assert len(lc.open_run(copy).data.y) == 101

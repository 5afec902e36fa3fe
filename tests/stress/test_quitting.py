"""Quit, or be killed, at random times. LINCLASS_QUITS sets how many times."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import linclass_gui as lc

QUITS = int(os.environ.get("LINCLASS_QUITS", 6))
TASKS = ["starting", "loading", "training", "images", "filming", "exporting"]


def work_then_quit(task, folder, delay):
    from PySide6.QtCore import QTimer

    from linclass_gui.cli import main
    from linclass_gui.files.exports import export_predictions
    from linclass_gui.ui.app import application
    from linclass_gui.ui.window import Window

    app = application()

    def begin():
        window = next(w for w in app.topLevelWidgets() if isinstance(w, Window))
        session = window.session
        if task == "loading":
            window.opener.open(folder / "large.csv")
        elif task in ("training", "images"):
            session.document.change_view(speed=0, name="descent" if task == "training" else "plane")
            session.actions["run"].trigger()
        elif task == "filming":
            window.exporter.animate(folder / "a.gif")
        elif task == "exporting":
            window.exporter.write(export_predictions, folder / "out.csv")
        # Closing waits for an export, so that is short, and the quit comes early enough to meet it.
        QTimer.singleShot(delay // 5 if task == "exporting" else delay, window.close)

    QTimer.singleShot(0, begin)
    sources = {
        "training": "overlap --size 20000 --epochs 9999",
        "images": "digits --epochs 9999",
        "filming": str(folder / "run.linclass"),
        "exporting": "overlap --size 60000",
    }
    return main(sources.get(task, "").split())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("quitting"), lc.load("overlap", size=400_000)
    np.savetxt(folder / "large.csv", np.column_stack([data.X, data.y]), "%g", ",")
    lc.train(lc.load("fruit")).save(folder / "run.linclass")
    return folder


@pytest.mark.parametrize("attempt", range(QUITS))
def test_quitting_is_clean(folder, tmp_path, monkeypatch, attempt):
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    task, delay = TASKS[attempt % len(TASKS)], random.Random(attempt).randrange(1000)
    command = [sys.executable, "-m", "tests.stress.test_quitting", task, folder, str(delay)]
    result = subprocess.run(command, capture_output=True, text=True)
    errors = [line for line in result.stderr.splitlines() if "This plugin does not" not in line]
    assert (result.returncode, errors) == (0, [])
    assert not list(folder.glob(".*.tmp"))


@pytest.mark.parametrize("attempt", range(max(1, QUITS // 5)))
def test_a_kill_during_a_save_leaves_the_old_file_or_the_new(tmp_path, attempt):
    program = (
        "import linclass_gui as lc\n"
        "run = lc.train(lc.load('overlap', size=50_000), epochs=1)\n"
        "while True:\n"
        "    for step in (5, 9): run.at(step).save('a.linclass')"
    )
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path) as saver:
        while not (tmp_path / "a.linclass").exists():
            assert saver.poll() is None
            time.sleep(0.01)
        time.sleep(random.Random(attempt).uniform(0, 0.3))
        saver.kill()
    assert lc.open_run(tmp_path / "a.linclass").steps in (5, 9)


if __name__ == "__main__":
    sys.exit(work_then_quit(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])))

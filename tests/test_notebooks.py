"""Runs in notebooks and in other programs, each of which is a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import linclass_gui as lc

ROOT = Path(__file__).parents[1]
# JupyterLab runs a widget's function in a "subshell", which is another thread of the kernel.
KERNEL = """
import json, sys
from pathlib import Path
from jupyter_client.manager import run_kernel
notebook = json.loads(Path(sys.argv[1]).read_bytes())
with run_kernel() as client:
    client.control_channel.send(client.session.msg("create_subshell_request", {}))
    code = "import linclass_gui as lc; lc.train(lc.load('fruit')).plot(step=2).save('a.png')"
    request = client.session.msg("execute_request", {"code": code, "silent": False})
    request["header"]["subshell_id"] = client.get_control_msg(timeout=120)["content"]["subshell_id"]
    client.shell_channel.send(request)
    while (reply := client.get_shell_msg(timeout=120))["msg_type"] != "execute_reply":
        pass
    print(reply["content"].get("evalue", "drawn"))
    client.execute_interactive("%reset -f", timeout=120)
    def show(message):
        assert message["msg_type"] not in ("error", "stream"), message["content"]
        print(*(kind for kind in message["content"].get("data", ()) if kind != "text/plain"))
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            assert not cell["outputs"]
            client.execute_interactive("".join(cell["source"]), output_hook=show, timeout=120)
"""
HOST = """
from PySide6.QtWidgets import QApplication
import linclass_gui as lc
app = QApplication(["host", "-style", "windows"])
def state():
    return (app.style().name(), app.styleSheet(), app.palette().window().color().name(),
            app.font().toString(), app.applicationName(), app.organizationName())
before = state()
lc.train(lc.load("fruit")).plot(dark=True, font_size=14).save("a.png")
print(state() == before, len(app.topLevelWidgets()))
"""
QT_LOOP = """
from IPython.terminal.interactiveshell import TerminalInteractiveShell
from PySide6.QtWidgets import QApplication
from prompt_toolkit.application import get_app_session
from prompt_toolkit.output import DummyOutput
import gc, linclass_gui as lc
get_app_session()._output = DummyOutput()  # On Windows it would look for a terminal.
shell = TerminalInteractiveShell.instance(simple_prompt=False)
shell.run_line_magic("gui", "qt")
lc.show(lc.load("fruit"))
gc.collect()
QApplication.processEvents()
print(*(w.windowTitle() for w in QApplication.topLevelWidgets() if w.isVisible()))
"""


def output_of(program, folder, *arguments, platform="offscreen"):
    unwanted = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    names = {name: value for name, value in os.environ.items() if name not in unwanted}
    own = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "IPYTHONDIR", "JUPYTER_DATA_DIR")
    names |= {name: str(folder / name) for name in own} | {"PYTHONPATH": str(ROOT)}
    names |= {"QT_QPA_PLATFORM": platform} if platform else {}
    command = [sys.executable, "-c", program, *arguments]
    result = subprocess.run(
        command, cwd=folder, env=names, capture_output=True, text=True, timeout=150
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_with_no_display_a_slider_can_draw_and_the_example_notebook_runs(tmp_path):
    output = output_of(KERNEL, tmp_path, ROOT / "examples/own-rule.ipynb", platform=None)
    assert output.split() == ["drawn", "image/png", "image/png", *["text/html"] * 3, "image/png"]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_drawing_leaves_a_hosts_application_and_the_preferences_alone(tmp_path):
    assert output_of(HOST, tmp_path) == "True 0\n"
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["a.png"]


def test_show_returns_at_once_under_ipythons_qt_loop(tmp_path):
    assert "linclass" in output_of(QT_LOOP, tmp_path).splitlines()[-1]


def test_the_table_has_each_epochs_measures():
    run = lc.train(lc.load("iris"), rule="softmax", epochs=3)
    table, data = run.table, run.data
    table = table[["epoch", "loss", "accuracy", "test_accuracy", "test_loss"]]
    assert table.epoch.tolist() == [1, 2, 3]
    model = run.model_at(2 * np.sum(~data.is_test))
    powers = np.exp(data.X @ model.weights.T + model.bias)
    losses = -np.log(powers[np.arange(len(data.y)), data.y] / powers.sum(axis=1))
    right, test = powers.argmax(axis=1) == data.y, data.is_test
    expected = [2, losses[~test].mean(), right[~test].mean(), right[test].mean()]
    assert table.iloc[1].tolist() == pytest.approx([*expected, losses[test].mean()])


def test_many_features_are_plotted_by_their_scores(qapp, tmp_path):
    run = lc.train(lc.load("iris"), epochs=1)
    run.plot().save(tmp_path / "a.svg")
    drawing = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert "Placed by their scores" in drawing and "Slice at typical values" in drawing


@pytest.mark.parametrize(
    ("options", "reason"),
    [({"step": 10**6}, "step"), ({"view": "pie"}, "view"), ({"colour": 1}, "option")],
)
def test_a_plot_is_checked_when_it_is_asked_for(options, reason):
    with pytest.raises(lc.LinclassError, match=reason):
        lc.train(lc.load("fruit")).plot(**options)

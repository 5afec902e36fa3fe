"""What differs between Windows, macOS and Linux."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

import linclass_gui as lc
from linclass_gui.cli import main
from linclass_gui.files.atomic import write_text
from linclass_gui.ui import app as ui_app
from linclass_gui.ui.preflight import missing_libraries


def test_a_file_that_macos_announces_is_opened(start, tmp_path, monkeypatch):
    lc.train(lc.load("fruit")).at(5).save(tmp_path / "a.linclass")
    app = start("iris")
    monkeypatch.setattr(ui_app, "_open_windows", {app.window})
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(str(tmp_path / "a.linclass")))
    app.until(lambda: app.window.windowTitle().startswith("a.linclass"))
    assert app.document.run.steps == 5


def test_a_command_works_with_no_terminal(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["train", "fruit", "--save", str(tmp_path / "a.linclass")]) == 0
    assert main(["predict", str(tmp_path / "a.linclass"), "missing.csv"]) == 2


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks an open file")
def test_a_file_that_another_program_holds_is_kept_and_the_user_is_told_to_close_it(tmp_path):
    (path := tmp_path / "a.csv").write_text("old")
    with path.open(), pytest.raises(lc.LinclassError, match="close it"):
        write_text(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have fonts")
def test_with_no_fonts_a_figure_is_refused(tmp_path):
    (tmp_path / "fonts.conf").write_text("<fontconfig><cachedir>cache</cachedir></fontconfig>")
    names = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    command = [sys.executable, "-m", "linclass_gui", "render", "fruit", "--out", tmp_path / "a.png"]
    result = subprocess.run(command, env=names, capture_output=True, text=True)
    assert result.returncode == 2 and "fonts-dejavu-core" in result.stderr
    assert not (tmp_path / "a.png").exists()


@pytest.mark.skipif(not Path("/var/lib/dpkg").is_dir(), reason="it asks Debian's package manager")
def test_the_packages_that_are_named_hold_the_missing_libraries():
    files = ["libglib-2.0.so.0", "libgthread-2.0.so.0", "libz.so.1", "libEGL.so.1"]
    files += ["libX11-xcb.so.1", "libxkbcommon-x11.so.0", "libgcc_s.so.1"]
    advice = missing_libraries("\n".join(f"{file} => not found" for file in files))
    owners = subprocess.check_output(["dpkg", "--search", *(f"*/{f}" for f in files)], text=True)
    packages = {line.split(":")[0].removesuffix("t64") for line in owners.splitlines()}
    assert set(advice.split("apt-get install")[1].split()) == packages

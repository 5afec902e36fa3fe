"""A program's first window is styled after it is built, which no other test's window is."""

import subprocess
import sys

import pytest

SCRIPT = """
import sys
from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget
import linclass_gui as lc
from linclass_gui.files.opening import open_data
from linclass_gui.ui.app import application, open_window

source, folder, is_first = sys.argv[1:]
application()
QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
QSettings().setValue("maths", source == "wine")
earlier = None if is_first else QWidget()
window = open_window(open_data(lc.load(source), {}))
QTest.qWait(200)
for part in window.workspace.findChildren(QWidget):
    if part.isVisible():
        print(type(part).__name__, part.accessibleName(), part.geometry().getRect())
"""


def layout(source, folder, is_first):
    command = [sys.executable, "-c", SCRIPT, source, str(folder), "yes" if is_first else ""]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120)
    return sorted(done.stdout.splitlines())


@pytest.mark.parametrize("source", ["iris", "wine"])
def test_the_first_window_is_laid_out_like_any_later_one(source, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    first = layout(source, tmp_path, is_first=True)
    assert any("Classes" in line for line in first)
    assert first == layout(source, tmp_path, is_first=False)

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

source, folder = sys.argv[1:]
application()
QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
QSettings().setValue("maths", source == "wine")
for _ in ("first", "later"):
    window = open_window(open_data(lc.load(source), {}))
    for _ in range(5):  # Each painting may move an axis title.
        QTest.qWait(20)
        window.grab()
    parts = filter(QWidget.isVisible, window.workspace.findChildren(QWidget))
    print(sorted((type(p).__name__, p.accessibleName(), p.geometry().getRect()) for p in parts))
"""


@pytest.mark.parametrize("source", ["iris", "wine"])
def test_the_first_window_is_laid_out_like_any_later_one(source, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    command = [sys.executable, "-c", SCRIPT, source, str(tmp_path)]
    first, later = subprocess.check_output(command, text=True, timeout=120).splitlines()
    assert "Classes" in first and first == later

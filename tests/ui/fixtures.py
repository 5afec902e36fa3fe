import threading

import pytest
from PySide6.QtCore import QEvent, QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QApplication

import linclass_gui as lc
from linclass_gui.files.opening import Opened, open_data
from linclass_gui.ui import theme
from linclass_gui.ui.app import application, build_window
from tests.ui.driver import Driver


@pytest.fixture
def start(qtbot, tmp_path, monkeypatch):
    """Opens windows that keep nothing outside `tmp_path`, and fails if one leaves a thread."""
    application().setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(tmp_path / "app"))
    QSettings().setValue("motion", False)  # Tests of the motion switch it on.
    for left_over in QApplication.topLevelWidgets():  # so that the next window is the first
        left_over.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    windows = []

    def open_window(source="iris", **options):
        if not isinstance(source, Opened):
            source = open_data(lc.load(source) if isinstance(source, str) else source, options)
        windows.append(build_window(source))
        return Driver(qtbot, windows[-1])

    yield open_window
    for window in windows:
        window.session.jobs.cancel("diagnosis")
        window.session.jobs.wait()
        window.close_without_asking()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    names = {thread.name for thread in threading.enumerate()} - {"linclass compiler"}
    assert not [name for name in names if name.startswith("linclass ")]
    if theme.scheme() is theme.DARK:
        theme.apply("light")

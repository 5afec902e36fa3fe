import gc
import os
import sys
from contextlib import chdir
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from PySide6.QtGui import QFont

from linclass_gui.data import downloads
from linclass_gui.data.downloads import DOWNLOADS
from linclass_gui.ui import theme
from linclass_gui.ui.app import application
from tests.images import idx_files, serving
from tests.ui.fixtures import start  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_sessionstart():
    """Start Qt on a laptop's screen that is not shown. Any other process gets Qt's usual one."""
    if sys.platform == "win32":  # where Qt has no fonts off the screen
        os.environ["QT_QPA_FONTDIR"] = str(files("matplotlib") / "mpl-data/fonts/ttf")
    with chdir(Path(__file__).parent / "ui"):  # Qt would split a whole path at the drive's colon.
        os.environ["QT_QPA_PLATFORM"] = "offscreen:configfile=screen.json"
        app = application()
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if sys.platform == "win32":  # The tests measure text as Linux sets it.
        font = app.font()
        font.setFamily("DejaVu Sans")
        font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
        app.setFont(font)
        theme.em.cache_clear()


def pytest_collection_modifyitems(items):
    """Put the tests that train every page of the course together, so that one process does it."""
    shares_pages = ("test_course.py", "test_legibility.py")
    items.sort(key=lambda item: item.path.name not in shares_pages)
    gc.freeze()  # All that has been imported is there to stay, and need not be searched.


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    """No test can reach a public host, or the user's own cache, or waits to retry."""
    monkeypatch.setenv("LINCLASS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(downloads, "user_cache_path", lambda _: tmp_path / "own-cache")
    monkeypatch.setattr(downloads, "PAUSES", (0, 0, 0))
    for name, download in DOWNLOADS.items():
        monkeypatch.setitem(DOWNLOADS, name, replace(download, address="nowhere://", mirrors=()))


@pytest.fixture
def server(monkeypatch, offline):
    with serving(monkeypatch, "mnist", idx_files()) as running:
        yield running

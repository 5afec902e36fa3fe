import os
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from linclass_gui.data import downloads
from linclass_gui.data.downloads import DOWNLOADS
from tests.images import idx_files, serving
from tests.ui.fixtures import start  # noqa: F401

os.environ["QT_QPA_PLATFORM"] = f"offscreen:configfile={Path(__file__).parent / 'ui/screen.json'}"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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

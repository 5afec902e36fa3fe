"""The script that makes a release's checksums and notes."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "scripts/release.py"
APPS = ("windows-amd64.zip", "macos-arm64.zip", "macos-x86_64.zip", "linux-x86_64.tar.xz")
FILES = [*(f"linclass-1.1-{app}" for app in APPS), "linclass_gui-1.1-py3-none-any.whl"]
ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"  # from FIPS 180


@pytest.fixture
def release(tmp_path):
    texts = {f"dist/{name}": "abc" for name in FILES}
    texts["linclass_gui/base/version.py"] = 'VERSION = "1.1"'
    texts["CHANGELOG.md"] = "# Changelog\n\n## 1.1\n\n### New\n\n[Data](data.md)\n\n## 1.0\n\nOld\n"
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    def run(tag):
        command = [sys.executable, SCRIPT, tag, "https://example.org/r"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


def test_a_release_has_checksums_and_its_own_entry_with_links_that_work(release, tmp_path):
    notes = release("v1.1").stdout
    assert "[Data](https://example.org/r/blob/v1.1/data.md)" in notes and "Old" not in notes
    sums = (tmp_path / "dist/SHA256SUMS").read_text().splitlines()
    assert sums == [f"{ABC}  {name}" for name in FILES]


def test_a_wrong_tag_or_a_missing_app_stops_the_release(release, tmp_path):
    assert release("v1.0").returncode == 1
    (tmp_path / "dist" / FILES[1]).unlink()
    assert FILES[1] in release("v1.1").stderr and not (tmp_path / "dist/SHA256SUMS").exists()

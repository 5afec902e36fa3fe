"""Build the self-contained app for this system, as a folder and an archive in dist/."""

import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from linclass_gui.base.version import VERSION
from linclass_gui.engine.loading import COMPILE_FLAG

ROOT = Path(__file__).resolve().parents[1]
BUILD, DIST, ICON = ROOT / "build", ROOT / "dist", ROOT / "resources/icons/linclass.svg"
SYSTEM = {"linux": "linux", "win32": "windows", "darwin": "macos"}[sys.platform]
MOST_MEGABYTES = 200


def draw_icon(path: Path) -> None:
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    image.save(str(path))


def add_files(folder: Path) -> None:
    """The licences, and what tells this system's desktop about the app and its files."""
    own = ROOT / "packaging" / sys.platform
    credits = [
        ROOT / "LICENSE",
        ROOT / "resources/datasets/CREDITS.md",
        ROOT / "packaging/NOTICE.md",
    ]
    for path in (ICON, *credits, *own.glob("*")):
        shutil.copy(path, folder)
    shutil.copytree(BUILD / "licences", folder / "licences")


def archive() -> Path:
    """Each system gets the kind that it opens with a double click, and that keeps its links."""
    name = DIST / f"linclass-{VERSION}-{SYSTEM}-{platform.machine()}".lower()
    if sys.platform == "darwin":
        command = ["ditto", "-c", "-k", "--keepParent", DIST / "linclass", f"{name}.zip"]
        subprocess.run(command, check=True)
        return Path(f"{name}.zip")
    if sys.platform == "win32":
        return Path(shutil.make_archive(str(name), "zip", DIST, "linclass"))
    with tarfile.open(f"{name}.tar.xz", "w:xz", preset=1) as packed:  # Higher ones take minutes.
        packed.add(DIST / "linclass", "linclass")
    return Path(f"{name}.tar.xz")


for old in filter(Path.exists, (BUILD / "loop", BUILD / "licences")):
    shutil.rmtree(old)
subprocess.run([sys.executable, ROOT / "packaging/start.py", COMPILE_FLAG], check=True)
draw_icon(BUILD / "linclass.png")
options = ["--noconfirm", "--log-level=WARN", "packaging/linclass.spec"]
subprocess.run([sys.executable, "-m", "PyInstaller", *options], cwd=ROOT, check=True)
if sys.platform == "darwin":  # The bundle holds all that the plain folder does, and replaces it.
    shutil.rmtree(DIST / "linclass")
    (DIST / "linclass").mkdir()
    (DIST / "linclass.app").rename(DIST / "linclass/linclass.app")
add_files(DIST / "linclass")
megabytes = (packed := archive()).stat().st_size / 1e6
print(f"Built {packed.relative_to(ROOT)}, {megabytes:.0f} MB.")
if megabytes > MOST_MEGABYTES:
    sys.exit(f"That is over the limit of {MOST_MEGABYTES} MB.")

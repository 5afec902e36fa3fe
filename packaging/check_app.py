"""Unpack this system's archive into an empty folder, and try its commands there without Python.

Usage: python packaging/check_app.py FOLDER
"""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd

from linclass_gui.base.version import VERSION

PROGRAMS = {
    "linux": "linclass",
    "win32": "linclass-cli.exe",
    "darwin": "linclass.app/Contents/MacOS/linclass",
}
OF_WINDOWS = ("SYSTEMROOT", "WINDIR", "TEMP", "APPDATA", "LOCALAPPDATA")
LICENCES = ("LGPL-3.0", "GPL-3.0", "Python", "PySide6_Essentials", "numpy", "llvmlite")

(archive,) = Path("dist").resolve().glob(f"linclass-{VERSION}-*{platform.machine().lower()}.*")
scratch = Path(sys.argv[1]).resolve()
home, folder = scratch / "home", scratch / "my apps/linclass"


def expect(text: str, *words: str | Path) -> None:
    """Run a command. It must print `text`, and no complaint, nor that it has to compile."""
    kept = {name: os.environ[name] for name in OF_WINDOWS if name in os.environ}
    variables = kept | {"HOME": str(home), "USERPROFILE": str(home), "PATH": str(home)}
    command = [folder / PROGRAMS[sys.platform], *words]
    result = subprocess.run(command, env=variables, capture_output=True, encoding="utf-8")
    if result.returncode or text not in result.stdout or "Compiling" in result.stderr:
        sys.exit(f"This failed: linclass {words}\n{result.stdout}{result.stderr}")


home.mkdir(parents=True)
os.chdir(scratch)
if sys.platform == "darwin":  # Python would not restore the links.
    subprocess.run(["ditto", "-x", "-k", archive, folder.parent], check=True)
else:
    shutil.unpack_archive(archive, folder.parent)
for name in ("LICENSE", "NOTICE.md", *(f"licences/{each}.txt" for each in LICENCES)):
    assert (folder / name).stat().st_size > 300, name

expect("m = 2.73418", "train", "fruit")
Path("table.csv").write_text("Länge;Breite;Art\n1,5;2;a\n2,5;1;a\n7;8,5;b\n8;9;b\n", "cp1252")
expect("Training: 4 of 4", "train", "table.csv", "--save", "table.linclass")
pd.read_csv("table.csv", sep=";", encoding="cp1252").to_excel("table.xlsx", index=False)
expect(",b,b,", "predict", "table.linclass", "table.xlsx")
expect("Training: 160 of 160", "train", "spirals", "--hidden", "16", "--script", "network.py")
assert '"layers"' in subprocess.check_output([sys.executable, "network.py"], text=True)

os.chdir(home)  # The loop must be ready in any folder.
lesson = next(folder.rglob("*-a-first-network.toml"))
expect("no faults", "check", lesson)
expect("", "render", lesson, "--page", "2", "--out", "page.pdf")
expect("", "render", "rings", "--expand", "radius", "--view", "inside", "--out", "rings.pdf")
expect("", "render", "iris", "--view", "pairs", "--out", "pairs.png")
expect("", "render", "fruit", "--out", "fruit.html")
expect("", "worksheet", "--steps", "3", "--out", "sheet.pdf", "--key", "key.pdf")
for name in ("page", "rings", "sheet", "key"):
    assert Path(f"{name}.pdf").read_bytes().startswith(b"%PDF"), name
print("The app's commands work without Python, and never wait for the compiler.")

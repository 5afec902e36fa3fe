"""Gather the licence of everything that goes into the app, in one file for each library."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

# Qt lists the licences of what it holds in an SPDX file.
NOTICE = re.compile(r"(^|/)(licen[cs]e|copying|notice|authors)|essentials-[\d.]+\.spdx$", re.I)
CODE = (".py", ".pyc", ".pyi")
FIELDS = ("Name", "Version", "Author", "License-Expression", "License", "Home-page", "Project-URL")


def write_notices(sources: set[Path], folder: Path) -> None:
    """Fill `folder` for an app that is made from the files `sources`."""
    shutil.copytree(Path(__file__).with_name("licences"), folder)
    for name, text in (_of_python(), *_of_wheels(sources), *_of_debian(sources)):
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _of_python() -> tuple[str, str]:
    places = sysconfig.get_path("stdlib"), sys.base_prefix
    return "Python", _read(next(file for at in places for file in Path(at).glob("LICENSE*.txt")))


def _of_wheels(sources: set[Path]) -> Iterator[tuple[str, str]]:
    for wheel in distributions():
        if not sources.isdisjoint(file.locate() for file in wheel.files or ()):
            yield wheel.name, _notice_of(wheel)


def _notice_of(wheel: Distribution) -> str:
    fields = [f"{name}: {value}" for name in FIELDS for value in wheel.metadata.get_all(name, [])]
    files = [file for file in wheel.files if NOTICE.search(str(file)) and file.suffix not in CODE]
    texts = [f"===== {file}\n\n{_read(file.locate())}" for file in files]
    return "\n\n".join(["\n".join(fields), *texts])


def _of_debian(sources: set[Path]) -> Iterator[tuple[str, str]]:
    """On Debian and Ubuntu, some of the system's own libraries go in too."""
    if libraries := [path for path in sources if path.parent.name.endswith("-linux-gnu")]:
        command = ["dpkg-query", "--search", *(f"*/{path.name}" for path in libraries)]
        owners = subprocess.check_output(command, text=True)
        for package in {line.split(":")[0] for line in owners.splitlines()}:
            yield package, _read(Path("/usr/share/doc", package, "copyright"))
        for licence in Path("/usr/share/common-licenses").glob("*-*"):  # to which they refer
            yield licence.name, _read(licence)

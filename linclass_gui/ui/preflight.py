"""Find out beforehand why Qt could not start, since it would abort and blame the wrong thing."""

import ctypes
import importlib
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import PySide6

from linclass_gui.base.errors import LinclassError

_QT = Path(PySide6.__file__).parent / "Qt"
_ELSE = "“linclass train” works without one."
_FROM_SYSTEM32 = 0x800  # Windows' flag for loading a library from its own folder alone
# Debian names a library's package after its file, except for these.
_PACKAGES = {
    "libglib-2.0": "libglib2.0-0",
    "libgthread-2.0": "libglib2.0-0",
    "libgcc_s": "libgcc-s1",
    "libz": "zlib1g",
}


def check_libraries(*plugins: str) -> None:
    """Raise a LinclassError that names the system libraries that Qt's own files lack."""
    if sys.platform == "win32":
        _load_on_windows()
    files = [_QT / "lib/libQt6Widgets.so.6", *(_QT / "plugins/platforms" / p for p in plugins)]
    for file in filter(Path.exists, files):
        try:
            ctypes.CDLL(str(file))
        except OSError as error:
            listing = subprocess.run(["ldd", *files], capture_output=True, text=True).stdout
            raise LinclassError(missing_libraries(listing) or f"Qt cannot load: {error}.") from None


def _load_on_windows() -> None:
    """Qt needs Windows' own icuuc.dll. Anaconda has another of that name, which is found first."""
    with suppress(OSError):
        ctypes.CDLL("icuuc.dll", winmode=_FROM_SYSTEM32)
    try:
        importlib.import_module("PySide6.QtWidgets")
    except ImportError as error:
        raise LinclassError(
            f"Qt cannot load ({error}). It needs Windows 10 of 2019 or later, and no other Qt or "
            "ICU loaded before it. With Anaconda, install linclass in a new environment."
        ) from None


def missing_libraries(ldd_listing: str) -> str:
    missing = sorted(set(re.findall(r"(\S+)\.so\.(\d+) => not found", ldd_listing)))
    if not missing:
        return ""
    packages = {
        _PACKAGES.get(name, f"{name.lower()}{'-' if name[-1].isdigit() else ''}{version}")
        for name, version in missing
    }
    return (
        f"The window needs system libraries that are missing: "
        f"{', '.join(f'{name}.so.{version}' for name, version in missing)}. "
        f"On Debian or Ubuntu, run: sudo apt-get install {' '.join(sorted(packages))}"
    )


def has_display() -> bool:
    try:
        check_display()
    except LinclassError:
        return False
    return True


def check_display() -> None:
    platform, display = os.environ.get("QT_QPA_PLATFORM", ""), os.environ.get("DISPLAY")
    is_wayland = not platform and os.environ.get("WAYLAND_DISPLAY")
    if sys.platform != "linux" or platform not in ("", "xcb") or is_wayland:
        check_libraries()
        return
    if not display:
        raise LinclassError(
            f"There is no display to open the window on. Use a desktop or “ssh -X”; {_ELSE}"
        )
    check_libraries("libqxcb.so")
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    if xcb.xcb_connection_has_error(connection):
        raise LinclassError(f"The display “{display}” does not answer. Check DISPLAY; {_ELSE}")
    # The connection stays open: a bare X server resets itself when its only client leaves.

"""Find out beforehand why Qt could not start, since it would abort and blame the wrong thing."""

import ctypes
import os
import re
import subprocess
import sys
from pathlib import Path

import PySide6

from linclass_gui.base.errors import LinclassError

_QT = Path(PySide6.__file__).parent / "Qt"
_ELSE = "“linclass train” works without one."


def check_libraries(*plugins: str) -> None:
    """Raise a LinclassError that names the system libraries that Qt's own files lack."""
    files = [_QT / "lib/libQt6Widgets.so.6", *(_QT / "plugins/platforms" / p for p in plugins)]
    for file in filter(Path.exists, files):
        try:
            ctypes.CDLL(str(file))
        except OSError as error:
            listing = subprocess.run(["ldd", *files], capture_output=True, text=True).stdout
            raise LinclassError(missing_libraries(listing) or f"Qt cannot load: {error}.") from None


def missing_libraries(ldd_listing: str) -> str:
    missing = sorted(set(re.findall(r"(\S+)\.so\.(\d+) => not found", ldd_listing)))
    if not missing:
        return ""
    # Debian names a library's package after its file.
    packages = [
        f"{name.lower()}{'-' if name[-1].isdigit() else ''}{version}" for name, version in missing
    ]
    return (
        f"The window needs system libraries that are missing: "
        f"{', '.join(f'{name}.so.{version}' for name, version in missing)}. "
        f"On Debian or Ubuntu, run: sudo apt-get install {' '.join(packages)}"
    )


def has_display() -> bool:
    try:
        check_display()
    except LinclassError:
        return False
    return True


def check_display() -> None:
    if sys.platform != "linux":
        return
    platform, display = os.environ.get("QT_QPA_PLATFORM", ""), os.environ.get("DISPLAY")
    if platform not in ("", "xcb") or (not platform and os.environ.get("WAYLAND_DISPLAY")):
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

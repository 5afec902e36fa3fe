"""Drive the window of the Windows app that `check_app.py` has unpacked, with keys and the mouse.

Usage: python packaging/check_windows_window.py FOLDER
"""

import ctypes
import os
import subprocess
import sys
import time
from collections.abc import Callable
from ctypes import wintypes
from pathlib import Path

import linclass_gui as lc

CONTROL, RIGHT, ENTER = 0x11, 0x27, 0x0D
KEY_UP, MOUSE_DOWN, MOUSE_UP = 2, 2, 4
PATIENCE = 180  # seconds

user32 = ctypes.windll.user32
program = Path(sys.argv[1], "my apps/linclass/linclass.exe")
saved = Path(sys.argv[1], "Übung 1.linclass")


def wait_for(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"Waited in vain for {what}.")
        time.sleep(0.2)


def window_called(title: str) -> int:
    wait_for(
        f"the window {title!a}", lambda: user32.IsWindowVisible(user32.FindWindowW(None, title))
    )
    user32.SetForegroundWindow(window := user32.FindWindowW(None, title))
    time.sleep(3)
    return window


def press(*keys: int) -> None:
    for key in keys:
        user32.keybd_event(key, 0, 0, 0)
    for key in reversed(keys):
        user32.keybd_event(key, 0, KEY_UP, 0)
    time.sleep(2)


def click_middle_of(window: int) -> None:
    user32.GetWindowRect(window, ctypes.byref(box := wintypes.RECT()))
    user32.SetCursorPos((box.left + box.right) // 2, (box.top + box.bottom) // 2)
    for action in (MOUSE_DOWN, MOUSE_UP):
        user32.mouse_event(action, 0, 0, 0, 0)


def double_click(file: Path) -> subprocess.Popen[bytes]:
    """Start the app as Explorer does, with no terminal and no Python on the PATH."""
    variables = os.environ | {"PATH": os.environ["SYSTEMROOT"]}
    return subprocess.Popen(
        [program, file], env=variables, creationflags=subprocess.DETACHED_PROCESS
    )


def step_and_save() -> bool:
    """The first step of a network waits for the compiled loop to load."""
    press(RIGHT)
    press(CONTROL, ord("S"))
    window_called(f"{saved.name} – linclass")
    return lc.open_run(saved).steps > 0


before = lc.train(lc.load("xor"), hidden=2, epochs=1).at(0)
before.save(saved)
app = double_click(saved)
window = window_called(f"{saved.name} – linclass")
click_middle_of(window)
window_called(f"{saved.name}* – linclass")
wait_for("a step to be saved", step_and_save)
press(CONTROL, ord("Q"))
assert app.wait(PATIENCE) == 0
assert len(lc.open_run(saved).data.y) == len(before.data.y) + 1

saved.write_bytes(saved.read_bytes()[:100])
app = double_click(saved)
window_called("linclass")  # the box that says what is wrong with the file
press(ENTER)
assert app.wait(PATIENCE) == 2
print("The Windows app steps a network, takes a point, saves, and explains a damaged file.")

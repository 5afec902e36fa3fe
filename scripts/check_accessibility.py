"""Use the window by its keys, and check what reaches a screen reader over AT-SPI.

It needs a display, a D-Bus session of its own, and a Python that has pyatspi. Its arguments are
the command that starts linclass.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyatspi
from gi.repository import GLib

PATIENCE = 60  # seconds
LESSONS = Path(__file__).parents[1] / "resources/lessons"
MAY_BE_BLANK = {"filler", "panel", "table cell"}
heard = []


def wait_for(what: str, condition: Callable[[], list]) -> list:
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            sys.exit(f"Waited in vain for {what}. Last heard: {heard[-3:]}")
        time.sleep(0.1)
        while GLib.MainContext.default().iteration(False):
            pass
    return result


def xdotool(*arguments: str) -> list[str]:
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True).stdout.split()


def hear(words: str, *keys: str) -> None:
    """Press the keys, and wait until the words are announced."""
    heard.clear()
    xdotool("key", *keys)
    said = wait_for(f"“{words}”", lambda: [each for each in heard if words in each])
    print(f"{' '.join(keys)}: {said[0]}")


def tree(node: pyatspi.Accessible) -> Iterator[pyatspi.Accessible]:
    """All that is on show, from this node down."""
    node.clear_cache()
    yield node
    for child in node:
        if child and child.getState().contains(pyatspi.STATE_SHOWING):
            yield from tree(child)


def nodes() -> list[pyatspi.Accessible]:
    return [node for app in pyatspi.Registry.getDesktop(0) for node in tree(app)]


def read(name: str, words: str) -> None:
    def found() -> list[pyatspi.Accessible]:
        return [each for each in nodes() if each.name == name and words in each.description]

    print(f"{name}: {wait_for(f'“{words}” in {name}', found)[0].description}")


def check_names() -> None:
    """Whatever can take the focus must say what it is."""
    focusable = [each for each in nodes() if each.getState().contains(pyatspi.STATE_FOCUSABLE)]
    if nameless := {each.getRoleName() for each in focusable if not each.name} - MAY_BE_BLANK:
        sys.exit(f"These controls have no name: {nameless}")


@contextmanager
def window(source: str | Path) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as home:
        own = {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        environment = os.environ | own | {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
        app = subprocess.Popen([*sys.argv[1:], source], env=environment)
        try:
            search = "search", "--onlyvisible", "--name", "linclass"
            xdotool("windowfocus", "--sync", wait_for("the window", lambda: xdotool(*search))[0])
            yield
            check_names()
        finally:
            app.kill()
            app.wait()


pyatspi.Registry.registerEventListener(
    lambda event: heard.append(event.any_data), "object:announcement"
)

with window("iris-pair"):
    read("Plane", "50 points of setosa")
    hear("Step 1,", "Right")
    read("Plane", "At step 1,")
    read("The step in a picture", "old weights")
    hear("The middle of the line", "k")
    hear("The selected point is at (1, 0.2)", "j")
    hear("The selected point is at (1.2, 0.2)", "Right")
    hear("Converged", "Escape", "space")
    if len(heard) > 4:
        sys.exit(f"A run was announced {len(heard)} times.")
    xdotool("key", "alt+v")
    next(each for each in nodes() if each.name == "Side panel").queryAction().doAction(0)
    matrix = wait_for("the menu", lambda: [n for n in nodes() if n.name == "Confusion matrix"])
    matrix[0].queryAction().doAction(0)
    read("Training", "setosa taken for setosa (true negatives): 50")

with window(next(LESSONS.glob("01-*"))):
    read("The page's text", " ")
    hear("K holds a handle", "Next")
    hear("Done.", "k", *["Down"] * 7)

print("A screen reader can follow the window.")

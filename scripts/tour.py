"""Take the screenshots of the README and the tour from the real window: python scripts/tour.py"""

import tempfile
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QSettings, QTimer

import linclass_gui as lc
from linclass_gui.files.opening import open_data
from linclass_gui.ui.app import application
from linclass_gui.ui.window import Window

DOCS = Path(__file__).parents[1] / "docs"
SIZE = 1120, 700


def wait(window: Window, condition: Callable[[], object] = lambda: True) -> None:
    """Until the window has come to rest, and the `condition` holds."""
    player, jobs, loop = window.session.player, window.session.jobs, QEventLoop()
    while True:
        QTimer.singleShot(200, loop.quit)
        loop.exec()
        if player.settled and not (player.running or jobs.is_busy()) and condition():
            return


def do(window: Window, *commands: str) -> None:
    for command in commands:
        window.session.actions[command].trigger()
        wait(window)


def shoot(window: Window, name: str) -> None:
    """256 colours keep the file small."""
    path = DOCS / f"{name}.png"
    window.grab().save(str(path))
    with Image.open(path) as shot:
        shot.convert("RGB").quantize(256, dither=Image.Dither.NONE).save(path, optimize=True)


def main(folder: str) -> None:
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)  # so that your own stay as they are
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    application(is_offscreen=True)
    window = Window(open_data(lc.load("iris-pair"), {}))
    window.resize(*SIZE)
    window.show()
    do(window, "scheme light", "motion", "step")
    shoot(window, "tour-step")
    do(window, "dataset iris", "last")
    shoot(window, "tour-trained")
    window.resize(1366, 740)
    window.session.editor.change_settings(restart=True, lr=0.5, epochs=3)
    window.session.player.seek(20)
    wait(window)
    do(window, "mistake")
    shoot(window, "window")
    window.resize(*SIZE)
    do(window, "dataset xor", "last")
    wait(window, lambda: window.session.notices.diagnosis)
    shoot(window, "tour-xor")
    do(window, "hidden 2", "last", "view inside")
    shoot(window, "inside")
    do(window, "course")
    shoot(window, "tour-lesson")
    window.close_without_asking()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as preferences:
        main(preferences)

"""The Help menu's commands, and what is said of an unexpected error."""

import platform
import traceback
from collections.abc import Iterable, Iterator
from functools import partial

from PySide6 import __version__ as qt_version
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMessageBox, QTextBrowser, QWidget

from linclass_gui.base.bundled import RESOURCES
from linclass_gui.base.version import VERSION
from linclass_gui.ui.commands import Command
from linclass_gui.ui.dialogs import ask, show_text
from linclass_gui.ui.widgets.glossary import look_up

_MOUSE = {
    "Click": "Add a point, or select one",
    "Shift+click": "Add a point even on top of another",
    "Drag": "Move a point or a line, or pan",
    "Right-click": "Train on a point, delete it or relabel it",
    "Right-click on text": "Look up its terms in the glossary",
    "Wheel": "Zoom",
    "1 to 9": "Choose the class to draw",
    "Tab": "Go to the next control, which Space or Enter presses",
    "K, then arrows": "Move a line, the pointer or any handle; finely with Shift. Esc lets go",
    "K, then Enter": "Click at the pointer, put the pad's pen down, or open what is chosen",
    "K, then + or -": "Zoom",
    "J, then arrows": "Move a point. The Menu key relabels it",
}


def help_commands(window: QWidget, actions: dict[str, QAction]) -> Iterator[Command]:
    keys = partial(_show_keys, window, actions.values())
    yield Command("keys", "Keys and mouse", "List every shortcut", keys, "F1")
    tip = "What the terms mean, beginning with those in the window"
    yield Command("glossary", "Glossary", tip, partial(look_up, window), "Ctrl+G")
    yield Command("about", "About linclass", "Version and credits", partial(_show_about, window))


def report_error(window: QWidget, error: BaseException) -> None:
    """Say that an unexpected error happened, and offer its details for a bug report."""
    if window.findChild(QMessageBox, "error"):  # One that repeats must not bury the window.
        return
    details = f"linclass {VERSION}, Qt {qt_version}, Python {platform.python_version()}, "
    details += f"{platform.platform()}\n\n{''.join(traceback.format_exception(error))}"
    text = (
        "Something went wrong inside linclass. Your points and your run are still here, and you "
        "can save them. The details would help in a bug report."
    )
    answers = {"Copy the details": lambda: QApplication.clipboard().setText(details), "Close": None}
    ask(window, text, answers, details).setObjectName("error")


def _show_keys(window: QWidget, actions: Iterable[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keys = {a.shortcut().toString(native): a.text() for a in actions if not a.shortcut().isEmpty()}
    rows = (f"| `{key}` | {what} |\n" for key, what in (_MOUSE | keys).items() if not key.isdigit())
    _show_page(window, "Keys and mouse", "| Key | Action |\n|---|---|\n" + "".join(rows), 36)


def _show_about(window: QWidget) -> None:
    text = (
        f"## linclass {VERSION}\n\nWatch a linear classifier learn, one sample at a time. "
        "Under the MIT licence.\n\nBuilt with Qt for Python (LGPL), pyqtgraph, NumPy, numba, SciPy "
        "and pandas. The class colours begin with Okabe and Ito's.\n\n##"
    )
    credits = (RESOURCES / "datasets/CREDITS.md").read_text(encoding="utf-8")
    _show_page(window, "About linclass", text + credits, 64)


def _show_page(window: QWidget, title: str, markdown: str, ems: int) -> None:
    """Show Markdown in a dialog. It is parsed, so it must never be a user's text."""
    page = QTextBrowser(openLinks=False)
    page.setMarkdown(markdown)
    show_text(window, title, page, ems)

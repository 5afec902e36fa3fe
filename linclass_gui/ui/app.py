"""Start Qt, and show a window or draw a figure."""

import atexit
import signal
import sys
import threading
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent, QFontInfo, QIcon
from PySide6.QtWidgets import QApplication

from linclass_gui.base.bundled import RESOURCES
from linclass_gui.base.errors import LinclassError
from linclass_gui.data.builtin import BUNDLED, GENERATORS, OPENING
from linclass_gui.data.sources import load
from linclass_gui.files.opening import Opened, TableRequest, open_data
from linclass_gui.session.notices import WELCOME
from linclass_gui.session.preferences import Preferences
from linclass_gui.teaching.page import Page
from linclass_gui.ui import theme
from linclass_gui.ui.qt_session import QtStore

if TYPE_CHECKING:  # The window's modules take a while to load, and a worksheet needs none.
    from linclass_gui.ui.window import Window

_open_windows: set["Window"] = set()  # Nothing else holds one that `open_window` has left open.


class Application(QApplication):
    def event(self, event: QEvent) -> bool:
        """macOS announces a double-clicked file here, and also each file on the command line."""
        if isinstance(event, QFileOpenEvent) and event.file() not in sys.argv:
            for window in list(_open_windows)[:1]:
                window.opener.open(Path(event.file()))
        return super().event(event)


def application(is_offscreen: bool = False) -> QApplication:
    """Qt's application, started and styled if it is not yet."""
    platform = ["-platform", "offscreen"] if is_offscreen else []
    app = QApplication.instance() or Application(["linclass", *platform])
    assert isinstance(app, QApplication)
    if not app.property("linclass"):
        app.setProperty("linclass", True)
        app.setOrganizationName("linclass")
        app.setApplicationName("linclass")
        app.setWindowIcon(QIcon(str(RESOURCES / "icons/linclass.svg")))
        app.setStyle("Fusion")
        # On macOS, Tab would otherwise skip the buttons.
        app.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)
        _apply_scheme()
        app.styleHints().colorSchemeChanged.connect(_apply_scheme)
    return app


def _apply_scheme() -> None:
    theme.apply(Preferences(QtStore())["scheme"])


def start_for_drawing(is_offscreen: bool) -> None:
    """Make sure that there is an application. Another program's is left as it is."""
    app = QApplication.instance()
    if app is None:
        application(is_offscreen)
    elif not isinstance(app, QApplication):
        raise LinclassError("Figures need a QApplication, and this program has another kind.")
    _check_fonts()


def _check_fonts() -> None:
    """With none, Qt would draw every letter as a box."""
    if not QFontInfo(QApplication.font()).family():
        raise LinclassError(
            "This system has no fonts. "
            "On Debian or Ubuntu, run: sudo apt-get install fonts-dejavu-core"
        )


def open_last_dataset() -> "Window":
    """Show a window on the dataset that was open last, or else on the opening example."""
    application()
    last = Preferences(QtStore()).last_source
    if last in BUNDLED or last in GENERATORS:
        return open_window(open_data(load(str(last)), {}))
    window = open_window(open_data(load(OPENING), {}), last)  # A file may take a while to read.
    if last is None and not window.session.record.has_begun:
        window.session.notices.tell(WELCOME)
    return window


def build_window(opened: Opened) -> "Window":
    """Qt restyles a widget whenever it is put into another, so a first window is styled last."""
    from linclass_gui.ui.window import Window

    app = application()
    if app.topLevelWidgets():
        return Window(opened)
    sheet = app.styleSheet()
    app.setStyleSheet("")
    window = Window(opened)
    app.setStyleSheet(sheet)
    return window


def open_window(
    opened: Opened, then_open: str | Path | TableRequest | Page | None = None
) -> "Window":
    """Show a window and return, leaving the caller to run the event loop."""
    application()
    _check_fonts()
    window = build_window(opened)
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    _open_windows.add(window)
    window.destroyed.connect(partial(_forget, window))
    window.show()

    def begin() -> None:
        if isinstance(then_open, Page):
            window.session.lesson_flow.begin(then_open.path, then_open.number)
        elif isinstance(then_open, TableRequest):
            window.opener.adopt(then_open)
        elif then_open:
            window.opener.open(then_open)

    QTimer.singleShot(0, window, partial(window.recovery.offer, begin))
    return window


def _forget(window: "Window", *_: object) -> None:
    _open_windows.discard(window)


@atexit.register
def _close_windows() -> None:
    """Close any open windows as Python ends, leaving their unsaved work for the next launch."""
    for window in list(_open_windows):
        if window.isVisible():
            window.interrupt()
    if _open_windows:
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def run_until_closed(window: "Window") -> None:
    """Run the event loop until the window closes, reporting errors and obeying Ctrl+C."""
    from linclass_gui.ui.commands.help import report_error

    loop = QEventLoop()
    window.destroyed.connect(loop.quit)

    def report(kind: type[BaseException], error: BaseException, trace: Any) -> None:
        sys.__excepthook__(kind, error, trace)
        # It may have come in the middle of painting, when no dialog can be opened.
        QTimer.singleShot(0, window, partial(report_error, window, error))

    # Ctrl+C may come at any moment, so it is only noted, and a timer acts on it.
    interrupted = threading.Event()
    watch = QTimer(window, interval=250)
    watch.timeout.connect(lambda: window.interrupt() if interrupted.is_set() else None)
    watch.start()
    old_hook, sys.excepthook = sys.excepthook, report
    old_handler = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        loop.exec()
    finally:
        sys.excepthook = old_hook
        signal.signal(signal.SIGINT, old_handler)
    if interrupted.is_set():
        raise KeyboardInterrupt

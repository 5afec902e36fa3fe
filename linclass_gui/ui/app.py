"""Start Qt, and show a window until it is closed."""

import signal
import threading

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from linclass_gui.bundled import RESOURCES
from linclass_gui.files.opening import Opened, TableRequest
from linclass_gui.learning.training import warm_up
from linclass_gui.ui import theme
from linclass_gui.ui.window import Window


def application() -> QApplication:
    app = QApplication.instance() or QApplication(["linclass"])
    assert isinstance(app, QApplication)
    if not app.property("linclass"):
        app.setProperty("linclass", True)
        app.setOrganizationName("linclass")
        app.setApplicationName("linclass")
        app.setWindowIcon(QIcon(str(RESOURCES / "icons/linclass.svg")))
        app.setStyle("Fusion")
        theme.apply(app)
        app.styleHints().colorSchemeChanged.connect(lambda: theme.apply(app))
    return app


def show_window(opened: Opened, to_import: TableRequest | None = None) -> None:
    application()
    window, loop = Window(opened), QEventLoop()
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    window.destroyed.connect(loop.quit)
    window.show()
    # Load or compile the training loop once the window is up, so that the first Step is quick.
    QTimer.singleShot(
        200, window, lambda: window.session.jobs.start("warm up", lambda _: warm_up())
    )
    if to_import:
        window.documents.adopt(to_import)
    else:
        QTimer.singleShot(0, window, window.recovery.offer)
    if threading.current_thread() is not threading.main_thread():
        loop.exec()
        return
    # Python cannot act on Ctrl+C while Qt waits for events, so let it end the process.
    previous = signal.signal(signal.SIGINT, signal.SIG_DFL)
    loop.exec()
    signal.signal(signal.SIGINT, previous)

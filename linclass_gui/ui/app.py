"""Start Qt, and show a window or draw a figure."""

import signal
import sys
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QEventLoop, QSize, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from linclass_gui.bundled import RESOURCES
from linclass_gui.files.opening import Opened, TableRequest
from linclass_gui.progress import unwatched
from linclass_gui.ui import theme
from linclass_gui.ui.commands.help import report_error
from linclass_gui.ui.figures import Figure, film_steps, write_gif
from linclass_gui.ui.session.snapshot import Snapshot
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


def show_window(opened: Opened, then_open: TableRequest | Path | None = None) -> None:
    application()
    window, loop = Window(opened), QEventLoop()
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    window.destroyed.connect(loop.quit)
    window.show()
    QTimer.singleShot(200, window, window.session.warm_up)  # once the window is up
    if isinstance(then_open, Path):
        window.documents.open(then_open)
    elif then_open:
        window.documents.adopt(then_open)
    else:
        window.teaching.offer_lessons()
        QTimer.singleShot(0, window, window.recovery.offer)

    def report(kind: type[BaseException], error: BaseException, trace: Any) -> None:
        sys.__excepthook__(kind, error, trace)
        # It may have come in the middle of painting, when no dialog can be opened.
        QTimer.singleShot(0, window, partial(report_error, window, error))

    # Python cannot act on Ctrl+C while Qt waits for events, so let it end the process.
    old_hook, sys.excepthook = sys.excepthook, report
    old_handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        loop.exec()
    finally:
        sys.excepthook = old_hook
        signal.signal(signal.SIGINT, old_handler)


def render(opened: Opened, name: str, path: Path, scale: int) -> None:
    """A figure of the run at its step or, as a GIF, of the way there."""
    theme.apply(application(), dark=False)
    figure, run = Figure(opened, name, QSize(900, 560)), opened.run
    try:
        if path.suffix.lower() != ".gif":
            figure.present(Snapshot.of(run))
            figure.save(path, scale)
            return
        frames = []
        for step in film_steps(run.steps):
            figure.present(Snapshot.of(run.at(step), quick=True))
            frames.append(figure.image())
        write_gif(path, frames, unwatched)
    finally:
        figure.finish()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

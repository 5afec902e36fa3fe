"""Start Qt, and show a window or draw a figure."""

import signal
import sys
import threading
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QEventLoop, QSize, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from linclass_gui.bundled import RESOURCES
from linclass_gui.files.opening import Opened, TableRequest
from linclass_gui.learning.analysis.sweep import Sweep
from linclass_gui.progress import unwatched
from linclass_gui.ui import theme
from linclass_gui.ui.commands.help import report_error
from linclass_gui.ui.figures import Figure, film_steps, write_gif
from linclass_gui.ui.state.moment import Moment
from linclass_gui.ui.state.preferences import chosen_scheme
from linclass_gui.ui.window import Window


def application(is_offscreen: bool = False) -> QApplication:
    platform = ["-platform", "offscreen"] if is_offscreen else []
    app = QApplication.instance() or QApplication(["linclass", *platform])
    assert isinstance(app, QApplication)
    if not app.property("linclass"):
        app.setProperty("linclass", True)
        app.setOrganizationName("linclass")
        app.setApplicationName("linclass")
        app.setWindowIcon(QIcon(str(RESOURCES / "icons/linclass.svg")))
        app.setStyle("Fusion")
        # On macOS, Tab would otherwise skip the buttons.
        app.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusAllControls)
        theme.apply(chosen_scheme())
        app.styleHints().colorSchemeChanged.connect(lambda: theme.apply(chosen_scheme()))
    return app


def show_window(opened: Opened, then_open: TableRequest | Path | None = None) -> None:
    application()
    window, loop = Window(opened), QEventLoop()
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    window.destroyed.connect(loop.quit)
    window.show()

    def begin() -> None:
        if isinstance(then_open, Path):
            window.opener.open(then_open)
        elif then_open:
            window.opener.adopt(then_open)

    QTimer.singleShot(0, window, partial(window.recovery.offer, begin))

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


def render(opened: Opened, name: str, path: Path, scale: int, sweep: Sweep | None) -> None:
    """A figure of the runs at their step or, as a GIF, of the way there."""
    theme.apply("light")
    moment = Moment.of(opened.experiment)  # in which a run that diverges stands where it stopped
    experiment = moment.experiment
    figure = Figure(Opened(moment.run, opened.view, None, experiment), name, QSize(900, 560))
    figure.session.comparer.show_sweep(sweep)
    try:
        if path.suffix.lower() != ".gif":
            figure.present(moment)
            figure.save(path, scale)
            return
        frames = []
        for step in film_steps(experiment.run.steps):
            figure.present(Moment.of(experiment.at(step), quick=True))
            frames.append(figure.image())
        write_gif(path, frames, unwatched)
    finally:
        figure.finish()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        theme.apply(chosen_scheme())

"""The way into the window for code that must not import Qt until it is needed."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

from linclass_gui.base.errors import LinclassError
from linclass_gui.base.loading import without_collecting_garbage
from linclass_gui.base.notation import Notation
from linclass_gui.data.dataset import Dataset
from linclass_gui.files.figure_style import (
    ANIMATIONS,
    STILLS,
    FigureStyle,
    check_ending,
    check_follows_training,
)
from linclass_gui.files.opening import Opened, TableRequest, open_data
from linclass_gui.runs.run import Run
from linclass_gui.teaching.page import Page

NOTEBOOK_PATIENCE = 10  # seconds for which a figure waits for a notebook's main thread


def show(data: Dataset | Run | None = None) -> None:
    """Open the window on a dataset or a run, and return when it is closed.

    Where IPython runs Qt's event loop (`%gui qt`), it returns at once and the window stays open.
    """
    if isinstance(data, Run):
        _ = data.curve  # If that was put off, it is measured here, where Ctrl+C can stop it.
        show_opened(Opened.of(data))
    elif isinstance(data, Dataset):
        show_opened(open_data(data, {}))
    elif data is None:
        show_opened(None)
    else:
        raise LinclassError("The window shows a Dataset or a Run. Make one with load or train.")


def show_opened(
    opened: Opened | None,
    then_open: TableRequest | Page | None = None,
    notation: Notation | None = None,
) -> None:
    """Open the window on a run, or else the last dataset. `then_open` is a table or a page."""
    if threading.current_thread() is not threading.main_thread():
        raise LinclassError("A window can be opened only from Python's main thread.")
    with without_collecting_garbage():
        from linclass_gui.ui.preflight import check_display

        check_display()  # first, because importing Qt's widgets needs the system's libraries
        from linclass_gui.ui.app import open_last_dataset, open_window, run_until_closed

        window = open_window(opened, then_open) if opened else open_last_dataset()
        if notation:
            window.session.choose_notation(notation, remember=False)
    if not _ipython_runs_qt():
        run_until_closed(window)


def _ipython() -> Any:
    """The shell of the notebook or the IPython that runs this program, if any."""
    module = sys.modules.get("IPython")
    return module and module.get_ipython()


def _ipython_runs_qt() -> bool:
    return str(getattr(_ipython(), "active_eventloop", None)).startswith("qt")


def render(
    opened: Opened, name: str, path: Path, style: FigureStyle, may_show: bool = False
) -> None:
    """Write the catalogue's picture `name` to a file, in the format that its ending names."""
    style.check_suits(path)
    style.check_obeyed(name, opened.experiment)
    if path.suffix.lower() in ANIMATIONS:
        check_follows_training(name)

    def draw() -> None:
        start_for_drawing(may_show)
        from linclass_gui.ui.figures.animation import write_figure

        write_figure(opened, name, path, style)

    _on_main_thread(draw)


def _on_main_thread(draw: Callable[[], None]) -> None:
    """Qt draws only on the main thread, and JupyterLab calls a widget's function on another."""
    if threading.current_thread() is threading.main_thread():
        draw()
        return
    if not (kernel := getattr(_ipython(), "kernel", None)):
        raise LinclassError("A figure can be drawn only from Python's main thread.")
    drawn: Future[None] = Future()

    def perform() -> None:
        if drawn.set_running_or_notify_cancel():
            try:
                draw()
                drawn.set_result(None)
            except BaseException as error:
                drawn.set_exception(error)

    kernel.io_loop.add_callback(perform)
    wait([drawn], NOTEBOOK_PATIENCE)
    if drawn.cancel():  # which fails once the drawing has begun
        raise LinclassError("No figure can be drawn while a cell or %gui keeps the notebook busy.")
    drawn.result()


def render_page(page: Page, opened: Opened, path: Path, style: FigureStyle) -> None:
    """Write a lesson's page as a slide: its text beside its picture."""
    check_ending(path, STILLS)
    style.check_suits(path)
    style.check_obeyed(opened.view.name, opened.experiment)
    start_for_drawing()
    from linclass_gui.ui.figures.page import save_page

    save_page(page, opened, path, style)


def start_for_drawing(may_show: bool = False) -> None:
    """Start Qt: off the screen, unless the program `may_show` a window later on."""
    from linclass_gui.ui.preflight import check_libraries, has_display

    check_libraries()
    # Other systems always have a display, and only it has their fonts.
    is_offscreen = sys.platform == "linux" and not (may_show and has_display())
    from linclass_gui.ui import app

    app.start_for_drawing(is_offscreen)

"""The way into the window for code that must not import Qt until it is needed."""

import sys
import threading
from pathlib import Path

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


def _ipython_runs_qt() -> bool:
    ipython = sys.modules.get("IPython")
    loop = getattr(ipython and ipython.get_ipython(), "active_eventloop", None)
    return str(loop).startswith("qt")


def check_figure_name(path: Path) -> None:
    check_ending(path, STILLS + ANIMATIONS)


def render(
    opened: Opened,
    name: str,
    path: Path,
    style: FigureStyle,
    may_show: bool = False,
) -> None:
    style.check_suits(path)
    style.check_obeyed(name, opened.experiment)
    if path.suffix.lower() in ANIMATIONS:
        check_follows_training(name)
    start_for_drawing(may_show)
    from linclass_gui.ui.figures.animation import write_figure

    write_figure(opened, name, path, style)


def render_page(page: Page, opened: Opened, path: Path, style: FigureStyle) -> None:
    check_ending(path, STILLS)
    style.check_suits(path)
    style.check_obeyed(opened.view.name, opened.experiment)
    start_for_drawing()
    from linclass_gui.ui.figures.page import save_page

    save_page(page, opened, path, style)


def start_for_drawing(may_show: bool = False) -> None:
    """Qt keeps the display that it starts with, so a program that `may_show` a window uses any."""
    if threading.current_thread() is not threading.main_thread():
        raise LinclassError("A figure can be drawn only from Python's main thread.")
    from linclass_gui.ui.preflight import check_libraries, has_display

    # Other systems always have a display, and only it has their fonts.
    is_offscreen = sys.platform == "linux" and not (may_show and has_display())
    if is_offscreen:
        check_libraries()
    from linclass_gui.ui import app

    app.start_for_drawing(is_offscreen)

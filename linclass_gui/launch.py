"""The way into the window for code that must not import Qt until it is needed."""

from linclass_gui.data.dataset import Dataset
from linclass_gui.data.sources import load
from linclass_gui.errors import LinclassError
from linclass_gui.files.opening import Opened, TableRequest, open_data
from linclass_gui.files.view import View
from linclass_gui.learning.run import Run


def show(data: Dataset | Run | None = None) -> None:
    """Open the window on a dataset or a run, and return when it is closed."""
    if isinstance(data, Run):
        show_opened(Opened(data, View.suited_to(data)))
    elif data is None or isinstance(data, Dataset):
        show_opened(open_data(data or load("iris"), {}))
    else:
        raise LinclassError("The window shows a Dataset or a Run. Make one with load or train.")


def show_opened(opened: Opened, to_import: TableRequest | None = None) -> None:
    from linclass_gui.ui.preflight import check_display

    check_display()  # first, because importing Qt's widgets needs the system's libraries
    from linclass_gui.ui.app import show_window

    show_window(opened, to_import)

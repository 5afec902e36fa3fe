"""Dialogs, questions and file choosers. None blocks: each calls back with the answer."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QMessageBox,
    QVBoxLayout,
    QWidget,
)

from linclass_gui.ui.theme import em


class Dialog(QDialog):
    """A dialog that is deleted once it closes."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def cancel_or(self, text: str) -> QDialogButtonBox:
        """Make its two buttons: Cancel, and `ok`, which has this `text` and accepts the dialog."""
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.ok = buttons.addButton(text, QDialogButtonBox.ButtonRole.AcceptRole)
        self.ok.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        return buttons


def show_text(parent: QWidget, title: str, text: QWidget, ems: int) -> None:
    """Show a widget of `text` above a Close button, in a dialog that is so many `ems` wide."""
    dialog, close = Dialog(parent, title), QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    text.setAccessibleName(title)
    close.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.addWidget(text)
    layout.addWidget(close)
    dialog.resize(ems * em(), 48 * em())
    dialog.open()


def ask(
    parent: QWidget,
    text: str,
    answers: Mapping[str, Callable[[], object] | None],
    details: str = "",
) -> QMessageBox:
    """Ask a question, with a button for each answer.

    The first answer is the default, and the last is what Escape gives.
    """
    box = QMessageBox(parent, text=text, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("linclass")
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setDetailedText(details)
    buttons = {box.addButton(name, QMessageBox.ButtonRole.AcceptRole): name for name in answers}
    box.setDefaultButton(next(iter(buttons)))
    box.setEscapeButton(next(reversed(buttons)))
    by_button = {id(button): answers[name] for button, name in buttons.items()}

    def answer() -> None:
        if then := by_button.get(id(box.clickedButton())):
            QTimer.singleShot(0, parent, then)  # once the box has gone

    box.finished.connect(answer)
    box.open()
    return box


def choose_file(
    parent: QWidget,
    title: str,
    filters: list[str],
    then: Callable[[Path, str], object],
    save_as: str = "",
) -> None:
    """A file to open, or to write if `save_as` suggests a name; no `filters` asks for a folder.

    `then` gets the path and the filter that was chosen.
    """
    dialog = QFileDialog(parent, title, str(QSettings().value("folder", "")))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(Path(save_as).stem)
    else:
        modes = QFileDialog.FileMode
        dialog.setFileMode(modes.ExistingFile if filters else modes.Directory)

    def chosen() -> None:
        typed, kind = Path(dialog.selectedFiles()[0]), dialog.selectedNameFilter()
        QSettings().setValue("folder", str(typed.parent))
        path = typed
        if save_as and typed.suffix.lower() not in map(_suffix, filters):
            path = Path(f"{typed}{_suffix(kind or filters[0])}")  # "rate 0.1" keeps its ".1".
        go_on: Callable[[], object] = partial(then, path, kind)
        if path != typed and path.exists():  # The chooser has asked only about the typed name.
            answers = {"Replace": go_on, "Cancel": None}
            go_on = partial(ask, parent, f"{path.name} exists. Replace it?", answers)
        QTimer.singleShot(0, parent, go_on)

    dialog.accepted.connect(chosen)
    dialog.open()


def choose_export(
    parent: QWidget,
    data_name: str,
    what: str,
    filters: list[str],
    then: Callable[[Path, str], object],
) -> None:
    """A file to write, whose name is suggested from the data's and from `what` it holds."""
    name = f"{Path(data_name).stem}-{what.replace(' ', '-')}{_suffix(filters[0])}"
    choose_file(parent, f"Export the {what}", filters, then, name)


def _suffix(name_filter: str) -> str:
    """The ".png" of "Picture (*.png)"."""
    return name_filter.rpartition("*")[2].removesuffix(")")

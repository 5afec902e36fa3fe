"""Questions and file choosers. None of them blocks: each calls back with the answer."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget


def ask(
    parent: QWidget,
    text: str,
    answers: Mapping[str, Callable[[], object] | None],
    details: str = "",
) -> QMessageBox:
    """The first answer is the default, and the last is what Escape gives."""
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
        dialog.setDefaultSuffix(Path(save_as).suffix)
        dialog.filterSelected.connect(
            lambda name: dialog.setDefaultSuffix(name.split("*.")[-1][:-1])
        )
        dialog.selectFile(Path(save_as).stem)
    else:
        modes = QFileDialog.FileMode
        dialog.setFileMode(modes.ExistingFile if filters else modes.Directory)

    def chosen() -> None:
        path = Path(dialog.selectedFiles()[0])
        QSettings().setValue("folder", str(path.parent))
        QTimer.singleShot(0, parent, partial(then, path, dialog.selectedNameFilter()))

    dialog.accepted.connect(chosen)
    dialog.open()
